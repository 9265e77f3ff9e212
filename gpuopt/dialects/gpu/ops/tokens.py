"""What all ops share that can run asynchronously, and `gpu.wait`."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects.gpu.types import TOKEN, token
from gpuopt.ir import Directive, Op, OptionalResult, Parser, Printer, Type, Use, Value, operands, optional_result


def parse_dependencies(p: Parser) -> tuple[Type | None, list[Use]]:
    """`async [%a, %b]`, either part of which may be missing."""
    start, is_async = p.pos, p.accept("async")
    if is_async and not p.result_count:
        raise p.error("needs to be named when marked 'async'", start)
    return token if is_async else None, p.operands("[]", optional=True)


def dependencies_text(p: Printer, is_async: bool, dependencies: Sequence[Value]) -> str:
    words = ["async"] if is_async else []
    if dependencies:
        words.append(f"[{p.names(dependencies)}]")
    return " ".join(words)


_DEPENDENCIES = Directive(
    parse_dependencies, lambda p, op, type, values: p.write(dependencies_text(p, bool(type), values))
)
ASYNC = f"{_DEPENDENCIES}(type($async_token), $async_dependencies)"


class AsyncOp(Op):
    """Starts after its dependencies. It blocks the host unless it has a last result `async_token`."""

    async_dependencies: Sequence[Value] = operands(TOKEN)

    @property
    def token(self) -> Value | None:
        """`async_token`, which each subclass declares after its other results."""
        return self.results[-1] if self.results and self.results[-1].type is token else None


class Wait(AsyncOp, name="gpu.wait"):
    """The host waits for tokens; or, if `async`, it gets a token that stands for them all."""

    async_token: OptionalResult = optional_result(TOKEN)
    syntax = f"{ASYNC} attr-dict"
