"""The region with which a reduction combines two values."""

from __future__ import annotations

import math

from gpuopt.dialects import arith
from gpuopt.interfaces.flow import last_op
from gpuopt.ir import Builder, IntegerAttr, Op, Region, Value, ValueMap

_FLOAT_IDENTITIES: dict[type[Op], float] = {
    arith.AddF: 0.0,
    arith.MulF: 1.0,
    arith.MaximumF: -math.inf,
    arith.MinimumF: math.inf,
}
_INTEGER_IDENTITIES: dict[type[Op], int] = {
    arith.AddI: 0,
    arith.OrI: 0,
    arith.XOrI: 0,
    arith.MaxUI: 0,
    arith.MulI: 1,
    arith.AndI: -1,
    arith.MinUI: -1,
}


def apply_combiner(b: Builder, combiner: Region, first: Value, second: Value) -> Value:
    """Insert a copy of the combiner's one block, on these two values."""
    copies: ValueMap = dict(zip(combiner.args, (first, second), strict=True))
    for op in combiner.entry.ops[:-1]:
        b.clone(op, copies)
    (combined,) = last_op(combiner).operands
    found: Value = copies.get(combined, combined)
    return found


def is_identity(value: Value, combiner: Region) -> bool:
    """Whether combining with `value` is known to change nothing."""
    *steps, end = combiner.entry.ops
    if len(steps) != 1 or set(steps[0].operands) != set(combiner.args) or end.operands != list(steps[0].results):
        return False
    kind, attr = type(steps[0]), value.const_attr
    if not isinstance(attr, IntegerAttr):
        return value.const is not None and value.const == _FLOAT_IDENTITIES.get(kind)
    least = -(2**attr.type.width // 2)
    identities = {**_INTEGER_IDENTITIES, arith.MaxSI: least, arith.MinSI: -least - 1}
    return attr.signed == identities.get(kind)
