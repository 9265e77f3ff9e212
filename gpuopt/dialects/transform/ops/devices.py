"""The ops that map loops to a GPU, and that use what NVIDIA's GPUs have."""

from __future__ import annotations

from gpuopt.dialects.transform.attributes import FAILURES
from gpuopt.dialects.transform.interfaces import Consuming, Replacing
from gpuopt.dialects.transform.syntax import SIGNATURE
from gpuopt.ir import prop
from gpuopt.ir.properties import BOOL, FLAG, I64, I64_ARRAY


class MapForallToBlocks(Replacing, name="transform.gpu.map_forall_to_blocks"):
    """Shares the outermost `scf.forall` in the target among the blocks of a launch, which it may make."""

    grid_dims: tuple[int, ...] = prop(I64_ARRAY, optional=True, default=())
    generate_gpu_launch: bool = prop(FLAG)
    syntax = f"$target (`generate_gpu_launch` $generate_gpu_launch^)? (`grid_dims` `=` $grid_dims^)? {SIGNATURE}"

    def verify(self) -> None:
        if len(self.grid_dims) not in (0, 3):
            raise self.error("transform requires empty or size-3 grid_dims")


class MapNestedForallToThreads(Replacing, name="transform.gpu.map_nested_forall_to_threads"):
    """Shares each `scf.forall` in a launch among the threads, warps or lanes of a block."""

    block_dims: tuple[int, ...] = prop(I64_ARRAY, default=())
    sync_after_distribute: bool = prop(BOOL, default=True)
    warp_size: int = prop(I64, default=32)
    syntax = f"""$target `block_dims` `=` $block_dims (`sync_after_distribute` `=` $sync_after_distribute^)?
        (`warp_size` `=` $warp_size^)? {SIGNATURE}"""


class CreateAsyncGroups(Replacing, name="transform.nvgpu.create_async_groups"):
    """Makes asynchronous copies of the vectors that go straight from global to workgroup memory."""

    bypass_l1: bool = prop(FLAG)
    must_track = True


class PipelineSharedMemoryCopies(Replacing, name="transform.nvgpu.pipeline_shared_memory_copies"):
    """Starts a loop's copies to workgroup memory some iterations early."""

    depth: int = prop(I64)
    peel_epilogue: bool = prop(FLAG)
    failures: str = prop(FAILURES, "failure_propagation_mode", default="suppress")
    must_track = True
    syntax = f"`failures` `(` $failures `)` $target {SIGNATURE}"


class RewriteMatmulAsMmaSync(Consuming, name="transform.nvgpu.rewrite_matmul_as_mma_sync"):
    """Lets a warp compute a matmul on buffers with one `nvgpu.mma.sync`."""

    must_track = True


class RewriteCopyAsTma(Consuming, name="transform.nvgpu.rewrite_copy_as_tma"):
    """Lets the tensor memory accelerator do the copies."""

    must_track = True
