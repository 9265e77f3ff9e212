"""How an op of the nvvm dialect becomes a call of an intrinsic."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from gpuopt.dialects import llvm
from gpuopt.dialects.nvvm.inline import HasPtxForm
from gpuopt.ir import Decline, Op, Rules, Type, Value, i1
from gpuopt.targets.llvm_ir.body import BodyWriter
from gpuopt.targets.llvm_ir.operands import Operand, integer


def dotted(*parts: object) -> str:
    """A name of those parts that are there: `dotted("redux.sync", op.abs and "abs")`."""
    return ".".join([str(part) for part in parts if part])


def own_name(op: Op) -> str:
    return op.name.removeprefix("nvvm.")


def flag(value: object) -> Operand:
    return integer(bool(value), i1)


def call(w: BodyWriter, name: str, *args: Value | Operand | None, type: Type | None = None) -> Operand:
    """Call `llvm.nvvm.NAME` with those arguments that are there. It gives the op's result, or else a `type`."""
    if isinstance(w.op, HasPtxForm) and w.op.needs_ptx:
        raise Decline("LLVM has no intrinsic for it in this form; run -convert-nvvm-to-llvm first")
    operands = [w[arg] if isinstance(arg, Value) else arg for arg in args if arg is not None]
    return w.call(f"llvm.nvvm.{name}", operands, type or (w.op.result.type if w.op.results else llvm.void))


def plain_calls(names: dict[type[Op], str | Callable[[Any], str]]) -> Rules:
    """The rules for the ops whose intrinsic takes their operands as they are, from its name."""
    rules = Rules()
    for kind, name in names.items():
        rules.add(kind, lambda op, w, name=name: call(w, name(op) if callable(name) else name, *op.operands))
    return rules
