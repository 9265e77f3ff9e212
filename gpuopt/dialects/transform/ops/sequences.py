"""Named sequences, and the ops that call them."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects.transform.attributes import FAILURES
from gpuopt.dialects.transform.interfaces import Query, Transform, is_consumed
from gpuopt.dialects.transform.syntax import SIGNATURE
from gpuopt.dialects.transform.types import ANY_HANDLE, OPS, sort_of
from gpuopt.interfaces.functions import PlainFunction
from gpuopt.ir import (
    READ,
    TERMINATOR,
    CompileError,
    DictAttr,
    Directive,
    Op,
    Parser,
    Printer,
    Result,
    Results,
    SymbolRef,
    Type,
    Value,
    operand,
    operands,
    prop,
    result,
    results,
)
from gpuopt.ir.diagnostics import Diagnostic, report
from gpuopt.ir.operation import Effect
from gpuopt.ir.properties import DICTIONARIES, FLAG, SYMBOL_LIST, SYMBOL_REF
from gpuopt.ir.symbols import lookup, nearest_table


class Yield(Op, name="transform.yield", traits=TERMINATOR):
    """Ends a sequence, and gives its results."""

    handles: Sequence[Value] = operands(ANY_HANDLE)
    syntax = "$handles attr-dict (`:` type($handles)^)?"

    def effects(self) -> list[Effect]:
        return [(READ, handle) for handle in self.handles]


class NamedSequence(PlainFunction, name="transform.named_sequence"):
    """A function of handles. Each argument may be marked `transform.consumed` or `transform.readonly`."""

    def consumes_argument(self, position: int) -> bool:
        return "transform.consumed" in self.attrs_of_argument(position)

    def verify(self) -> None:
        super().verify()
        table = nearest_table(self)
        if table is not None and table.get_attr("transform.with_named_sequence") is None:
            wanted = "expects the parent symbol table to have the 'transform.with_named_sequence' attribute"
            raise self.plain_error(wanted).note(table.loc, "symbol table operation")
        if outer := next((op for op in self.ancestors() if isinstance(op, (Transform, NamedSequence))), None):
            error = self.plain_error("cannot be defined inside another transform op")
            raise error.note(outer.loc, "ancestor transform op")
        if not self.is_declaration:
            self._verify_end()

    def _verify_end(self) -> None:
        if not self.body.has_one_block:
            raise self.error("region #0 ('body') failed to verify constraint: region with at most 1 blocks")
        end, wanted = self.body.entry.last, self.function_type.results
        if end is None:
            raise self.plain_error("expected a non-empty body block")
        if not isinstance(end, Yield):
            raise self.plain_error("expected 'transform.yield' as terminator").note(end.loc, "terminator")
        if len(end.operands) != len(wanted):
            raise end.plain_error("expected terminator to have as many operands as the parent op has results")
        for number, (given, type) in enumerate(zip(end.operand_types, wanted, strict=True)):
            if given is not type:
                raise end.plain_error(
                    f"the type of the terminator operand #{number} must match the type of the corresponding "
                    f"parent op result ('{given}' vs '{type}')"
                )

    def verify_regions(self) -> None:
        self.verify_marks(are_required=self.is_declaration)
        for number, argument in enumerate(self.body.args):
            if self.consumes_argument(number) and not is_consumed(argument):
                message = f"op argument #{number} is not consumed in the body but is marked as consumed"
                report(Diagnostic("warning", self.loc, message))

    def verify_marks(self, are_required: bool) -> None:
        for number in range(len(self.function_type.inputs)):
            consumed = self.consumes_argument(number)
            readonly = "transform.readonly" in self.attrs_of_argument(number)
            if consumed and readonly:
                raise self.plain_error(f"argument #{number} cannot be both readonly and consumed")
            if are_required and not (consumed or readonly):
                raise self.plain_error("must provide consumed/readonly status for arguments of external or called ops")
            if readonly and not self.is_declaration and is_consumed(self.body.args[number]):
                raise self.plain_error(f"argument #{number} is consumed in the body but is not marked as such")


def sequence_named(origin: Op, symbol: SymbolRef) -> NamedSequence | None:
    found = lookup(origin, symbol)
    return found if isinstance(found, NamedSequence) else None


def _first_of_other_sort(ours: Sequence[Type], theirs: Sequence[Type]) -> int | None:
    pairs = enumerate(zip(ours, theirs, strict=True))
    return next((number for number, (first, second) in pairs if sort_of(first) != sort_of(second)), None)


class Include(Transform, name="transform.include"):
    """Runs a named sequence."""

    target: SymbolRef = prop(SYMBOL_REF)
    failures: str = prop(FAILURES, "failure_propagation_mode")
    handles: Sequence[Value] = operands(ANY_HANDLE)
    outs: Results = results(ANY_HANDLE)
    arg_attrs: Sequence[DictAttr] | None = prop(DICTIONARIES, optional=True)
    res_attrs: Sequence[DictAttr] | None = prop(DICTIONARIES, optional=True)
    is_matcher = True
    syntax = f"$target `failures` `(` $failures `)` `(` $handles `)` {SIGNATURE}"

    def consumed(self) -> Sequence[int]:
        callee = sequence_named(self, self.target)
        if callee is None:
            return ()
        count = min(len(self.operands), len(callee.arg_attrs or ()))
        return list(filter(callee.consumes_argument, range(count)))

    def verify_symbols(self) -> None:
        callee = sequence_named(self, self.target)
        if callee is None:
            raise self.error("does not reference a named transform sequence")
        signature = callee.function_type
        if len(signature.inputs) != len(self.operands):
            raise self.plain_error("incorrect number of operands for callee")
        for number, (wanted, given) in enumerate(zip(signature.inputs, self.operand_types, strict=True)):
            if wanted is not given:
                mismatch = f"expected operand type '{wanted}', but provided '{given}' for operand number {number}"
                raise self.error(f"operand type mismatch: {mismatch}")
        if len(signature.results) != len(self.results):
            raise self.plain_error("incorrect number of results for callee")
        if (wrong := _first_of_other_sort(self.result_types, signature.results)) is not None:
            same = "the same transform dialect interface as the corresponding callee result"
            raise self.error(f"type of result #{wrong} must implement {same}")
        callee.verify_marks(are_required=True)


class CollectMatching(Query, name="transform.collect_matching"):
    """Gathers what a matcher yields for each op in the root that it accepts."""

    root: Value = operand(OPS)
    matcher: SymbolRef = prop(SYMBOL_REF)
    outs: Results = results(ANY_HANDLE)
    syntax = f"$matcher `in` $root {SIGNATURE}"

    def verify_symbols(self) -> None:
        matcher = sequence_named(self, self.matcher)
        if matcher is None:
            raise self.plain_error(f"unresolved matcher symbol {self.matcher}")
        inputs, yielded = matcher.function_type.inputs, matcher.function_type.results
        if list(map(sort_of, inputs)) != ["ops"]:
            raise self.plain_error("expected the matcher to take one operation handle argument")
        if "transform.readonly" not in matcher.attrs_of_argument(0):
            raise self.plain_error("expected the matcher argument to be marked readonly")
        if len(yielded) != len(self.results):
            counts = f"({len(self.results)}), got {len(yielded)}"
            raise self.plain_error(f"expected the matcher to yield as many values as op has results {counts}")
        if (wrong := _first_of_other_sort(yielded, self.result_types)) is not None:
            raise self.plain_error(f"mismatching type interfaces for matcher result and op result #{wrong}")


def _parse_pairs(p: Parser) -> tuple[list[SymbolRef], list[SymbolRef]]:
    def pair() -> tuple[SymbolRef, SymbolRef]:
        matcher = SymbolRef(p.symbol_name())
        p.expect("->")
        return matcher, SymbolRef(p.symbol_name())

    pairs = p.separated(pair)
    return [matcher for matcher, _ in pairs], [action for _, action in pairs]


def _print_pairs(p: Printer, op: Op, matchers: Sequence[SymbolRef], actions: Sequence[SymbolRef]) -> None:
    for number, (matcher, action) in enumerate(zip(matchers, actions, strict=True)):
        p.write(", " if number else "")
        p.newline(2)
        p.write(f"{matcher.text} -> {action.text}")


class ForeachMatch(Transform, name="transform.foreach_match"):
    """For each op in the root, runs the action of the first matcher that accepts it."""

    root: Value = operand(OPS)
    forwarded_inputs: Sequence[Value] = operands(ANY_HANDLE)
    matchers: Sequence[SymbolRef] = prop(SYMBOL_LIST)
    actions: Sequence[SymbolRef] = prop(SYMBOL_LIST)
    updated: Result = result(OPS, hint="updated_root")
    forwarded_outputs: Results = results(ANY_HANDLE)
    restrict_root: bool = prop(FLAG)
    flatten_results: bool = prop(FLAG)
    consumes = ("root",)
    syntax = f"""oilist(`restrict_root` $restrict_root | `flatten_results` $flatten_results) `in` $root
        (`,` $forwarded_inputs^)? {Directive(_parse_pairs, _print_pairs)}($matchers, $actions) {SIGNATURE}"""

    def name_hints(self) -> Sequence[str | None]:
        return ["updated_root", *["yielded"] * len(self.forwarded_outputs)]

    def verify(self) -> None:
        if len(self.matchers) != len(self.actions):
            raise self.error("expected the same number of matchers and actions")
        if not self.matchers:
            raise self.error("expected at least one match/action pair")
        for number, matcher in enumerate(self.matchers):
            if matcher in self.matchers[:number]:
                message = f"matcher {matcher} is used more than once, only the first match will apply"
                report(Diagnostic("warning", self.loc, message))

    def verify_symbols(self) -> None:
        for matcher_name, action_name in zip(self.matchers, self.actions, strict=True):
            matcher = self._resolve("matcher", matcher_name)
            action = self._resolve("action", action_name)
            matcher.verify_marks(are_required=True)
            action.verify_marks(are_required=True)
            self._verify_matcher(matcher)
            self._verify_action(matcher, action)

    def _resolve(self, role: str, symbol: SymbolRef) -> NamedSequence:
        found = sequence_named(self, symbol)
        if found is None:
            raise self.plain_error(f"unresolved {role} symbol {symbol}")
        return found

    def _mismatch(self, message: str, symbol: Op) -> CompileError:
        return self.plain_error(message).note(symbol.loc, "symbol declaration")

    def _verify_matcher(self, matcher: NamedSequence) -> None:
        inputs, name = matcher.function_type.inputs, SymbolRef(matcher.sym_name)
        if len(inputs) != len(self.operands):
            counts = f"({len(self.operands)}) doesn't match the number of matcher arguments ({len(inputs)})"
            raise self._mismatch(f"the number of operands {counts} for {name}", matcher)
        for number in range(len(inputs)):
            if matcher.consumes_argument(number):
                error = self.error(f"does not expect matcher symbol to consume its operand #{number}")
                raise error.note(matcher.loc, "symbol declaration")
        if (wrong := _first_of_other_sort(self.operand_types, inputs)) is not None:
            pair = f"operand and matcher argument #{wrong} of matcher {name}"
            raise self._mismatch(f"mismatching type interfaces for {pair}", matcher)

    def _verify_action(self, matcher: NamedSequence, action: NamedSequence) -> None:
        matched = matcher.function_type.results
        signature = action.function_type
        name = SymbolRef(action.sym_name)
        outputs, ours = signature.results, self.result_types[1:]
        if len(matched) != len(signature.inputs):
            raise self.plain_error(
                f"mismatching number of matcher results and action arguments between {SymbolRef(matcher.sym_name)} "
                f"({len(matched)}) and {name} ({len(signature.inputs)})"
            )
        if (wrong := _first_of_other_sort(matched, signature.inputs)) is not None:
            raise self.plain_error(
                f"mismatching type interfaces for matcher result and action argument #{wrong}"
                f"of matcher {SymbolRef(matcher.sym_name)} and action {name}"
            )
        if len(outputs) != len(ours):
            counts = f"({len(outputs)}) for {name} doesn't match the number of extra op results ({len(ours)})"
            raise self._mismatch(f"the number of action results {counts}", action)
        if (wrong := _first_of_other_sort(outputs, ours)) is not None:
            pair = f"action result #{wrong} of action {name} and op result"
            raise self._mismatch(f"mismatching type interfaces for {pair}", action)
