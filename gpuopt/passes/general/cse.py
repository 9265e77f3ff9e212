"""Common subexpression elimination."""

from __future__ import annotations

from gpuopt.analysis.effects import EffectKinds
from gpuopt.interfaces.effects import is_trivially_dead
from gpuopt.ir import (
    COMMUTATIVE,
    ISOLATED,
    PURE,
    READ,
    RECURSIVE_EFFECTS,
    TERMINATOR,
    UNKNOWN,
    UNREGISTERED,
    WRITE,
    Block,
    Listener,
    Op,
    Region,
    Rewriter,
)
from gpuopt.ir.verify.dominance import DominatorTree, is_graph
from gpuopt.passes.manager import Statistic

_REPEATED = Statistic("num-cse'd", "Number of operations CSE'd")
_UNUSED = Statistic("num-dce'd", "Number of operations DCE'd")
# The ops that dominate the one at hand, by what they compute. In order, so that leaving a scope is popping.
Known = dict[object, Op]


def cse(root: Op) -> None:
    """Replace each op that repeats an earlier one, and remove those that are unused.

        %0 = arith.addi %x, %y : i32
        %1 = arith.addi %y, %x : i32   // its users now use %0

    A read repeats another only in the same block, with no write between them.
    """
    eliminate_common(root)


def eliminate_common(root: Op, listener: Listener | None = None) -> bool:
    """Says whether anything changed."""
    eliminator, rw = _Eliminator(listener), Rewriter(listener=listener)
    for region in root.regions:
        eliminator.region(region, {})
    # Only now, so that an op that dies with its last user is left for the next run, as in mlir-opt.
    for op in eliminator.dead:
        rw.erase(op)
    _REPEATED.add(eliminator.repeats)
    _UNUSED.add(eliminator.unused)
    return bool(eliminator.dead)


class _Eliminator:
    def __init__(self, listener: Listener | None) -> None:
        self.listener = listener
        self.dead: list[Op] = []
        self.repeats = self.unused = 0
        self.effects = EffectKinds()
        self.needed: set[Op] = set()  # for `is_trivially_dead`

    def region(self, region: Region, known: Known) -> None:
        if region.first is None:
            return
        order = [(region.first, 0)] if region.has_one_block else DominatorTree(region).preorder
        sizes: list[int] = []  # of `known`, on entering each block that dominates this one
        for block, depth in order:
            if depth < len(sizes):
                _shrink(known, sizes[depth])
                del sizes[depth:]
            sizes.append(len(known))
            self.block(block, known, is_graph(region))
        _shrink(known, sizes[0])

    def block(self, block: Block, known: Known, in_graph: bool) -> None:
        reads: Known = {}  # since the last write
        kept: set[Op] = set()
        for op in block.ops:
            for region in op.regions:
                self.region(region, {} if op.traits & (ISOLATED | UNREGISTERED) else known)
            if op.traits & TERMINATOR:
                continue
            if is_trivially_dead(op, self.needed):
                self.dead.append(op)
                self.unused += 1
                continue
            effects = 0 if op.traits & (PURE | RECURSIVE_EFFECTS) == PURE else self.effects.of(op)
            if effects & WRITE:
                reads.clear()
            if effects & ~READ:
                continue
            table = reads if effects else known
            if op.regions and not all(region.first is region.last for region in op.regions):
                continue
            twin = table.setdefault(_fingerprint(op, {}), op)
            if twin is op:
                if in_graph:
                    kept.add(op)
                continue
            if self.listener is not None and not in_graph:
                self.listener.replaced(op, twin.results)
            for old, new in zip(op.results, twin.results, strict=True):
                # An op that is already known by its operands has to keep them.
                old.replace_uses(new, (lambda user: user not in kept) if in_graph else None)
            self.repeats += 1
            if twin.loc is UNKNOWN:
                twin.loc = op.loc
            if op.is_unused:
                self.dead.append(op)


def _shrink(known: Known, size: int) -> None:
    while len(known) > size:
        known.popitem()


def _fingerprint(op: Op, local: dict[object, int]) -> object:
    """Equal for ops that compute the same. `local` numbers what is defined inside the outermost op."""
    operands = [local.get(value, value) for value in op.operands] if local else op.operands
    inputs = tuple(sorted(operands, key=hash) if op.traits & COMMUTATIVE else operands)
    head = op.__class__, op.attrs, inputs, op.result_types
    if not op.regions and not op.successors:
        return head
    return head, *[local.get(block, block) for block in op.successors], regions_fingerprint(op, local)


def regions_fingerprint(op: Op, local: dict[object, int]) -> object:
    """Equal for ops whose regions compute the same."""
    parts = []
    for region in op.regions:
        blocks = region.blocks
        for block in blocks:
            for each in (block, *block.args, *[value for inner in block.ops for value in inner.results]):
                local[each] = len(local)
        parts.append(tuple([(b.arg_types, *[_fingerprint(inner, local) for inner in b.ops]) for b in blocks]))
    return tuple(parts)
