"""Lowered device functions compute the right thing: LLVM compiles them for the host, and they are called."""

import ctypes
import itertools
import re

import numpy as np
import pytest

from gpuopt.parser import parse_module
from gpuopt.passes.to_llvm.whole_program import convert_gpu_to_llvm
from gpuopt.simulator import Program
from gpuopt.targets.llvm_ir import translate

llvm = pytest.importorskip("llvmlite.binding")


def lowered(function, **options):
    root = parse_module(f"gpu.module @m {{ {function} }}")
    convert_gpu_to_llvm(root, host=False, **options)
    return re.sub(r"target datalayout.*", "", translate(root.block.first))


def on_the_host(text):
    """Gives a function that calls `@f` with integers of 64 bits."""
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    machine = llvm.Target.from_default_triple().create_target_machine()
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(text), machine)
    engine.finalize_object()

    def call(*numbers):
        return ctypes.CFUNCTYPE(ctypes.c_int64, *[ctypes.c_int64] * len(numbers))(engine.get_function_address("f"))(
            *numbers
        )

    return call


@pytest.mark.parametrize("shape", [(2, 3, 4), (1, 1, 5), (3, 0, 2)])
def test_a_strided_copy_moves_each_element(shape):
    type = "memref<?x?x?xi32, strided<[?, ?, ?], offset: ?>>"
    copy = on_the_host(
        lowered(f"func.func @f(%a: {type}, %b: {type}) {{ memref.copy %a, %b : {type} to {type} return }}")
    )
    source = np.arange(1000, dtype=np.int32).reshape(10, 10, 10)
    target, expected = np.zeros_like(source), np.zeros_like(source)

    def window(array):
        return array[1::2, ::-1, 2:][: shape[0], : shape[1], : shape[2]]

    def descriptor(view):
        return view.ctypes.data, view.ctypes.data, 0, *view.shape, *[stride // 4 for stride in view.strides]

    copy(*descriptor(window(source.T)), *descriptor(window(target)))
    window(expected)[...] = window(source.T)
    assert (target == expected).all()


@pytest.mark.parametrize("mode", ["xor", "down"])
def test_amd_shuffles_among_any_number_of_lanes(mode):
    text = lowered(
        f"""func.func @f(%lane: i32, %offset: i32, %width: i32) -> i64 {{
          %source, %ok = gpu.shuffle {mode} %lane, %offset, %width : i32
          %wide = arith.extui %source : i32 to i64
          return %wide : i64
        }}""",
        target="rocdl",
    )
    # The lane is the first argument, and the value read from a lane is its number.
    lane = re.search(r"@f\(i32 (%\w+)", text)[1]
    text = re.sub(r"call .*@llvm.amdgcn.mbcnt.*", f"add i32 {lane}, 0", text)
    source = on_the_host(re.sub(r"call .*@llvm.amdgcn.ds.bpermute\((i32 %\w+).*", r"lshr \1, 2", text))
    # A block's reduction works on each half of a subgroup of 64.
    for first, width, offset in itertools.product([0, 32], range(1, 33), [1, 2, 4, 16]):
        wanted = [place ^ offset if mode == "xor" else place + offset for place in range(width)]
        expected = [first + (other if other < width else place) for place, other in enumerate(wanted)]
        assert [source(first + place, offset, width) for place in range(width)] == expected


@pytest.mark.parametrize(
    ("constant", "format"),
    [("-3 : i8", "%lld"), ("1 : i1", "%llu"), ("7 : index", "%llu"), ("0.1 : f16", "%g"), ("1.0e20 : f32", "%g")],
)
def test_vector_print_gets_a_format_that_prints_as_the_simulator_does(constant, format):
    type = constant.partition(": ")[2]

    def function(printing):
        return f"func.func @f() {{ %x = arith.constant {constant} {printing} : {type} return }}"

    assert f'c"{format}\\0A\\00"' in lowered(function("vector.print %x"))
    if type not in ("i1", "i8"):  # which the lowering widens first
        outputs = []
        for printing in "vector.print %x", f'gpu.printf "{format}\\n", %x':
            program = Program(parse_module(function(printing)))
            program.call("f")
            outputs.append(program.output)
        assert outputs[0] == outputs[1]
