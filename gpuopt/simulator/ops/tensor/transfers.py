"""The ops that move vectors to and from tensors."""

from __future__ import annotations

import numpy as np

from gpuopt.dialects import vector
from gpuopt.ir import Type, VectorType, element_of
from gpuopt.ir.builtin.types import vector_shape
from gpuopt.simulator.faults import Unsupported
from gpuopt.simulator.flow import Flow
from gpuopt.simulator.last_uses import is_handed_over
from gpuopt.simulator.masks import merge
from gpuopt.simulator.meanings import Step, meanings, on_arrays
from gpuopt.simulator.ops.transfers import transfer_indices
from gpuopt.simulator.ops.vector import mask_of
from gpuopt.simulator.tensors import HOLDERS, Draft, sizes_of, take
from gpuopt.simulator.threads import Threads
from gpuopt.simulator.values import Array, Data, as_signed, index_value, moved

_Read = vector.TransferRead | vector.Gather
_Write = vector.TransferWrite | vector.Scatter


def _places(op: _Read | _Write, t: Threads, base: Data, moving: Type) -> tuple[list[Array], Array]:
    """The indices, and which of them count. `moving` is the type of the vector."""
    sizes = sizes_of(base, op.base.type)
    if isinstance(op, (vector.TransferRead, vector.TransferWrite)):
        return transfer_indices(op, t, sizes, moving)
    mask, indices = t.array(op.mask), t.arrays(op.offsets)
    # An offset may run on past the end of a row.
    further = index_value(as_signed(t.array(op.indices)))
    for axis in reversed(range(1, len(sizes))):
        further, indices[axis] = np.divmod(indices[axis] + further, sizes[axis] or 1)
    indices[0] = indices[0] + further
    return indices, mask if (outer := mask_of(op, t)) is None else mask & outer


def _read(op: _Read, t: Threads, base: Data, *operands: object) -> Data:
    indices, enabled = _places(op, t, base, op.result.type)
    other = t.data(op.padding if isinstance(op, vector.TransferRead) else op.pass_thru)
    found = merge(enabled, take(t, op, base, indices, enabled), other)
    return moved(found, lambda array: np.broadcast_to(array, (*vector_shape(op.result.type), array.shape[-1])))


def _writer(op: _Write) -> Step:
    is_own = is_handed_over(op.base, op)

    def write(op: _Write, t: Threads, *operands: object) -> Data:
        base, value = t.data(op.base), t.data(op.value_to_store)
        draft = Draft(t, op, base, is_own)
        draft.put(value, *_places(op, t, base, op.value_to_store.type))
        return draft.value

    return write


@meanings.with_tensors("vector.transfer_read", "vector.gather", "vector.transfer_write", "vector.scatter")
def _transfer(op: _Read | _Write, flow: Flow) -> None:
    if any(isinstance(element_of(type), VectorType) for type in op.operand_types):
        raise Unsupported("transfers on tensors of vectors")
    function = _read if isinstance(op, _Read) else _writer(op)
    flow.step(op, on_arrays(function, op), op.operands, op.results, keeps=HOLDERS)
