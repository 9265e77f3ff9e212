"""Bytecode: it reads back as it was, mlir-opt agrees in both directions, and a bad file is one error."""

import random
import shutil
import subprocess
import tracemalloc
from pathlib import Path

import pytest

import gpuopt
from gpuopt.bytecode import MAGIC, layout
from gpuopt.bytecode.cursor import Cursor
from gpuopt.bytecode.reader import read_bytecode
from gpuopt.bytecode.varints import counted, flagged, number, signed
from gpuopt.bytecode.writer import write_bytecode
from gpuopt.ir import CompileError
from gpuopt.ir.diagnostics import handling_diagnostics
from gpuopt.ir.locations import Source
from gpuopt.parser import Reader, read_module
from gpuopt.printer import print_op

ROOT = Path(__file__).parents[3]
needs_reference = pytest.mark.skipif(not shutil.which("mlir-opt-22"), reason="mlir-opt is not installed")

BUILTINS = r"""
"user.attributes"() {
  numbers = [true, -3 : i7, 255 : ui8, -1 : si33, -2 : index, 0x8000000000000000 : i64, -5 : i130, 0 : i128],
  floats = [1.5 : bf16, -0.0 : f16, 0x7FC00001 : f32, -2.0, 3.0 : f80, 0.1 : f128, 2.0 : f8E5M2, 1.0 : tf32],
  names = ["a\00\FF", "typed" : i8, @root, @root::@"in ner"::@leaf, unit, {}, {b, a = []}],
  arrays = [array<i1: true, false>, array<i16: -1, 2>, array<f64: 0.5>, array<i32>],
  dense = [dense<true> : tensor<9xi1>, dense<[true, false, true]> : vector<3xi1>, dense<> : tensor<0xi1>,
           dense<[[1, -2]]> : tensor<1x2xi4>, dense<(1.0, 2.0)> : tensor<2xcomplex<f32>>,
           dense<["a", "b"]> : tensor<2x!user.text>, dense<"c"> : tensor<2x!user.text>,
           sparse<[[1]], [2.0]> : tensor<3xf32>],
  resources = [dense_resource<weights> : tensor<2xi16>, dense_resource<absent> : tensor<1xi8>],
  same = [distinct[0]<1>, distinct[0]<1>, distinct[1]<1>],
  types = [(i1, si2) -> (ui3, none), tuple<index, complex<f16>>, vector<2x[4]xf32>, vector<f32>, tensor<?x2xf32, "e">,
           tensor<*xi8>, memref<2xf32, 3>, memref<?xi8, strided<[2], offset: ?>>, memref<*xi8, 1>, memref<*xi8>],
  places = [loc("a":1:2 to 3:4), loc("a":1:2 to :9), loc(fused<"why">["b"("c":5:6), callsite("d" at unknown)])]
} : () -> ()
"user.graph"() ({
  %early = "user.use"(%late) : (i32) -> i32
  %late = "user.nest"() ({
  ^entry(%arg: i1 loc(unknown)):
    "user.use"(%late, %early, %arg)[^next] : (i32, i32, i1) -> ()
  ^next:
    "plain"() : () -> ()
  }, {}) : () -> i32
}) : () -> ()
{-#
  dialect_resources: { builtin: { weights: "0x1000000001000200" } },
  external_resources: { tool: { flag: true, text: "a\22b", blob: "0x08000000AB" } }
#-}
"""
PROPERTIES = """
"user.op"() <{size = 3 : i8}> : () -> ()
llvm.func @flags(%n: i32, %p: !llvm.ptr) {
  %0 = llvm.add %n, %n overflow<nsw, nuw> : i32
  %1 = llvm.getelementptr inbounds %p[%0] : (!llvm.ptr, i32) -> !llvm.ptr, f32
  llvm.return
}
func.func @linear(%i: index) -> index {
  %0 = affine.linearize_index disjoint [%i, %i] by (2, 4) : index
  %1 = affine.linearize_index [%i, %0] by (2, 4) : index
  return %1 : index
}
"""
DEBUG_INFO = """
#file = #llvm.di_file<"a.c" in "/src">
#unit = #llvm.di_compile_unit<id = distinct[0]<>, sourceLanguage = DW_LANG_C, file = #file, isOptimized = true,
                              emissionKind = Full>
#int = #llvm.di_basic_type<tag = DW_TAG_base_type, name = "int", sizeInBits = 32, encoding = DW_ATE_signed>
#link = #llvm.di_derived_type<tag = DW_TAG_pointer_type, dwarfAddressSpace = 0,
                              baseType = #llvm.di_composite_type<recId = distinct[1]<>, isRecSelf = true>>
#node = #llvm.di_composite_type<recId = distinct[1]<>, tag = DW_TAG_structure_type, flags = Public,
                                rank = <[DW_OP_constu(1), DW_OP_deref]>, elements = #link, #llvm.di_subrange<count = 2>>
#f = #llvm.di_subprogram<id = distinct[2]<>, compileUnit = #unit, name = "f", subprogramFlags = Definition,
                         scope = #llvm.di_namespace<name = "n", exportSymbols = true>, type = <types = #int, #node>>
#block = #llvm.di_lexical_block_file<scope = #llvm.di_lexical_block<scope = #f, line = 2>, discriminator = 1>
#group = #llvm.access_group<id = distinct[3]<>>
#global = #llvm.di_global_variable<scope = #unit, file = #file, line = 1, type = #int, isDefined = true>
llvm.mlir.global @g() {dbg_exprs = [#llvm.di_global_variable_expression<var = #global, expr = <>>],
                       test.use = #llvm.di_imported_entity<scope = #f, entity = #int>} : i32
llvm.func @f(%p: !llvm.ptr) {
  llvm.intr.dbg.declare #llvm.di_local_variable<scope = #block, arg = 1, type = #node> = %p : !llvm.ptr
  llvm.intr.dbg.label #llvm.di_label<scope = #f, name = "loop">
  llvm.br ^loop
^loop:
  %0 = llvm.load %p {access_groups = [#group]} : !llvm.ptr -> i32
  llvm.br ^loop {loop_annotation = #llvm.loop_annotation<unroll = <count = 2 : i32>, parallelAccesses = #group>}
} loc(fused<#f>["a.c":1:1])
"""
SHARED_DOMAIN = """
#domain = #llvm.alias_scope_domain<id = distinct[0]<>>
"user.op"() {a = #llvm.alias_scope<id = distinct[1]<>, domain = #domain>,
             b = #llvm.alias_scope<id = distinct[2]<>, domain = #domain>} : () -> ()
"""
KERNEL = (ROOT / "examples/vector_add.mlir").read_text("utf-8")
EACH_VERSION = {"builtins": BUILTINS, "kernel": KERNEL}
CASES = [pytest.param(text, n, id=f"{name}-{n}") for name, text in EACH_VERSION.items() for n in range(7)]
CASES += [pytest.param(PROPERTIES, n, id=f"properties-{n}") for n in (5, 6)] + [pytest.param(DEBUG_INFO, 6, id="debug")]


def read_text(text):
    reader = Reader(Source(text, "<stdin>"), allow_unregistered=True)
    return read_module(reader), reader.external_resources


def shown(module, resources):
    gpuopt.verify(module)
    return print_op(module, generic=True, debug_info=True, external_resources=resources)


def written(text, **options):
    module, resources = read_text(text)
    return write_bytecode(module, external_resources=resources, **options)


def read_back(data):
    return shown(*read_bytecode(data, "in.mlirbc", allow_unregistered=True))


def reference(data, *flags):
    command = ["mlir-opt-22", "--allow-unregistered-dialect", *flags]
    return subprocess.run(command, input=data, capture_output=True, check=True).stdout


@pytest.mark.parametrize(("text", "version"), CASES)
def test_it_reads_back_as_it_was(text, version):
    assert read_back(written(text, version=version)) == shown(*read_text(text))


@needs_reference
@pytest.mark.parametrize(("text", "version"), CASES)
def test_mlir_opt_agrees_in_both_directions(text, version):
    wanted = shown(*read_text(text))
    assert read_back(reference(text.encode(), "--emit-bytecode", f"--emit-bytecode-version={version}")) == wanted
    printed = reference(written(text, version=version), "--mlir-print-op-generic", "--mlir-print-debuginfo")
    assert printed.decode() == wanted + "\n"


@pytest.mark.parametrize("bits", range(65))
def test_numbers_of_each_length(bits):
    value, negative = 2**bits - 1, -(2**bits // 2)
    data = number(value) + signed(negative)
    at = Cursor(data, 0, len(data))
    assert (at.number(), at.signed_number(), at.has_more()) == (value, negative, False)


@pytest.mark.parametrize(
    ("text", "version", "message"),
    [
        (SHARED_DOMAIN, 6, "3:1: .* share a distinct one"),
        (PROPERTIES, 4, "2:1: .* how version 4 stores its properties"),
        (PROPERTIES.replace("<{size = 3 : i8}>", ""), 4, "4:8: .* 'overflowFlags' needs version 5"),
        ('"ptr.store"() <{volatile_}> : () -> ()', 6, "how version 6 stores its properties"),
        ('"user.op"() : () -> tensor<1xi8, dense_resource<a> : tensor<1xi8>>', 6, "a resource that is within a type"),
    ],
)
def test_what_would_not_read_back_is_not_written(text, version, message):
    with pytest.raises(CompileError, match=message):
        written(text, version=version)


@needs_reference
@pytest.mark.parametrize(
    ("text", "message"),
    [
        (SHARED_DOMAIN, "which of its '#llvm.alias_scope_domain' attributes are one"),
        ('%0 = "emitc.constant"() <{value = 1 : i32}> : () -> i32', 'how "emitc.constant" stores'),
        ("func.func private @f(!quant.uniform<i8:f32, 1.0>)", 'own encoding of the dialect "quant"'),
    ],
)
def test_what_cannot_be_known_is_not_read(text, message):
    with pytest.raises(CompileError, match=message):
        read_back(reference(text.encode(), "--emit-bytecode"))


@needs_reference
def test_mlir_opt_finds_the_properties_of_an_op_that_passes_through():
    data = written('%0 = "emitc.literal"() <{value = "x"}> : () -> i32')
    assert b'emitc.literal "x"' in reference(data)


def test_a_named_type_is_one_type_in_all_entries():
    text = "func.func @f() { %0 = fir.alloca !fir.type<node{next:!fir.ptr<!fir.type<node>>}>\n return }"
    assert read_back(written(text)) == shown(*read_text(text))


def test_resource_data_can_be_left_out():
    text = read_back(written(BUILTINS, elide_resources=True))
    assert "dense_resource<weights>" in text
    assert "0x1000000001000200" not in text


def test_a_large_resource_is_copied_once():
    module, _ = read_text(BUILTINS)
    size = 2**23
    module.walk()[1].get_attr("resources").items[0].resource.data = bytes(size)
    tracemalloc.start()
    data = write_bytecode(module)
    writing = tracemalloc.get_traced_memory()[1]
    read_bytecode(data, "in.mlirbc", allow_unregistered=True)
    both = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (round(writing / size), round(both / size)) == (1, 2)


def test_a_file_cut_anywhere_is_refused():
    data = written(BUILTINS)
    for size in range(len(MAGIC), len(data)):
        with pytest.raises(CompileError, match=r"in\.mlirbc:0:0: error: this bytecode is damaged or cut short"):
            read_back(data[:size])


@pytest.mark.parametrize(
    "text", [BUILTINS, PROPERTIES, DEBUG_INFO, KERNEL], ids=["builtins", "flags", "debug", "kernel"]
)
def test_a_changed_byte_gives_ir_or_an_error(text):
    rng, data, refused = random.Random(1), written(text), 0
    for _ in range(300):
        changed = bytearray(data)
        changed[rng.randrange(len(MAGIC), len(data))] ^= 1 << rng.randrange(8)
        try:
            with handling_diagnostics(lambda diagnostic: None):
                read_back(bytes(changed))
        except CompileError:
            refused += 1
    assert 0 < refused < 300


def file_of(attributes, ops):
    """Of version 0, with one op name and some builtin attributes, of which the first is an unknown location."""
    entries = [number(15), *attributes]
    sizes = counted([flagged(len(entry), True) for entry in entries])
    sections = {
        layout.STRINGS: counted([number(7), number(8)]) + b"builtin\0module\0",
        layout.DIALECTS: counted([number(0)]) + number(0) + counted([number(1)]),
        layout.ATTRIBUTES: b"".join(entries),
        layout.ATTRIBUTE_SIZES: number(len(entries)) + number(0) + number(0) + sizes,
        layout.IR: flagged(1, False) + number(0) + ops,
    }
    return MAGIC + number(0) + b"\0" + b"".join([bytes([kind]) + number(len(s)) + s for kind, s in sections.items()])


def array_of(*indices):
    return number(0) + counted(map(number, indices))


def with_attribute(index):
    return bytes([layout.HAS_ATTRIBUTES]) + number(0) + number(index)


REGION = bytes([layout.HAS_REGIONS]) + number(0) + flagged(1, False)
EMPTY_BLOCK = flagged(0, False)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (MAGIC + number(7), "of version 7, and gpuopt reads those up to 6"),
        (MAGIC + number(6) + b"\0\0" + number(2**60), f"a length of {2**60} is more than the 0 bytes"),
        (file_of([], REGION + number(2**40)), f"a length of {2**40}"),
        (file_of([], REGION + number(1) + number(2**40) + EMPTY_BLOCK), f"a length of {2**40}"),
        (file_of([], REGION + number(1) + number(1) + EMPTY_BLOCK), "fewer values than it claims"),
        (file_of([], (REGION + number(1) + number(0) + flagged(1, False) + number(0)) * 600), "nested more than"),
        (file_of([number(0) + number(2**50)], with_attribute(1)), f"a length of {2**50}"),
        (file_of([array_of(1)], with_attribute(1)), "holds itself"),
        (file_of([array_of()], with_attribute(1)), "where a dictionary should be"),
        (file_of([array_of(), *[array_of(n, n) for n in range(1, 40)]], with_attribute(40)), "more than 1 GiB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_false_file_is_refused_at_once(data, message):
    with pytest.raises(CompileError, match=message):
        read_back(data)


def test_python_reads_bytes():
    assert gpuopt.to_text(gpuopt.parse(written(KERNEL))) == gpuopt.to_text(gpuopt.parse(KERNEL.encode()))
