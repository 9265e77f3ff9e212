"""The pass that inlines calls."""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Sequence

from gpuopt.analysis.call_graph import CallGraph, calls_in
from gpuopt.analysis.calls import symbols_named_by
from gpuopt.interfaces.calls import CallLike
from gpuopt.interfaces.functions import Function
from gpuopt.interfaces.inlining import inlining_of
from gpuopt.ir import SYMBOL_TABLE, Op, hint
from gpuopt.ir.symbols import visibility
from gpuopt.passes.manager import run_within_pass
from gpuopt.passes.pipeline import Pipeline, parse_pipeline
from gpuopt.rewrite.inlining import inline_call, why_not_inline

# Copies of callees may add this many ops, and this many times what one copy for each call of the input would add.
_FREE_GROWTH, _GROWTH_FACTOR = 100_000, 10
# Working from the callees up moves an op once for each call above it. Above this height, a chain of functions that are
# called once is inlined from the top down, which moves each op once.
_MAX_HEIGHT = 16


def inline(
    root: Op,
    *,
    default_pipeline: str = "canonicalize",
    inlining_threshold: int = 2**32 - 1,
    max_iterations: int = 4,
    op_pipelines: Sequence[str] = (),
) -> None:
    """Replace calls by the bodies of their callees, simplify each function, and remove the private ones left unused.

        func.func private @twice(%x: i32) -> i32 { %y = arith.addi %x, %x : i32  return %y : i32 }
        %r = func.call @twice(%a) : (i32) -> i32

    becomes

        %r = arith.addi %a, %a : i32

    A recursive function is not inlined. Where copies of copies would multiply the size of the program, it stops.

    default-pipeline: the passes that simplify each function.
    inlining-threshold: the largest callee to inline, in percent of the size of its caller.
    max-iterations: how often to inline and simplify within a group of functions that call each other.
    op-pipelines: other passes for some kinds of function, as `func.func(cse)`.
    """
    if not root.traits & SYMBOL_TABLE:
        raise root.error(" was scheduled to run under the inliner, but does not define a symbol table")
    default = parse_pipeline(f"any({default_pipeline})")
    pipelines = {pipeline.anchor: pipeline for pipeline in map(parse_pipeline, op_pipelines)}
    inliner = _Inliner(root, inlining_threshold)

    def settle(group: Sequence[Function]) -> None:
        for _ in range(max(1, max_iterations)):
            for function in group:
                if function not in inliner.dead:
                    inliner.simplify(function, pipelines.get(function.name, default))
            if not inliner.inline_within(group):
                break

    waiting: list[Function] = []
    for group in inliner.graph.components():
        if len(group) == 1 and inliner.is_left_to_its_caller(group[0]):
            waiting += group
        else:
            settle(group)
    for function in reversed(waiting):
        if function not in inliner.dead:
            settle([function])
    for function in inliner.dead:
        function.erase()
    inliner.explain()


class _Inliner:
    def __init__(self, root: Op, threshold: int) -> None:
        self.root, self.threshold = root, threshold
        self.graph = CallGraph(root)
        self.dead: dict[Function, None] = {}
        self.reasons: dict[CallLike, str] = {}  # why calls are kept
        self.references = {function: self._references_in(function) for function in self.graph.callees}
        self.uses = Counter[Op]()
        for found in self.references.values():
            self.uses.update(found)
        outside = [root]
        for op in outside:
            self.uses.update(symbols_named_by(op))
            inner = op.children
            outside += [each for each in inner if each not in self.references]
        self.sizes: dict[Op, int] = {function: len(function.walk()) for function in self.graph.callees}
        first_copies = sum([self.sizes.get(symbol, 0) * count for symbol, count in self.uses.items()])
        self.budget = _FREE_GROWTH + _GROWTH_FACTOR * first_copies
        self.heights = Counter[Function]()  # of the chains that functions end

    def _references_in(self, function: Function) -> Counter[Op]:
        return Counter([symbol for op in function.walk() for symbol in symbols_named_by(op)])

    def _is_discardable(self, function: Function) -> bool:
        return visibility(function) == "private" or (visibility(function) == "nested" and self.root.parent is None)

    def _is_used_once(self, function: Function) -> bool:
        return self._is_discardable(function) and self.uses[function] == 1

    def is_left_to_its_caller(self, function: Function) -> bool:
        """Ask about callees before their callers."""
        if self._is_used_once(function):
            self.heights[function] = 1 + max([self.heights[each] for each in self.graph.callees[function]], default=0)
        return self.heights[function] > _MAX_HEIGHT

    def simplify(self, function: Function, pipeline: Pipeline) -> None:
        run_within_pass(pipeline, function)
        self.uses.subtract(self.references[function])
        self.references[function] = self._references_in(function)
        self.uses.update(self.references[function])
        self.sizes[function] = len(function.walk())

    def inline_within(self, group: Sequence[Function]) -> bool:
        """Inline the calls in these functions, and those that this brings in. Says if there were any."""
        # Each call comes with the callees whose inlining led to it.
        pending = deque[tuple[CallLike, Function, frozenset[Function]]]()
        for function in group:
            if self._is_discardable(function) and not self.uses[function]:
                self.dead[function] = None
            elif self.references[function]:
                pending.extend([(call, function, frozenset()) for call in calls_in(function)])
        changed = False
        while pending:
            call, caller, history = pending.popleft()
            callee = call.resolve()
            if caller in self.dead or callee is None or callee in history or not self._is_wanted(call, caller, callee):
                continue
            in_place = self._is_used_once(callee)
            fits = in_place or self.sizes[callee] <= self.budget
            reason = why_not_inline(call, callee) if fits else "the program would grow too large"
            if reason is not None:
                self.reasons[call] = reason
                continue
            if not in_place:  # a callee that gives up its body cannot come again
                history |= {callee}
            inlined = inline_call(call, callee, in_place=in_place)
            pending.extend([(op, caller, history) for op in inlined if isinstance(op, CallLike)])
            self._account(caller, callee, in_place)
            changed = True
        return changed

    def _is_wanted(self, call: CallLike, caller: Function, callee: Function) -> bool:
        callees = self.graph.callees.get(callee)
        if callees is None or callee in self.dead:
            return False
        if callee in callees or caller in callees or callee.contains(call):  # it is recursive
            return False
        callee_ops, caller_ops = self.sizes[callee] - 1, self.sizes[caller] - 1  # less the functions themselves
        if not self.threshold or callee_ops * 100 // max(1, caller_ops) > self.threshold:
            return False
        return not inlining_of(call).is_forbidden(call, callee)

    def _account(self, caller: Function, callee: Function, in_place: bool) -> None:
        self.uses[callee] -= 1
        self.references[caller][callee] -= 1
        self.references[caller].update(self.references[callee])
        self.sizes[caller] += self.sizes[callee] - 3  # less the function, its return and the call
        if in_place:
            self.dead[callee] = None
        else:
            self.uses.update(self.references[callee])
            self.budget -= self.sizes[callee]

    def explain(self) -> None:
        """One hint for each callee and reason."""
        kept = {(call.callee_symbol, why): call for call, why in reversed(self.reasons.items()) if not call.is_erased}
        for (symbol, reason), call in reversed(kept.items()):
            hint(call.loc, f"{symbol} is not inlined: {reason}")
