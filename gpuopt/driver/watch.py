"""Seeing a pipeline at work: IR dumps, diffs, timing, statistics, the report and the reproducer."""

from __future__ import annotations

from collections.abc import Callable

from gpuopt.driver.comparison import compare, hunk_spans
from gpuopt.driver.dumps import Dumps, header
from gpuopt.driver.files import write_output
from gpuopt.driver.flags import Options
from gpuopt.driver.ledger import Ledger
from gpuopt.driver.messages import Say, printable
from gpuopt.driver.report import Record, report_page
from gpuopt.driver.reproducer import CrashReproducer
from gpuopt.ir.diagnostics import CompileError
from gpuopt.ir.operation import Op
from gpuopt.ir.strings import symbol_text
from gpuopt.passes.manager import Observer, Statistic
from gpuopt.passes.pipeline import Pipeline, Step
from gpuopt.printer import print_op


def _anchor_text(op: Op) -> str:
    return op.name + (f" {symbol_text(op.symbol_name)}" if op.symbol_name is not None else "")


class _Changes(Observer):
    """Compares the IR after each pass with a copy from before. A pass's record precedes those of the passes in it."""

    def __init__(self, watch: Watch) -> None:
        self.watch = watch
        self.records: list[Record] = []
        self.running: list[tuple[int, Op]] = []  # the number of each one's record, and the copy

    def before(self, step: Step, op: Op) -> None:
        self.records.append(Record(step.definition.name, len(self.running), _anchor_text(op)))
        self.running.append((len(self.records) - 1, op.clone()))

    def after(self, step: Step, op: Op) -> None:
        (number, copy), options = self.running.pop(), self.watch.options
        hunks, text = compare(copy, op), print_op(op) if options.html_report else ""
        self.records[number] = self.records[number]._replace(seconds=self.watch.last_seconds, hunks=hunks, text=text)
        if options.print_diff and hunks and not step.definition.is_pipeline:
            self.watch.say([(header("Diff After", step), "bold"), *hunk_spans(hunks), ("\n", "")])

    def failed(self, step: Step, op: Op, error: CompileError) -> None:
        number, _ = self.running.pop()
        self.records[number] = self.records[number]._replace(seconds=self.watch.last_seconds, error=str(error))


class Watch(Observer):
    """All that the flags ask to see, over one input file. The clock stands still while the other observers work."""

    def __init__(self, options: Options, text_of: Callable[[Op], str], say: Say) -> None:
        self.options = options
        self.say = say
        self.dumps = Dumps(options, text_of, say)
        self.changes = _Changes(self)
        self.reproducer = CrashReproducer(options)
        self.observers: list[Observer] = [self.dumps]
        if options.print_diff or options.html_report:
            self.observers.append(self.changes)
        if options.trace_rules:
            from gpuopt.driver.tracing import Tracing

            self.observers.append(Tracing(say))
        if options.reproducer:
            self.observers.append(self.reproducer)
        self.inputs: list[str] = []
        self.ledger = Ledger()
        self.last_seconds = 0.0

    def start(self, pipeline: Pipeline, root: Op) -> None:
        self.ledger.end_phase("Parser")
        with self.ledger.paused():
            self.ledger.lay_out(pipeline, self.ledger.root)
            if self.options.dump_pipeline:
                self.say([(f"Pass Manager with {len(pipeline.items)} passes:\n{_outline(pipeline, '')}\n\n", "")])
            if self.options.reproducer:
                self.reproducer.start(pipeline, root)
            if self.options.html_report:
                self.inputs.append(print_op(root))

    def before(self, step: Step, op: Op) -> None:
        with self.ledger.paused():
            for observer in self.observers:
                observer.before(step, op)
        self.ledger.enter(step)

    def after(self, step: Step, op: Op) -> None:
        self.last_seconds = self.ledger.leave()
        with self.ledger.paused():
            for observer in reversed(self.observers):
                observer.after(step, op)

    def failed(self, step: Step, op: Op, error: CompileError) -> None:
        self.last_seconds = self.ledger.leave()
        with self.ledger.paused():
            for observer in reversed(self.observers):
                observer.failed(step, op, error)

    def counted(self, statistic: Statistic, amount: int) -> None:
        self.ledger.count(statistic, amount)

    def finish(self, name: str) -> None:
        options = self.options
        if options.statistics:
            self.say([(printable(self.ledger.statistics_report(options.statistics_display == "list")), "")])
        if options.timing:
            report = self.ledger.timing_report(options.timing_display == "list", options.timing_format == "json")
            self.say([(printable(report), "")])
        if options.html_report:
            write_output(options.html_report, report_page(name, "\n".join(self.inputs), self.changes.records))


def _outline(item: Pipeline | Step, indent: str) -> str:
    if isinstance(item, Step):
        return indent + printable(str(item))
    inner = ",\n".join([_outline(each, indent + "  ") for each in item.items])
    return f"{indent}{item.anchor_text}(\n{inner}\n{indent})"
