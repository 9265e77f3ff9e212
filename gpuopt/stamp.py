"""The record of which source the grammar's tables and the compiled core were built from.

Python prefers an extension module to the `.py` beside it, so without this an edit would be ignored in silence.
`build_core.py` runs this file by itself.
"""

import os
import sys
from binascii import crc32

_PACKAGE = os.path.dirname(__file__)
STAMP = os.path.join(_PACKAGE, f"built.{sys.implementation.cache_tag}.stamp")
_COMPLETE = "complete"  # the last line, once all is built; before it, a checksum and a name for each source


def _line(name: str) -> str:
    try:
        with open(os.path.join(_PACKAGE, name), "rb", buffering=0) as file:
            return f"{crc32(file.read()):08x} {name}"
    except FileNotFoundError:
        return ""


def _lines() -> list[str]:
    try:
        with open(STAMP, "rb", buffering=0) as file:
            return file.read().decode().splitlines()
    except FileNotFoundError:
        return []


def write_stamp(names: list[str], is_complete: bool) -> None:
    with open(STAMP, "w", encoding="utf-8") as file:
        file.write("\n".join([*map(_line, names), _COMPLETE if is_complete else ""]))


def fresh_sources() -> list[str]:
    """Those that are as they were."""
    return [line[9:] for line in _lines() if line != _COMPLETE and line == _line(line[9:])]


def refuse_stale_build() -> None:
    lines = _lines()
    changed = [line[9:] for line in lines if line != _COMPLETE and line != _line(line[9:])]
    if changed or (lines and lines[-1] != _COMPLETE):
        fault = f"{os.path.join(_PACKAGE, changed[0])} has changed since it" if changed else "only part of gpuopt"
        sys.exit(f"gpuopt: error: {fault} was built; run `make build`, or install gpuopt again")
