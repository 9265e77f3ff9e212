"""The sets of types that the fir, hlfir and cuf ops take, in fir-opt's words."""

from __future__ import annotations

from gpuopt.dialects.fir.queries import INTEGERS, entity_shape, has_dynamic_size, pointee
from gpuopt.dialects.fir.types import simple as types
from gpuopt.dialects.fir.types.records import RecordType
from gpuopt.dialects.fir.types.simple import ADDRESSES, DESCRIPTORS
from gpuopt.ir import ComplexType, FunctionType, TupleType
from gpuopt.ir.constraints import BOOL_LIKE, INT_LIKE, Constraint, instance_of

_BOXES = (*DESCRIPTORS, types.BoxCharType, types.BoxProcType)
_SHAPES = (types.ShapeType, types.ShapeShiftType)
_AGGREGATES = (RecordType, types.SequenceType, types.CharacterType)

INTEGER = (instance_of(INTEGERS, "") | INT_LIKE).called("any integer")
LOGICAL = (instance_of(types.LogicalType, "") | BOOL_LIKE).called("any logical")
COMPLEX = instance_of(ComplexType, "any floating point complex type")
COMPOSITE = instance_of((*_AGGREGATES, ComplexType, types.VectorType, TupleType), "any composite")
COORDINATE = instance_of((*INTEGERS, types.FieldType, types.LenType), "coordinate type")
SEQUENCE = instance_of(types.SequenceType, "FIR array type")
FUNCTION = instance_of(FunctionType, "function type")

REFERENCE = instance_of(types.ReferenceType, "Reference to an entity type")
HEAP = instance_of(types.HeapType, "Reference to an ALLOCATABLE attribute type")
ADDRESS = instance_of(ADDRESSES, "any reference")
REFERENCE_OR_LLVM_POINTER = instance_of((types.ReferenceType, types.LLVMPointerType), "fir.ref or fir.llvm_ptr")
DESCRIPTOR = instance_of(DESCRIPTORS, "box or class")
BOX_CHAR = instance_of(types.BoxCharType, "CHARACTER type descriptor.")
ANY_BOX = instance_of(_BOXES, "any box")
BOX = instance_of(types.BoxType, "The type of a Fortran descriptor")
BOX_PROC = instance_of(types.BoxProcType, "")
BOXED_ARRAY = Constraint("any boxed array", lambda type: isinstance(type, DESCRIPTORS) and bool(entity_shape(type)))
DESCRIPTOR_OR_ITS_ADDRESS = Constraint(
    "fir.box or fir.class type or reference", lambda type: isinstance(pointee(type), DESCRIPTORS)
)
FIXED_AGGREGATE = Constraint(
    "a reference type to a constant size fir.array, fir.char, or fir.type",
    lambda type: (
        isinstance(type, ADDRESSES) and isinstance(type.element, _AGGREGATES) and not has_dynamic_size(type.element)
    ),
)
SAVED = instance_of((types.SequenceType, *DESCRIPTORS, RecordType), "fir.box, fir.array or fir.type")
ADDRESS_OR_DESCRIPTOR = instance_of(
    (types.ReferenceType, types.HeapType, types.PointerType, *DESCRIPTORS), "any reference or box"
)
LEGAL_ADDRESS_OR_DESCRIPTOR = ADDRESS_OR_DESCRIPTOR.called("any legal ref or box type")
ADDRESS_OR_ANY_BOX = instance_of((*ADDRESSES, *_BOXES, FunctionType), "any reference or box like")

EXTENTS = instance_of(types.ShapeType, "shape of a multidimensional array object")
SHAPE = instance_of(_SHAPES, "any legal shape type")
SHAPE_OR_SHIFT = instance_of((*_SHAPES, types.ShiftType), "any legal shape or shift type")
SLICE = instance_of(types.SliceType, "FIR slice")
