"""Rewrites reductions over a block or a subgroup into shuffles."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache

from gpuopt.analysis.cycles import is_in_cycle
from gpuopt.dialects import arith, cf, gpu, memref
from gpuopt.dialects.vector.combining import combined
from gpuopt.ir import Decline, MemRefType, Op, Rewriter, Rules, Value, i32, index
from gpuopt.passes.to_llvm.device import expansions
from gpuopt.passes.to_llvm.device.expansions import as_i32, linear_thread
from gpuopt.passes.to_llvm.device.lowering import DeviceLowering

_WARP = 32  # the lanes that `gpu.all_reduce` combines by shuffling, on any platform


def _number(rw: Rewriter, number: int) -> Value:
    return rw(arith.constant(number, i32))


Arm = Callable[[], Sequence[Value]]


def _if(rw: Rewriter, condition: Value, then: Arm, otherwise: Arm = tuple) -> Sequence[Value]:
    """Branch around the code that the arms build, and give what they return."""
    head = rw.block
    arms = [head.split(rw.before)]
    arms.append(arms[0].split(arms[0].first))
    rest = arms[1].split(arms[1].first)
    rw.move_to_end(head).insert(cf.CondBranch(condition, arms[0], (), arms[1], ()))
    for block, arm in zip(arms, (then, otherwise), strict=True):
        rw.move_to_end(block)
        values = arm()
        rw.insert(cf.Branch(rest, values))
    rw.move_to_start(rest)
    return [rest.add_arg(value.type, rw.loc) for value in values]


class _AllReduce:
    """Each warp reduces its values; the first one then reduces the warps' results, through a workgroup buffer."""

    def __init__(self, op: gpu.AllReduce, function: gpu.Func, rw: Rewriter) -> None:
        self.op = op
        self.function = function
        self.rw = rw

    def build(self) -> Value:
        rw = self.rw
        thread, threads = linear_thread(rw)
        lane_mask = _number(rw, _WARP - 1)
        lane = rw(arith.AndI(thread, lane_mask))
        is_first_lane = rw(arith.CmpI("eq", lane, _number(rw, 0)))
        of_warp = self.reduce_warp(self.op.value, rw(arith.SubI(threads, rw(arith.SubI(thread, lane)))))
        buffer = self.add_buffer()

        def store_warp() -> tuple[()]:
            warp = rw(arith.DivSI(thread, _number(rw, _WARP)))
            rw.insert(memref.Store(of_warp, buffer, [rw(arith.IndexCast(warp, index))]))
            return ()

        _if(rw, is_first_lane, store_warp)
        rw.insert(gpu.Barrier())
        warps = rw(arith.DivSI(rw(arith.AddI(threads, lane_mask)), _number(rw, _WARP)))
        has_warp, first = rw(arith.CmpI("slt", thread, warps)), rw(arith.constant(0, index))

        def store_total() -> tuple[()]:
            value = rw(memref.Load(buffer, [rw(arith.IndexCast(thread, index))]))
            rw.insert(memref.Store(self.reduce_warp(value, warps), buffer, [first]))
            return ()

        _if(rw, has_warp, store_total)
        rw.insert(gpu.Barrier())
        return rw(memref.Load(buffer, [first]))

    def add_buffer(self) -> Value:
        function = self.function
        type = MemRefType((_WARP,), self.op.value.type, None, gpu.ADDRESS_SPACE.encode("workgroup"))
        at = len(function.parameters) + function.workgroup_count
        function.workgroup_count += 1
        return function.body.entry.add_arg(type, self.op.loc, at)

    def reduce_warp(self, start: Value, active: Value) -> Value:
        """Lane 0 gets the result for the first `active` lanes, which may be more than there are."""
        rw = self.rw
        whole = _number(rw, _WARP)

        def step(value: Value, offset: int, width: Value) -> Value:
            shuffle = rw.insert(gpu.Shuffle("xor", value, _number(rw, offset), width))
            if width is whole:
                return self.combine(value, shuffle.shuffle_result)
            return _if(rw, shuffle.valid, lambda: [self.combine(value, shuffle.shuffle_result)], lambda: [value])[0]

        def butterfly(width: Value) -> list[Value]:
            value = start
            for bit in range(_WARP.bit_length() - 1):
                value = step(value, 1 << bit, width)
            return [value]

        return _if(rw, rw(arith.CmpI("slt", active, whole)), lambda: butterfly(active), lambda: butterfly(whole))[0]

    def combine(self, a: Value, b: Value) -> Value:
        rw, body = self.rw, self.op.body
        if self.op.op:
            return rw(combined(self.op.op, a, b))
        head, region = rw.block, rw.block.parent
        assert region
        rest = head.split(rw.before)
        copy = body.clone(dict(zip(body.args, (a, b), strict=True)))
        blocks = copy.blocks
        rw.note_inserted(copy.walk())
        region.take_blocks(copy, rest)
        rw.move_to_end(head).insert(cf.Branch(blocks[0]))
        for block in blocks:
            if isinstance(last := block.last, gpu.Yield):
                rw.move_before(last).replace(last, cf.Branch(rest, last.operands))
        rw.move_to_start(rest)
        return rest.add_arg(a.type, a.loc)


def all_reduce(function: gpu.Func, rw: Rewriter) -> bool | None:
    ops = [op for op in function.children if isinstance(op, gpu.AllReduce) and op.uniform]
    in_loops = {block for block in {op.parent for op in ops} if block and is_in_cycle(block)}
    repeated = {op for op in ops if op.parent in in_loops}
    for op in ops:
        rw.build_at(op)
        total = _AllReduce(op, function, rw).build()
        if op in repeated:  # all must have read the total before the next lap overwrites it
            rw.insert(gpu.Barrier())
        rw.replace(op, total)
    return bool(ops) or None


def explain_all_reduce(op: gpu.AllReduce, new: Op, rw: DeviceLowering) -> None:
    if not op.uniform:
        raise Decline("it needs barriers that all threads of the block reach; if they all do, mark it 'uniform'")
    if (owner := op.parent_op) and owner is not rw.function:
        raise Decline(f"it needs branches, which '{owner.name}' cannot hold; run -convert-scf-to-cf first")
    raise Decline("it needs a workgroup buffer, which only a gpu.func can have")


def _is_reached_by_all(op: Op) -> bool:
    """Whether the op is in a kernel's first block, or in its only last one."""
    kernel, block = op.parent_op, op.parent
    if not isinstance(kernel, gpu.Func) or not kernel.is_kernel or block is None:
        return False
    return block.is_entry or (not block.successors and sum(not b.successors for b in kernel.body.blocks) == 1)


def _fills_subgroups(op: Op, size: int) -> bool:
    kernel = op.enclosing(gpu.Func)
    known = kernel and kernel.known_block_size
    return bool(known and known[0] * known[1] * known[2] % size == 0)


def subgroup_reduce(op: gpu.SubgroupReduce, rw: Rewriter, size: int) -> Value | None:
    """A butterfly of shuffles. In a subgroup that the block does not fill, only its first lane gets all values."""
    count, stride = op.cluster_size or size, op.cluster_stride
    if not (op.uniform or _is_reached_by_all(op)) or count * stride > size:
        return None
    value, width, is_full = op.value, _number(rw, size), _fills_subgroups(op, size)
    if not is_full:
        thread, threads = linear_thread(rw)
    for bit in range(count.bit_length() - 1):
        offset = _number(rw, stride << bit)
        other = rw.insert(gpu.Shuffle("xor", value, offset, width)).shuffle_result
        both = rw(combined(op.op, value, other))
        if not is_full:
            other_runs = rw(arith.CmpI("ult", rw(arith.XOrI(thread, offset)), threads))
            both = rw(arith.Select(other_runs, both, value))
        if stride << bit == _WARP:  # so that the code is right for waves of either size; LLVM knows which they have
            is_wide = rw(arith.CmpI("ult", offset, as_i32(rw, gpu.SubgroupSize())))
            both = rw(arith.Select(is_wide, both, value))
        value = both
    if is_full:
        return value
    first = rw(arith.AndI(as_i32(rw, gpu.LaneId()), _number(rw, ~((count - 1) * stride))))
    return rw.insert(gpu.Shuffle("idx", value, first, width)).shuffle_result


def explain_subgroup_reduce(op: gpu.SubgroupReduce, new: Op, rw: DeviceLowering) -> None:
    if (op.cluster_size or 1) * op.cluster_stride > rw.subgroup_size:
        raise Decline(f"its cluster spans more than the {rw.subgroup_size} lanes that a subgroup has on this chip")
    raise Decline("it needs shuffles that all lanes of the subgroup reach; if they all do, mark it 'uniform'")


# For the conversion, to say why a reduction is still there.
rules = Rules()
rules.add(gpu.AllReduce, explain_all_reduce)
rules.add(gpu.SubgroupReduce, explain_subgroup_reduce)


@cache
def patterns(subgroup_size: int, has_instruction: Callable[[gpu.SubgroupReduce], bool] | None = None) -> Rules:
    """All that is rewritten before the conversion."""
    made = Rules()
    made.add(gpu.Func, all_reduce)
    made.add(
        gpu.SubgroupReduce,
        lambda op, rw: None if has_instruction and has_instruction(op) else subgroup_reduce(op, rw, subgroup_size),
    )
    return made + expansions.patterns
