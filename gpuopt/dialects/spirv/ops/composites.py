"""Constants, and the instructions that build and take apart vectors, arrays and structs."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

from gpuopt.dialects.spirv.ops.instructions import Instruction
from gpuopt.dialects.spirv.types import (
    ANY_TYPE,
    COMPOSITE,
    INTEGER,
    SCALAR,
    VECTOR,
    ArrayType,
    CooperativeMatrixType,
    is_unmodelled,
    member_count,
    member_type,
)
from gpuopt.ir import (
    CONSTANT,
    PURE,
    ArrayAttr,
    Attribute,
    CompileError,
    DenseAttr,
    ElementsAttr,
    FloatAttr,
    FloatType,
    IntegerAttr,
    IntegerType,
    Op,
    Parser,
    Printer,
    Result,
    TensorType,
    Type,
    Value,
    VectorType,
    element_of,
    i1,
    operand,
    operands,
    prop,
    result,
    type_of,
)
from gpuopt.ir.properties import ANY_ATTR, I32_LIST


class Constant(Op, name="spirv.Constant", traits=PURE | CONSTANT):
    """A scalar, vector or array that is known."""

    value: Attribute = prop(ANY_ATTR)
    out: Result = result(ANY_TYPE)
    attrs_in_syntax = ()

    @classmethod
    def of(cls, number: float, type: Type) -> Constant:
        """A scalar, or a vector with that number in every lane."""
        if isinstance(type, VectorType):
            return cls(DenseAttr.of(type, [number]), type)
        assert isinstance(type, (IntegerType, FloatType)), type
        return cls(FloatAttr.of(number, type) if isinstance(type, FloatType) else IntegerAttr(int(number), type), type)

    @classmethod
    def parse(cls, p: Parser) -> Op:
        value = p.attribute()
        type = type_of(value)
        return cls(value, p.colon_type() if type is None or isinstance(type, TensorType) else type)

    def print(self, p: Printer) -> None:
        p.write(f" {self.value.text}")
        if type_of(self.value) is not self.out.type:
            p.write(f" : {self.out.type.text}")

    def name_hints(self) -> Sequence[str | None]:
        value, type = self.value, self.out.type
        if isinstance(value, IntegerAttr) and type is i1:
            return [value.text]
        if isinstance(type, VectorType):
            return [f"cst_vec_{type.size}x{type.element}"]
        number = value.value if isinstance(value, IntegerAttr) else ""
        return [f"cst{number}_{type}" if isinstance(type, (IntegerType, FloatType)) else "cst"]

    def verify(self) -> None:
        self._verify_value(self.value, self.out.type)

    def _verify_value(self, value: Attribute, type: Type) -> None:
        if is_unmodelled(type):
            return
        if isinstance(value, (IntegerAttr, FloatAttr)):
            if value.type is not type:
                raise self.error(f"result type ('{type}') does not match value type ('{value.type}')")
        elif isinstance(value, ElementsAttr):
            if value.type is not type:
                self._verify_nested_arrays(value, type)
        elif not isinstance(value, ArrayAttr):
            raise self.error(f"cannot have attribute: {value}")
        elif not isinstance(type, ArrayType):
            raise self.error("must have spirv.array result type for array value")
        else:
            for item in value.items:
                self._verify_value(item, type.element)

    def _verify_nested_arrays(self, value: ElementsAttr, type: Type) -> None:
        if not isinstance(type, ArrayType):
            mismatch = f"result or element type ('{type}') does not match value type ('{value.type}')"
            raise self.error(f"{mismatch}, must be the same or spirv.array")
        sizes = []
        while isinstance(type, ArrayType):
            sizes.append(type.size)
            type = type.element
        if not isinstance(type, (IntegerType, FloatType)):
            raise self.error("only support nested array result type")
        if type is not value.type.element:
            raise self.error(
                f"result element type ('{type}') does not match value element type ('{value.type.element}')"
            )
        if (count := math.prod(sizes)) != value.type.size:
            raise self.error(
                f"result number of elements ({count}) does not match value number of elements ({value.type.size})"
            )


class Undef(Instruction, name="spirv.Undef", traits=PURE):
    """Any value of a type."""

    out: Result = result(ANY_TYPE)
    syntax = "attr-dict `:` type($out)"
    opcode = 1


class CompositeConstruct(Instruction, name="spirv.CompositeConstruct", traits=PURE):
    """A vector, array, struct or matrix, made of its parts."""

    constituents: Sequence[Value] = operands(ANY_TYPE)
    out: Result = result(COMPOSITE)
    syntax = "$constituents attr-dict `:` `(` type(operands) `)` `->` type($out)"
    opcode = 80

    def verify(self) -> None:
        type, parts = self.out.type, self.operand_types
        if is_unmodelled(type):
            return
        if isinstance(type, CooperativeMatrixType) and len(parts) != 1:
            raise self.error(f"has incorrect number of operands: expected 1, but provided {len(parts)}")
        if len(parts) == member_count(type) or isinstance(type, CooperativeMatrixType):
            for position, part in enumerate(parts):
                if part is not (wanted := member_type(type, position)):
                    raise self.error(f"operand type mismatch: expected operand type '{wanted}', but provided '{part}'")
            return
        if not isinstance(type, VectorType):
            fewer = "when the number of constituents is less than what the result needs"
            raise self.error(f"expected to return a vector or cooperative matrix {fewer}")
        for part in parts:
            if element_of(part) is not type.element:
                wanted = type.element
                raise self.error(
                    f"operand element type mismatch: expected to be '{wanted}', but provided '{element_of(part)}'"
                )
        if (count := sum([member_count(part) or 1 for part in parts])) != type.size:
            raise self.error(f"has incorrect number of operands: expected {type.size}, but provided {count}")


def _part_type(type: Type, indices: Sequence[int], error: Callable[[str], CompileError]) -> Type:
    if not indices:
        raise error("expected at least one index for spirv.CompositeExtract")
    for position in indices:
        count = member_count(type)
        if count is not None and not 0 <= position < count:
            raise error(f"index {position} out of bounds for '{type}'")
        part = member_type(type, position)
        if part is None:
            raise error(f"cannot extract from non-composite type '{type}' with index {position}")
        type = part
    return type


def _parse_indices(p: Parser) -> Sequence[int]:
    start, indices = p.pos, p.attribute()
    if not I32_LIST.holds(indices):
        raise p.error("expected a 32-bit integer array attribute for 'indices'", start)
    found: Sequence[int] = I32_LIST.decode(indices)
    return found


class CompositeExtract(Instruction, name="spirv.CompositeExtract", traits=PURE):
    """The part of a composite that constant indices lead to."""

    composite: Value = operand(COMPOSITE)
    indices: Sequence[int] = prop(I32_LIST)
    out: Result = result(ANY_TYPE)
    attrs_in_syntax = ()
    opcode = 81

    @classmethod
    def of(cls, composite: Value, position: int) -> CompositeExtract:
        return cls(composite, [position], _part_type(composite.type, [position], CompileError))

    @classmethod
    def parse(cls, p: Parser) -> Op:
        use, start, indices = p.operand(), p.pos, _parse_indices(p)
        composite = p.resolve(use, p.colon_type())
        return cls(composite, indices, _part_type(composite.type, indices, lambda message: p.error(message, start)))

    def print(self, p: Printer) -> None:
        p.write(f" {p.name(self.composite)}{I32_LIST.spell(self.get_attr('indices'))} : {self.composite.type.text}")

    def verify(self) -> None:
        if is_unmodelled(self.composite.type):
            return
        if (wanted := _part_type(self.composite.type, self.indices, self.plain_error)) is not self.out.type:
            raise self.error(f"invalid result type: expected '{wanted}' but provided '{self.out.type}'")


class CompositeInsert(Instruction, name="spirv.CompositeInsert", traits=PURE):
    """A composite with one part replaced."""

    part: Value = operand(ANY_TYPE)
    composite: Value = operand(COMPOSITE)
    indices: Sequence[int] = prop(I32_LIST)
    out: Result = result(like="composite")
    attrs_in_syntax = ()
    opcode = 82

    @classmethod
    def parse(cls, p: Parser) -> Op:
        start, uses, indices = p.pos, p.operands(), _parse_indices(p)
        part_type = p.colon_type()
        p.expect("into")
        part, composite = p.resolve_all(uses, [part_type, p.type()], start)
        return cls(part, composite, indices)

    def print(self, p: Printer) -> None:
        p.write(f" {p.names(self.operands)}{I32_LIST.spell(self.get_attr('indices'))}")
        p.write(f" : {self.part.type.text} into {self.composite.type.text}")

    def verify(self) -> None:
        if is_unmodelled(self.composite.type):
            return
        if (wanted := _part_type(self.composite.type, self.indices, self.plain_error)) is not self.part.type:
            raise self.error(f"object operand type should be '{wanted}', but found '{self.part.type}'")


class VectorExtractDynamic(Instruction, name="spirv.VectorExtractDynamic", traits=PURE):
    """The element of a vector at an index that need not be a constant."""

    vector: Value = operand(VECTOR)
    index: Value = operand(INTEGER)
    out: Result = result(
        SCALAR, like="vector", via=element_of, says="type of 'result' matches element type of 'vector'"
    )
    syntax = "$vector `[` $index `]` attr-dict `:` type($vector) `,` type($index)"
    opcode = 77


class VectorInsertDynamic(Instruction, name="spirv.VectorInsertDynamic", traits=PURE):
    """A vector with one element replaced, at an index that need not be a constant."""

    vector: Value = operand(VECTOR)
    component: Value = operand(
        SCALAR, like="vector", via=element_of, says="type of 'component' matches element type of 'vector'"
    )
    index: Value = operand(INTEGER)
    out: Result = result(like="vector")
    syntax = "$component `,` $vector `[` $index `]` attr-dict `:` type($vector) `,` type($index)"
    opcode = 78


class VectorShuffle(Instruction, name="spirv.VectorShuffle", traits=PURE):
    """The elements of two vectors that `components` picks."""

    vector1: Value = operand(VECTOR)
    vector2: Value = operand(VECTOR)
    components: Sequence[int] = prop(I32_LIST)
    out: Result = result(VECTOR)
    syntax = "attr-dict $components $vector1 `,` $vector2 `:` type($vector1) `,` type($vector2) `->` type($out)"
    opcode = 79

    def verify(self) -> None:
        if len({element_of(value.type) for value in (*self.operands, self.out)}) > 1:
            raise self.error("failed to verify that all of {vector1, vector2, result} have same element type")
        if (count := member_count(self.out.type)) != len(self.components):
            selectors = f"the number of component selectors ({len(self.components)})"
            raise self.error(f"result type element count ({count}) mismatch with {selectors}")
        total = sum([member_count(type) or 0 for type in self.operand_types])
        for component in self.components:
            if not -1 <= component < total:
                within = f"expected to be in [0, {total}) or 0xffffffff"
                raise self.error(f"component selector {component} out of range: {within}")
