"""Generated programs do the same on the GPU as they do when run directly, and leave no buffer behind."""

import os

import numpy as np
import pytest
from dialects.test_linalg_named import EVERY_OP
from random_linalg import random_host_program, random_op
from random_tensors import random_program
from simulated import lowered

import gpuopt
from gpuopt.dialects import func
from gpuopt.ir import MemRefType
from gpuopt.ir.diagnostics import handling_diagnostics
from gpuopt.simulator import Program
from gpuopt.simulator.values import dtype_of

SEEDS = range(int(os.environ.get("GPUOPT_LINALG_PROGRAMS", "40")))
PASS = "convert-linalg-to-gpu"
LOOPS = "one-shot-bufferize{bufferize-function-boundaries},convert-linalg-to-loops"


def run(module, name, *arguments, leaks=True):
    """The results and the output. Any warning fails."""
    program, warnings = Program(module, leaks=leaks), []
    with handling_diagnostics(warnings.append):
        found = program.call(name, *arguments)
    assert not warnings, str(warnings[0])
    return found, program.output


@pytest.mark.parametrize("seed", SEEDS)
def test_a_structured_op(seed):
    text, arguments = random_op(seed)
    for array in arguments:
        array.flags.writeable = False
    expected = run(text, "f", *arguments)
    np.testing.assert_equal(run(lowered(text, PASS), "f", *arguments), expected)
    if max(array.size for array in arguments) < 2000:
        np.testing.assert_equal(run(lowered(text, LOOPS), "f", *map(np.array, arguments), leaks=False), expected)


@pytest.mark.parametrize("seed", SEEDS)
def test_host_code_between_kernels(seed):
    def outcome(passes):
        text, arguments = random_host_program(seed)
        program, warnings = Program(lowered(text, passes), leaks=True), []
        with handling_diagnostics(warnings.append):
            for _ in range(2):  # the second call sees what the first left in the global
                program.call("f", *arguments)
        return arguments, program.output, [each.message for each in warnings]

    expected = outcome("convert-linalg-to-loops")
    np.testing.assert_equal(outcome(""), expected)
    np.testing.assert_equal(outcome(PASS), expected)


@pytest.mark.parametrize("seed", SEEDS[::2])
def test_a_program_on_tensors(seed):
    text = random_program(seed)
    assert run(lowered(text, PASS), "main") == run(text, "main")


def test_each_named_op():
    def outcome(program, function):
        numbers, arguments = np.random.default_rng(0), []
        for type in function.function_type.inputs:
            is_buffer = isinstance(type, MemRefType)
            array = numbers.integers(1, 5, type.shape if is_buffer else ())
            arguments.append(np.array(array, dtype_of(type.element if is_buffer else type)))
        program.call(function.sym_name, *arguments)
        return arguments[-1]

    direct, *others = [Program(lowered(EVERY_OP, passes)) for passes in ("", "convert-linalg-to-loops", PASS)]
    for function in gpuopt.parse(EVERY_OP).find(func.Func):
        for other in others:
            np.testing.assert_array_equal(outcome(other, function), outcome(direct, function), function.sym_name)
