"""The dlti dialect's attributes."""

from __future__ import annotations

from gpuopt.ir import Attribute, DialectAttr, Parser, StringAttr, Type


def _parse_key(p: Parser) -> StringAttr | Type:
    if p.kind == "STRING":
        return StringAttr(p.string())
    if not p.at_type():
        raise p.error("expected a type or a quoted string")
    return p.type()


class DataLayoutEntry(DialectAttr, name="dlti.dl_entry"):
    key: StringAttr | Type
    value: Attribute

    @classmethod
    def parse(cls, p: Parser) -> Attribute:
        p.expect("<")
        key = _parse_key(p)
        p.expect(",")
        value = p.attribute()
        p.expect(">")
        return cls(key, value)

    def body(self) -> str:
        return f"<{self.key.text}, {self.value.text}>"


def _parse_entry(p: Parser) -> DataLayoutEntry:
    """`key = value`, or a whole `#dlti.dl_entry`."""
    if p.kind == "STRING" or p.at_type():
        key = _parse_key(p)
        p.expect("=")
        return DataLayoutEntry(key, p.attribute())
    start, entry = p.pos, p.attribute()
    if not isinstance(entry, DataLayoutEntry):
        raise p.error("invalid kind of attribute specified", start)
    return entry


class Entries(DialectAttr):
    """A mapping with distinct keys."""

    entries: tuple[DataLayoutEntry, ...] = ()

    def get(self, key: str | Type) -> Attribute | None:
        wanted = StringAttr(key) if isinstance(key, str) else key
        return next((entry.value for entry in self.entries if entry.key is wanted), None)

    @classmethod
    def parse(cls, p: Parser) -> Attribute:
        start = p.pos - len(cls.mnemonic.removeprefix("dlti."))
        entries = p.delimited("<", lambda: _parse_entry(p), ">")
        if not entries and cls is not DataLayoutSpec:
            raise p.error("no DLTI entries provided", start)
        seen = set()
        for entry in entries:
            if fault := cls.fault_in(entry, entry.key in seen):
                raise p.error(fault, start)
            seen.add(entry.key)
        return cls(tuple(entries))

    @classmethod
    def fault_in(cls, entry: DataLayoutEntry, is_repeat: bool) -> str | None:
        if entry.key is StringAttr(""):
            return "empty string as DLTI key is not allowed"
        key = f"'{entry.key}'" if isinstance(entry.key, Type) else str(entry.key)
        return f"repeated DLTI key: {key}" if is_repeat else None

    def body(self) -> str:
        return f"<{', '.join([f'{entry.key.text} = {entry.value.text}' for entry in self.entries])}>"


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
    alignment: int
    function_dependent: bool

    @classmethod
    def parse(cls, p: Parser) -> Attribute:
        p.expect("<")
        alignment = p.integer() % 2**64
        for token in ",", "function_dependent", "=":
            p.expect(token)
        function_dependent = bool(p.integer())
        p.expect(">")
        return cls(alignment, function_dependent)

    def body(self) -> str:
        return f"<{self.alignment}, function_dependent = {str(self.function_dependent).lower()}>"
