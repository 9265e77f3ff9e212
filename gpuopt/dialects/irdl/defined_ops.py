"""The ops of dialects that were defined in irdl, and their checks."""

from __future__ import annotations

from collections.abc import Sequence
from typing import ClassVar, TypeVar

from gpuopt.dialects.irdl.matching import Matcher
from gpuopt.dialects.irdl.ops.constraints import RegionConstraint
from gpuopt.dialects.irdl.ops.definitions import (
    Attributes,
    Definition,
    OperandList,
    PartList,
    Regions,
    ResultList,
    ValueList,
)
from gpuopt.ir import (
    Attribute,
    Block,
    CompileError,
    DenseArrayAttr,
    Op,
    Region,
    Results,
    Type,
    Value,
    i32,
    operands,
    regions,
    results,
    successors,
)

AnyList = TypeVar("AnyList", bound=PartList)


class DefinedOp(Op):
    """It has the generic form only."""

    ins: Sequence[Value] = operands()
    outs: Results = results()
    bodies: Sequence[Region] = regions()
    targets: Sequence[Block] = successors()
    definition: ClassVar[Definition]

    def _list(self, kind: type[AnyList]) -> AnyList | None:
        return next((each for each in self.definition.lists if isinstance(each, kind)), None)

    def verify(self) -> None:
        values = self._constrained("operand", self._list(OperandList), self.operand_types)
        values += self._constrained("result", self._list(ResultList), self.result_types)
        matcher, wanted = Matcher(), self._list(Attributes)
        for name, constraint in zip(wanted.names, wanted.args, strict=True) if wanted else ():
            if (attr := self.get_attr(name)) is None:
                raise self.error(f'attribute "{name}" is expected but not provided')
            if fault := matcher.fault(constraint, attr):
                raise self.plain_error(fault)
        if fault := matcher.first_fault(values):
            raise self.plain_error(fault)
        self._verify_bodies()

    def _constrained(self, noun: str, parts: ValueList | None, types: Sequence[Type]) -> list[tuple[Value, Attribute]]:
        kinds, constraints = (parts.variadicity.items, parts.args) if parts else ((), ())
        varying = len(kinds) - kinds.count("single")
        find_sizes = self._given_sizes if varying > 1 else self._implied_sizes
        sizes = find_sizes(noun, kinds, len(types))
        repeated = [constraint for constraint, size in zip(constraints, sizes, strict=True) for _ in range(size)]
        return list(zip(repeated, types, strict=True))

    def _implied_sizes(self, noun: str, kinds: tuple[str, ...], count: int) -> Sequence[int]:
        singles = kinds.count("single")
        if singles == len(kinds) and count != singles:
            bound = f"exactly {singles}"
        elif count < singles:
            bound = f"at least {singles}"
        elif "optional" in kinds and count > len(kinds):
            bound = f"at most {len(kinds)}"
        else:
            return [1 if kind == "single" else count - singles for kind in kinds]
        raise self.plain_error(f"op expects {bound} {noun}s, but got {count}")

    def _given_sizes(self, noun: str, kinds: tuple[str, ...], count: int) -> Sequence[int]:
        key = f"{noun}SegmentSizes"
        given, subject = self.get_attr(key), f"'{key}' attribute"
        if given is None:
            raise self.plain_error(f"{subject} is expected but not provided")
        if not isinstance(given, DenseArrayAttr) or given.element is not i32:
            raise self.plain_error(f"{subject} is expected to be a dense i32 array")
        sizes = list(map(int, given.values))
        must = f"{subject} for specifying {noun} segments must have"
        if len(sizes) != len(kinds):
            raise self.plain_error(f"{must} {len(kinds)} elements, but got {len(sizes)}")
        for position, (size, kind) in enumerate(zip(sizes, kinds, strict=True)):
            if size < 0:
                raise self.plain_error(f"{must} non-negative values")
            if (kind == "single" and size != 1) or (kind == "optional" and size > 1):
                allowed = "1" if kind == "single" else "0 or 1"
                raise self.plain_error(f"element {position} in {subject} must be equal to {allowed}")
        if sum(sizes) != count:
            raise self.plain_error(f"sum of elements in {subject} must be equal to the number of {noun}s")
        return sizes

    def _verify_bodies(self) -> None:
        listed, matcher = self._list(Regions), Matcher()
        constraints = [value.op for value in listed.args] if listed else []
        if len(constraints) != len(self.regions):
            raise self.error(f"unexpected number of regions: expected {len(constraints)} but got {len(self.regions)}")
        for position, (constraint, body) in enumerate(zip(constraints, self.regions, strict=True)):
            assert isinstance(constraint, RegionConstraint)
            expected, args = f"expected region {position} to have", body.args
            if constraint.block_count not in (None, len(body.blocks)):
                raise self.plain_error(f"{expected} {constraint.block_count} block(s) but got {len(body.blocks)}")
            if not constraint.constrains_args:
                continue
            if len(args) != len(constraint.args):
                wrong = f"{expected} {len(constraint.args)} arguments but got {len(args)}"
                raise self._error_at(args[0], wrong) if args else self.plain_error(wrong)
            for arg, each in zip(args, constraint.args, strict=True):
                if fault := matcher.fault(each, arg.type):
                    raise self._error_at(arg, fault)

    def _error_at(self, arg: Value, message: str) -> CompileError:
        return CompileError(message, arg.loc).note(self.loc, "see the operation")
