"""`gpuopt --describe`."""

import pytest

from gpuopt.driver.descriptions import _doc, describe, examples
from gpuopt.ir import CompileError, find_op
from gpuopt.ir.registry import OUR_DIALECTS, declarations_of, op_names
from gpuopt.parser import parse_module

EVERYDAY = "affine arith async bufferization builtin cf func gpu index linalg math memref scf tensor ub vector"


def test_everything_that_is_declared_has_a_page():
    for dialect in OUR_DIALECTS:
        contents = describe(dialect).split()
        for key in declarations_of(dialect):
            assert key in contents
            assert describe(key).startswith(key + "\n\n")


def test_every_op_says_what_it_is():
    names = [name for dialect in sorted(OUR_DIALECTS) for name in op_names(dialect)]
    assert [name for name in names if not _doc(find_op(name))] == []


def test_an_everyday_op_says_what_it_does_and_how_it_is_written():
    for name in [key for dialect in EVERYDAY.split() for key in declarations_of(dialect) if key[0] not in "!#"]:
        assert vars(find_op(name)).get("__doc__"), name
        assert {"Example", "Syntax"} & set(describe(name).splitlines()), name


@pytest.mark.parametrize("name", examples())
def test_an_example_lacks_only_the_definitions_of_what_it_uses(name):
    assert find_op(name)
    with pytest.raises(CompileError, match="use of undeclared SSA value name"):
        parse_module(f"func.func @f() {{\n{examples()[name]}\n^one(%y: f32):\n^other:\n  return %last_use : i1\n}}")


def test_a_page_has_the_fields_and_their_constraints():
    page = " ".join(describe("memref.store").split())
    assert "memref memref of any type values; the op writes it" in page
    assert "indices index; any number" in page
    assert "cast one of cast_signed, cast_unsigned; optional; by default cast_signed" in " ".join(
        describe("linalg.matmul").split()
    )


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("linalg.matmull", "did you mean 'linalg.matmul'"),
        ("linalj.matmul", "did you mean 'linalg'"),
        ("emitc.add", "does not model 'emitc'"),
        ("", "--show-dialects lists them"),
    ],
)
def test_a_wrong_name_gets_advice(name, words):
    with pytest.raises(CompileError, match=words):
        describe(name)
