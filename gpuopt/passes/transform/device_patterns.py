"""The sets of patterns on gpu and scf ops."""

from __future__ import annotations

from gpuopt.dialects import gpu
from gpuopt.ir import Op, Rules
from gpuopt.passes.gpu import barriers
from gpuopt.passes.loops import scf_canonicalize
from gpuopt.passes.to_llvm.device import expansions, reductions
from gpuopt.passes.transform.meanings import patterns_named


@patterns_named("gpu.eliminate_barriers")
def needless_barriers(op: Op) -> Rules:
    return barriers.patterns


@patterns_named("gpu.gpu_rewrite_patterns")
def gpu_expansions(op: Op) -> Rules:
    rules = Rules()
    rules.add(gpu.Func, reductions.all_reduce)
    return rules + expansions.patterns


@patterns_named("scf.for_loop_canonicalization")
def loop_bounds(op: Op) -> Rules:
    return scf_canonicalize.patterns
