"""The time and the statistics of each pass, in the tree of the pipeline, and mlir-opt's reports of them."""

from __future__ import annotations

import json
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from gpuopt.passes.manager import Statistic
from gpuopt.passes.pipeline import Pipeline, Step

_RULE = "===" + "-" * 73 + "===\n"


class Entry:
    """A pass, a nested pipeline or a phase of the run, summed over all the ops that it ran on."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.own_seconds: float | None = None  # None for a pipeline, and for a pass that has not run
        self.counts: dict[Statistic, int] = {}
        self.children: dict[tuple[str, int], Entry] = {}

    def child(self, name: str, number: int = 0) -> Entry:
        return self.children.setdefault((name, number), Entry(name))

    @property
    def seconds(self) -> float:
        return sum([each.seconds for each in self.children.values()]) if self.own_seconds is None else self.own_seconds

    def add_time(self, seconds: float) -> None:
        self.own_seconds = (self.own_seconds or 0) + seconds

    def add_count(self, statistic: Statistic, amount: int) -> None:
        old = self.counts.get(statistic, 0)
        self.counts[statistic] = max(old, amount) if statistic.is_maximum else old + amount

    def descendants(self, depth: int = 0) -> Iterator[tuple[int, Entry]]:
        for each in self.children.values():
            yield depth, each
            yield from each.descendants(depth + 1)

    def by_name(self) -> list[Entry]:
        """All below this one, with those of one name summed."""
        merged = Entry("")
        for _, each in self.descendants():
            merged.child(each.name).add_time(each.seconds)
            for statistic, amount in each.counts.items():
                merged.child(each.name).add_count(statistic, amount)
        return list(merged.children.values())


class _Frame:
    """A pass that is running, or the whole pipeline, and the entries of the steps in it."""

    def __init__(self, entry: Entry, began: float) -> None:
        self.entry = entry
        self.began = began
        self.entries: dict[Step, Entry] = {}
        self.seen = Counter[str]()

    def entry_of(self, step: Step) -> Entry:
        if step not in self.entries:
            self.seen[step.definition.title] += 1
            self.entries[step] = self.entry.child(step.definition.title, self.seen[step.definition.title])
        return self.entries[step]


class Ledger:
    def __init__(self) -> None:
        self.root = Entry("root")
        self.began = self.mark = time.perf_counter()
        self.idle = 0.0
        self.frames = [_Frame(self.root, self.began)]

    def _now(self) -> float:
        return time.perf_counter() - self.idle

    @contextmanager
    def paused(self) -> Iterator[None]:
        """The time of dumps and diffs is no pass's, not even of one around the pass that they show."""
        began = time.perf_counter()
        yield
        self.idle += time.perf_counter() - began

    def end_phase(self, name: str) -> None:
        mark, self.mark = self.mark, self._now()
        self.root.child(name).add_time(self.mark - mark)

    def lay_out(self, pipeline: Pipeline, parent: Entry) -> None:
        for number, group in enumerate(pipeline.groups()):
            if isinstance(group, Step):
                self.frames[0].entries[group] = parent.child(group.definition.title, number)
                continue
            anchors = ", ".join([f"'{each.anchor_text}'" for each in group])
            holder = parent.child(f"Pipeline Collection : [{anchors}]", number) if len(group) > 1 else parent
            for each in group:
                self.lay_out(each, holder.child(f"'{each.anchor_text}' Pipeline", number))

    def enter(self, step: Step) -> None:
        self.frames.append(_Frame(self.frames[-1].entry_of(step), self._now()))

    def leave(self) -> float:
        """The seconds since the matching `enter`."""
        frame, self.mark = self.frames.pop(), self._now()
        frame.entry.add_time(self.mark - frame.began)
        return self.mark - frame.began

    def count(self, statistic: Statistic, amount: int) -> None:
        self.frames[-1].entry.add_count(statistic, amount)

    def timing_report(self, is_list: bool, is_json: bool) -> str:
        total = time.perf_counter() - self.began
        rows = [(depth, each.name, each.seconds) for depth, each in self.root.descendants() if each.seconds]
        if is_list:
            merged = sorted(self.root.by_name(), key=lambda each: -each.seconds)
            rows = [(0, "root", total), *[(0, each.name, each.seconds) for each in merged if each.seconds]]
        sums = [(0, "Rest", total - self.root.seconds), (0, "Total", total)]
        if is_json:
            tree = "" if is_list else _json_tree(self.root, total, "")
            flat = [_json_row(name, seconds, total) + "}" for _, name, seconds in (rows + sums if is_list else sums)]
            return "[\n" + tree + ",\n".join(flat) + "\n]\n"
        head = f"{_title('Execution time')}  Total Execution Time: {total:.4f} seconds\n\n"
        lines = [f"{t:10.4f} ({100 * t / total:5.1f}%)  {'  ' * depth}{name}\n" for depth, name, t in rows + sums]
        return head + "  ----Wall Time----  ----Name----\n" + "".join(lines)

    def statistics_report(self, is_list: bool) -> str:
        rows = [(depth, each) for depth, each in self.root.descendants() if depth or each not in self._phases()]
        if is_list:
            rows = [(1, each) for each in sorted(self.root.by_name(), key=lambda each: each.name) if each.counts]
        return _title("Pass statistics") + "".join([_statistics(each, "  " * depth) for depth, each in rows]) + "\n"

    def _phases(self) -> list[Entry | None]:
        return [self.root.children.get((name, 0)) for name in ("Parser", "Output")]


def _title(subject: str) -> str:
    return f"{_RULE}{' ' * 25}... {subject} report ...\n{_RULE}"


def _json_row(name: str, seconds: float, total: float) -> str:
    wall = f'{{"duration": {seconds:8.4f}, "percentage": {100 * seconds / total:5.1f}}}'
    return f'{{"wall": {wall}, "name": {json.dumps(name)}'


def _json_tree(parent: Entry, total: float, indent: str) -> str:
    parts = []
    for each in parent.children.values():
        if each.seconds:
            row = _json_row(each.name, each.seconds, total)
            inner = _json_tree(each, total, indent + "  ")
            parts.append(f'{indent}{row}, "passes": [\n{inner}{indent}{{}}]}},\n')
    return "".join(parts)


def _statistics(entry: Entry, indent: str) -> str:
    digits = max([len(str(amount)) for amount in entry.counts.values()], default=0)
    width = max([len(statistic.name) for statistic in entry.counts], default=0)
    lines = [
        f"{indent}  (S) {amount:{digits}} {statistic.name:{width}} - {statistic.description}\n"
        for statistic, amount in sorted(entry.counts.items(), key=lambda count: count[0].name)
    ]
    return f"{indent}{entry.name}\n{''.join(lines)}"
