"""`gpuopt-run --check-pipeline`: finds the first pass that changes what a program does."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import zip_longest

from gpuopt.ir import UNKNOWN, CompileError, Diagnostic, Op, quote, report
from gpuopt.ir.diagnostics import handling_diagnostics
from gpuopt.passes.manager import PassManager
from gpuopt.passes.pipeline import Pipeline, Step
from gpuopt.simulator import Unsupported


def _one_pass_each(pipeline: Pipeline) -> Iterator[Pipeline]:
    """So that a nested pass has run on all its ops before the program is run again."""
    for item in pipeline.items:
        for inner in [item] if isinstance(item, Step) else _one_pass_each(item):
            single = Pipeline(pipeline.anchor)
            single.items.append(inner)
            yield single


def _first_difference(before: str, after: str) -> str:
    pairs = enumerate(zip_longest(before.splitlines(True), after.splitlines(True)), 1)
    number, lines = next((number, pair) for number, pair in pairs if pair[0] != pair[1])
    was, now = ("missing" if line is None else quote(line.removesuffix("\n")) for line in lines)
    return f"line {number} was {was}, and is now {now}"


def check_pipeline(module: Op, pipeline: Pipeline, expected: str, run: Callable[[Op], str]) -> None:
    """Run the passes on `module`. After each, `run` must give the output `expected`, as it did before them."""
    stages = list(_one_pass_each(pipeline))
    for done, stage in enumerate(stages):
        title = f"pass '{stage.steps()[0].definition.name}' ({done + 1} of {len(stages)})"
        try:
            PassManager().run(stage, module)
        except CompileError as error:
            raise error.note(UNKNOWN, f"{title} failed") from None
        try:
            with handling_diagnostics(lambda warning: None):  # the first run has given those of the program
                output = run(module)
        except Unsupported as unknown:
            message = f"checked {done} of {len(stages)} passes: after {title}, {unknown.diagnostics[0].message}"
            report(Diagnostic("warning", unknown.diagnostics[0].loc, message, is_hint=True))
            return
        except CompileError as fault:
            raise CompileError(f"{title} brings in a fault").followed_by(fault) from None
        if output != expected:
            raise CompileError(f"{title} changes the output: {_first_difference(expected, output)}")
    report(Diagnostic("remark", UNKNOWN, f"checked {len(stages)} of {len(stages)} passes: none changes the output"))
