"""The build says what it is, and one that is out of date is not run."""

import shutil
from pathlib import Path

import pytest

import gpuopt
from gpuopt.ir import operation

IS_COMPILED = not operation.__file__.endswith(".py")


def test_the_version_says_whether_the_core_is_compiled(command):
    assert command("gpuopt", "--version").stdout.split()[-1] == (b"compiled" if IS_COMPILED else b"interpreted")


@pytest.mark.parametrize(
    "edited", ["parser/mlir.lark", "ir/operation.py", "ir/operation.pxd", "dialects/arith/folds.py"]
)
def test_an_edit_to_what_was_built_is_refused(command, tmp_path, edited):
    shutil.copytree(Path(gpuopt.__file__).parent, tmp_path / "gpuopt", ignore=shutil.ignore_patterns("__pycache__"))
    with open(tmp_path / "gpuopt" / edited, "a", encoding="utf-8") as file:
        file.write("\n")
    done = command("gpuopt", env={"PYTHONPATH": str(tmp_path)})
    if edited.endswith(".lark") or (IS_COMPILED and edited.startswith("ir/")):
        assert done.returncode == 1
        assert f"{edited} has changed since it was built; run `make build`" in done.stderr.decode()
    else:
        assert (done.returncode, done.stdout) == (0, b"module {\n}\n\n")
