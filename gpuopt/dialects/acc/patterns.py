"""The acc dialect's canonicalization patterns."""

from __future__ import annotations

from gpuopt.dialects import acc
from gpuopt.interfaces.flow import inline_body
from gpuopt.ir import Op, Rewriter, Rules

patterns = Rules()


@patterns.on(acc.Transfer, acc.Update, acc.HostData)
def constant_condition(op: acc.Transfer | acc.Update | acc.HostData, rw: Rewriter) -> bool | None:
    if op.condition is None or op.condition.const is None:
        return None
    if op.condition.const:
        op.condition = None
        rw.changed(op)
        return True
    if isinstance(op, acc.HostData):
        # Its region still runs, on the host's addresses.
        users = [user for value in op.data for user in value.users if user is not op]
        if not op.region.has_one_block or any(map(op.contains, users)):
            return None
        inline_body(rw, op.region, op)
    rw.erase(op)
    return True


@patterns.on(acc.AtomicUpdate)
def update_that_computes_nothing(op: acc.AtomicUpdate, rw: Rewriter) -> Op | bool | None:
    body = op.region.entry
    if len(body.ops) > 1 or isinstance(op.parent_op, acc.AtomicCapture):
        return None
    [value] = body.ops[0].operands
    if value is not body.args[0]:
        return acc.AtomicWrite(op.x, value, op.condition)
    rw.erase(op)
    return True
