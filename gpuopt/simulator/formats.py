"""Numbers as text, as C's `printf` writes them."""

from __future__ import annotations

import math
import re
from collections.abc import Callable
from typing import Literal

from gpuopt.ir import Op, to_signed
from gpuopt.ir.strings import from_bytes
from gpuopt.simulator.faults import Fault, Unsupported

Wanted = Literal["an integer", "a float", "a string"]
# Gives the next argument, which a conversion wants to be of this kind and of this many bytes.
Arguments = Callable[[Wanted, int, str], int | float | str]

_CONVERSION = re.compile(r"%([-+ #0']*)(\*|\d*)(?:\.(\*|\d*))?(hh|h|ll|l|j|z|t|L|)(.?)", re.DOTALL)
_WIDTHS = {"hh": 8, "h": 16, "": 32}  # of the integer that a length modifier asks for; the others ask for 64 bits
_MAX_FIELD = 4096


def number_text(number: float) -> str:
    """As `%d` or `%g`."""
    if isinstance(number, int):
        return str(number)
    return "-nan" if math.isnan(number) and math.copysign(1, number) < 0 else f"{number:g}"


def bad_format(op: Op, conversion: str, wanted: str, given: str) -> Fault:
    return Fault("bad-format", f"'{conversion}' needs {wanted}, but gets {given}", op.loc)


def _sign(is_negative: bool, flags: str) -> str:
    if is_negative:
        return "-"
    return next((flag for flag in "+ " if flag in flags), "")


def _integer(number: int, letter: str, flags: str, precision: int | None) -> tuple[str, str]:
    """What comes before any zeros that pad it, and its digits."""
    digits = "" if number == 0 and precision == 0 else format(abs(number), letter if letter in "xXo" else "d")
    digits = digits.zfill(precision or 0)
    if "#" in flags and letter == "o" and not digits.startswith("0"):
        digits = "0" + digits
    if letter in "di":
        return _sign(number < 0, flags), digits
    return "0" + letter if "#" in flags and letter in "xX" and number else "", digits


def _float(number: float, letter: str, flags: str, precision: int | None) -> tuple[str, str]:
    form = f"%{'#' if '#' in flags else ''}.{6 if precision is None else precision}{letter}"
    return _sign(math.copysign(1, number) < 0, flags), form % abs(number)


def _convert(match: re.Match[str], take: Arguments) -> str:
    def integer(size: int) -> int:
        return int(take("an integer", size, match[0]))

    flags, *sizes, length, letter = match.groups()
    if letter == "%":
        return "%"
    if not letter or letter not in "diuxXocfFeEgGsp":
        raise Unsupported(f"the conversion '{match[0]}'")
    sizes = [str(to_signed(integer(4), 32)) if each == "*" else each for each in sizes]
    if any(len(each) > 9 or abs(int(each)) > _MAX_FIELD for each in sizes if each):
        raise Unsupported(f"fields of more than {_MAX_FIELD} characters")
    width = int(sizes[0] or 0)
    precision = None if sizes[1] is None or sizes[1].startswith("-") else int(sizes[1] or 0)
    prefix, text, may_pad_with_zeros = "", "", False
    if letter == "s":
        text = str(take("a string", 8, match[0]))[:precision]
    elif letter in "fFeEgG":
        real = float(take("a float", 8, match[0]))
        prefix, text = _float(real, letter, flags, precision)
        may_pad_with_zeros = math.isfinite(real)
    elif letter == "c":
        text = from_bytes(bytes([integer(4) % 256]))
    else:
        bits = 64 if letter == "p" else _WIDTHS.get(length, 64)
        number = integer(max(bits // 8, 4))
        number = to_signed(number, bits) if letter in "di" else number % 2**bits
        prefix, text = _integer(number, *(("x", flags + "#") if letter == "p" else (letter, flags)), precision)
        may_pad_with_zeros = precision is None
    if "-" in flags or width < 0:
        return (prefix + text).ljust(abs(width))
    if "0" in flags and may_pad_with_zeros:
        return prefix + text.rjust(width - len(prefix), "0")
    return (prefix + text).rjust(width)


def formatted(format: str, take: Arguments) -> str:
    return _CONVERSION.sub(lambda match: _convert(match, take), format)
