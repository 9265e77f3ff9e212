"""Compiling CUDA Fortran with Flang, for the tests that need it."""

import shutil
import subprocess
import tempfile
from functools import cache
from pathlib import Path

import pytest

from gpuopt.ir import CompileError
from gpuopt.ir.diagnostics import handling_diagnostics
from gpuopt.ir.locations import file_position
from gpuopt.simulator import Program

INPUTS = Path(__file__).parents[1] / "CUF" / "Inputs"


@cache
def fir_of(source, form="-emit-fir"):
    """The file is called `test.cuf`."""
    if not (bbc := shutil.which("bbc-22")):
        pytest.skip("bbc-22 is not installed")
    flags = ["-fcuda", form, "--mlir-print-debuginfo", "--skip-external-rtti-definition"]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "test.cuf").write_text(source)
        done = subprocess.run([bbc, *flags, "test.cuf", "-o", "-"], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def said_by(action):
    """The warnings, errors and notes of an action, each as its line and its message."""
    said = []
    with handling_diagnostics(said.append):
        try:
            action()
        except CompileError as error:
            said += error.diagnostics
    return [(file_position(each.loc).line, each.message) for one in said for each in (one, *one.notes)]


def run(fir):
    """What the main program prints, and what is said of it."""
    program = Program(fir, timeout=60)
    said = said_by(lambda: program.call("main"))
    return program.output, said


def assemble(fir, command, folder):
    """The PTX, which ptxas has taken if it is installed."""
    pytest.importorskip("llvmlite")
    path = folder / "kernels.ptx"
    done = command("gpuopt-translate", "--emit=ptx", "--chip=sm_90", "-o", path, input=fir.encode())
    assert (done.returncode, done.stderr) == (0, b"")
    if shutil.which("ptxas"):
        done = command("ptxas", "-O0", "-arch=sm_90", path, "-o", folder / "kernels.cubin")
        assert done.returncode == 0, done.stderr
    return path.read_text()
