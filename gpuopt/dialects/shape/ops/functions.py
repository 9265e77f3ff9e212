"""The shape ops that hold code: a loop over sizes, and libraries of functions that compute the shapes of results."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects.shape.ops.arithmetic import SHAPE
from gpuopt.dialects.shape.types import ShapeType, SizeType
from gpuopt.interfaces.functions import PlainFunction
from gpuopt.ir import (
    AFFINE_SCOPE,
    ISOLATED,
    NO_REGION_ARGUMENTS,
    NO_TERMINATOR,
    PURE,
    RETURN_LIKE,
    SINGLE_BLOCK,
    SYMBOL,
    SYMBOL_TABLE,
    TERMINATOR,
    DictAttr,
    Op,
    Parser,
    Printer,
    Region,
    Results,
    Value,
    index,
    operand,
    operands,
    prop,
    region,
    results,
    results_text,
)
from gpuopt.ir.properties import DICTIONARY, STRING, SYMBOL_NAME


class Reduce(Op, name="shape.reduce", traits=SINGLE_BLOCK):
    """Runs its region for each size, with its position, the size, and the values so far."""

    shape: Value = operand(SHAPE)
    inits: Sequence[Value] = operands()
    outs: Results = results()
    region: Region = region(1, 1)
    implicit_terminator = "shape.yield"

    @classmethod
    def parse(cls, p: Parser) -> Op:
        start, uses = p.pos, p.operands("()")
        shape_type, types = p.colon_type(), p.arrow_types()
        values = p.resolve_all(uses, [shape_type, *types], start)
        body = p.region()
        return cls.create(values, types, p.attr_dict(), [body])

    def print(self, p: Printer) -> None:
        p.write(f"({p.name(self.shape)}, {p.names(self.inits)}) : {self.shape.type.text} ")
        p.write(f"-> {results_text(self.result_types)} " if self.results else "")
        p.region(self.region)
        p.attr_dict(self)

    def verify_regions(self) -> None:
        size = SizeType() if isinstance(self.shape.type, ShapeType) else index
        if self.region.entry.arg_types != (index, size, *self.operand_types[1:]):
            raise self.error(f"body is expected to take an index, a '{size}' and the type of each initial value")
        if self.region.entry.ops[-1].operand_types != self.result_types:
            raise self.error("must yield a value of the type of each of its results")


class _Ending(Op, traits=PURE | TERMINATOR | RETURN_LIKE):
    values: Sequence[Value] = operands()
    syntax = "attr-dict ($values^ `:` type($values))?"


class Yield(_Ending, name="shape.yield"):
    """Ends an iteration of `shape.reduce`."""

    parents = "shape.reduce", "shape.function_library"


class Return(_Ending, name="shape.return"):
    """Leaves a `shape.func`."""

    parents = ("shape.func",)


class Func(PlainFunction, name="shape.func", traits=SYMBOL | ISOLATED | AFFINE_SCOPE):
    """Computes shapes."""

    default_dialect = "shape"


class FunctionLibrary(
    Op,
    name="shape.function_library",
    traits=SYMBOL | SYMBOL_TABLE | ISOLATED | AFFINE_SCOPE | NO_REGION_ARGUMENTS | NO_TERMINATOR | SINGLE_BLOCK,
):
    """Holds such functions. `mapping` says which is for which op."""

    sym_name: str = prop(SYMBOL_NAME)
    mapping: DictAttr = prop(DICTIONARY)
    body: Region = region()
    sym_visibility: str | None = prop(STRING, optional=True)
    default_dialect = "shape"
    syntax = "$sym_name attr-dict-with-keyword $body `mapping` $mapping"
