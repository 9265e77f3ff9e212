"""The addresses of the elements and components of FIR's variables."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects.fir.attributes import SHAPED, SIGNATURE, TYPEPARAMS
from gpuopt.dialects.fir.constraints import (
    ADDRESS_OR_DESCRIPTOR,
    COORDINATE,
    INTEGER,
    REFERENCE,
    REFERENCE_OR_LLVM_POINTER,
    SHAPE_OR_SHIFT,
    SLICE,
)
from gpuopt.dialects.fir.ops.shapes import Slice
from gpuopt.dialects.fir.queries import (
    element_type,
    entity_of,
    entity_shape,
    has_dynamic_size,
    is_assumed_rank,
    length_count,
    pointee,
    rank_of,
)
from gpuopt.dialects.fir.types.records import RecordType
from gpuopt.dialects.fir.types.simple import (
    DESCRIPTORS,
    CharacterType,
    FieldType,
    LenType,
    SequenceType,
    ShiftType,
    scalar_of,
)
from gpuopt.ir import (
    DYNAMIC,
    PURE,
    Attribute,
    ComplexType,
    DenseArrayAttr,
    Op,
    Parser,
    Printer,
    Result,
    StringAttr,
    TupleType,
    Type,
    Value,
    i32,
    operand,
    operands,
    optional_operand,
    prop,
    result,
    results_text,
    types_text,
)
from gpuopt.ir.properties import I32_ARRAY, STRING, TYPE


class ArrayCoor(Op, name="fir.array_coor", traits=PURE):
    """The address of an array's element, by Fortran's subscripts."""

    memref: Value = operand(ADDRESS_OR_DESCRIPTOR)
    shape: Value | None = optional_operand(SHAPE_OR_SHIFT)
    slice: Value | None = optional_operand(SLICE)
    indices: Sequence[Value] = operands(COORDINATE)
    typeparams: Sequence[Value] = operands(INTEGER)
    out: Result = result(REFERENCE)
    syntax = f"$memref {SHAPED} (`[` $slice^ `]`)? $indices {TYPEPARAMS} {SIGNATURE}"

    def verify(self) -> None:
        type, count = self.memref.type, len(self.indices)
        array = entity_of(type) if isinstance(type, DESCRIPTORS) else pointee(type)
        if not isinstance(array, SequenceType):
            raise self.error("must be a reference to an array")
        rank = len(array.shape)
        if self.shape:
            if isinstance(self.shape.type, ShiftType) and not isinstance(type, DESCRIPTORS):
                raise self.error("shift can only be provided with fir.box memref")
            if rank and rank != rank_of(self.shape.type):
                raise self.error("rank of dimension mismatched")
            if count != rank_of(self.shape.type):
                raise self.error("number of indices do not match dim rank")
        if self.slice and isinstance(self.slice.op, Slice) and self.slice.op.substr:
            raise self.error("array_coor cannot take a slice with substring")
        if self.slice and rank_of(self.slice.type) != rank:
            raise self.error("rank of dimension in slice mismatched")
        element = array.element
        is_needed = not isinstance(type, DESCRIPTORS) and has_dynamic_size(element)
        if len(self.typeparams) != (length_count(element) if is_needed else 0):
            raise self.error("invalid type parameters")


_OPERAND = -(2**31)  # in `field_indices`: this step is the next operand


def _field_indices(p: Parser, part: Type, steps: Sequence[str | None]) -> tuple[int, ...]:
    """Each step is the name of a field, or None for an operand."""
    positions = []
    for name in steps:
        if name is None:
            positions.append(_OPERAND)
            continue
        record = scalar_of(part)
        if not isinstance(record, RecordType):
            raise p.error("base must be a derived type when field name appears", p.op_start)
        position = record.position(name)
        if position is None:
            raise p.error(f"field '{name}' is not a component or subcomponent of the base type", p.op_start)
        positions.append(position)
        _, part = record.fields[position]
    return tuple(positions)


class Coordinate(Op, name="fir.coordinate_of", traits=PURE):
    """The address of a part. Each step to it is an operand or the name of a field."""

    ref: Value = operand(ADDRESS_OR_DESCRIPTOR)
    coor: Sequence[Value] = operands(COORDINATE)
    base_type: Type = prop(TYPE, "baseType")
    out: Result = result(REFERENCE_OR_LLVM_POINTER)
    field_indices: tuple[int, ...] | None = prop(I32_ARRAY, optional=True)

    @classmethod
    def parse(cls, p: Parser) -> Op:
        uses = [p.operand()]
        steps: list[str | None] = []
        while p.accept(","):
            if p.at_keyword():
                steps.append(p.advance())
            else:
                steps.append(None)
                uses.append(p.operand())
        attrs = p.attr_dict()
        p.expect(":")
        signature = p.function_type()
        values = p.resolve_all(uses, signature.inputs)
        attrs["baseType"] = values[0].type
        if any(steps):
            attrs["field_indices"] = DenseArrayAttr(i32, _field_indices(p, values[0].type, steps))
        return cls.create(values, signature.results, attrs)

    def steps(self) -> list[str | Value]:
        """Raises if `field_indices` does not fit the type and the operands."""
        positions = self.field_indices or (_OPERAND,) * len(self.coor)
        if positions.count(_OPERAND) != len(self.coor):
            raise self.error("field_indices must mark one dynamic index for each coordinate operand")
        steps: list[str | Value] = []
        part, given = self.ref.type, iter(self.coor)
        for position in positions:
            if position == _OPERAND:
                steps.append(next(given))
                continue
            record = scalar_of(part)
            if not isinstance(record, RecordType) or not 0 <= position < len(record.fields):
                raise self.error(f"field index {position} is not that of a component of '{record}'")
            name, part = record.fields[position]
            steps.append(name)
        return steps

    def verify(self) -> None:
        steps, part = self.steps(), entity_of(self.ref.type)
        if not isinstance(self.ref.type, DESCRIPTORS):
            part = pointee(self.ref.type)
            if is_assumed_rank(part) and isinstance(part, SequenceType):
                raise self.error("cannot find coordinate in unknown shape")
            inner = entity_shape(part)[:-1]
            if inner and (DYNAMIC in inner or has_dynamic_size(element_type(part))):
                raise self.error("cannot find coordinate with unknown extents")
            is_string = isinstance(part, CharacterType) and part.length != 1
            if not (is_string or isinstance(part, (SequenceType, RecordType, TupleType, ComplexType))):
                raise self.error("cannot apply to this element type")
        self._verify_steps(part, len(steps))

    def _verify_steps(self, part: Type, count: int) -> None:
        """As far as the first record or tuple."""
        while count > 0 and not isinstance(part, (RecordType, TupleType)):
            if isinstance(part, SequenceType):
                if not part.shape:
                    raise self.error("cannot apply to array of unknown rank")
                count -= len(part.shape)
                part = part.element
            elif isinstance(part, ComplexType):
                part, count = part.element, count - 1
            elif not isinstance(part, CharacterType):
                raise self.error("invalid parameters (too many)")
            elif part.length == 1:
                raise self.error("cannot apply to character singleton")
            else:
                part, count = CharacterType(part.kind), count - 1
                if pointee(self.out.type) is not part:
                    raise self.error("character type mismatch")

    def print(self, p: Printer) -> None:
        steps = [self.ref, *self.steps()]
        p.write(" " + ", ".join([step if isinstance(step, str) else p.name(step) for step in steps]))
        p.attr_dict(self, ("baseType", "field_indices"))
        p.write(f" : ({types_text(self.operand_types)}) -> {results_text(self.result_types)}")


class _MemberIndex(Op, traits=PURE):
    field_id: str = prop(STRING)
    on_type: Type = prop(TYPE)
    typeparams: Sequence[Value] = operands(INTEGER)

    @classmethod
    def parse(cls, p: Parser) -> Op:
        name = p.keyword()
        p.expect(",")
        attrs: dict[str, Attribute] = {"field_id": StringAttr(name), "on_type": p.type()}
        values = []
        if p.accept("("):
            # fir-opt prints the types after the parentheses, and reads them only inside.
            uses, closed = p.operands(), p.accept(")")
            p.expect(":")
            values = p.resolve_all(uses, p.types())
            if not closed:
                p.expect(")")
        return cls.create(values, [FieldType() if issubclass(cls, FieldIndex) else LenType()], attrs)

    def print(self, p: Printer) -> None:
        p.write(f" {self.field_id}, {self.on_type.text}")
        if self.operands:
            p.write(f"({p.names(self.operands)}) : {types_text(self.operand_types)}")

    def verify(self) -> None:
        name = self.field_id.replace("$", "_").replace(".", "_")
        if not (name.isascii() and name.isidentifier()) or self.field_id[0] in "$.":
            raise self.error("field_id must be an identifier")


class FieldIndex(_MemberIndex, name="fir.field_index"):
    """Names a component of a record."""

    out: Result = result(FieldType())


class LenParamIndex(_MemberIndex, name="fir.len_param_index"):
    """Names a length parameter of a record."""

    out: Result = result(LenType())
