"""What each integer operation computes, exactly. The names are LLVM's where it has the operation."""

from __future__ import annotations

import operator
from collections.abc import Callable

from gpuopt.ir import IntegerAttr, to_signed

RELATIONS = {name: getattr(operator, name) for name in ("eq", "ne", "lt", "le", "gt", "ge")}
_SWAPPED = {"eq": "eq", "ne": "ne", "lt": "gt", "le": "ge", "gt": "lt", "ge": "le"}
_NEGATED = {"eq": "ne", "ne": "eq", "lt": "ge", "le": "gt", "gt": "le", "ge": "lt"}


def extremes(width: int, is_signed: bool) -> tuple[int, int]:
    """The least and the greatest integer. They count modulo `2**width`, so the greatest unsigned one is -1."""
    half = (1 << width) // 2
    return (-half, half - 1) if is_signed else (0, -1)


def truncated_quotient(a: int, b: int) -> int:
    return a // b if (a < 0) == (b < 0) else -(-a // b)


def ceiling_quotient(a: int, b: int) -> int:
    return -(-a // b)


def truncated_remainder(a: int, b: int) -> int:
    return a - truncated_quotient(a, b) * b


# On unbounded integers, by how the operands' bits are read. For those that wrap, either way gives the same bits.
ON_UNSIGNED: dict[str, Callable[[int, int], int]] = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "and": operator.and_,
    "or": operator.or_,
    "xor": operator.xor,
    "shl": operator.lshift,
    "lshr": operator.rshift,
    "udiv": operator.floordiv,
    "uceildiv": ceiling_quotient,
    "urem": operator.mod,
    "umax": max,
    "umin": min,
}
ON_SIGNED: dict[str, Callable[[int, int], int]] = {
    "ashr": operator.rshift,
    "sdiv": truncated_quotient,
    "sceildiv": ceiling_quotient,
    "sfloordiv": operator.floordiv,
    "srem": truncated_remainder,
    "smod": operator.mod,
    "smax": max,
    "smin": min,
}
EXACT = ON_UNSIGNED | ON_SIGNED
SHIFTS = frozenset(["shl", "lshr", "ashr"])
DIVISIONS = frozenset([name for name in EXACT if name.endswith(("div", "rem", "mod"))])


def calculate(name: str, a: int, b: int, width: int, wrap_quotient: bool = False) -> int | None:
    """The result of an operation on two integers of `width` bits. All three count modulo `2**width`.

    There is none for a zero divisor, a shift by the width or more, or a signed quotient that does not fit.
    """
    size = 1 << width
    a, b = a % size, b % size
    if (name in DIVISIONS and not b) or (name in SHIFTS and b >= width):
        return None
    if name in ON_UNSIGNED:
        return ON_UNSIGNED[name](a, b)
    found = ON_SIGNED[name](to_signed(a, width), b if name in SHIFTS else to_signed(b, width))
    overflows = found == size // 2  # only the least integer does, divided by -1
    return None if overflows and not wrap_quotient else found


def on_attributes(name: str) -> Callable[[IntegerAttr, IntegerAttr], int | None]:
    return lambda a, b: calculate(name, a.value, b.value, a.type.width)


def compare(predicate: str, a: int, b: int, width: int) -> bool:
    """By a predicate such as `eq`, `slt` or `uge`."""
    a, b = a % (1 << width), b % (1 << width)
    if predicate[0] == "s":
        a, b = to_signed(a, width), to_signed(b, width)
    return bool(RELATIONS[predicate[-2:]](a, b))


def compare_integers(predicate: str, a: IntegerAttr, b: IntegerAttr) -> bool:
    return compare(predicate, a.value, b.value, a.type.width)


def swapped(predicate: str) -> str:
    """The predicate that says the same of the operands in the other order."""
    return predicate[:-2] + _SWAPPED[predicate[-2:]]


def negated(predicate: str) -> str:
    return predicate[:-2] + _NEGATED[predicate[-2:]]


def is_reflexive(predicate: str) -> bool:
    """Whether it holds between an integer and itself."""
    return predicate.endswith(("eq", "le", "ge"))


def is_power_of_two(number: int) -> bool:
    return number > 0 and number.bit_count() == 1
