"""The pass that repeats a pipeline."""

from __future__ import annotations

from gpuopt.ir import CompileError, Diagnostic, Op, report
from gpuopt.passes.manager import run_within_pass
from gpuopt.passes.pipeline import parse_pipeline


def composite_fixed_point_pass(
    root: Op, *, max_iterations: int = 10, name: str = "CompositeFixedPointPass", pipeline: str = ""
) -> None:
    """Run a pipeline again and again, until it changes nothing.

        gpuopt -composite-fixed-point-pass='pipeline=canonicalize,cse'

    max-iterations: how often to run it again after the first time, before giving up with a warning.
    name: what the warning calls it.
    pipeline: the passes, as within the parentheses of --pass-pipeline.
    """
    if max_iterations <= 0:
        raise CompileError(f"Invalid maxIterations value: {max_iterations}")
    steps, before = parse_pipeline(f"any({pipeline})"), _snapshot(root)
    for _ in range(max_iterations):
        run_within_pass(steps, root)
        after = _snapshot(root)
        if after == before:
            return
        before = after
    run_within_pass(steps, root)
    report(Diagnostic("warning", root.loc, f'Composite pass "{name}"+ didn\'t converge in {max_iterations} iterations'))


def _snapshot(root: Op) -> list[object]:
    """It differs from an earlier one if anything but a location has changed."""
    parts: list[object] = []
    for op in root.walk():
        args = [(block, block.arg_types, *block.args) for region in op.regions for block in region.blocks]
        attrs = op.property_attrs, op.discardable
        parts.append((op, op.parent, attrs, op.result_types, tuple(op.operands), op.successors, args))
    return parts
