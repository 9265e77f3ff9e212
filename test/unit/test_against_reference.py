"""Where the reference tools are installed, our own test inputs give the same bytes through them.

The first command of each lit test is compared, unless it uses a flag of our own or the file says
`// DIFFERS:` and why.
"""

import re
import shlex
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
OUR_OWN = re.compile(
    r"convert-gpu-to-llvm\b(?!-)|load-plugin|legacy|no-hints|kernel-signature|vulkan|to-binary|nvvm-pipeline"
)


def cases():
    for path in sorted((ROOT / "test").rglob("*.mlir")):
        text = path.read_text(encoding="utf-8")
        run = re.search(r"// RUN: gpuopt ([^|>\n]*?)(?:\||2?>|$)", text.replace("\\\n// RUN:", ""), re.MULTILINE)
        if run and "// DIFFERS:" not in text and not OUR_OWN.search(run[1]) and "%t" not in run[1]:
            names = {"%s": path, "%S": path.parent, "%examples": ROOT / "examples"}
            words = [re.sub(r"%\w+", lambda m: str(names[m[0]]), word) for word in shlex.split(run[1])]  # noqa: B023
            tool = "fir-opt-22" if re.search(r"\b(fir|cuf)\.|cuf-", text) else "mlir-opt-22"
            yield pytest.param(tool, words, id=str(path.relative_to(ROOT / "test")))


@pytest.mark.parametrize(("tool", "arguments"), list(cases()))
def test_same_bytes(command, tool, arguments):
    if not shutil.which(tool):
        pytest.skip(f"{tool} is not installed")
    ours, theirs = command("gpuopt", *arguments), command(tool, *arguments)
    assert (ours.returncode, ours.stdout.decode()) == (theirs.returncode, theirs.stdout.decode())
