"""The pass that folds ops and applies every dialect's canonical patterns."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal

from gpuopt.ir import CompileError, Op, Rules, canonical
from gpuopt.ir.rules import Rule
from gpuopt.rewrite.greedy import apply_greedily


class _Chosen(Rules):
    """The canonical patterns that the user has left in, by the names of their functions."""

    def __init__(self, enabled: Sequence[str], disabled: Sequence[str]) -> None:
        super().__init__()
        self.enabled, self.disabled = enabled, disabled

    def of(self, kind: type[Op]) -> tuple[Rule, ...]:
        return tuple(filter(self._is_chosen, canonical.of(kind)))

    def _is_chosen(self, rule: Rule) -> bool:
        name = getattr(rule, "__name__", "")
        return name not in self.disabled and (not self.enabled or name in self.enabled)


def canonicalize(
    root: Op,
    *,
    disable_patterns: Sequence[str] = (),
    enable_patterns: Sequence[str] = (),
    max_iterations: int = 10,
    max_num_rewrites: int = -1,
    region_simplify: Literal["disabled", "normal", "aggressive"] = "normal",
    test_convergence: bool = False,
    top_down: bool = True,
) -> None:
    """Fold, simplify and remove dead code until nothing changes.

        %0 = arith.addi %x, %c1 : i32
        %1 = arith.addi %0, %c2 : i32

    becomes

        %1 = arith.addi %x, %c3 : i32

    disable-patterns: patterns to leave out, by the names of their functions in a dialect's `patterns.py`.
    enable-patterns: if given, the only patterns to apply.
    max-iterations: how many times to go over the IR; -1 for no limit.
    max-num-rewrites: how many patterns to apply each time; -1 for no limit.
    region-simplify: `normal` removes dead blocks and arguments; `aggressive` also merges like blocks.
    test-convergence: fail if the IR still changes after the last time.
    top-down: visit ops from the first to the last.
    """
    settled = apply_greedily(
        root,
        _Chosen(enable_patterns, disable_patterns),
        top_down=top_down,
        simplify=region_simplify,
        max_iterations=max_iterations,
        max_rewrites=max_num_rewrites,
    )
    if test_convergence and not settled:
        raise CompileError(f"canonicalization did not converge within max-iterations={max_iterations}", root.loc)
