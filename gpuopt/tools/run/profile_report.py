"""What `--profile`, `--profile-json` and `--html-report` show."""

from __future__ import annotations

import json
from collections import Counter, defaultdict
from collections.abc import Sequence

from gpuopt.driver.messages import printable
from gpuopt.driver.report import escaped, page
from gpuopt.ir import Op
from gpuopt.ir.locations import file_position
from gpuopt.passes.cuf.markers import name_on
from gpuopt.simulator.profile import BANKS, SECTOR, WORD, AccessCount, BranchCount, Profile

_NOTE = "These are counts, not times. A transaction is a sector of global memory, or a pass through shared's banks."
_ACCESS_HEADS = "line", "op", "space", "requests", "transactions", "each", "at best", "cure"
_BRANCH_HEADS = "line", "op", "warps", "diverged", "share"
_WORDS = "op", "space", "cure"  # the columns that hold no numbers
_WORTH_A_CURE = 1.5  # times the least number of transactions

Row = Sequence[object]


def _line(op: Op) -> int:
    position = file_position(op.loc)
    return position.line if position else 0


def _cure(count: AccessCount) -> str:
    if count.transactions < _WORTH_A_CURE * count.least:
        return ""
    if not count.stride:
        return "the addresses are scattered: sort or group the data" if count.space == "global" else ""
    apart = f"threads are {count.stride} bytes apart"
    lines, fastest = ("columns", "first") if name_on(count.op) else ("rows", "last")  # Fortran's arrays are by columns
    if count.space == "shared" and count.stride >= BANKS * WORD // 4:
        return f"{apart}: pad the tile's {lines} by one element"
    if count.space != "shared" and count.stride >= SECTOR:
        return f"{apart}: swap the indices, so that thread x runs along the {fastest} dimension"
    return f"{apart}: let them take neighbouring elements"


def _accesses(profile: Profile) -> list[AccessCount]:
    """Those that waste the most come first."""
    return sorted(profile.accesses.values(), key=lambda each: (each.least - each.transactions, -each.transactions))


def _branches(profile: Profile) -> list[BranchCount]:
    return sorted(profile.branches.values(), key=lambda each: (-each.divergences, -each.runs))


def _access_row(count: AccessCount) -> Row:
    shares = (f"{number / count.requests:.1f}" for number in (count.transactions, count.least))
    return _line(count.op), count.op.name, count.space, count.requests, count.transactions, *shares, _cure(count)


def _branch_row(count: BranchCount) -> Row:
    return _line(count.op), count.op.name, count.runs, count.divergences, f"{count.divergences / count.runs:.0%}"


def _tables(profile: Profile) -> list[tuple[Sequence[str], list[Row]]]:
    tables = [
        (_ACCESS_HEADS, list(map(_access_row, _accesses(profile)))),
        (_BRANCH_HEADS, list(map(_branch_row, _branches(profile)))),
    ]
    return [table for table in tables if table[1]]


def _text_table(heads: Sequence[str], rows: list[Row]) -> str:
    texts = [heads, *[[printable(str(cell)) for cell in row] for row in rows]]
    widths = [max(map(len, column)) for column in zip(*texts, strict=True)]
    aligned = [
        [
            cell.ljust(width) if head in _WORDS else cell.rjust(width)
            for cell, head, width in zip(row, heads, widths, strict=True)
        ]
        for row in texts
    ]
    return "".join(["  ".join(row).rstrip() + "\n" for row in aligned])


def profile_text(profile: Profile) -> str:
    tables = [_text_table(*table) for table in _tables(profile)]
    return "\n".join([*tables, _NOTE + "\n"]) if tables else "No kernel touched memory or branched.\n"


def profile_json(profile: Profile) -> str:
    def entry(count: AccessCount) -> dict[str, object]:
        return dict(zip(_ACCESS_HEADS[:5], _access_row(count), strict=False))

    return json.dumps(list(map(entry, _accesses(profile))), indent=1) + "\n"


def _html_table(heads: Sequence[str], rows: list[Row]) -> str:
    def cells(row: Row) -> str:
        texts = [f'<a href="#line{row[0]}">{row[0]}</a>', *[escaped(str(cell)) for cell in row[1:]]]
        return "".join([f"<td{kind}>{text}" for kind, text in zip(kinds, texts, strict=True)])

    kinds = ["" if head in _WORDS else ' class="number"' for head in heads]
    head = "".join([f"<th{kind}>{text}" for kind, text in zip(kinds, heads, strict=True)])
    return f"<table><tr>{head}\n" + "".join([f"<tr>{cells(row)}\n" for row in rows]) + "</table>"


def profile_page(profile: Profile, name: str, source: str) -> str:
    """`source` is the text of the file `name`. Each of its lines is shaded by the transactions that it makes."""
    costs: Counter[int] = Counter()
    remarks: dict[int, list[str]] = defaultdict(list)

    def is_here(op: Op) -> bool:
        position = file_position(op.loc)
        return bool(position and position.file == name)

    for count in filter(lambda each: is_here(each.op), _accesses(profile)):
        costs[_line(count.op)] += count.transactions
        remarks[_line(count.op)].append(
            f"{count.transactions / count.requests:.1f} {count.space} transactions a request"
        )
    for branch in _branches(profile):
        if branch.divergences and is_here(branch.op):
            remarks[_line(branch.op)].append(f"{branch.divergences / branch.runs:.0%} of warps diverge")
    worst, lines = max([1, *costs.values()]), []
    for number, text in enumerate(source.split("\n"), 1):
        opacity = 0.1 + 0.5 * costs[number] / worst
        shade = f' style="background: rgba(238, 68, 68, {opacity:.2f})"' if costs[number] else ""
        remark = f"  <b>{'; '.join(remarks[number])}</b>" if remarks[number] else ""
        lines.append(f'<span id="line{number}"{shade}>{number:5}  {escaped(text.rstrip())}{remark}</span>')
    tables = "<p>".join([_html_table(*table) for table in _tables(profile)])
    return page(name, f"<p>{_NOTE}</p>\n{tables}\n<h2>Source</h2><pre>{''.join(lines)}</pre>")
