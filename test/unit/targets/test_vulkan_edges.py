"""Where SPIR-V leaves a result open, a Vulkan driver still gives the simulator's."""

import itertools
import re
import shutil
from contextlib import ExitStack

import numpy as np
import pytest
from spirv_targets import complaint, emit
from vulkan_device import SoftwareDevice

from gpuopt.simulator import Program

LANES = 8  # the software driver's subgroup size
TARGET = f"""#spirv.target_env<#spirv.vce<v1.3, [Shader, Int64, GroupNonUniformArithmetic, GroupNonUniformShuffle], []>,
    #spirv.resource_limits<subgroup_size = {LANES}>>"""
LEAST = -(2**31)


@pytest.fixture(scope="module")
def device():
    with ExitStack() as cleanup:
        yield SoftwareDevice(cleanup)


def agreed(device, body, x, y, functions="", rtol=0):
    """What both store, where each thread computes `%r` from `%x` and `%y`. `T` is their type, and `M` the buffers'."""
    type = x.dtype.kind + str(8 * x.itemsize)
    text = f"""
    gpu.module @m [TARGET] {{
      {functions}
      gpu.func @k(%xs: M, %ys: M, %rs: M) kernel attributes {{known_block_size = array<i32: {LANES}, 1, 1>}} {{
        %i = gpu.global_id x
        %x = memref.load %xs[%i] : M
        %y = memref.load %ys[%i] : M
        {body}
        memref.store %r, %rs[%i] : M
        gpu.return
      }}
    }}"""
    text = re.sub(r"\bM\b", f"memref<{len(x)}xT>", text)
    text = re.sub(r"T\b", type, text.replace("TARGET", TARGET))
    binary = emit(text)
    if shutil.which("spirv-val"):
        assert not complaint(binary)
    arrays = [x, y, np.zeros_like(x)]
    found = device.run(binary, "k", len(x) // LANES, arrays)[2]
    Program(text, subgroup_size=LANES).launch("k", len(x) // LANES, LANES, *arrays)
    np.testing.assert_allclose(found, arrays[2], rtol=rtol)
    assert np.signbit(found[found == 0]).tolist() == np.signbit(arrays[2][found == 0]).tolist()
    return found.tolist()


@pytest.mark.parametrize("dtype", [np.int32, np.int64])
def test_a_remainder_has_the_sign_of_the_dividend(device, dtype):
    least = np.iinfo(dtype).min
    x, y = dtype([-7, 7, least, least, least, 5, -5, 0]), dtype([3, -3, 3, -3, least, least, least, -1])
    assert agreed(device, "%r = arith.remsi %x, %y : T", x, y) == [-1, 1, -2, -2, 0, 5, -5, 0]


@pytest.mark.parametrize(("divisor", "remainder"), [(3, -2), (4, 0), (-8, 0)])
def test_the_remainder_of_the_least_integer_by_a_constant(device, divisor, remainder):
    x = np.int32([LEAST, -7, 7, 0, -1, 1, 2**31 - 1, -8])
    assert agreed(device, f"%n = arith.constant {divisor} : T\n%r = arith.remsi %x, %n : T", x, x)[0] == remainder


def test_powers_are_those_of_c(device):
    numbers = [0, -0.0, 1, -1, 0.5, -0.5, 2, -2, 3, -3, 2.0**32, -(2.0**32), 2.0**24 - 1, np.inf, -np.inf, np.nan]
    x, y = np.float32(list(itertools.product(numbers, repeat=2))).T.copy()
    with np.errstate(all="ignore"):
        np.testing.assert_allclose(agreed(device, "%r = math.powf %x, %y : T", x, y, rtol=1e-4), x**y, rtol=1e-4)


@pytest.mark.parametrize("name", ["log1p", "expm1"])
def test_small_numbers_keep_their_digits(device, name):
    x = np.float32([1e-20, -1e-10, 1e-5, -0.01, 0.24, -0.24, 0.26, 3])
    found = agreed(device, f"%r = math.{name} %x : T", x, x, rtol=1e-5)
    np.testing.assert_allclose(found, getattr(np, name)(x), rtol=1e-5)


def test_float_arithmetic_is_not_regrouped(device):
    x, y = np.full(LANES, 2**24, np.float32), np.full(LANES, 0.5, np.float32)
    assert agreed(device, "%s = arith.addf %x, %y : T\n%r = arith.subf %s, %x : T", x, y) == [0] * LANES


def test_an_emulated_float_is_rounded_when_it_is_narrowed(device):
    x = np.float32([1 + 2**-8, 1 + 3 * 2**-8, 1 + 2**-9, -257, 3.4e38, 0, np.inf, np.nan])
    body = "%h = arith.truncf %x : T to bf16\n%r = arith.extf %h : bf16 to T"
    assert agreed(device, body, x, x)[:5] == [1, 1 + 2**-6, 1, -256, np.inf]


@pytest.mark.parametrize("kind", ["maximumf", "minimumf", "maxnumf"])
@pytest.mark.parametrize(
    "body",
    [
        "%r = gpu.subgroup_reduce KIND %x : (T) -> T",
        "%v = vector.from_elements %x, %y : vector<2xT>\n%r = vector.reduction <KIND>, %v : vector<2xT> into T",
    ],
)
def test_reductions_keep_or_skip_a_nan(device, body, kind):
    x = np.arange(2 * LANES, dtype=np.float32)
    x[3] = np.nan
    found = agreed(device, body.replace("KIND", kind), x, x[::-1].copy())
    assert np.isnan(found[3]) == (kind != "maxnumf")


@pytest.mark.parametrize("name", ["maxsi", "minsi", "maxui", "minui", "addi", "muli"])
def test_arithmetic_on_booleans(device, name):
    x, y = np.int32([0, 1, 2, 3] * 2), np.int32([0, 0, 1, 1, 2, 2, 3, 3])
    body = f"""
        %a = arith.trunci %x : T to i1
        %b = arith.trunci %y : T to i1
        %s = arith.addi %a, %b : i1
        %m = arith.{name} %s, %b : i1
        %r = arith.extui %m : i1 to T"""
    found = agreed(device, body, x, y)
    assert name != "maxsi" or found == ((x % 2 == 0) & (y % 2 == 1)).tolist()


@pytest.mark.parametrize(("name", "first"), [("ctpop", [0, 64, 2]), ("ctlz", [64, 0, 23]), ("cttz", [64, 0, 4])])
def test_bits_of_wide_integers_are_counted(device, name, first):
    x = np.int64([0, -1, 2**40 + 16, 1, 2**32, -(2**63), 2**31, 12345])
    assert agreed(device, f"%r = math.{name} %x : T", x, x)[:3] == first


@pytest.mark.parametrize("mode", ["xor", "idx"])
def test_a_shuffle_from_outside_the_subgroup_is_not_valid(device, mode):
    x = np.int32([0, 1, 7, 8, 9, 100, -1, 3])
    body = f"""
        %width = arith.constant {LANES} : T
        %value, %valid = gpu.shuffle {mode} %y, %x, %width : T
        %r = arith.extui %valid : i1 to T"""
    assert agreed(device, body, x, x) == [1, 1, 1, 0, 0, 0, 0, 1]


def test_one_buffer_as_two_arguments(device):
    x = np.zeros(LANES, np.int32)
    body = """
        %one = arith.constant 1 : T
        %two = arith.constant 2 : T
        memref.store %one, %xs[%i] : M
        memref.store %two, %ys[%i] : M
        %r = memref.load %xs[%i] : M"""
    assert agreed(device, body, x, x) == [2] * LANES


def test_a_barrier_orders_a_buffer(device):
    x = np.arange(LANES, dtype=np.int32)
    body = """
        %c7 = arith.constant 7 : index
        %square = arith.muli %x, %x : T
        memref.store %square, %ys[%i] : M
        gpu.barrier
        %opposite = arith.subi %c7, %i : index
        %r = memref.load %ys[%opposite] : M"""
    assert agreed(device, body, x, np.zeros_like(x)) == (x * x)[::-1].tolist()


def test_helpers_take_buffers_branch_and_ask_for_the_block_size(device):
    functions = """
      func.func private @threads() -> T {
        %size = gpu.block_dim x
        %n = arith.index_cast %size : index to T
        return %n : T
      }
      func.func private @same(%m: M) -> M {
        return %m : M
      }
      func.func private @odd_or_threads(%m: M, %at: index) -> T {
        %v = memref.load %m[%at] : M
        %odd = arith.trunci %v : T to i1
        cf.cond_br %odd, ^odd, ^even
      ^odd:
        return %v : T
      ^even:
        %n = func.call @threads() : () -> T
        return %n : T
      }"""
    body = """
        %c0 = arith.constant 0 : index
        %c1 = arith.constant 1 : index
        %m = func.call @same(%xs) : (M) -> M
        %r = scf.for %at = %c0 to %i step %c1 iter_args(%sum = %y) -> T {
          %v = func.call @odd_or_threads(%m, %at) : (M, index) -> T
          %next = arith.addi %sum, %v : T
          scf.yield %next : T
        }"""
    x = np.arange(LANES, dtype=np.int32)
    assert agreed(device, body, x, np.zeros_like(x), functions) == [0, 8, 9, 17, 20, 28, 33, 41]


def test_a_view_of_a_view(device):
    body = """
        %c1 = arith.constant 1 : index
        %t = gpu.thread_id x
        %block = gpu.block_id x
        %wide = memref.subview %xs[%block] [12] [2] : M to memref<12xT, strided<[2], offset: ?>>
        %part = memref.subview %wide[1] [8] [1] : memref<12xT, strided<[2], offset: ?>> to VIEW
        %r = memref.load %part[%t] : VIEW""".replace("VIEW", "memref<8xT, strided<[2], offset: ?>>")
    x = np.arange(4 * LANES, dtype=np.int32)
    assert agreed(device, body, x, x) == [block + 2 + 2 * t for block in range(4) for t in range(LANES)]
