"""`-convert-linalg-to-gpu` keeps what a program computes, moves its data once, and makes kernels that suit a GPU."""

import numpy as np
import pytest
from simulated import lowered
from tensor_cases import ADD, CASES, case, generic, numbers, row
from test_simulator_tensors import SHIFTED

import gpuopt
from gpuopt.analysis.aliases import Aliases
from gpuopt.dialects import gpu, scf
from gpuopt.ir.diagnostics import handling_diagnostics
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
    done = command("gpuopt-translate", f"--emit={emit}", input=CASES["convolution"].text.encode())
    assert expected in done.stdout and not done.stderr
