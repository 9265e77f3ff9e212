"""A `#dlti.dl_spec` as the string of an LLVM data layout."""

from __future__ import annotations

from gpuopt.dialects import llvm
from gpuopt.dialects.dlti.attributes import DataLayoutSpec, FunctionPointerAlignment
from gpuopt.ir import (
    Attribute,
    Decline,
    DenseArrayAttr,
    DenseAttr,
    FloatType,
    IntegerAttr,
    IntegerType,
    StringAttr,
    Type,
    index,
)

_LETTERS = {
    "dlti.alloca_memory_space": "A",
    "dlti.global_memory_space": "G",
    "dlti.program_memory_space": "P",
    "dlti.stack_alignment": "S",
}
_ORDERS = {"little": "e", "big": "E"}
_MANGLINGS = "e", "l", "m", "o", "x", "w", "a"


def _of_target(key: str, value: Attribute) -> str | None:
    match key, value:
        case "dlti.endianness", StringAttr():
            return _ORDERS.get(value.value)
        case "dlti.mangling_mode", StringAttr() if value.value in _MANGLINGS:
            return "m:" + value.value
        case "dlti.legal_int_widths", DenseArrayAttr():
            return "n" + ":".join(map(str, value.values))
        case "dlti.function_pointer_alignment", FunctionPointerAlignment():
            return f"F{'n' if value.function_dependent else 'i'}{value.alignment}" if value.alignment else ""
        case _, IntegerAttr() if key in _LETTERS:
            return f"{_LETTERS[key]}{value.value}" if value.value else ""
    return None


def _of_type(type: Type, value: Attribute) -> str | None:
    if type is index:  # lowering has made it an integer
        return ""
    numbers = value.values() if isinstance(value, DenseAttr) and value.type.size <= 4 else []
    if isinstance(type, llvm.PointerType) and len(numbers) in (3, 4):
        size, abi, preferred, *given = numbers
        offset_bits = given[0] if given else size
        return f"p{type.address_space}:{size}:{abi}:{preferred}:{offset_bits}"
    if isinstance(type, (IntegerType, FloatType)) and len(numbers) in (1, 2):
        letter = "i" if isinstance(type, IntegerType) else "f"
        return ":".join(map(str, [f"{letter}{type.width}", *dict.fromkeys(numbers)]))
    return None


def layout_text(spec: Attribute) -> str:
    if not isinstance(spec, DataLayoutSpec):
        raise Decline("expected 'dlti.dl_spec' to be a #dlti.dl_spec")
    parts = []
    for entry in sorted(spec.entries, key=lambda entry: not isinstance(entry.key, StringAttr)):
        key = entry.key
        part = _of_target(key.value, entry.value) if isinstance(key, StringAttr) else _of_type(key, entry.value)
        if part is None:
            raise Decline(f"LLVM's data layout cannot hold {key.text} = {entry.value.text}")
        parts.append(part)
    return "-".join(filter(None, parts))
