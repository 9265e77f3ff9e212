"""Which tokens become events and not streams, and which share one, so that none is destroyed while it is needed."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from gpuopt.analysis.flow import ValueFlow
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
        self.events: set[Value] = set()  # all other tokens become streams
        self.reused: set[tuple[Op, Value]] = set()  # the uses after which a token's stream or event is still needed
        flow = ValueFlow()
        used: dict[Op, list[Value]] = {}  # the tokens of each op that has any, each once
        for op in root.walk():
            if tokens := [(n, value) for n, value in enumerate(op.operands) if value.type is gpu.token]:
                used[op] = list(dict.fromkeys([token for _, token in tokens]))
            for position, token in tokens:
                for heir in (*flow.targets_of(op, position), *_queued_after(op)):
                    self._link(token, heir)
            if isinstance(op, CallLike):
                for outer, inner in _across(op):
                    self._link(outer, inner)
                    self._passed.add(outer)
        self._find_events(used, flow)
        families: dict[Value, list[Value]] = {}
        for op, operands in used.items():
            for token in operands:
                if token not in families:
                    family = self._family(token)
                    families.update(dict.fromkeys(family, family))
                    if not self._passed.isdisjoint(family) and _is_of_streams(family):
                        self.events.difference_update(family)
            if not _queued_after(op) and isinstance(op, (gpu.AsyncOp, async_.Yield)):
                self._note_reuse(op, operands, families)

    def _find_events(self, used: dict[Op, list[Value]], flow: ValueFlow) -> None:
        """Those that no gpu op has made, and what they become along branches or by work that is queued on them."""
        pending = [token for tokens in used.values() for token in tokens if _comes_from_outside(token)]
        for token in pending:
            if token not in self.events:
                self.events.add(token)
                for use in token.uses:
                    pending += flow.targets_of(use.op, use.index)
                    if not (isinstance(use.op, gpu.LaunchFunc) and use.op.async_object):  # that gets a new stream
                        pending += _queued_after(use.op)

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


def _queued_after(op: Op) -> list[Value]:
    """The token of an op that goes on the stream of its one dependency."""
    if isinstance(op, gpu.AsyncOp) and not isinstance(op, gpu.Wait) and len(op.async_dependencies) == 1 and op.token:
        return [op.token]
    return []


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
