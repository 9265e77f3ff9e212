"""Gives a copy to each operand that is not in place. After that, all operands are."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from gpuopt.dialects import tensor
from gpuopt.interfaces.bufferization import Operand
from gpuopt.ir import Listener, Op, TensorType, Value
from gpuopt.passes.bufferize.facts import TensorFacts
from gpuopt.passes.bufferize.rewriter import Bufferizer


def insert_copies(roots: Iterable[Op], facts: TensorFacts, listener: Listener | None = None) -> None:
    rw = Bufferizer(facts, listener)
    facts.forget()
    for root in roots:
        for op in facts.ops_in[root]:
            model = facts.model(op)
            if (copied := facts.to_copy(op)) and model.copies_operands():
                rw.loc = op.loc
                _copy_operands(copied, rw)
            model.insert_copies(rw)
        if rw.inserted:
            del facts.ops_in[root], rw.inserted[:]


def _copy_operands(operands: Sequence[Operand], rw: Bufferizer) -> None:
    facts = rw.facts
    plans = [
        (each, _only_view(each, facts), facts.needs_elements(each) and not facts.is_undefined(each))
        for each in operands
    ]
    for operand, view, keeps_elements in plans:
        op = operand.op
        if not isinstance(operand.value.type, TensorType):
            raise op.plain_error("copying of unranked tensors is not implemented")
        if view is None:
            op.set_operand(operand.number, rw.move_before(op).new_tensor(operand.value, keeps_elements))
            rw.changed(op)
        else:
            copy = rw.move_after(op).new_tensor(view, keeps_elements)
            for use in view.uses:
                if use.op is not copy.op and not isinstance(use.op, tensor.Dim):  # which may give the copy's sizes
                    use.op.set_operand(use.index, copy)
                    rw.changed(use.op)


def _only_view(operand: Operand, facts: TensorFacts) -> Value | None:
    """The result, if the op only takes a view of the operand. It is better to copy that, as it may be smaller."""
    model = facts.model(operand.op)
    aliases = model.aliases(operand.number)
    if len(aliases) != 1 or model.writes(operand.number):
        return None
    view = aliases[0][0]
    is_view = view.op is operand.op and isinstance(view.type, TensorType) and len(model.sources(view)) == 1
    return view if is_view else None
