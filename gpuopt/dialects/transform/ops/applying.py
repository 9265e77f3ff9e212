"""The ops that apply patterns, conversions and passes to what is in their targets."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects.transform.attributes import ParamOperand
from gpuopt.dialects.transform.interfaces import (
    HOLDS_A_LIST,
    ConversionSet,
    InPlace,
    PatternSet,
    Replacing,
    TypeConversion,
    listed_in,
    verify_children,
)
from gpuopt.dialects.transform.syntax import SIGNATURE
from gpuopt.dialects.transform.types import PARAMS
from gpuopt.ir import (
    ArrayAttr,
    Attribute,
    DictAttr,
    Directive,
    IntegerAttr,
    Op,
    Parser,
    Printer,
    Region,
    StringAttr,
    Use,
    Value,
    i64,
    operands,
    prop,
    region,
    regions,
)
from gpuopt.ir.builtin.attributes import NO_ATTRS
from gpuopt.ir.properties import DICTIONARY, FLAG, I64, STRING, STRING_LIST


class Apply(InPlace):
    """The base of the ops that are written `to %target`."""

    syntax = "`to` $target attr-dict `:` type($target)"


class ApplyCSE(Apply, name="transform.apply_cse"):
    """Merges the equal ops in each target."""


class ApplyDCE(Apply, name="transform.apply_dce"):
    """Erases the dead ops in each target."""


class ApplyLICM(Apply, name="transform.apply_licm"):
    """Moves the invariant ops out of each target, a loop."""


class Verify(InPlace, name="transform.verify"):
    """Fails for good if a target is not valid."""

    modifies = False


class ApplyPatterns(InPlace, name="transform.apply_patterns", traits=HOLDS_A_LIST):
    """Applies greedily the patterns that its region lists."""

    patterns: Region = region(0, 1)
    apply_cse: bool = prop(FLAG)
    max_iterations: int = prop(I64, default=-1)
    max_num_rewrites: int = prop(I64, default=-1)
    syntax = "`to` $target $patterns attr-dict `:` type($target)"

    def verify(self) -> None:
        expected = "children ops to implement PatternDescriptorOpInterface"
        verify_children(self, listed_in(self.patterns), PatternSet, expected)


class Canonicalization(PatternSet, name="transform.apply_patterns.canonicalization"):
    """The patterns of `-canonicalize`."""


class ApplyConversionPatterns(InPlace, name="transform.apply_conversion_patterns", traits=HOLDS_A_LIST):
    """Converts the ops that are not legal, by the rules that its region lists."""

    patterns: Region = region(0, 1)
    converters: Sequence[Region] = regions(0, 1)
    legal_ops: Sequence[str] | None = prop(STRING_LIST, optional=True)
    illegal_ops: Sequence[str] | None = prop(STRING_LIST, optional=True)
    legal_dialects: Sequence[str] | None = prop(STRING_LIST, optional=True)
    illegal_dialects: Sequence[str] | None = prop(STRING_LIST, optional=True)
    partial_conversion: bool = prop(FLAG)
    preserve_handles: bool = prop(FLAG)
    syntax = "`to` $target $patterns (`with` `type_converter` $converters^)? attr-dict `:` type($target)"

    def consumed(self) -> Sequence[int]:
        return () if self.preserve_handles else (0,)

    def verify(self) -> None:
        if len(self.converters) > 1:
            raise self.error("expected 1 or 2 regions")
        sets, converters = listed_in(self.patterns), listed_in(*self.converters)
        expected = "pattern children ops to implement ConversionPatternDescriptorOpInterface"
        verify_children(self, sets, ConversionSet, expected)
        if self.converters and len(converters) != 1:
            raise self.error("expected exactly one op in default type converter region")
        expected = "default converter child op to implement TypeConverterBuilderOpInterface"
        verify_children(self, converters, TypeConversion, expected)
        if any(isinstance(each, TypeConversion) and not each.makes_llvm_types for each in converters):
            for each in sets:
                if isinstance(each, ConversionSet) and each.needs_llvm_types:
                    raise each.error("expected LLVMTypeConverter")


def _parse_options(p: Parser) -> tuple[DictAttr, list[Use]]:
    uses: list[Use] = []
    options: dict[str, Attribute] = {}

    def value(p: Parser) -> Attribute:
        if p.token == "[":
            return ArrayAttr(tuple(p.delimited("[", lambda: p.nested(value), "]", " in options dictionary")))
        if p.kind == "PERCENT_ID":
            uses.append(p.operand())
            return ParamOperand(IntegerAttr(len(uses) - 1, i64))
        if not p.at_attribute():
            raise p.error("expected a valid attribute or operand as value associated to key")
        if isinstance(attr := p.attribute(), ParamOperand):
            reserved = "is a marker reserved for indicating a value will be passed via params"
            raise p.error(f"the param_operand attribute {reserved} and is only used in the generic print format")
        return attr

    def entry() -> None:
        start = p.pos
        if p.kind != "STRING" and not p.at_keyword():
            raise p.error("expected key to either be an identifier or a string")
        key = p.string() if p.kind == "STRING" else p.keyword()
        if not p.accept("="):
            raise p.error("expected '=' after key in key-value pair")
        if key in options:
            raise p.error("duplicate keys found in options dictionary", start)
        options[key] = value(p)

    p.delimited("{", entry, "}", " in options dictionary")
    return DictAttr.of(options), uses


def _print_options(p: Printer, op: Op, options: DictAttr, params: Sequence[Value]) -> None:
    def text(value: Attribute) -> str:
        if isinstance(value, ParamOperand):
            return p.name(params[value.number])
        return f"[{', '.join(map(text, value.items))}]" if isinstance(value, ArrayAttr) else value.text

    p.write("{" + ", ".join([f"{StringAttr(key).text} = {text(value)}" for key, value in options.items]) + "}")


def _param_numbers(value: Attribute) -> list[int]:
    if isinstance(value, ArrayAttr):
        return [number for item in value.items for number in _param_numbers(item)]
    return [value.number] if isinstance(value, ParamOperand) else []


class ApplyRegisteredPass(Replacing, name="transform.apply_registered_pass"):
    """Runs a pass on each target. Its options may come from parameters."""

    pass_name: str = prop(STRING)
    options: DictAttr = prop(DICTIONARY, default=NO_ATTRS)
    dynamic_options: Sequence[Value] = operands(PARAMS)
    syntax = f"""$pass_name (`with` `options` `=`
        {Directive(_parse_options, _print_options)}($options, $dynamic_options)^)? `to` $target {SIGNATURE}"""

    def verify(self) -> None:
        count, seen = len(self.dynamic_options), set()
        for number in [number for _, value in self.options.items for number in _param_numbers(value)]:
            if not 0 <= number < count:
                bounds = f"is out of bounds for the number of dynamic options: {count}"
                raise self.error(f"dynamic option index {number} {bounds}")
            if number in seen:
                raise self.error(f"dynamic option index {number} is already used in options")
            seen.add(number)
        if len(seen) != count:
            raise self.error("a param operand does not have a corresponding param_operand attr in the options dict")
