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
Numbering = dict[object, int]  # of the blocks and values that are defined within an op
_OWN_SCOPE = ISOLATED | UNREGISTERED  # such an op's regions may not be able to use values from outside
_PURITY = PURE | RECURSIVE_EFFECTS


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
        """It leaves in `known` some of the region's ops, after those that were there."""
        if region.has_one_block:
            self.block(region.entry, known, is_graph(region))
        elif not region.is_empty:
            sizes: list[int] = []  # of `known`, on entering each block that dominates this one
            for block, depth in DominatorTree(region).preorder:
                if depth < len(sizes):
                    _shrink(known, sizes[depth])
                    del sizes[depth:]
                sizes.append(len(known))
                self.block(block, known, is_graph(region))

    def regions_of(self, op: Op, known: Known) -> None:
        size = len(known)
        for region in op.regions:
            if op.traits & _OWN_SCOPE:
                self.region(region, {})
            else:
                self.region(region, known)
                _shrink(known, size)

    def block(self, block: Block, known: Known, in_graph: bool) -> None:
        reads: Known = {}  # since the last write
        kept: set[Op] = set()  # in a graph region, where they may use ops that come later
        for op in block.ops:
            traits = op.traits
            if op.regions:
                self.regions_of(op, known)
            if traits & TERMINATOR:
                continue
            if is_trivially_dead(op, self.needed):
                self.dead.append(op)
                self.unused += 1
                continue
            table = known
            if traits & _PURITY != PURE and (effects := self.effects.of(op)):
                if effects & WRITE:
                    reads.clear()
                if effects != READ:
                    continue
                table = reads
            if op.regions and any([region.first is not region.last for region in op.regions]):
                continue
            twin = table.setdefault(_fingerprint(op), op)
            if twin is not op:
                self.replace(op, twin, kept if in_graph else None)
            elif in_graph:
                kept.add(op)

    def replace(self, op: Op, twin: Op, kept: set[Op] | None) -> None:
        """An op that is `kept` is already known by its operands, so those must stay."""
        if self.listener is not None and kept is None:
            self.listener.replaced(op, twin.results)
        if kept is None:
            op.replace_uses(twin.results)
        else:
            for old, new in zip(op.results, twin.results, strict=True):
                old.replace_uses(new, lambda user: user not in kept)
        self.repeats += 1
        if twin.loc is UNKNOWN:
            twin.loc = op.loc
        if op.is_unused:
            self.dead.append(op)


def _shrink(known: Known, size: int) -> None:
    while len(known) > size:
        known.popitem()


def _fingerprint(op: Op, local: Numbering | None = None) -> object:
    """Equal for ops that compute the same. `local` is given for an op within the one that is compared."""
    operands = [local.get(value, value) for value in op.operands] if local else op.operands
    inputs = tuple(sorted(operands, key=hash) if op.traits & COMMUTATIVE else operands)
    head = type(op), op.property_attrs, op.discardable, inputs, op.result_types
    if not op.regions and not op.successors:
        return head
    local = local or {}
    return head, *[local.get(block, block) for block in op.successors], regions_fingerprint(op, local)


def regions_fingerprint(op: Op, local: Numbering) -> object:
    """Equal for ops whose regions compute the same. What they define is added to `local`."""
    parts = []
    for region in op.regions:
        blocks = region.blocks
        for block in blocks:
            results = [value for inner in block.ops for value in inner.results]
            for each in (block, *block.args, *results):
                local[each] = len(local)
        bodies = [(block.arg_types, *[_fingerprint(inner, local) for inner in block.ops]) for block in blocks]
        parts.append(tuple(bodies))
    return tuple(parts)
