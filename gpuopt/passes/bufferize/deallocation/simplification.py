"""The pass that settles at compile time what `bufferization.dealloc` would find out by comparing addresses."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, compress

from gpuopt.analysis.aliases import Aliases, Origin
from gpuopt.dialects import arith, bufferization
from gpuopt.dialects.bufferization.patterns.deallocations import dealloc_patterns, listed, relist
from gpuopt.interfaces.memory import buffer_of
from gpuopt.ir import ALLOCATE, FALSE, Op, Rewriter, Rules, Value
from gpuopt.rewrite.greedy import apply_greedily

# What a buffer may be, from best known to least: allocated here; that or a parameter; anything.
_NEW, _GIVEN, _ANY = range(3)
_LEVELS = {"allocated": _NEW, "parameter": _GIVEN}


def buffer_deallocation_simplification(root: Op) -> None:
    """Split and shorten each `bufferization.dealloc` by what is known of which buffers are the same.

        %owned = bufferization.dealloc (%a, %b : memref<f32>, memref<f32>) if (%true, %c) retain (%a : memref<f32>)

    becomes, if %a and %b are two allocations, `true` for %owned and

        bufferization.dealloc (%b : memref<f32>) if (%c)
    """
    simplifier, rules = _Simplifier(), Rules()
    for rule in simplifier.always_retained, simplifier.never_listed, simplifier.split, simplifier.surely_owned:
        rules.add(bufferization.Dealloc, rule)
    apply_greedily(root, rules + dealloc_patterns, simplify="normal")


def _is_allocated_after(buffer: Value, argument: Value) -> bool:
    """Whether one is an argument of a block, and the other an allocation made in that block."""
    maker, block = buffer.op, argument.block
    if maker is None or argument.op is not None or block is None:
        return False
    return (ALLOCATE, buffer) in (maker.effects() or ()) and block.holds(maker)


class _Simplifier:
    """It draws from origins only what mlir-opt does, which compares a global or a call's result at run time."""

    def __init__(self) -> None:
        self.origins = Aliases().origins

    def _level(self, buffer: Value) -> int:
        return max([_LEVELS.get(origin.kind, _ANY) for origin in self.origins(buffer)], default=_ANY)

    def _is_same(self, first: Value, second: Value) -> bool | None:
        """Whether they lie in one allocation. None if that is not known."""
        if buffer_of(first) is buffer_of(second):
            return True
        ours = self.origins(first)
        theirs = self.origins(second)
        levels = (self._level(first), self._level(second))
        if _ANY in levels:
            return None
        if not ours.isdisjoint(theirs):
            return True if len(ours | theirs) == 1 else None
        return False if _NEW in levels else None

    def _may_be_same(self, first: Value, second: Value) -> bool:
        first, second = buffer_of(first), buffer_of(second)
        if _is_allocated_after(first, second) or _is_allocated_after(second, first):
            return False
        return self._is_same(first, second) is not False

    def always_retained(self, op: bufferization.Dealloc, rw: Rewriter) -> bool:
        """A buffer that is sure to be retained is not freed, and only hands its condition on."""
        remaining = []
        for buffer, condition in listed(op):
            answers = [self._is_same(kept, buffer) for kept in op.retained]
            if None in answers or not any(answers):
                remaining.append((buffer, condition))
                continue
            rw.move_after(op)
            for owned in [result for result, is_same in zip(op.results, answers, strict=True) if is_same]:
                uses, either = owned.uses, rw(arith.OrI(owned, condition))
                for use in uses:
                    use.op.set_operand(use.index, either)
                    rw.changed(use.op)
        return relist(op, remaining, rw)

    def never_listed(self, op: bufferization.Dealloc, rw: Rewriter) -> list[Value] | None:
        """A retained buffer that is none of those to be freed is not owned."""
        buffers = op.memrefs
        matters = [any(self._may_be_same(buffer, kept) for buffer in buffers) for kept in op.retained]
        if all(matters):
            return None
        falses = iter([rw(arith.Constant(FALSE)) for _ in range(matters.count(False))])
        retained = list(compress(op.retained, matters))
        results = iter(rw.insert(bufferization.Dealloc(buffers, op.conditions, retained)).results)
        return [next(results if each else falses) for each in matters]

    def split(self, op: bufferization.Dealloc, rw: Rewriter) -> list[Value] | None:
        """A buffer that can be none of the others gets a `dealloc` of its own."""
        entries = listed(op)
        is_alone = list(self._are_alone(op.memrefs)) if len(entries) > 1 else []
        if not any(is_alone):
            return None
        groups = [[entry] for entry, alone in zip(entries, is_alone, strict=True) if alone]
        groups.append([entry for entry, alone in zip(entries, is_alone, strict=True) if not alone])
        *singles, rest = [
            rw.insert(bufferization.Dealloc([buffer for buffer, _ in group], [flag for _, flag in group], op.retained))
            for group in groups
        ]
        owned = list(rest.results)
        for single in singles:
            owned = [rw(arith.OrI(*pair)) for pair in zip(owned, single.results, strict=True)]
        return owned

    def _are_alone(self, buffers: Sequence[Value]) -> Iterator[bool]:
        """Each is compared only with those that share an origin, or of which too little is known."""
        by_origin: dict[Origin, list[int]] = defaultdict(list)
        by_level: dict[int, list[int]] = defaultdict(list)
        for position, buffer in enumerate(buffers):
            by_level[self._level(buffer)].append(position)
            for origin in self.origins(buffer):
                by_origin[origin].append(position)
        for position, buffer in enumerate(buffers):
            # A new buffer may be one that is anything, a parameter also another parameter, and so on.
            doubtful = [by_level[level] for level in range(_ANY - self._level(buffer), _ANY + 1)]
            rivals = chain(*[by_origin[origin] for origin in self.origins(buffer)], *doubtful)
            yield not any(other != position and self._may_be_same(buffers[other], buffer) for other in rivals)

    def surely_owned(self, op: bufferization.Dealloc, rw: Rewriter) -> bool:
        """A retained buffer that is listed with the condition `true` is owned, whatever else is listed."""
        remaining, settled, is_changed = [], set(), False
        for buffer, condition in listed(op):
            pairs = zip(op.retained, op.results, strict=True)
            results = [owned for kept, owned in pairs if self._is_same(kept, buffer)] if condition.const else []
            for owned in results:
                is_changed |= owned.is_used
                rw.replace_uses(owned, condition)
            settled.update(results)
            if not results:
                remaining.append((buffer, condition))
        return (len(settled) == len(op.results) and relist(op, remaining, rw)) or is_changed
