"""What keeps a small run short: what it does not import, and how it finds the rest."""

import os
import py_compile
from pathlib import Path

from gpuopt.finder import _Finder
from gpuopt.typed import NamedTuple

EXAMPLE = Path(__file__).parents[2] / "examples/matmul_tiled.mlir"


def test_a_small_run_imports_nothing_heavy(command):
    done = command("gpuopt", EXAMPLE, "-gpu-kernel-outlining", env={"PYTHONPROFILEIMPORTTIME": "1"})
    names = [line.rpartition("|")[2].strip() for line in done.stderr.decode().splitlines()]
    ours = set(names[names.index("site") :])
    assert "gpuopt.printer" in ours
    assert ours.isdisjoint(["typing", "click", "lark", "rich", "numpy", "dataclasses", "gpuopt.parser.replay"])


def test_the_finder_takes_only_fresh_bytecode(tmp_path):
    def find():
        return _Finder.find_spec("gpuopt.part", [str(tmp_path)])

    source = tmp_path / "part.py"
    source.write_text("value = 1")
    assert find() is None
    py_compile.compile(str(source), invalidation_mode=py_compile.PycInvalidationMode.TIMESTAMP)
    scope = {}
    exec(find().loader.code, scope)
    assert scope["value"] == 1
    stamp = source.stat().st_mtime
    os.utime(source, (stamp + 5, stamp + 5))
    assert find() is None
    source.write_text("value = 22")
    os.utime(source, (stamp, stamp))
    assert find() is None


def test_a_named_tuple_has_its_defaults_and_methods():
    class Span(NamedTuple):
        start: int
        stop: int = 9

        @property
        def size(self):
            return self.stop - self.start

    assert (Span(2), Span(2).size, Span(1, stop=4)._replace(start=3).size) == ((2, 9), 7, 1)
