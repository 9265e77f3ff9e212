"""What keeps a small run short: what it does not import."""

from pathlib import Path

from gpuopt.dialects import llvm

EXAMPLE = Path(__file__).parents[3] / "examples/matmul_tiled.mlir"


def test_a_small_run_imports_nothing_heavy(command):
    done = command("gpuopt", EXAMPLE, "-gpu-kernel-outlining", env={"PYTHONPROFILEIMPORTTIME": "1"})
    names = [line.rpartition("|")[2].strip() for line in done.stderr.decode().splitlines()]
    ours = set(names[names.index("site") :])
    assert "gpuopt.printer" in ours
    assert ours.isdisjoint(["click", "lark", "rich", "numpy", "dataclasses", "gpuopt.dialects.llvm"])
    assert ours.isdisjoint(["gpuopt.passes.options", "gpuopt.driver.messages", "gpuopt.driver.watch"])


def test_a_lowering_imports_no_rare_part_of_llvm_and_no_bytecode(command):
    done = command("gpuopt", EXAMPLE, "-convert-gpu-to-llvm", "-canonicalize", env={"PYTHONPROFILEIMPORTTIME": "1"})
    names = {line.rpartition("|")[2].strip() for line in done.stderr.decode().splitlines()}
    assert "gpuopt.dialects.llvm.ops.memory" in names
    rare = [f"gpuopt.dialects.llvm.{part}" for part in llvm._RARE_OPS + llvm._RARE_ATTRIBUTES]
    assert names & {*rare, "gpuopt.bytecode.reader", "gpuopt.bytecode.writer"} == set()
    unused = "llvm.ops.math_intrinsics", "nvvm.ops.warps", "nvvm.attributes.matrices"
    assert names.isdisjoint(f"gpuopt.dialects.{part}" for part in unused)
