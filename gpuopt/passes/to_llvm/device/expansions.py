"""Rewrites the gpu ops for which no platform has an instruction into those for which all have one."""

from __future__ import annotations

from gpuopt.dialects import arith, gpu
from gpuopt.ir import FloatType, IntegerType, Op, Rewriter, Rules, Value, i32, i64, index as index_type

patterns = Rules()


@patterns.on(gpu.GlobalId)
def global_id(op: gpu.GlobalId, rw: Rewriter) -> Op:
    start = rw(arith.MulI(rw(gpu.BlockId(op.dimension)), rw(gpu.BlockDim(op.dimension))))
    return arith.AddI(rw(gpu.ThreadId(op.dimension)), start)


@patterns.on(gpu.Shuffle)
def shuffle_in_halves(op: gpu.Shuffle, rw: Rewriter) -> list[Value] | None:
    type = op.value.type
    if not isinstance(type, (IntegerType, FloatType)) or type.width != 64:
        return None
    bits = op.value if type is i64 else rw(arith.Bitcast(op.value, i64))
    low, shift = rw(arith.TruncI(bits, i32)), rw(arith.constant(32, i64))
    halves = low, rw(arith.TruncI(rw(arith.ShRUI(bits, shift)), i32))
    shuffles = [rw.insert(gpu.Shuffle(op.mode, half, op.offset, op.width)) for half in halves]
    low, high = (rw(arith.ExtUI(each.shuffle_result, i64)) for each in shuffles)
    bits = rw(arith.OrI(rw(arith.ShLI(high, shift)), low))
    return [
        bits if type is i64 else rw(arith.Bitcast(bits, type)),
        rw(arith.AndI(shuffles[0].valid, shuffles[1].valid)),
    ]


def as_i32(rw: Rewriter, op: Op) -> Value:
    return rw(arith.IndexCast(rw(op), i32))


def bound_shuffles(module: Op) -> None:
    """A shuffle is not valid in a lane past its width, which the instructions of GPUs do not see to.

    A width of 32 stays as it is, since programs count on it to mean each half of a subgroup of 64. So does one that is
    not constant in a reduction's `xor` or `down`, where it is the number of lanes that run.
    """
    for op in module.find(gpu.Shuffle):
        width = op.width.const
        if op.valid.is_used and (op.mode in ("idx", "up") if width is None else width < 32):
            rw = Rewriter(op.loc).move_after(op)
            takes_part = rw(arith.CmpI("ult", as_i32(rw, gpu.LaneId()), op.width))
            both = rw.insert(arith.AndI(takes_part, takes_part))
            op.valid.replace_uses(both.out)
            both.rhs = op.valid


def linear_thread(rw: Rewriter) -> tuple[Value, Value]:
    """The thread's number in its block, and the number of threads there, as `i32`s."""
    width, height, depth = (as_i32(rw, gpu.BlockDim(axis)) for axis in "xyz")
    x, y, z = (as_i32(rw, gpu.ThreadId(axis)) for axis in "xyz")
    row_start = rw(arith.MulI(rw(arith.AddI(rw(arith.MulI(z, height)), y)), width))
    plane = rw(arith.MulI(width, height))
    return rw(arith.AddI(row_start, x)), rw(arith.MulI(plane, depth))


@patterns.on(gpu.SubgroupId, gpu.NumSubgroups)
def count_subgroups(op: Op, rw: Rewriter) -> Op:
    thread, threads = linear_thread(rw)
    size = as_i32(rw, gpu.SubgroupSize())
    if isinstance(op, gpu.NumSubgroups):
        thread = rw(arith.AddI(threads, rw(arith.SubI(size, rw(arith.constant(1, i32))))))
    return arith.IndexCast(rw(arith.DivUI(thread, size)), index_type)


@patterns.on(gpu.Rotate)
def rotate(op: gpu.Rotate, rw: Rewriter) -> list[Value]:
    lane, width = as_i32(rw, gpu.LaneId()), rw(arith.constant(op.width, i32))
    source = rw(arith.RemUI(rw(arith.AddI(lane, rw(arith.constant(op.offset, i32)))), width))
    shuffle = rw.insert(gpu.Shuffle("idx", op.value, source, as_i32(rw, gpu.SubgroupSize())))
    return [shuffle.shuffle_result, rw(arith.CmpI("ult", lane, width))]
