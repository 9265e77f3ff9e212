"""Inlining must leave each dimension and each symbol of an affine op valid."""

from __future__ import annotations

from gpuopt.dialects import affine
from gpuopt.dialects.affine.compose import canonicalize
from gpuopt.dialects.affine.operands import is_dim, is_symbol, scope_of
from gpuopt.dialects.affine.ops.indices import MapOp
from gpuopt.interfaces.calls import CallLike
from gpuopt.interfaces.effects import is_effect_free
from gpuopt.interfaces.functions import Function
from gpuopt.interfaces.inlining import INLINING, Inlining
from gpuopt.interfaces.memory import MemoryAccess
from gpuopt.ir import AFFINE_SCOPE, CONSTANT, AffineMap, Op, Region, Value


@INLINING.on(*filter(None, map(affine.DIALECT.find_op, affine.DIALECT.declarations())))
class AffineInlining(Inlining):
    def why_not_move(self, op: Op, region: Region) -> str | None:
        holder = region.parent
        if holder is None or holder.traits & AFFINE_SCOPE or holder.dialect == "affine":
            return None
        return f"it holds an '{op.name}' that would be in a '{holder.name}'"

    def settle(self, op: Op) -> None:
        """A parameter was a symbol, but what stands for it may only be a dimension."""
        map = op.get_attr("map")
        if isinstance(map, AffineMap) and isinstance(op, (MemoryAccess, MapOp)):
            start = len(op.operands) - map.num_inputs
            if not all([is_symbol(value, scope_of(op)) for value in op.operands[start + map.num_dims :]]):
                map, values = canonicalize(map, op.operands[start:])
                op.set_attr("map", map)
                op.set_operands([*op.operands[:start], *values])

    def why_not_into(self, holder: Op, call: CallLike, callee: Function) -> str | None:
        for op in callee.body.entry.ops:
            if op.dialect == "affine" and isinstance(op, MemoryAccess):
                if not all([_stays_a_dimension(value, call) for value in op.parts[2]]):
                    return f"a subscript of its '{op.name}' would not be affine in the '{holder.name}'"
            elif op.regions or not is_effect_free(op):
                return f"its '{op.name}' cannot be inlined into an '{holder.name}'"
        return None


def _stays_a_dimension(value: Value, call: CallLike) -> bool:
    """For a value at the top of the callee, where any index is one."""
    if value.op is None:
        return is_dim(call.call_arguments[value.index], scope_of(call))
    return bool(value.op.traits & CONSTANT)
