"""Stock Lark runs the grammar, and gets what our own loop gets from its tables."""

import os
import stat

import pytest
import random_ir
from hypothesis import given
from lark import Token

import gpuopt
from gpuopt.ir.locations import Source
from gpuopt.parser import Reader, parse_attribute, tables
from gpuopt.parser.machine import ACTIONS
from gpuopt.parser.table_builder import stock_parser


@pytest.fixture(scope="module")
def lark():
    return stock_parser(tables.grammar_text())


def evaluate(tree, reader):
    """Run the actions over Lark's tree."""
    if isinstance(tree, Token):
        return str(tree)
    children = [evaluate(child, reader) for child in tree.children]
    return ACTIONS[tree.data](reader, *children)


@given(text=random_ir.attributes.filter(lambda text: "user." not in text and "distinct" not in text))
def test_attributes_and_types(lark, text):
    reader = Reader(Source(""))
    reader.spans = [0] * 10
    assert evaluate(lark.parse(text, start="attribute"), reader) is parse_attribute(text)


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


def test_stale_tables_are_rebuilt_but_never_into_a_folder_that_anyone_can_write(tmp_path, monkeypatch):
    home, cache = tmp_path / "home", tmp_path / "cache"
    home.mkdir()
    (home / "mlir.tables").write_bytes(b"of another grammar")
    os.chmod(home, stat.S_IRWXU | stat.S_IRWXO)
    monkeypatch.setenv("XDG_CACHE_HOME", str(cache))
    assert tables.load_tables(str(home))[0] == tables.STATES
    assert (home / "mlir.tables").read_bytes() == b"of another grammar"
    assert [path.name for path in (cache / "gpuopt").iterdir()] == ["mlir.tables"]
