"""The async dialect's ops."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects.async_.types import TokenType, ValueType
from gpuopt.interfaces.flow import Edge, RegionBranch
from gpuopt.ir import (
    ALLOCATION_SCOPE,
    PURE,
    RETURN_LIKE,
    TERMINATOR,
    Argument,
    Directive,
    Op,
    OptionalResult,
    Parser,
    Printer,
    Region,
    Result,
    Results,
    Type,
    Value,
    operand,
    operands,
    optional_result,
    region,
    result,
    results,
    results_text,
)
from gpuopt.ir.constraints import exactly, instance_of

_TOKEN = exactly(TokenType(), "async token type")
_VALUE = instance_of(ValueType, "async value type")


def _payload(type: Type) -> Type | None:
    return type.payload if isinstance(type, ValueType) else None


def _parse_input(p: Parser) -> tuple[Value, Argument]:
    """`%outer as %inner: !async.value<T>`."""
    use = p.operand()
    p.expect("as")
    argument = p.argument()
    start, type = p.pos, p.colon_type()
    argument.type = _payload(type)
    if argument.type is None:
        raise p.error(f"expected an async value type, but got '{type}'", start)
    return p.resolve(use, type), argument


class Execute(RegionBranch, name="async.execute", traits=ALLOCATION_SCOPE):
    """Runs its body once the dependencies are done and the operands are ready."""

    dependencies: Sequence[Value] = operands(_TOKEN)
    body_operands: Sequence[Value] = operands(_VALUE | _TOKEN)
    token: Result = result(_TOKEN, hint="token")
    body_results: Results = results(_VALUE, hint="bodyResults")
    body_region: Region = region(1, 1)
    implicit_terminator = "async.yield"

    @classmethod
    def parse(cls, p: Parser) -> Op:
        dependencies = p.resolve_all(p.operands("[]", optional=True), TokenType())
        inputs = p.delimited("(", lambda: _parse_input(p), ")") if p.token == "(" else []
        types, attrs = p.arrow_types(), p.attr_dict(keyword=True)
        body = p.region([argument for _, argument in inputs])
        return cls(dependencies, [value for value, _ in inputs], TokenType(), types, body).set_attrs(attrs)

    def print(self, p: Printer) -> None:
        if self.dependencies:
            p.write(f" [{p.names(self.dependencies)}]")
        if self.body_operands:
            pairs = zip(self.body_operands, self.body_region.args, strict=True)
            inputs = [f"{p.name(outer)} as {p.name(inner)}: {outer.type.text}" for outer, inner in pairs]
            p.write(f" ({', '.join(inputs)})")
        if self.body_results:
            p.write(f" -> {results_text(self.result_types[1:])}")
        p.attr_dict(self, self.declaration.property_names, keyword=True)
        p.write(" ")
        p.region(self.body_region, entry_args=False)

    def edges(self) -> list[Edge]:
        """Values are unwrapped on the way in, and wrapped on the way out."""
        return []

    def verify_regions(self) -> None:
        block = self.body_region.entry
        assert block.last
        if tuple([_payload(value.type) for value in self.body_operands]) != block.arg_types:
            raise self.error("async body region argument types do not match the execute operation arguments types")
        if tuple([_payload(value.type) for value in self.body_results]) != block.last.operand_types:
            raise block.last.error("operand types do not match the types returned from the parent ExecuteOp")


class Yield(Op, name="async.yield", traits=PURE | TERMINATOR | RETURN_LIKE):
    """Ends `async.execute`, with the values that it produces."""

    values: Sequence[Value] = operands()
    syntax = "($values^ `:` type($values))? attr-dict"
    parents = ("async.execute",)


def _parse_awaited(p: Parser) -> tuple[Type, Type | None]:
    type = p.type()
    return type, _payload(type)


_AWAITED = Directive(_parse_awaited, lambda p, op, type, payload: p.write(type.text))


class Await(Op, name="async.await"):
    """Blocks until a token is done or a value is ready."""

    awaited: Value = operand(_VALUE | _TOKEN)
    out: OptionalResult = optional_result()
    syntax = f"$awaited `:` {_AWAITED}(type($awaited), type($out)) attr-dict"

    def verify(self) -> None:
        payload = _payload(self.awaited.type)
        if payload is None and self.out:
            raise self.error("awaiting on a token must have empty result")
        if payload and self.result_types != (payload,):
            found = f"'{self.out.type}'" if self.out else "none"
            raise self.error(f"result type {found} does not match async value type '{payload}'")
