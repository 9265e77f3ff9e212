"""Resolves the marks in printed text: aliases, distinct numbers, elided elements and resources.

mlir-opt numbers aliases in the order of a first visit to the IR, which is nearly the order of the
text. Where it is not, the printer writes marks that only visit and marks that only print:

| Mark | Visits | Prints |
|---|---|---|
| u | yes | the alias, or the attribute |
| n | yes | the alias, or a location without `loc()` |
| U, N | no | as u and n |
| t | no | elements, without their type |
| v | yes | nothing |
| d | yes, and the alias may be defined after the IR | nothing |
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping

from gpuopt.ir.builtin.attributes import DistinctAttr
from gpuopt.ir.builtin.elements import DenseResourceAttr, ElementsAttr, Resource
from gpuopt.ir.interned import MARK, MARKED, Attribute, Type
from gpuopt.ir.locations import LocationAttr
from gpuopt.ir.strings import keyword_or_string


def unvisited(text: str) -> str:
    """`text`, with marks that print but do not visit."""
    if MARK not in text:
        return text
    pieces = text.split(MARK)
    pieces[1::2] = [mark[0].upper() + mark[1:] if mark[0] in "un" else mark for mark in pieces[1::2]]
    return MARK.join(pieces)


def visits(text: str, kind: str = "v") -> str:
    """Marks that visit what `text` would, and print nothing."""
    return "".join([f"{MARK}{kind}{mark[1:]}{MARK}" for mark in text.split(MARK)[1::2] if mark[0] in "un"])


class Resolver:
    def __init__(self, use_aliases: bool, elide_above: int | None) -> None:
        self.use_aliases = use_aliases
        self.elide_above = elide_above
        self.depths: dict[Attribute, int] = {}  # in order of first visit
        self.needed_early: set[Attribute] = set()
        self.names: dict[Attribute, str] = {}
        self.texts: dict[str, str] = {}
        self.distinct: dict[Attribute, int] = {}
        self.resources: dict[Resource, None] = {}

    def resolve(self, text: str) -> str:
        """The IR with its alias definitions before and after it."""
        if MARK not in text:
            return text
        if self.use_aliases:
            for mark in dict.fromkeys(text.split(MARK)[1::2]):
                if mark[0] in "unvd":
                    self._visit(MARKED[int(mark[1:])], early=mark[0] != "d")
        aliased = [attr for attr in self.depths if attr.alias and not self._is_elided(attr)]
        aliased.sort(key=lambda attr: (self.depths[attr], not isinstance(attr, Type), attr.alias))
        counts = Counter[str]()
        for attr in aliased:
            name = ("!" if isinstance(attr, Type) else "#") + str(attr.alias)
            self.names[attr] = f"{name}{counts[name] or ''}"
            counts[name] += 1
        before = [self._definition(attr) for attr in aliased if attr in self.needed_early]
        body = self._expand(text)
        return "".join([*before, body, *[self._definition(a) for a in aliased if a not in self.needed_early]])

    def _visit(self, attr: Attribute, early: bool) -> int:
        """Returns how many aliases deep the attribute is."""
        if attr not in self.depths or (early and attr not in self.needed_early):
            self.depths[attr] = 0
            if early:
                self.needed_early.add(attr)
            inner = attr.type.text if isinstance(attr, ElementsAttr) else attr.spell()
            depths = [self._visit(MARKED[int(mark[1:])], early) for mark in inner.split(MARK)[1::2]]
            self.depths[attr] = max(depths, default=0) + bool(attr.alias)
        return self.depths[attr]

    def _definition(self, attr: Attribute) -> str:
        return f"{self.names[attr]} = {self._spell(attr)}\n"

    def _expand(self, text: str) -> str:
        if MARK not in text:
            return text
        pieces = text.split(MARK)
        texts = self.texts
        pieces[1::2] = [texts[mark] if mark in texts else self._text_of(mark) for mark in pieces[1::2]]
        return "".join(pieces)

    def _text_of(self, mark: str) -> str:
        attr = MARKED[int(mark[1:])]
        if mark[0] in "vd":
            text = ""
        elif mark[0] == "t" and isinstance(attr, ElementsAttr):
            text = self._spell(attr).removesuffix(self._expand(f" : {attr.type.text}"))
        elif attr in self.names:
            text = self.names[attr]
        elif mark[0] in "nN" and isinstance(attr, LocationAttr):
            text = self._expand(attr.body())
        else:
            text = self._spell(attr)
        self.texts[mark] = text
        return text

    def _is_elided(self, attr: Attribute) -> bool:
        if self.elide_above is None or isinstance(attr, DenseResourceAttr):
            return False
        return isinstance(attr, ElementsAttr) and attr.type.size > self.elide_above

    def _spell(self, attr: Attribute) -> str:
        if isinstance(attr, DistinctAttr):
            return self._expand(attr.spell(self.distinct.setdefault(attr, len(self.distinct))))
        if isinstance(attr, DenseResourceAttr):
            self.resources[attr.resource] = None
        elif isinstance(attr, ElementsAttr) and self._is_elided(attr):
            return self._expand(f"dense_resource<__elided__> : {attr.type.text}")
        return self._expand(attr.spell())

    def metadata(self, external: Mapping[str, Mapping[str, str]]) -> str:
        """The `{-# #-}` section: the blobs of the resources that were printed, and `external`."""
        blobs = {
            each.name: f'"0x{(each.alignment.to_bytes(4, "little") + each.data).hex().upper()}"'
            for each in self.resources
            if each.data is not None
        }
        sections = {"dialect_resources": {"builtin": blobs}, "external_resources": external}
        text = _nested(sections, "  ")
        return f"\n{{-#\n{text}\n#-}}\n" if text else ""


def _nested(entries: Mapping[str, object], indent: str) -> str:
    lines = []
    for key, value in entries.items():
        if not isinstance(value, Mapping):
            lines.append(f"{indent}{keyword_or_string(key)}: {value}")
        elif inner := _nested(value, indent + "  "):
            lines.append(f"{indent}{keyword_or_string(key)}: {{\n{inner}\n{indent}}}")
    return ",\n".join(lines)
