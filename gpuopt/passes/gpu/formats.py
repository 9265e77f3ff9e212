"""Reads the format of a `gpu.printf`, for the lowerings that hand it to a `printf` of C's kind."""

from __future__ import annotations

import re

from gpuopt.dialects import gpu

_CONVERSION = r"%%|%[-+ #0']*(\*|\d*)(?:\.(\*|\d*))?(?:v\d+)?[hlLjzt]*[A-Za-z]"


def checked_conversions(op: gpu.Printf) -> str:
    """For each argument, the letter of the conversion that prints it, or a space. Too few arguments are an error."""
    letters = ""
    for match in re.finditer(_CONVERSION, op.format):
        if match[0] != "%%":
            stars = match.groups().count("*")  # each takes a width or a precision, which is an integer
            letters += "d" * stars + match[0][-1]
    if len(letters) > len(op.args):
        raise op.error(f"has a format that takes {len(letters)} arguments, but gets {len(op.args)}")
    return letters.ljust(len(op.args))
