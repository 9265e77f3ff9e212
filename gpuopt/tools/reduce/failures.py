"""Trying a candidate, and telling one failure from another, so that a reduction does not slip to a different one."""

from __future__ import annotations

import contextlib
import os
import re
import signal
import subprocess
import tempfile
from collections.abc import Sequence
from typing import NamedTuple

from gpuopt.api import parse
from gpuopt.driver.files import write_output
from gpuopt.interfaces.functions import Function
from gpuopt.ir import CompileError, Op, handling_diagnostics
from gpuopt.ir.strings import from_bytes
from gpuopt.ir.symbols import lookup
from gpuopt.passes.pipeline import Pipeline

PLACEHOLDER = "{}"
_MOST_OUTPUT = 1 << 26  # bytes that are read of each stream
_ERROR = re.compile(r"^(?:.*?(?:error|fatal|panic|assertion\b.*failed)(?::|\.?$)).*", re.IGNORECASE | re.MULTILINE)
_INCIDENTAL = re.compile(r"%[\w$.#-]+|0x[0-9a-fA-F]+|-?\b\d+")  # names of values, addresses, lines and counts


class Failure(NamedTuple):
    kind: str  # the same for two runs that fail in the same way
    description: str


class NoFailure(CompileError):
    """Its message says why."""


def _error_line(output: str) -> str:
    """The first that says it is one. A traceback's source lines are indented, and those of a diagnostic follow it."""
    lines = (line for line in output.splitlines() if not line.startswith((" ", "\t")))
    return next((line for line in lines if _ERROR.match(line[:1000])), "")


class Command:
    """Runs with the candidate's path in place of `{}`, or else as its last argument."""

    def __init__(self, words: Sequence[str], path: str, pattern: re.Pattern[str] | None) -> None:
        has_place = any(PLACEHOLDER in word for word in words)
        self.words = [word.replace(PLACEHOLDER, path) for word in words] if has_place else [*words, path]
        self.path = path
        self.pattern = pattern

    def _run(self, timeout: float | None) -> tuple[int | None, str, str]:
        """The exit status, which is None if time ran out, then standard error and standard output."""
        # Files, since a pipe stays open for as long as any process that the command has left behind.
        with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
            try:
                process = subprocess.Popen(
                    self.words, stdin=subprocess.DEVNULL, stdout=out, stderr=err, start_new_session=True
                )
            except OSError as error:
                raise CompileError(f"cannot run '{self.words[0]}': {error.strerror}") from None
            try:
                status = process.wait(timeout)
            except subprocess.TimeoutExpired:
                status = None
            finally:
                _end(process)
            out.seek(0)
            err.seek(0)
            return status, from_bytes(err.read(_MOST_OUTPUT)), from_bytes(out.read(_MOST_OUTPUT))

    def __call__(self, text: str, timeout: float | None) -> Failure:
        write_output(self.path, text)
        status, errors, output = self._run(timeout)
        if status is None:
            ending = "a timeout"
        elif status < 0:
            ending = f"signal {-status}"
        else:
            ending = f"exit status {status}"
        if self.pattern:
            if not (self.pattern.search(errors) or self.pattern.search(output)):
                raise NoFailure(f"the command ends with {ending}, and prints nothing that --match finds")
            return Failure(ending, f"{ending}, and output that matches '{self.pattern.pattern}'")
        if status == 0:
            raise NoFailure("the command does not fail on the input, as gpuopt prints it")
        line = (_error_line(errors) or _error_line(output)).replace(self.path, os.path.basename(self.path))
        return Failure(ending + _INCIDENTAL.sub("", line), ending + (line and f", and: {line}"))


def _end(process: subprocess.Popen[bytes]) -> None:
    """With all that it has started."""
    if os.name == "posix":
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    process.kill()
    process.wait()


class Miscompilation:
    """The program runs without a fault, and one pass changes what it does, or does not end."""

    def __init__(self, pipeline: Pipeline, entry: str, name: str) -> None:
        self.pipeline = pipeline
        self.entry = entry
        self.name = name

    def __call__(self, text: str, timeout: float | None) -> Failure:
        from gpuopt.simulator import Program
        from gpuopt.simulator.comparison import Outcome, check_passes, first_run
        from gpuopt.simulator.faults import EndlessPass, Miscompile

        def run(module: Op) -> Outcome:
            program = Program(module, timeout=timeout)
            function = lookup(program.code, self.entry)
            if isinstance(function, Function) and function.function_type.inputs:
                raise function.plain_error(f"@{self.entry} takes arguments, so it cannot be the entry")
            found = program.call(self.entry)
            return Outcome(program.output, found)

        try:
            with handling_diagnostics(lambda diagnostic: None):
                module = parse(text, self.name, allow_unregistered=True)
                check_passes(module, self.pipeline, run, first_run(module, run), timeout=timeout)
        except Miscompile as found:
            blame, *faults = [each.message for each in found.diagnostics]
            kind = blame.partition(" changes ")[0] + "".join([fault.partition(":")[0] for fault in faults])
            return Failure(kind, ": ".join([blame, *faults]))
        except EndlessPass as found:
            message = found.diagnostics[0].message
            return Failure(message, message)
        except CompileError as error:
            raise NoFailure("the pipeline cannot be checked on the input").followed_by(error) from None
        raise NoFailure("the pipeline does not change what the program does")
