"""Which tokens become events and not streams, and which share one, so that none is destroyed while it is needed."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator

from gpuopt.analysis.flow import ValueFlow, owner_of
from gpuopt.analysis.liveness import Liveness
from gpuopt.dialects import async_, gpu
from gpuopt.interfaces.calls import CallLike, parameters_of, returns_of
from gpuopt.interfaces.flow import RegionBranch
from gpuopt.ir import ISOLATED, Op, Value


class Tokens:
    """What is known of the tokens in `root` before they are lowered."""

    def __init__(self, root: Op) -> None:
        self._liveness = Liveness()
        self._links: dict[Value, list[Value]] = defaultdict(list)
        self._passed: set[Value] = set()  # to a function, or back from it
        self.reused: set[tuple[Op, Value]] = set()  # the uses after which a token's stream or event is still needed
        self._flow = ValueFlow()
        ops = root.walk()
        used = {op: tokens for op in ops if (tokens := _tokens_of(op))}
        outside = [token for tokens in used.values() for token in tokens if _comes_from_outside(token)]
        # These have left an `async.execute`, and so are events for certain.
        self.recorded = self._reached_from([token for token in outside if _has_left_async_region(token)], lambda op: [])
        self.events = self._reached_from(outside, self._on_same_handle)  # all other tokens become streams
        for op in ops:
            self._link_tokens_of(op)
        families: dict[Value, list[Value]] = {}
        for op, operands in used.items():
            for token in operands:
                if token not in families:
                    family = self._family(token)
                    families.update(dict.fromkeys(family, family))
                    if not self._passed.isdisjoint(family) and _is_of_streams(family):
                        self.events.difference_update(family)
            if not self._queued_after(op) and isinstance(op, (gpu.AsyncOp, async_.Yield)):
                self._note_reuse(op, operands, families)

    def _reached_from(self, tokens: list[Value], heirs_of: Callable[[Op], list[Value]]) -> set[Value]:
        """The tokens, and those that they become along branches or by `heirs_of` a user."""
        reached, pending = set[Value](), list(tokens)
        for token in pending:
            if token not in reached:
                reached.add(token)
                for use in token.uses:
                    pending += [*self._flow.targets_of(use.op, use.index), *heirs_of(use.op)]
        return reached

    def _queued_after(self, op: Op) -> list[Value]:
        """The token of an op that goes on the stream of its one dependency."""
        if not isinstance(op, gpu.AsyncOp) or isinstance(op, gpu.Wait) or op.token is None:
            return []
        dependencies = op.async_dependencies
        return [op.token] if len(dependencies) == 1 and dependencies[0] not in self.recorded else []

    def _on_same_handle(self, op: Op) -> list[Value]:
        """A launch that is given a stream gets a new one for its token."""
        return [] if isinstance(op, gpu.LaunchFunc) and op.async_object else self._queued_after(op)

    def _link_tokens_of(self, op: Op) -> None:
        for position, value in enumerate(op.operands):
            if value.type is gpu.token:
                for heir in (*self._flow.targets_of(op, position), *self._queued_after(op)):
                    self._link(value, heir)
        if isinstance(op, CallLike):
            for outer, inner in _across(op):
                self._link(outer, inner)
                self._passed.add(outer)

    def _link(self, one: Value, other: Value) -> None:
        self._links[one].append(other)
        self._links[other].append(one)

    def _family(self, token: Value) -> list[Value]:
        family, seen = [token], {token}
        for member in family:
            for other in self._links[member]:
                if other not in seen:
                    seen.add(other)
                    family.append(other)
        return family

    def _note_reuse(self, op: Op, tokens: list[Value], families: dict[Value, list[Value]]) -> None:
        for position, token in enumerate(tokens):
            family = families[token]
            has_twin = any([families[later] is family for later in tokens[position + 1 :]])
            if has_twin or any(member in self._passed or self._outlives(member, op) for member in family):
                self.reused.add((op, token))

    def _outlives(self, value: Value, op: Op) -> bool:
        for each in op, *op.ancestors():
            block, owner = each.parent, each.parent_op
            if block is None or block.parent is None or owner is None or each.traits & ISOLATED:
                break
            is_earlier = value.op is None or value.op.parent is not block or value.op.is_before(each)
            if is_earlier and not self._liveness.is_dead_after(value, each):
                return True
            repeats = isinstance(owner, RegionBranch) and owner.may_repeat(block.parent)
            if repeats and value in self._liveness.live_in(block.parent.entry):
                return True
        return False


def _comes_from_outside(token: Value) -> bool:
    if token.op is not None:
        return not isinstance(token.op, gpu.AsyncOp)
    return token.block is not None and token.block.is_entry


def _has_left_async_region(token: Value) -> bool:
    return isinstance(owner_of(token), (async_.Await, async_.Execute))


def _tokens_of(op: Op) -> list[Value]:
    """Those among its operands, each once."""
    return list(dict.fromkeys([value for value in op.operands if value.type is gpu.token]))


def _across(call: CallLike) -> Iterator[tuple[Value, Value]]:
    """Each token that a call passes or gets, with the callee's value for it."""
    has_token = gpu.token in (*call.operand_types, *call.result_types)
    callee = call.resolve() if has_token else None
    if callee is not None and not callee.is_declaration:
        pairs = list(zip(call.call_arguments, parameters_of(callee), strict=False))
        for end in returns_of(callee) or ():
            pairs += zip(call.results, end.operands, strict=False)
        yield from [pair for pair in pairs if pair[0].type is gpu.token]


def _is_of_streams(family: list[Value]) -> bool:
    makers = [member.op for member in family]
    return any(isinstance(op, gpu.Wait) for op in makers) and not any(isinstance(op, async_.Await) for op in makers)
