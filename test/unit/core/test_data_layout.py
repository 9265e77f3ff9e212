"""The data layout, and the sizes that its users take from it."""

import re
import shutil
import subprocess

import numpy as np
import pytest

import gpuopt
from gpuopt.ir import Decline, index
from gpuopt.ir.builtin.data_layout import DataLayout, Pointer, pointers_in
from gpuopt.parser import parse_type
from gpuopt.passes.to_spirv.layout import VulkanLayout
from gpuopt.simulator import Fault, Program
from gpuopt.targets.llvm_ir.folding import fixed_size
from gpuopt.targets.llvm_ir.spelling import type_text

# A type, its size, its alignment and its stride.
LLVM_TYPES = [
    ("i1", 1, 1, 1),
    ("i24", 3, 4, 4),
    ("i200", 25, 8, 32),
    ("bf16", 2, 2, 2),
    ("f80", 10, 16, 16),
    ("vector<3xf32>", 12, 16, 16),
    ("vector<12xi1>", 2, 2, 2),
    ("vector<2x!llvm.ptr>", 16, 16, 16),
    ("!llvm.ptr", 8, 8, 8),
    ("!llvm.ppc_fp128", 16, 16, 16),
    ("!llvm.array<3 x i24>", 12, 4, 12),
    ("!llvm.struct<()>", 0, 1, 0),
    ("!llvm.struct<(i8, f64, i16)>", 24, 8, 24),
    ("!llvm.struct<packed (i8, f64, i24)>", 13, 1, 13),
    ("!llvm.struct<(vector<3xf32>, f32)>", 32, 16, 32),
]
OTHER_TYPES = [
    ("index", 8, 8, 8),
    ("vector<f32>", 4, 4, 4),
    ("vector<2x3xf32>", 32, 16, 32),
    ("complex<f80>", 26, 16, 32),
]


@pytest.mark.parametrize(("text", "size", "alignment", "stride"), LLVM_TYPES + OTHER_TYPES)
def test_default_layout(text, size, alignment, stride):
    layout, type = DataLayout(), parse_type(text)
    assert (layout.size(type), layout.alignment(type), layout.stride(type)) == (size, alignment, stride)


@pytest.mark.skipif(not shutil.which("opt-22"), reason="needs LLVM's opt")
def test_strides_are_those_of_llvm():
    types = [type_text(parse_type(row[0])) for row in LLVM_TYPES]
    ends = [f"ptrtoint (ptr getelementptr ({type}, ptr null, i32 1) to i64)" for type in types]
    text = 'target datalayout = "i64:64"\n' + "".join([f"@g{n} = global i64 {end}\n" for n, end in enumerate(ends)])
    folded = subprocess.run(["opt-22", "-S", "-O1"], input=text, text=True, capture_output=True, check=True).stdout
    assert list(map(int, re.findall(r"global i64 (\d+)", folded))) == [row[3] for row in LLVM_TYPES]


@pytest.mark.parametrize("text", ["tensor<4xf32>", "!llvm.void", '!llvm.array<2 x struct<"s", opaque>>'])
def test_a_type_without_a_size_is_declined(text):
    with pytest.raises(Decline, match="has no size in memory"):
        DataLayout().size(parse_type(text))


def test_indices_and_pointers_are_parameters():
    layout = DataLayout(32, pointers_in("e-p:32:32-p1:64:64-p7:160:256:256:32-i64:64"))
    assert layout.size(index) == 4
    assert [layout.pointer(space) for space in (1, 3, 7)] == [Pointer(64, 64), Pointer(32, 32), Pointer(160, 32)]
    assert layout.footprint(parse_type("!llvm.struct<(ptr, ptr<1>, ptr<7>)>")) == (64, 32, (0, 8, 32))


def test_vulkan_fills_the_gap_after_a_vector_of_three_in_a_struct_only():
    plain = "!spirv.struct<(vector<3xf32>, f32, !spirv.array<2 x vector<3xf32>>, i8, !spirv.rtarray<vector<2xf32>>)>"
    assert str(VulkanLayout().decorated(parse_type(plain))) == (
        "!spirv.struct<(vector<3xf32> [0], f32 [12], !spirv.array<2 x vector<3xf32>, stride=16> [16], i8 [48], "
        "!spirv.rtarray<vector<2xf32>, stride=8> [56])>"
    )


@pytest.mark.parametrize("member", ["index", "!spirv.ptr<f32, Function>"])
def test_vulkan_declines_what_no_buffer_holds(member):
    with pytest.raises(Decline):
        VulkanLayout().decorated(parse_type(f"!spirv.struct<(f32, {member})>"))


@pytest.mark.parametrize(
    ("text", "size"),
    [("!llvm.struct<(ptr, array<2 x i32>)>", 16), ("!llvm.struct<(i32, i64)>", None), ("vector<[4]xi32>", None)],
)
def test_llvm_ir_trusts_only_sizes_that_no_target_pads(text, size):
    assert fixed_size(parse_type(text)) == size


def lowered(text, passes):
    module = gpuopt.parse(text)
    gpuopt.run_pipeline(module, f"builtin.module({passes})")
    return gpuopt.to_text(module)


@pytest.mark.parametrize(
    ("attributes", "option", "shape", "is_rounded"),
    [
        ("", "", "2xindex", False),
        ("", "", "2xvector<8xi1>", True),
        ("", "index-bitwidth=32", "2xindex", True),
        ("dlti.dl_spec = #dlti.dl_spec<index = 32>", "", "2xindex", True),
    ],
)
def test_aligned_alloc_gets_a_multiple_of_the_alignment(attributes, option, shape, is_rounded):
    text = f"module attributes {{{attributes}}} {{ func.func @f() {{ %a = memref.alloc() : memref<{shape}> return }} }}"
    assert ("llvm.urem" in lowered(text, f"finalize-memref-to-llvm{{use-aligned-alloc {option}}}")) == is_rounded


def test_the_size_passed_beside_a_buffer_counts_padding():
    text = """module attributes {gpu.container_module} {
      gpu.binary @m [#gpu.object<#nvvm.target, "">]
      func.func @f(%a: memref<5xi24>, %n: index) {
        gpu.launch_func @m::@k blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%a: memref<5xi24>)
        return
      }
    }"""
    assert "(20 : index)" in lowered(text, "gpu-to-llvm{use-bare-pointers-for-kernels intersperse-sizes-for-kernels}")


def last_of_four_triples(size):
    """What a `memref.view` of that many bytes, which hold 0, 1, 2 and so on, has as its last vector."""
    text = f"""func.func @f(%bytes: memref<{size}xi8>) -> vector<3xi8> {{
      %c0 = arith.constant 0 : index
      %c3 = arith.constant 3 : index
      %view = memref.view %bytes[%c0][] : memref<{size}xi8> to memref<4xvector<3xi8>>
      %copy = memref.alloc() : memref<4xvector<3xi8>>
      %direct = memref.load %view[%c3] : memref<4xvector<3xi8>>
      memref.copy %view, %copy : memref<4xvector<3xi8>> to memref<4xvector<3xi8>>
      %copied = memref.load %copy[%c3] : memref<4xvector<3xi8>>
      %both = arith.addi %direct, %copied : vector<3xi8>
      return %both : vector<3xi8>
    }}"""
    return list(Program(text).call("f", np.arange(size, dtype=np.int8)) // 2)


def test_the_simulator_pads_the_elements_of_a_view():
    assert last_of_four_triples(16) == [12, 13, 14]
    with pytest.raises(Fault, match="outside the 12 bytes"):
        last_of_four_triples(12)


def test_padding_counts_against_the_limit_on_shared_memory():
    buffer = "%s: memref<4096xvector<3xf32>, #gpu.address_space<workgroup>>"
    with pytest.raises(Fault, match="65536 bytes of static shared memory"):
        Program(f"gpu.module @m {{ gpu.func @k() workgroup({buffer}) kernel {{ gpu.return }} }}").launch("k", 1, 1)
