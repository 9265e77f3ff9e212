"""Fences, the rarer registers, and the ops that steer a thread, a cluster or a grid."""

from __future__ import annotations

from gpuopt.dialects.llvm import PointerType, pointer_in
from gpuopt.dialects.nvvm.attributes import (
    CANCEL_QUERY,
    GRID_DEPENDENCY,
    MEM_ORDER,
    MEM_SCOPE,
    PROXY,
    REGISTER_ACTION,
    needs_sm,
)
from gpuopt.dialects.nvvm.inline import OnlyPtx
from gpuopt.dialects.nvvm.ops.warps import FixedRegister, Register
from gpuopt.ir import IntegerType, Op, Result, Value, i1, i16, i32, operand, optional_operand, prop, result
from gpuopt.ir.constraints import one_of
from gpuopt.ir.properties import FLAG, I32, Number


class GlobalTimerLow(Register, name="nvvm.read.ptx.sreg.globaltimer.lo"): ...


class TotalSmemSize(FixedRegister, name="nvvm.read.ptx.sreg.total.smem.size"): ...


class AggregateSmemSize(FixedRegister, name="nvvm.read.ptx.sreg.aggr.smem.size"):
    """The bytes of shared memory that the block has, those of the system included."""

    verify_context = needs_sm(90)


DECLARED = [
    type("EnvironmentRegister", (FixedRegister,), {"__module__": __name__}, name=f"nvvm.read.ptx.sreg.envreg{number}")
    for number in range(32)
]


class Exit(Op, name="nvvm.exit"):
    """Ends the thread."""

    syntax = "attr-dict"


class Breakpoint(Op, name="nvvm.breakpoint"):
    """Stops in the debugger."""

    syntax = "attr-dict"


class Nanosleep(Op, name="nvvm.nanosleep"):
    """Sleeps for about so many nanoseconds."""

    duration: Value = operand(i32)
    syntax = "attr-dict $duration"


class PMEvent(Op, name="nvvm.pmevent"):
    """Counts one event for the performance monitor, or several."""

    mask: int | None = prop(Number(i16), "maskedEventId", optional=True)
    id: int | None = prop(I32, "eventId", optional=True)
    syntax = "attr-dict (`id` `=` $id^)? (`mask` `=` $mask^)?"

    def verify(self) -> None:
        if self.id is None and self.mask is None:
            raise self.error("either `id` or `mask` must be set")
        if self.id is not None and self.mask is not None:
            raise self.error("`id` and `mask` cannot be set at the same time")
        if not 0 <= (self.id or 0) <= 15:
            raise self.error("`id` must be between 0 and 15")


class SetMaxRegister(Op, name="nvvm.setmaxregister"):
    """Changes how many registers each thread of the warp has."""

    count: int = prop(I32, "regCount")
    action: str = prop(REGISTER_ACTION)
    syntax = "$action $count attr-dict"

    def verify(self) -> None:
        if self.count % 8:
            raise self.error("new register size must be multiple of 8")
        if not 24 <= self.count <= 256:
            raise self.error("new register size must be in between 24 to 256")


class GridDepControl(Op, name="nvvm.griddepcontrol"):
    """Waits for the grids before this one, or lets those after it start."""

    kind: str = prop(GRID_DEPENDENCY)
    syntax = "$kind attr-dict"


class BarrierArrive(OnlyPtx, name="nvvm.barrier.arrive"):
    """Arrives at a barrier without waiting."""

    barrier_id: Value | None = optional_operand(i32)
    threads: Value = operand(i32)
    syntax = "(`id` `=` $barrier_id^)? `number_of_threads` `=` $threads attr-dict"


class Mapa(Op, name="nvvm.mapa"):
    """The same place in the shared memory of another block of the cluster."""

    address: Value = operand(pointer_in(0, 3))
    block: Value = operand(i32)
    out: Result = result(pointer_in(0, 7))
    syntax = "$address `,` $block attr-dict `:` type($address) `->` type($out)"
    verify_context = needs_sm(90)

    def verify(self) -> None:
        if (self.address.type is PointerType(0)) != (self.out.type is PointerType(0)):
            raise self.error("failed to verify that Valid address-space check(or mapping) for mapa Op")


class TryCancel(Op, name="nvvm.clusterlaunchcontrol.try.cancel"):
    """Asks to take over the work of a cluster that has not started."""

    response: Value = operand(pointer_in(3))
    mbar: Value = operand(pointer_in(3))
    multicast: bool = prop(FLAG)
    syntax = "(`multicast` $multicast^ `,`)? $response `,` $mbar attr-dict"
    verify_context = needs_sm(100)


class QueryCancel(Op, name="nvvm.clusterlaunchcontrol.query.cancel"):
    """Reads the answer to that."""

    query_type: str = prop(CANCEL_QUERY)
    response: Value = operand(IntegerType(128))
    out: Result = result(one_of(i1, i32))
    syntax = "`query` `=` $query_type `,` $response attr-dict `:` type($out)"
    verify_context = needs_sm(100)

    def verify(self) -> None:
        if self.query_type == "is_canceled" and self.out.type is not i1:
            raise self.error("is_canceled query type returns an i1")
        if self.query_type != "is_canceled" and self.out.type is not i32:
            raise self.error("get_first_cta_id_x, get_first_cta_id_y, get_first_cta_id_z query types return an i32")


class FenceScCluster(Op, name="nvvm.fence.sc.cluster"):
    """A sequentially consistent fence for the cluster."""

    syntax = "attr-dict"


class FenceMBarrierInit(Op, name="nvvm.fence.mbarrier.init"):
    """Lets the cluster see the barriers that have been set up."""

    syntax = "attr-dict"


class FenceSyncRestrict(Op, name="nvvm.fence.sync_restrict"):
    """A fence for shared memory alone."""

    order: str = prop(MEM_ORDER)
    syntax = "attr-dict"

    def verify(self) -> None:
        if self.order not in ("acquire", "release"):
            raise self.error("only acquire and release semantics are supported")


class FenceProxySyncRestrict(FenceSyncRestrict, name="nvvm.fence.proxy.sync_restrict"):
    """The same, between plain accesses and asynchronous ones."""

    from_proxy: str = prop(PROXY, "fromProxy", default="generic")
    to_proxy: str = prop(PROXY, "toProxy", default="async")

    def verify(self) -> None:
        super().verify()
        if self.from_proxy != "generic":
            raise self.error("only generic is support for from_proxy attribute")
        if self.to_proxy != "async":
            raise self.error("only async is supported for to_proxy attribute")


class TensorMapFence(Op):
    """Orders the writing of a tensor's descriptor before its use."""

    scope: str = prop(MEM_SCOPE)
    from_proxy: str = prop(PROXY, "fromProxy", default="generic")
    to_proxy: str = prop(PROXY, "toProxy", default="tensormap")

    def verify(self) -> None:
        if self.from_proxy != "generic":
            raise self.error("uni-directional proxies only support generic for from_proxy attribute")
        if self.to_proxy != "tensormap":
            raise self.error("uni-directional proxies only support tensormap for to_proxy attribute")


_PROXIES = "(`from_proxy` `=` $from_proxy^)? (`to_proxy` `=` $to_proxy^)? attr-dict"


class FenceProxyAcquire(TensorMapFence, name="nvvm.fence.proxy.acquire"):
    """Lets the copy engine see a tensor map that has been changed and released."""

    addr: Value = operand(pointer_in(0))
    size: Value = operand(i32)
    syntax = f"$scope $addr `,` $size {_PROXIES}"


class FenceProxyRelease(TensorMapFence, name="nvvm.fence.proxy.release"):
    """Publishes the changes that this thread has made to tensor maps."""

    syntax = f"$scope {_PROXIES}"
