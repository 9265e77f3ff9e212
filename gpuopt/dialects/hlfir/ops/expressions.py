"""HLFIR's array expressions."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects.fir.attributes import SIGNATURE, TYPEPARAMS
from gpuopt.dialects.fir.constraints import EXTENTS, INTEGER, SHAPE
from gpuopt.dialects.fir.queries import rank_of
from gpuopt.dialects.hlfir.types import EXPR, VARIABLE
from gpuopt.ir import (
    PURE,
    RECURSIVE_EFFECTS,
    SAME_TYPE,
    TERMINATOR,
    Op,
    Region,
    Result,
    Value,
    i1,
    index,
    operand,
    operands,
    optional_operand,
    prop,
    region,
    result,
)
from gpuopt.ir.properties import FLAG, INDEX


def optional_arguments(*arguments: str) -> str:
    """The syntax of optional operands, each after its name, and then the types."""
    return " ".join([*[f"(`{name}` ${name}^)?" for name in arguments], SIGNATURE])


class ElementWise(Op):
    """An array that a region gives one element of."""

    shape: Value = operand(SHAPE)
    mold: Value | None = optional_operand()
    typeparams: Sequence[Value] = operands(INTEGER)
    body: Region = region(1, 1)
    unordered: bool = prop(FLAG)

    def verify(self) -> None:
        if len(self.body.args) != rank_of(self.shape.type):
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
    typeparams: Sequence[Value] = operands(INTEGER)
    out: Result = result()
    syntax = f"$expr `,` $indices {TYPEPARAMS} {SIGNATURE}"


class EvaluateInMemory(Op, name="hlfir.eval_in_mem", traits=RECURSIVE_EFFECTS):
    """An expression that its region writes into memory."""

    shape: Value | None = optional_operand(EXTENTS)
    typeparams: Sequence[Value] = operands(INTEGER)
    out: Result = result(EXPR)
    body: Region = region(1, 1)
    implicit_terminator = "fir.end"
    syntax = f"{optional_arguments('shape', 'typeparams')} $body"


class AsExpr(Op, name="hlfir.as_expr"):
    """The value that a variable has now. With `move`, the expression takes over its memory."""

    var: Value = operand(VARIABLE)
    move: Value | None = optional_operand(i1)
    out: Result = result(EXPR)
    syntax = f"$var {optional_arguments('move')}"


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
    out: Result = result(EXTENTS)
    syntax = f"$expr {SIGNATURE}"


class GetExtent(Op, name="hlfir.get_extent", traits=PURE):
    """One extent of a shape."""

    shape: Value = operand(EXTENTS)
    dim: int = prop(INDEX)
    out: Result = result(index)
    syntax = f"$shape {SIGNATURE}"
