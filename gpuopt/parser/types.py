"""The grammar's actions for builtin types."""

from __future__ import annotations

from typing import Any, NoReturn

from gpuopt.ir.builtin.affine import AffineMap
from gpuopt.ir.builtin.attributes import DictAttr, IntegerAttr, OpaqueAttr, StringAttr
from gpuopt.ir.builtin.floats import FORMATS
from gpuopt.ir.builtin.types import (
    DYNAMIC,
    ComplexType,
    FloatType,
    FunctionType,
    IndexType,
    IntegerType,
    Layout,
    MemRefType,
    OpaqueType,
    StridedLayout,
    TensorType,
    TupleType,
    UnrankedMemRefType,
    UnrankedTensorType,
    VectorType,
    index,
    none,
)
from gpuopt.ir.declare.attributes import DialectAttr, DialectType
from gpuopt.ir.declare.enums import EnumAttr
from gpuopt.ir.interned import Attribute, Type, intern
from gpuopt.ir.registry import UPSTREAM_DIALECTS
from gpuopt.parser.machine import Machine

_FLOATS = {name: FloatType(name) for name in FORMATS}
_MAX_WIDTH = 2**24 - 1
_NUMBERS = frozenset([IntegerType, IndexType, FloatType])
_MEMREF_ELEMENTS = _NUMBERS | {ComplexType, VectorType, MemRefType, UnrankedMemRefType}
_MEMORY_SPACES = IntegerAttr, StringAttr, DictAttr, DialectAttr, EnumAttr, OpaqueAttr
_TENSOR_ELEMENTS = _NUMBERS | {ComplexType, VectorType, OpaqueType}
_INTEGERS = {f"i{width}": IntegerType(width) for width in (1, 8, 16, 32, 64)}
_MAX_SIZE = 2**63 - 1

# Each is a number, `DYNAMIC`, or else the text `*` or `[number]`.
Sizes = tuple[Any, ...]
_UNRANKED = ("*",)


def integer_type(p: Machine, token: str) -> Type:
    if (common := _INTEGERS.get(token)) is not None:
        return common
    sign, _, digits = token.partition("i")
    width = int(digits) if len(digits) <= 10 else 1 << 32
    if width >> 32:
        raise p.plain_error("invalid integer width", p.start_of(0))
    if width > _MAX_WIDTH:
        raise p.plain_error(f"integer bitwidth is limited to {_MAX_WIDTH} bits", p.start_of(0))
    return intern(IntegerType, (width, sign))


def float_type(p: Machine, token: str) -> Type:
    return _FLOATS[token]


def index_type(p: Machine) -> Type:
    return index


def none_type(p: Machine) -> Type:
    return none


def function_type(p: Machine, inputs: list[Type], results: list[Type] | Type) -> Type:
    outputs = tuple(results) if isinstance(results, list) else (results,)
    return intern(FunctionType, (tuple(inputs), outputs))


def complex_type(p: Machine, element: Type) -> Type:
    if not isinstance(element, (IntegerType, FloatType)):
        raise p.plain_error("invalid element type for complex", p.start_of(2))
    return ComplexType(element)


def tuple_type(p: Machine, types: list[Type]) -> Type:
    return TupleType(tuple(types))


def shape(p: Machine, token: str = "") -> Sizes:
    sizes = []
    start = end = 0
    for character in token:
        if character == "x":
            sizes.append(_size(p, token[start:end]))
            start = end + 1
        end += 1  # noqa: SIM113 (`enumerate` of a string is not compiled to a loop)
    return tuple(sizes)


def _size(p: Machine, text: str) -> int | str:
    if (small := p.small_integer(text)) >= 0:
        return small
    if "?" in text:
        return DYNAMIC
    text = "".join(text.split())
    if not text.isdigit():
        return text
    return int(text) if len(text) < 20 else _MAX_SIZE + 1


def _refuse_mark(p: Machine, marks: str, pos: int) -> NoReturn:
    """For mlir-opt the sizes end at a mark that this container cannot have, so a type is due there."""
    while p.text[pos] not in marks:
        pos += 1
    raise p.plain_error("expected non-function type", pos)


def ranked_shape(p: Machine, sizes: Sizes, pos: int) -> tuple[int, ...]:
    for size in sizes:
        if isinstance(size, str):
            if sizes[0] == "*":  # then the fault is the size that follows it
                _refuse_mark(p, "0123456789?*[", pos + 1)
            _refuse_mark(p, "*[", pos)
    for size in sizes:
        if size > _MAX_SIZE:
            raise p.plain_error("invalid dimension", pos)
    return sizes


def _is_element(type: Type, flag: str) -> bool:
    """A type of a dialect that mlir-opt knows and we do not gets the benefit of the doubt."""
    return type.dialect in UPSTREAM_DIALECTS if isinstance(type, OpaqueType) else getattr(type, flag, False)


def vector_type(p: Machine, sizes: Sizes, element: Type) -> Type:
    scalable = tuple([isinstance(size, str) for size in sizes])
    if DYNAMIC in sizes or (True in scalable and "*" in sizes):
        _refuse_mark(p, "?*", p.start_of(2))
    if True in scalable:
        sizes = tuple([_size(p, size[1:-1]) if isinstance(size, str) else size for size in sizes])
    extents = ranked_shape(p, sizes, p.start_of(2))
    if not (type(element) in _NUMBERS or _is_element(element, "vector_element")):
        raise p.plain_error("failed to verify 'elementType': VectorElementTypeInterface instance", p.start_of(0))
    if 0 in extents:
        got = ", ".join(map(str, extents))
        raise p.plain_error(f"vector types must have positive constant sizes but got {got}", p.start_of(0))
    return intern(VectorType, (extents, element, scalable))


def tensor_type(p: Machine, sizes: Sizes, element: Type, encoding: Attribute | None = None) -> Type:
    if type(element) not in _TENSOR_ELEMENTS and not isinstance(element, DialectType):
        raise p.plain_error("invalid tensor element type", p.start_of(3))
    if sizes != _UNRANKED:
        return intern(TensorType, (ranked_shape(p, sizes, p.start_of(2)), element, encoding))
    if encoding:
        raise p.plain_error("cannot apply encoding to unranked tensor", p.last_end)
    return UnrankedTensorType(element)


def memref_type(p: Machine, sizes: Sizes, element: Type, extras: list[Attribute] | None = None) -> Type:
    if not (type(element) in _MEMREF_ELEMENTS or _is_element(element, "memref_element")):
        raise p.plain_error("invalid memref element type", p.start_of(3))
    layout, space, start, end = None, None, p.start_of(0), p.start_of(-1)
    for extra in extras or ():
        if not isinstance(extra, Layout):
            if space:
                raise p.plain_error("multiple memory spaces specified in memref type", end)
            space = extra
        elif sizes == _UNRANKED:
            raise p.plain_error("cannot have affine map for unranked memref type", end)
        elif space:
            raise p.plain_error("expected memory space to be last in memref type", end)
        else:
            layout = extra
    if space and not isinstance(space, _MEMORY_SPACES):
        raise p.plain_error("unsupported memory space Attribute", start)
    if sizes == _UNRANKED:
        return UnrankedMemRefType(element, space)
    extents = ranked_shape(p, sizes, p.start_of(2))
    if layout is not None:
        _check_rank(p, layout, len(sizes), start)
    return intern(MemRefType, (extents, element, layout, space))


def _check_rank(p: Machine, layout: Layout, rank: int, pos: int) -> None:
    if isinstance(layout, StridedLayout) and len(layout.strides) != rank:
        raise p.plain_error("expected the number of strides to match the rank", pos)
    if isinstance(layout, AffineMap) and layout.num_dims != rank:
        raise p.plain_error(f"memref layout mismatch between rank and affine map: {rank} != {layout.num_dims}", pos)
