"""FIR's calls."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects.arith import FASTMATH
from gpuopt.dialects.fir.attributes import INLINING, PROCEDURE_FLAGS
from gpuopt.dialects.fir.queries import is_polymorphic
from gpuopt.dialects.fir.types.simple import ClassType
from gpuopt.interfaces.functions import Signature
from gpuopt.ir import (
    NO_ATTRS,
    Attribute,
    DictAttr,
    FunctionType,
    Op,
    Parser,
    Printer,
    Results,
    SymbolRef,
    Type,
    Value,
    operand,
    operands,
    prop,
    results,
    results_text,
)
from gpuopt.ir.constraints import instance_of
from gpuopt.ir.properties import ARRAY, DICTIONARIES, I32, STRING, SYMBOL_REF


def _with_attrs(types: Sequence[Type], attrs: Sequence[DictAttr] | None) -> str:
    pairs = zip(types, attrs or [NO_ATTRS] * len(types), strict=True)
    return ", ".join([f"{type.text} {each.text}" if each.items else type.text for type, each in pairs])


class Call(Op, name="fir.call"):
    """Calls `callee`, or without one the first operand."""

    callee: SymbolRef | None = prop(SYMBOL_REF, optional=True)
    args: Sequence[Value] = operands()
    outs: Results = results()
    arg_attrs: Sequence[DictAttr] | None = prop(DICTIONARIES, optional=True)
    res_attrs: Sequence[DictAttr] | None = prop(DICTIONARIES, optional=True)
    procedure_attrs: frozenset[str] | None = prop(PROCEDURE_FLAGS, optional=True)
    inline_attr: frozenset[str] | None = prop(INLINING, optional=True)
    access_groups: Sequence[Attribute] | None = prop(ARRAY, "accessGroups", optional=True)
    fastmath: frozenset[str] = prop(FASTMATH, default="none")

    @classmethod
    def parse(cls, p: Parser) -> Op:
        indirect = [p.operand()] if p.kind == "PERCENT_ID" else []
        attrs: dict[str, Attribute | None] = {} if indirect else {"callee": SYMBOL_REF.parse(p)}
        uses = p.operands("()")
        if p.accept("proc_attrs"):
            attrs["procedure_attrs"] = PROCEDURE_FLAGS.parse(p)
        if p.accept("fastmath"):
            attrs["fastmath"] = FASTMATH.parse(p)
        given = p.attr_dict()
        p.expect(":")
        signature = Signature(p)
        values = p.resolve_all(indirect, signature.type) + p.resolve_all(uses, signature.type.inputs)
        return cls.create(values, signature.results, attrs | signature.attrs() | given)

    @property
    def arguments(self) -> Sequence[Value]:
        return self.operands[1:] if self.callee is None else self.operands

    def print(self, p: Printer) -> None:
        p.write(f" {self.callee.text if self.callee else p.name(self.operands[0])}({p.names(self.arguments)})")
        if self.procedure_attrs is not None:
            p.write(f" proc_attrs<{PROCEDURE_FLAGS.value_text(self.procedure_attrs)}>")
        if self.fastmath:
            p.write(f" fastmath<{FASTMATH.value_text(self.fastmath)}>")
        p.attr_dict(self, ("callee", "procedure_attrs", "fastmath", "arg_attrs", "res_attrs"))
        inputs = _with_attrs([value.type for value in self.arguments], self.arg_attrs)
        types = self.result_types
        outputs = f"({_with_attrs(types, self.res_attrs)})" if self.res_attrs else results_text(types)
        p.write(f" : ({inputs}) -> {outputs}")

    def verify(self) -> None:
        if self.callee is None and not (self.operands and isinstance(self.operands[0].type, FunctionType)):
            raise self.error("must have a 'callee' attribute, or a function as its first operand")
        for given, values in (self.arg_attrs, self.arguments), (self.res_attrs, self.results):
            if given and len(given) != len(values):
                raise self.error("must have one attribute dictionary for each argument or result, or none")


class Dispatch(Op, name="fir.dispatch"):
    """Calls a type-bound procedure."""

    method: str = prop(STRING)
    object: Value = operand(instance_of(ClassType, "Class type"))
    args: Sequence[Value] = operands()
    outs: Results = results()
    pass_arg_pos: int | None = prop(I32, optional=True)
    arg_attrs: Sequence[DictAttr] | None = prop(DICTIONARIES, optional=True)
    res_attrs: Sequence[DictAttr] | None = prop(DICTIONARIES, optional=True)
    procedure_attrs: frozenset[str] | None = prop(PROCEDURE_FLAGS, optional=True)
    syntax = """$method `(` $object `:` type($object) `)` (`(` $args^ `:` type($args) `)`)? (`->` type($outs)^)?
        (`proc_attrs` $procedure_attrs^)? attr-dict"""

    def verify(self) -> None:
        if self.pass_arg_pos is None:
            return
        if not 0 <= self.pass_arg_pos < len(self.args):
            raise self.error("pass_arg_pos must be smaller than the number of operands")
        if not is_polymorphic(self.args[self.pass_arg_pos].type):
            raise self.error("pass_arg_pos must be a polymorphic operand")
