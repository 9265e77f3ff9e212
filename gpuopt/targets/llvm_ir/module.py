"""Collects the parts of an LLVM module, and puts them in order."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects import llvm
from gpuopt.dialects.llvm.attributes.module_flags import FLAG_BEHAVIOR
from gpuopt.ir import Attribute, IntegerType, Op, Rules, Type, quote
from gpuopt.ir.builtin.data_layout import DataLayout, pointers_in
from gpuopt.ir.symbols import symbols_of
from gpuopt.targets.llvm_ir.debug_info import DebugWriter
from gpuopt.targets.llvm_ir.nodes import Nodes
from gpuopt.targets.llvm_ir.operands import Address
from gpuopt.targets.llvm_ir.spelling import global_name, listed, mangled, metadata_string, struct_body, type_text

CONSTRUCTORS, DESTRUCTORS = "llvm.global_ctors", "llvm.global_dtors"
_HOOK = "{ i32, ptr, ptr }"
_VERSION_FLAG = "Debug Info Version"


class ModuleWriter:
    """Rules add lines to its lists in any order, and `text` joins them."""

    def __init__(self, module: Op, rules: Rules, layout: str) -> None:
        self.module = module
        self.rules = rules
        self.symbols = symbols_of(module)
        self.globals: list[str] = []
        self.functions: list[str] = []
        self.helpers: list[str] = []  # the functions that have no op
        self.first_calls: dict[str, Op] = {}  # for each callee, whom to blame if it turns out not to exist
        self.binary_handles: dict[str, Address] = {}  # for each `gpu.binary`, the global that holds it once loaded
        self.kernel_names: dict[tuple[str, str], Address] = {}  # by binary and kernel
        self._flags: dict[str, tuple[str, str]] = {}  # by key: how it is merged, and its value
        self.tagged_labels: dict[str, dict[Attribute, str]] = {}  # by function and tag, for `llvm.blockaddress`
        self.assembly: list[str] = []
        self.named_metadata: dict[str, list[str]] = {}
        self.nodes_of_attributes: dict[Attribute, str] = {}
        self._structs: list[str] = []
        self._declared: dict[str, llvm.FuncType] = {}
        self._taken: set[str] = set()
        self._hooks: dict[str, list[str]] = {CONSTRUCTORS: [], DESTRUCTORS: []}
        self.nodes = Nodes()
        self.metadata = self.nodes.tuple
        self.debug = DebugWriter(self.nodes)
        self.layout = DataLayout(pointers=pointers_in(layout))

    def offset_type(self, pointer: Type) -> Type | None:
        """The integer that counts bytes from such a pointer; None on a target whose pointers are not of 64 bits."""
        if not isinstance(pointer, llvm.PointerType) or self.layout.pointer().offset_bits != 64:
            return None
        return IntegerType(self.layout.pointer(pointer.address_space).offset_bits)

    def fresh_name(self, name: str) -> str:
        candidate, number = name, 0
        while candidate in self._taken or getattr(self.symbols.get(candidate), "linkage", None):
            number += 1
            candidate = f"{name}.{number}"
        self._taken.add(candidate)
        return candidate

    def add_global(self, name: str, definition: str) -> Address:
        name = self.fresh_name(name)
        self.globals.append(f"{global_name(name)} = {definition}")
        return Address(llvm.ptr, name)

    def add_struct(self, members: Sequence[Type]) -> str:
        """A new struct type without a name."""
        self._structs.append(struct_body(llvm.StructType(()), map(type_text, members)))
        return f"%{len(self._structs) - 1}"

    def declare(self, name: str, type: llvm.FuncType) -> str:
        """Make sure that a function or an intrinsic is known, and give the name to call it by."""
        if self._declared.get(name, type) is not type and name.startswith("llvm."):
            # LLVM corrects the suffix of an overloaded intrinsic, so any will do that keeps two uses apart.
            name = ".".join([name, *map(mangled, (*type.results, *type.inputs))])
        if name not in self._declared and not isinstance(self.symbols.get(name), llvm.Func):
            self._declared[name] = type
            inputs = listed(map(type_text, type.inputs))
            self.helpers.append(f"declare {type_text(type.result)} {global_name(name)}({inputs})")
        return name

    def add_hook(self, table: str, priority: int, function: str, data: str = "null") -> None:
        """Have a function run when the program is loaded (`CONSTRUCTORS`), or when it ends (`DESTRUCTORS`)."""
        entry = f"{_HOOK} {{ i32 {priority}, ptr {function}, ptr {data} }}"
        self._hooks[table].append(entry)

    def add_flag(self, behavior: str, key: str, value: str) -> None:
        """`behavior` says how the linker merges it with the same flag of another module."""
        self._flags[key] = f"i32 {FLAG_BEHAVIOR.numbers[behavior]}", value

    def write_hooks(self) -> None:
        for name, entries in self._hooks.items():
            if entries:
                self.add_global(name, f"appending global [{len(entries)} x {_HOOK}] [{listed(entries)}]")

    def _named_text(self) -> str:
        if _VERSION_FLAG not in self._flags:
            self.add_flag("warning", _VERSION_FLAG, "i32 3")
        flags = [self.metadata(how, metadata_string(key), value) for key, (how, value) in self._flags.items()]
        named = {"llvm.dbg.cu": self.debug.compile_units(), **self.named_metadata, "llvm.module.flags": flags}
        return "\n".join([f"!{name} = !{{{listed(nodes)}}}" for name, nodes in named.items() if nodes])

    def text(self, triple: str = "", layout: str = "") -> str:
        head = ["; ModuleID = 'LLVMDialectModule'", 'source_filename = "LLVMDialectModule"']
        if layout:
            head.append(f"target datalayout = {quote(layout)}")
        if triple:
            head.append(f"target triple = {quote(triple)}")
        head += [f"module asm {quote(line)}" for line in self.assembly]
        body = ["\n".join(self.globals), *self.functions, *self.helpers]
        structs = [f"%{number} = type {members}" for number, members in enumerate(self._structs)]
        if any('%"' in part for part in (*body, *structs)):  # only a struct's name is written so
            structs += _named_structs(self.module)
        metadata = self._named_text(), self.nodes.text()
        return "\n\n".join(filter(None, ["\n".join(head), "\n".join(structs), *body, *metadata])) + "\n"


def _named_structs(module: Op) -> list[str]:
    """The definitions of the identified structs that are any part of a type or an attribute of the module."""
    pending: list[Attribute] = []
    for op in module.walk():
        pending += (op.attrs, *op.result_types)
        pending += [arg.type for arg in op.region_arguments]
    seen, bodies = set(), dict[str, str]()
    for part in pending:
        if part in seen:
            continue
        seen.add(part)
        pending += part.sub_elements
        if isinstance(part, llvm.StructType) and part.name is not None and part.state != "reference":
            is_opaque = part.state == "opaque"
            bodies[type_text(part)] = "opaque" if is_opaque else struct_body(part, map(type_text, part.members))
    return [f"{name} = type {body}" for name, body in bodies.items()]
