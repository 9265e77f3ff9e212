"""Permutes the rows of buffers in shared memory, so that a column lies in different banks."""

from __future__ import annotations

from gpuopt.dialects import affine, arith, memref, nvgpu, vector
from gpuopt.dialects.gpu.attributes.enums import is_workgroup_space
from gpuopt.dialects.memref import ranked
from gpuopt.ir import Builder, Decline, MemRefType, Op, Value, VectorType, hint
from gpuopt.ir.builtin.types import bit_width
from gpuopt.semantics.integers import is_power_of_two

_PIECE_BITS, _LINE_BYTES = 128, 128  # the widest access, which stays together; and what all the banks hold at once
_READS, _WRITES = (memref.Load, vector.Load, nvgpu.LdMatrix), (memref.Store, vector.Store, nvgpu.DeviceAsyncCopy)


def nvgpu_optimize_shared_memory(root: Op) -> None:
    """Avoid bank conflicts in each `memref.alloc` of shared memory, by moving the pieces of each row.

        %0 = nvgpu.ldmatrix %tile[%row, %column] ...
        // becomes
        %1 = arith.andi %row, %c6 : index
        %2 = arith.shli %1, %c2 : index
        %3 = arith.xori %column, %2 : index
        %0 = nvgpu.ldmatrix %tile[%row, %3] ...

    A piece is 16 bytes. The pass ends, with a hint, at the first buffer that it cannot treat so.
    """
    has_views = bool(root.find(memref.SubView))
    for alloc in root.find(memref.Alloc):
        if is_workgroup_space(ranked(alloc.result).space):
            try:
                accesses = _accesses(alloc.result, has_views)
            except Decline as reason:
                hint(alloc.loc, f"this buffer and those after it keep their layout: {reason}")
                return
            for op in accesses:
                _permute(op, ranked(alloc.result))


def _indices(op: Op) -> range:
    return op.field_span("dst_indices" if isinstance(op, nvgpu.DeviceAsyncCopy) else "indices")


def _is_multiple(value: Value, of: int) -> bool:
    if isinstance(value.op, affine.Apply):
        return value.op.map.results[0].divisor % of == 0
    factors = value.op.operands if isinstance(value.op, arith.MulI) else [value]
    return of == 1 or any(isinstance(each.const, int) and each.const % of == 0 for each in factors)


def _stays_in_a_piece(op: Op, per_piece: int) -> bool:
    """The hardware asks that of all but plain vectors."""
    if not isinstance(op, (vector.Load, vector.Store)) or not isinstance(moved := op.moved.type, VectorType):
        return True
    is_one_row = moved.shape[-1:] == (moved.size,)
    return is_one_row and per_piece % moved.size == 0 and _is_multiple(op.indices[-1], moved.size)


def _accesses(buffer: Value, has_views: bool) -> list[Op]:
    type = ranked(buffer)
    bits, length = bit_width(type.element) or 0, type.shape[-1] if type.rank > 1 else 0
    if has_views:
        raise Decline("there is a 'memref.subview'; run -fold-memref-alias-ops first")
    are_powers_of_two = is_power_of_two(length) and is_power_of_two(bits)
    if not are_powers_of_two or bits > _PIECE_BITS or length * bits <= _PIECE_BITS:
        raise Decline("it needs rows of more than 16 bytes, whose length is a power of two")
    accesses = [user for user in buffer.users if not isinstance(user, memref.Dealloc)]
    for op in accesses:
        is_indexed = isinstance(op, _READS + _WRITES) and op.operands[_indices(op).start - 1] is buffer
        if not is_indexed or list(op.operands).count(buffer) > 1:
            raise Decline(f"'{op.name}' uses it, and is no plain access")
        if not _stays_in_a_piece(op, _PIECE_BITS // bits):
            raise Decline(f"a '{op.name}' may reach across two pieces of 16 bytes")
    if {isinstance(op, _READS) for op in accesses} != {True, False}:
        raise Decline("it is not both read and written")
    return accesses


def _permute(op: Op, type: MemRefType) -> None:
    """Flip the bits of the piece's number by those of the number of the line in which the row starts."""
    b = Builder(op.loc).move_before(op)
    bits = bit_width(type.element) or 0
    *_, row, column = _indices(op)
    per_piece = _PIECE_BITS // bits
    rows_per_line = max(1, _LINE_BYTES * 8 // (type.shape[-1] * bits))
    flips = b(arith.AndI(op.operands[row], b(arith.index_constant((type.shape[-1] // per_piece - 1) * rows_per_line))))
    shift = per_piece.bit_length() - rows_per_line.bit_length()
    if shift or rows_per_line == 1:
        flips = b.fold((arith.ShLI if shift >= 0 else arith.ShRUI)(flips, b(arith.index_constant(abs(shift)))))
    op.set_operand(column, b(arith.XOrI(op.operands[column], flips)))
