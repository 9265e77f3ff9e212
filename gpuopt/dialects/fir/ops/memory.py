"""FIR's variables: allocating, declaring, addressing, loading and storing."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects.fir import constraints as c
from gpuopt.dialects.fir.attributes import CUDA_DATA, SHAPED, SIGNATURE, TYPEPARAMS, UI32, UI64, VARIABLE_FLAGS
from gpuopt.dialects.fir.queries import (
    element_type,
    entity_of,
    has_dynamic_size,
    is_assumed_rank,
    length_count,
    pointee,
    rank_of,
    shape_of,
)
from gpuopt.dialects.fir.types.records import RecordType
from gpuopt.dialects.fir.types.simple import (
    DESCRIPTORS,
    BoxCharType,
    BoxType,
    CharacterType,
    DummyScopeType,
    FieldType,
    HeapType,
    LenType,
    ReferenceType,
    SequenceType,
    ShiftType,
    Wrapper,
    scalar_of,
)
from gpuopt.ir import (
    ALLOCATE,
    DYNAMIC,
    FREE,
    PURE,
    READ,
    WRITE,
    Attribute,
    ComplexType,
    DenseArrayAttr,
    FunctionType,
    Op,
    Parser,
    Printer,
    Result,
    StringAttr,
    SymbolRef,
    TupleType,
    Type,
    Value,
    i8,
    i32,
    index,
    operand,
    operands,
    optional_operand,
    prop,
    result,
    results_text,
    types_text,
)
from gpuopt.ir.constraints import instance_of
from gpuopt.ir.operation import Effect
from gpuopt.ir.properties import ARRAY, FLAG, I32, I32_ARRAY, STRING, SYMBOL_REF, TYPE


class _Allocation(Op):
    in_type: Type = prop(TYPE)
    typeparams: Sequence[Value] = operands(c.INTEGER)
    shape: Sequence[Value] = operands(index)
    uniq_name: str | None = prop(STRING, optional=True)
    bindc_name: str | None = prop(STRING, optional=True)
    syntax = "$in_type (`(` $typeparams^ `:` type($typeparams) `)`)? (`,` $shape^)? attr-dict"

    def verify(self) -> None:
        type = self.in_type
        if isinstance(type, SequenceType) and (not type.shape or type.shape.count(DYNAMIC) > len(self.shape)):
            raise self.error("invalid type for allocation")
        element = element_type(type)
        wanted = int(has_dynamic_size(element)) if isinstance(element, CharacterType) else length_count(element)
        if len(self.typeparams) != wanted and (self.typeparams or isinstance(element, CharacterType)):
            raise self.error("LEN params do not correspond to type")


class Alloca(_Allocation, name="fir.alloca"):
    """Memory on the stack."""

    out: Result = result(c.REFERENCE, like="in_type", via=ReferenceType, effects=ALLOCATE)
    pinned: bool = prop(FLAG)


class AllocMem(_Allocation, name="fir.allocmem"):
    """Memory on the heap, until `fir.freemem`."""

    out: Result = result(c.HEAP, like="in_type", via=HeapType, effects=ALLOCATE)

    def verify(self) -> None:
        super().verify()
        if isinstance(self.in_type, DESCRIPTORS) and is_assumed_rank(self.in_type):
            raise self.error("cannot allocate !fir.box of unknown rank or type")


class FreeMem(Op, name="fir.freemem"):
    """Gives back what `fir.allocmem` gave."""

    heapref: Value = operand(c.HEAP, effects=FREE)
    syntax = "$heapref attr-dict `:` type($heapref)"


def _pointee(address: Wrapper) -> Type:
    return address.element


class _Access(Op):
    def effects(self) -> list[Effect] | None:
        return None if getattr(self.operands[-1].type, "is_volatile", False) else super().effects()


class Load(_Access, name="fir.load"):
    """Reads what a reference points to."""

    memref: Value = operand(c.ADDRESS, effects=READ)
    out: Result = result(like="memref", via=_pointee, says="the result has the type that the address points to")
    tbaa: Sequence[Attribute] | None = prop(ARRAY, optional=True)
    nontemporal: bool = prop(FLAG)
    access_groups: Sequence[Attribute] | None = prop(ARRAY, "accessGroups", optional=True)
    syntax = "$memref attr-dict `:` type($memref)"


class Store(_Access, name="fir.store"):
    """Writes a value where a reference points."""

    value: Value = operand(like="memref", via=_pointee, says="store value type must match memory reference type")
    memref: Value = operand(c.ADDRESS, effects=WRITE)
    tbaa: Sequence[Attribute] | None = prop(ARRAY, optional=True)
    nontemporal: bool = prop(FLAG)
    access_groups: Sequence[Attribute] | None = prop(ARRAY, "accessGroups", optional=True)
    syntax = "$value `to` $memref attr-dict `:` type($memref)"


class Copy(Op, name="fir.copy"):
    """Copies a value of a known size from one address to another."""

    source: Value = operand(c.FIXED_AGGREGATE, effects=READ)
    destination: Value = operand(c.FIXED_AGGREGATE, effects=WRITE)
    no_overlap: bool = prop(FLAG)
    syntax = "$source `to` $destination (`no_overlap` $no_overlap^)? attr-dict `:` type(operands)"

    def verify(self) -> None:
        if len({type.element for type in self.operand_types if isinstance(type, Wrapper)}) > 1:
            raise self.error("source and destination must have the same value type")


class CharConvert(Op, name="fir.char_convert"):
    """Copies characters to a buffer of another kind."""

    source: Value = operand(c.ADDRESS, effects=READ)
    count: Value = operand(c.INTEGER)
    target: Value = operand(c.ADDRESS, effects=WRITE)
    syntax = "$source `for` $count `to` $target attr-dict `:` type(operands)"

    def verify(self) -> None:
        source, target = (element_type(pointee(each.type)) for each in (self.source, self.target))
        if not (isinstance(source, CharacterType) and isinstance(target, CharacterType)):
            raise self.error("not a reference to a character")
        if source.kind == target.kind:
            raise self.error("buffers must have different KIND values")


class SaveResult(Op, name="fir.save_result"):
    """Stores an array, record or box that a function has returned."""

    value: Value = operand(c.SAVED)
    memref: Value = operand(c.ADDRESS, effects=WRITE)
    shape: Value | None = optional_operand(c.SHAPE)
    typeparams: Sequence[Value] = operands(c.INTEGER)
    syntax = f"$value `to` $memref {SHAPED} {TYPEPARAMS} attr-dict `:` type(operands)"

    def verify(self) -> None:
        type, element = self.value.type, element_type(self.value.type)
        if type is not pointee(self.memref.type):
            raise self.error("value type must match memory reference type")
        if isinstance(type, DESCRIPTORS) and is_assumed_rank(type):
            raise self.error("cannot save !fir.box of unknown rank or type")
        if isinstance(type, BoxType):
            if self.shape or self.typeparams:
                raise self.error("must not have shape or length operands if the value is a fir.box")
            return
        if isinstance(type, SequenceType) and len(type.shape) != (rank_of(self.shape.type) if self.shape else 0):
            raise self.error("shape operand must be provided and have the value rank when the value is a fir.array")
        if self.shape and not isinstance(type, SequenceType):
            raise self.error("shape operand should only be provided if the value is a fir.array")
        if isinstance(element, RecordType) and len(self.typeparams) != length_count(element):
            raise self.error("length parameters number must match with the value type length parameters")
        if isinstance(element, CharacterType) and len(self.typeparams) > 1:
            raise self.error("no more than one length parameter must be provided for character value")
        if self.typeparams and not isinstance(element, (RecordType, CharacterType)):
            raise self.error("length parameters must not be provided for this value type")


class Prefetch(Op, name="fir.prefetch"):
    """Asks for an address to be brought into a cache."""

    memref: Value = operand(c.ADDRESS)
    locality_hint: int = prop(I32.where("whose value is from 0 to 3", lambda hint: 0 <= hint <= 3), "localityHint")
    is_write: bool = prop(FLAG, "rw")
    is_data: bool = prop(FLAG, "cacheType")

    @classmethod
    def parse(cls, p: Parser) -> Op:
        use, attrs = p.operand(), p.attr_dict()
        # The dictionary spells each flag as one of two words.
        for key, present, absent in ("rw", "write", "read"), ("cacheType", "data", "instruction"):
            attrs.pop(absent, None)
            if present in attrs:
                attrs[key] = attrs.pop(present)
        return cls.create([p.resolve(use, p.colon_type())], attrs=attrs)

    def print(self, p: Printer) -> None:
        access = "write" if self.is_write else "read"
        cache = "data" if self.is_data else "instruction"
        hint = f"localityHint = {self.locality_hint} : i32"
        p.write(f" {p.name(self.memref)} {{{access}, {cache}, {hint}}} : {self.memref.type.text}")


class AddrOf(Op, name="fir.address_of", traits=PURE):
    """The address of a global or a function."""

    symbol: SymbolRef = prop(SYMBOL_REF)
    out: Result = result(instance_of((ReferenceType, FunctionType), "any addressable"))
    syntax = "`(` $symbol `)` attr-dict `:` type($out)"


class DummyScope(Op, name="fir.dummy_scope"):
    """Stands for one call of a procedure, within which its dummy arguments do not overlap."""

    out: Result = result(DummyScopeType())
    syntax = "attr-dict `:` type($out)"


class Variable(Op):
    """What `fir.declare` and `hlfir.declare` share."""

    memref: Value = operand(c.ADDRESS_OR_ANY_BOX.called("any reference or box"))
    shape: Value | None = optional_operand(c.SHAPE_OR_SHIFT)
    typeparams: Sequence[Value] = operands(c.INTEGER)
    dummy_scope: Value | None = optional_operand(DummyScopeType())
    storage: Value | None = optional_operand(c.ADDRESS)
    uniq_name: str = prop(STRING)
    storage_offset: int = prop(UI64, default=0)
    fortran_attrs: frozenset[str] | None = prop(VARIABLE_FLAGS, optional=True)
    data_attr: str | None = prop(CUDA_DATA, optional=True)
    dummy_arg_no: int | None = prop(UI32, optional=True)

    def verify(self) -> None:
        type = self.memref.type
        if self.storage:
            self._verify_storage(pointee(self.storage.type))
        elif self.storage_offset:
            raise self.error("storage offset specified without the storage reference")
        self._verify_lengths(isinstance(type, BoxCharType) or isinstance(pointee(type), DESCRIPTORS))
        if isinstance(entity_of(type), SequenceType):
            self._verify_shape()

    def _verify_lengths(self, is_boxed: bool) -> None:
        element, count = scalar_of(self.memref.type), len(self.typeparams)
        if isinstance(element, (CharacterType, BoxCharType)):
            if count > 1:
                raise self.error("of character entity must have at most one length parameter")
            if not (count or is_boxed):
                raise self.error(
                    "must be provided exactly one type parameter when its base is a character that is not a box"
                )
        elif isinstance(element, RecordType):
            if count < length_count(element) and not is_boxed:
                raise self.error("must be provided all the derived type length parameters when the base is not a box")
            if count > length_count(element):
                raise self.error("has too many length parameters")
        elif count:
            raise self.error("of numeric, logical, or assumed type entity must not have length parameters")

    def _verify_shape(self) -> None:
        type, shape = self.memref.type, self.shape.type if self.shape else None
        is_boxed = isinstance(pointee(type), DESCRIPTORS)
        if shape and is_boxed and type is not pointee(type):
            raise self.error("for box address must not have a shape operand")
        if not is_boxed and (shape is None or isinstance(shape, ShiftType)):
            raise self.error(
                "of array entity with a raw address base must have a shape operand that is a shape or shapeshift"
            )
        if shape and rank_of(shape) != len(shape_of(type)):
            raise self.error("has conflicting shape and base operand ranks")

    def _verify_storage(self, storage: Type) -> None:
        """The bytes of a COMMON block or an EQUIVALENCE."""
        if not isinstance(storage, SequenceType) or len(storage.shape) != 1:
            raise self.error("storage must be a vector")
        if storage.shape[0] == DYNAMIC:
            raise self.error("storage must have known extent")
        if storage.element is not i8:
            raise self.error("storage must be an array of i8 elements")
        if self.storage_offset > storage.shape[0]:
            raise self.error("storage offset exceeds the storage size")


VARIABLE_SYNTAX = f"""$memref {SHAPED} {TYPEPARAMS} (`dummy_scope` $dummy_scope^ (`arg` $dummy_arg_no^)?)?
    (`storage` `(` $storage^ `[` $storage_offset `]` `)`)?"""


class Declare(Variable, name="fir.declare"):
    """Says which Fortran variable some memory is, with its shape and lengths."""

    memref: Value = operand(c.ADDRESS_OR_DESCRIPTOR)
    out: Result = result(c.ADDRESS_OR_DESCRIPTOR)
    syntax = f"{VARIABLE_SYNTAX} {SIGNATURE}"


class ArrayCoor(Op, name="fir.array_coor", traits=PURE):
    """The address of an array's element, by Fortran's subscripts."""

    memref: Value = operand(c.ADDRESS_OR_DESCRIPTOR)
    shape: Value | None = optional_operand(c.SHAPE_OR_SHIFT)
    slice: Value | None = optional_operand(c.SLICE)
    indices: Sequence[Value] = operands(c.COORDINATE)
    typeparams: Sequence[Value] = operands(c.INTEGER)
    out: Result = result(c.REFERENCE)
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
        if self.slice and getattr(self.slice.op, "substr", None):
            raise self.error("array_coor cannot take a slice with substring")
        if self.slice and rank_of(self.slice.type) != rank:
            raise self.error("rank of dimension in slice mismatched")
        element = array.element
        is_needed = not isinstance(type, DESCRIPTORS) and has_dynamic_size(element)
        if len(self.typeparams) != (length_count(element) if is_needed else 0):
            raise self.error("invalid type parameters")


_OPERAND = -(2**31)  # in `field_indices`: this step is the next operand


class Coordinate(Op, name="fir.coordinate_of", traits=PURE):
    """The address of a part. Each step to it is an operand or the name of a field."""

    ref: Value = operand(c.ADDRESS_OR_DESCRIPTOR)
    coor: Sequence[Value] = operands(c.COORDINATE)
    base_type: Type = prop(TYPE, "baseType")
    out: Result = result(c.REFERENCE_OR_LLVM_POINTER)
    field_indices: tuple[int, ...] | None = prop(I32_ARRAY, optional=True)

    @classmethod
    def parse(cls, p: Parser) -> Op:
        uses = [p.operand()]
        steps: list[str | None] = []
        while p.accept(","):
            steps.append(p.advance() if p.at_keyword() else None)
            if steps[-1] is None:
                uses.append(p.operand())
        attrs = p.attr_dict()
        p.expect(":")
        signature = p.function_type()
        values = p.resolve_all(uses, signature.inputs)
        attrs["baseType"] = part = values[0].type
        positions = []
        for name in steps:
            position: int | None = _OPERAND
            if name is not None:
                record = scalar_of(part)
                if not isinstance(record, RecordType):
                    raise p.error("base must be a derived type when field name appears", p.op_start)
                if (position := record.position(name)) is None:
                    raise p.error(f"field '{name}' is not a component or subcomponent of the base type", p.op_start)
                part = record.fields[position][1]
            positions.append(position or 0)
        if any(steps):
            attrs["field_indices"] = DenseArrayAttr(i32, tuple(positions))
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
            inner = shape_of(part)[:-1]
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
    typeparams: Sequence[Value] = operands(c.INTEGER)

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
