"""What ops and types need of a target, and whether a target has it.

`attributes/enums.py` says how needs are written.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache

from gpuopt.dialects.spirv.attributes.enums import NEEDS, STORAGE_CLASS
from gpuopt.dialects.spirv.attributes.records import VCE, TargetEnv
from gpuopt.dialects.spirv.features import IN_CORE_SINCE, with_implied
from gpuopt.dialects.spirv.ops.instructions import Instruction
from gpuopt.dialects.spirv.ops.structure import Func, GlobalVariable
from gpuopt.dialects.spirv.types import ArrayType, CooperativeMatrixType, PointerType, RuntimeArrayType, StructType
from gpuopt.ir import EnumAttr, FloatType, IntegerType, Op, Type, VectorType, bf16

DEFAULT_TARGET = TargetEnv(VCE("v1.0", ("Shader",), ()))

# Where a narrow number is only loaded and stored, this is needed in place of arithmetic on it.
_NARROW_STORAGE = {
    ("PushConstant", 8): "StoragePushConstant8",
    ("PushConstant", 16): "StoragePushConstant16",
    ("StorageBuffer", 8): "StorageBuffer8BitAccess",
    ("StorageBuffer", 16): "StorageBuffer16BitAccess",
    ("Uniform", 8): "UniformAndStorageBuffer8BitAccess",
    ("Uniform", 16): "StorageUniform16",
    ("Input", 16): "StorageInputOutput16",
    ("Output", 16): "StorageInputOutput16",
}


def _number_needs(type: IntegerType | FloatType, storage: str | None) -> Iterator[str]:
    if type is bf16:
        yield "SPV_KHR_bfloat16"
    if storage and (capability := _NARROW_STORAGE.get((storage, type.width))):
        yield from (f"SPV_KHR_{type.width}bit_storage", capability)
    elif type is bf16:
        yield "BFloat16TypeKHR"
    elif type.width not in (1, 32):
        yield f"{'Int' if isinstance(type, IntegerType) else 'Float'}{type.width}"


@cache
def type_needs(type: Type, storage: str | None = None) -> tuple[str, ...]:
    match type:
        case IntegerType() | FloatType():
            return tuple(_number_needs(type, storage))
        case VectorType():
            needs = type_needs(type.element, storage)
            return (*needs, "Vector16") if type.size > 4 else needs
        case ArrayType():
            return type_needs(type.element, storage)
        case RuntimeArrayType():
            return (*type_needs(type.element, storage), "Shader")
        case CooperativeMatrixType():
            return (*type_needs(type.element, storage), "SPV_KHR_cooperative_matrix", "CooperativeMatrixKHR")
        case StructType():
            return tuple([need for member in type.members for need in type_needs(member, storage)])
        case PointerType():
            return (*type_needs(type.pointee, type.storage), *NEEDS[STORAGE_CLASS].get(type.storage, "").split())
    return ()


def _cases(attr: EnumAttr) -> list[str]:
    """The one of an enum, or the flags that are set, in their order."""
    if isinstance(attr.value, str):
        return [attr.value]
    return [case for case in attr.enum.numbers if case in attr.value]


def op_needs(op: Op) -> list[str]:
    """Those of the instruction, of its enumerants, and of the types that it touches."""
    needs = op.own_needs() if isinstance(op, Instruction) else []
    for field in op.declaration.props:
        attr = op.get_attr(field.key)
        if isinstance(attr, EnumAttr) and (of_case := NEEDS.get(attr.enum)):
            needs += [need for case in _cases(attr) for need in of_case.get(case, "").split()]
    types = [op.type] if isinstance(op, GlobalVariable) else [*op.operand_types, *op.result_types]
    for type in types:
        needs += type_needs(type)
    return needs


def signature_needs(function: Func) -> list[str]:
    signature = function.function_type
    return [need for type in (*signature.inputs, *signature.results) for need in type_needs(type)]


def is_version(need: str) -> bool:
    return need.startswith(("v1.", "<v1."))


def is_extension(need: str) -> bool:
    return need.startswith("SPV_")


class Environment:
    """All that a target offers, whether it lists it or implies it."""

    def __init__(self, target: TargetEnv) -> None:
        self.target = target
        triple = target.triple
        self.version = triple.version
        in_core = [name for since, names in IN_CORE_SINCE.items() if since <= self.version for name in names.split()]
        self._offers = {*with_implied(triple.capabilities), *triple.extensions, *in_core}

    def choice(self, need: str) -> str | None:
        """The first of the alternatives that the target has."""
        if need.startswith("<"):
            return need if self.version <= need.removeprefix("<") else None
        if is_version(need):
            return need if self.version >= need else None
        return next((each for each in need.split("|") if each in self._offers), None)

    def __contains__(self, need: str) -> bool:
        return need in self._offers or self.choice(need) is not None

    def lacks(self, needs: list[str] | tuple[str, ...]) -> str | None:
        """The first need that is not met."""
        return next((need for need in needs if need not in self), None)

    @property
    def flavour(self) -> str | None:
        """`Shader` for Vulkan or `Kernel` for OpenCL, whichever the target lists first."""
        return next((each for each in self.target.triple.capabilities if each in ("Shader", "Kernel")), None)
