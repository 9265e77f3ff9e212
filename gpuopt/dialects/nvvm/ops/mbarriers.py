"""Barriers that are words in shared memory, and count arrivals and bytes."""

from __future__ import annotations

from gpuopt.dialects.llvm import I1, PointerType, pointer_in
from gpuopt.dialects.nvvm.attributes.enums import MEM_SCOPE
from gpuopt.dialects.nvvm.inline import PREDICATED, HasPtxForm, OnlyPtx
from gpuopt.ir import (
    Op,
    OptionalResult,
    Result,
    Value,
    i1,
    i32,
    i64,
    operand,
    optional_operand,
    optional_result,
    prop,
    result,
)
from gpuopt.ir.constraints import one_of
from gpuopt.ir.properties import BOOL

_IN_CLUSTER = PointerType(7)


class MBarrierInit(HasPtxForm, name="nvvm.mbarrier.init"):
    """Says how many arrivals end a phase."""

    addr: Value = operand(pointer_in(0, 3))
    count: Value = operand(i32)
    predicate: Value | None = optional_operand(i1)
    syntax = f"$addr `,` $count {PREDICATED} attr-dict `:` type(operands)"


class Scoped(Op):
    addr: Value = operand(pointer_in(0, 3, 7))

    def verify(self) -> None:
        if MEM_SCOPE.decode(self.get_attr("scope")) not in ("cta", "cluster"):
            raise self.plain_error("mbarrier scope must be either CTA or Cluster")
        if self.results and self.addr.type is _IN_CLUSTER:
            raise self.plain_error("mbarrier in shared_cluster space cannot return any value")


class Arrival(Scoped):
    """Yields the barrier's state. One that drops also lowers the count of all later phases."""

    out: OptionalResult = optional_result(i64)
    scope: str = prop(MEM_SCOPE, default="cta")
    relaxed: bool = prop(BOOL, default=False)


class _CountedArrival(Arrival):
    """Arrives at a barrier in memory; `arrive_drop` also leaves it for the phases to come."""

    count: Value | None = optional_operand(i32)
    syntax = "$addr (`,` $count^)? attr-dict `:` type($addr) (`->` type($out)^)?"


class MBarrierArrive(_CountedArrival, name="nvvm.mbarrier.arrive"): ...


class MBarrierArriveDrop(_CountedArrival, name="nvvm.mbarrier.arrive_drop"): ...


class MBarrierArriveExpectTx(Arrival, HasPtxForm, name="nvvm.mbarrier.arrive.expect_tx"):
    """Arrives, and says how many more bytes must have been copied for the phase to end."""

    txcount: Value = operand(i32)
    predicate: Value | None = optional_operand(i1)
    syntax = f"$addr `,` $txcount {PREDICATED} attr-dict `:` type(operands) (`->` type($out)^)?"

    def verify(self) -> None:
        if self.predicate:
            self._verify_predicated()
        super().verify()

    def _verify_predicated(self) -> None:
        if self.scope != "cta":
            raise self.plain_error("mbarrier scope must be CTA when using predicate")
        if self.addr.type is _IN_CLUSTER:
            raise self.plain_error("mbarrier in shared_cluster space is not supported when using predicate")
        if self.out:
            raise self.plain_error("return-value is not supported when using predicate")
        if self.relaxed:
            raise self.plain_error("mbarrier with relaxed semantics is not supported when using predicate")


class MBarrierArriveDropExpectTx(Arrival, name="nvvm.mbarrier.arrive_drop.expect_tx"):
    """Arrives and expects bytes as `arrive.expect_tx` does, and leaves the barrier for the phases to come."""

    txcount: Value = operand(i32)
    syntax = "$addr `,` $txcount attr-dict `:` type(operands) (`->` type($out)^)?"


class EarlyArrival(Op):
    """Arrives `count` times, which must not end the phase."""

    addr: Value = operand(pointer_in(0, 3))
    count: Value = operand(i32)
    out: Result = result(i64)
    syntax = "$addr `,` $count attr-dict `:` type(operands) `->` type($out)"


class MBarrierArriveNoComplete(EarlyArrival, name="nvvm.mbarrier.arrive.nocomplete"): ...


class MBarrierArriveDropNoComplete(EarlyArrival, name="nvvm.mbarrier.arrive_drop.nocomplete"): ...


class ByteCount(Scoped):
    """Raises or lowers the number of bytes for which the phase waits."""

    addr: Value = operand(pointer_in(3, 7))
    txcount: Value = operand(i32)
    scope: str = prop(MEM_SCOPE, default="cta")
    syntax = "$addr `,` $txcount attr-dict `:` type(operands)"


class MBarrierExpectTx(ByteCount, name="nvvm.mbarrier.expect_tx"): ...


class MBarrierCompleteTx(ByteCount, name="nvvm.mbarrier.complete_tx"): ...


class PhaseTest(Scoped):
    """Asks whether a phase has ended."""

    addr: Value = operand(pointer_in(0, 3))
    state_or_phase: Value = operand(one_of(i64, i32))
    out: Result = result(i1)
    scope: str = prop(MEM_SCOPE, default="cta")
    relaxed: bool = prop(BOOL, default=False)


class MBarrierTestWait(PhaseTest, name="nvvm.mbarrier.test.wait"):
    """Whether a phase has ended: that of a state, or the last one of a parity. It answers at once."""

    syntax = "$addr `,` $state_or_phase attr-dict `:` type(operands) `->` type($out)"


class MBarrierTryWait(PhaseTest, name="nvvm.mbarrier.try_wait"):
    """Whether a phase has ended: that of a state, or the last one of a parity. It waits a while for a yes."""

    ticks: Value | None = optional_operand(i32)
    syntax = "$addr `,` $state_or_phase (`,` $ticks^)? attr-dict `:` type(operands) `->` type($out)"


class MBarrierTryWaitParity(OnlyPtx, name="nvvm.mbarrier.try_wait.parity"):
    """Waits for the end of an even or an odd phase."""

    addr: Value = operand(pointer_in(0, 3))
    phase: Value = operand(i32)
    ticks: Value = operand(i32)
    syntax = "$addr `,` $phase `,` $ticks attr-dict `:` type(operands)"


class CpAsyncMBarrierArrive(Op, name="nvvm.cp.async.mbarrier.arrive"):
    """Arrives once the thread's asynchronous copies are done."""

    addr: Value = operand(pointer_in(0, 3))
    noinc: bool = prop(I1, default=False)
    syntax = "$addr attr-dict `:` type(operands)"


class MBarrierInval(Op, name="nvvm.mbarrier.inval"):
    """Ends the use of a word of memory as a barrier."""

    addr: Value = operand(pointer_in(0, 3))
    syntax = "$addr attr-dict `:` type($addr)"
