"""Reading a statement by remembering another that differed only in its SSA names.

Real IR repeats itself. A statement that fills one line and has no region is split at its SSA
names, and the rest is looked up. What else its meaning depends on is in the key or rules it out:

- The default dialect: there is a table for each.
- The next token, which decides whether the statement goes on in the next line: it is in the key.
- A `%` in a string or comment: a statement is remembered only if each name in it was a result or a use.
- Names that are merged if equal, as in `%m[%i, %i]`: such a statement needs all its names distinct.

Constants seldom repeat, so for them the number is cut out of the line as well.

Anything unusual, such as a name that is not yet defined, is left to the parser proper.
"""

from __future__ import annotations

import re

from gpuopt.ir.attributes import DictAttr, FloatAttr, IntegerAttr
from gpuopt.ir.blocks import Block
from gpuopt.ir.diagnostics import CompileError
from gpuopt.ir.interned import Type
from gpuopt.ir.locations import LocationAttr
from gpuopt.ir.operation import Op
from gpuopt.ir.traits import CONSTANT
from gpuopt.ir.values import Value
from gpuopt.parser.attributes import Scalar, number_attribute
from gpuopt.parser.lexer import BLANKS
from gpuopt.parser.scopes import NameReader, is_plain_name, split_names

# The line, and the start of the next token. All op names that have a dot count as one token.
_statement = re.compile(rf"([^\n]*+){BLANKS}(?=[a-z_]++\.|([A-Za-z_]\w*|.))", re.ASCII).match
_split_numbers = re.compile(r"(?<= )(-?[0-9]+(?:\.[0-9]*(?:[eE][-+]?[0-9]+)?)?)(?= : )").split

_DIGITS = "0123456789"

Key = tuple[str, str | None]


class _Memory:
    """An op without its values."""

    __slots__ = ("attrs", "head", "kind", "loc", "merges_names", "operands", "result_types")

    def __init__(
        self,
        kind: type[Op],
        attrs: DictAttr,
        result_types: tuple[Type, ...],
        operands: list[tuple[int, Type]],  # where the name is among the line's parts, and the type
        head: int,  # the length of the text before the op's name, less the result names
        loc: LocationAttr | None,
        merges_names: bool,
    ) -> None:
        self.kind = kind
        self.attrs = attrs
        self.result_types = result_types
        self.operands = operands
        self.head = head
        self.loc = loc
        self.merges_names = merges_names

    def with_attrs(self, attrs: DictAttr) -> _Memory:
        return _Memory(self.kind, attrs, self.result_types, self.operands, self.head, self.loc, self.merges_names)


class Replay:
    """The statements seen under one default dialect."""

    def __init__(self) -> None:
        self.memories: dict[Key, _Memory] = {}
        self.constants: dict[tuple[str | None, ...], tuple[_Memory, str]] = {}  # and the property with the number

    def _constant(self, p: NameReader, key: Key) -> _Memory | None:
        """Make the memory of a constant from that of one with another number."""
        pieces = _split_numbers(key[0])
        if len(pieces) != 3 or not (found := self.constants.get((pieces[0], pieces[2], key[1]))):
            return None
        model, name = found
        try:
            number = number_attribute(p, Scalar(pieces[1].lstrip("-"), pieces[1][0] == "-", 0), model.result_types[0])
        except CompileError:
            return None  # for the parser proper to report
        memory = self.memories[key] = model.with_attrs(DictAttr(((name, number),)))
        return memory

    def run(self, p: NameReader, block: Block) -> tuple[Key, list[str], int] | None:
        """Append to `block` all the next statements that are known, and move `p` past them.

        Returns what `remember` needs to know of the statement that was not.
        """
        text, values, memories, base = p.text, p.values, self.memories, p.source.base
        pos, last, new = p.pos, block.last, object.__new__
        end, miss, early = 0, None, p.early_values
        while match := _statement(text, pos):
            line, follower = match.groups()
            parts = split_names(line)
            key = "%".join(parts[::2]), follower
            memory = memories.get(key) or self._constant(p, key)
            if memory is None:
                miss = key, parts, match.end()
                break
            operands = []
            for number, type in memory.operands:
                value = values.get(parts[number])
                if value is None or value.type is not type:
                    break
                operands.append(value)
            else:
                op = new(memory.kind)
                types, head = memory.result_types, memory.head
                if memory.merges_names and len(set(operands)) != len(operands):
                    break
                if len(types) == 1:
                    name = parts[1]
                    if (
                        name in values
                        or name in early
                        or "#" in name
                        or (name[1] in _DIGITS and not name[1:].isdigit())
                    ):
                        break
                    out = values[name] = new(Value)
                    out.type = types[0]
                    out.op = op
                    out.uses = []
                    op.results = (out,)
                    head += len(name)
                elif types:
                    names = parts[1 : 2 * len(types) : 2]
                    if len({n for n in names if n not in values and is_plain_name(n)}) < len(names) or early:
                        break
                    op.results = tuple([Value(type, op) for type in types])
                    values.update(zip(names, op.results, strict=True))
                    head += sum(map(len, names))
                else:
                    op.results = ()
                for value in operands:
                    value.uses.append(op)
                op.operands = operands
                op.attrs = memory.attrs
                op.regions = op.successors = ()
                op.loc = memory.loc or base + pos + head
                op.parent = block
                op.prev = last
                op.next = None
                if last is None:
                    block.first = op
                else:
                    last.next = op
                last = op
                end, pos = pos + len(line), match.end()
                continue
            break
        if end:
            block.last = last
            p.seek(end)
        return miss

    def remember(self, p: NameReader, op: Op, start: int, op_start: int, miss: tuple[Key, list[str], int]) -> None:
        """Note the statement at `start` that the parser proper has just read as `op`."""
        key, parts, following = miss
        results = len(op.results)
        if op.regions or op.successors or p.pos != following or len(parts) // 2 != results + len(p.resolved):
            return
        head = p.text[start:op_start]
        if ":" in head or head.count("%") != results:
            return
        # With one value under two of the names, which of them is which operand cannot be told.
        in_order = sorted(p.resolved, key=lambda each: each[0].pos)
        numbers = {value: 2 * (results + i) + 1 for i, (_, value) in enumerate(in_order)}
        if len(numbers) != len(in_order) or numbers.keys() != set(op.operands):
            return
        operands = [(numbers[value], value.type) for value in op.operands]
        length = len(head) - sum(map(len, parts[1 : 2 * results : 2]))
        loc = None if isinstance(op.loc, int) else op.loc
        memory = self.memories[key] = _Memory(
            type(op), op.attrs, op.result_types, operands, length, loc, p.merges_names
        )
        if op.traits & CONSTANT and len(op.attrs.items) == 1 and len(pieces := _split_numbers(key[0])) == 3:
            ((name, number),) = op.attrs.items
            is_plain = '"' not in pieces[2] and "//" not in key[0] and pieces[2].startswith(f" : {op.result.type}")
            if is_plain and isinstance(number, IntegerAttr | FloatAttr) and number.type is op.result.type:
                self.constants[pieces[0], pieces[2], key[1]] = memory, name
