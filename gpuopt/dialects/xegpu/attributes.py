"""The xegpu dialect's attributes: where data lies, how it is cached, and how it is spread over threads."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.ir import (
    TRUE,
    ArrayAttr,
    Attribute,
    AttributeParser,
    DialectAttr,
    DictAttr,
    Enum,
    IntegerAttr,
    i64,
    parameter,
)
from gpuopt.ir.declare.parameters import as_in_an_op, attribute_of
from gpuopt.ir.properties import I32_ARRAY, I64_ARRAY, PropKind

MEMORY_SPACE = Enum(
    {"global": 0, "slm": 3},
    name="xegpu.memory_space",
    bracketed=False,
    title="::mlir::xegpu::MemorySpace",
    words="Describe the location of data described by a `TensorDesc`:",
)
CACHE_HINT = Enum(
    "cached uncached streaming read_invalidate write_back write_through",
    name="xegpu.cache_hint",
    title="::mlir::xegpu::CachePolicy",
    words="Describe the cache settings for prefetch/load/store operators",
)
FENCE_SCOPE = Enum(
    "workgroup gpu",
    name="xegpu.fence_scope",
    bracketed=False,
    title="::mlir::xegpu::FenceScope",
    words="Describes the scope of fence.",
)
_ONE = IntegerAttr(1, i64)
_NUMBER = attribute_of(IntegerAttr, stripped=False)


class Encoding(DialectAttr):
    """How a tensor descriptor reaches its elements."""

    memory_space: str = parameter(as_in_an_op(MEMORY_SPACE), default="global")


class BlockEncoding(Encoding, name="xegpu.block_tdesc_attr"):
    """The elements are `array_length` blocks, side by side."""

    array_length: IntegerAttr = parameter(_NUMBER, default=_ONE)
    boundary_check: IntegerAttr = parameter(_NUMBER, default=TRUE)
    syntax = "`<` struct($memory_space, $array_length, $boundary_check) `>`"


class ScatterEncoding(Encoding, name="xegpu.scatter_tdesc_attr"):
    """Each lane has `chunk_size` elements in a row, at an offset of its own."""

    chunk_size: IntegerAttr = parameter(_NUMBER, default=_ONE)
    syntax = "`<` struct($memory_space, $chunk_size) `>`"

    def fault(self) -> str | None:
        return "invalid chunk size" if self.chunk_size.value <= 0 else None


def _divides(parts: Sequence[int], whole: Sequence[int]) -> bool:
    return all(part > 0 and size % part == 0 for part, size in zip(parts, whole, strict=True))


def _share(shape: Sequence[int], grid: Sequence[int], data: Sequence[int], may_wrap: bool) -> Sequence[int] | None:
    """What each member of a grid takes at a time, or None if it does not come out even. Several may share a part."""
    if any(sizes and len(sizes) != len(shape) for sizes in (grid, data)):
        return None
    if grid and _divides(grid, shape):
        shape = [size // count for size, count in zip(shape, grid, strict=True)]
    elif grid and not (may_wrap and _divides(shape, grid)):
        return None
    if data and not _divides(data, shape) and not (may_wrap and _divides(shape, data)):
        return None
    return data or shape


class Distribution(DialectAttr):
    """How a vector is spread over subgroups, instructions and lanes."""

    def sizes(self, name: str) -> tuple[int, ...]:
        """A list of `Layout`, such as `lane_data`. It is empty if it is not given."""
        raise NotImplementedError

    @property
    def rank(self) -> int:
        raise NotImplementedError

    @property
    def is_for_workgroup(self) -> bool:
        raise NotImplementedError

    def distributes(self, shape: Sequence[int]) -> bool:
        """Whether every subgroup, instruction and lane gets an equal share."""
        share = _share(shape, self.sizes("sg_layout"), self.sizes("sg_data"), may_wrap=True)
        share = share and _share(share, (), self.sizes("inst_data"), may_wrap=False)
        return bool(share and _share(share, self.sizes("lane_layout"), self.sizes("lane_data"), may_wrap=False))


class Layout(Distribution, name="xegpu.layout"):
    """A grid of subgroups and one of lanes, and how much each member takes at a time."""

    sg_layout: tuple[int, ...] | None = parameter(I32_ARRAY, default=None)
    sg_data: tuple[int, ...] | None = parameter(I32_ARRAY, default=None)
    inst_data: tuple[int, ...] | None = parameter(I32_ARRAY, default=None)
    lane_layout: tuple[int, ...] | None = parameter(I32_ARRAY, default=None)
    lane_data: tuple[int, ...] | None = parameter(I32_ARRAY, default=None)
    order: tuple[int, ...] | None = parameter(I32_ARRAY, default=None)
    syntax = "`<` struct($sg_layout, $sg_data, $inst_data, $lane_layout, $lane_data, $order) `>`"

    def sizes(self, name: str) -> tuple[int, ...]:
        return getattr(self, name) or ()

    @property
    def rank(self) -> int:
        return len(self.sg_layout or self.inst_data or self.lane_layout or ())

    @property
    def is_for_workgroup(self) -> bool:
        return self.sg_layout is not None

    def _unequal_ranks(self, first: str, second: str) -> str | None:
        one, other = getattr(self, first), getattr(self, second)
        if one is None or other is None or len(one) == len(other):
            return None
        return f"expected {first} and {second} to have the same rank"

    def fault(self) -> str | None:
        if self.sg_layout is None and self.inst_data is None and self.lane_layout is None:
            return "expected at least one of sg_layout, inst_data or lane_layout"
        if fault := self._unequal_ranks("sg_layout", "inst_data") or self._unequal_ranks("sg_layout", "lane_layout"):
            return fault
        if fault := self._unequal_ranks("inst_data", "lane_layout"):
            ranks = len(self.sizes("inst_data")), len(self.sizes("lane_layout"))
            return f"{fault}, got inst_data {ranks[0]}, lane_layout {ranks[1]}"
        for data, grid in ("sg_data", "sg_layout"), ("lane_data", "lane_layout"):
            if getattr(self, data) is not None and getattr(self, grid) is None:
                return f"expected {grid} being used with {data}"
            if fault := self._unequal_ranks(data, grid):
                return fault
        if self.order is not None and self.sg_layout is None and self.lane_layout is None:
            return "expected sg_layout/lane_layout being used with order"
        return self._unequal_ranks("order", "sg_layout") or self._unequal_ranks("order", "lane_layout")


class Slice(Distribution, name="xegpu.slice"):
    """A distribution without some of its dimensions, along which the threads share their data."""

    parent: Distribution = parameter(attribute_of(Distribution, stripped=False))
    dims: tuple[int, ...] = parameter(I64_ARRAY)
    syntax = "`<` $parent `,` `dims` `=` $dims `>`"

    def sizes(self, name: str) -> tuple[int, ...]:
        return tuple([size for dim, size in enumerate(self.parent.sizes(name)) if dim not in self.dims])

    @property
    def rank(self) -> int:
        return self.parent.rank - len(self.dims)

    @property
    def is_for_workgroup(self) -> bool:
        return self.parent.is_for_workgroup

    def fault(self) -> str | None:
        seen: set[int] = set()
        for dim in self.dims:
            if dim in seen or not 0 <= dim < self.parent.rank:
                return f"{'repeated' if dim in seen else 'invalid'} dim ({dim}) in slice attribute."
            seen.add(dim)
        return None


class Range(DialectAttr, name="xegpu.range"):
    """The subgroups from `start` up to `end`."""

    start: IntegerAttr = parameter(_NUMBER)
    end: IntegerAttr = parameter(_NUMBER)
    syntax = "`<` `[` $start `,` $end `]` `>`"

    def fault(self) -> str | None:
        start, end = self.start.value, self.end.value
        return f"'end' : {end} must be greater than 'start' : {start}" if start >= end else None


class MemoryLayout(DialectAttr, name="xegpu.mem_layout"):
    """The `stride` and the `block` of a matrix in shared memory."""

    entries: DictAttr

    @classmethod
    def parse(cls, p: AttributeParser) -> Attribute:
        entries: dict[str, Attribute] = {}

        def entry() -> None:
            start, key = p.pos, p.keyword()
            if key in entries:
                raise p.error(f"duplicate key '{key} in mem layout attribute", start)
            p.expect("=")
            entries[key] = p.attribute()

        p.expect("<")
        p.separated(entry)
        p.expect(">")
        return cls(DictAttr.of(entries))

    def body(self) -> str:
        return f"<{', '.join([f'{key} = {attr.text}' for key, attr in self.entries.items])}>"

    def numbers(self, key: str) -> tuple[int, ...]:
        given = self.entries.get(key)
        items = given.items if isinstance(given, ArrayAttr) else ()
        return tuple([each.value for each in items if isinstance(each, IntegerAttr)])


DISTRIBUTION = PropKind((Layout, Slice), "DistributeLayoutAttr instance")
