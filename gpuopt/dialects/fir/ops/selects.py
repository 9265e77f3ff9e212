"""FIR's many-way branches: `fir.select %x : i32 [1, ^a, 2, ^b(%y : f32), unit, ^c]`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import accumulate, pairwise
from typing import ClassVar

from gpuopt.dialects.fir.attributes import Interval, LowerBound, Point, TypeGuard, UpperBound
from gpuopt.dialects.fir.types.simple import DESCRIPTORS, BoxType, CharacterType, IntType, LogicalType
from gpuopt.interfaces.switches import passed_after
from gpuopt.ir import (
    TERMINATOR,
    UNIT,
    ArrayAttr,
    Attribute,
    Block,
    DenseArrayAttr,
    IndexType,
    IntegerAttr,
    IntegerType,
    Op,
    Parser,
    Printer,
    Type,
    Use,
    Value,
    i32,
    operand,
    operands,
    successors,
)
from gpuopt.ir.builtin.types import NoneType

# How many values follow a tag.
_COMPARED: dict[type[Attribute], int] = {Point: 1, LowerBound: 1, UpperBound: 1, Interval: 2}
# These are discardable attributes, not properties. Despite their names, the two arrays hold counts.
_TAGS, _COMPARED_COUNTS, _PASSED_COUNTS = "case_tags", "compare_operand_offsets", "target_operand_offsets"


def _ranges(counts: Sequence[int], start: int) -> list[range]:
    return [range(*ends) for ends in pairwise(accumulate(counts, initial=start))]


class _Select(Op, traits=TERMINATOR):
    """Branches by which of some integers a value, or the rank of an array, equals."""

    selector: Value = operand()
    compare_args: Sequence[Value] = operands()
    target_args: Sequence[Value] = operands()
    targets: Sequence[Block] = successors()
    tag_kinds: ClassVar[tuple[type[Attribute], ...]] = (IntegerAttr,)
    selector_kinds: ClassVar[tuple[type[Type], ...]] = (IntegerType, IndexType, IntType)
    selector_words: ClassVar[str] = "an integer"

    @classmethod
    def parse(cls, p: Parser) -> Op:
        def case() -> tuple[Attribute, list[Use], Block, list[Value]]:
            tag, compared, passed = p.attribute(), [], []
            for _ in range(_COMPARED.get(type(tag), 0)):
                p.expect(",")
                compared.append(p.operand())
            p.expect(",")
            target = p.successor()
            if p.accept("("):
                uses = p.operands()
                p.expect(":")
                passed = p.resolve_all(uses, p.types())
                p.expect(")")
            return tag, compared, target, passed

        selector = p.resolve(p.operand(), p.colon_type())
        p.expect("[")
        tags, compared, targets, passed = zip(*p.separated(case), strict=True)
        p.expect("]")
        attrs = {_TAGS: ArrayAttr(tags), _PASSED_COUNTS: DenseArrayAttr(i32, tuple(map(len, passed)))}
        if issubclass(cls, SelectCase):
            attrs[_COMPARED_COUNTS] = DenseArrayAttr(i32, tuple(map(len, compared)))
        bounds = p.resolve_all([use for uses in compared for use in uses], selector.type)
        op = cls(selector, bounds, [value for values in passed for value in values], targets)
        return op.set_attrs(attrs | p.attr_dict())

    @property
    def tags(self) -> tuple[Attribute, ...]:
        tags = self.get_attr(_TAGS)
        return tags.items if isinstance(tags, ArrayAttr) else ()

    @property
    def _passed_counts(self) -> tuple[int, ...]:
        counts = self.get_attr(_PASSED_COUNTS)
        return counts.values if isinstance(counts, DenseArrayAttr) else ()

    @property
    def _compared_counts(self) -> list[int]:
        return [_COMPARED.get(type(tag), 0) for tag in self.tags]

    def successor_operands(self, index: int) -> range:
        counts, first = self.get_attr(_PASSED_COUNTS), self.field_span("target_args").start
        assert isinstance(counts, DenseArrayAttr)
        return range(first + counts.running_totals[index], first + counts.running_totals[index + 1])

    def set_successor_operands(self, changes: Mapping[int, Sequence[Value]]) -> None:
        passed = passed_after(self, changes)
        self.target_args = [value for values in passed for value in values]
        self.set_attr(_PASSED_COUNTS, DenseArrayAttr(i32, tuple(map(len, passed))))

    def print(self, p: Printer) -> None:
        compared = _ranges(self._compared_counts, 1)
        passed = _ranges(self._passed_counts, 1 + len(self.compare_args))
        items = []
        for tag, bounds, target, span in zip(self.tags, compared, self.successors, passed, strict=True):
            args = f"({p.typed_names(self.operands[span.start : span.stop])})" if span else ""
            items += [tag.untyped_text, *[p.name(self.operands[at]) for at in bounds], p.name(target) + args]
        p.write(f" {p.typed_names([self.selector])} [{', '.join(items)}]")
        p.attr_dict(self, (_TAGS, _COMPARED_COUNTS, _PASSED_COUNTS, "operandSegmentSizes"))

    def verify(self) -> None:
        counts = self._passed_counts
        if not isinstance(self.selector.type, self.selector_kinds):
            raise self.error(f"must be {self.selector_words}")
        if not self.successors:
            raise self.error("must have at least one successor")
        if len(self.tags) != len(self.successors):
            raise self.error("number of cases and targets don't match")
        if not all(tag is UNIT or isinstance(tag, self.tag_kinds) for tag in self.tags):
            raise self.error("invalid case alternative")
        if sum(self._compared_counts) != len(self.compare_args):
            raise self.error("incorrect number of compare operand groups")
        if len(counts) != len(self.successors) or min(counts) < 0 or sum(counts) != len(self.target_args):
            raise self.error("incorrect number of successor operand groups")


class Select(_Select, name="fir.select"):
    """A computed or assigned GOTO."""


class SelectRank(_Select, name="fir.select_rank"): ...


class SelectCase(_Select, name="fir.select_case"):
    """Branches by the values and ranges of a SELECT CASE."""

    tag_kinds = tuple(_COMPARED)
    selector_kinds = (IntegerType, IndexType, IntType, LogicalType, CharacterType)
    selector_words = "an integer, character, or logical"


class SelectType(_Select, name="fir.select_type"):
    """Branches by the dynamic type of a box."""

    tag_kinds = (TypeGuard,)
    selector_kinds = DESCRIPTORS
    selector_words = "a fir.class or fir.box type"

    def verify(self) -> None:
        if isinstance(type := self.selector.type, BoxType) and not isinstance(type.element, NoneType):
            raise self.error("selector must be polymorphic")
        if UNIT in self.tags[:-1]:
            raise self.error("default must be the last attribute")
        super().verify()
