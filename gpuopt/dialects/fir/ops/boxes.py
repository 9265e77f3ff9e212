"""FIR's descriptors, and the shapes and slices from which they are made."""

from __future__ import annotations

from collections.abc import Sequence
from typing import ClassVar

from gpuopt.dialects.fir import constraints as c
from gpuopt.dialects.fir.attributes import PACKING_HEURISTICS, SHAPED, SIGNATURE, TYPEPARAMS, UI64
from gpuopt.dialects.fir.types import simple as types
from gpuopt.ir import (
    PURE,
    AffineMap,
    Attribute,
    Directive,
    Enum,
    Op,
    Parser,
    Printer,
    Result,
    Value,
    i1,
    i32,
    index,
    operand,
    operands,
    optional_operand,
    prop,
    result,
)
from gpuopt.ir.constraints import BOOL_LIKE, instance_of
from gpuopt.ir.properties import AFFINE_MAP, ARRAY, FLAG, I32

_PLAIN = f"operands {SIGNATURE}"


class _Bounds(Op, traits=PURE):
    bounds: Sequence[Value] = operands(c.INTEGER)
    per_dimension: ClassVar[int] = 1
    syntax = _PLAIN

    def verify(self) -> None:
        if len(self.operands) != self.per_dimension * getattr(self.result.type, "number", 0):
            raise self.error("shape type rank mismatch")


class Shape(_Bounds, name="fir.shape"):
    out: Result = result(c.EXTENTS)


class Shift(_Bounds, name="fir.shift"):
    out: Result = result(instance_of(types.ShiftType, "lower bounds of a multidimensional array object"))


class ShapeShift(_Bounds, name="fir.shape_shift"):
    out: Result = result(instance_of(types.ShapeShiftType, "shape and origin of a multidimensional array object"))
    per_dimension = 2


class Slice(Op, name="fir.slice", traits=PURE):
    triples: Sequence[Value] = operands(c.INTEGER)
    path: Sequence[Value] = operands(c.COORDINATE)
    substr: Sequence[Value] = operands(c.INTEGER)
    out: Result = result(c.SLICE)
    syntax = f"$triples (`path` $path^)? (`substr` $substr^)? {SIGNATURE}"

    def verify(self) -> None:
        if len(self.triples) != 3 * getattr(self.out.type, "number", 0):
            raise self.error("slice type rank mismatch")


class Embox(Op, name="fir.embox", traits=PURE):
    memref: Value = operand(c.ADDRESS)
    shape: Value | None = optional_operand(c.SHAPE)
    slice: Value | None = optional_operand(c.SLICE)
    typeparams: Sequence[Value] = operands(c.INTEGER)
    source_box: Value | None = optional_operand(c.DESCRIPTOR)
    out: Result = result(c.DESCRIPTOR)
    access_map: AffineMap | None = prop(AFFINE_MAP, "accessMap", optional=True)
    allocator_idx: int | None = prop(I32, optional=True)
    syntax = f"""$memref {SHAPED} (`[` $slice^ `]`)? {TYPEPARAMS} (`source_box` $source_box^)?
        (`map` $access_map^)? {SIGNATURE}"""


class Rebox(Op, name="fir.rebox", traits=PURE):
    box: Value = operand(c.DESCRIPTOR)
    shape: Value | None = optional_operand(c.SHAPE_OR_SHIFT)
    slice: Value | None = optional_operand(c.SLICE)
    out: Result = result(c.DESCRIPTOR)
    syntax = f"$box {SHAPED} (`[` $slice^ `]`)? {SIGNATURE}"


class ReboxAssumedRank(Op, name="fir.rebox_assumed_rank"):
    box: Value = operand(c.ADDRESS_OR_DESCRIPTOR)
    lbs_modifier: str = prop(Enum("preserve ones zeroes", type=i32, title="lbs_modifier"))
    out: Result = result(c.DESCRIPTOR)
    syntax = f"$box `lbs` $lbs_modifier {SIGNATURE}"


class EmboxChar(Op, name="fir.emboxchar", traits=PURE):
    memref: Value = operand(c.ADDRESS)
    length: Value = operand(c.INTEGER)
    out: Result = result(c.BOX_CHAR)
    syntax = _PLAIN


class UnboxChar(Op, name="fir.unboxchar", traits=PURE):
    boxchar: Value = operand(c.BOX_CHAR)
    address: Result = result(c.REFERENCE)
    length: Result = result(c.INTEGER)
    syntax = _PLAIN


class EmboxProc(Op, name="fir.emboxproc", traits=PURE):
    func: Value = operand(c.FUNCTION)
    host: Value | None = optional_operand(c.REFERENCE)
    out: Result = result(instance_of(types.BoxProcType, "procedure box"))
    syntax = _PLAIN


class BoxDims(Op, name="fir.box_dims", traits=PURE):
    val: Value = operand(c.DESCRIPTOR)
    dim: Value = operand(c.INTEGER)
    lower_bound: Result = result(index)
    extent: Result = result(index)
    byte_stride: Result = result(index)
    syntax = _PLAIN


class BoxOffset(Op, name="fir.box_offset", traits=PURE):
    box_ref: Value = operand(c.ADDRESS)
    field: str = prop(Enum("base_addr derived_type", type=i32, title="field"))
    out: Result = result(c.REFERENCE_OR_LLVM_POINTER)
    syntax = f"$box_ref $field {SIGNATURE}"


class BoxRank(Op, name="fir.box_rank"):
    box: Value = operand(c.ADDRESS_OR_DESCRIPTOR)
    out: Result = result(c.INTEGER)
    syntax = _PLAIN


class _Inquiry(Op, traits=PURE):
    """A number that a box holds, unless a subclass says otherwise."""

    val: Value = operand(c.ANY_BOX)
    out: Result = result(c.INTEGER)
    syntax = _PLAIN


class BoxCharLen(_Inquiry, name="fir.boxchar_len"): ...


class BoxEleSize(_Inquiry, name="fir.box_elesize"): ...


class BoxTotalElements(_Inquiry, name="fir.box_total_elements"): ...


class BoxTypeCode(_Inquiry, name="fir.box_typecode"): ...


class BoxAddr(_Inquiry, name="fir.box_addr"):
    out: Result = result((c.ADDRESS | c.FUNCTION).called("any code or data reference"))


class BoxProcHost(_Inquiry, name="fir.boxproc_host"):
    out: Result = result(c.REFERENCE)


class BoxTypeDesc(_Inquiry, name="fir.box_tdesc"):
    out: Result = result(instance_of(types.TypeDescType, "FIR Type descriptor type"))


class _Test(_Inquiry):
    out: Result = result(BOOL_LIKE)


class BoxIsAlloc(_Test, name="fir.box_isalloc"): ...


class BoxIsArray(_Test, name="fir.box_isarray"): ...


class BoxIsPtr(_Test, name="fir.box_isptr"): ...


class IsAssumedSize(_Test, name="fir.is_assumed_size"): ...


class IsAssumedSizeExtent(_Test, name="fir.is_assumed_size_extent"):
    val: Value = operand(c.INTEGER)


class IsPresent(_Test, name="fir.is_present"):
    val: Value = operand(c.ADDRESS_OR_ANY_BOX)


class IsContiguousBox(_Test, name="fir.is_contiguous_box"):
    out: Result = result(i1)
    innermost: bool = prop(FLAG)
    syntax = f"$val (`innermost` $innermost^):(`whole`)? {SIGNATURE}"


_LIMIT_NAMES = ("max_size", "max_element_size", "min_stride")


def _parse_limits(p: Parser) -> tuple[Attribute | None, ...]:
    given = p.attr_dict()
    return tuple([given.get(name) for name in _LIMIT_NAMES])


def _print_limits(p: Printer, op: Op, *limits: int | None) -> None:
    given = [f"{name} = {limit} : ui64" for name, limit in zip(_LIMIT_NAMES, limits, strict=True) if limit is not None]
    p.write(f"{{{', '.join(given)}}}")


class PackArray(Op, name="fir.pack_array"):
    """A contiguous copy of a dummy array, as `-frepack-arrays` asks for."""

    array: Value = operand(c.DESCRIPTOR)
    typeparams: Sequence[Value] = operands(c.INTEGER)
    out: Result = result(like="array")
    stack: bool = prop(FLAG)
    innermost: bool = prop(FLAG)
    no_copy: bool = prop(FLAG)
    max_size: int | None = prop(UI64, optional=True)
    max_element_size: int | None = prop(UI64, optional=True)
    min_stride: int | None = prop(UI64, optional=True)
    heuristics: frozenset[str] = prop(PACKING_HEURISTICS, default="none")
    is_safe: Sequence[Attribute] | None = prop(ARRAY, optional=True)
    syntax = f"""$array (`stack` $stack^):(`heap`)? (`innermost` $innermost^):(`whole`)? (`no_copy` $no_copy^)?
        (`constraints` {Directive(_parse_limits, _print_limits)}($max_size, $max_element_size, $min_stride)^)?
        (`heuristics` $heuristics^)? {TYPEPARAMS} (`is_safe` $is_safe^)? {SIGNATURE}"""


class UnpackArray(Op, name="fir.unpack_array"):
    temp: Value = operand(like="original")
    original: Value = operand(c.DESCRIPTOR)
    stack: bool = prop(FLAG)
    no_copy: bool = prop(FLAG)
    is_safe: Sequence[Attribute] | None = prop(ARRAY, optional=True)
    syntax = """$temp `to` $original (`stack` $stack^):(`heap`)? (`no_copy` $no_copy^)? (`is_safe` $is_safe^)?
        attr-dict `:` type($original)"""
