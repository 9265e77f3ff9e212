"""The checks on discardable attributes that are called `dlti.x`."""

from __future__ import annotations

from gpuopt.dialects.dlti.attributes import DataLayoutEntry, DataLayoutSpec, Map, TargetSystemSpec
from gpuopt.ir import (
    Attribute,
    DenseAttr,
    DialectType,
    FloatType,
    IntegerAttr,
    IntegerType,
    Op,
    OpaqueType,
    StringAttr,
    i64,
    index,
)
from gpuopt.ir.registry import UPSTREAM_DIALECTS

_MODULES = "builtin.module", "gpu.module"
_KINDS = {kind.mnemonic: kind for kind in (DataLayoutSpec, TargetSystemSpec, Map)}


def verify_attribute(op: Op, name: str, attr: Attribute) -> None:
    if name not in _KINDS:
        raise op.plain_error(f"attribute '{name}' not supported by dialect")
    if not isinstance(attr, _KINDS[name]):
        raise op.plain_error(f"'{name}' is expected to be a #{name} attribute")
    if isinstance(attr, DataLayoutSpec) and op.name in _MODULES:
        _verify_layout(op, attr)


_LAYOUT_NAMES = {
    *[f"{kind}_memory_space" for kind in ("default", "alloca", "program", "global")],
    "endianness", "stack_alignment", "function_pointer_alignment", "legal_int_widths", "mangling_mode",
}  # fmt: skip


def _alignment_fault(entry: DataLayoutEntry) -> str | None:
    value, where = entry.value, f"data layout entry {entry}"
    if not isinstance(value, DenseAttr) or value.type.element is not i64:
        return f"expected a dense i64 elements attribute in the {where}"
    if value.type.size not in (1, 2):
        return f"expected 1 or 2 elements in the {where}"
    bits = [each % 2**64 for each in value.values()]
    if bits[-1] < bits[0]:
        return f"preferred alignment is expected to be greater than or equal to the abi alignment in {where}"
    return None


def _layout_fault(entry: DataLayoutEntry) -> str | None:
    key, value = entry.key, entry.value
    if isinstance(key, StringAttr):
        dialect, _, name = key.value.partition(".")
        if key.value == "dlti.endianness" and value not in (StringAttr("big"), StringAttr("little")):
            return "'dlti.endianness' data layout entry is expected to be either 'big' or 'little'"
        is_unknown = dialect == "dlti" and name not in _LAYOUT_NAMES
        return f"unknown data layout entry name: {key.value}" if is_unknown else None
    if key is index:
        is_width = isinstance(value, IntegerAttr)
        return None if is_width else "expected integer attribute in the data layout entry for 'index'"
    if isinstance(key, (IntegerType, FloatType)):
        return _alignment_fault(entry)
    if not isinstance(key, DialectType):
        is_foreign = isinstance(key, OpaqueType) and key.dialect in UPSTREAM_DIALECTS
        return None if is_foreign else "unexpected data layout for a built-in type"
    if key.mnemonic == "llvm.ptr" and not (isinstance(value, DenseAttr) and value.type.size in (3, 4)):
        return f"expected layout attribute for '{key}' to be a dense integer elements attribute with 3 or 4 elements"
    return None if key.mnemonic.startswith("llvm.") else "data layout specified for a type that does not support it"


def _verify_layout(module: Op, layout: DataLayoutSpec) -> None:
    for entry in layout.entries:
        if fault := _layout_fault(entry):
            raise module.plain_error(fault)
    for outer in module.ancestors():
        given = outer.get_attr("dlti.dl_spec")
        if not isinstance(given, DataLayoutSpec) or outer.name not in _MODULES:
            continue
        for entry in given.entries:
            if isinstance(entry.key, StringAttr) and layout.get(entry.key.value) not in (None, entry.value):
                error = module.plain_error("data layout does not combine with layouts of enclosing ops")
                raise error.note(outer.loc, "enclosing op with data layout")
