"""The func dialect's ops."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.interfaces.calls import CallLike
from gpuopt.interfaces.functions import PlainFunction
from gpuopt.ir import (
    CONSTANT,
    PURE,
    RETURN_LIKE,
    TERMINATOR,
    Block,
    DictAttr,
    FunctionType,
    Op,
    Region,
    Result,
    Results,
    Type,
    Value,
    operand,
    operands,
    prop,
    result,
    results,
)
from gpuopt.ir.constraints import instance_of
from gpuopt.ir.properties import DICTIONARIES, FLAG, FLAT_SYMBOL_REF
from gpuopt.ir.symbols import lookup, visibility


class Func(PlainFunction, name="func.func"):
    """A function; or, without a body, the declaration of one."""

    no_inline: bool = prop(FLAG)
    default_dialect = "func"

    @classmethod
    def build(cls, name: str, inputs: Sequence[Type] = (), results: Sequence[Type] = ()) -> Func:
        """Its one block has the arguments, and no `func.return` yet."""
        signature = FunctionType(inputs, results)  # type: ignore[arg-type]  # it names what is no sequence of types
        return cls(name, signature, Region(Block(inputs)))

    def verify(self) -> None:
        if self.is_declaration and visibility(self) == "public":
            raise self.error("symbol declaration cannot have public visibility")
        super().verify()


def _first_difference(given: Sequence[Type], wanted: Sequence[Type]) -> int:
    return next(position for position, type in enumerate(given) if type is not wanted[position])


class Return(Op, name="func.return", traits=PURE | TERMINATOR | RETURN_LIKE):
    """Leaves a function, with its results."""

    values: Sequence[Value] = operands()
    syntax = "attr-dict ($values^ `:` type($values))?"
    parents = ("func.func",)

    def verify_context(self) -> None:
        function = self.parent_op
        assert isinstance(function, Func)
        given, wanted = self.operand_types, function.function_type.results
        if given == wanted:
            return
        name = function.sym_name
        if len(given) != len(wanted):
            raise self.error(f"has {len(given)} operands, but enclosing function (@{name}) returns {len(wanted)}")
        position = _first_difference(given, wanted)
        raise self.plain_error(
            f"type of return operand {position} ('{given[position]}') doesn't match "
            f"function result type ('{wanted[position]}') in function @{name}"
        )


class Call(CallLike, name="func.call"):
    """Calls a function by its name."""

    callee: str = prop(FLAT_SYMBOL_REF)
    args: Sequence[Value] = operands()
    outs: Results = results()
    arg_attrs: Sequence[DictAttr] | None = prop(DICTIONARIES, optional=True)
    res_attrs: Sequence[DictAttr] | None = prop(DICTIONARIES, optional=True)
    no_inline: bool = prop(FLAG)
    syntax = "$callee `(` $args `)` attr-dict `:` functional-type($args, $outs)"

    def verify_symbols(self) -> None:
        function = lookup(self, self.callee)
        if not isinstance(function, Func):
            raise self.error(f"'{self.callee}' does not reference a valid function")
        given, wanted = self.operand_types, function.function_type.inputs
        if len(given) != len(wanted):
            raise self.error("incorrect number of operands for callee")
        if given != wanted:
            position = _first_difference(given, wanted)
            raise self.error(
                f"operand type mismatch: expected operand type '{wanted[position]}', "
                f"but provided '{given[position]}' for operand number {position}"
            )
        given, wanted = self.result_types, function.function_type.results
        if len(given) != len(wanted):
            raise self.error("incorrect number of results for callee")
        if given != wanted:
            error = self.error(f"result type mismatch at index {_first_difference(given, wanted)}")
            for title, types in ("      op result types", given), ("function result types", wanted):
                error = error.note(self.loc, f"{title}: " + ", ".join([f"'{type}'" for type in types]))
            raise error


class CallIndirect(CallLike, name="func.call_indirect"):
    """Calls the function that a value holds."""

    callee: Value = operand(instance_of(FunctionType, "function type").among(FunctionType))
    args: Sequence[Value] = operands(
        like="callee", via=lambda type: type.inputs, says="callee input types match argument types"
    )
    outs: Results = results(like="callee", via=lambda type: type.results, says="callee result types match result types")
    arg_attrs: Sequence[DictAttr] | None = prop(DICTIONARIES, optional=True)
    res_attrs: Sequence[DictAttr] | None = prop(DICTIONARIES, optional=True)
    syntax = "$callee `(` $args `)` attr-dict `:` type($callee)"


class Constant(Op, name="func.constant", traits=PURE | CONSTANT):
    """A function as a value."""

    value: str = prop(FLAT_SYMBOL_REF)
    out: Result = result(hint="f")
    syntax = "attr-dict $value `:` type($out)"

    def verify_symbols(self) -> None:
        function = lookup(self, self.value)
        if not isinstance(function, Func):
            raise self.error(f"reference to undefined function '{self.value}'")
        if function.function_type is not self.out.type:
            raise self.error("reference to function with mismatched type")
