"""What the expansions of arith, math and complex ops compute, against NumPy."""

import itertools

import ml_dtypes
import numpy as np
import pytest

import gpuopt
from gpuopt.dialects import arith, complex as complex_ops
from gpuopt.ir import CompileError, Rules
from gpuopt.rewrite.greedy import apply_greedily
from gpuopt.simulator import Program

DTYPES = {"f16": np.float16, "f32": np.float32, "f64": np.float64, "i8": np.int8, "i32": np.int32}


REAL_CHOICES = Rules()


@REAL_CHOICES.on(complex_ops.Re, complex_ops.Im)
def part_of_choice(op, rw):
    """So that no complex value is left to run."""
    if isinstance(choice := op.value.op, arith.Select):
        return arith.Select(choice.condition, *[rw(type(op)(each)) for each in choice.operands[1:]])
    return None


def calculate(body, passes, inputs, results, gone):
    """Runs `body` on each row of the columns `inputs`, which it has as %x0, %x1...; it defines %y0, %y1..."""
    names = {np.dtype(dtype): name for name, dtype in DTYPES.items()}
    outputs = [np.zeros(len(inputs[0]), DTYPES[name]) for name in results]
    types = [f"memref<{len(each)}x{names[each.dtype]}>" for each in (*inputs, *outputs)]
    loads = [f"%x{at} = memref.load %m{at}[%i] : {types[at]}" for at in range(len(inputs))]
    stores = [
        f"memref.store %y{at}, %m{slot}[%i] : {types[slot]}" for at, slot in enumerate(range(len(inputs), len(types)))
    ]
    parameters = ", ".join(f"%m{at}: {type}" for at, type in enumerate(types))
    lines = "\n".join([*loads, body, *stores])
    module = gpuopt.parse(
        f"func.func @f({parameters}) {{ affine.for %i = 0 to {len(inputs[0])} {{ {lines} }} return }}"
    )
    gpuopt.run_pipeline(module, f"builtin.module({passes})")
    assert [op.name for op in module.walk() if op.name.startswith(gone)] == []
    apply_greedily(module, REAL_CHOICES)
    Program(module).call("f", *inputs, *outputs)
    return outputs


def pairs(values, dtype):
    return [np.array(column, dtype) for column in zip(*itertools.product(values, repeat=2), strict=True)]


NUMBERS = np.array([0.3 + 0.4j, -1.5 + 0.25j, 2 - 3j, -0.01 - 0.02j, 0.5j, 3, 1e-9 + 2e-9j])
COMPLEX_FUNCTIONS = {
    **{name: getattr(np, name) for name in ("conj", "cos", "exp", "expm1", "log", "sin", "sqrt", "tan", "tanh")},
    "log1p": lambda z: np.where(abs(z) < 1e-6, z - z * z / 2, np.log(1 + z)),
    "neg": np.negative,
    "rsqrt": lambda z: 1 / np.sqrt(z),
    "sign": lambda z: z / abs(z),
    "add": np.add,
    "sub": np.subtract,
    "mul": np.multiply,
    "div": np.divide,
    "pow": np.power,
}


def calculate_complex(name, operands, options=""):
    body = [f"%z{at} = complex.create %x{2 * at}, %x{2 * at + 1} : complex<f64>" for at in range(len(operands))]
    body.append(f"%z = complex.{name} {', '.join(f'%z{at}' for at in range(len(operands)))} : complex<f64>")
    body.append("%y0 = complex.re %z : complex<f64> %y1 = complex.im %z : complex<f64>")
    passes = f"convert-complex-to-standard{options}"
    inputs = [np.ascontiguousarray(part) for each in operands for part in (each.real, each.imag)]
    real, imaginary = calculate("\n".join(body), passes, inputs, ["f64", "f64"], f"complex.{name}")
    return real + 1j * imaginary


@pytest.mark.parametrize("name", COMPLEX_FUNCTIONS)
def test_complex_functions(name):
    function = COMPLEX_FUNCTIONS[name]
    operands = pairs(NUMBERS, complex) if getattr(function, "nin", 1) == 2 else [NUMBERS]
    np.testing.assert_allclose(calculate_complex(name, operands), function(*operands), rtol=1e-7)


def test_only_improved_division_copes_with_large_parts():
    large = np.array([3e200 + 4e200j])
    assert calculate_complex("div", [large, large]) == 1
    assert np.isnan(calculate_complex("div", [large, large], "{complex-range=basic}"))


PAIR = "%a = complex.create %x0, %x1 : complex<f64> %b = complex.create %x1, %x0 : complex<f64>"


@pytest.mark.parametrize(("name", "expected"), [("eq", [1, 0, 0]), ("neq", [0, 1, 1])])
def test_complex_comparisons(name, expected):
    body = f"{PAIR} %holds = complex.{name} %a, %b : complex<f64> %y0 = arith.extui %holds : i1 to i32"
    parts = [np.array([1.0, 1.0, np.nan]), np.array([1.0, 2.0, np.nan])]
    (found,) = calculate(body, "convert-complex-to-standard", parts, ["i32"], f"complex.{name}")
    assert found.tolist() == expected


def test_a_whole_power_of_a_complex_number():
    body = f"""{PAIR} %n = arith.constant -3 : i32 %z = complex.powi %a, %n : complex<f64>, i32
        %y0 = complex.re %z : complex<f64> %y1 = complex.im %z : complex<f64>"""
    parts = [NUMBERS.real.copy(), NUMBERS.imag.copy()]
    real, imaginary = calculate(body, "convert-complex-to-standard", parts, ["f64", "f64"], "complex.pow")
    np.testing.assert_allclose(real + 1j * imaginary, NUMBERS**-3)


def test_the_complex_atan2_of_real_numbers_is_the_real_one():
    y, x = pairs([-2.0, 0.5, 3.0], np.float64)
    np.testing.assert_allclose(calculate_complex("atan2", [y + 0j, x + 0j]), np.arctan2(y, x), atol=1e-12)


WHOLE_OR_NOT = [0.0, -0.0, 0.49999997, 0.5, -0.5, 1.5, 2.5, -2.5, -2.7, 8388607.5, 1e30, -1e30, np.inf, np.nan]
ROUNDINGS = {
    "ceil": np.ceil,
    "roundeven": np.rint,
    "round": lambda x: np.copysign(np.floor(abs(x.astype(np.float64)) + 0.5), x),
}


@pytest.mark.parametrize("name", ROUNDINGS)
def test_roundings_are_exact(name):
    x = np.array(WHOLE_OR_NOT, np.float32)
    (found,) = calculate(f"%y0 = math.{name} %x0 : f32", "math-expand-ops", [x], ["f32"], f"math.{name}")
    np.testing.assert_array_equal(found, ROUNDINGS[name](x))
    assert (np.signbit(found) == np.signbit(x)).all()


@pytest.mark.parametrize("name", ["sinh", "cosh", "tan", "tanh", "asinh", "acosh", "atanh", "exp2"])
def test_math_functions(name):
    x = np.array([1.25, 3.0] if name == "acosh" else [-0.75, 0.125, 0.5])
    (found,) = calculate(f"%y0 = math.{name} %x0 : f64", "math-expand-ops", [x], ["f64"], f"math.{name}")
    np.testing.assert_allclose(found, getattr(np, name.replace("a", "arc", 1) if name[0] == "a" else name)(x))


def test_a_power_of_any_sign():
    base, exponent = pairs([-3.0, -2.0, -1.0, -0.5, 0.0, 0.5, 1.0, 2.0, 3.0], np.float64)
    (found,) = calculate("%y0 = math.powf %x0, %x1 : f64", "math-expand-ops", [base, exponent], ["f64"], "math.powf")
    with np.errstate(all="ignore"):
        np.testing.assert_allclose(found, base**exponent)


@pytest.mark.parametrize("exponent", [0.0, 1.0, -1.0, 0.5, -0.5, 2.0, -2.0, 3.0, 4.0, 1.25])
def test_a_constant_power(exponent):
    x = np.array([0.25, 1.0, 7.5])
    body = f"%n = arith.constant {exponent} : f64 %y0 = math.powf %x0, %n : f64"
    (found,) = calculate(body, "math-expand-ops", [x], ["f64"], "math.powf")
    np.testing.assert_allclose(found, x**exponent)


@pytest.mark.parametrize("exponent", ["%x1", "%zero", "%five", "%minus_six"])
def test_an_integer_power(exponent):
    x, given = np.array([-1.5, 0.5, 2.0]), np.array([3, -2, 0], np.int32)
    numbers = {"%zero": 0, "%five": 5, "%minus_six": -6}
    body = "".join(f"{name} = arith.constant {number} : i32\n" for name, number in numbers.items())
    body += f"%y0 = math.fpowi %x0, {exponent} : f64, i32"
    (found,) = calculate(body, "math-expand-ops", [x, given], ["f64"], "math.fpowi")
    np.testing.assert_allclose(found, x ** numbers.get(exponent, given))


@pytest.mark.parametrize("passes", ["math-expand-ops", "convert-math-to-funcs{convert-ctlz}"])
@pytest.mark.parametrize("width", [5, 8])
def test_leading_zeros(passes, width):
    x = np.arange(1 << width, dtype=np.int32)
    narrow = f"i{width}"
    body = (
        f"%a = arith.trunci %x0 : i32 to {narrow} %b = math.ctlz %a : {narrow} %y0 = arith.extui %b : {narrow} to i32"
    )
    (found,) = calculate(body, passes, [x], ["i32"], "math.")
    assert found.tolist() == [width - number.bit_length() for number in x.tolist()]


def test_power_functions():
    base, exponent = pairs([-3, -2, -1, 1, 2, 5], np.int32)
    body = "%y0 = math.ipowi %x0, %x1 : i32 %f = arith.sitofp %x0 : i32 to f64 %y1 = math.fpowi %f, %x1 : f64, i32"
    whole, exact = calculate(body, "convert-math-to-funcs", [base, exponent], ["i32", "f64"], "math.")
    np.testing.assert_allclose(exact, base.astype(float) ** exponent)
    assert (whole == np.trunc(exact)).all()


@pytest.mark.parametrize(
    ("name", "function"),
    [("maximumf", np.maximum), ("minimumf", np.minimum), ("maxnumf", np.fmax), ("minnumf", np.fmin)],
)
def test_float_extremes(name, function):
    operands = pairs([-1, 2, np.nan], np.float32)
    (found,) = calculate(f"%y0 = arith.{name} %x0, %x1 : f32", "arith-expand", operands, ["f32"], f"arith.{name}")
    np.testing.assert_array_equal(found, function(*operands))


@pytest.mark.parametrize(
    ("type", "option", "dtype"), [("bf16", "bf16", ml_dtypes.bfloat16), ("f4E2M1FN", "f4e2m1", ml_dtypes.float4_e2m1fn)]
)
def test_small_floats_round_to_nearest_even(type, option, dtype):
    x = np.concatenate([np.arange(-56, 57) / 8, [-0.3, 1.00390625, 1.01171875]]).astype(np.float32)
    body = f"%small = arith.truncf %x0 : f32 to {type} %y0 = arith.extf %small : {type} to f32"
    passes = f"arith-expand{{include-{option}}},canonicalize"
    (found,) = calculate(body, passes, [x], ["f32"], ("arith.truncf", "arith.extf"))
    assert found.tobytes() == x.astype(dtype).astype(np.float32).tobytes()


def test_a_scale_keeps_only_the_exponent():
    x = np.array([1.0, 1.5, 8.0, 0.3, np.nan], np.float32)
    body = "%small = arith.truncf %x0 : f32 to f8E8M0FNU %y0 = arith.extf %small : f8E8M0FNU to f32"
    (found,) = calculate(body, "arith-expand{include-f8e8m0}", [x], ["f32"], ("arith.truncf", "arith.extf"))
    np.testing.assert_array_equal(found, [1.0, 1.0, 8.0, 0.25, np.nan])


@pytest.mark.parametrize(("name", "rounding"), [("ceildivsi", np.ceil), ("floordivsi", np.floor)])
def test_rounding_divisions(name, rounding):
    x, y = pairs([-7, -4, -1, 1, 2, 7], np.int32)
    (found,) = calculate(f"%y0 = arith.{name} %x0, %x1 : i32", "arith-expand", [x, y], ["i32"], f"arith.{name}")
    np.testing.assert_array_equal(found, rounding(x / y))


def test_a_malformed_data_layout_is_refused():
    with pytest.raises(CompileError, match="malformed specification 'p:x'"):
        gpuopt.run_pipeline(gpuopt.parse(""), "builtin.module(set-llvm-module-datalayout{data-layout=e-p:x})")
