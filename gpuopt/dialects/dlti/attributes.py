"""The dlti dialect's attributes."""

from __future__ import annotations

from operator import attrgetter

from gpuopt.ir import Attribute, AttributeParser, DialectAttr, StringAttr, Type, parameter
from gpuopt.ir.declare.parameters import ATTRIBUTE, BOOLEAN, UINT64, ParameterKind, list_of


def _read_key(p: AttributeParser) -> StringAttr | Type:
    if p.kind == "STRING":
        return StringAttr(p.string())
    if not p.at_type():
        raise p.error("expected a type or a quoted string")
    return p.type()


class DataLayoutEntry(DialectAttr, name="dlti.dl_entry"):
    key: StringAttr | Type = parameter(ParameterKind(_read_key, attrgetter("text")))
    value: Attribute = parameter(ATTRIBUTE)
    syntax = "`<` $key `,` $value `>`"


def _read_entry(p: AttributeParser) -> DataLayoutEntry:
    """`key = value`, or a whole `#dlti.dl_entry`."""
    if p.kind == "STRING" or p.at_type():
        key = _read_key(p)
        p.expect("=")
        return DataLayoutEntry(key, p.attribute())
    start, entry = p.pos, p.attribute()
    if not isinstance(entry, DataLayoutEntry):
        raise p.error("invalid kind of attribute specified", start)
    return entry


_ENTRY = ParameterKind(_read_entry, lambda entry: f"{entry.key.text} = {entry.value.text}")


class Entries(DialectAttr):
    """A mapping with distinct keys."""

    entries: tuple[DataLayoutEntry, ...] = parameter(list_of(_ENTRY, "<>"), default=())
    syntax = "$entries"
    faults_at_name = True

    def get(self, key: str | Type) -> Attribute | None:
        wanted = StringAttr(key) if isinstance(key, str) else key
        return next((entry.value for entry in self.entries if entry.key is wanted), None)

    def fault(self) -> str | None:
        if not self.entries and not isinstance(self, DataLayoutSpec):
            return "no DLTI entries provided"
        seen = set()
        for entry in self.entries:
            if fault := self.fault_in(entry, entry.key in seen):
                return fault
            seen.add(entry.key)
        return None

    @classmethod
    def fault_in(cls, entry: DataLayoutEntry, is_repeat: bool) -> str | None:
        if entry.key is StringAttr(""):
            return "empty string as DLTI key is not allowed"
        key = f"'{entry.key}'" if isinstance(entry.key, Type) else str(entry.key)
        return f"repeated DLTI key: {key}" if is_repeat else None


class DataLayoutSpec(Entries, name="dlti.dl_spec"):
    """The sizes and alignments of types, and such facts as the byte order."""


class Map(Entries, name="dlti.map"):
    """Any facts about a target."""


class TargetDeviceSpec(Entries, name="dlti.target_device_spec"):
    @classmethod
    def fault_in(cls, entry: DataLayoutEntry, is_repeat: bool) -> str | None:
        if isinstance(entry.key, Type):
            return f"type as DLTI key is not allowed: '{entry.key}'"
        return super().fault_in(entry, is_repeat)


class TargetSystemSpec(Entries, name="dlti.target_system_spec"):
    """The devices of a system, by name."""

    @classmethod
    def fault_in(cls, entry: DataLayoutEntry, is_repeat: bool) -> str | None:
        if isinstance(entry.key, Type):
            return "non-string key of DLTI system spec"
        if not isinstance(entry.value, TargetDeviceSpec):
            return f"value associated with key {entry.key} is not a DLTI device spec"
        return f"repeated device ID in dlti.target_system_spec: {entry.key}" if is_repeat else None


class FunctionPointerAlignment(DialectAttr, name="dlti.function_pointer_alignment"):
    alignment: int = parameter(UINT64)
    function_dependent: bool = parameter(BOOLEAN)
    syntax = "`<` $alignment `,` `function_dependent` `=` $function_dependent `>`"
