"""Runs LLVM in a process of its own, since its way to refuse an input is to end the process."""

from __future__ import annotations

import marshal
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from importlib.util import find_spec
from pathlib import Path
from typing import IO, NamedTuple

from gpuopt.dialects import llvm
from gpuopt.ir import CompileError


class Failure(Exception):
    """LLVM's own words for why it gave up."""


class Answer(NamedTuple):
    output: bytes
    externals: list[str]  # the functions and globals that are used and not defined
    warnings: list[str]


class Backend(ExitStack):
    """A context in which one process, started when first needed, serves any number of modules."""

    _worker: tuple[subprocess.Popen[bytes], IO[bytes]] | None = None

    def _start(self) -> tuple[subprocess.Popen[bytes], IO[bytes]]:
        if find_spec("llvmlite") is None:
            raise CompileError("compiling for a GPU needs llvmlite: pip install 'gpuopt[ptx]'")
        log = self.enter_context(tempfile.TemporaryFile("a+b"))  # noqa: SIM115
        # -P keeps the script's folder off the module path.
        command = [sys.executable, "-P", str(Path(__file__).with_name("worker.py"))]
        process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log)
        self.callback(process.communicate)
        self.callback(process.kill)
        return process, log

    def compile(
        self, text: str, target: llvm.DeviceTarget, features: str, libraries: Sequence[str], as_bitcode: bool
    ) -> Answer:
        if self._worker is None:
            self._worker = self._start()
        process, log = self._worker
        assert process.stdin and process.stdout
        job = text, target.triple, target.chip, features, target.opt_level, list(libraries), as_bitcode
        reply = None
        with suppress(EOFError, BrokenPipeError):
            marshal.dump(job, process.stdin)
            process.stdin.flush()
            reply = marshal.load(process.stdout)
        log.seek(0)
        lines = [line for line in log.read().decode(errors="replace").splitlines() if line.strip()]
        log.truncate(0)
        if reply is None:
            self._worker = None
            said = [line for line in lines if not line.startswith("warning")]
            errors = [line.removeprefix("LLVM ERROR: ").removeprefix("error: ") for line in said]
            raise Failure("\n".join(errors) or f"nothing, and ended with status {process.wait()}")
        output, externals = reply
        return Answer(output, externals, list(dict.fromkeys(lines)))
