"""The intrinsics for the fences of clusters and proxies."""

from __future__ import annotations

from gpuopt.dialects.nvvm.ops import fences
from gpuopt.targets.llvm_ir.nvvm.calls import dotted, own_name, plain_calls


def _restricted_fence(op: fences.FenceSyncRestrict) -> str:
    proxy = isinstance(op, fences.FenceProxySyncRestrict) and "proxy.async_generic"
    space = "cluster" if op.order == "acquire" else "cta"
    return dotted("fence", proxy, op.order, "sync_restrict.space", space, "scope.cluster")


rules = plain_calls(
    {
        fences.FenceProxy: lambda op: f"fence.proxy.{op.kind}_{op.space}" if op.space else f"fence.proxy.{op.kind}",
        fences.FenceScCluster: own_name,
        fences.FenceMBarrierInit: "fence.mbarrier_init.release.cluster",
        fences.FenceSyncRestrict: _restricted_fence,
        fences.FenceProxyAcquire: lambda op: f"fence.proxy.tensormap_generic.acquire.{op.scope}",
        fences.FenceProxyRelease: lambda op: f"fence.proxy.tensormap_generic.release.{op.scope}",
    }
)
