"""Cuts a program down to the few ops that a finding needs."""

import contextlib
import re

import gpuopt
from generator.checks import output_of, try_step
from gpuopt.dialects import arith
from gpuopt.ir import PURE, TERMINATOR, CompileError, FloatType, IndexType, IntegerType, Rewriter, element_of


def gist(problem):
    """What stays the same of a problem as the program changes."""
    return re.sub(r"%\w+|\d+|<.*>|\[.*\]", "", problem.strip().splitlines()[-1])[:70]


def _stand_in(result):
    op = result.op
    if isinstance(element_of(result.type), IntegerType | IndexType | FloatType) and "memref" not in str(result.type):
        return Rewriter().move_before(op)(arith.constant(1, result.type))
    return next((operand for operand in op.operands if operand.type is result.type), None)


def _remove(op):
    """Says whether it could."""
    if op.traits & TERMINATOR or op.name == "arith.constant" or op.symbol_name == "main":
        return False
    for result in op.results:
        if result.uses:
            if (other := _stand_in(result)) is None:
                return False
            result.replace_uses(other)
    op.erase()
    return True


def _sweep(module):
    for op in reversed(module.walk()):
        if op.traits & PURE and op.results and not any(result.uses for result in op.results):
            op.erase()


def _last_first(op):
    """Each op comes before those in it."""
    inner = [each for region in op.regions for block in region.blocks for each in block.ops]
    return [each for child in reversed(inner) for each in (child, *_last_first(child))]


def shrink(finding):
    """The text of a smaller module, on which the same step goes wrong in the same way."""

    def still_fails(module):
        with contextlib.suppress(CompileError):
            expected = output_of(module, finding.subgroup_size)
            problem = try_step(module.clone(), None, finding.step, expected, finding.subgroup_size).problem
            return problem and gist(problem) == gist(finding.problem)

    best, position = gpuopt.parse(finding.text), 0
    while position < len(_last_first(best)):
        trial = best.clone()
        if _remove(_last_first(trial)[position]):
            _sweep(trial)
            if still_fails(trial):
                best = trial
                continue
        position += 1
    return gpuopt.to_text(best)
