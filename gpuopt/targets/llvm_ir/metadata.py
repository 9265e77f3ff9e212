"""The attributes that become metadata after an instruction, such as `, !tbaa !3`."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

from gpuopt.dialects import llvm
from gpuopt.ir import ArrayAttr, Attribute, Decline, Op
from gpuopt.ir.builtin.attributes import OpaqueAttr
from gpuopt.ir.declare.declaration import Declaration
from gpuopt.targets.llvm_ir.known import check_attributes
from gpuopt.targets.llvm_ir.module import ModuleWriter

# The llvm dialect keeps these attributes as text. Here each is taken as its parts, by their keys or positions.
_Parts = dict[str | int, Any]
_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"|distinct\[\d+\]<>|[<>{}]|\w+ *=|\b(?:\d+|true|false|tbaa_root(?!\s*<))\b')
_NAMELESS_ROOT = "tbaa_root"  # the one attribute here that has no brackets
_ACCESSES = llvm.Load, llvm.Store, llvm.AtomicRMW, llvm.AtomicCmpXchg, llvm.Fence, llvm.Call, llvm.BlockWrite


def _tokens(attr: OpaqueAttr) -> Iterator[str | Attribute]:
    for piece in attr.pieces:
        yield from _TOKEN.findall(piece) if isinstance(piece, str) else [piece]


def _group(tokens: Iterator[str | Attribute]) -> _Parts:
    """Up to the closing bracket."""
    parts: _Parts = {}
    key = None
    for token in tokens:
        if token in (">", "}"):
            break
        if isinstance(token, str) and token.endswith("="):
            key = token.rstrip("= ")
            continue
        parts[key or len(parts)] = _group(tokens) if token in ("<", "{") else token
        key = None
    return parts


class _Nodes:
    """Makes the nodes of one module. An attribute that many others name by its alias is gone through once."""

    def __init__(self, module: ModuleWriter) -> None:
        self.module = module

    def of(self, given: Any, make: Callable[[_Parts], str]) -> str:
        if given == _NAMELESS_ROOT or getattr(given, "pieces", None) == (_NAMELESS_ROOT,):
            return self.module.distinct_metadata(_NAMELESS_ROOT)
        if not isinstance(given, OpaqueAttr):
            return make(given)
        known = self.module.nodes_of_attributes
        if given not in known:
            known[given] = make(_group(_tokens(given))[0])
        return known[given]

    def scope(self, parts: _Parts) -> str:
        """An alias scope, or the domain of one."""
        rest = [self.of(parts["domain"], self.scope)] if "domain" in parts else []
        rest += ["!" + parts["description"]] if "description" in parts else []
        if parts["id"].startswith('"'):
            return self.module.metadata("!" + parts["id"], *rest)
        return self.module.distinct_metadata(parts["id"], *rest)

    def type(self, parts: _Parts) -> str:
        """A TBAA type, or the root of all."""
        items = ["!" + parts["id"]] if "id" in parts else []
        for member in parts.get("members", {}).values():
            items += self.of(member[0], self.type), f"i64 {member[1]}"
        return self.module.metadata(*items)

    def access(self, parts: _Parts) -> str:
        types = [self.of(parts[key], self.type) for key in ("base_type", "access_type")]
        constant = ["i64 1"] if parts.get("constant") == "true" else []
        return self.module.metadata(*types, f"i64 {parts['offset']}", *constant)

    def tag(self, parts: _Parts) -> str:
        return self.module.metadata("!" + parts[0], "!" + parts[1])


def _scopes(attr: ArrayAttr, nodes: _Nodes) -> str:
    return nodes.module.metadata(*[nodes.of(each, nodes.scope) for each in attr.items]) if attr.items else ""


def _access_tag(attr: ArrayAttr, nodes: _Nodes) -> str:
    if len(attr.items) > 1:
        raise Decline("LLVM takes one TBAA tag for an instruction")
    return nodes.of(attr.items[0], nodes.access) if attr.items else ""


def _relaxations(attr: Attribute, nodes: _Nodes) -> str:
    tags = [nodes.of(each, nodes.tag) for each in (attr.items if isinstance(attr, ArrayAttr) else [attr])]
    return nodes.module.metadata(*tags) if len(tags) > 1 else "".join(tags)


def _mark(attr: Attribute, nodes: _Nodes) -> str:
    return nodes.module.metadata()


# For an attribute: the name of its metadata, and what makes the node.
_Row = tuple[str, Callable[[Any, _Nodes], str]]
_PROPERTIES: dict[str, _Row] = {
    "alias_scopes": ("alias.scope", _scopes),
    "noalias_scopes": ("noalias", _scopes),
    "tbaa": ("tbaa", _access_tag),
    "nontemporal": ("nontemporal", lambda attr, nodes: nodes.module.metadata("i32 1")),
    "invariant": ("invariant.load", _mark),
    "invariantGroup": ("invariant.group", _mark),
    "dereferenceable": ("dereferenceable", lambda attr, nodes: nodes.module.metadata(f"i64 {attr.bytes}")),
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
        try:
            node = make(attr, _Nodes(module))
        except (LookupError, TypeError, AttributeError):  # the verifier does not look into what is kept as text
            raise Decline(f"its '{key}' is malformed") from None
        suffix = "_or_null" if getattr(attr, "may_be_null", False) else ""
        text += f", !{name}{suffix} {node}" if node else ""
    return text
