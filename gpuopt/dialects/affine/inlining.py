"""Inlining must leave each dimension and each symbol of an affine op valid."""

from __future__ import annotations

from gpuopt.dialects import affine
from gpuopt.dialects.affine.operands import is_dim, is_symbol, scope_of
from gpuopt.interfaces.calls import CallLike
from gpuopt.interfaces.effects import is_effect_free
from gpuopt.interfaces.functions import Function
from gpuopt.interfaces.inlining import INLINING, Inlining
from gpuopt.interfaces.memory import MemoryAccess
from gpuopt.ir import AFFINE_SCOPE, CONSTANT, AffineMap, Op, Region


@INLINING.on(*[kind for kind in affine.DIALECT.declarations().values() if isinstance(kind, type)])
class AffineInlining(Inlining):
    def why_not_move(self, op: Op, region: Region) -> str | None:
        holder = region.parent
        if holder is None or holder.traits & AFFINE_SCOPE or holder.dialect == "affine":
            return None
        return f"it holds an '{op.name}' that would be in a '{holder.name}'"

    def why_not_into(self, holder: Op, call: CallLike, callee: Function) -> str | None:
        for op in callee.body.entry.ops:
            is_affine = op.dialect == "affine" and isinstance(op, MemoryAccess | affine.Apply | affine.Min | affine.Max)
            if op.regions or not (is_affine or is_effect_free(op)):
                return f"its '{op.name}' cannot be inlined into an '{holder.name}'"
            if is_affine and not _stays_valid(op, call):
                return f"an index of its '{op.name}' would be no valid dimension or symbol in the '{holder.name}'"
        return None


def _stays_valid(op: Op, call: CallLike) -> bool:
    """For an op at the top of the callee, where any index is a symbol."""
    map, scope = op.get_attr("map"), scope_of(call)
    assert isinstance(map, AffineMap)
    for position, value in enumerate(op.operands[len(op.operands) - map.num_inputs :]):
        is_valid = is_dim if position < map.num_dims else is_symbol
        if value.op is None:
            if not is_valid(call.call_arguments[value.index], scope):
                return False
        elif (not value.op.traits & CONSTANT and isinstance(op, MemoryAccess)) or (
            not value.op.traits & CONSTANT and position >= map.num_dims
        ):
            return False
    return True
