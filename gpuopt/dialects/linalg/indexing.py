"""What a structured op's indexing maps say of its loops and of its operands' shapes."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

from gpuopt.ir import DYNAMIC, AffineConstant, AffineDim, AffineExpr, AffineMap, MemRefType, TensorType, Type

Maps = tuple[AffineMap, ...]
Shape = tuple[int, ...]
_RANKED = TensorType, MemRefType


def operand_shape(type: Type) -> Shape:
    """A vector, like a scalar, is one element to a structured op."""
    return type.shape if isinstance(type, _RANKED) else ()


def payload_type(type: Type) -> Type:
    """What the body sees of an operand."""
    return type.element if isinstance(type, _RANKED) else type


@cache
def identity(rank: int) -> AffineMap:
    return AffineMap.identity(rank)


def is_identity(map: AffineMap) -> bool:
    return map is identity(map.num_dims)


@cache
def is_permutation(map: AffineMap) -> bool:
    return len(map.results) == map.num_dims and set(map.results) == set(identity(map.num_dims).results)


@cache
def composed(outer: AffineMap, inner: AffineMap) -> AffineMap:
    """`outer` applied to the results of `inner`."""
    return inner.with_results([expr.substitute(inner.results) for expr in outer.results])


@cache
def inverted(map: AffineMap) -> AffineMap | None:
    """From the results to the dimensions, each taken from the first result that is it. None if one is in none."""
    dims = identity(map.num_dims).results
    if not set(dims) <= set(map.results):
        return None
    return AffineMap(len(map.results), 0, tuple([AffineDim(map.results.index(dim)) for dim in dims]))


@cache
def iterators_writing(map: AffineMap) -> tuple[str, ...]:
    """The kinds of the loops of an op whose init has this map: those that it leaves out are reductions."""
    return tuple(["parallel" if loop in map.results else "reduction" for loop in identity(map.num_dims).results])


def concatenated(maps: Sequence[AffineMap]) -> AffineMap:
    results = tuple([expr for map in maps for expr in map.results])
    return AffineMap(max([map.num_dims for map in maps], default=0), 0, results)


@cache
def loop_sources(maps: Maps) -> tuple[tuple[int, int], ...] | None:
    """For each loop, the first operand and dimension that it alone indexes. None if some loop has none."""
    first: dict[int, tuple[int, int]] = {}
    for number, map in enumerate(maps):
        for dim, expr in enumerate(map.results):
            if isinstance(expr, AffineDim):
                first.setdefault(expr.position, (number, dim))
    loops = range(max([map.num_dims for map in maps], default=0))
    return tuple([first[loop] for loop in loops]) if len(first) == len(loops) else None


def sizes_all_loops(maps: Maps, loops: int) -> bool:
    return loop_sources(maps) is not None if maps else not loops


def value_at(expr: AffineExpr, point: Sequence[int]) -> int | None:
    """None if it divides by zero."""
    found = expr.substitute(point)
    return found.value if isinstance(found, AffineConstant) else None


def indexing_fault(maps: Maps, types: tuple[Type, ...], loops: int) -> str | None:
    """Why operands of these types cannot be indexed so."""
    if len(maps) != len(types):
        counts = f"({len(maps)}) to be equal to the number of input/output operands ({len(types)})"
        return f"expected the number of indexing_map {counts}"
    shapes = [operand_shape(type) for type in types]
    for number, (map, shape) in enumerate(zip(maps, shapes, strict=True)):
        if map.num_symbols:
            return f"unexpected symbols in indexing_map #{number}"
        if len(map.results) != len(shape):
            ranks = f"({len(shape)}) to match the result rank of indexing_map ({len(map.results)})"
            return f"expected operand #{number} rank {ranks}"
    sources = loop_sources(maps)
    if sources is None:
        return f"invalid indexing maps are non-invertible: ({concatenated(maps).body()})"
    ranges = [shapes[number][dim] for number, dim in sources]
    if DYNAMIC not in ranges and (fault := _bounds_fault(maps, shapes, ranges)):
        return fault
    for number, map in enumerate(maps):
        if map.num_dims != loops:
            return f"expected indexing_map #{number} to have {loops} dim(s) to match the number of loops"
    return None


def _bounds_fault(maps: Maps, shapes: Sequence[Shape], ranges: Sequence[int]) -> str | None:
    """Looks at the first and the last iteration."""
    corners = [0] * len(ranges), [size - 1 for size in ranges]
    for number, (map, shape) in enumerate(zip(maps, shapes, strict=True)):
        for dim, (expr, size) in enumerate(zip(map.results, shape, strict=True)):
            if size in (DYNAMIC, 0):
                continue
            first, last = [value_at(expr, corner) for corner in corners]
            if first is None or last is None:
                return f"divides by zero at expression #{dim} in {map.body()}"
            if min(first, last) < 0:
                return f"unexpected result less than 0 at expression #{dim} in {map.body()}"
            needed, is_exact = max(first, last) + 1, isinstance(expr, AffineDim)
            if needed > size or (is_exact and needed != size):
                bound = f"{'' if is_exact else 'greater than or equal to '}{needed}, but found {size}"
                return f"inferred input/output operand #{number} has shape's dimension #{dim} to be {bound}"
    return None
