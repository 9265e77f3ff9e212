"""Writes the integers of varying length that bytecode is made of. `cursor.py` reads them."""

from __future__ import annotations

from collections.abc import Iterable


def number(value: int) -> bytes:
    return _SHORT_NUMBERS[value] if 0 <= value < len(_SHORT_NUMBERS) else _encoded(value)


def _encoded(value: int) -> bytes:
    size = (value.bit_length() + 6) // 7 or 1
    if size > 8:
        return b"\0" + value.to_bytes(8, "little")
    return ((value << 1 | 1) << (size - 1)).to_bytes(size, "little")


_SHORT_NUMBERS = [_encoded(value) for value in range(128)]


def flagged(value: int, flag: object) -> bytes:
    return number(value << 1 | bool(flag))


def signed(value: int) -> bytes:
    return number(value << 1 if value >= 0 else ~(value << 1))


def counted(items: Iterable[bytes]) -> bytes:
    listed = list(items)
    return number(len(listed)) + b"".join(listed)
