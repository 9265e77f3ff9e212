"""Reads the 2019 syntax: functions of `constant`, `load`, `return` and generic ops."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects import arith, func, memref
from gpuopt.interfaces.functions import Signature
from gpuopt.ir import Argument, Attribute, Block, Op, Region, StringAttr
from gpuopt.ir.locations import Source
from gpuopt.ir.registry import unregistered_op
from gpuopt.legacy.ir import FunctionRef, Kernel, LaunchFunc, WrappedLLVMType
from gpuopt.parser import Reader

# The ops in custom form, whose syntax after the name is still the same.
CUSTOM_OPS: dict[str, type[Op]] = {"constant": arith.Constant, "load": memref.Load, "return": func.Return}


class LegacyReader(Reader):
    def __init__(self, source: Source) -> None:
        super().__init__(source, allow_unregistered=True)

    def file(self) -> Block:
        block = Block()
        while self.kind != "END":
            block.insert(self._operation())
        self.check_all_defined()
        return block

    def _body(self, args: Sequence[Argument]) -> Region:
        self.expect("{")
        self.entry_arguments = args
        scope = self.open_region()
        while not self.accept("}"):
            if self.kind == "CARET_ID":
                self.add_block(scope, self.run("block_label"))
            else:
                self.add_operation(scope, self._operation())
        return self.close_region(scope)

    def _operation(self) -> Op:
        names = self.run("result_names") if self.kind == "PERCENT_ID" else None
        op = self._op()
        return self.name_results(names, op) if names else op

    def dialect_type(self, token: str) -> Attribute:
        if token != "!llvm":
            return super().dialect_type(token)
        self.expect("<")
        found = WrappedLLVMType(self.string())
        self.expect(">")
        return found

    def attr_dict(self, keyword: bool = False) -> dict[str, Attribute]:
        if not (self.accept("attributes") if keyword else self.token == "{"):
            return {}
        return dict(self.delimited("{", self._entry, "}", " in attribute dictionary"))

    def _entry(self) -> tuple[str, Attribute]:
        name = self.keyword()
        self.expect(":", " in attribute list")
        if self.kind != "AT_ID":
            return name, self.attribute()
        function = self.symbol_name()
        self.expect(":", " after the function's name")
        return name, FunctionRef(function, self.function_type())

    def _op(self) -> Op:
        start = self.op_start = self.pos
        if self.region_depth == 0:
            self.expect("func", " at the top level of a file in 2019 syntax")
            op = self._function()
        elif self.kind == "STRING":
            op = self._generic()
        elif self.token in CUSTOM_OPS:
            op = CUSTOM_OPS[self.advance()].parse(self)
        elif self.at_keyword():
            raise self.error(
                f"of the 2019 syntax, gpuopt reads {', '.join(CUSTOM_OPS)} and generic ops; not '{self.token}'"
            )
        else:
            raise self.wrong_token("expected operation name in quotes")
        op.loc = self.base + start
        return op

    def _function(self) -> Op:
        name, signature = self.symbol_name(), Signature(self)
        attrs = {**self.attr_dict(keyword=True), **signature.attrs(), "function_type": signature.type}
        attrs["sym_name"] = StringAttr(name)
        body = self._body(signature.named_arguments) if self.token == "{" else Region()
        attrs["sym_visibility"] = StringAttr("private") if body.is_empty else None
        return (Kernel if "nvvm.kernel" in attrs else func.Func).create(attrs=attrs, regions=[body])

    def _generic(self) -> Op:
        start, name = self.pos, self.string()
        if not name:
            raise self.error("empty operation name is invalid", start)
        uses, attrs = self.operands("()"), self.attr_dict()
        self.expect(":", " followed by operation type")
        signature = self.function_type()
        kind = LaunchFunc if name == LaunchFunc.name else unregistered_op(name)
        return kind.create(self.resolve_all(uses, signature.inputs), signature.results, attrs)
