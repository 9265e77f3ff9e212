"""Copies cheap computations into the launches that use them."""

from __future__ import annotations

from collections.abc import Container

from gpuopt.dialects import arith, gpu, memref
from gpuopt.ir import CONSTANT, Builder, Op, Value, ValueMap
from gpuopt.passes.gpu.captures import captures, redirect

# Besides constants. Any other choice would give kernels other parameters than mlir-opt does.
_CHEAP = memref.Dim, arith.Select, arith.CmpI


def gpu_launch_sink_index_computations(root: Op) -> None:
    """Copy constants and index computations into each gpu.launch, so that its kernel needs fewer parameters.

    %c4 = arith.constant 4 : index
    gpu.launch ... { use(%c4) }
    // becomes
    gpu.launch ... { %c4 = arith.constant 4 : index
                     use(%c4) }
    """
    for launch in root.find(gpu.Launch):
        captured = captures(launch.walk_post()[:-1])
        verdicts: dict[Op, bool] = {}
        for value in captured:
            if value.op is not None:
                _judge(value.op, captured, verdicts)
        b = Builder().move_to_start(launch.body.entry)
        copies: ValueMap = {}
        for op, sinks in verdicts.items():
            if sinks:
                b.clone(op, copies)
        for value, copy in copies.items():
            redirect(captured.get(value, ()), copy)


def _judge(start: Op, captured: Container[Value], verdicts: dict[Op, bool]) -> None:
    """An op sinks if it is cheap and each operand sinks or is captured anyway. Operands get their verdicts first."""
    stack, seen = [start], {start}  # ops of a graph region may use each other
    while stack:
        op = stack[-1]
        sinks = bool(op.traits & CONSTANT) or isinstance(op, _CHEAP)
        operands = op.operands if sinks else []
        for value in operands:
            if value.op is not None and value.op not in verdicts and value.op not in seen:
                seen.add(value.op)
                stack.append(value.op)
                break
            if not (value in captured or (value.op is not None and verdicts.get(value.op))):
                sinks = False
                break
        if stack[-1] is op:
            verdicts.setdefault(stack.pop(), sinks)
