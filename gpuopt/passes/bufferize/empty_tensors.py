"""The passes that do away with `tensor.empty` before bufferization."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.analysis.liveness import Liveness
from gpuopt.dialects import bufferization, builtin, tensor
from gpuopt.interfaces.bufferization import Operand, Options, SubsetInsertion
from gpuopt.interfaces.speculation import is_pure
from gpuopt.ir import Listener, Op, Rewriter, Rules, Value, element_of
from gpuopt.ir.verify.dominance import Dominance
from gpuopt.passes.bufferize.facts import is_whole_buffer
from gpuopt.passes.bufferize.functions import Functions
from gpuopt.passes.bufferize.one_shot import analyze
from gpuopt.rewrite.greedy import apply_greedily

allocations = Rules()


@allocations.on(tensor.Empty)
def allocate(op: tensor.Empty, rw: Rewriter) -> Op:
    return bufferization.AllocTensor.of(op.out.type, op.dynamic_sizes)


def empty_tensor_to_alloc_tensor(root: Op) -> None:
    """Give each `tensor.empty` a buffer of its own, which `cse` cannot merge with another.

        %0 = tensor.empty(%n) : tensor<?xf32>

    becomes

        %0 = bufferization.alloc_tensor(%n) : tensor<?xf32>
    """
    apply_greedily(root, allocations)


def eliminate_empty_tensors(root: Op) -> None:
    """Compute a tensor right where it is inserted later, so that bufferization needs no buffer and no copy for it.

        %0 = tensor.empty() : tensor<4xf32>
        %1 = linalg.fill ins(%x : f32) outs(%0 : tensor<4xf32>) -> tensor<4xf32>
        %2 = tensor.insert_slice %1 into %t[2] [4] [1] : tensor<4xf32> into tensor<8xf32>

    has in place of %0

        %0 = tensor.extract_slice %t[2] [4] [1] : tensor<8xf32> to tensor<4xf32>
    """
    eliminate(root)


def eliminate(root: Op, listener: Listener | None = None) -> None:
    is_module = isinstance(root, builtin.Module)
    options = Options(allow_return_allocs_from_loops=True, bufferize_function_boundaries=is_module)
    facts = analyze(root, options, Functions(root) if is_module else None)
    rw, dominance = Rewriter(listener=listener), Dominance()
    for op in root.walk_post():
        source = Operand(op, 0)
        if not facts.is_in_place(source) or not isinstance(model := facts.model(op), SubsetInsertion):
            continue
        destination, *indices = op.operands[1:]
        needed = [*indices, destination]
        ends = facts.trace_back(source.value, _is_empty, is_whole_buffer)
        empties = [(value, use or source) for value, use in ends if _is_empty(value)]
        for value, use in empties:
            place = _place_for(value, needed, use.op, dominance)
            if place is None and not _move_up(needed, use.op, dominance, rw):
                continue
            rw.move_before(place or use.op)
            rw.loc = value.loc
            subset = model.extract_subset(rw)
            if subset is None or subset is value or element_of(subset.type) is not element_of(value.type):
                continue
            if subset.type is not value.type:
                subset = rw.move_after_definition(subset)(tensor.Cast(subset, value.type))
            use.op.set_operand(use.number, subset)
            rw.changed(use.op)


def _is_empty(value: Value) -> bool:
    return isinstance(value.op, tensor.Empty)


def _place_for(empty: Value, needed: Sequence[Value], user: Op, dominance: Dominance) -> Op | None:
    """An op before which the subset can be extracted: after all that it takes, and not after the user."""
    places = [empty.op]
    for value in needed:
        assert value.block
        places.append(value.op.next if value.op else value.block.first)
    for place in filter(None, places):
        if all(dominance.dominates(value, place) for value in needed) and _precedes(place, user, dominance):
            return place
    return None


def _move_up(needed: Sequence[Value], user: Op, dominance: Dominance, rw: Rewriter) -> bool:
    """Move what computes these values to before the user, if all of it is pure and in the same block."""
    pending, liveness = list(needed), Liveness()
    late: set[Op] = set()
    while pending:
        value = pending.pop()
        maker = value.op
        if maker in late or dominance.dominates(value, user):
            continue
        if maker is None or maker is user or maker.parent is not user.parent or not is_pure(maker):
            return False
        late.add(maker)
        pending += liveness.used_values(maker)
    op = user.next
    while op is not None and late:
        following = op.next
        if op in late:
            late.remove(op)
            op.move_before(user)
            rw.changed(op)
        op = following
    return True


def _precedes(place: Op, user: Op, dominance: Dominance) -> bool:
    """Whether `user` may use what is inserted before `place`."""
    block = place.parent
    assert block and block.parent
    for op in user, *user.ancestors():
        if op.parent is block:
            return op is place or place.is_before(op)
        if op.parent is not None and op.parent.parent is block.parent:
            return dominance.tree(block.parent).dominates(block, op.parent)
    return False
