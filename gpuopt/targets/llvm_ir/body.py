"""Writes the blocks of a function: their instructions by the rules, and their arguments as phis.

A rule takes an op and the `BodyWriter`, and returns what stands for the op's result.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property

from gpuopt.dialects import llvm
from gpuopt.ir import Block, Decline, DictAttr, Op, Region, Type, Value
from gpuopt.ir.locations import Location
from gpuopt.ir.verify.dominance import reverse_postorder
from gpuopt.targets.llvm_ir import folding
from gpuopt.targets.llvm_ir.attributes import parameter_text
from gpuopt.targets.llvm_ir.debug_info import Place
from gpuopt.targets.llvm_ir.metadata import attachments
from gpuopt.targets.llvm_ir.module import ModuleWriter
from gpuopt.targets.llvm_ir.operands import Operand, poison
from gpuopt.targets.llvm_ir.spelling import global_name, listed, mangled, refusal, type_text, words
from gpuopt.targets.llvm_ir.validity import checks


def labels_of(region: Region) -> dict[Block, str]:
    return {block: f"bb{number}" for number, block in enumerate(region.blocks)}


class BodyWriter:
    op: Op  # the one being translated

    def __init__(self, region: Region, module: ModuleWriter, subprogram: str | None = None) -> None:
        self.region = region
        self.subprogram = subprogram  # the function's node, if it has debug information
        self.module = module
        self.lines: list[str] = []
        self._registers = 0
        self._labels = labels_of(region)
        args = [arg for block in self._labels for arg in block.args]
        self._values: dict[Value, Operand] = {arg: self._register(arg.type) for arg in args}
        self._code: dict[Block, list[str]] = {}
        self._hoisted: list[str] = []
        # By branch and successor: the label that the phis there know the edge by.
        self._edges: dict[tuple[Op, int], str] = {}
        self._detours: list[str] = []

    def __getitem__(self, value: Value) -> Operand:
        # Only code that cannot be reached may use a value before its definition.
        return self._values.get(value) or poison(value.type)

    def all(self, values: Iterable[Value]) -> list[Operand]:
        return [self[value] for value in values]

    def _register(self, type: Type) -> Operand:
        self._registers += 1
        return Operand(type, f"%v{self._registers - 1}")

    def emit(self, type: Type, *parts: object) -> Operand:
        """Add an instruction, whose result is of `type` or void."""
        if type is llvm.void:
            self.lines.append(f"  {words(*parts)}")
            return poison(type)
        result = self._register(type)
        self.lines.append(f"  {result.text} = {words(*parts)}")
        return result

    def cast(self, opcode: str, value: Operand, type: Type, flags: str = "") -> Operand:
        """No instruction is added if the value has that type, or is a constant that can be cast here."""
        if value.type is type:
            return value
        return folding.cast(opcode, value, type) or self.emit(type, opcode, flags, value, "to", type_text(type))

    def binary(self, opcode: str, lhs: Operand, rhs: Operand, flags: str = "") -> Operand:
        return folding.binary(opcode, lhs, rhs) or self.emit(lhs.type, opcode, flags, f"{lhs}, {rhs.text}")

    def allocate(self, what: str) -> Operand:
        """Stack space for the op's own use. In a loop it is taken once, at the function's start."""
        slot = self.emit(llvm.ptr, "alloca", what)
        if self.op.parent in self._blocks_in_loops:
            self._hoisted.append(self.lines.pop())
        return slot

    def call(
        self, name: str, args: Sequence[Operand], type: Type = llvm.void, flags: str = "", suffix: str = ""
    ) -> Operand:
        """Call a function that is declared as need be, with the op's attributes on its arguments and result."""
        signature = llvm.FuncType(type, tuple([arg.type for arg in args]))
        name = self.module.declare(name, signature)
        self.module.first_calls.setdefault(name, self.op)
        return self.call_as("call " + flags if flags else "call", global_name(name), signature, args, suffix)

    def intrinsic(self, name: str, overloads: Iterable[Type], args: Sequence[Operand], flags: str = "") -> Operand:
        """Call an intrinsic that gives the op's result."""
        type = self.op.results[0].type if self.op.results else llvm.void
        return self.call(".".join([name, *map(mangled, overloads)]), args, type, flags)

    def call_as(self, start: str, callee: str, type: llvm.FuncType, args: Sequence[Operand], suffix: str) -> Operand:
        """`start` is the opcode with its flags, and `suffix` what follows the arguments."""
        on_args: Sequence[DictAttr] = getattr(self.op, "arg_attrs", None) or ()
        on_result = [parameter_text(each) for each in getattr(self.op, "res_attrs", None) or ()]
        if bounds := getattr(self.op, "range", None):
            bounds = bounds.replace(width=llvm.primitive_bits(type.result))
            on_result.append(parameter_text(DictAttr.of({"llvm.range": bounds})))
        texts = []
        for position, arg in enumerate(args):
            attrs = parameter_text(on_args[position]) if position < len(on_args) else ""
            texts.append(words(type_text(arg.type), attrs, arg.text))
        shown = type_text(type if type.is_variadic else type.result)
        return self.emit(type.result, start, *on_result, shown, f"{callee}({listed(texts)})", suffix)

    def targets(self, branch: Op) -> list[str]:
        """A label for each successor. A phi tells edges apart by their blocks, so a second edge takes a detour."""
        assert branch.parent
        labels, seen = [], set()
        for position, block in enumerate(branch.successors):
            source, target = self._labels[branch.parent], self._labels[block]
            if block.args and block in seen:
                source = f"edge{len(self._detours)}"
                self._detours.append(f"\n{source}:\n  br label %{target}")
                target = source
            seen.add(block)
            self._edges[branch, position] = source
            labels.append(f"label %{target}")
        return labels

    def write(self, ops: Iterable[Op]) -> None:
        for op in ops:
            self.op = op
            try:
                self._translate(op)
            except Decline as reason:
                raise refusal(op, reason) from None

    def _translate(self, op: Op) -> None:
        for check in checks.of(op.__class__):
            check(op, self.module.symbols)
        attached = attachments(op, self.module)
        first_line = len(self.lines)
        rule = self.module.rules.of(op.__class__)[0]
        result = rule(op, self)
        if attached and len(self.lines) > first_line:  # a constant has no line
            self.lines[-1] += attached
        if self.subprogram or not isinstance(op.loc, int):  # a plain offset names no scope
            self._locate_lines(first_line)
        if op.results:
            self._values[op.results[0]] = result

    def _place_text(self, loc: Location, is_needed: bool = False) -> str:
        debug = self.module.debug
        place = debug.location(loc, self.subprogram)
        if place is None and is_needed and self.subprogram:
            place = debug.of_place(Place(0, 0, self.subprogram, None))
        return f", !dbg {place}" if place else ""

    def _locate_lines(self, start: int) -> None:
        """Those of the op being translated. A call that LLVM may inline must have a place, and a record has its own."""
        for position in range(start, len(self.lines)):
            if not self.lines[position].startswith("    #dbg_"):
                self.lines[position] += self._place_text(self.op.loc, self._is_inlinable_call())

    def _is_inlinable_call(self) -> bool:
        callee = self.module.symbols.get(self.op.callee or "") if isinstance(self.op, llvm.Caller) else None
        return isinstance(callee, llvm.Func) and not callee.is_declaration

    def text(self) -> str:
        # Definitions go before their uses, since only then is it known which are constants.
        for block in dict.fromkeys([*reverse_postorder(self.region), *self._labels]):
            self.lines = self._code[block] = []
            self.write(block.ops)
        lines = []
        for block, label in self._labels.items():
            lines += [f"{label}:", *self._hoisted] if block.is_entry else [f"\n{label}:", *self._phis(block)]
            lines += self._code[block]
        return "\n".join(lines + self._detours)

    def _phis(self, block: Block) -> list[str]:
        edges = self._edges_into(block)
        lines = []
        for position, arg in enumerate(block.args):
            incoming = listed([f"[ {self[passed[position]].text}, %{label} ]" for passed, label in edges])
            lines.append(f"  {self[arg].text} = phi {type_text(arg.type)} {incoming}{self._place_text(arg.loc)}")
        return lines

    def _edges_into(self, block: Block) -> list[tuple[Sequence[Value], str]]:
        """What each passes and its label, with those of one branch together."""
        successor_numbers: dict[Op, list[int]] = {branch: [] for branch in block.users}
        for use in block.uses:
            successor_numbers[use.op].append(use.index)
        edges: list[tuple[Sequence[Value], str]] = []
        for branch, numbers in successor_numbers.items():
            for number in numbers:
                if span := branch.successor_operands(number):
                    edges.append((branch.operands[span.start : span.stop], self._edges[branch, number]))
        return edges

    @cached_property
    def _blocks_in_loops(self) -> set[Block]:
        """By Kosaraju's search for strongly connected components."""
        order = reverse_postorder(self.region)
        free, found = set(order), set[Block]()
        for head in order:
            component = [head] if head in free else []
            free.discard(head)
            for block in component:
                earlier = free.intersection(block.predecessors)
                free -= earlier
                component += earlier
            if len(component) > 1 or head in head.successors:
                found.update(component)
        return found
