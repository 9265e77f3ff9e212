"""The body of an `async.execute` is one block, so a loop or a conditional in it cannot become branches there."""

from __future__ import annotations

from gpuopt.analysis.affine.facts import is_inside
from gpuopt.dialects import async_, gpu
from gpuopt.ir import Op, Rewriter
from gpuopt.passes.loops.outline import outline


def outline_async_control_flow(scope: Op) -> None:
    """Move each such op to a private function, and call that."""
    rw = Rewriter()
    for execute in scope.find(async_.Execute):
        for op in [each for each in execute.regions[0].entry.ops if each.regions and each.dialect == "scf"]:
            passed = [value for each in op.walk() for value in each.operands if not is_inside(value, op)]
            if any([isinstance(value.type, gpu.AsyncTokenType) for value in (*passed, *op.results)]):
                reason = "the body of an 'async.execute' cannot hold branches, and a GPU token keeps this op in it"
                raise op.error(f"cannot be lowered: {reason}; make and wait for its tokens inside it")
            function, _ = outline(rw, op, "async_body")
            function.sym_visibility = "private"
