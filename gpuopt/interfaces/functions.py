"""What all function-like ops share: their fields, the syntax of a signature, and its checks."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from gpuopt.ir.builtin.attributes import NO_ATTRS, ArrayAttr, DictAttr, StringAttr
from gpuopt.ir.builtin.types import FunctionType
from gpuopt.ir.declare.op import prop, region
from gpuopt.ir.interned import Attribute, Type
from gpuopt.ir.operation import Op, Region
from gpuopt.ir.properties import DICTIONARIES, FUNCTION_TYPE, STRING, SYMBOL_NAME
from gpuopt.ir.registry import find_dialect
from gpuopt.ir.strings import symbol_text
from gpuopt.ir.syntax import Argument, Parser, Printer, Use
from gpuopt.ir.traits import AFFINE_SCOPE, ALLOCATION_SCOPE, ISOLATED, SYMBOL

SIGNATURE_KEYS = ("sym_name", "function_type", "arg_attrs", "res_attrs")


def attrs_list(dictionaries: Sequence[DictAttr | None]) -> ArrayAttr | None:
    """The value of `arg_attrs` or `res_attrs`, which is absent if all are empty."""
    for given in dictionaries:
        if given is not None and given is not NO_ATTRS:
            return ArrayAttr(tuple([each or NO_ATTRS for each in dictionaries]))
    return None


def _with_attrs(types: Sequence[Type], attrs: Sequence[DictAttr] | None) -> list[str]:
    if not attrs:
        return [type.text for type in types]
    return [f"{type.text} {each.text}" if each.items else type.text for type, each in zip(types, attrs, strict=False)]


class Signature:
    """`(%a: i32 {attrs}, ...) -> (i32 {attrs})`, as read. A declaration's arguments have no names."""

    def __init__(self, p: Parser, allow_variadic: bool = False) -> None:
        self.arguments: list[Argument] = []
        self.is_variadic = False
        self.results: list[Type] = []
        self.result_attrs: list[DictAttr] = []
        p.delimited("(", lambda: self._argument(p, allow_variadic), ")")
        if p.accept("->"):
            if p.token == "(":
                p.delimited("(", lambda: self._result(p), ")")
            else:
                self.results.append(p.type())

    def _argument(self, p: Parser, allow_variadic: bool) -> None:
        if self.is_variadic:
            raise p.error("variadic arguments must be in the end of the argument list")
        if allow_variadic and p.accept("..."):
            self.is_variadic = True
        elif p.kind == "PERCENT_ID":
            argument = p.argument(typed=True, attrs=True)
            if self.arguments and not self.arguments[-1].use.name:
                raise p.error("expected type instead of SSA identifier", argument.use.pos)
            self.arguments.append(argument)
        else:
            if self.arguments and self.arguments[-1].use.name:
                raise p.error("expected SSA identifier")
            self.arguments.append(Argument(Use("", p.pos), p.type(), DictAttr.of(p.attr_dict())))
            if p.token == "loc":
                p.attribute()

    def _result(self, p: Parser) -> None:
        self.results.append(p.type())
        self.result_attrs.append(DictAttr.of(p.attr_dict()))

    @property
    def type(self) -> FunctionType:
        return FunctionType(tuple([each.type for each in self.arguments if each.type]), tuple(self.results))

    @property
    def named_arguments(self) -> list[Argument]:
        """The arguments to read the body with: none if the entry block is to declare them."""
        return [each for each in self.arguments if each.use.name]

    def attrs(self) -> dict[str, Attribute | None]:
        arg_attrs = attrs_list([each.attrs for each in self.arguments])
        return {"arg_attrs": arg_attrs, "res_attrs": attrs_list(self.result_attrs)}


class Function(Op, traits=SYMBOL | ISOLATED | AFFINE_SCOPE | ALLOCATION_SCOPE):
    """The base of function-like ops. `function_type` has `inputs` and `results`."""

    sym_name: str = prop(SYMBOL_NAME)
    function_type: Any = prop(FUNCTION_TYPE)
    body: Region = region()
    arg_attrs: Sequence[DictAttr] | None = prop(DICTIONARIES, optional=True)
    res_attrs: Sequence[DictAttr] | None = prop(DICTIONARIES, optional=True)

    @property
    def is_declaration(self) -> bool:
        return self.body.is_empty

    def set_signature(self, inputs: Sequence[Type], results: Sequence[Type]) -> None:
        """Changes only the type: not the body, nor the attributes of arguments and results."""
        self.function_type = FunctionType(tuple(inputs), tuple(results))

    def attrs_of_argument(self, position: int) -> DictAttr:
        return self.arg_attrs[position] if self.arg_attrs else NO_ATTRS

    def signature_text(self, p: Printer, is_variadic: bool = False) -> str:
        signature, body, attrs = self.function_type, self.body, self.arg_attrs
        if body.is_empty:
            arguments = _with_attrs(signature.inputs, attrs)
        else:
            args = body.args[: len(signature.inputs)]  # a kernel's buffers follow
            arguments = [p.argument(arg, attrs[n] if attrs else None) for n, arg in enumerate(args)]
        if is_variadic:
            arguments.append("...")
        text, results = f"({', '.join(arguments)})", signature.results
        outputs = _with_attrs(results, self.res_attrs)
        if len(outputs) == 1 and outputs[0] == results[0].text and not isinstance(results[0], FunctionType):
            return f"{text} -> {outputs[0]}"
        return f"{text} -> ({', '.join(outputs)})" if outputs else text

    def verify(self) -> None:
        signature = self.function_type
        for noun, given, types in (
            ("argument", self.arg_attrs, signature.inputs),
            ("result", self.res_attrs, signature.results),
        ):
            if given is None:
                continue
            if len(given) != len(types):
                raise self.error(
                    f"expects {noun} attribute array to have the same number of elements as the number of "
                    f"function {noun}s, got {len(given)}, but expected {len(types)}"
                )
            if any("." not in name for attrs in given for name, _ in attrs.items):
                raise self.error(f"{noun}s may only have dialect attributes")
        for attrs in self.arg_attrs or ():
            for name, attr in attrs.items:
                dialect = find_dialect(name.partition(".")[0])
                if dialect is not None and dialect.verify_argument is not None:
                    dialect.verify_argument(self, name, attr)
        if not self.is_declaration:
            self.verify_entry_block()

    def verify_entry_block(self) -> None:
        inputs, args = self.function_type.inputs, self.body.args
        if len(args) != len(inputs):
            raise self.error(f"entry block must have {len(inputs)} arguments to match function signature")
        for position in range(len(args)):
            arg, type = args[position], inputs[position]
            if arg.type is not type:
                raise self.error(
                    f"type of entry block argument #{position}('{arg.type}') must match the type of the "
                    f"corresponding argument in function signature('{type}')"
                )


class PlainFunction(Function):
    """A function that is written `private @name(%a: i32) -> i32 attributes {...} {...}`."""

    sym_visibility: str | None = prop(STRING, optional=True)

    @classmethod
    def parse(cls, p: Parser) -> Op:
        attrs: dict[str, Attribute | None] = {}
        if p.token in ("public", "private", "nested"):
            attrs["sym_visibility"] = StringAttr(p.advance())
        attrs["sym_name"] = StringAttr(p.symbol_name())
        signature = Signature(p)
        start, given = p.pos, p.attr_dict(keyword=True)
        for name in ("sym_visibility", "sym_name", "function_type"):
            if name in given:
                inferred = "is an inferred attribute and should not be specified in the explicit attribute dictionary"
                raise p.error(f"'{name}' {inferred}", start)
        attrs |= {"function_type": signature.type, **signature.attrs(), **given}
        start, body = p.pos, Region()
        if p.token == "{":
            body = p.region(signature.named_arguments)
            if body.is_empty:
                raise p.error("expected non-empty function body", start)
        return cls.create(attrs=attrs, regions=[body])

    def print(self, p: Printer) -> None:
        prefix = f" {self.sym_visibility} " if self.sym_visibility else " "
        p.write(prefix + symbol_text(self.sym_name) + self.signature_text(p))
        p.attr_dict(self, (*SIGNATURE_KEYS, "sym_visibility"), keyword=True)
        if not self.is_declaration:
            p.write(" ")
            p.region(self.body, entry_args=False)
