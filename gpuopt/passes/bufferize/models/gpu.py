"""What the analysis must know of a launch, which has no tensors itself but may use some."""

from __future__ import annotations

from gpuopt.dialects import gpu
from gpuopt.interfaces.bufferization import BUFFERIZATION, Bufferizable
from gpuopt.ir import Region


@BUFFERIZATION.on(gpu.Launch)
class Launch(Bufferizable[gpu.Launch]):
    def repeats(self, region: Region) -> bool:
        return True

    def is_parallel(self, region: Region) -> bool:
        return True
