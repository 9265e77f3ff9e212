"""OpenMP's parallel loops, run by a team of one thread."""

from __future__ import annotations

from gpuopt.dialects import omp
from gpuopt.simulator.faults import Unsupported
from gpuopt.simulator.flow import Flow
from gpuopt.simulator.meanings import meanings
from gpuopt.simulator.ops.control import Range, count


@meanings.flow("omp.parallel", "omp.wsloop")
def _share(op: omp.Sharing, flow: Flow) -> None:
    """The one thread reduces straight into the shared variables."""
    if op.private_vars or op.get_attr("linear_var_types"):
        raise Unsupported("the simulator does not know private or linear variables", op.loc)
    flow.copy(op, op.regions[0].args, op.reduction_vars)
    flow.region(op.regions[0])


@meanings.flow("omp.loop_nest")
def _loop_nest(op: omp.LoopNest, flow: Flow) -> None:
    if op.loop_inclusive:
        raise Unsupported("the simulator does not know inclusive bounds", op.loc)
    ranges = list(map(Range, op.region.args, op.lower_bounds, op.upper_bounds, op.steps))
    count(op, flow, ranges, [], lambda carried: flow.region(op.region))
