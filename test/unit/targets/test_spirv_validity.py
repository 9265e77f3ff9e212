"""`--emit=spirv` either writes a binary that spirv-val passes, or gives a located error."""

import shutil

import pytest
from random_kernels import kernel_program
from spirv_targets import TARGETS, complaint, emit

from gpuopt.dialects.spirv.features import CAPABILITIES, EXTENSIONS
from gpuopt.ir import UNKNOWN, CompileError
from gpuopt.parser import parse_module
from gpuopt.targets.spirv import serialize
from gpuopt.targets.spirv.capabilities import EXTENSIONS_OF

needs_validator = pytest.mark.skipif(not shutil.which("spirv-val"), reason="needs spirv-val")
SEEDS = range(48)


@needs_validator
@pytest.mark.parametrize("target", TARGETS)
def test_generated_kernels_are_valid_or_refused(target):
    accepted, places = {}, []
    for seed in SEEDS:
        try:
            accepted[seed] = emit(kernel_program(seed), target)
        except CompileError as error:
            places.append(error.diagnostics[0].loc)
    assert {seed: text for seed, binary in accepted.items() if (text := complaint(binary, target))} == {}
    assert len(accepted) >= len(SEEDS) // 6
    assert UNKNOWN not in places


def kernel(body, type="f32", beside="", space="", attributes=""):
    """It has loaded `%x` from `%a`. `M` is the type of its buffers."""
    return f"""
    gpu.module @m {{
      {beside}
      gpu.func @k(%a: M, %b: M, %c: i1) kernel attributes {{known_block_size = array<i32: 32, 1, 1> {attributes}}} {{
        %t = gpu.thread_id x
        %x = memref.load %a[%t] : M
        {body}
        gpu.return
      }}
    }}""".replace(": M", f": memref<32x{type}{space}>").replace("(M)", f"(memref<32x{type}{space}>)")


def atomic(kind, type):
    return kernel(f"%r = memref.atomic_rmw {kind} %x, %a[%t] : ({type}, memref<32x{type}>) -> {type}", type)


def narrowing(mode, use):
    text = kernel(f"%h = arith.truncf %x {mode} : f32 to f16\n{use}")
    return text.replace("%c: i1", "%halves: memref<32xf16>")


def calls(depth, each, parameter="%m: M", argument="(%m) : (M)", around="{}"):
    """A chain of functions, each of which calls the next so many times."""
    bodies = [around.format(f"func.call @f{n + 1}{argument} -> ()\n") * each for n in range(depth)] + [""]
    functions = [f"func.func private @f{n}({parameter}) {{\n{body}return }}\n" for n, body in enumerate(bodies)]
    return kernel(f"func.call @f0{argument.replace('%m', '%a')} -> ()", beside="".join(functions))


def helper(attributes):
    return kernel("func.call @f() : () -> ()", beside=f"func.func @f() attributes {{{attributes}}} {{ return }}")


def by_hand(body, beside="", requires="requires #spirv.vce<v1.3, [Shader], []>"):
    return f"""
    spirv.module Logical GLSL450 {requires} {{
      {beside}
      spirv.func @k() "None" {{
        {body}
        spirv.Return
      }}
      spirv.EntryPoint "GLCompute" @k
      spirv.ExecutionMode @k "LocalSize", 1, 1, 1
    }}"""


STORE_HALF = "memref.store %h, %halves[%t] : memref<32xf16>"
USE_CHOSEN = "\nmemref.store %x, %m[%t] : M"
MANY_PARAMETERS = ", ".join(f"%p{n}: f32" for n in range(256))
MANY_ARGUMENTS = f"({'%x, ' * 255}%x) : ({'f32, ' * 255}f32)"
EXPORTED = '#spirv.linkage_attributes<linkage_name = "f", linkage_type = <Export>>'
VIEW = "memref<8xf32, strided<[1]>>"
WORD_POINTER = "!spirv.ptr<!spirv.struct<(i32 [0])>, StorageBuffer>"

VALID = {
    "atomic of 64 bits": atomic("addi", "i64"),
    "atomic sum of doubles": atomic("addf", "f64"),
    **{f"bits of {type}": kernel(f"%r = math.ctlz %x : {type}", type) for type in ("i1", "i8", "i16", "i64")},
    "rounding on the way to a buffer": narrowing("toward_zero", STORE_HALF),
    "vectors of three": kernel("memref.store %x, %b[%t] : M", "vector<3xf32>"),
    "uniform buffer": kernel("", "vector<4xf32>", space=", 4"),
    "buffer passed down": calls(3, 2),
    "long chain of calls": calls(1500, 1, "", "() : ()"),
    "attributes named like decorations": helper("alignment = 4, uniform"),
    "unused caller": calls(1, 1).replace(
        "gpu.func @k", "gpu.func @g() { func.call @h() : () -> ()\ngpu.return }\nfunc.func private @h()\ngpu.func @k"
    ),
    "unused declaration": kernel("", beside="func.func private @f(f32)"),
    "reduction in a helper": kernel(
        "%r = func.call @sum(%x) : (f32) -> f32",
        beside="func.func @sum(%x: f32) -> f32 {\n%r = gpu.all_reduce add %x {} : (f32) -> f32\nreturn %r : f32 }",
    ),
    "capability left out": by_hand("%x = spirv.Constant 1 : i16\n%y = spirv.IAdd %x, %x : i16"),
}


@needs_validator
@pytest.mark.parametrize("name", VALID)
def test_valid(name):
    assert not complaint(emit(VALID[name]))


REFUSED = {
    "take 32 or 64 bits": [atomic("addi", "i8")],
    "failed to legalize operation 'memref.atomic_rmw'": [atomic("addf", "f16")],
    "cannot choose a buffer": [
        kernel("%m = arith.select %c, %a, %b : M" + USE_CHOSEN),
        kernel("%m = ub.poison : M" + USE_CHOSEN),
        kernel("%m = scf.if %c -> (M) { scf.yield %a : M } else { scf.yield %b : M }" + USE_CHOSEN),
        kernel("scf.while (%m = %a) : (M) -> () { scf.condition(%c) } do { scf.yield %b : M }"),
    ],
    "cannot bind 'k_arg_0'": [kernel("", space=f", {space}") for space in (3, 4, 5, 7, 8, 9, 10)],
    "cannot write to 'k_arg_1'": [kernel("memref.store %x, %b[%t] : M", "vector<4xf32>", space=", 4")],
    "holds booleans": [kernel("").replace("%c: i1", "%c: vector<4xi1>")],
    "no such rounding mode": [narrowing("upward", STORE_HALF), narrowing("toward_zero", "%y = arith.negf %h : f16")],
    "no recursion": [kernel("func.call @f() : () -> ()", beside="func.func @f() { call @f() : () -> ()\nreturn }")],
    "more than 200000 ops": [calls(40, 2)],
    "nested 1023 deep": [calls(1024, 1, "%m: M, %c: i1", "(%m, %c) : (memref<32xf32>, i1)", "scf.if %c {{ {} }}\n")],
    "255 arguments": [calls(0, 0, MANY_PARAMETERS, MANY_ARGUMENTS)],
    "does not link": [helper(f"linkage_attributes = {EXPORTED}")],
    "SPIR-V has no type": [kernel("").replace("%c: i1", "%c: memref<3000000000xi8>")],
    "is compiled for 2 x 1 x 1": [
        kernel("", attributes=", spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [2, 1, 1]>")
    ],
    "SPIR-V has no views": [
        kernel(f"%v = memref.subview %a[0] [8] [1] : M to {VIEW}\nmemref.copy %v, %v : {VIEW} to {VIEW}")
    ],
    "no entry point": ["spirv.module Logical GLSL450 {}"],
    "no variable for the workgroup size": [
        by_hand("", 'spirv.GlobalVariable @size built_in("WorkgroupSize") : !spirv.ptr<vector<3xi32>, Input>')
    ],
    "cannot pass this buffer": [
        by_hand(
            f"%p = spirv.mlir.addressof @g : {WORD_POINTER}\nspirv.FunctionCall @f(%p) : ({WORD_POINTER}) -> ()",
            f"""spirv.GlobalVariable @g bind(0, 0) : {WORD_POINTER}
                spirv.func @f(%p: {WORD_POINTER}) "None" {{ spirv.Return }}""",
        )
    ],
    "32-bit integers only": [by_hand("%x = spirv.Constant 1 : i64\n%y = spirv.BitCount %x : i64")],
    "no more than a subgroup": [by_hand("%first = spirv.GroupNonUniformElect <Workgroup> : i1")],
}
CASES = [pytest.param(text, reason, id=reason) for reason, texts in REFUSED.items() for text in texts]


@pytest.mark.parametrize(("text", "reason"), CASES)
def test_refused(text, reason):
    with pytest.raises(CompileError, match=reason) as refusal:
        emit(text)
    assert refusal.value.diagnostics[0].loc is not UNKNOWN


@pytest.mark.parametrize(
    ("target", "text", "reason"),
    [
        ("vulkan1.0", kernel("%lane = gpu.lane_id").replace(", %c: i1", ""), "needs the version v1.3"),
        ("vulkan1.0", kernel("%h = arith.truncf %x : f32 to f16"), "no capability for 'f16'"),
        ("opencl2.2", kernel("memref.store %x, %b[%t] : M", space=", 4"), "cannot write to UniformConstant"),
        ("opencl2.2", atomic("addi", "i64"), "needs the capability Int64Atomics"),
        ("opencl2.2", calls(1, 1).replace("call @f1", "call @f0"), "no recursion"),
    ],
    ids=["subgroups", "halves", "constant memory", "wide atomics", "recursion"],
)
def test_refused_for_one_target(target, text, reason):
    with pytest.raises(CompileError, match=reason):
        emit(text, target)


def declaring(capability, version="v1.0"):
    text = f"spirv.module Logical GLSL450 requires #spirv.vce<{version}, [Shader, Linkage, {capability}], []> {{}}"
    return serialize(parse_module(text).block.last)


@needs_validator
def test_a_declared_capability_gets_what_it_needs():
    needing_instructions = "VulkanMemoryModel", "BindlessTextureNV"
    said = [complaint(declaring(name), "spv1.6") for name in CAPABILITIES if name not in needing_instructions]
    assert [text for text in said if text and "Invalid capability operand" not in text] == []  # newer than spirv-val


def test_an_extension_is_added_unless_the_version_has_it():
    assert b"SPV_KHR_cooperative_matrix" in declaring("CooperativeMatrixKHR")
    assert b"SPV_KHR_16bit_storage" in declaring("StorageBuffer16BitAccess")
    assert b"SPV_KHR_16bit_storage" not in declaring("StorageBuffer16BitAccess", "v1.3")


def test_the_table_of_extensions_has_only_known_names():
    assert set(EXTENSIONS_OF) <= set(CAPABILITIES)
    assert {name for names in EXTENSIONS_OF.values() for name in names} <= {*EXTENSIONS, "SPV_INTEL_blocking_pipes"}


def test_a_format_that_lacks_an_argument_is_refused_for_opencl():
    with pytest.raises(CompileError, match="takes 2 arguments, but gets 1"):
        emit(kernel('gpu.printf "%f %f", %x : f32'), "opencl2.2")
