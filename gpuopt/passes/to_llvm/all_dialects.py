"""The pass that lowers whatever has a rule to the LLVM dialect, in one conversion."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from gpuopt.ir import ArrayAttr, Op, Rules
from gpuopt.ir.declare.attributes import dialect_of
from gpuopt.ir.rules import Rule
from gpuopt.passes.to_llvm.cf import host_assert_rules
from gpuopt.passes.to_llvm.contributions import STANDARD_DIALECTS, llvm_rules
from gpuopt.passes.to_llvm.lowering import Lowering
from gpuopt.passes.to_llvm.types import LLVMTypes
from gpuopt.rewrite.conversion import Target


def convert_to_llvm(
    root: Op, *, filter_dialects: Sequence[str] = (), dynamic: bool = False, allow_pattern_rollback: bool = True
) -> None:
    """Lower the ops of every dialect that has rules for it to the LLVM dialect, and leave the others.

        func.func @next(%i: index) -> index
        %0 = arith.addi %i, %c1 : index

    becomes

        llvm.func @next(%i: i64) -> i64
        %0 = llvm.add %i, %c1 : i64

    Those are arith, cf, complex, func, index, math, memref, ub and vector, and a plugin's dialect if it adds
    rules to `gpuopt.passes.to_llvm.contributions.llvm_rules`.

    filter-dialects: lower only these.
    dynamic: take the width of `index` from the data layout, and lower a `gpu.module` for its `#nvvm.target`.
    allow-pattern-rollback: accepted; no rule here is ever rolled back.
    """
    check_dialects(root, filter_dialects)
    dialects = frozenset(filter_dialects) or _contributors()
    targets = root.get_attr("targets") if dynamic and root.name == "gpu.module" else None
    if isinstance(targets, ArrayAttr) and "nvvm" in map(dialect_of, targets.items):
        from gpuopt.passes.to_llvm.device.nvvm import lower_for_nvvm

        lower_for_nvvm(root, dialects, 0, False, False)
    else:
        types = LLVMTypes(scope=root if dynamic else None)
        Lowering(OnlyDialects(dialects), types, Target(legal=("llvm",))).lower(root)


def _contributors() -> frozenset[str]:
    return STANDARD_DIALECTS | {kind.dialect for kind, _, _ in llvm_rules.entries}


def check_dialects(asker: Op, names: Sequence[str]) -> None:
    for name in names:
        if name not in _contributors():
            raise asker.plain_error(f"dialect does not implement ConvertToLLVMPatternInterface: {name}")


class OnlyDialects(Rules):
    """The rules for the host, of some of the dialects."""

    def __init__(self, dialects: Collection[str]) -> None:
        super().__init__()
        self.dialects = dialects

    def of(self, kind: type[Op]) -> tuple[Rule, ...]:
        return llvm_rules.of(kind) + host_assert_rules.of(kind) if kind.dialect in self.dialects else ()
