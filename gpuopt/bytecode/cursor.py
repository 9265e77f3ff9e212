"""Reads bytes and numbers from one stretch of a file, and never from beyond it."""

from __future__ import annotations

from gpuopt.bytecode import layout


class Damage(Exception):
    """What is wrong with the file."""


class Unreadable(Exception):
    """Why a sound file cannot be read."""


class Cursor:
    def __init__(self, data: bytes, pos: int, end: int) -> None:
        self.data = data
        self.pos = pos
        self.end = end

    def damage(self, what: str) -> Damage:
        return Damage(f"{what}, at byte {self.pos}")

    def byte(self) -> int:
        if self.pos >= self.end:
            raise self.damage("it ends too soon")
        found = self.data[self.pos]
        self.pos += 1
        return found

    def number(self) -> int:
        """Little-endian. The zeros that its first byte ends in say how many bytes follow."""
        first = self.byte()
        if first & 1:
            return first >> 1
        following = 1
        while following < 8 and not first >> following & 1:
            following += 1
        value = first >> (following + 1)
        shift = 7 - following if following < 8 else 0
        for _ in range(following):
            part = self.byte()
            value |= part << shift
            shift += 8
        return value

    def signed_number(self) -> int:
        folded = self.number()
        return -(folded >> 1) - 1 if folded & 1 else folded >> 1

    def below(self, number: int, limit: int, noun: str) -> int:
        if number >= limit:
            raise self.damage(f"there is no {noun} number {number}")
        return number

    def index(self, limit: int, noun: str) -> int:
        return self.below(self.number(), limit, noun)

    def fitting(self, count: int) -> int:
        """A count of things that each take a byte or more of what is left."""
        left = self.end - self.pos
        if count > left:
            raise self.damage(f"a length of {count} is more than the {left} bytes that are left")
        return count

    def count(self) -> int:
        return self.fitting(self.number())

    def part(self, size: int) -> Cursor:
        """Pass some bytes, and give a cursor for them."""
        start = self.pos
        self.pos += self.fitting(size)
        return Cursor(self.data, start, self.pos)

    def take(self, size: int) -> bytes:
        start = self.pos
        self.pos += self.fitting(size)
        return self.data[start : self.pos]

    def terminated(self) -> bytes:
        """The bytes before a NUL."""
        nul = self.data.find(b"\0", self.pos, self.end)
        if nul < 0:
            raise self.damage("a text has no end")
        return self.take(nul + 1 - self.pos)[:-1]

    def align(self, alignment: int) -> None:
        if alignment.bit_count() != 1 or alignment >> 32:
            raise self.damage(f"{alignment} is no alignment")
        if self.take(-int(self.pos) % alignment).strip(layout.PADDING):
            raise self.damage("there is data where padding should be")

    def section(self) -> tuple[int, Cursor]:
        """Its kind and its contents."""
        first, size = self.byte(), self.number()
        if first & layout.IS_ALIGNED:
            self.align(self.number())
        return first & ~layout.IS_ALIGNED, self.part(size)

    def has_more(self) -> bool:
        return self.pos < self.end

    def finish(self, noun: str) -> None:
        if self.pos < self.end:
            raise self.damage(f"there are bytes left over in {noun}")
