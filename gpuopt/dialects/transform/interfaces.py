"""What the ops of a script have in common: which handles they consume, and whether they change the payload."""

from __future__ import annotations

from collections.abc import Sequence
from typing import ClassVar

from gpuopt.dialects.transform.syntax import SIGNATURE
from gpuopt.dialects.transform.types import OPS
from gpuopt.interfaces.views import verify_index_list
from gpuopt.ir import (
    ALLOCATE,
    FREE,
    GRAPH_REGIONS,
    NO_TERMINATOR,
    READ,
    SINGLE_BLOCK,
    WRITE,
    Op,
    OpOperand,
    Region,
    Result,
    Value,
    operand,
    result,
)
from gpuopt.ir.declare.fields import RESULT
from gpuopt.ir.operation import Effect

HOLDS_A_LIST = NO_TERMINATOR | SINGLE_BLOCK | GRAPH_REGIONS  # the traits of an op whose region only lists ops


class Transform(Op):
    """An op that the interpreter runs. The program that it works on is the payload."""

    consumes: ClassVar[tuple[str, ...]] = ()  # the fields whose handles cannot be used afterwards
    modifies: ClassVar[bool] = True  # the payload
    is_matcher: ClassVar[bool] = False  # it may stand in a sequence that matches
    allows_repeats: ClassVar[bool] = False  # of an item in a handle that it consumes
    must_track: ClassVar[bool] = False  # it fails if it replaces an op that a live handle cannot follow

    def consumed(self) -> Sequence[int]:
        """The numbers of the operands that it consumes."""
        return [number for name in self.consumes for number in self.field_span(name)]

    def modifies_payload(self) -> bool:
        return self.modifies

    def effects(self) -> list[Effect]:
        found: list[Effect] = [(READ, handle) for handle in (*self.operands, None)]
        found += [(FREE, self.operands[number]) for number in self.consumed()]
        found += [(kind, handle) for handle in self.results for kind in (ALLOCATE, WRITE)]
        return [*found, (WRITE, None)] if self.modifies_payload() else found

    def name_hints(self) -> Sequence[str | None]:
        """If there are several fields of results, each names its first."""
        places = self.declaration.by_role[RESULT]
        if len(places) < 2:
            return ()
        hints: list[str | None] = [None] * len(self.results)
        for place in places:
            if span := self.field_span(place.field.name):
                hints[span.start] = place.field.hint or place.field.name
        return hints


def consuming_uses(handle: Value) -> list[OpOperand]:
    return [use for use in handle.uses if isinstance(use.op, Transform) and use.index in use.op.consumed()]


def is_consumed(handle: Value) -> bool:
    return bool(consuming_uses(handle))


class Query(Transform):
    """Only looks at the payload."""

    modifies = False


class Matcher(Query):
    """A query that may stand in a sequence that matches."""

    is_matcher = True


class InPlace(Transform):
    """Changes what is in its targets, which stay."""

    target: Value = operand(OPS)
    must_track = True
    syntax = "$target attr-dict `:` type($target)"


class Consuming(Transform):
    """May replace its targets."""

    target: Value = operand(OPS)
    consumes: ClassVar[tuple[str, ...]] = ("target",)
    syntax = f"$target {SIGNATURE}"


class Replacing(Consuming):
    """Gives a handle to what its targets have become."""

    transformed: Result = result(OPS)


class Structured(Consuming):
    """Replaces structured ops."""

    must_track = True


class PatternSet(Op):
    """Names rewrite patterns, within `transform.apply_patterns`."""

    syntax = "attr-dict"


class ConversionSet(Op):
    """Names conversion rules, within `transform.apply_conversion_patterns`."""

    needs_llvm_types: ClassVar[bool] = True
    syntax = "attr-dict"


class TypeConversion(Op):
    """Says how types are converted."""

    makes_llvm_types: ClassVar[bool] = False
    syntax = "attr-dict"


def family(base: type[Op], prefix: str, names: str) -> list[type[Op]]:
    """Ops that differ in nothing but their names, which follow `transform.` and the prefix."""
    scope = {"__module__": base.__module__, "__doc__": base.__doc__}
    return [type(base.__name__, (base,), scope, name=f"transform.{prefix}.{name}") for name in names.split()]


def listed_in(*lists: Region) -> list[Op]:
    return [op for each in lists for block in each.blocks for op in block.ops]


def verify_children(op: Op, children: Sequence[Op], kind: type[Op], expected: str) -> None:
    for child in children:
        if not isinstance(child, kind):
            raise op.error(f"expected {expected}").note(child.loc, "op without interface")


def verify_list(op: Op, noun: str, handles: Sequence[Value], numbers: Sequence[int]) -> None:
    """A list such as `[4, %size]` has a handle for each number that is dynamic."""
    verify_index_list(op, noun, len(numbers), handles, numbers)


def is_permutation(order: Sequence[int]) -> bool:
    return sorted(order) == list(range(len(order)))


def verify_permutation(op: Op, key: str, order: Sequence[int]) -> None:
    if not is_permutation(order):
        raise op.error(f"expects {key} to be a permutation, found {', '.join(map(str, order))}")
