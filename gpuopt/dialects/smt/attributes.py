"""The attributes of the smt dialect."""

from __future__ import annotations

from gpuopt.dialects.smt.types import BitVectorType
from gpuopt.ir import Attribute, AttributeParser, DialectAttr, Enum, to_signed

_MOST_DIGITS = 3000
BIT_PREDICATE = Enum("slt sle sgt sge ult ule ugt uge", words="smt bit-vector comparison predicate")
INT_PREDICATE = Enum("lt le gt ge", words="smt comparison predicate for integers")


def parse_big_integer(p: AttributeParser) -> int:
    """One that need not fit in 64 bits."""
    sign = -1 if p.accept("-") else 1
    if p.kind != "INTEGER" or len(p.token) > _MOST_DIGITS:
        raise p.error(f"expected an integer of at most {_MOST_DIGITS} digits")
    digits = p.advance()
    return sign * int(digits, 16 if digits.startswith("0x") else 10)


class Bits(DialectAttr, name="smt.bv"):
    """`#smt.bv<5> : !smt.bv<8>`."""

    value: int  # signed
    type: BitVectorType

    @classmethod
    def parse(cls, p: AttributeParser) -> Attribute:
        p.expect("<")
        start, value = p.pos, parse_big_integer(p)
        p.expect(">")
        type = p.colon_type() if p.token == ":" else None
        if not isinstance(type, BitVectorType):
            raise p.error("explicit bit-vector type required", start)
        needed = value.bit_length() if value >= 0 else (~value).bit_length() + 1
        if needed > type.width:
            raise p.error(f"integer value out of range for given bit-vector type '{type}'", start)
        return cls(to_signed(value, type.width) if value.bit_length() == type.width else value, type)

    def spell(self) -> str:
        return f"#smt.bv<{self.value}> : {self.type.text}"
