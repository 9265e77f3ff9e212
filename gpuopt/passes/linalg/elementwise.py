"""Turns arithmetic on whole tensors into structured ops."""

from __future__ import annotations

from gpuopt.dialects import linalg
from gpuopt.dialects.linalg.building import insert_whole
from gpuopt.dialects.linalg.indexing import identity, operand_shape
from gpuopt.dialects.tensor.casts import cast_to
from gpuopt.dialects.tensor.sizes import empty_like
from gpuopt.ir import (
    ELEMENTWISE,
    AffineMap,
    ComplexType,
    FloatType,
    IndexType,
    IntegerType,
    Op,
    Rewriter,
    TensorType,
    element_of,
)

_SCALARS = IntegerType, IndexType, FloatType, ComplexType


def is_elementwise_on_tensors(op: Op) -> bool:
    if not op.traits & ELEMENTWISE or op.regions or not op.results:
        return False
    are_ranked = all([isinstance(type, TensorType) for type in op.result_types])
    return are_ranked and all([isinstance(type, (TensorType, *_SCALARS)) for type in op.operand_types])


def elementwise_to_generic(rw: Rewriter, op: Op) -> linalg.Generic:
    """Replace such an op. An operand of a result's type serves as its init."""
    rw.build_at(op)
    tensors = [value for value in op.operands if isinstance(value.type, TensorType)]
    inits = []
    for type in op.result_types:
        same = next((value for value in tensors if value.type is type), None)
        inits.append(same or empty_like(rw, tensors[0], element_of(type)))
    rank = len(operand_shape(tensors[0].type))
    maps = [
        identity(rank) if isinstance(each.type, TensorType) else AffineMap(rank, 0, ()) for each in op.operands + inits
    ]
    new = linalg.Generic.build(op.operands, inits, maps, ["parallel"] * rank)
    scalar = op.create(new.body.args[: len(op.operands)], map(element_of, op.result_types), op.attrs)
    new.body.insert(scalar)
    new.body.insert(linalg.Yield(scalar.results))
    insert_whole(rw, new)
    rw.replace(op, [cast_to(rw, value, old.type) for value, old in zip(new.results, op.results, strict=True)])
    return new


def convert_elementwise_to_linalg(root: Op) -> None:
    """Turn each elementwise op on ranked tensors into a `linalg.generic`.

        %r = arith.addf %a, %b : tensor<8xf32>

    becomes

        %r = linalg.generic {indexing_maps = [#id, #id, #id], ...} ins(%a, %b : ...) outs(%a : ...) {
        ^bb0(%x: f32, %y: f32, %out: f32):
          %0 = arith.addf %x, %y : f32
          linalg.yield %0 : f32
        } -> tensor<8xf32>
    """
    rw = Rewriter()
    for op in filter(is_elementwise_on_tensors, root.walk()):
        elementwise_to_generic(rw, op)
