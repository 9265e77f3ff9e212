"""Prints the 2019 syntax."""

from __future__ import annotations

from collections.abc import Callable, Collection

from gpuopt.dialects import arith, func, memref
from gpuopt.interfaces.functions import SIGNATURE_KEYS
from gpuopt.ir import Op, quote, results_text, symbol_text, types_text
from gpuopt.legacy.ir import Kernel
from gpuopt.legacy.reader import CUSTOM_OPS
from gpuopt.printer.aliases import Output
from gpuopt.printer.writer import Form, Writer

_NAMES = {kind: name for name, kind in CUSTOM_OPS.items()} | {func.Func: "func", Kernel: "func"}


class _LegacyWriter(Writer):
    def attr_dict(self, op: Op, elide: Collection[str] = (), keyword: bool = False) -> None:
        entries = [f"{name}: {attr.short_text}" for name, attr in op.attrs.items if name not in elide]
        if entries:
            self.write(("\n  attributes  {" if keyword else " {") + ", ".join(entries) + "}")

    def form(self, kind: type[Op]) -> Form:
        return Form(_NAMES[kind], _WRITERS[kind]) if kind in _WRITERS else Form(quote(kind.name), _generic)


def _function(op: func.Func, p: Writer) -> None:
    p.write(f" {symbol_text(op.sym_name)}{op.signature_text(p)}")
    p.attr_dict(op, (*SIGNATURE_KEYS, "sym_visibility"), keyword=True)
    if not op.is_declaration:
        p.write(" ")
        p.region(op.body, entry_args=False)


def _constant(op: arith.Constant, p: Writer) -> None:
    p.attr_dict(op, ["value"])
    p.write(" " + op.value.text)


def _load(op: memref.Load, p: Writer) -> None:
    p.write(f" {p.name(op.memref)}[{p.names(op.indices)}]")
    p.attr_dict(op)
    p.write(" : " + op.memref.type.text)


def _return(op: func.Return, p: Writer) -> None:
    p.attr_dict(op)
    p.write(" " + p.typed_names(op.values) if op.values else "")


def _generic(op: Op, p: Writer) -> None:
    p.write(f"({p.names(op.operands)})")
    p.attr_dict(op)
    p.write(f" : ({types_text(op.operand_types)}) -> {results_text(op.result_types)}")


_WRITERS: dict[type[Op], Callable[..., None]] = {
    func.Func: _function,
    Kernel: _function,
    arith.Constant: _constant,
    memref.Load: _load,
    func.Return: _return,
}


def print_legacy(module: Op) -> str:
    functions = module.regions[0].entry.ops
    return "".join([_LegacyWriter(False, False, Output(False, None)).text_of(each, each) + "\n" for each in functions])
