"""FIR's descriptors: making them, and asking what they hold."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects.fir.attributes import SHAPED, SIGNATURE, TYPEPARAMS
from gpuopt.dialects.fir.constraints import (
    ADDRESS,
    ADDRESS_OR_ANY_BOX,
    ANY_BOX,
    BOX,
    BOX_CHAR,
    BOX_PROC,
    DESCRIPTOR,
    DESCRIPTOR_OR_ITS_ADDRESS,
    FUNCTION,
    INTEGER,
    LEGAL_ADDRESS_OR_DESCRIPTOR,
    REFERENCE,
    REFERENCE_OR_LLVM_POINTER,
    SHAPE,
    SHAPE_OR_SHIFT,
    SLICE,
)
from gpuopt.dialects.fir.ops.shapes import Slice
from gpuopt.dialects.fir.queries import element_type, entity_shape, is_assumed_rank, length_count, pointee, rank_of
from gpuopt.dialects.fir.types import simple as types
from gpuopt.dialects.fir.types.records import RecordType
from gpuopt.ir import (
    DYNAMIC,
    PURE,
    AffineMap,
    ComplexType,
    Enum,
    FloatType,
    Op,
    Result,
    TupleType,
    Type,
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
from gpuopt.ir.builtin.types import NoneType
from gpuopt.ir.constraints import BOOL_LIKE, instance_of
from gpuopt.ir.properties import AFFINE_MAP, FLAG, I32

_PLAIN = f"operands {SIGNATURE}"


class Embox(Op, name="fir.embox", traits=PURE):
    """A box: an address, with what is known of its shape and type."""

    memref: Value = operand(ADDRESS)
    shape: Value | None = optional_operand(SHAPE)
    slice: Value | None = optional_operand(SLICE)
    typeparams: Sequence[Value] = operands(INTEGER)
    source_box: Value | None = optional_operand(DESCRIPTOR)
    out: Result = result(DESCRIPTOR)
    access_map: AffineMap | None = prop(AFFINE_MAP, "accessMap", optional=True)
    allocator_idx: int | None = prop(I32, optional=True)
    syntax = f"""$memref {SHAPED} (`[` $slice^ `]`)? {TYPEPARAMS} (`source_box` $source_box^)?
        (`map` $access_map^)? {SIGNATURE}"""

    def verify(self) -> None:
        entity = pointee(self.memref.type)
        element = element_type(entity)
        if self.typeparams:
            if isinstance(element, RecordType) and len(self.typeparams) != length_count(element):
                raise self.error("number of LEN params does not correspond to the !fir.type type")
            if isinstance(element, types.CharacterType) and element.length != DYNAMIC:
                raise self.error("CHARACTER already has static LEN")
            if not isinstance(element, (RecordType, types.CharacterType)):
                raise self.error("LEN parameters require CHARACTER or derived type")
        for noun, given in ("shape", self.shape), ("slice", self.slice):
            if given and entity is element:
                raise self.error(f"{noun} must not be provided for a scalar")
        if self.source_box and not isinstance(self.out.type, types.ClassType):
            raise self.error("source_box must be used with fir.class result type")


class Rebox(Op, name="fir.rebox", traits=PURE):
    """A box for a section of another, or for the same elements under new bounds."""

    box: Value = operand(DESCRIPTOR)
    shape: Value | None = optional_operand(SHAPE_OR_SHIFT)
    slice: Value | None = optional_operand(SLICE)
    out: Result = result(DESCRIPTOR)
    syntax = f"$box {SHAPED} (`[` $slice^ `]`)? {SIGNATURE}"

    def verify(self) -> None:
        if is_assumed_rank(self.box.type):
            raise self.error("box operand must not have unknown rank or type")
        if is_assumed_rank(self.out.type):
            raise self.error("result type must not have unknown rank or type")
        rank, new_rank = len(entity_shape(self.box.type)), len(entity_shape(self.out.type))
        shape = self.shape.type if self.shape else None
        if self.slice:
            self._verify_slice(self.slice, shape, rank, new_rank)
        elif isinstance(shape, types.ShiftType) and rank_of(shape) != rank:
            raise self.error("shape operand and input box ranks must match when the shape is a fir.shift")
        elif (rank_of(shape) if shape else rank) != new_rank:
            raise self.error("result type and shape operand ranks must match")
        if not self._may_change(types.scalar_of(self.box.type), types.scalar_of(self.out.type)):
            raise self.error("op input and output element types must match for intrinsic types")

    def _verify_slice(self, slice: Value, shape: Type | None, rank: int, new_rank: int) -> None:
        if rank_of(slice.type) != rank:
            raise self.error("slice operand rank must match box operand rank")
        if shape and not isinstance(shape, types.ShiftType):
            raise self.error("shape operand must absent or be a fir.shift when there is a slice")
        if shape and rank_of(shape) != rank:
            raise self.error("shape operand and input box ranks must match when there is a slice")
        if isinstance(slice.op, Slice):
            triplets = [last for _, last, _ in slice.op.subscripts() if last is not None]
            if len(triplets) != new_rank:
                raise self.error("result type rank and rank after applying slice operand must match")

    def _may_change(self, old: Type, new: Type) -> bool:
        """A component, a substring or a part of a complex has another type."""
        if old is new or isinstance(old, RecordType) or isinstance(new, NoneType):
            return True
        if isinstance(old, NoneType):
            return isinstance(new, RecordType)
        if isinstance(old, types.CharacterType) and isinstance(new, types.CharacterType):
            return bool(self.slice) or (old.kind == new.kind and DYNAMIC in (old.length, new.length))
        return bool(self.slice) and isinstance(old, ComplexType) and isinstance(new, FloatType)


class ReboxAssumedRank(Op, name="fir.rebox_assumed_rank"):
    """Copies a box of any rank, and may reset its lower bounds."""

    box: Value = operand(LEGAL_ADDRESS_OR_DESCRIPTOR)
    lbs_modifier: str = prop(Enum("preserve ones zeroes", type=i32, title="lbs_modifier"))
    out: Result = result(DESCRIPTOR)
    syntax = f"$box `lbs` $lbs_modifier {SIGNATURE}"

    def verify(self) -> None:
        if not isinstance(pointee(self.box.type), types.DESCRIPTORS):
            raise self.error("input must be a box or box address")
        old, new = types.scalar_of(self.box.type), types.scalar_of(self.out.type)
        are_strings = isinstance(old, types.CharacterType) and isinstance(new, types.CharacterType)
        are_records = isinstance(new, RecordType) and isinstance(old, (RecordType, NoneType))
        if not (old is new or isinstance(new, NoneType) or are_strings or are_records):
            raise self.error("input and output element types are incompatible")


class EmboxChar(Op, name="fir.emboxchar", traits=PURE):
    """Pairs the address of a string with its length."""

    memref: Value = operand(ADDRESS)
    length: Value = operand(INTEGER)
    out: Result = result(BOX_CHAR)
    syntax = _PLAIN

    def verify(self) -> None:
        if not isinstance(pointee(self.memref.type), types.CharacterType):
            raise self.error("must have the address of a character")


class UnboxChar(Op, name="fir.unboxchar", traits=PURE):
    """The address and the length of a boxed string."""

    boxchar: Value = operand(BOX_CHAR)
    address: Result = result(REFERENCE)
    length: Result = result(INTEGER)
    syntax = _PLAIN


class EmboxProc(Op, name="fir.emboxproc", traits=PURE):
    """Pairs a procedure with the variables of its host, if it has one."""

    func: Value = operand(FUNCTION)
    host: Value | None = optional_operand(REFERENCE)
    out: Result = result(instance_of(types.BoxProcType, "procedure box"))
    syntax = _PLAIN

    def verify(self) -> None:
        if self.host and not isinstance(pointee(self.host.type), TupleType):
            raise self.error("must have the address of a tuple for its host's variables")


class BoxDims(Op, name="fir.box_dims", traits=PURE):
    """The lower bound, the extent and the stride in bytes of one dimension of a box."""

    val: Value = operand(DESCRIPTOR)
    dim: Value = operand(INTEGER)
    lower_bound: Result = result(index)
    extent: Result = result(index)
    byte_stride: Result = result(index)
    syntax = _PLAIN


class BoxOffset(Op, name="fir.box_offset", traits=PURE):
    """The address of a field of a box that lies in memory."""

    box_ref: Value = operand(ADDRESS)
    field: str = prop(Enum("base_addr derived_type", type=i32, title="field"))
    out: Result = result(REFERENCE_OR_LLVM_POINTER)
    syntax = f"$box_ref $field {SIGNATURE}"

    def verify(self) -> None:
        box = pointee(self.box_ref.type)
        if not isinstance(box, (*types.DESCRIPTORS, types.BoxCharType)):
            raise self.error("box_ref operand must have !fir.ref<!fir.box<T>> or !fir.ref<!fir.boxchar<k>> type")
        if self.field == "derived_type" and isinstance(box, types.BoxCharType):
            raise self.error("cannot address derived_type field of a fir.boxchar")
        element = types.scalar_of(box)
        if self.field == "derived_type" and not isinstance(element, (RecordType, NoneType)):
            raise self.error("can only address derived_type field of derived type or unlimited polymorphic fir.box")


class BoxRank(Op, name="fir.box_rank"):
    """The number of dimensions of a box."""

    box: Value = operand(DESCRIPTOR_OR_ITS_ADDRESS)
    out: Result = result(INTEGER)
    syntax = _PLAIN


class _Inquiry(Op, traits=PURE):
    """A number that a box holds, unless a subclass says otherwise."""

    val: Value = operand(ANY_BOX)
    out: Result = result(INTEGER)
    syntax = _PLAIN


class BoxCharLen(_Inquiry, name="fir.boxchar_len"):
    """The length of a boxed string."""

    val: Value = operand(BOX_CHAR)


class BoxEleSize(_Inquiry, name="fir.box_elesize"):
    """The bytes in one element of a box."""

    val: Value = operand(DESCRIPTOR)


class BoxTotalElements(_Inquiry, name="fir.box_total_elements"): ...


class BoxTypeCode(_Inquiry, name="fir.box_typecode"):
    """The runtime's number for the type in a box."""

    val: Value = operand(DESCRIPTOR)


class BoxAddr(_Inquiry, name="fir.box_addr"):
    """The address in a box."""

    out: Result = result((ADDRESS | FUNCTION).called("any code or data reference"))


class BoxProcHost(_Inquiry, name="fir.boxproc_host"):
    """The variables of its host that a boxed procedure can reach."""

    val: Value = operand(BOX_PROC)
    out: Result = result(REFERENCE)


class BoxTypeDesc(_Inquiry, name="fir.box_tdesc"):
    """The run-time description of the type in a box."""

    val: Value = operand(DESCRIPTOR)
    out: Result = result(instance_of(types.TypeDescType, "FIR Type descriptor type"))


class _Test(_Inquiry):
    out: Result = result(BOOL_LIKE)


class BoxIsAlloc(_Test, name="fir.box_isalloc"):
    """Whether a box is that of an allocatable."""

    val: Value = operand(BOX)


class BoxIsArray(_Test, name="fir.box_isarray"):
    """Whether a box has a rank above zero."""

    val: Value = operand(BOX)


class BoxIsPtr(_Test, name="fir.box_isptr"):
    """Whether a box is that of a pointer."""

    val: Value = operand(BOX)


class IsAssumedSize(_Test, name="fir.is_assumed_size"):
    """Whether a box is that of an assumed-size array."""

    val: Value = operand(DESCRIPTOR)


class IsAssumedSizeExtent(_Test, name="fir.is_assumed_size_extent"):
    """Whether an extent is the unknown last one of an assumed-size array."""

    val: Value = operand(INTEGER)


class IsPresent(_Test, name="fir.is_present"):
    """Whether an optional argument was given."""

    val: Value = operand(ADDRESS_OR_ANY_BOX)


class IsContiguousBox(_Test, name="fir.is_contiguous_box"):
    """Whether the elements of a box lie with no gaps, in all dimensions or the innermost."""

    out: Result = result(i1)
    innermost: bool = prop(FLAG)
    syntax = f"$val (`innermost` $innermost^):(`whole`)? {SIGNATURE}"
