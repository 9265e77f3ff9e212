"""The functions of the public Python API. `docs/python.md` describes it."""

from __future__ import annotations

import sys
from collections.abc import Callable
from typing import TypeVar

from gpuopt.bytecode import MAGIC
from gpuopt.driver.command import RECURSION_LIMIT
from gpuopt.ir.operation import Op
from gpuopt.ir.rules import Rules
from gpuopt.ir.strings import from_bytes
from gpuopt.ir.verify.verifier import verify as verify
from gpuopt.parser import parse_module
from gpuopt.passes import registry
from gpuopt.passes.manager import PassManager
from gpuopt.passes.pipeline import parse_pipeline
from gpuopt.printer import print_op
from gpuopt.rewrite.greedy import apply_greedily

PassFunction = TypeVar("PassFunction", bound=Callable[..., None])


def parse(text: str | bytes, name: str = "<string>", *, allow_unregistered: bool = False) -> Op:
    """The verified module that `text` holds, which may be bytecode. `name` is the file name in locations."""
    sys.setrecursionlimit(max(sys.getrecursionlimit(), RECURSION_LIMIT))
    if isinstance(text, bytes) and text.startswith(MAGIC):
        from gpuopt.bytecode.reader import read_bytecode

        module, _ = read_bytecode(text, name, allow_unregistered=allow_unregistered)
    else:
        source = text if isinstance(text, str) else from_bytes(text)
        module = parse_module(source, name, allow_unregistered=allow_unregistered)
    verify(module)
    return module


def to_text(op: Op, *, generic: bool = False, debug_info: bool = False) -> str:
    """The text of a valid op, ending in a newline."""
    return print_op(op, generic=generic, debug_info=debug_info)


def run_pipeline(op: Op, pipeline: str) -> None:
    """Run passes on `op`, in place: `builtin.module(cse,func.func(canonicalize))`."""
    PassManager().run(parse_pipeline(pipeline), op)


def rewrite_greedily(op: Op, rules: Rules) -> None:
    """Apply `rules` to all that is in `op`, fold, and remove dead code, until nothing changes."""
    apply_greedily(op, rules, top_down=True, simplify="normal", max_iterations=-1)


def register_pass(name: str | None = None, *, on: str = registry.ANY) -> Callable[[PassFunction], PassFunction]:
    """A decorator that makes a function a pass. `on` is an op name, `function` or `any`."""

    def register(function: PassFunction) -> PassFunction:
        registry.register_pass(function, name, on)
        return function

    return register
