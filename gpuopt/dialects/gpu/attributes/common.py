"""The gpu dialect's address spaces, dimensions, mappings of loops to hardware, and choices of target."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from gpuopt.ir import AffineMap, Attribute, DialectAttr, Enum, EnumAttr, IntegerAttr, Parser
from gpuopt.ir.properties import PropKind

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

_MAPPING_IDS = "x y z " + " ".join([f"linear_dim_{number}" for number in range(10)])
# What the `mapping` of an `scf.forall` may name, such as `#gpu.thread<x>`.
MAPPINGS = {
    level: Enum(_MAPPING_IDS, name=f"gpu.{level}", title="::mlir::gpu::MappingId")
    for level in ("block", "warpgroup", "warp", "thread", "lane")
} | {"memory_space": Enum(_SPACES, name="gpu.memory_space", title="::mlir::gpu::AddressSpace")}
DECLARED = [*MAPPINGS.values()]

PROCESSOR = Enum("block_x block_y block_z thread_x thread_y thread_z sequential", title="processor")


def address_space_of(space: Attribute | None) -> str | None:
    """`global`, `workgroup` or `private`, if a memref's memory space is one of ours."""
    return space.value if isinstance(space, EnumAttr) and space.enum is ADDRESS_SPACE else None


def parse_named(p: Parser, readers: Mapping[str, Callable[[], Any]]) -> dict[str, Any]:
    """`key = value, ...`, in any order."""
    found: dict[str, Any] = {}

    def entry() -> None:
        if not p.at_keyword():
            raise p.error("expected a parameter name in struct")
        key = p.advance()
        p.expect("=")
        if key in found or key not in readers:
            raise p.error(f"duplicate or unknown struct parameter name: {key}")
        found[key] = readers[key]()

    p.separated(entry)
    return found


def reader_of(p: Parser, kind: type[Attribute]) -> Callable[[], Any]:
    """What reads one class of attribute."""
    return lambda: PropKind(kind, "").parse(p)


class MappingMask(DialectAttr, name="gpu.mask"):
    """Which of the mapped processors take part."""

    mask: int

    @classmethod
    def parse(cls, p: Parser) -> Attribute:
        p.expect("<")
        mask = p.integer() % 2**64
        p.expect(">")
        return cls(mask)

    def body(self) -> str:
        return f"<{self.mask}>"


class ParallelLoopDimMapping(DialectAttr, name="gpu.loop_dim_map"):
    """Which processor runs one dimension of an `scf.parallel`, and how its ids and count follow."""

    processor: str
    map: AffineMap
    bound: AffineMap

    @classmethod
    def parse(cls, p: Parser) -> Attribute:
        p.expect("<")
        found = parse_named(
            p, {"processor": lambda: PROCESSOR.parse_value(p), "map": p.affine_map, "bound": p.affine_map}
        )
        if len(found) < 3:
            p.expect(",")
        p.expect(">")
        return cls(**found)

    def body(self) -> str:
        return f"<processor = {self.processor}, map = {self.map.body()}, bound = {self.bound.body()}>"


_TARGETS = "#nvvm.target", "#rocdl.target", "#spirv.target_env", "#xevm.target"


def is_target(attr: Attribute) -> bool:
    """Whether device code can be compiled for `attr`. Its dialect need not be one that we model."""
    return str(attr).partition("<")[0] in _TARGETS


class SelectObject(DialectAttr, name="gpu.select_object"):
    """Embeds one of a binary's objects, given by its position or its target; by default the first."""

    target: Attribute | None = None

    @classmethod
    def parse(cls, p: Parser) -> Attribute:
        start = p.pos
        if not p.accept("<"):
            return cls()
        target = p.attribute()
        p.expect(">")
        if isinstance(target, IntegerAttr):
            if target.signed < 0:
                raise p.error("the object index must be positive", start)
        elif not is_target(target):
            raise p.error("the target attribute must be a GPU Target attribute", start)
        return cls(target)

    def body(self) -> str:
        return f"<{self.target.text}>" if self.target else ""


OFFLOADING_HANDLER = PropKind(
    Attribute,
    "any attribute with the `OffloadingTranslationAttrTrait` trait.",
    lambda attr: isinstance(attr, SelectObject),
)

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
