"""The types of the acc dialect, and what it knows of the types of variables."""

from __future__ import annotations

from gpuopt.ir import DialectType, MemRefType, Type, index
from gpuopt.ir.constraints import INTEGER, Constraint

_POINTERS = "llvm.ptr", "fir.ref", "fir.ptr", "fir.heap", "fir.llvm_ptr"


class BoundsType(DialectType, name="acc.data_bounds_ty"):
    """The part of one dimension that a clause is about."""


class DeclareToken(DialectType, name="acc.declare_token"):
    """Pairs an `acc.declare_exit` with its `acc.declare_enter`."""


def is_pointer(type: Type) -> bool:
    return isinstance(type, MemRefType) or getattr(type, "mnemonic", None) in _POINTERS


def variable_type(type: Type) -> Type | None:
    """What a pointer points to, if it says; any other type itself."""
    return getattr(type, "element", None) if is_pointer(type) else type


COUNT = INTEGER | index
POINTER = Constraint("pointer-like type", is_pointer)
# Flang can also map descriptors and arrays that are values.
VARIABLE = Constraint(
    "any pointer or mappable type", lambda type: is_pointer(type) or getattr(type, "mnemonic", "").startswith("fir.")
)
