"""Between which types `fir.convert` goes."""

from __future__ import annotations

from gpuopt.dialects.fir.queries import INTEGERS, is_polymorphic
from gpuopt.dialects.fir.types import simple as types
from gpuopt.dialects.fir.types.records import RecordType
from gpuopt.ir import ComplexType, FloatType, FunctionType, MemRefType, Type, VectorType

_ADDRESSES = (*types.ADDRESSES, MemRefType, FunctionType, types.TypeDescType)
# For each kind of type, the kinds that it becomes.
_TARGETS = {
    "integer": ("integer", "logical", "real", "address"),
    "logical": ("integer", "logical"),
    "real": ("integer", "real"),
    "address": ("integer", "address"),
    "complex": ("complex",),
    "box": ("box",),
    "procedure": ("procedure",),
}
_KINDS: dict[str, tuple[type[Type], ...]] = {
    "integer": INTEGERS,
    "logical": (types.LogicalType,),
    "real": (FloatType,),
    "address": _ADDRESSES,
    "complex": (ComplexType,),
    "box": (types.BoxType,),
    "procedure": (types.BoxProcType,),
}


def _kind(type: Type) -> str:
    if getattr(type, "mnemonic", "") == "llvm.ptr":
        return "address"
    return next((kind for kind, classes in _KINDS.items() if isinstance(type, classes)), "")


def is_convertible(old: Type, new: Type) -> bool:
    if old is new:
        return True
    if isinstance(old, RecordType) and isinstance(new, RecordType):
        return old.fields == new.fields
    if is_polymorphic(old) and (is_polymorphic(new) or isinstance(new, types.BoxType)):
        return True
    if isinstance(old, types.DESCRIPTORS) and isinstance(types.scalar_of(old), RecordType) and is_polymorphic(new):
        return True
    if {type(old), type(new)} == {types.VectorType, VectorType}:
        return _lanes(old) == _lanes(new)
    return _kind(new) in _TARGETS.get(_kind(old), ())


def _lanes(vector: Type) -> tuple[tuple[int, ...], object]:
    """Its shape, and its element but for a sign."""
    assert isinstance(vector, (types.VectorType, VectorType))
    shape = vector.shape if isinstance(vector, VectorType) else (vector.length,)
    return shape, vector.element.text.lstrip("su")
