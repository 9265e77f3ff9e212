"""The functions of `gpuopt`, as a script or a notebook uses them."""

import inspect
from pathlib import Path

import pytest

import gpuopt
from gpuopt.dialects import arith, func, gpu, scf
from gpuopt.ir import Block, CompileError, DenseAttr, MemRefType, VectorType, f32, i32, index

EXAMPLES = Path(__file__).parents[3] / "examples"


def example(name):
    return gpuopt.parse((EXAMPLES / name).read_text(), str(EXAMPLES / name))


def test_a_type_or_an_attribute_is_read_alone():
    assert gpuopt.parse_type(" memref<4xf32> ") is MemRefType([4], f32)
    assert gpuopt.parse_attribute("dense<[1, 2]> : vector<2xi32>") is DenseAttr.of(VectorType([2], i32), [1, 2])
    assert str(gpuopt.parse_type("!odd.thing<1>", allow_unregistered=True)) == "!odd.thing<1>"


@pytest.mark.parametrize("text", ["", "4 : i32", "f32 f32", "memref<4x", "!odd.thing", "tuple<" * 5000])
def test_what_is_no_type_is_a_located_error(text):
    with pytest.raises(CompileError, match=r"^<string>:1:\d+: error: "):
        gpuopt.parse_type(text)


def test_translate_gives_what_the_command_writes_and_leaves_the_module(command):
    pytest.importorskip("llvmlite")
    module = example("vector_add.mlir")
    before = gpuopt.to_text(module)
    flags = "--emit=ptx", "--chip=sm_90", "--index-bitwidth=32", "-O1", "-g"
    written = command("gpuopt-translate", EXAMPLES / "vector_add.mlir", *flags).stdout.decode()
    assert ".target sm_90" in written
    assert gpuopt.translate(module, emit="ptx", chip="sm_90", index_bitwidth=32, opt_level=1, line_info=True) == written
    assert gpuopt.to_text(module) == before


def test_translate_gives_bytes_for_spirv():
    assert gpuopt.translate(example("vector_add.mlir"), "spirv").startswith(b"\x03\x02\x23\x07")


@pytest.mark.parametrize(
    ("options", "word"),
    [
        ({"emit": "cubin"}, "one of ptx"),
        ({"emit": "spirv", "chip": "sm_90"}, "no option but module"),
        ({"emit": "ptx", "opt_level": 7}, "opt_level"),
        ({"emit": "ptx", "index_bitwidth": "32"}, "index_bitwidth"),
    ],
)
def test_translate_names_a_wrong_option(options, word):
    with pytest.raises(ValueError, match=word):
        gpuopt.translate(example("fill.mlir"), **options)


def test_a_constructor_shows_its_parameters():
    assert str(inspect.signature(arith.SubI)).startswith("(lhs: Value, rhs: Value, out: Type = None")
    assert str(inspect.signature(VectorType)).startswith("(shape: Sequence[int], element: Type")


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda x: arith.AddI(x), "is missing 'rhs'"),
        (lambda x: arith.AddI(x, 1), "'rhs' must be a Value"),
        (lambda x: arith.AddI(x, rsh=x), "did you mean 'rhs'"),
        (lambda x: arith.CmpI("lt", x, x), "'predicate' must be one of eq, ne"),
        (lambda x: arith.constant(1.5, i32), "1.5 is no 'value' of the 'type' i32"),
        (lambda x: arith.constant("1", f32), "'1' is no 'value'"),
        (lambda x: MemRefType(f32, [4]), "'shape' must be"),
        (lambda x: func.Func.build("f", i32), "'inputs' must be"),
        (lambda x: scf.For.build(0, x, x), "'lower' must be a Value"),
        (lambda x: scf.For.build(x, 8, x), "'upper_bound' must be a Value"),
    ],
)
def test_a_wrong_argument_is_named(call, words):
    with pytest.raises(TypeError, match=words):
        call(Block([index]).args[0])


def test_a_launch_is_built_with_its_workgroup_buffers():
    sizes, tile = Block([index] * 3).args, gpuopt.parse_type("memref<8xf32, #gpu.address_space<workgroup>>")
    launch = gpu.Launch.build(sizes, sizes, workgroup=[tile])
    assert [buffer.type for buffer in launch.workgroup_attributions] == [tile]
    assert launch.private_attributions == []


CELL = """
import gpuopt
from gpuopt.dialects import arith
from gpuopt.ir import *
from gpuopt.ir.declare.parameters import INTEGER
from gpuopt.simulator import Program, meaning

class Amount(DialectAttr, name="cell.amount"):
    n: int = parameter(INTEGER)
    syntax = "`<` $n `>`"

class Box(DialectType, name="cell.box"):
    n: int = parameter(INTEGER)
    syntax = "`<` $n `>`"

class Bump(Op, name="cell.bump", traits=PURE):
    amount: Amount = prop(Amount)
    out: Result = result(i32)
    syntax = "`{word}` $amount attr-dict"

@meaning(Bump)
def bump(op, lanes):
    return op.amount.n + {n}

@canonical.on(Bump)
def to_constant(op, rw):
    return arith.constant(op.amount.n + {n}, i32)

@gpuopt.register_pass()
def mark_cell(root):
    root.set_attr("cell.mark", IntegerAttr({n}, i32))

module = gpuopt.parse('''
func.func private @g(memref<2x!cell.box<1>>)
func.func @main() -> i32 {{ %x = cell.bump {word} <10> return %x : i32 }}''')
assert len(module.find(Bump)) == 1 and module.block.ops[0].function_type.inputs[0].element is Box(1)
assert str(module.find(Bump)[0]) == "%0 = cell.bump {word} <10>"
assert Program(module).call("main") == 10 + {n}
gpuopt.run_pipeline(module, "builtin.module(mark-cell,canonicalize)")
assert module.attrs["cell.mark"].value == {n} and module.find(arith.Constant)[0].out.const == 10 + {n}
"""


def test_a_cell_that_is_edited_and_run_again_replaces_what_it_declared(command):
    cells = [CELL.format(word="by", n=1), CELL.format(word="plus", n=2)]
    done = command("python", "-c", f"for cell in {cells!r}: exec(cell)\nprint('ran')")
    assert (done.stderr.decode(), done.stdout) == ("", b"ran\n")


def test_a_pass_of_another_module_is_not_replaced():
    with pytest.raises(ValueError, match="already a pass named 'cse'"):
        gpuopt.register_pass("cse")(lambda root: None)


def test_a_notebook_gets_highlighted_text_in_which_markup_is_text():
    shown = gpuopt.parse('func.func private @"<script>"(i32)')._repr_html_()
    assert "<script>" not in shown and "&lt;script&gt;" in shown
    assert '">func.func</span>' in shown


@pytest.mark.parametrize("wrong", [None, "module {}"])
def test_text_or_none_for_an_op_is_a_type_error(wrong):
    rules = gpuopt.ir.Rules()
    calls = (
        [gpuopt.to_text],
        [gpuopt.run_pipeline, "any(cse)"],
        [gpuopt.rewrite_greedily, rules],
        [gpuopt.convert, rules],
    )
    for function, *others in calls:
        with pytest.raises(TypeError, match="expected an op"):
            function(wrong, *others)


def test_a_path_for_text_is_a_type_error(tmp_path):
    with pytest.raises(TypeError, match="expected the text or the bytes"):
        gpuopt.parse(tmp_path)


def test_register_pass_without_parentheses_is_refused():
    with pytest.raises(TypeError, match="needs parentheses"):
        gpuopt.register_pass(lambda op: None)
