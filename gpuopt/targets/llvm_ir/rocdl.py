"""The rules for the rocdl dialect."""

from __future__ import annotations

from gpuopt.dialects import llvm, rocdl
from gpuopt.ir import Op, Rules, i64
from gpuopt.targets.llvm_ir.body import BodyWriter
from gpuopt.targets.llvm_ir.intrinsics import arguments
from gpuopt.targets.llvm_ir.operands import Operand, integer
from gpuopt.targets.llvm_ir.spelling import type_text

rules = Rules()

_SIZES = rocdl.BlockDimX, rocdl.BlockDimY, rocdl.BlockDimZ, rocdl.GridDimX, rocdl.GridDimY, rocdl.GridDimZ
_OVERLOADED = rocdl.Ballot, rocdl.Readfirstlane, rocdl.Readlane, rocdl.FMed3
_REGISTERS = (
    *(rocdl.ThreadIdX, rocdl.ThreadIdY, rocdl.ThreadIdZ, rocdl.BlockIdX, rocdl.BlockIdY, rocdl.BlockIdZ),
    *(rocdl.ClusterIdX, rocdl.ClusterIdY, rocdl.ClusterIdZ, rocdl.WavefrontSize),
)


@rules.on(*_REGISTERS, *_OVERLOADED, rocdl.SBarrier, rocdl.WordBinary, rocdl.PermlaneSwap)
def intrinsic(op: Op, w: BodyWriter) -> Operand:
    name = "llvm.amdgcn." + op.name.removeprefix("rocdl.").replace("_", ".")
    args = arguments(op, "* fi boundControl" if isinstance(op, rocdl.PermlaneSwap) else "*", w)
    return w.intrinsic(name, op.result_types if isinstance(op, _OVERLOADED) else (), args)


@rules.on(*_SIZES)
def size(op: Op, w: BodyWriter) -> Operand:
    """No register holds these: AMD's device library reads them from the dispatch."""
    name, type = "__ockl_get_num_groups" if ".grid." in op.name else "__ockl_get_local_size", op.result.type
    wide = w.call(name, [integer("xyz".index(op.name[-1]))], i64)
    is_widened = all(isinstance(user, llvm.SExt | llvm.ZExt) and user.out.type is i64 for user in op.result.users)
    return wide if type is i64 or is_widened else w.emit(type, "trunc", wide, "to", type_text(type))


@rules.on(rocdl.Barrier)
def barrier(op: Op, w: BodyWriter) -> None:
    w.emit(llvm.void, 'fence syncscope("workgroup") release')
    w.call("llvm.amdgcn.s.barrier", [])
    w.emit(llvm.void, 'fence syncscope("workgroup") acquire')
