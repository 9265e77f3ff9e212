"""How the code that stands for a call of a function of some library is declared."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import TypeVar

from gpuopt.dialects import llvm
from gpuopt.ir import Op, Value
from gpuopt.passes.cuf.layout import lowered
from gpuopt.passes.cuf.to_gpu.lowering import Lowering
from gpuopt.passes.cuf.to_gpu.names import variable_name
from gpuopt.passes.cuf.to_gpu.symbols import Side

Match = re.Match[str]
Expansion = Callable[[Op, Match, Lowering], Sequence[Value] | Value | None]
Expand = TypeVar("Expand", bound=Expansion)


def anywhere(side: Side) -> bool:
    return True


def on_host(side: Side) -> bool:
    return not side.is_device


def on_device(side: Side) -> bool:
    return side.is_device


def on_real_device(side: Side) -> bool:
    """The simulator has a library that even its kernels can call."""
    return side.is_device and not side.is_for_simulator


class Expansions:
    def __init__(self) -> None:
        self.entries: list[tuple[str, Callable[[Side], bool], Expansion]] = []

    def of(self, pattern: str, where: Callable[[Side], bool] = anywhere) -> Callable[[Expand], Expand]:
        """Add `expand(call, match, lowering)`, for functions whose names match. It gives the call's results."""

        def add(expand: Expand) -> Expand:
            self.entries.append((pattern, where, expand))
            return expand

        return add


def external_call(op: Op, name: str, lw: Lowering) -> Sequence[Value]:
    """The call as it is."""
    arguments = lw.all(op.operands)
    names = [variable_name(old) for old, new in zip(op.operands, arguments, strict=True) if new.type is llvm.ptr]
    call = lw.call(name, arguments, list(map(lowered, op.result_types)))
    return lw.named(call, next(filter(None, names), "")).results
