"""Compiling device modules: the formats, the libraries, and all that would make LLVM end the process."""

import shutil
import subprocess
from pathlib import Path

import pytest

from gpuopt.ir import CompileError
from gpuopt.ir.diagnostics import handling_diagnostics
from gpuopt.ir.strings import to_bytes
from gpuopt.parser import parse_module
from gpuopt.passes.gpu.assembly import emit_assembly
from gpuopt.passes.gpu.to_binary import gpu_module_to_binary
from gpuopt.targets.binary import Backend, Settings, backend, chips, compile_module

pytest.importorskip("llvmlite")

EXAMPLE = Path(__file__).parents[3] / "examples/vector_add.mlir"
needs_toolkit = pytest.mark.skipif(not shutil.which("ptxas"), reason="the CUDA toolkit is not installed")


def program(line="%r = llvm.fneg %x : f32", target='#nvvm.target<chip = "sm_80">'):
    return parse_module(f"""gpu.module @m [{target}] {{
      llvm.func @__nv_unheard_of(f32) -> f32
      llvm.func @twice(f32) -> f32
      llvm.func @k(%x: f32, %i: i32, %p: !llvm.ptr) attributes {{{target[1:].partition(".")[0]}.kernel}} {{
        {line}
        llvm.store %r, %p : f32, !llvm.ptr
        llvm.return
      }}
    }}""")


def compiled(root, **options):
    gpu_module_to_binary(root, **options)
    return to_bytes(root.block.first.objects[0].object)


@pytest.mark.parametrize(
    ("target", "format", "start"),
    [
        ("#nvvm.target", "llvm", b"BC\xc0\xde"),
        ("#rocdl.target", "llvm", b"BC\xc0\xde"),
        ('#rocdl.target<chip = "gfx1100">', "isa", b'\t.amdgcn_target "amdgcn-amd-amdhsa--gfx1100"'),
        pytest.param('#nvvm.target<chip = "sm_80">', "bin", b"\x7fELF", marks=needs_toolkit),
        pytest.param('#nvvm.target<chip = "sm_90a", O = 0>', "fatbin", b"\x50\xed\x55\xba", marks=needs_toolkit),
    ],
)
def test_formats(target, format, start):
    assert compiled(program(target=target), format=format).startswith(start)


@pytest.mark.parametrize(
    ("target", "message"),
    [
        ('#nvvm.target<chip = "sm_91">', "'sm_91' is no chip of NVIDIA's.*did you mean"),
        ('#rocdl.target<chip = "sm_90">', "'sm_90' is no chip of AMD's"),
        ('#nvvm.target<chip = "sm_90", features = "+ptx60">', "too old for sm_90: it needs .ptx78"),
        ('#nvvm.target<features = "+ptx79">', "is no version of PTX"),
        ('#nvvm.target<features = "ptx80">', "is no feature"),
        ('#nvvm.target<triple = "x86_64">', "is not one for nvptx64"),
    ],
)
def test_targets_that_llvm_would_die_of(target, message):
    with pytest.raises(CompileError, match=message):
        compiled(program(target=target), format="isa")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("%r = llvm.intr.exp(%x) : (f32) -> f32", "needs 'llvm.exp.f32', which LLVM cannot compile for sm_80"),
        ("%r = nvvm.redux.sync fmin %x, %i : f32 -> f32", "a later chip may have it"),
        ("%r = llvm.call @__nv_unheard_of(%x) : (f32) -> f32", "'__nv_unheard_of', which is not in libdevice"),
        ('%r = llvm.call_intrinsic "llvm.unheard.of"(%x) : (f32) -> f32', "is no intrinsic"),
        ("%r = rocdl.readfirstlane %x : f32", "was lowered for AMD's GPUs"),
    ],
)
def test_ops_that_cannot_be_compiled_are_blamed(line, message):
    with pytest.raises(CompileError, match=f"5:14: error: .*{message}"):
        compiled(program(line), format="isa")


def test_every_chip_compiles_with_the_first_version_of_ptx_that_the_table_gives():
    with Backend() as shared:
        for chip, version in chips.NVIDIA.items():
            module = program(target=f'#nvvm.target<chip = "{chip}", features = "+ptx{version}">').block.first
            assert f".target {chip}".encode() in compile_module(
                module, module.targets[0], "assembly", Settings(), shared
            )


def test_an_external_call_needs_a_library_or_a_later_link(tmp_path):
    line, library = "%r = llvm.call @twice(%x) : (f32) -> f32", tmp_path / "twice.ll"
    library.write_text("define float @twice(float %x) {\n %y = fadd float %x, %x\n ret float %y\n}\n")
    with pytest.raises(CompileError, match=r"5:14: error: .*needs 'twice', which the module does not define"):
        compiled(program(line), format="isa")
    hints = []
    with handling_diagnostics(hints.append):
        assert b".extern .func" in compiled(program(line), format="isa", opts="-c")
        assert b"twice" not in compiled(program(line), format="isa", l_=[str(library)])
    assert [hint.message.partition(";")[0] for hint in hints] == ["calls of twice stay external"]


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setattr(backend, "find_spec", lambda name: None)
    with pytest.raises(CompileError, match=r"pip install 'gpuopt\[ptx\]'"):
        compiled(program(), format="isa")


@needs_toolkit
@pytest.mark.parametrize("chip", ["sm_80", "sm_90"])
def test_ptxas_assembles_the_example(tmp_path, chip):
    (tmp_path / "k.ptx").write_text(emit_assembly(parse_module(EXAMPLE.read_text("utf-8")), True, chip, None))
    subprocess.run(["ptxas", "-arch", chip, "k.ptx", "-o", "k.cubin"], cwd=tmp_path, check=True)
    assert b".text.main_kernel" in (tmp_path / "k.cubin").read_bytes()


def test_parallel_loops_are_mapped_if_there_is_no_kernel():
    text = """func.func @fill(%out: memref<64xindex>, %zero: index, %end: index, %step: index) {
      scf.parallel (%i) = (%zero) to (%end) step (%step) { memref.store %i, %out[%i] : memref<64xindex> }
      return
    }"""
    assert ".entry fill_kernel(" in emit_assembly(parse_module(text), True, None, None)
