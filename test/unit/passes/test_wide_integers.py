"""Integers that are emulated in halves compute what they did whole."""

import itertools

import numpy as np
import pytest

import gpuopt
from gpuopt.simulator import Program

NUMBERS = [0, 1, -1, 127, 128, 255, 256, -256, 12345, 32767, -32768]
COUNTS = [0, 1, 7, 8, 9, 15]
BINARY = ["addi", "subi", "muli", "andi", "ori", "xori", "maxsi", "maxui", "minsi", "minui", "shli", "shrui", "shrsi"]


@pytest.mark.parametrize("name", BINARY)
def test_a_binary_op(name):
    pairs = np.array(list(itertools.product(NUMBERS, COUNTS if name.startswith("sh") else NUMBERS)), np.int16)
    type = f"vector<{len(pairs)}xi16>"
    module = gpuopt.parse(f"""
        func.func @f(%a: {type}, %b: {type}) -> {type} {{
          %r = arith.{name} %a, %b : {type}
          return %r : {type}
        }}""")
    operands = [np.ascontiguousarray(column) for column in pairs.T]
    wanted = Program(module).call("f", *operands)
    gpuopt.run_pipeline(module, "builtin.module(arith-emulate-wide-int{widest-int-supported=8})")
    got = Program(module).call("f", *[each.view(np.int8).reshape(-1, 2) for each in operands])
    np.testing.assert_array_equal(np.ascontiguousarray(got).view(np.int16).ravel(), wanted)
