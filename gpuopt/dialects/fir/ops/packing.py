"""The ops that make a dummy array contiguous for the time of a call."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects.fir.attributes import PACKING_HEURISTICS, SIGNATURE, TYPEPARAMS, UI64
from gpuopt.dialects.fir.constraints import BOXED_ARRAY, INTEGER
from gpuopt.dialects.fir.queries import entity_shape, has_dynamic_size, length_count
from gpuopt.dialects.fir.types import simple as types
from gpuopt.ir import Attribute, Directive, Op, Parser, Printer, Result, Value, operand, operands, prop, result
from gpuopt.ir.properties import ARRAY, FLAG

_LIMIT_NAMES = ("max_size", "max_element_size", "min_stride")


def _parse_limits(p: Parser) -> tuple[Attribute | None, ...]:
    given = p.attr_dict()
    return tuple([given.get(name) for name in _LIMIT_NAMES])


def _print_limits(p: Printer, op: Op, *limits: int | None) -> None:
    given = [f"{name} = {limit} : ui64" for name, limit in zip(_LIMIT_NAMES, limits, strict=True) if limit is not None]
    p.write(f" {{{', '.join(given)}}}")  # fir-opt prints two spaces here


class PackArray(Op, name="fir.pack_array"):
    """A contiguous copy of a dummy array, as `-frepack-arrays` asks for."""

    array: Value = operand(BOXED_ARRAY)
    typeparams: Sequence[Value] = operands(INTEGER)
    out: Result = result(like="array")
    stack: bool = prop(FLAG)
    innermost: bool = prop(FLAG)
    no_copy: bool = prop(FLAG)
    max_size: int | None = prop(UI64, optional=True)
    max_element_size: int | None = prop(UI64, optional=True)
    min_stride: int | None = prop(UI64, optional=True)
    heuristics: frozenset[str] = prop(PACKING_HEURISTICS, default="none")
    is_safe: Sequence[Attribute] | None = prop(ARRAY, optional=True)
    syntax = f"""$array (`stack` $stack^):(`heap`)? (`innermost` $innermost^):(`whole`)? (`no_copy` $no_copy^)?
        (`constraints` {Directive(_parse_limits, _print_limits)}($max_size, $max_element_size, $min_stride)^)?
        (`heuristics` $heuristics^)? {TYPEPARAMS} (`is_safe` $is_safe^)? {SIGNATURE}"""

    def verify(self) -> None:
        element = types.scalar_of(self.array.type)
        if self.typeparams and not (has_dynamic_size(element) and len(self.typeparams) == length_count(element)):
            raise self.error("invalid type parameters")
        if self.innermost and len(entity_shape(self.array.type)) == 1:
            raise self.error("'innermost' is invalid for 1D arrays, use 'whole' instead")


class UnpackArray(Op, name="fir.unpack_array"):
    """Ends a `fir.pack_array`: copies the elements back, and frees the temporary."""

    temp: Value = operand(like="original")
    original: Value = operand(BOXED_ARRAY)
    stack: bool = prop(FLAG)
    no_copy: bool = prop(FLAG)
    is_safe: Sequence[Attribute] | None = prop(ARRAY, optional=True)
    syntax = """$temp `to` $original (`stack` $stack^):(`heap`)? (`no_copy` $no_copy^)? (`is_safe` $is_safe^)?
        attr-dict `:` type($original)"""

    def verify(self) -> None:
        if isinstance(packing := self.temp.op, PackArray) and packing.stack != self.stack:
            raise self.error(f"the pack operation uses different memory for the temporary (stack vs heap): {packing}")
