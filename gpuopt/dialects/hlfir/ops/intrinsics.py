"""The transformational intrinsics that HLFIR keeps as ops."""

from __future__ import annotations

from gpuopt.dialects.arith import FASTMATH
from gpuopt.dialects.fir.attributes import SIGNATURE
from gpuopt.dialects.fir.constraints import INTEGER
from gpuopt.dialects.hlfir.ops.expressions import optional_arguments
from gpuopt.dialects.hlfir.types import EXPR
from gpuopt.ir import Op, Result, Value, operand, optional_operand, prop, result


class _MaskReduction(Op):
    """The intrinsic of that name, over an array of logicals or along one dimension of it."""

    mask: Value = operand()
    dim: Value | None = optional_operand(INTEGER)
    out: Result = result()
    syntax = f"$mask {optional_arguments('dim')}"


class All(_MaskReduction, name="hlfir.all"): ...


class Any(_MaskReduction, name="hlfir.any"): ...


class Count(_MaskReduction, name="hlfir.count"): ...


class _Reduction(Op):
    """The intrinsic of that name, over an array or along one dimension, where the mask holds."""

    array: Value = operand()
    dim: Value | None = optional_operand(INTEGER)
    mask: Value | None = optional_operand()
    out: Result = result()
    fastmath: frozenset[str] = prop(FASTMATH, default="none")
    syntax = f"$array {optional_arguments('dim', 'mask')}"


class Sum(_Reduction, name="hlfir.sum"): ...


class Product(_Reduction, name="hlfir.product"): ...


class Maxval(_Reduction, name="hlfir.maxval"): ...


class Minval(_Reduction, name="hlfir.minval"): ...


class _Location(_Reduction):
    """Where the greatest or the least element of an array is."""

    back: Value | None = optional_operand()
    syntax = f"$array {optional_arguments('dim', 'mask', 'back')}"


class Maxloc(_Location, name="hlfir.maxloc"): ...


class Minloc(_Location, name="hlfir.minloc"): ...


class _Multiplication(Op):
    """A product of vectors or matrices; `matmul_transpose` transposes the left one first."""

    lhs: Value = operand()
    rhs: Value = operand()
    out: Result = result()
    fastmath: frozenset[str] = prop(FASTMATH, default="none")
    syntax = f"$lhs $rhs {SIGNATURE}"


class DotProduct(_Multiplication, name="hlfir.dot_product"): ...


class Matmul(_Multiplication, name="hlfir.matmul"): ...


class MatmulTranspose(_Multiplication, name="hlfir.matmul_transpose"): ...


class _Rearrangement(Op):
    array: Value = operand()
    out: Result = result(EXPR)


class Transpose(_Rearrangement, name="hlfir.transpose"):
    """A matrix with its rows as columns."""

    syntax = f"$array {SIGNATURE}"


class CShift(_Rearrangement, name="hlfir.cshift"):
    """Shifts an array along a dimension; what leaves at one end enters at the other."""

    shift: Value = operand()
    dim: Value | None = optional_operand(INTEGER)
    syntax = f"$array $shift {optional_arguments('dim')}"


class EOShift(_Rearrangement, name="hlfir.eoshift"):
    """Shifts an array along a dimension, and fills the gap with the boundary."""

    shift: Value = operand()
    boundary: Value | None = optional_operand()
    dim: Value | None = optional_operand(INTEGER)
    syntax = f"$array $shift {optional_arguments('boundary', 'dim')}"


class Reshape(_Rearrangement, name="hlfir.reshape"):
    """The elements of an array in another shape."""

    shape: Value = operand()
    pad: Value | None = optional_operand()
    order: Value | None = optional_operand()
    syntax = f"$array $shape {optional_arguments('pad', 'order')}"
