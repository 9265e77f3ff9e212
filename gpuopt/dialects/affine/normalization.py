"""How affine ops follow a memref whose layout is moved into its subscripts."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects import affine
from gpuopt.dialects.affine.compose import Applied, apply_each, compose
from gpuopt.interfaces.normalization import NORMALIZABLE, Normalizable, TakesAnyLayout
from gpuopt.ir import AffineMap, Builder, Value

NORMALIZABLE.on(affine.Parallel)(TakesAnyLayout)
NORMALIZABLE.on(affine.VectorLoad, affine.VectorStore)(Normalizable)  # neighbours would no longer be neighbours


def in_layout(b: Builder, layout: AffineMap, subscripts: Sequence[Value]) -> Applied:
    """Where the layout puts an element."""
    places = apply_each(b, layout, subscripts)
    composed = compose(AffineMap.identity(len(places)), places)
    for place in places:
        assert place.op
        place.op.erase()
    return composed


@NORMALIZABLE.on(affine.Load, affine.Store, affine.Prefetch)
class AccessModel(Normalizable[affine.Load | affine.Store | affine.Prefetch]):
    def can_follow(self, operand: Value) -> bool:
        return operand is self.op.memref

    def follow(self, layout: AffineMap) -> None:
        op = self.op
        b = Builder(op.loc).move_before(op)
        subscripts = op.indices if op.map.is_identity else apply_each(b, op.map, op.indices)
        op.map, op.indices = in_layout(b, layout, subscripts)  # mlir-opt too leaves the `subscripts` behind


@NORMALIZABLE.on(affine.Yield)
class YieldModel(Normalizable[affine.Yield]):
    def can_follow(self, operand: Value) -> bool:
        return isinstance(self.op.parent_op, affine.Parallel)
