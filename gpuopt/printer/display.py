"""An op as Python shows it: the text of `str`, and the highlighted one of a notebook."""

from __future__ import annotations

import html
import re

from gpuopt.ir.diagnostics import CompileError, handling_diagnostics
from gpuopt.ir.operation import Op
from gpuopt.ir.verify.verifier import verify
from gpuopt.printer import print_op

_MOST_LINES, _MOST_ELEMENTS = 2000, 100  # that a notebook is given
# Each kind of token, with a colour that reads well on white and on black. Strings go first, so nothing in one counts.
_TOKENS = {
    r'@?"(?:[^"\\]|\\.)*"': "#3a9a4a",
    r"//.*": "#888888",
    r"[%^][\w$.#-]+": "#3a86d6",
    r"@[\w$.]+": "#b8860b",
    r"[!#][\w$.]+|\b(?:[su]?i\d+|b?f\d\w*|index|memref|tensor|vector|complex|tuple)\b(?!\.)": "#1a9c9c",
    r"\b[a-z_]\w*(?:\.\w+)+|\b(?:module|return|call)\b": "#a55ad0",
    r"\b\d[\w.]*(?:(?<=[eE])[+-]\d+)?": "#d2691e",
}
_TOKEN = re.compile("|".join([f"({pattern})" for pattern in _TOKENS]))
_COLOURS = list(_TOKENS.values())


def is_valid(op: Op) -> bool:
    try:
        with handling_diagnostics(lambda diagnostic: None):
            verify(op)
    except CompileError:
        return False
    return True


def shown_text(op: Op, elide_above: int | None = None) -> str:
    """The custom form, unless the op is not valid: then that could mislead, or fail."""
    return print_op(op, generic=not is_valid(op), elide_elements_above=elide_above).rstrip("\n")


def shown_html(op: Op) -> str:
    lines = shown_text(op, _MOST_ELEMENTS).split("\n")
    if len(lines) > _MOST_LINES:
        lines[_MOST_LINES:] = [f"// and {len(lines) - _MOST_LINES} more lines, which print() shows"]
    text, pieces, done = "\n".join(lines), [], 0
    for token in _TOKEN.finditer(text):
        colour = _COLOURS[(token.lastindex or 0) - 1]
        pieces += [
            html.escape(text[done : token.start()]),
            f'<span style="color:{colour}">{html.escape(token[0])}</span>',
        ]
        done = token.end()
    return f"<pre>{''.join(pieces)}{html.escape(text[done:])}</pre>"
