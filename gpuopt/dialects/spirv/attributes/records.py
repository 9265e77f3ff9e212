"""The attributes that describe a SPIR-V target and the interface of a kernel."""

from __future__ import annotations

from collections.abc import Collection
from typing import ClassVar, Self

from gpuopt.dialects.spirv.attributes.enums import (
    CLIENT_API,
    DEVICE_TYPE,
    LINKAGE_TYPE,
    SCOPE,
    STORAGE_CLASS,
    VENDOR,
    VERSION,
)
from gpuopt.dialects.spirv.features import CAPABILITIES, EXTENSIONS
from gpuopt.ir import ArrayAttr, Attribute, DialectAttr, IntegerAttr, Op, Parser, Type, i32, properties
from gpuopt.ir.properties import ARRAY, I32, I32_ARRAY, STRING, TYPE, PropKind

TARGET_ENV = "spirv.target_env"
ENTRY_POINT_ABI = "spirv.entry_point_abi"
INTERFACE_VAR_ABI = "spirv.interface_var_abi"


def known_keyword(p: Parser, known: Collection[str], unknown: str) -> str:
    if p.at_keyword() and p.token not in known:
        raise p.error(f"{unknown}: {p.token}")
    return p.keyword()


def unsigned_word(p: Parser) -> int:
    start, number = p.pos, p.integer()
    if not 0 <= number < 2**32:
        raise p.error("integer value too large", start)
    return number


class _Record(DialectAttr):
    """`<key = value, ...>`, read in any order. A field that has its default is not printed."""

    kinds: ClassVar[dict[str, PropKind]]

    @classmethod
    def parse(cls, p: Parser) -> Self:
        given = {}

        def entry() -> None:
            key = p.keyword()
            p.expect("=")
            if key in given or key not in cls.kinds:
                raise p.error(f"duplicate or unknown struct parameter name: {key}")
            start, kind = p.pos, cls.kinds[key]
            attr = kind.parse(p)
            if not kind.holds(attr):
                raise p.error("invalid kind of attribute specified", start)
            given[key] = kind.decode(attr)

        p.delimited("<", entry, ">")
        for key in cls.kinds:
            if key not in given and not hasattr(cls, key):
                raise p.error(f"struct is missing required parameter: {key}")
        return cls(**given)

    def body(self) -> str:
        entries = []
        for key, kind in self.kinds.items():
            value = getattr(self, key)
            if value != getattr(type(self), key, None):
                entries.append(f"{key} = {kind.spell(value if isinstance(value, Attribute) else kind.encode(value))}")
        return f"<{', '.join(entries)}>"


class EntryPointABI(_Record, name="spirv.entry_point_abi"):
    workgroup_size: tuple[int, ...] | None = None
    subgroup_size: int | None = None
    target_width: int | None = None
    kinds = {"workgroup_size": I32_ARRAY, "subgroup_size": I32, "target_width": I32}


class Linkage(_Record, name="spirv.linkage_attributes"):
    linkage_name: str
    linkage_type: str
    kinds = {"linkage_name": STRING, "linkage_type": LINKAGE_TYPE}


class CooperativeMatrixProperties(_Record, name="spirv.coop_matrix_props_khr"):
    m_size: int
    n_size: int
    k_size: int
    a_type: Type
    b_type: Type
    c_type: Type
    result_type: Type
    acc_sat: bool
    scope: str
    kinds = {
        **dict.fromkeys(["m_size", "n_size", "k_size"], I32),
        **dict.fromkeys(["a_type", "b_type", "c_type", "result_type"], TYPE),
        "acc_sat": properties.BOOL,
        "scope": SCOPE,
    }


class ResourceLimits(_Record, name="spirv.resource_limits"):
    max_compute_shared_memory_size: int = 16384
    max_compute_workgroup_invocations: int = 128
    max_compute_workgroup_size: tuple[Attribute, ...] = tuple([IntegerAttr(size, i32) for size in (128, 128, 64)])
    subgroup_size: int = 32
    min_subgroup_size: int | None = None
    max_subgroup_size: int | None = None
    cooperative_matrix_properties_khr: tuple[Attribute, ...] | None = None
    cooperative_matrix_properties_nv: tuple[Attribute, ...] | None = None
    kinds = {
        "max_compute_shared_memory_size": I32,
        "max_compute_workgroup_invocations": I32,
        "max_compute_workgroup_size": ARRAY,
        **dict.fromkeys(["subgroup_size", "min_subgroup_size", "max_subgroup_size"], I32),
        **dict.fromkeys(["cooperative_matrix_properties_khr", "cooperative_matrix_properties_nv"], ARRAY),
    }


class VCE(DialectAttr, name="spirv.vce"):
    """A version, capabilities and extensions."""

    version: str
    capabilities: tuple[str, ...]
    extensions: tuple[str, ...]

    @classmethod
    def parse(cls, p: Parser) -> Self:
        p.expect("<")
        version = known_keyword(p, VERSION.numbers, "unknown version")
        p.expect(",")
        capabilities = p.delimited("[", lambda: known_keyword(p, CAPABILITIES, "unknown capability"), "]")
        p.expect(",")
        extensions = p.delimited("[", lambda: known_keyword(p, EXTENSIONS, "unknown extension"), "]")
        p.expect(">")
        return cls(version, tuple(capabilities), tuple(extensions))

    def body(self) -> str:
        return f"<{self.version}, [{', '.join(self.capabilities)}], [{', '.join(self.extensions)}]>"


class TargetEnv(DialectAttr, name="spirv.target_env"):
    triple: VCE
    limits: ResourceLimits = ResourceLimits()
    client_api: str = "Unknown"
    vendor: str = "Unknown"
    device_type: str = "Unknown"
    device_id: int | None = None

    @classmethod
    def parse(cls, p: Parser) -> Self:
        def part(kind: type[DialectAttr]) -> Attribute:
            start, found = p.pos, p.attribute()
            if not isinstance(found, kind):
                raise p.error("invalid kind of attribute specified", start)
            return found

        p.expect("<")
        triple, api, vendor, device_type, device_id = part(VCE), "Unknown", "Unknown", "Unknown", None
        p.expect(",")
        if p.accept("api"):
            p.expect("=")
            api = known_keyword(p, CLIENT_API.numbers, "unknown client API")
            p.expect(",")
        if p.at_keyword():
            vendor = known_keyword(p, VENDOR.numbers, "unknown vendor")
            if p.accept(":"):
                device_type = known_keyword(p, DEVICE_TYPE.numbers, "unknown device type")
                device_id = unsigned_word(p) if p.accept(":") else None
            p.expect(",")
        limits = part(ResourceLimits)
        p.expect(">")
        assert isinstance(triple, VCE) and isinstance(limits, ResourceLimits)
        return cls(triple, limits, api, vendor, device_type, device_id)

    def body(self) -> str:
        parts = [self.triple.text]
        if self.client_api != "Unknown":
            parts.append(f"api={self.client_api}")
        if self.vendor != "Unknown":
            device = [self.device_type, self.device_id] if self.device_type != "Unknown" else []
            parts.append(":".join([str(each) for each in (self.vendor, *device) if each is not None]))
        return f"<{', '.join(parts)}, {self.limits.text}>"


class InterfaceVarABI(DialectAttr, name="spirv.interface_var_abi"):
    """Where a kernel's argument is bound. Only a scalar says which storage class holds it."""

    descriptor_set: int
    binding: int
    storage_class: str | None = None

    @classmethod
    def parse(cls, p: Parser) -> Self:
        def number(what: str) -> int:
            if p.kind != "INTEGER":
                raise p.error(f"missing {what}")
            return unsigned_word(p)

        p.expect("<")
        p.expect("(")
        descriptor_set = number("descriptor set")
        p.expect(",")
        binding = number("binding")
        p.expect(")")
        storage = known_keyword(p, STORAGE_CLASS.numbers, "unknown storage class") if p.accept(",") else None
        p.expect(">")
        return cls(descriptor_set, binding, storage)

    def body(self) -> str:
        return f"<({self.descriptor_set}, {self.binding}){f', {self.storage_class}' if self.storage_class else ''}>"


def given_target(op: Op) -> TargetEnv | None:
    """The environment on `op` or the closest op around it that has one, which may be a `gpu.module`'s target."""
    for holder in (op, *op.ancestors()):
        targets = holder.get_attr("targets") if holder.name == "gpu.module" else None
        for attr in (*(targets.items if isinstance(targets, ArrayAttr) else ()), holder.get_attr(TARGET_ENV)):
            if isinstance(attr, TargetEnv):
                return attr
    return None
