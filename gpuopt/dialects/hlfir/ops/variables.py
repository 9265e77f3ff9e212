"""HLFIR's variables: declaring them, naming their parts, assigning, and passing them to procedures."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice

from gpuopt.dialects.fir.attributes import SHAPED, SIGNATURE, TYPEPARAMS, VARIABLE_FLAGS
from gpuopt.dialects.fir.constraints import ADDRESS, ADDRESS_OR_ANY_BOX, DESCRIPTOR, INTEGER, SHAPE, SHAPE_OR_SHIFT
from gpuopt.dialects.fir.ops.variables import VARIABLE_SYNTAX, Variable
from gpuopt.dialects.hlfir.types import VARIABLE
from gpuopt.ir import (
    PURE,
    Directive,
    Op,
    Parser,
    Printer,
    Result,
    Use,
    Value,
    i1,
    operand,
    operands,
    optional_operand,
    prop,
    result,
)
from gpuopt.ir.properties import BOOL, BOOL_ARRAY, FLAG, STRING


class Declare(Variable, name="hlfir.declare"):
    """Says which Fortran variable some memory is, with its shape and lengths."""

    base: Result = result(VARIABLE)
    original_base: Result = result(ADDRESS_OR_ANY_BOX)
    skip_rebox: bool = prop(FLAG)
    syntax = f"{VARIABLE_SYNTAX} (`skip_rebox` $skip_rebox^)? {SIGNATURE}"


def _parse_subscripts(p: Parser) -> tuple[list[Use], list[bool]]:
    def subscript() -> list[Use]:
        first = p.operand()
        if not p.accept(":"):
            return [first]
        last = p.operand()
        p.expect(":")
        return [first, last, p.operand()]

    subscripts = p.delimited("(", subscript, ")") if p.token == "(" else []
    return [use for uses in subscripts for use in uses], [len(uses) == 3 for uses in subscripts]


def _print_subscripts(p: Printer, op: Op, indices: Sequence[Value], is_triplet: Sequence[int]) -> None:
    names = map(p.name, indices)
    subscripts = [":".join(islice(names, 3)) if each else next(names) for each in is_triplet]
    if subscripts:
        p.write(f"({', '.join(subscripts)})")


def _parse_complex_part(p: Parser) -> bool | None:
    """Whether it is the imaginary one."""
    return p.advance() == "imag" if p.token in ("real", "imag") else None


def _print_complex_part(p: Printer, op: Op, is_imaginary: bool | None) -> None:
    if is_imaginary is not None:
        p.write("imag" if is_imaginary else "real")


_SUBSCRIPTS = Directive(_parse_subscripts, _print_subscripts)
_COMPLEX_PART = Directive(_parse_complex_part, _print_complex_part)


class Designate(Op, name="hlfir.designate", traits=PURE):
    """A part of a variable: `a%component(i, j:k:2)(first:last)%im`."""

    memref: Value = operand(VARIABLE)
    component_shape: Value | None = optional_operand(SHAPE_OR_SHIFT)
    indices: Sequence[Value] = operands(INTEGER)
    substring: Sequence[Value] = operands(INTEGER)
    shape: Value | None = optional_operand(SHAPE_OR_SHIFT)
    typeparams: Sequence[Value] = operands(INTEGER)
    is_triplet: Sequence[int] = prop(BOOL_ARRAY)
    out: Result = result(VARIABLE)
    component: str | None = prop(STRING, optional=True)
    complex_part: bool | None = prop(BOOL, optional=True)
    fortran_attrs: frozenset[str] | None = prop(VARIABLE_FLAGS, optional=True)
    syntax = f"""$memref (`{{` $component^ `}}`)? (`<` $component_shape^ `>`)? {_SUBSCRIPTS}($indices, $is_triplet)
        (`substr` $substring^)? {_COMPLEX_PART}($complex_part) (`shape` $shape^)? {TYPEPARAMS} {SIGNATURE}"""

    def verify(self) -> None:
        if len(self.indices) != sum([3 if each else 1 for each in self.is_triplet]):
            raise self.error("must have three indices for each triplet, and one for each other subscript")
        if len(self.substring) not in (0, 2):
            raise self.error("substring must have 2 indices when provided")


class ParentComponent(Op, name="hlfir.parent_comp"):
    """The part of a variable that has the type which its own type extends."""

    memref: Value = operand(VARIABLE)
    shape: Value | None = optional_operand(SHAPE)
    typeparams: Sequence[Value] = operands(INTEGER)
    out: Result = result(VARIABLE)
    syntax = f"$memref (`shape` $shape^)? {TYPEPARAMS} {SIGNATURE}"


class Null(Op, name="hlfir.null", traits=PURE):
    """NULL() with no mold."""

    out: Result = result(VARIABLE)
    syntax = "type($out) attr-dict"


class Assign(Op, name="hlfir.assign"):
    """Fortran's assignment, as if the right side were evaluated first."""

    rhs: Value = operand()
    lhs: Value = operand(VARIABLE)
    realloc: bool = prop(FLAG)
    keep_lhs_length_if_realloc: bool = prop(FLAG)
    temporary_lhs: bool = prop(FLAG)
    syntax = """$rhs `to` $lhs (`realloc` $realloc^)? (`keep_lhs_len` $keep_lhs_length_if_realloc^)?
        (`temporary_lhs` $temporary_lhs^)? attr-dict `:` type(operands)"""


class Associate(Op, name="hlfir.associate"):
    """A variable that holds a value until `hlfir.end_associate`."""

    source: Value = operand()
    shape: Value | None = optional_operand(SHAPE_OR_SHIFT)
    typeparams: Sequence[Value] = operands(INTEGER)
    base: Result = result(VARIABLE)
    original_base: Result = result(ADDRESS_OR_ANY_BOX)
    must_free: Result = result(i1)
    uniq_name: str | None = prop(STRING, optional=True)
    fortran_attrs: frozenset[str] | None = prop(VARIABLE_FLAGS, optional=True)
    syntax = f"$source {SHAPED} {TYPEPARAMS} {SIGNATURE}"


class EndAssociate(Op, name="hlfir.end_associate"):
    """Ends an `hlfir.associate`, and frees the variable if need be."""

    var: Value = operand(ADDRESS_OR_ANY_BOX)
    must_free: Value = operand(i1)
    syntax = "$var `,` $must_free attr-dict `:` type(operands)"


class CopyIn(Op, name="hlfir.copy_in"):
    """A contiguous version of an array, to pass to a procedure."""

    var: Value = operand(DESCRIPTOR)
    temp_box: Value = operand(ADDRESS)
    var_is_present: Value | None = optional_operand(i1)
    copied: Result = result(DESCRIPTOR)
    was_copied: Result = result(i1)
    syntax = f"$var `to` $temp_box (`handle_optional` $var_is_present^)? {SIGNATURE}"


class CopyOut(Op, name="hlfir.copy_out"):
    """Ends an `hlfir.copy_in`: copies the elements back if a variable is given, and frees the temporary."""

    temp: Value = operand(ADDRESS)
    was_copied: Value = operand(i1)
    var: Value | None = optional_operand(DESCRIPTOR)
    syntax = f"$temp `,` $was_copied (`to` $var^)? {SIGNATURE}"
