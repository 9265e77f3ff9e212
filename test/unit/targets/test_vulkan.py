"""Kernels that we compile to SPIR-V are valid, and compute the right numbers on a Vulkan driver."""

import shutil
from contextlib import ExitStack

import numpy as np
import pytest
from spirv_targets import complaint, emit
from vulkan_device import SoftwareDevice

LANES = 8  # the software driver's subgroup size
ANY_VULKAN = "Shader"
SUBGROUPS = "Shader, GroupNonUniformArithmetic, GroupNonUniformShuffle, GroupNonUniformShuffleRelative"

VECTOR_ADD = """
func.func @add(%a: memref<?xf32>, %b: memref<?xf32>, %sum: memref<?xf32>, %n: index, %blocks: index) {
  %c1 = arith.constant 1 : index
  %c32 = arith.constant 32 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %blocks, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c32, %sy = %c1, %sz = %c1) {
    %i = affine.apply affine_map<(block, thread) -> (block * 32 + thread)>(%bx, %tx)
    %inside = arith.cmpi ult, %i, %n : index
    scf.if %inside {
      %x = memref.load %a[%i] : memref<?xf32>
      %y = memref.load %b[%i] : memref<?xf32>
      %z = arith.addf %x, %y : f32
      memref.store %z, %sum[%i] : memref<?xf32>
    }
    gpu.terminator
  }
  return
}
"""

REDUCTION = """
gpu.module @device {
  gpu.func @sums(%input: memref<256xi32>, %sums: memref<4xi32>)
      workgroup(%partial: memref<64xi32, #gpu.address_space<workgroup>>) kernel
      attributes {known_block_size = array<i32: 64, 1, 1>} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c32 = arith.constant 32 : index
    %t = gpu.thread_id x
    %i = gpu.global_id x
    %mine = memref.load %input[%i] : memref<256xi32>
    memref.store %mine, %partial[%t] : memref<64xi32, #gpu.address_space<workgroup>>
    gpu.barrier
    scf.while (%half = %c32) : (index) -> index {
      %more = arith.cmpi ne, %half, %c0 : index
      scf.condition(%more) %half : index
    } do {
    ^bb0(%half: index):
      %active = arith.cmpi ult, %t, %half : index
      scf.if %active {
        %u = arith.addi %t, %half : index
        %a = memref.load %partial[%t] : memref<64xi32, #gpu.address_space<workgroup>>
        %b = memref.load %partial[%u] : memref<64xi32, #gpu.address_space<workgroup>>
        %both = arith.addi %a, %b : i32
        memref.store %both, %partial[%t] : memref<64xi32, #gpu.address_space<workgroup>>
      }
      gpu.barrier
      %next = arith.shrui %half, %c1 : index
      scf.yield %next : index
    }
    %first = arith.cmpi eq, %t, %c0 : index
    scf.if %first {
      %block = gpu.block_id x
      %total = memref.load %partial[%c0] : memref<64xi32, #gpu.address_space<workgroup>>
      memref.store %total, %sums[%block] : memref<4xi32>
    }
    gpu.return
  }
}
"""


@pytest.fixture(scope="module")
def device():
    with ExitStack() as cleanup:
        yield SoftwareDevice(cleanup)


def compiled(text):
    binary = emit(text)
    if shutil.which("spirv-val"):
        assert not complaint(binary)
    return binary


def elementwise(device, body, x, y, capabilities=ANY_VULKAN, functions=""):
    """Each thread computes `%r` from `%x` and `%y`. `T` in the body is their type."""
    type = {"f": "f", "i": "i"}[x.dtype.kind] + str(8 * x.itemsize)
    buffer = f"memref<{len(x)}x{type}>"
    text = f"""
    gpu.module @m [#spirv.target_env<#spirv.vce<v1.3, [{capabilities}], []>,
                   #spirv.resource_limits<subgroup_size = {LANES}>>] {{
      {functions}
      gpu.func @k(%xs: {buffer}, %ys: {buffer}, %rs: {buffer}) kernel
          attributes {{known_block_size = array<i32: {LANES}, 1, 1>}} {{
        %i = gpu.global_id x
        %x = memref.load %xs[%i] : {buffer}
        %y = memref.load %ys[%i] : {buffer}
        {body.replace("T", type)}
        memref.store %r, %rs[%i] : {buffer}
        gpu.return
      }}
    }}"""
    return device.run(compiled(text), "k", len(x) // LANES, [x, y.copy(), np.zeros_like(x)])[2]


def test_vector_add_from_a_launch(device):
    a, b = np.random.default_rng(1).random((2, 100), np.float32)
    # The outlined kernel takes what it uses in order of first use.
    *_, total = device.run(compiled(VECTOR_ADD), "add_kernel", 4, [np.int32([97]), a, b, np.zeros_like(a)])
    assert total.tolist() == [*(a + b)[:97], 0, 0, 0]


def test_reduction_through_a_workgroup_buffer(device):
    numbers = np.random.default_rng(2).integers(-1000, 1000, 256, np.int32)
    _, sums = device.run(compiled(REDUCTION), "sums", 4, [numbers, np.zeros(4, np.int32)])
    assert sums.tolist() == numbers.reshape(4, 64).sum(axis=1).tolist()


def unsigned(x):
    return x.view(f"u{x.itemsize}")


INTEGER_OPS = {
    "addi": np.add,
    "muli": np.multiply,
    "divsi": lambda x, y: np.trunc(x / y),
    "remsi": np.fmod,
    "floordivsi": np.floor_divide,
    "ceildivsi": lambda x, y: np.ceil(x / y),
    "divui": lambda x, y: unsigned(x) // unsigned(y),
    "remui": lambda x, y: unsigned(x) % unsigned(y),
    "ceildivui": lambda x, y: np.ceil(unsigned(x) / unsigned(y)).astype(np.int64),
    "maxsi": np.maximum,
    "minui": lambda x, y: np.minimum(unsigned(x), unsigned(y)),
}


@pytest.mark.parametrize("dtype", [np.int32, np.int8])  # the second is emulated, four to a word
@pytest.mark.parametrize("name", INTEGER_OPS)
def test_integer_arithmetic(device, name, dtype):
    x, y = np.random.default_rng(3).integers(-127, 128, (2, 32)).astype(dtype)
    y[y == 0] = 1
    found = elementwise(device, f"%r = arith.{name} %x, %y : T", x, y)
    assert found.tolist() == INTEGER_OPS[name](x, y).astype(dtype).tolist()


def test_emulated_integers_wrap_before_they_are_compared(device):
    x, y = np.int8([100, -100, 1, 127, -128, 64, 0, 5]), np.int8([100, -100, 1, 1, -1, 64, 0, -6])
    body = "%s = arith.addi %x, %y : T\n%c = arith.cmpi slt, %s, %x : T\n%r = arith.extui %c : i1 to T"
    assert elementwise(device, body, x, y).tolist() == (x + y < x).tolist()


@pytest.mark.parametrize(
    ("name", "count"),
    [
        ("ctpop", int.bit_count),
        ("ctlz", lambda n: 32 - n.bit_length()),
        ("cttz", lambda n: (n & -n).bit_length() - 1 if n else 32),
    ],
)
def test_bit_counts(device, name, count):
    x = np.int32([0, 1, -1, 6, 1 << 30, -(1 << 31), 0x00F0F000, 12345])
    assert elementwise(device, f"%r = math.{name} %x : T", x, x).tolist() == list(map(count, unsigned(x).tolist()))


FLOAT_OPS = {
    "math.round %x": lambda x, y: np.copysign(np.floor(np.abs(x.astype(float)) + 0.5), x),
    "math.trunc %x": lambda x, y: np.trunc(x),
    "math.roundeven %x": lambda x, y: np.rint(x),
    "math.copysign %x, %y": np.copysign,
    "math.powf %x, %y": np.power,
    "math.expm1 %x": lambda x, y: np.expm1(x),
    "math.exp2 %x": lambda x, y: np.exp2(x),
    "math.log2 %x": lambda x, y: np.log2(x),
    "math.tanh %x": lambda x, y: np.tanh(x),
    "arith.maximumf %x, %y": np.maximum,
    "arith.minnumf %x, %y": np.fmin,
}


@pytest.mark.parametrize("op", FLOAT_OPS)
def test_float_functions(device, op):
    x = np.float32([2.5, -2.5, 0.49999997, -2, -2, 3.5, 1.25, -0.75])
    y = np.float32([2, 3, -1, 2, 0.5, 0, np.nan if "arith" in op else 1.5, -3])
    x = np.abs(x) if "log" in op else x
    with np.errstate(invalid="ignore"):
        wanted = FLOAT_OPS[op](x, y)
    np.testing.assert_allclose(elementwise(device, f"%r = {op} : T", x, y), wanted, rtol=1e-4)


def test_a_loop_that_never_runs_yields_its_initial_values(device):
    x, y = np.int32([0, 5, 3, 3, -2, 7, 1, 0]), np.int32([4, 5, 1, 6, 2, 0, 2, 0])
    body = """
        %one = arith.constant 1 : T
        %start = arith.constant 100 : T
        %r = scf.for %n = %x to %y step %one iter_args(%sum = %start) -> T : T {
          %odd = arith.trunci %n : T to i1
          %next = scf.if %odd -> T {
            %more = func.call @plus(%sum, %n) : (T, T) -> T
            scf.yield %more : T
          } else {
            scf.yield %sum : T
          }
          scf.yield %next : T
        }"""
    plus = "func.func private @plus(%a: i32, %b: i32) -> i32 {\n%c = arith.addi %a, %b : i32\nreturn %c : i32\n}"
    wanted = [100 + sum(n for n in range(a, b) if n % 2) for a, b in zip(x, y, strict=True)]
    assert elementwise(device, body, x, y, functions=plus).tolist() == wanted


SUBGROUP_OPS = {
    "%r = gpu.subgroup_reduce add %x : (T) -> T": lambda rows: rows.sum(axis=1, keepdims=True) + 0 * rows,
    "%r = gpu.subgroup_reduce xor %x : (T) -> T": lambda rows: np.bitwise_xor.reduce(rows, 1)[:, None] + 0 * rows,
    "%r, %valid = gpu.shuffle xor %x, %one, %width : T": lambda rows: rows[:, np.arange(LANES) ^ 1],
    "%s, %valid = gpu.shuffle up %x, %one, %width : T\n%r = arith.select %valid, %s, %x : T": (
        lambda rows: rows[:, np.maximum(np.arange(LANES) - 1, 0)]
    ),
}


@pytest.mark.parametrize("op", SUBGROUP_OPS)
def test_subgroup_ops(device, op):
    x = np.random.default_rng(4).integers(0, 1000, 2 * LANES, np.int32)
    body = f"%one = arith.constant 1 : i32\n%width = arith.constant {LANES} : i32\n{op}"
    assert elementwise(device, body, x, x, SUBGROUPS).tolist() == SUBGROUP_OPS[op](x.reshape(2, LANES)).ravel().tolist()


@pytest.mark.parametrize("threads", [1, 7, 24])
def test_all_reduce_with_a_region_and_a_constant_table(device, threads):
    text = f"""
    gpu.module @m {{
      memref.global "private" constant @weights : memref<2xi32> = dense<[3, 5]>
      func.func private @split(%i: index) -> (index, i32) {{
        %c2 = arith.constant 2 : index
        %parity = arith.remui %i, %c2 : index
        %number = arith.index_cast %i : index to i32
        return %parity, %number : index, i32
      }}
      gpu.func @k(%out: memref<?xi32>) kernel attributes {{known_block_size = array<i32: {threads}, 1, 1>}} {{
        %i = gpu.global_id x
        %parity, %number = func.call @split(%i) : (index) -> (index, i32)
        %weights = memref.get_global @weights : memref<2xi32>
        %weight = memref.load %weights[%parity] : memref<2xi32>
        %mine = arith.muli %weight, %number : i32
        %sum = gpu.all_reduce %mine {{
        ^bb0(%a: i32, %b: i32):
          %c = arith.addi %a, %b : i32
          gpu.yield %c : i32
        }} : (i32) -> i32
        %largest = gpu.all_reduce maxsi %mine uniform {{}} : (i32) -> i32
        %rest = arith.subi %sum, %largest : i32
        memref.store %rest, %out[%i] : memref<?xi32>
        gpu.return
      }}
    }}"""
    (found,) = device.run(compiled(text), "k", 2, [np.zeros(2 * threads, np.int32)])
    weighted = (np.arange(2 * threads) * np.tile([3, 5], threads)).reshape(2, threads)
    assert found.tolist() == np.repeat(weighted.sum(axis=1) - weighted.max(axis=1), threads).tolist()


def test_vectors_and_private_buffers(device):
    x, y = np.random.default_rng(5).integers(0, 50, (2, LANES)).astype(np.float32)
    body = """
        %c2 = arith.constant 2 : index
        %row = vector.load %xs[%c2] : memref<8xT>, vector<4xT>
        %scale = vector.broadcast %y : T to vector<4xT>
        %scaled = vector.fma %row, %scale, %row : vector<4xT>
        %scratch = memref.alloca() : memref<8xT>
        vector.store %scaled, %scratch[%c2] : memref<8xT>, vector<4xT>
        %first = memref.load %scratch[%c2] : memref<8xT>
        %r = vector.reduction <add>, %scaled, %first : vector<4xT> into T"""
    assert elementwise(device, body, x, y).tolist() == ((x[2:6].sum() + x[2]) * (y + 1)).tolist()


def test_a_kernel_asks_for_the_size_of_its_buffer(device):
    text = """
    gpu.module @m {
      gpu.func @k(%rows: memref<?x3xi32>) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
        %c0 = arith.constant 0 : index
        %count = memref.dim %rows, %c0 : memref<?x3xi32>
        %number = arith.index_cast %count : index to i32
        memref.store %number, %rows[%c0, %c0] : memref<?x3xi32>
        gpu.return
      }
    }"""
    assert device.run(compiled(text), "k", 1, [np.zeros(21, np.int32)])[0][0] == 7


def random_flow(rng, count):
    """Each block mixes its number into a value, and goes where that says. Loops may overlap; fuel ends them."""
    edges = rng.integers(0, count, (count, 3)).tolist()
    blocks = [
        f"""
        ^b{n}(%in{n}: i32, %fuel{n}: i32):
          %salt{n} = arith.constant {7 + 2 * n} : i32
          %mixed{n} = arith.muli %in{n}, %salt{n} : i32
          %v{n} = arith.addi %mixed{n}, %fuel{n} : i32
          %left{n} = arith.subi %fuel{n}, %one : i32
          %dry{n} = arith.cmpi sle, %left{n}, %one : i32
          cf.cond_br %dry{n}, ^out{n}, ^pick{n}
        ^out{n}:
          return %v{n} : i32
        ^pick{n}:
          %way{n} = arith.remui %v{n}, %three : i32
          cf.switch %way{n} : i32, [default: ^b{c}(%v{n}, %left{n} : i32, i32),
                                    0: ^b{a}(%in{n}, %left{n} : i32, i32), 1: ^b{b}(%mixed{n}, %left{n} : i32, i32)]"""
        for n, (a, b, c) in enumerate(edges)
    ]
    text = f"""
      func.func private @flow(%start: i32, %fuel: i32) -> i32 {{
        %one = arith.constant 1 : i32
        %three = arith.constant 3 : i32
        cf.br ^b0(%start, %fuel : i32, i32)
        {"".join(blocks)}
      }}"""

    def run(value, fuel, n=0):
        mixed = value * (7 + 2 * n) % 2**32
        total = (mixed + fuel) % 2**32
        return total if fuel <= 2 else run((value, mixed, total)[total % 3], fuel - 1, edges[n][total % 3])

    return text, run


@pytest.mark.parametrize("seed", range(4))
def test_unstructured_control_flow(device, seed):
    rng = np.random.default_rng(seed)
    text, run = random_flow(rng, 2 + seed)
    x, y = rng.integers(1, 15, (2, 2 * LANES), np.int32)
    found = elementwise(device, "%r = func.call @flow(%x, %y) : (T, T) -> T", x, y, functions=text)
    assert unsigned(found).tolist() == list(map(run, x.tolist(), y.tolist()))


def test_threads_that_branch_apart_meet_at_a_barrier_around_dynamic_shared_memory(device):
    x = np.arange(LANES, dtype=np.int32)
    body = """
        %c7 = arith.constant 7 : index
        %c32 = arith.constant 32 : index
        %bytes = gpu.dynamic_shared_memory : memref<?xi8, #gpu.address_space<workgroup>>
        %slots = memref.view %bytes[%c32][] : memref<?xi8, #gpu.address_space<workgroup>> to ROW
        %odd = arith.trunci %x : T to i1
        cf.cond_br %odd, ^square, ^share(%x : T)
      ^square:
        %square = arith.muli %x, %x : T
        cf.br ^share(%square : T)
      ^share(%mine: T):
        memref.store %mine, %slots[%i] : ROW
        gpu.barrier
        %again = memref.view %bytes[%c32][] : memref<?xi8, #gpu.address_space<workgroup>> to ROW
        %opposite = arith.subi %c7, %i : index
        %r = memref.load %again[%opposite] : ROW""".replace("ROW", "memref<8xT, #gpu.address_space<workgroup>>")
    assert elementwise(device, body, x, x).tolist() == np.where(x % 2, x * x, x)[::-1].tolist()


def test_nibbles_are_packed_eight_to_a_word(device):
    text = """
    gpu.module @m {
      gpu.func @k(%m: memref<16xi4>) kernel attributes {known_block_size = array<i32: 16, 1, 1>} {
        %i = gpu.thread_id x
        %x = memref.load %m[%i] : memref<16xi4>
        %twice = arith.addi %x, %x : i4
        memref.store %twice, %m[%i] : memref<16xi4>
        gpu.return
      }
    }"""
    (found,) = device.run(compiled(text), "k", 1, [np.uint32([0x76543210, 0xFEDCBA98])])
    assert found.tolist() == [0xECA86420] * 2
