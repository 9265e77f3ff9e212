"""How LLVM IR spells names, strings and types."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache

from gpuopt.dialects import llvm
from gpuopt.ir import Decline, FloatType, IntegerType, Op, Type, VectorType, quote

_BARE = re.compile(r"[-A-Za-z$._][-A-Za-z$._0-9]*").fullmatch
_FLOATS = {"f16": "half", "bf16": "bfloat", "f32": "float", "f64": "double", "f80": "x86_fp80", "f128": "fp128"}
_KEYWORDS = llvm.VoidType, llvm.TokenType, llvm.LabelType, llvm.MetadataType, llvm.PPCFP128Type, llvm.X86AMXType


@contextmanager
def located(op: Op) -> Iterator[None]:
    """Blame `op` for what is declined."""
    try:
        yield
    except Decline as reason:
        raise refusal(op, reason) from None


def refusal(op: Op, reason: Decline) -> Exception:
    return op.error(f"cannot be translated to LLVM IR: {reason}")


def words(*parts: object) -> str:
    """The parts that are there, with spaces between: `words("load", is_volatile and "volatile")`."""
    return " ".join([str(part) for part in parts if part])


def keywords(**flags: bool) -> str:
    """The names of those that are set."""
    return " ".join([name for name, is_set in flags.items() if is_set])


def listed(parts: Iterable[object]) -> str:
    return ", ".join(map(str, parts))


def global_name(name: str, sigil: str = "@") -> str:
    if not name or "\0" in name:
        raise Decline(f"LLVM has no symbol with the name {quote(name)}")
    return sigil + (name if _BARE(name) else quote(name))


def metadata_string(text: str) -> str:
    return "!" + quote(text)


def linkage_text(linkage: str) -> str:
    return "" if linkage == "external" else linkage


def address_space(space: int) -> str:
    return f"addrspace({space})" if space else ""


def struct_body(type: llvm.StructType, members: Iterable[object]) -> str:
    """The braces of a struct type or a struct constant."""
    text = words("{", listed(members), "}")
    return f"<{text}>" if type.packed else text


@cache
def type_text(type: Type) -> str:
    match type:
        case IntegerType() if type.width:
            return f"i{type.width}"
        case FloatType() if type.name in _FLOATS:
            return _FLOATS[type.name]
        case llvm.PointerType():
            return words("ptr", address_space(type.address_space))
        case VectorType() if type.rank == 1:
            return f"<{'vscale x ' if type.is_scalable else ''}{type.size} x {type_text(type.element)}>"
        case llvm.ArrayType():
            return f"[{type.size} x {type_text(type.element)}]"
        case llvm.StructType():
            return struct_body(type, map(type_text, type.members)) if type.name is None else "%" + quote(type.name)
        case llvm.FuncType():
            rest = ["..."] if type.is_variadic else []
            return f"{type_text(type.result)} ({listed([*map(type_text, type.inputs), *rest])})"
        case llvm.TargetExtType():
            return f"target({listed([quote(type.name), *map(type_text, type.types), *type.numbers])})"
    if isinstance(type, _KEYWORDS):
        return type.mnemonic.removeprefix("llvm.")
    raise Decline(f"LLVM has no type '{type}'")


def mangled(type: Type) -> str:
    """A type in the name of an overloaded intrinsic."""
    match type:
        case llvm.PointerType():
            return f"p{type.address_space}"
        case VectorType():
            return f"{'nxv' if type.is_scalable else 'v'}{type.size}{mangled(type.element)}"
        case llvm.ArrayType():
            return f"a{type.size}{mangled(type.element)}"
        case llvm.StructType():
            return f"sl_{''.join(map(mangled, type.members))}s"
    return type.name if isinstance(type, FloatType) else type_text(type)


def fastmath_text(flags: frozenset[str], type: Type) -> str:
    """LLVM takes the flags only where the `type` that is computed is made of floats."""
    while isinstance(type, (llvm.ArrayType, VectorType)):
        type = type.element
    if isinstance(type, llvm.StructType) and len(set(type.members)) == 1:
        type = llvm.scalar_of(type.members[0])
    if not flags or not llvm.is_float(type):
        return ""
    return llvm.FASTMATH.value_text(flags).replace(",", "")


# The conventions that LLVM's parser knows by name are only more readable: it takes the number of any.
_CONVENTIONS = {"ccc": "", "fastcc": "fastcc", "coldcc": "coldcc"} | {
    name + "cc": name for name in ("ptx_kernel", "ptx_device", "spir_func", "spir_kernel", "amdgpu_kernel")
}


def convention_text(name: str) -> str:
    return _CONVENTIONS.get(name, f"cc {llvm.CCONV.numbers[name]}")
