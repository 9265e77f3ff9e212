"""The hints of an op that prefetches an element, and their syntax: `, read, locality<3>, data`."""

from __future__ import annotations

from gpuopt.ir import Op, Parser, Printer
from gpuopt.ir.properties import I32

LOCALITY = I32.where("whose minimum value is 0 whose maximum value is 3", lambda value: 0 <= value <= 3)


def parse_hints(p: Parser) -> tuple[bool, int, bool]:
    """Whether the element will be written, how long it is worth keeping, and whether it goes to the data cache."""
    p.expect(",")
    access = p.keyword()
    for token in ",", "locality", "<":
        p.expect(token)
    locality = I32.decode(I32.parse(p))
    for token in ">", ",":
        p.expect(token)
    cache = p.keyword()
    if access not in ("read", "write"):
        raise p.error("rw specifier has to be 'read' or 'write'", p.op_start)
    if cache not in ("data", "instr"):
        raise p.error("cache type has to be 'data' or 'instr'", p.op_start)
    return access == "write", locality, cache == "data"


def print_hints(p: Printer, op: Op, is_write: bool, locality: int, is_data_cache: bool) -> None:
    access = "write" if is_write else "read"
    cache = "data" if is_data_cache else "instr"
    p.write(f", {access}, locality<{locality}>, {cache}")
