"""HLFIR's string expressions."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects.arith import INT_PREDICATE
from gpuopt.dialects.fir.attributes import SIGNATURE
from gpuopt.dialects.fir.constraints import INTEGER
from gpuopt.dialects.hlfir.ops.expressions import optional_arguments
from gpuopt.dialects.hlfir.types import EXPR
from gpuopt.ir import PURE, Enum, Op, Result, Value, i1, i32, index, operand, operands, optional_operand, prop, result


class GetLength(Op, name="hlfir.get_length", traits=PURE):
    """The length of a string expression."""

    expr: Value = operand(EXPR)
    out: Result = result(index)
    syntax = f"$expr {SIGNATURE}"


class SetLength(Op, name="hlfir.set_length"):
    """A string that is cut, or padded with blanks, to a length."""

    string: Value = operand()
    length: Value = operand(INTEGER)
    out: Result = result(EXPR)
    syntax = f"$string `len` $length {SIGNATURE}"


class Concat(Op, name="hlfir.concat"):
    """Strings, end to end."""

    strings: Sequence[Value] = operands()
    length: Value = operand(INTEGER)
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
    out: Result = result(INTEGER)
    syntax = f"$substring `in` $string {optional_arguments('back')}"
