"""Stock Lark runs the grammar, and agrees with our own lexer and our own loop over its tables."""

from pathlib import Path

import pytest
import random_ir
from hypothesis import given, strategies as st
from lark import Lark

import gpuopt
from gpuopt import parser
from gpuopt.ir import CompileError
from gpuopt.ir.builtin.floats import FORMATS
from gpuopt.ir.locations import Source
from gpuopt.parser import Reader, parse_attribute, parse_type, terminals
from gpuopt.parser.table_builder import stock_parser

GRAMMAR = Path(parser.__file__).with_name("mlir.lark").read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def lark():
    return stock_parser(GRAMMAR)


@pytest.fixture(scope="module")
def lark_lexer():
    """Of the grammar's tokens that need no context."""
    punctuation = [f'"{each}"' for each in terminals.PUNCTUATION + terminals.LONG_PUNCTUATION]
    tokens = GRAMMAR[GRAMMAR.index("// Tokens") :]
    return Lark(
        f"!start: ({' | '.join([*terminals.NAMED[2:], *punctuation])})*\n{tokens}", parser="lalr", lexer="basic"
    )


PIECES = [*'%^#!@"\\/-.:<>{}x0e+ \n\r\t$_a9F', "//", "0x", "1.", "->", "::", "...", "{-#", "#-}", '"a"', "\\0A", "é"]


@given(pieces=st.lists(st.sampled_from(PIECES), max_size=12))
def test_the_lexer_finds_the_grammars_tokens(lark_lexer, pieces):
    text = "".join(pieces)
    reader, ours = Reader(Source(text)), []
    while reader.kind not in ("END", "ERROR"):
        ours.append(reader.advance())
    theirs, is_whole = [], True
    try:
        for token in lark_lexer.lex(text):
            theirs.append(str(token))
    except Exception:
        is_whole = False
    assert (ours, reader.kind == "END") == (theirs, is_whole)


@given(text=random_ir.attributes.filter(lambda text: "user." not in text))
def test_attributes_and_types(lark, text):
    arrays = sum(tree.data == "array" for tree in lark.parse(text, start="attribute").iter_subtrees())

    def count(attr):
        return (type(attr).__name__ == "ArrayAttr") + sum(map(count, attr.sub_elements))

    assert count(parse_attribute(text)) == arrays


@given(text=random_ir.programs())
def test_whole_files_in_generic_form(lark, text):
    module = gpuopt.parse(text, allow_unregistered=True)
    tree = lark.parse(gpuopt.to_text(module, generic=True, debug_info=True), start="file")
    found = [
        (op.children[0].children[0][1:-1], len(op.children[4].children) > 0)
        for op in tree.iter_subtrees_topdown()
        if op.data == "generic_op"
    ]
    assert found == [(op.name, bool(op.regions)) for op in module.walk()]


def test_every_float_format_is_a_type():
    assert [str(parse_type(name)) for name in FORMATS] == list(FORMATS)


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_any_line_end_ends_a_comment(end):
    module = gpuopt.parse(f"// a comment{end}func.func private @f(){end}// another{end}func.func private @g()")
    assert [op.symbol_name for op in module.walk()[1:]] == ["f", "g"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("dense<[[1, 2], [3]]> : tensor<2x2xi8>", "1:19: error: tensor literal is invalid; ranks are not consistent"),
        ("dense<[1, 300]> : tensor<2xi8>", "1:11: error: integer constant out of range for type"),
        ("dense<[(1, 2)]> : tensor<1xi8>", "1:1: error: expected a number for each element"),
        ("dense<[1, ]> : tensor<2xi8>", "1:11: error: expected element literal of primitive type"),
    ],
)
def test_faults_in_elements_are_located(text, message):
    with pytest.raises(CompileError, match=message):
        parse_attribute(text)
