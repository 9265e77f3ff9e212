"""Makes the dialects that a module defines in irdl known, as a plugin does its own."""

from __future__ import annotations

from gpuopt.dialects.irdl.defined_ops import DefinedOp
from gpuopt.dialects.irdl.matching import BUILTIN_ATTRIBUTES, BUILTIN_TYPES, Defined
from gpuopt.dialects.irdl.ops.constraints import AnyOf, AnyOp, Base, CPredicate
from gpuopt.dialects.irdl.ops.definitions import Definition, DialectOp
from gpuopt.ir import DialectType, Op, registry
from gpuopt.ir.builtin.floats import FORMATS

_BASES: dict[str, tuple[type, ...]] = {"": (DefinedOp,), "#": (Defined,), "!": (Defined, DialectType)}


def load_dialects(module: Op) -> None:
    """The module has been verified, and must not change any more."""
    for dialect in module.find(DialectOp):
        if dialect.sym_name in registry.UPSTREAM_DIALECTS or registry.is_complete(dialect.sym_name):
            raise dialect.error(f"defines '{dialect.sym_name}', which is already the name of a dialect")
    for definition in module.find(Definition):
        # A class that is not in a module of gpuopt joins the dialect of its name.
        members = {"definition": definition, "sigil": definition.sigil, "__module__": "irdl"}
        type(definition.sym_name, _BASES[definition.sigil], members, name=definition.full_name)
    for op in module.walk():
        if isinstance(op, CPredicate):
            raise op.error("is C++, which cannot be checked in a dialect that is loaded at run time")
        if isinstance(op, AnyOf) and any(isinstance(each.op, AnyOp) for each in op.args):
            raise op.plain_error("any_of constraints are not in the correct form")
        if isinstance(op, Base) and op.base_name and not _is_known(op.base_name[0], op.base_name[1:]):
            noun = "type" if op.base_name[0] == "!" else "attribute"
            raise op.plain_error(f"no registered {noun} with name {op.base_name}")


def _is_known(sigil: str, name: str) -> bool:
    dialect, _, mnemonic = name.partition(".")
    if dialect == "builtin" and sigil == "!":
        return mnemonic in (*BUILTIN_TYPES.values(), *FORMATS)
    if dialect == "builtin":
        return mnemonic in (*BUILTIN_ATTRIBUTES.values(), "type")
    passes_through = dialect in registry.UPSTREAM_DIALECTS and not registry.is_complete(dialect)
    return passes_through or registry.find_reader(sigil, name) is not None
