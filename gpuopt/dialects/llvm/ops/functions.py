"""Functions, and the return from one."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects.llvm.attributes.enums import CCONV, FRAME_POINTER, LINKAGE, UNNAMED_ADDR, UNWIND_TABLE, VISIBILITY
from gpuopt.dialects.llvm.attributes.facts import (
    MEMORY_EFFECTS,
    TARGET_FEATURES,
    MemoryEffectsAttr,
    VecTypeHintAttr,
    VScaleRangeAttr,
)
from gpuopt.dialects.llvm.checks import verify_parameter
from gpuopt.dialects.llvm.ops.symbols import read_comdat, read_keyword, read_symbol_prefix, spaced, verify_comdat
from gpuopt.dialects.llvm.types import VALUE, FuncType, is_compatible, void
from gpuopt.interfaces.functions import SIGNATURE_KEYS, Function, Signature
from gpuopt.ir import (
    PURE,
    RETURN_LIKE,
    TERMINATOR,
    Attribute,
    IntegerAttr,
    Op,
    Parser,
    Printer,
    Region,
    StringAttr,
    SymbolRef,
    Type,
    Value,
    i32,
    optional_operand,
    prop,
    symbol_text,
)
from gpuopt.ir.properties import ARRAY, BOOL, FLAG, FLAT_SYMBOL_REF, I32, I32_ARRAY, I64, STRING, SYMBOL_REF, PropKind

FUNC_TYPE = PropKind(Type, "type attribute of LLVM function type", lambda type: isinstance(type, FuncType))
_EXCEPTION_SIDES = {"llvm.landingpad": "result", "llvm.resume": "input"}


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
        attrs["comdat"] = read_comdat(p)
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
        verify_comdat(self, self.comdat)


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
