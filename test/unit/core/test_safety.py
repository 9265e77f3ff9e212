"""The compiled core is as safe as Python: no use of the API ends the process with a signal."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

import gpuopt


@pytest.mark.parametrize("arguments", ["6000 0", "free", "deep"])
def test_misuse_raises_and_does_not_crash(arguments):
    command = [sys.executable, "-X", "faulthandler", Path(__file__).with_name("misuse.py"), *arguments.split()]
    done = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, timeout=300)
    assert (done.returncode, done.stderr[-2000:]) == (0, "survived\n")


def test_no_compiled_module_has_a_match_statement():
    """Cython 3.3 turns some class patterns into code that reads a wild pointer."""
    modules = [path.with_suffix(".py") for path in Path(gpuopt.__file__).parent.rglob("*.pxd")]
    trees = {path.name: ast.parse(path.read_text(encoding="utf-8")) for path in modules}
    assert len(trees) > 20
    assert [name for name, tree in trees.items() if any(isinstance(node, ast.Match) for node in ast.walk(tree))] == []
