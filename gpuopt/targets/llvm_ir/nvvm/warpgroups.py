"""The intrinsics that order a warpgroup's products."""

from __future__ import annotations

from gpuopt.dialects.nvvm.ops.warpgroups import WgmmaCommitGroup, WgmmaFence, WgmmaMmaAsync, WgmmaWaitGroup
from gpuopt.ir import i64
from gpuopt.targets.llvm_ir.nvvm.calls import call, own_name, plain_calls
from gpuopt.targets.llvm_ir.operands import integer

rules = plain_calls(
    {
        WgmmaFence: "wgmma.fence.sync.aligned",
        WgmmaCommitGroup: "wgmma.commit_group.sync.aligned",
        WgmmaMmaAsync: own_name,
    }
)
rules.add(WgmmaWaitGroup, lambda op, w: call(w, "wgmma.wait_group.sync.aligned", integer(op.group, i64)))
