"""`--trace-rules`: what the rules of each pass do, under a header for the pass."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.driver.dumps import header, operation_text
from gpuopt.driver.messages import Say, printable
from gpuopt.ir.diagnostics import CompileError
from gpuopt.ir.operation import Op
from gpuopt.passes.manager import Observer
from gpuopt.passes.pipeline import Step
from gpuopt.rewrite.trace import RuleTrace

_COLOURS = {"-": "red", "+": "green"}


class Tracing(Observer):
    """A pass that applies no rule gets no header."""

    def __init__(self, say: Say) -> None:
        self.say = say
        self.running: list[RuleTrace] = []
        self.speaker: RuleTrace | None = None  # whose header came last

    def before(self, step: Step, op: Op) -> None:
        def tell(heading: str, lines: Sequence[str]) -> None:
            if self.speaker is not trace:
                self.speaker = trace
                self.say([(printable(header("Rewrites In", step, scope=f" ({operation_text(op)})")), "bold")])
            changes = [(f"  {printable(line)}\n", _COLOURS.get(line[0], "")) for line in lines]
            self.say([(printable(heading) + "\n", "bold"), *changes])

        trace = RuleTrace(tell)
        self.running.append(trace)
        trace.__enter__()

    def after(self, step: Step, op: Op) -> None:
        self.running.pop().__exit__()

    def failed(self, step: Step, op: Op, error: CompileError) -> None:
        self.after(step, op)
