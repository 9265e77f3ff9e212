"""A cursor over tokens, with the small reads and the errors that all syntax is made of."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import TypeVar

from gpuopt.ir.diagnostics import CompileError
from gpuopt.ir.locations import Source
from gpuopt.ir.strings import unquote
from gpuopt.parser.tables import TOKENS

T = TypeVar("T")

_PUNCTUATION = ["->", "::", "...", "{-#", "#-}", *"-+*=<>()[]{}:,?|/"]
# One group, and the commonest first: the regular expression is much of the cost of a token.
_COMMENTS = r"(?://.*+[ \t\r\n]*+)++"
_PATTERNS = [r"[(),=<>\[\]}]", *TOKENS.values(), _COMMENTS, *map(re.escape, _PUNCTUATION[:5]), r"\Z", "."]
_next_token = re.compile(rf"[ \t\r\n]*+({'|'.join(_PATTERNS)})").match
_SIGILS = {"%": "PERCENT_ID", "^": "CARET_ID", "#": "HASH_ID", "!": "BANG_ID", "@": "AT_ID", '"': "STRING"}
_KIND_OF_TOKEN = {"": "END", **{each: each for each in _PUNCTUATION}, **dict.fromkeys(_SIGILS, "ERROR")}
_KIND_BY_START = {**_SIGILS, **{chr(code): "BARE_ID" for code in range(128) if chr(code).isidentifier()}}

_BAD_STARTS = {
    "%": "invalid SSA name",
    "^": "invalid block name",
    "#": "invalid attribute name",
    "!": "invalid type identifier",
    ".": "expected three consecutive dots for an ellipsis",
}
_MAX_DIGITS = 4000  # Python converts longer decimals in quadratic time


class Lexer:
    """`token` is always the next token, and `last_end` is where the one before it ended."""

    __slots__ = ("end", "kind", "last_end", "op_name", "op_start", "pos", "source", "text", "token")

    def __init__(self, source: Source) -> None:
        self.source = source
        self.text = source.text
        self.op_name: str | None = None  # of the custom op being read
        self.op_start = 0
        self.token = self.kind = ""
        self.pos = self.end = self.last_end = 0
        self.seek(0)

    def seek(self, pos: int) -> None:
        match: re.Match[str] = _next_token(self.text, pos)  # type: ignore[assignment]
        token = self.token = match[1]
        self.last_end = pos
        self.pos, self.end = match.span(1)
        self.kind = _KIND_OF_TOKEN.get(token) or _KIND_BY_START.get(token[0]) or self._rare_kind()

    def _rare_kind(self) -> str:
        if self.token[:2] == "//":
            last_end = self.last_end
            self.seek(self.end)
            self.last_end = last_end
            return self.kind
        return "ERROR" if self.token[0] not in "0123456789" else "FLOAT" if "." in self.token else "INTEGER"

    def advance(self) -> str:
        passed = self.token
        self.seek(self.end)
        return passed

    def accept(self, token: str) -> bool:
        if self.token != token:
            return False
        self.seek(self.end)
        return True

    def expect(self, token: str, context: str = "") -> None:
        if self.token == token:
            self.seek(self.end)
        elif token[0].isalpha() or token[0] == "_":
            raise self.error(f"expected '{token}'{context}")
        else:
            raise self.wrong_token(f"expected '{token}'{context}")

    def at_keyword(self) -> bool:
        return self.kind == "BARE_ID"

    def keyword(self) -> str:
        if self.kind != "BARE_ID":
            raise self.error("expected valid keyword")
        return self.advance()

    def integer(self) -> int:
        if self.token in ("true", "false"):
            return int(self.advance() == "true")
        negative = self.accept("-")
        if self.kind != "INTEGER":
            raise self.wrong_token("expected integer value") if negative else self.error("expected integer value")
        start = self.pos
        value = self.integer_value(self.advance(), start)
        if value >> 64:
            raise self.error("integer value too large", start)
        return -value if negative else value

    def integer_value(self, token: str, pos: int) -> int:
        if "x" in token:
            return int(token, 16)
        if len(token) > _MAX_DIGITS:
            raise self.plain_error(f"a decimal integer may have {_MAX_DIGITS} digits at most; use hex", pos)
        return int(token)

    def string(self) -> str:
        if self.kind != "STRING":
            raise self.error("expected string")
        return unquote(self.advance())

    def symbol_name(self) -> str:
        if self.kind != "AT_ID":
            raise self.error("expected valid '@'-identifier for symbol name")
        return symbol_value(self.advance())

    def separated(self, item: Callable[[], T]) -> list[T]:
        items = [item()]
        while self.token == ",":
            self.seek(self.end)
            items.append(item())
        return items

    def delimited(self, opener: str, item: Callable[[], T], closer: str, context: str = "") -> list[T]:
        self.expect(opener, context)
        items = [] if self.token == closer else self.separated(item)
        self.expect(closer, context)
        return items

    def error(self, message: str, pos: int | None = None) -> CompileError:
        return self.plain_error(f"custom op '{self.op_name}' {message}" if self.op_name else message, pos)

    def plain_error(self, message: str, pos: int | None = None) -> CompileError:
        if self.kind == "ERROR":
            message, pos = self._bad_token()
        return CompileError(message, self.source.base + (self.pos if pos is None else pos))

    def wrong_token(self, message: str) -> CompileError:
        return self.plain_error(message, self.last_end or self.pos)

    def _bad_token(self) -> tuple[str, int]:
        """What is wrong with text that is no token, and where."""
        char, pos = self.token, self.pos
        if char == "@" and self.text[pos + 1 : pos + 2] != '"':
            return "@ identifier expected to start with letter or '_'", pos + 1
        if char in '@"':
            good = re.compile(TOKENS["STRING"][:-1]).match(self.text, pos + (char == "@"))
            assert good
            if self.text[good.end() : good.end() + 1] == "\\":
                return "unknown escape in string literal", good.end()
            return "expected '\"' in string literal", good.end()
        if char in _BAD_STARTS:
            return _BAD_STARTS[char], pos + (char == ".")
        return "unexpected character" + _describe_character(char), pos


def _describe_character(char: str) -> str:
    if char.isascii() and char.isprintable():
        return ""
    if "\udc80" <= char <= "\udcff":
        return f": the byte 0x{ord(char) - 0xDC00:02X} is not UTF-8"
    import unicodedata

    name = unicodedata.name(char, "")
    plain = (
        "'\"'"
        if "QUOTATION" in name
        else "space"
        if char.isspace()
        else "'-'"
        if "DASH" in name or "MINUS" in name
        else ""
    )
    return f" U+{ord(char):04X}{name and f' ({name})'}{plain and f'; use a plain {plain}'}"


def symbol_value(token: str) -> str:
    return unquote(token[1:]) if token[1] == '"' else token[1:]
