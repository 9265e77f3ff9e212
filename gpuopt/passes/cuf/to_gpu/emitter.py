"""Builds arithmetic, addresses and loops. What is known at once is a Python number, and makes no op."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from gpuopt.dialects import arith, llvm, scf
from gpuopt.interfaces.views import Index
from gpuopt.ir import Block, Builder, IntegerType, Location, Op, Region, Type, Value, i1, i8, i64
from gpuopt.semantics.integers import truncated_quotient

Maker = Callable[[], Sequence[Value] | None]


class Emitter(Builder):
    """For one function, at whose start it keeps constants and the room of variables."""

    def __init__(self, entry: Block, loc: Location) -> None:
        super().__init__(loc)
        self.entry = entry
        self._constants: dict[tuple[str, Type], Value] = {}
        self.move_to_end(entry)

    def number(self, number: float, type: Type = i64) -> Value:
        key = repr(number), type  # which tells the two zeros apart
        if key not in self._constants:
            self._constants[key] = Builder(self.loc).move_to_start(self.entry)(arith.constant(number, type))
        return self._constants[key]

    def value(self, index: Index, type: Type = i64) -> Value:
        return self.number(index, type) if isinstance(index, int) else self.resize(index, type)

    def as_index(self, value: Value) -> Index:
        return value.const if isinstance(value.const, int) else self.resize(value, i64)

    def resize(self, value: Value, type: Type, is_unsigned: bool = False) -> Value:
        old = value.type
        assert isinstance(old, IntegerType) and isinstance(type, IntegerType)
        if old is type:
            return value
        is_unsigned = is_unsigned or old is i1
        if isinstance(value.const, int):
            return self.number(value.const % 2**old.width if is_unsigned else value.const, type)
        extend = arith.ExtUI if is_unsigned else arith.ExtSI
        cast = arith.TruncI if type.width < old.width else extend
        return self(cast(value, type))

    # Indices.

    def add(self, lhs: Index, rhs: Index) -> Index:
        if isinstance(lhs, int) and isinstance(rhs, int):
            return lhs + rhs
        if lhs == 0:
            return rhs
        return lhs if rhs == 0 else self(arith.AddI(self.value(lhs), self.value(rhs)))

    def sub(self, lhs: Index, rhs: Index) -> Index:
        return self.add(lhs, -rhs) if isinstance(rhs, int) else self(arith.SubI(self.value(lhs), rhs))

    def mul(self, *factors: Index) -> Index:
        fixed, found = 1, None
        for factor in factors:
            if isinstance(factor, int):
                fixed *= factor
            else:
                found = self(arith.MulI(found, factor)) if found else factor
        if found is None or fixed == 0:
            return fixed
        return found if fixed == 1 else self(arith.MulI(found, self.number(fixed)))

    def div(self, lhs: Index, rhs: Index) -> Index:
        """Towards zero."""
        if isinstance(lhs, int) and isinstance(rhs, int) and rhs:
            return truncated_quotient(lhs, rhs)
        return lhs if rhs == 1 else self(arith.DivSI(self.value(lhs), self.value(rhs)))

    def trips(self, first: Index, last: Index, step: Index) -> Index:
        """How many there are of `first:last:step`."""
        count = self.div(self.add(last, self.sub(step, first)), step)
        return max(count, 0) if isinstance(count, int) else self(arith.MaxSI(count, self.number(0)))

    def compare(self, predicate: str, lhs: Index, rhs: Index) -> Value:
        return self(arith.CmpI(predicate, self.value(lhs), self.value(rhs)))

    def is_nonzero(self, value: Value) -> Value:
        if value.type is llvm.ptr:
            return self(llvm.ICmp("ne", value, self.null()))
        if isinstance(value.op, arith.ExtUI) and value.op.input.type is i1:
            return value.op.input
        return value if value.type is i1 else self(arith.CmpI("ne", value, self.number(0, value.type)))

    # Memory and structs.

    def null(self) -> Value:
        return self(llvm.Zero(llvm.ptr))

    def offset(self, address: Value, size: Index) -> Value:
        return address if size == 0 else self(llvm.gep(address, [self.value(size)], i8))

    def room(self, type: Type) -> Value:
        """On the stack, for as long as the function runs."""
        one = self.number(1)
        return Builder(self.loc).move_after_definition(one)(llvm.Alloca(one, type, llvm.ptr))

    def spill(self, value: Value) -> Value:
        address = self.room(value.type)
        self.insert(llvm.Store(value, address))
        return address

    def member(self, struct: Value, *position: int) -> Value:
        maker = struct.op
        while isinstance(maker, llvm.InsertValue):
            if tuple(maker.position) == position:
                return maker.value
            is_apart = any(theirs != ours for theirs, ours in zip(maker.position, position, strict=False))
            maker = maker.container.op if is_apart else None
        return self(llvm.ExtractValue(struct, position))

    def pair(self, first: Value, second: Value) -> Value:
        struct = self(llvm.Zero(llvm.StructType((first.type, second.type))))
        return self(llvm.InsertValue(self(llvm.InsertValue(struct, first, (0,))), second, (1,)))

    # Control flow.

    def region(self, types: Sequence[Type], body: Callable[..., Op]) -> Region:
        """`body` takes the block's arguments, and gives its terminator."""
        region = Region(Block(types, self.loc))
        with self.excursion():
            self.move_to_end(region.entry)
            self.insert(body(*region.args))
        return region

    def choose(self, condition: Value, then: Maker, otherwise: Maker | None = None) -> Sequence[Value]:
        first = self.region((), lambda: scf.Yield(then() or ()))
        second = self.region((), lambda: scf.Yield(otherwise() or ())) if otherwise else Region()
        return self.insert(scf.If(condition, first.entry.ops[-1].operand_types, first, second)).results

    def count(
        self, start: Index, end: Index, body: Callable[..., Sequence[Value] | None], carried: Sequence[Value] = ()
    ) -> Sequence[Value]:
        """`body` takes the counter and the carried values, and gives the next ones."""
        lower, upper, step = map(self.value, (start, end, 1))
        types = [value.type for value in carried]
        region = self.region([i64, *types], lambda *arguments: scf.Yield(body(*arguments) or ()))
        return self.insert(scf.For(lower, upper, step, carried, types, region)).results

    def for_each(self, extents: Sequence[Index], body: Callable[[Sequence[Index]], object]) -> None:
        """`body` takes positions that count from 0, in the order of an array's elements."""
        if not extents:
            body(())
        else:
            *inner, outer = extents
            self.count(0, outer, lambda last: self.for_each(inner, lambda rest: body([*rest, last])))

    def repeat(
        self, carried: Sequence[Value], goes_on: Callable[..., Value], body: Callable[..., Sequence[Value]]
    ) -> Sequence[Value]:
        types = [value.type for value in carried]
        before = self.region(types, lambda *arguments: scf.Condition(goes_on(*arguments), arguments))
        after = self.region(types, lambda *arguments: scf.Yield(body(*arguments)))
        return self.insert(scf.While(carried, types, before, after)).results
