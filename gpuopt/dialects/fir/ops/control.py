"""FIR's structured control flow."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects.fir.attributes import REDUCTION, REDUCTIONS
from gpuopt.interfaces.flow import arrow_text, assignments_text, parse_branches, print_branches
from gpuopt.ir import (
    ALLOCATION_SCOPE,
    NO_REGION_ARGUMENTS,
    NO_TERMINATOR,
    PURE,
    RECURSIVE_EFFECTS,
    RETURN_LIKE,
    SINGLE_BLOCK,
    TERMINATOR,
    Argument,
    ArrayAttr,
    Attribute,
    Op,
    Parser,
    Printer,
    Region,
    Results,
    SymbolRef,
    Type,
    Use,
    Value,
    i1,
    index,
    operand,
    operands,
    prop,
    region,
    results,
    results_text,
    types_text,
)
from gpuopt.ir.properties import ANY_ATTR, BOOL_ARRAY, FLAG, I32_ARRAY, SYMBOL_LIST, SYMBOL_REF


class End(Op, name="fir.end", traits=PURE | TERMINATOR):
    """Ends a region that yields nothing, and is not printed."""


class Unreachable(Op, name="fir.unreachable", traits=TERMINATOR):
    """Ends a block that no run gets to the end of."""

    syntax = "attr-dict"


class RegionResult(Op, name="fir.result", traits=PURE | TERMINATOR | RETURN_LIKE):
    """Ends the region of a loop or an if, with its values."""

    values: Sequence[Value] = operands()
    syntax = "($values^ `:` type($values))? attr-dict"
    parents = ("fir.if", "fir.do_loop", "fir.iterate_while")

    def verify_context(self) -> None:
        parent = self.parent_op
        assert parent
        if len(parent.results) != len(self.operands):
            raise self.error("parent of result must have same arity")
        if parent.result_types != self.operand_types:
            raise self.error("types mismatch between result op and its parent")


class If(Op, name="fir.if", traits=RECURSIVE_EFFECTS | NO_REGION_ARGUMENTS):
    """Runs one of two regions, as a condition says."""

    condition: Value = operand(i1)
    outs: Results = results()
    then_region: Region = region(1, 1)
    else_region: Region = region(0, 1)
    region_weights: tuple[int, ...] | None = prop(I32_ARRAY, optional=True)
    implicit_terminator = "fir.result"

    @classmethod
    def parse(cls, p: Parser) -> Op:
        condition = p.resolve(p.operand(), i1)
        attrs = {}
        if p.accept("weights"):
            p.expect("(")
            attrs["region_weights"] = I32_ARRAY.parse(p)
            p.expect(")")
        types = p.arrow_types()
        regions = parse_branches(p, "fir.result")
        return cls.create([condition], types, attrs | p.attr_dict(), regions)

    def print(self, p: Printer) -> None:
        weights = f" weights({list(self.region_weights)})" if self.region_weights is not None else ""
        p.write(f" {p.name(self.condition)}{weights}{arrow_text(self)}")
        print_branches(p, self)
        p.attr_dict(self, ("region_weights",))

    def verify(self) -> None:
        if self.results and self.else_region.is_empty:
            raise self.error("must have an else block if defining values")


def _assignment(p: Parser) -> tuple[Argument, Use]:
    """`%argument = %value`"""
    argument = p.argument()
    p.expect("=")
    return argument, p.operand()


def _counter(p: Parser) -> tuple[Argument, list[Value]]:
    """`%i = %lower to %upper step %step`"""
    argument, lower = _assignment(p)
    argument.type = index
    p.expect("to")
    upper = p.operand()
    p.expect("step")
    return argument, p.resolve_all([lower, upper, p.operand()], index)


def _carried(p: Parser, pairs: Sequence[tuple[Argument, Use]], types: Sequence[Type]) -> list[Value]:
    """Give the arguments of a loop their types, and return their first values."""
    values = p.resolve_all([use for _, use in pairs], types)
    for (argument, _), type in zip(pairs, types, strict=True):
        argument.type = type
    return values


def _loop_body(p: Parser, counter: Argument, pairs: Sequence[tuple[Argument, Use]]) -> Region:
    body = p.region([counter, *[argument for argument, _ in pairs]])
    p.end_with_terminator(body, "fir.result")
    return body


class _CountedLoop(Op, traits=RECURSIVE_EFFECTS):
    """Runs up to and including the upper bound. With `final_value`, the first result is the counter."""

    lower_bound: Value = operand(index)
    upper_bound: Value = operand(index)
    step: Value = operand(index)
    implicit_terminator = "fir.result"

    def counter_text(self, p: Printer) -> str:
        counter, lower, upper, step = map(p.name, (self.regions[0].args[0], *self.operands[:3]))
        return f"{counter} = {lower} to {upper} step {step}"

    def verify_carried(self, carried: Sequence[Value], has_final_value: bool) -> None:
        arg_types = self.regions[0].entry.arg_types
        types = tuple([value.type for value in carried])
        if arg_types[:1] != (index,):
            raise self.error("expected body first argument to be an index argument for the induction variable")
        if self.result_types != ((index, *types) if has_final_value else types):
            raise self.error("mismatch in number of loop-carried values and defined values")
        if arg_types[1:] != types:
            raise self.error("mismatch in number of basic block args and defined values")


def _array_if_any(items: Sequence[Attribute]) -> ArrayAttr | None:
    return ArrayAttr(tuple(items)) if items else None


class DoLoop(_CountedLoop, name="fir.do_loop"):
    """A counted loop, which includes its upper bound."""

    reduce_operands: Sequence[Value] = operands()
    init_args: Sequence[Value] = operands()
    outs: Results = results()
    body: Region = region(1, 1)
    unordered: bool = prop(FLAG)
    final_value: bool = prop(FLAG, "finalValue")
    reduce_attrs: Sequence[str] | None = prop(REDUCTIONS, "reduceAttrs", optional=True)
    loop_annotation: Attribute | None = prop(ANY_ATTR, "loopAnnotation", optional=True)

    @classmethod
    def parse(cls, p: Parser) -> Op:
        def reduction() -> tuple[Attribute, Value]:
            kind = p.attribute()
            p.expect("->")
            return kind, p.resolve(p.operand(), p.colon_type())

        counter, (lower, upper, step) = _counter(p)
        unordered = p.accept("unordered")
        reduced = p.delimited("(", reduction, ")") if p.accept("reduce") else []
        pairs = p.delimited("(", lambda: _assignment(p), ")") if p.accept("iter_args") else []
        types = p.arrow_types()
        has_final_value = len(types) == len(pairs) + 1
        inits = _carried(p, pairs, types[1:] if has_final_value else types)
        attrs = p.attr_dict(keyword=True)
        body = _loop_body(p, counter, pairs)
        variables = [value for _, value in reduced]
        loop = cls(lower, upper, step, variables, inits, types, body, unordered, has_final_value)
        return loop.set_attrs({"reduceAttrs": _array_if_any([kind for kind, _ in reduced]), **attrs})

    def print(self, p: Printer) -> None:
        p.write(f" {self.counter_text(p)}{' unordered' if self.unordered else ''}")
        if self.reduce_operands:
            pairs = zip(self.reduce_attrs or (), self.reduce_operands, strict=True)
            reduced = [f"{REDUCTION.encode(kind).text} -> {p.typed_names([value])}" for kind, value in pairs]
            p.write(f" reduce({', '.join(reduced)})")
        if self.init_args:
            p.write(f" iter_args{assignments_text(p, self.body.args[1:], self.init_args)}{arrow_text(self)}")
        elif self.results:
            p.write(f" -> {results_text(self.result_types)}")
        p.attr_dict(self, ("unordered", "finalValue", "reduceAttrs", "operandSegmentSizes"), keyword=True)
        p.write(" ")
        p.region(self.body, entry_args=False, terminators=bool(self.results or self.reduce_operands))

    def verify(self) -> None:
        if self.final_value and self.unordered:
            raise self.error("unordered loop has no final value")
        self.verify_carried(self.init_args, self.final_value)
        if len(self.reduce_attrs or ()) != len(self.reduce_operands):
            raise self.error("mismatch in number of reduction variables and reduction attributes")


class IterWhile(_CountedLoop, name="fir.iterate_while"):
    """A counted loop that also stops when its first carried value is false."""

    iterate_in: Value = operand(i1)
    init_args: Sequence[Value] = operands()
    outs: Results = results()
    body: Region = region(1, 1)
    final_value: bool = prop(FLAG, "finalValue")

    @classmethod
    def parse(cls, p: Parser) -> Op:
        p.expect("(")
        counter, (lower, upper, step) = _counter(p)
        for token in ")", "and", "(":
            p.expect(token)
        pairs = [_assignment(p)]
        p.expect(")")
        if p.accept("iter_args"):
            pairs += p.delimited("(", lambda: _assignment(p), ")")
        types = p.arrow_types()
        # The `i1` is written only if the counter is a result too.
        has_final_value = len(types) == len(pairs) + 1
        types = types if has_final_value else [i1, *types]
        go_on, *inits = _carried(p, pairs, types[1:] if has_final_value else types)
        attrs = p.attr_dict(keyword=True)
        body = _loop_body(p, counter, pairs)
        return cls(lower, upper, step, go_on, inits, types, body, has_final_value).set_attrs(attrs)

    def print(self, p: Printer) -> None:
        _, go_on, *args = self.body.args
        p.write(f" ({self.counter_text(p)}) and {assignments_text(p, [go_on], [self.iterate_in])}")
        if args:
            p.write(f" iter_args{assignments_text(p, args, self.init_args)}")
        types = self.result_types if self.final_value else self.result_types[1:]
        if types:
            p.write(f" -> ({types_text(types)})")
        p.attr_dict(self, ("finalValue",), keyword=True)
        p.write(" ")
        p.region(self.body, entry_args=False)

    def verify(self) -> None:
        self.verify_carried(self.operands[3:], self.final_value)


class DoConcurrent(Op, name="fir.do_concurrent", traits=SINGLE_BLOCK | ALLOCATION_SCOPE):
    """Holds the index variables of a DO CONCURRENT, and then its loop."""

    body: Region = region(1, 1)
    syntax = "$body attr-dict"

    def verify(self) -> None:
        if not isinstance(self.body.entry.last, DoConcurrentLoop):
            raise self.error("must be terminated by 'fir.do_concurrent.loop'")


class _Specifiers:
    """`local(@recipe %variable -> %argument : type)` or `reduce(byref @recipe #kind %variable -> ...)`, as read."""

    def __init__(self, p: Parser, keyword: str) -> None:
        self.by_reference: list[bool] = []
        self.recipes: list[Attribute] = []
        self.kinds: list[Attribute] = []
        self.pairs: list[tuple[Argument, Use]] = []
        self.variables: list[Value] = []
        if p.accept(keyword):
            p.expect("(")
            p.separated(lambda: self._one(p, keyword == "reduce"))
            p.expect(":")
            self.variables = _carried(p, self.pairs, p.types())
            p.expect(")")

    def _one(self, p: Parser, is_reduction: bool) -> None:
        self.by_reference.append(is_reduction and p.accept("byref"))
        self.recipes.append(SYMBOL_REF.parse(p))
        if is_reduction:
            self.kinds.append(p.attribute())
        use = p.operand()
        p.expect("->")
        self.pairs.append((p.argument(), use))


class DoConcurrentLoop(Op, name="fir.do_concurrent.loop", traits=TERMINATOR | NO_TERMINATOR | SINGLE_BLOCK):
    """The loop of a DO CONCURRENT, whose iterations may run in any order."""

    lower_bounds: Sequence[Value] = operands(index)
    upper_bounds: Sequence[Value] = operands(index)
    steps: Sequence[Value] = operands(index)
    local_vars: Sequence[Value] = operands()
    reduce_vars: Sequence[Value] = operands()
    body: Region = region(1, 1)
    local_syms: Sequence[SymbolRef] | None = prop(SYMBOL_LIST, optional=True)
    reduce_syms: Sequence[SymbolRef] | None = prop(SYMBOL_LIST, optional=True)
    reduce_attrs: Sequence[str] | None = prop(REDUCTIONS, optional=True)
    reduce_byref: Sequence[int] | None = prop(BOOL_ARRAY, optional=True)
    loop_annotation: Attribute | None = prop(ANY_ATTR, "loopAnnotation", optional=True)
    parents = ("fir.do_concurrent",)

    @classmethod
    def parse(cls, p: Parser) -> Op:
        def bounds(before: str) -> list[Value]:
            p.expect(before)
            return p.resolve_all(p.operands("()"), index)

        counters = p.delimited("(", p.argument, ")")
        for counter in counters:
            counter.type = index
        lower, upper, steps = bounds("="), bounds("to"), bounds("step")
        local, reduced = _Specifiers(p, "local"), _Specifiers(p, "reduce")
        body = p.region([*counters, *[argument for argument, _ in local.pairs + reduced.pairs]])
        loop = cls(lower, upper, steps, local.variables, reduced.variables, body)
        loop.reduce_byref = reduced.by_reference or None
        lists = {"local_syms": local.recipes, "reduce_syms": reduced.recipes, "reduce_attrs": reduced.kinds}
        return loop.set_attrs({key: _array_if_any(items) for key, items in lists.items()}).set_attrs(p.attr_dict())

    def print(self, p: Printer) -> None:
        rank, args = len(self.steps), self.body.args
        counters, lower, upper, steps = map(p.names, (args[:rank], self.lower_bounds, self.upper_bounds, self.steps))
        p.write(f" ({counters}) = ({lower}) to ({upper}) step ({steps})")
        reductions = zip(self.reduce_byref or (), self.reduce_syms or (), self.reduce_attrs or (), strict=True)
        reduced = [
            f"{'byref ' if by_reference else ''}{recipe.text} {REDUCTION.encode(kind).text}"
            for by_reference, recipe, kind in reductions
        ]
        inner = iter(args[rank:])
        for keyword, heads, variables in (
            ("local", [recipe.text for recipe in self.local_syms or ()], self.local_vars),
            ("reduce", reduced, self.reduce_vars),
        ):
            if variables:
                pairs = zip(heads, variables, strict=True)
                items = [f"{head} {p.name(variable)} -> {p.name(next(inner))}" for head, variable in pairs]
                p.write(f" {keyword}({', '.join(items)} : {types_text([value.type for value in variables])})")
        p.write(" ")
        p.region(self.body, entry_args=False)
        p.attr_dict(self, self.declaration.property_names - {"loopAnnotation"})

    def verify(self) -> None:
        rank = len(self.steps)
        if not rank:
            raise self.error("needs at least one tuple element for lowerBound, upperBound and step")
        if {len(self.lower_bounds), len(self.upper_bounds)} != {rank}:
            raise self.error("different number of tuple elements for lowerBound, upperBound or step")
        if self.body.entry.arg_types != (index,) * rank + self.operand_types[3 * rank :]:
            raise self.error("expects an index argument for each step, then one for each local and reduction")
        if len(self.local_syms or ()) != len(self.local_vars):
            raise self.error("mismatch in number of local variables and local symbols")
        per_variable = self.reduce_syms, self.reduce_attrs, self.reduce_byref
        if any(len(each or ()) != len(self.reduce_vars) for each in per_variable):
            raise self.error("mismatch in number of reduction variables and reduction attributes")
