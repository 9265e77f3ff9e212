"""Delta debugging: try many edits at once, then half as many, and keep each smaller module that still fails."""

from __future__ import annotations

import gc
import hashlib
from collections.abc import Callable

from gpuopt.api import parse, verify
from gpuopt.ir import CONSTANT, CompileError, Op, handling_diagnostics
from gpuopt.ir.strings import to_bytes
from gpuopt.tools.reduce.edits import Way, ways_for


def _size(module: Op, text: str) -> tuple[int, ...]:
    """Each step must lower this, so the search ends. An op may give way to several constants or parameters."""
    ops = module.walk()
    return sum([not op.traits & CONSTANT for op in ops]), len(ops), len(text)


class Search:
    """`module` and `text` are the smallest so far. `fails` is asked only of valid IR, and once for each text."""

    def __init__(
        self, module: Op, text_of: Callable[[Op], str], fails: Callable[[str], bool], found: Callable[[str], None]
    ) -> None:
        self.module, self.text = module, text_of(module)
        self.size = _size(module, self.text)
        self.text_of, self.fails, self.found = text_of, fails, found
        self.tried: set[bytes] = set()  # digests

    def run(self) -> None:
        size = None
        while size != self.size:
            size = self.size
            for way in ways_for(lambda: self.module):
                self._follow(way)

    def _follow(self, way: Way) -> None:
        count = length = len(way(self.module))
        while length and count:
            start = 0
            while start < count:
                # The collector is off. A trial leaves its candidate behind, or else the older module.
                if self._is_better(way, start, start + length):
                    gc.collect()
                    count = len(way(self.module))
                else:
                    gc.collect(0)
                    start += length
            length = 0 if length == 1 else (min(length, count) + 1) // 2

    def _is_better(self, way: Way, start: int, stop: int) -> bool:
        candidate = self.module.clone()
        try:
            with handling_diagnostics(lambda diagnostic: None):
                for edit in way(candidate)[start:stop]:
                    edit()
                verify(candidate)
                text = self.text_of(candidate)
                size, digest = _size(candidate, text), hashlib.sha256(to_bytes(text)).digest()
                if size >= self.size or digest in self.tried:
                    return False
                parse(text, allow_unregistered=True)  # an emptied block may read back as no block
        except CompileError:
            return False
        self.tried.add(digest)
        if not self.fails(text):
            return False
        self.module, self.text, self.size = candidate, text, size
        self.found(text)
        return True
