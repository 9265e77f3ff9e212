"""Ops that call or launch a function. What can be called is a `Function`."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.interfaces.functions import Function
from gpuopt.ir import RETURN_LIKE, UNREGISTERED, Op, SymbolRef, Value
from gpuopt.ir.symbols import lookup


class CallLike(Op):
    """The base of calls. By default the attribute `callee` names the function, or else the first operand holds it."""

    @property
    def callee_symbol(self) -> SymbolRef | None:
        """None if the call is indirect."""
        symbol = self.get_attr("callee")
        return symbol if isinstance(symbol, SymbolRef) else None

    def argument_span(self) -> range:
        """The numbers of the operands that are passed."""
        return range(1 if self.callee_symbol is None else 0, len(self.operands))

    @property
    def call_arguments(self) -> Sequence[Value]:
        span = self.argument_span()
        return self.operands[span.start : span.stop]

    def set_arguments(self, values: Sequence[Value]) -> None:
        """They must all be in one field, of any length."""
        span = self.argument_span()
        fields = [
            field for field in self.declaration.fields.values() if (field.role, field.arity) == ("operand", "many")
        ]
        name = next(field.name for field in fields if self.field_span(field.name).stop >= span.stop)
        self.splice_operands(name, span, values)

    def resolve(self) -> Function | None:
        """The function that is called, if that is known."""
        symbol = self.callee_symbol
        found = lookup(self, symbol) if symbol is not None else None
        return found if isinstance(found, Function) else None


class LaunchLike(Op):
    """It has other threads run a function. Unlike a call, it cannot be inlined, and gets no results from it."""

    @property
    def call_arguments(self) -> Sequence[Value]:
        raise NotImplementedError

    def find_kernel(self) -> Op | None:
        raise NotImplementedError


def parameters_of(function: Function) -> Sequence[Value]:
    """The arguments of the body that a call gives. A body may have others, as a GPU function's buffers."""
    return function.body.args[: len(function.function_type.inputs)]


def is_passed_as_copy(function: Function, position: int) -> bool:
    """Whether the parameter points to a copy of what the argument points to."""
    return "llvm.byval" in function.attrs_of_argument(position)


def returns_of(function: Function) -> list[Op] | None:
    """The ops that return from a function. None if it has no body, or may also return in a way that is not known."""
    ends = [block.last for block in function.body.blocks if block.last and not block.last.successors]
    count = len(function.function_type.results)
    returns = [end for end in ends if end.traits & RETURN_LIKE and len(end.operands) == count]
    dead_ends = [end for end in ends if not end.traits & (RETURN_LIKE | UNREGISTERED) and not end.operands]
    return returns if not function.is_declaration and len(returns) + len(dead_ends) == len(ends) else None
