"""The gpu dialect's enums: dimensions, address spaces, and the modes of its ops."""

from __future__ import annotations

from gpuopt.ir import Attribute, Enum, EnumAttr, IntegerAttr

DIMENSION = Enum(
    "x y z",
    name="gpu.dim",
    bracketed=False,
    words="a dimension, either 'x', 'y', or 'z'",
    title="::mlir::gpu::Dimension",
)
_SPACES = {"global": 1, "workgroup": 2, "private": 3}
ADDRESS_SPACE = Enum(_SPACES, name="gpu.address_space", title="::mlir::gpu::AddressSpace")
GLOBAL, WORKGROUP, PRIVATE = map(ADDRESS_SPACE.encode, _SPACES)
WORKGROUP_NUMBER = 3  # as NVVM and ROCDL number that space


def address_space_of(space: Attribute | None) -> str | None:
    """`global`, `workgroup` or `private`, if a memref's memory space is one of ours."""
    return space.value if isinstance(space, EnumAttr) and space.enum is ADDRESS_SPACE else None


def is_workgroup_space(space: Attribute | None) -> bool:
    """By its name or by its number."""
    return space.value == WORKGROUP_NUMBER if isinstance(space, IntegerAttr) else space is WORKGROUP


REDUCTION = Enum(
    "add mul minui minsi minnumf maxui maxsi maxnumf and or xor minimumf maximumf",
    name="gpu.all_reduce_op",
    bracketed=False,
    words="built-in reduction operations supported by gpu.allreduce.",
    title="::mlir::gpu::AllReduceOperation",
)
SHUFFLE_MODE = Enum(
    {"xor": 0, "up": 2, "down": 1, "idx": 3},
    name="gpu.shuffle_mode",
    bracketed=False,
    words="Indexing modes supported by gpu.shuffle.",
    title="::mlir::gpu::ShuffleMode",
)
BROADCAST_TYPE = Enum(
    "first_active_lane specific_lane",
    name="gpu.broadcast",
    bracketed=False,
    words="a lane to broadcast from",
    title="::mlir::gpu::BroadcastType",
)

MMA_ELEMENTWISE = Enum(
    "addf mulf subf maxf minf divf addi muli subi divs divu negatef negates extf",
    name="gpu.mma_element_wise",
    bracketed=False,
    words="elementwise operation to apply to mma matrix",
    title="::mlir::gpu::MMAElementwiseOp",
)

PRUNE_FLAG = Enum(
    "NONE PRUNE_ONLY PRUNE_AND_CHECK",
    name="gpu.prune_2to4_spmat_flag",
    bracketed=False,
    words="pruning strategy for 2:4 sparse matrix",
    title="::mlir::gpu::Prune2To4SpMatFlag",
)
TRANSPOSE_MODE = Enum(
    "NON_TRANSPOSE TRANSPOSE CONJUGATE_TRANSPOSE",
    name="gpu.mat_transpose_mode",
    bracketed=False,
    words="transpose mode of sparse matrix supported by sparse tensor ops",
    title="::mlir::gpu::TransposeMode",
)
SPGEMM_PHASE = Enum(
    "WORK_ESTIMATION COMPUTE",
    name="gpu.spgemm_work_estimation_or_compute_kind",
    bracketed=False,
    words="choose whether spgemm_work_estimation_or_compute does work estimation or compute",
    title="::mlir::gpu::SpGEMMWorkEstimationOrComputeKind",
)
