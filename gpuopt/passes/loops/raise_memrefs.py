"""The pass that turns plain loads and stores into affine ones."""

from __future__ import annotations

from gpuopt.dialects import affine, arith, memref
from gpuopt.dialects.affine.operands import is_dim, is_symbol, scope_of
from gpuopt.ir import AffineConstant, AffineDim, AffineExpr, AffineMap, AffineSymbol, Op, Region, Rewriter, Value


class _Subscripts:
    """Writes indices as affine expressions, and collects the operands that those take."""

    def __init__(self, scope: Region | None) -> None:
        self.scope = scope
        self.dims: list[Value] = []
        self.symbols: list[Value] = []
        self.known: dict[Value, AffineExpr | None] = {}

    def of(self, value: Value) -> AffineExpr | None:
        if value not in self.known:
            self.known[value] = self._computed(value) or self._variable(value)
        return self.known[value]

    def _computed(self, value: Value) -> AffineExpr | None:
        if value.const is not None:
            return AffineConstant(value.const)
        if not isinstance(value.op, (arith.AddI, arith.MulI)):
            return None
        first, second = self.of(value.op.lhs), self.of(value.op.rhs)
        if first is None or second is None:
            return None
        if isinstance(value.op, arith.AddI):
            return first + second
        return first * second if first.is_symbolic or second.is_symbolic else None

    def _variable(self, value: Value) -> AffineExpr | None:
        if is_symbol(value, self.scope):
            self.symbols.append(value)
            return AffineSymbol(len(self.symbols) - 1)
        if is_dim(value, self.scope):
            self.dims.append(value)
            return AffineDim(len(self.dims) - 1)
        return None


def affine_raise_from_memref(root: Op) -> None:
    """Turn each `memref.load` and `memref.store` whose indices are affine sums and products into an affine one.

        %j = arith.addi %i, %c1 : index
        %x = memref.load %m[%j] : memref<8xf32>

    becomes, if `%i` is an induction variable,

        %x = affine.load %m[%i + 1] : memref<8xf32>
    """
    for op in root.walk():
        if not isinstance(op, (memref.Load, memref.Store)) or op.nontemporal:
            continue
        found = _Subscripts(scope_of(op))
        subscripts = [expr for value in op.indices if (expr := found.of(value)) is not None]
        if len(subscripts) < len(op.indices):
            continue
        place = op.memref, AffineMap(len(found.dims), len(found.symbols), tuple(subscripts)), found.dims + found.symbols
        new = affine.Load(*place, op.out.type) if isinstance(op, memref.Load) else affine.Store(op.value, *place)
        Rewriter(op.loc).move_before(op).replace(op, new)
