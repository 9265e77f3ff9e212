"""Writes what follows an op's name in generic form. The op need not be valid."""

from __future__ import annotations

from gpuopt.ir.builtin.attributes import NO_ATTRS, UNIT
from gpuopt.ir.operation import Op
from gpuopt.ir.registry import UPSTREAM_DIALECTS
from gpuopt.ir.traits import UNREGISTERED
from gpuopt.printer.text import TextWriter


def write_generic(op: Op, p: TextWriter) -> None:
    pieces, consulted = p.pieces, p.output.consulted
    pieces.append("(")
    p.write_names(op.operands)
    pieces.append(")")
    if op.successors:
        pieces.append("[")
        p.write_names(op.successors)
        pieces.append("]")
    _write_properties(op, p)
    for position in range(len(op.regions)):
        pieces.append(", " if position else " (")
        p.region(op.regions[position], True, True, True)
    if op.regions:
        pieces.append(")")
    if op.discardable is not NO_ATTRS:
        pieces.append(" ")
        pieces.append(p.output.unvisited(op.discardable))
    pieces.append(" : ")
    p.write_signature(op.operands, op.results)
    if p.output.consulted != consulted:
        # mlir-opt visits the attributes last, and the properties only of ops that it knows.
        for name, attr in op.attr_entries():
            if name or op.dialect in UPSTREAM_DIALECTS:
                p.output.visit(attr)


def _write_properties(op: Op, p: TextWriter) -> None:
    pieces, keys, count = p.pieces, op.declared.keys, 0
    for slot in range(len(keys)):
        attr = op.property_attrs[slot]
        if attr is None:
            continue
        if op.trait_bits & UNREGISTERED:
            pieces.append(f" <{p.output.unvisited(attr)}>")
            return
        pieces.append(", " if count else " <{")
        pieces.append(op.declared.key_texts[slot])
        if attr is not UNIT:
            pieces.append(" = ")
            pieces.append(p.output.unvisited(attr))
        count += 1
    if count:
        pieces.append("}>")
