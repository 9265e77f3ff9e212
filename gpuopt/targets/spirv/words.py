"""A SPIR-V binary as it is put together: its ids, its sections, and the words of instructions."""

from __future__ import annotations

import struct

from gpuopt.dialects.spirv.attributes.enums import DECORATION
from gpuopt.dialects.spirv.features import CAPABILITIES, IN_CORE_SINCE
from gpuopt.ir import CompileError
from gpuopt.ir.declare.enums import numbered
from gpuopt.ir.strings import to_bytes
from gpuopt.targets.spirv.capabilities import EXTENSIONS_OF, NEEDS

_MAGIC, _GENERATOR = 0x07230203, 0  # generators are numbered by Khronos, and 0 is for the others
_MAX_WORDS, _MAX_ID = 0xFFFF, 0x3FFFFE

# Those that are no op of the dialect.
OPCODES = numbered("""
    Name=5 String=7 Extension=10 ExtInstImport ExtInst MemoryModel=14 EntryPoint ExecutionMode Capability
    TypeVoid=19 TypeBool TypeInt TypeFloat TypeVector TypeArray=28 TypeRuntimeArray TypeStruct TypePointer=32
    TypeFunction ConstantTrue=41 ConstantFalse Constant ConstantComposite SpecConstantTrue=48 SpecConstantFalse
    SpecConstant SpecConstantComposite Function=54 FunctionParameter FunctionEnd FunctionCall Variable=59 Store=62
    Decorate=71 MemberDecorate Phi=245 LoopMerge SelectionMerge Label Branch BranchConditional Switch
    TypeCooperativeMatrix=4456
""")

# An opcode and its operands. It may grow until the binary is written.
Instruction = list[int]


def instruction(name: str, *operands: int) -> Instruction:
    return [OPCODES[name], *operands]


def string(text: str) -> tuple[int, ...]:
    """With a NUL after it, and more to fill the last word."""
    data = to_bytes(text)
    if b"\0" in data:
        raise CompileError("a name in SPIR-V cannot hold a NUL character")
    return struct.unpack(f"<{len(data) // 4 + 1}I", data + b"\0" * (4 - len(data) % 4))


def _encoded(words: Instruction) -> bytes:
    if len(words) > _MAX_WORDS:
        raise CompileError(f"an instruction would take {len(words)} words, and SPIR-V allows {_MAX_WORDS}")
    return struct.pack(f"<{len(words)}I", len(words) << 16 | words[0], *[word & 0xFFFFFFFF for word in words[1:]])


class Binary:
    def __init__(self) -> None:
        self.version = "v1.0"
        self.capabilities: dict[str, None] = {}
        self.extensions: dict[str, None] = {}
        self._imports: dict[str, int] = {}
        self._last_id = 0
        # The sections that follow those, in the order that the specification sets.
        self.preamble: list[Instruction] = []
        self.modes: list[Instruction] = []
        self.strings: list[Instruction] = []
        self.names: list[Instruction] = []
        self.annotations: list[Instruction] = []
        self.globals: list[Instruction] = []
        self.imported_functions: list[Instruction] = []
        self.functions: list[Instruction] = []

    def new_id(self) -> int:
        if self._last_id == _MAX_ID:
            raise CompileError(f"SPIR-V allows a module {_MAX_ID} ids")
        self._last_id += 1
        return self._last_id

    def require(self, need: str) -> None:
        """Declare a version, an extension or a capability, and whatever that needs in turn."""
        if need.startswith("v1."):
            self.version = max(self.version, need)
        elif need.startswith("SPV_"):
            self.extensions[need] = None
        else:
            self.capabilities[need] = None
            if need in EXTENSIONS_OF and self.extensions.keys().isdisjoint(EXTENSIONS_OF[need]):
                self.require_extension(EXTENSIONS_OF[need][0])
        if need in NEEDS:
            self.require(NEEDS[need])

    def require_extension(self, name: str) -> None:
        """Unless the version has it."""
        if not any(name in names.split() for since, names in IN_CORE_SINCE.items() if since <= self.version):
            self.require(name)

    def extended_set(self, name: str) -> int:
        if name not in self._imports:
            self._imports[name] = self.new_id()
        return self._imports[name]

    def text(self, text: str) -> int:
        id = self.new_id()
        self.strings.append(instruction("String", id, *string(text)))
        return id

    def name(self, target: int, text: str) -> None:
        self.names.append(instruction("Name", target, *string(text)))

    def decorate(self, target: int, decoration: str, *values: int, member: int | None = None) -> None:
        head = instruction("Decorate", target) if member is None else instruction("MemberDecorate", target, member)
        self.annotations.append([*head, DECORATION.numbers[decoration], *values])

    def to_bytes(self) -> bytes:
        major, minor = map(int, self.version.removeprefix("v").split("."))
        header = struct.pack("<5I", _MAGIC, major << 16 | minor << 8, _GENERATOR, self._last_id + 1, 0)
        instructions = [
            *[instruction("Capability", CAPABILITIES[name]) for name in self.capabilities],
            *[instruction("Extension", *string(name)) for name in self.extensions],
            *[instruction("ExtInstImport", id, *string(name)) for name, id in self._imports.items()],
            *self.preamble,
            *self.modes,
            *self.strings,
            *self.names,
            *self.annotations,
            *self.globals,
            *self.imported_functions,
            *self.functions,
        ]
        return header + b"".join(map(_encoded, instructions))
