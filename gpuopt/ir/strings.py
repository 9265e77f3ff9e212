"""MLIR's string literals and names. A string is bytes: what is not UTF-8 is held in surrogates."""

from __future__ import annotations

import re

from gpuopt.ir.lazy import Memo

_NAMED = {b"n": b"\n", b"t": b"\t", b'"': b'"', b"\\": b"\\"}


def to_bytes(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def from_bytes(data: bytes) -> str:
    return data.decode("utf-8", "surrogateescape")


def _escape(byte: int) -> str:
    char = chr(byte)
    if char == "\\":
        return "\\\\"
    return char if 32 <= byte < 127 and char != '"' else f"\\{byte:02X}"


_ESCAPES = Memo(_escape)


def quote(text: str) -> str:
    """`text` as a string literal."""
    if text.isascii() and text.isprintable() and '"' not in text and "\\" not in text:
        return f'"{text}"'
    return '"' + "".join(map(_ESCAPES.__getitem__, to_bytes(text))) + '"'


def unquote(literal: str) -> str:
    """The value of a string literal that the lexer has accepted."""
    if "\\" not in literal:
        return literal[1:-1]

    def unescape(match: re.Match[bytes]) -> bytes:
        return _NAMED.get(match[1]) or bytes([int(match[1], 16)])

    return from_bytes(re.sub(rb"\\([0-9A-Fa-f]{2}|.)", unescape, to_bytes(literal[1:-1])))


def keyword_or_string(name: str) -> str:
    """`name`, quoted unless it is an identifier. MLIR's may also have `.` and `$` wherever a digit may stand."""
    is_bare = name.isascii() and (name.isidentifier() or name.replace(".", "0").replace("$", "0").isidentifier())
    return name if is_bare else quote(name)


def symbol_text(name: str) -> str:
    """`@name`, quoted if need be."""
    return "@" + keyword_or_string(name)
