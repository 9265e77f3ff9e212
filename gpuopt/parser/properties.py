"""Turns the `<{...}>` of a known op's generic form into its attributes."""

from __future__ import annotations

from gpuopt.ir.builtin.attributes import DenseArrayAttr, DictAttr
from gpuopt.ir.builtin.types import i32
from gpuopt.ir.declare.declaration import SEGMENT_KEYS
from gpuopt.ir.diagnostics import CompileError
from gpuopt.ir.interned import Attribute
from gpuopt.ir.operation import Op
from gpuopt.ir.verify.invariants import segments_fault
from gpuopt.parser.lexer import Lexer

_RENAMED = {"operand_segment_sizes": "operandSegmentSizes", "result_segment_sizes": "resultSegmentSizes"}


def read_properties(p: Lexer, kind: type[Op], given: Attribute, pos: int) -> DictAttr:
    """Like mlir-opt, this drops a property that the op does not have."""

    def invalid(fault: str) -> CompileError:
        return p.plain_error(f"invalid properties {given} for op {kind.name}: {fault}", pos)

    if not isinstance(given, DictAttr):
        raise invalid("expected DictionaryAttr to set properties")
    declaration = kind.declaration
    known, entries = declaration.property_names, given
    if not known.issuperset(dict(given.items)):
        entries = DictAttr.of({key: attr for name, attr in given.items if (key := _RENAMED.get(name, name)) in known})
    for field in declaration.props:
        if (attr := entries.get(field.key)) and not field.kind.stores(attr):
            raise invalid(f"Invalid attribute `{field.key}` in property conversion: {attr}")
    for role in declaration.segmented:
        sizes = entries.get(SEGMENT_KEYS[role])
        if sizes and (fault := segments_fault(sizes, len(declaration.by_role[role]))):
            raise invalid(fault)
    return entries


def with_segments(kind: type[Op], attrs: DictAttr) -> DictAttr:
    """Fields whose lengths are not given, or not in a usable way, are empty."""
    for role in kind.declaration.segmented:
        key, count = SEGMENT_KEYS[role], len(kind.declaration.by_role[role])
        if segments_fault(attrs.get(key), count):
            attrs = attrs.updated({key: DenseArrayAttr(i32, (0,) * count)})
    return attrs
