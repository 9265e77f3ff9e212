"""Moves ops into the one branch that needs them."""

from __future__ import annotations

from collections import Counter

from gpuopt.analysis.affine_uses import feeds_affine_op
from gpuopt.analysis.effects import EffectKinds
from gpuopt.interfaces.flow import Conditional
from gpuopt.interfaces.speculation import Convergent, is_speculatable
from gpuopt.ir import Op, index
from gpuopt.ir.lazy import Memo
from gpuopt.passes.manager import Statistic

_SUNK = Statistic("num-sunk", "Number of operations sunk")


def control_flow_sink(root: Op) -> None:
    """Move each op without effects into the region of a conditional, if nothing else uses it.

        %y = arith.muli %x, %x : i32
        scf.if %c { vector.print %y : i32 }

    becomes

        scf.if %c {
          %y = arith.muli %x, %x : i32
          vector.print %y : i32
        }

    An op in which threads exchange values, such as a shuffle, stays where all of them run it.
    """
    effects = EffectKinds()  # which moving ops that have none does not change
    users = Memo[Op, list[Op]](lambda op: [use.op for value in op.results for use in value.uses])
    sunk = 0
    for conditional in root.find(Conditional):
        for region in conditional.regions:
            pending = [op for block in region.blocks for op in block.ops]
            seen_inside = Counter[Op]()  # how many of an op's first users are known to be in the region
            while pending:
                for value in pending.pop().operands:
                    op = value.op
                    if op is None or (op.parent is not None and op.parent.parent is region):
                        continue
                    while seen_inside[op] < len(users[op]) and region.contains(users[op][seen_inside[op]].parent):
                        seen_inside[op] += 1
                    if seen_inside[op] == len(users[op]) and not effects.of(op) and _may_sink(op):
                        region.entry.insert(op, region.entry.first)
                        pending.append(op)
                        sunk += 1
    _SUNK.add(sunk)


def _may_sink(op: Op) -> bool:
    stays_affine = not op.regions and set(op.operand_types) <= {index} and is_speculatable(op)
    return not op.find(Convergent) and (stays_affine or not any(map(feeds_affine_op, op.results)))
