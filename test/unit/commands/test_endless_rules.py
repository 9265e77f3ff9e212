"""A rule that never stops matching is named, and a long job is not taken for one."""

import pytest

import gpuopt
from gpuopt.dialects import arith
from gpuopt.ir import CompileError, IntegerAttr, Op, Rules, Value, folding, folds, i32, operand, result
from gpuopt.rewrite import greedy
from gpuopt.rewrite.conversion import Converter, Target

SUM = "func.func @f(%a: i32, %b: i32) -> i32 {\n  %s = arith.addi %a, %b : i32\n  return %s : i32\n}"


@pytest.fixture(autouse=True)
def short_patience(monkeypatch):
    for module in (greedy, folding):
        monkeypatch.setattr(module, "MAX_CHAIN", 100)


def swap(op, rw):
    return arith.AddI(op.rhs, op.lhs)


def grow(op, rw):
    return arith.AddI(rw(arith.MulI(op.lhs, op.rhs)), op.rhs)


def swap_in_place(op, rw):
    op.set_operands(op.operands[::-1])
    rw.changed(op)
    return True


def boast(op, rw):
    return True


@pytest.mark.parametrize("rule", [swap, grow, swap_in_place, boast])
def test_a_pattern(rule):
    rules = Rules()
    rules.add(arith.AddI, rule)
    with pytest.raises(CompileError, match=rf"2:8: error: .* by the rule '{rule.__name__}' \(test_endless_rules.py:"):
        gpuopt.rewrite_greedily(gpuopt.parse(SUM), rules)


def test_two_patterns_that_undo_each_other():
    def there(op, rw):
        return arith.MulI(op.lhs, op.rhs)

    rules = Rules()
    rules.add(arith.AddI, there)
    rules.add(arith.MulI, swap)
    with pytest.raises(CompileError, match="the rule 'swap' .* or the rule 'there'"):
        gpuopt.rewrite_greedily(gpuopt.parse(SUM), rules)


def test_a_conversion_rule_that_never_reaches_a_legal_op():
    def again(op, new, rw):
        return arith.AddI(new.rhs, new.lhs)

    rules = Rules()
    rules.add(arith.AddI, again)
    with pytest.raises(CompileError, match="2:8: error: .* by the rule 'again'"):
        Converter(rules, Target(illegal=["arith"])).run([gpuopt.parse(SUM)])


class Restless(Op, name="endless.restless"):
    arg: Value = operand()
    out: Value = result()


@folds.on(Restless)
def fidget(op):
    return op


@pytest.mark.parametrize("run", [lambda root: gpuopt.rewrite_greedily(root, Rules()), None])
def test_a_fold_in_place(run):
    root = gpuopt.parse(SUM.replace("arith.addi %a, %b : i32", '"endless.restless"(%a) : (i32) -> i32'))
    with pytest.raises(CompileError, match="2:8: error: .* the folds 'fidget'"):
        run(root) if run else folding.fold_fully(root.find(Restless)[0])


class Echo(Op, name="endless.echo"):
    out: Value = result()


@folds.on(Echo)
def itself(op):
    return IntegerAttr(0, i32)


@folding.constants.of("endless")
def another(attr, type):
    return Echo.create(result_types=[type])


@pytest.mark.parametrize("drive", [gpuopt.rewrite_greedily, lambda root, rules: Converter(rules, Target()).run([root])])
def test_a_fold_to_a_constant_that_folds_again(drive):
    root = gpuopt.parse(SUM.replace("arith.addi %a, %b : i32", '"endless.echo"() : () -> i32'))
    with pytest.raises(CompileError, match="2:8: error: .* the folds 'itself'"):
        drive(root, Rules())


def test_one_op_may_become_any_number_and_a_chain_may_be_as_long_as_the_input():
    def unroll(op, rw):
        total = op.lhs
        for _ in range(2000):
            total = rw(arith.MulI(total, op.rhs))
        return total

    rules, root = Rules(), gpuopt.parse(SUM)
    rules.add(arith.AddI, unroll)
    rules.add(arith.MulI, lambda op, rw: arith.DivUI(op.lhs, op.rhs))
    gpuopt.rewrite_greedily(root, rules)
    assert len(root.find(arith.DivUI)) == 2000

    chain = "".join([f"%v{n + 1} = arith.addi %v{n}, %v0 : i32\n" for n in range(2000)])
    root = gpuopt.parse(f"func.func @f() -> i32 {{ %v0 = arith.constant 1 : i32\n{chain} return %v2000 : i32 }}")
    gpuopt.run_pipeline(root, "builtin.module(canonicalize{top-down=false})")
    assert [(op.result.const, op.result.type) for op in root.find(arith.Constant)] == [(2001, i32)]
