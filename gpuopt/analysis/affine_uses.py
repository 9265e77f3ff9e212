"""Whether affine ops rely on how an index is defined."""

from __future__ import annotations

from gpuopt.ir import PURE, Value, index


def feeds_affine_op(value: Value) -> bool:
    """Whether it is an operand of an affine op, or one is computed from it.

    Such an index is valid only at the top of its function or launch, or if it is computed from valid indices alone.
    """
    pending, seen = [value] if value.type is index else [], {value}
    while pending:
        for user in pending.pop().users:
            if user.traits & PURE:
                following = [each for each in user.results if each.type is index and each not in seen]
                pending += following
                seen.update(following)
            elif user.dialect == "affine":
                return True
    return False
