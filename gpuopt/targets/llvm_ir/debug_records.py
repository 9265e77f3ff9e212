"""The rule for the debug intrinsics, which LLVM IR writes as records between instructions."""

from __future__ import annotations

from gpuopt.dialects.llvm.ops.debug_intrinsics import DbgDeclare, DbgLabel, DbgValue
from gpuopt.ir import Rules
from gpuopt.targets.llvm_ir.body import BodyWriter
from gpuopt.targets.llvm_ir.spelling import listed

rules = Rules()


@rules.on(DbgValue, DbgLabel)
def debug_record(op: DbgValue | DbgLabel, w: BodyWriter) -> None:
    """LLVM has no record without a location."""
    debug = w.module.debug
    place = debug.location(op.loc, w.subprogram)
    if place and isinstance(op, DbgLabel):
        w.lines.append(f"    #dbg_label({debug.node(op.label)}, {place})")
    elif place and isinstance(op, DbgValue):
        parts = w[op.value], debug.node(op.var_info), debug.node(op.location_expr), place
        w.lines.append(f"    #dbg_{'declare' if isinstance(op, DbgDeclare) else 'value'}({listed(parts)})")
