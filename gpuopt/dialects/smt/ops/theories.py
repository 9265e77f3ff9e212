"""The smt ops on bit-vectors, integers and arrays."""

from __future__ import annotations

from collections.abc import Sequence
from operator import attrgetter

from gpuopt.dialects.smt.attributes import BIT_PREDICATE, INT_PREDICATE, Bits, parse_big_integer
from gpuopt.dialects.smt.types import ArrayType, BitVectorType, BoolType, IntType
from gpuopt.ir import (
    COMMUTATIVE,
    PURE,
    Directive,
    IntegerAttr,
    IntegerType,
    Op,
    Parser,
    Printer,
    Result,
    Value,
    operand,
    operands,
    prop,
    result,
)
from gpuopt.ir.properties import FLAG, I32


def _width(value: Value) -> int:
    assert isinstance(value.type, BitVectorType)
    return value.type.width


def _parse_integer(p: Parser) -> IntegerAttr:
    value = parse_big_integer(p)
    # As wide as mlir-opt makes it. The bits are signed, whatever the type says.
    width = max(4 * len(str(abs(value))), abs(value).bit_length() + 1) if value else 64
    return IntegerAttr(value, IntegerType(width, "u"))


_INTEGER = Directive(_parse_integer, lambda p, op, attr: p.write(str(attr.signed)))


_DOMAIN, _RANGE = attrgetter("domain"), attrgetter("range")  # of an array's type


class _BitUnary(Op, traits=PURE):
    input: Value = operand(like="out")
    out: Result = result(BitVectorType)
    syntax = "$input attr-dict `:` qualified(type($out))"


class _BitBinary(Op, traits=PURE):
    lhs: Value = operand(like="out")
    rhs: Value = operand(like="out")
    out: Result = result(BitVectorType)
    syntax = "$lhs `,` $rhs attr-dict `:` qualified(type($out))"


class _IntBinary(Op, traits=PURE):
    lhs: Value = operand(IntType())
    rhs: Value = operand(IntType())
    out: Result = result(IntType())
    syntax = "$lhs `,` $rhs attr-dict"


class _IntVariadic(Op, traits=PURE | COMMUTATIVE):
    inputs: Sequence[Value] = operands(IntType())
    out: Result = result(IntType())
    syntax = "$inputs attr-dict"


class BitConstant(Op, name="smt.bv.constant", traits=PURE):
    """Constant bits."""

    value: Bits = prop(Bits)
    out: Result = result(like="value", via=lambda value: value.type)
    syntax = "qualified($value) attr-dict"

    def name_hints(self) -> Sequence[str]:
        return [f"c{self.value.value}_bv{self.value.type.width}"]


class BitNot(_BitUnary, name="smt.bv.not"):
    """Flips every bit."""


class BitNeg(_BitUnary, name="smt.bv.neg"):
    """The two's complement."""


class BitAnd(_BitBinary, name="smt.bv.and"):
    """The bits that both have."""


class BitOr(_BitBinary, name="smt.bv.or"):
    """The bits that either has."""


class BitXor(_BitBinary, name="smt.bv.xor"):
    """The bits that just one has."""


class BitAdd(_BitBinary, name="smt.bv.add"):
    """The sum."""


class BitMul(_BitBinary, name="smt.bv.mul"):
    """The product."""


class BitUdiv(_BitBinary, name="smt.bv.udiv"):
    """The unsigned quotient."""


class BitSdiv(_BitBinary, name="smt.bv.sdiv"):
    """The signed quotient."""


class BitUrem(_BitBinary, name="smt.bv.urem"):
    """The unsigned remainder."""


class BitSrem(_BitBinary, name="smt.bv.srem"):
    """The remainder, with the dividend's sign."""


class BitSmod(_BitBinary, name="smt.bv.smod"):
    """The remainder, with the divisor's sign."""


class BitShl(_BitBinary, name="smt.bv.shl"):
    """Shifts left."""


class BitLshr(_BitBinary, name="smt.bv.lshr"):
    """Shifts right, filling with zeros."""


class BitAshr(_BitBinary, name="smt.bv.ashr"):
    """Shifts right, filling with the sign."""


class BitCmp(Op, name="smt.bv.cmp", traits=PURE):
    """Compares, as signed or as unsigned."""

    pred: str = prop(BIT_PREDICATE)
    lhs: Value = operand(BitVectorType)
    rhs: Value = operand(like="lhs")
    out: Result = result(BoolType())
    syntax = "$pred $lhs `,` $rhs attr-dict `:` qualified(type($lhs))"


class Concat(Op, name="smt.bv.concat", traits=PURE):
    """The bits of the first above those of the second."""

    lhs: Value = operand(BitVectorType)
    rhs: Value = operand(BitVectorType)
    out: Result = result(like=("lhs", "rhs"), via=lambda high, low: BitVectorType(high.width + low.width))
    syntax = "$lhs `,` $rhs attr-dict `:` qualified(type($lhs)) `,` qualified(type($rhs))"


class Extract(Op, name="smt.bv.extract", traits=PURE):
    """Some consecutive bits."""

    low_bit: int = prop(I32, "lowBit")
    input: Value = operand(BitVectorType)
    out: Result = result(BitVectorType)
    syntax = "$input `from` $low_bit attr-dict `:` functional-type($input, $out)"

    def verify(self) -> None:
        if (end := self.low_bit + _width(self.out)) > _width(self.input):
            wanted = f"requires input width of at least {end}, but the input width is only {_width(self.input)}"
            raise self.error(
                f"range to be extracted is too big, expected range starting at index {self.low_bit} {wanted}"
            )


class Repeat(Op, name="smt.bv.repeat", traits=PURE):
    """The bits, several times over."""

    input: Value = operand(BitVectorType)
    out: Result = result(BitVectorType)

    @classmethod
    def parse(cls, p: Parser) -> Op:
        start, count = p.pos, p.integer()
        p.expect("times")
        use, attrs, type = p.operand(), p.attr_dict(), p.colon_type()
        if not isinstance(type, BitVectorType) or count < 1:
            raise p.error("expected a positive count of a bit-vector", start)
        return cls.create([p.resolve(use, type)], [BitVectorType(count * type.width)], attrs)

    def print(self, p: Printer) -> None:
        p.write(f" {_width(self.out) // _width(self.input)} times {p.name(self.input)}")
        p.attr_dict(self)
        p.write(f" : {self.input.type.text}")

    def verify(self) -> None:
        if _width(self.out) % _width(self.input):
            raise self.error("result bit-vector width must be a multiple of the input bit-vector width")


class BitsToInt(Op, name="smt.bv2int", traits=PURE):
    """The number that the bits are."""

    input: Value = operand(BitVectorType)
    out: Result = result(IntType())
    is_signed: bool = prop(FLAG)
    syntax = "$input (`signed` $is_signed^)? attr-dict `:` qualified(type($input))"


class IntToBits(Op, name="smt.int2bv", traits=PURE):
    """The low bits of a number."""

    input: Value = operand(IntType())
    out: Result = result(BitVectorType)
    syntax = "$input attr-dict `:` qualified(type($out))"


class IntConstant(Op, name="smt.int.constant", traits=PURE):
    """A constant integer."""

    value: IntegerAttr = prop(IntegerAttr)
    out: Result = result(IntType())
    syntax = f"{_INTEGER}($value) attr-dict"

    def name_hints(self) -> Sequence[str]:
        return [f"c{self.value.signed}"]


class IntAbs(Op, name="smt.int.abs", traits=PURE):
    """The magnitude."""

    input: Value = operand(IntType())
    out: Result = result(IntType())
    syntax = "$input attr-dict"


class IntAdd(_IntVariadic, name="smt.int.add"):
    """The sum."""


class IntMul(_IntVariadic, name="smt.int.mul"):
    """The product."""


class IntSub(_IntBinary, name="smt.int.sub"):
    """The difference."""


class IntDiv(_IntBinary, name="smt.int.div"):
    """The quotient that leaves no negative remainder."""


class IntMod(_IntBinary, name="smt.int.mod"):
    """That remainder."""


class IntCmp(Op, name="smt.int.cmp", traits=PURE):
    """Compares."""

    pred: str = prop(INT_PREDICATE)
    lhs: Value = operand(IntType())
    rhs: Value = operand(IntType())
    out: Result = result(BoolType())
    syntax = "$pred $lhs `,` $rhs attr-dict"


class Store(Op, name="smt.array.store", traits=PURE):
    """An array with one element replaced."""

    array: Value = operand(ArrayType)
    index: Value = operand(like="array", via=_DOMAIN)
    value: Value = operand(like="array", via=_RANGE)
    out: Result = result(like="array")
    syntax = "$array `[` $index `]` `,` $value attr-dict `:` qualified(type($array))"


class Select(Op, name="smt.array.select", traits=PURE):
    """One element."""

    array: Value = operand(ArrayType)
    index: Value = operand(like="array", via=_DOMAIN)
    out: Result = result(like="array", via=_RANGE)
    syntax = "$array `[` $index `]` attr-dict `:` qualified(type($array))"


class Broadcast(Op, name="smt.array.broadcast", traits=PURE):
    """An array whose elements are all the same."""

    value: Value = operand(like="out", via=_RANGE)
    out: Result = result(ArrayType)
    syntax = "$value attr-dict `:` qualified(type($out))"
