"""Canonical patterns of `scf.if`, `scf.index_switch` and `scf.execute_region`."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence
from itertools import compress, islice

from gpuopt.dialects import arith
from gpuopt.dialects.scf import ExecuteRegion, If, IndexSwitch, Yield
from gpuopt.interfaces.flow import inline_body, last_op, with_result_types
from gpuopt.interfaces.functions import Function
from gpuopt.ir import IntegerAttr, Op, Region, Replacement, Rewriter, Rules, Value, i1

patterns = Rules()

_FEW = 64  # how many uses, results or ops a pattern may look at on each visit of an `scf.if`, to stay linear


@patterns.on(ExecuteRegion)
def inline_executed_region(op: ExecuteRegion, rw: Rewriter) -> Replacement | None:
    if op.no_inline:
        return None
    if op.region.has_one_block and isinstance(op.region.entry.last, Yield):
        return inline_body(rw, op.region, op)
    if not isinstance(op.parent_op, (Function, ExecuteRegion)):
        return None
    from gpuopt.dialects import cf

    assert op.parent and op.parent.parent
    rest = op.parent.split(op.next)
    rw.insert(cf.Branch(op.region.entry, ()))
    for block in op.region.blocks:
        if isinstance(end := block.last, Yield):
            rw.move_before(end).replace(end, cf.Branch(rest, end.operands))
    op.parent.parent.take_blocks(op.region, rest)
    return [rest.add_arg(type, op.loc) for type in op.result_types]


@patterns.on(IndexSwitch)
def take_known_case(op: IndexSwitch, rw: Rewriter) -> Replacement | None:
    selector = op.arg.const_attr
    return inline_body(rw, op.region_for(selector), op) if isinstance(selector, IntegerAttr) else None


def yielded(region: Region) -> list[Value]:
    return [] if region.is_empty else list(last_op(region).operands)


def only_yields(region: Region) -> bool:
    return region.is_empty or region.entry.first is region.entry.last


def _set_yield(rw: Rewriter, region: Region, values: Sequence[Value]) -> None:
    end = last_op(region)
    end.set_operands(values)
    rw.changed(end)


def _negates(value: Value, other: Value) -> bool:
    return isinstance(value.op, arith.XOrI) and value.op.lhs is other and value.op.rhs.const == 1


def _test_alike(first: If, second: If) -> bool:
    a, b = first.condition, second.condition
    return a is b or _negates(a, b) or _negates(b, a)


def _is_inside(value: Value, op: If) -> bool:
    return value.block is not None and value.block.parent_op is op


def _joins_unchanged(op: If, taken: set[Op | None]) -> bool:
    """Whether `op` can be merged with the ifs in `taken`, and no other pattern would then apply to the merged op."""
    pairs = zip(op.results, yielded(op.then_region), yielded(op.else_region), strict=False)
    if not all([out.is_used and (_is_inside(first, op) or _is_inside(second, op)) for out, first, second in pairs]):
        return False
    used = [value for region in op.regions for inner in region.walk() for value in inner.operands]
    return not any([value is op.condition or value.op in taken for value in used])


def _run_of(earlier: If, op: If) -> list[If]:
    """The two, and the ifs around them that the driver would merge with them next, one at a time."""
    run, condition = deque([earlier, op]), op.condition
    if earlier.condition is not condition or isinstance(condition.op, arith.XOrI):  # a fold may come between
        return list(run)
    while isinstance(other := run[0].prev, If) and other.condition is condition:
        run.appendleft(other)
    taken: set[Op | None] = set(run)
    # With few results, one merge at a time costs little, and what it makes may yet change its shape or vanish.
    if len(earlier.results) <= _FEW or not _joins_unchanged(op, taken):
        return list(run)
    while isinstance(other := run[-1].next, If) and other.condition is condition and _joins_unchanged(other, taken):
        run.append(other)
        taken.add(other)
    return list(run)


def _joined(rw: Rewriter, run: Sequence[If], branches: Sequence[Region]) -> Region:
    """One branch of each if of a run, end to end. It yields all that they do."""
    later = set(branches)

    def is_in_later_branch(user: Op) -> bool:
        return any([each.parent and each.parent.parent in later for each in (user, *user.ancestors())])

    for op, branch in zip(run[:-1], branches, strict=False):
        later.remove(branch)
        for old, new in zip(op.results, yielded(branch), strict=True):
            rw.replace_uses(old, new, is_in_later_branch)
    filled = [branch for branch in branches if not branch.is_empty]
    if len(filled) > 1:
        first, *others = filled
        values = yielded(first)
        for branch in others:
            values += inline_body(rw, branch, last_op(first))
        _set_yield(rw, first, values)
    return Region(*[block for branch in filled for block in branch.blocks])


@patterns.on(If)
def combine_adjacent_ifs(op: If, rw: Rewriter) -> bool:
    """Those in a row that test one condition, or it and its negation."""
    if not isinstance(op.prev, If) or not _test_alike(op.prev, op):
        return False
    run = _run_of(op.prev, op)
    condition = run[0].condition
    sides = zip(*[each.regions if each.condition is condition else each.regions[::-1] for each in run], strict=True)
    branches = [_joined(rw, run, side) for side in sides]
    rw.loc = run[-1].loc
    merged = rw.insert(If(condition, [type for each in run for type in each.result_types], *branches))
    outs = iter(merged.results)
    for each in run:
        rw.replace(each, list(islice(outs, len(each.results))))
    return True


@patterns.on(If)
def combine_nested_ifs(op: If, rw: Rewriter) -> Replacement | None:
    inner = op.then_region.entry.first
    if not isinstance(inner, If) or inner.next is not op.then_region.entry.last:
        return None
    if not only_yields(op.else_region) or not only_yields(inner.else_region):
        return None
    taken, otherwise = yielded(op.then_region), yielded(op.else_region)
    pairs = list(zip(taken, otherwise, strict=True))
    if any([value.op is inner and yielded(inner.else_region)[value.index] is not other for value, other in pairs]):
        return None
    both = rw(arith.AndI(op.condition, inner.condition))
    # A value from outside depends on the outer condition alone.
    selected = [None if value.op is inner else rw(arith.Select(op.condition, value, other)) for value, other in pairs]
    values = [yielded(inner.then_region)[value.index] if value.op is inner else value for value in taken]
    else_region = Region(op.else_region.entry) if op.results else Region()
    combined = rw.insert(If(both, op.result_types, Region(inner.then_region.entry), else_region))
    _set_yield(rw, combined.then_region, values)
    return [choice or value for choice, value in zip(selected, combined.results, strict=True)]


@patterns.on(If)
def propagate_condition(op: If, rw: Rewriter) -> bool:
    """In each branch the condition is known."""
    condition = op.condition
    if condition.const_attr is not None or condition.use_count == 1:
        return False
    known: dict[Region, Value] = {}
    for user, region in _users_in_branches(op):
        if region not in known:
            known[region] = rw(arith.constant(region is op.then_region, i1))
        user.set_operands([known[region] if value is condition else value for value in user.operands])
        rw.changed(user)
    return bool(known)


def _walk_last_few(region: Region) -> list[Op]:
    ops: list[Op] = []
    op = region.last.last if region.last else None
    while op is not None and len(ops) < _FEW:
        ops.append(op)
        op = op.prev
    return [inner for each in reversed(ops) for inner in each.walk()]


def _users_in_branches(op: If) -> list[tuple[Op, Region]]:
    """The users of the condition, newest first. Many ifs may share it, and the branches may be long."""
    condition = op.condition
    has_few_uses = condition.use_count <= _FEW
    if has_few_uses and not any([op.contains(user) for user in condition.users if user is not op]):
        return []
    # A long run is merged one by one. Each time only the new ops are searched, and at its end all are.
    is_in_run = not has_few_uses and isinstance(op.next, If) and _test_alike(op, op.next)
    walk = _walk_last_few if is_in_run else Region.walk
    inside = {user: region for region in op.regions for user in walk(region) if condition in user.operands}
    users = condition.users if len(set(inside.values())) > 1 else reversed(inside)
    return [(user, inside[user]) for user in users if user in inside]


@patterns.on(If)
def select_outside_values(op: If, rw: Rewriter) -> Replacement | None:
    """A result for which both branches yield a value from outside becomes an `arith.select`."""
    if not op.results:
        return None
    pairs = list(zip(yielded(op.then_region), yielded(op.else_region), strict=False))
    stays = [_is_inside(first, op) or _is_inside(second, op) for first, second in pairs]
    if all(stays):
        return None

    def chosen(first: Value, second: Value) -> Value:
        return first if first is second else rw(arith.Select(op.condition, first, second))

    outs = [None if kept else chosen(*pair) for pair, kept in zip(pairs, stays, strict=True)]
    narrowed = with_result_types(rw, op, list(compress(op.result_types, stays)))
    for region in narrowed.regions:
        _set_yield(rw, region, list(compress(yielded(region), stays)))
    remaining = iter(narrowed.results)
    return [value or next(remaining) for value in outs]


@patterns.on(If)
def remove_empty_else(op: If, rw: Rewriter) -> bool:
    if op.results or op.else_region.is_empty or not only_yields(op.else_region):
        return False
    rw.erase_block(op.else_region.entry)
    rw.changed(op)
    return True


@patterns.on(If)
def take_known_branch(op: If, rw: Rewriter) -> Replacement | None:
    if op.condition.const is None:
        return None
    region = op.then_region if op.condition.const else op.else_region
    return () if region.is_empty else inline_body(rw, region, op)


@patterns.on(If)
def yield_condition_or_value(op: If, rw: Rewriter) -> bool:
    """A result is a value that both branches yield, or the condition, or its negation."""
    changed = False
    for out, first, second in zip(op.results, yielded(op.then_region), yielded(op.else_region), strict=False):
        if not out.is_used:
            continue
        if first is second:
            rw.replace_uses(out, first)
        elif out.type is i1 and (first.const, second.const) == (1, 0):
            rw.replace_uses(out, op.condition)
        elif out.type is i1 and (first.const, second.const) == (0, 1):
            rw.replace_uses(out, rw(arith.XOrI(op.condition, rw(arith.constant(1, i1)))))
        changed |= not out.is_used
    return changed
