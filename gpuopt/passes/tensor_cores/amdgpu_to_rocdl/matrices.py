"""Picks the instruction for a matrix product, and packs its operands as that wants them."""

from __future__ import annotations

from gpuopt.dialects import amdgpu, llvm
from gpuopt.dialects.amdgpu.attributes import B_PERMUTATION
from gpuopt.dialects.amdgpu.types import bits_of, e2m1, e2m3, e3m2, e4m3, e5m2, e8m0
from gpuopt.ir import (
    IntegerAttr,
    IntegerType,
    Op,
    Rules,
    Type,
    Value,
    VectorType,
    bf16,
    element_of,
    f16,
    f32,
    f64,
    i1,
    i8,
    i16,
    i32,
    with_element,
)
from gpuopt.ir.builtin.types import vector_size
from gpuopt.passes.tensor_cores.amdgpu_to_rocdl.instructions import find, instruction
from gpuopt.passes.to_llvm.device.amd_chips import GFX90A, GFX908, GFX942, GFX950, GFX1250, Chip, ChipLowering

rules = Rules()

_FORMAT_CODES: dict[Type, int] = {e4m3: 0, e5m2: 1, e2m3: 2, e3m2: 3, e2m1: 4}
_SCALE_CODES: dict[Type, int] = {e8m0: 0, e4m3: 2}
# By a factor's element and how many a lane holds: how the instruction's name ends, and the first chip with it.
_MFMA: dict[tuple[Type, int], tuple[str, Chip]] = {
    (f32, 1): ("f32", GFX908),
    (f32, 2): (".xf32", GFX942),
    (f64, 1): ("f64", GFX90A),
    (f16, 4): ("f16", GFX908),
    (f16, 8): (".f16", GFX950),
    (bf16, 2): ("bf16", GFX908),
    (bf16, 4): ("bf16.1k", GFX90A),
    (bf16, 8): (".bf16", GFX950),
    (i8, 4): ("i8", GFX908),
    (i8, 8): (".i8", GFX942),
    (i8, 16): (".i8", GFX950),
}


def _name(op: amdgpu.MatrixProduct, prefix: str, ending: str | None) -> str | None:
    name = f"{prefix}.{op.elements[2]}.{op.m}x{op.n}x{op.k}{ending}"
    return name if ending and find(name) else None


def _byte_formats(op: amdgpu.MatrixProduct, chip: Chip, separator: str = ".") -> str | None:
    first, second = [chip.byte_floats.get(element.text) for element in op.elements[:2]]
    return f".{first}{separator}{second}" if first and second else None


def _as_integers(value: Value, rw: ChipLowering, keeps_bf16: bool = True, longest_scalar: int = 64) -> Value:
    """Elements of 8 bits and fewer go in one integer or in words. The older instructions take `bf16` as `i16`."""
    element, bits = element_of(value.type), bits_of(value.type)
    if element is bf16 and not keeps_bf16:
        return rw.bitcast(value, with_element(value.type, i16))
    if not isinstance(value.type, VectorType) or bits_of(element) > 8:
        return value
    return rw.bitcast(value, IntegerType(bits) if bits <= longest_scalar else VectorType((bits // 32,), i32))


def _plain_mfma(op: amdgpu.MFMA, chip: Chip) -> str | None:
    element, length = op.elements[0], vector_size(op.source_a.type)
    if isinstance(element, IntegerType):
        element, length = i8, bits_of(op.source_a.type) // 8
    if (element, length) not in _MFMA:
        return _name(op, "mfma", _byte_formats(op, chip))
    ending, first = _MFMA[element, length]
    return _name(op, "mfma", ending) if chip >= first and (ending != ".xf32" or op.reduce_precision) else None


def _scaled_mfma(op: amdgpu.MatrixProduct, chip: Chip) -> str | None:
    is_known = all(element in _FORMAT_CODES for element in op.elements[:2])
    return _name(op, "mfma.scale", ".f8f6f4") if is_known and chip >= GFX950 else None


def _format_codes(op: amdgpu.MatrixProduct, rw: ChipLowering) -> list[Value]:
    return [rw.i32(_FORMAT_CODES[element]) for element in op.elements[:2]]


@rules.on(amdgpu.MFMA)
def mfma(op: amdgpu.MFMA, new: amdgpu.MFMA, rw: ChipLowering) -> Op:
    if rw.chip.generation != 9 or rw.chip < GFX908:
        raise op.error("MFMA only supported on gfx908+")
    # A bit for each, in place of the permutation of B.
    negations = sum([1 << bit for bit, is_negated in enumerate((op.negate_a, op.negate_b, op.negate_c)) if is_negated])
    if negations and rw.chip < GFX942:
        raise op.error("negation unsupported on older than gfx942")
    plain = _plain_mfma(op, rw.chip)
    name = plain or _scaled_mfma(op, rw.chip)
    modifiers = (op.cbsz, op.abid, B_PERMUTATION.numbers[op.blgp] | negations)
    if name is None or (op.blocks > 1 and f"x{op.k}." in name):  # the later instructions have one block
        raise op.error("no intrinsic matching MFMA size on given chipset")
    if not plain and any(modifiers):
        raise op.error(
            "non-default abid, blgp, and cbsz aren't supported on MFMAs that can be scaled as those fields are used "
            "for type information"
        )
    factors = [_as_integers(each, rw, name.endswith(".bf16")) for each in (new.source_a, new.source_b)]
    if plain:
        return instruction(name, [*factors, new.dest_c, *map(rw.i32, modifiers)], op.out.type)
    unscaled = [rw.i32(0)] * 4
    return instruction(name, [*factors, new.dest_c, *_format_codes(op, rw), *unscaled], op.out.type)


def _scales(value: Value, rw: ChipLowering) -> Value:
    if isinstance(value.type, VectorType):
        return rw.bitcast(value, IntegerType(bits_of(value.type)))
    return rw(llvm.ZExt(value, i32))


@rules.on(amdgpu.ScaledMFMA)
def scaled_mfma(op: amdgpu.ScaledMFMA, new: amdgpu.ScaledMFMA, rw: ChipLowering) -> Op:
    if rw.chip.generation != 9 or rw.chip < GFX950:
        raise op.error("scaled MFMA only supported on gfx908+").hint(op.loc, "it needs chipset=gfx950")
    if (name := _scaled_mfma(op, rw.chip)) is None:
        raise op.error("no intrinsic matching scaled MFMA size on given chipset")
    factors = [_as_integers(each, rw) for each in (new.source_a, new.source_b)]
    byte_a = rw.i32(op.scale_index_a)
    byte_b = rw.i32(op.scale_index_b)
    formats = _format_codes(op, rw)
    scales = byte_a, _scales(new.scale_a, rw), byte_b, _scales(new.scale_b, rw)
    return instruction(name, [*factors, new.dest_c, *formats, *scales], op.out.type)


@rules.on(amdgpu.SparseMFMA)
def sparse_mfma(op: amdgpu.SparseMFMA, new: amdgpu.SparseMFMA, rw: ChipLowering) -> Op:
    if rw.chip.generation != 9 or rw.chip < GFX942:
        raise op.error("sparse MFMA (smfmac) only supported on gfx942+")
    is_long = bits_of(op.source_a.type) > 64  # gfx950 has added these
    name = _name(op, "smfmac", _byte_formats(op, rw.chip) or f".{op.elements[0]}")
    if name is None or (is_long and rw.chip < GFX950):
        raise op.error("no intrinsic matching sparse MFMA on the given chipset")
    factors = [_as_integers(each, rw, is_long, longest_scalar=0) for each in (new.source_a, new.source_b)]
    rest = new.dest_c, rw.bitcast(new.sparse_index, i32), rw.i32(op.cbsz), rw.i32(op.abid)
    return instruction(name, [*factors, *rest], op.out.type)


def _wmma(op: amdgpu.WMMA, chip: Chip) -> str | None:
    element = op.elements[0]
    plain = f".iu{element.width}" if isinstance(element, IntegerType) else f".{element}"
    ending = _byte_formats(op, chip, "_") or plain
    is_for_rdna = op.k == 16 or (op.k == 32 and ending == ".iu4")
    if chip == GFX1250:
        is_there = not is_for_rdna
    elif chip.generation == 12:
        is_there = is_for_rdna
    else:
        is_there = op.k == 16
    return _name(op, "wmma", ending) if is_there else None


@rules.on(amdgpu.WMMA)
def wmma(op: amdgpu.WMMA, new: amdgpu.WMMA, rw: ChipLowering) -> Value:
    if rw.chip.generation not in (11, 12):
        raise op.error("WMMA only supported on gfx11 and gfx12")
    if (name := _wmma(op, rw.chip)) is None:
        raise op.error("no intrinsic matching WMMA on the given chipset")
    if rw.chip.generation == 12 and op.subword_offset:
        raise op.error("subwordOffset not supported on gfx12+")
    packed = (_as_integers(each, rw, rw.chip >= GFX1250, longest_scalar=32) for each in new.operands)
    operands = [rw.resize(each, i32, signed=False) if each.type is i16 else each for each in packed]
    if op.elements[2] is i32:
        flags: dict[str, int] = {"clamp": op.clamp}
    elif op.elements[2] is f32:
        flags = {}
    else:
        flags = {"opsel": op.subword_offset}
    for key, element, is_unsigned in zip(("signA", "signB"), op.elements, (op.unsigned_a, op.unsigned_b), strict=False):
        if isinstance(element, IntegerType):
            flags[key] = element.sign == "s" if element.sign else not is_unsigned
    made = instruction(name, operands, operands[2].type)
    made.set_attrs({key: IntegerAttr(int(flag), i1) for key, flag in flags.items()})
    return rw.bitcast(rw(made), op.out.type)


@rules.on(amdgpu.ScaledWMMA)
def scaled_wmma(op: amdgpu.ScaledWMMA, new: amdgpu.ScaledWMMA, rw: ChipLowering) -> Op:
    if rw.chip < GFX1250:
        raise op.error("WMMA scale only supported on gfx1250+")
    if vector_size(op.scale_a.type) != vector_size(op.scale_b.type):
        raise op.error("scaleA and scaleB must have equal vector length")
    if op.m == 32 and op.elements[:2] != (e2m1, e2m1):
        raise op.error("32x16x128 only supports fp4 element types")
    prefix = "wmma.scale16" if vector_size(op.scale_a.type) == 8 else "wmma.scale"
    numbers = {"scaleAType": op.a_first_scale_lane // 16, "scaleBType": op.b_first_scale_lane // 16}
    for letter, factor, scale in zip("AB", op.elements, (op.scale_a, op.scale_b), strict=False):
        numbers[f"fmtScale{letter}"] = _SCALE_CODES[element_of(scale.type)]
        if op.m == 16:
            numbers[f"fmt{letter}"] = _FORMAT_CODES[factor]
    factors = [_as_integers(each, rw) for each in (new.source_a, new.source_b)]
    operands = [*factors, new.dest_c, _scales(new.scale_a, rw), _scales(new.scale_b, rw)]
    made = instruction(f"{prefix}.f32.{op.m}x16x128.{'f8f6f4' if op.m == 16 else 'f4'}", operands, op.out.type)
    return made.set_attrs({key: IntegerAttr(number, i32) for key, number in numbers.items()})
