"""`-convert-linalg-to-gpu` keeps what a program computes, moves its data once, and makes kernels that suit a GPU."""

import numpy as np
import pytest
from simulated import lowered
from simulator.test_tensors import SHIFTED
from tensor_cases import ADD, CASES, CONSTANTS, case, generic, numbers, row

import gpuopt
from gpuopt.analysis.aliases import Aliases
from gpuopt.dialects import gpu, scf
from gpuopt.ir.diagnostics import CompileError, handling_diagnostics
from gpuopt.passes.manager import Observer, PassManager
from gpuopt.passes.pipeline import parse_pipeline
from gpuopt.simulator import Program

PASS = "convert-linalg-to-gpu"


def check(module, arguments, expected, **options):
    """No argument may be written, and nothing may leak or be on the wrong side."""
    given, said = [np.array(array, order="C") for array in arguments], []
    for array in given:
        array.flags.writeable = False
    program = Program(module, leaks=True, **options)
    with handling_diagnostics(said.append):
        found = program.call("f", *given)
    assert not said, str(said[0])
    for ours, theirs in zip(found if len(expected) > 1 else [found], expected, strict=True):
        np.testing.assert_allclose(ours, theirs, rtol=1e-5, strict=True)
    return program


def hints(text, passes=PASS):
    module, said = gpuopt.parse(text), []
    with handling_diagnostics(said.append):
        gpuopt.run_pipeline(module, f"builtin.module({passes})")
    return module, [each.message for each in said]


@pytest.mark.parametrize("name", CASES)
def test_it_computes_what_numpy_does(name):
    text, arguments, expected = CASES[name]
    module, said = hints(text)
    assert said == ["'tensor.scatter' stays on the host, as no structured op can choose where it writes"] * (
        "scatter" in name
    )
    assert not [op.name for op in module.walk() if op.dialect in ("linalg", "tensor", "bufferization", "ml_program")]
    check(module, arguments, expected)


@pytest.mark.parametrize("name", ["softmax", "embedding", "recurrence", "convolution", "primitives"])
def test_it_goes_on_to_the_llvm_dialect(name):
    text, arguments, expected = CASES[name]
    module, said = hints(text, f"{PASS},convert-gpu-to-llvm")
    assert not said
    found = Program(module).call("f", *[np.array(array, order="C") for array in arguments])
    np.testing.assert_allclose(found[0] if len(expected) > 1 else found, expected[0], rtol=1e-5)


def test_lowering_to_llvm_asks_for_this_pass_first():
    with pytest.raises(CompileError, match=f"'linalg.softmax' op is on tensors; run -{PASS}"):
        lowered(CASES["softmax"].text, "convert-gpu-to-llvm")


def test_it_takes_what_is_bufferized_already():
    text, arguments, expected = CASES["primitives"]
    module = lowered(text, f"one-shot-bufferize{{bufferize-function-boundaries}},buffer-deallocation-pipeline,{PASS}")
    np.testing.assert_equal(Program(module).call("f", *map(np.array, arguments)), expected)
    assert len(module.find(gpu.Launch)) >= 4


def test_each_stage_can_be_checked():
    text, arguments, _ = CASES["recurrence"]
    Program(text).check_pipeline(f"builtin.module({PASS})", "f", *map(np.ascontiguousarray, arguments))


def test_elementwise_ops_are_one_kernel_and_data_moves_once():
    module = lowered(
        case("%x = arith.mulf %a, %b : A %y = math.exp %x : A %r = arith.addf %y, %a : A", [row, row], row).text, PASS
    )
    assert [len(module.find(kind)) for kind in (gpu.Launch, gpu.Memcpy, gpu.Alloc, gpu.Dealloc)] == [1, 3, 3, 3]


def test_what_a_loop_carries_stays_on_the_device():
    module = lowered(CASES["recurrence"].text, PASS)
    (loop,) = [loop for loop in module.find(scf.For) if loop.find(gpu.Launch)]
    copied = [buffer for copy in loop.find(gpu.Memcpy) for buffer in copy.operands]
    assert {origin.source.op.name for buffer in copied for origin in Aliases().origins(buffer)} == {"gpu.alloc"}
    assert len(module.find(gpu.Memcpy)) - len(loop.find(gpu.Memcpy)) <= 5


def test_a_private_function_shares_the_device_with_its_caller():
    callee = """func.func private @g(%a: tensor<6xf32>) -> tensor<6xf32> {
      %r = linalg.square ins(%a : tensor<6xf32>) outs(%a : tensor<6xf32>) -> tensor<6xf32>
      return %r : tensor<6xf32> }"""
    text = case("%x = func.call @g(%a) : (A) -> A %r = func.call @g(%x) : (A) -> A", [row], row, before=callee).text
    module = lowered(text, PASS)
    assert len(module.find(gpu.Memcpy)) == 2
    check(module, [row], [row**4])


HORNER = "f32 f32: %twice = arith.addf %x1, %x1 : f32 %y = arith.addf %twice, %x0 : f32 linalg.yield %y : f32"
PRINTING = "f32: vector.print %x0 : f32 linalg.yield %x0 : f32"
ON_THE_HOST = {
    "each iteration needs the one before": case(
        "%z = tensor.splat %zero : R %r = " + generic("I", "i |", "%a : A", "%z : R", HORNER), [row], row[0]
    ).text,
    "its body has 'vector.print'": case("%r = " + generic("i", "i", "", "%a : A", PRINTING), [row], row).text,
    "it writes a buffer that another operand overlaps": SHIFTED,
}


@pytest.mark.parametrize("reason", ON_THE_HOST)
def test_what_cannot_run_in_parallel_stays_on_the_host(reason):
    def outcome(module):
        program, array = Program(module), row.copy()
        return program.call("f", array), array, program.output

    module, (message,) = hints(ON_THE_HOST[reason])
    assert f"stays on the host, as {reason}" in message
    np.testing.assert_equal(outcome(module), outcome(ON_THE_HOST[reason]))


def halves_squared(loop, last="", end=""):
    half = "memref<3xf32, strided<[1], offset: ?>>"
    return f"""func.func @f(%a: memref<6xf32>) {{ {CONSTANTS}
      {loop} {{
        %half = memref.subview %a[%i] [3] [1] : memref<6xf32> to {half}
        linalg.square ins(%half : {half}) outs(%half : {half})
      {last} }} {end} return }}"""


@pytest.mark.parametrize(
    "loop", ["scf.forall (%i) = (0) to (6) step (3)", "scf.parallel (%i) = (%c0) to (%c6) step (%c3)"]
)
def test_a_parallel_loop_launches_its_kernels_in_turn(loop):
    (module, said), array = hints(halves_squared(loop)), row.copy()
    assert not said and not module.find(scf.Forall) and not module.find(scf.Parallel)
    assert module.find(gpu.Launch)
    Program(module).call("f", array)
    assert np.array_equal(array, row * row)


@pytest.mark.parametrize(
    "text",
    [
        halves_squared("affine.parallel (%i) = (0) to (6) step (3)"),
        halves_squared(
            "%i = arith.constant 3 : index %done = async.execute", "async.yield", "async.await %done : !async.token"
        ),
    ],
)
def test_threads_of_the_host_launch_no_kernel(text):
    module, (message,) = hints(text)
    assert "whose threads could undo each other's copies" in message and not module.find(gpu.Launch)


def search(element, test, best, loops="iJ", maps="i, j | i | i", place="%n, %x2"):
    """The best of `%a`, from `%b` on, and its place along the last loop."""
    kind = "cmpf" if element == "f32" else "cmpi"
    body = f"""{element} {element} i64: %i = linalg.index {len(loops) - 1} : index
        %n = arith.index_cast %i : index to i64
        %wins = arith.{kind} {test} : {element} %y = arith.{best} : {element}
        %z = arith.select %wins, {place} : i64 linalg.yield %y, %z : {element}, i64"""
    return "%r, %s = " + generic(loops, maps, "%a : A", "%b, %c : B, C", body)


def awkward_rows():
    """With ties, NaNs, zeros of both signs, and nothing that beats the init."""
    rows, inits = numbers(8, 300), np.full(8, -np.inf, np.float32)
    rows[1, 40], rows[1, 200], rows[2], rows[3], rows[3, 77], rows[4] = np.nan, 9, -np.inf, -0.0, 0.0, np.nan
    inits[5:7] = np.nan, 4
    return [rows, inits, np.full(8, -1)]


SELECT = "select %wins, %x0, %x1"
INTEGERS = [numbers(3, 70, dtype=np.int8), np.zeros(3, np.int8), np.full(3, -1)]
SEARCHES = {
    "as torch-mlir": (search("f32", "ogt, %x0, %x1", "maximumf %x0, %x1"), awkward_rows()),
    "least": (search("f32", "ogt, %x1, %x0", "minimumf %x1, %x0"), awkward_rows()),
    "last": (search("f32", "oge, %x0, %x1", SELECT), awkward_rows()),
    "unordered": (search("f32", "ugt, %x0, %x1", SELECT), awkward_rows()),
    "kept if true": (search("f32", "ogt, %x1, %x0", "select %wins, %x1, %x0", place="%x2, %n"), awkward_rows()),
    "signed": (search("i8", "sgt, %x0, %x1", "maxsi %x0, %x1"), INTEGERS),
    "unsigned": (search("i8", "ule, %x1, %x0", SELECT), INTEGERS),
    "columns": (search("f32", "olt, %x0, %x1", SELECT, maps="j, i | i | i"), [numbers(70, 6), row, np.full(6, -1)]),
    "no terms": (search("f32", "ogt, %x0, %x1", "maximumf %x0, %x1"), [numbers(6, 0), row, np.full(6, -1)]),
    "whole": (search("f32", "ogt, %x0, %x1", SELECT, "IJ", "j, i | | "), [numbers(9, 30), numbers(), np.array(-1)]),
}


@pytest.mark.parametrize("name", SEARCHES)
def test_a_block_shares_an_argmax_and_finds_the_same_element(name):
    body, arguments = SEARCHES[name]
    text = case(body, arguments, *arguments[1:], dynamic=name in ("no terms", "last")).text
    module, said = hints(text)
    assert not said and module.find(gpu.Barrier)
    expected, arguments = Program(text).call("f", *arguments), list(map(np.array, arguments))
    np.testing.assert_equal(
        list(map(np.ndarray.tolist, Program(module).call("f", *arguments))), [each.tolist() for each in expected]
    )


@pytest.mark.parametrize("best", ["minimumf %x0, %x1", "addf %x0, %x1", "select %wins, %x1, %x0"])
def test_what_only_looks_like_an_argmax_keeps_its_order(best):
    arguments = awkward_rows()
    assert not lowered(case(search("f32", "ogt, %x0, %x1", best), arguments, *arguments[1:]).text, PASS).find(
        gpu.Barrier
    )


def test_a_loop_of_branches_gets_a_hint_and_still_frees_the_device():
    body = """cf.br ^head(%a, %c0 : A, index)
      ^head(%r: A, %i: index): %next = arith.addi %i, %c1 : index %x = arith.addf %r, %a : A
        %again = arith.cmpi ult, %i, %c2 : index cf.cond_br %again, ^head(%x, %next : A, index), ^end
      ^end:"""
    (module, (message,)), said = hints(case(body, [row], row).text), []
    assert message.startswith("the host's buffers for tensors are not freed")
    with handling_diagnostics(said.append):
        assert np.array_equal(Program(module, leaks=True).call("f", row.copy()), 3 * row)
    assert all("which is host memory, is never freed" in each.message for each in said)


# The cost of kernels.

big = numbers(256, 256)
COALESCED = {
    "elementwise": case("%r = arith.mulf %a, %a : A", [big], big * big),
    "transpose": case("%r = " + generic("ij", "j, i | i, j", "%a : A", "%a : A", ADD), [big], big.T + big),
    "row sum": case("%r = " + generic("iJ", "i, j | i", "%a : A", "%b : B", ADD), [big, big[0]], big.sum(1) + big[0]),
    "column sum": case(
        "%r = " + generic("Ij", "i, j | j", "%a : A", "%b : B", ADD), [big, big[0]], big.sum(0) + big[0]
    ),
    "matmul": case("%r = linalg.matmul ins(%a, %a : A, A) outs(%a : A) -> A", [big], big @ big + big),
}


@pytest.mark.parametrize("name", COALESCED)
def test_accesses_are_coalesced_and_free_of_bank_conflicts(name):
    text, arguments, expected = COALESCED[name]
    counts = check(lowered(text, PASS), arguments, expected, profile=True).profile.accesses.values()
    assert all(each.transactions <= (4 if each.space == "global" else 1) * each.requests for each in counts)
    one_thread_for_each_result = 256 * 256 // 32 * 2 * 256
    assert sum(each.requests for each in counts if each.space == "global") < one_thread_for_each_result / 32


def product(a, b, total, maps="i, k | k, j | i, j", dynamic=False):
    wide = "%p = arith.extf %x0 : f16 to f32 %q = arith.extf %x1 : f16 to f32 %m = arith.mulf %p, %q : f32"
    element = "f32" if total.dtype == np.float32 else "f16"
    code = wide if element == "f32" else "%m = arith.mulf %x0, %x1 : f16"
    body = f"f16 f16 {element}: {code} %y = arith.addf %x2, %m : {element} linalg.yield %y : {element}"
    first, second, last = maps.replace(",", "").replace(" ", "").split("|")
    expected = total + np.einsum(f"{first},{second}->{last}", a.astype(np.float32), b).astype(total.dtype)
    loops = "nijK" if "n" in maps else "ijK"
    return case(
        "%r = " + generic(loops, maps, "%a, %b : A, B", "%c : C", body), [a, b, total], expected, dynamic=dynamic
    )


def halves(*shape):
    return numbers(*shape, dtype=np.float16)


PRODUCTS = {
    "whole tiles": product(halves(32, 64), halves(64, 32), halves(32, 32)),
    "ragged": product(halves(35, 41), halves(41, 260), numbers(35, 260)),
    "dynamic": product(halves(5, 70), halves(70, 67), numbers(5, 67), dynamic=True),
    "transposed": product(halves(20, 17), halves(9, 20), numbers(9, 17), "k, i | j, k | j, i"),
    "batched": product(halves(3, 18, 5), halves(3, 7, 5), halves(3, 18, 7), "n, i, k | n, j, k | n, i, j"),
}


@pytest.mark.parametrize("name", PRODUCTS)
def test_tensor_cores(name):
    text, arguments, expected = PRODUCTS[name]
    module = lowered(text, f"{PASS}{{tensor-cores}}")
    assert module.find(gpu.SubgroupMmaCompute) and not lowered(text, PASS).find(gpu.SubgroupMmaCompute)
    check(module, arguments, expected)
    module, said = hints(text, f"{PASS}{{tensor-cores}},convert-gpu-to-llvm")
    assert not said
    np.testing.assert_array_equal(Program(module).call("f", *arguments), expected[0])


def test_tensor_cores_leave_other_types_alone():
    assert not lowered(COALESCED["matmul"].text, f"{PASS}{{tensor-cores}}").find(gpu.SubgroupMmaCompute)


@pytest.mark.parametrize(
    ("emit", "expected"), [("ptx", b".entry"), ("amdgcn", b".amdhsa_kernel"), ("llvm", b"mgpuLaunchKernel")]
)
def test_gpuopt_translate_takes_linalg(command, emit, expected):
    pytest.importorskip("llvmlite")
    done = command("gpuopt-translate", f"--emit={emit}", input=CASES["convolution"].text.encode())
    assert expected in done.stdout and not done.stderr


def test_kernels_are_made_in_a_stage_of_their_own():
    class Watcher(Observer):
        def after(self, step, op):
            if op.find(gpu.Launch):
                stages.append(step.definition.name)

    stages, module = [], gpuopt.parse(CASES["softmax"][0])
    PassManager(observers=[Watcher()]).run(parse_pipeline(f"builtin.module({PASS})"), module)
    assert stages[0] == "linalg-to-kernels"
