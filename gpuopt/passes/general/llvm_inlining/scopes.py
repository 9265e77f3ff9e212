"""What inlining does to the llvm dialect's alias scopes and access groups."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.analysis.aliases import Aliases
from gpuopt.dialects import llvm
from gpuopt.dialects.llvm.attributes.aliasing import AliasScopeAttr, AliasScopeDomainAttr
from gpuopt.dialects.llvm.ops.front_end_intrinsics import NoAliasScopeDecl
from gpuopt.interfaces.calls import CallLike, parameters_of
from gpuopt.interfaces.functions import Function
from gpuopt.interfaces.memory import buffer_of
from gpuopt.ir import CONSTANT, UNIT, ArrayAttr, Attribute, Builder, Op, Value
from gpuopt.ir.builtin.attributes import DistinctAttr
from gpuopt.ir.lazy import Memo

_SCOPES = "alias_scopes", "noalias_scopes"


def adapt_scopes(call: CallLike, copy: Function) -> None:
    """Each inlined copy gets scopes of its own, and one for each `noalias` parameter, and inherits the call's."""
    ops = copy.body.walk()
    accesses = [op for op in ops if "alias_scopes" in op.declaration.property_names]
    renewed: Memo[Attribute, Attribute] = Memo(lambda attr: _renewed(attr, renewed))
    for op in ops:
        for name in (*_SCOPES, "scope") if op.dialect == "llvm" else ():
            if (attr := op.get_attr(name)) is not None and isinstance(attr, (ArrayAttr, AliasScopeAttr)):
                op.set_attr(name, renewed[attr])
    _scope_parameters(call, copy, accesses)
    for name in *_SCOPES, "access_groups":
        if isinstance(inherited := call.get_attr(name), ArrayAttr):
            for op in accesses:
                _extend(op, name, inherited.items)


def _distinct() -> DistinctAttr:
    return DistinctAttr(UNIT, object())


def _renewed(attr: Attribute, renewed: Memo[Attribute, Attribute]) -> Attribute:
    if isinstance(attr, AliasScopeDomainAttr):
        return attr.replace(id=_distinct())
    if isinstance(attr, AliasScopeAttr):
        return attr.replace(id=_distinct(), domain=renewed[attr.domain])
    return attr.with_sub_elements(renewed.__getitem__)


def _extend(op: Op, name: str, more: Sequence[Attribute]) -> None:
    if more:
        old = op.get_attr(name)
        op.set_attr(name, ArrayAttr((*(old.items if isinstance(old, ArrayAttr) else ()), *more)))


def _scope_parameters(call: CallLike, copy: Function, accesses: Sequence[Op]) -> None:
    domain, aliases = AliasScopeDomainAttr(_distinct(), copy.sym_name), Aliases()
    restricted = [each for each in parameters_of(copy) if "llvm.noalias" in copy.attrs_of_argument(each.index)]
    scopes: dict[Value | Op | None, AliasScopeAttr] = {each: AliasScopeAttr(_distinct(), domain) for each in restricted}
    for scope in scopes.values():
        Builder(call.loc).move_before(call).insert(NoAliasScopeDecl(scope))
    for op in accesses if scopes else ():
        stored = op.operands[:1] if isinstance(op, llvm.Store) else []
        pointers = [value for value in op.operands[len(stored) :] if isinstance(value.type, llvm.PointerType)]
        buffers = [each for each in map(buffer_of, pointers) if not (each.op and each.op.traits & CONSTANT)]
        origins = [origin for buffer in buffers for origin in aliases.origins(buffer)]
        if any([origin.kind not in ("parameter", "allocated", "global") for origin in origins]):
            continue
        sources = {origin.source for origin in origins}
        is_call = isinstance(op, CallLike)
        # A call can also reach a parameter whose address the function has let out.
        apart = [each for each in restricted if each not in sources and not (is_call and aliases.escapes(each))]
        _extend(op, "noalias_scopes", [scopes[each] for each in apart])
        if not is_call and len(buffers) == len(pointers) and sources <= scopes.keys():
            _extend(op, "alias_scopes", [scope for each, scope in scopes.items() if each in sources])
