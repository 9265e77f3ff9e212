"""How an op's properties are stored: one rule, from its declaration, and tables of the exceptions.

Attributes come first, in the order of their keys. One that may be absent, or has a default, says whether it is there.
The few properties that MLIR does not hold as attributes follow, and then the sizes of the segments.
"""

from __future__ import annotations

from functools import cache
from typing import NamedTuple

from gpuopt.bytecode import layout
from gpuopt.ir.declare.declaration import SEGMENT_KEYS
from gpuopt.ir.declare.fields import ROLES
from gpuopt.ir.registry import find_dialect

REQUIRED, OPTIONAL, NUMBER, FLAG, SEGMENTS = range(5)
_RANKS = {REQUIRED: 0, OPTIONAL: 0, NUMBER: 1, FLAG: 2, SEGMENTS: 3}

# By dialect and key, or by op and key.
_EXCEPTIONS = {
    "affine.linearize_index disjoint": FLAG,
    "llvm noWrapFlags": NUMBER,
    "llvm op_bundle_sizes": REQUIRED,
    "llvm overflowFlags": NUMBER,
}
# Ops that pass through, and that may have properties which are no attributes to MLIR.
UNKNOWABLE_DIALECTS = "ptr", "test"


class Stored(NamedTuple):
    key: str
    slot: int  # among the op's properties
    how: int
    segments: int = 0


@cache
def stored_properties(name: str, version: int) -> list[Stored] | None:
    """None for an op that passes through, and for a plugin's."""
    dialect = find_dialect(name.partition(".")[0])
    kind = dialect and dialect.find_op(name)
    if not dialect or not kind:
        return None
    declaration = kind.declaration
    counts = {SEGMENT_KEYS[ROLES[role]]: len(declaration.by_role[role]) for role in declaration.segmented}
    fields = {field.key: field for field in declaration.props}
    found = []
    for slot, key in enumerate(declaration.keys):
        if key in counts:
            how = SEGMENTS if version >= layout.SPARSE_SEGMENTS else REQUIRED
        else:
            usual = REQUIRED if fields[key].arity == "one" and fields[key].default is None else OPTIONAL
            how = _EXCEPTIONS.get(f"{name} {key}", _EXCEPTIONS.get(f"{dialect.name} {key}", usual))
        found.append(Stored(key, slot, how, counts.get(key, 0)))
    return sorted(found, key=lambda stored: _RANKS[stored.how])
