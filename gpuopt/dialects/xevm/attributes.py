"""The xevm dialect's attributes."""

from __future__ import annotations

from itertools import product

from gpuopt.dialects.llvm.attributes.targets import DeviceTarget
from gpuopt.ir import ArrayAttr, AttributeParser, DialectAttr, DictAttr, Enum, parameter
from gpuopt.ir.declare.parameters import INTEGER, ParameterKind, attribute_of


def _enum(mnemonic: str, title: str, cases: list[str], words: str, first: int = 0) -> Enum:
    numbers = {case: number for number, case in enumerate(cases, first)}
    return Enum(numbers, name=f"xevm.{mnemonic}", title=f"::mlir::xevm::{title}", words=f"Describe {words}")


def _policies(first_level: str, others: str) -> list[str]:
    return [f"L1{l1}_L2{l2}_L3{l3}" for l1, l2, l3 in product(first_level.split(), others.split(), others.split())]


LOAD_CACHE_CONTROL = _enum(
    "load_cache_control",
    "LoadCacheControl",
    [*_policies("uc c s", "uc c"), "ir"],
    "the cache settings for load operators",
    first=1,
)
STORE_CACHE_CONTROL = _enum(
    "store_cache_control",
    "StoreCacheControl",
    [*_policies("uc wt s", "uc wb"), "L1wb_L2uc_L3uc", "L1wb_L2wb_L3uc", "L1wb_L2uc_L3wb"],
    "the cache settings for store operators",
    first=1,
)
MEMORY_SCOPE = _enum(
    "mem_scope", "MemScope", ["lane", "subgroup", "workgroup", "cluster", "device", "system"], "memory scopes"
)
ADDRESS_SPACE = _enum(
    "addr_space", "AddrSpace", ["private", "global", "constant", "shared", "generic"], "address spaces"
)
_ELEMENTS = "bf16", "f16", "s8", "u8", "s4", "u4", "tf32", "f32", "s32"


def _read_element(p: AttributeParser) -> str:
    if p.token not in _ELEMENTS:
        raise p.error(f"expected one of [{', '.join(_ELEMENTS)}] for XeVM element type, got: {p.token}")
    return p.advance()


_ELEMENT = ParameterKind(_read_element, str)


class MMAShape(DialectAttr, name="xevm.mma_shape"):
    """An `m` by `k` matrix times a `k` by `n` one."""

    m: int = parameter(INTEGER)
    n: int = parameter(INTEGER)
    k: int = parameter(INTEGER)
    syntax = "`<` struct($m, $n, $k) `>`"


class MMATypes(DialectAttr, name="xevm.mma_types"):
    """The elements of `d = a @ b + c`."""

    d: str = parameter(_ELEMENT)
    a: str = parameter(_ELEMENT)
    b: str = parameter(_ELEMENT)
    c: str | None = parameter(_ELEMENT, default=None)
    syntax = "`<` struct($d, $a, $b, $c) `>`"


class TargetAttr(DeviceTarget, name="xevm.target"):
    triple: str = "spirv64-unknown-unknown"
    chip: str = "bmg"
    flags: DictAttr | None = parameter(attribute_of(DictAttr), default=None)
    link: ArrayAttr | None = parameter(attribute_of(ArrayAttr), default=None, key="linkFiles")
    syntax = "(`<` struct($opt_level, $triple, $chip, $flags, $link)^ `>`)?"
