"""The plain memref that holds the elements of one with a layout, at the places that the layout gives."""

from __future__ import annotations

from gpuopt.ir import (
    DYNAMIC,
    AffineBinary,
    AffineConstant,
    AffineDim,
    AffineExpr,
    AffineMap,
    MemRefType,
    StridedLayout,
    Type,
)
from gpuopt.semantics.integers import ceiling_quotient

Bounds = tuple[int, int]  # the least value and the greatest


def layout_map(type: MemRefType) -> AffineMap | None:
    """The layout as a map of the indices alone, if it is one."""
    layout = type.layout
    if isinstance(layout, StridedLayout) and DYNAMIC not in (*layout.strides, layout.offset):
        terms = [AffineDim(dim) * stride for dim, stride in enumerate(layout.strides)]
        return AffineMap(type.rank, 0, (sum(terms, AffineConstant(layout.offset)),))
    if isinstance(layout, AffineMap):
        uses_only_dims = all(isinstance(each, AffineDim) for expr in layout.results for each in expr.variables)
        return AffineMap(type.rank, 0, layout.results) if uses_only_dims else None
    return None


def normalized_type(type: Type) -> MemRefType | None:
    """None if the type has no layout, or if nothing bounds the places that it gives."""
    if not isinstance(type, MemRefType) or not type.rank or type.has_identity_layout:
        return None
    map = layout_map(type)
    if map is None or not (type.is_static or _is_tiling(map)):
        return None
    shape = []
    dynamic = {AffineDim(dim) for dim, size in enumerate(type.shape) if size == DYNAMIC}
    for expr in map.results:
        if dynamic.intersection(expr.variables):
            size = DYNAMIC if dynamic_size(expr) is not None else None
        else:
            bounds = _bounds(expr, type.shape)
            size = bounds[1] + 1 if bounds and bounds[0] >= 0 else None
        if size is None:
            return None
        shape.append(size)
    return MemRefType(tuple(shape), type.element, None, type.space)


def _is_tiling(map: AffineMap) -> bool:
    """Whether it has a quotient, and later the remainder that goes with that."""
    quotients = [each for each in map.results if isinstance(each, AffineBinary) and each.kind == "floordiv"]
    return bool(quotients) and all(each.lhs % each.rhs in map.results for each in quotients)


def dynamic_size(expr: AffineExpr) -> AffineExpr | None:
    """How many values an index, or its tile, or its place in a tile can have; as a function of the sizes."""
    match expr:
        case AffineDim():
            return expr
        case AffineBinary("floordiv", AffineDim() as dim, AffineConstant(tile)) if tile > 0:
            return dim.ceildiv(tile)
        case AffineBinary("mod", AffineDim(), AffineConstant(tile)) if tile > 0:
            return AffineConstant(tile)
    return None


def _bounds(expr: AffineExpr, shape: tuple[int, ...]) -> Bounds | None:
    if isinstance(expr, AffineConstant):
        return expr.value, expr.value
    if isinstance(expr, AffineDim):
        return (0, shape[expr.position] - 1) if shape[expr.position] else None
    assert isinstance(expr, AffineBinary)
    lhs, rhs = _bounds(expr.lhs, shape), _bounds(expr.rhs, shape)
    if lhs is None or rhs is None:
        return None
    (low, high), by = lhs, rhs[0]
    if expr.kind == "+":
        return low + rhs[0], high + rhs[1]
    if expr.kind == "*":
        products = [first * second for first in lhs for second in rhs]
        return min(products), max(products)
    if by != rhs[1] or by <= 0:
        return None
    if expr.kind == "mod":
        return (low % by, high % by) if low // by == high // by else (0, by - 1)
    if expr.kind == "floordiv":
        return low // by, high // by
    return ceiling_quotient(low, by), ceiling_quotient(high, by)
