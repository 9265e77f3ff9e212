"""The ops that constrain a type, an attribute or a region. Each result is a variable: all its uses must agree."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects.irdl.ops.definitions import AttributeDefinition, Definition, DialectOp, TypeDefinition
from gpuopt.dialects.irdl.types import CONSTRAINT, REGION_CONSTRAINT
from gpuopt.ir import PURE, Attribute, Op, Result, SymbolRef, Value, operands, prop, result
from gpuopt.ir.properties import ANY_ATTR, FLAG, I32, STRING, SYMBOL_REF
from gpuopt.ir.symbols import lookup


class Constraint(Op):
    out: Result = result(CONSTRAINT)
    parents = ("irdl.type", "irdl.attribute", "irdl.operation")

    def definition_of(self, symbol: SymbolRef) -> Definition:
        """A reference starts from the module that holds the dialects."""
        dialect = self.enclosing(DialectOp)
        found = lookup(dialect.parent_op, symbol) if dialect and dialect.parent_op else None
        if found is None:
            raise self.error(f"symbol '{symbol}' not found")
        if not isinstance(found, (TypeDefinition, AttributeDefinition)):
            wrong = f"symbol '{symbol}' does not refer to a type or attribute definition"
            raise self.error(f"{wrong} (refers to '{found.name}')")
        return found


class Is(Constraint, name="irdl.is", traits=PURE):
    """Only the one that is given."""

    expected: Attribute = prop(ANY_ATTR)
    syntax = "$expected ` ` attr-dict"


class AnyOp(Constraint, name="irdl.any"):
    """Anything."""

    syntax = "attr-dict"


class Base(Constraint, name="irdl.base"):
    """Any of one class, whatever its parameters."""

    base_ref: SymbolRef | None = prop(SYMBOL_REF, optional=True)
    base_name: str | None = prop(STRING, optional=True)
    syntax = "($base_ref^)? ($base_name^)? ` ` attr-dict"

    def verify(self) -> None:
        if (self.base_ref is None) == (self.base_name is None):
            raise self.error("the base type or attribute should be specified by either a name or a reference")
        if self.base_name is not None and not self.base_name.startswith(("!", "#")):
            raise self.error("the base type or attribute name should start with '!' or '#'")

    def verify_symbols(self) -> None:
        if self.base_ref is not None:
            self.definition_of(self.base_ref)


class Parametric(Constraint, name="irdl.parametric", traits=PURE):
    """One of a class that is defined here, whose parameters meet the constraints."""

    base_type: SymbolRef = prop(SYMBOL_REF)
    args: Sequence[Value] = operands(CONSTRAINT)
    syntax = "$base_type `<` $args `>` ` ` attr-dict"

    def verify_symbols(self) -> None:
        self.definition_of(self.base_type)


class _Combination(Constraint):
    args: Sequence[Value] = operands(CONSTRAINT)
    syntax = "`(` $args `)` ` ` attr-dict"

    def verify(self) -> None:
        if not self.args:
            raise self.error("expected 1 or more operands, but found 0")


class AnyOf(_Combination, name="irdl.any_of"):
    """What meets one of the constraints."""


class AllOf(_Combination, name="irdl.all_of"):
    """What meets all of the constraints."""


class CPredicate(Op, name="irdl.c_pred"):
    """What meets a test that is written in C++."""

    pred: str = prop(STRING)
    out: Result = result(CONSTRAINT)
    syntax = "$pred ` ` attr-dict"


class RegionConstraint(Op, name="irdl.region"):
    """A region; it may have to have so many blocks, or such arguments."""

    args: Sequence[Value] = operands(CONSTRAINT)
    out: Result = result(REGION_CONSTRAINT)
    block_count: int | None = prop(I32, "numberOfBlocks", optional=True)
    constrains_args: bool = prop(FLAG, "constrainedArguments")
    syntax = "`` (`(` $args $constrains_args^ `)`)? `` (` ` `with` `size` $block_count^)? attr-dict"
    parents = ("irdl.operation",)

    def verify(self) -> None:
        if self.block_count is not None and self.block_count < 1:
            raise self.error(f"the number of blocks is expected to be >= 1 but got {self.block_count}")
