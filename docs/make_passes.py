"""Writes passes.md from the pass registry."""

import inspect
from pathlib import Path

from gpuopt.driver.listings import option_type
from gpuopt.passes.registry import PASSES

PAGE = Path(__file__).with_name("passes.md")
RUNS_ON = {"any": "any op", "function": "any function"}


def section(each):
    details = "\n\n".join(inspect.getdoc(each.function).split("\n\n")[1:])
    parts = [f"## `-{each.name}`", f"{each.summary} Runs on {RUNS_ON.get(each.anchor, f'`{each.anchor}`')}."]
    if details:
        parts.append(f"```text\n{details}\n```")
    if each.options:
        rows = [(o.name, option_type(o).replace("|", "\\|"), o.spell(o.default)) for o in each.options.values()]
        lines = [f"| `{name}` | {type} | {default and f'`{default}`'} |" for name, type, default in rows]
        parts.append("\n".join(["| Option | Type | Default |", "|---|---|---|", *lines]))
    return "\n\n".join(parts)


def page():
    head = "# Passes\n\n<!-- Made by make_passes.py from the registry and the passes' docstrings. -->"
    return "\n\n".join([head, *[section(each) for _, each in sorted(PASSES.items())]]) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
