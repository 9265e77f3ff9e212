"""HLFIR's array and string expressions, and the intrinsics that it keeps as ops."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects.arith import FASTMATH, INT_PREDICATE
from gpuopt.dialects.fir import constraints as c
from gpuopt.dialects.fir.attributes import SIGNATURE, TYPEPARAMS
from gpuopt.dialects.hlfir.types import EXPR, VARIABLE
from gpuopt.ir import (
    PURE,
    RECURSIVE_EFFECTS,
    SAME_TYPE,
    TERMINATOR,
    Enum,
    Op,
    Region,
    Result,
    Value,
    i1,
    i32,
    index,
    operand,
    operands,
    optional_operand,
    prop,
    region,
    result,
)
from gpuopt.ir.properties import FLAG, INDEX


def _named(*arguments: str) -> str:
    """The syntax of optional operands, each after its name, and then the types."""
    return " ".join([*[f"(`{name}` ${name}^)?" for name in arguments], SIGNATURE])


class ElementWise(Op):
    """An array that a region gives one element of."""

    shape: Value = operand(c.SHAPE)
    mold: Value | None = optional_operand()
    typeparams: Sequence[Value] = operands(c.INTEGER)
    body: Region = region(1, 1)
    unordered: bool = prop(FLAG)

    def verify(self) -> None:
        if len(self.body.args) != getattr(self.shape.type, "number", 0):
            raise self.error("body number of indices must match shape rank")


ELEMENTWISE_SYNTAX = f"$shape (`mold` $mold^)? {TYPEPARAMS} (`unordered` $unordered^)?"


class Elemental(ElementWise, name="hlfir.elemental"):
    """An array expression, whose region gives the element at each index."""

    out: Result = result(EXPR)
    syntax = f"{ELEMENTWISE_SYNTAX} {SIGNATURE} $body"


class YieldElement(Op, name="hlfir.yield_element", traits=PURE | TERMINATOR):
    """Ends an `hlfir.elemental`, with the element."""

    element_value: Value = operand()
    syntax = "$element_value attr-dict `:` type($element_value)"
    parents = ("hlfir.elemental",)


class Apply(Op, name="hlfir.apply", traits=PURE):
    """One element of an array expression."""

    expr: Value = operand(EXPR)
    indices: Sequence[Value] = operands(index)
    typeparams: Sequence[Value] = operands(c.INTEGER)
    out: Result = result()
    syntax = f"$expr `,` $indices {TYPEPARAMS} {SIGNATURE}"


class EvaluateInMemory(Op, name="hlfir.eval_in_mem", traits=RECURSIVE_EFFECTS):
    """An expression that its region writes into memory."""

    shape: Value | None = optional_operand(c.EXTENTS)
    typeparams: Sequence[Value] = operands(c.INTEGER)
    out: Result = result(EXPR)
    body: Region = region(1, 1)
    implicit_terminator = "fir.end"
    syntax = f"{_named('shape', 'typeparams')} $body"


class AsExpr(Op, name="hlfir.as_expr"):
    """The value that a variable has now. With `move`, the expression takes over its memory."""

    var: Value = operand(VARIABLE)
    move: Value | None = optional_operand(i1)
    out: Result = result(EXPR)
    syntax = f"$var {_named('move')}"


class Destroy(Op, name="hlfir.destroy"):
    """Marks the last use of an expression."""

    expr: Value = operand(EXPR)
    finalize: bool = prop(FLAG)
    syntax = "$expr (`finalize` $finalize^)? attr-dict `:` type($expr)"


class NoReassoc(Op, name="hlfir.no_reassoc", traits=PURE | SAME_TYPE):
    """Its operand in parentheses, across which arithmetic is not regrouped."""

    val: Value = operand()
    out: Result = result(like="val")
    syntax = "$val attr-dict `:` type($val)"


class ShapeOf(Op, name="hlfir.shape_of", traits=PURE):
    """The shape of an array expression."""

    expr: Value = operand(EXPR)
    out: Result = result(c.EXTENTS)
    syntax = f"$expr {SIGNATURE}"


class GetExtent(Op, name="hlfir.get_extent", traits=PURE):
    """One extent of a shape."""

    shape: Value = operand(c.EXTENTS)
    dim: int = prop(INDEX)
    out: Result = result(index)
    syntax = f"$shape {SIGNATURE}"


# Strings.


class GetLength(Op, name="hlfir.get_length", traits=PURE):
    """The length of a string expression."""

    expr: Value = operand(EXPR)
    out: Result = result(index)
    syntax = f"$expr {SIGNATURE}"


class SetLength(Op, name="hlfir.set_length"):
    """A string that is cut, or padded with blanks, to a length."""

    string: Value = operand()
    length: Value = operand(c.INTEGER)
    out: Result = result(EXPR)
    syntax = f"$string `len` $length {SIGNATURE}"


class Concat(Op, name="hlfir.concat"):
    """Strings, end to end."""

    strings: Sequence[Value] = operands()
    length: Value = operand(c.INTEGER)
    out: Result = result(EXPR)
    syntax = f"$strings `len` $length {SIGNATURE}"


class CharTrim(Op, name="hlfir.char_trim"):
    """A string without its trailing blanks."""

    string: Value = operand()
    out: Result = result(EXPR)
    syntax = f"$string {SIGNATURE}"


class CharExtremum(Op, name="hlfir.char_extremum"):
    """The greatest or the least of some strings."""

    predicate: str = prop(Enum("min max", type=i32, title="predicate"))
    strings: Sequence[Value] = operands()
    out: Result = result(EXPR)
    syntax = f"$predicate `,` $strings {SIGNATURE}"


class CmpChar(Op, name="hlfir.cmpchar"):
    """Compares two strings, of which the shorter is padded with blanks."""

    predicate: str = prop(INT_PREDICATE)
    lhs: Value = operand()
    rhs: Value = operand()
    out: Result = result(i1)
    syntax = f"$predicate $lhs $rhs {SIGNATURE}"


class Index(Op, name="hlfir.index"):
    """Where a substring starts in a string, or zero."""

    substring: Value = operand()
    string: Value = operand()
    back: Value | None = optional_operand()
    out: Result = result(c.INTEGER)
    syntax = f"$substring `in` $string {_named('back')}"


# Transformational intrinsics.


class _MaskReduction(Op):
    """The intrinsic of that name, over an array of logicals or along one dimension of it."""

    mask: Value = operand()
    dim: Value | None = optional_operand(c.INTEGER)
    out: Result = result()
    syntax = f"$mask {_named('dim')}"


class All(_MaskReduction, name="hlfir.all"): ...


class Any(_MaskReduction, name="hlfir.any"): ...


class Count(_MaskReduction, name="hlfir.count"): ...


class _Reduction(Op):
    """The intrinsic of that name, over an array or along one dimension, where the mask holds."""

    array: Value = operand()
    dim: Value | None = optional_operand(c.INTEGER)
    mask: Value | None = optional_operand()
    out: Result = result()
    fastmath: frozenset[str] = prop(FASTMATH, default="none")
    syntax = f"$array {_named('dim', 'mask')}"


class Sum(_Reduction, name="hlfir.sum"): ...


class Product(_Reduction, name="hlfir.product"): ...


class Maxval(_Reduction, name="hlfir.maxval"): ...


class Minval(_Reduction, name="hlfir.minval"): ...


class _Location(_Reduction):
    """Where the greatest or the least element of an array is."""

    back: Value | None = optional_operand()
    syntax = f"$array {_named('dim', 'mask', 'back')}"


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
    dim: Value | None = optional_operand(c.INTEGER)
    syntax = f"$array $shift {_named('dim')}"


class EOShift(_Rearrangement, name="hlfir.eoshift"):
    """Shifts an array along a dimension, and fills the gap with the boundary."""

    shift: Value = operand()
    boundary: Value | None = optional_operand()
    dim: Value | None = optional_operand(c.INTEGER)
    syntax = f"$array $shift {_named('boundary', 'dim')}"


class Reshape(_Rearrangement, name="hlfir.reshape"):
    """The elements of an array in another shape."""

    shape: Value = operand()
    pad: Value | None = optional_operand()
    order: Value | None = optional_operand()
    syntax = f"$array $shape {_named('pad', 'order')}"
