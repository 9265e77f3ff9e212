"""Patterns that do elementwise ops before broadcasts and transposes and after extracts, and move less memory."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects import arith, memref, vector
from gpuopt.dialects.arith.ops.arithmetic import as_value
from gpuopt.dialects.vector.kinds import Dim, as_vector, dims_of, inner_type, vector_of
from gpuopt.dialects.vector.known import dense
from gpuopt.dialects.vector.maps import inverse
from gpuopt.interfaces.views import known
from gpuopt.ir import ELEMENTWISE, DenseAttr, Op, Rewriter, Rules, Type, Value, VectorType, element_of, index
from gpuopt.ir.builtin.types import bit_width
from gpuopt.ir.verify.dominance import Dominance

sinking_patterns, memory_sinking_patterns = Rules(), Rules()


def is_elementwise(op: Op) -> bool:
    """On vectors, with one result."""
    is_simple = op.traits & ELEMENTWISE and len(op.results) == 1 and not op.regions and op.operands
    return bool(is_simple) and isinstance(op.result.type, VectorType)


def redone(op: Op, operands: Sequence[Value], dims: Sequence[Dim] | None) -> Op:
    """An elementwise op on other operands: vectors of these dimensions, or with None scalars."""
    element = element_of(op.result.type)
    return op.create(operands, [element if dims is None else vector_of(dims, element)], op.attrs)


def _shape(type: Type) -> list[Dim] | None:
    return dims_of(type) if isinstance(type, VectorType) else None


@sinking_patterns.on(Op)
def before_transposes(op: Op, rw: Rewriter) -> Op | None:
    if not is_elementwise(op):
        return None
    turned = [value.op for value in op.operands if isinstance(value.op, vector.Transpose)]
    constants = [value for value in op.operands if dense(value)]
    if len({each.permutation for each in turned}) != 1 or len(turned) + len(constants) != len(op.operands):
        return None
    order = turned[0].permutation
    operands = [
        value.op.vector if isinstance(value.op, vector.Transpose) else rw(vector.Transpose.of(value, inverse(order)))
        for value in op.operands
    ]
    return vector.Transpose.of(rw(redone(op, operands, dims_of(turned[0].vector.type))), order)


@sinking_patterns.on(Op)
def before_broadcasts(op: Op, rw: Rewriter) -> Op | None:
    if not is_elementwise(op) or isinstance(op, vector.FMA):
        return None
    sources = {value: value.op.source for value in op.operands if isinstance(value.op, vector.Broadcast)}
    splats = {value: attr for value in op.operands if (attr := dense(value)) and attr.is_splat}
    if not sources or sources.keys() | splats.keys() != set(op.operands):
        return None
    dims, *others = [_shape(source.type) for source in sources.values()]
    if any([each != dims for each in others]):
        return None

    def smaller(attr: DenseAttr) -> Value:
        assert attr.splat is not None
        if dims is None:
            return rw(arith.Constant(attr.splat))
        return rw(arith.Constant(DenseAttr(vector_of(dims, attr.type.element), attr.bytes_of(0, 1))))

    operands = [sources.get(value) or smaller(splats[value]) for value in op.operands]
    return vector.Broadcast(rw(redone(op, operands, dims)), op.result.type)


@sinking_patterns.on(vector.Extract)
def extract_operands(op: vector.Extract, rw: Rewriter) -> bool | None:
    whole = op.source.op
    if whole is None or not is_elementwise(whole) or isinstance(whole, vector.FMA) or op.source.use_count != 1:
        return None
    if len(set(whole.operand_types)) != 1 or op.dynamic_position:
        return None
    if op.out.type is not inner_type(op.source.type, len(op.position)):
        return None
    rw.move_before(whole)
    parts = [rw(vector.Extract.at(value, *op.position)) for value in whole.operands]
    rw.replace(op, redone(whole, parts, _shape(op.out.type)))
    rw.erase(whole)
    return True


def _has_whole_bytes(base: Value) -> bool:
    element = element_of(base.type)
    width = bit_width(element)
    return element is index or (width is not None and width % 8 == 0)


@memory_sinking_patterns.on(vector.Extract)
def load_only_the_part(op: vector.Extract, rw: Rewriter) -> bool | None:
    load, type = op.source.op, as_vector(op.source.type)
    if not isinstance(load, vector.Load) or op.source.use_count != 1 or type.is_scalable:
        return None
    if not _has_whole_bytes(load.base) or -1 in op.static_position:
        return None
    if not all([Dominance().dominates(step, load) for step in op.dynamic_position]):
        return None
    rw.move_before(load)
    indices = list(load.indices)
    for dim, step in enumerate(op.position, len(indices) - type.rank):
        if known(step) != 0:
            indices[dim] = rw(arith.AddI(indices[dim], as_value(rw, step), overflow_flags=frozenset(["nsw"])))
    is_vector = isinstance(op.out.type, VectorType)
    rw.replace(op, vector.Load(load.base, indices, op.out.type) if is_vector else memref.Load(load.base, indices))
    rw.erase(load)
    return True


@memory_sinking_patterns.on(vector.Store)
def store_one_element(op: vector.Store, rw: Rewriter) -> Op | None:
    value, type = op.value_to_store, as_vector(op.value_to_store.type)
    if type.is_scalable or type.size != 1 or element_of(op.base.type) is not type.element or value.use_count != 1:
        return None
    if not isinstance(value.op, vector.Broadcast):
        return None
    source = value.op.source
    return (vector.Store if isinstance(source.type, VectorType) else memref.Store)(source, op.base, op.indices)
