"""Collects the parts of an LLVM module, and puts them in order."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects import llvm
from gpuopt.ir import Attribute, IntegerType, Op, Rules, Type, quote
from gpuopt.ir.builtin.data_layout import DataLayout, pointers_in
from gpuopt.ir.symbols import symbols_of
from gpuopt.targets.llvm_ir.operands import Address
from gpuopt.targets.llvm_ir.spelling import global_name, listed, mangled, struct_body, type_text


class ModuleWriter:
    def __init__(self, module: Op, rules: Rules, layout: str) -> None:
        self.module = module
        self.rules = rules
        self.symbols = symbols_of(module)
        self.globals: list[str] = []
        self.functions: list[str] = []
        self.helpers: list[str] = []  # the functions that have no op
        self.first_calls: dict[str, Op] = {}  # for each callee, whom to blame if it turns out not to exist
        self.addresses: dict[tuple[str, ...], Address] = {}  # of the globals that have no op, by their purpose
        self.flags = ['i32 2, !"Debug Info Version", i32 3']
        self.assembly: list[str] = []
        self.named_metadata: dict[str, list[str]] = {}
        self.nodes_of_attributes: dict[Attribute, str] = {}
        self._structs: list[str] = []
        self._declared: dict[str, llvm.FuncType] = {}
        self._taken: set[str] = set()
        self._numbers: dict[object, int] = {}  # of the nodes of metadata, by their text or their identity
        self._nodes: list[str] = []
        self.metadata(self.flags[0])
        self.layout = DataLayout(pointers=pointers_in(layout))

    def offset_type(self, pointer: Type) -> Type | None:
        """The integer that counts bytes from such a pointer; None on a target whose pointers are not of 64 bits."""
        if not isinstance(pointer, llvm.PointerType) or self.layout.pointer().offset_bits != 64:
            return None
        return IntegerType(self.layout.pointer(pointer.address_space).offset_bits)

    def fresh_name(self, name: str) -> str:
        candidate, number = name, 0
        while candidate in self._taken or isinstance(self.symbols.get(candidate), llvm.Func | llvm.Global):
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

    def metadata(self, *items: object) -> str:
        text = listed(items)
        return self._node(text, f"!{{{text}}}")

    def distinct_metadata(self, identity: str, *items: object) -> str:
        """A node that is merged with no other, and so has itself as its first item."""
        return self._node(identity, f"distinct !{{{listed([f'!{len(self._nodes)}', *items])}}}")

    def _node(self, key: object, text: str) -> str:
        number = self._numbers.setdefault(key, len(self._nodes))
        if number == len(self._nodes):
            self._nodes.append(text)
        return f"!{number}"

    def text(self, triple: str = "", layout: str = "") -> str:
        head = ["; ModuleID = 'LLVMDialectModule'", 'source_filename = "LLVMDialectModule"']
        head += [
            f"target {key} = {quote(value)}" for key, value in (("datalayout", layout), ("triple", triple)) if value
        ]
        head += [f"module asm {quote(line)}" for line in self.assembly]
        named = self.named_metadata | {"llvm.module.flags": list(map(self.metadata, self.flags))}
        flags = "\n".join([f"!{name} = !{{{listed(nodes)}}}" for name, nodes in named.items()])
        nodes = "\n".join([f"!{number} = {text}" for number, text in enumerate(self._nodes)])
        body = ["\n".join(self.globals), *self.functions, *self.helpers]
        structs = [f"%{number} = type {members}" for number, members in enumerate(self._structs)]
        if any('%"' in part for part in (*body, *structs)):
            structs += _named_structs(self.module)
        return "\n\n".join(filter(None, ["\n".join(head), "\n".join(structs), *body, flags, nodes])) + "\n"


def _named_structs(module: Op) -> list[str]:
    pending: list[object] = []
    for op in module.walk():
        pending += (op.attrs, *op.result_types)
        pending += [arg.type for region in op.regions for block in region.blocks for arg in block.args]
    seen, found = set(), dict[str, str]()
    for part in pending:
        if isinstance(part, tuple):
            pending += part
        elif hasattr(part, "_fields") and part not in seen:
            seen.add(part)
            pending += [getattr(part, field) for field in part._fields]
            if isinstance(part, llvm.StructType) and part.name is not None and part.state != "reference":
                is_opaque = part.state == "opaque"
                found[type_text(part)] = "opaque" if is_opaque else struct_body(part, map(type_text, part.members))
    return [f"{name} = type {body}" for name, body in found.items()]
