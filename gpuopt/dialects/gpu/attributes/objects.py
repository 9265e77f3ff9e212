"""The attributes that hold compiled kernels, and that choose among them."""

from __future__ import annotations

from typing import Any

from gpuopt.ir import (
    ArrayAttr,
    Attribute,
    AttributeParser,
    DialectAttr,
    DictAttr,
    IntegerAttr,
    OpaqueAttr,
    Type,
    parameter,
)
from gpuopt.ir.declare.parameters import ATTRIBUTE, STRING, TYPE, ParameterKind, attribute_of, list_of
from gpuopt.ir.properties import PropKind
from gpuopt.ir.strings import to_bytes

FORMATS = "offload", "assembly", "bin", "fatbin"
_TARGETS = "nvvm.target", "rocdl.target", "spirv.target_env", "xevm.target"


def is_target(attr: Attribute) -> bool:
    """Whether device code can be compiled for `attr`. Its dialect need not be one that we model."""
    if isinstance(attr, OpaqueAttr):
        name = str(attr.pieces[0]).partition("<")[0]
        return f"{attr.dialect}.{name}" in _TARGETS
    return isinstance(attr, DialectAttr) and attr.mnemonic in _TARGETS


class KernelMetadata(DialectAttr, name="gpu.kernel_metadata"):
    name: str = parameter(STRING)
    function_type: Type = parameter(TYPE)
    arg_attrs: ArrayAttr | None = parameter(attribute_of(ArrayAttr), default=None)
    metadata: DictAttr | None = parameter(attribute_of(DictAttr), default=None)
    syntax = "`<` $name `,` $function_type (`,` struct($arg_attrs, $metadata)^)? `>`"

    def fault(self) -> str | None:
        if not self.name:
            return "the kernel name can't be empty"
        if self.arg_attrs and not all(isinstance(each, DictAttr) for each in self.arg_attrs.items):
            return "all attributes in the array must be a dictionary attribute"
        return None


_KERNEL = ParameterKind(attribute_of(KernelMetadata).read, ATTRIBUTE.spell)  # printed with its name


class KernelTable(DialectAttr, name="gpu.kernel_table"):
    kernels: tuple[KernelMetadata, ...] = parameter(list_of(_KERNEL, "[]"), default=())  # sorted by name
    syntax = "`<` ($kernels^)? `>`"

    @classmethod
    def canonical(cls, fields: tuple[Any, ...]) -> tuple[Any, ...]:
        return (tuple(sorted(fields[0], key=lambda kernel: to_bytes(kernel.name))),)

    def fault(self) -> str | None:
        names = {kernel.name for kernel in self.kernels}
        return "expected all kernels to be uniquely named" if len(names) < len(self.kernels) else None


def _read_format(p: AttributeParser) -> str:
    if not p.at_keyword():
        return "fatbin"
    if p.token not in FORMATS:
        raise p.error("expected keyword for GPU object format")
    format = p.advance()
    p.expect("=")
    return format


_FORMAT = ParameterKind(_read_format, lambda format: "" if format == "fatbin" else f"{format} = ")


class Object(DialectAttr, name="gpu.object"):
    """A module compiled for one target. `format` is one of `FORMATS`."""

    target: Attribute = parameter(ATTRIBUTE)
    format: str = parameter(_FORMAT)
    object: str = parameter(STRING)
    properties: DictAttr | None = parameter(attribute_of(DictAttr), default=None)
    kernels: KernelTable | None = parameter(attribute_of(KernelTable), default=None)
    syntax = (
        "`<` $target `,` (`properties` `=` $properties^ `,`)? (`kernels` `=` $kernels^ `,`)? $format `` $object `>`"
    )

    def fault(self) -> str | None:
        if not is_target(self.target):
            return "the target attribute must implement or promise the `gpu::TargetAttrInterface`"
        return None


class SelectObject(DialectAttr, name="gpu.select_object"):
    """Embeds one of a binary's objects, given by its position or its target; by default the first."""

    target: Attribute | None = parameter(ATTRIBUTE, default=None)
    syntax = "(`<` $target^ `>`)?"

    def fault(self) -> str | None:
        if isinstance(self.target, IntegerAttr):
            return "the object index must be positive" if self.target.signed < 0 else None
        if self.target and not is_target(self.target):
            return "the target attribute must be a GPU Target attribute"
        return None


OFFLOADING_HANDLER = PropKind(
    Attribute,
    "any attribute with the `OffloadingTranslationAttrTrait` trait.",
    lambda attr: isinstance(attr, SelectObject),
)
