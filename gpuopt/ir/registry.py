"""Finds dialects, ops, types and attributes by name. The answer never depends on what has been imported so far."""

from __future__ import annotations

import keyword
from collections.abc import Callable
from functools import cache
from typing import Any, ClassVar

from gpuopt.ir.declare.dialect import Declared, Dialect
from gpuopt.ir.declare.enums import Enum
from gpuopt.ir.declare.extensions import EXTENSIONS
from gpuopt.ir.declare.op import prop
from gpuopt.ir.interned import Attribute
from gpuopt.ir.lazy import import_module
from gpuopt.ir.operation import Op
from gpuopt.ir.plugins import load_installed_plugins
from gpuopt.ir.properties import ANY_ATTR
from gpuopt.ir.traits import UNREGISTERED

# Each has a package in `gpuopt.dialects`, with its `DIALECT`.
_MODELLED = """
    acc affine amdgpu amx arith async bufferization builtin cf complex cuf dlti fir func gpu hlfir index irdl linalg
    llvm math memref ml_program nvgpu nvvm omp pdl pdl_interp rocdl scf shape shard smt spirv tensor tosa transform ub
    vector xegpu xevm
"""
# The other dialects of mlir-opt and fir-opt 22. They too need no --allow-unregistered-dialect.
_PASSED_THROUGH = """
    arm_neon arm_sme arm_sve emitc fircg mif mpi ptr quant sparse_tensor test wasmssa x86vector
"""
OUR_DIALECTS = frozenset(_MODELLED.split())
UPSTREAM_DIALECTS = OUR_DIALECTS | frozenset(_PASSED_THROUGH.split())


@cache
def find_dialect(name: str) -> Dialect | None:
    """One of gpuopt's own."""
    if name not in OUR_DIALECTS:
        return None
    package = f"{name}_" if keyword.iskeyword(name) else name
    found: Dialect = import_module(f"gpuopt.dialects.{package}").DIALECT
    return found


def _extensions(dialect: str) -> dict[str, Declared]:
    load_installed_plugins()
    return EXTENSIONS.get(dialect, {})


def _find(sigil: str, name: str) -> Any:
    prefix = name.partition(".")[0]
    dialect = find_dialect(prefix)
    return (dialect and dialect.find(sigil + name)) or _extensions(prefix).get(sigil + name)


def find_op(name: str) -> type[Op] | None:
    found: type[Op] | None = _find("", name)
    return found


def find_reader(sigil: str, name: str) -> Callable[..., Attribute] | None:
    """What reads the rest of the type `!name` or the attribute `#name`."""
    found = _find(sigil, name)
    return found and (found.parse_body if isinstance(found, Enum) else found.parse)


def declarations_of(dialect: str) -> dict[str, Declared]:
    """Its ops by name, and its types and attributes by `!` or `#` and theirs."""
    ours = find_dialect(dialect)
    return {**_extensions(dialect), **(ours.declarations() if ours else {})}


def op_names(dialect: str) -> list[str]:
    return [key for key in declarations_of(dialect) if key[0] not in "!#"]


def dialect_names() -> list[str]:
    """Ours, and those of all plugins."""
    load_installed_plugins()
    return sorted(OUR_DIALECTS | EXTENSIONS.keys())


def is_complete(dialect: str) -> bool:
    """Whether a name in this dialect that we lack is a mistake."""
    if dialect not in UPSTREAM_DIALECTS:
        return bool(_extensions(dialect))
    ours = find_dialect(dialect)
    return ours is not None and not ours.is_partial


class UnregisteredOp(Op, traits=UNREGISTERED):
    """An op that we do not model. Each name has a subclass, from `unregistered_op`."""

    # The key of the whole `<...>` attribute. No other attribute can have an empty name.
    PROPERTIES: ClassVar[str] = ""

    opaque_properties: Attribute | None = prop(ANY_ATTR, PROPERTIES, optional=True)


@cache
def unregistered_op(name: str) -> type[Op]:
    return type("UnregisteredOp", (UnregisteredOp,), {"name": name})
