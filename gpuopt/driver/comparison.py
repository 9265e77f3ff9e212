"""Compares two ops as IR, and words the difference as a diff.

They are equal if their generic forms are. If not, their ops are paired up, each pair's values get
one name on both sides, and the texts are diffed. So an inserted op renumbers nothing.
"""

from __future__ import annotations

import bisect
import difflib
import itertools
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import NamedTuple, TypeVar

from gpuopt.driver.checks import without_predecessors
from gpuopt.driver.messages import Span, printable
from gpuopt.ir.builtin.elements import Resource
from gpuopt.ir.operation import Block, Op, Value
from gpuopt.ir.strings import symbol_text
from gpuopt.printer.aliases import Output
from gpuopt.printer.writer import Writer

T = TypeVar("T")
_CONTEXT = 3  # lines
_MARK = "\0"  # the printer escapes any that is in the IR
_STYLES = {"+": "green", "-": "red", " ": ""}


class Hunk(NamedTuple):
    symbol: str  # `@module::@function`, or empty at the top level
    lines: list[str]  # each begins with `+`, `-` or a space
    old: Op  # on each side, the op at or near the first change
    new: Op

    @property
    def title(self) -> str:
        return f"@@ {self.symbol or 'top level'} @@"


class _LineWriter(Writer):
    """Notes which op each line belongs to, by a mark in the text wherever an op begins or is resumed."""

    def __init__(self, root: Op, generic: bool) -> None:
        super().__init__(generic, False, Output(use_aliases=False, elide_above=None))
        self.root = root
        self.marked: list[Op] = []  # one for each mark
        self.open: list[Op] = [root]
        self.namer.root(root)

    def _mark(self, op: Op) -> None:
        self.marked.append(op)
        self.write(_MARK)

    def statement(self, op: Op) -> None:
        self._mark(op)
        self.open.append(op)
        super().statement(op)
        self.open.pop()
        self._mark(self.open[-1])

    def lines(self) -> tuple[list[str], list[Op]]:
        """The lines, and for each the op that it begins or goes on with."""
        nowhere = Op.create()  # as the scope, so that the names stay as they have been matched
        marked_lines = self.text_of(self.root, nowhere).removesuffix("\n").split("\n")
        lines, owners, passed = [], [], 0
        for line in marked_lines:
            begins_op = line.lstrip().startswith(_MARK)
            owners.append(self.marked[passed if begins_op else passed - 1])
            passed += line.count(_MARK)
            lines.append(without_predecessors(line.replace(_MARK, "")))
        blobs = [_blob_line(resource) for resource in self.output.resources if resource.data is not None]
        return lines + blobs, owners + [self.root] * len(blobs)


def _blob_line(resource: Resource) -> str:
    import hashlib

    return f"// resource {resource.name}: sha256 {hashlib.sha256(resource.data or b'').hexdigest()}"


def _pairs(old: Sequence[T], new: Sequence[T], keys: Sequence[Callable[[T], Hashable]]) -> Iterator[tuple[T, T]]:
    """Pair items in order by the first key, and what is left between those pairs by the next."""
    if not (keys and old and new):
        return
    for run in _runs(list(map(keys[0], old)), list(map(keys[0], new))):
        if run.is_equal:
            yield from zip(old[run.old], new[run.new], strict=True)
        else:
            yield from _pairs(old[run.old], new[run.new], keys[1:])


class _Run(NamedTuple):
    """A stretch of each of two sequences."""

    is_equal: bool
    old: slice
    new: slice


def _runs(old: Sequence[Hashable], new: Sequence[Hashable]) -> Iterator[_Run]:
    """difflib is quadratic, so it gets only what lies between landmarks, such as the first lines of functions."""
    old_start = new_start = 0
    for old_at, new_at in _landmarks(old, new):
        yield from _runs_within(old[old_start:old_at], new[new_start:new_at], old_start, new_start)
        old_start, new_start = old_at + 1, new_at + 1
        yield _Run(True, slice(old_at, old_start), slice(new_at, new_start))
    yield from _runs_within(old[old_start:], new[new_start:], old_start, new_start)


def _landmarks(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[tuple[int, int]]:
    """Both positions of items that each side has once: of as many as are in the same order on both."""
    old_counts, new_counts = Counter(old), Counter(new)
    old_positions = {item: at for at, item in enumerate(old) if old_counts[item] == new_counts[item] == 1}
    pairs = [(old_positions[item], at) for at, item in enumerate(new) if item in old_positions]
    ends: list[tuple[int, int]] = []  # of the rising chain of each length that ends lowest
    previous: dict[tuple[int, int], tuple[int, int] | None] = {}
    for pair in pairs:
        length = bisect.bisect(ends, pair)
        previous[pair] = ends[length - 1] if length else None
        ends[length : length + 1] = [pair]
    chain = ends[-1:]
    while chain and (earlier := previous[chain[-1]]):
        chain.append(earlier)
    return chain[::-1]


def _runs_within(old: Sequence[Hashable], new: Sequence[Hashable], old_start: int, new_start: int) -> Iterator[_Run]:
    """Of parts that begin at those positions. difflib is spared their common start and end too."""

    def run(is_equal: bool, old_from: int, old_to: int, new_from: int, new_to: int) -> _Run:
        old_part = slice(old_start + old_from, old_start + old_to)
        return _Run(is_equal, old_part, slice(new_start + new_from, new_start + new_to))

    shorter = min(len(old), len(new))
    head = next((i for i in range(shorter) if old[i] != new[i]), shorter)
    tail = next((i for i in range(shorter - head) if old[-1 - i] != new[-1 - i]), shorter - head)
    old_end, new_end = len(old) - tail, len(new) - tail
    yield run(True, 0, head, 0, head)
    if head < max(old_end, new_end):
        matcher = difflib.SequenceMatcher(None, old[head:old_end], new[head:new_end], autojunk=old_end - head > 2000)
        for tag, *bounds in matcher.get_opcodes():
            yield run(tag == "equal", *[head + bound for bound in bounds])
    yield run(True, old_end, len(old), new_end, len(new))


def _outline(op: Op) -> Hashable:
    return op.name, op.attrs, op.operand_types, op.result_types


# What to pair things by, from the most telling to the least.
_BLOCK_KEYS: list[Callable[[Block], Hashable]] = [
    lambda block: tuple(map(_outline, block.ops)),
    lambda block: block.arg_types,
    lambda block: None,
]
_ARGUMENT_KEYS: list[Callable[[Value], Hashable]] = [lambda argument: argument.type, lambda argument: None]
_OP_KEYS: list[Callable[[Op], Hashable]] = [_outline, lambda op: (op.name, op.symbol_name), lambda op: op.name]


class _Matcher:
    """Renames the new side's values and blocks after their partners on the old side."""

    def __init__(self, old: _LineWriter, new: _LineWriter) -> None:
        self.old, self.new = old, new
        self.digests: dict[Op, int] = {}
        self.fresh = itertools.count()
        for op in (*old.root.walk(), *new.root.walk()):
            self.digests[op] = hash((_outline(op), *map(self._origin, op.operands)))
        self.paired: set[Value | Block] = set()
        self.pair_ops(old.root, new.root)
        for op in new.root.walk():
            if op.results and op.results[0] not in self.paired:
                self.rename(op, new, f"%new{next(self.fresh)}")
            for block in [block for region in op.regions for block in region.blocks]:
                named: list[Value | Block] = [block, *block.args]
                for each in named:
                    if each not in self.paired:
                        each.name = f"{each.name[0]}new{next(self.fresh)}"

    def _origin(self, value: Value) -> Hashable:
        """The digest of the op that defines it, or its place among its block's arguments."""
        if value.op:
            return self.digests.get(value.op)
        return value.index if value.block else None

    def rename(self, op: Op, side: _LineWriter, name: str) -> None:
        several = len(op.results) > 1
        side.namer.heads[op] = f"{name}:{len(op.results)}" if several else name
        for position, value in enumerate(op.results):
            value.name = f"{name}#{position}" if several else name

    def pair_ops(self, old: Op, new: Op) -> None:
        if old.results and len(old.results) == len(new.results):
            if list(old.name_hints()) != list(new.name_hints()):  # `%c1` would be a lie for the constant 2
                self.rename(old, self.old, f"%v{next(self.fresh)}")
            self.new.namer.heads[new] = self.old.namer.heads.get(old, old.results[0].name)
            self.share(old.results, new.results)
        for old_region, new_region in zip(old.regions, new.regions, strict=False):
            for blocks in _pairs(old_region.blocks, new_region.blocks, _BLOCK_KEYS):
                self.pair_blocks(*blocks)

    def pair_blocks(self, old: Block, new: Block) -> None:
        self.share([old], [new])
        for old_argument, new_argument in _pairs(old.args, new.args, _ARGUMENT_KEYS):
            self.share([old_argument], [new_argument])
        for ops in _pairs(old.ops, new.ops, [self.digests.__getitem__, *_OP_KEYS]):
            self.pair_ops(*ops)

    def share(self, old: Sequence[Value | Block], new: Sequence[Value | Block]) -> None:
        for source, target in zip(old, new, strict=True):
            target.name = source.name
            self.paired.add(target)


def _symbol_path(op: Op) -> str:
    names = [each.symbol_name for each in reversed([op, *op.ancestors()])]
    return "::".join([symbol_text(name) for name in names if name is not None])


def _hunks(old: Op, new: Op, generic: bool) -> list[Hunk]:
    old_writer, new_writer = _LineWriter(old, generic), _LineWriter(new, generic)
    _Matcher(old_writer, new_writer)
    old_lines, old_owners = old_writer.lines()
    new_lines, new_owners = new_writer.lines()
    changes = [run for run in _runs(old_lines, new_lines) if not run.is_equal]
    next_starts = [*[change.old.start for change in changes[1:]], len(old_lines)]
    hunks: list[Hunk] = []
    shown = 0  # the old side's lines up to here are dealt with
    for change, next_start in zip(changes, next_starts, strict=False):
        start, added = change.old.start, new_lines[change.new]
        at_old = old_owners[min(start, len(old_lines) - 1)]
        at_new = new_owners[min(change.new.start, len(new_lines) - 1)]
        symbol = _symbol_path(at_new if added else at_old)
        if not hunks or start - shown > _CONTEXT or symbol != hunks[-1].symbol:
            hunks.append(Hunk(symbol, [], at_old, at_new))
            shown = max(shown, start - _CONTEXT)
        stop = min(change.old.stop + _CONTEXT, next_start)
        before, after = old_lines[shown:start], old_lines[change.old.stop : stop]
        for sign, lines in (" ", before), ("-", old_lines[change.old]), ("+", added), (" ", after):
            hunks[-1].lines.extend([sign + line for line in lines])
        shown = stop
    return hunks


def compare(old: Op, new: Op) -> list[Hunk]:
    """No hunks if the two are the same IR."""
    if _fingerprint(old) == _fingerprint(new):
        return []
    # Custom form can hide a difference, such as a default that is spelled out.
    return _hunks(old, new, generic=False) or _hunks(old, new, generic=True)


def _fingerprint(op: Op) -> str:
    output = Output(use_aliases=False, elide_above=None)
    return Writer(True, False, output).text_of(op, op) + "".join(output.metadata({}))


def hunk_spans(hunks: Sequence[Hunk]) -> list[Span]:
    spans = []
    for hunk in hunks:
        spans.append((printable(hunk.title) + "\n", "cyan"))
        spans += [(printable(line) + "\n", _STYLES[line[0]]) for line in hunk.lines]
    return spans
