"""The conversion driver: one pass over the IR that turns illegal ops into legal ones.

A rule is `rule(op, new, rw)`. `new` is a view of `op` whose operands are converted. The rule returns
the op's replacement (`()` if it has no results), or None if it has dealt with the op through `rw`.
It raises `Decline` before it changes anything: only ops that it has just emitted can be taken back.

As in mlir-opt, ops that are not yet converted go on seeing the old values: a replacement is only
noted, and is made at the end for the uses that are left. Casts bridge the two worlds, each placed
right after the definition of its input, which is what decides their order in the output.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from weakref import WeakKeyDictionary

from gpuopt.dialects.builtin import UnrealizedCast
from gpuopt.ir.diagnostics import CompileError
from gpuopt.ir.folding import fold_fully, folds_text, is_foldable
from gpuopt.ir.interned import MAX_DEPTH, Type, deeper
from gpuopt.ir.locations import UNKNOWN, Location
from gpuopt.ir.operation import Block, BlockArgument, Op, Region, Value
from gpuopt.ir.rewriter import Builder, Listener, Replacement, Rewriter, values_of
from gpuopt.ir.rules import Decline, Folded, Rule, Rules, Suspects, blame, rule_text, tracers
from gpuopt.ir.verify.dominance import depth_first
from gpuopt.rewrite.casts import reconcile_casts
from gpuopt.rewrite.greedy import values_of_fold

# True: legal. False: must be converted. None: converted if a rule applies.
Legality = bool | None
# What stands for an old value: a value, or the several that a block argument was split into.
Standin = Value | tuple[Value, ...]
# For one class of op: its legality, whether it can fold, and its rules.
_Plan = tuple[Legality | Callable[..., Legality], bool, tuple[Rule, ...]]
# Rules that never reach a legal op would go on for ever. They are named before `deeper` gives up.
_SUSPECT_DEPTH = MAX_DEPTH - 100


class TypeConverter:
    """Leaves every type as it is. A subclass overrides `convert_once`."""

    def __init__(self) -> None:
        self.converted: dict[Type, Type | None] = {}

    def convert_once(self, type: Type) -> Type | None:
        """The new type, or None if there is none. The answer is remembered."""
        return type

    def convert(self, type: Type) -> Type | None:
        if type not in self.converted:
            self.converted[type] = self.convert_once(type)
        return self.converted[type]

    def __call__(self, type: Type) -> Type:
        """The new type. A rule that asks for one that does not exist has declined."""
        found = self.converted.get(type) or self.convert(type)
        if found is None:
            raise Decline(self.why_not(type))
        return found

    def why_not(self, type: Type) -> str:
        return f"the type '{type}' cannot be converted"

    def materialize(self, b: Builder, inputs: Sequence[Value], type: Type, original: Type) -> Value | None:
        """Build what a remaining cast of `inputs` to `type` stands for; None keeps the cast.

        `original` is the type that the value had before the conversion.
        """
        return None


class Target:
    """Which ops are legal, by op name or else by dialect. `dynamic` decides op by op."""

    def __init__(
        self,
        legal: Collection[str] = (),
        illegal: Collection[str] = (),
        dynamic: Mapping[str, Callable[..., Legality]] | None = None,
        otherwise: Legality | Callable[..., Legality] = None,
    ) -> None:
        self.verdicts: dict[str, Legality | Callable[..., Legality]] = {
            **dict.fromkeys(legal, True),
            **dict.fromkeys(illegal, False),
            **(dynamic or {}),
        }
        self.otherwise = otherwise
        # Kept here, since a pass may run one conversion on each of thousands of modules.
        self.legal_kinds: set[type[Op]] = set()
        self.plans: WeakKeyDictionary[Rules, dict[type[Op], _Plan]] = WeakKeyDictionary()

    def verdict(self, kind: type[Op]) -> Legality | Callable[..., Legality]:
        return self.verdicts.get(kind.name, self.verdicts.get(kind.dialect, self.otherwise))


def convert(
    root: Op, rules: Rules, target: Target, types: TypeConverter | None = None, listener: Listener | None = None
) -> dict[Op, str]:
    """Convert `root` and all in it. Returns the ops that rules declined, with the reasons."""
    return Converter(rules, target, types, listener).run([root])


class Converter(Rewriter):
    """The rewriter that conversion rules get. A subclass can carry a pass's options and state."""

    def __init__(
        self, rules: Rules, target: Target, types: TypeConverter | None = None, listener: Listener | None = None
    ) -> None:
        Rewriter.__init__(self, UNKNOWN, listener)
        # mlir-opt does not look into unreachable blocks. A pass can do likewise where that leaves valid IR.
        self.skips_unreachable = False
        self._depth = 0
        self._suspects = Suspects()
        self.rules = rules
        self.target = target
        self.types = types or TypeConverter()
        self._retypes = types is not None
        self.replaced: dict[Value, Standin] = {}
        self.declined: dict[Op, str] = {}
        self._casts: dict[tuple[Standin, Type], Value] = {}
        self._originals: dict[Op, Type] = {}  # of each cast, in order of creation
        self._plans = {} if tracers else target.plans.setdefault(rules, {})

    # For rules.

    def latest(self, value: Value) -> Standin:
        """What stands for `value` now, without any cast."""
        found: Standin = value
        while not isinstance(found, tuple) and found in self.replaced:
            found = self.replaced[found]
        return found

    def converted(self, value: Value) -> Value:
        """`value` in its converted type."""
        if not self._retypes:
            latest = self.latest(value)
            return latest if isinstance(latest, Value) else value
        return self.as_type(value, self.types(value.type))

    def as_type(self, value: Value, type: Type) -> Value:
        """The latest stand-in for `value` that has `type`, or else a cast of the very latest."""
        found, latest = None, value
        while True:
            if latest.type is type:
                found = latest
            following = self.replaced.get(latest)
            if following is None or isinstance(following, tuple):
                return found or self._cast(following or latest, type, value.type, self.loc)
            latest = following

    def replace(self, op: Op, replacement: Replacement) -> None:
        values = self.begin_replacing(op, replacement)
        for old in op.results:
            self.replaced[old] = values[old.number]
        self.discard(op)

    def replace_value(self, old: Value, new: Value | Sequence[Value]) -> None:
        """Let `new`, of any type, stand for `old` from now on."""
        values = tuple(values_of(new))
        self.replaced[old] = values[0] if len(values) == 1 else values

    def retype_block(self, block: Block, types: Sequence[Sequence[Type]]) -> list[list[BlockArgument]]:
        """Give each argument of `block` its new types: none, one or several. Returns the new ones."""
        old, block.args = block.args, []
        groups = [[block.add_arg(t, arg.loc) for t in each] for arg, each in zip(old, types, strict=True)]
        # As in mlir-opt, folds must not take the old arguments for those of a function: for affine symbols, say.
        limbo = Block()
        limbo.args = old
        for arg, group in zip(old, groups, strict=True):
            arg.owner = limbo
            if group:
                self.replace_value(arg, group)
        return groups

    def convert_block(self, block: Block) -> None:
        """Convert the types of the block's arguments, one for one."""
        types = [self.types(arg.type) for arg in block.args]
        if tuple(types) != block.arg_types:
            self.retype_block(block, [[type] for type in types])

    def convert_region(self, region: Region) -> None:
        for block in region.blocks:
            self.convert_block(block)

    # The driver.

    def run(self, roots: Sequence[Op]) -> dict[Op, str]:
        ops: list[Op] = []
        unreachable: list[Block] = []
        for root in roots:
            ops.append(root)
            _gather(root, ops, unreachable, 0)
        if self.skips_unreachable and unreachable:
            ops = self._without(ops, unreachable)
        legal, top = self.target.legal_kinds, set(roots)
        for op in ops:
            if type(op) not in legal and (op.parent is not None or op in top):
                self.legalize(op)
        self._finish()
        return {op: reason for op, reason in self.declined.items() if op.parent is not None}

    def _without(self, ops: list[Op], blocks: list[Block]) -> list[Op]:
        """Leave out what is in `blocks`, unless a branch there would no longer fit its target."""
        skipped = [inner for block in blocks for op in block.ops for inner in op.walk()]
        passed = {type for op in skipped if op.successors for type in op.operand_types}
        if [type for type in passed if self.types.convert(type) is not type]:
            return ops
        reason = "its block is unreachable; -canonicalize removes such blocks"
        self.declined.update({op: reason for op in skipped if self.rules.of(type(op))})
        left_out = set(skipped)
        return [op for op in ops if op not in left_out]

    def _plan(self, kind: type[Op]) -> _Plan:
        verdict = self.target.verdict(kind)
        if verdict is True:
            self.target.legal_kinds.add(kind)
        rules = self.rules.of(kind)
        if tracers:
            rules = tuple(map(tracers[-1].watch_rule, rules))
        self._plans[kind] = verdict, verdict is not True and is_foldable(kind), rules
        return self._plans[kind]

    def legalize(self, op: Op) -> None:
        self._depth = deeper(self._depth)
        try:
            verdict = self._attempt(op)
        except BaseException as error:
            blame(error, op)
            raise
        self._depth -= 1
        if verdict is False:
            raise self.failure(op)

    def _attempt(self, op: Op) -> Legality:
        """True if `op` is legal or has been converted, or else what the target says of it."""
        verdict, can_fold, rules = self._plans.get(type(op)) or self._plan(type(op))
        legal = verdict(op) if callable(verdict) else verdict
        if legal or op.parent is None:
            return True
        if can_fold:
            operands, properties, discardable = list(op.operands), op.property_attrs, op.discardable
            if tracers:
                tracers[-1].before_fold(op)
            if (folded := fold_fully(op)) is not None:
                if not folded:
                    if tracers:
                        tracers[-1].folded(op, ())
                    self.changed(op)
                    return self._attempt(op)
                if self._use_fold(op, folded):
                    return True
                op.set_operands(operands)
                op.property_attrs, op.discardable = properties, discardable
        self.block, self.before, self.loc = op.parent, op, op.loc
        if rules and self._apply(op, rules):
            self._legalize_inserted()
            return True
        return legal

    def _use_fold(self, op: Op, folded: Sequence[Folded]) -> bool:
        """A fold counts only if the constants that it needs can be made legal."""
        values = values_of_fold(op, folded, self.move_before(op))
        constants, self.inserted = self.inserted, []
        self._depth = deeper(self._depth)
        if self._depth > _SUSPECT_DEPTH:
            self._suspects.add(op, folds_text(op))
        is_legal = values is not None and self._are_convertible(constants)
        self._depth -= 1
        if values is not None and is_legal:
            if tracers:
                tracers[-1].folded(op, values)
            self.replace(op, values)
            return True
        for constant in constants:
            if constant.parent is not None:
                self.discard(constant)
        return False

    def _are_convertible(self, ops: list[Op]) -> bool:
        for op in ops:  # noqa: SIM110 (a generator cannot be compiled to a loop)
            if not self._attempt(op):
                return False
        return True

    def _apply(self, op: Op, rules: tuple[Rule, ...]) -> bool:
        casts = len(self._casts)
        try:
            new = op.with_operands(self._converted_operands(op))
        except Decline as reason:
            self.declined[op], rules = str(reason), ()
        for rule in rules:
            try:
                outcome = rule(op, new, self)
            except Decline as reason:
                while self.inserted:  # a type that cannot be converted may turn up midway
                    self.discard(self.inserted.pop())
                self.declined[op] = str(reason) or self.declined.get(op, "")
                continue
            if self._depth > _SUSPECT_DEPTH:
                self._suspects.add(op, "the rule " + rule_text(rule))
            if outcome is not None:
                self.replace(op, outcome)
            return True
        while len(self._casts) > casts:
            cast = self._casts.popitem()[1].op
            assert cast
            del self._originals[cast]
            self.discard(cast)
        return False

    def _converted_operands(self, op: Op) -> list[Value]:
        replaced, converted, operands = self.replaced, self.types.converted, []
        for value in op.operands:
            # Nearly always, one step leads to a value of the right type.
            new = replaced.get(value, value)
            if isinstance(new, tuple) or new in replaced or new.type is not converted.get(value.type):
                new = self.converted(value)
            operands.append(new)
        return operands

    def _legalize_inserted(self) -> None:
        inserted, self.inserted = self.inserted, []
        legal = self.target.legal_kinds
        for op in inserted:
            if type(op) not in legal:
                self.legalize(op)

    def failure(self, op: Op) -> CompileError:
        error = op.plain_error(f"failed to legalize operation '{op.name}' that was explicitly marked illegal")
        return error.hint(op.loc, self.declined.get(op) or self.why_no_rule(op))

    def why_no_rule(self, op: Op) -> str:
        return f"this pass has no lowering for '{op.name}'"

    def _cast(self, source: Standin, type: Type, original: Type, loc: Location) -> Value:
        found = self._casts.get((source, type))
        if found is None:
            inputs = source if isinstance(source, tuple) else (source,)
            cast = UnrealizedCast.create(inputs, (type,), loc=loc)
            anchor, block = inputs[-1].op, inputs[-1].block
            assert block, "an erased op's result is still in use"
            block.insert(cast, anchor.next if anchor else block.first)
            found = self._casts[source, type] = cast.results[0]
            self._originals[cast] = original
            if self.listener is not None:
                self.listener.inserted(cast)
        return found

    def _finish(self) -> None:
        self._redirect_uses()
        for cast in reconcile_casts(list(self._originals), self):
            self.build_at(cast)
            built = self.types.materialize(self, cast.operands, cast.result.type, self._originals[cast])
            if built is not None:
                Rewriter.replace_uses(self, cast.result, built)
                self.discard(cast)
        self.free_erased()

    def _redirect_uses(self) -> None:
        """Give the unconverted users of each replaced value a stand-in of the type that they expect."""
        replaced = self.replaced
        for old in [each for each in replaced if each.newest_use is not None]:
            heir, link = old, replaced.get(old)  # the heir is the last stand-in that has the old type
            while isinstance(link, Value):
                if link.type is old.type:
                    heir = link
                link = replaced.get(link)
            Rewriter.replace_uses(self, old, heir)
        # A cast back starts from the last cast forward, if there is one: a descriptor is packed once.
        forward: dict[Standin, Standin] = {source: cast for (source, _), cast in self._casts.items()}
        for old in replaced:
            if old.newest_use is not None:
                latest = self.latest(old)
                source = self._casts.get((latest, old.type)) or latest
                while isinstance(source, tuple) or source.type is not old.type:
                    if source not in forward:
                        forward[source] = self._cast(source, old.type, old.type, old.loc)
                    source = forward[source]
                Rewriter.replace_uses(self, old, source)


def _gather(parent: Op, ops: list[Op], unreachable: list[Block], depth: int) -> None:
    """Parents first, and definitions before uses."""
    for region in parent.regions:
        blocks = region.blocks
        if len(blocks) > 1:
            reachable = depth_first(region)
            blocks = list(dict.fromkeys(reachable + blocks))
            unreachable += blocks[len(reachable) :]
        for block in blocks:
            op = block.first
            while op is not None:
                ops.append(op)
                if op.regions:
                    _gather(op, ops, unreachable, deeper(depth))
                op = op.next


def retype(op: Op, new: Op, rw: Converter) -> Op:
    """The rule for an op that only passes values on: the same op, with converted types, which takes its regions."""
    made = op.create(new.operands, list(map(rw.types, op.result_types)), op.attrs, [Region() for _ in op.regions])
    for ours, theirs in zip(made.regions, op.regions, strict=True):
        ours.take_blocks(theirs)
        rw.convert_region(ours)
    return made
