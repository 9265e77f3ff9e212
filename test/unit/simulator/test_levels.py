"""Ops give the same before and after they are lowered, and what the llvm dialect computes is what LLVM does."""

import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from simulated import LEVELS, launch, lowered, main, outcome

import gpuopt
from gpuopt.ir import PURE, Op, Result, Value, operand, region, result
from gpuopt.simulator import Fault, Miscompile, Program, Unchecked, meaning

V = "vector<4xi32>"
GIVEN = f"""%v = arith.constant dense<[1, 2, 3, 4]> : {V}
    %m = arith.constant dense<[[1, 2, 3, 4], [5, 6, 7, 8]]> : vector<2x4xi32>
    %two = arith.constant dense<[10, 20]> : vector<2xi32>
    %mask = vector.create_mask %c2 : vector<4xi1>
    %masks = vector.create_mask %c1, %c2 : vector<2x4xi1>
    %cells = memref.alloca() : memref<2xi32>
    vector.store %two, %cells[%c0] : memref<2xi32>, vector<2xi32>\n"""
MAPS = "[affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>]"
PAIR = "vector<2xi32>"


@pytest.mark.parametrize(
    ("op", "type", "expected"),
    [
        (f"%r = vector.mask %mask {{ vector.reduction <mul>, %v : {V} into i32 }} : vector<4xi1> -> i32", "i32", "2"),
        (
            f"""%r = vector.mask %masks {{ vector.multi_reduction <add>, %m, %two [1] : vector<2x4xi32> to {PAIR} }}
                : vector<2x4xi1> -> {PAIR}""",
            PAIR,
            "( 13, 20 )",
        ),
        (
            f"""%r = vector.mask %masks {{
                vector.contract {{indexing_maps = {MAPS}, iterator_types = ["parallel", "reduction"]}}
                %m, %v, %two : vector<2x4xi32>, {V} into {PAIR} }} : vector<2x4xi1> -> {PAIR}""",
            PAIR,
            "( 15, 20 )",
        ),
        (
            f"""%r = vector.mask %mask {{
                vector.transfer_read %cells[%c0], %i8 {{in_bounds = [true]}} : memref<2xi32>, {V} }}
                : vector<4xi1> -> {V}""",
            V,
            "( 10, 20, 8, 8 )",
        ),
        (
            f"%r, %z = vector.scan <add>, %m, %two {{inclusive = false, reduction_dim = 1}} : vector<2x4xi32>, {PAIR}",
            "vector<2x4xi32>",
            "( ( 10, 11, 13, 16 ), ( 20, 25, 31, 38 ) )",
        ),
        (
            f"%all, %r = vector.scan <mul>, %m, %v {{inclusive = true, reduction_dim = 0}} : vector<2x4xi32>, {V}",
            V,
            "( 5, 12, 21, 32 )",
        ),
    ],
)
def test_masks_and_scans(op, type, expected):
    assert outcome(main(f"{GIVEN}{op}\nvector.print %r : {type}")) == (expected + "\n", [])


@pytest.mark.parametrize("passes", LEVELS)
def test_one_lane_gets_whole_vectors_and_hands_its_results_out(passes):
    body = f"""%own = vector.broadcast %t : i32 to vector<1xi32>
        %part, %sum = gpu.warp_execute_on_lane_0(%tx)[4] args(%own : vector<1xi32>) -> ({PAIR}, i32) {{
        ^bb0(%all: {V}):
          %twice = vector.shuffle %all, %all [3, 2, 1, 0, 0, 1, 2, 3] : {V}, {V}
          %total = vector.reduction <add>, %all : {V} into i32
          gpu.yield %twice, %total : vector<8xi32>, i32
        }}
        %first = vector.extract %part[0] : i32 from {PAIR}
        gpu.printf "%d:%d ", %first, %sum : i32, i32"""
    assert outcome(main(launch(body, 1, 4)), passes) == ("3:6 1:6 0:6 2:6 ", [])


@pytest.mark.parametrize(
    "passes", ["", "convert-complex-to-standard", "convert-complex-to-standard,convert-complex-to-llvm"]
)
@pytest.mark.parametrize(
    "name",
    [
        "add",
        "sub",
        "mul",
        "div",
        "pow",
        "neg",
        "conj",
        "exp",
        "expm1",
        "log",
        "log1p",
        "sqrt",
        "rsqrt",
        "sin",
        "cos",
        "tan",
        "tanh",
        "sign",
        "abs",
        "angle",
    ],
)
def test_complex_numbers(name, passes):
    a, b, is_real = 0.5 - 1.25j, 2 + 0.75j, name in ("abs", "angle")
    functions = {"sub": np.subtract, "mul": np.multiply, "div": np.divide, "pow": np.power, "neg": np.negative}
    functions |= {"rsqrt": lambda x: x**-0.5, "sign": lambda x: x / abs(x)}
    function, is_binary = functions.get(name) or getattr(np, name), name in ("add", "sub", "mul", "div", "pow")
    text = f"""func.func @f(%a: complex<f32>, %b: complex<f32>) -> {"f32" if is_real else "complex<f32>"} {{
        %r = complex.{name} {"%a, %b" if is_binary else "%a"} : complex<f32>
        return %r : {"f32" if is_real else "complex<f32>"} }}"""
    found = Program(lowered(text, passes)).call("f", a, b)
    assert found == pytest.approx(function(a, b) if is_binary else function(a), rel=1e-5)


@pytest.mark.parametrize("passes", LEVELS[:2])
def test_a_global_may_be_a_resource(passes):
    text = main(
        "%g = memref.get_global @g : memref<2xi32> %x = memref.load %g[%c1] : memref<2xi32> vector.print %x : i32",
        "memref.global constant @g : memref<2xi32> = dense_resource<blob>",
    )
    assert (
        outcome(text + '{-# dialect_resources: { builtin: { blob: "0x040000000100000007000000" } } #-}', passes)[0]
        == "7\n"
    )


def test_llvms_matrices_are_held_column_by_column():
    text = f"""llvm.func @f(%a: {V}, %b: {V}) -> {V} {{
        %t = llvm.intr.matrix.transpose %b {{rows = 2 : i32, columns = 2 : i32}} : {V} into {V}
        %r = llvm.intr.matrix.multiply %a, %t {{lhs_rows = 2 : i32, lhs_columns = 2 : i32, rhs_columns = 2 : i32}}
            : ({V}, {V}) -> {V}
        llvm.return %r : {V} }}"""
    a, b = np.array([[1, 2], [3, 4]]), np.array([[5, 6], [7, 9]])
    assert Program(text).call("f", a.ravel("F"), b.ravel("F")).tolist() == (a @ b.T).ravel("F").tolist()


def test_tensor_cores_give_the_same_once_lowered():
    a, b, c = (f"!gpu.mma_matrix<16x16x{each}>" for each in ('f16, "AOp"', 'f16, "BOp"', 'f32, "COp"'))
    text = f"""gpu.module @m {{ gpu.func @k(%in: memref<16x16xf16>, %out: memref<16x16xf32>) kernel {{
        %c0 = arith.constant 0 : index
        %half = arith.constant 0.5 : f32
        %a = gpu.subgroup_mma_load_matrix %in[%c0, %c0] {{leadDimension = 16 : index}} : memref<16x16xf16> -> {a}
        %b = gpu.subgroup_mma_load_matrix %in[%c0, %c0] {{leadDimension = 16 : index, transpose}}
            : memref<16x16xf16> -> {b}
        %c = gpu.subgroup_mma_constant_matrix %half : {c}
        %d = gpu.subgroup_mma_compute %a, %b, %c {{b_transpose}} : {a}, {b} -> {c}
        gpu.subgroup_mma_store_matrix %d, %out[%c0, %c0] {{leadDimension = 16 : index}} : {c}, memref<16x16xf32>
        gpu.return }} }}"""
    given, out = np.random.default_rng(1).integers(-4, 5, (16, 16)).astype(np.float16), np.zeros((16, 16), np.float32)
    Program(lowered(text, "gpu.module(convert-gpu-to-nvvm)")).launch("k", 1, 32, given, out)
    assert (out == given @ given.T + 0.5).all()


LANES = np.arange(32)


@pytest.mark.parametrize(
    ("op", "expected"),
    [
        ("nvvm.shfl.sync up %all, %t, %i1, %i16 : i32 -> i32", np.where(LANES > 16, LANES - 1, LANES)),
        ("nvvm.shfl.sync idx %all, %t, %i1, %eights : i32 -> i32", LANES // 8 * 8 + 1),
        ("nvvm.shfl.sync down %all, %t, %i4, %eights : i32 -> i32", np.where(LANES % 8 < 4, LANES + 4, LANES)),
        ("nvvm.vote.sync ballot %all, %low -> i32", 255),
        ("nvvm.match.sync any %all, %half : i32 -> i32", (3 << LANES // 2 * 2).astype(np.int32)),
        ("nvvm.redux.sync add %t, %all : i32 -> i32", 496),
        ("nvvm.barrier #nvvm.reduction<popc> %half -> i32", 30),
        ("nvvm.read.ptx.sreg.lanemask.lt : i32", (1 << LANES) - 1),
        ("rocdl.ballot %low : i32", 255),
        ("rocdl.ds_swizzle %t, %swap : (i32, i32) -> i32", LANES ^ 1),
        ("rocdl.ds_bpermute %i8, %t : (i32, i32) -> i32", 2),
        ("rocdl.readlane %t, %i4 : (i32, i32) -> i32", 4),
        ("llvm.atomicrmw uinc_wrap %cell, %i2 monotonic : !llvm.ptr, i32", LANES % 3),
        ("llvm.atomicrmw sub %cell, %i2 monotonic : !llvm.ptr, i32", -2 * LANES),
        (
            """llvm.mlir.constant(0 : i32) : i32 %next = arith.addi %t, %i2 : i32
            %pair = llvm.cmpxchg %cell, %t, %next acq_rel monotonic : !llvm.ptr, i32
            %r = llvm.extractvalue %pair[0] : !llvm.struct<(i32, i1)>""",
            (LANES + 1) // 2 * 2,
        ),
    ],
)
def test_warps_do_what_their_manuals_say(op, expected):
    numbers = {"all": -1, "eights": 24 << 8 | 31, "swap": 1 << 10 | 31} | {f"i{n}": n for n in (1, 2, 4, 8, 16)}
    text = f"""gpu.module @m {{ gpu.func @k(%out: memref<32xi32>, %cell: !llvm.ptr) kernel {{
        {" ".join([f"%{name} = arith.constant {number} : i32" for name, number in numbers.items()])}
        %tx = gpu.thread_id x
        %t = arith.index_cast %tx : index to i32
        %low = arith.cmpi ult, %t, %i8 : i32
        %half = arith.shrui %t, %i1 : i32
        {"%unused" if "%r =" in op else "%r"} = {op}
        memref.store %r, %out[%tx] : memref<32xi32>
        gpu.return }} }}"""
    out = np.zeros(32, np.int32)
    Program(text).launch("k", 1, 32, out, np.zeros(1, np.int32))
    assert out.tolist() == np.broadcast_to(expected, 32).tolist()


@pytest.mark.skipif(not shutil.which("mlir-runner-22"), reason="needs mlir-runner-22")
def test_the_llvm_dialect_computes_what_llvm_does():
    runner = Path(shutil.which("mlir-runner-22")).resolve()
    library = runner.parents[1] / "lib/libmlir_c_runner_utils.so"
    source = Path(__file__).parents[2] / "Simulator/Inputs/llvm.mlir"
    command = [runner, source, "-O1", "--entry-point-result=void", f"--shared-libs={library}"]
    assert subprocess.check_output(command, text=True) == source.with_suffix(".out").read_text()


def test_the_llvm_dialect_runs():
    source = Path(__file__).parents[2] / "Simulator/Inputs/llvm.mlir"
    assert outcome(source.read_text()) == (source.with_suffix(".out").read_text(), [])


SCALE = """func.func @scale(%data: memref<?xf32>, %x: f32) -> (memref<2xf32>, f32) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %old = memref.load %data[%c1] : memref<?xf32>
    %new = arith.subf %old, %x : f32
    memref.store %new, %data[%c1] : memref<?xf32>
    %pair = memref.alloc() : memref<2xf32>
    memref.store %x, %pair[%c0] : memref<2xf32>
    memref.store %old, %pair[%c1] : memref<2xf32>
    return %pair, %old : memref<2xf32>, f32
}"""


def test_a_lowered_function_takes_and_returns_arrays():
    data = np.array([1, 5], np.float32)
    pair, old = Program(lowered(SCALE, "convert-gpu-to-llvm")).call("scale", data, 2.0)
    assert (data.tolist(), pair.tolist(), pair.dtype, old) == ([1, 3], [2, 5], np.float32, 5)


@gpuopt.register_pass()
def swap_float_subtractions(root):
    for op in root.walk():
        if op.name in ("arith.subf", "llvm.fsub"):
            op.set_operands(op.operands[::-1])


def test_a_pipeline_is_checked_by_the_arrays_of_a_call():
    program, data = Program(SCALE), np.array([1, 5], np.float32)
    program.check_pipeline("builtin.module(canonicalize,convert-gpu-to-llvm)", "scale", data, 2.0)
    with pytest.raises(
        Miscompile, match=r"'swap-float-subtractions' \(2 of 2\) changes argument 0: element \[1\] was 3.0"
    ):
        program.check_pipeline("builtin.module(convert-gpu-to-llvm,swap-float-subtractions)", "scale", data, 2.0)
    with pytest.raises(Fault, match="at fault before any pass"):
        program.check_pipeline("builtin.module(cse)", "scale", data[:1], 2.0)
    assert data.tolist() == [1, 5]


def test_a_pass_inside_a_pipeline_is_named(monkeypatch):
    from gpuopt.passes.to_llvm import whole_program

    lower = whole_program.lower_host
    monkeypatch.setattr(
        whole_program, "lower_host", lambda op, **options: (lower(op, **options), swap_float_subtractions(op))
    )
    with pytest.raises(Miscompile, match="pass 'gpu-to-llvm' inside 'convert-gpu-to-llvm'"):
        Program(SCALE).check_pipeline("builtin.module(convert-gpu-to-llvm)", "scale", np.ones(2, np.float32), 2.0)


def test_a_pass_whose_result_cannot_be_run_is_not_taken_for_checked():
    program = Program(main(launch('gpu.printf "%ld", %tx : index')))
    with pytest.raises(Unchecked, match="could not be checked"):
        program.check_pipeline("builtin.module(convert-gpu-to-llvm{target=spv})")


class Apply(Op, name="simulated.apply"):
    """Replaces each odd element of a buffer by what its region makes of it."""

    buffer: Value = operand()
    place: Value = operand()
    body = region()


class Twice(Op, name="simulated.twice", traits=PURE):
    value: Value = operand()
    out: Result = result(like="value")


@meaning(Twice)
def twice(op, lanes, value):
    return 2 * value.astype(int) if op.value.type.text == "i32" else 1 / 0


@meaning(Apply)
def apply(op, lanes, buffer, place):
    old = lanes.load(buffer, place)
    (new,) = lanes.run(op.body, old, where=old % 2 == 1)
    lanes.store(np.where(old % 2 == 1, new, old), buffer, place)


def test_a_plugins_ops_run_with_all_checks():
    text = """gpu.module @m { gpu.func @k(%data: memref<?xi32>) kernel {
        %tx = gpu.thread_id x
        "simulated.apply"(%data, %tx) ({ ^bb0(%x: i32):
          %y = "simulated.twice"(%x) : (i32) -> i32
          gpu.yield %y : i32
        }) : (memref<?xi32>, index) -> ()
        gpu.return } }"""
    data = np.arange(4, dtype=np.int32)
    Program(text).launch("k", 1, 4, data)
    assert data.tolist() == [0, 2, 2, 6]
    with pytest.raises(Fault, match="out-of-bounds"):
        Program(text).launch("k", 1, 5, data)
    with pytest.raises(
        gpuopt.ir.CompileError, match=r":4:\d+: error: the meaning of 'simulated.twice' failed: ZeroDiv"
    ):
        Program(text.replace("i32", "i64")).launch("k", 1, 4, np.arange(4))
