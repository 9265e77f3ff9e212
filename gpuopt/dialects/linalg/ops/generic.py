"""`linalg.generic`, the structured op that spells everything out."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

from gpuopt.dialects.linalg.attributes import AFFINE_MAPS, ITERATOR_TYPE, ITERATOR_TYPES
from gpuopt.dialects.linalg.indexing import Maps
from gpuopt.dialects.linalg.ops.structured import Variadic, empty_body, result_types_for
from gpuopt.dialects.linalg.syntax import (
    SEGMENTS,
    operands_text,
    parse_dictionary,
    parse_operands,
    result_types_text,
    segment_sizes,
)
from gpuopt.interfaces.names import NamesArguments
from gpuopt.ir import NO_ATTRS, AffineMap, ArrayAttr, Attribute, Op, Parser, Printer, Region, StringAttr, Value, prop
from gpuopt.ir.builtin.attributes import attr_dict_text, entries_text
from gpuopt.ir.properties import STRING


class Generic(Variadic, NamesArguments, name="linalg.generic"):
    """A nest of loops, with its indexing maps, the kind of each loop, and its body."""

    maps: Maps = prop(AFFINE_MAPS, "indexing_maps")
    iterators: tuple[str, ...] = prop(ITERATOR_TYPES, "iterator_types")
    doc: str | None = prop(STRING, optional=True)
    library_call: str | None = prop(STRING, optional=True)

    @classmethod
    def build(
        cls,
        inputs: Sequence[Value],
        inits: Sequence[Value],
        maps: Sequence[AffineMap],
        iterators: Sequence[str],
        body: Region | None = None,
    ) -> Generic:
        """Without a `body` it gets a block that has its arguments and no ops."""
        body = body or Region(empty_body([*inputs, *inits]))
        return cls(inputs, inits, result_types_for(inits), body, tuple(maps), tuple(iterators))

    @property
    def indexing_maps(self) -> Maps:
        return self.maps

    @property
    def iterator_types(self) -> tuple[str, ...]:
        return self.iterators

    @property
    def annotations(self) -> dict[str, Attribute | None]:
        """The attributes that say nothing of its loops, and so pass to an op that takes its place."""
        return {**self.discardable_attrs, "doc": self.get_attr("doc"), "library_call": self.get_attr("library_call")}

    def argument_hints(self) -> Sequence[str]:
        inputs, inits = self.segment_sizes
        return ["in"] * inputs + ["out"] * inits

    @classmethod
    def parse(cls, p: Parser) -> Op:
        start, attrs = p.pos, parse_dictionary(p)
        words = attrs.get("iterator_types")
        if not isinstance(words, ArrayAttr):
            raise p.error('expected "iterator_types" array attribute', start)
        iterators = _from_words(words)
        if isinstance(iterators, str):
            raise p.error(f"unexpected iterator_type ({iterators})")
        attrs["iterator_types"] = iterators
        inputs, inits = parse_operands(p, cls, attrs)
        if p.accept("attrs"):
            p.expect("=")
            attrs.update(p.attr_dict())
        attrs[SEGMENTS] = segment_sizes[len(inputs), len(inits)]
        body = p.region()
        return cls.create(inputs + inits, p.arrow_types(), attrs, [body])

    def print(self, p: Printer) -> None:
        entries = [
            (key, _as_words(attr) if key == "iterator_types" else attr)
            for key in ("doc", "indexing_maps", "iterator_types", "library_call")
            if (attr := self.get_attr(key)) is not None
        ]
        text = f" {entries_text(entries)}{operands_text(p, self.ins, self.outputs)}"
        if self.discardable is not NO_ATTRS:
            text += f" attrs = {attr_dict_text(self.discardable.items, False)}"  # mlir-opt prints two spaces here
        p.write(text + " ")
        p.region(self.region)
        p.write(result_types_text(self))


@cache
def _from_words(words: ArrayAttr) -> Attribute | str:
    """The custom form has strings for the iterator types. Gives the first that is none, if there is one."""
    names = [word.value if isinstance(word, StringAttr) else word.text for word in words.items]
    wrong = [name for name in names if name not in ITERATOR_TYPE.numbers]
    return wrong[0] if wrong else ITERATOR_TYPES.encode(names)


@cache
def _as_words(iterators: Attribute) -> Attribute:
    return ArrayAttr(tuple(map(StringAttr, ITERATOR_TYPES.decode(iterators))))
