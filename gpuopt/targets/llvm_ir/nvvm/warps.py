"""The intrinsics by which the lanes of a warp exchange values. A `p` in a name adds a predicate to the result."""

from __future__ import annotations

from gpuopt.dialects import llvm
from gpuopt.dialects.nvvm.ops import warps
from gpuopt.ir import i1, i32
from gpuopt.targets.llvm_ir.body import BodyWriter
from gpuopt.targets.llvm_ir.nvvm.calls import call, dotted, plain_calls
from gpuopt.targets.llvm_ir.operands import Operand, integer

rules = plain_calls(
    {
        warps.Shfl: lambda op: f"shfl.sync.{op.kind}.{op.val.type}{'p' if op.return_value_and_is_valid else ''}",
        warps.MatchSync: lambda op: f"match.{op.kind}.sync.{op.val.type}{'p' if op.kind == 'all' else ''}",
        warps.VoteSync: lambda op: f"vote.{op.kind}.sync",
        warps.Redux: lambda op: dotted("redux.sync", op.kind, op.abs and "abs", op.nan and "NaN"),
    }
)


@rules.on(warps.ElectSync)
def elect(op: warps.ElectSync, w: BodyWriter) -> Operand:
    pair = call(w, "elect.sync", op.mask or integer(-1), type=llvm.StructType((i32, i1)))
    return w.emit(i1, f"extractvalue {pair}, 1")
