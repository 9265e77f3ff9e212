"""Random schedules keep what a program computes: on tensors, and for some again on buffers."""

from pathlib import Path

import pytest
from random_schedules import scheduled, small_op, with_script

import gpuopt
from gpuopt.simulator import Program
from gpuopt.simulator.comparison import Outcome, difference

PROGRAMS = sorted((Path(__file__).parents[2] / "Transform/Inputs").glob("*.out"))
BUFFERIZE = """builtin.module(one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops
    function-boundary-type-conversion=identity-layout-map})"""


def transformed(text):
    module = gpuopt.parse(text)
    gpuopt.run_pipeline(module, "builtin.module(transform-interpreter)")
    return gpuopt.parse(gpuopt.to_text(module.regions[0].entry.ops[0]))


def outcome(module, name, arguments, checks=True):
    program = Program(module, checks=checks)
    results = program.call(name, *[each.copy() for each in arguments])
    return Outcome(program.output, results)


def check(text, seed, name, arguments, expected):
    on_tensors, on_buffers = scheduled(text, seed)
    module = transformed(on_tensors)
    assert difference(expected, outcome(module, name, arguments)) is None
    if seed % 3 == 0:
        gpuopt.run_pipeline(module, BUFFERIZE)
        # A padded copy of an empty tensor moves elements that nothing has written, which the checks would report.
        assert (
            difference(expected, outcome(transformed(with_script(module, on_buffers)), name, arguments, False)) is None
        )


@pytest.mark.parametrize("seed", range(8))
def test_whole_programs(seed):
    path = PROGRAMS[seed % len(PROGRAMS)]
    check(path.with_suffix(".mlir").read_text("utf-8"), seed, "main", [], Outcome(path.read_text("utf-8")))


@pytest.mark.parametrize("seed", range(25))
def test_single_ops(seed):
    text, arguments = small_op(seed)
    check(text, seed, "f", arguments, outcome(text, "f", arguments))
