"""The attributes that describe a SPIR-V target and the interface of a kernel."""

from __future__ import annotations

from gpuopt.dialects.spirv.attributes.enums import (
    CLIENT_API,
    DEVICE_TYPE,
    LINKAGE_TYPE,
    SCOPE,
    STORAGE_CLASS,
    VENDOR,
    VERSION,
    enumerant,
)
from gpuopt.dialects.spirv.features import CAPABILITIES, EXTENSIONS
from gpuopt.ir import ArrayAttr, Attribute, AttributeParser, DialectAttr, IntegerAttr, Op, Type, i32, parameter
from gpuopt.ir.declare.parameters import UINT32, ParameterKind, as_in_an_op, attribute_of, list_of
from gpuopt.ir.properties import ARRAY, BOOL, I32, I32_ARRAY, STRING, TYPE

TARGET_ENV = "spirv.target_env"
ENTRY_POINT_ABI = "spirv.entry_point_abi"
INTERFACE_VAR_ABI = "spirv.interface_var_abi"


class EntryPointABI(DialectAttr, name="spirv.entry_point_abi"):
    workgroup_size: tuple[int, ...] | None = parameter(I32_ARRAY, default=None)
    subgroup_size: int | None = parameter(I32, default=None)
    target_width: int | None = parameter(I32, default=None)
    syntax = "`<` struct($workgroup_size, $subgroup_size, $target_width) `>`"


class Linkage(DialectAttr, name="spirv.linkage_attributes"):
    linkage_name: str = parameter(STRING)
    linkage_type: str = parameter(as_in_an_op(LINKAGE_TYPE))
    syntax = "`<` struct($linkage_name, $linkage_type) `>`"


class CooperativeMatrixProperties(DialectAttr, name="spirv.coop_matrix_props_khr"):
    m_size: int = parameter(I32)
    n_size: int = parameter(I32)
    k_size: int = parameter(I32)
    a_type: Type = parameter(TYPE)
    b_type: Type = parameter(TYPE)
    c_type: Type = parameter(TYPE)
    result_type: Type = parameter(TYPE)
    acc_sat: bool = parameter(BOOL)
    scope: str = parameter(as_in_an_op(SCOPE))
    syntax = "`<` struct($m_size, $n_size, $k_size, $a_type, $b_type, $c_type, $result_type, $acc_sat, $scope) `>`"


_LEAST_WORKGROUP_SIZE = tuple([IntegerAttr(size, i32) for size in (128, 128, 64)])


class ResourceLimits(DialectAttr, name="spirv.resource_limits"):
    max_compute_shared_memory_size: int = parameter(I32, default=16384)
    max_compute_workgroup_invocations: int = parameter(I32, default=128)
    max_compute_workgroup_size: tuple[Attribute, ...] = parameter(ARRAY, default=_LEAST_WORKGROUP_SIZE)
    subgroup_size: int = parameter(I32, default=32)
    min_subgroup_size: int | None = parameter(I32, default=None)
    max_subgroup_size: int | None = parameter(I32, default=None)
    cooperative_matrix_properties_khr: tuple[Attribute, ...] | None = parameter(ARRAY, default=None)
    cooperative_matrix_properties_nv: tuple[Attribute, ...] | None = parameter(ARRAY, default=None)
    syntax = """`<` struct(
        $max_compute_shared_memory_size, $max_compute_workgroup_invocations, $max_compute_workgroup_size,
        $subgroup_size, $min_subgroup_size, $max_subgroup_size,
        $cooperative_matrix_properties_khr, $cooperative_matrix_properties_nv
    ) `>`"""


class VCE(DialectAttr, name="spirv.vce"):
    """A version, capabilities and extensions."""

    version: str = parameter(enumerant(VERSION.numbers, "unknown version"))
    capabilities: tuple[str, ...] = parameter(list_of(enumerant(CAPABILITIES, "unknown capability"), "[]"))
    extensions: tuple[str, ...] = parameter(list_of(enumerant(EXTENSIONS, "unknown extension"), "[]"))
    syntax = "`<` $version `,` $capabilities `,` $extensions `>`"


class TargetEnv(DialectAttr, name="spirv.target_env"):
    triple: VCE = parameter(attribute_of(VCE, stripped=False))
    limits: ResourceLimits = parameter(attribute_of(ResourceLimits, stripped=False), default=ResourceLimits())
    client_api: str = parameter(enumerant(CLIENT_API.numbers, "unknown client API"), default="Unknown")
    vendor: str = parameter(enumerant(VENDOR.numbers, "unknown vendor"), default="Unknown")
    device_type: str = parameter(enumerant(DEVICE_TYPE.numbers, "unknown device type"), default="Unknown")
    device_id: int | None = parameter(UINT32, default=None)
    syntax = """
        `<` $triple `,` (`api` `` `=` `` $client_api^ `,`)?
        ($vendor^ (`` `:` `` $device_type^ (`` `:` `` $device_id^)?)? `,`)? $limits `>`
    """


def _number(what: str) -> ParameterKind:
    def read(p: AttributeParser) -> int:
        if p.kind != "INTEGER":
            raise p.error(f"missing {what}")
        return int(UINT32.read(p))

    return ParameterKind(read, str)


class InterfaceVarABI(DialectAttr, name="spirv.interface_var_abi"):
    """Where a kernel's argument is bound. Only a scalar says which storage class holds it."""

    descriptor_set: int = parameter(_number("descriptor set"))
    binding: int = parameter(_number("binding"))
    storage_class: str | None = parameter(enumerant(STORAGE_CLASS.numbers, "unknown storage class"), default=None)
    syntax = "`<` `(` $descriptor_set `,` $binding `)` (`,` $storage_class^)? `>`"


def given_target(op: Op) -> TargetEnv | None:
    """The environment on `op` or the closest op around it that has one, which may be a `gpu.module`'s target."""
    for holder in (op, *op.ancestors()):
        targets = holder.get_attr("targets") if holder.name == "gpu.module" else None
        for attr in (*(targets.items if isinstance(targets, ArrayAttr) else ()), holder.get_attr(TARGET_ENV)):
            if isinstance(attr, TargetEnv):
                return attr
    return None
