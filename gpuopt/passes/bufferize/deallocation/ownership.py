"""The pass that ends each block with a `bufferization.dealloc` of the buffers that the block owns.

A block owns what it allocates. Where a buffer is passed on, an `i1` goes with it that says whether ownership does too.
A function owns none of its arguments, and returns only what it owns.
"""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.analysis.liveness import Liveness
from gpuopt.dialects import arith, bufferization, cf, func, memref, scf
from gpuopt.dialects.bufferization.checks import MANUAL_DEALLOCATION
from gpuopt.interfaces.bufferization import is_buffer
from gpuopt.interfaces.calls import CallLike
from gpuopt.interfaces.flow import RegionBranch, with_result_types
from gpuopt.interfaces.functions import Function
from gpuopt.interfaces.memory import Allocation, SelectLike
from gpuopt.interfaces.views import are_known_equal
from gpuopt.ir import (
    ALLOCATE,
    FALSE,
    FREE,
    NO_ATTRS,
    TERMINATOR,
    TRUE,
    Block,
    Builder,
    FunctionType,
    Op,
    Region,
    Rewriter,
    UnrankedMemRefType,
    Value,
    i1,
)
from gpuopt.ir.builtin.types import MEMREFS
from gpuopt.ir.declare.fields import OPERAND
from gpuopt.ir.symbols import visibility
from gpuopt.ir.verify.dominance import depth_first
from gpuopt.passes.bufferize.deallocation.preconditions import buffers_among, is_managed_by_hand, verify_supported

Owned = dict[Value, Value | None]  # whether a block owns each buffer; None if no single value tells


def ownership_based_buffer_deallocation(root: Op, *, private_function_dynamic_ownership: bool = False) -> None:
    """Free each buffer at the end of the last block that needs it. The input must free nothing itself.

        %new = memref.alloc() : memref<4xf32>
        return

    becomes

        %new = memref.alloc() : memref<4xf32>
        %base:4 = memref.extract_strided_metadata %new : memref<4xf32> -> memref<f32>, index, index, index
        bufferization.dealloc (%base#0 : memref<f32>) if (%true)
        return

    A caller must free what a function returns, so an argument that is returned is cloned. An op with the attribute
    `bufferization.manual_deallocation` is left to the program, as are `gpu.alloc` and `gpu.dealloc`.

    private-function-dynamic-ownership: a private function returns an `i1` with each buffer, and clones nothing.
    """
    functions = [function for function in root.find(func.Func) if not function.is_declaration]
    for function in functions:
        verify_supported(function)
    for function in functions:
        _Deallocator(function, private_function_dynamic_ownership).run()


def _append_operands(op: Op, values: Sequence[Value]) -> None:
    if values:
        end = len(op.operands)
        op.splice_operands(op.declaration.by_role[OPERAND][-1].field.name, range(end, end), values)


def _truth(b: Builder, holds: bool) -> Value:
    return b(arith.Constant(TRUE if holds else FALSE))


def _agree(first: Value | None, second: Value | None) -> bool:
    if first is None or second is None:
        return first is second
    return are_known_equal(first, second)


class _Deallocator:
    def __init__(self, function: func.Func, dynamic_ownership: bool) -> None:
        self.function = function
        self.dynamic_ownership = dynamic_ownership
        self.flags: dict[Value, Value] = {}  # for a buffer that is a result, the result that says if it is owned
        self.passed_in: set[Value] = set()  # the arguments that an op passes to its regions
        for op in function.walk_post():
            self._add_flags(op)
        ops, liveness = function.walk(), Liveness()
        self.positions = {op: position for position, op in enumerate(ops)}
        blocks = [block for op in ops for region in op.regions for block in region.blocks]
        self.live_in = {block: self._in_order(liveness.live_in(block)) for block in blocks}
        self.owned: dict[Block | None, Owned] = {block: {} for block in blocks}
        self.to_free: list[Value] = []  # in the current block

    def _returns_flags(self, function: Function | None) -> bool:
        is_private = function is not None and not function.is_declaration and visibility(function) == "private"
        return self.dynamic_ownership and is_private and isinstance(function, func.Func)

    def _add_flags(self, op: Op) -> None:
        if isinstance(op, RegionBranch):
            self.passed_in.update([value for edge in op.edges() if edge.target for value in edge.inputs])
        elif not (isinstance(op, CallLike) and self._returns_flags(op.resolve())):
            return
        if count := len(buffers_among(op.results)):
            rw = Rewriter(op.loc).move_before(op)
            longer = with_result_types(rw, op, [*op.result_types, *[i1] * count])
            rw.replace(op, longer.results[:-count])
            self.flags.update(zip(buffers_among(longer.results), longer.results[-count:], strict=True))

    def _in_order(self, values: Sequence[Value]) -> list[Value]:
        """The buffers, as mlir-opt sorts them: arguments first."""
        return sorted(buffers_among(values), key=lambda each: (self.positions[each.op] if each.op else -1, each.index))

    def run(self) -> None:
        function = self.function
        self._region(function.body)
        signature = function.function_type
        if self._returns_flags(function):
            count = len([type for type in signature.results if isinstance(type, MEMREFS)])
            function.function_type = FunctionType(signature.inputs, (*signature.results, *[i1] * count))
            function.res_attrs = function.res_attrs and [*function.res_attrs, *[NO_ATTRS] * count]

    def _region(self, region: Region) -> None:
        for block in dict.fromkeys([*depth_first(region), *region.blocks]):
            ops = block.ops
            for inner in [inner for op in ops for inner in op.regions]:
                self._region(inner)
            self._enter(block)
            for op in ops:
                b = Builder(op.loc).move_before(op)
                if op.traits & TERMINATOR:
                    self._leave(op, b)
                else:
                    self._step(op, b)

    def _own(self, buffer: Value, flag: Value, block: Block | None) -> None:
        self.owned[block][buffer] = flag
        self.to_free.append(buffer)

    def _enter(self, block: Block) -> None:
        b = Builder().move_to_start(block)
        self.to_free = []
        for buffer in self.live_in[block]:
            b.loc, home = buffer.loc, buffer.block
            if home is not None and home.parent is block.parent:
                if buffer in self.owned[home]:
                    self._own(buffer, self.owned[home][buffer] or _truth(b, False), block)
            else:
                self.owned[block][buffer] = _truth(b, False)
        for argument in buffers_among(block.args):
            b.loc = argument.loc
            is_passed = argument in self.passed_in or not block.is_entry
            self._own(argument, block.add_arg(i1, argument.loc) if is_passed else _truth(b, False), block)

    def _step(self, op: Op, b: Builder) -> None:
        block, results = b.block, buffers_among(op.results)
        owned, at_start = self.owned[block], Builder(op.loc).move_to_start(block)
        if isinstance(op, RegionBranch):
            entering = next((edge.passed for edge in op.edges() if edge.source is op), ())
            _append_operands(op, [_truth(at_start, False)] * len(buffers_among(entering)))
        elif isinstance(op, CallLike) and not self._returns_flags(op.resolve()):
            self.flags.update(dict.fromkeys(results, _truth(b, True)))
        elif MANUAL_DEALLOCATION in op.discardable:
            for flag in [owned.get(value) for kind, value in op.effects() or () if kind == FREE and value]:
                if flag is not None:
                    is_not_owned = b(arith.XOrI(flag, _truth(b, True)))
                    b.insert(cf.Assert(is_not_owned, "expected that the block does not have ownership"))
        for result in results:
            if result in self.flags:
                self._own(result, self.flags[result], block)
            elif (ALLOCATE, result) not in (op.effects() or ()):
                owned[result] = self._inherited(op, b)
            elif is_managed_by_hand(op) or (isinstance(op, Allocation) and op.is_on_stack):
                owned[result] = _truth(at_start, False)
            else:
                self._own(result, _truth(at_start, True), block)

    def _inherited(self, op: Op, b: Builder) -> Value | None:
        """A buffer that an op does not allocate is taken to be one of its operands."""
        sources = [(value, self.owned[value.block]) for value in buffers_among(op.operands)]
        flags = [owned[value] for value, owned in sources if value in owned]
        if not flags:
            return _truth(b, False)
        return flags[0] if all(_agree(flags[0], flag) for flag in flags) else None

    # The end of a block.

    def _leave(self, end: Op, b: Builder) -> None:
        if end.successors:
            self._branch(end, b)
            return
        parent = end.parent_op
        returns_all = parent is self.function and not self._returns_flags(self.function)
        for number, value in enumerate(end.operands):
            if returns_all and is_buffer(value):
                end.set_operand(number, self._surely_owned(value, b))
        passed = buffers_among(end.operands)
        bases, conditions = self._candidates(b)
        if bases or passed:
            flags = b.insert(bufferization.Dealloc(bases, conditions, passed)).results
            if isinstance(parent, RegionBranch) or (parent is self.function and not returns_all):
                _append_operands(end, flags)

    def _candidates(self, b: Builder) -> tuple[list[Value], list[Value]]:
        """The whole allocation of each buffer that the block may have to free, and whether it must."""
        bases = []
        for buffer in self.to_free:
            if isinstance(buffer.type, UnrankedMemRefType):
                buffer = b(memref.ReinterpretCast.of(buffer, 0, (), ()))
            is_strided = memref.ranked(buffer).strides_and_offset is not None
            bases.append(b(memref.ExtractStridedMetadata.of(buffer)) if is_strided else buffer)
        flags = [self.owned[b.block][buffer] for buffer in self.to_free]
        return bases, [flag for flag in flags if flag]

    def _surely_owned(self, buffer: Value, b: Builder) -> Value:
        """The buffer if the block owns it, and else a clone."""
        block, maker = b.block, buffer.op
        owned = self.owned[block]
        flag = owned.get(buffer)
        b.loc = buffer.loc
        if flag is None and isinstance(maker, SelectLike):
            first, second = map(owned.get, maker.choices)
            flag = b(arith.Select(maker.operands[0], first, second)) if first and second else None
        if flag is not None and flag.const:
            return buffer
        if flag is None:
            result = b(bufferization.Clone(buffer, buffer.type))
        else:
            choice = b.insert(scf.If.build(flag, [buffer.type]))
            choice.then_region.entry.insert(scf.Yield([buffer]))
            otherwise = Builder(b.loc).move_to_end(choice.else_region.entry)
            otherwise.insert(scf.Yield([otherwise(bufferization.Clone(buffer, buffer.type))]))
            result = choice.result
        self._own(result, _truth(b, True), block)
        return result

    def _branch(self, end: Op, b: Builder) -> None:
        """There is a `dealloc` for each successor, which frees nothing unless that one is taken."""
        bases, conditions = self._candidates(b)
        flags_after: Owned = {}
        changes: dict[int, list[Value]] = {}
        for number, target in enumerate(end.successors):
            span = end.successor_operands(number) or range(0)
            passed = end.operands[span.start : span.stop]
            living = [each for each in self.live_in[target] if each.block is not target]
            guarded = [_if_taken(condition, end, number, b) for condition in conditions]
            dealloc = b.insert(bufferization.Dealloc(bases, guarded, [*buffers_among(passed), *living]))
            flags = dict(zip(dealloc.retained, dealloc.results, strict=True))
            buffers = buffers_among(passed)
            own = dealloc.results[: len(buffers)] if len(end.successors) == 1 else [flags[each] for each in buffers]
            changes[number] = [*passed, *own]
            for buffer, flag in flags.items():
                earlier = flags_after.get(buffer)
                flags_after[buffer] = flag if earlier is None else b(arith.Select(end.operands[0], earlier, flag))
        self.owned[b.block].update(flags_after)
        if end.operands:
            end.set_successor_operands(changes)


def _if_taken(condition: Value, end: Op, number: int, b: Builder) -> Value:
    """`condition`, and that a `cf.cond_br` goes to its successor of that number."""
    if len(end.successors) == 1:
        return condition
    taken = b(arith.XOrI(_truth(b, True), end.operands[0])) if number else end.operands[0]
    return b(arith.AndI(condition, taken))
