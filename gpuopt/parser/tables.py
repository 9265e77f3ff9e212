"""The grammar's tables. Importing Lark takes longer than a small run, so they are built with the package."""

from __future__ import annotations

import marshal
import os

with open(os.path.join(os.path.dirname(__file__), "mlir.tables"), "rb") as _file:
    SYMBOLS, MOVES, STATE_ROWS, STARTS, KEYWORDS = marshal.loads(_file.read())
