"""Runs lowered host programs on this machine with `mlir-runner`, many in one call."""

import re
import shutil
import subprocess
from pathlib import Path

RUNNER = shutil.which("mlir-runner-22")
_DECLARATION = re.compile(r"^  llvm\.func .*(?<!\{)\n", re.MULTILINE)
_DEFINED = re.compile(r"^  llvm\.(?:func [^@\n]*@([\w$.]+).*\{$|mlir\.global [^@\n]*@([\w$.]+))", re.MULTILINE)
_BATCH = 40


def _joined(texts):
    """One module, in which each program's own symbols have its number, and `@main` calls them all."""
    declarations, bodies = {}, []
    for number, text in enumerate(texts):
        declarations |= {re.search(r"@[\w$.]+", line)[0]: line for line in _DECLARATION.findall(text)}
        body = "\n".join(_DECLARATION.sub("", text).strip().splitlines()[1:-1])
        names = "|".join(re.escape(function or data) for function, data in _DEFINED.findall(body))
        bodies.append(re.sub(rf"@({names})(?![\w$.])", rf"@\1_of_{number}", body))
    calls = [f"llvm.call @main_of_{number}() : () -> ()" for number in range(len(texts))]
    return "\n".join([*declarations.values(), *bodies, "llvm.func @main() {", *calls, "llvm.return }"])


def _output(texts):
    library = Path(RUNNER).resolve().parents[1] / "lib" / "libmlir_c_runner_utils.so"
    command = [RUNNER, "--entry-point-result=void", f"--shared-libs={library}"]
    done = subprocess.run(command, input=_joined(texts), capture_output=True, text=True, timeout=120)
    return done.stdout + done.stderr


def _differing(programs):
    found = _output([text for _, text, _ in programs])
    if found == "".join(expected for _, _, expected in programs):
        return []
    half = len(programs) // 2
    return _differing(programs[:half]) + _differing(programs[half:]) if half else [(programs[0][0], found)]


def differing(programs):
    """Takes triples of a seed, a lowered module and its output. Gives the seeds that print something else, and that."""
    return [each for start in range(0, len(programs), _BATCH) for each in _differing(programs[start : start + _BATCH])]
