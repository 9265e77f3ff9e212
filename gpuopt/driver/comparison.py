"""Compares two ops as IR, and words the difference as a diff.

They are equal if their generic forms are. If not, their ops are paired up, each pair's values get
one name on both sides, and the texts are diffed. So an inserted op renumbers nothing.
"""

from __future__ import annotations

import difflib
import itertools
import re
from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import NamedTuple, TypeVar

from gpuopt.driver.messages import Span, printable
from gpuopt.ir.builtin.elements import Resource
from gpuopt.ir.operation import Block, Op, Value
from gpuopt.ir.strings import symbol_text
from gpuopt.printer.aliases import Output
from gpuopt.printer.writer import Writer

T = TypeVar("T")
_CONTEXT = 3  # lines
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
    """Notes which op each line belongs to."""

    def __init__(self, root: Op, generic: bool) -> None:
        super().__init__(generic, False, Output(use_aliases=False, elide_above=None))
        self.root = root
        self.owners: dict[int, Op] = {}  # by the piece at which the op begins or is resumed
        self.open: list[Op] = [root]
        self.namer.root(root)

    def statement(self, op: Op) -> None:
        self.owners[len(self.pieces)] = op
        self.open.append(op)
        super().statement(op)
        self.open.pop()
        self.owners[len(self.pieces) + 1] = self.open[-1]

    def lines(self) -> tuple[list[str], list[Op]]:
        with self.output:
            self.statement(self.root)
        owner, owners = self.root, []
        for position, piece in enumerate([*self.pieces, "\n"]):
            owner = self.owners.get(position, owner)
            owners += [owner] * piece.count("\n")
        # The comments that list a block's predecessors only repeat the branches.
        text = re.sub(r"(?m)^( *\^\w+.*:)  // .*$", r"\1", "".join(self.pieces))
        blobs = [_blob_line(resource) for resource in self.output.resources if resource.data is not None]
        return text.split("\n") + blobs, owners + [self.root] * len(blobs)


def _blob_line(resource: Resource) -> str:
    import hashlib

    return f"// resource {resource.name}: sha256 {hashlib.sha256(resource.data or b'').hexdigest()}"


def _pairs(old: Sequence[T], new: Sequence[T], keys: Sequence[Callable[[T], Hashable]]) -> Iterator[tuple[T, T]]:
    """Pair items in order by the first key, and what is left between those pairs by the next."""
    if not (keys and old and new):
        return
    a, b = list(map(keys[0], old)), list(map(keys[0], new))
    for tag, i, i_end, j, j_end in _opcodes(a, b):
        if tag == "equal":
            yield from zip(old[i:i_end], new[j:j_end], strict=True)
        else:
            yield from _pairs(old[i:i_end], new[j:j_end], keys[1:])


def _opcodes(a: Sequence[Hashable], b: Sequence[Hashable]) -> list[tuple[str, int, int, int, int]]:
    """As difflib's, which is spared the common start and end: it is quadratic where items repeat."""
    shorter = min(len(a), len(b))
    head = next((i for i in range(shorter) if a[i] != b[i]), shorter)
    tail = next((i for i in range(shorter - head) if a[-1 - i] != b[-1 - i]), shorter - head)
    a_end, b_end = len(a) - tail, len(b) - tail
    matcher = difflib.SequenceMatcher(None, a[head:a_end], b[head:b_end], autojunk=a_end - head > 2000)
    middle = [(tag, i + head, ie + head, j + head, je + head) for tag, i, ie, j, je in matcher.get_opcodes()]
    return [("equal", 0, head, 0, head), *middle, ("equal", a_end, len(a), b_end, len(b))]


def _outline(op: Op) -> Hashable:
    return op.name, op.attrs, op.operand_types, op.result_types


class _Matcher:
    """Renames the new side's values and blocks after their partners on the old side."""

    def __init__(self, old: _LineWriter, new: _LineWriter) -> None:
        self.old, self.new = old, new
        self.digests: dict[Op, int] = {}
        self.fresh = itertools.count()
        for op in (*old.root.walk(), *new.root.walk()):
            sources = [self.digests.get(v.op) if v.op else v.block and v.index for v in op.operands]
            self.digests[op] = hash((_outline(op), *sources))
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
        for before, after in zip(old.regions, new.regions, strict=False):
            by_ops: Callable[[Block], Hashable] = lambda block: tuple(map(_outline, block.ops))  # noqa: E731
            for a, b in _pairs(before.blocks, after.blocks, [by_ops, lambda block: block.arg_types, lambda _: 0]):
                self.share([a], [b])
                for x, y in _pairs(a.args, b.args, [lambda arg: arg.type, lambda _: 0]):
                    self.share([x], [y])
                keys = [self.digests.__getitem__, _outline, lambda op: (op.name, op.symbol_name), lambda op: op.name]
                for first, second in _pairs(a.ops, b.ops, keys):
                    self.pair_ops(first, second)

    def share(self, old: Sequence[Value | Block], new: Sequence[Value | Block]) -> None:
        for source, target in zip(old, new, strict=True):
            target.name = source.name
            self.paired.add(target)


def _symbol_path(op: Op) -> str:
    names = [each.symbol_name for each in reversed([op, *op.ancestors()])]
    return "::".join([symbol_text(name) for name in names if name is not None])


def _hunks(old: Op, new: Op, generic: bool) -> list[Hunk]:
    writers = _LineWriter(old, generic), _LineWriter(new, generic)
    _Matcher(*writers)
    (a, a_ops), (b, b_ops) = writers[0].lines(), writers[1].lines()
    hunks: list[Hunk] = []
    shown = 0  # the old side's lines up to here are dealt with
    changes = [change for change in _opcodes(a, b) if change[0] != "equal"]
    for number, (_, i, i_end, j, j_end) in enumerate(changes):
        at_old, at_new = a_ops[min(i, len(a) - 1)], b_ops[min(j, len(b) - 1)]
        symbol = _symbol_path(at_new if j_end > j else at_old)
        if not hunks or i - shown > _CONTEXT or symbol != hunks[-1].symbol:
            hunks.append(Hunk(symbol, [], at_old, at_new))
            shown = max(shown, i - _CONTEXT)
        stop = min(i_end + _CONTEXT, changes[number + 1][1] if number + 1 < len(changes) else len(a))
        for sign, lines in ((" ", a[shown:i]), ("-", a[i:i_end]), ("+", b[j:j_end]), (" ", a[i_end:stop])):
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
