"""Replaces ops on tensors with ops on buffers, with every operand in place."""

from __future__ import annotations

from gpuopt.dialects.bufferization.casts import cast_or_copy
from gpuopt.dialects.bufferization.ops import ToBuffer, ToTensor
from gpuopt.interfaces.bufferization import Model
from gpuopt.interfaces.effects import is_effect_free
from gpuopt.ir import ELEMENTWISE, CompileError, Op
from gpuopt.passes.bufferize.analysis import verify_block_counts
from gpuopt.passes.bufferize.buffer_types import verify_element
from gpuopt.passes.bufferize.facts import Opaque, has_tensors
from gpuopt.passes.bufferize.rewriter import Bufferizer


def convert(root: Op, rw: Bufferizer) -> None:
    facts = rw.facts
    ops = facts.ops_in[root]
    del facts.ops_in[root]
    to_buffers = [op for op in ops if isinstance(op, ToBuffer)]
    to_tensors = [op for op in ops if isinstance(op, ToTensor)]
    for op in ops:  # which grows
        if op.is_erased or isinstance(model := facts.model(op), Opaque):
            continue
        convert_op(model, rw)
        for new in rw.inserted:
            if isinstance(new, ToTensor):
                to_tensors.append(new)
            elif isinstance(new, ToBuffer):
                to_buffers.append(new)
            elif has_tensors(new):
                ops.append(new)
        del rw.inserted[:]
    for to_buffer in to_buffers:
        _bypass_tensor(to_buffer, rw)
    for to_tensor in to_tensors:
        if to_tensor.is_unused and root.contains(to_tensor) and not to_tensor.is_erased:
            rw.erase(to_tensor)
    if not facts.options.allow_unknown_ops:
        for op in ops:
            if not op.is_erased and facts.is_allowed(op):
                _verify_converted(op)


def convert_op(model: Model, rw: Bufferizer) -> None:
    op = model.op
    verify_block_counts(model)
    for value in op.results:
        verify_element(value.type, op)
    if op.parent is not None:
        rw.move_before(op)
    else:
        rw.move_to_start(op.regions[0].entry)
    rw.loc = op.loc
    try:
        replacement = model.bufferize(rw)
    except CompileError as error:
        raise error.followed_by(op.plain_error("failed to bufferize op")) from None
    if replacement is not None:
        rw.replace_by_buffers(op, replacement)


def _bypass_tensor(op: ToBuffer, rw: Bufferizer) -> None:
    first = op.tensor.op
    if not op.is_erased and isinstance(first, ToTensor):
        rw.build_at(op)
        if buffer := cast_or_copy(rw, first.buffer, op.out.type, rw.options.alignment):
            rw.replace(op, buffer)


def _verify_converted(op: Op) -> None:
    if isinstance(op, (ToTensor, ToBuffer)) or not has_tensors(op):
        return
    if op.is_unused and is_effect_free(op):
        return
    error = op.plain_error("op was not bufferized")
    if op.traits & ELEMENTWISE:
        raise error.hint(op.loc, "run -convert-elementwise-to-linalg first")
    raise error.hint(op.loc, f"'{op.name}' has no form on buffers; lower it first, or keep it with allow-unknown-ops")
