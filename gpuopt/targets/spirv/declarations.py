"""What a SPIR-V binary declares outside its functions: types, constants, variables and their decorations."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects import spirv
from gpuopt.dialects.spirv.attributes.enums import (
    BUILT_IN,
    DECORATION,
    LINKAGE_TYPE,
    MATRIX_USE,
    SCOPE,
    STORAGE_CLASS,
    SUBGROUP_BUILT_INS,
)
from gpuopt.ir import (
    UNIT,
    ArrayAttr,
    Attribute,
    CompileError,
    DenseAttr,
    EnumAttr,
    FloatAttr,
    FloatType,
    FunctionType,
    IntegerAttr,
    IntegerType,
    Op,
    StringAttr,
    Type,
    VectorType,
    bf16,
    i1,
    i32,
)
from gpuopt.ir.builtin.types import none
from gpuopt.ir.symbols import lookup
from gpuopt.targets.spirv.words import Binary, instruction, string

# An attribute decorates its op if it has a decoration's name, as it is or in snake case.
_DECORATIONS = {name.lower(): name for name in DECORATION.numbers}
_BLOCK_STORAGE = "StorageBuffer", "Uniform", "PushConstant"
_OF_FUNCTIONS = "LinkageAttributes", "VectorComputeFunctionINTEL", "StackCallINTEL"
_MAX_MEMBERS = 16383
_BFLOAT_ENCODING = 0


def literal(attr: IntegerAttr | FloatAttr) -> list[int]:
    """Low word first. A narrow number fills its word with its sign only if its type is signed."""
    if isinstance(attr, FloatAttr):
        bits = attr.bits
    elif attr.type.sign == "s":
        bits = attr.signed
    else:
        bits = attr.unsigned
    return [bits] if attr.type.width <= 32 else [bits, bits >> 32]


class Declarations:
    """Each thing is declared once, when its id is first asked for."""

    def __init__(self, module: spirv.Module, binary: Binary) -> None:
        self.module = module
        self.binary = binary
        self._types: dict[Type, int] = {}
        self._unique: dict[tuple[object, ...], int] = {}
        self._symbols: dict[str, int] = {}
        # The types that have been decorated as blocks, and those that have been given their strides.
        self._blocks: set[int] = set()
        self._strided: set[int] = set()

    def _once(self, name: str, *operands: int, type: int | None = None, tag: object = None) -> int:
        """The id of a declaration. A constant has a `type`. `tag` keeps apart types that are decorated differently."""
        key = name, type, tag, *operands
        if key not in self._unique:
            id = self._unique[key] = self.binary.new_id()
            head = [id] if type is None else [type, id]
            self.binary.globals.append(instruction(name, *head, *operands))
        return self._unique[key]

    def type(self, type: Type) -> int:
        if type not in self._types:
            self._types[type] = self._declare_type(type)
        return self._types[type]

    def _declare_type(self, type: Type) -> int:
        match type:
            case _ if type in (none, i1):
                return self._once("TypeVoid" if type is none else "TypeBool")
            case IntegerType() if spirv.SCALAR.holds(type):
                is_signed = type.sign == "s" and self.module.memory_model != "OpenCL"
                return self._once("TypeInt", type.width, int(is_signed))
            case FloatType() if spirv.SCALAR.holds(type):
                encoding = [_BFLOAT_ENCODING] if type is bf16 else []
                return self._once("TypeFloat", type.width, *encoding)
            case VectorType() if spirv.VECTOR.holds(type):
                return self._once("TypeVector", self.type(type.element), type.size)
            case FunctionType() if len(type.results) < 2:
                result = type.results[0] if type.results else none
                return self._once("TypeFunction", self.type(result), *map(self.type, type.inputs))
            case spirv.PointerType():
                return self._once("TypePointer", STORAGE_CLASS.numbers[type.storage], self.type(type.pointee))
            case spirv.ArrayType() | spirv.RuntimeArrayType():
                return self._array(type)
            case spirv.CooperativeMatrixType():
                numbers = SCOPE.numbers[type.scope], type.rows, type.columns, MATRIX_USE.numbers[type.use]
                return self._once("TypeCooperativeMatrix", self.type(type.element), *map(self.word, numbers))
            case spirv.StructType():
                return self._struct(type)
        raise CompileError(f"cannot serialize the type '{type}'")

    def _array(self, type: spirv.ArrayType | spirv.RuntimeArrayType) -> int:
        element = self.type(type.element)
        if isinstance(type, spirv.ArrayType):
            id = self._once("TypeArray", element, self.word(type.size), tag=type.stride)
        else:
            id = self._once("TypeRuntimeArray", element, tag=type.stride)
        if type.stride and id not in self._strided:  # arrays of `si32` and of `i32` may be one type
            self._strided.add(id)
            self.binary.decorate(id, "ArrayStride", type.stride)
        return id

    def _struct(self, type: spirv.StructType) -> int:
        if len(type.members) > _MAX_MEMBERS:
            raise CompileError(f"SPIR-V allows a struct {_MAX_MEMBERS} members")
        id = self._once("TypeStruct", *map(self.type, type.members), tag=type)
        for member, offset in enumerate(type.offsets):
            self.binary.decorate(id, "Offset", offset, member=member)
        for owner, decorations in (None, type.decorations), *enumerate(type.member_decorations):
            for name, value in decorations:
                self.binary.decorate(id, name, *self._decoration_operands(name, value or UNIT), member=owner)
        if {"Block", "BufferBlock"} & dict(type.decorations).keys():
            self._blocks.add(id)
        return id

    def word(self, number: int) -> int:
        return self.constant(IntegerAttr(number, i32), i32)

    def constant(self, value: Attribute, type: Type) -> int:
        if isinstance(value, IntegerAttr) and type is i1:
            return self._once("ConstantTrue" if value.value else "ConstantFalse", type=self.type(type))
        if isinstance(value, (IntegerAttr, FloatAttr)) and value.type is type:
            return self._once("Constant", *literal(value), type=self.type(type))
        if isinstance(value, ArrayAttr) and isinstance(type, spirv.ArrayType) and len(value.items) == type.size:
            parts = [self.constant(item, type.element) for item in value.items]
            return self._once("ConstantComposite", *parts, type=self.type(type))
        if isinstance(value, DenseAttr) and isinstance(type, (spirv.ArrayType, VectorType)):
            return self._nested(value.scalars(), type)
        raise CompileError(f"cannot serialize {value} as a constant of type '{type}'")

    def _nested(self, scalars: Sequence[Attribute], type: Type) -> int:
        """From all the numbers in row-major order, or from the one of a splat."""
        if not isinstance(type, (spirv.ArrayType, VectorType)):
            return self.constant(scalars[0], type)
        if type.size >= 2**16:
            raise CompileError(f"a constant of type '{type}' is too long for one SPIR-V instruction")
        if len(scalars) == 1:
            parts = [self._nested(scalars, type.element)] * type.size
        else:
            step = len(scalars) // type.size
            parts = [self._nested(scalars[at : at + step], type.element) for at in range(0, len(scalars), step)]
        return self._once("ConstantComposite", *parts, type=self.type(type))

    def symbol(self, name: str) -> int:
        """A function's id is only set aside here."""
        if name not in self._symbols:
            op = lookup(self.module, name)
            if op is None:
                raise CompileError(f"there is no symbol '{name}' in this spirv.module")
            id = self._symbols[name] = self.binary.new_id()
            if not isinstance(op, spirv.Func):
                self.binary.globals.append(self._declare_symbol(op, id))
            self.binary.name(id, name)
            self.decorate(id, op)
        return self._symbols[name]

    def _declare_symbol(self, op: Op, id: int) -> list[int]:
        match op:
            case spirv.SpecConstant(default_value=IntegerAttr() as truth) if truth.type is i1:
                return instruction("SpecConstantTrue" if truth.value else "SpecConstantFalse", self.type(i1), id)
            case spirv.SpecConstant(default_value=IntegerAttr() | FloatAttr() as number):
                return instruction("SpecConstant", self.type(number.type), id, *literal(number))
            case spirv.SpecConstantComposite():
                return instruction("SpecConstantComposite", self.type(op.type), id, *map(self.symbol, op.constituents))
            case spirv.GlobalVariable(type=spirv.PointerType() as pointer):
                self._describe_variable(op, pointer)
                initializer = [] if op.initializer is None else [self.symbol(op.initializer)]
                return instruction(
                    "Variable", self.type(pointer), id, STORAGE_CLASS.numbers[pointer.storage], *initializer
                )
        raise op.error("cannot be serialized")

    def _describe_variable(self, op: spirv.GlobalVariable, pointer: spirv.PointerType) -> None:
        pointee = self.type(pointer.pointee)
        if pointer.storage in _BLOCK_STORAGE and isinstance(pointer.pointee, spirv.StructType):
            if pointee not in self._blocks:
                self.binary.decorate(pointee, "Block")
            self._blocks.add(pointee)
        if op.built_in in SUBGROUP_BUILT_INS and self.module.memory_model != "OpenCL":
            self.binary.require("GroupNonUniform")

    def decorate(self, id: int, op: Op) -> None:
        """With those of the op's attributes that name decorations, other than an instruction's own operands."""
        attrs = op.discardable_attrs.items() if isinstance(op, spirv.Instruction) else op.attrs.items
        for key, value in attrs:
            name = _DECORATIONS.get(key.replace("_", "").lower())
            if name is not None and (name in _OF_FUNCTIONS or not isinstance(op, spirv.Func)):
                self.binary.decorate(id, name, *self._decoration_operands(name, value))
                if name in ("NoSignedWrap", "NoUnsignedWrap"):
                    self.binary.require_extension("SPV_KHR_no_integer_wrap_decoration")

    def _decoration_operands(self, name: str, value: Attribute) -> list[int]:
        match value:
            case _ if value is UNIT:
                return []
            case IntegerAttr():
                return [value.value]
            case EnumAttr():
                return [value.enum.to_number(value.value)]
            case StringAttr() if name == "BuiltIn" and value.value in BUILT_IN.numbers:
                return [BUILT_IN.numbers[value.value]]
            case spirv.Linkage():
                self.binary.require("Linkage")
                if value.linkage_type == "LinkOnceODR":
                    self.binary.require("SPV_KHR_linkonce_odr")
                return [*string(value.linkage_name), LINKAGE_TYPE.numbers[value.linkage_type]]
        raise CompileError(f"invalid {name} decoration: {value}")
