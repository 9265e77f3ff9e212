"""The dlti dialect: attributes that describe a target's data layout and devices."""

from __future__ import annotations

from gpuopt.ir import (
    Attribute,
    DenseAttr,
    DialectAttr,
    DialectType,
    FloatType,
    IntegerAttr,
    IntegerType,
    Op,
    OpaqueType,
    Parser,
    StringAttr,
    Type,
    i64,
    index,
)
from gpuopt.ir.registry import UPSTREAM_DIALECTS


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


_MODULES = "builtin.module", "gpu.module"
_KINDS = {kind.mnemonic: kind for kind in (DataLayoutSpec, TargetSystemSpec, Map)}


def verify_attribute(op: Op, name: str, attr: Attribute) -> None:
    if name not in _KINDS:
        raise op.plain_error(f"attribute '{name}' not supported by dialect")
    if not isinstance(attr, _KINDS[name]):
        raise op.plain_error(f"'{name}' is expected to be a #{name} attribute")
    if isinstance(attr, DataLayoutSpec) and op.name in _MODULES:
        _verify_layout(op, attr)


_LAYOUT_NAMES = {
    *[f"{kind}_memory_space" for kind in ("default", "alloca", "program", "global")],
    *("endianness", "stack_alignment", "function_pointer_alignment", "legal_int_widths", "mangling_mode"),
}


def _alignment_fault(entry: DataLayoutEntry) -> str | None:
    value, where = entry.value, f"data layout entry {entry}"
    if not isinstance(value, DenseAttr) or value.type.element is not i64:
        return f"expected a dense i64 elements attribute in the {where}"
    if value.type.size not in (1, 2):
        return f"expected 1 or 2 elements in the {where}"
    bits = [each % 2**64 for each in value.values()]
    if bits[-1] < bits[0]:
        return f"preferred alignment is expected to be greater than or equal to the abi alignment in {where}"
    return None


def _layout_fault(entry: DataLayoutEntry) -> str | None:
    key, value = entry.key, entry.value
    if isinstance(key, StringAttr):
        dialect, _, name = key.value.partition(".")
        if key.value == "dlti.endianness" and value not in (StringAttr("big"), StringAttr("little")):
            return "'dlti.endianness' data layout entry is expected to be either 'big' or 'little'"
        is_unknown = dialect == "dlti" and name not in _LAYOUT_NAMES
        return f"unknown data layout entry name: {key.value}" if is_unknown else None
    if key is index:
        is_width = isinstance(value, IntegerAttr)
        return None if is_width else "expected integer attribute in the data layout entry for 'index'"
    if isinstance(key, IntegerType | FloatType):
        return _alignment_fault(entry)
    if not isinstance(key, DialectType):
        is_foreign = isinstance(key, OpaqueType) and key.dialect in UPSTREAM_DIALECTS
        return None if is_foreign else "unexpected data layout for a built-in type"
    if key.mnemonic == "llvm.ptr" and not (isinstance(value, DenseAttr) and value.type.size in (3, 4)):
        return f"expected layout attribute for '{key}' to be a dense integer elements attribute with 3 or 4 elements"
    return None if key.mnemonic.startswith("llvm.") else "data layout specified for a type that does not support it"


def _verify_layout(module: Op, layout: DataLayoutSpec) -> None:
    for entry in layout.entries:
        if fault := _layout_fault(entry):
            raise module.plain_error(fault)
    for outer in module.ancestors():
        given = outer.attrs.get("dlti.dl_spec")
        for entry in given.entries if isinstance(given, DataLayoutSpec) and outer.name in _MODULES else ():
            if isinstance(entry.key, StringAttr) and layout.get(entry.key.value) not in (None, entry.value):
                error = module.plain_error("data layout does not combine with layouts of enclosing ops")
                raise error.note(outer.loc, "enclosing op with data layout")
