"""A SPIR-V module, the symbols in it, and the ops that refer to them."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from gpuopt.dialects.spirv.attributes.enums import (
    ADDRESSING_MODEL,
    EXECUTION_MODE,
    EXECUTION_MODEL,
    FUNCTION_CONTROL,
    MEMORY_MODEL,
    enumerant,
)
from gpuopt.dialects.spirv.attributes.records import VCE, Linkage
from gpuopt.dialects.spirv.ops.control import Return, ReturnValue
from gpuopt.dialects.spirv.ops.instructions import check_in_function, check_in_module, parse_quoted, quoted
from gpuopt.dialects.spirv.types import ANY_TYPE, COMPOSITE, POINTER, SCALAR, PointerType, member_count, member_type
from gpuopt.interfaces.calls import CallLike
from gpuopt.interfaces.functions import SIGNATURE_KEYS, Function, Signature
from gpuopt.ir import (
    ISOLATED,
    NO_REGION_ARGUMENTS,
    NO_TERMINATOR,
    PURE,
    SINGLE_BLOCK,
    SYMBOL,
    SYMBOL_TABLE,
    Attribute,
    Block,
    DictAttr,
    FloatAttr,
    IntegerAttr,
    Op,
    OptionalResult,
    Parser,
    Printer,
    Region,
    Result,
    StringAttr,
    SymbolRef,
    Type,
    Value,
    i32,
    operands,
    optional_result,
    prop,
    quote,
    region,
    result,
    symbol_text,
    type_of,
)
from gpuopt.ir.properties import (
    DICTIONARIES,
    FLAT_SYMBOL_REF,
    I32,
    I32_LIST,
    STRING,
    SYMBOL_NAME,
    TYPE,
    TYPED_ATTR,
    ArrayOf,
    PropKind,
)
from gpuopt.ir.symbols import lookup

_SYMBOLS = ArrayOf(FLAT_SYMBOL_REF, "symbol ref array attribute")
_LINKAGE = PropKind(Linkage, "")
_TRIPLE = PropKind(VCE, "version-capability-extension attribute")


class Module(
    Op,
    name="spirv.module",
    traits=ISOLATED | NO_REGION_ARGUMENTS | NO_TERMINATOR | SINGLE_BLOCK | SYMBOL | SYMBOL_TABLE,
):
    """One unit of SPIR-V, with its addressing model and memory model."""

    addressing_model: str = prop(ADDRESSING_MODEL)
    memory_model: str = prop(MEMORY_MODEL)
    body: Region = region(1, 1)
    vce_triple: VCE | None = prop(_TRIPLE, optional=True)
    sym_name: str | None = prop(SYMBOL_NAME, optional=True)

    @property
    def block(self) -> Block:
        return self.body.entry

    @classmethod
    def parse(cls, p: Parser) -> Op:
        attrs: dict[str, Attribute] = {"sym_name": StringAttr(p.symbol_name())} if p.kind == "AT_ID" else {}
        for key, enum in (("addressing_model", ADDRESSING_MODEL), ("memory_model", MEMORY_MODEL)):
            attrs[key] = enum.encode(enumerant(enum.numbers, f"invalid {key} attribute specification").read(p))
        if p.accept("requires"):
            attrs["vce_triple"] = _TRIPLE.parse(p)
        attrs |= p.attr_dict(keyword=True)
        body = p.region()
        if body.is_empty:
            body.insert(Block())
        return cls.create(attrs=attrs, regions=[body])

    def print(self, p: Printer) -> None:
        if self.sym_name is not None:
            p.write(f" {symbol_text(self.sym_name)}")
        p.write(f" {self.addressing_model} {self.memory_model}")
        if self.vce_triple:
            p.write(f" requires {self.vce_triple.text}")
        p.attr_dict(self, self.declaration.property_names, keyword=True)
        p.write(" ")
        p.region(self.body)

    def verify_regions(self) -> None:
        entry_points = set()
        for op in self.block.ops:
            if op.dialect != "spirv":
                raise op.plain_error("'spirv.module' can only contain spirv.* ops")
            if isinstance(op, EntryPoint):
                self._verify_entry_point(op)
                if (op.fn, op.execution_model) in entry_points:
                    raise op.plain_error("duplicate of a previous EntryPointOp")
                entry_points.add((op.fn, op.execution_model))
            elif isinstance(op, Func):
                if op.is_declaration and not (op.linkage and op.linkage.linkage_type == "Import"):
                    raise op.plain_error(
                        "'spirv.module' cannot contain external functions without 'Import' "
                        "linkage_attributes (LinkageAttributes)"
                    )
                foreign = [inner for inner in op.children if inner.dialect != "spirv"]
                if foreign:
                    raise foreign[0].plain_error("functions in 'spirv.module' can only contain spirv.* ops")

    def _verify_entry_point(self, op: EntryPoint) -> None:
        if not isinstance(lookup(self, op.fn), Func):
            raise op.plain_error(f"function '{op.fn}' not found in 'spirv.module'")
        for name in op.interface:
            if not isinstance(lookup(self, name), GlobalVariable):
                raise op.plain_error(f"expected spirv.GlobalVariable symbol reference instead of'{symbol_text(name)}'")


class Func(Function, name="spirv.func"):
    """A function, with at most one result."""

    function_control: Collection[str] = prop(FUNCTION_CONTROL)
    linkage: Linkage | None = prop(_LINKAGE, "linkage_attributes", optional=True)
    verify_context = check_in_module

    @classmethod
    def parse(cls, p: Parser) -> Op:
        name = p.symbol_name()
        signature = Signature(p)
        control = parse_quoted(p, FUNCTION_CONTROL)
        attrs = {"sym_name": StringAttr(name), "function_type": signature.type, "function_control": control}
        given = {**signature.attrs(), **p.attr_dict(keyword=True)}
        body = p.region(signature.named_arguments) if p.token == "{" else Region()
        return cls.create(attrs={**given, **attrs}, regions=[body])

    def print(self, p: Printer) -> None:
        control = quoted(FUNCTION_CONTROL, self.function_control)
        p.write(f" {symbol_text(self.sym_name)}{self.signature_text(p)} {control}")
        p.attr_dict(self, (*SIGNATURE_KEYS, "function_control"), keyword=True)
        if not self.is_declaration:
            p.write(" ")
            p.region(self.body, entry_args=False)

    def verify(self) -> None:
        if len(self.function_type.results) > 1:
            raise self.error("cannot have more than one result")
        super().verify()

    def verify_regions(self) -> None:
        wanted = self.function_type.results
        for op in self.body.walk():
            if isinstance(op, Return) and wanted:
                raise op.error("cannot be used in functions returning value")
            if isinstance(op, ReturnValue):
                if not wanted:
                    raise op.error("returns 1 value but enclosing function requires 0 results")
                if op.value.type is not wanted[0]:
                    mismatch = f"mismatch with function's result type ('{wanted[0]}')"
                    raise op.error(f" return value's type ('{op.value.type}') {mismatch}")


class FunctionCall(CallLike, name="spirv.FunctionCall"):
    """Calls a function of the module."""

    callee: str = prop(FLAT_SYMBOL_REF)
    args: Sequence[Value] = operands(ANY_TYPE)
    out: OptionalResult = optional_result(ANY_TYPE)
    arg_attrs: Sequence[DictAttr] | None = prop(DICTIONARIES, optional=True)
    res_attrs: Sequence[DictAttr] | None = prop(DICTIONARIES, optional=True)
    syntax = "$callee `(` $args `)` attr-dict `:` functional-type($args, $out)"
    verify_context = check_in_function

    def verify_symbols(self) -> None:
        function = lookup(self, self.callee)
        if not isinstance(function, Func):
            raise self.error(f"callee function '{self.callee}' not found in nearest symbol table")
        type = function.function_type
        for noun, wanted, given in (
            ("operand", type.inputs, self.operand_types),
            ("result", type.results, self.result_types),
        ):
            if len(wanted) != len(given):
                raise self.error(
                    f"has incorrect number of {noun}s for callee: expected {len(wanted)}, but provided {len(given)}"
                )
            for position, (theirs, ours) in enumerate(zip(wanted, given, strict=True)):
                if theirs is not ours:
                    provided = f"but provided '{ours}' for {noun} number {position}"
                    raise self.error(f"{noun} type mismatch: expected {noun} type '{theirs}', {provided}")


class _Declaration(Op):
    verify_context = check_in_module


class EntryPoint(_Declaration, name="spirv.EntryPoint"):
    """Makes a function a kernel or a shader, and lists the variables of its interface."""

    execution_model: str = prop(EXECUTION_MODEL)
    fn: str = prop(FLAT_SYMBOL_REF)
    interface: Sequence[str] = prop(_SYMBOLS)
    attrs_in_syntax = ()

    @classmethod
    def parse(cls, p: Parser) -> Op:
        model = EXECUTION_MODEL.decode(parse_quoted(p, EXECUTION_MODEL))
        fn, *interface = p.separated(p.symbol_name)
        return cls(model, fn, interface)

    def print(self, p: Printer) -> None:
        p.write(f' "{self.execution_model}" {", ".join(map(symbol_text, (self.fn, *self.interface)))}')


class ExecutionMode(_Declaration, name="spirv.ExecutionMode"):
    """Says how an entry point runs, such as the size of its workgroups."""

    fn: str = prop(FLAT_SYMBOL_REF)
    execution_mode: str = prop(EXECUTION_MODE)
    values: Sequence[int] = prop(I32_LIST)
    attrs_in_syntax = ()

    @classmethod
    def parse(cls, p: Parser) -> Op:
        fn, mode = p.symbol_name(), EXECUTION_MODE.decode(parse_quoted(p, EXECUTION_MODE))
        return cls(fn, mode, p.separated(p.integer) if p.accept(",") else ())

    def print(self, p: Printer) -> None:
        p.write(f' {symbol_text(self.fn)} "{self.execution_mode}"' + "".join([f", {each}" for each in self.values]))


class GlobalVariable(_Declaration, name="spirv.GlobalVariable", traits=SYMBOL):
    """Memory that belongs to the module, or that is bound to it."""

    sym_name: str = prop(SYMBOL_NAME)
    type: Type = prop(TYPE)
    initializer: str | None = prop(FLAT_SYMBOL_REF, optional=True)
    location: int | None = prop(I32, optional=True)
    descriptor_set: int | None = prop(I32, optional=True)
    binding: int | None = prop(I32, optional=True)
    built_in: str | None = prop(STRING, optional=True)
    linkage: Linkage | None = prop(_LINKAGE, "linkage_attributes", optional=True)

    def is_interface_in(self, version: str) -> bool:
        """Whether an entry point that uses this variable must list it."""
        return version >= "v1.4" or (isinstance(self.type, PointerType) and self.type.storage in ("Input", "Output"))

    @classmethod
    def parse(cls, p: Parser) -> Op:
        attrs: dict[str, Attribute] = {"sym_name": StringAttr(p.symbol_name())}
        if p.accept("initializer"):
            p.expect("(")
            attrs["initializer"] = SymbolRef(p.symbol_name())
            p.expect(")")
        if p.accept("bind"):
            p.expect("(")
            attrs["descriptor_set"] = p.attribute(i32)
            p.expect(",")
            attrs["binding"] = p.attribute(i32)
            p.expect(")")
        elif p.accept("built_in"):
            p.expect("(")
            attrs["built_in"] = StringAttr(p.string())
            p.expect(")")
        attrs |= p.attr_dict()
        start = p.pos
        attrs["type"] = p.colon_type()
        if not isinstance(attrs["type"], PointerType):
            raise p.error("expected spirv.ptr type", start)
        return cls.create(attrs=attrs)

    def print(self, p: Printer) -> None:
        shown = ["sym_name", "type", "initializer", "built_in"]
        p.write(f" {symbol_text(self.sym_name)}")
        if self.initializer is not None:
            p.write(f" initializer({symbol_text(self.initializer)})")
        if self.descriptor_set is not None and self.binding is not None:
            p.write(f" bind({self.descriptor_set}, {self.binding})")
            shown += ["descriptor_set", "binding"]
        if self.built_in is not None:
            p.write(f" built_in({quote(self.built_in)})")
        p.attr_dict(self, shown)
        p.write(f" : {self.type.text}")

    def verify(self) -> None:
        if not isinstance(self.type, PointerType):
            raise self.error("result must be of a !spv.ptr type")
        if self.type.storage in ("Generic", "Function"):
            raise self.error(f"storage class cannot be '{self.type.storage}'")

    def verify_symbols(self) -> None:
        sources = SpecConstant, SpecConstantComposite
        if self.initializer is not None and not isinstance(lookup(self, self.initializer), sources):
            raise self.error("initializer must be result of a spirv.SpecConstant or spirv.SpecConstantCompositeOp op")


class AddressOf(Op, name="spirv.mlir.addressof", traits=PURE):
    """The pointer to a global variable."""

    variable: str = prop(FLAT_SYMBOL_REF)
    out: Result = result(POINTER)
    syntax = "$variable attr-dict `:` type($out)"
    verify_context = check_in_function

    @classmethod
    def of(cls, variable: GlobalVariable) -> AddressOf:
        return cls(variable.sym_name, variable.type)

    def name_hints(self) -> Sequence[str | None]:
        return [f"{self.variable}_addr"]

    def verify_symbols(self) -> None:
        variable = lookup(self, self.variable)
        if not isinstance(variable, GlobalVariable):
            raise self.error("expected spirv.GlobalVariable symbol")
        if variable.type is not self.out.type:
            raise self.error("result type mismatch with the referenced global variable's type")


class SpecConstant(_Declaration, name="spirv.SpecConstant", traits=SYMBOL):
    """A scalar that the host may set before the module is compiled."""

    sym_name: str = prop(SYMBOL_NAME)
    default_value: Attribute = prop(TYPED_ATTR)
    attrs_in_syntax = ("spec_id",)

    @property
    def type(self) -> Type | None:
        return type_of(self.default_value)

    @classmethod
    def parse(cls, p: Parser) -> Op:
        name, spec_id = p.symbol_name(), None
        if p.accept("spec_id"):
            p.expect("(")
            spec_id = IntegerAttr(p.integer())
            p.expect(")")
        p.expect("=")
        return cls(name, p.attribute()).set_attrs({"spec_id": spec_id})

    def print(self, p: Printer) -> None:
        spec_id = self.get_attr("spec_id")
        numbered = f" spec_id({spec_id.value})" if isinstance(spec_id, IntegerAttr) else ""
        p.write(f" {symbol_text(self.sym_name)}{numbered} = {self.default_value.text}")

    def verify(self) -> None:
        spec_id, value = self.get_attr("spec_id"), self.default_value
        if isinstance(spec_id, IntegerAttr) and spec_id.value < 0:
            raise self.error("SpecId cannot be negative")
        if not isinstance(value, (IntegerAttr, FloatAttr)):
            raise self.error("default value can only be a bool, integer, or float scalar")
        if not SCALAR.holds(value.type):
            raise self.error("default value bitwidth disallowed")


class SpecConstantComposite(_Declaration, name="spirv.SpecConstantComposite", traits=SYMBOL):
    """A composite of specialization constants."""

    sym_name: str = prop(SYMBOL_NAME)
    constituents: Sequence[str] = prop(_SYMBOLS)
    type: Type = prop(TYPE)
    attrs_in_syntax = ()

    @classmethod
    def parse(cls, p: Parser) -> Op:
        return cls(p.symbol_name(), p.delimited("(", p.symbol_name, ")"), p.colon_type())

    def print(self, p: Printer) -> None:
        p.write(f" {symbol_text(self.sym_name)} ({', '.join(map(symbol_text, self.constituents))}) : {self.type.text}")

    def verify(self) -> None:
        if not COMPOSITE.holds(self.type):
            raise self.plain_error(f"result type must be a composite type, but provided '{self.type}'")
        if (count := member_count(self.type)) != len(self.constituents):
            provided = f"but provided {len(self.constituents)}"
            raise self.plain_error(f"has incorrect number of operands: expected {count}, {provided}")

    def verify_symbols(self) -> None:
        for position, name in enumerate(self.constituents):
            part, wanted = lookup(self, name), member_type(self.type, position)
            if not isinstance(part, (SpecConstant, SpecConstantComposite)):
                raise self.error(f"constituent {symbol_text(name)} is not a specialization constant")
            if part.type is not wanted:
                raise self.plain_error(
                    f"has incorrect types of operands: expected '{wanted}', but provided '{part.type}'"
                )


class ReferenceOf(Op, name="spirv.mlir.referenceof", traits=PURE):
    """The value of a specialization constant."""

    spec_const: str = prop(FLAT_SYMBOL_REF)
    out: Result = result(ANY_TYPE)
    syntax = "$spec_const attr-dict `:` type($out)"

    def verify_symbols(self) -> None:
        constant = lookup(self, self.spec_const)
        if not isinstance(constant, (SpecConstant, SpecConstantComposite)):
            raise self.error("expected spirv.SpecConstant or spirv.SpecConstantComposite symbol")
        if constant.type is not self.out.type:
            raise self.error("result type mismatch with the referenced specialization constant's type")
