"""The passes that hold an integer of twice the widest supported width as a vector of its low and its high half."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from gpuopt.dialects import arith, func, memref, vector
from gpuopt.dialects.arith.operations import LHS_WINS_IF
from gpuopt.ir import (
    Builder,
    Decline,
    DenseAttr,
    FunctionType,
    IntegerAttr,
    IntegerType,
    MemRefType,
    Op,
    Rules,
    Type,
    Value,
    VectorType,
    element_of,
    index,
    with_element,
)
from gpuopt.ir.builtin.types import element_width
from gpuopt.rewrite.conversion import Converter, Target, TypeConverter, convert

_rules, _memory_rules = Rules(), Rules()


class _Halved(TypeConverter):
    def __init__(self, width: int, in_memory: bool) -> None:
        super().__init__()
        self.half, self.in_memory = IntegerType(width), in_memory

    def convert_once(self, type: Type) -> Type | None:
        if isinstance(type, FunctionType):
            if not all(map(self.convert, type.inputs + type.results)):
                # With memrefs, mlir-opt reports the op that uses such a value, and not its function.
                return type if self.in_memory else None
            return FunctionType(tuple(map(self, type.inputs)), tuple(map(self, type.results)))
        element, pair = element_of(type), VectorType((2,), self.half)
        if not isinstance(element, IntegerType) or element.width <= self.half.width:
            return type
        is_double = element.width == 2 * self.half.width
        if isinstance(type, MemRefType) and self.in_memory:
            return MemRefType(type.shape, pair, type.layout, type.space) if is_double else None
        if isinstance(type, VectorType):
            return VectorType((*type.shape, 2), self.half) if is_double and not type.is_scalable else None
        if type is not element:  # a tensor, or a memref that is not to be converted
            return type
        return pair if is_double else None


def _half_type(pair: Type) -> Type:
    """The halves of a vector keep the last dimension, with a size of 1."""
    assert isinstance(pair, VectorType)
    return pair.element if pair.rank == 1 else VectorType((*pair.shape[:-1], 1), pair.element)


def _half(b: Builder, pair: Value, which: int) -> Value:
    if not isinstance(type := _half_type(pair.type), VectorType):
        return b(vector.Extract.at(pair, which))
    return b(vector.ExtractStridedSlice.at(pair, [*[0] * (type.rank - 1), which], type.shape))


def _halves(b: Builder, *pairs: Value) -> list[Value]:
    return [_half(b, pair, which) for pair in pairs for which in (0, 1)]


def _joined(b: Builder, type: Type, *halves: Value) -> Value:
    """A high half that is not given is zero."""
    pair = b(arith.constant(0, type))
    for which, half in enumerate(halves):
        if isinstance(half.type, VectorType):
            pair = b(vector.InsertStridedSlice.at(half, pair, [*[0] * (half.type.rank - 1), which]))
        else:
            pair = b(vector.Insert.at(half, pair, which))
    return pair


def _reshaped(b: Builder, value: Value, *, as_half: bool) -> Value:
    """Gives a vector a last dimension of 1, or takes that away."""
    if not isinstance(type := value.type, VectorType):
        return value
    return b(vector.ShapeCast(value, VectorType((*type.shape, 1) if as_half else type.shape[:-1], type.element)))


def _pair_type(rw: Converter, value: Value) -> VectorType:
    """The type that holds the halves of `value`. The rule declines if it is not one to be halved."""
    type = rw.types(value.type)
    if not isinstance(type, VectorType) or type is value.type:
        raise Decline
    return type


@_rules.on(arith.Constant)
def _constant(op: arith.Constant, new: Op, rw: Converter) -> Op:
    type, attr = _pair_type(rw, op.out), op.value
    if not isinstance(attr, (IntegerAttr, DenseAttr)):
        raise Decline("its elements are not at hand")
    numbers = [attr.value] if isinstance(attr, IntegerAttr) else attr.values()
    width = element_width(type)
    halves = [(number >> shift) % 2**width for number in numbers for shift in (0, width)]
    return arith.Constant(DenseAttr.of_bits(type, halves))


def _add(b: Builder, op: Op, low: Value, high: Value, other_low: Value, other_high: Value) -> Sequence[Value]:
    total, carry = b.insert(arith.AddUIExtended(low, other_low)).results
    return total, b(arith.AddI(b(arith.AddI(b(arith.ExtUI(carry, low.type)), high)), other_high))


def _subtract(b: Builder, op: Op, low: Value, high: Value, other_low: Value, other_high: Value) -> Sequence[Value]:
    difference = b(arith.SubI(low, other_low))
    borrow = b(arith.ExtUI(b(arith.CmpI("ult", low, other_low)), low.type))
    return difference, b(arith.SubI(b(arith.SubI(high, borrow)), other_high))


def _multiply(b: Builder, op: Op, low: Value, high: Value, other_low: Value, other_high: Value) -> Sequence[Value]:
    product, carry = b.insert(arith.MulUIExtended(low, other_low)).results
    first, second = b(arith.MulI(low, other_high)), b(arith.MulI(high, other_low))
    return product, b(arith.AddI(b(arith.AddI(carry, first)), second))


def _bitwise(b: Builder, op: Op, *halves: Value) -> Sequence[Value]:
    return [b(op.create(halves[which::2], [halves[0].type])) for which in (0, 1)]


_BY_HALVES: dict[type[Op], Callable[..., Sequence[Value]]] = {
    arith.AddI: _add,
    arith.SubI: _subtract,
    arith.MulI: _multiply,
    **dict.fromkeys([arith.AndI, arith.OrI, arith.XOrI], _bitwise),
}


@_rules.on(*_BY_HALVES)
def _binary(op: Op, new: Op, rw: Converter) -> Value:
    return _joined(rw, _pair_type(rw, op.result), *_BY_HALVES[type(op)](rw, op, *_halves(rw, *new.operands)))


@_rules.on(arith.CmpI)
def _compare(op: arith.CmpI, new: arith.CmpI, rw: Converter) -> Value:
    _pair_type(rw, op.lhs)
    low, high, other_low, other_high = _halves(rw, new.lhs, new.rhs)
    of_lows = rw(arith.CmpI(op.predicate.replace("s", "u"), low, other_low))
    of_highs = rw(arith.CmpI(op.predicate, high, other_high))
    if op.predicate in ("eq", "ne"):
        holds = rw((arith.AndI if op.predicate == "eq" else arith.OrI)(of_lows, of_highs))
    else:
        holds = rw(arith.Select(rw(arith.CmpI("eq", high, other_high)), of_lows, of_highs))
    return _reshaped(rw, holds, as_half=False)


@_rules.on(arith.Select)
def _select(op: arith.Select, new: arith.Select, rw: Converter) -> Value:
    type, halves = _pair_type(rw, op.out), _halves(rw, new.true_value, new.false_value)
    condition = _reshaped(rw, new.condition, as_half=True)
    return _joined(rw, type, *[rw(arith.Select(condition, halves[which], halves[which + 2])) for which in (0, 1)])


@_rules.on(*LHS_WINS_IF)
def _extreme(op: Op, new: Op, rw: Converter) -> Op:
    first, second = op.operands
    return arith.Select(rw(arith.CmpI(LHS_WINS_IF[type(op)], first, second)), first, second)


@_rules.on(arith.ShLI, arith.ShRUI)
def _shift(op: arith.IntBinary, new: arith.IntBinary, rw: Converter) -> Value:
    """Both halves are shifted, and one of them gains bits from the other. A shift by the width is never chosen."""
    type = _pair_type(rw, op.result)
    low, high = _halves(rw, new.lhs)
    count = _half(rw, new.rhs, 0)
    is_left = isinstance(op, arith.ShLI)
    along, back = (arith.ShLI, arith.ShRUI) if is_left else (arith.ShRUI, arith.ShLI)
    zero = rw(arith.constant(0, low.type))
    width = rw(arith.constant(element_width(low.type), low.type))
    is_long = rw(arith.CmpI("uge", count, width))

    def shifted(half: Value) -> Value:
        return rw(arith.Select(is_long, zero, rw(along(half, count))))

    def leaving(half: Value) -> tuple[Value, Value]:
        """What the other half gains, if the shift is long and if it is short."""
        remaining = rw(arith.SubI(width, rw(arith.Select(is_long, width, count))))
        if_short = rw(back(half, remaining))
        if not op.rhs.const:
            if_short = rw(arith.Select(rw(arith.CmpI("eq", count, zero)), zero, if_short))
        return rw(along(half, rw(arith.SubI(count, width)))), if_short

    new_low = shifted(low)
    if is_left:
        gains, new_high = leaving(low), shifted(high)
        return _joined(rw, type, new_low, rw(arith.OrI(rw(arith.Select(is_long, *gains)), new_high)))
    new_high, gains = shifted(high), leaving(high)
    return _joined(rw, type, rw(arith.OrI(new_low, rw(arith.Select(is_long, *gains)))), new_high)


@_rules.on(arith.ShRSI)
def _signed_shift(op: arith.ShRSI, new: arith.ShRSI, rw: Converter) -> Op:
    """An unsigned shift, with copies of the sign put in at the top."""
    type, high, count = op.out.type, _half(rw, new.lhs, 1), _half(rw, new.rhs, 0)
    zero = rw(arith.constant(0, high.type))
    signs = rw(arith.ExtSI(_reshaped(rw, rw(arith.CmpI("slt", high, zero)), as_half=False), type))
    kept = rw(arith.SubI(rw(arith.constant(2 * element_width(high.type), high.type)), count))
    top = rw(arith.ShLI(signs, rw(arith.ExtUI(_reshaped(rw, kept, as_half=False), type))))
    shifted = rw(arith.OrI(rw(arith.ShRUI(op.lhs, op.rhs)), top))
    return arith.Select(_reshaped(rw, rw(arith.CmpI("eq", count, zero)), as_half=False), op.lhs, shifted)


def _resized(b: Builder, kind: type[arith.Cast], value: Value, type: Type) -> Value:
    return value if value.type is type else b.fold(kind(value, type))


@_rules.on(arith.ExtSI, arith.ExtUI)
def _extend(op: arith.Cast, new: Op, rw: Converter) -> Value:
    type = _pair_type(rw, op.result)
    low = _resized(rw, op.__class__, _reshaped(rw, new.operands[0], as_half=True), _half_type(type))
    if isinstance(op, arith.ExtUI):
        return _joined(rw, type, low)
    is_negative = rw(arith.CmpI("slt", low, rw(arith.constant(0, low.type))))
    return _joined(rw, type, low, rw(arith.ExtSI(is_negative, low.type)))


@_rules.on(arith.TruncI, arith.IndexCast, arith.IndexCastUI)
def _narrow(op: arith.Cast, new: Op, rw: Converter) -> Value | Op:
    """An `index` is taken to be no wider than a half."""
    source, type = op.operands[0], op.result.type
    if element_of(source.type) is index:
        narrow = with_element(type, element_of(_pair_type(rw, op.result)))
        extend = arith.ExtSI if isinstance(op, arith.IndexCast) else arith.ExtUI
        return extend(rw(op.create(new.operands, [narrow])), type)
    _pair_type(rw, source)
    if rw.types(type) is not type:
        raise Decline("its result is too wide as well")
    return _resized(rw, op.__class__, _reshaped(rw, _half(rw, new.operands[0], 0), as_half=False), type)


@_rules.on(arith.UIToFP)
def _unsigned_to_float(op: Op, new: Op, rw: Converter) -> Op:
    _pair_type(rw, op.operands[0])
    low, high = [_reshaped(rw, half, as_half=False) for half in _halves(rw, new.operands[0])]
    type = op.result.type
    is_small = rw(arith.CmpI("eq", high, rw(arith.constant(0, high.type))))
    units, multiples = rw(arith.UIToFP(low, type)), rw(arith.UIToFP(high, type))
    scaled = rw(arith.MulF(multiples, _radix(rw, element_width(low.type), type)))
    return arith.Select(is_small, units, rw(arith.AddF(units, scaled)))


def _radix(b: Builder, width: int, type: Type) -> Value:
    return b(arith.constant(2.0**width if width < 1024 else float("inf"), type))


@_rules.on(arith.SIToFP)
def _signed_to_float(op: Op, new: Op, rw: Converter) -> Op:
    [value] = op.operands
    zero = rw(arith.constant(0, value.type))
    is_negative = rw(arith.CmpI("slt", value, zero))
    magnitude = rw(arith.UIToFP(rw(arith.Select(is_negative, rw(arith.SubI(zero, value)), value)), op.result.type))
    return arith.Select(is_negative, rw(arith.NegF(magnitude)), magnitude)


@_rules.on(arith.FPToUI)
def _float_to_unsigned(op: Op, new: Op, rw: Converter) -> Value:
    type, [value] = _pair_type(rw, op.result), new.operands
    narrow = with_element(value.type, element_of(type))
    radix = _radix(rw, element_width(narrow), value.type)
    high = rw(arith.FPToUI(rw(arith.DivF(value, radix)), narrow))
    low = rw(arith.FPToUI(rw(arith.RemF(value, radix)), narrow))
    high, low = (_reshaped(rw, half, as_half=True) for half in (high, low))
    return _joined(rw, type, low, high)


@_rules.on(arith.FPToSI)
def _float_to_signed(op: Op, new: Op, rw: Converter) -> Op:
    type, [value] = op.result.type, new.operands
    nothing, zero = rw(arith.constant(0, value.type)), rw(arith.constant(0, type))
    is_negative = rw(arith.CmpF("olt", value, nothing))
    magnitude = rw(arith.FPToUI(rw(arith.Select(is_negative, rw(arith.NegF(value)), value)), type))
    return arith.Select(is_negative, rw(arith.SubI(zero, magnitude)), magnitude)


@_rules.on(func.Call, func.Return, vector.Print)
@_memory_rules.on(memref.Alloc, memref.Load, memref.Store)
def _pass_pairs(op: Op, new: Op, rw: Converter) -> Op:
    return op.create(new.operands, list(map(rw.types, op.result_types)), op.attrs)


@_rules.on(func.Func)
def _function(op: func.Func, new: Op, rw: Converter) -> None:
    type = rw.types(op.function_type)
    rw.convert_region(op.regions[0])
    rw.changed(op.set_attrs({"function_type": type}))


def _emulate(root: Op, width: int, dialects: Sequence[str]) -> None:
    if width < 2 or width.bit_count() != 1:
        raise root.plain_error(f"widest-int-supported must be a power of two, but is {width}")
    types = _Halved(width, "memref" in dialects)

    def is_legal(op: Op) -> bool:
        held = [op.function_type] if isinstance(op, func.Func) else ()
        return all(types.convert(type) is type for type in (*held, *op.operand_types, *op.result_types))

    rules = _rules + _memory_rules if types.in_memory else _rules
    checked = *dialects, "func.func", "func.call", "func.return", "vector.print"
    convert(root, rules, Target(legal=["vector"], dynamic=dict.fromkeys(checked, is_legal)), types)


def arith_emulate_wide_int(root: Op, *, widest_int_supported: int = 32) -> None:
    """Compute with integers of twice the widest supported width as with pairs of halves.

        %c = arith.addi %a, %b : i64

    becomes two additions and a carry, on the elements of a `vector<2xi32>`. Division is not emulated.
    """
    _emulate(root, widest_int_supported, ["arith"])


def memref_emulate_wide_int(root: Op, *, widest_int_supported: int = 32) -> None:
    """Like `-arith-emulate-wide-int`, and also turn a `memref<4xi64>` into a `memref<4xvector<2xi32>>`."""
    _emulate(root, widest_int_supported, ["arith", "memref"])
