"""The passes that change nothing, and write about the IR on standard error."""

from __future__ import annotations

import sys
from collections import Counter

from gpuopt.ir import Op, quote
from gpuopt.printer import print_op


def print_ir(root: Op, *, label: str = "") -> None:
    """Write the IR as it is at this point of the pipeline.

        // -----// IR Dump after tiling //----- //
        module { ... }

    label: a text for the heading.
    """
    heading = f"IR Dump {label}" if label else "IR Dump"
    sys.stderr.write(f"// -----// {heading} //----- //\n{print_op(root)}")


def print_op_stats(root: Op, *, json: bool = False) -> None:
    """Write how many ops there are of each kind.

        Operations encountered:
        -----------------------
            arith.addi   , 2
          builtin.module , 1

    json: write them as a JSON object.
    """
    counts = sorted(Counter([op.name for op in root.walk()]).items())
    sys.stderr.write(_as_json(counts) if json else _as_table(counts))


def _as_json(counts: list[tuple[str, int]]) -> str:
    import json

    return "{\n" + ",\n".join([f"  {json.dumps(name)} : {count}" for name, count in counts]) + "\n}\n"


def _as_table(counts: list[tuple[str, int]]) -> str:
    """The names are lined up at their first dots."""
    names = [quote(name)[1:-1] for name, _ in counts]
    parts = [name.partition(".") if "." in name else ("", " ", name) for name in names]
    left = max([len(dialect) for dialect, _, _ in parts])
    right = max([len(op) for _, _, op in parts])
    rows = [
        f"{dialect:>{left + 2}}{dot}{op:<{right}} , {count}\n"
        for (dialect, dot, op), (_, count) in zip(parts, counts, strict=True)
    ]
    return "Operations encountered:\n-----------------------\n" + "".join(rows)
