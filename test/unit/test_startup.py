"""What keeps a small run short: what it does not import."""

from pathlib import Path

EXAMPLE = Path(__file__).parents[2] / "examples/matmul_tiled.mlir"


def test_a_small_run_imports_nothing_heavy(command):
    done = command("gpuopt", EXAMPLE, "-gpu-kernel-outlining", env={"PYTHONPROFILEIMPORTTIME": "1"})
    names = [line.rpartition("|")[2].strip() for line in done.stderr.decode().splitlines()]
    ours = set(names[names.index("site") :])
    assert "gpuopt.printer" in ours
    assert ours.isdisjoint(["click", "lark", "rich", "numpy", "dataclasses", "gpuopt.dialects.llvm"])
