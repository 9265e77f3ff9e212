"""What depends on the whole output: aliases, the numbers of distinct attributes, elided elements and resources.

Aliases are numbered in the order of a walk of the IR, which for mlir-opt is the order in which each op's syntax
asks for its types and attributes. So the walk is a first printing, which *visits* all that it asks the text of.
If that meets nothing that has an alias, its text is the output. Otherwise the IR is printed again, with their names.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping

from gpuopt.ir.builtin.attributes import DistinctAttr
from gpuopt.ir.builtin.elements import DenseResourceAttr, ElementsAttr, Resource
from gpuopt.ir.interned import Attribute, Spelling, Type
from gpuopt.ir.locations import LocationAttr
from gpuopt.ir.strings import keyword_or_string

_NOT_NAMED_YET = "#alias"
_ELIDED = "dense_resource<__elided__>"
_BLOB_PIECE = 1 << 15  # bytes, whose digits stay in the processor's cache


class Output(Spelling):
    def __init__(self, use_aliases: bool, elide_above: int | None) -> None:
        Spelling.__init__(self)
        self.elide_above = elide_above
        self.distinct: dict[Attribute, int] = {}
        self.resources: dict[Resource, None] = {}
        self.names: dict[Attribute, str] = {}
        # The state of the walk.
        self.is_visiting = use_aliases
        self.is_early = True  # whether what is visited now must be defined before the IR
        self.depths: dict[Attribute, int] = {}  # how far each is above its deepest alias, in order of first visit
        self.deepest = 0  # among the parts of what is being spelled
        self.aliased: dict[Attribute, str] = {}
        self.needed_early: set[Attribute] = set()

    def printed(self, pages_of_ir: Callable[[], list[str]]) -> list[str]:
        """The IR, with its alias definitions before and after it."""
        with self:
            pages = pages_of_ir()
            self.is_visiting = False
            if not self.aliased:
                return pages
            self.texts, self.distinct, self.resources = {}, {}, {}
            self._name_aliases()
            pages = [self._definition(attr) for attr in self.names if attr in self.needed_early]
            pages += pages_of_ir()
            return pages + [self._definition(attr) for attr in self.names if attr not in self.needed_early]

    def _name_aliases(self) -> None:
        groups: dict[tuple[int, bool, str], list[Attribute]] = {}
        for attr, depth in self.depths.items():
            if attr in self.aliased:
                groups.setdefault((depth, not isinstance(attr, Type), self.aliased[attr]), []).append(attr)
        counts: dict[str, int] = {}
        for key in sorted(groups):
            _, is_attribute, alias = key
            name = ("#" if is_attribute else "!") + alias
            number = counts.get(name, 0)
            for attr in groups[key]:
                self.names[attr] = f"{name}{number}" if number else name
                number += 1
            counts[name] = number

    def _definition(self, attr: Attribute) -> str:
        return f"{self.names[attr]} = {self._spell(attr)}\n"

    def visit(self, attr: Attribute, is_early: bool = True) -> None:
        if self.is_visiting:
            self.is_early = is_early
            attr.as_text()
            self.is_early = True

    def unvisited(self, attr: Attribute) -> str:
        """Its text, where mlir-opt's walk does not look."""
        if attr.known_text is not None:
            return attr.known_text
        was_visiting, self.is_visiting = self.is_visiting, False
        text = self.text_of(attr)
        self.is_visiting = was_visiting
        return text

    def text_of(self, attr: Attribute) -> str:
        text = self.names.get(attr) or self.texts.get(attr)
        is_new = self.is_visiting and (attr not in self.depths or (self.is_early and attr not in self.needed_early))
        if text is None or is_new:
            consulted = self.consulted
            text = self._visited_text(attr) if is_new else self._spell(attr)
            if self.consulted == consulted and not attr.is_contextual:
                attr.known_text = text
                return text
            self.texts[attr] = text = _NOT_NAMED_YET if attr in self.aliased else text
        self.consulted += 1
        if self.is_visiting:
            self.deepest = max(self.deepest, self.depths[attr])
        return text

    def _visited_text(self, attr: Attribute) -> str:
        outer, self.deepest = self.deepest, 0
        self.depths[attr] = 0
        if self.is_early:
            self.needed_early.add(attr)
        text, alias = self._spell(attr), attr.alias
        if alias is not None:
            self.aliased[attr] = alias
        if alias is not None or self.deepest:  # what lies between two aliases is a level too
            self.deepest += 1
        self.depths[attr], self.deepest = self.deepest, outer
        return text

    def nested_text_of(self, location: LocationAttr) -> str:
        if self.is_visiting or location in self.aliased:
            return self.text_of(location)
        self.consulted += 1
        return location.body()

    def bare_text_of(self, elements: ElementsAttr) -> str:
        self.consulted += 1
        if isinstance(elements, DenseResourceAttr):
            self.resources[elements.resource] = None
        elif self.elide_above is not None and elements.type.size > self.elide_above:
            return _ELIDED
        return self.elements_text(elements)

    def elements_text(self, elements: ElementsAttr) -> str:
        return elements.untyped_text

    def location_text(self, location: LocationAttr) -> str:
        return location.spell()

    def trailing_location(self, location: LocationAttr) -> str:
        """What follows an op."""
        return f"loc({self.nested_text_of(location)})"

    def _spell(self, attr: Attribute) -> str:
        if isinstance(attr, LocationAttr):
            return self.location_text(attr)
        if isinstance(attr, DistinctAttr):
            return attr.spell(self.distinct.setdefault(attr, len(self.distinct)))
        if isinstance(attr, ElementsAttr) and attr.is_contextual:
            return f"{self.bare_text_of(attr)} : {attr.type.text}"
        return attr.spell()

    def metadata(self, external: Mapping[str, Mapping[str, str]]) -> list[str]:
        """The `{-# #-}` section: the blobs of the resources that were printed, and `external`.

        It comes in pieces, as it may be most of a model's text, which should be joined only once.
        """
        blobs = {each.name: each for each in self.resources if each.data is not None}
        pieces = _nested({"dialect_resources": {"builtin": blobs}, "external_resources": external}, "  ")
        return ["\n{-#\n", *pieces, "\n#-}\n"] if pieces else []


def _blob(resource: Resource) -> list[str]:
    data = memoryview(resource.data or b"")
    parts = [data[start : start + _BLOB_PIECE] for start in range(0, len(data), _BLOB_PIECE)]
    return ['"0x', resource.alignment.to_bytes(4, "little").hex().upper(), *[part.hex().upper() for part in parts], '"']


def _nested(entries: Mapping[str, object], indent: str) -> list[str]:
    pieces: list[str] = []
    for key, value in entries.items():
        if not isinstance(value, Mapping):
            entry = _blob(value) if isinstance(value, Resource) else [str(value)]
        elif inner := _nested(value, indent + "  "):
            entry = ["{\n", *inner, f"\n{indent}}}"]
        else:
            continue
        pieces += [",\n" if pieces else "", f"{indent}{keyword_or_string(key)}: ", *entry]
    return pieces
