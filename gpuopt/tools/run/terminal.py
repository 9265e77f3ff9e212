"""What the user of gpuopt-run sees while a program runs."""

from __future__ import annotations

import sys
import time
from typing import TYPE_CHECKING

from gpuopt.driver.command import is_output_abandoned
from gpuopt.driver.messages import Reporter, printable
from gpuopt.ir import CompileError, Diagnostic
from gpuopt.ir.strings import to_bytes

if TYPE_CHECKING:
    from rich.progress import Progress

_PATIENCE = 1.0  # seconds that a launch may take before its progress is shown


class Terminal:
    """Shows what the program prints, its warnings, and a bar during a long launch."""

    def __init__(self, reporter: Reporter) -> None:
        self.reporter = reporter
        self.bar: Progress | None = None
        self.started: float | None = None

    def write(self, text: str) -> None:
        if text:
            self.clear()
            is_terminal = sys.stdout.isatty()
            sys.stdout.buffer.write(to_bytes(printable(text) if is_terminal else text))
            if is_terminal:
                sys.stdout.buffer.flush()
            if is_output_abandoned():  # the program may print for ever, and what has not run is not checked
                raise CompileError("the program was stopped before its end: standard output is closed")

    def warn(self, diagnostic: Diagnostic) -> None:
        self.clear()
        sys.stdout.buffer.flush()
        self.reporter(diagnostic)

    def progress(self, done: int, blocks: int) -> None:
        self.started = self.started or time.monotonic()
        if done == blocks:
            self.started = None
            self.clear()
        elif self.bar:
            self.bar.update(self.bar.task_ids[0], completed=done)
        elif time.monotonic() - self.started > _PATIENCE:
            from rich.console import Console
            from rich.progress import Progress

            self.bar = Progress(
                console=Console(stderr=True), transient=True, redirect_stdout=False, redirect_stderr=False
            )
            self.bar.add_task(f"running {blocks} blocks", total=blocks, completed=done)
            self.bar.start()

    def clear(self) -> None:
        if self.bar:
            self.bar.stop()
            self.bar = None
