"""Keeps vectors in registers across a loop: moves transfers on buffers, and extracts and broadcasts, out of it."""

from __future__ import annotations

from gpuopt.analysis.affine.facts import Facts
from gpuopt.analysis.aliases import Aliases
from gpuopt.dialects import affine, arith, memref, scf, vector
from gpuopt.dialects.vector.folds.transfers import same_place
from gpuopt.dialects.vector.maps import picks_of
from gpuopt.dialects.vector.subsets import box_of
from gpuopt.interfaces.flow import last_op, with_result_types
from gpuopt.interfaces.loops import LoopLike
from gpuopt.interfaces.memory import ViewLike
from gpuopt.ir import ELEMENTWISE, READ, UNREGISTERED, MemRefType, Op, OpOperand, Rewriter, Value
from gpuopt.ir.builtin.types import MEMREFS
from gpuopt.passes.general.licm import loop_invariant_code_motion
from gpuopt.passes.gpu.loop_checks import is_on_device
from gpuopt.passes.loops.nests import carrying_one_more
from gpuopt.passes.tensor.subset_hoisting import are_apart

_ACCUMULATING = vector.Contraction, vector.MultiDimReduction, vector.OuterProduct
_PARALLEL = scf.Forall, scf.Parallel, affine.Parallel


def _is_sure_to_run(loop: LoopLike) -> bool:
    (counter,), facts = loop.counters(), Facts()
    if counter.lower is None or counter.upper is None or counter.is_unsigned:
        return bool(loop.trip_count)
    span = facts.of(counter.upper) - facts.of(counter.lower)
    return facts.system.implies(span - 1)


def _has_iteration(loop: scf.For) -> arith.CmpI:
    return arith.CmpI("ult" if loop.counters()[0].is_unsigned else "slt", loop.lower_bound, loop.upper_bound)


def _is_harmless_early(transfer: vector.Transfer, loop: Op) -> bool:
    """Whether it may run though the loop does not: it stays in its buffer, and no other thread can notice."""
    box, facts = box_of(transfer), Facts()
    if box is None or is_on_device(loop) or any(isinstance(each, _PARALLEL) for each in loop.ancestors()):
        return False
    facts.reach(loop)
    picks = zip(picks_of(transfer.permutation_map), transfer.in_bounds, strict=True)
    checked = {dim for dim, is_in_bounds in picks if not is_in_bounds}
    margins = [facts.of(index) for index in transfer.indices]
    for dim, (index, size) in enumerate(zip(transfer.indices, box.sizes, strict=True)):
        if dim not in checked:
            margins.append(facts.of(transfer.base, dim) - facts.of(index) - facts.of(size))
    return facts.system.implies(*margins)


def _guard(rw: Rewriter, loop: scf.For) -> scf.If:
    """Put the loop under the condition that it has an iteration."""
    rw.build_at(loop)
    guard = rw.insert(scf.If.build(rw(_has_iteration(loop)), loop.result_types, with_else=bool(loop.results)))
    if loop.results:
        for old, new in zip(loop.results, guard.results, strict=True):
            rw.replace_uses(old, new)
        rw.move_to_end(guard.then_region.entry).insert(scf.Yield(loop.results))
        rw.move_to_end(guard.else_region.entry).insert(scf.Yield(loop.init_args))
    loop.move_before(last_op(guard.then_region))
    return guard


def _accesses(loop: LoopLike, buffer: Value, aliases: Aliases) -> list[Op]:
    """An op of an unknown dialect is taken to touch only what it is given."""
    found = []
    for op in loop.walk()[1:]:
        effects = [(READ, value) for value in op.operands] if op.traits & UNREGISTERED else op.effects()
        if effects is None or any([_may_be(value, buffer, aliases) for _, value in effects]):
            found.append(op)
    return found


def _may_be(value: Value | None, buffer: Value, aliases: Aliases) -> bool:
    if value is None:
        return True
    return isinstance(value.type, MEMREFS) and aliases.may_alias(value, buffer)


def _write_back(read: vector.TransferRead) -> vector.TransferWrite | None:
    """The first write to the same buffer, later in the block, of something that is computed from the read."""
    reached, op = {read.out}, read.next
    while op is not None:
        if any([value in reached for each in op.walk() for value in each.operands]):
            if isinstance(op, vector.TransferWrite) and op.base is read.base:
                return op
            reached.update(op.results)
        op = op.next
    return None


def _same_lanes(use: OpOperand) -> list[Value] | None:
    """The values that a use passes each lane on to. None if it may mix lanes."""
    user, parent = use.op, use.op.parent_op
    if user.traits & (ELEMENTWISE | UNREGISTERED):
        return list(user.results)
    if isinstance(user, _ACCUMULATING) and use.index in user.field_span("acc"):
        return list((user.masked_by or user).results)
    if isinstance(user, LoopLike):
        number = use.index - len(user.operands)
        return [user.carried_args[number], user.results[number]]
    if isinstance(parent, LoopLike) and user is last_op(parent.regions[0]):
        return [parent.carried_args[use.index], parent.results[use.index]]
    return None


def _keeps_lanes_apart(read: vector.TransferRead, write: vector.TransferWrite) -> bool:
    """A lane that stands for no element has the padding in each iteration, but not once the loop carries it."""
    pending: list[Value] = [read.out]
    seen = set(pending)
    for use in (use for value in pending for use in value.uses if use.op is not write):
        following = _same_lanes(use)
        if following is None:
            return False
        pending += [value for value in following if value not in seen]
        seen.update(following)
    return True


def _has_other_views(buffer: Value) -> bool:
    """mlir-opt does not move a write to such a buffer."""
    maker = buffer.op
    if isinstance(maker, memref.AssumeAlignment) and maker.operands[0].use_count == 1:
        maker = maker.operands[0].op
    return any([isinstance(op, ViewLike) for op in (maker, *buffer.users)])


def _can_carry(read: vector.TransferRead, write: vector.TransferWrite, accesses: list[Op]) -> bool:
    if not same_place(read, write) or read.mask is not write.mask or _has_other_views(read.base):
        return False
    is_partial = read.mask or read.may_be_out_of_bounds or write.may_be_out_of_bounds
    if is_partial and not _keeps_lanes_apart(read, write):
        return False
    return all(_is_elsewhere(other, read) for other in accesses if other is not read and other is not write)


def _is_elsewhere(access: Op, read: vector.TransferRead) -> bool:
    """Whether it is a transfer of another part of the same buffer."""
    if not isinstance(access, vector.Transfer) or access.base is not read.base:
        return False
    ours, theirs = box_of(read), box_of(access)
    return ours is not None and theirs is not None and are_apart(ours, theirs)


def _carry(rw: Rewriter, loop: LoopLike, read: vector.TransferRead, write: vector.TransferWrite) -> None:
    read.move_before(loop)
    new = carrying_one_more(rw, loop, read.out, write.value_to_store)
    write.move_after(new)
    write.value_to_store = new.results[-1]
    rw.replace_uses(read.out, new.carried_args[-1], lambda user: user is not new and new.contains(user))


def hoist_transfers(rw: Rewriter, root: Op, only_if_run: bool = False) -> None:
    """Move a read of a buffer before the loop, and let the loop carry it if each iteration writes it back.

    A loop that may have no iteration is put in an `scf.if`, unless the transfers do no harm then. With `only_if_run`,
    it keeps them.
    """
    aliases, stuck, guards = Aliases(trust_callers=True), set[Op](), set[Op]()

    def make_room(loop: scf.For | affine.For, *transfers: vector.Transfer) -> bool:
        """Whether the transfers may now stand beside the loop."""
        if loop.parent_op in guards or _is_sure_to_run(loop):
            return True
        if all([_is_harmless_early(each, loop) for each in transfers]):
            return True
        if isinstance(loop, scf.For):
            guards.add(_guard(rw, loop))
        return isinstance(loop, scf.For)

    def carries_one(read: vector.TransferRead) -> bool:
        loop = read.parent_op
        if not isinstance(loop, (scf.For, affine.For)) or not isinstance(read.base.type, MemRefType) or loop is root:
            return False
        if not all(map(loop.defined_outside, read.operands)):
            return False
        if loop.trip_count != 0 and (not only_if_run or _is_sure_to_run(loop)):
            write, accesses = _write_back(read), _accesses(loop, read.base, aliases)
            is_unchanged = write is None and all([isinstance(each, vector.TransferRead) for each in accesses])
            if is_unchanged and make_room(loop, read):
                read.move_before(loop)
                return False
            if write is not None and _can_carry(read, write, accesses) and make_room(loop, read, write):
                _carry(rw, loop, read, write)
                return True
        stuck.add(read)
        return False

    loop_invariant_code_motion(root)
    while any(carries_one(read) for read in root.find(vector.TransferRead) if read not in stuck):
        loop_invariant_code_motion(root)


def _carry_part(rw: Rewriter, loop: scf.For, extract: vector.Extract, broadcast: vector.Broadcast) -> None:
    carried, end = extract.source, last_op(loop.regions[0])
    number = loop.iter_args.index(carried)
    whole = loop.init_args[number]
    rw.build_at(loop)
    loop.set_operand(number - len(loop.results) + len(loop.operands), rw.clone(extract, {carried: whole}).out)
    end.set_operand(number, broadcast.source)
    carried.type = extract.out.type
    rw.replace(extract, carried)
    rw.erase(broadcast)
    new = with_result_types(rw, loop, [value.type for value in loop.init_args])
    results: list[Value] = list(new.results)
    results[number] = rw(vector.Broadcast(results[number], whole.type))
    if not _is_sure_to_run(new):
        results[number] = rw(arith.Select(rw(_has_iteration(new)), results[number], whole))
    rw.replace(loop, results)


def hoist_broadcasts(rw: Rewriter, root: Op) -> None:
    """Where each iteration takes a part of the vector that it is given and passes on a broadcast, carry the part."""
    loop_invariant_code_motion(root)
    for extract in root.find(vector.Extract):
        loop, carried = extract.parent_op, extract.source
        if not isinstance(loop, scf.For) or loop is root or carried not in loop.iter_args or carried.use_count != 1:
            continue
        broadcast = loop.yielded_values[loop.iter_args.index(carried)].op
        if not isinstance(broadcast, vector.Broadcast) or broadcast.out.use_count != 1:
            continue
        if broadcast.source.type is extract.out.type and all(map(loop.defined_outside, extract.dynamic_position)):
            _carry_part(rw, loop, extract, broadcast)
