"""The ops that update an element atomically."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects.arith.attributes import ATOMIC_RMW_KIND
from gpuopt.dialects.memref.ops.allocation import ranked
from gpuopt.interfaces.effects import is_effect_free
from gpuopt.ir import (
    PURE,
    READ,
    RETURN_LIKE,
    SINGLE_BLOCK,
    TERMINATOR,
    WRITE,
    FloatType,
    IntegerType,
    MemRefType,
    Op,
    Parser,
    Printer,
    Region,
    Result,
    Value,
    element_of,
    index,
    operand,
    operands,
    prop,
    region,
    result,
)
from gpuopt.ir.constraints import FLOAT, SIGNLESS_INTEGER, container_of

_NUMBER = SIGNLESS_INTEGER | FLOAT
_NUMBERS = container_of(MemRefType, "memref", _NUMBER)


class AtomicRMW(Op, name="memref.atomic_rmw"):
    """Combines a value with an element in one indivisible step, and gives the old element."""

    kind: str = prop(ATOMIC_RMW_KIND)
    value: Value = operand(_NUMBER, like="memref", via=element_of, says="value type matches element type of memref")
    memref: Value = operand(_NUMBERS, effects=READ | WRITE)
    indices: Sequence[Value] = operands(index)
    out: Result = result(like="value")
    syntax = (
        "$kind $value `,` $memref `[` $indices `]` attr-dict `:` `(` type($value) `,` type($memref) `)` `->` type($out)"
    )

    def verify(self) -> None:
        if len(self.indices) != ranked(self.memref).rank:
            raise self.error("expects the number of subscripts to be equal to memref rank")
        if self.kind in ("addf", "maximumf", "minimumf", "mulf", "maxnumf", "minnumf"):
            if not isinstance(self.value.type, FloatType):
                raise self.error(f"with kind '{self.kind}' expects a floating-point type")
        elif self.kind != "assign" and not isinstance(self.value.type, IntegerType):
            raise self.error(f"with kind '{self.kind}' expects an integer type")


class GenericAtomicRMW(Op, name="memref.generic_atomic_rmw", traits=SINGLE_BLOCK):
    """Updates an element in one indivisible step. Its region computes the new element from the old one."""

    memref: Value = operand(_NUMBERS, effects=READ | WRITE)
    indices: Sequence[Value] = operands(index)
    out: Result = result(_NUMBER, like="memref", via=element_of, says="result type matches element type of memref")
    atomic_body: Region = region()
    implicit_terminator = "memref.atomic_yield"

    @classmethod
    def parse(cls, p: Parser) -> Op:
        memref, indices, type = p.operand(), p.operands("[]"), p.colon_type()
        values = [p.resolve(memref, type), *p.resolve_all(indices, index)]
        body = p.region()
        return cls.create(values, [element_of(type)], p.attr_dict(), [body])

    def print(self, p: Printer) -> None:
        p.write(f" {p.name(self.memref)}[{p.names(self.indices)}] : {self.memref.type.text} ")
        p.region(self.atomic_body)
        p.attr_dict(self)

    def verify(self) -> None:
        args = self.atomic_body.args
        if len(args) != 1:
            raise self.error("expected single number of entry block arguments")
        if args[0].type is not self.out.type:
            raise self.error("expected block argument of the same type result type")

    def verify_regions(self) -> None:
        for op in self.walk_post()[:-1]:
            if not is_effect_free(op):
                raise op.plain_error(f"body of '{self.name}' should contain only operations with no side effects")


class AtomicYield(Op, name="memref.atomic_yield", traits=PURE | TERMINATOR | RETURN_LIKE):
    """Ends `memref.generic_atomic_rmw`, with the value to store."""

    value: Value = operand()
    syntax = "$value attr-dict `:` type($value)"
    parents = ("memref.generic_atomic_rmw",)

    def verify_context(self) -> None:
        assert self.parent_op
        ours, theirs = self.value.type, self.parent_op.result.type
        if ours is not theirs:
            raise self.error(f"types mismatch between yield op: '{ours}' and its parent: '{theirs}'")
