"""Finds ops by name, and imports a dialect when its name is first seen.

A dialect is modelled if `gpuopt.dialects` has a module of its name, or a plugin declares it.
That module may define:

- `PARTIAL = True`, if the ops, types and attributes that it lacks are to pass through;
- `verify_attribute(op, name, attr)`, which checks attributes named `dialect.x` on any op.
"""

from __future__ import annotations

import keyword
import sys
from collections.abc import Callable, Mapping
from functools import cache
from types import ModuleType
from typing import TypeVar

from gpuopt.ir.declare.declaration import OPS
from gpuopt.ir.interned import ATTRIBUTE_READERS, TYPE_READERS, Attribute
from gpuopt.ir.lazy import import_module
from gpuopt.ir.operation import Op
from gpuopt.ir.plugins import load_installed_plugins

# The dialects of mlir-opt and fir-opt 22. They need no --allow-unregistered-dialect.
_UPSTREAM = """
    acc affine amdgpu amx arith arm_neon arm_sme arm_sve async bufferization builtin cf complex cuf dlti
    emitc fir fircg func gpu hlfir index irdl linalg llvm math memref mif ml_program mpi nvgpu nvvm omp pdl
    pdl_interp ptr quant rocdl scf shape shard smt sparse_tensor spirv tensor test tosa transform ub vector
    wasmssa x86vector xegpu xevm
"""
UPSTREAM_DIALECTS = frozenset(_UPSTREAM.split())

T = TypeVar("T")
_waiting: dict[str, list[str]] = {}  # the modules of each package that `on_demand` has put off


def _module_name(dialect: str) -> str:
    return f"gpuopt.dialects.{dialect}{'_' * keyword.iskeyword(dialect)}"


@cache
def dialect_module(dialect: str, part: str = "") -> ModuleType | None:
    """Import a dialect of ours, or a part of it such as `folds`, if there is one."""
    if dialect not in UPSTREAM_DIALECTS:
        load_installed_plugins()
        return None
    if part and not hasattr(dialect_module(dialect), "__path__"):
        return None
    name = _module_name(dialect) + (part and "." + part)
    try:
        return import_module(name)
    except ModuleNotFoundError as missing:
        if missing.name != name:
            raise
        return None


def on_demand(package: str, *parts: str) -> Callable[[str], object]:
    """A `__getattr__` for a dialect's package, which imports its seldom used parts when a name is missed."""
    _waiting[package] = [f"{package}.{part}" for part in parts]

    def find(name: str) -> object:
        if name in vars(sys.modules[package])["__all__"]:
            for module in map(import_module, [f"{package}.{part}" for part in parts]):
                if hasattr(module, name):
                    setattr(sys.modules[package], name, getattr(module, name))
                    return getattr(module, name)
        raise AttributeError(f"module '{package}' has no attribute '{name}'")

    return find


def _find(table: Mapping[str, T], name: str) -> T | None:
    if name not in table:
        dialect_module(dialect := name.partition(".")[0])
        waiting = _waiting.get(_module_name(dialect))
        while waiting and name not in table:
            import_module(waiting.pop(0))
    return table.get(name)


def find_reader(sigil: str, name: str) -> Callable[..., Attribute] | None:
    """What reads the rest of the type `!name` or the attribute `#name`."""
    return _find(TYPE_READERS if sigil == "!" else ATTRIBUTE_READERS, name)


def loaded_dialect(dialect: str) -> ModuleType | None:
    return sys.modules.get(_module_name(dialect))


def find_op(name: str) -> type[Op] | None:
    return OPS.get(name) or _find(OPS, name)


def declared_dialects() -> set[str]:
    """The dialects of all that has been declared so far, by us or by plugins."""
    return {name.partition(".")[0] for name in (*OPS, *TYPE_READERS, *ATTRIBUTE_READERS)}


def is_complete(dialect: str) -> bool:
    """Whether a name in this dialect that we lack is a mistake."""
    if dialect not in UPSTREAM_DIALECTS:
        return dialect in declared_dialects()
    module = dialect_module(dialect)
    return module is not None and not getattr(module, "PARTIAL", False)
