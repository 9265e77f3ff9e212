"""Canonical patterns of the loops that carry tensors."""

from __future__ import annotations

from gpuopt.dialects import tensor
from gpuopt.dialects.scf import For, Forall, If
from gpuopt.dialects.tensor.casts import before_forgetting, knows_as_much
from gpuopt.interfaces.destinations import DestinationStyle
from gpuopt.interfaces.flow import last_op, with_result_types
from gpuopt.ir import Rewriter, Rules, Type, Value

patterns = Rules()


def _has_shape_of(value: Value, start: Value, type: Type) -> bool:
    """Whether `value` is sure to be of `type` if `start` is."""
    pending, seen = [value], {start}
    while pending:
        value = pending.pop()
        maker, loop = value.op, value.block and value.block.parent_op
        if value in seen or value.type is type:
            continue
        seen.add(value)
        if isinstance(maker, DestinationStyle):
            pending.append(maker.operands[maker.tied_operand(value)])
        elif isinstance(maker, tensor.Cast):
            pending.append(maker.source)
        elif isinstance(maker, (For, If)):
            pending += [last_op(region).operands[value.index] for region in maker.regions]
            if isinstance(maker, For):
                pending.append(maker.init_args[value.index])
        elif maker is None and isinstance(loop, For):
            pending.append(loop.results[value.index - 1])
        else:
            return False
    return True


def _carry_as(rw: Rewriter, op: For | Forall, sources: dict[int, Value]) -> list[Value]:
    """Start these carried values, by their numbers, from more static tensors. Their users see the old types."""
    count, body, end = len(op.results), op.body, last_op(op.region)
    rw.move_to_start(body)
    for number, source in sources.items():
        old = body.args[number - count]
        new = body.add_arg(source.type, op.loc, old.index)
        op.set_operand(len(op.operands) - count + number, source)
        for use in old.uses:
            if use.op.parent_op is end and use.index == 1:  # the destination of a parallel insert
                use.op.set_operand(1, new)
        rw.replace_uses(old, rw(tensor.Cast(new, old.type)))
        body.args = [arg for arg in body.args if arg is not old]
    if isinstance(op, For):
        for number, source in sources.items():
            end.set_operand(number, rw.move_before(end)(tensor.Cast(end.operands[number], source.type)))
    types = [arg.type for arg in body.args[-count:]]
    results = with_result_types(rw.move_before(op), op, types).results
    pairs = zip(op.results, results, strict=True)
    return [rw(tensor.Cast(new, old.type)) if old.index in sources else new for old, new in pairs]


@patterns.on(For)
def carry_before_cast(op: For, rw: Rewriter) -> list[Value] | None:
    """mlir-opt also does this when the body may yield a tensor of another size."""
    for number, init in enumerate(op.init_args):
        source = before_forgetting(init)
        if source is None or knows_as_much(init.type, source.type) or op.results[number].use_count != 1:
            continue
        if _has_shape_of(last_op(op.region).operands[number], op.iter_args[number], source.type):
            return _carry_as(rw, op, {number: source})
    return None


@patterns.on(Forall, benefit=2)
def share_before_cast(op: Forall, rw: Rewriter) -> list[Value] | None:
    sources = {number: source for number, each in enumerate(op.outputs) if (source := before_forgetting(each))}
    return _carry_as(rw, op, sources) if sources else None
