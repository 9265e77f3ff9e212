"""The ops that define a dialect, its ops, types and attributes, and list their parts."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import ClassVar

from gpuopt.dialects.irdl.attributes import VARIADICITY, Variadicities
from gpuopt.dialects.irdl.types import CONSTRAINT, REGION_CONSTRAINT
from gpuopt.interfaces.named_values import named_values_text, parse_named_values
from gpuopt.ir import (
    ISOLATED,
    NO_REGION_ARGUMENTS,
    NO_TERMINATOR,
    SYMBOL,
    SYMBOL_TABLE,
    Block,
    Directive,
    Op,
    Parser,
    Printer,
    Region,
    Use,
    Value,
    operands,
    prop,
    region,
)
from gpuopt.ir.properties import STRING_LIST, SYMBOL_NAME, PropKind


def _parse_body(p: Parser) -> Region:
    body = p.region() if p.token == "{" else Region()
    if body.is_empty:
        body.insert(Block())
    return body


def _print_body(p: Printer, op: Op, body: Region) -> None:
    if body.entry.first is not None:
        p.region(body)


_BODY = Directive(_parse_body, _print_body)


def verify_name(op: Op, name: str, label: str) -> None:
    if not name:
        raise op.plain_error(f"name of {label} is empty")
    if fault := re.search(r"^_|(?<=_)_|[^a-z0-9_]", name):
        if fault[0] == "_":
            raise op.plain_error(f"name of {label} should not contain leading or double underscores")
        if "A" <= fault[0] <= "Z":
            raise op.plain_error(f"name of {label} should not contain uppercase letters")
        raise op.plain_error(f"name of {label} must contain only lowercase letters, digits and underscores")


class _Scope(Op, traits=SYMBOL | NO_TERMINATOR):
    sym_name: str = prop(SYMBOL_NAME)
    body: Region = region(1, 1)
    syntax = f"$sym_name attr-dict-with-keyword {_BODY}($body)"


class DialectOp(_Scope, name="irdl.dialect", traits=ISOLATED | SYMBOL_TABLE):
    """Defines a dialect."""

    def verify(self) -> None:
        if not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_$]*", self.sym_name):
            raise self.error("invalid dialect name")
        verify_name(self, self.sym_name, "dialect")


class Definition(_Scope, traits=NO_REGION_ARGUMENTS):
    """Of an op, a type or an attribute. Its body has constraints, and at most one list of each kind."""

    sigil: ClassVar[str] = ""
    parents = ("irdl.dialect",)

    @property
    def full_name(self) -> str:
        assert isinstance(self.parent_op, DialectOp)
        return f"{self.parent_op.sym_name}.{self.sym_name.removeprefix(self.sigil)}"

    @property
    def lists(self) -> list[PartList]:
        return [op for op in self.body.entry.ops if isinstance(op, PartList)]

    def verify(self) -> None:
        seen = set()
        for op in self.lists:
            if op.name in seen:
                kind = f"mlir::irdl::{op.name.removeprefix('irdl.').capitalize()}Op"
                repeated = f"the operation contains at least two operations of type {kind}"
                raise self.plain_error(f"failed to verify AtMostOneChildOf trait: {repeated}")
            seen.add(op.name)
        verify_name(self, self.sym_name.removeprefix(self.sigil), self.name.removeprefix("irdl."))


class TypeDefinition(Definition, name="irdl.type"):
    """Defines a type."""

    sigil = "!"


class AttributeDefinition(Definition, name="irdl.attribute"):
    """Defines an attribute."""

    sigil = "#"


class OperationDefinition(Definition, name="irdl.operation"):
    """Defines an op."""

    def verify_regions(self) -> None:
        owners: dict[str, str] = {}
        for op in [each for each in self.lists if not isinstance(each, Attributes)]:
            for name in op.names:
                if owners.setdefault(name, op.noun) != op.noun:
                    raise self.error(f"contains a value named '{name}' for both its {owners[name]}s and {op.noun}s")


def _parse_entries(p: Parser, may_vary: bool) -> tuple[list[Use], list[str], Variadicities]:
    def entry() -> tuple[Use, str, str]:
        name = p.keyword()
        p.expect(":")
        variadicity = p.advance() if may_vary and p.token in VARIADICITY.numbers else "single"
        return p.operand(), name, variadicity

    entries = p.delimited("(", entry, ")")
    uses, names = [use for use, _, _ in entries], [name for _, name, _ in entries]
    return uses, names, Variadicities(tuple([variadicity for _, _, variadicity in entries]))


def _print_entries(
    p: Printer, op: Op, values: Sequence[Value], names: Sequence[str], variadicities: Variadicities | None = None
) -> None:
    kinds = variadicities.items if variadicities else ("single",) * len(values)
    entries = [
        f"{name}: {'' if kind == 'single' else kind + ' '}{p.name(value)}"
        for name, kind, value in zip(names, kinds, values, strict=True)
    ]
    p.write(f"({', '.join(entries)})")


_ENTRIES = Directive(lambda p: _parse_entries(p, may_vary=False)[:2], _print_entries)
_VARYING_ENTRIES = Directive(lambda p: _parse_entries(p, may_vary=True), _print_entries)
_ATTRIBUTES = Directive(parse_named_values, lambda p, op, values, names: p.write(named_values_text(p, values, names)))


class PartList(Op):
    """Gives a name and a constraint to each part of one kind."""

    args: Sequence[Value] = operands(CONSTRAINT)
    names: Sequence[str] = prop(STRING_LIST)
    noun: ClassVar[str]
    syntax = f"`` {_ENTRIES}($args, $names) attr-dict"
    parents: ClassVar[tuple[str, ...]] = ("irdl.operation",)

    def verify_count(self, title: str, count: int) -> None:
        if count != len(self.args):
            found = f"{len(self.args)} and {count} respectively"
            raise self.error(f"the number of {self.noun}s and their {title} must be the same, but got {found}")

    def verify(self) -> None:
        self.verify_count("names", len(self.names))
        positions: dict[str, int] = {}
        for position, name in enumerate(self.names):
            label = f"{self.noun} #{position}"
            verify_name(self, name, label)
            if positions.setdefault(name, position) != position:
                raise self.error(f"name of {label} is a duplicate of the name of {self.noun} #{positions[name]}")


class Parameters(PartList, name="irdl.parameters"):
    """Lists the parameters of a type or an attribute."""

    noun = "parameter"
    parents = ("irdl.attribute", "irdl.type")


class Regions(PartList, name="irdl.regions"):
    """Lists an op's regions."""

    args: Sequence[Value] = operands(REGION_CONSTRAINT)
    noun = "region"


class ValueList(PartList):
    variadicity: Variadicities = prop(PropKind(Variadicities, ""))
    syntax = f"`` {_VARYING_ENTRIES}($args, $names, $variadicity) attr-dict"

    def verify(self) -> None:
        self.verify_count("variadicities", len(self.variadicity.items))
        super().verify()


class OperandList(ValueList, name="irdl.operands"):
    """Lists an op's operands."""

    noun = "operand"


class ResultList(ValueList, name="irdl.results"):
    """Lists an op's results."""

    noun = "result"


class Attributes(PartList, name="irdl.attributes"):
    """Lists the attributes that an op must have."""

    names: Sequence[str] = prop(STRING_LIST, "attributeValueNames")
    noun = "attribute"
    syntax = f"{_ATTRIBUTES}($args, $names) attr-dict"

    def verify(self) -> None:
        if len(self.names) != len(self.args):
            counts = f"{len(self.names)} and {len(self.args)} respectively"
            raise self.error(f"the number of attribute names and their constraints must be the same but got {counts}")
