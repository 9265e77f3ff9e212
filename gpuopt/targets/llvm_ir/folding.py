"""Computes instructions whose operands are all constant, as LLVM's builder does.

A global's initializer needs this, and elsewhere it keeps our instructions those of mlir-translate.
Each function gives None where the instruction has to stay.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Sequence

from gpuopt.dialects import llvm
from gpuopt.ir import FloatType, IntegerType, Type, VectorType, i1, i64
from gpuopt.ir.builtin.data_layout import DataLayout
from gpuopt.semantics.integers import RELATIONS, calculate, compare
from gpuopt.targets.llvm_ir.operands import (
    Address,
    Aggregate,
    Constant,
    Number,
    Operand,
    Uniform,
    as_aggregate,
    is_poison,
    member,
    members,
    poison,
)
from gpuopt.targets.llvm_ir.spelling import listed, type_text, words

Fold = Callable[..., Constant | None]
_LAYOUT = DataLayout()


_FLOAT = {"fadd": operator.add, "fsub": operator.sub, "fmul": operator.mul, "fdiv": operator.truediv, "frem": math.fmod}
_EXPRESSIONS = "add", "sub", "xor", "trunc", "ptrtoint", "inttoptr", "addrspacecast"  # those that LLVM still has


def _lanewise(fold: Fold, type: Type, *operands: Operand) -> Constant | None:
    """Apply `fold(type, *scalars)` to scalars, or to each lane of vectors."""
    if not all([isinstance(each, Constant) for each in operands]):
        return None
    if any([is_poison(each) for each in operands]):
        return poison(type)
    if not isinstance(type, VectorType):
        return fold(type, *operands)
    columns = [column for each in operands if isinstance(each.type, VectorType) and (column := members(each))]
    if len(columns) < len(operands) or len(set(map(len, columns))) > 1:
        return None
    lanes = [lane for row in zip(*columns, strict=True) if (lane := _lanewise(fold, type.element, *row))]
    return Aggregate(type, lanes) if len(lanes) == (1 if type.is_scalable else type.size) else None


def _real(number: Number) -> float | None:
    """The value of a float that Python can hold."""
    if not isinstance(number.type, FloatType) or number.type.width > 64:
        return None
    return number.type.format.decode(number.bits)


def _float_binary(opcode: str, type: FloatType, lhs: Number, rhs: Number) -> Constant | None:
    x, y = _real(lhs), _real(rhs)
    if x is None or y is None or not (math.isfinite(x) and math.isfinite(y)):
        return None
    if opcode in ("fdiv", "frem") and y == 0:
        return None
    # A double has more than twice the digits of the narrower types, so rounding twice is exact.
    return Number(type, type.format.encode(_FLOAT[opcode](x, y)))


def binary(opcode: str, lhs: Operand, rhs: Operand) -> Constant | None:
    def fold(type: Type, a: Constant, b: Constant) -> Constant | None:
        if not isinstance(a, Number) or not isinstance(b, Number):
            return Constant(type, f"{opcode} ({a}, {b})") if opcode in _EXPRESSIONS else None
        if isinstance(type, FloatType):
            return _float_binary(opcode, type, a, b)
        found = calculate(opcode, a.bits, b.bits, a.type.width)
        return poison(type) if found is None else Number(type, found)

    return _lanewise(fold, lhs.type, lhs, rhs)


def negation(value: Operand) -> Constant | None:
    def fold(type: FloatType, a: Constant) -> Constant | None:
        return Number(type, a.bits ^ type.format.sign_bit) if isinstance(a, Number) else None

    return _lanewise(fold, value.type, value)


def _float_predicate_holds(predicate: str, x: float, y: float) -> bool:
    """Most are `o` for ordered or `u` for unordered, and then a relation such as `lt`."""
    if predicate in ("true", "false"):
        return predicate == "true"
    if math.isnan(x) or math.isnan(y):
        return predicate.startswith("u")
    if predicate in ("ord", "uno"):
        return predicate == "ord"
    return bool(RELATIONS[predicate[1:]](x, y))


def comparison(predicate: str, lhs: Operand, rhs: Operand) -> Constant | None:
    def fold(type: Type, a: Constant, b: Constant) -> Constant | None:
        if not isinstance(a, Number) or not isinstance(b, Number):
            return None
        if isinstance(a.type, IntegerType):
            return Number(i1, compare(predicate, a.bits, b.bits, a.type.width))
        x, y = _real(a), _real(b)
        if x is None or y is None:
            return None
        return Number(i1, _float_predicate_holds(predicate, x, y))

    return _lanewise(fold, llvm.bools_like(lhs.type), lhs, rhs)


def selection(condition: Operand, a: Operand, b: Operand) -> Operand | None:
    if not isinstance(a, Constant) or not isinstance(b, Constant):
        return None
    if isinstance(condition, Number):
        return a if condition.bits else b
    if not isinstance(condition.type, VectorType):
        return None
    bits, first, second = members(condition), members(a), members(b)
    known = [bit for bit in bits or () if isinstance(bit, Number)]
    if bits and first and second and len(known) == len(bits):
        return Aggregate(a.type, [x if bit.bits else y for bit, x, y in zip(known, first, second, strict=True)])
    return None


def _cast_float(opcode: str, value: Number, type: Type) -> Constant | None:
    real = _real(value)
    if real is None or math.isnan(real):
        return None
    if isinstance(type, FloatType):
        return Number(type, type.format.encode(real))
    if not math.isfinite(real):
        return poison(type)
    whole = Number(type, int(real))
    read_back = whole.signed if opcode == "fptosi" else whole.bits
    return whole if read_back == int(real) else poison(type)


def _cast_number(opcode: str, value: Number, type: Type) -> Constant | None:
    if opcode in ("fpext", "fptrunc", "fptosi", "fptoui"):
        return _cast_float(opcode, value, type)
    if opcode == "inttoptr":
        return Address(type, None, offset=Number(i64, value.bits))
    if opcode == "bitcast" and llvm.primitive_bits(type) != value.type.width:
        return None
    number = value.signed if opcode in ("sext", "sitofp") else value.bits
    if opcode in ("sitofp", "uitofp") and isinstance(type, FloatType):
        return Number(type, type.format.round(number < 0, abs(number)))
    return Number(type, number)


def cast(opcode: str, value: Operand, target: Type) -> Constant | None:
    def fold(type: Type, scalar: Constant) -> Constant | None:
        if isinstance(scalar, Number):
            return _cast_number(opcode, scalar, type)
        if opcode == "ptrtoint" and isinstance(scalar, Address) and scalar.symbol is None:
            return Number(type, scalar.offset % 2**64)
        return Constant(type, f"{opcode} ({scalar} to {type_text(type)})") if opcode in _EXPRESSIONS else None

    if isinstance(value.type, VectorType) and not isinstance(target, VectorType):
        return None
    return _lanewise(fold, target, value)


def extraction(whole: Operand, position: Sequence[int]) -> Constant | None:
    part = member(whole, position[0])
    return extraction(part, position[1:]) if part and position[1:] else part


def insertion(whole: Operand, part: Operand, position: Sequence[int]) -> Constant | None:
    if not isinstance(part, Constant):
        return None
    if not position:
        return part
    aggregate, at = as_aggregate(whole), position[0]
    if aggregate is None or not 0 <= at < len(aggregate.items) or llvm.is_scalable(whole.type):
        return None
    changed = insertion(aggregate.items[at], part, position[1:])
    return aggregate.with_item(at, changed) if changed else None


def shuffle(a: Operand, b: Operand, mask: Sequence[int], type: VectorType) -> Constant | None:
    first, second = members(a), members(b)
    if first is None or second is None or type.is_scalable:
        return None
    if max(mask) < 0:
        return poison(type)
    lanes, undefined = [*first, *second], Uniform(type.element, "undef")
    return Aggregate(type, [lanes[at] if at >= 0 else undefined for at in mask])


def _is_laid_out_alike(type: Type) -> bool:
    """Whether no target pads it, whatever the alignments there."""
    if isinstance(type, llvm.ArrayType):
        return _is_laid_out_alike(type.element)
    if isinstance(type, llvm.StructType):
        return all(map(_is_laid_out_alike, type.members)) and len(set(map(_LAYOUT.stride, type.members))) == 1
    return type is llvm.ptr or (llvm.primitive_bits(type).bit_count() == 1 and not llvm.is_scalable(type))


def fixed_size(type: Type) -> int | None:
    """The bytes that a value takes in an array, if that is the same for all data layouts with 64-bit pointers."""
    return _LAYOUT.stride(type) if _is_laid_out_alike(type) else None


def _byte_offset(type: Type, indices: Sequence[Operand]) -> int | None:
    offset = 0
    for depth, index in enumerate(indices):
        if not isinstance(index, Number):
            return None
        if depth and isinstance(type, llvm.StructType):
            if index.bits and fixed_size(type) is None:
                return None
            type = type.members[index.bits]
        elif depth and isinstance(type, (llvm.ArrayType, VectorType)):
            type = type.element
        if index.bits:
            if (size := fixed_size(type)) is None:
                return None
            offset += size * index.signed
    return offset


def element_address(
    base: Operand, element: Type, indices: Sequence[Operand], flags: str, offset_type: Type | None
) -> Constant | None:
    """`offset_type` is the integer that indexes the base's address space; None if sizes are not to be trusted."""
    if not isinstance(base, Constant) or not all([isinstance(each, Number) for each in indices]):
        return None
    offset = _byte_offset(element, indices)
    if offset == 0:
        return base
    if offset is None or offset_type is None or not isinstance(base, Address):
        return Constant(base.type, words("getelementptr", flags, f"({listed([type_text(element), base, *indices])})"))
    total = Number(offset_type, base.offset + offset)
    # Two steps become one, which keeps the flags that both have. One that stays within the symbol has them all.
    kept = [flag for flag in flags.split() if not base.offset or flag in base.flags.split()]
    if 0 < total.signed <= base.extent or ("inbounds" in kept and total.signed >= 0):
        kept = ["inbounds", "nuw"]
    return Address(base.type, base.symbol, base.extent, total, " ".join(kept))
