"""The text of one number in Fortran's output, as Flang's runtime writes it."""

from __future__ import annotations

import math
from decimal import ROUND_HALF_EVEN, Context, Decimal, localcontext
from typing import Any, NamedTuple

import numpy as np

_EXACT = Context(prec=2000, rounding=ROUND_HALF_EVEN)
_BASES = {"I": "d", "G": "d", "B": "b", "O": "o", "Z": "X"}


Real = np.floating[Any]


class Edit(NamedTuple):
    """A data edit descriptor, such as `ES12.4E3`."""

    letters: str
    width: int | None = None
    digits: int | None = None
    exponent: int | None = None
    scale: int = 0  # from `kP`
    plus: str = ""  # from `SP`


def _fitted(text: str, width: int | None) -> str:
    return text if not width else text.rjust(width) if len(text) <= width else "*" * width


def integer_text(number: int, bits: int, edit: Edit) -> str:
    is_decimal = edit.letters in "IG"
    least = edit.digits if edit.letters != "G" else None
    digits = format(abs(number) if is_decimal else number % 2**bits, _BASES[edit.letters]).zfill(least or 0)
    if least == 0 and not number:
        return " " * (edit.width or 1)
    sign = "-" if number < 0 else edit.plus
    return _fitted(sign + digits if is_decimal else digits, edit.width)


def _special(number: Real, edit: Edit) -> str:
    sign = "-" if number < 0 else edit.plus
    return _fitted("NaN" if math.isnan(number) else sign + "Inf", edit.width)


def _shortest(number: Real) -> Decimal:
    """The size, in the digits that its two halfway points share and one more, which is midway between theirs."""
    size = abs(number)
    exact, below, above = (
        Decimal(float(each)) for each in (size, np.nextafter(size, -size), np.nextafter(size, 2 * size))
    )
    if not size:
        return exact
    with localcontext(_EXACT):
        low = (exact + below) / 2
        high = (exact + (above if above.is_finite() else 2 * exact - below)) / 2
        place = high.adjusted()
        while (most := math.ceil(high.scaleb(-place)) - 1) == (least := int(low.scaleb(-place))):
            place -= 1
        return Decimal(most - (most - least) // 2).scaleb(place).normalize()


def _significant(number: Real, count: int | None) -> tuple[str, int]:
    """The digits of the size, which is `0.DIGITS * 10**exponent`. Without a count, the fewest that tell it apart."""
    text = f"{_shortest(number):e}" if count is None else f"{abs(float(number)):.{count - 1}e}"
    mantissa, _, exponent = text.partition("e")
    return mantissa.replace(".", ""), int(exponent) + 1 if number else 0


def _signed(number: Real, body: str, edit: Edit) -> str:
    """A zero before the point is written if there is room, or nothing else."""
    sign = "-" if math.copysign(1, number) < 0 else edit.plus
    needs_zero = body[0] == "." and (not body[1:2].isdigit() or len(sign + body) < (edit.width or 0))
    return _fitted(f"{sign}0{body}" if needs_zero else sign + body, edit.width)


def _fixed(number: Real, edit: Edit) -> str:
    if edit.digits is None:
        text = f"{_shortest(number):f}"
    else:
        text = f"{_EXACT.scaleb(Decimal(abs(float(number))), edit.scale):.{edit.digits}f}"
    return _signed(number, (text if "." in text else text + ".").lstrip("0"), edit)


def _scientific(number: Real, edit: Edit) -> str:
    places = edit.digits
    if edit.letters == "EN":
        before = Decimal(float(number)).adjusted() % 3 + 1 if number else 1
    else:
        before = 1 if edit.letters == "ES" else edit.scale
    extra = before if edit.letters in ("ES", "EN") else min(before, 1)
    digits, exponent = _significant(number, None if places is None else max(places + extra, 1))
    if edit.letters == "EN" and number and (exponent - before) % 3:  # it was rounded up to a power of ten
        before = (exponent - 1) % 3 + 1
        digits = "1".ljust(before + (places or 0), "0")
    body = f"{digits[:before].ljust(before, '0')}.{digits[before:]}" if before > 0 else f".{'0' * -before}{digits}"
    power = exponent - before if number else 0
    letter, size = "D" if edit.letters == "D" else "E", str(abs(power))
    if edit.exponent and len(size) > edit.exponent:
        return "*" * (edit.width or 1)
    letter = "" if edit.exponent is None and len(size) == 3 and edit.width else letter
    return _signed(
        number,
        f"{body}{letter}{'-' if power < 0 else '+'}{size.zfill(2 if edit.exponent is None else edit.exponent)}",
        edit,
    )


def _general(number: Real, edit: Edit) -> str:
    exponent = _significant(number, None if edit.digits is None else max(edit.digits, 1))[1] if number else 1
    if not 0 <= exponent <= (_fixed_digits(number) if edit.digits is None else edit.digits):
        return _scientific(number, edit if edit.width else edit._replace(exponent=edit.exponent or 0))
    if edit.digits is None:
        return _fixed(number, edit)
    blanks = 0 if not edit.width else 2 + (edit.exponent or 2)
    fixed = edit._replace(width=edit.width and max(edit.width - blanks, 1), digits=edit.digits - exponent, scale=0)
    return _fixed(number, fixed) + " " * blanks


def _fixed_digits(number: Real) -> int:
    """The most before the point, where nothing says whether to write an exponent."""
    return max(6, int(np.finfo(number.dtype).precision))


def real_text(number: Real, edit: Edit) -> str:
    if not math.isfinite(number):
        return _special(number, edit)
    return {"F": _fixed, "G": _general}.get(edit.letters, _scientific)(number, edit)


def shortest_real(number: Real) -> str:
    """As list-directed output has it. Flang chooses the form by the number as it is rounded to one digit."""
    is_fixed = math.isfinite(number) and 0 <= _significant(number, 1)[1] <= _fixed_digits(number)
    return real_text(number, Edit("F") if is_fixed else Edit("E", scale=1))
