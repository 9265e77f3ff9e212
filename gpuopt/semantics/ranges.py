"""Ranges of integers, and the range of what each integer operation makes of two ranges."""

from __future__ import annotations

from collections.abc import Callable, Collection
from functools import cache
from typing import NamedTuple

from gpuopt.ir import IndexType, IntegerType, Type, element_of, to_signed
from gpuopt.semantics.integers import EXACT, ON_SIGNED, RELATIONS

Bounds = tuple[int, int]  # the least and the greatest


class IntRange(NamedTuple):
    """The integers of `width` bits that lie both within `unsigned` and, read with a sign, within `signed`."""

    unsigned: Bounds
    signed: Bounds
    width: int

    @staticmethod
    def of(low: int, high: int, width: int, is_signed: bool = True) -> IntRange:
        """From `low` to `high` inclusive; all integers if either does not fit."""
        whole, size = full_range(width), 1 << width
        least, greatest = whole.signed if is_signed else whole.unsigned
        if not least <= low <= high <= greatest:
            return whole
        if is_signed:
            return IntRange(whole.unsigned if low < 0 <= high else (low % size, high % size), (low, high), width)
        if low < size >> 1 <= high:
            return IntRange((low, high), whole.signed, width)
        return IntRange((low, high), (to_signed(low, width), to_signed(high, width)), width)

    @staticmethod
    def exactly(number: int, width: int) -> IntRange:
        return IntRange.of(number % (1 << width), number % (1 << width), width, is_signed=False)

    @property
    def constant(self) -> int | None:
        """The only integer in it, if there is just one."""
        for low, high in self.unsigned, self.signed:
            if low == high and self.width:
                return low
        return None

    def bounds(self, is_signed: bool) -> Bounds:
        return self.signed if is_signed else self.unsigned

    def may_be(self, number: int) -> bool:
        (least, greatest), (low, high) = self.unsigned, self.signed
        return least <= number % (1 << self.width) <= greatest and low <= to_signed(number, self.width) <= high

    def union(self, other: IntRange) -> IntRange:
        if self == other:
            return self
        if self.width != other.width:
            return full_range(self.width)
        return IntRange(_hull(self.unsigned, other.unsigned), _hull(self.signed, other.signed), self.width)

    def intersection(self, other: IntRange) -> IntRange:
        return IntRange(_common(self.unsigned, other.unsigned), _common(self.signed, other.signed), self.width)

    def resized(self, width: int, is_signed: bool) -> IntRange:
        """After a cast, which extends with the sign or with zeros, or truncates."""
        if width == self.width:
            return self
        if width > self.width:
            return IntRange.of(*self.bounds(is_signed), width, is_signed)
        unsigned, signed, _ = full_range(width)
        size = 1 << width
        # Bounds stay in order if they agree in the bits that are cut off.
        low, high = self.unsigned
        if low >> width == high >> width:
            unsigned = low % size, high % size
        low, high = self.signed
        if low >> (width - 1) == high >> (width - 1) or signed[0] <= low <= high <= signed[1]:
            signed = to_signed(low % size, width), to_signed(high % size, width)
        return IntRange(unsigned, signed, width)


def _hull(first: Bounds, second: Bounds) -> Bounds:
    return min(first[0], second[0]), max(first[1], second[1])


def _common(first: Bounds, second: Bounds) -> Bounds:
    """Two ranges of one value have nothing in common only if it is poison; then either will do."""
    low, high = max(first[0], second[0]), min(first[1], second[1])
    return (low, high) if low <= high else first


@cache
def full_range(width: int) -> IntRange:
    half = (1 << width) // 2
    return IntRange((0, (1 << width) - 1), (-half, max(0, half - 1)), width)


@cache
def range_of_type(type: Type) -> IntRange:
    """That of a vector or a tensor holds for each element. What is no integer has a width of 0."""
    element = element_of(type)
    return full_range(element.width if isinstance(element, (IntegerType, IndexType)) else 0)


def _corners(name: str, first: Bounds, second: Bounds) -> Bounds:
    """For an operation that is monotonic in each operand."""
    found = [EXACT[name](a, b) for a in first for b in second]
    return min(found), max(found)


def _wrapping(name: str, a: IntRange, b: IntRange, flags: Collection[str]) -> IntRange:
    whole = found = full_range(a.width)
    if name == "shl" and b.unsigned[1] >= a.width and not flags:
        return whole
    for is_signed, promise in (False, "nuw"), (True, "nsw"):
        second = b.bounds(is_signed)
        if name == "shl":
            second = min(b.unsigned[0], a.width), min(b.unsigned[1], a.width)
        low, high = _corners(name, a.bounds(is_signed), second)
        if promise in flags:
            least, greatest = whole.bounds(is_signed)
            low, high = min(max(low, least), greatest), min(max(high, least), greatest)
        found = found.intersection(IntRange.of(low, high, a.width, is_signed))
    return found


def _monotonic(name: str, a: IntRange, b: IntRange) -> IntRange:
    is_signed = name in ON_SIGNED
    return IntRange.of(*_corners(name, a.bounds(is_signed), b.bounds(is_signed)), a.width, is_signed)


def _shifted_right(name: str, a: IntRange, b: IntRange) -> IntRange:
    is_signed = name in ON_SIGNED
    if b.unsigned[1] >= a.width:
        return full_range(a.width)
    return IntRange.of(*_corners(name, a.bounds(is_signed), b.unsigned), a.width, is_signed)


def _signed_quotient(name: str, a: IntRange, b: IntRange) -> IntRange:
    return full_range(a.width) if b.signed[0] <= 0 <= b.signed[1] else _monotonic(name, a, b)


def _unsigned_quotient(name: str, a: IntRange, b: IntRange) -> IntRange:
    (low, high), (least, greatest) = a.unsigned, b.unsigned
    if least:
        return _monotonic(name, a, b)
    return IntRange.of(low // greatest if greatest else 0, high, a.width, is_signed=False)


def _within_one_turn(name: str, dividend: Bounds, divisor: Bounds) -> Bounds | None:
    """The remainders, if they rise with the dividend."""
    modulus = abs(divisor[0])
    if not modulus or divisor[0] != divisor[1] or dividend[1] - dividend[0] >= modulus:
        return None
    low, high = EXACT[name](dividend[0], modulus), EXACT[name](dividend[1], modulus)
    return (low, high) if low <= high else None


def _unsigned_remainder(name: str, a: IntRange, b: IntRange) -> IntRange:
    greatest = min((b.unsigned[1] - 1) % (1 << a.width), a.unsigned[1])
    low, high = _within_one_turn(name, a.unsigned, b.unsigned) or (0, greatest)
    return IntRange.of(low, high, a.width, is_signed=False)


def _signed_remainder(name: str, a: IntRange, b: IntRange) -> IntRange:
    if b.signed[0] <= 0 <= b.signed[1]:
        return full_range(a.width)
    limit = max(map(abs, b.signed)) - 1
    least = -limit if a.signed[0] < 0 else 0
    greatest = limit if a.signed[1] > 0 else 0
    low, high = _within_one_turn(name, a.signed, b.signed) or (least, greatest)
    return IntRange.of(low, high, a.width)


def _modulo(name: str, a: IntRange, b: IntRange) -> IntRange:
    (low, high), (least, greatest) = a.signed, b.signed
    if least < 0 or not greatest:
        return full_range(a.width)
    if low >= 0 and high < least:
        return a
    low, high = _within_one_turn(name, a.signed, b.signed) or (0, greatest - 1)
    return IntRange.of(low, high, a.width)


def _varying_bits(range: IntRange) -> int:
    low, high = range.unsigned
    return (1 << (low ^ high).bit_length()) - 1


def _bitwise(name: str, a: IntRange, b: IntRange) -> IntRange:
    """The high bits that all of a range has in common are known, and those below may be anything."""
    a_bits, b_bits = a.unsigned[0], b.unsigned[0]
    a_varying, b_varying = _varying_bits(a), _varying_bits(b)
    if name == "xor":
        bits, varying = a_bits ^ b_bits, a_varying | b_varying
        low, high = bits & ~varying, bits | varying
    else:
        low, high = _corners(name, (a_bits & ~a_varying, a_bits | a_varying), (b_bits & ~b_varying, b_bits | b_varying))
    return IntRange.of(low, high, a.width, is_signed=False)


_RULES: dict[str, Callable[[str, IntRange, IntRange], IntRange]] = {
    **dict.fromkeys(["and", "or", "xor"], _bitwise),
    **dict.fromkeys(["lshr", "ashr"], _shifted_right),
    **dict.fromkeys(["umax", "umin", "smax", "smin"], _monotonic),
    **dict.fromkeys(["udiv", "uceildiv"], _unsigned_quotient),
    **dict.fromkeys(["sdiv", "sceildiv", "sfloordiv"], _signed_quotient),
    "urem": _unsigned_remainder,
    "srem": _signed_remainder,
    "smod": _modulo,
}


def binary_range(name: str, a: IntRange, b: IntRange, flags: Collection[str] = ()) -> IntRange:
    """Of an operation of `semantics.integers`. The flags `nsw` and `nuw` promise that it does not wrap."""
    if not a.width:
        return a
    return _RULES[name](name, a, b) if name in _RULES else _wrapping(name, a, b, flags)


def comparison_range(predicate: str, a: IntRange, b: IntRange) -> IntRange:
    """Of a comparison by a predicate such as `eq`, `slt` or `uge`."""
    verdict = _equality(a, b) if predicate in ("eq", "ne") else _order(predicate, a, b)
    if verdict is None:
        return full_range(1)
    return IntRange.exactly(not verdict if predicate == "ne" else verdict, 1)


def _order(predicate: str, a: IntRange, b: IntRange) -> bool | None:
    """What an ordering gives, if that is the same for all pairs."""
    is_signed, holds = predicate.startswith("s"), RELATIONS[predicate[1:]]
    verdicts = {holds(first, second) for first in a.bounds(is_signed) for second in b.bounds(is_signed)}
    return verdicts.pop() if len(verdicts) == 1 else None


def _equality(a: IntRange, b: IntRange) -> bool | None:
    if a.constant is not None and b.constant is not None:
        return (a.constant - b.constant) % (1 << a.width) == 0
    are_apart = [_order(f"{sign}lt", a, b) or _order(f"{sign}gt", a, b) for sign in "su"]
    return False if all(are_apart) else None
