"""The pass that lowers tosa's control flow to scf."""

from __future__ import annotations

from gpuopt.dialects import arith, scf, tensor, tosa
from gpuopt.dialects.linalg.building import insert_whole
from gpuopt.dialects.tensor.sizes import size_value
from gpuopt.dialects.tosa.known import are_ranked
from gpuopt.interfaces.flow import last_op
from gpuopt.ir import Block, Builder, Op, Region, Rewriter, Rules, Value, index
from gpuopt.passes.tosa.building import require_ranks
from gpuopt.rewrite.conversion import Converter, Target, convert

_rules = Rules()


def _only_element(b: Builder, value: Value) -> Value:
    return b(tensor.Extract(value, [b(arith.index_constant(0)) for _ in tensor.ranked(value).shape]))


def _lower_if(op: tosa.If, rw: Rewriter) -> None:
    branch = scf.If(_only_element(rw, op.condition), op.result_types, Region(Block()), Region(Block()))
    rw.insert(branch)
    for old, new in zip(op.regions, branch.regions, strict=True):
        end = last_op(old)
        rw.inline_block(old.entry, new.entry, None, op.input_list)
        rw.move_before(end).replace(end, scf.Yield(end.operands))
    rw.replace(op, branch.results)


def _lower_while(op: tosa.While, rw: Rewriter) -> None:
    before, after = op.cond_graph.entry, op.body_graph.entry
    loop = rw.insert(scf.While(op.operands, op.result_types, Region(), Region()))
    loop.before.insert(before)
    loop.after.insert(after)
    test, end = last_op(loop.before), last_op(loop.after)
    rw.move_before(test).replace(test, scf.Condition(_only_element(rw, test.operands[0]), before.args))
    rw.move_before(end).replace(end, scf.Yield(end.operands))
    rw.replace(op, loop.results)


@_rules.on(tosa.Scatter)
def _lower_scatter(op: tosa.Scatter, new: Op, rw: Converter) -> Value:
    """A loop over the batches, and in that one over the rows."""
    require_ranks(op)
    batches, rows, channels = (size_value(rw, op.input, dim) for dim in range(3))
    zero, one = rw(arith.index_constant(0)), rw(arith.index_constant(1))
    outer = scf.For.build(zero, batches, one, [op.values_in], op.loc)
    inner = scf.For.build(zero, rows, one, outer.iter_args, op.loc)
    outer.body.insert(inner)
    outer.body.insert(scf.Yield(inner.results))
    b = Builder(op.loc).move_to_end(inner.body)
    batch = outer.induction_var
    row = inner.induction_var
    goal = b(arith.IndexCast(b(tensor.Extract(op.indices, [batch, row])), index))
    box = [one, one, channels], [one, one, one]
    part = b(tensor.ExtractSlice.of(op.input, [batch, row, zero], *box))
    b.insert(scf.Yield([b(tensor.InsertSlice.of(part, inner.iter_args[0], [batch, goal, zero], *box))]))
    return insert_whole(rw, outer).result


def _verify_ranked(op: tosa.If | tosa.While) -> None:
    condition = op.condition if isinstance(op, tosa.If) else last_op(op.cond_graph).operands[0]
    if not are_ranked(condition):
        raise op.error("cannot be lowered, since its condition has no rank")


def tosa_to_scf(root: Op) -> None:
    """Lower `tosa.cond_if` to `scf.if`, `tosa.while_loop` to `scf.while`, and `tosa.scatter` to loops.

        %r = tosa.cond_if %c : tensor<i1> -> tensor<f32> { ... } else { ... }

    becomes

        %flag = tensor.extract %c[] : tensor<i1>
        %r = scf.if %flag -> (tensor<f32>) { ... } else { ... }
    """
    rw = Rewriter()
    for op in root.walk():
        if isinstance(op, (tosa.If, tosa.While)):
            _verify_ranked(op)
            rw.build_at(op)
            if isinstance(op, tosa.If):
                _lower_if(op, rw)
            else:
                _lower_while(op, rw)
    convert(root, _rules, Target(illegal=["tosa.scatter"], otherwise=True))
