"""Which accesses only carry vectors from one place in memory to another, and so may carry what nothing has written.

Vectorizing makes such accesses of a `linalg.copy` or a `tensor.pad`, whose elements need not all have a value.
"""

from __future__ import annotations

from gpuopt.ir import READ, WRITE, Op, Value, VectorType

_SHAPING = "extract insert extract_strided_slice insert_strided_slice shape_cast transpose broadcast shuffle"
_MOVING = {
    *[f"vector.{name}" for name in _SHAPING.split()],
    "llvm.extractvalue",
    "llvm.insertvalue",
    "llvm.shufflevector",
}
_MASKED = {"llvm.intr.masked.load": READ, "llvm.intr.masked.store": WRITE}  # which declare no effects


def _has_effect(op: Op, wanted: int) -> bool:
    return _MASKED.get(op.name) == wanted or any([kind == wanted for kind, _ in op.effects() or ()])


def reads_to_copy(op: Op) -> bool:
    """Whether it gives a vector that is stored, and not computed with."""
    pending: list[Value] = [value for value in op.results if isinstance(value.type, VectorType)]
    seen, is_stored = set(pending), False
    while pending:
        for user in pending.pop().users:
            if _has_effect(user, WRITE):
                is_stored = True
            elif user.name not in _MOVING:
                return False
            elif user.result not in seen:
                seen.add(user.result)
                pending.append(user.result)
    return is_stored


def writes_a_copy(op: Op) -> bool:
    """Whether it stores a vector that was made of vectors from memory, with no computation."""
    stored = getattr(op, "value_to_store", op.operands[0])
    pending = [stored] if isinstance(stored.type, VectorType) else []
    seen, is_loaded = set(pending), False
    while pending:
        value = pending.pop()
        if (maker := value.op) is None:
            return False
        if maker.name in _MOVING:
            pending += set(maker.operands) - seen
            seen.update(maker.operands)
        elif isinstance(value.type, VectorType) and _has_effect(maker, READ):
            is_loaded = True
        elif maker.operands:
            return False
    return is_loaded
