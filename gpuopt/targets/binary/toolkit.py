"""Finds the parts of NVIDIA's toolkit, and assembles PTX with them."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from gpuopt.dialects import llvm
from gpuopt.ir import Op

_VARIABLES = "CUDA_ROOT", "CUDA_HOME", "CUDA_PATH"


def _roots(given: str) -> list[Path]:
    """Where a toolkit may be: the option, the environment, NVIDIA's wheels, and the usual place."""
    named = [Path(each) for each in (given, *map(os.environ.get, _VARIABLES)) if each]
    wheels = [root for entry in sys.path if entry for root in sorted(Path(entry, "nvidia").glob("cu*"), reverse=True)]
    return [*named, *wheels, Path("/usr/local/cuda")]


def libdevice(toolkit: str) -> Path | None:
    return next(filter(Path.is_file, [root / "nvvm/libdevice/libdevice.10.bc" for root in _roots(toolkit)]), None)


def _find(tool: str, toolkit: str) -> str | None:
    folders = [os.path.join(toolkit, "bin"), *os.get_exec_path()] if toolkit else os.get_exec_path()
    return shutil.which(tool, path=os.pathsep.join(folders + [str(root / "bin") for root in _roots("")]))


def _complaint(command: Sequence[str]) -> str:
    """Empty if the command succeeds."""
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=False)
    if not done.returncode:
        return ""
    return (done.stderr + done.stdout).decode(errors="replace") or f"it ended with status {done.returncode}"


def _run(tool: str, arguments: Sequence[str], toolkit: str, op: Op) -> None:
    path = _find(tool, toolkit)
    if path is None:
        cure = "name the CUDA toolkit's folder in CUDA_HOME, or ask for the format isa, which needs none"
        raise op.plain_error(f"cannot find '{tool}'; {cure}")
    if output := _complaint([path, *arguments]):
        lines = output.splitlines()
        error = op.plain_error(f"'{tool}' failed: {'; '.join([' '.join(line.split()) for line in lines if line])}")
        if "gpu-name" in output:
            error.hint(op.loc, "this toolkit does not know the chip; choose another with chip= or cubin-chip=")
        raise error


def complaint_about(ptx: bytes, target: llvm.DeviceTarget, options: Sequence[str], toolkit: str) -> str | None:
    """Why `ptxas` refuses the text: empty if it takes it, and None if it is not installed."""
    if (path := _find("ptxas", toolkit)) is None:
        return None
    with tempfile.TemporaryDirectory(prefix="gpuopt-") as folder:
        source = Path(folder, "module.ptx")
        source.write_bytes(ptx)
        return _complaint([path, "-arch", target.chip, str(source), "-o", str(source.with_suffix(".cubin")), *options])


def assemble(ptx: bytes, target: llvm.DeviceTarget, options: Sequence[str], fat: bool, toolkit: str, op: Op) -> bytes:
    """A cubin; or a fat binary, which has the PTX too, for later GPUs."""
    with tempfile.TemporaryDirectory(prefix="gpuopt-") as folder:
        source, cubin, fatbin = [Path(folder, "module" + suffix) for suffix in (".ptx", ".cubin", ".fatbin")]
        source.write_bytes(ptx)
        level = ["--opt-level", str(target.opt_level)]
        _run("ptxas", ["-arch", target.chip, str(source), "-o", str(cubin), *level, *options], toolkit, op)
        if fat:
            chip = target.chip.removeprefix("sm_")
            images = f"--image3=kind=elf,sm={chip},file={cubin}", f"--image3=kind=ptx,sm={chip},file={source}"
            _run("fatbinary", ["-64", *images, f"--create={fatbin}"], toolkit, op)
        result = fatbin if fat else cubin
        if not result.is_file():
            raise op.plain_error("'ptxas' wrote no binary with these options")
        return result.read_bytes()
