"""The ops that say which Fortran variable some memory is."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects.fir.attributes import CUDA_DATA, SHAPED, SIGNATURE, TYPEPARAMS, UI32, UI64, VARIABLE_FLAGS
from gpuopt.dialects.fir.constraints import ADDRESS, ADDRESS_OR_ANY_BOX, ADDRESS_OR_DESCRIPTOR, INTEGER, SHAPE_OR_SHIFT
from gpuopt.dialects.fir.queries import entity_of, entity_shape, length_count, pointee, rank_of
from gpuopt.dialects.fir.types.records import RecordType
from gpuopt.dialects.fir.types.simple import (
    DESCRIPTORS,
    BoxCharType,
    CharacterType,
    DummyScopeType,
    SequenceType,
    ShiftType,
    scalar_of,
)
from gpuopt.ir import DYNAMIC, Op, Result, Type, Value, i8, operand, operands, optional_operand, prop, result
from gpuopt.ir.properties import STRING


class DummyScope(Op, name="fir.dummy_scope"):
    """Stands for one call of a procedure, within which its dummy arguments do not overlap."""

    out: Result = result(DummyScopeType())
    syntax = "attr-dict `:` type($out)"


class Variable(Op):
    """What `fir.declare` and `hlfir.declare` share."""

    memref: Value = operand(ADDRESS_OR_ANY_BOX.called("any reference or box"))
    shape: Value | None = optional_operand(SHAPE_OR_SHIFT)
    typeparams: Sequence[Value] = operands(INTEGER)
    dummy_scope: Value | None = optional_operand(DummyScopeType())
    storage: Value | None = optional_operand(ADDRESS)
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
        if shape and rank_of(shape) != len(entity_shape(type)):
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

    memref: Value = operand(ADDRESS_OR_DESCRIPTOR)
    out: Result = result(ADDRESS_OR_DESCRIPTOR)
    syntax = f"{VARIABLE_SYNTAX} {SIGNATURE}"
