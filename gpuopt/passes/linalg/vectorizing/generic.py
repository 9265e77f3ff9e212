"""Vectorizes a structured op by its body: each value in it becomes a vector with a dimension for each loop."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects import affine, arith, linalg, tensor, vector
from gpuopt.dialects.affine.expansion import bad_division, expand
from gpuopt.dialects.linalg.indexing import is_permutation, payload_type
from gpuopt.dialects.linalg.reductions import other_operand
from gpuopt.dialects.vector.kinds import dims_of, rank_of, vector_of
from gpuopt.dialects.vector.maps import is_projected_permutation, picked_dims, picking, picks_of
from gpuopt.interfaces.speculation import Division, is_safe_itself
from gpuopt.ir import (
    CONSTANT,
    ELEMENTWISE,
    AffineConstant,
    AffineMap,
    Decline,
    Op,
    Rewriter,
    Value,
    ValueMap,
    VectorType,
    index,
)
from gpuopt.passes.linalg.combiners import Combiner, combiner_of
from gpuopt.passes.linalg.scalars import constant_of, zero_attr
from gpuopt.passes.linalg.vectorizing.extracts import vectorize_extract
from gpuopt.passes.linalg.vectorizing.space import Space, broadcast
from gpuopt.passes.linalg.vectorizing.transfers import VECTOR_ELEMENTS, read_all, read_op, write_all, write_op, zeros


def _picks_or_zeros(map: AffineMap) -> bool:
    return is_projected_permutation(map.with_results([each for each in map.results if each is not AffineConstant(0)]))


def check_elements(op: linalg.Structured) -> None:
    values = [*op.body.args, *[value for inner in op.body.ops for value in inner.results]]
    for value in values:
        if not isinstance(value.type, VECTOR_ELEMENTS):
            raise Decline(f"a vector cannot hold '{value.type}'")


def check_body(op: linalg.Structured, nd_extract: bool) -> None:
    """Raise `Decline` unless `vectorize_body` can do it."""
    for inner in op.body.ops[:-1]:
        if isinstance(inner, tensor.Extract):
            if len(inner.indices) > 1 and not nd_extract:
                raise Decline("'tensor.extract' with several indices needs 'vectorize_nd_extract'")
        elif isinstance(inner, affine.Apply):
            if fault := bad_division(inner.map):
                raise Decline(fault)
        elif not isinstance(inner, linalg.Index) and not inner.traits & (CONSTANT | ELEMENTWISE):
            raise Decline(f"'{inner.name}' has no form on vectors")
    if not op.inits or not all(map(_picks_or_zeros, op.indexing_maps)):
        raise Decline("each index of an operand must be one loop")
    for result, written in enumerate(op.init_maps):
        if is_permutation(written):
            continue
        if sorted(picked_dims(written)) != op.loops_of("parallel") or op.is_all_parallel:
            raise Decline(f"init #{result} must be indexed by just the parallel loops")
        if combiner_of(op, result) is None:
            raise Decline(f"init #{result} is not reduced by one op that 'vector.multi_reduction' has")


def _along(map: AffineMap, loops: Sequence[int]) -> AffineMap:
    """The map of a transfer between an operand that is indexed by `map` and a vector that has these loops."""
    picks = picks_of(map)
    return picking(len(picks), [picks.index(loop) if loop in picks else None for loop in loops])


def _read(space: Space, number: int, origin: Value) -> Value:
    op, b = space.op, space.b
    value, map = op.operands[number], op.indexing_maps[number]
    if payload_type(value.type) is value.type:
        return value
    loops = sorted(picked_dims(map)) if number in op.init_span() else space.loops
    type = space.type(payload_type(value.type), loops)
    read = read_op(b, value, [origin] * len(map.results), type, map=_along(map, loops))
    found = space.masked(read, picked_dims(map)).result
    return found if type.rank else b(vector.Extract.at(found))


def _write(space: Space, number: int, value: Value) -> Sequence[Value]:
    b, init, map = space.b, space.op.operands[number], space.op.indexing_maps[number]
    loops = sorted(picked_dims(map))
    type, origin = space.type(payload_type(init.type), loops), zeros(b, len(map.results))
    value = broadcast(b, value, dims_of(type)) if loops else b(vector.Broadcast(value, type))
    return space.masked(write_op(value, init, origin, map=_along(map, loops)), picked_dims(map)).results


def _counter(space: Space, loop: int) -> Value:
    b, order = space.b, list(space.loops)
    steps = b(vector.Step(space.type(index, [loop])))
    if loop == order[-1]:
        return steps
    order[loop], order[-1] = order[-1], loop
    return b(vector.Transpose.of(b(vector.Broadcast(steps, space.type(index, order))), order))


def _reduce(space: Space, combiner: Combiner, vectors: ValueMap) -> Op:
    carried = other_operand(combiner.op, combiner.term)
    terms, total = vectors.get(combiner.term, combiner.term), vectors[carried]
    terms = terms if space.spans(terms) else space.spread(terms)
    return space.masked(
        vector.MultiDimReduction(combiner.kind, terms, total, space.op.loops_of("reduction"), total.type)
    )


def _elementwise(space: Space, op: Op, operands: Sequence[Value]) -> Op:
    b = space.b
    dims = dims_of(max([each.type for each in operands], key=rank_of, default=index))
    operands = [broadcast(b, each, dims) for each in operands]
    if isinstance(op, Division) and not is_safe_itself(op) and dims and (mask := space.mask(space.loops)):
        # What a lane that is off has read is no divisor.
        operands, dims = list(map(space.spread, operands)), space.dims
        operands[1] = b(arith.Select(mask, operands[1], b(arith.constant(1, operands[1].type))))
    types = [vector_of(dims, element) if dims else element for element in op.result_types]
    return b.insert(op.create(operands, types, op.attrs))


def vectorize_body(rw: Rewriter, space: Space) -> list[Value]:
    """Gives the new tensors."""
    op = space.op
    with rw.excursion():
        for applied in op.find(affine.Apply):
            rw.replace(applied, expand(rw.move_before(applied), applied.map, applied.operands))
    reduced = [result for result, map in enumerate(op.init_maps) if not is_permutation(map)]
    combiners = {each.op: each for result in reduced if (each := combiner_of(op, result))}
    (origin,) = zeros(rw, 1)
    vectors: ValueMap = {argument: _read(space, number, origin) for number, argument in enumerate(op.body.args)}
    for inner in op.body.ops[:-1]:
        operands = [vectors.get(each, each) for each in inner.operands]
        if isinstance(inner, linalg.Index):
            vectors[inner.out] = _counter(space, inner.dim)
            continue
        if isinstance(inner, tensor.Extract):
            new = vectorize_extract(space, inner, operands[1:])
        elif inner in combiners:
            new = _reduce(space, combiners[inner], vectors)
        else:
            new = _elementwise(space, inner, operands)
        vectors.update(zip(inner.results, new.results, strict=True))
    pairs = zip(op.init_span(), op.yielded, strict=True)
    return [new for number, value in pairs for new in _write(space, number, vectors.get(value, value))]


def check_contraction(op: linalg.Structured) -> None:
    if len({loop for map in op.indexing_maps[:2] for loop in picked_dims(map)}) != len(op.iterator_types):
        raise Decline("'vector.contract' cannot broadcast its factors")


def is_plain_contraction(op: linalg.Structured) -> bool:
    """Whether `vector.contract` converts the factors as the op does: it only extends floats and signed integers."""
    casts = [inner for inner in op.body.ops[:-1] if len(inner.operands) == 1]
    same = payload_type(op.operands[0].type) is payload_type(op.operands[1].type)
    return same and all([isinstance(each, (arith.ExtF, arith.ExtSI)) for each in casts])


def vectorize_contraction(space: Space) -> Sequence[Value]:
    """As one `vector.contract`."""
    op, b, vectors = space.op, space.b, []
    for value, map in zip(op.operands, op.indexing_maps, strict=True):
        type: VectorType = space.type(payload_type(value.type), picked_dims(map))
        vectors.append(read_all(b, value, type, b(constant_of(zero_attr(type.element), type.element))))
    lhs, rhs, total = vectors
    combiner = combiner_of(op, 0)
    type = space.type(payload_type(op.inits[0].type), picked_dims(op.indexing_maps[2]))
    assert combiner is not None
    total = total if type.rank else b(vector.Extract.at(total))
    product = vector.Contraction(lhs, rhs, total, op.indexing_maps, op.iterator_types, total.type, combiner.kind)
    total = space.masked(product).result
    return write_all(b, total if type.rank else b(vector.Broadcast(total, type)), op.inits[0]).results
