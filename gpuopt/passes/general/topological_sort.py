"""The pass that orders the ops of graph regions."""

from __future__ import annotations

import heapq
from collections import defaultdict

from gpuopt.analysis.liveness import Liveness
from gpuopt.ir import GRAPH_REGIONS, TERMINATOR, Block, Op


def topological_sort(root: Op) -> None:
    """Put each definition before its uses, in the regions that allow another order, such as a module's.

        %b = arith.addi %a, %a : i32
        %a = arith.constant 1 : i32   // moves to the top

    Of ops that use each other in a ring, the first stays first.
    """
    liveness = Liveness()
    for op in root.walk():
        if op.traits & GRAPH_REGIONS:
            for region in op.regions:
                for block in region.blocks:
                    _sort(block, liveness)


def _sort(block: Block, liveness: Liveness) -> None:
    """The order is that of sweeps from first to last, each of which takes the ops whose operands are defined."""
    end = block.last if block.last is not None and block.last.traits & TERMINATOR else None
    ops = [op for op in block.ops if op is not end]
    position = {op: number for number, op in enumerate(ops)}
    missing = [{position[value.op] for value in liveness.used_values(op) if value.op in position} for op in ops]
    dependents = defaultdict(list)
    for number, needed in enumerate(missing):
        for each in needed:
            dependents[each].append(number)
    ready = [(0, number) for number, needed in enumerate(missing) if not needed]  # with the sweep that takes each
    unplaced = dict.fromkeys(range(len(ops)))
    first_unplaced = sweep = 0
    while unplaced:
        while first_unplaced not in unplaced:
            first_unplaced += 1
        sweep, number = heapq.heappop(ready) if ready else (sweep + 1, first_unplaced)
        del unplaced[number]
        block.insert(ops[number], end)
        for user in dependents[number]:
            missing[user].remove(number)
            if not missing[user] and user in unplaced:
                heapq.heappush(ready, (sweep + 1 if user < number else sweep, user))
