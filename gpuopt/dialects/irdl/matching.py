"""Checks types and attributes against irdl's constraints."""

from __future__ import annotations

from typing import ClassVar

from gpuopt.dialects.irdl.ops.constraints import AllOf, AnyOf, Base, Is, Parametric
from gpuopt.dialects.irdl.ops.definitions import Definition
from gpuopt.ir import (
    AffineMap,
    ArrayAttr,
    Attribute,
    AttributeParser,
    ComplexType,
    DenseArrayAttr,
    DenseAttr,
    DialectAttr,
    DictAttr,
    EnumAttr,
    FloatAttr,
    FloatType,
    FunctionType,
    IndexType,
    IntegerAttr,
    IntegerSet,
    IntegerType,
    MemRefType,
    OpaqueAttr,
    OpaqueType,
    StridedLayout,
    StringAttr,
    SymbolRef,
    TensorType,
    TupleType,
    Type,
    UnrankedMemRefType,
    UnrankedTensorType,
    Value,
    VectorType,
)
from gpuopt.ir.builtin.attributes import DistinctAttr, UnitAttr
from gpuopt.ir.builtin.elements import DenseResourceAttr, SparseAttr
from gpuopt.ir.builtin.types import NoneType
from gpuopt.ir.interned import deeper

BUILTIN_TYPES: dict[type[Attribute], str] = {
    ComplexType: "complex",
    FunctionType: "function",
    IndexType: "index",
    IntegerType: "integer",
    MemRefType: "memref",
    NoneType: "none",
    TensorType: "tensor",
    TupleType: "tuple",
    UnrankedMemRefType: "unranked_memref",
    UnrankedTensorType: "unranked_tensor",
    VectorType: "vector",
}
BUILTIN_ATTRIBUTES: dict[type[Attribute], str] = {
    AffineMap: "affine_map",
    ArrayAttr: "array",
    DenseArrayAttr: "dense_array",
    DenseAttr: "dense_int_or_fp_elements",
    DictAttr: "dictionary",
    DistinctAttr: "distinct",
    FloatAttr: "float",
    IntegerAttr: "integer",
    IntegerSet: "integer_set",
    DenseResourceAttr: "dense_resource_elements",
    SparseAttr: "sparse_elements",
    StridedLayout: "strided_layout",
    StringAttr: "string",
    SymbolRef: "symbol_ref",
    UnitAttr: "unit",
}


def class_name(attr: Attribute) -> str:
    """Such as `builtin.integer`."""
    if isinstance(attr, DialectAttr):
        return attr.mnemonic
    if isinstance(attr, EnumAttr):
        return attr.enum.name or ""
    if isinstance(attr, FloatType):
        return f"builtin.{attr.name}"
    if isinstance(attr, (OpaqueAttr, OpaqueType)):
        return f"{attr.dialect}.{str(attr.pieces[0]).partition('<')[0]}"
    return "builtin." + (BUILTIN_TYPES | BUILTIN_ATTRIBUTES).get(type(attr), "location")


class Defined(DialectAttr):
    """A type or an attribute that was defined in irdl. Its parameters are attributes."""

    parameters: tuple[Attribute, ...] = ()
    definition: ClassVar[Definition]

    @classmethod
    def parse(cls, p: AttributeParser) -> Attribute:
        found = cls(tuple(p.delimited("<", p.attribute, ">")) if p.token == "<" else ())
        if fault := found.fault():
            raise p.error(fault)
        return found

    def body(self) -> str:
        return f"<{', '.join([each.text for each in self.parameters])}>" if self.parameters else ""

    def fault(self) -> str | None:
        constraints = [value for parts in self.definition.lists for value in parts.args]
        if len(constraints) != len(self.parameters):
            return f"expected {len(constraints)} type arguments, but had {len(self.parameters)}"
        return Matcher().first_fault(list(zip(constraints, self.parameters, strict=True)))


def _base_fault(sigil: str, wanted: str, attr: Attribute, found_text: str | None = None) -> str | None:
    is_type = isinstance(attr, Type)
    if sigil == "!" and not is_type:
        return f"expected type, got attribute '{attr}"
    found = "builtin.type" if sigil == "#" and is_type else class_name(attr)
    if found == wanted:
        return None
    noun = "type" if sigil == "!" else "attribute"
    return f"expected base {noun} '{wanted}' but got '{found_text or found}'"


class Matcher:
    """Remembers what each constraint has been met by, within one op, type or attribute."""

    def __init__(self) -> None:
        self.bound: dict[Value, Attribute] = {}
        self.unmet: set[tuple[Value, Attribute]] = set()  # without these, nested choices take exponential time

    def first_fault(self, pairs: list[tuple[Value, Attribute]], depth: int = 0) -> str | None:
        return next(filter(None, (self.fault(constraint, attr, depth) for constraint, attr in pairs)), None)

    def fault(self, constraint: Value, attr: Attribute, depth: int = 0) -> str | None:
        if (bound := self.bound.get(constraint)) is not None:
            return None if bound is attr else f"expected '{bound}' but got '{attr}'"
        fault = self._own_fault(constraint, attr, deeper(depth + 4))
        if fault is None:
            self.bound[constraint] = attr
        return fault

    def _own_fault(self, constraint: Value, attr: Attribute, depth: int) -> str | None:
        match op := constraint.op:
            case Is():
                return None if attr is op.expected else f"expected '{op.expected}' but got '{attr}'"
            case AllOf():
                return self.first_fault([(each, attr) for each in op.args], depth)
            case AnyOf():
                is_met = any(self._is_met(each, attr, depth) for each in op.args)
                return None if is_met else f"'{attr}' does not satisfy the constraint"
            case Base(base_name=str(name)):
                return _base_fault(name[0], name[1:], attr)
            case Base() if op.base_ref:
                definition = op.definition_of(op.base_ref)
                return _base_fault(definition.sigil, definition.full_name, attr)
            case Parametric():
                return self._parametric_fault(op, attr, depth)
        return None

    def _is_met(self, choice: Value, attr: Attribute, depth: int) -> bool:
        """A choice that fails leaves nothing bound."""
        count = len(self.bound)
        if (choice, attr) not in self.unmet and self.fault(choice, attr, depth) is None:
            return True
        self.unmet.add((choice, attr))
        while len(self.bound) > count:
            self.bound.popitem()
        return False

    def _parametric_fault(self, op: Parametric, attr: Attribute, depth: int) -> str | None:
        definition = op.definition_of(op.base_type)
        if fault := _base_fault(definition.sigil, definition.full_name, attr, str(attr)):
            return fault
        assert isinstance(attr, Defined)
        if len(attr.parameters) != len(op.args):
            counts = f"expects {len(attr.parameters)} parameters but got {len(op.args)}"
            return f"attribute '{definition.full_name}' {counts}"
        return self.first_fault(list(zip(op.args, attr.parameters, strict=True)), depth)
