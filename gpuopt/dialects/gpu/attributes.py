"""The gpu dialect's address spaces, dimensions, and mappings of loops to hardware."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from gpuopt.ir import AffineMap, Attribute, DialectAttr, Enum, EnumAttr, Parser
from gpuopt.ir.properties import PropKind
from gpuopt.typed import Any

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
