"""Every named op of the tables: what it computes, that it survives both forms, and that the reference agrees."""

import shutil

import numpy as np
import pytest

import gpuopt
from gpuopt.dialects import linalg
from gpuopt.dialects.linalg.bodies import BODIES
from gpuopt.dialects.linalg.dimensions import contraction_dims, convolution_dims
from gpuopt.simulator import Program

KINDS = [kind for kind in linalg.DIALECT.declarations().values() if isinstance(kind, type)]
TABLED = [kind for kind in KINDS if issubclass(kind, linalg.Tabled) and kind.computes != "random"]
WINDOWS = {"D": ("d", "z"), "H": ("h", "y"), "W": ("w", "x")}
STEPS = {"strides": {"D": 1, "H": 2, "W": 3}, "dilations": {"D": 3, "H": 1, "W": 2}}


def steps(kind, key):
    return {letter: STEPS[key][letter] if key in kind.declaration.slots else 1 for letter in WINDOWS}


def shapes(kind):
    """Every loop runs twice."""
    spans = {letter: 1 + steps(kind, "strides")[letter] + steps(kind, "dilations")[letter] for letter in WINDOWS}
    return [tuple(spans.get(letter, 2) for letter in each.strip(".")) for each in kind.indices.split()]


def function(name, types, attrs=""):
    values = [f"%v{number}" for number in range(len(types))]
    arguments = ", ".join(f"{value}: {type}" for value, type in zip(values, types, strict=True))
    inputs = f"{', '.join(values[:-1])} : {', '.join(types[:-1])}"
    op = f"{name} {attrs} ins({inputs}) outs({values[-1]} : {types[-1]})"
    return f"func.func @{name.removeprefix('linalg.')}({arguments}) {{\n  {op}\n  return\n}}\n"


def tabled_function(kind):
    elements = ["i8", "i8", *["i32"] * 3][: len(shapes(kind))]
    types = [
        f"memref<{''.join(f'{n}x' for n in shape)}{each}>" for shape, each in zip(shapes(kind), elements, strict=True)
    ]
    if kind.computes == "quantized":
        types[2:4] = "i32", "i32"
    windows = [letter for letter in kind.indices if letter in WINDOWS]
    attrs = [
        f"{key} = dense<{[STEPS[key][letter] for letter in windows]}> : tensor<{len(windows)}xi64>"
        for key in STEPS
        if key in kind.declaration.slots
    ]
    return function(kind.name, types, "{" + ", ".join(attrs) + "}")


def pointwise_function(name, computes):
    element = "i32" if computes == "div_unsigned" else "f32"
    types = [f"memref<4x{element}>"] * (BODIES[computes][0] + 1)
    return function(name, ["memref<4xi1>", *types[1:]] if computes == "select" else types)


EVERY_OP = "".join(
    [
        *map(tabled_function, TABLED),
        *[pointwise_function(kind.name, computes) for computes, kind in linalg.POINTWISE.items()],
        function("linalg.fill", ["f32", "memref<4xf32>"]),
        function("linalg.copy", ["memref<4xf16>", "memref<4xcomplex<f32>>"]),
        function("linalg.fill_rng_2d", ["f64", "f64", "i32", "memref<2x2xf32>"]),
        function("linalg.matmul", ["memref<2x2xi1>"] * 3),
        function("linalg.batch_matmul", ["memref<2x2x2xcomplex<f32>>"] * 3),
    ]
)


def after(text, passes):
    module = gpuopt.parse(text)
    gpuopt.run_pipeline(module, f"builtin.module({passes})")
    return module


def expected(kind, arrays):
    """One iteration at a time, from the letters of the table."""
    *inputs, total = [array.astype(np.int64) for array in arrays]
    for point in np.ndindex(*[2] * len(kind.loops)):
        at = dict(zip(kind.loops, point, strict=True))
        for letter, (outer, inner) in WINDOWS.items():
            at[letter] = (
                at.get(outer, 0) * steps(kind, "strides")[letter] + at.get(inner, 0) * steps(kind, "dilations")[letter]
            )
        *reads, write = [tuple(at[letter] for letter in each.strip(".")) for each in kind.indices.split()]
        first, second, *zeros = [array[where] for array, where in zip(inputs, reads, strict=True)]
        if "unsigned" in kind.name:
            first %= 256
        if "pooling" in kind.name:
            combine = max if "max" in kind.name else min if "min" in kind.name else np.add
            total[write] = combine(total[write], first)
        else:
            total[write] += (first - zeros[0]) * (second - zeros[1]) if zeros else first * second
    return total


@pytest.mark.parametrize("kind", [kind for kind in TABLED if len(kind.loops) < 8], ids=lambda kind: kind.name)
def test_its_loops_compute_what_its_row_says(kind):
    random = np.random.default_rng(0)
    arrays = [
        random.integers(-9, 9, shape).astype(np.int8 if n < 2 else np.int32) for n, shape in enumerate(shapes(kind))
    ]
    arrays[-1] = np.array(abs(arrays[-1]))
    wanted = expected(kind, arrays)
    arguments = [int(each) if kind.computes == "quantized" and not each.shape else each for each in arrays]
    Program(after(tabled_function(kind), "convert-linalg-to-loops")).call(kind.name.removeprefix("linalg."), *arguments)
    np.testing.assert_array_equal(arrays[-1], wanted)


def test_the_generic_form_reads_back():
    module = gpuopt.parse(EVERY_OP)
    assert gpuopt.to_text(gpuopt.parse(gpuopt.to_text(module, generic=True))) == gpuopt.to_text(module)


def test_each_convolution_is_recognized_in_its_generic_op():
    text = "".join(map(tabled_function, linalg.CONVOLUTIONS))
    named_again = after(text, "linalg-generalize-named-ops,linalg-specialize-generic-ops")
    assert gpuopt.to_text(named_again) == gpuopt.to_text(gpuopt.parse(text))


def test_the_roles_of_loops():
    def only_op(name):
        return gpuopt.parse(tabled_function(linalg.DIALECT.find(name))).find(linalg.Structured)[0]

    assert contraction_dims(only_op("linalg.batch_mmt4d")) == ([0], [1, 4], [2, 5], [3, 6])
    grouped = convolution_dims(only_op("linalg.conv_2d_ngchw_gfchw"))
    assert grouped == ([0], [3, 4], [2], [6, 7], [5], [1], [2, 3], [1, 2])
    assert convolution_dims(only_op("linalg.matvec")) is None


@pytest.mark.skipif(not shutil.which("mlir-opt-22"), reason="mlir-opt-22 is not installed")
@pytest.mark.parametrize("flag", ["--verify-roundtrip", "--mlir-print-op-generic", "-linalg-generalize-named-ops"])
def test_the_reference_prints_the_same(command, flag):
    ours, theirs = [command(tool, flag, input=EVERY_OP.encode()) for tool in ("gpuopt", "mlir-opt-22")]
    assert (ours.returncode, ours.stdout.decode()) == (0, theirs.stdout.decode())
