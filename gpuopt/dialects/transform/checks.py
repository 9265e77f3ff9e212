"""Checks the attributes called `transform.x`."""

from __future__ import annotations

import graphlib

from gpuopt.ir import SYMBOL_TABLE, UNIT, Attribute, Op, StringAttr, SymbolRef
from gpuopt.ir.symbols import lookup

_FLAGS = "transform.consumed", "transform.readonly", "transform.silence_tracking_failures"


def verify_attribute(op: Op, name: str, attr: Attribute) -> None:
    if name == "transform.with_named_sequence":
        if not op.traits & SYMBOL_TABLE:
            raise op.plain_error(f'"{name}" attribute can only be attached to operations with symbol tables')
        _verify_no_recursion(op)
    elif name == "transform.target_tag":
        if not isinstance(attr, StringAttr):
            raise op.plain_error(f'"{name}" attribute must be a string')
    elif name not in _FLAGS:
        raise op.plain_error(f'unknown attribute: "{name}"')
    elif attr is not UNIT:
        raise op.plain_error(f'"{name}" must be a unit attribute')


def _included_by(sequence: Op) -> list[Op]:
    targets = [op.get_attr("target") for op in sequence.walk() if op.name == "transform.include"]
    found = [lookup(sequence, target) for target in targets if isinstance(target, SymbolRef)]
    return [each for each in found if each is not None]


def _verify_no_recursion(table: Op) -> None:
    ops = [op for block in table.regions[0].blocks for op in block.ops]
    includes = {op: _included_by(op) for op in ops if op.name == "transform.named_sequence"}
    try:
        graphlib.TopologicalSorter(includes).prepare()
    except graphlib.CycleError as cycle:
        first, *others = cycle.args[1][1:]
        error = first.plain_error("recursion not allowed in named sequences")
        for other in others:
            error.note(other.loc, "operation on recursion stack")
        raise error from None
