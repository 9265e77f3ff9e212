"""The grammar's actions for builtin types."""

from __future__ import annotations

from typing import NoReturn

from gpuopt.ir.builtin import types as t
from gpuopt.ir.builtin.affine import AffineMap
from gpuopt.ir.builtin.attributes import DictAttr, IntegerAttr, OpaqueAttr, StringAttr
from gpuopt.ir.declare.enums import EnumAttr
from gpuopt.ir.interned import Attribute, DialectAttr, DialectType, Type
from gpuopt.ir.registry import UPSTREAM_DIALECTS
from gpuopt.parser.driver import Driver, action

_MAX_WIDTH = 2**24 - 1
_NUMBERS = t.IntegerType, t.IndexType, t.FloatType
Sizes = list[str]  # each a number, `?`, `*` or `[number]`


@action
def remember_type(p: Driver, type: Type) -> Type:
    p.known_types[p.text[p.spans[0] : p.last_end]] = type
    return type


@action
def integer_type(p: Driver, token: str) -> Type:
    sign, _, digits = token.partition("i")
    if len(digits) > 10 or int(digits) >> 32:
        raise p.plain_error("invalid integer width", p.spans[0])
    if int(digits) > _MAX_WIDTH:
        raise p.plain_error(f"integer bitwidth is limited to {_MAX_WIDTH} bits", p.spans[0])
    return t.IntegerType(int(digits), sign)


@action
def float_type(p: Driver, token: str) -> Type:
    return t.FloatType(token)


@action
def index_type(p: Driver) -> Type:
    return t.index


@action
def none_type(p: Driver) -> Type:
    return t.none


@action
def function_type(p: Driver, inputs: list[Type], results: list[Type] | Type) -> Type:
    outputs = (results,) if isinstance(results, Type) else tuple(results)
    return remember_type(p, t.FunctionType(tuple(inputs), outputs))


@action
def complex_type(p: Driver, element: Type) -> Type:
    if not isinstance(element, t.IntegerType | t.FloatType):
        raise p.plain_error("invalid element type for complex", p.spans[2])
    return t.ComplexType(element)


@action
def tuple_type(p: Driver, types: list[Type]) -> Type:
    return t.TupleType(tuple(types))


@action
def shape(p: Driver, token: str = "") -> Sizes:
    return "".join(token.split()).split("x")[:-1]


def _refuse_mark(p: Driver, marks: str, pos: int) -> NoReturn:
    """For mlir-opt the sizes end at a mark that this container cannot have, so a type is due there."""
    while p.text[pos] not in marks:
        pos += 1
    raise p.plain_error("expected non-function type", pos)


def ranked_shape(p: Driver, sizes: Sizes, pos: int) -> tuple[int, ...]:
    if (digits := "".join(sizes)).isdigit() and len(digits) < 19:
        return tuple(map(int, sizes))
    if any([size[0] in "*[" for size in sizes]):
        _refuse_mark(p, "*[" if sizes[0] != "*" else "0123456789?*[", pos + (sizes[0] == "*"))
    if not all([size == "?" or (size.isdigit() and len(size) < 20 and not int(size) >> 63) for size in sizes]):
        raise p.plain_error("invalid dimension", pos)
    return tuple([t.DYNAMIC if size == "?" else int(size) for size in sizes])


def _is_element(type: Type, flag: str) -> bool:
    """A type of a dialect that mlir-opt knows and we do not gets the benefit of the doubt."""
    return type.dialect in UPSTREAM_DIALECTS if isinstance(type, t.OpaqueType) else getattr(type, flag, False)


@action
def vector_type(p: Driver, sizes: Sizes, element: Type) -> Type:
    if "?" in sizes or "*" in sizes:
        _refuse_mark(p, "?*", p.spans[2])
    extents = ranked_shape(p, [size.strip("[]") for size in sizes], p.spans[2])
    if not (isinstance(element, _NUMBERS) or _is_element(element, "vector_element")):
        raise p.plain_error("failed to verify 'elementType': VectorElementTypeInterface instance", p.spans[0])
    if 0 in extents:
        got = ", ".join(map(str, extents))
        raise p.plain_error(f"vector types must have positive constant sizes but got {got}", p.spans[0])
    return t.VectorType(extents, element, tuple([size[0] == "[" for size in sizes]))


@action
def tensor_type(p: Driver, sizes: Sizes, element: Type, encoding: Attribute | None = None) -> Type:
    if not isinstance(element, (*_NUMBERS, t.ComplexType, t.VectorType, t.OpaqueType, DialectType)):
        raise p.plain_error("invalid tensor element type", p.spans[3])
    if sizes != ["*"]:
        return t.TensorType(ranked_shape(p, sizes, p.spans[2]), element, encoding)
    if encoding:
        raise p.plain_error("cannot apply encoding to unranked tensor", p.last_end)
    return t.UnrankedTensorType(element)


@action
def memref_type(p: Driver, sizes: Sizes, element: Type, extras: list[Attribute] | None = None) -> Type:
    allowed = (*_NUMBERS, t.ComplexType, t.VectorType, t.MemRefType, t.UnrankedMemRefType)
    if not (isinstance(element, allowed) or _is_element(element, "memref_element")):
        raise p.plain_error("invalid memref element type", p.spans[3])
    layout, space, start, end = None, None, p.spans[0], p.spans[-1]
    for extra in extras or ():
        if not isinstance(extra, t.Layout):
            if space:
                raise p.plain_error("multiple memory spaces specified in memref type", end)
            space = extra
        elif sizes == ["*"]:
            raise p.plain_error("cannot have affine map for unranked memref type", end)
        elif space:
            raise p.plain_error("expected memory space to be last in memref type", end)
        else:
            layout = extra
    if space and not isinstance(space, IntegerAttr | StringAttr | DictAttr | DialectAttr | EnumAttr | OpaqueAttr):
        raise p.plain_error("unsupported memory space Attribute", start)
    if sizes == ["*"]:
        return t.UnrankedMemRefType(element, space)
    extents = ranked_shape(p, sizes, p.spans[2])
    if isinstance(layout, t.StridedLayout) and len(layout.strides) != len(sizes):
        raise p.plain_error("expected the number of strides to match the rank", start)
    if isinstance(layout, AffineMap) and layout.num_dims != len(sizes):
        mismatch = f"{len(sizes)} != {layout.num_dims}"
        raise p.plain_error(f"memref layout mismatch between rank and affine map: {mismatch}", start)
    return t.MemRefType(extents, element, layout, space)
