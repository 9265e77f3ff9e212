"""The greedy driver: folds, applies patterns and removes dead code until nothing changes.

The order in which ops are visited, and where constants end up, show in the output. Both are
mlir-opt's: a stack of ops that changes push onto, and constants hoisted at the start of each round.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Literal

from gpuopt.interfaces.effects import is_trivially_dead
from gpuopt.ir.blocks import Block, Region
from gpuopt.ir.interned import Attribute
from gpuopt.ir.locations import UNKNOWN
from gpuopt.ir.operation import Op
from gpuopt.ir.rewriter import Rewriter
from gpuopt.ir.rules import Decline, Rule, Rules, fold, is_foldable, materialize_constant
from gpuopt.ir.traits import CONSTANT, ISOLATED, UNREGISTERED
from gpuopt.ir.values import Value
from gpuopt.rewrite.regions import erase_unreachable_blocks, simplify_regions

RegionSimplification = Literal["disabled", "normal", "aggressive"]


def apply_greedily(
    root: Op,
    patterns: Rules,
    *,
    top_down: bool = False,
    simplify: RegionSimplification = "aggressive",
    max_iterations: int = 10,
    max_rewrites: int = -1,
    folding: bool = True,
    merge_constants: bool = True,
) -> bool:
    """Rewrite all that is in `root`, and say whether it settled. A limit of -1 is none."""
    settled = True
    for region in root.regions:
        driver = _Driver(region, patterns, folding)
        for part in _independent_parts(region, top_down) if max_rewrites < 0 else [None]:
            rounds, changed = 0, True
            while changed and rounds != max_iterations and (part is None or part.parent is not None):
                rounds += 1
                branching = driver.fill(part, top_down, merge_constants)
                # No rule has to cope with unreachable ops, which may use their own results.
                changed = any([erase_unreachable_blocks(each, driver) for each in branching])
                changed |= driver.drain(max_rewrites)
                if simplify != "disabled" and changed:
                    driver.sweep(part)
                if simplify != "disabled" and branching:
                    changed |= simplify_regions(branching, driver, merge_blocks=simplify == "aggressive")
            settled &= not changed
    return settled


def _independent_parts(region: Region, top_down: bool) -> Sequence[Op | None]:
    """The functions of a module, so that one that has settled is not gone over again; or None for all the region."""
    ops = region.entry.ops if region.has_one_block else []
    if not ops or any([op.results or op.operands or (op.regions and not op.traits & ISOLATED) for op in ops]):
        return [None]
    return ops if top_down else ops[::-1]


class _Driver(Rewriter):
    def __init__(self, scope: Region, patterns: Rules, folding: bool) -> None:
        super().__init__()
        self.scope = scope
        self.patterns = patterns
        self.folding = folding
        self.worklist: dict[Op, None] = {}  # a stack without repeats
        self.plans: dict[type[Op], tuple[bool, tuple[Rule, ...]]] = {}  # can it fold; its patterns
        self.constants: dict[tuple[object, ...], Op] = {}
        self.hoisted: set[Op] = set()

    # Following changes.

    def push(self, op: Op) -> None:
        """An op is revisited together with the ops around it, which go first."""
        chain = [op]
        block = op.parent
        while block is not None and (region := block.parent) is not None:
            if region is self.scope:
                worklist = self.worklist
                for each in chain:
                    worklist[each] = None  # which keeps its place, if it has one
                return
            if region.parent is None:
                return
            chain.append(region.parent)
            block = region.parent.parent

    def _push_inserted(self) -> None:
        for op in self.inserted:
            self.push(op)
        self.inserted.clear()

    def changed(self, op: Op) -> None:
        if self.inserted:
            self._push_inserted()
        self.push(op)

    def erase(self, op: Op) -> None:
        if self.inserted:
            self._push_inserted()
        if op.regions:
            for block in reversed([block for region in op.regions for block in region.blocks]):
                for inner in reversed(block.ops):
                    self.erase(inner)
        # An operand may now be dead, or have the single user that some patterns look for.
        for value in op.operands:
            if value.op is not None and _has_one_other_user_at_most(value, op):
                self.push(value.op)
        self.worklist.pop(op, None)
        super().erase(op)

    # One round.

    def fill(self, part: Op | None, top_down: bool, merge_constants: bool) -> list[Region]:
        """Put every op of `part`, or of the scope, on the worklist. Returns the regions that have several blocks."""
        self.worklist.clear()
        self.constants.clear()
        self.hoisted.clear()
        worklist, hoists = self.worklist, CONSTANT if merge_constants else 0
        branching: list[Region] = []

        def visit(region: Region, home: Block) -> None:
            if region.first is not region.last:
                branching.append(region)
            owner_is_listed = False
            block = region.first
            while block is not None:
                op = block.first
                while op is not None:
                    following = op.next
                    if op.traits & hoists:
                        if self._hoist(op, home):
                            if owner_is_listed:
                                worklist[op] = None
                            else:
                                self.push(op)
                    else:
                        if top_down:
                            worklist[op] = None
                        if op.regions:
                            for inner in op.regions:
                                if inner.first is not None:
                                    visit(inner, inner.first if op.traits & (ISOLATED | UNREGISTERED) else home)
                        if owner_is_listed:
                            worklist[op] = None
                        else:
                            # Even going bottom-up, an op goes on the stack right after the first op in it.
                            self.push(op)
                            owner_is_listed = True
                    op = following
                block = block.next

        if part is not None:
            if top_down:
                worklist[part] = None
            for region in part.regions:
                if region.first is not None:
                    visit(region, region.first)
            worklist.setdefault(part)
        elif self.scope.first is not None:
            visit(self.scope, self.scope.first)
        if top_down:
            self.worklist = dict.fromkeys(reversed(worklist))
        return branching

    def _hoist(self, op: Op, home: Block) -> bool:
        """Move a constant to the top of `home`, or merge it with its twin there. Says if it lives."""
        twin = self.constants.setdefault((home, op.dialect, op.constant(), op.results[0].type), op)
        if twin is not op:
            self.replace_uses(op.results[0], twin.results[0])  # which lists its users ahead of their turn
            op.erase()
            twin.loc = UNKNOWN
            return False
        if op.parent is not home or ((previous := op.prev) is not None and previous not in self.hoisted):
            op.detach()
            home.insert(op, home.first)
            op.loc = UNKNOWN
        self.hoisted.add(op)
        return True

    def drain(self, max_rewrites: int) -> bool:
        worklist, plans = self.worklist, self.plans
        changed, rewrites = False, 0
        while worklist and rewrites != max_rewrites:
            op = worklist.popitem()[0]
            if op.parent is None:
                continue
            if not ((results := op.results) and results[0].uses) and is_trivially_dead(op):
                self.erase(op)
                changed = True
                continue
            can_fold, patterns = plans.get(type(op)) or self._plan(type(op))
            if can_fold and (folded := fold(op)) is not None and self._use_fold(op, folded):
                changed = True
            elif patterns and self._apply(op, patterns):
                changed = True
                rewrites += 1
        return changed

    def sweep(self, part: Op | None) -> None:
        """Erase the ops whose last users were changed in place, before they can affect the next round's hoisting."""
        for op in reversed(part.walk() if part else list(self.scope.walk())):
            if (results := op.results) and not results[0].uses and op.parent is not None and is_trivially_dead(op):
                self.erase(op)

    def _plan(self, kind: type[Op]) -> tuple[bool, tuple[Rule, ...]]:
        self.plans[kind] = self.folding and is_foldable(kind), self.patterns.of(kind)
        return self.plans[kind]

    def _use_fold(self, op: Op, folded: Iterable[Value | Attribute]) -> bool:
        if not folded:
            self.changed(op)
            return True
        values = values_of_fold(op, folded, self.move_before(op))
        if values is not None:
            self.replace(op, values)
        return values is not None

    def _apply(self, op: Op, patterns: tuple[Rule, ...]) -> bool:
        for pattern in patterns:
            self.move_before(op).loc = op.loc
            try:
                outcome = pattern(op, self)
            except Decline:
                continue
            if outcome is None or outcome is False:
                continue
            if outcome is not True:
                self.replace(op, outcome)
            self._push_inserted()
            return True
        return False


def values_of_fold(op: Op, folded: Iterable[Value | Attribute], insert: Callable[[Op], Value]) -> list[Value] | None:
    """A value for each result, with constants inserted; None if one of them cannot be made."""
    made = [
        each if isinstance(each, Value) else materialize_constant(op.dialect, each, old.type)
        for each, old in zip(folded, op.results, strict=True)
    ]
    if None in made:
        return None
    for each in made:
        if isinstance(each, Op):
            each.loc = op.loc
    return [insert(each) if isinstance(each, Op) else each for each in made if each is not None]


def _has_one_other_user_at_most(value: Value, op: Op) -> bool:
    other = None
    for user in value.uses:
        if user is not op and user is not other:
            if other is not None:
                return False
            other = user
    return True
