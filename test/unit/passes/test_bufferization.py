"""Programs on tensors print the same once they are bufferized, and free all that they allocate."""

import os

import pytest
from random_tensors import random_program

import gpuopt
from gpuopt.ir.diagnostics import handling_diagnostics
from gpuopt.simulator import Program

COUNT = int(os.environ.get("GPUOPT_TENSOR_PROGRAMS", "32"))
OPTIONS = [
    "",
    "function-boundary-type-conversion=identity-layout-map",
    "analysis-heuristic=top-down",
    "analysis-heuristic=fuzzer analysis-fuzzer-seed=7",
    "analysis-heuristic=bottom-up-from-terminators",
]
BEFORE = ["", "eliminate-empty-tensors,", "canonicalize,cse,"]
FREEING = [
    "buffer-deallocation-pipeline",
    "buffer-deallocation-pipeline{private-function-dynamic-ownership}",
    "func.func(buffer-hoisting,buffer-loop-hoisting),drop-equivalent-buffer-results,buffer-deallocation-pipeline",
    "func.func(promote-buffers-to-stack),buffer-deallocation-pipeline,func.func(optimize-allocation-liveness)",
]


def printed(module, **options):
    program, warnings = Program(module, **options), []
    with handling_diagnostics(warnings.append):
        program.call("main")
    assert not warnings, str(warnings[0])
    return program.output


@pytest.mark.parametrize("seed", range(COUNT))
def test_a_random_program_keeps_its_output_and_leaks_nothing(seed):
    module = gpuopt.parse(random_program(seed))
    expected = printed(module)
    before, options, freeing = (each[seed % len(each)] for each in (BEFORE, OPTIONS, FREEING))
    bufferize = f"one-shot-bufferize{{bufferize-function-boundaries allow-return-allocs-from-loops {options}}}"
    gpuopt.run_pipeline(module, f"builtin.module({before}{bufferize},convert-linalg-to-loops)")
    assert printed(module) == expected
    gpuopt.run_pipeline(module, f"builtin.module({freeing},convert-bufferization-to-memref)")
    assert printed(module, leaks=True) == expected
