"""The pass that lets a loop carry the part of a tensor that each iteration reads and replaces."""

from __future__ import annotations

import itertools
from typing import NamedTuple

from gpuopt.analysis.affine.facts import Facts
from gpuopt.interfaces.flow import last_op
from gpuopt.interfaces.loops import LoopLike
from gpuopt.interfaces.subsets import SUBSETS, Subset
from gpuopt.interfaces.views import known
from gpuopt.ir import ELEMENTWISE, Op, Rewriter, Value
from gpuopt.passes.loops.nests import carrying_one_more


class _Access(NamedTuple):
    op: Op
    subset: Subset
    updates_before: int  # how often the tensor has been updated in this iteration


def _is_sequential(op: Op | None) -> bool:
    return isinstance(op, LoopLike) and not op.is_parallel and len(op.regions) == 1


def _accesses(loop: LoopLike, number: int) -> list[_Access] | None:
    """All that touches a carried tensor, in the order of mlir-opt. None if any is not a subset op."""
    value, end = loop.carried_args[number], last_op(loop.regions[0])
    found: list[_Access] = []
    stage = 0
    while [(use.op, use.index) for use in value.uses] != [(end, number)]:
        updates: list[Value] = []
        for use in reversed(value.uses):
            user = use.op
            if isinstance(user, LoopLike) and _is_sequential(user):
                inner = use.index - len(user.operands) + len(user.results)
                if inner < 0 or (nested := _accesses(user, inner)) is None:
                    return None
                found += nested
                updates.append(user.results[inner])
                continue
            model = SUBSETS.of(user)
            subset = model(user) if model else None
            if subset is None or subset.whole != use.index:
                return None
            found.append(_Access(user, subset, stage))
            if subset.part is not None:
                updates += user.results
        if len(updates) != 1:
            return None
        value, stage = updates[0], stage + 1
    return found


def _are_same(first: Subset, second: Subset) -> bool:
    facts = Facts()
    numbers = [[*each.offsets, *each.sizes, *each.strides] for each in (first, second)]
    differences = [facts.of(ours) - facts.of(theirs) for ours, theirs in zip(*numbers, strict=True) if ours != theirs]
    is_same_box = all(facts.system.implies(each) and facts.system.implies(-each) for each in differences)
    return is_same_box and first.arrangement == second.arrangement


def _ends_before(first: Subset, second: Subset) -> bool:
    """In some dimension."""
    facts = Facts()
    for dim, (offset, size) in enumerate(zip(first.offsets, first.sizes, strict=True)):
        stride, later_stride = known(first.strides[dim]) or 0, known(second.strides[dim]) or 0
        end = facts.of(offset) + facts.of(size) * stride
        if stride > 0 and later_stride > 0 and facts.system.implies(facts.of(second.offsets[dim]) - end):
            return True
    return False


def are_apart(first: Subset, second: Subset) -> bool:
    return _ends_before(first, second) or _ends_before(second, first)


def _stays_in_its_lanes(read: Op, write: Op) -> bool:
    """Whether a place that stands for no element cannot affect another. Once carried, it loses its padding."""
    pending, seen = [read], {read, write}
    while pending:
        for user in [user for result in pending.pop().results for user in result.users if user not in seen]:
            if not user.traits & ELEMENTWISE:
                return False
            seen.add(user)
            pending.append(user)
    return True


def _can_hoist(loop: LoopLike, read: _Access, write: _Access, accesses: list[_Access]) -> bool:
    assert write.subset.part is not None
    if read.op.result.type is not write.op.operands[write.subset.part].type:
        return False
    for op, subset, _ in read, write:
        others = [value for number, value in enumerate(op.operands) if number not in (subset.whole, subset.part)]
        if op.parent_op is not loop or not all(map(loop.defined_outside, others)):
            return False
    if read.updates_before > write.updates_before or not _are_same(read.subset, write.subset):
        return False
    if (read.subset.is_partial or write.subset.is_partial) and not _stays_in_its_lanes(read.op, write.op):
        return False
    rest = [each.subset for each in accesses if each is not read and each is not write]
    return all(are_apart(each, read.subset) for each in rest)


def _hoist(rw: Rewriter, loop: LoopLike, number: int, read: _Access, write: _Access) -> LoopLike:
    """Returns the new loop, which carries the part as its last value."""
    assert write.subset.part is not None
    part = read.op.result
    read.op.move_before(loop)
    read.op.set_operand(read.subset.whole, loop.initial_values[number])
    new = carrying_one_more(rw, loop, part, write.op.operands[write.subset.part])
    part.replace_uses(new.carried_args[-1], lambda user: user is not new)
    write.op.result.replace_uses(write.op.operands[write.subset.whole])
    write.op.move_after(new)
    new.results[number].replace_uses(write.op.result)
    write.op.set_operand(write.subset.whole, new.results[number])
    write.op.set_operand(write.subset.part, new.results[-1])
    return new


def hoist_subsets(rw: Rewriter, loop: LoopLike) -> LoopLike:
    """Returns the loop that takes the place of this one."""
    number = 0
    while _is_sequential(loop) and number < len(loop.results):
        accesses = _accesses(loop, number) or []
        for pair in itertools.combinations(accesses, 2):
            read, write = sorted(pair, key=lambda each: each.subset.part is not None)
            if read.subset.part is None and write.subset.part is not None and _can_hoist(loop, read, write, accesses):
                loop = _hoist(rw, loop, number, read, write)
        number += 1
    return loop


def loop_invariant_subset_hoisting(root: Op) -> None:
    """Take out of a loop the extraction and the insertion of the same part of a tensor that it carries.

        %r = scf.for %i = %lb to %ub step %s iter_args(%t = %init) -> tensor<?xf32> {
          %old = tensor.extract_slice %t[0] [4] [1] : tensor<?xf32> to tensor<4xf32>
          %new = "work"(%old) : (tensor<4xf32>) -> tensor<4xf32>
          %u = tensor.insert_slice %new into %t[0] [4] [1] : tensor<4xf32> into tensor<?xf32>
          scf.yield %u : tensor<?xf32>
        }

    becomes

        %first = tensor.extract_slice %init[0] [4] [1] : tensor<?xf32> to tensor<4xf32>
        %l:2 = scf.for %i = %lb to %ub step %s iter_args(%t = %init, %old = %first) -> (tensor<?xf32>, tensor<4xf32>) {
          %new = "work"(%old) : (tensor<4xf32>) -> tensor<4xf32>
          scf.yield %t, %new : tensor<?xf32>, tensor<4xf32>
        }
        %r = tensor.insert_slice %l#1 into %l#0[0] [4] [1] : tensor<4xf32> into tensor<?xf32>
    """
    rw = Rewriter()
    for op in root.walk_post():
        if isinstance(op, LoopLike) and op is not root:
            hoist_subsets(rw, op)
