"""Prints the 2019 syntax."""

from __future__ import annotations

from collections.abc import Collection

from gpuopt.dialects import func
from gpuopt.ir import Op, quote, results_text, symbol_text, types_text
from gpuopt.ir.functions import SIGNATURE_KEYS
from gpuopt.ir.interned import inline_marks
from gpuopt.legacy.reader import CUSTOM_OPS
from gpuopt.printer.writer import Writer

_NAMES = {kind: name for name, kind in CUSTOM_OPS.items()}


class _LegacyWriter(Writer):
    def attr_dict(self, op: Op, elide: Collection[str] = (), keyword: bool = False) -> None:
        entries = [f"{name}: {attr.short_text}" for name, attr in op.attrs.items if name not in elide]
        if entries:
            self.write(("\n  attributes  {" if keyword else " {") + ", ".join(entries) + "}")

    def op(self, op: Op) -> None:
        if isinstance(op, func.Func):
            self.write(f"func {symbol_text(op.sym_name)}{op.signature_text(self)}")
            self.attr_dict(op, (*SIGNATURE_KEYS, "sym_visibility"), keyword=True)
            if not op.is_declaration:
                self.write(" ")
                self.region(op.body, entry_args=False)
        elif type(op) in _NAMES:
            self.write(_NAMES[type(op)])
            op.print(self)
        else:
            self.write(f"{quote(op.name)}({self.names(op.operands)})")
            self.attr_dict(op)
            self.write(f" : ({types_text(op.operand_types)}) -> {results_text(op.result_types)}")


def print_legacy(module: Op) -> str:
    functions = module.regions[0].entry.ops
    return "".join([inline_marks(_LegacyWriter(False, False).text_of(each, each)) + "\n\n" for each in functions])
