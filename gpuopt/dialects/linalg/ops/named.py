"""The base of the named ops, whose maps and body follow from their name, and those that work element by element."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cache
from typing import ClassVar, Self, TypeVar

from gpuopt.dialects.linalg.attributes import AFFINE_MAPS, ELEMENTWISE_KIND, MEMOIZED_MAPS, TYPE_FN, UNARY
from gpuopt.dialects.linalg.bodies import BODIES, body_for
from gpuopt.dialects.linalg.indexing import Maps, identity, operand_shape, payload_type
from gpuopt.dialects.linalg.ops.structured import Variadic, result_types_for
from gpuopt.dialects.linalg.syntax import SEGMENTS, operands_text, parse_operands, result_types_text, segment_sizes
from gpuopt.ir import AffineMap, ArrayAttr, Attribute, Decline, Op, Parser, Printer, Region, Type, Value, prop

_HIDDEN = SEGMENTS, MEMOIZED_MAPS, "indexing_maps", "kind"
_UNSIGNED = TYPE_FN.encode("cast_unsigned")


class Named(Variadic):
    """Its body is not shown in custom form, but is there like that of any structured op."""

    computes: ClassVar[str]  # a key of `BODIES`

    @property
    def function(self) -> str:
        """What the body computes: a key of `BODIES`."""
        return self.computes

    @classmethod
    def build(
        cls, inputs: Sequence[Value], inits: Sequence[Value], attrs: Mapping[str, Attribute | None] | None = None
    ) -> Self:
        """Raises `Decline` if the op is not defined on these element types."""
        op = cls._without_body(inputs, inits, result_types_for(inits), attrs or {})
        op.complete()
        return op

    @classmethod
    def _without_body(
        cls,
        inputs: Sequence[Value],
        inits: Sequence[Value],
        types: Sequence[Type],
        attrs: Mapping[str, Attribute | None],
    ) -> Self:
        sizes = segment_sizes[len(inputs), len(inits)]
        return cls.create([*inputs, *inits], types, {**attrs, SEGMENTS: sizes}, [Region()])

    def complete(self) -> None:
        """Give a new op what follows from its name and operands."""
        types = tuple([payload_type(value.type) for value in self.operands])
        self.set_regions([body_for(self.function, types, self.get_attr("cast") is _UNSIGNED)])

    @classmethod
    def parse_prefix(cls, p: Parser) -> dict[str, Attribute]:
        """The properties that have a syntax of their own, right after the name."""
        return {}

    def prefix_text(self) -> str:
        return ""

    @classmethod
    def parse(cls, p: Parser) -> Op:
        attrs = cls.parse_prefix(p)
        start = p.pos
        inputs, inits = parse_operands(p, cls, attrs)
        attrs.update(p.attr_dict())
        op = cls._without_body(inputs, inits, p.arrow_types(), attrs)
        wanted, given = BODIES[op.function][0] + 1, len(op.operands)
        if given != wanted:
            raise p.error(f"[parseNamedStructuredOpRegion] ods-gen generated region expects {wanted} args, got {given}")
        try:
            op.complete()
        except Decline as reason:
            raise p.error(str(reason), start) from None
        return op

    def print(self, p: Printer) -> None:
        p.write(self.prefix_text())
        p.attr_dict(self, [key for key in _HIDDEN if key in self.declaration.slots or key == MEMOIZED_MAPS])
        p.write(operands_text(p, self.ins, self.outputs) + result_types_text(self))

    def verify(self) -> None:
        inputs = BODIES[self.function][0]
        if self.segment_sizes != (inputs, 1):
            raise self.plain_error(f"expected op with {inputs} input{'s' if inputs > 1 else ''} and 1 output")


AnyNamed = TypeVar("AnyNamed", bound=Named)


def declare(base: type[AnyNamed], name: str, doc: str, **facts: object) -> type[AnyNamed]:
    """The class for one row of a table."""
    title = name.title().replace("_", "")
    return type(title, (base,), {"__module__": base.__module__, "__doc__": doc, **facts}, name=f"linalg.{name}")


def parse_maps(p: Parser) -> dict[str, Attribute]:
    """`indexing_maps = [...]`, if that is next."""
    if not p.accept("indexing_maps"):
        return {}
    p.expect("=")
    start, maps = p.pos, p.attribute()
    if not isinstance(maps, ArrayAttr):
        raise p.error("invalid kind of attribute specified", start)
    if not AFFINE_MAPS.members[maps]:
        raise p.error("element of indexing_maps array is not an affine_map")
    return {"indexing_maps": maps}


@cache
def _pointwise_maps(types: tuple[Type, ...]) -> Maps:
    rank = len(operand_shape(types[-1]))
    return tuple([identity(rank) if operand_shape(type) else AffineMap(rank, 0, ()) for type in types])


class Pointwise(Named):
    """Has a parallel loop for each dimension of its init. An operand of no rank is the same in all iterations."""

    @property
    def indexing_maps(self) -> Maps:
        return _pointwise_maps(self.operand_types)

    @property
    def iterator_types(self) -> tuple[str, ...]:
        return ("parallel",) * len(operand_shape(self.operands[-1].type))


class Fill(Pointwise, name="linalg.fill"):
    """Sets every element to one value."""

    computes = "fill"

    @property
    def value(self) -> Value:
        return self.operands[0]

    def verify(self) -> None:
        super().verify()
        given, wanted = self.value.type, payload_type(self.operands[1].type)
        if payload_type(given) is not given:
            raise self.plain_error("expected op with scalar input")
        if given is not wanted:
            raise self.error(f"expected fill value type ('{given}') to match output element type ('{wanted}')")


class Copy(Pointwise, name="linalg.copy"):
    """Copies each element, converted to the type of the init."""

    cast: str = prop(TYPE_FN, optional=True, default="cast_signed")
    computes = "copy"


class Elementwise(Pointwise, name="linalg.elementwise"):
    """Applies the function `kind` to operands that its maps may transpose or broadcast."""

    kind: str = prop(ELEMENTWISE_KIND)
    maps: Maps | None = prop(AFFINE_MAPS, "indexing_maps", optional=True)

    @property
    def function(self) -> str:
        return self.kind

    @property
    def default_maps(self) -> Maps:
        return (identity(len(self.iterator_types)),) * len(self.operands)

    @property
    def indexing_maps(self) -> Maps:
        return self.maps or ()

    def complete(self) -> None:
        super().complete()
        self.maps = self.maps or self.default_maps

    @classmethod
    def parse_prefix(cls, p: Parser) -> dict[str, Attribute]:
        p.expect("kind")
        p.expect("=")
        kind = p.attribute()
        if not ELEMENTWISE_KIND.members[kind]:
            raise p.error("expected ElementwiseKind attribute")
        return {"kind": kind, **parse_maps(p)}

    def prefix_text(self) -> str:
        text = f" kind={ELEMENTWISE_KIND.encode(self.kind).text}"
        is_default = self.indexing_maps == self.default_maps
        return text if is_default else f"{text} indexing_maps = {ArrayAttr(self.indexing_maps).text}"


_FUNCTIONS = f"{UNARY} add sub mul div div_unsigned max_signed min_signed powf select"
# By what they compute, which is also the `kind` of the same `linalg.elementwise`.
POINTWISE = {
    function: declare(
        Pointwise, function.removesuffix("_signed"), f"Computes `{function}` element by element.", computes=function
    )
    for function in _FUNCTIONS.split()
}
DECLARED = list(POINTWISE.values())
