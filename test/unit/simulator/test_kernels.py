"""Kernels launched from Python: collective ops, atomics, limits, and the API's own checks."""

import gc

import ml_dtypes
import numpy as np
import pytest

from gpuopt.ir import CompileError
from gpuopt.simulator import Fault, Program, Unsupported

LANES = np.arange(64, dtype=np.int32)


def kernel(parameters, body, attributions="", **options):
    """A program with a kernel `k`, whose body has `%tx`, that as an i32 `%t`, and some constants."""
    constants = "".join(
        [f"%c{n} = arith.constant {n} : index\n%i{n} = arith.constant {n} : i32\n" for n in (0, 1, 8, 16)]
    )
    text = f"""gpu.module @m {{ gpu.func @k({parameters}) {attributions} kernel {{
        {constants} %tx = gpu.thread_id x
        %t = arith.index_cast %tx : index to i32
        {body}
        gpu.return
    }} }}"""
    return Program(text, **options)


def each_thread(body, **options):
    """The `%r` of 64 threads."""
    out = np.zeros(64, np.int32)
    kernel("%out: memref<64xi32>", f"{body}\nmemref.store %r, %out[%tx] : memref<64xi32>", **options).launch(
        "k", 1, 64, out
    )
    return out


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (
            "%r, %ok = gpu.shuffle up %t, %i1, %i16 : i32",
            np.where((LANES % 32 > 0) & (LANES % 32 < 16), LANES - 1, LANES),
        ),
        ("%r, %ok = gpu.shuffle idx %t, %i8, %i16 : i32", np.where(LANES % 32 < 16, LANES // 32 * 32 + 8, LANES)),
        ("%r, %ok = gpu.rotate %t, 3, 32 : i32", LANES // 32 * 32 + (LANES + 3) % 32),
        ("%r = gpu.subgroup_broadcast %t, specific_lane %i1 : i32", LANES // 32 * 32 + 1),
        ("%r = gpu.subgroup_broadcast %t, first_active_lane : i32", LANES // 32 * 32),
        ("%r = gpu.subgroup_reduce add %t cluster(size = 4) : (i32) -> i32", LANES // 4 * 16 + 6),
        ("%r = gpu.subgroup_reduce maxsi %t cluster(size = 2, stride = 4) : (i32) -> i32", LANES | 4),
        ("%r = gpu.all_reduce add %t {} : (i32) -> i32", np.full(64, LANES.sum())),
        (
            """%late = arith.cmpi uge, %t, %i8 : i32
            %r = scf.if %late -> i32 {
              %least = gpu.subgroup_reduce minsi %t : (i32) -> i32
              scf.yield %least : i32
            } else { scf.yield %i0 : i32 }""",
            np.repeat([0, 8, 32], [8, 24, 32]),
        ),
    ],
)
def test_lanes_exchange_values(body, expected):
    assert each_thread(body).tolist() == expected.tolist()


def test_the_subgroup_size_can_be_chosen():
    assert set(each_thread("%r = gpu.subgroup_reduce maxui %t : (i32) -> i32", subgroup_size=64)) == {63}


@pytest.mark.parametrize(
    "update",
    [
        "memref.atomic_rmw addi %i1, %bins[%bin] : (i32, memref<8xi32>) -> i32",
        """memref.generic_atomic_rmw %bins[%bin] : memref<8xi32> {
        ^bb0(%old: i32):
          %new = arith.addi %old, %i1 : i32
          memref.atomic_yield %new : i32
        }""",
    ],
)
def test_atomics_hand_out_each_ticket_once(update):
    bins, tickets = np.zeros(8, np.int32), np.zeros(64, np.int32)
    body = f"%bin = arith.remui %tx, %c8 : index\n%r = {update}\nmemref.store %r, %out[%tx] : memref<64xi32>"
    kernel("%bins: memref<8xi32>, %out: memref<64xi32>", body).launch("k", 1, 64, bins, tickets)
    assert bins.tolist() == [8] * 8
    assert np.sort(tickets.reshape(8, 8), axis=0).T.tolist() == [list(range(8))] * 8


def test_a_float_atomic_rounds_after_each_update():
    total = np.zeros((), ml_dtypes.bfloat16)
    body = "%r = memref.atomic_rmw addf %x, %sum[] : (bf16, memref<bf16>) -> bf16"
    kernel("%sum: memref<bf16>, %x: bf16", body).launch("m::k", 1, 1024, total, 1.0)
    assert total == 256


def test_each_subgroup_multiplies_its_own_matrices():
    a, b, c = (f"!gpu.mma_matrix<16x16x{each}>" for each in ('f16, "AOp"', 'f16, "BOp"', 'f32, "COp"'))
    body = f"""%warp = gpu.subgroup_id : index
        %row = arith.muli %warp, %c16 : index
        %half = arith.constant 0.5 : f32
        %a = gpu.subgroup_mma_load_matrix %in[%row, %c0] {{leadDimension = 16 : index}} : memref<32x16xf16> -> {a}
        %b = gpu.subgroup_mma_load_matrix %in[%c0, %c0] {{leadDimension = 16 : index, transpose}}
            : memref<32x16xf16> -> {b}
        %c = gpu.subgroup_mma_constant_matrix %half : {c}
        %d = gpu.subgroup_mma_compute %a, %b, %c : {a}, {b} -> {c}
        %e = gpu.subgroup_mma_elementwise mulf %d, %c : ({c}, {c}) -> {c}
        gpu.subgroup_mma_store_matrix %e, %out[%row, %c0] {{leadDimension = 16 : index}} : {c}, memref<32x16xf32>"""
    given, out = np.random.default_rng(1).integers(-4, 5, (32, 16)).astype(np.float16), np.zeros((32, 16), np.float32)
    kernel("%in: memref<32x16xf16>, %out: memref<32x16xf32>", body).launch("k", 1, 64, given, out)
    assert (out == (given @ given[:16].T + 0.5) * 0.5).all()


def test_threads_that_leave_a_loop_at_different_times_meet_at_the_barrier_after_it():
    body = """cf.br ^head(%i0 : i32)
      ^after:
        gpu.barrier
        cf.br ^end
      ^head(%n: i32):
        %r = arith.muli %n, %n : i32
        %more = arith.cmpi slt, %n, %t : i32
        %next = arith.addi %n, %i1 : i32
        cf.cond_br %more, ^head(%next : i32), ^after
      ^end:"""
    assert each_thread(body).tolist() == (LANES**2).tolist()


@pytest.mark.parametrize(
    ("kind", "body"),
    [
        ("division-by-zero", "%r = arith.divui %i1, %t : i32"),
        ("bad-step", "scf.for %i = %c0 to %c1 step %tx {}\n%r = arith.constant 0 : i32"),
        ("uninitialized-read", "%m = memref.alloca() : memref<i32>\n%r = memref.load %m[] : memref<i32>"),
        ("out-of-bounds", "%v = vector.load %out[%tx] : memref<64xi32>, vector<2xi32>\n%r = arith.constant 0 : i32"),
        ("bad-format", 'gpu.printf "%d %d", %t : i32\n%r = arith.constant 0 : i32'),
        (
            "out-of-bounds",
            """%bytes = gpu.dynamic_shared_memory : memref<?xi8, #gpu.address_space<workgroup>>
            %m = memref.view %bytes[%c0][] : memref<?xi8, #gpu.address_space<workgroup>>
                to memref<i32, #gpu.address_space<workgroup>>
            %r = memref.load %m[] : memref<i32, #gpu.address_space<workgroup>>""",
        ),
    ],
)
def test_faults_have_a_kind(kind, body):
    with pytest.raises(Fault) as raised:
        each_thread(body)
    assert raised.value.kind == kind


@pytest.mark.parametrize(
    ("grid", "block", "shared"), [(0, 1, 0), ((1, 65536), 1, 0), (1, (32, 33), 0), (1, (1, 1, 65), 0), (1, 1, 2**18)]
)
def test_a_launch_must_fit_the_hardware(grid, block, shared):
    with pytest.raises(Fault, match=r"<string>:1:\d+: error: launch-limit"):
        kernel("", "").launch("k", grid, block, shared_bytes=shared)


@pytest.mark.parametrize(
    ("body", "what"),
    [("%r = nvvm.read.ptx.sreg.smid : i32", "the op 'nvvm"), ("%r = arith.constant 1.0 : f128", "the type 'f128'")],
)
def test_what_cannot_be_run_is_named_and_located(body, what):
    with pytest.raises(Unsupported, match=rf"<string>:\d+:\d+: error: the simulator does not know {what}"):
        kernel("", body).launch("k", 1, 1)


@pytest.mark.parametrize(
    "end", ["llvm.indirectbr %p : !llvm.ptr, []", "llvm.br ^a  ^a: llvm.indirectbr %p : !llvm.ptr, []"]
)
def test_a_branch_to_nowhere_is_no_return(end):
    with pytest.raises(Unsupported, match=r"does not know the op 'llvm\.indirectbr'"):
        Program(f"llvm.func @f(%p: !llvm.ptr) {{ {end} }}").call("f", 0)


def test_an_array_passed_twice_is_one_buffer():
    body = "%r = memref.load %a[%c0] : memref<?xi32>\nmemref.store %r, %b[%tx] : memref<?xi32>"
    program, data = kernel("%a: memref<?xi32>, %b: memref<?xi32>", body), LANES.copy()
    program.launch("k", 1, 64, LANES, data)
    with pytest.raises(Fault, match="global-race"):
        program.launch("k", 1, 64, data, data)


def test_a_function_returns_its_results_and_refuses_wrong_arguments():
    program = Program("""func.func @f(%m: memref<2x?xf32>, %n: i8) -> (memref<?xf32, strided<[1]>>, i8) {
        %c1 = arith.constant 1 : index
        %size = memref.dim %m, %c1 : memref<2x?xf32>
        %row = memref.subview %m[0, 0] [1, %size] [1, 1] : memref<2x?xf32> to memref<?xf32, strided<[1]>>
        %twice = arith.addi %n, %n : i8
        return %row, %twice : memref<?xf32, strided<[1]>>, i8
    }""")
    matrix = np.arange(6, dtype=np.float32).reshape(2, 3)
    row, twice = program.call("f", matrix, 100)
    assert (row.tolist(), twice) == ([0, 1, 2], -56)
    for error, words, arguments in [
        (TypeError, "takes 2 arguments", ("f", matrix)),
        (TypeError, "array of float32, not float64", ("f", matrix.astype(float), 1)),
        (TypeError, "is 'i8', but got 1.5", ("f", matrix, 1.5)),
        (ValueError, "contiguous", ("f", matrix[:, ::2], 1)),
        (ValueError, r"shape \(3, 2\)", ("f", matrix.reshape(3, 2), 1)),
        (CompileError, "no function 'g'", ("g",)),
    ]:
        with pytest.raises(error, match=words):
            program.call(*arguments)


def test_a_batch_gives_its_memory_back_without_the_cyclic_collector():
    """The commands turn that collector off."""
    body = "scf.for %i = %c0 to %c1 step %c1 { memref.store %t, %tile[%tx] : memref<4096xi32, 3> }"
    program = kernel("", body + '\ngpu.printf "."', "workgroup(%tile: memref<4096xi32, 3>)", max_memory=2**20)
    gc.disable()
    try:
        program.launch("k", 100, 2)
    finally:
        gc.enable()
    assert program.output == "." * 200
