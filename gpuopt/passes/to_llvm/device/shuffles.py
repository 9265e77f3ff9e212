"""What lowerings of `gpu.shuffle` share. Hardware moves 32 bits at a time between lanes."""

from __future__ import annotations

from collections.abc import Callable

from gpuopt.dialects import gpu, llvm
from gpuopt.ir import Decline, IntegerType, Value, VectorType, i32
from gpuopt.passes.to_llvm.device.lowering import DeviceLowering, WordLowering


def movable(value: Value) -> Value:
    """The value, if it is one that `word_by_word` can take apart."""
    if not llvm.primitive_bits(value.type) or (isinstance(value.type, VectorType) and value.type.is_scalable):
        raise Decline(f"only numbers and fixed vectors of one dimension can move between lanes, not '{value.type}'")
    return value


def word_by_word(rw: WordLowering, value: Value, move: Callable[[Value], Value]) -> Value:
    """Pass a value of any size through `move`, which takes and gives an `i32`."""
    type, bits = value.type, llvm.primitive_bits(value.type)
    count = -(-bits // 32)
    exact, words = IntegerType(bits), VectorType((count,), i32)
    if bits % 32:
        value = rw.resize(rw.bitcast(value, exact), IntegerType(32 * count), signed=False)
    padded = value.type
    if count == 1:
        value = move(rw.bitcast(value, i32))
    else:
        whole = rw(llvm.Bitcast(value, words))
        parts = [rw(llvm.ExtractElement(whole, rw.i32(position))) for position in range(count)]
        parts = [move(part) for part in parts]
        value = rw(llvm.Poison(words))
        for position, part in enumerate(parts):
            value = rw(llvm.InsertElement(value, part, rw.i32(position)))
    value = rw.bitcast(value, padded)
    return rw.bitcast(rw.resize(value, exact), type) if bits % 32 else value


def _end_of_group(rw: DeviceLowering, lane: Value, width: Value, known: int | None) -> Value:
    """The lane after the last of the `width` that shuffle together. They start at a multiple of a power of two."""
    if known is not None and known.bit_count() == 1:  # mlir-opt takes this for granted
        negated = rw(llvm.Sub(rw.i32(0), width))
        return rw(llvm.And(rw(llvm.Add(lane, width)), negated))
    unused_bits = rw(llvm.CountLeadingZeros(rw(llvm.Sub(width, rw.i32(1))), False))
    high_bits = rw(llvm.Shl(rw.i32(-1), rw(llvm.Sub(rw.i32(32), unused_bits))))
    return rw(llvm.Add(rw(llvm.And(lane, high_bits)), width))


def source_lane(rw: DeviceLowering, op: gpu.Shuffle, shuffle: gpu.Shuffle) -> tuple[Value, Value]:
    """The lane to read, and whether that is the one asked for: a lane whose source is out of range reads itself."""
    lane, width, offset = rw.lane_id(), shuffle.width, shuffle.offset
    end = _end_of_group(rw, lane, width, op.width.const)
    step = {"up": llvm.Sub, "down": llvm.Add, "xor": llvm.XOr}.get(shuffle.mode)
    source = rw(step(lane, offset)) if step else offset
    # mlir-opt takes the lanes below 0 for valid. That matters only to one who asks.
    valid = rw(llvm.ICmp("ult" if shuffle.mode == "up" and shuffle.valid.is_used else "slt", source, end))
    return rw(llvm.Select(valid, source, lane)), valid
