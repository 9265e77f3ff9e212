"""Loads the parser's tables. Importing Lark takes longer than a small run, so they are kept on disk.

The wheel ships them. If they are missing, or are of another grammar or builder, they are built and stored
beside the grammar or else in the user's cache; if neither can be written, each run builds them.
"""

from __future__ import annotations

import marshal
import os
import stat
from typing import Any

_HERE = os.path.dirname(__file__)
_NAME = "mlir.tables"


def _text_of(name: str) -> str:
    with open(os.path.join(_HERE, name), encoding="utf-8") as file:
        return file.read()


def grammar_text() -> str:
    return _text_of("mlir.lark")


def _read(folder: str, source: str) -> Any:
    try:
        with open(os.path.join(folder, _NAME), "rb") as file:
            tables = marshal.loads(file.read())
        return tables if tables[0] == source else None
    except (OSError, EOFError, ValueError, TypeError, IndexError):
        return None


def _is_private(folder: str) -> bool:
    try:
        return not os.stat(folder).st_mode & stat.S_IWOTH
    except OSError:
        return False


def _write(folder: str, data: bytes) -> bool:
    """Under another name first, so that a second process never sees half a file."""
    scratch = os.path.join(folder, f"{_NAME}.{os.getpid()}")
    try:
        os.makedirs(folder, mode=0o700, exist_ok=True)
        if not _is_private(folder):
            return False
        with open(scratch, "wb") as file:
            file.write(data)
        os.replace(scratch, os.path.join(folder, _NAME))
    except OSError:
        return False
    return True


def load_tables(home: str = _HERE) -> Any:
    grammar = grammar_text()
    source = grammar + _text_of("table_builder.py")
    cache = os.path.join(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"), "gpuopt")
    tables = _read(home, source) or (_is_private(cache) and _read(cache, source))
    if not tables:
        from gpuopt.parser.table_builder import build_tables

        data = build_tables(grammar)
        if not _write(home, data):
            _write(cache, data)
        tables = marshal.loads(data)
    return tables[1:]


STATES, STARTS, TOKENS, CONTEXTUAL_TOKENS = load_tables()
