"""The cf dialect's canonical patterns: branches that are known, or that lead only to other branches."""

from __future__ import annotations

from gpuopt.dialects import arith, ub
from gpuopt.dialects.cf import Assert, Branch, CondBranch, Switch
from gpuopt.interfaces.branches import Edge
from gpuopt.ir import Block, Op, Replacement, Rewriter, Rules, Value, i1

patterns = Rules()


@patterns.on(Assert)
def drop_true_assertion(op: Assert, rw: Rewriter) -> Replacement | None:
    return () if op.arg.const == 1 else None


def _only_branch_to(block: Block | None) -> Op | None:
    return block.users[0] if block is not None and block.use_count == 1 else None


def _shortcut(edge: Edge) -> Edge | None:
    """Where the edge leads in two steps, if its block does nothing but branch."""
    block, passed = edge
    branch = block.first
    if not isinstance(branch, Branch) or any(user is not branch for arg in block.args for user in arg.users):
        return None
    seen, step = {block}, block.last
    while isinstance(step, Branch):
        if step.dest in seen:
            return None  # an endless loop has no end to go to
        seen.add(step.dest)
        step = step.dest.last
    given: dict[Value, Value] = dict(zip(block.args, passed, strict=True))
    return branch.dest, [given.get(value, value) for value in branch.operands]


@patterns.on(Branch)
def merge_into_only_predecessor(op: Branch, rw: Rewriter) -> bool:
    block, dest, passed = op.parent, op.dest, list(op.operands)
    if block is None or dest is block or dest.use_count != 1:
        return False
    if any(value.op is None and value.block is dest for value in passed):
        return False
    rw.erase(op)
    rw.inline_block(dest, block, None, passed)
    return True


@patterns.on(Branch)
def skip_forwarding_block(op: Branch, rw: Rewriter) -> Op | None:
    edge = _shortcut((op.dest, op.operands)) if op.dest is not op.parent else None
    return Branch(*edge) if edge else None


def _edges(op: CondBranch) -> tuple[Edge, Edge]:
    return (op.true_dest, op.true_dest_operands), (op.false_dest, op.false_dest_operands)


def _decided(op: CondBranch, holds: bool) -> Branch:
    if_true, if_false = _edges(op)
    return Branch(*(if_true if holds else if_false))


@patterns.on(CondBranch)
def branch_on_constant(op: CondBranch, rw: Rewriter) -> Op | None:
    known = op.condition.const
    return None if known is None else _decided(op, bool(known))


@patterns.on(CondBranch)
def skip_forwarding_arms(op: CondBranch, rw: Rewriter) -> Op | None:
    yes, no = _edges(op)
    new_yes, new_no = _shortcut(yes), _shortcut(no)
    if new_yes is None and new_no is None:
        return None
    return CondBranch(op.condition, *(new_yes or yes), *(new_no or no), op.branch_weights)


@patterns.on(CondBranch)
def select_arguments(op: CondBranch, rw: Rewriter) -> Op | None:
    """Both arms go to one block."""
    (dest, yes), (other, no) = _edges(op)
    if dest is not other or (yes != no and dest.users != [op]):
        return None
    return Branch(dest, [a if a is b else rw(arith.Select(op.condition, a, b)) for a, b in zip(yes, no, strict=True)])


@patterns.on(CondBranch)
def branch_on_same_condition(op: CondBranch, rw: Rewriter) -> Op | None:
    earlier = _only_branch_to(op.parent)
    if isinstance(earlier, CondBranch) and earlier.condition is op.condition:
        return _decided(op, earlier.true_dest is op.parent)
    return None


@patterns.on(CondBranch)
def know_condition_in_arms(op: CondBranch, rw: Rewriter) -> bool:
    """In a block that only one arm leads to, the condition is a constant."""
    condition, changed = op.condition, False
    for truth, arm in (True, op.true_dest), (False, op.false_dest):
        if arm.use_count != 1 or condition.use_count == 1:
            continue
        users = {user for user in arm.ops if condition in user.operands}
        if users:
            rw.replace_uses(condition, rw(arith.constant(truth, i1)), users.__contains__)
            changed = True
    return changed


@patterns.on(CondBranch)
def drop_unreachable_arm(op: CondBranch, rw: Rewriter) -> Op | None:
    yes, no = _edges(op)
    for (block, _), other in ((yes, no), (no, yes)):
        if isinstance(block.first, ub.Unreachable):
            return Branch(*other)
    return None


@patterns.on(Switch)
def switch_without_cases(op: Switch, rw: Rewriter) -> Op | None:
    return None if op.case_destinations else Branch(*op.edges[0])


def _keeping(op: Switch, cases: list[tuple[int, Edge]]) -> Op | None:
    return Switch.of(op.flag, op.edges[0], cases) if len(cases) < len(op.case_destinations) else None


@patterns.on(Switch)
def drop_cases_like_default(op: Switch, rw: Rewriter) -> Op | None:
    default = op.edges[0]
    return _keeping(op, [(value, edge) for value, edge in op.cases if edge != default])


def _branch_for(op: Switch, flag: int) -> Op:
    return Branch(*next((edge for value, edge in op.cases if value == flag), op.edges[0]))


@patterns.on(Switch)
def switch_on_constant(op: Switch, rw: Rewriter) -> Op | None:
    return None if op.flag.const is None else _branch_for(op, op.flag.const)


@patterns.on(Switch)
def skip_forwarding_cases(op: Switch, rw: Rewriter) -> Op | None:
    edges = op.edges
    shortcuts = [_shortcut(edge) for edge in edges]
    if not any(shortcuts):
        return None
    default, *others = (new or old for new, old in zip(shortcuts, edges, strict=True))
    return Switch.of(op.flag, default, [(value, edge) for (value, _), edge in zip(op.cases, others, strict=True)])


@patterns.on(Switch)
def switch_on_same_flag(op: Switch, rw: Rewriter) -> Op | None:
    """After a case the flag is known; after the default, so is what it is not."""
    earlier = _only_branch_to(op.parent)
    if not isinstance(earlier, Switch) or earlier.flag is not op.flag:
        return None
    leads_to = {value: block for value, (block, _) in reversed(earlier.cases)}
    if earlier.default_destination is op.parent:
        return _keeping(op, [(value, edge) for value, edge in op.cases if value not in leads_to])
    return _branch_for(op, next(value for value, (block, _) in earlier.cases if block is op.parent))
