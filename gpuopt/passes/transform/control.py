"""The meanings of the ops that run other transforms."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from gpuopt.dialects.transform.interfaces import Transform
from gpuopt.dialects.transform.ops.control import Alternatives, AnonymousSequence, Foreach
from gpuopt.dialects.transform.ops.sequences import CollectMatching, ForeachMatch, Include, sequence_named
from gpuopt.ir import ISOLATED, Block, Op, SymbolRef
from gpuopt.passes.transform.failures import Silenceable
from gpuopt.passes.transform.handles import Item
from gpuopt.passes.transform.meanings import Outcome, State, failure, meaning


def handler_for(failures: str | None) -> Callable[[Silenceable], None] | None:
    return (lambda error: None) if failures == "suppress" else None


def _body_of(op: Op, symbol: SymbolRef, unresolved: str) -> Block:
    found = sequence_named(op, symbol)
    if found is None or found.is_declaration:
        raise op.plain_error(unresolved).hint(op.loc, "-transform-preload-library loads sequences from other files")
    return found.body.entry


@meaning(AnonymousSequence)
def sequence(op: AnonymousSequence, state: State) -> Outcome:
    arguments = list(map(state.items, op.operands)) if op.operands else state.top_level_arguments(op)
    return state.run_block(op.body.entry, arguments, handler_for(op.failures))


@meaning(Include)
def include(op: Include, state: State) -> Outcome:
    body = _body_of(op, op.target, "unresolved external named sequence")
    return state.run_block(body, list(map(state.items, op.operands)), handler_for(op.failures))


def _extend(joined: Sequence[list[Item]], yielded: Sequence[Sequence[Item]]) -> None:
    for items, more in zip(joined, yielded, strict=True):
        items += more


@meaning(Foreach)
def foreach(op: Foreach, state: State) -> Outcome:
    columns = list(map(state.items, op.targets))
    for handle, column in zip(op.targets, columns, strict=True):
        if len(column) != len(columns[0]) and not op.with_zip_shortest:
            sizes = f"({len(columns[0])}) differs from payload size ({len(column)})"
            raise failure(op, f"prior targets' payload size {sizes} of target {handle.type}")
    joined: list[list[Item]] = [[] for _ in op.results]
    for row in zip(*columns, strict=False):
        _extend(joined, state.run_block(op.body.entry, [[item] for item in row]))
    return joined


def _try_matcher(body: Block, arguments: Sequence[Sequence[Item]], state: State) -> list[list[Item]] | None:
    """What it yields, if it accepts them."""
    for op in body.ops[:-1]:
        if not (isinstance(op, Transform) and op.is_matcher):
            raise op.plain_error("expected operations in the match part to implement MatchOpInterface")
    try:
        return state.run_block(body, arguments)
    except Silenceable:
        return None


@meaning(CollectMatching)
def collect_matching(op: CollectMatching, state: State) -> Outcome:
    body = _body_of(op, op.matcher, f"unresolved external symbol {op.matcher}")
    joined: list[list[Item]] = [[] for _ in op.results]
    for candidate in [each for root in state.ops(op.root) for each in root.walk_post()]:
        if (yielded := _try_matcher(body, [[candidate]], state)) is not None:
            for number, items in enumerate(yielded):
                if len(items) != 1:
                    raise failure(op, f"result #{number}, associated with {len(items)} payload objects, expected 1")
            _extend(joined, yielded)
    return joined


@meaning(ForeachMatch)
def foreach_match(op: ForeachMatch, state: State) -> Outcome:
    matchers, actions = [
        [_body_of(op, name, f"unresolved external symbol {name}") for name in names]
        for names in (op.matchers, op.actions)
    ]
    roots, forwarded = state.ops(op.root), list(map(state.items, op.forwarded_inputs))
    joined: list[list[Item]] = [[] for _ in op.forwarded_outputs]
    failed = failure(op, "actions failed")

    def act(action: Block, name: SymbolRef, matched: Sequence[Sequence[Item]], candidate: Op) -> None:
        def note(error: Silenceable) -> None:
            failed.note((action.parent_op or op).loc, f"failed action: {error.diagnostics[0].message}")
            failed.note(candidate.loc, "when applied to this matching payload")

        yielded = state.run_block(action, matched, note)
        if not op.flatten_results and any(len(items) != 1 for items in yielded):
            several = "has results associated with multiple payload entities"
            raise op.plain_error(f"action {name} {several}, but flattening was not requested")
        _extend(joined, yielded)

    candidates = [each for root in roots for each in root.walk_post() if op.restrict_root or each is not root]
    for candidate in candidates:
        if candidate.is_erased:
            continue
        for matcher, action, name in zip(matchers, actions, op.actions, strict=True):
            if (matched := _try_matcher(matcher, [[candidate], *forwarded], state)) is not None:
                act(action, name, matched, candidate)
                break
    if failed.diagnostics[0].notes:
        state.bind_results(op, [roots, *joined])
        raise failed
    return [roots, *joined]


@meaning(Alternatives)
def alternatives(op: Alternatives, state: State) -> Outcome:
    originals = state.ops(op.scope) if op.scope else [state.root]
    for original in originals:
        if original.contains(op):
            raise op.plain_error("scope must not contain the transforms being applied").note(original.loc, "scope")
        if not original.traits & ISOLATED or original.parent is None:
            raise op.plain_error("only isolated-from-above ops can be alternative scopes").note(original.loc, "scope")
    for region in op.alternatives:
        copies = [original.clone() for original in originals]
        for original, copy in zip(originals, copies, strict=True):
            copy.move_after(original)  # where it finds the symbols that it names
            original.detach()
        places = [(copy.parent, copy.next) for copy in copies]
        try:
            yielded = state.run_block(region.entry, [copies])
        except Silenceable:
            for original, copy, (block, following) in reversed(list(zip(originals, copies, places, strict=True))):
                if block is not None:
                    block.insert(original, copy if copy.parent is block else following)
                state.rw.erase(copy)
        else:
            for original, copy in zip(originals, copies, strict=True):
                state.rw.replace(original, copy.results)
            return yielded
    raise failure(op, "all alternatives failed")
