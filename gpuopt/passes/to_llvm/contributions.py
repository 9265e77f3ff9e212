"""The rules with which each dialect lowers its ops to the LLVM dialect. A plugin adds its own:

@llvm_rules.on(Twice)
def twice(op: Twice, new: Twice, rw: Lowering) -> Op:
    return llvm.Add(new.value, new.value)
"""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.ir import Op, Rules
from gpuopt.ir.lazy import import_module

# Each has a module here with its `rules`.
STANDARD_DIALECTS = frozenset(["arith", "cf", "complex", "func", "index", "math", "memref", "ub", "vector"])


class _Contributed(Rules):
    def before(self, kind: type[Op]) -> Sequence[Rules]:
        if kind.dialect not in STANDARD_DIALECTS:
            return ()
        return [import_module(f"gpuopt.passes.to_llvm.{kind.dialect}").rules]


llvm_rules = _Contributed()
