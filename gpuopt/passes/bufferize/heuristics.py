"""The orders in which the analysis may take ops. Of two operands that cannot both be in place, the first one is."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.interfaces.bufferization import is_tensor
from gpuopt.ir import RETURN_LIKE, Op
from gpuopt.passes.bufferize.facts import TensorFacts


def in_order_of_analysis(roots: Sequence[Op], ops: list[Op], facts: TensorFacts) -> list[Op]:
    """`ops` are those with tensors, parents last."""
    match facts.options.analysis_heuristic:
        case "top-down":
            return ops
        case "bottom-up-from-terminators":
            later = [op for root in reversed(roots) for op in reversed(root.walk())]
            return list(dict.fromkeys([*_feeding_terminators(ops, facts), *later]))
        case "fuzzer":
            return _shuffled(ops, facts.options.analysis_fuzzer_seed)
    return ops[::-1]


def _feeding_terminators(ops: Sequence[Op], facts: TensorFacts) -> list[Op]:
    """Each terminator, and then the ops in whose buffers its tensors are made."""
    found: dict[Op, None] = {}
    for end in ops:
        if not (end.traits & RETURN_LIKE or end.name == "scf.condition") or end.parent is None:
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
