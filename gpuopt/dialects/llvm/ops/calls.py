"""Calls of functions, of intrinsics by name, and of inline assembly."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import zip_longest
from typing import TYPE_CHECKING

from gpuopt.dialects.llvm.attributes.enums import ASM_DIALECT, CCONV, TAIL_CALL_KIND
from gpuopt.dialects.llvm.attributes.facts import (
    ACCESS_GROUPS,
    ALIAS_SCOPES,
    MEMORY_EFFECTS,
    TBAA_TAGS,
    MemoryEffectsAttr,
)
from gpuopt.dialects.llvm.ops.arithmetic import fastmath
from gpuopt.dialects.llvm.ops.branches import are_segments_of
from gpuopt.dialects.llvm.ops.functions import FUNC_TYPE, Func
from gpuopt.dialects.llvm.ops.symbols import Attrs, read_keyword
from gpuopt.dialects.llvm.types import POINTER, VALUE, FuncType, PointerType, void
from gpuopt.interfaces.calls import CallLike
from gpuopt.interfaces.functions import attrs_list
from gpuopt.ir import (
    READ,
    WRITE,
    ArrayAttr,
    Attribute,
    DenseArrayAttr,
    DictAttr,
    Op,
    OptionalResult,
    Parser,
    Printer,
    Result,
    StringAttr,
    Type,
    Value,
    i1,
    i32,
    operand,
    operands,
    optional_result,
    prop,
    quote,
    result,
    symbol_text,
)
from gpuopt.ir.operation import Effect
from gpuopt.ir.properties import ARRAY, DICTIONARIES, FLAG, FLAT_SYMBOL_REF, I32_ARRAY, STRING
from gpuopt.ir.symbols import lookup

_BUNDLE_KEYS = "op_bundle_sizes", "op_bundle_tags", "operandSegmentSizes"
_CALL_KEYS = (*_BUNDLE_KEYS, "arg_attrs", "res_attrs")


def _read_bundles(p: Parser) -> tuple[list[Value], Attrs]:
    """`["tag"(%a : i32), ...]`, if that is next."""
    values: list[Value] = []
    tags: list[Attribute] = []

    def bundle() -> int:
        if p.kind != "STRING":
            raise p.error("expected string")
        tags.append(StringAttr(p.string()))
        p.expect("(")
        start, uses = p.pos, p.operands()
        if uses:
            p.expect(":")
            values.extend(p.resolve_all(uses, p.types(), start))
        p.expect(")")
        return len(uses)

    sizes = p.delimited("[", bundle, "]") if p.token == "[" else []
    return values, {
        "op_bundle_sizes": DenseArrayAttr(i32, tuple(sizes)),
        "op_bundle_tags": ArrayAttr(tuple(tags)) if tags else None,
    }


class Bundled(Op):
    """An op with operand bundles: lists of operands, each with a tag. Each op declares the fields, in its own order."""

    if TYPE_CHECKING:

        @property
        def op_bundle_operands(self) -> Sequence[Value]: ...
        @property
        def op_bundle_sizes(self) -> Sequence[int]: ...
        @property
        def op_bundle_tags(self) -> Sequence[Attribute] | None: ...

    @property
    def bundles(self) -> list[tuple[str, Sequence[Value]]]:
        values, start, found = self.op_bundle_operands, 0, []
        for tag, size in zip(self.op_bundle_tags or (), self.op_bundle_sizes, strict=True):
            assert isinstance(tag, StringAttr)
            found.append((tag.value, values[start : start + size]))
            start += size
        return found

    def bundles_text(self, p: Printer) -> str:
        texts = [f"{quote(tag)}({p.typed_names(values) if values else ''})" for tag, values in self.bundles]
        return f" [{', '.join(texts)}]" if texts else ""

    def verify(self) -> None:
        sizes, tags = self.op_bundle_sizes, self.op_bundle_tags or ()
        if not are_segments_of(sizes, self.op_bundle_operands):
            raise self.error("expects 'op_bundle_sizes' to give the number of operands of each bundle")
        if not all(isinstance(tag, StringAttr) for tag in tags):
            raise self.plain_error("operand bundle tag must be a StringAttr")
        if len(tags) != len(sizes):
            raise self.plain_error(f"expected {len(sizes)} operand bundle tags, but actually got {len(tags)}")


def _read_signature(p: Parser, attrs: Attrs, start: int) -> tuple[list[Type], list[Type]]:
    """`(i32 {attrs}) -> (i32 {attrs})`. The attributes go into `attrs`."""

    def part(key: str) -> list[Type]:
        items = p.delimited("(", lambda: (p.type(), DictAttr.of(p.attr_dict())), ")")
        attrs[key] = attrs_list([each for _, each in items]) or attrs.get(key)
        return [type for type, _ in items]

    inputs = part("arg_attrs")
    results = []
    if p.accept("->"):
        results = part("res_attrs") if p.token == "(" else [p.type()]
    if len(results) > 1:
        raise p.error("expected function with 0 or 1 result", start)
    if results == [void]:
        raise p.error("expected a non-void result type", start)
    return inputs, results


def _typed(values: Sequence[Value], all_attrs: Sequence[DictAttr] | None) -> str:
    """The types of values, each with its attributes if it has any."""
    texts = []
    for value, attrs in zip_longest(values, (all_attrs or ())[: len(values)]):
        texts.append(f"{value.type.text} {attrs.text}" if attrs and attrs.items else value.type.text)
    return ", ".join(texts)


def _signature_text(op: Caller | CallIntrinsic) -> str:
    results = _typed(op.results, op.res_attrs)
    if op.out is None or results != op.out.type.text:  # only a lone type goes without brackets
        results = f"({results})"
    return f"({_typed(op.args, op.arg_attrs)}) -> {results}"


def segments(*groups: Sequence[Value]) -> Attrs:
    return {"operandSegmentSizes": DenseArrayAttr(i32, tuple(map(len, groups)))}


def read_call(
    p: Parser, read_edges: Callable[[], None] | None = None
) -> tuple[list[Value], list[Value], list[Type], Attrs]:
    """From the callee on. Returns the callee's operands, those of the bundles, the result types and the attributes."""
    address = [p.operand()] if p.kind == "PERCENT_ID" else []
    attrs: Attrs = {"callee": None if address else FLAT_SYMBOL_REF.parse(p)}
    uses = address + p.operands("()")
    if read_edges:
        read_edges()
    if p.accept("vararg"):
        p.expect("(")
        attrs["var_callee_type"] = FUNC_TYPE.parse(p)
        p.expect(")")
    bundled, bundle_attrs = _read_bundles(p)
    attrs |= bundle_attrs | p.attr_dict()
    start = p.pos
    p.expect(":")
    types = [p.type()] if address else []
    if address and not p.accept(","):
        raise p.error("expected indirect call to have 2 trailing types", start)
    inputs, results = _read_signature(p, attrs, start)
    return p.resolve_all(uses, types + inputs, p.op_start), bundled, results, attrs


class Caller(Bundled):
    """What `llvm.call` and `llvm.invoke` share. Each declares the fields itself, in its own order."""

    if TYPE_CHECKING:
        callee: str | None = prop(FLAT_SYMBOL_REF, optional=True)
        callee_operands: Sequence[Value] = operands()
        out: OptionalResult = optional_result()
        var_callee_type: FuncType | None = prop(FUNC_TYPE, optional=True)
        arg_attrs: Sequence[DictAttr] | None = prop(DICTIONARIES, optional=True)
        res_attrs: Sequence[DictAttr] | None = prop(DICTIONARIES, optional=True)

    @property
    def args(self) -> Sequence[Value]:
        return self.callee_operands[1:] if self.callee is None else self.callee_operands

    def print_call(self, p: Printer, edges: str, elided: Sequence[str]) -> None:
        callee = p.name(self.operands[0]) if self.callee is None else symbol_text(self.callee)
        p.write(f" {callee}({p.names(self.args)}){edges}")
        if self.var_callee_type:
            p.write(f" vararg({self.var_callee_type.text})")
        p.write(self.bundles_text(p))
        p.attr_dict(self, (*_CALL_KEYS, "callee", "var_callee_type", "CConv", *elided))
        address = f"{self.operands[0].type.text}, " if self.callee is None else ""
        p.write(f" : {address}{_signature_text(self)}")

    def verify(self) -> None:
        super().verify()
        if self.callee is None:
            if not self.callee_operands:
                raise self.error("must have either a `callee` attribute or at least an operand")
            if not isinstance(type := self.operands[0].type, PointerType):
                raise self.error(f"indirect call expects a pointer as callee: '{type}'")
        if signature := self.var_callee_type:
            self._verify_variadic(signature)

    def _verify_variadic(self, signature: FuncType) -> None:
        if not signature.is_variadic:
            raise self.error("expected var_callee_type to be a variadic function type")
        if len(signature.inputs) > len(self.args):
            raise self.error(f"expected var_callee_type to have at most {len(self.args)} parameters")
        for wanted, arg in zip(signature.inputs, self.args, strict=False):
            if wanted is not arg.type:
                raise self.error(f"var_callee_type parameter type mismatch: '{wanted}' != '{arg.type}'")
        if signature.results != self.result_types:
            if not self.results:
                raise self.error("expected var_callee_type to return void")
            raise self.error(f"var_callee_type return type mismatch: '{signature.result}' != '{self.result.type}'")


class Call(Caller, CallLike, name="llvm.call"):
    """Calls a function: `llvm.Call("f", args, i32)`, or `llvm.call(function, args)`.

    Without a callee, the first operand is the function's address.
    """

    callee: str | None = prop(FLAT_SYMBOL_REF, optional=True)
    callee_operands: Sequence[Value] = operands(VALUE)
    out: OptionalResult = optional_result(VALUE)
    var_callee_type: FuncType | None = prop(FUNC_TYPE, optional=True)
    fastmath_flags: frozenset[str] = fastmath()
    cconv: str = prop(CCONV, "CConv", default="ccc")
    tail_call_kind: str = prop(TAIL_CALL_KIND, "TailCallKind", default="none")
    memory_effects: MemoryEffectsAttr | None = prop(MEMORY_EFFECTS, optional=True)
    convergent: bool = prop(FLAG)
    no_unwind: bool = prop(FLAG)
    will_return: bool = prop(FLAG)
    no_inline: bool = prop(FLAG)
    always_inline: bool = prop(FLAG)
    inline_hint: bool = prop(FLAG)
    op_bundle_operands: Sequence[Value] = operands(VALUE)
    op_bundle_sizes: Sequence[int] = prop(I32_ARRAY, default=())
    op_bundle_tags: Sequence[Attribute] | None = prop(ARRAY, optional=True)
    arg_attrs: Sequence[DictAttr] | None = prop(DICTIONARIES, optional=True)
    res_attrs: Sequence[DictAttr] | None = prop(DICTIONARIES, optional=True)
    access_groups: Sequence[Attribute] | None = prop(ACCESS_GROUPS, optional=True)
    alias_scopes: Sequence[Attribute] | None = prop(ALIAS_SCOPES, optional=True)
    noalias_scopes: Sequence[Attribute] | None = prop(ALIAS_SCOPES, optional=True)
    tbaa: Sequence[Attribute] | None = prop(TBAA_TAGS, optional=True)

    def argument_span(self) -> range:
        span = self.field_span("callee_operands")
        return span[1:] if self.callee is None else span

    @classmethod
    def parse(cls, p: Parser) -> Op:
        kinds: Attrs = {"CConv": read_keyword(p, CCONV, "ccc"), "TailCallKind": read_keyword(p, TAIL_CALL_KIND, "none")}
        values, bundled, results, attrs = read_call(p)
        return cls.create(values + bundled, results, kinds | attrs | segments(values, bundled))

    def print(self, p: Printer) -> None:
        if self.cconv != "ccc":
            p.write(f" {self.cconv}")
        if self.tail_call_kind != "none":
            p.write(f" {self.tail_call_kind}")
        defaults = [] if self.fastmath_flags else ["fastmathFlags"]
        self.print_call(p, "", ["TailCallKind", *defaults])

    def verify_symbols(self) -> None:
        name = self.callee
        if name is None:
            return
        function = lookup(self, name)
        if isinstance(function, Func):
            signature: Attribute | None = function.function_type
        elif function is None:
            raise self.error(f"'{name}' does not reference a symbol in the current scope")
        elif function.name == "llvm.mlir.ifunc":
            signature = function.get_attr("i_func_type")
        else:
            raise self.error(f"'{name}' does not reference a valid LLVM function or IFunc")
        if not isinstance(signature, FuncType):
            raise self.error(f"callee does not have a functional type: '{signature}'")
        if signature.is_variadic or signature.inputs != self.operand_types or signature.results != self.result_types:
            self._verify_against(signature)

    def _verify_against(self, signature: FuncType) -> None:
        given, wanted = len(self.args), len(signature.inputs)
        if signature.is_variadic and not self.var_callee_type:
            raise self.error("missing var_callee_type attribute for vararg call")
        if not signature.is_variadic and given != wanted:
            raise self.error(f"incorrect number of operands ({given}) for callee (expecting: {wanted})")
        if given < wanted:
            raise self.error(
                f"incorrect number of operands ({given}) for varargs callee (expecting at least: {wanted})"
            )
        for position, (arg, type) in enumerate(zip(self.args, signature.inputs, strict=False)):
            if arg.type is not type:
                raise self.error(f"operand type mismatch for operand {position}: '{arg.type}' != '{type}'")
        if signature.results and not self.results:
            raise self.error("expected function call to produce a value")
        if self.results and not signature.results:
            raise self.error("calling function with void result must not produce values")
        if self.results and self.result.type is not signature.result:
            raise self.error(f"result type mismatch: '{self.result.type}' != '{signature.result}'")


def call(function: Func, args: Sequence[Value] = ()) -> Call:
    """A detached call of `function`, with the result that it has."""
    signature = function.function_type
    out = None if signature.result is void else signature.result
    return Call(function.sym_name, args, out, signature if signature.is_variadic else None)


class CallIntrinsic(Bundled, name="llvm.call_intrinsic"):
    """Calls an intrinsic of LLVM by its name."""

    intrin: str = prop(STRING)
    args: Sequence[Value] = operands(VALUE)
    out: OptionalResult = optional_result(VALUE)
    fastmath_flags: frozenset[str] = fastmath()
    op_bundle_operands: Sequence[Value] = operands(VALUE)
    op_bundle_sizes: Sequence[int] = prop(I32_ARRAY, default=())
    op_bundle_tags: Sequence[Attribute] | None = prop(ARRAY, optional=True)
    arg_attrs: Sequence[DictAttr] | None = prop(DICTIONARIES, optional=True)
    res_attrs: Sequence[DictAttr] | None = prop(DICTIONARIES, optional=True)

    @classmethod
    def parse(cls, p: Parser) -> Op:
        name, uses = StringAttr(p.string()), p.operands("()")
        bundled, attrs = _read_bundles(p)
        attrs |= {"intrin": name, **p.attr_dict()}
        start = p.pos
        p.expect(":")
        inputs, results = _read_signature(p, attrs, start)
        values = p.resolve_all(uses, inputs, p.op_start)
        return cls.create(values + bundled, results, attrs | segments(values, bundled))

    def print(self, p: Printer) -> None:
        p.write(f" {quote(self.intrin)}({p.names(self.args)}){self.bundles_text(p)}")
        defaults = [] if self.fastmath_flags else ["fastmathFlags"]
        p.attr_dict(self, (*_CALL_KEYS, "intrin", *defaults))
        p.write(f" : {_signature_text(self)}")

    def verify(self) -> None:
        if not self.intrin.startswith("llvm."):
            raise self.error("intrinsic name must start with 'llvm.'")
        super().verify()


class Assume(Bundled, name="llvm.intr.assume"):
    """Promises that a condition holds, and what its bundles say. `assume` builds one with a bundle."""

    cond: Value = operand(i1)
    op_bundle_operands: Sequence[Value] = operands(VALUE)
    op_bundle_sizes: Sequence[int] = prop(I32_ARRAY, default=())
    op_bundle_tags: Sequence[Attribute] | None = prop(ARRAY, optional=True)

    @classmethod
    def parse(cls, p: Parser) -> Op:
        use = p.operand()
        bundled, attrs = _read_bundles(p)
        return cls.create([p.resolve(use, p.colon_type()), *bundled], (), attrs | p.attr_dict())

    def print(self, p: Printer) -> None:
        p.write(f" {p.name(self.cond)}{self.bundles_text(p)} : i1")
        p.attr_dict(self, _BUNDLE_KEYS)


def assume(cond: Value, tag: str, values: Sequence[Value]) -> Assume:
    """A detached assumption with one bundle, such as `"align"` of an address and a size."""
    return Assume(cond, values, (len(values),), (StringAttr(tag),))


class InlineAsm(Op, name="llvm.inline_asm"):
    """Runs assembly text, whose constraints say where its operands and results are."""

    asm_string: str = prop(STRING)
    constraints: str = prop(STRING)
    args: Sequence[Value] = operands(VALUE)
    out: OptionalResult = optional_result(VALUE)
    has_side_effects: bool = prop(FLAG)
    is_align_stack: bool = prop(FLAG)
    tail_call_kind: str = prop(TAIL_CALL_KIND, default="none")
    asm_dialect: str | None = prop(ASM_DIALECT, optional=True)
    operand_attrs: Sequence[Attribute] | None = prop(ARRAY, optional=True)
    syntax = (
        "(`has_side_effects` $has_side_effects^)? (`is_align_stack` $is_align_stack^)? "
        "(`tail_call_kind` `=` $tail_call_kind^)? (`asm_dialect` `=` $asm_dialect^)? "
        "(`operand_attrs` `=` $operand_attrs^)? attr-dict $asm_string `,` $constraints $args "
        "`:` functional-type($args, results)"
    )

    def effects(self) -> list[Effect]:
        return [(WRITE, None), (READ, None)] if self.has_side_effects else []

    def verify(self) -> None:
        if self.tail_call_kind == "musttail":
            raise self.error("tail call kind 'musttail' is not supported by this operation")


class VaArg(Op, name="llvm.va_arg"):
    """The next of a function's variadic arguments."""

    arg: Value = operand(POINTER)
    out: Result = result(VALUE)
    syntax = "$arg attr-dict `:` functional-type($arg, $out)"
