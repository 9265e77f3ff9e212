"""The ops that turn several indices into one, and back."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.interfaces.speculation import ConditionallySpeculatable
from gpuopt.interfaces.views import PARENTHESIZED_INDEX_LIST as BASIS, Index, known, mixed, split
from gpuopt.ir import (
    DYNAMIC,
    FALSE,
    PURE,
    TRUE,
    UNIT,
    Attribute,
    Directive,
    Op,
    Result,
    Results,
    Value,
    index,
    operand,
    operands,
    prop,
    result,
    results,
)
from gpuopt.ir.properties import I64_ARRAY, PropKind


def _verify_markers(op: DelinearizeIndex | LinearizeIndex) -> None:
    if op.static_basis.count(DYNAMIC) != len(op.dynamic_basis):
        raise op.error(
            "mismatch between dynamic and static basis (kDynamic marker but no corresponding dynamic basis entry) "
            "-- this can only happen due to an incorrect fold/rewrite"
        )


def _padded(op: DelinearizeIndex | LinearizeIndex, count: int) -> list[Index | None]:
    basis = mixed(op.dynamic_basis, op.static_basis)
    return [*basis] if len(basis) == count else [None, *basis]


class DelinearizeIndex(ConditionallySpeculatable, name="affine.delinearize_index", traits=PURE):
    """Splits an index into digits of the sizes in the basis, whose outermost may be left out."""

    linear_index: Value = operand(index)
    dynamic_basis: Sequence[Value] = operands(index)
    static_basis: Sequence[int] = prop(I64_ARRAY)
    multi_index: Results = results(index)
    syntax = f"$linear_index `into` {BASIS}($dynamic_basis, $static_basis) attr-dict `:` type($multi_index)"
    moves_if_reached = True

    def is_safe(self) -> bool:
        return all([(known(size) or 0) > 0 for size in self.basis[1:] if size is not None])

    @classmethod
    def build(cls, linear: Value, basis: Sequence[Index | None]) -> DelinearizeIndex:
        """One result for each size. The first may be None."""
        dynamic, static = split([size for size in basis if size is not None])
        return cls(linear, dynamic, static, [index] * len(basis))

    @property
    def basis(self) -> list[Index | None]:
        """One size for each result. The first is None if it is left out."""
        return _padded(self, len(self.results))

    def verify(self) -> None:
        if len(self.results) - len(self.static_basis) not in (0, 1):
            raise self.error("should return an index for each basis element and up to one extra index")
        _verify_markers(self)
        if any([size <= 0 and size != DYNAMIC for size in self.static_basis]):
            raise self.error("no basis element may be statically non-positive")


class _Promise(PropKind):
    """A flag that is stored as `false` when it is not set."""

    def encode(self, value: bool) -> Attribute:
        return UNIT if value else FALSE

    def decode(self, attr: Attribute) -> bool:
        return attr is not FALSE


_PROMISE = _Promise(Attribute, "unit attribute", lambda attr: attr in (UNIT, TRUE, FALSE))
_DISJOINT = Directive(lambda p: p.accept("disjoint"), lambda p, op, disjoint: p.write(" disjoint" if disjoint else ""))


class LinearizeIndex(Op, name="affine.linearize_index", traits=PURE):
    """The inverse of `affine.delinearize_index`. `disjoint` promises that each digit is below its size."""

    multi_index: Sequence[Value] = operands(index)
    dynamic_basis: Sequence[Value] = operands(index)
    static_basis: Sequence[int] = prop(I64_ARRAY)
    disjoint: bool = prop(_PROMISE, default=False)
    out: Result = result(index)
    syntax = (
        f"`` {_DISJOINT}($disjoint) ` ` `[` $multi_index `]` `by` {BASIS}($dynamic_basis, $static_basis) "
        "attr-dict `:` type($out)"
    )

    @classmethod
    def build(cls, digits: Sequence[Value], basis: Sequence[Index | None], disjoint: bool) -> LinearizeIndex:
        dynamic, static = split([size for size in basis if size is not None])
        return cls(digits, dynamic, static, disjoint)

    @property
    def basis(self) -> list[Index | None]:
        """One size for each digit. The first is None if it is left out."""
        return _padded(self, len(self.multi_index))

    def verify(self) -> None:
        if len(self.multi_index) - len(self.static_basis) not in (0, 1):
            raise self.error("should be passed a basis element for each index except possibly the first")
        _verify_markers(self)
