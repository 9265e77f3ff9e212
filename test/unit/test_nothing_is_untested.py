"""A new op or pass comes with a test: one that names it, or one that draws it from its declaration."""

import re
from functools import cache
from pathlib import Path

import pytest
from dialects.test_linalg_named import EVERY_OP
from random_target_ops import DRAWN, samples

from gpuopt.ir.registry import OUR_DIALECTS, op_names
from gpuopt.passes.registry import PASSES

SUFFIXES = ".mlir", ".fir", ".py"


@cache
def words_of_the_tests():
    paths = [path for path in Path(__file__).parents[1].rglob("*") if path.suffix in SUFFIXES]
    text = EVERY_OP + "".join(path.read_text(encoding="utf-8", errors="replace") for path in paths)
    return {*re.findall(r"\w[\w.]*", text), *re.findall(r"\w[\w-]*", text)}


@pytest.mark.parametrize("dialect", sorted(OUR_DIALECTS))
def test_each_op_is_in_a_test(dialect):
    drawn = samples(dialect) if dialect in DRAWN else {}
    assert [name for name in op_names(dialect) if name not in words_of_the_tests() and not drawn.get(name)] == []


def test_each_pass_is_in_a_test():
    assert [name for name in PASSES if name not in words_of_the_tests()] == []
