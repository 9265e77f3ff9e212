"""The orders in which the analysis may take ops. Of two operands that cannot both be in place, the first one is."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.interfaces.bufferization import is_tensor
from gpuopt.interfaces.flow import RegionBranch
from gpuopt.ir import RETURN_LIKE, TERMINATOR, Op
from gpuopt.passes.bufferize.facts import TensorFacts, has_tensors


def in_order_of_analysis(root: Op, facts: TensorFacts) -> list[Op]:
    """The ops with tensors. One may come more than once."""
    ops = facts.ops_in[root]
    match facts.options.analysis_heuristic:
        case "top-down":
            return ops
        case "bottom-up-from-terminators":
            return list(filter(has_tensors, [*_feeding_terminators(ops, facts), *reversed(root.walk())]))
        case "fuzzer":
            return _shuffled(ops, facts.options.analysis_fuzzer_seed)
    return ops[::-1]


def _leaves_region(op: Op) -> bool:
    if op.traits & RETURN_LIKE:
        return True
    return op.traits & TERMINATOR != 0 and not op.successors and isinstance(op.parent_op, RegionBranch)


def _feeding_terminators(ops: Sequence[Op], facts: TensorFacts) -> list[Op]:
    """Each terminator, and then the ops in whose buffers its tensors are made."""
    found: dict[Op, None] = {}
    for end in ops:
        if not _leaves_region(end) or end.parent is None:
            continue
        found[end] = None
        region, pending = end.parent.parent, list(filter(is_tensor, end.operands))
        while pending:
            value = pending.pop()
            if value.op is not None and value.op not in found:
                found[value.op] = None
                if region is not None and region.contains(value.block):
                    pending += [operand.value for operand, _ in facts.model(value.op).sources(value)]
    return list(found)


def _shuffled(ops: Sequence[Op], seed: int) -> list[Op]:
    """As mlir-opt does with that seed. Python has the same generator as C++, but seeds it in another way."""
    import random

    state = [seed % 2**32]
    for position in range(1, 624):
        state.append((1812433253 * (state[-1] ^ state[-1] >> 30) + position) % 2**32)
    generator, shuffled = random.Random(), list(ops)
    generator.setstate((3, (*state, 624), None))
    for position in range(len(ops) - 1):
        other = position + generator.getrandbits(32) % (len(ops) - position)
        shuffled[position], shuffled[other] = shuffled[other], shuffled[position]
    return shuffled
