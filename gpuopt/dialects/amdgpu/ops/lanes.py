"""Barriers and waits, and the ops that move values between the lanes of a wavefront."""

from __future__ import annotations

from gpuopt.dialects.amdgpu.attributes import DPP_PERMUTATION, MAY_CROSS
from gpuopt.interfaces.speculation import Convergent
from gpuopt.ir import (
    PURE,
    SAME_OPERAND_TYPES,
    UNIT,
    ArrayAttr,
    Attribute,
    FloatType,
    IntegerAttr,
    IntegerType,
    Op,
    Result,
    Type,
    Value,
    VectorType,
    element_of,
    operand,
    prop,
    result,
)
from gpuopt.ir.builtin.types import bit_width
from gpuopt.ir.constraints import Constraint
from gpuopt.ir.properties import BOOL, I32, PropKind

COUNTERS = "load", "store", "ds", "exp", "tensor"


def _is_movable(type: Type) -> bool:
    is_row = isinstance(type, VectorType) and type.rank == 1 and not type.is_scalable
    return isinstance(element_of(type) if is_row else type, (IntegerType, FloatType))


_MOVABLE = Constraint("Integer or Float or fixed-length vector of Integer or Float values of ranks 1", _is_movable)
_DPP_ARGUMENT = PropKind(
    Attribute,
    "32-bit signless integer attribute or array attribute or unit attribute",
    lambda attr: I32.holds(attr) or isinstance(attr, ArrayAttr) or attr is UNIT,
)


class LDSBarrier(Op, name="amdgpu.lds_barrier"):
    """A barrier that waits for the accesses to shared memory, but not for those to global memory."""

    syntax = "attr-dict"


class SchedBarrier(Op, name="amdgpu.sched_barrier"):
    """Of the instructions around it, the compiler may move only some kinds across."""

    opts: frozenset[str] = prop(MAY_CROSS)
    syntax = "`allow` `=` $opts attr-dict"


class MemoryCounterWait(Op, name="amdgpu.memory_counter_wait"):
    """Waits until at most so many accesses of each kind are under way."""

    load: int | None = prop(I32, optional=True)
    store: int | None = prop(I32, optional=True)
    ds: int | None = prop(I32, optional=True)
    exp: int | None = prop(I32, optional=True)
    tensor: int | None = prop(I32, optional=True)
    syntax = """oilist(`load` `(` $load `)` | `store` `(` $store `)` | `ds` `(` $ds `)` | `exp` `(` $exp `)`
        | `tensor` `(` $tensor `)`) attr-dict"""


class DPP(Convergent, name="amdgpu.dpp", traits=PURE | SAME_OPERAND_TYPES):
    """`src` of the lane that a fixed permutation picks, or `old` where it picks none."""

    old: Value = operand(like="out", says="all of {result, old, src} have same type")
    src: Value = operand(like="out", says="all of {result, old, src} have same type")
    kind: str = prop(DPP_PERMUTATION)
    out: Result = result()
    argument: Attribute | None = prop(_DPP_ARGUMENT, "permArgument", optional=True)
    row_mask: int = prop(I32, default=15)
    bank_mask: int = prop(I32, default=15)
    bound_ctrl: bool = prop(BOOL, default=False)
    syntax = "$old $src $kind (`(` $argument^ `)`)? attr-dict `:` type($out)"

    def verify(self) -> None:
        argument = self.argument
        if (bit_width(self.out.type) or 0) > 64:
            raise self.error("integer and floating point types larger than 64 bits are not supported")
        if self.kind == "quad_perm":
            if not isinstance(argument, ArrayAttr) or len(argument.items) != 4:
                raise self.error("quad_perm attribute must have exactly 4 elements")
            if not all(isinstance(lane, IntegerAttr) and 0 <= lane.value <= 3 for lane in argument.items):
                raise self.error("Each element of quad_perm must be in the range [0, 3]")
        elif self.kind in ("row_shl", "row_shr", "row_ror"):
            if argument is None:
                raise self.error(f"Attribute '{self.kind}' value not specified")
            if isinstance(argument, IntegerAttr) and not 1 <= argument.value <= 15:
                raise self.error("Attribute value must be between 1 and 15")
        elif argument not in (None, UNIT):
            raise self.error("Expected unit attribute for permArgument, but found non-trivial argument")


class _Exchange(Convergent, traits=PURE):
    src: Value = operand(_MOVABLE)
    out: Result = result(like="src", says="all of {result, src} have same type")


class SwizzleBitMode(_Exchange, name="amdgpu.swizzle_bitmode"):
    """`src` of the lane whose number is this lane's, with three masks applied in turn."""

    and_mask: int = prop(I32)
    or_mask: int = prop(I32)
    xor_mask: int = prop(I32)
    syntax = "$src $and_mask $or_mask $xor_mask attr-dict `:` type($out)"


class PermlaneSwap(_Exchange, name="amdgpu.permlane_swap"):
    """Swaps each even row of lanes with the odd one after it."""

    row_length: int = prop(I32)
    fetch_inactive: bool = prop(BOOL, default=False)
    bound_ctrl: bool = prop(BOOL, default=False)
    syntax = "$src $row_length attr-dict `:` type($out)"

    def verify(self) -> None:
        if self.row_length not in (16, 32):
            raise self.error("row_length attribute must either be 16 or 32.")
