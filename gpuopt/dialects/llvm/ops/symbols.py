"""Functions and globals, and the ops that take their addresses."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects.llvm.attributes.enums import (
    CCONV,
    COMDAT_KIND,
    FRAME_POINTER,
    LINKAGE,
    UNNAMED_ADDR,
    UNWIND_TABLE,
    VISIBILITY,
)
from gpuopt.dialects.llvm.attributes.facts import (
    GLOBAL_EXPRESSIONS,
    MEMORY_EFFECTS,
    TARGET_FEATURES,
    MemoryEffectsAttr,
    VecTypeHintAttr,
    VScaleRangeAttr,
)
from gpuopt.dialects.llvm.checks import verify_parameter
from gpuopt.dialects.llvm.types import (
    POINTER,
    VALUE,
    ArrayType,
    FuncType,
    LabelType,
    MetadataType,
    PointerType,
    TargetExtType,
    TokenType,
    VoidType,
    is_compatible,
    is_compatible_outside,
    string_type,
    void,
)
from gpuopt.interfaces.effects import is_effect_free
from gpuopt.interfaces.functions import SIGNATURE_KEYS, Function, Signature
from gpuopt.interfaces.memory import GlobalAddress, GlobalVariable
from gpuopt.ir import (
    CONSTANT,
    ISOLATED,
    NO_REGION_ARGUMENTS,
    NO_TERMINATOR,
    PURE,
    RETURN_LIKE,
    SINGLE_BLOCK,
    SYMBOL,
    SYMBOL_TABLE,
    TERMINATOR,
    UNIT,
    ArrayAttr,
    Attribute,
    DenseAttr,
    Enum,
    FloatAttr,
    IntegerAttr,
    Op,
    Parser,
    Printer,
    Region,
    Result,
    StringAttr,
    SymbolRef,
    Type,
    Value,
    i32,
    optional_operand,
    prop,
    region,
    result,
    symbol_text,
)
from gpuopt.ir.properties import (
    ANY_ATTR,
    ARRAY,
    BOOL,
    FLAG,
    FLAT_SYMBOL_REF,
    I32,
    I32_ARRAY,
    I64,
    STRING,
    SYMBOL_NAME,
    SYMBOL_REF,
    TYPE,
    PropKind,
)
from gpuopt.ir.symbols import lookup

FUNC_TYPE = PropKind(Type, "type attribute of LLVM function type", lambda type: isinstance(type, FuncType))
_EXCEPTION_SIDES = {"llvm.landingpad": "result", "llvm.resume": "input"}
_INDIRECT_SYMBOLS = "llvm.mlir.alias", "llvm.mlir.ifunc"  # by name, so that a run need not import them
Attrs = dict[str, Attribute | None]


def read_keyword(p: Parser, kind: Enum, default: str) -> Attribute:
    """One of an enum's cases, if one is next."""
    return kind.encode(p.advance() if p.at_keyword() and p.token in kind.numbers else default)


def read_symbol_prefix(p: Parser) -> Attrs:
    return {
        "linkage": read_keyword(p, LINKAGE, "external"),
        "visibility_": read_keyword(p, VISIBILITY, ""),
        "unnamed_addr": read_keyword(p, UNNAMED_ADDR, ""),
    }


def read_global_prefix(p: Parser) -> Attrs:
    attrs = read_symbol_prefix(p)
    if p.accept("thread_local"):
        attrs["thread_local_"] = UNIT
        if p.token in UNNAMED_ADDR.numbers:
            attrs["unnamed_addr"] = UNNAMED_ADDR.parse(p)
    return attrs


def global_prefix_text(linkage: str, visibility: str, is_thread_local: bool, unnamed_addr: str | None) -> str:
    return spaced(linkage, visibility, "thread_local" if is_thread_local else "", unnamed_addr)


def is_global_type(type: Type) -> bool:
    return is_compatible_outside(type) and not isinstance(type, (VoidType, TokenType, MetadataType, LabelType))


def verify_module_level(op: Op) -> None:
    if (parent := op.parent_op) and not parent.traits & ISOLATED:
        raise op.error("must appear at the module level")


def _read_comdat(p: Parser) -> Attribute | None:
    if not p.accept("comdat"):
        return None
    p.expect("(")
    selector = SYMBOL_REF.parse(p)
    p.expect(")")
    return selector


def _verify_comdat(op: Func | Global) -> None:
    if op.comdat and not isinstance(lookup(op, op.comdat), ComdatSelector):
        raise op.plain_error("expected comdat symbol")


def spaced(*words: str | None) -> str:
    """Those that are not empty, each after a space."""
    return "".join([" " + word for word in words if word])


class Func(Function, name="llvm.func"):
    """A function, which is a declaration until it has a body."""

    function_type: FuncType = prop(FUNC_TYPE)
    linkage: str = prop(LINKAGE, default="external")
    cconv: str = prop(CCONV, "CConv", default="ccc")
    visibility: str = prop(VISIBILITY, "visibility_", default="")
    sym_visibility: str | None = prop(STRING, optional=True)
    dso_local: bool = prop(FLAG)
    comdat: SymbolRef | None = prop(SYMBOL_REF, optional=True)
    unnamed_addr: str | None = prop(UNNAMED_ADDR, optional=True)
    convergent: bool = prop(FLAG)
    no_inline: bool = prop(FLAG)
    always_inline: bool = prop(FLAG)
    inline_hint: bool = prop(FLAG)
    no_unwind: bool = prop(FLAG)
    will_return: bool = prop(FLAG)
    optimize_none: bool = prop(FLAG)
    memory_effects: MemoryEffectsAttr | None = prop(MEMORY_EFFECTS, optional=True)
    passthrough: Sequence[Attribute] | None = prop(ARRAY, optional=True)
    personality: str | None = prop(FLAT_SYMBOL_REF, optional=True)
    garbage_collector: str | None = prop(STRING, "garbageCollector", optional=True)
    function_entry_count: int | None = prop(I64, optional=True)
    section: str | None = prop(STRING, optional=True)
    alignment: int | None = prop(I64, optional=True)
    frame_pointer: str | None = prop(FRAME_POINTER, optional=True)
    uwtable_kind: str | None = prop(UNWIND_TABLE, optional=True)
    instrument_function_entry: str | None = prop(STRING, optional=True)
    instrument_function_exit: str | None = prop(STRING, optional=True)
    # Floating point.
    no_infs_fp_math: bool | None = prop(BOOL, optional=True)
    no_nans_fp_math: bool | None = prop(BOOL, optional=True)
    no_signed_zeros_fp_math: bool | None = prop(BOOL, optional=True)
    denormal_fp_math: str | None = prop(STRING, optional=True)
    denormal_fp_math_f32: str | None = prop(STRING, optional=True)
    fp_contract: str | None = prop(STRING, optional=True)
    reciprocal_estimates: str | None = prop(STRING, optional=True)
    # The processor.
    target_cpu: str | None = prop(STRING, optional=True)
    tune_cpu: str | None = prop(STRING, optional=True)
    target_features: Attribute | None = prop(TARGET_FEATURES, optional=True)
    prefer_vector_width: str | None = prop(STRING, optional=True)
    vscale_range: VScaleRangeAttr | None = prop(PropKind(VScaleRangeAttr, ""), optional=True)
    arm_streaming: bool = prop(FLAG)
    arm_locally_streaming: bool = prop(FLAG)
    arm_streaming_compatible: bool = prop(FLAG)
    arm_new_za: bool = prop(FLAG)
    arm_in_za: bool = prop(FLAG)
    arm_out_za: bool = prop(FLAG)
    arm_inout_za: bool = prop(FLAG)
    arm_preserves_za: bool = prop(FLAG)
    # OpenCL.
    vec_type_hint: VecTypeHintAttr | None = prop(
        PropKind(VecTypeHintAttr, "Explicit vectorization compiler hint"), optional=True
    )
    work_group_size_hint: Sequence[int] | None = prop(I32_ARRAY, optional=True)
    reqd_work_group_size: Sequence[int] | None = prop(I32_ARRAY, optional=True)
    intel_reqd_sub_group_size: int | None = prop(I32, optional=True)

    def set_signature(self, inputs: Sequence[Type], results: Sequence[Type]) -> None:
        self.function_type = FuncType(results[0] if results else void, tuple(inputs), self.function_type.is_variadic)

    @classmethod
    def parse(cls, p: Parser) -> Op:
        attrs = read_symbol_prefix(p) | {"CConv": read_keyword(p, CCONV, "ccc")}
        start = p.pos
        attrs["sym_name"] = StringAttr(p.symbol_name())
        signature = Signature(p, allow_variadic=True)
        inputs, results = signature.type.inputs, signature.type.results
        failure = "failed to construct function type: expected"
        if len(results) > 1:
            raise p.error(f"{failure} zero or one function result", start)
        for noun, types in (("arguments", inputs), ("results", results)):
            if not all(map(is_compatible, types)):
                raise p.error(f"{failure} LLVM type for function {noun}", start)
        attrs["function_type"] = FuncType(results[0] if results else void, inputs, signature.is_variadic)
        if p.accept("vscale_range"):
            start, bounds = p.pos, p.delimited("(", p.integer, ")")
            if len(bounds) != 2:
                raise p.error("expected a minimum and a maximum", start)
            attrs["vscale_range"] = VScaleRangeAttr(*[IntegerAttr(bound, i32) for bound in bounds])
        attrs["comdat"] = _read_comdat(p)
        attrs |= signature.attrs() | p.attr_dict(keyword=True)
        return cls.create(attrs=attrs, regions=[p.region(signature.named_arguments) if p.token == "{" else Region()])

    def print(self, p: Printer) -> None:
        linkage = self.linkage if self.linkage != "external" else ""
        p.write(spaced(linkage, self.visibility, self.unnamed_addr, self.cconv if self.cconv != "ccc" else ""))
        p.write(f" {symbol_text(self.sym_name)}{self.signature_text(p, self.function_type.is_variadic)}")
        if bounds := self.vscale_range:
            p.write(f" vscale_range({bounds.min_range.value}, {bounds.max_range.value})")
        if self.comdat:
            p.write(f" comdat({self.comdat.text})")
        shown = "linkage", "CConv", "visibility_", "comdat", "unnamed_addr", "vscale_range"
        p.attr_dict(self, (*SIGNATURE_KEYS, *shown), keyword=True)
        if not self.is_declaration:
            p.write(" ")
            p.region(self.body, entry_args=False)

    def verify(self) -> None:
        super().verify()
        for type, attrs in zip(self.function_type.inputs, self.arg_attrs or (), strict=False):
            verify_parameter(self, type, attrs, is_result=False)
        for type, attrs in zip(self.function_type.results, self.res_attrs or (), strict=False):
            verify_parameter(self, type, attrs, is_result=True)
        if self.linkage == "common":
            raise self.error("functions cannot have 'common' linkage")
        if self.is_declaration:
            if self.linkage not in ("external", "extern_weak"):
                raise self.error("external functions must have 'external' or 'extern_weak' linkage")
        elif self.no_inline and self.always_inline:
            raise self.plain_error("no_inline and always_inline attributes are incompatible")
        elif self.optimize_none and not self.no_inline:
            raise self.error("with optimize_none must also be no_inline")
        for position, arg in enumerate(self.body.args):
            if not is_compatible(arg.type):
                raise self.error(f"entry block argument #{position} is not of LLVM type")

    def verify_regions(self) -> None:
        """All the exceptions that it catches and throws on are of one type."""
        if not self.personality:
            return
        catchers_and_throwers = [op for op in self.walk() if op.name in _EXCEPTION_SIDES]
        types = [(op.results or op.operands)[0].type for op in catchers_and_throwers]
        for op, type in zip(catchers_and_throwers, types, strict=True):
            if type is not types[0]:
                side = _EXCEPTION_SIDES[op.name]
                raise self.plain_error(f"'{op.name}' should have a consistent {side} type inside a function")

    def verify_symbols(self) -> None:
        _verify_comdat(self)


class Return(Op, name="llvm.return", traits=PURE | TERMINATOR | RETURN_LIKE):
    """Leaves a function, with its result if it has one."""

    arg: Value | None = optional_operand(VALUE)
    syntax = "attr-dict ($arg^ `:` type($arg))?"

    def verify_context(self) -> None:
        function = self.enclosing(Func)
        if function is None or self.operand_types == function.function_type.results:
            return
        wanted = function.function_type.results
        if not wanted:
            fault = "expected no operands"
        elif self.operands:
            fault = "mismatching result types"
        else:
            fault = "expected 1 operand"
        raise self.error(fault).note(function.loc, "when returning from function")


def _is_zero(value: Attribute) -> bool:
    if isinstance(value, ArrayAttr):
        return all(map(_is_zero, value.items))
    if isinstance(value, DenseAttr):
        return not any(value.data)
    return isinstance(value, (IntegerAttr, FloatAttr)) and not value.value


class Global(GlobalVariable, name="llvm.mlir.global", traits=SYMBOL | ISOLATED | SINGLE_BLOCK):
    """A variable or a constant of the module. Its first value is `value`, or what its initializer returns."""

    sym_name: str = prop(SYMBOL_NAME)
    global_type: Type = prop(TYPE)
    linkage: str = prop(LINKAGE)
    initializer: Region = region()
    is_constant: bool = prop(FLAG, "constant")
    value: Attribute | None = prop(ANY_ATTR, optional=True)
    alignment: int | None = prop(I64, optional=True)
    addr_space: int = prop(I32.where("whose value is non-negative", lambda space: space >= 0), default=0)
    dso_local: bool = prop(FLAG)
    thread_local: bool = prop(FLAG, "thread_local_")
    externally_initialized: bool = prop(FLAG)
    unnamed_addr: str | None = prop(UNNAMED_ADDR, optional=True)
    visibility: str = prop(VISIBILITY, "visibility_", default="")
    section: str | None = prop(STRING, optional=True)
    comdat: SymbolRef | None = prop(SYMBOL_REF, optional=True)
    dbg_exprs: Sequence[Attribute] | None = prop(GLOBAL_EXPRESSIONS, optional=True)
    target_specific_attrs: Sequence[Attribute] | None = prop(ARRAY, optional=True)
    implicit_terminator = "llvm.return"

    @property
    def memory_space(self) -> Attribute | None:
        return self.get_attr("addr_space")

    @classmethod
    def parse(cls, p: Parser) -> Op:
        attrs = read_global_prefix(p)
        attrs["constant"] = UNIT if p.accept("constant") else None
        attrs["sym_name"] = StringAttr(p.symbol_name())
        p.expect("(")
        value = attrs["value"] = None if p.token == ")" else p.attribute()
        p.expect(")")
        attrs["comdat"] = _read_comdat(p)
        attrs |= p.attr_dict()
        types = p.types() if p.accept(":") else []
        initializer = Region()
        if len(types) > 1:
            raise p.error("expected zero or one type", p.op_start)
        if not types:
            if not isinstance(value, StringAttr):
                raise p.error("type can only be omitted for string globals", p.op_start)
            types = [string_type(value.value)]
        elif p.token == "{":
            initializer = p.region()
        return cls.create(attrs=attrs | {"global_type": types[0]}, regions=[initializer])

    def print(self, p: Printer) -> None:
        p.write(global_prefix_text(self.linkage, self.visibility, self.thread_local, self.unnamed_addr))
        if self.is_constant:
            p.write(" constant")
        p.write(f" {symbol_text(self.sym_name)}({self.value.text if self.value else ''})")
        if self.comdat:
            p.write(f" comdat({self.comdat.text})")
        shown = "sym_name global_type constant value linkage unnamed_addr thread_local_ visibility_ comdat"
        p.attr_dict(self, shown.split())
        if not isinstance(self.value, StringAttr):
            p.write(f" : {self.global_type.text}")
            if not self.initializer.is_empty:
                p.write(" ")
                p.region(self.initializer, entry_args=False)

    def verify(self) -> None:
        type, value = self.global_type, self.value
        if not is_global_type(type):
            raise self.error("expects type to be a valid element type for an LLVM global")
        if isinstance(value, StringAttr) and type is not string_type(value.value):
            raise self.error("requires an i8 array type of the length equal to that of the string attribute")
        if isinstance(type, TargetExtType) and not type.can_be_global:
            raise self.error("this target extension type cannot be used in a global")
        if isinstance(type, TargetExtType) and value:
            raise self.error("global with target extension type can only be initialized with zero-initializer")
        if self.linkage == "common" and value and not _is_zero(value):
            raise self.error("expected zero value for 'common' linkage")
        if self.linkage == "appending" and not isinstance(type, ArrayType):
            raise self.error("expected array type for 'appending' linkage")
        if self.alignment is not None and (self.alignment % 2**64).bit_count() != 1:
            raise self.plain_error("alignment attribute is not a power of 2")

    def verify_context(self) -> None:
        verify_module_level(self)

    def verify_symbols(self) -> None:
        _verify_comdat(self)

    def verify_regions(self) -> None:
        block = self.initializer.first
        if block is None or block.last is None:
            return
        if not block.last.operands:
            raise self.error("initializer region cannot return void")
        if (returned := block.last.operands[0].type) is not self.global_type:
            raise self.error(f"initializer region type '{returned}' does not match global type '{self.global_type}'")
        for op in block.ops:
            if not is_effect_free(op):
                raise op.plain_error("ops with side effects not allowed in global initializers")
        if self.value:
            raise self.error("cannot have both initializer value and region")


class AddressOf(GlobalAddress, name="llvm.mlir.addressof", traits=PURE | CONSTANT):
    """The address of a global or a function. `address_of` builds one."""

    global_name: str = prop(FLAT_SYMBOL_REF)
    out: Result = result(POINTER)
    syntax = "$global_name attr-dict `:` type($out)"

    def constant(self) -> Attribute | None:
        return self.get_attr("global_name")

    def verify_symbols(self) -> None:
        symbol = lookup(self, self.global_name)
        if not isinstance(symbol, (Global, Func)) and (symbol is None or symbol.name not in _INDIRECT_SYMBOLS):
            kinds = "'llvm.mlir.global', 'llvm.mlir.alias' or 'llvm.func' or 'llvm.mlir.ifunc'"
            raise self.error(f"must reference a global defined by {kinds}")
        if (space := getattr(symbol, "addr_space", None)) is not None and self.out.type is not PointerType(space):
            raise self.error("pointer address space must match address space of the referenced global or alias")


def address_of(symbol: Global | Func) -> AddressOf:
    """A detached op that yields the symbol's address, in its address space."""
    return AddressOf(symbol.sym_name, PointerType(symbol.addr_space if isinstance(symbol, Global) else 0))


class Comdat(Op, name="llvm.comdat", traits=SYMBOL | SYMBOL_TABLE | NO_TERMINATOR | NO_REGION_ARGUMENTS):
    """Holds the selectors by which the linker chooses among copies of a symbol."""

    sym_name: str = prop(SYMBOL_NAME)
    body: Region = region(1, 1)
    syntax = "$sym_name $body attr-dict"

    def verify_regions(self) -> None:
        for op in self.body.entry.ops:
            if not isinstance(op, ComdatSelector):
                raise op.plain_error("only comdat selector symbols can appear in a comdat region")


class ComdatSelector(Op, name="llvm.comdat_selector", traits=SYMBOL):
    """Says which copy of a symbol the linker keeps."""

    sym_name: str = prop(SYMBOL_NAME)
    comdat: str = prop(COMDAT_KIND)
    syntax = "$sym_name $comdat attr-dict"
