"""How memref ops follow a memref whose layout is moved into its subscripts."""

from __future__ import annotations

from gpuopt.dialects import memref
from gpuopt.dialects.affine.compose import apply_each
from gpuopt.dialects.affine.normalization import in_layout
from gpuopt.interfaces.normalization import NORMALIZABLE, Normalizable, TakesAnyLayout
from gpuopt.ir import AffineMap, Builder, Value

NORMALIZABLE.on(memref.AllocLike, memref.Dealloc)(TakesAnyLayout)
NORMALIZABLE.on(memref.Cast, memref.MemorySpaceCast, memref.Dim)(Normalizable)


@NORMALIZABLE.on(memref.Load, memref.Store)
class AccessModel(Normalizable[memref.Load | memref.Store]):
    def can_follow(self, operand: Value) -> bool:
        return operand is self.op.memref

    def follow(self, layout: AffineMap) -> None:
        b = Builder(self.op.loc).move_before(self.op)
        self.op.indices = apply_each(b, *in_layout(b, layout, self.op.indices))


@NORMALIZABLE.on(memref.ReinterpretCast)
class ReinterpretCastModel(TakesAnyLayout[memref.ReinterpretCast]):
    def can_retype(self, result: Value) -> bool:
        return memref.ranked(result).is_static
