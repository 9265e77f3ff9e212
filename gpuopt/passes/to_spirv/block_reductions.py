"""Rewrites reductions for Vulkan, whose group instructions span no more than a subgroup."""

from __future__ import annotations

import math
from collections.abc import Sequence

from gpuopt.dialects import arith, gpu, memref, scf
from gpuopt.dialects.vector.combining import combined
from gpuopt.ir import MemRefType, Rewriter, Value, index
from gpuopt.passes.gpu.combiners import apply_combiner
from gpuopt.passes.to_llvm.device.expansions import linear_thread


def expand_reductions(kernel: gpu.Func, workgroup_size: Sequence[int]) -> None:
    for reduction in kernel.find(gpu.AllReduce):
        if reduction.op or reduction.body.has_one_block:
            rw = Rewriter(reduction.loc).move_before(reduction)
            rw.replace(reduction, _as_tree(reduction, math.prod(workgroup_size), rw))


def _combined(op: gpu.AllReduce, rw: Rewriter, first: Value, second: Value) -> Value:
    return rw(combined(op.op, first, second)) if op.op else apply_combiner(rw, op.body, first, second)


def _as_tree(op: gpu.AllReduce, threads: int, rw: Rewriter) -> Value:
    """Each thread has a slot in a workgroup buffer, whose upper half is folded into the lower until one is left."""
    slots = rw(memref.Alloc((), (), MemRefType((threads,), op.value.type, None, gpu.WORKGROUP)))
    thread = rw(arith.IndexCast(linear_thread(rw)[0], index))
    rw.insert(memref.Store(op.value, slots, [thread]))
    rw.insert(gpu.Barrier())
    while threads > 1:
        kept = (threads + 1) // 2
        branch = rw.insert(scf.If.build(rw(arith.CmpI("ult", thread, rw(arith.index_constant(threads - kept))))))
        with rw.excursion():
            rw.move_to_start(branch.then_region.entry)
            partner = rw(arith.AddI(thread, rw(arith.index_constant(kept))))
            pair = [rw(memref.Load(slots, [slot])) for slot in (thread, partner)]
            rw.insert(memref.Store(_combined(op, rw, *pair), slots, [thread]))
        rw.insert(gpu.Barrier())
        threads = kept
    total = rw(memref.Load(slots, [rw(arith.index_constant(0))]))
    rw.insert(gpu.Barrier())  # in a loop, the slots are written again
    return total
