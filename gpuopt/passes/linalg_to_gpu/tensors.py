"""Gets a program on tensors into the shape from which good kernels come."""

from __future__ import annotations

from collections import Counter

from gpuopt.analysis.call_graph import CallGraph, calls_in
from gpuopt.dialects import arith, bufferization, linalg, tensor
from gpuopt.dialects.linalg.building import filled
from gpuopt.dialects.linalg.reductions import ordered_loops
from gpuopt.dialects.tensor.casts import cast_to
from gpuopt.dialects.tensor.sizes import empty_like
from gpuopt.interfaces.destinations import DestinationStyle
from gpuopt.interfaces.effects import is_effect_free
from gpuopt.interfaces.flow import RegionBranch
from gpuopt.interfaces.functions import Function
from gpuopt.interfaces.inlining import inlining_of
from gpuopt.ir import Builder, Op, Rewriter, TensorType, Value
from gpuopt.ir.symbols import symbol_uses, visibility
from gpuopt.passes.linalg.forms import generalize
from gpuopt.passes.linalg.fusion import fusion_rules
from gpuopt.passes.linalg.rule_sets import has_one_use
from gpuopt.rewrite.greedy import apply_greedily
from gpuopt.rewrite.inlining import inline_call, why_not_inline

_LARGEST_COPIED = 500  # ops, of a function that is inlined in several places


def inline_private_functions(root: Op) -> None:
    """Those that have linalg ops, or are called in the body of one: data goes through the host at every call."""
    uses = Counter([reference.root for _, reference in symbol_uses(root)])
    for group in CallGraph(root).components():
        for call in [call for function in group for call in calls_in(function)]:
            callee = call.resolve()
            if callee is None or callee in group or callee.is_declaration or visibility(callee) != "private":
                continue
            ops, name = callee.walk(), callee.sym_name
            is_wanted = call.enclosing(linalg.Structured) or any(op.dialect == "linalg" for op in ops)
            is_cheap = callee.body.has_one_block and (uses[name] == 1 or len(ops) <= _LARGEST_COPIED)
            if not is_wanted or not is_cheap:
                continue
            if inlining_of(call).is_forbidden(call, callee) or why_not_inline(call, callee):
                continue
            uses.update([reference.root for _, reference in symbol_uses(callee)])
            inline_call(call, callee)
            uses[name] -= 1
            if not uses[name] and callee.parent_op is root:
                callee.erase()


def generalize_all(root: Op) -> None:
    """Fills keep their name, by which other rules know them."""
    rw = Rewriter()
    for op in root.find(linalg.Structured):
        if op.results and not isinstance(op, (linalg.Generic, linalg.Fill)):
            generalize(rw, op)


def _only_moves(op: linalg.Structured) -> bool:
    """Whether it transposes, broadcasts or widens one input, which costs a reader nothing."""
    only_widens = all(isinstance(each, (arith.ExtF, arith.ExtSI, arith.ExtUI)) for each in op.body.ops[:-1])
    return op.num_inputs == 1 and only_widens


def _is_worth_fusing(user: Op, value: Value) -> bool:
    producer = value.op
    if not has_one_use(user, value):
        return False
    if not (isinstance(producer, linalg.Structured) and isinstance(user, linalg.Structured)):
        return True  # one of them is a reshape
    if not is_effect_free(producer):
        return False
    subscripts = user.indexing_maps[user.operands.index(value)].results
    loops = {loop for expr in subscripts for loop in expr.variables}
    reads_once = len(loops) == len(subscripts) == len(user.iterator_types)
    return reads_once or not ordered_loops(user) or _only_moves(producer)


def fuse(root: Op) -> None:
    """Nothing is computed again for each time that a contraction reads it."""
    apply_greedily(root, fusion_rules(_is_worth_fusing), top_down=True)


def give_own_inits(root: Op) -> None:
    """An init that is empty or filled is made right before each op that takes it, so that none is copied."""
    b = Builder()
    for op in root.find(linalg.Structured):
        b.build_at(op)
        for number in op.init_span():
            maker = op.operands[number].op
            if isinstance(maker, tensor.Empty):
                op.set_operand(number, b.clone(maker).result)
            elif isinstance(maker, linalg.Fill):
                (init,) = maker.inits
                empty = b.clone(init.op).result if isinstance(init.op, tensor.Empty) else empty_like(b, init)
                op.set_operand(number, filled(b, maker.value, cast_to(b, empty, init.type)))
    for old in reversed(root.walk()):
        if isinstance(old, (tensor.Empty, linalg.Fill)) and old.results and old.is_unused:
            old.erase()


def isolate_carried(function: Function) -> None:
    """Copy the tensors that go into and come out of a loop or a branch with linalg ops.

    What it carries is then in buffers that only it uses, and those can stay on the device.
    """

    def copied(value: Value) -> Value:
        return b(bufferization.AllocTensor((), value, None, value.type))

    b = Builder()
    for op in [op for op in function.children if isinstance(op, RegionBranch)]:
        if isinstance(op, DestinationStyle) or not op.find(linalg.Structured):
            continue
        b.build_at(op)
        for number, value in enumerate(op.operands):
            if isinstance(value.type, TensorType) and not isinstance(value.op, tensor.Empty):
                op.set_operand(number, copied(value))
        b.move_after(op)
        for result in op.results:
            if isinstance(result.type, TensorType) and result.is_used:
                users = set(result.users)
                result.replace_uses(copied(result), users.__contains__)
