"""Derived types. A record is known by its name, so it can refer to itself and be defined after its first use."""

from __future__ import annotations

from weakref import WeakKeyDictionary

from gpuopt.ir import Attribute, DialectType, Parser, Type
from gpuopt.ir.interned import MARK, MARKED

Members = tuple[tuple[str, Type], ...]


class Definition:
    """What one input says a record is. It is filled in once, when the members are first read."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.lengths: Members = ()
        self.fields: Members = ()
        self.is_packed = False

    def members_text(self) -> str:
        def listed(members: Members, opener: str, closer: str) -> str:
            return opener + ",".join([f"{name}:{type.text}" for name, type in members]) + closer if members else ""

        braces = ("<{", "}>") if self.is_packed else ("{", "}")
        return listed(self.lengths, "(", ")") + listed(self.fields, *braces)


# Two inputs may give one name different members.
_records_of: WeakKeyDictionary[Parser, dict[str, RecordType]] = WeakKeyDictionary()


def _members(p: Parser, opener: str, closer: str) -> Members:
    if not p.accept(opener):
        return ()
    members = p.separated(lambda: (p.keyword(), p.colon_type()))
    p.expect(closer)
    return tuple(members)


class RecordType(DialectType, name="fir.type"):
    """`!fir.type<name(length:i32){field:f32}>`. Inside itself it is written as its name alone."""

    definition: Definition

    @property
    def fields(self) -> Members:
        return self.definition.fields

    def position(self, field: str) -> int | None:
        return next((position for position, (name, _) in enumerate(self.fields) if name == field), None)

    @classmethod
    def parse(cls, p: Parser) -> Attribute:
        p.expect("<")
        start, name = p.pos, p.keyword()
        records = _records_of.setdefault(p, {})
        if name not in records:
            records[name] = cls(Definition(name))
        lengths = _members(p, "(", ")")
        is_packed = p.accept("<")
        fields = _members(p, "{", "}")
        if is_packed:
            p.expect(">")
        p.expect(">")
        known = records[name].definition
        if not (known.lengths or known.fields):
            known.lengths, known.fields, known.is_packed = lengths, fields, is_packed
        elif (lengths or fields) and (lengths, fields) != (known.lengths, known.fields):
            raise p.error("cannot redefine record type members", start)
        return records[name]

    @property
    def late(self) -> bool:
        # The text depends on the records around it, and the members may not have been read yet.
        return True

    def spell(self) -> str:
        pieces: list[str] = []
        around: dict[RecordType, None] = {}
        pending: list[str | RecordType | None] = [self]  # None ends the innermost record
        while pending:
            item = pending.pop()
            if item is None:
                around.popitem()
                pieces.append(">")
            elif isinstance(item, str):
                pieces.append(item)
            elif item in around:
                pieces.append(f"!fir.type<{item.definition.name}>")
            else:
                around[item] = None
                pieces.append(f"!fir.type<{item.definition.name}")
                pending += [None, *reversed(_split_at_records(item.definition.members_text()))]
        return "".join(pieces)


def _split_at_records(text: str) -> list[str | RecordType]:
    parts = text.split(MARK)
    items: list[str | RecordType] = list(parts)
    for position in range(1, len(parts), 2):
        marked = MARKED[int(parts[position][1:])]
        items[position] = marked if isinstance(marked, RecordType) else marked.text
    return items
