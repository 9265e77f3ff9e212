"""The translation to LLVM IR: against mlir-translate where that is installed, and what it refuses."""

import random
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from gpuopt.dialects import gpu
from gpuopt.ir import CompileError
from gpuopt.ir.registry import find_op, op_names
from gpuopt.parser import parse_module
from gpuopt.passes.to_llvm.whole_program import convert_gpu_to_llvm
from gpuopt.printer import print_op
from gpuopt.targets import llvm_ir
from gpuopt.targets.llvm_ir import passthrough, translate
from gpuopt.targets.llvm_ir.known import untranslated_properties

ROOT = Path(__file__).parents[3]
TEXTS = {path.name: path.read_text("utf-8") for path in sorted((ROOT / "test/Translate").glob("*.mlir"))}
COMPARED = [name for name, text in TEXTS.items() if "--mlir-to-llvmir" in text and "// DIFFERS:" not in text]
needs_reference = pytest.mark.skipif(
    not all(map(shutil.which, ["mlir-translate-22", "opt-22"])), reason="the reference tools are not installed"
)


def through(command, text):
    done = subprocess.run(command.split(), input=text, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def assert_same_as_reference(text):
    ours, theirs = translate(parse_module(text)), through("mlir-translate-22 --mlir-to-llvmir", text)
    assert through("opt-22 -S -passes=strip", ours) == through("opt-22 -S -passes=strip", theirs)


@needs_reference
@pytest.mark.parametrize("name", COMPARED)
def test_same_as_mlir_translate(name):
    assert_same_as_reference(TEXTS[name])


@needs_reference
def test_debug_information_is_that_of_mlir_translate():
    text = TEXTS["debug-info.mlir"]
    ours, theirs = translate(parse_module(text, "<stdin>")), through("mlir-translate-22 --mlir-to-llvmir", text)
    plain = "opt-22 -S -passes=strip-dead-prototypes"
    names = r"%\w+|^\w+:.*\n"  # of values and blocks
    ours, theirs = [re.sub(names, "", through(plain, each), flags=re.M) for each in (ours, theirs)]
    assert "DICompileUnit" in ours
    assert ours == theirs


def test_every_op_has_a_rule():
    kinds = [find_op(name) for name in op_names("llvm") if name != "llvm.comdat_selector"]
    assert [kind.name for kind in kinds if not (llvm_ir._RULES.of(kind) or issubclass(kind, llvm_ir._SYMBOLS))] == []


@needs_reference
@pytest.mark.parametrize("target", ["nvvm", "rocdl"])
def test_a_lowered_kernel_is_the_same_as_from_mlir_translate(target):
    root = parse_module((ROOT / "examples/vector_add.mlir").read_text("utf-8"))
    convert_gpu_to_llvm(root, target=target, host=False)
    assert_same_as_reference(print_op(root.block.last).replace("gpu.module @main_kernel", "module"))


def assert_valid(text):
    llvm = pytest.importorskip("llvmlite.binding")
    # With this flag the parser runs the verifier itself, and ends the process at a fault.
    llvm.parse_assembly(text.replace("Debug Info Version", "Plain"), llvm.create_context()).verify()


@pytest.mark.parametrize("name", [name for name, text in TEXTS.items() if "%s --mlir-to-llvmir" in text])
def test_llvms_verifier_takes_each_translation(name):
    assert_valid(translate(parse_module(TEXTS[name])))


@pytest.mark.parametrize("target", ["nvvm", "rocdl"])
@pytest.mark.parametrize("path", sorted((ROOT / "examples").glob("*.mlir")), ids=lambda path: path.stem)
def test_llvms_verifier_takes_the_kernels_of_each_example(path, target):
    root = parse_module(path.read_text("utf-8"))
    convert_gpu_to_llvm(root, target=target, host=False)
    for module in root.find(gpu.Module):
        assert_valid(translate(module))


def passing_through(name):
    needed = {"optnone": ', "noinline"'}.get(name, "")
    return f'llvm.func unnamed_addr @"{name}"() attributes {{passthrough = ["{name}"{needed}]}}\n'


@needs_reference
def test_every_keyword_is_one_of_llvms():
    # mlir-translate wants a value for the first, and the second is for calls alone.
    names = [name for name in passthrough._KEYWORDS.split() if name not in ("uwtable", "builtin")]
    assert_same_as_reference("".join(map(passing_through, names)))


def test_every_property_of_an_op_with_a_rule_is_translated():
    kinds = [*llvm_ir._SYMBOLS, *[kind for base, _, _ in llvm_ir._RULES.entries for kind in with_subclasses(base)]]
    kinds = [kind for kind in kinds if not kind.name.startswith(("nvvm.", "rocdl.")) and kind.name]
    refused = {key for kind in kinds for key in untranslated_properties(kind.declaration)}
    assert refused == set()


def with_subclasses(kind):
    return [kind, *[each for child in kind.__subclasses__() for each in with_subclasses(child)]]


def constant_expressions(rng):
    """The body and the result type of functions that compute with constants alone."""
    numbers = {
        "i8": [0, 1, -1, 3, 7, 9, 100, -127],
        "f32": ["0.0", "-0.0", "0.1", "-2.5", "3.0e38", "300.7", "1.0e-30"],
    }
    kinds = [(f"llvm.{op} %a, %b : i8", "i8", "i8") for op in ["add", "sub", "mul", "udiv", "sdiv", "urem", "srem"]]
    kinds += [(f"llvm.{op} %a, %b : i8", "i8", "i8") for op in ["and", "or", "xor", "shl", "lshr", "ashr"]]
    kinds += [(f"llvm.{op} %a, %b : f32", "f32", "f32") for op in ["fadd", "fsub", "fmul"]]
    kinds += [(f'llvm.icmp "{how}" %a, %b : i8', "i8", "i1") for how in ["eq", "ne", "slt", "uge", "ule", "sgt"]]
    kinds += [(f'llvm.fcmp "{how}" %a, %b : f32', "f32", "i1") for how in ["oeq", "une", "olt", "ord", "uno", "_true"]]
    casts = "sext i8 i32, zext i8 i32, trunc i8 i1, sitofp i8 f16, uitofp i8 bf16, fptosi f32 i8, fptoui f32 i8"
    for cast in f"{casts}, fpext f32 f64, fpext f32 f128, fptrunc f32 f16, bitcast f32 i32".split(", "):
        op, source, target = cast.split()
        kinds.append((f"llvm.{op} %a : {source} to {target}", source, target))
    for line, source, target in kinds * 12:
        constants = [
            f"%{name} = llvm.mlir.constant({rng.choice(numbers[source])} : {source}) : {source}" for name in "ab"
        ]
        yield "\n".join([*constants, f"%r = {line}", f"llvm.return %r : {target}"]), target


@needs_reference
def test_constants_are_computed_as_llvm_does():
    functions = enumerate(constant_expressions(random.Random(8)))
    assert_same_as_reference(
        "\n".join([f"llvm.func @f{n}() -> {type} {{\n{body}\n}}" for n, (body, type) in functions])
    )


def test_a_size_that_depends_on_the_data_layout_is_left_to_llvm():
    text = """llvm.func @size() -> !llvm.ptr {
      %null = llvm.mlir.zero : !llvm.ptr
      %end = llvm.getelementptr %null[1] : (!llvm.ptr) -> !llvm.ptr, !llvm.struct<(i32, i64)>
      llvm.return %end : !llvm.ptr
    }"""
    assert "ret ptr getelementptr ({ i32, i64 }, ptr null, i32 1)" in translate(parse_module(text))


def in_function(line):
    """The line is the second."""
    start = "llvm.func @f(%p: !llvm.ptr, %i: i32, %c: i1) { %true = llvm.mlir.constant(true) : i1"
    return f"{start}\n{line}\nllvm.return }}"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (in_function("llvm.intr.vastart %p : !llvm.ptr"), "2:1: .* not variadic"),
        (in_function("llvm.intr.lifetime.end %p : !llvm.ptr"), "2:1: .* result of an 'llvm.alloca'"),
        (in_function('llvm.intr.assume %true ["tag"(%i : i32)] : i1'), "2:1: .* 'tag' is none of the assumptions"),
        (in_function('llvm.intr.assume %true ["align"(%p : !llvm.ptr)] : i1'), "2:1: .* not take these operands"),
        (in_function('llvm.intr.assume %c ["nonnull"(%p : !llvm.ptr)] : i1'), "2:1: .* the constant true"),
        (in_function('llvm.inline_asm "", "r" %i : (i32) -> i32'), "2:1: .* 0 outputs and 1 inputs, but it has 1"),
        (in_function('llvm.inline_asm "", "r,=r" %i : (i32) -> i32'), "2:1: .* outputs, then inputs"),
        (in_function('llvm.inline_asm "", "=r" : () -> !llvm.struct<(i32)>'), "2:1: .* cannot be a struct"),
        (in_function('llvm.inline_asm "", "*m" %p : (!llvm.ptr) -> ()'), "2:1: .* 'elementtype'"),
        (
            in_function("llvm.call @g(%p) : (!llvm.ptr) -> ()") + "llvm.func @g(!llvm.ptr {llvm.preallocated = i32})",
            "2:1: .* needs the bundle",
        ),
        ("llvm.func @f(!llvm.ptr {llvm.elementtype = f32})", "1:1: .* only an intrinsic"),
        ("llvm.func @f(!llvm.ptr {llvm.byval = f32, llvm.inreg})", "both 'llvm.byval' and 'llvm.inreg'"),
        ("llvm.func @f(i8 {llvm.signext, llvm.zeroext})", "both 'llvm.signext' and 'llvm.zeroext'"),
        ("func.func private @f()", "1:1: error: 'func.func' op must be lowered"),
        (
            """llvm.func @f(%a: i64) {
            %i = builtin.unrealized_conversion_cast %a : i64 to index
            %j = arith.addi %i, %i : index
            llvm.return }""",
            "3:18: error: 'arith.addi' op must be lowered",
        ),
        ("llvm.mlir.global @g(1.0 : f32) : f64", "its value is no constant of type 'f64'"),
        ("llvm.mlir.global @g(dense<[1, 2]> : tensor<2xi8>) : !llvm.array<3 x i8>", "its value has 2 elements"),
        ("module attributes {llvm.novel} {}", "1:1: error: .* the attribute 'llvm.novel'"),
        ("module attributes {llvm.module_asm = [1]} {}", "'llvm.module_asm' to hold strings"),
        ('module attributes {dlti.dl_spec = #dlti.dl_spec<"dlti.default_memory_space" = 1>} {}', "cannot hold"),
        ("llvm.mlir.global @g(1 : i32) {nvvm.managed} : i32", "the attribute 'nvvm.managed'"),
        ("llvm.func @f() attributes {rocdl.novel}", "the attribute 'rocdl.novel'"),
        ("llvm.func @f() attributes {omp.declare_target}", "the attribute 'omp.declare_target'"),
        ("llvm.func @f(!llvm.ptr {llvm.read_only})", "'llvm.read_only' of an argument"),
        ("llvm.func @f() -> (i32 {nvvm.novel})", "'nvvm.novel' of an argument or a result"),
        ("llvm.func @f() {\n llvm.return {rocdl.last_use} }", "2:2: error: .* 'rocdl.last_use' on this op"),
        ("llvm.func @f(%a: i8) {\n llvm.call @f(%a) : (i8 {llvm.novel}) -> ()\n llvm.return }", "2:2: .* 'llvm.novel'"),
        ("llvm.func @f() { llvm.fence release {llvm.mmra = 1}\n llvm.return }", "its 'llvm.mmra' is malformed"),
        (
            "llvm.func @f() {\n %0 = llvm.blockaddress <function = @f, tag = <id = 1>> : !llvm.ptr\n"
            "llvm.blocktag <id = 1>\n llvm.return }",
            "2:7: .* no block of 'f' after the first",
        ),
        (
            'llvm.func @f() loc(fused<#llvm.di_subprogram<recId = distinct[0]<>, isRecSelf = true>>["a":1:1])',
            "from outside that",
        ),
        ("llvm.func @f() attributes {function_entry_count = 1}", "only a function with a body"),
        ('llvm.func @f() attributes {passthrough = ["memory"]}', "'memory' expects a value"),
        ('llvm.func @f() attributes {passthrough = [["alignstack", "3"]]}', "cannot have the value '3'"),
        ('llvm.func @f() attributes {passthrough = [["cold", "1"]]}', "does not expect a value"),
        ('llvm.func @f() attributes {passthrough = ["nonnull"]}', "does not apply to functions"),
        ('llvm.func @"a\\00b"()', "LLVM has no symbol with the name"),
        (
            """module attributes {gpu.container_module} {
            gpu.module @m { llvm.func @k() attributes {gpu.kernel} { llvm.return } }
            llvm.func @f(%n: i64) {
              gpu.launch_func @m::@k blocks in (%n, %n, %n) threads in (%n, %n, %n) : i64
              llvm.return } }""",
            "4:15: error: .* is not compiled yet; -gpu-module-to-binary",
        ),
    ],
)
def test_refusals(text, message):
    with pytest.raises(CompileError, match=message):
        translate(parse_module(text))
