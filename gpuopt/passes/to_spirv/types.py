"""Builtin types as SPIR-V types, for one target.

A number that is narrower than the target can compute with is *emulated*: it is held in 32 bits, of
which an integer's upper ones mean nothing. In memory such numbers are packed into 32-bit words.
Complex numbers are pairs, 8-bit floats are their bits, and tensors are arrays; these can only be moved.
"""

from __future__ import annotations

from gpuopt.dialects import gpu, spirv
from gpuopt.dialects.spirv.attributes.enums import STORAGE_CLASS
from gpuopt.dialects.spirv.environment import Environment, type_needs
from gpuopt.ir import (
    DYNAMIC,
    ComplexType,
    EnumAttr,
    FloatType,
    IntegerAttr,
    IntegerType,
    MemRefType,
    Op,
    TensorType,
    Type,
    VectorType,
    element_of,
    f32,
    i1,
    i8,
    i32,
    i64,
    index,
)
from gpuopt.ir.declare.attributes import dialect_of
from gpuopt.passes.to_spirv.layout import VulkanLayout
from gpuopt.rewrite.conversion import TypeConverter

# The storage classes that memory spaces stand for, other than the default one.
_SPACES: dict[int | str, str] = {1: "Generic", 3: "Workgroup", 5: "Private", 6: "Function"}
_SPACES |= {"workgroup": "Workgroup", "private": "Function"}
_VULKAN_SPACES = _SPACES | {4: "Uniform", 7: "PushConstant", 8: "UniformConstant", 9: "Input", 10: "Output"}
_OPENCL_SPACES = _SPACES | {4: "UniformConstant"}
_USES = {"AOp": "MatrixA", "BOp": "MatrixB", "COp": "MatrixAcc"}

# Where the host or another stage sees the memory, strides and offsets are spelled out.
EXPLICIT_LAYOUT = "PhysicalStorageBuffer", "PushConstant", "StorageBuffer", "Uniform"


def is_only_moved(type: Type) -> bool:
    """Whether SPIR-V can hold a value of this type, but not compute with it."""
    number = type.element if isinstance(type, VectorType) else type
    return isinstance(type, (TensorType, ComplexType)) or (isinstance(number, FloatType) and number.width == 8)


def in_storage(type: MemRefType, storage: str) -> MemRefType:
    return type.replace(space=STORAGE_CLASS.encode(storage))


class SPIRVTypes(TypeConverter):
    def __init__(self, env: Environment, use_64bit_index: bool = False) -> None:
        super().__init__()
        self.env = env
        self.index = i64 if use_64bit_index else i32
        self.layout = VulkanLayout(self.index.width)
        self.is_opencl = "Kernel" in env

    def storage_of(self, type: MemRefType) -> str | None:
        space = type.space
        if isinstance(space, EnumAttr) and space.enum is STORAGE_CLASS:
            return str(space.value)
        if space is None or space is gpu.GLOBAL:
            return "CrossWorkgroup" if self.is_opencl else "StorageBuffer"
        key = space.value if isinstance(space, IntegerAttr) else gpu.address_space_of(space)
        return (_OPENCL_SPACES if self.is_opencl else _VULKAN_SPACES).get(key or "")

    def check_spaces(self, op: Op) -> None:
        args = [arg for region in op.regions for arg in region.args]
        for value in (*op.results, *args):
            if isinstance(value.type, MemRefType) and self.storage_of(value.type) is None:
                reason = f"the memory space of '{value.type}' is no storage class; write #spirv.storage_class<...>"
                raise op.error("failed to legalize memory space").hint(op.loc, reason)

    def convert_once(self, type: Type) -> Type | None:
        if isinstance(type, MemRefType):
            return self._pointer(type)
        if isinstance(type, gpu.MMAMatrixType):
            rows, columns = type.shape
            return spirv.CooperativeMatrixType(rows, columns, type.element, "Subgroup", _USES[type.operand])
        if isinstance(type, TensorType):
            element = self.convert(type.element) if type.is_static and 0 < type.size < 2**32 else None
            if element is None or not spirv.SCALAR.holds(element):
                return None
            return element if type.size == 1 else spirv.ArrayType(type.size, element)
        if type is index:
            return self.index
        return type if dialect_of(type) == "spirv" else self._numbers(self._plain(type), None)

    def _plain(self, type: Type) -> Type:
        """In terms of integers and ordinary floats."""
        if isinstance(type, VectorType):
            return type.replace(element=self._plain(type.element))
        if isinstance(type, ComplexType):
            return VectorType((2,), self._plain(type.element))
        if type is index:
            return self.index
        return i8 if isinstance(type, FloatType) and type.width == 8 else type

    def why_not(self, type: Type) -> str:
        element = element_of(element_of(type))
        if spirv.SCALAR.holds(element) and (need := self.env.lacks(type_needs(element))):
            return f"the type '{type}' needs {need}; add that to the target environment"
        return f"SPIR-V has no type for '{type}'"

    def _numbers(self, type: Type, storage: str | None) -> Type | None:
        """A scalar or a vector, for a register or for some storage class."""
        if isinstance(type, VectorType):
            element = self._numbers(type.element, storage)
            if element is None or type.is_scalable:
                return None
            if type.rank <= 1 and type.size == 1:
                return element
            vector = type.replace(element=element)
            return vector if spirv.VECTOR.holds(vector) else None
        if isinstance(type, IntegerType) and 1 < type.width < 8:
            # In memory, none may straddle two words.
            return None if storage and 32 % type.width else IntegerType(32, type.sign)
        if not isinstance(type, (IntegerType, FloatType)) or not spirv.SCALAR.holds(type):
            return None
        if not self.env.lacks(type_needs(type, storage)):
            return type
        if type.width > 32:
            return None
        return f32 if isinstance(type, FloatType) else IntegerType(32, type.sign)

    def stored_element(self, type: MemRefType) -> Type:
        """The element as the host lays it out."""
        return i8 if type.element is i1 else self._plain(type.element)

    def _pointer(self, type: MemRefType) -> Type | None:
        storage, stored = self.storage_of(type), self.stored_element(type)
        word = self._numbers(stored, storage)
        if storage is None or word is None or element_of(word) is i1:
            return None
        stride = self.layout.stride(word) if storage in EXPLICIT_LAYOUT else 0
        array: Type = word if self.is_opencl else spirv.RuntimeArrayType(word, stride)
        if type.is_static:
            layout = type.strides_and_offset
            if layout is None or DYNAMIC in (*layout[0], layout[1]) or not type.size:
                return None
            strides, offset = layout
            dims = list(zip(type.shape, strides, strict=True))
            # The second measure is the larger only where rows overlap.
            longest = max([size * step for size, step in dims], default=1)
            past_the_last = 1 + sum([(size - 1) * step for size, step in dims])
            extent = max(longest, past_the_last, 1)
            count = -(-(extent + offset) * self.layout.bits(stored) // self.layout.bits(word))
            if not 0 < count < 2**32 or extent + offset > 2 ** (self.index.width - 1):  # an index is signed
                return None
            array = spirv.ArrayType(count, word, stride)
        block = spirv.StructType((array,), (0,) if storage in EXPLICIT_LAYOUT else ())
        return spirv.PointerType(array if self.is_opencl else block, storage)
