"""Calls that may throw, and the ops that catch."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects.llvm.attributes.enums import CCONV
from gpuopt.dialects.llvm.ops.arithmetic import Bitcast
from gpuopt.dialects.llvm.ops.branches import verify_weights
from gpuopt.dialects.llvm.ops.calls import Caller, read_call, segments
from gpuopt.dialects.llvm.ops.functions import FUNC_TYPE, Func
from gpuopt.dialects.llvm.ops.globals import AddressOf
from gpuopt.dialects.llvm.ops.symbols import read_keyword
from gpuopt.dialects.llvm.ops.values import Zero
from gpuopt.dialects.llvm.types import POINTER, VALUE, ArrayType, FuncType
from gpuopt.interfaces.branches import edge_text, read_edge
from gpuopt.ir import (
    TERMINATOR,
    UNIT,
    Attribute,
    Block,
    DictAttr,
    Op,
    OptionalResult,
    Parser,
    Printer,
    Result,
    Value,
    operand,
    operands,
    optional_result,
    prop,
    result,
    successor,
)
from gpuopt.ir.properties import ARRAY, DICTIONARIES, FLAG, FLAT_SYMBOL_REF, I32_ARRAY


class Invoke(Caller, name="llvm.invoke", traits=TERMINATOR):
    """A call that goes on at `normal_dest` if it returns, and at `unwind_dest` if it throws."""

    callee: str | None = prop(FLAT_SYMBOL_REF, optional=True)
    callee_operands: Sequence[Value] = operands(VALUE)
    normal_dest: Block = successor("normal_dest_operands")
    normal_dest_operands: Sequence[Value] = operands(VALUE)
    unwind_dest: Block = successor("unwind_dest_operands")
    unwind_dest_operands: Sequence[Value] = operands(VALUE)
    out: OptionalResult = optional_result(VALUE)
    var_callee_type: FuncType | None = prop(FUNC_TYPE, optional=True)
    cconv: str = prop(CCONV, "CConv", default="ccc")
    branch_weights: Sequence[int] | None = prop(I32_ARRAY, optional=True)
    op_bundle_operands: Sequence[Value] = operands(VALUE)
    op_bundle_sizes: Sequence[int] = prop(I32_ARRAY, default=())
    op_bundle_tags: Sequence[Attribute] | None = prop(ARRAY, optional=True)
    arg_attrs: Sequence[DictAttr] | None = prop(DICTIONARIES, optional=True)
    res_attrs: Sequence[DictAttr] | None = prop(DICTIONARIES, optional=True)

    @classmethod
    def parse(cls, p: Parser) -> Op:
        blocks, passed = [], []

        def read_edges() -> None:
            for keyword in "to", "unwind":
                p.expect(keyword)
                block, values = read_edge(p)
                blocks.append(block)
                passed.append(values)

        convention = read_keyword(p, CCONV, "ccc")
        values, bundled, results, attrs = read_call(p, read_edges)
        attrs = {"CConv": convention} | attrs | segments(values, *passed, bundled)
        return cls.create([*values, *passed[0], *passed[1], *bundled], results, attrs, successors=blocks)

    def print(self, p: Printer) -> None:
        if self.cconv != "ccc":
            p.write(f" {self.cconv}")
        self.print_call(p, f" to {edge_text(p, self, 0)} unwind {edge_text(p, self, 1)}", ())

    def verify(self) -> None:
        super().verify()
        verify_weights(self, self.branch_weights)

    def verify_context(self) -> None:
        first = self.unwind_dest.first
        if first is None:
            raise self.plain_error("must have at least one operation in unwind destination")
        if not isinstance(first, Landingpad):
            raise self.plain_error("first operation in unwind destination should be a llvm.landingpad operation")


class Landingpad(Op, name="llvm.landingpad"):
    """The exception that has come here. A clause that is an array is a filter, and any other says what to catch."""

    clauses: Sequence[Value] = operands(VALUE)
    out: Result = result(VALUE)
    cleanup: bool = prop(FLAG)

    @classmethod
    def parse(cls, p: Parser) -> Op:
        cleanup, clauses = p.accept("cleanup"), []
        while p.accept("("):
            if not p.accept("filter"):
                p.expect("catch")
            clauses.append(p.resolve(p.operand(), p.colon_type()))
            p.expect(")")
        attrs = {"cleanup": UNIT if cleanup else None, **p.attr_dict()}
        return cls.create(clauses, [p.colon_type()], attrs)

    def print(self, p: Printer) -> None:
        p.write(" cleanup " if self.cleanup else " ")
        for clause in self.clauses:
            p.write(f"({clause_keyword(clause)} {p.typed_names([clause])}) ")
        p.attr_dict(self, ["cleanup"])
        p.write(f": {self.out.type.text}")

    def verify_context(self) -> None:
        function = self.enclosing(Func)
        if function and not function.personality:
            raise self.plain_error("llvm.landingpad needs to be in a function with a personality")
        if not self.cleanup and not self.clauses:
            raise self.plain_error("landingpad instruction expects at least one clause or cleanup attribute")
        for position, clause in enumerate(self.clauses):
            source = clause.op
            if clause_keyword(clause) == "filter" or isinstance(source, (Zero, AddressOf)):
                continue
            if not isinstance(source, Bitcast):
                raise self.plain_error(f"clause #{position} is not a known constant - null, addressof, bitcast")
            if not isinstance(source.arg.op, AddressOf):
                wanted = "global addresses expected as operand to bitcast used in clauses for landingpad"
                raise self.plain_error("constant clauses expected").note(source.loc, wanted)


def clause_keyword(clause: Value) -> str:
    return "filter" if isinstance(clause.type, ArrayType) else "catch"


class Resume(Op, name="llvm.resume", traits=TERMINATOR):
    """Throws the exception on to the caller."""

    value: Value = operand(VALUE)
    syntax = "$value attr-dict `:` type($value)"


class EhTypeidFor(Op, name="llvm.intr.eh.typeid.for"):
    """The number by which a landing pad reports an exception of this type."""

    type_info: Value = operand(POINTER)
    out: Result = result(VALUE)
    syntax = "$type_info attr-dict `:` functional-type(operands, results)"
