"""The simulator runs tensors and linalg as they are."""

import numpy as np
import pytest
from simulated import launch, main, outcome
from tensor_cases import ADD, CASES, case, generic, m, row

import gpuopt
from gpuopt.dialects import tensor
from gpuopt.ir.diagnostics import handling_diagnostics
from gpuopt.simulator import Fault, Program
from gpuopt.simulator.last_uses import is_handed_over


@pytest.mark.parametrize("name", CASES)
def test_it_computes_what_numpy_does(name):
    text, arguments, expected = CASES[name]
    given = [array.copy() for array in arguments]
    found = Program(text).call("f", *given)
    for ours, theirs in zip(found if len(expected) > 1 else [found], expected, strict=True):
        np.testing.assert_allclose(ours, theirs, rtol=1e-6, strict=True)
    np.testing.assert_equal(given, arguments)


def test_any_array_will_do_for_a_tensor_and_a_result_is_new():
    program = Program("func.func @f(%a: tensor<?x4xf32>) -> tensor<?x4xf32> { return %a : tensor<?x4xf32> }")
    found = program.call("f", m.T)
    assert np.array_equal(found, m.T) and not np.shares_memory(found, m)
    with pytest.raises(ValueError, match="has the shape"):
        program.call("f", m)
    with pytest.raises(TypeError, match="of float32, not float64"):
        program.call("f", np.zeros((2, 4)))


MISFITS = {
    "%x = tensor.extract %a[%c4, %c0] : A": r"element \[4, 0\] of a tensor of shape \[4, 6\]",
    "%x = tensor.insert %one into %b[%c6] : B": r"element \[6\]",
    "%x = tensor.extract_slice %b[%c2] [3] [2] : B to tensor<3xf32>": "not inside",
    "%x = tensor.insert_slice %b into %a[0, 0] [1, %c5] [1, 1] : B into A": r"the shape \[6\], where it needs \[5\]",
    "%x = tensor.dim %b, %c1 : B": "lacks",
    "%x = tensor.cast %b : B to tensor<5xf32>": r"needs \[5\]",
    "%x = tensor.expand_shape %b [[0, 1]] output_shape [%c2, 4] : B into tensor<?x4xf32>": r"needs \[8\]",
    "%n = arith.subi %c0, %c1 : index %x = tensor.empty(%n) : B": "negative",
    "%e = tensor.splat %one[%c1] : B %x = arith.addf %e, %b : B": r"the shape \[6\], where it needs \[1\]",
    "%e = tensor.empty(%c1, %c2) : A %x = tensor.concat dim(0) %a, %e : (A, A) -> A": r"needs \[\?, 6\]",
    "%x = linalg.matmul ins(%a, %a : A, A) outs(%a : A) -> A": "operand 1, whose dimension 0 needs 6",
    "%x = linalg.conv_1d ins(%b, %b : B, B) outs(%b : B) -> B": "needs the indices 0 to 10",
    "%x = "
    + generic(
        "ij",
        "i, j",
        "",
        "%a : A",
        "f32: %j = linalg.index 1 : index %y = tensor.extract %a[%j, %j] : A linalg.yield %y : f32",
    ): r"element \[4, 4\]",
}


@pytest.mark.parametrize("line", MISFITS)
def test_what_does_not_fit_is_a_fault(line):
    text = case(line + " %r = arith.negf %b : B", [m, row], row, dynamic=True).text
    with pytest.raises(Fault, match=f"out-of-bounds: .*{MISFITS[line]}"):
        Program(text).call("f", m, row)


HALF_WRITTEN = """%e = tensor.empty() : tensor<2xi32> %half = tensor.insert %i4 into %e[%c0] : tensor<2xi32>
    %t = linalg.add ins(%half, %half : tensor<2xi32>, tensor<2xi32>) outs(%e : tensor<2xi32>) -> tensor<2xi32>"""


@pytest.mark.parametrize(("index", "expected"), [("%c0", ("8\n", [])), ("%c1", ("", ["uninitialized-read"]))])
def test_an_unwritten_element_is_a_fault_only_once_it_is_printed(index, expected):
    output, said = outcome(
        main(f"{HALF_WRITTEN} %x = tensor.extract %t[{index}] : tensor<2xi32> vector.print %x : i32")
    )
    assert (output, said[:1]) == expected


def test_an_unwritten_element_of_a_result_gets_a_warning():
    text, said = case("%e = tensor.empty() : R %r = tensor.insert %one into %e[%c0] : R", [], row).text, []
    with handling_diagnostics(said.append):
        Program(text).call("f")
    assert [each.message for each in said] == ["uninitialized-read: nothing has written element [1] of a result"]


def test_a_tensor_prints_as_a_memref_does():
    body = """%t = arith.constant dense<[1, 2]> : tensor<2xi32> %u = tensor.cast %t : tensor<2xi32> to tensor<*xi32>
        func.call @printMemrefI32(%u) : (tensor<*xi32>) -> ()"""
    text = main(body, "func.func private @printMemrefI32(tensor<*xi32>)")
    assert outcome(text, leaks=True) == outcome(text, "convert-linalg-to-gpu", leaks=True)
    assert outcome(text)[0].endswith("sizes = [2] strides = [1] data = \n[1,  2]\n")


@pytest.mark.parametrize("shape", [(3, 5000), (300, 200)])
def test_floats_are_added_in_the_order_of_the_loops(shape):
    terms = np.random.default_rng(0).random(shape, np.float32)
    text = case("%r = " + generic("iJ", "i, j | i", "%a : A", "%b : B", ADD), [terms, terms[:, 0]], terms[:, 0]).text
    assert np.array_equal(Program(text).call("f", terms, 0 * terms[:, 0]), terms.cumsum(1)[:, -1])


def test_a_large_product_is_done_at_once():
    a = np.random.default_rng(0).integers(-3, 3, (2, 260, 260)).astype(np.float32)
    text = case("%r = linalg.batch_matmul ins(%a, %a : A, A) outs(%a : A) -> A", [a], a).text
    assert np.array_equal(Program(text).call("f", a), a @ a + a)


def test_a_body_with_effects_runs_in_order():
    body = "i32: %i = linalg.index 0 : index vector.print %i : index linalg.yield %i1 : i32"
    text = main("%e = tensor.empty() : tensor<3xi32> %r = " + generic("i", "i", "", "%e : tensor<3xi32>", body))
    assert outcome(text) == ("0\n1\n2\n", [])


SHIFTED = """func.func @f(%m: memref<6xf32>) {
  %low = memref.subview %m[0] [5] [1] : memref<6xf32> to memref<5xf32, strided<[1]>>
  %high = memref.subview %m[1] [5] [1] : memref<6xf32> to memref<5xf32, strided<[1], offset: 1>>
  linalg.add ins(%low, %high : memref<5xf32, strided<[1]>>, memref<5xf32, strided<[1], offset: 1>>)
      outs(%high : memref<5xf32, strided<[1], offset: 1>>)
  return
}"""


def test_operands_that_overlap_are_gone_through_in_order():
    Program(SHIFTED).call("f", array := row.copy())
    assert np.array_equal(array, row.cumsum())


def summing_kernel(start):
    """Thread `n` adds `n` ones to the element at `start`."""
    body = f"""%part = memref.subview %m[0] [%tx] [%c1] : memref<8xi32> to memref<?xi32, strided<[?]>>
        %own = memref.subview %sums[{start}] [1] [1] : memref<4xi32> to memref<i32, strided<[], offset: ?>>
        linalg.reduce {{ arith.addi }} ins(%part : memref<?xi32, strided<[?]>>)
            outs(%own : memref<i32, strided<[], offset: ?>>) dimensions = [0]"""
    return main(f"""%m = gpu.alloc host_shared () : memref<8xi32> %sums = gpu.alloc host_shared () : memref<4xi32>
        linalg.fill ins(%i1 : i32) outs(%m : memref<8xi32>) linalg.fill ins(%i8 : i32) outs(%sums : memref<4xi32>)
        {launch(body, threads=4)} %v = vector.load %sums[%c0] : memref<4xi32>, vector<4xi32>
        vector.print %v : vector<4xi32>""")


@pytest.mark.parametrize("profile", [False, True])
def test_linalg_runs_in_a_kernel_and_its_races_are_seen(profile):
    assert outcome(summing_kernel("%tx"), profile=profile) == ("( 8, 9, 10, 11 )\n", [])
    assert outcome(summing_kernel("%c0"), profile=profile)[1][0] == "global-race"
    assert outcome(summing_kernel("%tx"), "convert-linalg-to-gpu", profile=profile) == ("( 8, 9, 10, 11 )\n", [])


def test_each_thread_has_its_own_tensor():
    body = """%z = tensor.splat %i0 : tensor<4xi32> %own = tensor.insert %t into %z[%tx] : tensor<4xi32>
        %sum = linalg.add ins(%own, %own : tensor<4xi32>, tensor<4xi32>) outs(%z : tensor<4xi32>) -> tensor<4xi32>
        %part = tensor.extract_slice %sum[%tx] [2] [1] : tensor<4xi32> to tensor<2xi32>
        %v = vector.transfer_read %part[%c0], %t : tensor<2xi32>, vector<3xi32> vector.print %v : vector<3xi32>"""
    assert outcome(main(launch(body, threads=2))) == ("( 0, 0, 0 )\n( 2, 0, 1 )\n", [])


def test_dealloc_frees_once_what_is_owned_and_not_retained():
    body = """%a = memref.alloc() : memref<2xi32> %b = bufferization.clone %a : memref<2xi32> to memref<2xi32>
        %yes = arith.constant true %no = arith.constant false
        %kept = bufferization.dealloc (%a, %a, %b : memref<2xi32>, memref<2xi32>, memref<2xi32>) if (%yes, %yes, %yes)
            retain (%b : memref<2xi32>)
        vector.print %kept : i1 bufferization.dealloc (%b : memref<2xi32>) if (FLAG)"""
    assert outcome(main(body.replace("FLAG", "%kept")), leaks=True) == ("1\n", [])
    assert outcome(main(body.replace("FLAG", "%no")), leaks=True) == ("1\n", ["leak"])


@pytest.mark.parametrize(("name", "expected"), [("cumsum", [True]), ("old_values_stay", [False, False, False])])
def test_an_insertion_copies_only_a_tensor_that_is_still_needed(name, expected):
    insertions = gpuopt.parse(CASES[name].text).find(tensor.Insert)
    assert [is_handed_over(op.dest, op) for op in insertions] == expected
