"""The reductions of a `!$cuf kernel do`: finding those that it does not list, and the code that combines values."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

from gpuopt.dialects import arith, fir
from gpuopt.ir import (
    Builder,
    ComplexType,
    Decline,
    FloatType,
    IntegerAttr,
    IntegerType,
    Op,
    Type,
    Value,
    i1,
    i32,
    index,
)

# By the name that FIR has for a reduction: the names that `gpu.all_reduce` has for it, on integers and on floats.
_KINDS = {
    "add": ("add", "add"),
    "multiply": ("mul", "mul"),
    "max": ("maxsi", "maxnumf"),
    "min": ("minsi", "minnumf"),
    **dict.fromkeys(("and", "iand"), ("and", "")),
    **dict.fromkeys(("or", "ior"), ("or", "")),
    **dict.fromkeys(("ieor", "eqv", "neqv"), ("xor", "")),
}
_ON_INTEGERS: dict[str, Callable[..., Op]] = {
    "add": arith.AddI,
    "mul": arith.MulI,
    "maxsi": arith.MaxSI,
    "minsi": arith.MinSI,
    "and": arith.AndI,
    "or": arith.OrI,
    "xor": arith.XOrI,
}
_ON_FLOATS: dict[str, Callable[..., Op]] = {
    "add": arith.AddF,
    "mul": arith.MulF,
    "maxnumf": arith.MaxNumF,
    "minnumf": arith.MinNumF,
}
_KINDS_OF_OPS: dict[type[Op], str] = {
    **dict.fromkeys((arith.AddI, arith.AddF, fir.Addc, arith.SubI, arith.SubF, fir.Subc), "add"),
    **dict.fromkeys((arith.MulI, arith.MulF), "multiply"),
    arith.MaxSI: "max",
    arith.MinSI: "min",
    arith.AndI: "iand",
    arith.OrI: "ior",
    arith.XOrI: "ieor",
}


class Reduction:
    """Threads and blocks combine the *parts* of a value: the two of a complex, or else one number."""

    def __init__(self, kind: str, type: Type) -> None:
        self.type, self.is_inverted = type, kind == "eqv"
        self.is_complex = isinstance(type, ComplexType)
        self.part = type.element if isinstance(type, ComplexType) else type
        if isinstance(type, fir.LogicalType) or (isinstance(type, IntegerType) and type.width < 32):
            self.part = i32
        of_integers, of_floats = _KINDS[kind]
        self.name = of_floats if isinstance(self.part, FloatType) else of_integers
        if not self.name or not isinstance(self.part, (IntegerType, FloatType)) or (self.is_complex and kind != "add"):
            raise Decline(f"there is no reduction '{kind}' of '{type}'")

    def neutral(self, b: Builder) -> Value:
        lowest = -(2 ** (self.type.width - 1)) if isinstance(self.type, IntegerType) else 0
        numbers = {"mul": 1, "and": -1, "maxsi": lowest, "minsi": ~lowest, "maxnumf": -math.inf, "minnumf": math.inf}
        part = b(arith.constant(numbers.get(self.name, 0), self.part))
        return self.whole([part, part] if self.is_complex else [part], b)

    def parts(self, value: Value, b: Builder) -> list[Value]:
        if self.is_complex:
            return [b(fir.ExtractValue(value, [IntegerAttr(at, index)], self.part)) for at in (0, 1)]
        if isinstance(self.type, fir.LogicalType):
            value = self._inverted(b(fir.Convert(value, i1)), b)
        return [b(fir.Convert(value, self.part))]

    def whole(self, parts: Sequence[Value], b: Builder) -> Value:
        if self.is_complex:
            value = b(fir.Undef(self.type))
            for at, part in enumerate(parts):
                value = b(fir.InsertValue(value, part, [IntegerAttr(at, index)], self.type))
            return value
        value = parts[0]
        if isinstance(self.type, fir.LogicalType):
            value = self._inverted(b(fir.Convert(value, i1)), b)
        return b(fir.Convert(value, self.type))

    def _inverted(self, flag: Value, b: Builder) -> Value:
        return b(arith.XOrI(flag, b(arith.constant(1, i1)))) if self.is_inverted else flag

    def combine(self, first: Value, second: Value, b: Builder) -> Value:
        make = (_ON_FLOATS if isinstance(self.part, FloatType) else _ON_INTEGERS)[self.name]
        return self.whole([b(make(*pair)) for pair in zip(self.parts(first, b), self.parts(second, b), strict=True)], b)


def _kind_of(op: Op) -> str | None:
    """MAX and MIN are a comparison and a choice."""
    test = op.condition.op if isinstance(op, arith.Select) else None
    if isinstance(test, (arith.CmpF, arith.CmpI)) and test.operands == op.operands[1:]:
        return {"gt": "max", "ge": "max", "lt": "min", "le": "min"}.get(test.predicate[1:])
    return _KINDS_OF_OPS.get(type(op))


def _update_of(load: fir.Load) -> tuple[set[str | None], Op | None]:
    """The kinds of the ops that the loaded value goes through, and the store that it ends in."""
    kinds: set[str | None] = set()
    value: Value = load.out
    while True:
        users = [user for user in dict.fromkeys(value.users) if not _is_test_of_choice(user)]
        if len(users) != 1:
            return kinds, None
        user = users[0]
        if isinstance(user, fir.Store):
            return kinds, user if user.memref is load.memref else None
        is_subtracted = isinstance(user, (arith.SubI, arith.SubF, fir.Subc)) and user.operands[1] is value
        if is_subtracted or user.operands.count(value) > 1 or len(user.results) != 1:
            return kinds, None
        if not isinstance(user, (fir.NoReassoc, fir.Convert)):
            kinds.add(_kind_of(user))
        value = user.result


def _is_test_of_choice(op: Op) -> bool:
    users = op.result.users if isinstance(op, (arith.CmpF, arith.CmpI)) else []
    return len(users) == 1 and isinstance(users[0], arith.Select) and _kind_of(users[0]) is not None


def implied_reduction(loads: Sequence[fir.Load], stores: Sequence[fir.Store]) -> str | None:
    """The kind, if a variable is only ever read to be updated in one way, as in `s = s + a(i)`."""
    updates = list(map(_update_of, loads))
    kinds = {kind for each, _ in updates for kind in each}
    are_paired = {store for _, store in updates} == set(stores) and len(loads) == len(stores)
    return kinds.pop() if are_paired and len(kinds) == 1 else None
