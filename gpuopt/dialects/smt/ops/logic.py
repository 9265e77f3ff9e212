"""The smt ops for a solver's commands, and for formulas of any sort."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects.smt.types import ANY_SORT, NO_SORT, PLAIN_SORT, BoolType, FuncType
from gpuopt.ir import (
    ALLOCATE,
    ISOLATED,
    NO_REGION_ARGUMENTS,
    PURE,
    RECURSIVE_EFFECTS,
    RETURN_LIKE,
    SAME_OPERAND_TYPES,
    SINGLE_BLOCK,
    TERMINATOR,
    Directive,
    Op,
    Region,
    Result,
    Results,
    Type,
    Value,
    operand,
    operands,
    prop,
    region,
    regions,
    result,
    results,
)
from gpuopt.ir.properties import BOOL, FLAG, I32, STRING, STRING_LIST

_ONE_TYPE = Directive(
    lambda p, uses: [p.colon_type()] * len(uses), lambda p, op, values, types: p.write(f": {types[0].text}")
)


def _verify_yields(op: Op, body: Region, types: Sequence[Type], message: str) -> None:
    if body.entry.ops[-1].operand_types != tuple(types):
        raise op.error(message)


class _Connective(Op, traits=PURE):
    inputs: Sequence[Value] = operands(BoolType())
    out: Result = result(BoolType())
    syntax = "$inputs attr-dict"


class _Comparison(Op, traits=PURE | SAME_OPERAND_TYPES):
    inputs: Sequence[Value] = operands(PLAIN_SORT)
    out: Result = result(BoolType())
    syntax = f"$inputs attr-dict {_ONE_TYPE}(ref($inputs), type($inputs))"

    def verify(self) -> None:
        if len(self.inputs) < 2:
            raise self.error(f"'inputs' must have at least size 2, but got {len(self.inputs)}")


class _Levels(Op):
    count: int = prop(I32)
    syntax = "$count attr-dict"


class _Quantifier(Op, traits=RECURSIVE_EFFECTS | SINGLE_BLOCK):
    """The body's arguments are the bound variables. The patterns tell a solver when to try the formula."""

    body: Region = region(1, 1)
    patterns: Sequence[Region] = regions(1, 1)
    out: Result = result(BoolType())
    weight: int = prop(I32, default=0)
    no_pattern: bool = prop(FLAG, "noPattern")
    names: Sequence[str] | None = prop(STRING_LIST, "boundVarNames", optional=True)
    implicit_terminator = "smt.yield"
    syntax = """($names^)? (`no_pattern` $no_pattern^)? (`weight` $weight^)? attr-dict-with-keyword $body
        (`patterns` $patterns^)?"""

    def verify_regions(self) -> None:
        if self.patterns and self.no_pattern:
            raise self.error("patterns and the no_pattern attribute must not be specified at the same time")
        if self.names is not None and len(self.names) != len(self.body.args):
            raise self.error("number of bound variable names must match number of block arguments")
        _verify_yields(self, self.body, [BoolType()], "must yield exactly one value, of '!smt.bool' type")


class Yield(Op, name="smt.yield", traits=PURE | TERMINATOR | RETURN_LIKE):
    """Ends a region with its results."""

    values: Sequence[Value] = operands()
    syntax = "($values^ `:` type($values))? attr-dict"


class Solver(Op, name="smt.solver", traits=ISOLATED | SINGLE_BLOCK):
    """Runs its region with a new solver."""

    inputs: Sequence[Value] = operands(NO_SORT)
    outs: Results = results(NO_SORT)
    body: Region = region(1, 1)
    implicit_terminator = "smt.yield"
    syntax = "`(` $inputs `)` attr-dict `:` functional-type($inputs, $outs) $body"

    def verify_regions(self) -> None:
        _verify_yields(self, self.body, self.result_types, "types of yielded values must match return values")
        if self.body.entry.arg_types != self.operand_types:
            raise self.error("block argument types must match the types of the 'inputs'")


class Check(Op, name="smt.check", traits=NO_REGION_ARGUMENTS | SINGLE_BLOCK):
    """Asks whether the assertions can hold, and runs the region for the answer."""

    outs: Results = results()
    sat: Region = region(1, 1)
    unknown: Region = region(1, 1)
    unsat: Region = region(1, 1)
    implicit_terminator = "smt.yield"
    syntax = "attr-dict `sat` $sat `unknown` $unknown `unsat` $unsat (`->` type($outs)^)?"

    def verify_regions(self) -> None:
        for name, body in zip(("sat", "unknown", "unsat"), self.regions, strict=True):
            message = f"types of yielded values in '{name}' region must match return values"
            _verify_yields(self, body, self.result_types, message)


class SetLogic(Op, name="smt.set_logic"):
    """Says which theories the formulas use."""

    logic: str = prop(STRING)
    parents = ("smt.solver",)
    syntax = "$logic attr-dict"


class Assert(Op, name="smt.assert"):
    """Adds a formula that must hold."""

    input: Value = operand(BoolType())
    syntax = "$input attr-dict"


class Reset(Op, name="smt.reset"):
    """Drops all assertions."""

    syntax = "attr-dict"


class Push(_Levels, name="smt.push"):
    """Begins so many levels of assertions."""


class Pop(_Levels, name="smt.pop"):
    """Drops so many."""


class DeclareFun(Op, name="smt.declare_fun"):
    """A new unknown."""

    out: Result = result(ANY_SORT, effects=ALLOCATE)
    prefix: str | None = prop(STRING, "namePrefix", optional=True)
    syntax = "($prefix^)? attr-dict `:` type($out)"

    def name_hints(self) -> Sequence[str | None]:
        return [self.prefix]


class Constant(Op, name="smt.constant", traits=PURE):
    """True or false."""

    value: bool = prop(BOOL)
    out: Result = result(BoolType())
    syntax = "$value attr-dict"

    def name_hints(self) -> Sequence[str]:
        return ["true" if self.value else "false"]


class ApplyFunc(Op, name="smt.apply_func", traits=PURE):
    """A function's value."""

    func: Value = operand(FuncType)
    args: Sequence[Value] = operands(like="func", via=lambda type: type.domains)
    out: Result = result(like="func", via=lambda type: type.range)
    syntax = "$func `(` $args `)` attr-dict `:` qualified(type($func))"


class Eq(_Comparison, name="smt.eq"):
    """Whether all are equal."""


class Distinct(_Comparison, name="smt.distinct"):
    """Whether no two are equal."""


class Ite(Op, name="smt.ite", traits=PURE):
    """One of two values."""

    condition: Value = operand(BoolType())
    first: Value = operand(like="out")
    second: Value = operand(like="out")
    out: Result = result(ANY_SORT)
    syntax = "$condition `,` $first `,` $second attr-dict `:` type($out)"


class Not(Op, name="smt.not", traits=PURE):
    """The opposite."""

    input: Value = operand(BoolType())
    out: Result = result(BoolType())
    syntax = "$input attr-dict"


class And(_Connective, name="smt.and"):
    """Whether all hold."""


class Or(_Connective, name="smt.or"):
    """Whether any holds."""


class Xor(_Connective, name="smt.xor"):
    """Whether an odd number hold."""


class Implies(Op, name="smt.implies", traits=PURE):
    """Whether the second holds if the first does."""

    lhs: Value = operand(BoolType())
    rhs: Value = operand(BoolType())
    out: Result = result(BoolType())
    syntax = "$lhs `,` $rhs attr-dict"


class Forall(_Quantifier, name="smt.forall"):
    """Whether the body holds for all values."""


class Exists(_Quantifier, name="smt.exists"):
    """Whether it holds for some."""
