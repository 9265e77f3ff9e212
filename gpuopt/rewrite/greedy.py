"""The greedy driver: folds, applies patterns and removes dead code until nothing changes.

The order in which ops are visited, and where constants end up, show in the output. Both are
mlir-opt's: a stack of ops that changes push onto, and constants hoisted at the start of each round.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Literal

from gpuopt.interfaces.effects import is_trivially_dead
from gpuopt.ir.folding import fold, folds_text, is_foldable, materialize_constant
from gpuopt.ir.interned import Attribute, deeper
from gpuopt.ir.locations import UNKNOWN
from gpuopt.ir.operation import Block, Op, Region, Value
from gpuopt.ir.rewriter import Listener, Rewriter
from gpuopt.ir.rules import MAX_CHAIN, Decline, Rule, Rules, Suspects, blame, rule_text, tracers
from gpuopt.ir.traits import CONSTANT, ISOLATED, UNREGISTERED
from gpuopt.rewrite.regions import erase_unreachable_blocks, simplify_regions

RegionSimplification = Literal["disabled", "normal", "aggressive"]
_MAX_ROUNDS = 1000  # a rule that says it matched, and changes nothing, costs a round each time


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
    listener: Listener | None = None,
) -> bool:
    """Rewrite all that is in `root`, and say whether it settled. A limit of -1 is none.

    Rules that never stop matching are an error.
    """
    settled = True
    for region in root.regions:
        driver = _Driver(region, patterns, folding, listener)
        for part in _independent_parts(region, top_down) if max_rewrites < 0 else [None]:
            rounds, changed = 0, True
            while changed and rounds != max_iterations and (part is None or part.parent is not None):
                rounds += 1
                branching = driver.fill(part, top_down, merge_constants)
                # No rule has to cope with unreachable ops, which may use their own results.
                changed = any([erase_unreachable_blocks(each, driver) for each in branching])
                changed |= driver.drain(max_rewrites, rounds > _MAX_ROUNDS and max_rewrites < 0)
                if simplify != "disabled" and changed:
                    driver.sweep(part)
                if simplify != "disabled" and branching:
                    changed |= simplify_regions(branching, driver, merge_blocks=simplify == "aggressive")
            is_erased = part is not None and part.parent is None
            if changed and not is_erased:
                settled = False
            driver.free_erased()
    return settled


def apply_to_ops(
    root: Op, ops: Sequence[Op], patterns: Rules, *, strict: bool = False, listener: Listener | None = None
) -> bool:
    """Rewrite these ops in `root`, last first, and those that the changes touch. Says whether anything changed.

    Constants stay where they are, and regions are not simplified. If `strict`, only these ops and new ones are visited.
    """
    changed = False
    for region in root.regions:
        driver = _Driver(region, patterns, True, None)
        driver.allowed = set(ops) if strict else None
        for op in ops:
            driver.changed(op)
        driver.listener = listener
        changed |= driver.drain(-1, False)
    return changed


def _independent_parts(region: Region, top_down: bool) -> Sequence[Op | None]:
    """The functions of a module, so that one that has settled is not gone over again; or None for all the region."""
    ops = region.entry.ops if region.has_one_block else []
    for op in ops:
        if op.results or op.operands or (op.regions and not op.trait_bits & ISOLATED):
            return [None]
    return (ops if top_down else ops[::-1]) or [None]


class _Driver(Rewriter):
    def __init__(self, scope: Region, patterns: Rules, folding: bool, listener: Listener | None) -> None:
        Rewriter.__init__(self, UNKNOWN, listener)
        self.scope = scope
        self.patterns = patterns
        self.folding = folding
        # A stack without repeats. Each op has the length of the chain of rewrites that put it there: a large job
        # makes many chains, but only one that never ends makes a very long one.
        self.worklist: dict[Op, int] = {}
        self.chain = 0
        self.is_overdue = False
        self.suspects = Suspects()
        self.plans: dict[type[Op], tuple[bool, tuple[Rule, ...]]] = {}  # can it fold; its patterns
        self.needed: set[Op] = set()  # for `is_trivially_dead`
        self.allowed: set[Op] | None = None  # if not all ops are
        # The state of a round.
        self.top_down = self.merge_constants = False
        self.constants: dict[tuple[object, ...], Op] = {}
        self.hoisted: set[Op] = set()
        self.branching: list[Region] = []

    # Following changes.

    def push(self, op: Op) -> None:
        """An op is revisited together with the ops around it, which go first."""
        outermost: Op | None = op
        while outermost is not None and (outermost.parent is None or outermost.parent.parent is not self.scope):
            outermost = outermost.owner_op()
        if outermost is None:
            return
        each: Op | None = op
        while each is not None:
            self.worklist.setdefault(each, self.chain)
            each = None if each is outermost else each.owner_op()

    def _push_inserted(self) -> None:
        """Push the ops that have been inserted. Every change calls this, so it also forgets what was `needed`."""
        for op in self.inserted:
            self.push(op)
        if self.allowed is not None:
            self.allowed.update(self.inserted)
        del self.inserted[:]
        if self.needed:
            self.needed = set()

    def changed(self, op: Op) -> None:
        self._push_inserted()
        self.push(op)
        if self.listener is not None:
            self.listener.changed(op)

    def erase(self, op: Op) -> None:
        self._push_inserted()
        for each in op.walk()[::-1] if op.regions else [op]:
            # An operand may now be dead, or have the single user that some patterns look for.
            for value in each.operands:
                if value.op is not None and _has_one_other_user_at_most(value, each):
                    self.push(value.op)
            self.worklist.pop(each, None)
            self.discard(each)

    # One round.

    def fill(self, part: Op | None, top_down: bool, merge_constants: bool) -> list[Region]:
        """Put every op of `part`, or of the scope, on the worklist. Returns the regions that have several blocks."""
        self.top_down, self.merge_constants, self.chain = top_down, merge_constants, 0
        self.worklist, self.constants, self.hoisted, self.branching = {}, {}, set(), []
        if part is not None:
            if top_down:
                self.worklist[part] = 0
            for region in part.regions:
                self._visit(region, region.first, 0)
            self.worklist.setdefault(part, 0)
        else:
            self._visit(self.scope, self.scope.first, 0)
        if top_down:
            self.worklist = dict.fromkeys(reversed(self.worklist), 0)
        return self.branching

    def _visit(self, region: Region, home: Block | None, depth: int) -> None:
        """Put the region's ops on the worklist, and hoist its constants to `home`."""
        if region.first is not region.last:
            self.branching.append(region)
        owner_is_listed = False
        block = region.first
        while block is not None:
            op = block.first
            while op is not None:
                following = op.next
                is_hoisted = self.merge_constants and op.trait_bits & CONSTANT != 0
                if is_hoisted and not self._hoist(op, home):
                    op = following
                    continue
                if self.top_down and not is_hoisted:
                    self.worklist[op] = 0
                for inner in op.regions:
                    inner_home = inner.first if op.trait_bits & (ISOLATED | UNREGISTERED) else home
                    self._visit(inner, inner_home, deeper(depth))
                if owner_is_listed:
                    self.worklist[op] = 0
                else:
                    # Even going bottom-up, an op goes on the stack right after the first op in it.
                    self._push_with_owners(op)
                    owner_is_listed = not is_hoisted
                op = following
            block = block.next

    def _push_with_owners(self, op: Op) -> None:
        """Like `push`, while the worklist is filled: then an op is listed only with all the ops around it."""
        self.worklist[op] = 0
        owner = op.owner_op()
        while owner is not None and owner is not self.scope.parent and owner not in self.worklist:
            self.worklist[owner] = 0
            owner = owner.owner_op()

    def _hoist(self, op: Op, home: Block | None) -> bool:
        """Move a constant to the top of `home`, or merge it with its twin there. Says if it lives."""
        twin = self.constants.setdefault((home, op.dialect, op.constant(), op.results[0].type), op)
        if twin is not op:
            self.replace_uses(op.results[0], twin.results[0])  # which lists its users ahead of their turn
            self.discard(op)
            twin.loc = UNKNOWN
            return False
        if op.parent is not home or (op.prev is not None and op.prev not in self.hoisted):
            if op.parent is not home:  # its line would make a debugger seem to enter the other block
                op.loc = UNKNOWN
            assert home is not None
            home.insert(op, home.first)
            if self.listener is not None:
                self.listener.changed(op)
        self.hoisted.add(op)
        return True

    def drain(self, max_rewrites: int, is_overdue: bool) -> bool:
        changed, rewrites = False, 0
        longest = -1 if is_overdue else MAX_CHAIN + 10 * len(self.worklist)
        while self.worklist and rewrites != max_rewrites:
            op, chain = self.worklist.popitem()
            self.chain, self.is_overdue = chain + 1, chain > longest
            if op.parent is None or (self.allowed is not None and op not in self.allowed):
                continue
            if is_trivially_dead(op, self.needed):
                if tracers:
                    tracers[-1].dead(op)
                self.erase(op)
                changed = True
                continue
            plan = self.plans.get(type(op))
            can_fold, patterns = self._plan(type(op)) if plan is None else plan
            if can_fold and tracers:
                tracers[-1].before_fold(op)
            try:
                if can_fold and (folded := fold(op)) is not None and self._use_fold(op, folded):
                    changed = True
                    if self.is_overdue:
                        self.suspects.add(op, folds_text(op))
                elif patterns and self._apply(op, patterns):
                    changed = True
                    rewrites += 1
            except BaseException as error:
                blame(error, op)
                raise
        return changed

    def sweep(self, part: Op | None) -> None:
        """Erase the ops whose last users were changed in place, before they can affect the next round's hoisting."""
        for op in reversed(self.scope.walk() if part is None else part.walk()):
            if op.results and op.parent is not None and is_trivially_dead(op, self.needed):
                if tracers:
                    tracers[-1].dead(op)
                self.erase(op)

    def _plan(self, kind: type[Op]) -> tuple[bool, tuple[Rule, ...]]:
        patterns = self.patterns.of(kind)
        if tracers:
            patterns = tuple(map(tracers[-1].watch_rule, patterns))
        self.plans[kind] = self.folding and is_foldable(kind), patterns
        return self.plans[kind]

    def _use_fold(self, op: Op, folded: Iterable[Value | Attribute]) -> bool:
        values = values_of_fold(op, folded, self.move_before(op)) if folded else ()
        if values is None:
            return False
        if tracers:
            tracers[-1].folded(op, values)
        if values:
            self.replace(op, values)
        else:
            self.changed(op)
        return True

    def _apply(self, op: Op, patterns: tuple[Rule, ...]) -> bool:
        for pattern in patterns:
            self.move_before(op)
            self.loc = op.loc
            try:
                outcome = pattern(op, self)
            except Decline:
                continue
            if outcome is None or outcome is False:
                continue
            if self.is_overdue:
                self.suspects.add(op, "the rule " + rule_text(pattern))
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
    use = value.newest_use
    while use is not None:
        if use.op is not op and use.op is not other:
            if other is not None:
                return False
            other = use.op
        use = use.older
    return True
