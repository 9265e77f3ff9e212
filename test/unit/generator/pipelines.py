"""The passes to try, with their options, and the choice of one that has something to do."""

import re
from typing import NamedTuple

from gpuopt.passes.registry import PASSES
from gpuopt.passes.table import ANY, MODULE


class Row(NamedTuple):
    """A pass applies if the name of some op begins as `needs` says, and that of none as `unless` does."""

    name: str
    needs: str = ""
    options: str = ""  # alternatives, between bars
    weight: float = 1
    unless: str = ""


_LOOP, _AFFINE, _PARALLEL = "scf.for$", "affine.for", "scf.parallel"
_AFFINE_REGIONS = "affine.(for|if|parallel)"
_NOT_FREEABLE = "memref.(dealloc|realloc|generic_atomic)|gpu\\.|cf\\."

OPTIMIZATIONS = [
    Row("canonicalize", "", "||top-down=false|region-simplify=aggressive|region-simplify=disabled", 1.5),
    Row("cse"),
    Row("symbol-dce", weight=0.5),
    Row("symbol-privatize", "", "exclude=main", 0.5),
    Row("inline", "", "||default-pipeline=|default-pipeline=cse|inlining-threshold=50"),
    Row("sccp"),
    Row("loop-invariant-code-motion", "scf\\.|affine.for"),
    Row("loop-invariant-subset-hoisting", "tensor", weight=12),
    Row("one-shot-bufferize", "tensor", "|copy-before-write", 3),
    Row("control-flow-sink", "scf.if|scf.index_switch|affine.if|scf.execute_region", weight=1.5),
    Row("int-range-optimizations"),
    Row("arith-unsigned-when-equivalent"),
    Row(
        "arith-int-range-narrowing",
        "",
        "int-bitwidths-supported=8,16,32|int-bitwidths-supported=32|int-bitwidths-supported=1,8",
    ),
    Row("mem2reg", "memref.alloca$|llvm.alloca", "|region-simplify=false", 1.5),
    Row("sroa", "memref.alloca$|llvm.alloca", weight=1.5),
    Row("remove-dead-values", "", "|canonicalize=false"),
    Row("duplicate-function-elimination", weight=0.5),
    Row("strip-debuginfo", weight=0.4),
    Row("topological-sort", weight=0.4),
    Row("composite-fixed-point-pass", "", "pipeline={sccp,cse}|pipeline={canonicalize,cse}", 0.4),
    Row("affine-expand-index-ops", "affine.(de)?linearize", weight=2.5),
    Row("affine-expand-index-ops-as-affine", "affine.(de)?linearize", weight=2.5),
    Row("affine-loop-coalescing", f"{_AFFINE}|{_LOOP}"),
    Row("affine-loop-fusion", _AFFINE, "||maximal|mode=producer|mode=sibling|compute-tolerance=9", 2),
    Row("affine-loop-invariant-code-motion", _AFFINE),
    Row("affine-loop-normalize", "affine.(for|parallel)", "|promote-single-iter"),
    Row("affine-loop-tile", _AFFINE, "tile-size=2|tile-sizes=2,3 separate|tile-size=3|cache-size=1"),
    Row(
        "affine-loop-unroll",
        _AFFINE,
        "|unroll-factor=-1|unroll-factor=2 unroll-num-reps=2|unroll-factor=3 cleanup-unroll|unroll-up-to-factor",
    ),
    Row("affine-loop-unroll-jam", _AFFINE, "|unroll-jam-factor=2|unroll-jam-factor=3"),
    Row("affine-parallelize", _AFFINE, "|max-nested=1|parallel-reductions"),
    Row("affine-scalrep", "affine.(load|store)", weight=2),
    Row("affine-simplify-min-max", "affine.(min|max)", weight=2),
    Row("affine-simplify-structures", "affine"),
    Row("scf-for-loop-canonicalization", "scf.for|scf.parallel", weight=0.7),
    Row("scf-for-loop-peeling", _LOOP, "|peel-front|skip-partial=false"),
    Row("scf-for-loop-range-folding", _LOOP, weight=0.7),
    Row("scf-for-loop-specialization", _LOOP, weight=0.7),
    Row("scf-for-to-while", _LOOP, weight=0.7),
    Row("scf-forall-to-for", "scf.forall", weight=8),
    Row("scf-forall-to-parallel", "scf.forall", weight=8),
    Row("scf-parallel-for-to-nested-fors", _PARALLEL, weight=2),
    Row("scf-parallel-loop-fusion", _PARALLEL, weight=3),
    Row("scf-parallel-loop-specialization", _PARALLEL, weight=2),
    Row(
        "scf-parallel-loop-tiling",
        _PARALLEL,
        "parallel-loop-tile-sizes=2,3|parallel-loop-tile-sizes=3 no-min-max-bounds",
        2,
    ),
    Row("gpu-kernel-outlining", "gpu.launch$", weight=2),
    Row("gpu-launch-sink-index-computations", "gpu.launch$", weight=2),
    Row("gpu-decompose-memrefs", "gpu.launch$", weight=2),
    Row("gpu-eliminate-barriers", "gpu.barrier", weight=5),
    Row("gpu-async-region", "gpu.launch_func", weight=12),
    Row("gpu-map-parallel-loops", _PARALLEL, "|mapping-policy=innermost-first", 2, "gpu\\."),
    Row("gpu-launch-parallel-loops", "scf.(parallel|forall)", "|block-size=2|block-size=6", 3, "gpu\\."),
    Row("convert-affine-for-to-gpu", _AFFINE, "|gpu-thread-dims=0|gpu-block-dims=0", 1.5, "gpu\\."),
    Row("arith-expand", "arith", "|include-bf16"),
    Row("arith-emulate-unsupported-floats", "arith.*f$", "source-types=bf16,f16|source-types=f16 target-type=f64"),
    Row("math-extend-to-supported-types", "math", "|extra-types=f16"),
    Row("math-expand-ops", "math", weight=1.5),
    Row("math-uplift-to-fma", "arith.mulf", weight=1.5),
    Row("convert-math-to-libm", "math", weight=1.5, unless="gpu\\."),
    Row("convert-math-to-funcs", "math", "|convert-ctlz", 1.5),
    Row("convert-complex-to-standard", "complex", "|complex-range=basic|complex-range=none", 5),
    Row("fold-memref-alias-ops", "memref.(subview|expand|collapse)", weight=4),
    Row("affine-fold-memref-alias-ops", "memref.(subview|expand|collapse)", weight=3),
    Row("normalize-memrefs", "memref"),
    Row("expand-realloc", "memref.realloc", "|emit-deallocs=false", 12),
    Row("memref-expand", "memref.(reshape|atomic_rmw)", weight=4),
    Row("expand-strided-metadata", "memref.(subview|expand|collapse|extract|reinterpret|cast)", weight=2),
    Row("buffer-hoisting", "memref.alloc$", weight=1.5),
    Row("buffer-loop-hoisting", "memref.alloc$", weight=0.7),
    Row("promote-buffers-to-stack", "memref.alloc$", "|max-rank-of-allocated-memref=3", 0.7),
    Row("optimize-allocation-liveness", "memref.dealloc"),
    Row("buffer-deallocation-pipeline", "memref.alloc$", "|private-function-dynamic-ownership", 4, _NOT_FREEABLE),
    Row("lower-vector-mask", "vector.mask$", weight=8),
    Row("lower-vector-multi-reduction", "vector.multi_reduction", "|lowering-strategy=inner-reduction", 8),
    Row("lower-vector-to-from-elements-to-shuffle-tree", "vector.from_elements", weight=8),
    Row("convert-vector-to-scf", "vector.(transfer|print)", "|full-unroll|target-rank=0"),
    Row("lower-affine", "affine"),
    Row("convert-scf-to-cf", "scf", unless=_AFFINE_REGIONS),
]

_CONTRACTIONS = "|".join(f"vector-contract-lowering={way}" for way in ("dot", "outerproduct", "parallelarith"))
_FOR_VECTORS = f"|{_CONTRACTIONS}|vector-transpose-lowering=shuffle1d|force-32bit-vector-indices=false"
LOWERINGS = [
    Row("convert-arith-to-llvm", "arith"),
    Row("convert-cf-to-llvm", "cf", weight=3),
    Row("convert-func-to-llvm", "func"),
    Row("convert-index-to-llvm", "index", weight=3),
    Row("convert-math-to-llvm", "math", "|approximate-log1p=false", 2),
    Row("convert-complex-to-llvm", "complex", "|complex-range=improved", 6),
    Row("convert-ub-to-llvm", "ub", weight=6),
    Row("convert-vector-to-llvm", "vector", _FOR_VECTORS, 2),
    Row("finalize-memref-to-llvm", "memref", "||use-aligned-alloc", 2),
    Row("convert-to-llvm", "func|arith"),
    Row("convert-scf-to-cf", "scf", weight=3, unless=_AFFINE_REGIONS),
    Row("lower-affine", "affine", weight=2),
    Row("expand-strided-metadata", "memref.(subview|expand|collapse)", weight=3),
    Row("reconcile-unrealized-casts", "builtin.unrealized"),
    Row("llvm-legalize-for-export", "llvm.(cond_br|switch)", weight=3),
    Row("gpu-kernel-outlining", "gpu.launch$", weight=30),
    Row("convert-gpu-to-nvvm", "gpu.func", "|has-redux", 6),
    Row("gpu-to-llvm", "gpu.launch_func", weight=12, unless="gpu.func"),
    Row("canonicalize", "llvm"),
    Row("cse", "llvm", weight=0.5),
    Row("mem2reg", "llvm.alloca"),
    Row("sroa", "llvm.alloca"),
    Row("sccp", "llvm", weight=0.5),
    Row("inline", "llvm", weight=0.5),
    Row("remove-dead-values", "llvm", weight=0.5),
]

# What these passes say of input that they do not take. Two of them, as in mlir-opt, launch a loop that has no trips.
_REFUSALS = {
    "convert-affine-for-to-gpu": "expected (a|perfectly) nested|loops with|launch-limit: .* is (0|-)",
    "convert-parallel-loops-to-gpu": "a reduction cannot span blocks|launch-limit: .* is (0|-)",
    "convert-complex-to-llvm": "run -convert-complex-to-standard first",
    "convert-math-to-libm": "this pass has no lowering for",
    "convert-scf-to-cf": "'memref.alloca_scope' op expects region #0 to have 0 or 1 blocks",
    "convert-gpu-to-nvvm": "run -convert-scf-to-cf first",
    "convert-gpu-to-rocdl": "run -convert-scf-to-cf first",
}


def is_refusal(step, problem):
    is_before_lower_affine = "-to-" in step and "cannot be used as a" in problem and "convert-gpu-to-llvm" not in step
    is_before_bufferization = re.search("the type 'tensor<.*' has no counterpart in LLVM", problem)
    is_listed = name_of(step) in _REFUSALS and re.search(_REFUSALS[name_of(step)], problem)
    return bool(is_before_lower_affine or is_before_bufferization or is_listed)


def _has(names, start):
    return any(map(re.compile(start).match, names))


def applying(rows, names):
    """The rows for a module whose ops have these names."""
    return [row for row in rows if _has(names, row.needs) and not (row.unless and _has(names, row.unless))]


def choose(rng, rows, names, subgroup_size):
    """One step or two, for a module whose ops have these names."""
    rows = applying(rows, names)
    (row,) = rng.choices(rows, [row.weight for row in rows])
    if row.name == "convert-gpu-to-nvvm" and (subgroup_size == 64 or rng.random() < 0.3):
        return [f"convert-gpu-to-rocdl{{runtime=HIP {_amd_chip(subgroup_size)}}}"]
    step = f"{row.name}{{{rng.choice(row.options.split('|'))}}}".removesuffix("{}")
    return [step, "convert-parallel-loops-to-gpu"] if row.name == "gpu-map-parallel-loops" else [step]


def _amd_chip(subgroup_size):
    return "chipset=gfx90a" if subgroup_size == 64 else "chipset=gfx1100"


def whole_lowering(rng, subgroup_size, for_kernels):
    """`for_kernels` is whether all kernels are the generator's, whose indices are small and whose shapes are static."""
    is_amd = subgroup_size == 64 or rng.random() < 0.2
    options = [f"target=rocdl {_amd_chip(subgroup_size)}" if is_amd else rng.choice(["target=nvvm", "chipset=sm_80"])]
    options += [
        each for each in ("index-bitwidth=32", "use-bare-ptr-memref-call-conv") if for_kernels and rng.random() < 0.4
    ]
    return f"convert-gpu-to-llvm{{{' '.join(options)}}}"


def name_of(step):
    return step.partition("{")[0]


def pipeline_of(step):
    anchor = PASSES[name_of(step)].anchor
    nested = step if anchor in (ANY, MODULE) else f"{anchor if '.' in anchor else 'func.func'}({step})"
    return f"builtin.module({nested})"
