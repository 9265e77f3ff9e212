"""Says where a tensor is computed: gives a destination to an op that has none, or a better one to an op that has."""

from __future__ import annotations

from gpuopt.dialects import bufferization, linalg, tensor
from gpuopt.dialects.arith.ops.arithmetic import as_value
from gpuopt.dialects.linalg.building import insert_whole
from gpuopt.dialects.linalg.indexing import identity, is_permutation
from gpuopt.dialects.tensor import ranked
from gpuopt.dialects.tensor.ops.generators import generated_element
from gpuopt.dialects.tensor.sizes import sizes_of
from gpuopt.dialects.vector.known import positions
from gpuopt.dialects.vector.maps import picked_dims
from gpuopt.interfaces.shapes import result_sizes
from gpuopt.interfaces.tiling import Box
from gpuopt.ir import DYNAMIC, Decline, Op, Region, Rewriter, Rules, TensorType, Value
from gpuopt.ir.verify.dominance import Dominance
from gpuopt.passes.linalg.scalars import is_zero

add_into_destination = Rules()


def _generate_into(rw: Rewriter, region: Region, dest: Value) -> Op:
    """The region gives an element from its indices."""
    rank = len(region.args)
    op = linalg.Generic.build([], [dest], [identity(rank)], ["parallel"] * rank)
    with rw.excursion():
        rw.insert(op)
        rw.move_to_end(op.body)
        indices = [rw(linalg.Index(dim)) for dim in range(rank)]
        rw.insert(linalg.Yield([generated_element(rw, region, indices)]))
    return op


def write_padding(rw: Rewriter, op: tensor.Pad, dest: Value) -> Op:
    """Into all of a tensor or a buffer."""
    padding = op.constant_padding
    if padding is None:
        return _generate_into(rw, op.region, dest)
    if padding.op and padding.const_attr is not None:
        padding = rw.clone(padding.op).result
    return insert_whole(rw, linalg.Fill.build([padding], [dest]))


def reified_dynamic_sizes(rw: Rewriter, value: Value) -> list[Value] | None:
    """Those of an op's result, if the op can tell them."""
    sizes, shape = result_sizes(rw, value), ranked(value).shape
    if sizes is None:
        return None
    return [as_value(rw, size) for size, static in zip(sizes, shape, strict=True) if static == DYNAMIC]


def _pad_into_empty(rw: Rewriter, op: tensor.Pad) -> Op:
    type, sizes = ranked(op.out), reified_dynamic_sizes(rw, op.out) or []
    if op.nofold and not op.padded_dims:
        return insert_whole(rw, linalg.Copy.build([op.source], [rw(bufferization.AllocTensor.of(type, sizes))]))
    background = write_padding(rw, op, rw(tensor.Empty(sizes, type))).result
    return rw.insert(tensor.InsertSlice.of(op.source, background, *Box(op.mixed_low, sizes_of(rw, op.source)).lists))


def _insert_into_empty(rw: Rewriter, op: tensor.FromElements) -> Op:
    type = ranked(op.out)
    last: Op = rw.insert(tensor.Empty([], type))
    numbers = [as_value(rw, number) for number in range(max(type.shape, default=0))]
    for element, position in zip(op.elements, positions(type.shape), strict=True):
        last = rw.insert(tensor.Insert(element, last.result, [numbers[each] for each in position]))
    return last


def give_destination(rw: Rewriter, op: Op) -> Op:
    """Replace an op that creates a tensor by ops that write into an empty one, and give the last."""
    rw.build_at(op)
    if isinstance(op, tensor.Pad):
        last = _pad_into_empty(rw, op)
    elif isinstance(op, tensor.FromElements):
        last = _insert_into_empty(rw, op)
    elif isinstance(op, tensor.Generate):
        last = _generate_into(rw, op.body, rw(tensor.Empty(op.dynamic_sizes, op.out.type)))
    else:
        raise Decline("it is no 'tensor.pad', 'tensor.from_elements' or 'tensor.generate'")
    rw.replace(op, last)
    return last


def copy_before_insertion(rw: Rewriter, op: tensor.Insertion) -> Op:
    """Let it insert a `linalg.copy` of its source into the slice that it replaces, and give that copy."""
    if isinstance(op.source.op, linalg.Copy):
        return op.source.op
    rw.move_before(op.outer_op)
    rw.loc = op.loc
    old = rw(tensor.ExtractSlice.of(op.dest, *op.lists, ranked(op.source)))
    copy = insert_whole(rw, linalg.Copy.build([op.source], [old]))
    rw.move_before(op).replace(op, type(op).of(copy.result, op.dest, *op.lists))
    return copy


def _empty_start(value: Value) -> tensor.Empty | None:
    """The empty tensor in which a chain of ops has computed the value."""
    while isinstance(value.op, linalg.Structured):
        value = value.op.inits[value.index]
    return value.op if isinstance(value.op, tensor.Empty) else None


def compute_inputs_in_inits(rw: Rewriter, op: linalg.Structured) -> None:
    """Where an elementwise op overwrites an init, compute an input there, and not in an empty tensor."""
    if not op.is_all_parallel or not op.is_on_tensors:
        return
    for number, value in enumerate(op.inputs):
        empty = _empty_start(value) if isinstance(value.type, TensorType) else None
        if empty is None:
            continue
        for place in op.init_span():
            init, map = op.operands[place], op.indexing_maps[place]
            if op.reads(place) or init.type is not value.type or map is not op.indexing_maps[number]:
                continue
            if is_permutation(map) and init is not empty.out and Dominance().dominates(init, empty):
                rw.replace_uses(empty.out, init)
                op.set_operand(place, value)
                op.set_operand(number, empty.out)
                op.body.args[number].replace_uses(op.body.args[place])
                rw.changed(op)
                break


def _is_zeros(value: Value) -> bool:
    if isinstance(value.op, (linalg.Fill, linalg.Copy)):
        return _is_zeros(value.op.inputs[0])
    attr = value.const_attr
    return attr is not None and is_zero(getattr(attr, "splat", attr))


@add_into_destination.on(linalg.POINTWISE["add"])
def accumulate_onto_addend(op: linalg.Pointwise, rw: Rewriter) -> Value | None:
    """A product that starts from zeros, and is then added to a tensor, can start from that tensor."""
    if not op.is_on_tensors:
        return None
    for addend, value in op.inputs, op.inputs[::-1]:
        product = value.op
        if not isinstance(product, (linalg.Contraction, linalg.Product)) or value.use_count != 1:
            continue
        written = picked_dims(product.indexing_maps[-1])
        is_alike = addend.type is value.type is op.result.type
        starts_at_zero = written == sorted(written) and _is_zeros(product.inits[0])
        if is_alike and starts_at_zero and Dominance().dominates(addend, product):
            product.set_operand(product.num_inputs, addend)
            rw.changed(product)
            return value
    return None
