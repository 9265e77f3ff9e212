"""Functions as SPIR-V words. Regions are flattened into blocks, and block arguments become phis."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager

from gpuopt.dialects import spirv
from gpuopt.dialects.spirv.attributes.enums import (
    FUNCTION_CONTROL,
    LOOP_CONTROL,
    MATRIX_LAYOUT,
    MEMORY_SEMANTICS,
    SCOPE,
    SELECTION_CONTROL,
    STORAGE_CLASS,
)
from gpuopt.ir import (
    UNKNOWN,
    Block,
    CompileError,
    Enum,
    IntegerAttr,
    IntegerType,
    Op,
    Region,
    Type,
    Value,
    VectorType,
    i1,
)
from gpuopt.ir.builtin.types import none
from gpuopt.ir.declare.fields import PropField
from gpuopt.ir.verify.dominance import reverse_postorder
from gpuopt.targets.spirv.declarations import Declarations, literal
from gpuopt.targets.spirv.words import OPCODES, Instruction, instruction

_MEMORIES = {"StorageBuffer": "UniformMemory", "Uniform": "UniformMemory", "Workgroup": "WorkgroupMemory"}


@contextmanager
def blaming(op: Op) -> Iterator[None]:
    """Errors that have no place are put at `op`."""
    try:
        yield
    except CompileError as error:
        if error.diagnostics[0].loc is UNKNOWN:
            error.diagnostics[0].loc = op.loc
        raise


def _in_order(region: Region) -> list[Block]:
    """Each block after those that dominate it."""
    return list(dict.fromkeys(reverse_postorder(region) + region.blocks))


def _check_edges(op: Op) -> None:
    """A phi has one value for each block that leads to it."""
    targets = [block for block in op.successors if block.args]
    if len(set(targets)) < len(targets):
        raise op.error("cannot be serialized with arguments for one block on both sides")


class FunctionWriter:
    def __init__(self, declarations: Declarations) -> None:
        self.declarations = declarations
        self.binary = declarations.binary
        self.code: list[Instruction] = []
        self.variables: list[Instruction] = []  # these must all open the first block
        self.ids: dict[Value | Block, int] = {}
        self.phis: dict[Value, Instruction] = {}
        self.label = 0  # of the block being written

    def write(self, function: spirv.Func) -> None:
        declarations, type = self.declarations, function.function_type
        result = declarations.type(type.results[0] if type.results else none)
        id = declarations.symbol(function.sym_name)
        control = FUNCTION_CONTROL.to_number(function.function_control)
        head = [instruction("Function", result, id, control, declarations.type(type))]
        parameters: Sequence[Value] = function.body.args
        for arg in parameters or map(Value, type.inputs):
            head.append(instruction("FunctionParameter", *self.definition(arg)))
        if function.is_declaration:
            self.binary.imported_functions += [*head, instruction("FunctionEnd")]
            return
        entry, *others = _in_order(function.body)
        self.begin(self.id(entry))
        self.ops(entry.ops)
        self.blocks(others)
        label, *code = self.code
        self.binary.functions += [*head, label, *self.variables, *code, instruction("FunctionEnd")]

    def id(self, item: Value | Block) -> int:
        if item not in self.ids:
            declared = self.declared(item) if isinstance(item, Value) else None
            self.ids[item] = declared or self.binary.new_id()
        return self.ids[item]

    def declared(self, value: Value) -> int | None:
        """The id of a value that is no instruction of the function."""
        match op := value.op:
            case spirv.Constant():
                return self.declarations.constant(op.value, value.type)
            case spirv.AddressOf():
                return self.declarations.symbol(op.variable)
            case spirv.ReferenceOf():
                return self.declarations.symbol(op.spec_const)
            case spirv.Construct() if op.body.last and op.body.last.last:
                return self.id(op.body.last.last.operands[value.index])
        return None

    def definition(self, value: Value) -> tuple[int, int]:
        return self.declarations.type(value.type), self.id(value)

    def emit(self, name: str, *operands: int) -> None:
        self.code.append(instruction(name, *operands))

    # Control flow.

    def begin(self, label: int, args: Sequence[Value] = ()) -> None:
        self.label = label
        self.emit("Label", label)
        self.code += map(self.phi, args)

    def phi(self, arg: Value) -> Instruction:
        if arg not in self.phis:
            self.phis[arg] = instruction("Phi", *self.definition(arg))
        return self.phis[arg]

    def edge(self, target: Block, values: Sequence[Value]) -> int:
        """Pass `values` from the current block, and return the target's label."""
        for arg, value in zip(target.args, values, strict=True):
            self.phi(arg).extend([self.id(value), self.label])
        return self.id(target)

    def blocks(self, blocks: Sequence[Block]) -> None:
        for block in blocks:
            self.begin(self.id(block), block.args)
            self.ops(block.ops)

    def selection(self, op: spirv.Selection) -> None:
        header, merge = op.body.entry, op.body.blocks[-1]
        *leading, branch = header.ops
        self.ops(leading)
        if isinstance(branch, (spirv.BranchConditional, spirv.Switch)):
            self.emit("SelectionMerge", self.id(merge), SELECTION_CONTROL.to_number(op.control))
        self.ops([branch])
        self.blocks([block for block in _in_order(op.body) if block not in (header, merge)])
        self.begin(self.id(merge), merge.args)

    def loop(self, op: spirv.Loop) -> None:
        entry, header, *_, latch, merge = op.body.blocks
        # A latch that is the whole body goes through a block of its own, so that the body is no continue construct.
        is_whole_body = latch.predecessors == [header] and isinstance(latch.last, spirv.Branch)
        continuing = self.binary.new_id() if is_whole_body else self.id(latch)
        test = self.binary.new_id()
        self.ops(entry.ops)
        # The header holds nothing else, as the ops that test the condition may be more than one block.
        self.begin(self.id(header), header.args)
        self.emit("LoopMerge", self.id(merge), continuing, LOOP_CONTROL.to_number(op.control))
        self.emit("Branch", test)
        self.begin(test)
        self.ops(header.ops)
        self.blocks([block for block in _in_order(op.body) if block not in (entry, header, latch, merge)])
        self.begin(self.id(latch), latch.args)
        self.ops(latch.ops[:-1])
        if is_whole_body:
            self.emit("Branch", continuing)
            self.begin(continuing)
        self.ops(latch.ops[-1:])
        self.begin(self.id(merge), merge.args)

    def conditional_branch(self, op: spirv.BranchConditional) -> None:
        _check_edges(op)
        targets = self.edge(op.true_target, op.true_args), self.edge(op.false_target, op.false_args)
        self.emit("BranchConditional", self.id(op.condition), *targets, *op.branch_weights or ())

    def switch(self, op: spirv.Switch) -> None:
        _check_edges(op)
        words = [self.id(op.flag), self.edge(*op.edges[0])]
        type = op.flag.type
        assert isinstance(type, IntegerType)
        for value, edge in op.cases:
            words += *literal(IntegerAttr(value, type)), self.edge(*edge)
        self.emit("Switch", *words)

    # Ops.

    def ops(self, ops: Sequence[Op]) -> None:
        for op in ops:
            with blaming(op):
                self.op(op)

    def op(self, op: Op) -> None:
        match op:
            case spirv.Constant() | spirv.AddressOf() | spirv.ReferenceOf():
                pass
            case spirv.Construct() if op.body.is_empty:
                if op.results:
                    raise op.error("has results but no body")
            case spirv.Selection():
                self.selection(op)
            case spirv.Loop():
                self.loop(op)
            case spirv.Branch():
                self.emit("Branch", self.edge(op.target, op.args))
            case spirv.BranchConditional():
                self.conditional_branch(op)
            case spirv.Switch():
                self.switch(op)
            case spirv.DebugPrintf():
                function = *self.definition(Value(none)), self.binary.extended_set(op.extended_set), op.opcode
                self.emit("ExtInst", *function, self.binary.text(op.format), *map(self.id, op.args))
            case spirv.Select() if op.condition.type is i1 and isinstance(op.out.type, VectorType):
                self.binary.require("v1.4")
                self.instruction(op)
            case spirv.CopyMemory():
                self.copy(op)
            case spirv.Variable():
                self.variables.append([op.opcode, *self.definition(op.out), STORAGE_CLASS.numbers["Function"]])
                if op.initializer:
                    self.emit("Store", self.id(op.out), self.id(op.initializer))
            case spirv.FunctionCall():
                result = self.definition(op.out or Value(none))
                self.emit("FunctionCall", *result, self.declarations.symbol(op.callee), *map(self.id, op.args))
            case spirv.Instruction():
                self.instruction(op)
            case _:
                raise op.error("cannot be serialized")

    def copy(self, op: spirv.CopyMemory) -> None:
        """The source can have flags of its own only after the target's, and from version 1.4."""
        self.instruction(op)
        if op.source_memory_access is not None:
            if self.binary.version < "v1.4":
                raise op.error("needs the version v1.4 for the flags of its source")
            if op.memory_access is None:
                self.code[-1].insert(3, 0)  # no flags, after the opcode and the two pointers

    def instruction(self, op: spirv.Instruction) -> None:
        words = [OPCODES["ExtInst"] if op.extended_set else op.opcode]
        if op.results:
            words += self.definition(op.result)
            self.declarations.decorate(self.id(op.result), op)
        if op.extended_set:
            words += self.binary.extended_set(op.extended_set), op.opcode
        for field in op.declaration.fields.values():
            if isinstance(field, PropField):
                value = getattr(op, field.name)
                words += self.literals(field, self.semantics(op, value) if field.kind is MEMORY_SEMANTICS else value)
            elif field.role == "operand":
                words += [self.id(op.operands[position]) for position in op.field_span(field.name)]
        if isinstance(op, spirv.GenericCastToPtrExplicit):
            words.append(STORAGE_CLASS.numbers[spirv.pointer_of(op.out).storage])
        self.code.append(words)

    def semantics(self, op: Op, given: Collection[str]) -> Collection[str]:
        """Vulkan wants an atomic that orders accesses to say which memory's: we take the one that it is in."""
        if not op.operands or self.declarations.module.memory_model == "OpenCL":
            return given
        memory = _MEMORIES.get(spirv.pointer_of(op.operands[0]).storage)
        is_vague = spirv.ORDERINGS.intersection(given) and not any(flag.endswith("Memory") for flag in given)
        return [*given, memory] if memory and is_vague else given

    def literals(self, field: PropField, value: Type | int | Collection[str] | Sequence[int] | None) -> Sequence[int]:
        kind = field.kind
        if value is None:
            return ()
        if isinstance(value, Type):
            return [self.declarations.type(value)]
        if isinstance(value, int):
            return [value]
        if not isinstance(kind, Enum):
            return [int(each) for each in value]
        number = kind.to_number(value)
        if kind in (SCOPE, MEMORY_SEMANTICS, MATRIX_LAYOUT):  # ids of constants, so that they can be specialized
            return [self.declarations.word(number)]
        return [number]
