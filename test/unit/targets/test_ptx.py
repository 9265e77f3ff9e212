"""The assembly that gpuopt writes is what the assembler takes, and what it cannot write is a located error."""

import re
import shutil
import subprocess

import pytest
from random_kernels import kernel_program

from gpuopt.dialects import gpu
from gpuopt.ir import CompileError
from gpuopt.ir.diagnostics import handling_diagnostics
from gpuopt.ir.strings import quote
from gpuopt.ir.verify.verifier import verify
from gpuopt.parser import parse_module
from gpuopt.passes.gpu.assembly import DEFAULT_CODE, CodeOptions, emit_assembly
from gpuopt.passes.gpu.kernel_compiler import KernelCompiler
from gpuopt.passes.gpu.to_binary import gpu_module_to_binary
from gpuopt.targets.binary import toolkit

pytest.importorskip("llvmlite")


def assembly(text, chip="sm_80", code=DEFAULT_CODE):
    root = parse_module(text)
    verify(root)
    with handling_diagnostics(lambda hint: None):
        return emit_assembly(root, chip.startswith("sm_"), chip, None, code)


def assembler(chip):
    if chip.startswith("sm_"):
        return ["ptxas", "-arch", chip]
    return ["llvm-mc-22", "-triple=amdgcn-amd-amdhsa", f"-mcpu={chip}", "-filetype=obj"]


@pytest.fixture
def assembled(tmp_path):
    """The assembly of a program, which the assembler has taken if it is installed."""

    def run(text, chip="sm_80", code=DEFAULT_CODE):
        written = assembly(text, chip, code)
        if shutil.which(assembler(chip)[0]):
            (tmp_path / "k.ptx").write_text(written, "utf-8")
            subprocess.run([*assembler(chip), "k.ptx", "-o", "k.o"], cwd=tmp_path, check=True)
        return written

    return run


def kernel(body, parameters="", beside="", attributes=""):
    """What is beside the kernel is on line 2, the kernel on line 3, and its body from line 4."""
    return f"""gpu.module @m {{
      {beside}
      gpu.func @k(%p: !llvm.ptr, %i: i32, %n: index, %x: f32{parameters}) kernel attributes {{{attributes}}} {{
        {body}
        gpu.return
      }}
    }}"""


def keep(type):
    return f"llvm.store volatile %r, %p : {type}, !llvm.ptr"


def reading_global(definition, space=0):
    pointer = f"!llvm.ptr<{space}>"
    body = f"%g = llvm.mlir.addressof @g : {pointer}\n%r = llvm.load volatile %g : {pointer} -> i8\n{keep('i8')}"
    return kernel(body, beside=f"llvm.mlir.global {definition}")


def shared_bytes(size):
    """Half in the kernel and half in a function that it calls."""

    def use(size):
        type = f"memref<{size}xi8, 3>"
        return f"%s = memref.alloc() : {type} %r = memref.load %s[%n] : {type} memref.store %v, %s[%m] : {type}"

    parameters, types = "%p: !llvm.ptr, %n: index, %m: index, %v: i8", "!llvm.ptr, index, index, i8"
    helper = f"func.func @f({parameters}) attributes {{no_inline}} {{ {use(size // 2)} {keep('i8')} return }}"
    body = f"{use(size - size // 2)} {keep('i8')} func.call @f(%p, %n, %m, %v) : ({types}) -> ()"
    return kernel(body, ", %m: index, %v: i8", helper)


def tile_load(element, column, lead):
    type = f"memref<32x{lead}x{element}>"
    return kernel(
        f"""%row = arith.constant 0 : index %column = arith.constant {column} : index
        %t = gpu.subgroup_mma_load_matrix %a[%row, %column] {{leadDimension = {lead} : index}}
            : {type} -> !gpu.mma_matrix<16x16x{element}, "COp">
        gpu.subgroup_mma_store_matrix %t, %a[%n, %n] {{leadDimension = {lead} : index}}
            : !gpu.mma_matrix<16x16x{element}, "COp">, {type}""",
        f", %a: {type}",
    )


@pytest.mark.parametrize("seed", range(36))
def test_the_assembler_takes_a_generated_kernel_unless_we_refuse_it(assembled, seed):
    chip = ["sm_75", "sm_80", "sm_90", "gfx90a"][seed % 4]
    if not shutil.which(assembler(chip)[0]):
        pytest.skip(f"{assembler(chip)[0]} is not installed")
    try:
        written = assembled(kernel_program(seed), chip)
    except CompileError as error:
        assert re.search(r":\d+:\d+: error: .*(atomic|cmpxchg|(shared|local) memory|does not define)", str(error))
    else:
        assert ".entry " in written or ".amdhsa_kernel " in written


@pytest.mark.parametrize(
    ("name", "in_ptx", "for_amd"),
    [
        ("a.b", "_a_b_", "a.b"),
        ("x y", "x_y", "x_y"),
        ("0day", "_0day_", "_0day_"),
        ("größe", "gr__e", "gr__e"),
        ("WARP_SZ", "_WARP_SZ_", "WARP_SZ"),
        ("v0", "v0", "_v0_"),
        ("set_param_1", "set_param_1", "set_param_1"),
    ],
)
def test_kernels_get_names_that_the_assembler_reads(assembled, name, in_ptx, for_amd):
    text = f"gpu.module @m {{ gpu.func @{quote(name)}() kernel {{ gpu.return }} gpu.func @a_b() {{ gpu.return }} }}"
    assert f".entry {in_ptx}(" in assembled(text)
    assert f".amdhsa_kernel {for_amd}\n" in assembled(text, "gfx90a")


def test_a_parameter_does_not_hide_a_global(assembled):
    assert ".u8 _k_param_0_ = 7" in assembled(reading_global("@g(7 : i8) : i8").replace("@g", "@k_param_0"))


LAUNCHED = """module attributes {gpu.container_module} {
  gpu.module @m [#rocdl.target, #nvvm.target] { %s }
  func.func @main(%%n: index) {
    gpu.launch_func @m::@"a.b" blocks in (%%n, %%n, %%n) threads in (%%n, %%n, %%n)
    return
  }
}"""


def test_launches_follow_a_renamed_kernel():
    root = parse_module(LAUNCHED % 'llvm.func @"a.b"() attributes {gpu.kernel} { llvm.return }')
    gpu_module_to_binary(root, format="isa")
    assert str(root.find(gpu.LaunchFunc)[0].kernel) == "@m::@a_b"
    assert all("a_b" in each.object for each in root.find(gpu.Binary)[0].objects)


def test_the_driver_is_asked_for_the_new_name():
    root = parse_module(LAUNCHED % 'gpu.func @"a.b"() kernel { gpu.return }')
    ptx, name, _ = KernelCompiler(root)(root.find(gpu.Func)[0], "sm_80")
    assert name == "a_b" and ".entry a_b(" in ptx
    assert root.find(gpu.Func)[0].sym_name == "a.b"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (kernel(keep("i24"), ", %r: i24"), r"\.param \.u32 k_param_4"),
        (kernel(keep("i4"), ", %r: i4"), r"\.param \.u8 k_param_4"),
        (reading_global("@g(66051 : i24) : i24"), r"g\[4\] = \{3, 2, 1"),
        (reading_global("@g(1.0 : f16) : f16"), r"g\[2\] = \{0, 60\}"),
        (reading_global("internal @g() : i24 { %u = llvm.mlir.undef : i24 llvm.return %u : i24 }"), r"g\[4\];"),
        (kernel(f"%r = llvm.frem %x, %y : f32 {keep('f32')}", ", %y: f32"), r"\A(?!.*div\.rn).*rcp\.approx"),
        (kernel(f"%r = arith.divf %x, %y : f32 {keep('f32')}", ", %y: f32"), r"div\.rn\.f32"),
        (kernel(f"%r = math.sqrt %y : f16 {keep('f16')}", ", %y: f16"), r"sqrt\.rn\.f32"),
        (kernel("%r = llvm.atomicrmw add %p, %i monotonic : !llvm.ptr, i32"), r"\A(?!.*fence).*atom\.sys"),
        (
            kernel('%r = llvm.atomicrmw add %p, %i syncscope("device") acquire : !llvm.ptr, i32'),
            r"\A(?!.*fence.*atom).*atom\.global[^;]*;\s*fence\.acq_rel\.gpu",
        ),
        (
            kernel("%r = llvm.atomicrmw add %s, %i release : !llvm.ptr<3>, i32", ", %s: !llvm.ptr<3>"),
            r"fence\.acq_rel\.cta;.*atom\.shared[^;]*;\s*ret",
        ),
        (kernel("%s = memref.alloc() : memref<4xf32, 3> memref.dealloc %s : memref<4xf32, 3>"), r"\A(?!.*free)"),
        (shared_bytes(48 * 1024), r"\[24576\].*\[24576\]"),
        (tile_load("f16", 16, 40), "wmma.load"),
    ],
    ids=lambda each: "" if "gpu.module" in each else each,
)
def test_what_is_written(assembled, text, expected):
    written = assembled(text)
    assert re.search(expected, written, re.DOTALL), written
    assert "llvm.frem" in text or not re.search(r"\.ftz|\.approx", written)


def test_code_for_one_architecture_may_have_more_shared_memory(assembled):
    assert "[116224]" in assembled(shared_bytes(227 * 1024), "sm_90a")
    with pytest.raises(CompileError, match="232449 bytes of static shared memory"):
        assembly(shared_bytes(227 * 1024 + 1), "sm_90a")


def test_a_tile_is_aligned_in_dynamic_memory_behind_a_cast(assembled):
    view = """%d = gpu.dynamic_shared_memory : memref<?xi8, #gpu.address_space<workgroup>>
      %v = memref.view %d[%n][] : memref<?xi8, #gpu.address_space<workgroup>>
          to memref<32x32xf16, #gpu.address_space<workgroup>>
      %a = memref.memory_space_cast %v : memref<32x32xf16, #gpu.address_space<workgroup>> to memref<32x32xf16>
      %row ="""
    text = tile_load("f16", 0, 32).replace(", %a: memref<32x32xf16>", "").replace("%row =", view)
    assert ".extern .shared .align 32 " in assembled(text)


def test_amd_gets_its_stack_in_its_own_space(assembled):
    body = "%s = memref.alloca() : memref<512xf32> memref.store %x, %s[%n] : memref<512xf32>"
    text = kernel(f"{body} %r = memref.load %s[%m] : memref<512xf32> {keep('f32')}", ", %m: index")
    assert re.search(r"\.amdhsa_private_segment_fixed_size 20\d\d", assembled(text, "gfx90a"))


def test_amd_orders_an_atomic(assembled):
    text = kernel("%r = memref.atomic_rmw addi %i, %a[] : (i32, memref<i32>) -> i32", ", %a: memref<i32>")
    assert re.search("buffer_wbl2.*atomic_add.*buffer_invl2", assembled(text, "gfx90a"), re.DOTALL)


TWENTY = "%c = arith.constant 20 : i32"


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        (shared_bytes(48 * 1024 + 1), 3, "49153 bytes of static shared memory, but sm_80 allows 49152"),
        (kernel("", ", %a: !llvm.array<1090 x i32>"), 3, "4388 bytes of parameters"),
        (
            reading_global("@g(dense<1> : tensor<65537xi8>) {addr_space = 4 : i32} : !llvm.array<65537 x i8>", 4),
            1,
            "65537 bytes of constant memory",
        ),
        (reading_global("@g() : i8"), 2, "needs 'g', which the module does not define"),
        (reading_global("@g(1 : i8) {addr_space = 3 : i32} : i8", 3), 2, "has an initial value"),
        (reading_global("@g(1 : i8) {addr_space = 5 : i32} : i8", 5), 2, "in which a GPU has no globals"),
        (kernel("llvm.call @puts() : () -> ()", beside="llvm.func @puts()"), 4, "needs 'puts'"),
        (kernel('llvm.call @"a b"() : () -> ()', beside='llvm.func @"a b"()'), 4, "unsupported characters"),
        (kernel("llvm.call @vprintf() : () -> ()", beside="llvm.func @vprintf()"), 4, "another type than the driver's"),
        (
            kernel("memref.copy %a, %b : memref<*xf32> to memref<*xf32>", ", %a: memref<*xf32>, %b: memref<*xf32>"),
            4,
            "memrefCopy",
        ),
        (
            kernel("%s = memref.alloc(%n) : memref<?xf32, 3> memref.store %x, %s[%n] : memref<?xf32, 3>"),
            4,
            "static shape",
        ),
        (kernel("%s = memref.alloc() : memref<f32, 5> memref.store %x, %s[] : memref<f32, 5>"), 4, "from the heap"),
        (
            kernel("%s = llvm.alloca %i x i32 : (i32) -> !llvm.ptr<3> llvm.store %s, %p : !llvm.ptr<3>, !llvm.ptr"),
            4,
            "no stack",
        ),
        (kernel(f"%r = llvm.frem %y, %y : f16 {keep('f16')}", ", %y: f16"), 4, "would be inexact"),
        (kernel(f"%r = arith.fptosi %x : f32 to i128 {keep('i128')}"), 4, "unsupported library call"),
        (kernel("%r = llvm.atomicrmw xchg %p, %w monotonic : !llvm.ptr, i128", ", %w: i128"), 4, "unsupported cmpxchg"),
        (kernel(keep("i129"), ", %r: i129"), 3, "'i129' is wider than 128 bits"),
        (kernel(keep("f80"), ", %r: f80"), 3, "'f80' is wider than 64 bits"),
        (reading_global("@g(dense<1> : vector<3xi4>) : vector<3xi4>"), 2, "the elements of 'vector<3xi4>'"),
        (kernel('llvm.inline_asm has_side_effects "", "Q" %i : (i32) -> ()'), 4, "constraint 'Q'"),
        (
            kernel("", beside="llvm.func @j(%i: i32) -> i32 attributes {nvvm.kernel} { llvm.return %i : i32 }"),
            2,
            "cannot return",
        ),
        (kernel(f"{TWENTY} nvvm.barrier id = %c"), 3, "uses barrier 20"),
        (kernel(f"{TWENTY} nvvm.barrier id = %i number_of_threads = %c"), 3, "barrier for 20 threads"),
        (kernel("", attributes="nvvm.maxnreg = 0 : i32"), 3, "needs positive numbers"),
        (kernel("", attributes="nvvm.maxntid = array<i32: 1>, nvvm.reqntid = array<i32: 1>"), 3, "cannot have both"),
        (kernel("llvm.store %i, %c : i32, !llvm.ptr<7>", ", %c: !llvm.ptr<7>"), 3, "shared memory of a cluster"),
        (tile_load("f16", 0, 20), 5, "has rows 40 bytes apart"),
        (tile_load("f32", 4, 32), 5, "starts 16 bytes into its buffer"),
    ],
    ids=lambda each: "" if "gpu.module" in str(each) else str(each),
)
def test_what_is_refused(text, line, message):
    with pytest.raises(CompileError, match=rf"(?m):{line}:\d+: error: .*{message}"):
        assembly(text)


needs_ptxas = pytest.mark.skipif(not shutil.which("ptxas"), reason="needs ptxas")


def with_inline_assembly(*pieces):
    return kernel("\n".join([f'llvm.inline_asm has_side_effects "{each}", "r" %i : (i32) -> ()' for each in pieces]))


def hints_for(text, chip="sm_80"):
    found = []
    with handling_diagnostics(found.append):
        emit_assembly(parse_module(text), True, chip, None)
    return [each.message for each in found if each.is_hint]


@needs_ptxas
def test_right_inline_assembly_passes_in_silence():
    assert hints_for(with_inline_assembly("nanosleep.u32 $0;", "bar.sync 0x1;")) == []


@needs_ptxas
@pytest.mark.parametrize("wrong", ["nanoslumber.u32 $0;", "add.u32 $0;", "bar.sync 99;", "bar.sync ? $0;"])
def test_wrong_inline_assembly_is_an_error_at_its_op(wrong):
    with pytest.raises(CompileError, match=r":5:1: error: 'llvm.inline_asm' op has assembly that 'ptxas' refuses: \w"):
        assembly(with_inline_assembly("nanosleep.u32 $0;", wrong, "bar.sync $0;"))


@pytest.mark.parametrize("answer", [None, "ptxas fatal : Value 'sm_80' is not defined for option 'gpu-name'"])
def test_inline_assembly_that_cannot_be_checked_gets_a_hint(monkeypatch, answer):
    monkeypatch.setattr(toolkit, "complaint_about", lambda *args: answer)
    (message,) = hints_for(with_inline_assembly("nanoslumber.u32 $0;"))
    assert "the inline assembly was not checked" in message


LOCATED = r"""gpu.module @m {
  gpu.func @k(%data: memref<4xf32>, %at: index) kernel {
    %x = memref.load %data[%at] : memref<4xf32> loc(callsite("a\22 b\0A.entry\\":3:4 at "top.py":7:1))
    %y = arith.addf %x, %x : f32 loc(unknown)
    memref.store %y, %data[%at] : memref<4xf32>
    gpu.return
  } loc("top.py":1:1)
}"""


def test_line_information_assembles_whatever_the_files_are_called(assembled):
    text = assembled(LOCATED, code=CodeOptions(line_info=True))
    files = {name: number for number, name in re.findall(r'^\t\.file\t(\d+) "(.*)"$', text, re.M)}
    assert {(files[r"a\042 b\n.entry\\"], "3", "4"), (files["<string>"], "5", "5")} <= set(
        re.findall(r"\.loc\t(\d+) (\d+) (\d+)", text)
    )


def test_the_level_of_optimization_reaches_llvm(assembled):
    sizes = [len(assembled(LOCATED, code=CodeOptions(opt_level=level))) for level in (0, 3)]
    assert sizes[0] > sizes[1]


def test_an_option_that_comes_too_late_is_an_error():
    lowered = "gpu.module @m { llvm.func @k() attributes {gpu.kernel, nvvm.kernel} { llvm.return } }"
    with pytest.raises(CompileError, match="is lowered already"):
        assembly(lowered, code=CodeOptions(bare_pointers=True))
