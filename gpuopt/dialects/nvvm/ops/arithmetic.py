"""A quick reciprocal, products of packed integers, and permutations of bytes."""

from __future__ import annotations

from gpuopt.dialects.nvvm.attributes.modifiers import PERMUTE_MODE, SIGNEDNESS
from gpuopt.ir import PURE, Op, Result, Value, f32, i8, i16, i32, operand, optional_operand, prop, result
from gpuopt.ir.constraints import vector_of_length
from gpuopt.ir.properties import BOOL

_FOUR_BYTES = vector_of_length(i8, 4)


class RcpApproxFtzF32(Op, name="nvvm.rcp.approx.ftz.f", traits=PURE):
    """A quick reciprocal, which takes subnormal numbers for zero."""

    arg: Value = operand(f32)
    out: Result = result(f32)
    syntax = "$arg attr-dict `:` type($out)"


class DotAccumulate4Way(Op, name="nvvm.dot.accumulate.4way"):
    """`c` plus the products of four pairs of bytes."""

    a: Value = operand(_FOUR_BYTES)
    a_type: str = prop(SIGNEDNESS)
    b: Value = operand(_FOUR_BYTES)
    b_type: str = prop(SIGNEDNESS)
    c: Value = operand(i32)
    out: Result = result(i32)
    syntax = "$a $a_type `,` $b $b_type `,` $c attr-dict `:` type($a) `,` type($b)"


class DotAccumulate2Way(DotAccumulate4Way, name="nvvm.dot.accumulate.2way"):
    """`c` plus the products of two short integers and two of the bytes of `b`."""

    a: Value = operand(vector_of_length(i16, 2))
    b_hi: bool = prop(BOOL)


class Permute(Op, name="nvvm.prmt", traits=PURE):
    """Picks four bytes from one word or two."""

    low: Value = operand(i32)
    high: Value | None = optional_operand(i32)
    selector: Value = operand(i32)
    mode: str = prop(PERMUTE_MODE)
    out: Result = result(i32)
    syntax = "$mode $selector `,` $low (`,` $high^)? attr-dict `:` type($out)"

    def verify(self) -> None:
        if bool(self.high) != (self.mode in ("default", "f4e", "b4e")):
            raise self.plain_error(f"mode '{self.mode}' {'does not accept' if self.high else 'requires'} 'hi' operand.")
