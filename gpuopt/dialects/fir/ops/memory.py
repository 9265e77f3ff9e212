"""FIR's memory: allocating, loading, storing and copying."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects.fir.attributes import SHAPED, TYPEPARAMS
from gpuopt.dialects.fir.constraints import ADDRESS, FIXED_AGGREGATE, HEAP, INTEGER, REFERENCE, SAVED, SHAPE
from gpuopt.dialects.fir.queries import element_type, has_dynamic_size, is_assumed_rank, length_count, pointee, rank_of
from gpuopt.dialects.fir.types.records import RecordType
from gpuopt.dialects.fir.types.simple import (
    DESCRIPTORS,
    BoxType,
    CharacterType,
    HeapType,
    ReferenceType,
    SequenceType,
    Wrapper,
)
from gpuopt.ir import (
    ALLOCATE,
    DYNAMIC,
    FREE,
    PURE,
    READ,
    WRITE,
    Attribute,
    FunctionType,
    Op,
    Parser,
    Printer,
    Result,
    SymbolRef,
    Type,
    Value,
    index,
    operand,
    operands,
    optional_operand,
    prop,
    result,
)
from gpuopt.ir.constraints import instance_of
from gpuopt.ir.operation import Effect
from gpuopt.ir.properties import ARRAY, FLAG, I32, STRING, SYMBOL_REF, TYPE


class _Allocation(Op):
    in_type: Type = prop(TYPE)
    typeparams: Sequence[Value] = operands(INTEGER)
    shape: Sequence[Value] = operands(index)
    uniq_name: str | None = prop(STRING, optional=True)
    bindc_name: str | None = prop(STRING, optional=True)
    syntax = "$in_type (`(` $typeparams^ `:` type($typeparams) `)`)? (`,` $shape^)? attr-dict"

    def verify(self) -> None:
        type = self.in_type
        if isinstance(type, SequenceType) and (not type.shape or type.shape.count(DYNAMIC) > len(self.shape)):
            raise self.error("invalid type for allocation")
        element = element_type(type)
        wanted = length_count(element) if has_dynamic_size(element) else 0
        may_leave_out = not self.typeparams and not isinstance(element, CharacterType)
        if len(self.typeparams) != wanted and not may_leave_out:
            raise self.error("LEN params do not correspond to type")


class Alloca(_Allocation, name="fir.alloca"):
    """Memory on the stack."""

    out: Result = result(REFERENCE, like="in_type", via=ReferenceType, effects=ALLOCATE)
    pinned: bool = prop(FLAG)


class AllocMem(_Allocation, name="fir.allocmem"):
    """Memory on the heap, until `fir.freemem`."""

    out: Result = result(HEAP, like="in_type", via=HeapType, effects=ALLOCATE)

    def verify(self) -> None:
        super().verify()
        if isinstance(self.in_type, DESCRIPTORS) and is_assumed_rank(self.in_type):
            raise self.error("cannot allocate !fir.box of unknown rank or type")


class FreeMem(Op, name="fir.freemem"):
    """Gives back what `fir.allocmem` gave."""

    heapref: Value = operand(HEAP, effects=FREE)
    syntax = "$heapref attr-dict `:` type($heapref)"


def _pointee(address: Wrapper) -> Type:
    return address.element


class _Access(Op):
    def effects(self) -> list[Effect] | None:
        return None if getattr(self.operands[-1].type, "is_volatile", False) else super().effects()


class Load(_Access, name="fir.load"):
    """Reads what a reference points to."""

    memref: Value = operand(ADDRESS, effects=READ)
    out: Result = result(like="memref", via=_pointee, says="the result has the type that the address points to")
    tbaa: Sequence[Attribute] | None = prop(ARRAY, optional=True)
    nontemporal: bool = prop(FLAG)
    access_groups: Sequence[Attribute] | None = prop(ARRAY, "accessGroups", optional=True)
    syntax = "$memref attr-dict `:` type($memref)"


class Store(_Access, name="fir.store"):
    """Writes a value where a reference points."""

    value: Value = operand(like="memref", via=_pointee, says="store value type must match memory reference type")
    memref: Value = operand(ADDRESS, effects=WRITE)
    tbaa: Sequence[Attribute] | None = prop(ARRAY, optional=True)
    nontemporal: bool = prop(FLAG)
    access_groups: Sequence[Attribute] | None = prop(ARRAY, "accessGroups", optional=True)
    syntax = "$value `to` $memref attr-dict `:` type($memref)"


class Copy(Op, name="fir.copy"):
    """Copies a value of a known size from one address to another."""

    source: Value = operand(FIXED_AGGREGATE, effects=READ)
    destination: Value = operand(FIXED_AGGREGATE, effects=WRITE)
    no_overlap: bool = prop(FLAG)
    syntax = "$source `to` $destination (`no_overlap` $no_overlap^)? attr-dict `:` type(operands)"

    def verify(self) -> None:
        if len({type.element for type in self.operand_types if isinstance(type, Wrapper)}) > 1:
            raise self.error("source and destination must have the same value type")


class CharConvert(Op, name="fir.char_convert"):
    """Copies characters to a buffer of another kind."""

    source: Value = operand(ADDRESS, effects=READ)
    count: Value = operand(INTEGER)
    target: Value = operand(ADDRESS, effects=WRITE)
    syntax = "$source `for` $count `to` $target attr-dict `:` type(operands)"

    def verify(self) -> None:
        source, target = (element_type(pointee(each.type)) for each in (self.source, self.target))
        if not (isinstance(source, CharacterType) and isinstance(target, CharacterType)):
            raise self.error("not a reference to a character")
        if source.kind == target.kind:
            raise self.error("buffers must have different KIND values")


class SaveResult(Op, name="fir.save_result"):
    """Stores an array, record or box that a function has returned."""

    value: Value = operand(SAVED)
    memref: Value = operand(ADDRESS, effects=WRITE)
    shape: Value | None = optional_operand(SHAPE)
    typeparams: Sequence[Value] = operands(INTEGER)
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

    memref: Value = operand(ADDRESS)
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
