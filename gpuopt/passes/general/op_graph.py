"""Draws the IR as a graph, in Graphviz's language."""

from __future__ import annotations

import re
import sys
from itertools import pairwise
from typing import NamedTuple

from gpuopt.ir import ArrayAttr, Attribute, Block, ElementsAttr, Op, Value, quote, types_text
from gpuopt.printer import print_op

_MAX_ELEMENTS = 16


def view_op_graph(
    root: Op,
    *,
    max_label_len: int = 20,
    print_attrs: bool = True,
    print_control_flow_edges: bool = False,
    print_data_flow_edges: bool = True,
    print_result_types: bool = True,
) -> None:
    """Write on standard error a Graphviz graph, with a node for each op and an edge for each use.

        gpuopt -view-op-graph in.mlir 2>&1 >/dev/null | dot -Tsvg >graph.svg

    max-label-len: how many characters to show of an attribute or a type.
    print-attrs: show the attributes.
    print-control-flow-edges: draw a dashed edge from each op to the next.
    print-data-flow-edges: draw an edge from each value to each of its users.
    print-result-types: show the types.
    """
    print_op(root)  # which names the values
    graph = _Graph(root, max_label_len, print_attrs, print_result_types)
    graph.draw_op(root, "  ")
    edges = graph.order_edges() if print_control_flow_edges else []
    if print_data_flow_edges:
        edges += graph.use_edges()
    sys.stderr.write("\n".join(["digraph G {", "  compound = true;", *graph.lines, *edges, "}\n"]))


class _Node(NamedTuple):
    name: str
    cluster: str | None = None  # that it stands for, since an edge cannot end at one


def _escaped(text: str) -> str:
    return re.sub(r'[{|<}>\n"]', r"\\\g<0>", text)


def _port(value: Value) -> str:
    return value.name.lstrip("%").replace("#", "_")


class _Graph:
    def __init__(self, root: Op, max_length: int, with_attrs: bool, with_types: bool) -> None:
        self.max_length, self.with_attrs, self.with_types = max_length, with_attrs, with_types
        self.lines: list[str] = []
        self.nodes: dict[Op | Value, _Node] = {}
        self.blocks: list[Block] = []  # each after those in it
        self.ops = root.walk_post()
        self.count = 0
        names = dict.fromkeys([op.name for op in self.ops])
        self.hues = {name: number / len(names) for number, name in enumerate(names)}

    def _cut(self, text: str) -> str:
        return text[: self.max_length] + "..." if len(text) > self.max_length >= 0 else text

    def _attribute(self, attr: Attribute) -> str:
        if isinstance(attr, ElementsAttr) and attr.is_splat:
            return _escaped(attr.text)
        if isinstance(attr, ElementsAttr) and attr.type.size > _MAX_ELEMENTS:
            return "[" * attr.type.rank + "..." + "]" * attr.type.rank + " : " + _escaped(attr.type.text)
        if isinstance(attr, ArrayAttr) and len(attr.items) > _MAX_ELEMENTS:
            return "[...]"
        # A backslash that the cut leaves last would swallow what follows it.
        return _escaped(re.sub(r"\\+(?=(\.\.\.)?$|\")", "", self._cut(attr.text)))

    def _attributes(self, op: Op) -> str:
        return "".join([f"{_name(name)}: {self._attribute(attr)}\\l" for name, attr in op.attrs.items])

    def _definition(self, value: Value) -> str:
        type = f" {_escaped(self._cut(value.type.text))}" if self.with_types else ""
        return f"<res_{_port(value)}> {value.name}{type}"

    def _node(self, label: str, indent: str, before: str = "", after: str = "shape = Mrecord") -> _Node:
        self.count += 1
        self.lines.append(f'{indent}v{self.count} [{before}label = "{label}", {after}];')
        return _Node(f"v{self.count}")

    def _open_cluster(self, label: str, indent: str) -> _Node:
        self.count += 1
        cluster = f"cluster_{self.count}"
        self.lines.append(f"{indent}subgraph {cluster} {{")
        anchor = self._node(" ", indent + "  ", after="shape = plain")
        self.lines.append(f'{indent}  label = "{label}";')
        return _Node(anchor.name, cluster)

    def draw_op(self, op: Op, indent: str) -> None:
        if not op.regions:
            fill = f'fillcolor = "{self.hues[op.name]:f} 0.3 0.95", '
            self.nodes[op] = self._node(self._record(op), indent, fill, "shape = Mrecord, style = filled")
            return
        label = _name(op.name) + (f" : ({_escaped(self._cut(types_text(op.result_types)))})" if self.with_types else "")
        self.nodes[op] = self._open_cluster(f"{label}\\l{self._attributes(op)}" if self.with_attrs else label, indent)
        for block in [block for region in op.regions for block in region.blocks]:
            self._open_cluster("", indent + "  ")
            for arg in block.args:
                self.nodes[arg] = self._node(self._definition(arg), indent + "    ")
            for inner in block.ops:
                self.draw_op(inner, indent + "    ")
            self.lines.append(indent + "  }")
            self.blocks.append(block)
        self.lines.append(indent + "}")

    def _record(self, op: Op) -> str:
        inputs = "|".join([f"<arg_{_port(value)}> {value.name}" for value in op.operands])
        outputs = "|".join(map(self._definition, op.results))
        attrs = self._attributes(op) if self.with_attrs else ""
        middle = f"{_name(op.name)}\\l" + (f"\\l{attrs}" if attrs else "")
        above = f"{{{inputs}}}|" if inputs else ""
        below = f"|{{{outputs}}}" if outputs else ""
        return f"{{{above}{middle}{below}}}"

    def order_edges(self) -> list[str]:
        previous = {op: before for block in self.blocks for before, op in pairwise(block.ops)}
        return [_edge(self.nodes[previous[op]], self.nodes[op], "dashed") for op in self.ops if op in previous]

    def use_edges(self) -> list[str]:
        uses = [(self.nodes.get(value.op or value), op, value) for op in self.ops for value in op.operands]
        return [_edge(source, self.nodes[op], "solid", _port(value)) for source, op, value in uses if source]


def _name(name: str) -> str:
    return _escaped(quote(name)[1:-1])


def _edge(source: _Node, target: _Node, style: str, port: str | None = None) -> str:
    tail = f"{source.name}:res_{port}:s" if port and not source.cluster else source.name
    head = f"{target.name}:arg_{port}:n" if port and not target.cluster else target.name
    attrs = [f"{key} = {node.cluster}" for key, node in (("lhead", target), ("ltail", source)) if node.cluster]
    return f"  {tail} -> {head}[{', '.join([*attrs, f'style = {style}'])}];"
