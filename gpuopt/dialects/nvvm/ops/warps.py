"""The nvvm dialect's registers and warp-wide ops."""

from __future__ import annotations

from gpuopt.dialects import llvm
from gpuopt.dialects.nvvm.attributes import (
    MEM_SCOPE,
    REDUX_KIND,
    SHFL_KIND,
    VOTE_KIND,
    TargetAttr as TargetAttr,
    needs_sm,
)
from gpuopt.ir import PURE, Op, Result, Value, f32, i1, i32, operand, prop, result
from gpuopt.ir.constraints import one_of
from gpuopt.ir.properties import BOOL, FLAG

_WORD = one_of(i32, f32)


class Register(Op):
    """One whose value may change between two reads."""

    out: Result = result(llvm.VALUE)
    syntax = "attr-dict `:` type($out)"


class FixedRegister(Register, traits=PURE):
    """Reads a special register whose value stays the same throughout a thread."""


class RangedRegister(llvm.RegisterRead):
    """Reads a special register, such as an id or a size, whose values `range` may bound."""

    def verify(self) -> None:
        bounds = self.range
        if bounds and bounds.lower == bounds.upper and bounds.lower not in (0, -1):
            ends = f"they aren't min (0) or max ({2**bounds.width - 1}) value"
            raise self.error(f"invalid range attribute: Lower == Upper, but {ends}! This is an invalid constant range.")


class ClusterRegister(RangedRegister):
    """Reads an id or a size that has to do with clusters, which begin with sm_90."""

    verify_context = needs_sm(90)


# fmt: off
class ThreadIdX(RangedRegister, name="nvvm.read.ptx.sreg.tid.x"): ...
class ThreadIdY(RangedRegister, name="nvvm.read.ptx.sreg.tid.y"): ...
class ThreadIdZ(RangedRegister, name="nvvm.read.ptx.sreg.tid.z"): ...
class BlockDimX(RangedRegister, name="nvvm.read.ptx.sreg.ntid.x"): ...
class BlockDimY(RangedRegister, name="nvvm.read.ptx.sreg.ntid.y"): ...
class BlockDimZ(RangedRegister, name="nvvm.read.ptx.sreg.ntid.z"): ...
class BlockIdX(RangedRegister, name="nvvm.read.ptx.sreg.ctaid.x"): ...
class BlockIdY(RangedRegister, name="nvvm.read.ptx.sreg.ctaid.y"): ...
class BlockIdZ(RangedRegister, name="nvvm.read.ptx.sreg.ctaid.z"): ...
class GridDimX(RangedRegister, name="nvvm.read.ptx.sreg.nctaid.x"): ...
class GridDimY(RangedRegister, name="nvvm.read.ptx.sreg.nctaid.y"): ...
class GridDimZ(RangedRegister, name="nvvm.read.ptx.sreg.nctaid.z"): ...
class ClusterIdX(ClusterRegister, name="nvvm.read.ptx.sreg.clusterid.x"): ...
class ClusterIdY(RangedRegister, name="nvvm.read.ptx.sreg.clusterid.y"): ...
class ClusterIdZ(RangedRegister, name="nvvm.read.ptx.sreg.clusterid.z"): ...
class ClusterDimX(RangedRegister, name="nvvm.read.ptx.sreg.nclusterid.x"): ...
class ClusterDimY(RangedRegister, name="nvvm.read.ptx.sreg.nclusterid.y"): ...
class ClusterDimZ(RangedRegister, name="nvvm.read.ptx.sreg.nclusterid.z"): ...
class BlockInClusterIdX(ClusterRegister, name="nvvm.read.ptx.sreg.cluster.ctaid.x"): ...
class BlockInClusterIdY(ClusterRegister, name="nvvm.read.ptx.sreg.cluster.ctaid.y"): ...
class BlockInClusterIdZ(ClusterRegister, name="nvvm.read.ptx.sreg.cluster.ctaid.z"): ...
class ClusterDimBlocksX(ClusterRegister, name="nvvm.read.ptx.sreg.cluster.nctaid.x"): ...
class ClusterDimBlocksY(ClusterRegister, name="nvvm.read.ptx.sreg.cluster.nctaid.y"): ...
class ClusterDimBlocksZ(RangedRegister, name="nvvm.read.ptx.sreg.cluster.nctaid.z"): ...
class ClusterId(ClusterRegister, name="nvvm.read.ptx.sreg.cluster.ctarank"): ...
class ClusterDim(RangedRegister, name="nvvm.read.ptx.sreg.cluster.nctarank"): ...
class LaneId(RangedRegister, name="nvvm.read.ptx.sreg.laneid"): ...
class WarpSize(RangedRegister, name="nvvm.read.ptx.sreg.warpsize"): ...
class WarpId(RangedRegister, name="nvvm.read.ptx.sreg.warpid"): ...
class WarpDim(RangedRegister, name="nvvm.read.ptx.sreg.nwarpid"): ...
class SmId(RangedRegister, name="nvvm.read.ptx.sreg.smid"): ...
class SmDim(RangedRegister, name="nvvm.read.ptx.sreg.nsmid"): ...
class GridId(RangedRegister, name="nvvm.read.ptx.sreg.gridid"): ...
class LaneMaskEq(FixedRegister, name="nvvm.read.ptx.sreg.lanemask.eq"): ...
class LaneMaskLe(FixedRegister, name="nvvm.read.ptx.sreg.lanemask.le"): ...
class LaneMaskLt(FixedRegister, name="nvvm.read.ptx.sreg.lanemask.lt"): ...
class LaneMaskGe(FixedRegister, name="nvvm.read.ptx.sreg.lanemask.ge"): ...
class LaneMaskGt(FixedRegister, name="nvvm.read.ptx.sreg.lanemask.gt"): ...
class DynamicSmemSize(FixedRegister, name="nvvm.read.ptx.sreg.dynamic.smem.size"): ...
class Clock(Register, name="nvvm.read.ptx.sreg.clock"): ...
class Clock64(Register, name="nvvm.read.ptx.sreg.clock64"): ...
class GlobalTimer(Register, name="nvvm.read.ptx.sreg.globaltimer"): ...
# fmt: on


class Barrier0(Op, name="nvvm.barrier0"):
    """Waits for all threads of the block."""

    syntax = "attr-dict"


class SyncWarp(Op, name="nvvm.bar.warp.sync"):
    """Waits for the lanes of the warp that the mask names."""

    mask: Value = operand(i32)
    syntax = "$mask attr-dict `:` type($mask)"


class Membar(Op, name="nvvm.memory.barrier"):
    """Orders this thread's accesses to memory, as seen within a scope."""

    scope: str = prop(MEM_SCOPE)
    syntax = "$scope attr-dict"


class ClusterBarrier(Op):
    """Tells the cluster's barrier that this thread has come, and does not wait."""

    aligned: bool = prop(FLAG)
    syntax = "attr-dict"


class ClusterArrive(ClusterBarrier, name="nvvm.cluster.arrive"): ...


class ClusterArriveRelaxed(ClusterBarrier, name="nvvm.cluster.arrive.relaxed"):
    """Tells the cluster's barrier that this thread has come, and orders no memory."""

    verify_context = needs_sm(90)


class ClusterWait(ClusterBarrier, name="nvvm.cluster.wait"):
    """Waits until all threads of the cluster have arrived."""

    verify_context = needs_sm(90)


class MBarrierInval(Op, name="nvvm.mbarrier.inval"):
    """Ends the use of a word of memory as a barrier."""

    addr: Value = operand(llvm.pointer_in(0, 3))
    syntax = "$addr attr-dict `:` type($addr)"


class Shfl(Op, name="nvvm.shfl.sync"):
    """The value of another lane of the warp."""

    kind: str = prop(SHFL_KIND)
    thread_mask: Value = operand(i32)
    val: Value = operand(_WORD)
    offset: Value = operand(i32)
    mask_and_clamp: Value = operand(i32)
    out: Result = result(_WORD | llvm.STRUCT.called("LLVM struct type"))
    return_value_and_is_valid: bool = prop(FLAG)
    syntax = "$kind $thread_mask `,` $val `,` $offset `,` $mask_and_clamp attr-dict `:` type($val) `->` type($out)"
    verify_context = needs_sm(30)

    def verify(self) -> None:
        type, wanted, flag = self.out.type, self.val.type, '"return_value_and_is_valid" attribute must be specified'
        if not isinstance(type, llvm.StructType):
            if self.return_value_and_is_valid:
                raise self.error("expected return type to be a two-element struct")
            if type is not wanted:
                raise self.error(f"expected return type to be of type '{wanted}' but got '{type}' instead")
        elif not self.return_value_and_is_valid:
            raise self.error(f"{flag} when the return type is a struct type")
        elif len(type.members) != 2:
            raise self.error("expected return type to be a two-element struct")
        else:
            for which, member, right in zip(("first", "second"), type.members, (wanted, i1), strict=True):
                if member is not right:
                    types = f"to be of type '{right}' but got '{member}' instead"
                    raise self.error(f"expected {which} element in the returned struct {types}")


class VoteSync(Op, name="nvvm.vote.sync"):
    """Combines a predicate over the lanes that the mask names, or gathers it as bits."""

    kind: str = prop(VOTE_KIND)
    mask: Value = operand(i32)
    pred: Value = operand(i1)
    out: Result = result(one_of(i32, i1))
    syntax = "$kind $mask `,` $pred attr-dict `->` type($out)"

    def verify(self) -> None:
        if self.kind == "ballot" and self.out.type is not i32:
            raise self.error("vote.sync 'ballot' returns an i32")
        if self.kind != "ballot" and self.out.type is not i1:
            raise self.error("vote.sync 'any', 'all' and 'uni' returns an i1")


class Redux(Op, name="nvvm.redux.sync"):
    """Combines a value over the lanes that the mask names."""

    kind: str = prop(REDUX_KIND)
    val: Value = operand(_WORD)
    mask_and_clamp: Value = operand(i32)
    out: Result = result(like="val", says="all of {res, val} have same type")
    abs: bool = prop(BOOL, default=False)
    nan: bool = prop(BOOL, default=False)
    syntax = "$kind $val `,` $mask_and_clamp attr-dict `:` type($val) `->` type($out)"
    verify_context = needs_sm(80)

    def verify(self) -> None:
        type, wanted = self.val.type, f32 if self.kind in ("fmin", "fmax") else i32
        if type is not f32 and (self.abs or self.nan):
            raise self.error(f"{'abs' if self.abs else 'nan'} attribute is supported only for f32 type")
        if type is not wanted:
            raise self.error(
                f"'{self.kind}' redux kind unsupported with '{type}' type. Only supported type is '{wanted}'."
            )


class RcpApproxFtzF32(Op, name="nvvm.rcp.approx.ftz.f", traits=PURE):
    """A quick reciprocal, which takes subnormal numbers for zero."""

    arg: Value = operand(f32)
    out: Result = result(f32)
    syntax = "$arg attr-dict `:` type($out)"
