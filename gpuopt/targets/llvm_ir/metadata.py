"""The attributes that become metadata after an instruction, such as `, !tbaa !3`."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import Any

from gpuopt.dialects import llvm
from gpuopt.dialects.llvm.attributes import aliasing
from gpuopt.ir import ArrayAttr, Attribute, Decline, Op, StringAttr, hint
from gpuopt.ir.declare.declaration import Declaration
from gpuopt.targets.llvm_ir.known import check_attributes
from gpuopt.targets.llvm_ir.loops import access_group, loop_node
from gpuopt.targets.llvm_ir.module import ModuleWriter
from gpuopt.targets.llvm_ir.spelling import metadata_string

_ACCESSES = llvm.Load, llvm.Store, llvm.AtomicRMW, llvm.AtomicCmpXchg, llvm.Fence, llvm.Call, llvm.BlockWrite


def _strings(*texts: str | None) -> list[str]:
    return [metadata_string(text) for text in texts if text is not None]


def node_of(attr: Attribute, module: ModuleWriter) -> str:
    """Of an attribute about aliasing. One that many others hold is gone through once."""
    if attr not in module.nodes_of_attributes:
        module.nodes_of_attributes[attr] = _new_node(attr, module)
    return module.nodes_of_attributes[attr]


def _new_node(attr: Attribute, module: ModuleWriter) -> str:
    match attr:
        case aliasing.AliasScopeAttr() | aliasing.AliasScopeDomainAttr():
            rest = [node_of(attr.domain, module)] if isinstance(attr, aliasing.AliasScopeAttr) else []
            rest += _strings(attr.description)
            if isinstance(attr.id, StringAttr):
                return module.metadata(*_strings(attr.id.value), *rest)
            return module.nodes.with_itself(attr, *rest)
        case aliasing.TBAARootAttr():
            return module.nodes.with_itself(attr) if attr.id is None else module.metadata(*_strings(attr.id))
        case aliasing.TBAATypeDescriptorAttr():
            members = [f"{node_of(member.type_desc, module)}, i64 {member.offset}" for member in attr.members]
            return module.metadata(*_strings(attr.id), *members)
        case aliasing.TBAATagAttr():
            types = node_of(attr.base_type, module), node_of(attr.access_type, module)
            return module.metadata(*types, f"i64 {attr.offset}", *(["i64 1"] if attr.constant else []))
        case aliasing.MMRATagAttr():
            return module.metadata(*_strings(attr.prefix, attr.suffix))
    return access_group(attr, module)


def _scopes(attr: ArrayAttr, module: ModuleWriter) -> str:
    return module.metadata(*[node_of(each, module) for each in attr.items]) if attr.items else ""


def _one_or_list(attr: ArrayAttr, module: ModuleWriter) -> str:
    return node_of(attr.items[0], module) if len(attr.items) == 1 else _scopes(attr, module)


def _relaxations(attr: Attribute, module: ModuleWriter) -> str:
    tags = attr if isinstance(attr, ArrayAttr) else ArrayAttr((attr,))
    if not all(isinstance(tag, aliasing.MMRATagAttr) for tag in tags.items):
        raise Decline("its 'llvm.mmra' is malformed")
    return _one_or_list(tags, module)


def _mark(attr: Attribute, module: ModuleWriter) -> str:
    return module.metadata()


# For an attribute: the name of its metadata, and what makes the node.
_Row = tuple[str, Callable[[Any, ModuleWriter], str]]
_PROPERTIES: dict[str, _Row] = {
    "alias_scopes": ("alias.scope", _scopes),
    "noalias_scopes": ("noalias", _scopes),
    "access_groups": ("llvm.access.group", _one_or_list),
    "loop_annotation": ("llvm.loop", loop_node),
    "tbaa": ("tbaa", _one_or_list),
    "nontemporal": ("nontemporal", lambda attr, module: module.metadata("i32 1")),
    "invariant": ("invariant.load", _mark),
    "invariantGroup": ("invariant.group", _mark),
    "dereferenceable": ("dereferenceable", lambda attr, module: module.metadata(f"i64 {attr.bytes}")),
}
_DISCARDABLE: dict[str, _Row] = {
    "llvm.mmra": ("mmra", _relaxations),
    **{
        f"rocdl.{key}": ("amdgpu." + key.replace("_", "."), _mark)
        for key in ("ignore_denormal_mode", "last_use", "no_fine_grained_memory", "no_remote_memory")
    },
}


@cache
def _rows(declaration: Declaration, is_access: bool) -> dict[str, _Row]:
    rows = {key: _PROPERTIES[key] for key in declaration.keys if key in _PROPERTIES}
    return rows | _DISCARDABLE if is_access else rows


def attachments(op: Op, module: ModuleWriter) -> str:
    """What follows the instruction of `op`. Declines if the op has an attribute that nothing translates."""
    rows, text = _rows(op.declaration, isinstance(op, _ACCESSES)), ""
    check_attributes(op, rows)
    for key, (name, make) in rows.items():
        if (attr := op.get_attr(key)) is None:
            continue
        if key == "tbaa" and len(attr.sub_elements) > 1:  # without any, LLVM assumes the worst
            hint(op.loc, "its TBAA tags are left out, since LLVM takes only one for an instruction")
            continue
        node = make(attr, module)
        suffix = "_or_null" if getattr(attr, "may_be_null", False) else ""
        text += f", !{name}{suffix} {node}" if node else ""
    return text
