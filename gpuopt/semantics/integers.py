"""Exact integer arithmetic, where Python's operators do not give it as they are."""

from __future__ import annotations

import operator
from collections.abc import Callable

from gpuopt.ir import IntegerAttr

# None if there is no result.
Binary = Callable[[IntegerAttr, IntegerAttr], int | None]

RELATIONS = {name: getattr(operator, name) for name in ("eq", "ne", "lt", "le", "gt", "ge")}


def compare_integers(predicate: str, a: IntegerAttr, b: IntegerAttr) -> bool:
    """By a predicate of `arith.cmpi` or `index.cmp`."""
    x, y = (a.unsigned, b.unsigned) if predicate[0] == "u" else (a.signed, b.signed)
    return bool(RELATIONS[predicate[-2:]](x, y))


def truncated_quotient(a: int, b: int) -> int:
    return a // b if (a < 0) == (b < 0) else -(-a // b)


def ceiling_quotient(a: int, b: int) -> int:
    return -(-a // b)


def truncated_remainder(a: int, b: int) -> int:
    return a - truncated_quotient(a, b) * b


def signed_division(divide: Callable[[int, int], int]) -> Binary:
    """It has no result for a zero divisor, or one that does not fit."""

    def calculate(a: IntegerAttr, b: IntegerAttr) -> int | None:
        found = divide(a.signed, b.signed) if b.value else None
        return None if found == 1 << a.type.width >> 1 else found

    return calculate


def unsigned_division(divide: Callable[[int, int], int]) -> Binary:
    return lambda a, b: divide(a.unsigned, b.unsigned) if b.value else None
