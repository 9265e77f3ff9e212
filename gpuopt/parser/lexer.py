# cython: nonecheck=False, c_string_encoding=ascii
"""A cursor over tokens, with the small reads and the errors that all syntax is made of.

Nothing here goes through a compiled object that could be None, so that check is off.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import TypeVar

from gpuopt.ir.diagnostics import CompileError
from gpuopt.ir.locations import Source
from gpuopt.ir.strings import unquote
from gpuopt.parser.terminals import (
    ARROW,
    AT_ID,
    BANG_ID,
    BARE_ID,
    CARET_ID,
    COMMA,
    DOUBLE_COLON,
    ELLIPSIS,
    END,
    ERROR,
    FLOAT,
    HASH_ID,
    INTEGER,
    KIND_OF_CHARACTER,
    KINDS,
    METADATA_END,
    METADATA_START,
    PERCENT_ID,
    STRING,
)

T = TypeVar("T")

_BAD_STARTS = {
    "%": "invalid SSA name",
    "^": "invalid block name",
    "#": "invalid attribute name",
    "!": "invalid type identifier",
    ".": "expected three consecutive dots for an ellipsis",
}
_KINDS_OF_CHARACTERS = KIND_OF_CHARACTER  # compiled, a C array
_MAX_WORD, _WORD_SLOTS = 32, 1024
_MAX_DIGITS = 4000  # Python converts longer decimals in quadratic time


def _is_digit(character: str) -> bool:
    return "0" <= character <= "9"


def _is_hex_digit(character: str) -> bool:
    return "0" <= character <= "9" or "A" <= character <= "F" or "a" <= character <= "f"


def _is_letter(character: str) -> bool:
    return "a" <= character <= "z" or "A" <= character <= "Z" or character == "_"


def _is_in_identifier(character: str) -> bool:
    return _is_letter(character) or _is_digit(character) or character == "." or character == "$"


def _closer_of(opener: str) -> str:
    if opener == "<":
        return ">"
    if opener == "(":
        return ")"
    return "]" if opener == "[" else "}"


class Lexer:
    """The next token is `text[pos:end]`, of the kind `code`. `last_end` is where the one before it ended."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.base = source.base
        self.text = source.text
        # Only strings and comments may hold more than ASCII, so a DEL can stand in for the rest. Compiled,
        # `characters` points into `ascii_text`.
        self.ascii_text = self.text if self.text.isascii() else re.sub("[^\0-\x7f]", "\x7f", self.text)
        self.characters, self.size = self.ascii_text, len(self.ascii_text)
        self.words = [""] * _WORD_SLOTS
        self.op_name: str | None = None  # of the custom op being read
        self.op_start = 0
        self.skip_to(0)

    def at(self, pos: int) -> str:
        """The character at `pos`. Input holds no NUL, so that can stand for its end."""
        return self.characters[pos] if 0 <= pos < self.size else "\0"

    def seek(self, pos: int) -> None:
        if pos < 0:
            raise ValueError(f"there is no position {pos}")
        self.skip_to(min(pos, self.size))

    def skip_to(self, pos: int) -> None:
        """Find the first token from `pos` on."""
        self.last_end = pos
        character = self.at(pos)
        while character in " \n\t\r" or (character == "/" and self.at(pos + 1) == "/"):
            if character == "/":
                while self.at(pos + 1) not in "\n\r\0":
                    pos += 1
            pos += 1
            character = self.at(pos)
        self.pos, self.end = pos, pos + 1
        self.known_token: str | None = None
        if _is_letter(character):
            self.code, self.end = BARE_ID, self._identifier_end(pos)
        elif character == "%":
            self._name(PERCENT_ID)
        elif _is_digit(character):
            self._number()
        elif character in '"@':
            self._string_or_symbol(character)
        elif character == "#" and self.at(pos + 1) == "-" and self.at(pos + 2) == "}":
            self.code, self.end = METADATA_END, pos + 3
        elif character == "#":
            self._name(HASH_ID)
        elif character == "!":
            self._name(BANG_ID)
        elif character == "^":
            self._name(CARET_ID)
        elif pos >= self.size:
            self.code, self.end = END, pos
        else:
            self._punctuation(character)

    def _identifier_end(self, pos: int) -> int:
        while _is_in_identifier(self.at(pos)):
            pos += 1
        return pos

    def digits_end(self, pos: int) -> int:
        while _is_digit(self.at(pos)):
            pos += 1
        return pos

    def _name(self, code: int) -> None:
        """What follows `%`, `^`, `#` or `!`."""
        end = self.digits_end(self.pos + 1)
        if end == self.pos + 1:
            end = self._identifier_end(end)
            while self.at(end) == "-":
                end = self._identifier_end(end + 1)
        if end == self.pos + 1:
            code = ERROR
        elif code == PERCENT_ID and self.at(end) == "#" and _is_digit(self.at(end + 1)):
            end = self.digits_end(end + 1)
        self.code, self.end = code, end

    def _number(self) -> None:
        self.code, end = INTEGER, self.digits_end(self.pos)
        if self.at(end) == ".":
            self.code, end = FLOAT, self.digits_end(end + 1)
            if self.at(end) in "eE":
                exponent = end + 2 if self.at(end + 1) in "+-" else end + 1
                if _is_digit(self.at(exponent)):
                    end = self.digits_end(exponent)
        elif (
            end == self.pos + 1 and self.at(self.pos) == "0" and self.at(end) == "x" and _is_hex_digit(self.at(end + 1))
        ):
            end += 1
            while _is_hex_digit(self.at(end)):
                end += 1
        self.end = end

    def string_stop(self, quote: int) -> int:
        """Where the good characters of a string end: at its closing quote, if all is well."""
        pos = quote + 1
        while True:
            character = self.at(pos)
            if character == "\\" and self.at(pos + 1) in '"\\nt':
                pos += 2
            elif character == "\\" and _is_hex_digit(self.at(pos + 1)) and _is_hex_digit(self.at(pos + 2)):
                pos += 3
            elif character in '"\\\n\v\f\0':
                return pos
            else:
                pos += 1

    def _string_or_symbol(self, character: str) -> None:
        start = self.pos + 1 if character == "@" else self.pos
        self.code = ERROR
        if self.at(start) == '"':
            stop = self.string_stop(start)
            if self.at(stop) == '"':
                self.code, self.end = AT_ID if character == "@" else STRING, stop + 1
        elif _is_letter(self.at(start)):
            self.code, self.end = AT_ID, self._identifier_end(start)

    def _punctuation(self, character: str) -> None:
        pos = self.pos
        second = self.at(pos + 1)
        if character == "-" and second == ">":
            self.code, self.end = ARROW, pos + 2
        elif character == ":" and second == ":":
            self.code, self.end = DOUBLE_COLON, pos + 2
        elif character == "." and second == "." and self.at(pos + 2) == ".":
            self.code, self.end = ELLIPSIS, pos + 3
        elif character == "{" and second == "-" and self.at(pos + 2) == "#":
            self.code, self.end = METADATA_START, pos + 3
        else:
            self.code = _KINDS_OF_CHARACTERS[ord(character)]

    def _blanks_end(self, pos: int) -> int:
        while self.at(pos) in " \n\t\r\v\f":
            pos += 1
        return pos

    def dimensions_end(self) -> int:
        """The end of the sizes such as `4x?x[8]x` that are next; `pos` if there are none."""
        end = self.pos
        while True:
            if self.at(end) in "?*":
                after = end + 1
            elif self.at(end) == "[":
                start = self._blanks_end(end + 1)
                after = self._blanks_end(self.digits_end(start))
                after = after + 1 if _is_digit(self.at(start)) and self.at(after) == "]" else end
            else:
                after = self.digits_end(end)
            if after == end or self.at(self._blanks_end(after)) != "x":
                return end
            end = self._blanks_end(self._blanks_end(after) + 1)

    def brackets_end(self, token: str, start: int) -> int:
        """The end of the `<...>` at `start`, which directly follows the `!x` or `#x` that is `token`."""
        opener, pos = "<", start + 1
        outer: list[str] = []
        while pos < self.size:
            character = self.at(pos)
            if character in "<([{":
                outer.append(opener)
                opener = character
            elif character in ")]}" or (character == ">" and self.at(pos - 1) != "-"):
                if character != _closer_of(opener):
                    break
                if not outer:
                    return pos + 1
                opener = outer.pop()
            elif character == '"':
                stop = self.string_stop(pos)
                pos = stop if self.at(stop) == '"' else pos
            pos += 1
        unbalanced = f"unbalanced '{opener}' character in pretty dialect name"
        raise self.plain_error(unbalanced, start if "." in token else start + 1)

    def at_integer_type(self) -> bool:
        start = self.pos + 1 if self.at(self.pos) in "su" else self.pos
        return self.at(start) == "i" and self.end > start + 1 and self.digits_end(start + 1) == self.end

    def peek(self) -> str:
        if self.known_token is None:
            self.known_token = self._word()
        return self.known_token

    def _word(self) -> str:
        """The next token's text. Equal words are mostly one string, which is made and hashed once."""
        size = self.end - self.pos
        if size > _MAX_WORD:
            return self.text[self.pos : self.end]
        slot = size
        for pos in range(max(self.pos, self.end - 4), self.end):
            slot = slot * 31 + ord(self.at(pos))
        slot &= _WORD_SLOTS - 1
        word = self.words[slot]
        if not self.is_next(word):
            word = self.words[slot] = self.text[self.pos : self.end]
        return word

    @property
    def token(self) -> str:
        return self.peek()

    @property
    def kind(self) -> str:
        return KINDS[self.code]

    def is_next(self, token: str) -> bool:
        pos = self.pos
        if len(token) != self.end - pos:
            return False
        for character in token:
            if character != (self.at(pos) if character < "\x7f" else self.text[pos]):
                return False
            pos += 1
        return True

    def advance(self) -> str:
        passed = self.peek()
        self.skip_to(self.end)
        return passed

    def accept(self, token: str) -> bool:
        if not self.is_next(token):
            return False
        self.skip_to(self.end)
        return True

    def expect(self, token: str, context: str = "") -> None:
        if not self.is_next(token):
            message = f"expected '{token}'{context}"
            raise self.error(message) if _is_letter(token[0]) else self.wrong_token(message)
        self.skip_to(self.end)

    def at_keyword(self) -> bool:
        return self.code == BARE_ID

    def keyword(self) -> str:
        if self.code != BARE_ID:
            raise self.error("expected valid keyword")
        return self.advance()

    def integer(self) -> int:
        if self.is_next("true") or self.is_next("false"):
            return int(self.advance() == "true")
        negative = self.accept("-")
        if self.code != INTEGER:
            raise self.wrong_token("expected integer value") if negative else self.error("expected integer value")
        start = self.pos
        value = self.integer_value(self.advance(), start)
        if value >> 64:
            raise self.error("integer value too large", start)
        return -value if negative else value

    def small_integer(self, token: str) -> int:
        """The value of a decimal that a machine word holds; -1 for any other token."""
        if len(token) > 18:
            return -1
        value = 0
        for character in token:
            if not _is_digit(character):
                return -1
            value = 10 * value + ord(character) - ord("0")
        return value

    def integer_value(self, token: str, pos: int) -> int:
        if (small := self.small_integer(token)) >= 0:
            return small
        if "x" in token:
            return int(token, 16)
        if len(token) > _MAX_DIGITS:
            raise self.plain_error(f"a decimal integer may have {_MAX_DIGITS} digits at most; use hex", pos)
        return int(token)

    def string(self) -> str:
        if self.code != STRING:
            raise self.error("expected string")
        return unquote(self.advance())

    def symbol_name(self) -> str:
        if self.code != AT_ID:
            raise self.error("expected valid '@'-identifier for symbol name")
        return symbol_value(self.advance())

    def separated(self, item: Callable[[], T]) -> list[T]:
        items = [item()]
        while self.code == COMMA:
            self.skip_to(self.end)
            items.append(item())
        return items

    def delimited(self, opener: str, item: Callable[[], T], closer: str, context: str = "") -> list[T]:
        self.expect(opener, context)
        items = [] if self.is_next(closer) else self.separated(item)
        self.expect(closer, context)
        return items

    def error(self, message: str, pos: int | None = None) -> CompileError:
        return self.plain_error(f"custom op '{self.op_name}' {message}" if self.op_name else message, pos)

    def plain_error(self, message: str, pos: int | None = None) -> CompileError:
        if self.code == ERROR:
            message, pos = self._bad_token()
        return CompileError(message, self.base + (self.pos if pos is None else pos))

    def wrong_token(self, message: str) -> CompileError:
        return self.plain_error(message, self.last_end or self.pos)

    def _bad_token(self) -> tuple[str, int]:
        """What is wrong with text that is no token, and where."""
        character, pos = self.token, self.pos
        if character == "@" and self.text[pos + 1 : pos + 2] != '"':
            return "@ identifier expected to start with letter or '_'", pos + 1
        if character in '@"':
            stop = self.string_stop(pos + 1 if character == "@" else pos)
            is_escape = self.at(stop) == "\\"
            return "unknown escape in string literal" if is_escape else "expected '\"' in string literal", stop
        if character in _BAD_STARTS:
            return _BAD_STARTS[character], pos + 1 if character == "." else pos
        return "unexpected character" + _describe_character(character), pos


def _describe_character(character: str) -> str:
    if character.isascii() and character.isprintable():
        return ""
    if "\udc80" <= character <= "\udcff":
        return f": the byte 0x{ord(character) - 0xDC00:02X} is not UTF-8"
    import unicodedata

    name = unicodedata.name(character, "")
    described = f" U+{ord(character):04X} ({name})" if name else f" U+{ord(character):04X}"
    if "QUOTATION" in name:
        return f"{described}; use a plain '\"'"
    if character.isspace():
        return f"{described}; use a plain space"
    return f"{described}; use a plain '-'" if "DASH" in name or "MINUS" in name else described


def symbol_value(token: str) -> str:
    return unquote(token[1:]) if token[1] == '"' else token[1:]
