"""Ops, their fields and attributes, and the lists that link them."""

import itertools
import random

import pytest

import gpuopt
from gpuopt.dialects import arith, cf, func, gpu
from gpuopt.ir import UNIT, Block, DenseArrayAttr, IntegerAttr, Region, StringAttr, SymbolRef, i32
from gpuopt.ir.symbols import lookup, rewrite_references

TEXT = """
func.func @f(%x: i32, %y: i32) -> i32 {
  %a = arith.addi %x, %x overflow<nsw> {user.tag} : i32
  %b = arith.muli %y, %a : i32
  return %b : i32
}
"""


@pytest.fixture
def ops():
    return gpuopt.parse(TEXT).walk()


def uses(value):
    return [(use.op.name, use.index) for use in value.uses]


def test_a_use_knows_its_operand_number(ops):
    _, function, add, mul, _ = ops
    x, y = function.body.args
    assert uses(x) == [("arith.addi", 0), ("arith.addi", 1)]
    add.set_operand(0, y)
    assert (uses(x), uses(y)) == ([("arith.addi", 1)], [("arith.muli", 0), ("arith.addi", 0)])
    y.replace_uses(x, lambda user: user is mul)
    assert (mul.lhs, add.lhs, x.users, x.use_count) == (x, y, [mul, add], 2)


def test_a_branch_uses_its_successors_by_number():
    first, second = Block(), Block()
    branch = cf.CondBranch.create(successors=[first, second])
    assert [(use.op, use.index) for use in second.uses] == [(branch, 1)]
    second.replace_uses(first)
    assert ([use.index for use in first.uses], second.is_used) == ([0, 1], False)


def test_properties_are_apart_from_discardable_attributes(ops):
    add = ops[2]
    assert (add.discardable_attrs, add.overflow_flags) == ({"user.tag": UNIT}, {"nsw"})
    assert str(add.attrs) == "{overflowFlags = #arith.overflow<nsw>, user.tag}"
    add.set_attr("user.tag", None)
    add.overflow_flags = "nuw"
    assert (add.discardable_attrs, str(add.attrs)) == ({}, "{overflowFlags = #arith.overflow<nuw>}")


def test_a_constructor_takes_fields_by_name_and_names_what_is_wrong(ops):
    x, y = ops[1].body.args
    assert arith.SubI(rhs=x, lhs=y).operands == [y, x]
    with pytest.raises(TypeError, match="is missing 'rhs': Value"):
        arith.SubI(x)
    with pytest.raises(TypeError, match="has no parameter 'left'"):
        arith.SubI(left=x)
    with pytest.raises(TypeError, match="'rhs' must be a Value, but got 3"):
        arith.SubI(x, 3)


def test_a_misspelt_field_cannot_be_set(ops):
    with pytest.raises(AttributeError, match="no field 'lsh'"):
        ops[2].lsh = ops[2].rhs


def test_assigning_to_a_segment_keeps_the_others(ops):
    x, y = ops[1].body.args
    branch = cf.CondBranch.create([x, x, y], attrs={"operandSegmentSizes": DenseArrayAttr(i32, (1, 1, 1))})
    branch.true_dest_operands = [y, y, y]
    assert (branch.segment_sizes, list(branch.false_dest_operands)) == ((1, 3, 1), [y])


def test_an_erased_op_can_be_read_but_not_used(ops):
    _, function, add, mul, _ = ops
    mul.erase()
    mul.erase()
    assert (mul.rhs, mul.parent, add.out.is_used) == (add.out, None, False)
    with pytest.raises(ValueError, match="has been erased"):
        mul.move_after(add)
    with pytest.raises(gpuopt.ir.CompileError, match="definition was erased"):
        gpuopt.verify(function)


def test_nothing_can_be_put_inside_itself(ops):
    module, function, add, *_ = ops
    with pytest.raises(ValueError, match="into itself"):
        function.move_before(add)
    with pytest.raises(ValueError, match="an op that it holds"):
        function.body.insert(module.body.entry)
    assert len(module.walk()) == 5


def test_the_order_of_ops_is_kept_up_through_insertions():
    rng, block = random.Random(0), Block()
    ops = [gpu.Barrier(), gpu.Barrier()]
    for op in ops:
        block.insert(op)
    for _ in range(3000):
        at = rng.choice([0, 1, len(ops) - 1, rng.randrange(len(ops))])
        ops.insert(at, gpu.Barrier())
        block.insert(ops[at], ops[at + 1])
        assert ops[at].is_before(ops[at + 1]) and not ops[at].is_before(ops[max(at - 1, 0)])
    assert all(a.is_before(b) for a, b in itertools.pairwise(ops))


def test_an_arguments_index_follows_its_blocks_list():
    block = Block([i32] * 3)
    a, b, c = block.args
    block.args = [c, a]
    assert (a.index, c.index, block.add_arg(i32, at=0).index, a.index) == (1, 0, 0, 2)
    assert b not in block.args


def test_the_index_of_symbols_follows_a_rename(ops):
    module, function = ops[:2]
    assert lookup(module, "f") is function
    function.set_attr("sym_name", StringAttr("g"))
    assert (lookup(module, "f"), lookup(module, "g")) == (None, function)


def test_a_rename_reaches_references_inside_any_attribute():
    module = gpuopt.parse(
        'module attributes {user.a = [{b = tensor<2xi8, @old>}], user.c = #fir.use_rename<"x", @old>} {}'
    )
    rewrite_references(module, lambda reference: SymbolRef("new"))
    assert ("@old" in str(module.attrs), str(module.attrs).count("@new")) == (False, 2)


def test_a_clone_shares_nothing_but_what_is_outside(ops):
    function = ops[1]
    copy = function.clone()
    assert gpuopt.to_text(copy) == gpuopt.to_text(function)
    assert not {value for op in copy.walk() for value in op.operands} & {v for op in ops for v in op.operands}


def test_building_a_function_from_nothing():
    body = Block([i32])
    one = arith.Constant(IntegerAttr(1, i32))
    for op in one, func.Return([one.out]):
        body.insert(op)
    function = func.Func("one", gpuopt.ir.FunctionType((i32,), (i32,)), Region(body))
    gpuopt.verify(function)
    assert "return %c1_i32 : i32" in gpuopt.to_text(function)


def test_a_clone_maps_each_operand_once():
    text = """func.func @f(%x: i32, %y: i32) {
      scf.execute_region { %d = arith.subi %x, %y : i32  scf.yield }
      return
    }"""
    (function,) = gpuopt.parse(text).find(func.Func)
    (first, second), holder = function.body.args, function.body.entry.first
    for original in holder, holder.regions[0]:
        copy = original.clone({first: second, second: first})
        assert [op.operands for op in copy.walk() if op.operands] == [[second, first]]
