"""The intrinsics for Blackwell's tensor memory."""

from __future__ import annotations

from gpuopt.dialects import llvm
from gpuopt.dialects.nvvm.attributes.modifiers import BLOCKS_IN_GROUP
from gpuopt.dialects.nvvm.attributes.tensor_memory import TC_COLLECTOR, TC_COLLECTOR_BUFFER, TC_KIND
from gpuopt.dialects.nvvm.ops import tensor_memory as ops
from gpuopt.ir import Decline, i32, i64
from gpuopt.targets.llvm_ir.body import BodyWriter
from gpuopt.targets.llvm_ir.nvvm.calls import call, dotted, flag, own_name, plain_calls
from gpuopt.targets.llvm_ir.operands import Operand, integer

# For each operand of a descriptor, and for its version, which comes fourth: the lowest bit and the width.
_DESCRIPTOR_FIELDS = (0, 14), (16, 14), (32, 14), (46, 3), (49, 3), (52, 1), (61, 3)


def _grouped(op: ops.Grouped, *parts: object) -> str:
    return dotted("tcgen05", *parts, f"cg{BLOCKS_IN_GROUP[op.group]}")


def _shared(op: ops.Alloc | ops.Commit) -> str:
    return "shared" if op.addr.type is llvm.PointerType(3) else ""


def _copy(op: ops.Copy) -> str:
    shape = op.shape.removeprefix("shape_") + ("" if op.multicast == "none" else f"_{op.multicast}")
    return _grouped(op, "cp", shape, op.source_format)


rules = plain_calls(
    {
        ops.Alloc: lambda op: _grouped(op, "alloc", _shared(op)),
        ops.Dealloc: lambda op: _grouped(op, "dealloc"),
        ops.RelinquishAllocPermit: lambda op: _grouped(op, "relinq.alloc.permit"),
        ops.Commit: lambda op: _grouped(op, "commit", op.multicast_mask and "mc", _shared(op)),
        ops.Shift: lambda op: _grouped(op, "shift.down"),
        ops.Copy: _copy,
        ops.Fence: lambda op: f"tcgen05.fence.{op.kind}.thread.sync",
        ops.Wait: lambda op: f"tcgen05.wait.{'ld' if op.kind == 'load' else 'st'}",
    }
)


@rules.on(ops.Load, ops.Store)
def access(op: ops.Load | ops.Store, w: BodyWriter) -> Operand:
    name = f"{own_name(op)}.{op.shape.removeprefix('shape_')}.x{op.repeats}"
    if isinstance(op, ops.Load):
        return call(w, name, op.addr, op.offset, flag(op.pack))
    if op.offset and op.shape != "shape_16x32bx2":
        raise Decline("only the shape 16x32bx2 takes an offset")
    return call(w, name, op.addr, op.offset, op.val, flag(op.unpack))


@rules.on(ops.SharedDescriptor)
def descriptor(op: ops.SharedDescriptor, w: BodyWriter) -> Operand:
    fields = w.all(op.operands)
    fields.insert(3, integer(1))
    packed: Operand = integer(0, i64)
    for field, (start, width) in zip(fields, _DESCRIPTOR_FIELDS, strict=True):
        bits = w.binary("and", w.cast("zext", field, i32), integer(2**width - 1))
        packed = w.binary("or", packed, w.binary("shl", w.cast("zext", bits, i64), integer(start, i64)))
    return packed


@rules.on(ops.Product)
def product(op: ops.Product, w: BodyWriter) -> Operand:
    where = dotted(isinstance(op, ops.Sparse) and "sp", "shared" if op.matrix_a.type is i64 else "tensor")
    if isinstance(op, ops.WeightStationary):
        name = dotted("ws", where, op.zero_columns and "zero_col_mask")
        numbers = [TC_KIND.numbers[op.kind], TC_COLLECTOR_BUFFER.numbers[op.buffer]]
    elif isinstance(op, ops.BlockScaled):
        name = dotted(where, op.kind, "block_scale", op.block_scale != "default" and op.block_scale)
        numbers = [BLOCKS_IN_GROUP[op.group]]
    else:
        assert isinstance(op, ops.Plain)
        masking = op.disabled_lanes and f"disable_output_lane.cg{BLOCKS_IN_GROUP[op.group]}"
        name = dotted(where, op.scale and "scale_d", masking, op.shifts_a and "ashift")
        numbers = [TC_KIND.numbers[op.kind]]
        if not masking:  # or else the name has the group
            numbers.append(BLOCKS_IN_GROUP[op.group])
    numbers.append(TC_COLLECTOR.numbers[op.collector])
    return call(w, f"tcgen05.mma.{name}", *op.operands, *map(integer, numbers))
