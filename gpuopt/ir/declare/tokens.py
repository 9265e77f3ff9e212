"""The parser as the syntax of a type, an attribute or a property sees it: without values, blocks or regions."""

from __future__ import annotations

import builtins
from collections.abc import Callable
from typing import Any, Protocol, TypeVar

from gpuopt.ir.builtin.affine import AffineMap
from gpuopt.ir.builtin.types import FunctionType
from gpuopt.ir.diagnostics import CompileError
from gpuopt.ir.interned import Attribute, Type

T = TypeVar("T")


class AttributeParser(Protocol):
    """Reads tokens. A method raises a located error if what it reads is not there."""

    @property
    def token(self) -> str:
        """The next token's text; empty at the end."""

    @property
    def kind(self) -> str:
        """BARE_ID, PERCENT_ID, AT_ID, CARET_ID, HASH_ID, BANG_ID, STRING, INTEGER, FLOAT, END, or the punctuation."""

    @property
    def pos(self) -> int:
        """Where the next token starts."""

    def advance(self) -> str:
        """Pass the next token, and return it."""

    def accept(self, token: str) -> bool:
        """Pass this keyword or punctuation, if it is next."""

    def expect(self, token: str, context: str = "") -> None:
        """Pass this keyword or punctuation. `context` ends the error: ` between bounds`."""

    def error(self, message: str, pos: int | None = None) -> CompileError:
        """An error to raise at `pos` or the next token. In an op it begins `custom op 'name'`."""

    def wrong_token(self, message: str) -> CompileError:
        """An error to raise, worded as given, at the end of the last token."""

    def plain_error(self, message: str, pos: int | None = None) -> CompileError:
        """An error to raise, worded as given, at `pos` or the next token."""

    def seek(self, pos: int) -> None:
        """Go on reading at `pos`, which may be inside a token."""

    def at_keyword(self) -> bool: ...

    def at_type(self) -> bool: ...

    def at_attribute(self) -> bool: ...

    def keyword(self) -> str: ...

    def integer(self) -> int: ...

    def string(self) -> str: ...

    def symbol_name(self) -> str: ...

    def dimensions(self) -> tuple[int, ...]:
        """Sizes that each end in `x`, as in `4x?x`; there may be none."""

    def separated(self, item: Callable[[], T]) -> list[T]:
        """One or more items, between commas."""

    def delimited(self, opener: str, item: Callable[[], T], closer: str, context: str = "") -> list[T]:
        """Any number of items, between commas, in brackets."""

    def nested(self, reader: Callable[[Any], T]) -> T:
        """Call, with this parser, a reader that may come to call itself; within the limit on nesting."""

    def definitions(self, kind: builtins.type[Attribute]) -> dict[str, Any]:
        """Where a class of named types keeps what the names mean in this input."""

    def types(self) -> list[Type]:
        """One or more types, between commas."""

    def colon_type(self) -> Type: ...

    def function_type(self) -> FunctionType: ...

    def arrow_types(self) -> list[Type]:
        """`-> type` or `-> (types)`; none if no arrow is next."""

    def type(self) -> Type: ...

    def attribute(self, type: Type | None = None) -> Attribute:
        """With a `type`, a literal is of that type and no `: type` follows it."""

    def attr_dict(self, keyword: bool = False) -> dict[str, Attribute]:
        """`{...}`, or with `keyword` `attributes {...}`; empty if that is not next."""

    def affine_map(self) -> AffineMap:
        """`(d0)[s0] -> (d0 + s0)`, without the `affine_map<>` around it."""
