"""Finds the named op that a `linalg.generic` is. One is chosen only if its own maps and body compute the same."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from gpuopt.dialects import linalg, tensor
from gpuopt.dialects.linalg.attributes import TYPE_FN
from gpuopt.dialects.linalg.bodies import body_for
from gpuopt.dialects.linalg.building import insert_whole
from gpuopt.dialects.linalg.dimensions import contraction_dims, convolution_dims
from gpuopt.dialects.linalg.indexing import identity, is_identity, is_permutation, operand_shape, payload_type
from gpuopt.dialects.linalg.ops.tabled import iterators_of, maps_of, steps_attr
from gpuopt.dialects.vector.maps import inverse, is_projected_permutation, permuted, picked_dims, picking
from gpuopt.ir import (
    COMMUTATIVE,
    DYNAMIC,
    AffineMap,
    ArrayAttr,
    Attribute,
    Decline,
    Op,
    Region,
    Rewriter,
    Rules,
    TensorType,
    Value,
    element_of,
)

specialization, decompose_permutations = Rules(), Rules()
# The elementwise ops that mlir-opt names.
_POINTWISE = {"math.exp": "exp", "arith.addf": "add", "arith.subf": "sub", "arith.mulf": "mul", "arith.divf": "div"}


def _same_value(ours: Value, model: Value, args: Mapping[Value, Value]) -> bool:
    """Flags are not compared: they only allow what the op without them need not do."""
    if model.op is None:
        return ours is args[model]
    if ours.op is None or ours.op.name != model.op.name or ours.type is not model.type:
        return False
    if ours.const_attr is not model.const_attr:
        return False
    given, wanted = ours.op.operands, model.op.operands
    orders = [given, given[::-1]] if model.op.traits & COMMUTATIVE else [given]
    return any(all(_same_value(*pair, args) for pair in zip(order, wanted, strict=True)) for order in orders)


def _computes(op: linalg.Generic, function: str, unsigned: bool = False) -> bool:
    """Whether the body is that of a named op, and nothing more."""
    try:
        model = body_for(function, op.body.arg_types, unsigned).entry
    except Decline:
        return False
    assert model.last is not None
    args: dict[Value, Value] = dict(zip(model.args, op.body.args, strict=True))
    return len(op.body.ops) <= len(model.ops) and _same_value(op.yielded[0], model.last.operands[0], args)


def _data_movement(op: linalg.Generic) -> Op | None:
    """A copy, fill, broadcast or transpose."""
    maps, init, yielded = op.indexing_maps, op.inits[0], op.yielded[0]
    if not op.inputs and yielded.const_attr is not None and is_permutation(maps[0]):
        return linalg.Fill.build([yielded], [init])
    if op.num_inputs != 1 or yielded is not op.body.args[0] or not is_permutation(maps[1]):
        return None
    source, picked = op.inputs[0], picked_dims(maps[0])
    if is_identity(maps[0]) and is_identity(maps[1]):
        return linalg.Copy.build([source], [init])
    if payload_type(source.type) is source.type:
        return linalg.Fill.build([source], [init])
    if not is_projected_permutation(maps[0]) or not is_identity(maps[1]):
        return None
    shape = operand_shape(init.type)
    if permuted(shape, picked) != list(operand_shape(source.type)):  # these ops know no size on one side only
        return None
    if is_permutation(maps[0]):
        return linalg.Transpose.build(source, init, inverse(picked))
    added = [dim for dim in range(len(shape)) if dim not in picked]
    return linalg.Broadcast.build(source, init, added) if picked == sorted(picked) else None


def _pointwise(op: linalg.Generic) -> Op | None:
    payload, *others = op.body.ops
    if len(others) != 1 or payload.name not in _POINTWISE or op.yielded != list(payload.results):
        return None
    args = op.body.args[: op.num_inputs]
    if not op.iterator_types or not all(map(is_identity, op.indexing_maps)) or len(payload.operands) != len(args):
        return None
    if set(payload.operands) != set(args):
        return None
    inputs = [op.operands[arg.index] for arg in payload.operands]
    try:
        return linalg.POINTWISE[_POINTWISE[payload.name]].build(inputs, op.inits)
    except Decline:  # vectors as elements
        return None


def _matmul(op: linalg.Generic) -> Op | None:
    """One of its inputs may be transposed."""
    dims = contraction_dims(op)
    if dims is None or dims.batch not in ([], [0]) or not len(dims.m) == len(dims.n) == len(dims.k) == 1:
        return None
    loops = [*dims.batch, *dims.m, *dims.n, *dims.k]
    if len(loops) != len(op.iterator_types) or not all(map(is_projected_permutation, op.indexing_maps)):
        return None
    kind = linalg.BatchMatmul if dims.batch else linalg.Matmul
    maps = [picking(len(loops), map(loops.index, picked_dims(each))) for each in op.indexing_maps]
    if not _is_transposed_at_most_once(maps, kind.default_maps):
        return None
    attrs: dict[str, Attribute] = {"indexing_maps": ArrayAttr(tuple(maps))}
    if _computes(op, "multiply_add"):
        return kind.build(op.inputs, op.inits, attrs)
    if _computes(op, "multiply_add", unsigned=True):
        return kind.build(op.inputs, op.inits, {**attrs, "cast": TYPE_FN.encode("cast_unsigned")})
    return None


def _is_transposed_at_most_once(maps: Sequence[AffineMap], defaults: Sequence[AffineMap]) -> bool:
    for number in range(2):
        *batch, rows, columns = defaults[number].results
        swapped = defaults[number].with_results([*batch, columns, rows])
        if list(maps) == [*defaults[:number], swapped, *defaults[number + 1 :]]:
            return True
    return list(maps) == list(defaults)


def _convolutions(op: linalg.Generic) -> Iterator[Op]:
    dims = convolution_dims(op)
    if dims is None or len(dims.strides) != len(dims.dilations):
        return
    strides, dilations = tuple(dims.strides), tuple(dims.dilations)
    for kind in linalg.CONVOLUTIONS:
        if iterators_of(kind.loops, kind.indices) != op.iterator_types or kind.window_rank() != len(strides):
            continue
        takes_steps = "strides" in kind.declaration.slots
        maps = maps_of(kind.loops, kind.indices, *((strides, dilations) if takes_steps else ()))
        if maps.items == op.indexing_maps and _computes(op, kind.computes):
            steps = {"strides": steps_attr(strides), "dilations": steps_attr(dilations)}
            yield kind.build(op.inputs, op.inits, steps if takes_steps else {})


def specialize(rw: Rewriter, op: linalg.Generic) -> Op:
    """Replace an op by the named one that it is."""
    named = None
    if len(op.inits) == 1 and op.is_all_parallel:
        named = _data_movement(op) if op.body.first is op.body.last else _pointwise(op)
    elif len(op.inits) == 1:
        named = _matmul(op) or next(_convolutions(op), None)
    if named is None:
        raise Decline("it is no named op")
    rw.build_at(op)
    rw.replace(op, insert_whole(rw, named))
    return named


@specialization.on(linalg.Generic)
def to_named(op: linalg.Generic, rw: Rewriter) -> bool:
    return bool(specialize(rw, op))


def _in_loop_order(rw: Rewriter, value: Value, map: AffineMap, ranges: Sequence[int]) -> Value:
    """An input with a dimension for each loop."""
    picked, element = picked_dims(map), element_of(value.type)
    if picked != sorted(picked):
        init = rw(tensor.Empty.of(permuted(operand_shape(value.type), inverse(picked)), element))
        value = rw(linalg.Transpose.build(value, init, inverse(picked)))
    if added := [loop for loop in range(len(ranges)) if loop not in picked]:
        value = rw(linalg.Broadcast.build(value, rw(tensor.Empty.of(ranges, element)), added))
    return value


@decompose_permutations.on(linalg.Generic)
def transpose_and_broadcast_first(op: linalg.Generic, rw: Rewriter) -> Op | None:
    """Leaves an op on static tensors with identity maps for its inputs."""
    maps, count = op.indexing_maps, op.num_inputs
    if not op.is_all_parallel:
        return None
    if not all([isinstance(type, TensorType) and DYNAMIC not in type.shape for type in op.operand_types]):
        return None
    is_unary = count == 1 and len(op.inits) == 1
    if is_unary or all(map(is_identity, maps[:count])) or not all(map(is_projected_permutation, maps)):
        return None
    ranges = op.static_loop_ranges
    inputs = [_in_loop_order(rw, value, each, ranges) for value, each in zip(op.inputs, maps, strict=False)]
    new_maps = [identity(len(ranges))] * count + list(maps[count:])
    return linalg.Generic.build(inputs, op.inits, new_maps, op.iterator_types, Region(op.body))
