"""The greedy driver and the conversion driver: what their rules get, and what they tell a listener."""

import gc

import pytest

import gpuopt
from gpuopt.dialects import arith
from gpuopt.ir import CompileError, Listener, Op, Rules, canonical, i32, i64
from gpuopt.rewrite.conversion import Target, TypeConverter, convert
from gpuopt.rewrite.greedy import apply_greedily

TEXT = """
func.func @f(%x: i32, %c: i1) -> i32 {
  %one = arith.constant 1 : i32
  %also = arith.constant 1 : i32
  %two = arith.addi %one, %also : i32
  %a = arith.addi %x, %two : i32
  %b = arith.addi %a, %one : i32
  scf.if %c {
    %unused = arith.muli %b, %b : i32
  }
  return %b : i32
}
"""


class Mirror(Listener):
    """Knows which ops there are from what it is told alone."""

    def __init__(self, root):
        self.ops, self.replacements, self.changes = set(root.walk()), [], set()

    def inserted(self, op):
        self.ops.add(op)

    def changed(self, op):
        self.changes.add(op.name)

    def replaced(self, op, values):
        self.replacements.append((op.name, [value.op.name for value in values]))

    def erased(self, op):
        self.ops.remove(op)


class Widen(TypeConverter):
    def convert_once(self, type):
        return i64 if type is i32 else type


def test_the_greedy_driver_tells_of_every_change():
    module = gpuopt.parse(TEXT)
    mirror = Mirror(module)
    apply_greedily(module, canonical, top_down=True, listener=mirror)
    assert [op.name for op in module.walk()[2:]] == ["arith.constant", "arith.addi", "func.return"]
    assert mirror.ops == set(module.walk())
    assert ("arith.addi", ["arith.constant"]) in mirror.replacements
    assert "func.return" in mirror.changes


def test_a_conversion_rule_gets_converted_operands_and_the_listener_every_change():
    module, rules, seen = gpuopt.parse(TEXT), Rules(), []

    @rules.on(arith.AddI)
    def widen(op, new, rw):
        seen.append((op.lhs.type, new.lhs.type, new.overflow_flags == op.overflow_flags))
        return arith.OrI(new.lhs, new.rhs)

    mirror = Mirror(module)
    convert(module, rules, Target(illegal=["arith.addi"], otherwise=True), Widen(), mirror)
    gpuopt.verify(module)
    assert seen == [(i32, i64, True)] * 2  # the first addition folds
    assert mirror.ops == set(module.walk())
    assert mirror.replacements[1:] == [("arith.addi", ["arith.ori"])] * 2


def test_rules_that_never_reach_a_legal_op_are_stopped():
    rules = Rules()
    rules.add(arith.MulI, lambda op, new, rw: arith.MulI(new.lhs, new.rhs))
    with pytest.raises(CompileError, match="never comes to an end"):
        convert(gpuopt.parse(TEXT), rules, Target(illegal=["arith.muli"], otherwise=True))


@pytest.fixture
def collector_off(monkeypatch):
    """As in the command, without plugins."""
    monkeypatch.setattr("gpuopt.ir.rewriter.loaded_plugins", [])
    gc.disable()
    yield
    gc.enable()


@pytest.mark.parametrize("passes", ["canonicalize", "convert-arith-to-llvm"])
def test_erased_ops_are_freed_with_the_collector_off(collector_off, passes):
    module = gpuopt.parse(TEXT)
    gc.collect()  # the parser, whose stack still holds a few ops
    gpuopt.run_pipeline(module, f"builtin.module({passes})")
    assert "arith.muli" not in str(module)
    assert [each for each in gc.get_objects() if isinstance(each, Op) and each.is_erased] == []


def test_what_is_held_of_an_erased_op_can_be_read_after_the_driver():
    module = gpuopt.parse(TEXT)
    ops = module.walk()
    values = [value for op in ops for value in op.results]
    gpuopt.rewrite_greedily(module, canonical)
    erased = [op for op in ops if op not in module.walk()]
    assert {op.name for op in erased} >= {"arith.muli", "scf.if"}
    assert all(op.parent is None and op.name in str(op) for op in erased)
    assert [(value.type, value.op.name) for value in values if value.op in erased][-1] == (i32, "arith.muli")
    assert [value for op in ops for value in op.results] == values


def test_a_plugin_can_read_the_results_of_an_erased_op(collector_off, monkeypatch):
    monkeypatch.setattr("gpuopt.ir.rewriter.loaded_plugins", ["mine.py"])
    module = gpuopt.parse(TEXT)
    products = module.find(arith.MulI)
    gpuopt.rewrite_greedily(module, canonical)
    assert {(op.is_erased, op.result.type) for op in products} == {(True, i32)}
