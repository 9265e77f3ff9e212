"""Reading a statement by remembering another that differed only in its SSA names.

Real IR repeats itself. A statement that fills one line and has no region is looked up by that line,
less its names, its location and its comment. What else its meaning depends on is noted with it, or rules it out:

- The default dialect, if its name has no prefix.
- The next token, which decides whether the statement goes on in the next line.
- A `%` in a string or comment: a statement is remembered only if each name in it was a result or a use.
- Names that are merged if equal, as in `%m[%i, %i]`: such a statement needs all its names distinct.

Anything unusual, such as a name that is not yet defined, is left to the parser proper.
"""

from __future__ import annotations

from bisect import bisect
from typing import Any

from gpuopt.ir.blocks import Block
from gpuopt.ir.operation import Op, OpNode
from gpuopt.ir.values import Value
from gpuopt.parser.analogy import Analogies
from gpuopt.parser.lines import Line, Lines, Statement, Window, ends_of
from gpuopt.parser.scopes import NameReader

_LOCATION = "loc("  # among a statement's followers: a location on the same line. No opener is spelled so


class Replay:
    def __init__(self, p: NameReader) -> None:
        self.p = p
        self.known = Lines()
        self.analogies = Analogies(p)
        self.window = Window("", 0, self.known)

    def run(self, block: Block) -> tuple[Window, int] | None:
        """Append to `block` all the next statements that are known, and move the parser past them.

        Returns the line that is next, if the parser is at its start.
        """
        p, window = self.p, self.window
        if p.pos >= window.end:
            window = self.window = Window(p.text, p.text.rfind("\n", window.end, p.pos) + 1 or window.end, self.known)
        lines, names, firsts, starts = window.lines, window.names, window.firsts, window.starts
        number = first = bisect(starts, p.pos) - 1
        line = lines[number]
        if number < 0 or starts[number] + line.indent != p.pos:
            return None
        values, early, base, last, new = p.values, p.early_values, p.source.base, block.last, object.__new__
        while True:
            following = lines[number + 1]
            statement = line.statement or self._derive(line, starts[number])
            if statement is None or not (following.opener in statement.followers or (line.loc and following.opener)):
                break
            at, inputs, outputs, operands = firsts[number], line.inputs, line.outputs, []
            for index, position in statement.operands:
                value = values.get(names[at + position])
                if value is None or value.type is not inputs[index]:
                    break
                operands.append(value)
            else:
                if statement.dialect and statement.dialect != p.default_dialect:
                    break
                if statement.merges_names and len(set(operands)) != len(operands):
                    break
                op: Any = OpNode()  # filled in before it gets its class, since Python is slow where classes vary
                head = line.indent + statement.head
                if len(outputs) == 1:
                    name, out = names[at], new(Value)
                    if "#" in name or name in early or values.setdefault(name, out) is not out:
                        break
                    out.type, out.op, out.uses = outputs[0], op, []
                    op.results = (out,)
                    head += len(name)
                elif outputs:
                    given = names[at : at + len(outputs)]
                    if len({name for name in given if name not in values and "#" not in name}) < len(given) or early:
                        break
                    op.results = tuple([Value(type, op) for type in outputs])
                    values.update(zip(given, op.results, strict=True))
                    head += sum(map(len, given))
                else:
                    op.results = ()
                for value in operands:
                    value.uses.append(op)
                op.operands, op.attrs = operands, line.attrs
                op.regions = op.successors = ()
                op.loc = base + starts[number] + head
                op.parent, op.prev, op.next = block, last, None
                op.__class__ = statement.kind
                if line.loc:
                    p.locate(op, line.loc)
                if last is None:
                    block.first = op
                else:
                    last.next = op
                last, line = op, following
                number += 1
                continue
            break
        if number > first:
            block.last = last
            p.seek(p.text.find("\n", starts[number - 1]) - lines[number - 1].tail)
        return window, number

    def _derive(self, line: Line, start: int) -> Statement | None:
        """Teach a new line what it means, from those that are known."""
        p, text = self.p, line.text
        if text[-1:] in "{}":
            return None
        end = p.text.find("\n", start)
        if " loc(" not in text and "//" not in text and text[-1] not in " \t\r":  # the usual case of what follows
            return self.analogies.read(line, end)
        op_end, code_end = ends_of(text)
        bare, offset = self.known[text[:op_end]], end - len(text)
        statement = bare.statement or self.analogies.read(bare, offset + op_end)
        if statement is None or bare.loc:
            return None
        if op_end < code_end:
            line.loc = _LOCATION in statement.followers and p.location_between(offset + op_end, offset + code_end)
            if not line.loc:
                return None
        line.statement, line.attrs, line.inputs, line.outputs = statement, bare.attrs, bare.inputs, bare.outputs
        line.tail = len(text) - code_end
        return statement

    def remember(self, op: Op, op_start: int, window: Window, number: int) -> None:
        """Note the line that the parser proper has just read as `op`."""
        p, whole, start, results = self.p, window.lines[number], window.starts[number], len(op.results)
        offset, (op_end, code_end) = p.text.find("\n", start) - len(whole.text), ends_of(whole.text)
        follower = _LOCATION if op_end < code_end else window.lines[number + 1].opener
        if not follower or p.op_end != offset + op_end or p.last_end != offset + code_end:
            return
        line = self.known[whole.text[:op_end]]
        head = p.text[start + line.indent : op_start]
        if line.count != results + len(p.resolved) or ":" in head or head.count("%") != results:
            return
        # With one value under two of the names, which of them is which operand cannot be told.
        in_order = sorted(p.resolved, key=lambda each: each[0].pos)
        positions = {value: position for position, (_, value) in enumerate(in_order, results)}
        if len(positions) != len(in_order) or positions.keys() != set(op.operands):
            return
        dialect = None if p.text.startswith((op.name, '"'), op_start) else p.default_dialect
        if line.statement and line.statement.dialect == dialect:
            line.statement.followers.add(follower)
            return
        statement, at = Statement(), window.firsts[number]
        statement.kind, statement.operands = type(op), list(enumerate(map(positions.__getitem__, op.operands)))
        statement.head = len(head) - sum(map(len, window.names[at : at + results]))
        statement.followers, statement.dialect, statement.merges_names = {follower}, dialect, p.merges_names
        line.statement, line.attrs, line.inputs, line.outputs = statement, op.attrs, op.operand_types, op.result_types
        self.analogies.remember(line, p.op_end)
