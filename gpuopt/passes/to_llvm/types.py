"""The LLVM types that stand for builtin ones, and the signatures of lowered functions."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from gpuopt.dialects import dlti, llvm
from gpuopt.dialects.builtin import UnrealizedCast
from gpuopt.dialects.memref.shapes import is_all_static
from gpuopt.ir import (
    DYNAMIC,
    Attribute,
    Builder,
    CompileError,
    ComplexType,
    Decline,
    FloatType,
    FunctionType,
    IndexType,
    IntegerAttr,
    IntegerType,
    MemRefType,
    Op,
    Rules,
    Type,
    UnrankedMemRefType,
    Value,
    VectorType,
    index,
)
from gpuopt.ir.builtin.data_layout import DataLayout, pointers_in
from gpuopt.ir.builtin.types import MEMREFS
from gpuopt.ir.operation import types_of
from gpuopt.passes.to_llvm.descriptors import AnyMemRef, Descriptor, descriptor_class, field_types
from gpuopt.rewrite.conversion import TypeConverter

AddressSpaces = Callable[[Attribute], int | None]


class Extension(NamedTuple):
    """A dialect that only some lowerings take: its rules, and what gives the LLVM type for one of its own."""

    rules: Rules
    convert: Callable[[Type, LLVMTypes], Type | None]


def layout_index_bitwidth(op: Op) -> int:
    """The width of `index` in the nearest data layout that gives one."""
    for scope in op, *op.ancestors():
        spec = scope.get_attr("dlti.dl_spec")
        width = spec.get(index) if spec is not None and isinstance(spec, dlti.DataLayoutSpec) else None
        if isinstance(width, IntegerAttr) and width.value > 0:
            return width.value
    return 64


class LLVMTypes(TypeConverter):
    """`types(t)` is the LLVM type for `t`. Like the other methods, it declines if there is none.

    An `index_bitwidth` of 0 is that of the data layout around `scope`, or else 64. With
    `bare_pointers`, functions take and return a memref as one pointer. `address_spaces` numbers the
    memory spaces that are no integers. A subclass adds types by overriding `convert_once`.
    """

    def __init__(
        self,
        index_bitwidth: int = 0,
        *,
        scope: Op | None = None,
        bare_pointers: bool = False,
        address_spaces: AddressSpaces | None = None,
        llvm_layout: str = "",
        extension: Extension | None = None,
    ) -> None:
        super().__init__()
        if not 0 <= index_bitwidth < 2**24:
            raise CompileError(f"index-bitwidth must be a width, such as 32 or 64, not {index_bitwidth}")
        self.index = IntegerType(index_bitwidth or (layout_index_bitwidth(scope) if scope else 64))
        self.bare_pointers = bare_pointers
        self.address_spaces = address_spaces
        self.layout = DataLayout(self.index.width, pointers_in(llvm_layout))
        self.extension = extension

    def convert_once(self, type: Type) -> Type | None:
        match type:
            case IndexType():
                return self.index
            case IntegerType():
                return IntegerType(type.width)
            case FloatType():
                if type.width <= 8:
                    return IntegerType(type.width)
                return None if type.name == "tf32" else type
            case MemRefType():
                return self._ranked(type)
            case UnrankedMemRefType():
                return self.convert(type.element) and llvm.StructType((self.index, llvm.ptr))
            case VectorType():
                return self._vector(type)
            case ComplexType():
                return (part := self.convert(type.element)) and llvm.StructType((part, part))
            case FunctionType():
                return llvm.ptr
            case llvm.ArrayType():
                return (element := self.convert(type.element)) and type.replace(element=element)
            case llvm.StructType() if type.name is None:
                members = tuple(map(self.convert, type.members))
                return None if None in members else type.replace(members=members)
        if llvm.is_compatible(type):
            return type
        return self.extension.convert(type, self) if self.extension else None

    def _vector(self, type: VectorType) -> Type | None:
        element = self.convert(type.element)
        if element is None or any(type.scalable[:-1]):
            return None
        found: Type = VectorType(type.shape[-1:] or (1,), element, type.scalable[-1:])
        for size in reversed(type.shape[:-1]):
            found = llvm.ArrayType(size, found)
        return found

    def _ranked(self, type: MemRefType) -> Type | None:
        if type.strides_and_offset is None or self._space_number(type) is None or not self.convert(type.element):
            return None
        if self._is_too_large(type):
            return None
        pointer, numbers = self.pointer_to(type), llvm.ArrayType(type.rank, self.index)
        sizes_and_strides = (numbers, numbers) if type.rank else ()
        return llvm.StructType((pointer, pointer, self.index, *sizes_and_strides))

    def _is_too_large(self, type: MemRefType) -> bool:
        """Whether a narrow `index` cannot count as far as the type says that its elements reach."""
        if self.index.width >= 64 or type.strides_and_offset is None:
            return False
        strides, offset = type.strides_and_offset
        steps = [
            abs(stride) * (size - 1)
            for size, stride in zip(type.shape, strides, strict=True)
            if DYNAMIC not in (size, stride)
        ]
        last = sum(steps) + (0 if offset == DYNAMIC else offset)
        return max([last, *type.shape]) >= 1 << self.index.width - 1

    def why_not(self, type: Type) -> str:
        if isinstance(type, MemRefType) and self._is_too_large(type):
            return f"'{type}' is too large for an index of {self.index.width} bits; raise index-bitwidth"
        if isinstance(type, MEMREFS) and self._space_number(type) is None:
            return f"the memory space of '{type}' has no number here; the GPU lowerings number #gpu.address_space"
        if isinstance(type, MemRefType) and type.strides_and_offset is None:
            return f"the layout of '{type}' is not strided"
        return f"the type '{type}' has no counterpart in LLVM"

    # Memrefs.

    def _space_number(self, type: AnyMemRef) -> int | None:
        space = type.space
        if space is None or isinstance(space, IntegerAttr):
            return space.value if space else 0
        return self.address_spaces(space) if self.address_spaces else None

    def address_space(self, type: AnyMemRef) -> int:
        number = self._space_number(type)
        if number is None:
            raise Decline(self.why_not(type))
        return number

    def pointer_to(self, type: AnyMemRef) -> Type:
        """The type of a pointer to the elements."""
        return llvm.PointerType(self.address_space(type))

    def fields(self, type: AnyMemRef) -> Sequence[Type]:
        """The members of the descriptor, with its arrays spread out."""
        return field_types(self(type))

    # Functions. `bare` asks for bare pointers even if `bare_pointers` does not.

    def passed_whole(self, type: Type, bare: bool = False) -> Type:
        """The one value as which a result is returned."""
        converted = self(type)
        if not (isinstance(type, MEMREFS) and (bare or self.bare_pointers)):
            return converted
        if not is_all_static(type):
            raise Decline(f"'{type}' cannot be passed as a bare pointer, as its shape or layout is not static")
        return self.pointer_to(type)

    def passed_as(self, type: Type, bare: bool = False) -> Sequence[Type]:
        """The parameters that an argument becomes."""
        if not isinstance(type, MEMREFS):
            return (self(type),)
        return (self.passed_whole(type, bare),) if bare or self.bare_pointers else self.fields(type)

    def packed(self, results: Sequence[Type], bare: bool = False) -> Type | None:
        """What a function with these results returns: nothing, one value, or a struct of several."""
        if not results:
            return None
        types = tuple([self.passed_whole(type, bare) for type in results])
        return types[0] if len(types) == 1 else llvm.StructType(types)

    def signature(
        self, type: FunctionType, bare: bool = False, variadic: bool = False
    ) -> tuple[llvm.FuncType, list[Sequence[Type]]]:
        """The lowered type, and each argument's parameters as `Converter.retype_block` takes them."""
        groups = [self.passed_as(each, bare) for each in type.inputs]
        params = [each for group in groups for each in group]
        return function_type(params, self.packed(type.results, bare), variadic), groups

    def materialize(self, b: Builder, inputs: Sequence[Value], type: Type, original: Type) -> Value | None:
        """Pack the parameters that a memref argument became."""
        given = types_of(inputs)
        if not isinstance(original, MEMREFS) or isinstance(given[0], MEMREFS):
            return None
        struct = self.convert(original)
        if struct is None or type not in (struct, original):
            return None
        if given == self.fields(original):
            packed = descriptor_class(original).pack(b, struct, inputs).value
        elif isinstance(original, MemRefType) and is_all_static(original) and given == (self.pointer_to(original),):
            packed = Descriptor.of_static_shape(b, struct, original, inputs[0]).value
        else:
            return None
        return packed if type is struct else b(UnrealizedCast([packed], [type]))


def function_type(params: Sequence[Type], result: Type | None, variadic: bool = False) -> llvm.FuncType:
    return llvm.FuncType(result or llvm.void, tuple(params), variadic)
