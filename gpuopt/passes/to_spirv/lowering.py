"""The `rw` that the rules of the SPIR-V lowering get. It fills one `spirv.module`."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from gpuopt.dialects import arith, gpu, memref, spirv
from gpuopt.dialects.spirv.environment import is_extension, is_version, op_needs
from gpuopt.ir import (
    PURE,
    READ,
    CompileError,
    Decline,
    DenseAttr,
    MemRefType,
    Op,
    Rules,
    Type,
    Value,
    VectorType,
    element_of,
    i1,
    i32,
    index,
    with_element,
)
from gpuopt.ir.builtin.types import element_width
from gpuopt.ir.symbols import FreshNames
from gpuopt.passes.to_spirv.types import SPIRVTypes, is_only_moved
from gpuopt.rewrite.conversion import Converter, Target

_MOVES = arith.Constant, arith.Bitcast, gpu.Return
_ON_CHIP = "Workgroup", "Function", "Private"


def is_bool(value: Value) -> bool:
    return element_of(value.type) is i1


def constant_tables(module: spirv.Module) -> dict[str, DenseAttr]:
    """The values of the `memref.global`s that are constant."""
    constants = [op for op in module.block.ops if isinstance(op, memref.Global) and op.is_constant]
    return {op.sym_name: op.initial_value for op in constants if isinstance(op.initial_value, DenseAttr)}


def _may_write_buffer(op: Op, types: SPIRVTypes) -> bool:
    """To memory that the host has given."""
    effects = op.effects()
    if op.traits & PURE or (effects and all(kind == READ for kind, _ in effects)):
        return False
    return any(isinstance(type, MemRefType) and types.storage_of(type) not in _ON_CHIP for type in op.operand_types)


class Lowering(Converter):
    """Every op must go, and each new one must be within what the target offers."""

    types: SPIRVTypes

    def __init__(self, rules: Rules, types: SPIRVTypes, module: spirv.Module) -> None:
        super().__init__(rules, Target(dynamic={"spirv": self._is_offered}, otherwise=False), types)
        self.env = types.env
        self.module = module
        self.names = FreshNames(module)
        self.global_count = 0
        # What to emit in place of each terminator of a region that has become blocks.
        self.exits: dict[Op, Callable[[Sequence[Value]], object]] = {}
        self.tables = constant_tables(module)
        self.writes_buffers = any(_may_write_buffer(op, types) for op in module.walk())
        self._builtins: dict[str, spirv.GlobalVariable] = {}
        self._source: Op = module

    def _is_offered(self, op: Op) -> bool:
        return not self.env.lacks(op_needs(op))

    def legalize(self, op: Op) -> None:
        if op.dialect != "spirv" or op.loc != self._source.loc:
            self._source = op
        if op.dialect in ("arith", "math", "gpu", "vector") and not isinstance(op, _MOVES):
            for type in filter(is_only_moved, (*op.operand_types, *op.result_types)):
                self.declined[op] = f"SPIR-V cannot compute with '{type}'"
                raise self.failure(op)
        super().legalize(op)

    def failure(self, op: Op) -> CompileError:
        reason = self.declined.get(op) or self.why_no_rule(op)
        if op.dialect == "spirv" and (need := self.env.lacks(op_needs(op))):
            if is_version(need):
                kind = "version"
            elif is_extension(need):
                kind = "extension"
            else:
                kind = "capability"
            reason = f"'{op.name}' needs the {kind} {need.replace('|', ' or ')}, which the target environment lacks"
        return op.plain_error(f"failed to legalize operation '{self._source.name}'").hint(op.loc, reason)

    def why_no_rule(self, op: Op) -> str:
        cure = "; run -lower-affine first" if op.dialect == "affine" else ""
        return f"there is no lowering of '{op.name}' to SPIR-V{cure}"

    def constant(self, number: float, type: Type) -> Value:
        return self(spirv.Constant.of(number, type))

    def emit(self, name: str, operands: Sequence[Value], type: Type | None = None) -> Value:
        """The op `spirv.name`. Its result is like the first operand unless `type` is given."""
        return self(spirv.named(name).create(operands, [type or operands[0].type]))

    def compare(self, name: str, left: Value, right: Value) -> Value:
        type = left.type
        return self.emit(name, [left, right], type.replace(element=i1) if isinstance(type, VectorType) else i1)

    def library(self, glsl: str, opencl: str, *operands: Value) -> Value:
        """A function of the extended instruction set that the target has."""
        return self.emit(f"GL.{glsl}" if "Shader" in self.env else f"CL.{opencl}", operands)

    def nearest_bfloat(self, value: Value) -> Value:
        """The bits of the nearest bf16 to an f32, ties to even, in the lower half of a word."""
        words = with_element(value.type, i32)
        bits, sixteen = self(spirv.Bitcast(value, words)), self.constant(16, words)
        is_odd = self(spirv.BitwiseAnd(self(spirv.ShiftRightLogical(bits, sixteen)), self.constant(1, words)))
        rounded = self(spirv.IAdd(bits, self(spirv.IAdd(is_odd, self.constant(0x7FFF, words)))))
        kept = self(spirv.Select(self(spirv.IsNan(value)), self.constant(0x7FC00000, words), rounded))
        return self(spirv.ShiftRightLogical(kept, sixteen))

    def bool_as(self, condition: Value, type: Type) -> Value:
        """0 or 1."""
        zero, one = self.constant(0, type), self.constant(1, type)
        return self.fold(spirv.Select(condition, one, zero))

    def extended(self, value: Value, original: Type, signed: bool) -> Value:
        """`value` with its upper bits right, if it emulates a narrower integer."""
        if not self.emulates(original):
            return value
        bits = element_width(original)
        if not signed:
            return self(spirv.BitwiseAnd(value, self.constant((1 << bits) - 1, value.type)))
        spare = self.constant(element_width(value.type) - bits, value.type)
        return self(spirv.ShiftRightArithmetic(self(spirv.ShiftLeftLogical(value, spare)), spare))

    def resize(self, value: Value, type: Type, signed: bool) -> Value:
        """An integer at the width of `type`."""
        if value.type is type:
            return value
        return self.emit("SConvert" if signed else "UConvert", [value], type)

    def emulates(self, type: Type) -> bool:
        return element_of(type) is not index and element_width(type) != element_width(self.types(type))

    def require_native(self, type: Type) -> None:
        if self.emulates(type):
            raise Decline(f"the target environment has no capability for '{type}'; add one")

    # Global variables.

    def declare(self, *symbols: Op) -> None:
        """Put these at the start of the module."""
        with self.excursion():
            self.move_to_start(self.module.block)
            for symbol in symbols:
                self.insert(symbol)
                if isinstance(symbol, spirv.GlobalVariable):
                    self.global_count += 1

    def builtin(self, name: str, type: Type) -> Value:
        """The value of a built-in variable."""
        if name not in self._builtins:
            symbol = self.names.unique(f"__builtin__{name}__")
            pointer = spirv.PointerType(type, "Input")
            self._builtins[name] = spirv.GlobalVariable(symbol, pointer, built_in=name)
            self.declare(self._builtins[name])
        return self(spirv.Load.of(self(spirv.AddressOf.of(self._builtins[name]))))

    def buffer(self, type: Type) -> Value:
        """A pointer to fresh memory, which lives as long as its storage class says."""
        assert isinstance(type, spirv.PointerType)
        if type.storage == "Function":
            return self(spirv.Variable(type, "Function"))
        name = self.names.unique(f"__{type.storage.lower()}_mem__{self.global_count}")
        variable = spirv.GlobalVariable(name, type)
        self.declare(variable)
        return self(spirv.AddressOf.of(variable))
