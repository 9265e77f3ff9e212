"""The page that `--html-report` writes. It is one file, with no script and nothing to fetch."""

from __future__ import annotations

import html
from collections.abc import Sequence
from typing import NamedTuple

from gpuopt.driver.comparison import Hunk
from gpuopt.driver.messages import printable

_STYLE = """
:root { color-scheme: light dark; font: 15px/1.45 system-ui, sans-serif }
body { max-width: 75rem; margin: 2rem auto; padding: 0 1rem }
table { border-collapse: collapse } th, td { padding: .15rem .8rem; text-align: left; overflow-wrap: anywhere }
tr:nth-child(even) { background: #8881 } .number { text-align: right; font-variant-numeric: tabular-nums }
meter { width: 8rem } summary { cursor: pointer } h2 { font-size: 1.1rem; margin: 1.8rem 0 .3rem }
h2 small { font-weight: normal; opacity: .7 }
pre { font: 13px/1.4 ui-monospace, monospace; background: #8881; padding: .6rem; overflow-x: auto }
pre span { display: block; min-width: max-content } .added { background: #2a53 } .removed, .error { background: #e443 }
.place { opacity: .65; padding-top: .4rem }
"""
_CLASSES = {"+": "added", "-": "removed", " ": ""}


class Record(NamedTuple):
    """One run of one pass."""

    name: str
    depth: int  # how many passes it ran within
    anchor: str
    seconds: float = 0.0
    hunks: Sequence[Hunk] = ()
    text: str = ""
    error: str = ""


def escaped(text: str) -> str:
    return html.escape(printable(text))


def _count(record: Record, sign: str) -> int:
    return sum([line[0] == sign for hunk in record.hunks for line in hunk.lines])


def _row(number: int, record: Record, slowest: float) -> str:
    if record.error:
        changes = "failed"
    elif record.hunks:
        changes = f"+{_count(record, '+')} -{_count(record, '-')}"
    else:
        changes = "none"
    return (
        f'<tr><td class="number">{number}<td>{"&emsp;" * record.depth}'
        f'<a href="#pass{number}">{escaped(record.name)}</a>'
        f'<td>{escaped(record.anchor)}<td>{changes}<td class="number">{1000 * record.seconds:.1f} ms'
        f'<td><meter value="{record.seconds / slowest:.3f}"></meter>'
    )


def _section(number: int, record: Record) -> str:
    about = f"on {escaped(record.anchor)}, {1000 * record.seconds:.1f} ms"
    head = f'<h2 id="pass{number}">{number}. {escaped(record.name)} <small>{about}</small></h2>'
    if record.error:
        return f'{head}<pre class="error">{escaped(record.error)}</pre>'
    if not record.hunks:
        return f"{head}<p>No change.</p>"
    lines = []
    for hunk in record.hunks:
        lines.append(f'<span class="place">{escaped(hunk.title)}</span>')
        lines += [f'<span class="{_CLASSES[line[0]]}">{escaped(line)}</span>' for line in hunk.lines]
    changes = f"<details open><summary>Changes</summary><pre>{''.join(lines)}</pre></details>"
    return f"{head}{changes}<details><summary>IR after this pass</summary><pre>{escaped(record.text)}</pre></details>"


def report_page(name: str, before: str, records: Sequence[Record]) -> str:
    slowest = max([record.seconds for record in records], default=0) or 1
    rows = "\n".join([_row(number, record, slowest) for number, record in enumerate(records, 1)])
    sections = "\n".join([_section(number, record) for number, record in enumerate(records, 1)])
    body = f"""<table><tr><th><th>Pass<th>On<th>Lines changed<th class="number">Time<th>
{rows}</table>
<h2>Input</h2><details><summary>IR before the first pass</summary><pre>{escaped(before)}</pre></details>
{sections}"""
    return page(name, body)


def page(name: str, body: str) -> str:
    return f"""<!DOCTYPE html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>gpuopt: {escaped(name)}</title><style>{_STYLE}</style>
<h1>{escaped(name)}</h1>
{body}
</html>
"""
