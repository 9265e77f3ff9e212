"""Tensor cores in the simulator: against NumPy by the PTX ISA's own formulas, and before and after each lowering."""

import re

import ml_dtypes
import numpy as np
import pytest

import gpuopt
from gpuopt.simulator import Fault, Program

SHARED = "#gpu.address_space<workgroup>"
LANE = np.arange(32)[:, None]
GROUP, IN_GROUP = LANE >> 2, LANE % 4


def kernel(arguments, body, shared=""):
    attributions = f"workgroup({shared})" if shared else ""
    return f"""module attributes {{gpu.container_module}} {{ gpu.module @device {{
      gpu.func @k({arguments}) {attributions} kernel attributes {{known_block_size = array<i32: 32, 1, 1>}} {{
        %lane = gpu.thread_id x
        %c0 = arith.constant 0 : index
        {body}
        gpu.return
      }} }} }}"""


def after(text, *flags):
    module = gpuopt.parse(text)
    gpuopt.run_pipeline(module, f"builtin.module({','.join(flags)})")
    return module


def run(module, *arrays):
    arrays = [each.copy() for each in arrays]
    Program(module).launch("k", 1, 32, *arrays)
    return arrays[-1]


def places_of_a(k, in_word, i):
    """The formulas of the ISA for the shapes of 16 rows; for 8 rows, those of the first word."""
    word = i // in_word
    return GROUP + 8 * (word % 2), IN_GROUP * in_word + i % in_word + np.where(word >= 2, k // 2, 0)


def places_of_b(k, in_word, i):
    return IN_GROUP * in_word + i % in_word + np.where(i >= in_word, k // 2, 0), GROUP


def places_of_c(i):
    return GROUP + np.where(i >= 2, 8, 0), IN_GROUP * 2 + (i & 1)


def words_of(elements, bits):
    """The registers of each lane, with the first element in the lowest bits."""
    if bits >= 16:
        return np.ascontiguousarray(elements).view(np.int64 if bits == 64 else np.int32)
    digits = (elements[..., None] >> np.arange(bits) & 1).astype(np.uint8).reshape(32, -1)
    return np.packbits(digits, axis=1, bitorder="little").view(np.int32)


def nvvm_product(registers, types, result, attrs):
    """A kernel that takes the registers of A, B and C, and gives those of the result, each from a row for each lane."""
    arguments, lines, lists = [], [], []
    for letter, array, type in zip("ABCD", registers, [*types, result], strict=True):
        stored = "i64" if type == "f64" else "i32"
        memref = f"memref<32x{array.shape[1]}x{stored}>"
        arguments.append(f"%{letter}: {memref}")
        names = [f"%{letter}{number}" for number in range(array.shape[1])]
        struct = f"!llvm.struct<({', '.join([type] * len(names))})>"
        if letter == "D":
            lines.append(f"%d = nvvm.mma.sync {' '.join(lists)} {{{attrs}}} : ({', '.join(types)}) -> {struct}")
        lists.append(f"{letter}[{', '.join(names)}]")
        for number, name in enumerate(names):
            lines.append(f"{name}_at = arith.constant {number} : index")
            place = f"%{letter}[%lane, {name}_at] : {memref}"
            if letter == "D":
                lines.append(f"{name} = llvm.extractvalue %d[{number}] : {struct}")
                lines += [
                    f"{name}_bits = llvm.bitcast {name} : {type} to {stored}",
                    f"memref.store {name}_bits, {place}",
                ]
            else:
                lines += [
                    f"{name}_bits = memref.load {place}",
                    f"{name} = llvm.bitcast {name}_bits : {stored} to {type}",
                ]
    return kernel(", ".join(arguments), "\n".join(lines))


FLOATS = {"f16": np.float16, "bf16": ml_dtypes.bfloat16, "tf32": np.float32, "f32": np.float32, "f64": np.float64}
BITS = {"f16": 16, "bf16": 16, "tf32": 32, "f32": 32, "f64": 64, "s32": 32, "s8": 8, "u8": 8, "s4": 4, "u4": 4, "b1": 1}
REGISTERS = {"f16": "vector<2xf16>", "f32": "f32", "f64": "f64"}
PRODUCTS = """
    16 8 f16 f16 f16; 16 16 f16 f16 f16; 16 8 f16 f16 f32; 16 16 f16 f16 f32; 16 8 bf16 bf16 f32; 16 16 bf16 bf16 f32;
    16 4 tf32 tf32 f32; 16 8 tf32 tf32 f32; 8 4 f64 f64 f64; 8 16 s8 u8 s32; 16 16 u8 s8 s32; 16 32 s8 s8 s32;
    8 32 s4 u4 s32; 16 32 u4 u4 s32; 16 64 u4 s4 s32; 8 128 b1 b1 s32; 16 128 b1 b1 s32; 16 256 b1 b1 s32"""


def random_matrix(rng, shape, name):
    if name in FLOATS:
        return rng.integers(-4, 5, shape).astype(FLOATS[name])
    low = -(2 ** BITS[name] // 2) if name in ("s8", "s4") else 0
    return rng.integers(low, low + 2 ** min(BITS[name], 8), shape).astype(np.int32)


def attributes(m, k, a, b, layouts=("row", "col"), more=""):
    return f"""shape = #nvvm.shape<m = {m}, n = 8, k = {k}>, {more}
        layoutA = #nvvm.mma_layout<{layouts[0]}>, layoutB = #nvvm.mma_layout<{layouts[1]}>,
        multiplicandAPtxType = #nvvm.mma_type<{a}>, multiplicandBPtxType = #nvvm.mma_type<{b}>"""


@pytest.mark.parametrize("product", PRODUCTS.split(";"), ids=lambda text: "-".join(text.split()))
def test_each_instruction_multiplies_by_the_layouts_of_the_isa(product):
    m, k, *names = [int(word) if word.isdecimal() else word for word in product.split()]
    rng, in_word = np.random.default_rng(k), max(32 // BITS[names[0]], 1)
    a, b, c = map(random_matrix, [rng] * 3, [(m, k), (k, 8), (m, 8)], names)
    is_xor = names[0] == "b1" and m == 16
    wanted = ((a[:, :, None] ^ b).sum(axis=1) if is_xor else a.astype(float) @ b.astype(float)) + c
    of_c = places_of_c(np.arange(m // 4))
    parts = a[places_of_a(k, in_word, np.arange(m * k // 32))], b[places_of_b(k, in_word, np.arange(k // 4))], c[of_c]
    registers = [words_of(part, BITS[name]) for part, name in zip(parts, names, strict=True)]
    more = "intOverflowBehavior = #nvvm.mma_int_overflow<wrapped>, "
    more += f"b1Op = #nvvm.mma_b1op<{'xor' if is_xor else 'and'}_popc>,"
    types = [REGISTERS.get(name, "i32") for name in names]
    text = nvvm_product([*registers, registers[2]], types, types[2], attributes(m, k, *names[:2], more=more))
    assert run(text, *registers, registers[2]).view(c.dtype).tolist() == wanted[of_c].tolist()


@pytest.mark.parametrize(("layouts", "sums"), [(("row", "col"), "f32"), (("col", "row"), "f16")])
def test_the_oldest_instruction_is_four_products(layouts, sums):
    rng, i, wide = np.random.default_rng(4), np.arange(4), np.arange(8)
    a, b, c = map(random_matrix, [rng] * 3, [(4, 8, 4), (4, 4, 8), (4, 8, 8)], ["f16", "f16", sums])
    which, high = LANE % 16 // 4, np.where(LANE < 16, 0, 4)
    of_a = (which, LANE % 4 + high, i) if layouts[0] == "row" else (which, i + high, LANE % 4)
    of_b = (which, LANE % 4, i + high) if layouts[1] == "row" else (which, i, LANE % 4 + high)
    of_floats = which, (LANE & 1) + (wide & 2) + high, (wide & 4) + (LANE & 2) + (wide & 1)
    of_c = of_floats if sums == "f32" else (which, LANE % 4 + high, wide)
    registers = [words_of(part, 16) for part in (a[of_a], b[of_b], c[of_c], c[of_c])]
    text = nvvm_product(
        registers,
        [REGISTERS[name] for name in ("f16", "f16", sums)],
        REGISTERS[sums],
        attributes(8, 4, "f16", "f16", layouts),
    )
    assert run(text, *registers).view(c.dtype).tolist() == (a @ b + c)[of_c].tolist()


def product_in_vectors(m, n, k, factor, sums, transposed="", in_shared=False):
    """`C += A * B` for a whole warp. The factors that are `transposed` are stored so."""
    shapes = {"A": (k, m) if "A" in transposed else (m, k), "B": (n, k) if "B" in transposed else (k, n), "C": (m, n)}
    types = {name: f"{rows}x{columns}x{sums if name == 'C' else factor}" for name, (rows, columns) in shapes.items()}
    lines = [f"%pad = arith.constant {'0.0' if 'f' in factor else 0} : {factor}", f"%padC = ub.poison : {sums}"]
    for name, type in types.items():
        source, memref, pad = f"%{name}", f"memref<{type}>", "%padC" if name == "C" else "%pad"
        if in_shared and name != "C":
            source, memref = f"%shared{name}", f"memref<{type}, {SHARED}>"
            lines += [f"memref.copy %{name}, {source} : memref<{type}> to {memref}", "gpu.barrier"]
        lines.append(f"%of{name} = vector.transfer_read {source}[%c0, %c0], {pad} : {memref}, vector<{type}>")
    loops = "k, m" if "A" in transposed else "m, k", "n, k" if "B" in transposed else "k, n", "m, n"
    maps = ", ".join([f"affine_map<(m, n, k) -> ({each})>" for each in loops])
    lines.append(f"""%sum = vector.contract {{indexing_maps = [{maps}],
        iterator_types = ["parallel", "parallel", "reduction"]}}
        %ofA, %ofB, %ofC : vector<{types["A"]}>, vector<{types["B"]}> into vector<{types["C"]}>
        vector.transfer_write %sum, %C[%c0, %c0] : vector<{types["C"]}>, memref<{types["C"]}>""")
    shared = ", ".join([f"%shared{name}: memref<{types[name]}, {SHARED}>" for name in "AB" if in_shared])
    return kernel(", ".join([f"%{name}: memref<{type}>" for name, type in types.items()]), "\n".join(lines), shared)


DTYPES = FLOATS | {"i8": np.int8, "i32": np.int32}
TO_NVGPU = "convert-vector-to-gpu{use-nvgpu}"


@pytest.mark.parametrize(
    "product",
    [
        (16, 8, 16, "f16", "f16", "", True),
        (16, 8, 16, "f16", "f32", "AB", True),
        (16, 16, 16, "f16", "f32", "", True),
        (32, 16, 24, "bf16", "f32", "A", False),
        (16, 8, 32, "i8", "i32", "B", True),
        (8, 16, 8, "f64", "f64", "", False),
    ],
    ids=str,
)
def test_a_contraction_gives_the_same_in_nvgpu_and_in_nvvm(product):
    m, n, k, factor, sums, transposed, _ = product
    rng = np.random.default_rng(m + k)
    a, b, c = [rng.integers(-4, 5, shape) for shape in ((m, k), (k, n), (m, n))]
    stored = [each.T if name in transposed else each for name, each in (("A", a), ("B", b))]
    arrays = [*[np.ascontiguousarray(each, DTYPES[factor]) for each in stored], c.astype(DTYPES[sums])]
    for flags in [TO_NVGPU], [TO_NVGPU, "canonicalize", "convert-nvgpu-to-nvvm"]:
        module = after(product_in_vectors(*product), *flags)
        assert "mma.sync" in gpuopt.to_text(module)
        assert run(module, *arrays).tolist() == (a @ b + c).tolist()


@pytest.mark.parametrize(
    ("change", "options", "is_shared"),
    [
        (("", ""), "", True),
        (("", ""), "{chipset=sm_75}", False),
        (("%A[%c0,", "%A[%lane,"), "", False),
        (("i32: 32,", "i32: 16,"), "", False),
    ],
)
def test_the_whole_lowering_shares_only_what_a_whole_warp_computes_alike(change, options, is_shared):
    text = product_in_vectors(16, 8, 8, "f16", "f32").replace(*change)
    assert ("nvvm.mma.sync" in gpuopt.to_text(after(text, f"convert-gpu-to-llvm{options}"))) == is_shared


TILE = f"memref<32x8xf16, {SHARED}>"
STAGED = kernel(
    "%from: memref<32x8xf16>, %to: memref<32x8xf16>",
    f"""%c4 = arith.constant 4 : index
    %count = arith.constant 3 : index
    %left = nvgpu.device_async_copy %from[%lane, %c0], %tile[%lane, %c0], 4 : memref<32x8xf16> to {TILE}
    %first = nvgpu.device_async_create_group %left
    %right = nvgpu.device_async_copy %from[%lane, %c4], %tile[%lane, %c4], 4, %count : memref<32x8xf16> to {TILE}
    %second = nvgpu.device_async_create_group %right
    nvgpu.device_async_wait %first {{numGroups = 0 : i32}}
    gpu.barrier
    %rows = nvgpu.ldmatrix %tile[%lane, %c0] {{numTiles = 4 : i32, transpose = false}} : {TILE} -> vector<4x2xf16>
    %flat = vector.shape_cast %rows : vector<4x2xf16> to vector<8xf16>
    vector.store %flat, %to[%lane, %c0] : memref<32x8xf16>, vector<8xf16>""",
    f"%tile: {TILE}",
)
ROWS = np.arange(1, 257, dtype=np.float16).reshape(32, 8)
both_levels = pytest.mark.parametrize("lowering", ["cse", "convert-nvgpu-to-nvvm"])


@both_levels
@pytest.mark.parametrize("transpose", [False, True])
def test_tiles_are_copied_and_dealt_out(lowering, transpose):
    module = after(STAGED.replace("false", str(transpose).lower()), lowering)
    tiles, element = np.where(np.arange(8) < 7, ROWS, 0).reshape(4, 8, 8), np.arange(8)
    wanted = (tiles.swapaxes(1, 2) if transpose else tiles)[element // 2, GROUP, IN_GROUP * 2 + element % 2]
    assert run(module, ROWS, ROWS).tolist() == wanted.tolist()


@both_levels
@pytest.mark.parametrize(
    ("old", "new", "kind"),
    [
        ("numGroups = 0", "numGroups = 1", "unfinished-copy"),
        ("nvgpu.device_async_wait.*", "", "unfinished-copy"),
        ("%second = .*", "", "unfinished-copy"),
        ("gpu.barrier", "", "shared-race"),
        ("(nvgpu.device_async_wait.*)\n *(gpu.barrier)", r"\2\n\1", "shared-race"),
        (r"ldmatrix %tile\[%lane, %c0", "ldmatrix %tile[%c0, %c4", "misaligned"),
        ("constant 3", "constant 5", "out-of-bounds"),
    ],
)
def test_a_tile_that_is_not_ready_is_a_fault(lowering, old, new, kind):
    with pytest.raises(Fault) as fault:
        run(after(re.sub(old, new, STAGED), lowering), ROWS, ROWS)
    assert fault.value.kind == kind


def test_lane_0_gets_whole_vectors_and_deals_them_out_after_the_lowering_too():
    body = """%part = vector.load %from[%lane, %c0] : memref<32x2xf32>, vector<2xf32>
        %dealt, %sum = gpu.warp_execute_on_lane_0(%lane)[32] args(%part : vector<2xf32>) -> (vector<2xf32>, f32) {
        ^bb0(%whole: vector<64xf32>):
          %reversed = vector.shuffle %whole, %whole [REVERSED] : vector<64xf32>, vector<64xf32>
          %total = vector.reduction <add>, %whole : vector<64xf32> into f32
          gpu.yield %reversed, %total : vector<64xf32>, f32
        }
        %sums = vector.broadcast %sum : f32 to vector<2xf32>
        %both = arith.addf %dealt, %sums : vector<2xf32>
        vector.store %both, %to[%lane, %c0] : memref<32x2xf32>, vector<2xf32>"""
    text = kernel(
        "%from: memref<32x2xf32>, %to: memref<32x2xf32>", body.replace("[REVERSED]", str([*range(63, -1, -1)]))
    )
    numbers = np.arange(64, dtype=np.float32).reshape(32, 2)
    lowered = after(text, "convert-gpu-to-llvm{use-bare-ptr-memref-call-conv}")
    assert "gpu.warp" not in gpuopt.to_text(lowered)
    assert run(lowered, numbers, numbers).tolist() == (numbers[::-1, ::-1] + numbers.sum()).tolist()


def test_a_shared_product_compiles_with_its_warp_barriers(command):
    pytest.importorskip("llvmlite")
    text = product_in_vectors(16, 8, 8, "f16", "f32").encode()
    ptx = command("gpuopt-translate", "-", "--emit=ptx", "--chip=sm_80", input=text).stdout.decode()
    assert "mma.sync.aligned.m16n8k8" in ptx
    assert "bar.warp.sync" in ptx
