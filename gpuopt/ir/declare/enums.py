"""Properties that are one keyword of a fixed set (a `str`), or several (a `frozenset[str]`).

MLIR stores an enum either as a dialect's attribute, `#gpu<dim x>`, or as a plain integer.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from gpuopt.ir.builtin.attributes import IntegerAttr
from gpuopt.ir.builtin.types import IntegerType, i64
from gpuopt.ir.declare.extensions import extend_dialect
from gpuopt.ir.declare.tokens import AttributeParser
from gpuopt.ir.interned import Attribute, dialect_symbol
from gpuopt.ir.lazy import Memo
from gpuopt.ir.properties import PropKind, read_attribute
from gpuopt.ir.strings import keyword_or_string, unquote


def numbered(cases: str) -> dict[str, int]:
    """Reads `A B C=8 D`: a case without a number follows the one before it."""
    numbers: dict[str, int] = {}
    number = -1
    for case in cases.split():
        name, _, given = case.partition("=")
        number = int(given, 0) if given else number + 1
        numbers[name] = number
    return numbers


class EnumAttr(Attribute):
    enum: Enum
    value: Any  # as the field shows it

    def spell(self) -> str:
        assert self.enum.name
        dialect, _, mnemonic = self.enum.name.partition(".")
        return dialect_symbol("#", dialect, mnemonic + self.enum.spell(self))


class Enum(PropKind):
    """One of `cases`: keywords numbered from 0, or a mapping to their numbers.

    With a `name` it is a dialect's attribute, `#name<case>`, or `#dialect<mnemonic case>` if not
    `bracketed`. Without one it is an integer of `type`. `title` names the set in errors.
    """

    def __init__(
        self,
        cases: str | Mapping[str, int],
        *,
        name: str | None = None,
        bracketed: bool = True,
        type: IntegerType = i64,
        words: str = "",
        title: str = "",
    ) -> None:
        self.numbers = dict(cases) if not isinstance(cases, str) else self._number(cases.split())
        self.name = name
        self.bracketed = bracketed
        self.type = type
        self.title = title or name or "the value"
        self.values = Memo(self.from_number)
        self._attributes = Memo(self._attribute)
        self._texts = Memo(self._text)
        allowed = ", ".join(map(str, self.numbers.values()))
        words = words or f"allowed {type.width}-bit signless integer cases: {allowed}"
        super().__init__(EnumAttr if name else IntegerAttr, words, self._is_member)
        if name:
            extend_dialect("#" + name, self)

    stores = PropKind.holds

    def _number(self, cases: list[str]) -> dict[str, int]:
        return {case: number for number, case in enumerate(cases)}

    def _is_member(self, attr: Any) -> bool:
        if self.name:
            return bool(attr.enum.name == self.name)
        return attr.type is self.type and self.values[attr.unsigned] is not None

    def to_number(self, value: Any) -> int:
        return self.numbers[value]

    def from_number(self, number: int) -> Any:
        return next((case for case, each in self.numbers.items() if each == number), None)

    def encode(self, value: Any) -> Attribute:
        return self._attributes[self.to_number(value)]

    def _attribute(self, number: int) -> Attribute:
        return EnumAttr(self, self.values[number]) if self.name else IntegerAttr(number, self.type)

    def decode(self, attr: Any) -> Any:
        return attr.value if self.name else self.values[attr.unsigned]

    def starts(self, p: AttributeParser) -> bool:
        if self.name and self.bracketed:
            return p.token == "<" or p.kind == "HASH_ID"
        return p.token in self.numbers or p.kind == "STRING"

    def parse(self, p: AttributeParser) -> Attribute:
        if not self.name:
            return self.encode(self.parse_value(p))
        return read_attribute(p, EnumAttr) if p.kind == "HASH_ID" else self.parse_body(p)

    def parse_body(self, p: AttributeParser) -> Attribute:
        if self.bracketed:
            p.expect("<")
        value = self.parse_value(p)
        if self.bracketed:
            p.expect(">")
        return self.encode(value)

    def parse_value(self, p: AttributeParser) -> Any:
        """Read the keywords alone."""
        return self._parse_case(p)

    def _parse_case(self, p: AttributeParser) -> str:
        case = p.token
        if case not in self.numbers and p.kind == "STRING":
            case = unquote(case)
        if case in self.numbers:
            p.advance()
            return case
        cases = ", ".join(self.numbers)
        if self.name:
            if not p.at_keyword() and p.kind != "STRING":
                raise p.error("expected valid keyword or string")
            raise p.error(f"expected {self.title} to be one of: {cases}")
        if p.kind == "STRING":
            raise p.error(f"invalid {self.title} attribute specification: {p.token}")
        wanted = "string or keyword containing one of the following enum values"
        raise p.error(f"expected {wanted} for attribute '{self.title}' [{cases}]")

    def value_text(self, value: Any) -> str:
        """The keywords alone."""
        return keyword_or_string(value)

    def spell(self, attr: Attribute) -> str:
        return self._texts[attr]

    def _text(self, attr: Attribute) -> str:
        text = self.value_text(self.decode(attr))
        if not self.name:
            return text
        return f"<{text}>" if self.bracketed else " " + text  # hence the two spaces in `gpu.thread_id  x`


class Flags(Enum):
    """Any of `cases`: keywords for bits 0, 1..., or a mapping to masks.

    A case whose mask is 0 spells the empty set, and one with several bits stands for them all.
    The field's value holds single bits only. A constructor also takes one case as a `str`.
    """

    def __init__(self, cases: str | Mapping[str, int], *, separator: str = ", ", **options: Any) -> None:
        super().__init__(cases, **options)
        self.separator, self.separator_token = separator, separator.strip()

    def _number(self, cases: list[str]) -> dict[str, int]:
        return {"none": 0} | {case: 1 << bit for bit, case in enumerate(cases)}

    def to_number(self, value: str | Iterable[str]) -> int:
        number = 0
        for case in [value] if isinstance(value, str) else value:
            number |= self.numbers[case]
        return number

    def from_number(self, number: int) -> frozenset[str] | None:
        bits = frozenset([case for case, mask in self.numbers.items() if mask.bit_count() == 1 and mask & number])
        return bits if self.to_number(bits) == number else None

    def parse_value(self, p: AttributeParser) -> list[str]:
        cases = [self._parse_case(p)]
        while p.accept(self.separator_token):
            cases.append(self._parse_case(p))
        return cases

    def value_text(self, value: str | Iterable[str]) -> str:
        number = self.to_number(value)
        if not number:
            return next((case for case, mask in self.numbers.items() if not mask), "")
        cases = []
        groups_first = sorted(self.numbers.items(), key=lambda item: item[1].bit_count() == 1)
        for case, mask in groups_first:
            if mask and number & mask == mask:
                cases.append(case)
                number &= ~mask
        return self.separator.join(cases)
