"""The arithmetic of arith, math, index and ub, with the results that are poison and the divisions that trap."""

from __future__ import annotations

import operator
from collections.abc import Callable, Mapping

import numpy as np

from gpuopt.ir import Op, Type
from gpuopt.simulator.arithmetic import (
    ARITH,
    DIVISIONS,
    MATH,
    ROWS,
    Function,
    float_comparison,
    integer_comparison,
    sine_and_cosine,
)
from gpuopt.simulator.constants import constant, zeros
from gpuopt.simulator.faults import Unsupported
from gpuopt.simulator.masks import merge
from gpuopt.simulator.meanings import Step, meanings
from gpuopt.simulator.nodes import Division
from gpuopt.simulator.threads import Threads
from gpuopt.simulator.values import (
    ALL,
    NO_DATA,
    Array,
    Data,
    Held,
    Poisoned,
    Source,
    are_natural,
    as_signed,
    as_unsigned,
    bare,
    bits_of,
    poisoned,
    width_of,
    wrap,
)

_Checked = Callable[..., Data]  # a row, with the poison that an op's flags add

_UNBOUNDED: dict[str, Function] = {
    "addi": operator.add,
    "subi": operator.sub,
    "muli": operator.mul,
    "shli": lambda x, count: x * 2.0**count,
}


def _is_below(x: Array, limit: int) -> bool:
    """Whether all of it is from 0 to below the limit."""
    return 0 <= int(x) < limit if not x.ndim else x.dtype.kind == "i" and int(bits_of(x).max()) < limit


def _without_overflow(op: Op, name: str, function: Function, flags: frozenset[str]) -> _Checked:
    type = op.result.type
    source = Source("poison", op, "it is from here, where a flag promised no overflow")
    width = width_of(type)
    harmless = {"addi": 1 << max(width - 2, 0), "muli": 1 << (width - 1) // 2}.get(name, 0)
    unbounded, end = _UNBOUNDED[name], 1 << width - 1

    def checked(a: Array, b: Array) -> Data:
        data = function(a, b)
        found: Data = data
        if are_natural(a, b) and b < (width if name == "shli" else end) and 0 <= unbounded(int(a), int(b)) < end:
            return found
        if _is_below(a, harmless) and _is_below(b, harmless):
            return found
        # An overflow takes a multiple of 2**width from the result, which no rounding hides.
        for flag in flags:
            x, y, z = ((as_signed(v) if flag == "nsw" else as_unsigned(v, type)).astype(float) for v in (a, b, data))
            found = poisoned(found, abs(unbounded(x, y) - z) > 2.0 ** (width - 1), source)
        return found

    return checked


def _guarded(op: Op, function: _Checked, is_bad: Function, reason: str) -> _Checked:
    source = Source("poison", op, f"it is from here, where {reason}")

    def checked(a: Array, b: Array) -> Data:
        bad: Array | np.bool_ = is_bad(a, b)
        return function(a, b) if bad is np.False_ else poisoned(function(a, b), bad, source)

    return checked


def row_function(op: Op, name: str) -> _Checked:
    """A row, for an op of any dialect: the flags that make poison have the same fields in all."""
    type = op.operands[0].type
    row = ROWS[name](type)
    function: _Checked = row
    if name in _UNBOUNDED and (flags := getattr(op, "overflow_flags", None)):
        function = _without_overflow(op, name, row, flags)
    if getattr(op, "is_exact", False):
        lost = ROWS["remsi" if name == "divsi" else "remui"](type) if name in DIVISIONS else _shifted_out(type)
        function = _guarded(op, function, lambda a, b: lost(a, b) != 0, "'exact' promised no remainder")
    if getattr(op, "is_disjoint", False):
        function = _guarded(op, function, lambda a, b: a & b != 0, "'disjoint' promised no common bit")
    if name in ("shli", "shrsi", "shrui"):
        width = width_of(type)
        function = _guarded(op, function, lambda a, b: (b < 0) | (b >= width), f"the shift is by {width} bits or more")
    return function


def _shifted_out(type: Type) -> Function:
    left, right = ROWS["shli"](type), ROWS["shrui"](type)
    return lambda x, count: x ^ left(right(x, count), count)


def _division(op: Op, name: str) -> Step:
    function = row_function(op, name)

    def step(t: Threads, a: Array, b: Array) -> Data:
        if b.all() if b.ndim else b:
            return function(a, b)
        if t.machine.checks:
            t.forbid(b == 0, "division-by-zero", "divides by zero", op)
        return function(a, np.where(b == 0, np.ones_like(b), b))

    return step


def add_rows(rows: Mapping[str, str]) -> None:
    """Give ops, by name, the meanings of these rows."""
    divisions = [name for name, row in rows.items() if row in DIVISIONS]
    meanings.computed(rows.keys() - divisions, lambda op: row_function(op, rows[op.name]))
    meanings.made(*divisions, poison="elementwise")(lambda op: _division(op, rows[op.name]))
    meanings.shortcut(*divisions)(
        lambda op, inputs, general: Division(general, row_function(op, rows[op.name]), inputs, op.result)
    )


add_rows({f"arith.{name}": name for name in ARITH | DIVISIONS})
add_rows({f"math.{name}": name for name in MATH})
add_rows({f"index.{name[:-1]}": name for name in ARITH | DIVISIONS if name.endswith("i")})


def _constant(op: Op) -> Step:
    attr = op.constant()
    assert attr
    return lambda: bare(constant(attr))


def poison_of(op: Op) -> Step:
    """For an op that gives nothing but poison."""
    source = Source("poison", op, "it is from here")
    try:
        value = poisoned(zeros(op.result.type), ALL, source)
    except Unsupported:
        value = Poisoned(NO_DATA, ALL, source)
    return lambda: value


def _sine_and_cosine(op: Op) -> Step:
    both = sine_and_cosine(op.operands[0].type)
    return lambda x: list(both(x))


def _select(condition: Array, a: Held, b: Held) -> Held:
    return (a if condition else b) if not condition.ndim else merge(condition, a, b)


def add_select(name: str) -> None:
    meanings.made(name, poison="elementwise", keeps=("true_value", "false_value"), takes_threads=False)(
        lambda op: _select
    )


add_select("arith.select")
meanings.computed(["arith.constant", "index.constant", "index.bool.constant"], _constant)
meanings.computed(["math.sincos"], _sine_and_cosine)
meanings.computed(["index.sizeof"], lambda op: lambda: np.int64(64))
meanings.computed(["ub.poison"], poison_of)
meanings.computed(["arith.cmpi"], lambda op: integer_comparison(op.predicate, op.lhs.type))
meanings.computed(["index.cmp"], lambda op: integer_comparison(op.pred, op.lhs.type))
meanings.computed(["arith.cmpf"], lambda op: float_comparison(op.predicate))


@meanings.of("arith.addui_extended", poison="elementwise")
def _add_with_carry(op: Op, t: Threads, a: Array, b: Array) -> list[Array]:
    type = op.operands[0].type
    total = ROWS["addi"](type)(a, b)
    return [total, as_unsigned(total, type) < as_unsigned(a, type)]


@meanings.of("arith.mulsi_extended", "arith.mului_extended", poison="elementwise")
def _multiply_wide(op: Op, t: Threads, *factors: Array) -> list[Array]:
    type, is_signed = op.operands[0].type, op.name == "arith.mulsi_extended"
    a, b = ((as_signed(x) if is_signed else as_unsigned(x, type)).astype(object) for x in factors)
    return [wrap(a * b, type), wrap(a * b >> width_of(type), type)]
