"""Lowered tosa ops compute what NumPy does, and wrong ones are refused."""

import numpy as np
import pytest

import gpuopt
from gpuopt.ir import CompileError
from gpuopt.simulator import Program

LOWER = "func.func(tosa-to-linalg-named,tosa-to-linalg,tosa-to-tensor,tosa-to-arith{include-apply-rescale %s})"
RANDOM = np.random.default_rng(0)
DTYPES = {"f32": np.float32, "i32": np.int32, "i8": np.int8}
POOL = "kernel = array<i64: 2, 2>, pad = array<i64: 1, 0, 0, 0>, stride = array<i64: 1, 1>"


def function(op, operands, result):
    """An operand is a tensor type, `value : type` for a constant, or a list for a shape."""
    name, _, attrs = op.partition(" ")
    lines, arguments, types = [], [], []
    for number, each in enumerate(operands):
        if isinstance(each, list):
            types.append(f"!tosa.shape<{len(each)}>")
            values = f"dense<{each}> : tensor<{len(each)}xindex>"
            lines.append(f"%a{number} = tosa.const_shape {{values = {values}}} : () -> {types[-1]}")
            continue
        value, _, shape = each.rpartition(" : ")
        types.append(f"tensor<{shape}>")
        if value:
            lines.append(f'%a{number} = "tosa.const"() <{{values = dense<{value}> : {types[-1]}}}> : () -> {types[-1]}')
        else:
            arguments.append(f"%a{number}: {types[-1]}")
    uses = ", ".join(f"%a{number}" for number in range(len(operands)))
    lines.append(f"%r = tosa.{name} {uses} {attrs} : ({', '.join(types)}) -> tensor<{result}>")
    return (
        f"func.func @f({', '.join(arguments)}) -> tensor<{result}> {{ {' '.join(lines)} return %r : tensor<{result}> }}"
    )


def lowered(op, operands, result, options=""):
    module = gpuopt.parse(function(op, operands, result))
    gpuopt.run_pipeline(module, f"builtin.module({LOWER % options})")
    return module


def sample(type):
    *shape, element = type.split("x")
    return RANDOM.integers(-100, 100, [1 if size == "?" else int(size) for size in shape]).astype(DTYPES[element])


def mean_of_windows(x):
    rows = np.concatenate([x[:, :1], (x[:, :-1] + x[:, 1:]) / 2], axis=1)
    return (rows[:, :, :-1] + rows[:, :, 1:]) / 2


@pytest.mark.parametrize(
    ("op", "operands", "result", "wanted"),
    [
        ("sub", ["?x3xf32", "4x?xf32"], "4x3xf32", np.subtract),
        ("mul", ["5xf32", "0.0 : 5xf32", "0 : 1xi8"], "5xf32", lambda x: x * 0),
        ("cast", ["9xf32"], "9xi8", lambda x: x),
        ("reduce_max {axis = 0 : i32}", ["4x3xf32"], "1x3xf32", lambda x: x.max(0, keepdims=True)),
        ("argmax {axis = 1 : i32}", ["4x3xi32"], "4xi32", lambda x: x.argmax(1)),
        ("reshape", ["2x6xf32", [3, -1]], "3x4xf32", lambda x: x.reshape(3, 4)),
        ("tile", ["2x3xi32", [2, 2]], "4x6xi32", lambda x: np.tile(x, (2, 2))),
        ("reverse {axis = 1 : i32}", ["2x3xi32"], "2x3xi32", lambda x: x[:, ::-1]),
        ("pad", ["2xf32", [1, 2], "7.0 : 1xf32"], "5xf32", lambda x: np.pad(x, (1, 2), constant_values=7)),
        ("matmul", ["2x3x4xi8", "2x4x2xi8", "1 : 1xi8", "-2 : 1xi8"], "2x3x2xi32", lambda a, b: (a - 1) @ (b + 2)),
        (
            f"avg_pool2d {{acc_type = f32, {POOL}}}",
            ["1x3x3x2xf32", "0.0 : 1xf32", "0.0 : 1xf32"],
            "1x3x2x2xf32",
            mean_of_windows,
        ),
    ],
)
def test_a_lowered_op_computes_the_same(op, operands, result, wanted):
    arrays = [sample(each) for each in operands if isinstance(each, str) and " : " not in each]
    got = Program(lowered(op, operands, result)).call("f", *arrays)
    np.testing.assert_allclose(got, wanted(*[array.astype(np.float64) for array in arrays]))


@pytest.mark.parametrize("options", ["", "use-32-bit"])
@pytest.mark.parametrize("shift", [3, 32, 40])
def test_a_shifted_product_is_rounded(options, shift):
    x, y = RANDOM.integers(-(2 ** min(shift + 9, 31)), 2 ** min(shift + 9, 31), (2, 16))
    module = lowered("mul", ["16xi32", "16xi32", f"{shift} : 1xi8"], "16xi32", options)
    got = Program(module).call("f", x.astype(np.int32), y.astype(np.int32))
    np.testing.assert_array_equal(got, (x * y + (1 << shift - 1)) >> shift)


@pytest.mark.parametrize(
    ("op", "operands", "result", "message"),
    [
        ("add", ["2xf32", "2x1xf32"], "2xf32", "don't have matching ranks"),
        ("add", ["2xf32", "3xf32"], "2xf32", "don't have broadcast-compatible shapes"),
        ("add", ["2xf32", "1xf32"], "3xf32", "'3' not broadcast compatible"),
        ("abs", ["0xf32"], "0xf32", "must be tosa-conformant tensor"),
        ("mul", ["2xf32", "2xf32", "1 : 1xi8"], "2xf32", "shift to be 0"),
        ("mul", ["2xi32", "2xi32", "1 : 1xi8"], "2xi8", "invalid data type size"),
        ("clamp {min_val = 2 : i8, max_val = 1 : i8}", ["2xi8"], "2xi8", "expected min_val <= max_val"),
        ("maximum {nan_mode = NEVER}", ["2xf32", "2xf32"], "2xf32", "invalid nan mode value: NEVER"),
        ("negate", ["2xi32", "1 : 1xi32", "0 : 1xi32"], "2xi32", "zero point must be zero"),
        ("reduce_sum {axis = 1 : i32}", ["2xf32"], "1xf32", "larger than reduce axis"),
        ("argmax {axis = 0 : i32}", ["2x3xf32"], "2xi32", "expected output shape '3'"),
        ("concat {axis = 0 : i32}", ["2x3xf32", "2x4xf32"], "4x3xf32", "same sizes on non-axis dimensions"),
        ("reshape", ["6xf32", [4, -1]], "4x?xf32", "cannot reshape 6 elements into 4"),
        ("pad", ["2xf32", [1], "0.0 : 1xf32"], "3xf32", "must have 1 * 2 = 2 elements"),
        ("slice", ["2xf32", [0, 0], [1]], "1xf32", "length of start"),
        ("tile", ["2xf32", [0]], "2xf32", "positive integer or -1"),
        ("transpose {perms = array<i32: 0, 0>}", ["2x2xf32"], "2x2xf32", "valid permutation"),
        ("gather", ["2x3x4xf32", "3x1xi32"], "2x1x4xf32", "requires indices dimension 0 to have size 2"),
        (f"max_pool2d {{{POOL}}}", ["1x3x3x2xf32"], "1x2x2x2xf32", "calculated=3, expected=2"),
        ("exp", ["2xi32"], "2xi32", "not defined on elements of type 'i32'"),
        ("abs", ["*xf32"], "*xf32", "must have a rank"),
        ("matmul", ["1x2x2xi8", "1x2x2xi8", "1xi8", "1xi8"], "1x2x2xi32", "zero points must be constant"),
    ],
)
def test_a_wrong_op_is_refused(op, operands, result, message):
    with pytest.raises(CompileError) as caught:
        lowered(op, operands, result)
    assert message in str(caught.value)


INF, NAN, MOST = np.inf, np.nan, np.finfo(np.float32).max
ONE_WINDOW = "kernel = array<i64: 2, 2>, pad = array<i64: 1, 0, 0, 0>, stride = array<i64: 1, 1>"


@pytest.mark.parametrize(
    ("op", "given", "expected"),
    [
        ("reduce_max {axis = 2 : i32}", [-INF, -INF], -INF),
        ("reduce_min {axis = 2 : i32}", [INF, INF], INF),
        ("reduce_max {axis = 2 : i32, nan_mode = IGNORE}", [NAN, -INF], -INF),
        (f"max_pool2d {{{ONE_WINDOW}}}", [-INF, -INF], -INF),
        (f"max_pool2d {{{ONE_WINDOW}, nan_mode = IGNORE}}", [-INF, NAN], -INF),
        (f"max_pool2d {{{ONE_WINDOW}, nan_mode = IGNORE}}", [NAN, NAN], NAN),
        ("argmax {axis = 2 : i32}", [-INF, -MOST], 1),
        ("argmax {axis = 2 : i32, nan_mode = IGNORE}", [NAN, -INF], 1),
        ("argmax {axis = 2 : i32, nan_mode = IGNORE}", [NAN, NAN], 0),
    ],
)
def test_extremes_of_what_is_not_finite(op, given, expected):
    module = lowered(op, ["1x1x2x1xf32"], "1x1x1xi32" if "argmax" in op else "1x1x1x1xf32")
    np.testing.assert_equal(Program(module).call("f", np.float32(given).reshape(1, 1, 2, 1)).item(), expected)
