"""Waits, split and named barriers, and hints to the scheduler."""

from __future__ import annotations

from gpuopt.dialects import llvm
from gpuopt.dialects.rocdl.intrinsics import I16, Intrinsic, family
from gpuopt.ir import Result, Value, i1, i32, operand, prop, result
from gpuopt.ir.properties import I32

_SHARED = llvm.pointer_in(3)


class SWaitcnt(Intrinsic, name="rocdl.s.waitcnt"):
    """Waits for all kinds of access at once; the limits are packed as the chip wants them."""

    bitfield: int = prop(I32)
    syntax = "attr-dict $bitfield"


class CounterWait(Intrinsic):
    """Waits until at most `count` accesses of one kind are under way."""

    count: int = prop(I16)
    syntax = "$count attr-dict"


class SSleep(Intrinsic, name="rocdl.s.sleep"):
    """Sleeps for 64 cycles, `count` times."""

    count: int = prop(I32)
    syntax = "attr-dict $count"


class SNop(Intrinsic, name="rocdl.s.nop"):
    """Does nothing, for one cycle more than `count`."""

    count: int = prop(I16)
    syntax = "attr-dict $count"


class SetPrio(Intrinsic, name="rocdl.s.setprio"):
    """Sets the wavefront's priority."""

    priority: int = prop(I16)
    syntax = "$priority attr-dict"


class SchedBarrier(Intrinsic, name="rocdl.sched.barrier"):
    """Only the kinds of instruction in `mask` may be moved across it."""

    mask: int = prop(I32)
    syntax = "$mask attr-dict"


class SchedGroupBarrier(Intrinsic, name="rocdl.sched.group.barrier"):
    """Asks for `size` instructions of some kinds to come next."""

    mask: int = prop(I32)
    size: int = prop(I32)
    group_id: int = prop(I32, "groupId")
    syntax = "$mask `,` $size `,` $group_id attr-dict"


class IglpOpt(Intrinsic, name="rocdl.iglp.opt"):
    """Picks one of the compiler's ways to interleave instructions."""

    variant: int = prop(I32)
    syntax = "$variant attr-dict"


class NumberedBarrier(Intrinsic):
    """One half of a barrier, or a question about it."""

    id: int = prop(I32)
    syntax = "`id` `=` $id attr-dict"


class BarrierSignal(NumberedBarrier, name="rocdl.s.barrier.signal"):
    """Arrives at a numbered barrier."""


class BarrierWait(NumberedBarrier, name="rocdl.s.barrier.wait"):
    """Waits for the others to arrive at a numbered barrier."""

    id: int = prop(I16)


class BarrierLeave(NumberedBarrier, name="rocdl.s.barrier.leave"):
    """Ceases to be a member of a numbered barrier."""

    id: int = prop(I16)


class BarrierState(NumberedBarrier, name="rocdl.s.get.barrier.state"):
    """The counts of a numbered barrier's members and arrivals."""

    out: Result = result(i32)
    syntax = "`id` `=` $id attr-dict `->` type($out)"


class BarrierSignalIsFirst(BarrierState, name="rocdl.s.barrier.signal.isfirst"):
    """Arrives at a numbered barrier, and tells whether it is the first to."""

    out: Result = result(i1)


class NamedBarrier(Intrinsic):
    """Works on a barrier that is a variable in shared memory."""

    ptr: Value = operand(_SHARED)
    syntax = "$ptr attr-dict `:` type($ptr)"


class NamedBarrierState(NamedBarrier, name="rocdl.s.get.named.barrier.state"):
    """The counts of a named barrier's members and arrivals."""

    out: Result = result(i32)
    syntax = "$ptr attr-dict `:` type($ptr) `->` type($out)"


class CountedBarrier(NamedBarrier):
    """Sets up or arrives at a named barrier, and says how many members it has."""

    member_count: int = prop(I32, "memberCnt")
    syntax = "$ptr `member_cnt` `=` $member_count attr-dict `:` type($ptr)"


DECLARED = [
    *family(CounterWait, [f"s.wait.{kind}cnt" for kind in ("load", "store", "ds", "exp", "tensor", "async")]),
    *family(NamedBarrier, "s.barrier.join s.wakeup.barrier"),
    *family(CountedBarrier, "s.barrier.init s.barrier.signal.var"),
]
