"""A dialect with a call, a loop and memory of its own. gpuopt's passes know it only by its interfaces."""

from collections.abc import Sequence

from gpuopt.dialects import arith
from gpuopt.interfaces.calls import CallLike
from gpuopt.interfaces.loops import Counter, LoopLike
from gpuopt.interfaces.memory import Allocation
from gpuopt.interfaces.ranges import RESULT_RANGE
from gpuopt.interfaces.slots import SLOT_ALLOCATORS, SLOT_USERS, Slot, SlotAllocator, SlotUser
from gpuopt.ir import (
    ALLOCATE,
    PURE,
    READ,
    RETURN_LIKE,
    TERMINATOR,
    WRITE,
    Attribute,
    Builder,
    DialectType,
    IntegerAttr,
    Op,
    Region,
    Result,
    Results,
    Type,
    Value,
    constants,
    folds,
    i32,
    operand,
    operands,
    prop,
    region,
    result,
    results,
)
from gpuopt.ir.properties import FLAT_SYMBOL_REF
from gpuopt.semantics.ranges import IntRange


class Call(CallLike, name="toy.call"):
    """`CallLike` finds the function by the property `callee`."""

    callee: str = prop(FLAT_SYMBOL_REF)
    args: Sequence[Value] = operands()
    outs: Results = results()
    syntax = "$callee `(` $args `)` attr-dict `:` functional-type($args, $outs)"


class Repeat(LoopLike, name="toy.repeat"):
    """Runs its body `count` times. The body's arguments are the number of the turn, and the values that it carries."""

    count: Value = operand(i32)
    inits: Sequence[Value] = operands()
    outs: Results = results()
    body: Region = region(1, 1)
    syntax = "$count `(` $inits `)` `:` functional-type($inits, $outs) $body attr-dict"

    def counters(self) -> Sequence[Counter]:
        return [Counter(self.body.args[0], lower=0, upper=self.count, step=1)]


class Next(Op, name="toy.next", traits=PURE | TERMINATOR | RETURN_LIKE):
    """Ends a turn."""

    values: Sequence[Value] = operands()
    syntax = "attr-dict ($values^ `:` type($values))?"


class Parity(Op, name="toy.parity", traits=PURE):
    """1 if an odd number of its operand's bits are set, and else 0."""

    value: Value = operand(i32)
    out: Result = result(i32)
    syntax = "$value attr-dict"


@folds.on_constant(Parity)
def parity_of_constant(op: Parity) -> Attribute:
    return IntegerAttr((op.value.const % 2**32).bit_count() % 2, i32)


@constants.of("toy")
def make_constant(value: Attribute, type: Type) -> Op:
    return arith.Constant(value)


@RESULT_RANGE.on(Parity)
def range_of_parity(op: Parity, operands: Sequence[IntRange]) -> IntRange:
    return IntRange.of(0, 1, 32)


class CellType(DialectType, name="toy.cell"):
    """The address of one integer."""


class Cell(Allocation, name="toy.cell"):
    """A new cell, which holds zero."""

    out: Result = result(CellType(), effects=ALLOCATE)
    syntax = "attr-dict"


class Get(Op, name="toy.get"):
    """What a cell holds."""

    cell: Value = operand(CellType(), effects=READ)
    out: Result = result(i32)
    syntax = "$cell attr-dict"


class Put(Op, name="toy.put"):
    """Replaces what a cell holds."""

    value: Value = operand(i32)
    cell: Value = operand(CellType(), effects=WRITE)
    syntax = "$value `in` $cell attr-dict"


@SLOT_ALLOCATORS.on(Cell)
class CellAsSlot(SlotAllocator[Cell]):
    def whole(self) -> Slot:
        return Slot(self.op.out, i32)

    def undefined(self, slot: Slot, b: Builder) -> Value:
        return b(arith.constant(0, i32))


@SLOT_USERS.on(Get, Put)
class CellAccess(SlotUser[Get | Put]):
    def access(self, slot: Slot) -> int:
        return READ if isinstance(self.op, Get) else WRITE

    def promote(self, slot: Slot, held: Value, b: Builder) -> Value:
        if isinstance(self.op, Put):
            return self.op.value
        self.op.out.replace_uses(held)
        return held
