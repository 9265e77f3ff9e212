"""`transform.match.structured`, and the predicates on a structured op that stand in it."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects.transform.attributes import FAILURES
from gpuopt.dialects.transform.interfaces import Matcher, Transform
from gpuopt.dialects.transform.ops.handles import POSITIONED, Positioned
from gpuopt.dialects.transform.syntax import SIGNATURE, TO_OPTIONAL_RESULT, TO_RESULT, TO_RESULTS
from gpuopt.dialects.transform.types import ANY_HANDLE, OPS, OPS_OR_VALUES, PARAMS, VALUES, AffineMapParamType, sort_of
from gpuopt.ir import (
    READ,
    SINGLE_BLOCK,
    TERMINATOR,
    Op,
    OptionalResult,
    Region,
    Result,
    Results,
    Value,
    operand,
    operands,
    optional_result,
    prop,
    region,
    result,
    results,
)
from gpuopt.ir.operation import Effect
from gpuopt.ir.properties import FLAG, I64, I64_ARRAY, STRING_LIST


class MatchStructured(Matcher, name="transform.match.structured", traits=SINGLE_BLOCK):
    """Fails unless the op is a structured one for which all the predicates in the region hold."""

    handle: Value = operand(OPS)
    outs: Results = results(ANY_HANDLE)
    body: Region = region(1, 1, "body_region")
    failures: str | None = prop(FAILURES, "failure_propagation_mode", optional=True)
    implicit_terminator = "transform.match.structured.yield"
    syntax = f"""(`failures` `(` $failures^ `)`)? $handle `:` {TO_RESULTS}(type($handle), type($outs))
        attr-dict-with-keyword regions"""

    def verify_regions(self) -> None:
        if len(self.body.args) != 1:
            raise self.error("expected one body argument")
        if sort_of(self.body.args[0].type) != "ops":
            raise self.error("expected body argument to implement TransformHandleTypeInterface")
        children = self.body.entry.ops[:-1]
        for child in children:
            if not (isinstance(child, Transform) and child.is_matcher):
                error = self.error("expects nested operations to implement MatchOpInterface")
                raise error.note(child.loc, "offending operation")


class MatchYield(Op, name="transform.match.structured.yield", traits=TERMINATOR):
    """Ends the predicates, and gives the results of the match."""

    handles: Sequence[Value] = operands(ANY_HANDLE)
    syntax = "$handles attr-dict (`:` type($handles)^)?"

    def effects(self) -> list[Effect]:
        return [(READ, handle) for handle in self.handles]


class Predicate(Matcher):
    """Asks about the op that the `transform.match.structured` around it is matching."""

    handle: Value = operand(OPS)
    syntax = f"$handle {SIGNATURE}"

    def verify_context(self) -> None:
        parent = self.parent_op
        if not isinstance(parent, MatchStructured):
            raise self.error("expects parent op to be 'transform.match.structured'")
        if parent.body.args and self.handle is not parent.body.args[0]:
            raise self.error("expected predicate to apply to the surrounding structured op")


class MatchBody(Predicate, name="transform.match.structured.body"):
    """Whether the body is a reduction, passes its inputs on, is elementwise, or is a contraction by two ops."""

    reduction_position: int | None = prop(I64, optional=True)
    passthrough: bool = prop(FLAG)
    elementwise: bool = prop(FLAG)
    contraction: Sequence[str] | None = prop(STRING_LIST, optional=True)
    syntax = "$handle attr-dict `:` type($handle)"

    def verify(self) -> None:
        if sum(attr is not None for attr in self.property_attrs) > 1:
            keys = '"reduction_position", "passthrough", "elementwise", "contraction"'
            raise self.error(f"only one of {{{keys}}} is allowed")
        if self.contraction is not None and len(self.contraction) != 2:
            raise self.error('expects "contraction" to contain two elements')


class ClassifyContractionDims(Predicate, name="transform.match.structured.classify_contraction_dims"):
    """The loops of a contraction, by their parts."""

    batch: Result = result(PARAMS)
    m: Result = result(PARAMS)
    n: Result = result(PARAMS)
    k: Result = result(PARAMS)


class ClassifyConvolutionDims(Predicate, name="transform.match.structured.classify_convolution_dims"):
    """The loops of a convolution, by their parts."""

    batch: Result = result(PARAMS)
    output_image: Result = result(PARAMS)
    output_channel: Result = result(PARAMS)
    filter_loop: Result = result(PARAMS)
    input_channel: Result = result(PARAMS)
    depth: Result = result(PARAMS)
    strides: Result = result(PARAMS)
    dilations: Result = result(PARAMS)


class PositionedPredicate(Predicate, Positioned):
    syntax = f"$handle {POSITIONED} attr-dict `:` {TO_OPTIONAL_RESULT}(type($handle), type($out))"


class MatchDim(PositionedPredicate, name="transform.match.structured.dim"):
    """Whether some loops are parallel or reductions, and their sizes."""

    positions: tuple[int, ...] = prop(I64_ARRAY, "raw_dim_list")
    out: OptionalResult = optional_result(PARAMS)
    parallel: bool = prop(FLAG)
    reduction: bool = prop(FLAG)

    def verify(self) -> None:
        if self.parallel and self.reduction:
            raise self.error("cannot request the same dimension to be both parallel and reduction")
        super().verify()


class MatchOperand(PositionedPredicate):
    out: OptionalResult = optional_result(OPS_OR_VALUES | AffineMapParamType())
    permutation: bool = prop(FLAG)
    projected_permutation: bool = prop(FLAG)

    def verify(self) -> None:
        if self.permutation and self.projected_permutation:
            raise self.error('"permutation" and "projected_permutation" are mutually exclusive')
        if len(self.positions) > 1 and self.results:
            raise self.error("cannot bind multiple inputs/inits to the same value")
        super().verify()


class MatchInput(MatchOperand, name="transform.match.structured.input"):
    """Whether the maps of some inputs are permutations; and an input, its producer or its map."""


class MatchInit(MatchOperand, name="transform.match.structured.init"):
    """Whether the maps of some inits are permutations; and an init, its producer or its map."""


class Count(Predicate):
    out: Result = result(PARAMS)


class NumInputs(Count, name="transform.match.structured.num_inputs"):
    """How many inputs there are."""


class NumInits(Count, name="transform.match.structured.num_inits"):
    """How many inits there are."""


class Rank(Count, name="transform.match.structured.rank"):
    """How many loops there are."""

    syntax = f"$handle attr-dict `:` {TO_RESULT}(type($handle), type($out))"


class MatchResult(Predicate, name="transform.match.structured.result"):
    """A result, or any one of its users, or its single one."""

    position: int = prop(I64)
    out: Result = result(OPS_OR_VALUES)
    any_user: bool = prop(FLAG, "any")
    single_user: bool = prop(FLAG, "single")
    syntax = f"$handle `[` $position `]` (`any` $any_user^)? (`single` $single_user^)? {SIGNATURE}"

    def verify(self) -> None:
        if (self.any_user or self.single_user) != (sort_of(self.out.type) == "ops"):
            raise self.error("expects either the any/single keyword or the type value handle result type")
        if self.any_user and self.single_user:
            raise self.error("'any' and 'single' are mutually exclusive")


class ElementalBitwidth(Matcher, name="transform.match.structured.elemental_bitwidth"):
    """The width of a value's elements."""

    handle: Value = operand(VALUES)
    out: Result = result(PARAMS)
    syntax = f"$handle {SIGNATURE}"
