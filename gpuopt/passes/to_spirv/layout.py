"""Where Vulkan wants the members and the elements of a buffer."""

from __future__ import annotations

from gpuopt.dialects import spirv
from gpuopt.ir import Decline, FloatType, IntegerType, Type, VectorType
from gpuopt.ir.builtin.data_layout import DataLayout, Footprint


class VulkanLayout(DataLayout):
    """The standard layout of storage buffers, which GLSL calls std430."""

    def row(self, element: Type, length: int) -> Footprint:
        return Footprint(length * self.size(element), (2 if length == 2 else 4) * self.alignment(element))

    def room_in_struct(self, member: Type) -> int:
        """A number may follow a vector of three at once, as if it were the fourth element."""
        return self.size(member)

    def decorated(self, type: Type) -> Type:
        """The type with its strides and offsets spelled out."""
        if isinstance(type, spirv.StructType):
            return type.replace(members=tuple(map(self.decorated, type.members)), offsets=self.footprint(type).offsets)
        if isinstance(type, (spirv.ArrayType, spirv.RuntimeArrayType)):
            return type.replace(element=self.decorated(type.element), stride=self.stride(type.element))
        if not isinstance(type.element if isinstance(type, VectorType) else type, (IntegerType, FloatType)):
            raise Decline(f"a buffer of Vulkan's cannot hold the type '{type}'")
        return type
