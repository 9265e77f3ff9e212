"""Finds what the source calls a procedure, or the variable that a value is a part of."""

from __future__ import annotations

import re

from gpuopt.dialects import fir
from gpuopt.dialects.fir.queries import entity_shape
from gpuopt.ir import Op, Value

# These give their first operand, or a part of it, in another form.
_RECASTS = fir.Convert, fir.Embox, fir.Rebox, fir.BoxAddr
_VIEWS = *_RECASTS, fir.VolatileCast, fir.EmboxChar, fir.UnboxChar, fir.ArrayCoor, fir.Coordinate, fir.Load


def source_name(symbol: str) -> str:
    """`_QMmFkEx` is `x`. What the compiler has made up has no name."""
    found = re.fullmatch(r"_Q(?:[MSFB][^A-Z]*)*(?:EC?|P)([a-z]\w*)(?:\.alloc)?", symbol)
    return found[1] if found else ""


def unconverted(value: Value) -> Value:
    while isinstance(value.op, fir.Convert):
        value = value.op.value
    return value


def _slice_in(op: Op) -> Value | None:
    return op.slice if isinstance(op, (fir.Embox, fir.Rebox, fir.ArrayCoor)) else None


def variable_name(value: Value) -> str:
    """With its components, but without subscripts: `p%x`."""
    components: list[str] = []
    while isinstance(value.op, _VIEWS):
        if isinstance(value.op, fir.Coordinate):
            components[:0] = [step for step in value.op.steps() if isinstance(step, str)]
        elif (slice := _slice_in(value.op)) and isinstance(slice.op, fir.Slice):
            components[:0] = [step.op.field_id for step in slice.op.path if isinstance(step.op, fir.FieldIndex)]
        value = value.op.operands[0]
    symbol = value.op.symbol.root if isinstance(value.op, fir.AddrOf) else getattr(value.op, "uniq_name", None)
    name = source_name(symbol or "")
    return "%".join([name, *components]) if name else ""


def array_name(value: Value) -> str:
    """No name is given to an array that Flang has flattened, whose subscripts are not those of the source."""
    array, rank = value, len(entity_shape(value.type))
    while isinstance(array.op, _RECASTS) and not _slice_in(array.op):
        array = array.op.operands[0]
    return variable_name(value) if len(entity_shape(array.type)) in (0, rank) else ""
