"""Lowers calls. Those of intrinsic procedures become ops where a GPU has no library to call."""

from __future__ import annotations

import re
from collections.abc import Sequence

from gpuopt.dialects import fir, func
from gpuopt.interfaces.functions import Function
from gpuopt.ir import Decline, Rules, Value
from gpuopt.passes.cuf.layout import lowered
from gpuopt.passes.cuf.to_gpu import assignments, intrinsics, printing, transformations
from gpuopt.passes.cuf.to_gpu.expansions import external_call
from gpuopt.passes.cuf.to_gpu.lowering import Lowering

rules = Rules()
_EXPANSIONS = [
    *intrinsics.expansions.entries,
    *assignments.expansions.entries,
    *transformations.expansions.entries,
    *printing.expansions.entries,
]


@rules.on(fir.Call, func.Call)
def _call(op: fir.Call | func.Call, lw: Lowering) -> Sequence[Value] | Value | None:
    if op.callee is None:
        raise Decline("it calls a dummy procedure or a procedure pointer")
    name = op.callee if isinstance(op.callee, str) else op.callee.leaf
    callee = lw.side.find(name)
    if isinstance(callee, Function) and not callee.is_declaration:
        lw.side.want(callee)
        return lw.insert(func.Call(name, lw.all(op.operands), list(map(lowered, op.result_types)))).results
    for pattern, applies, expand in _EXPANSIONS:
        if applies(lw.side) and (match := re.fullmatch(pattern, name)):
            return expand(op, match, lw)
    if lw.side.is_device and name.startswith("_Fortran") and not lw.side.is_for_simulator:
        raise Decline(f"@{name} of Flang's runtime cannot be called on the device")
    return external_call(op, name, lw)
