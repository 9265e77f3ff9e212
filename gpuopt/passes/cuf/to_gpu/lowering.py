"""The state of one function's lowering. A new function is built, op by op, and the old one is only read."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects import fir, llvm
from gpuopt.dialects.fir.types.simple import DESCRIPTORS
from gpuopt.interfaces.views import Index
from gpuopt.ir import Block, Decline, Op, Region, Rules, StringAttr, Type, Value
from gpuopt.ir.operation import AnyOp
from gpuopt.ir.verify.dominance import DominatorTree
from gpuopt.passes.cuf.layout import is_open_descriptor, lowered
from gpuopt.passes.cuf.markers import NAME
from gpuopt.passes.cuf.runtime_calls import blaming
from gpuopt.passes.cuf.to_gpu import descriptors
from gpuopt.passes.cuf.to_gpu.descriptors import Box
from gpuopt.passes.cuf.to_gpu.emitter import Emitter
from gpuopt.passes.cuf.to_gpu.symbols import Side

# A rule takes an op and the `Lowering`. It gives what stands for the op's result, a list for several, or None.
# Shapes, slices and the like need nothing to stand for them: their users look at the ops that make them.
Lowered = Value | Box


class Lowering(Emitter):
    def __init__(self, side: Side, rules: Rules, source: Op, entry: Block) -> None:
        super().__init__(entry, source.loc)
        self.side, self.rules, self.source = side, rules, source
        self.values: dict[Value, Lowered] = {}
        self.blocks: dict[Block, Block] = {}
        self.has_automatic_arrays = any(op.operands for op in source.find(fir.Alloca))
        self.shared_end: Index = 0  # of the automatic arrays in shared memory so far
        self.printing: dict[Value, object] = {}  # by their cookies, the PRINT statements that have not ended

    def __getitem__(self, value: Value) -> Value:
        found = self.values.get(value)
        if found is None:
            raise Decline(f"it takes a '{value.type}' as a value")
        return descriptors.pack(self, found, value.type) if isinstance(found, Box) else found

    def all(self, values: Sequence[Value]) -> list[Value]:
        return [self[value] for value in values]

    def index(self, value: Value) -> Index:
        return self.as_index(self[value])

    def box(self, value: Value) -> Box:
        """One whose type does not tell its rank has no dimensions here."""
        found = self.values[value]
        if isinstance(found, Box):
            return found
        if not isinstance(value.type, DESCRIPTORS):
            raise Decline(f"'{value.type}' is no descriptor")
        read = descriptors.load if is_open_descriptor(value.type) else descriptors.unpack
        return read(self, found, value.type)

    def named(self, op: AnyOp, name: str) -> AnyOp:
        """Tell the simulator which variable an op is about."""
        if name and self.side.is_for_simulator:
            op.set_attr(NAME, StringAttr(name))
        return op

    def call(self, name: str, arguments: Sequence[Value], results: Sequence[Type] = ()) -> llvm.Call:
        """Of a function that is defined elsewhere."""
        type = llvm.FuncType(results[0] if results else llvm.void, tuple([value.type for value in arguments]))
        return self.insert(llvm.call(self.side.declare(name, type, self.loc), arguments))

    def malloc(self, size: Index) -> llvm.Call:
        return self.call("malloc", [self.value(size)], [llvm.ptr])

    def lower(self, ops: Sequence[Op]) -> None:
        outer = self.loc
        for op in ops:
            self.loc = op.loc
            with blaming(op):
                found = self.rules.of(type(op))[0](op, self)
            if found is not None:
                several = [found] if isinstance(found, (Value, Box)) else found
                self.values.update(zip(op.results, several, strict=True))
        self.loc = outer

    def inline(self, block: Block, arguments: Sequence[Value] = ()) -> list[Value]:
        """Lower a block here, and give what it yields."""
        self.values.update(zip(block.args, arguments, strict=True))
        *ops, end = block.ops
        self.lower(ops)
        return self.all(end.operands)

    def lower_region(self, source: Region, target: Region) -> Region:
        """`target` has its entry block already, or none. Blocks that nothing reaches are left out."""
        if source.is_empty:
            return target
        order = [block for block, _ in DominatorTree(source).preorder]
        reached = set(order)
        for block in filter(reached.__contains__, source.blocks):
            if block.is_entry and target.first:
                self.blocks[block] = target.first
            else:
                self.blocks[block] = target.insert(Block(map(lowered, block.arg_types), self.loc))
            self.values.update(zip(block.args, self.blocks[block].args, strict=True))
        with self.excursion():
            for block in order:
                self.move_to_end(self.blocks[block])
                self.lower(block.ops)
        return target
