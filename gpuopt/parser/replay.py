"""Reading a statement by remembering another that differed only in its SSA names.

Real IR repeats itself. A statement that fills one line and has no region is split at its SSA
names, and the rest is looked up. What else its meaning depends on is in the key or rules it out:

- The default dialect: there is a table for each.
- The next token, which decides whether the statement goes on in the next line: it is in the key.
- A `%` in a string or comment: a statement is remembered only if each name in it was a result or a use.
- Names that are merged if equal, as in `%m[%i, %i]`: such a statement needs all its names distinct.

Anything unusual, such as a name that is not yet defined, is left to the parser proper.
"""

from __future__ import annotations

import re

from gpuopt.ir.blocks import Block
from gpuopt.ir.operation import Op
from gpuopt.ir.values import Value
from gpuopt.parser.lexer import BLANKS
from gpuopt.parser.scopes import NameReader

# The line, and the start of the next token. All op names that have a dot count as one token.
_statement = re.compile(rf"([^\n]*+){BLANKS}(?=[a-z_]++\.|([A-Za-z_]\w*|.))", re.ASCII).match
# Simpler than the lexer's rule, and twice as fast. Where the two differ, no such name is defined.
_split_names = re.compile(r"(%[\w$.#-]+)", re.ASCII).split

Key = tuple[str, str | None]


def _is_name(name: str) -> bool:
    return "#" not in name and (name[1:].isdigit() or not name[1].isdigit())


class _Memory:
    """An op without its values."""

    __slots__ = ("attrs", "head", "kind", "loc", "merges_names", "operands", "result_types")

    def __init__(self, op: Op, name_numbers: list[int], head: int, merges_names: bool) -> None:
        self.kind = type(op)
        self.attrs = op.attrs
        self.result_types = op.result_types
        self.operands = list(zip(name_numbers, op.operand_types, strict=True))
        self.head = head  # the length of the text before the op's name, less the result names
        self.loc = None if isinstance(op.loc, int) else op.loc
        self.merges_names = merges_names


class Replay:
    """The statements seen under one default dialect."""

    def __init__(self) -> None:
        self.memories: dict[Key, _Memory] = {}

    def run(self, p: NameReader, block: Block) -> tuple[Key, list[str], int] | None:
        """Append to `block` all the next statements that are known, and move `p` past them.

        Returns what `remember` needs to know of the statement that was not.
        """
        text, values, memories, base = p.text, p.values, self.memories, p.source.base
        pos, last, new = p.pos, block.last, object.__new__
        end, miss, early = 0, None, p.early_values
        while match := _statement(text, pos):
            line, follower = match.groups()
            parts = _split_names(line)
            key = "%".join(parts[::2]), follower
            memory = memories.get(key)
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
                        or ("0" <= name[1] <= "9" and not name[1:].isdigit())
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
                    if len({n for n in names if n not in values and _is_name(n)}) < len(names) or early:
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
        if len(numbers) == len(in_order) and numbers.keys() == set(op.operands):
            length = len(head) - sum(map(len, parts[1 : 2 * results : 2]))
            self.memories[key] = _Memory(op, [numbers[value] for value in op.operands], length, p.merges_names)
