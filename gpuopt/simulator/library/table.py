"""How a library's function is declared."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from gpuopt.dialects import llvm
from gpuopt.ir import (
    FloatType,
    IndexType,
    IntegerType,
    MemRefType,
    Op,
    TensorType,
    Type,
    UnrankedMemRefType,
    UnrankedTensorType,
)
from gpuopt.simulator.faults import Unsupported
from gpuopt.simulator.meanings import Function, Poison, Step
from gpuopt.simulator.threads import Threads
from gpuopt.simulator.values import Held, bare, dtype_of, with_lanes

_LETTERS = {MemRefType: "m", UnrankedMemRefType: "m", IntegerType: "i", IndexType: "i", FloatType: "f"}
_LETTERS |= {TensorType: "m", UnrankedTensorType: "m", llvm.PointerType: "p", llvm.StructType: "s"}


def letters(types: Sequence[Type]) -> str:
    """For a memref or a tensor, an integer, a float, a pointer and a struct."""
    return "".join([_LETTERS.get(type(each), "?") for each in types])


class Call(NamedTuple):
    op: Op
    name: re.Match[str]
    types: Sequence[Type]  # of its arguments


class Entry(NamedTuple):
    """`name` is a pattern, and so is `signature`: the `letters` of the arguments, a colon, and those of the results."""

    name: str
    signature: str
    function: Callable[..., Held | float]
    poison: Poison
    is_for_host: bool

    def step(self, call: Call) -> Step:
        def run(t: Threads, *arguments: Held) -> Held:
            if t.batch and self.is_for_host:
                raise Unsupported(f"the external function @{call.name[0]} in a kernel")
            found = self.function(call, t, *map(with_lanes, arguments))
            if not isinstance(found, (int, float, np.ndarray, np.generic)):
                return found
            return bare(np.array(found, ndmin=1).astype(dtype_of(call.op.result.type))) if call.op.results else None

        return run


class Library:
    def __init__(self) -> None:
        self.entries: list[Entry] = []

    def of(
        self, name: str, signature: str, poison: Poison = "uses", is_for_host: bool = True
    ) -> Callable[[Function], Function]:
        """Add `function(call, threads, *arguments)`. A number that it returns is converted to the declared type."""

        def add(function: Function) -> Function:
            self.entries.append(Entry(name, signature, function, poison, is_for_host))
            return function

        return add


library = Library()
