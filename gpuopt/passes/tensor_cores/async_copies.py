"""Makes asynchronous copies of the vectors that go straight from global to workgroup memory."""

from __future__ import annotations

from gpuopt.analysis.alignment import is_aligned
from gpuopt.dialects import arith, nvgpu, vector
from gpuopt.dialects.affine.extremes import maximum, minimum
from gpuopt.dialects.arith.ops.arithmetic import as_value
from gpuopt.dialects.gpu.attributes.enums import is_workgroup_space
from gpuopt.dialects.vector.maps import is_minor_identity
from gpuopt.interfaces.effects import is_effect_free
from gpuopt.ir import MemRefType, Op, Rewriter, Value, VectorType, hint
from gpuopt.ir.builtin.types import bit_width

_Read = vector.TransferRead | vector.Load
_Write = vector.TransferWrite | vector.Store


def in_workgroup_memory(buffer: Value) -> bool:
    return isinstance(buffer.type, MemRefType) and is_workgroup_space(buffer.type.space)


def _is_contiguous(op: _Read | _Write) -> bool:
    type = op.base.type
    layout = type.strides_and_offset if isinstance(type, MemRefType) else None
    if layout is None or layout[0][-1:] != (1,):
        return False
    if not isinstance(op, vector.Transfer):
        return True
    return is_minor_identity(op.permutation_map) and not op.may_be_out_of_bounds and not op.masked_by


def _bits(type: VectorType) -> int:
    return type.shape[0] * (bit_width(type.element) or 0)


def _leaves_global_memory(op: Op) -> bool:
    return is_effect_free(op) or isinstance(op, _Read) or (isinstance(op, _Write) and in_workgroup_memory(op.base))


def _masks_a_tail_of_zeros(read: vector.TransferRead) -> bool:
    is_zero = read.padding.const_attr is arith.number_attr(0, read.padding.type)
    return read.mask is None or (isinstance(read.mask.op, vector.CreateMask) and is_zero)


def _source(write: _Write) -> _Read | None:
    """The read with which the op makes up a copy."""
    if not in_workgroup_memory(write.base) or not _is_contiguous(write):
        return None
    if isinstance(write, vector.TransferWrite) and write.mask:
        return None
    read, type = write.operands[0].op, write.operands[0].type
    if not isinstance(type, VectorType) or type.rank != 1 or type.is_scalable or _bits(type) not in (32, 64, 128):
        return None
    if not isinstance(read, _Read) or in_workgroup_memory(read.base) or not _is_contiguous(read):
        return None
    if isinstance(read, vector.TransferRead) and not _masks_a_tail_of_zeros(read):
        return None
    between = read.next
    while between is not None and between is not write and _leaves_global_memory(between):
        between = between.next
    return read if between is write else None


def _are_aligned(read: _Read, write: _Write) -> bool:
    """`cp.async` needs addresses that are multiples of the size of the copy, which the vector ops did not."""
    type = read.result.type
    assert isinstance(type, VectorType)
    size = _bits(type) // 8
    for op in read, write:
        promised = None if isinstance(op, vector.Transfer) else op.alignment
        if (promised or 0) < size and not is_aligned(op.base, op.indices, size):
            hint(op.loc, f"this copy stays synchronous: its address is not known to be a multiple of {size} bytes")
            return False
    return True


def _start_copy(rw: Rewriter, read: _Read, write: _Write, bypass_l1: bool) -> Value:
    type, count = read.result.type, None
    assert isinstance(type, VectorType)
    rw.build_at(write)
    if isinstance(read, vector.TransferRead) and read.mask is not None and read.mask.op is not None:
        count = as_value(rw, maximum(rw, 0, minimum(rw, read.mask.op.operands[0], type.shape[0])))
    ends = write.base, write.indices, read.base, read.indices
    return rw(nvgpu.DeviceAsyncCopy(*ends, type.shape[0], count, bypass_l1 and _bits(type) == 128))


def _leaves_workgroup_memory(op: Op) -> bool:
    return is_effect_free(op) or (isinstance(op, _Read) and not in_workgroup_memory(op.base))


def create_async_groups(rw: Rewriter, root: Op, bypass_l1: bool) -> None:
    """Copies that follow each other form a group, which is waited for at once."""
    writes = [op for op in root.walk() if isinstance(op, _Write)]
    sources = {write: read for write in writes if (read := _source(write)) and _are_aligned(read, write)}
    tokens: list[Value] = []
    for write, read in sources.items():
        tokens.append(_start_copy(rw, read, write, bypass_l1))
        following = write.next
        while following and _leaves_workgroup_memory(following):
            following = following.next
        if following not in sources:
            rw.insert(nvgpu.DeviceAsyncWait(rw(nvgpu.DeviceAsyncCreateGroup(tokens))))
            tokens = []
        rw.erase(write)
