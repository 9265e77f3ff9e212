"""The fences for clusters, and those between proxies, which are the different ways to reach one memory."""

from __future__ import annotations

from gpuopt.dialects.llvm import pointer_in
from gpuopt.dialects.nvvm.attributes.enums import MEM_SCOPE
from gpuopt.dialects.nvvm.attributes.modifiers import MEM_ORDER, PROXY, SHARED_SPACE
from gpuopt.ir import Op, Value, i32, operand, prop


class FenceProxy(Op, name="nvvm.fence.proxy"):
    """Orders accesses that reach the same memory by different ways."""

    kind: str = prop(PROXY)
    space: str | None = prop(SHARED_SPACE, optional=True)
    syntax = "attr-dict"

    def verify(self) -> None:
        if self.kind in ("tensormap", "generic"):
            negation = "is not" if self.kind == "tensormap" else "not"
            raise self.error(f"{self.kind} proxy {negation} a supported proxy kind")
        if self.kind == "async.shared" and not self.space:
            raise self.error("async_shared fence requires space attribute")
        if self.kind != "async.shared" and self.space:
            raise self.error("only async_shared fence can have space attribute")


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
    """A fence for shared memory alone, between plain accesses and asynchronous ones."""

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
