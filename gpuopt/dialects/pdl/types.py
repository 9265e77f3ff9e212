"""The pdl dialect's types: handles to the parts of the IR that a pattern matches."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.ir import Attribute, AttributeParser, DialectType, Directive, Op, Parser, Printer, Type
from gpuopt.ir.constraints import Constraint, exactly, instance_of


class Handle(DialectType):
    @property
    def single(self) -> Handle:
        """Of a range, what it is made of; any other handle itself."""
        return self


class AttributeHandle(Handle, name="pdl.attribute"):
    """Stands for an attribute."""


class OperationHandle(Handle, name="pdl.operation"):
    """Stands for an op."""


class TypeHandle(Handle, name="pdl.type"):
    """Stands for a type."""


class ValueHandle(Handle, name="pdl.value"):
    """Stands for a value."""


_SINGLE = {"attribute": AttributeHandle, "operation": OperationHandle, "type": TypeHandle, "value": ValueHandle}


class RangeHandle(Handle, name="pdl.range"):
    """Stands for any number of one kind."""

    element: Handle

    @classmethod
    def parse(cls, p: AttributeParser) -> Attribute:
        p.expect("<")
        start, name = p.pos, p.keyword()
        if name == "range":
            raise p.error(f"element of pdl.range cannot be another range, but got'{p.nested(cls.parse)}'", start)
        if name not in _SINGLE:
            raise p.error(f"invalid 'pdl' type: `{name}'", start)
        p.expect(">")
        return cls(_SINGLE[name]())

    def body(self) -> str:
        return f"<{self.element.mnemonic.removeprefix('pdl.')}>"

    @property
    def single(self) -> Handle:
        return self.element


def single_of(type: Type) -> Handle:
    assert isinstance(type, Handle)
    return type.single


def _range_of(element: Constraint, handle: Handle) -> Constraint:
    return exactly(RangeHandle(handle), f"range of {element.words} values")


HANDLE = instance_of(Handle, "pdl type")
RANGE = instance_of(RangeHandle, "range of pdl type values")
ATTRIBUTE = exactly(AttributeHandle(), "PDL handle to an `mlir::Attribute`")
OPERATION = exactly(OperationHandle(), "PDL handle to an `mlir::Operation *`")
TYPE = exactly(TypeHandle(), "PDL handle to an `mlir::Type`")
VALUE = exactly(ValueHandle(), "PDL handle for an `mlir::Value`")
TYPES, VALUES = _range_of(TYPE, TypeHandle()), _range_of(VALUE, ValueHandle())
TYPE_OR_TYPES = (TYPE | TYPES).called(f"single element or range of {TYPE.words}")
VALUE_OR_VALUES = (VALUE | VALUES).called(f"single element or range of {VALUE.words}")
TYPES_OR_VALUES = (TYPES | VALUES).called(f"range of {TYPE.words} or {VALUE.words} values")


def _parse_range_type(p: Parser, parts: Sequence[Type]) -> Type:
    if parts and HANDLE.holds(parts[0]):
        return RangeHandle(single_of(parts[0]))
    return p.colon_type()


def _print_range_type(p: Printer, op: Op, parts: Sequence[Type], type: Type) -> None:
    p.write("" if parts else f": {type.text}")


RANGE_TYPE = Directive(_parse_range_type, _print_range_type)  # written only if no part implies it
