"""Lowers the conversions to and from small floats."""

from __future__ import annotations

from collections.abc import Callable

from gpuopt.dialects import amdgpu, llvm
from gpuopt.dialects.amdgpu.types import bits_of, e2m1, e2m3, e3m2, e4m3, e5m2
from gpuopt.dialects.vector.kinds import as_vector
from gpuopt.ir import Decline, Op, Rules, Type, Value, VectorType, element_of, f32, i16, i32
from gpuopt.ir.builtin.types import vector_size
from gpuopt.passes.tensor_cores.amdgpu_to_rocdl.instructions import instruction
from gpuopt.passes.to_llvm.device.amd_chips import GFX950, GFX1250, ChipLowering

rules = Rules()

_FORMATS: dict[Type, str] = {e4m3: "fp8", e5m2: "bf8", e2m3: "fp6", e3m2: "bf6", e2m1: "fp4"}


def _byte_format(type: Type, rw: ChipLowering) -> str:
    if (name := rw.chip.byte_floats.get(element_of(type).text)) is None:
        raise Decline(f"this chipset has no instructions for '{element_of(type)}'")
    return name


def _scaled_format(type: Type, rw: ChipLowering) -> str:
    if rw.chip != GFX950:
        raise Decline("only gfx950 has this conversion")
    return _FORMATS[element_of(type)]


def _lengthened(value: Value, length: int, filler: Callable[[Type], Op], rw: ChipLowering) -> Value:
    type = value.type
    if isinstance(type, VectorType) and type.size == length:
        return value
    whole = rw(filler(VectorType((length,), element_of(type))))
    for number in range(vector_size(type)):
        position = rw.i32(number)
        element = rw(llvm.ExtractElement(value, position)) if isinstance(type, VectorType) else value
        whole = rw(llvm.InsertElement(whole, element, position))
    return whole


@rules.on(amdgpu.ExtPackedFp8)
def widen(op: amdgpu.ExtPackedFp8, new: amdgpu.ExtPackedFp8, rw: ChipLowering) -> Op:
    name = f"cvt.{'f32' if op.out.type is f32 else 'pk.f32'}.{_byte_format(op.source.type, rw)}"
    return instruction(name, [rw.bitcast(_lengthened(new.source, 4, llvm.Undef, rw), i32)], op.out.type, op.index)


@rules.on(amdgpu.ScaledExtPacked)
def widen_scaled(op: amdgpu.ScaledExtPacked, new: amdgpu.ScaledExtPacked, rw: ChipLowering) -> Op:
    name = f"cvt.scalef32.pk.{element_of(op.out.type)}.{_scaled_format(op.source.type, rw)}"
    word = rw.bitcast(_lengthened(new.source, 32 // bits_of(element_of(op.source.type)), llvm.Zero, rw), i32)
    return instruction(name, [word, new.scale], op.out.type, op.index)


@rules.on(amdgpu.ScaledExtPackedMatrix)
def widen_matrix(op: amdgpu.ScaledExtPackedMatrix, new: amdgpu.ScaledExtPackedMatrix, rw: ChipLowering) -> Op:
    if rw.chip != GFX1250:
        raise Decline("only gfx1250 has this conversion")
    source = as_vector(op.source.type)
    half = op.first_scale_lane // 16
    byte = op.first_scale_byte
    # Which scales to take. The lowest bit is for blocks of 16.
    selector = half << 3 | byte << 1 if bits_of(source.element) == 8 else half << 2 | byte & 2
    if op.block_size == 16:
        selector |= 1
    words = bits_of(source) // 32
    scale = rw.bitcast(new.scale, i32)
    packed = rw.bitcast(new.source, VectorType((words,), i32) if words > 1 else i32)
    name = f"cvt.scale.pk{source.size}.{element_of(op.out.type)}.{_FORMATS[source.element]}"
    return instruction(name, [packed, scale], op.out.type, selector)


def _word_so_far(existing: Value | None, type: Type, filler: Callable[[Type], Op], rw: ChipLowering) -> Value:
    return rw.bitcast(existing, type) if existing else rw(filler(type))


@rules.on(amdgpu.PackedTrunc2xFp8)
def narrow_pair(op: amdgpu.PackedTrunc2xFp8, new: amdgpu.PackedTrunc2xFp8, rw: ChipLowering) -> Value:
    name = f"cvt.pk.{_byte_format(op.out.type, rw)}.f32"
    operands = [new.source_a, new.source_b or rw(llvm.Undef(f32)), _word_so_far(new.existing, i32, llvm.Undef, rw)]
    return rw.bitcast(rw(instruction(name, operands, i32, op.word_index)), rw.types(op.out.type))


@rules.on(amdgpu.PackedStochRoundFp8)
def narrow_at_random(op: amdgpu.PackedStochRoundFp8, new: amdgpu.PackedStochRoundFp8, rw: ChipLowering) -> Value:
    name = f"cvt.sr.{_byte_format(op.out.type, rw)}.f32"
    operands = [new.source, new.random_bits, _word_so_far(new.existing, i32, llvm.Undef, rw)]
    return rw.bitcast(rw(instruction(name, operands, i32, op.store_index)), rw.types(op.out.type))


@rules.on(amdgpu.PackedScaledTrunc)
def narrow_scaled(op: amdgpu.PackedScaledTrunc, new: amdgpu.PackedScaledTrunc, rw: ChipLowering) -> Value:
    small, source = _scaled_format(op.out.type, rw), as_vector(op.source.type)
    word = _word_so_far(new.existing, i32 if small == "fp4" else VectorType((2,), i16), llvm.Zero, rw)
    sources = [new.source]
    if source.size == 1:
        start = rw.i32(0)
        only = rw(llvm.ExtractElement(new.source, start))
        sources = [rw(llvm.InsertElement(rw(llvm.Zero(VectorType((2,), source.element))), only, start))]
    if source.element is f32:
        sources = [rw(llvm.ExtractElement(sources[0], position)) for position in (rw.i32(0), rw.i32(1))]
    made = instruction(f"cvt.scalef32.pk.{small}.{source.element}", [word, *sources, new.scale], word.type, op.index)
    return rw.bitcast(rw(made), rw.types(op.out.type))
