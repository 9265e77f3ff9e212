"""Canonical patterns of the scf loops."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import compress

from gpuopt.dialects import arith, tensor
from gpuopt.dialects.arith.ops.arithmetic import as_value
from gpuopt.dialects.scf import For, Forall, If, Parallel, While
from gpuopt.dialects.scf.patterns.branches import only_yields, yielded
from gpuopt.interfaces.flow import inline_body, last_op, with_result_types
from gpuopt.interfaces.views import Index, with_constants
from gpuopt.ir import IntegerAttr, Region, Replacement, Rewriter, Rules, Value, ValueMap, i1
from gpuopt.semantics.integers import ceiling_quotient, negated

patterns = Rules()


def _number(bound: Index, unsigned: bool) -> int | None:
    attr = IntegerAttr(bound) if isinstance(bound, int) else bound.const_attr
    if not isinstance(attr, IntegerAttr):
        return None
    return attr.unsigned if unsigned else attr.signed


def _span(lower: Index, upper: Index, unsigned: bool) -> int | None:
    """`upper - lower`."""
    first = _number(lower, unsigned)
    if first is not None:
        end = _number(upper, unsigned)
        return None if end is None else end - first
    total = upper.op if isinstance(upper, Value) else None
    no_wrap = "nuw" if unsigned else "nsw"
    if isinstance(total, arith.AddI) and total.lhs is lower and no_wrap in total.overflow_flags:
        return _number(total.rhs, unsigned)
    return None


def _trip_count(lower: Index, upper: Index, step: Index, unsigned: bool = False) -> int | None:
    """Unlike `Counter.trip_count`, it knows `%n to %n + 4`, and a step that is not positive counts as never running."""
    if lower == upper:
        return 0
    span, stride = _span(lower, upper, unsigned), _number(step, unsigned)
    if stride == 0 or (span is not None and span <= 0):
        return 0
    return None if span is None or stride is None else max(0, ceiling_quotient(span, stride))


@patterns.on(For)
def remove_trivial_loop(op: For, rw: Rewriter) -> Replacement | None:
    trips = _trip_count(op.lower_bound, op.upper_bound, op.step, op.unsigned_cmp)
    if trips == 0:
        return op.init_args
    if trips == 1:
        return inline_body(rw, op.region, op, [op.lower_bound, *op.init_args])
    if trips is None or not only_yields(op.region):
        return None
    values = yielded(op.region)
    return values if all([value.block is not op.body for value in values]) else None


def _drop_variables(rw: Rewriter, op: Parallel | Forall, lower: Sequence[Index], keep: Sequence[bool]) -> None:
    """Let their lower bounds stand for the induction variables that are not to be kept."""
    dropped = {variable: first for variable, first, kept in zip(op.body.args, lower, keep, strict=False) if not kept}
    for variable, first in dropped.items():
        rw.replace_uses(variable, as_value(rw, first))
    op.body.args = [arg for arg in op.body.args if arg not in dropped]


@patterns.on(Parallel)
def remove_trivial_dimensions(op: Parallel, rw: Rewriter) -> Replacement | None:
    bounds = op.lower_bound, op.upper_bound, op.step
    trips = list(map(_trip_count, *bounds))
    if 0 in trips:
        return op.init_vals
    if 1 not in trips:
        return None
    keep, reduce = [count != 1 for count in trips], op.reduce_op
    _drop_variables(rw, op, op.lower_bound, keep)
    if any(keep):
        lower, upper, step = (list(compress(each, keep)) for each in bounds)
        return Parallel(lower, upper, step, op.init_vals, op.result_types, Region(op.body))
    assert op.parent
    rw.inline_block(op.body, op.parent, op)
    combiners = zip(reduce.regions, op.init_vals, reduce.operands, strict=True)
    outs = [inline_body(rw, region, op, pair)[0] for region, *pair in combiners]
    rw.erase(reduce)
    return outs


@patterns.on(Parallel)
def merge_nested_loops(op: Parallel, rw: Rewriter) -> Replacement | None:
    inner = op.body.first
    if not isinstance(inner, Parallel) or inner.next is not op.body.last or op.results or inner.results:
        return None
    if any([value.block is op.body for value in inner.operands]):
        return None
    body = inner.body
    for position, variable in enumerate(op.body.args):
        rw.replace_uses(variable, body.add_arg(variable.type, op.loc, position))
    lower, upper = [*op.lower_bound, *inner.lower_bound], [*op.upper_bound, *inner.upper_bound]
    return Parallel(lower, upper, [*op.step, *inner.step], (), (), Region(body))


def _rebuilt(op: Forall, bounds: Sequence[Sequence[Index]], outputs: Sequence[Value]) -> Forall:
    loop = Forall.build(bounds, outputs, Region(op.body))
    return loop.set_attrs({"mapping": op.get_attr("mapping"), **op.discardable_attrs})


@patterns.on(Forall)
def inline_constant_bounds(op: Forall, rw: Rewriter) -> Replacement | None:
    bounds = [with_constants(each) for each in op.bounds]
    return None if bounds == op.bounds else _rebuilt(op, bounds, op.outputs)


@patterns.on(Forall)
def forward_untouched_outputs(op: Forall, rw: Rewriter) -> Replacement | None:
    """An output into which nothing is inserted, or whose result is unused, need not be shared."""
    shared = list(zip(op.body.args[op.rank :], op.outputs, strict=True))
    end = last_op(op.region)
    inserts = [[use.op for use in arg.uses if use.op.parent_op is end and use.index == 1] for arg, _ in shared]
    keep = [bool(each) and result.is_used for each, result in zip(inserts, op.results, strict=True)]
    if all(keep):
        return None
    for (arg, output), kept, into in zip(shared, keep, inserts, strict=True):
        if not kept:
            for insert in into:
                rw.erase(insert)
            rw.replace_uses(arg, output)
            op.body.args.remove(arg)
    remaining = iter(rw.insert(_rebuilt(op, op.bounds, list(compress(op.outputs, keep)))).results)
    return [next(remaining) if kept else output for output, kept in zip(op.outputs, keep, strict=True)]


@patterns.on(Forall)
def remove_trivial_forall_dimensions(op: Forall, rw: Rewriter) -> Replacement | None:
    trips = list(map(_trip_count, *op.bounds))
    keep = [count != 1 for count in trips]
    if op.mapping:
        return None
    if 0 in trips:
        return op.outputs
    if all(keep) and keep:
        return None
    if not any(keep):
        return inline_first_iteration(rw, op)
    _drop_variables(rw, op, op.bounds[0], keep)
    return _rebuilt(op, [list(compress(each, keep)) for each in op.bounds], op.outputs)


def inline_first_iteration(rw: Rewriter, op: Forall) -> list[Value]:
    """Move the body before the loop. Gives what is to replace that."""
    _drop_variables(rw, op, op.bounds[0], [False] * op.rank)
    outs: ValueMap = dict(zip(op.body.args, op.outputs, strict=True))
    for insert in last_op(op.region).find(tensor.ParallelInsertSlice) if outs else ():
        # Each insert goes into what the one before has made of its output.
        inserted = tensor.InsertSlice.of(insert.source, outs[insert.dest], *insert.lists)
        outs[insert.dest] = rw.move_before(last_op(op.region))(inserted)
    inline_body(rw, op.region, op, op.outputs)
    return list(outs.values())


@patterns.on(Forall)
def replace_constant_variables(op: Forall, rw: Rewriter) -> bool:
    changed = False
    for variable, lower, upper, step in zip(op.body.args, *op.bounds, strict=False):
        if variable.is_used and _trip_count(lower, upper, step) == 1:
            rw.replace_uses(variable, as_value(rw, lower))
            changed = True
    return changed


@patterns.on(While)
def propagate_loop_condition(op: While, rw: Rewriter) -> bool:
    """The condition is true if it is passed to the second region."""
    test = op.condition_op
    args = [arg for arg, value in zip(op.after.args, test.args, strict=True) if value is test.condition and arg.is_used]
    if args:
        true = rw(arith.constant(1, i1))
        for arg in args:
            rw.replace_uses(arg, true)
    return bool(args)


@patterns.on(While)
def decide_repeated_comparison(op: While, rw: Rewriter) -> bool:
    """The second region need not make the comparison that let it run."""
    test, changed = op.condition_op, False
    compare = test.condition.op
    if not isinstance(compare, arith.CmpI):
        return False
    for arg, passed in zip(op.after.args, test.args, strict=True):
        for user in arg.users:
            if not isinstance(user, arith.CmpI) or compare.predicate not in (user.predicate, negated(user.predicate)):
                continue
            if [passed if value is arg else value for value in user.operands] == compare.operands:
                rw.replace(user, arith.constant(user.predicate == compare.predicate, i1))
                changed = True
    return changed


@patterns.on(While)
def align_passed_arguments(op: While, rw: Rewriter) -> Replacement | None:
    """If the first region passes on its own arguments, let it keep their order."""
    test, args = op.condition_op, op.before.args
    passed = test.args
    if passed == args or len(passed) != len(args) or set(passed) != set(args):
        return None
    after = op.after.entry
    after.args = [after.args[passed.index(arg)] for arg in args]
    test.args = args
    aligned = with_result_types(rw, op, [arg.type for arg in args])
    return [aligned.results[value.index] for value in passed]


@patterns.on(While)
def sink_conditional_work(op: While, rw: Rewriter) -> Replacement | None:
    """What the first region does last, and only if the loop goes on, belongs to the second."""
    test, before, after = op.condition_op, op.before.entry, op.after.entry
    branch = test.prev
    if not isinstance(branch, If) or branch.condition is not test.condition or not only_yields(branch.else_region):
        return None
    work = branch.then_region
    users = list(work.walk())
    needed = list(dict.fromkeys([value for user in users for value in user.operands if value.block is before]))
    carried: ValueMap = {value: after.add_arg(value.type, op.loc) for value in needed}
    for user in users:
        user.remap(carried)
    for arg, value in zip(after.args, test.args, strict=False):
        if value.op is branch:
            rw.replace_uses(arg, yielded(work)[value.index])
    assert after.first
    inline_body(rw, work, after.first)
    rw.replace(branch, yielded(branch.else_region))
    test.args = [*test.args, *needed]
    return with_result_types(rw, op, [value.type for value in test.args]).results[: len(op.results)]
