"""Finds where a tensor's array may be changed in place, so that a loop of insertions does not copy it in each lap.

A value *owns* its array if no other live value has it: the result of an insertion does, and so does what a loop
carries if each lap hands on such a value. The loop starts with a copy, unless it is handed one too.
"""

from __future__ import annotations

from gpuopt.analysis.flow import owner_of
from gpuopt.ir import Op, Value

_INSERTIONS = "tensor.insert", "tensor.insert_slice", "vector.transfer_write"
# Their results never share an operand's array. Nor do those of linalg.
_READERS = "tensor.extract", "tensor.extract_slice", "tensor.dim", "vector.transfer_read"
_LOOPS = "scf.for", "affine.for"
_RUN_ONCE = "scf.if", "affine.if", "vector.mask"


def _is_over_by(reader: Op, last: Op) -> bool:
    """Whether `reader` is done with a value when `last` takes it, or cannot run if that does."""
    for outer in (last, *last.ancestors()):
        for other in (reader, *reader.ancestors()):
            if other is outer:
                return outer.name in _RUN_ONCE and outer is not last and outer is not reader
            if other.parent is outer.parent:
                return other.is_before(outer) and (reader.name in _READERS or reader.dialect == "linalg")
    return False


def _is_last_use(value: Value, user: Op) -> bool:
    outer = user
    while outer.parent is not value.block:
        parent = outer.parent_op
        if parent is None or parent.name not in _RUN_ONCE:
            return False
        outer = parent
    return user.operands.count(value) == 1 and all(other is user or _is_over_by(other, user) for other in value.users)


def is_own(value: Value) -> bool:
    pending, assumed = [value], set[Value]()
    while pending:
        value = pending.pop()
        assert value.block
        op = owner_of(value)
        if value in assumed or (op and op.name in _INSERTIONS):
            continue
        if op is None or op.name not in _LOOPS + _RUN_ONCE:
            return False
        assumed.add(value)
        number = value.index if value.op else value.index - 1
        for end in [region.entry.ops[-1] for region in op.regions]:
            if not _is_last_use(end.operands[number], end):
                return False
            pending.append(end.operands[number])
    return True


def is_handed_over(value: Value, user: Op) -> bool:
    """Whether `user` may change the value's array."""
    return _is_last_use(value, user) and is_own(value)
