"""Conversions between numbers. A row takes the op, and gives the function to apply to its operand."""

from __future__ import annotations

from collections.abc import Callable, Mapping

import numpy as np

from gpuopt.ir import Op, element_of
from gpuopt.ir.builtin.types import MEMREFS
from gpuopt.simulator.arithmetic import Function
from gpuopt.simulator.constants import zeros
from gpuopt.simulator.encoding import bitcast
from gpuopt.simulator.faults import Unsupported
from gpuopt.simulator.meanings import meanings
from gpuopt.simulator.rounding import float_converter, to_float, to_narrower_float
from gpuopt.simulator.values import (
    NATIVE_FLOATS,
    Array,
    Data,
    Source,
    as_numbers,
    as_signed,
    as_unsigned,
    bare,
    converted,
    converter,
    dtype_of,
    is_native,
    poisoned,
    width_of,
    with_lanes,
    wrap,
)

_Cast = Callable[[Array], Data]


def _keeping_sign(op: Op) -> _Cast:
    source, target = op.operands[0].type, op.result.type
    dtype, flags = dtype_of(target), getattr(op, "overflow_flags", None)
    if is_native(source) and is_native(target) and not flags:
        return converter(dtype)
    promise = Source("poison", op, "it is from here, where a flag promised that no bit is lost")

    def cast(x: Array) -> Data:
        data = wrap(as_signed(x), target)
        found: Data = data
        for flag in flags or ():
            restored = wrap(as_signed(data) if flag == "nsw" else as_unsigned(data, target), source)
            found = poisoned(found, restored != x, promise)
        return found

    return cast


def _from_unsigned(op: Op, convert: Function) -> _Cast:
    source = op.operands[0].type
    promise = Source("poison", op, "it is from here, where 'nneg' promised no negative")
    if getattr(op, "non_neg", False):
        return lambda x: poisoned(convert(as_unsigned(x, source)), as_signed(x) < 0, promise)
    return lambda x: convert(as_unsigned(x, source))


def _to_float(op: Op) -> Function:
    dtype, mode = dtype_of(op.result.type), getattr(op, "roundingmode", None)
    mode = _MODES.get(mode or "", mode)
    if mode in (None, "to_nearest_even"):
        is_usual = 1 < width_of(op.operands[0].type) <= 64
        return float_converter(dtype) if is_usual else lambda x: to_float(as_signed(x), dtype)
    if mode not in _MODES.values():
        raise Unsupported(f"the rounding mode '{mode}'")
    return lambda x: to_narrower_float(x, dtype, mode)


# As the llvm dialect spells them.
_MODES = {"tonearest": "to_nearest_even", "towardzero": "toward_zero", "tonearestaway": "to_nearest_away"}
_MODES |= {"upward": "upward", "downward": "downward"}


def to_integer(op: Op, is_signed: bool) -> _Cast:
    target = op.result.type
    magnitude_bits = width_of(target) - 1 if is_signed else width_of(target)
    end = 2.0 ** min(magnitude_bits, 1023)
    least = -end if is_signed else 0
    zero = as_numbers(zeros(element_of(target)))
    source = Source("poison", op, f"it is from here, where a float did not fit '{target}'")

    def cast(x: Array) -> Data:
        if not x.ndim and is_native(target) and is_signed and least <= (number := float(x)) < end:
            return zero + int(number)
        whole = np.trunc(converted(x, NATIVE_FLOATS["f64"]))
        fits = (whole >= least) & (whole < end)
        if width_of(target) > 64:
            exact = np.frompyfunc(int, 1, 1)(np.atleast_1d(np.where(fits, whole, 0)))
            return poisoned(wrap(np.asarray(exact), target), ~fits, source)
        return poisoned(wrap(whole.astype(np.int64 if is_signed else np.uint64), target), ~fits, source)

    return cast


def _bitcast(op: Op) -> Function:
    source, target = op.operands[0].type, op.result.type
    return lambda x: bare(bitcast(with_lanes(x), source, target))


_ROWS: dict[str, Callable[[Op], _Cast]] = {
    "signed": _keeping_sign,
    "unsigned": lambda op: _from_unsigned(op, lambda x: wrap(x, op.result.type)),
    "to float": _to_float,
    "unsigned to float": lambda op: _from_unsigned(op, _to_float(op)),
    "to signed": lambda op: to_integer(op, True),
    "to unsigned": lambda op: to_integer(op, False),
    "bits": _bitcast,
}


def add_casts(rows: Mapping[str, str]) -> None:
    """For each row, the names of the ops that mean it."""
    by_name = {name: _ROWS[row] for row, names in rows.items() for name in names.split()}

    def make(op: Op) -> _Cast:
        if isinstance(op.result.type, MEMREFS):
            raise Unsupported("casts of a memref's elements")
        return by_name[op.name](op)

    meanings.computed(by_name, make)


add_casts(
    {
        "signed": "arith.extsi arith.trunci arith.index_cast index.casts",
        "unsigned": "arith.extui arith.index_castui index.castu",
        "to float": "arith.sitofp arith.extf arith.truncf",
        "unsigned to float": "arith.uitofp",
        "to signed": "arith.fptosi",
        "to unsigned": "arith.fptoui",
        "bits": "arith.bitcast",
    }
)
