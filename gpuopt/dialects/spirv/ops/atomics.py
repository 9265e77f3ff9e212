"""SPIR-V's atomic accesses to memory."""

from __future__ import annotations

from collections.abc import Collection

from gpuopt.dialects.spirv.attributes.enums import MEMORY_SEMANTICS, SCOPE
from gpuopt.dialects.spirv.ops.instructions import Instruction, instructions
from gpuopt.dialects.spirv.types import FLOAT, INTEGER, NUMBER, POINTER, PointerType
from gpuopt.ir import FloatType, IntegerType, Op, Result, Type, Value, operand, prop, result

ORDERINGS = frozenset(["Acquire", "Release", "AcquireRelease", "SequentiallyConsistent"])


def check_semantics(op: Op, semantics: Collection[str]) -> None:
    if len(ORDERINGS.intersection(semantics)) > 1:
        raise op.plain_error(
            "expected at most one of these four memory constraints to be set: "
            "`Acquire`, `Release`,`AcquireRelease` or `SequentiallyConsistent`"
        )


def _pointee(type: PointerType) -> Type:
    return type.pointee


def _like_pointee(name: str) -> dict[str, object]:
    return {"like": "pointer", "via": _pointee, "says": f"`{name}` type matches pointee type of `pointer`"}


class Atomic(Instruction):
    pointer: Value = operand(POINTER)

    def own_needs(self) -> list[str]:
        type = self.result.type
        is_long = isinstance(type, IntegerType) and type.width == 64
        return [*super().own_needs(), "Int64Atomics"] if is_long else super().own_needs()


class _AtomicAccess(Atomic):
    """Adds or takes one in memory in one step, and yields what was there."""

    memory_scope: str = prop(SCOPE)
    semantics: Collection[str] = prop(MEMORY_SEMANTICS)
    out: Result = result(INTEGER, **_like_pointee("result"))
    syntax = "$memory_scope $semantics operands attr-dict `:` type($pointer)"

    def verify(self) -> None:
        check_semantics(self, self.semantics)


class _AtomicUpdate(_AtomicAccess):
    """Combines an integer in memory with a value in one step, and yields what was there."""

    value: Value = operand(INTEGER, **_like_pointee("value"))


class AtomicExchange(_AtomicAccess, name="spirv.AtomicExchange"):
    """Writes a value and yields what was there, in one step."""

    out: Result = result(NUMBER, **_like_pointee("result"))
    value: Value = operand(NUMBER, **_like_pointee("value"))
    opcode = 229


class AtomicFAdd(_AtomicAccess, name="spirv.EXT.AtomicFAdd"):
    """Adds to a float in memory in one step, and yields what was there."""

    out: Result = result(FLOAT, **_like_pointee("result"))
    value: Value = operand(FLOAT, **_like_pointee("value"))
    opcode = 6035
    needs = "SPV_EXT_shader_atomic_float_add"

    def own_needs(self) -> list[str]:
        type = self.out.type
        assert isinstance(type, FloatType)
        for_halves = ["SPV_EXT_shader_atomic_float16_add"] if type.width == 16 else []
        return [self.needs, *for_halves, f"AtomicFloat{type.width}AddEXT"]


class _CompareExchange(Atomic):
    """Writes a value if memory holds the comparator, and yields what was there."""

    memory_scope: str = prop(SCOPE)
    equal_semantics: Collection[str] = prop(MEMORY_SEMANTICS)
    unequal_semantics: Collection[str] = prop(MEMORY_SEMANTICS)
    value: Value = operand(INTEGER, **_like_pointee("value"))
    comparator: Value = operand(INTEGER, **_like_pointee("comparator"))
    out: Result = result(INTEGER, **_like_pointee("result"))
    syntax = "$memory_scope $equal_semantics $unequal_semantics operands attr-dict `:` type($pointer)"


DECLARED = instructions(_CompareExchange, "Atomic", "CompareExchange=230")
DECLARED += instructions(_CompareExchange, "Atomic", "CompareExchangeWeak=231", needs="<v1.3 Kernel")
DECLARED += instructions(_AtomicAccess, "Atomic", "IIncrement=232 IDecrement")
DECLARED += instructions(_AtomicUpdate, "Atomic", "IAdd=234 ISub SMin UMin SMax UMax And Or Xor")
