"""What the lowerings of device code share: the description of a platform, and the run itself."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from functools import cache
from typing import ClassVar

from gpuopt.dialects import func, gpu, llvm
from gpuopt.dialects.llvm.registers import RegisterRead
from gpuopt.interfaces.functions import Function
from gpuopt.ir import UNIT, UNKNOWN, Attribute, Decline, Location, MemRefType, Op, Rules, StringAttr, Type, Value, i32
from gpuopt.ir.locations import file_position
from gpuopt.ir.rules import Rule
from gpuopt.ir.symbols import FreshNames
from gpuopt.passes.to_llvm.addressing import element_pointer
from gpuopt.passes.to_llvm.contributions import STANDARD_DIALECTS, llvm_rules
from gpuopt.passes.to_llvm.lowering import LEGAL, Lowering
from gpuopt.passes.to_llvm.types import Extension, LLVMTypes, function_type, layout_index_bitwidth
from gpuopt.rewrite.conversion import Target

# Private memory is an `alloca`, which NVVM wants in the generic space.
NVIDIA_SPACES = {"global": 1, "workgroup": 3, "private": 0}


def nvidia_address_space(space: Attribute) -> int | None:
    return NVIDIA_SPACES.get(gpu.address_space_of(space) or "")


class DeviceRules(Rules):
    """A platform's own rules, and after them those of some standard dialects, each imported when it is met.

    Its own rules for memrefs and vectors mend the standard ones, and so apply only where those do.
    """

    def __init__(self, own: Rules, dialects: Collection[str]) -> None:
        super().__init__()
        self.own = own
        self.dialects = dialects

    def of(self, kind: type[Op]) -> tuple[Rule, ...]:
        if kind.dialect in STANDARD_DIALECTS and kind.dialect not in self.dialects:
            return () if kind.dialect in ("memref", "vector") else self.own.of(kind)
        return self.own.of(kind) + llvm_rules.of(kind)


class WordLowering(Lowering):
    """What the rules for a GPU's instructions keep needing: words, and addresses."""

    def i32(self, number: int) -> Value:
        return self.constant(number, i32)

    def address_in(self, buffer: Value, descriptor: Value, indices: Sequence[Value]) -> Value:
        """Of an element of a memref, for the ops whose verifiers do not count the indices."""
        type = buffer.type
        assert isinstance(type, MemRefType)
        if len(indices) != type.rank:
            raise Decline(f"it has {len(indices)} indices for '{type}'")
        return element_pointer(self, type, descriptor, indices)


class DeviceLowering(WordLowering):
    """Lowers one `gpu.module`. A platform is a subclass that fills in this table."""

    pass_name: ClassVar[str]
    address_spaces: ClassVar[Mapping[str, int]]  # by the name in `#gpu.address_space`
    spaces_without_heap: ClassVar[Collection[int]] = 4, 5  # constant memory and the stack, for NVIDIA and AMD alike
    llvm_layout: ClassVar[str] = ""
    kernel_attribute: ClassVar[str | None] = None
    # The platform's names for a kernel's known block and cluster sizes.
    size_attributes: ClassVar[Mapping[str, str]]
    function_convention: ClassVar[str] = "ccc"  # LLVM's calling conventions
    kernel_convention: ClassVar[str] = "ccc"
    workgroup_buffers_are_arguments: ClassVar[bool] = False
    dynamic_memory_alignment: ClassVar[int | None] = 16
    registers: ClassVar[Mapping[type[Op], Sequence[type[RegisterRead]]]] = {}  # for x, y and z
    types_class: ClassVar[type[LLVMTypes]] = LLVMTypes
    subgroup_size = 32

    def __init__(
        self,
        module: Op,
        rules: Rules,
        target: Target,
        index_bitwidth: int = 0,
        bare_pointers: bool = False,
        extension: Extension | None = None,
    ) -> None:
        types = self._types(index_bitwidth or layout_index_bitwidth(module), bare_pointers, extension)
        super().__init__(rules, types, target)
        self.module = module
        self.names = FreshNames(module)
        self._globals: dict[tuple[object, ...], llvm.Global] | None = None

    @classmethod
    @cache
    def _types(cls, index_bitwidth: int, bare_pointers: bool, extension: Extension | None) -> LLVMTypes:
        """All the modules of a program share these, and so each type is converted once."""
        return cls.types_class(
            index_bitwidth,
            bare_pointers=bare_pointers,
            address_spaces=cls.address_space,
            llvm_layout=cls.llvm_layout,
            extension=extension,
        )

    @classmethod
    def address_space(cls, space: Attribute) -> int | None:
        """The platform's number for the memory space of a memref."""
        return cls.address_spaces.get(gpu.address_space_of(space) or "")

    def lane_id(self) -> Value:
        """The thread's place in its subgroup, as an `i32`."""
        raise NotImplementedError

    def dynamic_memory_size(self, start: Value) -> Value:
        """The bytes of dynamic shared memory, which begins at `start`, as an `i32`."""
        raise Decline("this platform does not tell the size of dynamic shared memory; take a 'memref.view' of it")

    def why_no_rule(self, op: Op) -> str:
        if op.dialect == "gpu" and (gpu.has_matrices(op) or op.name.startswith("gpu.cluster")):
            return f"only NVIDIA's GPUs have '{op.name}'; lower it with -convert-gpu-to-nvvm"
        if isinstance(op, gpu.AsyncOp):
            return f"'{op.name}' is for the host; move it out of the gpu.module, and lower it with -gpu-to-llvm"
        if op.dialect in STANDARD_DIALECTS:
            return f"the option allowed-dialects leaves out '{op.dialect}'"
        return f"-{self.pass_name} has no lowering for '{op.name}'"

    @property
    def function(self) -> Function | None:
        """The one around the insertion point."""
        op = self.block.parent_op
        while op is not None and not isinstance(op, Function):
            op = op.parent_op
        return op

    # Symbols.

    @property
    def symbol_loc(self) -> Location:
        """For a symbol that the current op needs: its place, without the function's debug scope."""
        return self.loc if isinstance(self.loc, int) else file_position(self.loc) or UNKNOWN

    def runtime_function(
        self, name: str, params: Sequence[Type], result: Type | None, before: Op | None = None, variadic: bool = False
    ) -> Op:
        declaration = self.declare(name, function_type(params, result, variadic), before)
        if declaration.loc is self.module.loc:
            declaration.loc = self.symbol_loc
        return declaration

    def shared_global(self, prefix: str, wanted: llvm.Global) -> llvm.Global:
        """The module's global that is just like `wanted`, or else `wanted`, named `prefix` and a number."""
        body = self.module.regions[0].entry
        if self._globals is None:
            self._globals = {_contents(op): op for op in reversed(body.ops) if isinstance(op, llvm.Global)}
        found = self._globals.setdefault(_contents(wanted), wanted)
        if found is wanted:
            wanted.sym_name, wanted.loc = self.names.numbered(prefix), self.symbol_loc
            body.insert(wanted, body.first)
        return found

    def string_global(self, prefix: str, text: str, address_space: int = 0) -> llvm.Global:
        value = StringAttr(text + "\0")
        type = llvm.string_type(value.value)
        string = llvm.Global("", type, "internal", is_constant=True, value=value, addr_space=address_space)
        return self.shared_global(prefix, string)

    def first_element(self, array: llvm.Global) -> Value:
        """A pointer to it."""
        return self(llvm.gep(self(llvm.address_of(array)), (0, 0), array.global_type))


def _contents(op: llvm.Global) -> tuple[object, ...]:
    return op.global_type, op.is_constant, op.value, op.alignment or 0, op.addr_space


@cache
def device_target(dialect: str) -> Target:
    """For a platform on which no op of the gpu dialect may be left."""
    return Target(legal=(*LEGAL, dialect, "gpu.module", "gpu.yield"), illegal=("gpu", "func.func", "cf.assert"))


def standard_dialects(allowed: Collection[str]) -> frozenset[str]:
    return STANDARD_DIALECTS.intersection(allowed) if allowed else STANDARD_DIALECTS


def request_c_interfaces(module: Op) -> None:
    """mlir-opt gives every `func.func` in device code a wrapper that C can call."""
    for op in module.regions[0].entry.ops:
        if isinstance(op, func.Func):
            op.set_attr("llvm.emit_c_interface", UNIT)
