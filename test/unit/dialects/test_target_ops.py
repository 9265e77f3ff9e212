"""The ops of the targets' dialects, in random forms: read, printed, translated and lowered like the reference."""

import re
import shutil
import subprocess

import pytest
from random_target_ops import DRAWN, samples

from gpuopt.ir import CompileError
from gpuopt.ir.registry import find_op, op_names
from gpuopt.parser import parse_module
from gpuopt.passes.tensor_cores.amdgpu_to_rocdl import convert_amdgpu_to_rocdl
from gpuopt.printer import print_op
from gpuopt.targets import llvm_ir

CUT = "// -----\n"
needs_reference = pytest.mark.skipif(not shutil.which("mlir-opt-22"), reason="the reference tools are not installed")
# mlir-opt crashes on some forms of these, or lowers them wrongly.
UNSOUND = r"amdgpu\.(dpp|packed_|ext_packed|scaled_ext_packed\b|transpose_load|gather_to_lds|wmma|sparse)"


def texts_of(dialect, but="^$"):
    return [text for name, texts in samples(dialect).items() for text in texts if not re.match(but, name)]


def reference(command, texts):
    """What it makes of each; nothing where it refuses."""
    done = subprocess.run(
        [*command.split(), "-split-input-file"], input=CUT.join(texts), capture_output=True, text=True
    )
    assert done.returncode in (0, 1), done.stderr
    return done.stdout


@pytest.mark.parametrize("dialect", DRAWN)
def test_each_op_comes_back_from_its_custom_form(dialect):
    for text in texts_of(dialect, but=r"rocdl\.raw\.buffer"):  # whose syntax has room only for the usual types
        module = parse_module(text)
        before, after = [each.block.first.body.entry.first for each in (module, parse_module(print_op(module)))]
        assert (after.attrs, after.operand_types, after.result_types) == (
            before.attrs,
            before.operand_types,
            before.result_types,
        )


@needs_reference
@pytest.mark.parametrize("dialect", DRAWN)
def test_each_op_is_printed_as_mlir_opt_prints_it(dialect):
    texts = texts_of(dialect, but=r"amdgpu\.dpp|spirv\.(ArrayLength|CopyMemory|INTEL.SubgroupBlockWrite)")  # we differ
    theirs = [each.strip() for each in reference("mlir-opt-22", texts).split(CUT)]
    assert [print_op(parse_module(text)).strip() for text in texts] == theirs


@pytest.mark.parametrize("dialect", ["nvvm", "rocdl"])
def test_each_op_has_a_translation(dialect):
    assert [name for name in op_names(dialect) if not llvm_ir._RULES.of(find_op(name))] == []


def bodies_of(text):
    functions = re.findall(r'define [^@]*@"?([^("]*).*?\n(?:bb0:\n)?(.*?)\n}', text, re.S)
    return {name: re.sub(r"%v?\d+|/\*.*?\*/ ", "", body) for name, body in functions}


@needs_reference
@pytest.mark.parametrize("dialect", ["nvvm", "rocdl"])
def test_each_op_is_translated_as_by_mlir_translate(dialect):
    ours, texts = {}, []
    for text in texts_of(dialect):
        try:
            ours |= bodies_of(llvm_ir.translate(parse_module(text)))
        except CompileError:
            continue
        texts.append(text)
    theirs = bodies_of(reference("mlir-translate-22 -mlir-to-llvmir", texts))  # of those that LLVM's verifier takes
    assert len(theirs) > 100
    assert {name: ours[name] for name in theirs} == theirs


def test_a_predicate_is_never_dropped():
    text = (
        "llvm.func @f(%a: !llvm.ptr, %n: i32, %p: i1) {\nnvvm.mbarrier.init %a, %n, predicate = %p : !llvm.ptr, i32, i1"
    )
    with pytest.raises(CompileError, match="run -convert-nvvm-to-llvm"):
        llvm_ir.translate(parse_module(text + "\nllvm.return }"))


def lowered(text, chipset):
    module = parse_module(text)
    try:
        convert_amdgpu_to_rocdl(module, chipset=chipset)
    except CompileError:
        return ""
    return print_op(module).strip()


@needs_reference
@pytest.mark.parametrize("chipset", ["gfx908", "gfx950", "gfx1100", "gfx1250"])
def test_amdgpu_is_lowered_as_by_mlir_opt(chipset):
    texts = texts_of("amdgpu", but=UNSOUND)
    theirs = reference(f"mlir-opt-22 -convert-amdgpu-to-rocdl=chipset={chipset}", texts).split(CUT)
    assert [lowered(text, chipset) for text in texts] == [each.strip() for each in theirs]
