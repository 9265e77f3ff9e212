"""The bufferization dialect's folds."""

from __future__ import annotations

from gpuopt.dialects import bufferization
from gpuopt.dialects.memref.folds import materialize as materialize, skip_casts
from gpuopt.ir import Folds, Value

folds = Folds()
folds.add(bufferization.Clone, skip_casts)


@folds.on(bufferization.ToTensor)
def tensor_of_buffer_of_tensor(op: bufferization.ToTensor) -> Value | None:
    """Only if no op stands between the two, since it might write the buffer."""
    first = op.buffer.op
    if isinstance(first, bufferization.ToBuffer) and first.next is op and first.tensor.type is op.out.type:
        return first.tensor
    return None


@folds.on(bufferization.ToBuffer)
def buffer_of_tensor_of_buffer(op: bufferization.ToBuffer) -> Value | None:
    first = op.tensor.op
    return first.buffer if isinstance(first, bufferization.ToTensor) and first.buffer.type is op.out.type else None
