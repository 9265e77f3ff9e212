"""Seeing a pipeline at work: IR dumps, diffs, timing, the report and the reproducer."""

from __future__ import annotations

import time
from collections.abc import Callable

from gpuopt.driver.comparison import compare, hunk_spans
from gpuopt.driver.files import write_output
from gpuopt.driver.flags import Options
from gpuopt.driver.messages import Span, printable
from gpuopt.driver.report import Record, report_page
from gpuopt.ir.diagnostics import CompileError
from gpuopt.ir.operation import Op
from gpuopt.ir.strings import quote, symbol_text
from gpuopt.passes.manager import Observer
from gpuopt.passes.pipeline import Pipeline, Step
from gpuopt.passes.registry import find_pass
from gpuopt.printer import print_op

Say = Callable[[list[Span]], None]


def _anchor_text(op: Op) -> str:
    return op.name + (f" {symbol_text(op.symbol_name)}" if op.symbol_name is not None else "")


def _header(what: str, step: Step, suffix: str = "") -> Span:
    return f"// -----// IR {what} {step.definition.title}{suffix} ({step.definition.name}) //----- //\n", "bold"


class Clock(Observer):
    """Adds up wall time by name. It is the innermost observer, so the others' work is not a pass's."""

    def __init__(self) -> None:
        self.began = self.mark = time.perf_counter()
        self.totals: dict[Step | str, float] = {}
        self.last = 0.0

    def lap(self, name: Step | str) -> None:
        now = time.perf_counter()
        self.last, self.mark = now - self.mark, now
        self.totals[name] = self.totals.get(name, 0) + self.last

    def before(self, step: Step, op: Op) -> None:
        self.mark = time.perf_counter()

    def after(self, step: Step, op: Op) -> None:
        self.lap(step)

    def failed(self, step: Step, op: Op, error: CompileError) -> None:
        self.lap(step)

    def table(self) -> str:
        total = time.perf_counter() - self.began
        rows = [(each if isinstance(each, str) else each.definition.title, s) for each, s in self.totals.items()]
        rows += [("Rest", total - sum(self.totals.values())), ("Total", total)]
        rule = "===" + "-" * 73 + "===\n"
        head = f"{rule}{' ' * 25}... Execution time report ...\n{rule}  Total Execution Time: {total:.4f} seconds\n"
        lines = [f"{seconds:10.4f} ({100 * seconds / total:5.1f}%)  {name}\n" for name, seconds in rows]
        return head + "\n  ----Wall Time----  ----Name----\n" + "".join(lines)


class _Dumps(Observer):
    def __init__(self, options: Options, text_of: Callable[..., str], say: Say) -> None:
        self.options = options
        self.text_of = text_of
        self.say = say
        self.ahead, self.behind = (
            {find_pass(name).name for given in names for name in given.split(",")}
            for names in (options.print_before, options.print_after)
        )
        self.fingerprint = ""

    def dump(self, header: Span, op: Op, generic: bool = False) -> None:
        self.say([header, (printable(self.text_of(op, generic=generic)) + "\n" * (1 + (op.parent is None)), "")])

    def before(self, step: Step, op: Op) -> None:
        if self.options.print_before_all or step.definition.name in self.ahead:
            self.dump(_header("Dump Before", step), op)
        if self.options.print_after_change:
            self.fingerprint = print_op(op, generic=True)

    def after(self, step: Step, op: Op) -> None:
        options = self.options
        chosen = step.definition.name in self.behind if self.behind else options.print_after_change
        if options.print_after_failure or not (chosen or options.print_after_all):
            return
        if not options.print_after_change or print_op(op, generic=True) != self.fingerprint:
            self.dump(_header("Dump After", step), op)

    def failed(self, step: Step, op: Op, error: CompileError) -> None:
        if self.options.print_after_failure or self.options.print_after_all or step.definition.name in self.behind:
            self.dump(_header("Dump After", step, " Failed"), op, generic=True)  # it may be half rewritten


class _Changes(Observer):
    """Compares the IR after each pass with a copy from before it."""

    def __init__(self, clock: Clock, say: Say | None) -> None:
        self.clock = clock
        self.say = say
        self.records: list[Record] = []

    def before(self, step: Step, op: Op) -> None:
        self.copy = op.clone()

    def after(self, step: Step, op: Op) -> None:
        hunks = compare(self.copy, op)
        self.records.append(Record(step.definition.name, _anchor_text(op), self.clock.last, hunks, print_op(op), ""))
        if self.say and hunks:
            self.say([_header("Diff After", step), *hunk_spans(hunks), ("\n", "")])

    def failed(self, step: Step, op: Op, error: CompileError) -> None:
        self.records.append(Record(step.definition.name, _anchor_text(op), self.clock.last, [], "", str(error)))


class _Reproducer(Observer):
    def __init__(self, path: str) -> None:
        self.path = path

    def start(self, pipeline: Pipeline, root: Op) -> None:
        stored = {"pipeline": quote(str(pipeline)), "disable_threading": "false", "verify_each": "true"}
        self.text = print_op(root, external_resources={"mlir_reproducer": stored})

    def failed(self, step: Step, op: Op, error: CompileError) -> None:
        write_output(self.path, self.text)
        doing = f"Pipeline failed while executing [`{step.definition.title}` on '{op.name}' operation]"
        error.hint(op.loc, f"{doing}: reproducer generated at `{self.path}`")


class Watch:
    """All the observers that the flags ask for, over one input file."""

    def __init__(self, options: Options, text_of: Callable[..., str], say: Say) -> None:
        self.options = options
        self.say = say
        self.clock = Clock()
        self.changes = _Changes(self.clock, say if options.print_diff else None)
        self.reproducer = _Reproducer(options.reproducer)
        self.inputs: list[str] = []
        self.observers: list[Observer] = [_Dumps(options, text_of, say)]
        self.observers += [self.changes] * bool(options.print_diff or options.html_report)
        self.observers += [self.reproducer] * bool(options.reproducer)
        self.observers.append(self.clock)

    def start(self, pipeline: Pipeline, root: Op) -> None:
        self.clock.lap("Parser")
        if self.options.dump_pipeline:
            self.say([(f"Pass Manager with {len(pipeline.items)} passes:\n{_outline(pipeline, '')}\n\n", "")])
        if self.options.reproducer:
            self.reproducer.start(pipeline, root)
        if self.options.html_report:
            self.inputs.append(print_op(root))

    def finish(self, name: str) -> None:
        if self.options.timing:
            self.say([(self.clock.table(), "")])
        if self.options.html_report:
            write_output(self.options.html_report, report_page(name, "\n".join(self.inputs), self.changes.records))


def _outline(item: Pipeline | Step, indent: str) -> str:
    if isinstance(item, Step):
        return indent + printable(str(item))
    inner = ",\n".join([_outline(each, indent + "  ") for each in item.items])
    return f"{indent}{item.anchor_text}(\n{inner}\n{indent})"
