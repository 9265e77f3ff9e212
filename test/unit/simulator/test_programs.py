"""Whole programs print what they should, before and after passes, and their bugs are reported."""

import re
from pathlib import Path

import pytest
from simulated import LOWERINGS, lowered

from gpuopt.dialects import gpu
from gpuopt.ir.diagnostics import handling_diagnostics
from gpuopt.simulator import Fault, Program

INPUTS = Path(__file__).parents[2] / "Simulator/Inputs"
PIPELINES = ["", "gpu-kernel-outlining", "lower-affine,convert-scf-to-cf", "canonicalize,cse"]
HALF_LOWERED = [
    "lower-affine,convert-scf-to-cf,convert-arith-to-llvm,convert-math-to-llvm",
    "expand-strided-metadata,finalize-memref-to-llvm",
    "gpu-kernel-outlining,convert-scf-to-cf,gpu.module(convert-gpu-to-nvvm)",
]


def run(text, passes=""):
    """The module, what it prints, and its warnings and error."""
    module, said = lowered(text, passes), []
    program = Program(module)
    with handling_diagnostics(said.append):
        try:
            program.call("main")
        except Fault as fault:
            said += fault.diagnostics
    return module, program.output, list(map(str, said))


@pytest.mark.parametrize("passes", [*PIPELINES, *HALF_LOWERED, *LOWERINGS, "convert-gpu-to-llvm{target=rocdl}"])
@pytest.mark.parametrize("path", sorted(INPUTS.glob("programs/*.mlir")), ids=lambda path: path.stem)
def test_a_program_prints_its_output(path, passes):
    assert run(path.read_text(), passes)[1:] == (path.with_suffix(".out").read_text(), [])


@pytest.mark.parametrize(
    ("name", "passes"),
    [
        ("loops_parallel_matmul", "func.func(gpu-map-parallel-loops),convert-parallel-loops-to-gpu"),
        ("loops_affine_conv", "func.func(convert-affine-for-to-gpu)"),
    ],
)
def test_loops_mapped_to_the_gpu_print_the_same(name, passes):
    module, output, said = run((INPUTS / f"programs/{name}.mlir").read_text(), passes)
    assert module.find(gpu.Launch)
    assert output == (INPUTS / f"programs/{name}.out").read_text()
    assert all("warning: host-memory-on-device" in line for line in said)


@pytest.mark.parametrize("passes", PIPELINES[:3] + LOWERINGS)
@pytest.mark.parametrize("path", sorted(INPUTS.glob("programs/buggy/*.mlir")), ids=lambda path: path.stem)
def test_a_bug_is_reported_with_its_kind_and_line(path, passes):
    kind, line = re.match(r"// BUG: (\S+) at line (\d+)", path.read_text()).groups()
    (said,) = run(path.read_text(), passes)[2]
    assert re.match(rf"<string>:{line}:\d+: {'warning' if kind.startswith('host') else 'error'}: {kind}: ", said)


@pytest.mark.parametrize("passes", ["", "convert-scf-to-cf", *HALF_LOWERED[:2], *LOWERINGS])
@pytest.mark.parametrize("in_kernel", [False, True])
def test_ops_give_what_compiled_code_does(in_kernel, passes):
    text = (INPUTS / "ops.mlir").read_text()
    launch = """
        %c1 = arith.constant 1 : index
        %c4 = arith.constant 4 : index
        gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
                   threads(%i, %ty, %tz) in (%sx = %c4, %sy = %c1, %sz = %c1) {
          func.call @each(%i) : (index) -> ()
          gpu.terminator
        }"""
    if in_kernel:
        text, count = re.subn(r"affine.for %i = 0 to 4 {.*?}", launch, text, flags=re.DOTALL)
        assert count == 1
    assert run(text, passes)[1:] == ((INPUTS / "ops.out").read_text(), [])
