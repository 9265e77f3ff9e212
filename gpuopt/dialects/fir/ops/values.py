"""FIR's ops on values: literals, conversions, complex arithmetic, and the parts of aggregates."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects.arith import FASTMATH, FLOAT_PREDICATE
from gpuopt.dialects.fir.attributes import SIGNATURE
from gpuopt.dialects.fir.constraints import (
    ADDRESS_OR_ANY_BOX,
    ADDRESS_OR_DESCRIPTOR,
    COMPLEX,
    COMPOSITE,
    LOGICAL,
    SEQUENCE,
)
from gpuopt.dialects.fir.conversions import is_convertible
from gpuopt.dialects.fir.queries import entity_shape, has_dynamic_size
from gpuopt.dialects.fir.types.simple import CharacterType, TypeDescType
from gpuopt.ir import (
    COMMUTATIVE,
    PURE,
    SAME_TYPE,
    Attribute,
    DenseAttr,
    Directive,
    IntegerAttr,
    Op,
    Parser,
    Printer,
    Result,
    StringAttr,
    TensorType,
    Type,
    Value,
    i1,
    index,
    operand,
    prop,
    quote,
    result,
)
from gpuopt.ir.constraints import instance_of
from gpuopt.ir.properties import ARRAY, TYPE, PropKind


class _Nullary(Op, traits=PURE):
    """A value of any type that is undefined, or that has no bit set."""

    out: Result = result()
    syntax = "type($out) attr-dict"


class Undef(_Nullary, name="fir.undefined"): ...


class Zero(_Nullary, name="fir.zero_bits"): ...


class Absent(_Nullary, name="fir.absent"):
    """An OPTIONAL argument that is not given."""

    out: Result = result(ADDRESS_OR_ANY_BOX)


class AssumedSizeExtent(Op, name="fir.assumed_size_extent", traits=PURE):
    """The number that stands for the unknown last extent of an assumed-size array."""

    out: Result = result(index)
    syntax = "attr-dict `:` type($out)"


class TypeDesc(Op, name="fir.type_desc", traits=PURE):
    """The run-time description of a type."""

    in_type: Type = prop(TYPE)
    out: Result = result(like="in_type", via=TypeDescType)
    syntax = "$in_type attr-dict"


class StringLit(Op, name="fir.string_lit", traits=PURE):
    """`"abc"(3)`. Wide characters are a list of numbers. Text and size are not properties."""

    out: Result = result(instance_of(CharacterType, "FIR character type"))

    @classmethod
    def parse(cls, p: Parser) -> Op:
        text = p.attribute()
        p.expect("(")
        size = IntegerAttr(p.integer())
        p.expect(")")
        key = "value" if isinstance(text, StringAttr) else "xlist"
        type = p.colon_type()
        if isinstance(type, CharacterType):
            type = type.replace(length=size.value)
        return cls.create((), [type], {key: text, "size": size})

    def print(self, p: Printer) -> None:
        text, size = self.get_attr("value") or self.get_attr("xlist"), self.get_attr("size")
        assert text and size
        p.write(f" {text.text}({size.untyped_text}) : {self.out.type.text}")

    def verify(self) -> None:
        size = self.get_attr("size")
        if not isinstance(size, IntegerAttr) or size.value < 0:
            raise self.error("size must be non-negative")
        if "value" not in self.attrs and "xlist" not in self.attrs:
            raise self.error("requires attribute 'value' or 'xlist'")


class Convert(Op, name="fir.convert", traits=PURE):
    """A value as another type: a number is converted, and an address keeps its bits."""

    value: Value = operand()
    out: Result = result()
    syntax = f"$value {SIGNATURE}"

    def verify(self) -> None:
        if not is_convertible(self.value.type, self.out.type):
            raise self.error(f"invalid type conversion'{self.value.type}' / '{self.out.type}'")


class VolatileCast(Op, name="fir.volatile_cast", traits=PURE):
    """The same reference or box, marked as volatile or no longer so."""

    value: Value = operand(ADDRESS_OR_DESCRIPTOR)
    out: Result = result(ADDRESS_OR_DESCRIPTOR)
    syntax = f"$value {SIGNATURE}"

    def verify(self) -> None:
        old, new = self.value.type, self.out.type
        is_same = type(old) is type(new) and getattr(old, "element", None) is getattr(new, "element", None)
        if not is_same:
            raise self.error(f"types must be identical except for volatility '{old}' / '{new}'")


class NoReassoc(Op, name="fir.no_reassoc", traits=PURE | SAME_TYPE):
    """Parentheses, which arithmetic may not be moved across."""

    val: Value = operand()
    out: Result = result(like="val")
    syntax = "$val attr-dict `:` type($val)"


class _ComplexBinary(Op, traits=PURE | SAME_TYPE):
    """Arithmetic on two complex numbers."""

    lhs: Value = operand(COMPLEX)
    rhs: Value = operand(like="lhs")
    out: Result = result(like="lhs")
    fastmath: frozenset[str] = prop(FASTMATH, default="none")
    syntax = "$lhs `,` $rhs attr-dict `:` type($lhs)"


class Addc(_ComplexBinary, name="fir.addc", traits=COMMUTATIVE): ...


class Subc(_ComplexBinary, name="fir.subc"): ...


class Mulc(_ComplexBinary, name="fir.mulc", traits=COMMUTATIVE): ...


class Divc(_ComplexBinary, name="fir.divc"): ...


class Negc(Op, name="fir.negc", traits=PURE | SAME_TYPE):
    """Negates a complex number."""

    value: Value = operand(COMPLEX)
    out: Result = result(like="value")
    syntax = "$value attr-dict `:` type($value)"


class Cmpc(Op, name="fir.cmpc", traits=PURE):
    """Its `predicate` is that of `arith.cmpf`, but is not a property."""

    lhs: Value = operand(COMPLEX)
    rhs: Value = operand(like="lhs")
    out: Result = result(LOGICAL)
    fastmath: frozenset[str] = prop(FASTMATH, default="none")

    @classmethod
    def parse(cls, p: Parser) -> Op:
        predicate = FLOAT_PREDICATE.parse(p)
        p.expect(",")
        uses, attrs = p.operands(), p.attr_dict()
        return cls.create(p.resolve_all(uses, p.colon_type()), [i1], {**attrs, "predicate": predicate})

    def print(self, p: Printer) -> None:
        p.write(f" {quote(FLOAT_PREDICATE.decode(self.get_attr('predicate')))}, {p.names(self.operands)}")
        p.attr_dict(self, ("predicate",))
        p.write(f" : {self.lhs.type.text}")

    def verify(self) -> None:
        predicate = self.get_attr("predicate")
        if not (predicate and FLOAT_PREDICATE.holds(predicate)):
            raise self.error("requires a 'predicate' attribute like that of 'arith.cmpf'")


class ExtractValue(Op, name="fir.extract_value", traits=PURE):
    """One member of a record, tuple or array."""

    adt: Value = operand(COMPOSITE)
    coor: Sequence[Attribute] = prop(ARRAY)
    out: Result = result()
    syntax = f"$adt `,` $coor {SIGNATURE}"


class InsertValue(Op, name="fir.insert_value", traits=PURE):
    """A record, tuple or array with one member replaced."""

    adt: Value = operand(COMPOSITE)
    val: Value = operand()
    coor: Sequence[Attribute] = prop(ARRAY)
    out: Result = result(COMPOSITE)
    syntax = f"$adt `,` $val `,` $coor {SIGNATURE}"


def _parse_range(p: Parser) -> DenseAttr:
    p.expect("from")
    first = p.delimited("(", p.integer, ")")
    p.expect("to")
    start = p.pos
    last = p.delimited("(", p.integer, ")")
    if len(first) != len(last):
        raise p.error("expected as many upper bounds as lower bounds", start)
    bounds = [bound for pair in zip(first, last, strict=True) for bound in pair]
    return DenseAttr.of(TensorType((len(bounds),), index), bounds)


def _print_range(p: Printer, op: Op, coor: DenseAttr) -> None:
    bounds = list(map(str, coor.values()))
    p.write(f"from ({', '.join(bounds[::2])}) to ({', '.join(bounds[1::2])})")


class InsertOnRange(Op, name="fir.insert_on_range", traits=PURE):
    """Sets a run of elements. `coor` holds the first and last index in each dimension."""

    seq: Value = operand(SEQUENCE)
    val: Value = operand()
    coor: DenseAttr = prop(PropKind(DenseAttr, "index elements attribute", lambda attr: attr.type.element is index))
    out: Result = result(SEQUENCE)
    syntax = f"$seq `,` $val {Directive(_parse_range, _print_range)}($coor) {SIGNATURE}"

    def verify(self) -> None:
        if has_dynamic_size(self.seq.type):
            raise self.error("must have constant shape and size")
        if self.coor.type.size != 2 * len(entity_shape(self.seq.type)):
            raise self.error("has uneven number of values in ranges")
        bounds = list(self.coor.values())
        if min(bounds) < 0:
            raise self.error("negative range bound")
        first, last = bounds[::2], bounds[1::2]
        if first[::-1] > last[::-1]:  # the last dimension counts most
            raise self.error("empty range")
