"""Derived types. A record is known by its name, so it can refer to itself and be defined after its first use."""

from __future__ import annotations

from gpuopt.dialects.fir.types.simple import NOT_STORED, BoxCharType, IntType, ShiftType
from gpuopt.ir import Attribute, DialectType, IntegerType, Parser, Type
from gpuopt.ir.declare.body import tuple_of
from gpuopt.ir.declare.parameters import KEYWORD, TYPE, list_of
from gpuopt.ir.interned import spelling

Members = tuple[tuple[str, Type], ...]
_MEMBERS = list_of(tuple_of("$name `` `:` `` $type", name=KEYWORD, type=TYPE), separator=",")


class Definition:
    """What one input says a record is. It is filled in once, when the members are first read."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.lengths: Members = ()
        self.fields: Members = ()
        self.is_packed = False
        self.is_being_spelled = False

    def members_text(self) -> str:
        def listed(members: Members, opener: str, closer: str) -> str:
            return opener + _MEMBERS.spell(members) + closer if members else ""

        braces = ("<{", "}>") if self.is_packed else ("{", "}")
        return listed(self.lengths, "(", ")") + listed(self.fields, *braces)


def _read_members(p: Parser, closer: str) -> Members:
    members: Members = _MEMBERS.read(p)
    p.expect(closer)
    return members


def _fault_in(lengths: Members, fields: Members) -> str | None:
    if not all(isinstance(type, (IntegerType, IntType)) for _, type in lengths):
        return "LEN parameter must be integral type"
    if any(isinstance(type, (*NOT_STORED, BoxCharType, ShiftType)) for _, type in fields):
        return "field parameter has invalid type"
    for members, noun in (lengths, "LEN parameter"), (fields, "field"):
        if len(dict(members)) < len(members):
            return f"{noun} cannot have duplicate name"
    return None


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
        records = p.definitions(cls)  # two inputs may give one name different members
        record: RecordType = records.get(name) or records.setdefault(name, cls(Definition(name)))
        if p.accept(">"):
            return record
        lengths = _read_members(p, ")") if p.accept("(") else ()
        is_packed = p.accept("<")
        fields = _read_members(p, "}") if p.accept("{") else ()
        if is_packed:
            p.expect(">")
        p.expect(">")
        known = record.definition
        if lengths == known.lengths and fields == known.fields and (lengths or fields):
            return record  # flang spells a record out at each use
        if fault := _fault_in(lengths, fields):
            raise p.error(fault, start)
        if not (known.lengths or known.fields):
            known.lengths, known.fields, known.is_packed = lengths, fields, is_packed
        elif lengths or fields:
            raise p.error("cannot redefine record type members", start)
        return record

    @property
    def is_contextual(self) -> bool:
        # The text depends on the records around it, and the members may not have been read yet.
        return True

    def spell(self) -> str:
        definition = self.definition
        if definition.is_being_spelled:
            return f"!fir.type<{definition.name}>"
        definition.is_being_spelled = True
        try:
            return f"!fir.type<{definition.name}{spelling().afresh(definition.members_text)}>"
        finally:
            definition.is_being_spelled = False
