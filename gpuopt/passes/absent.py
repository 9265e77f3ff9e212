"""The passes and flags of mlir-opt and fir-opt 22 that gpuopt lacks, so that none is taken for a typing mistake."""

from __future__ import annotations

from collections.abc import Iterable
from difflib import SequenceMatcher, get_close_matches

_MLIR_PASSES = """
    acc-if-clause-lowering acc-implicit-declare acc-implicit-routine
    acc-loop-tiling acc-specialize-for-device acc-specialize-for-host affine-data-copy-generate
    affine-pipeline-data-transfer affine-super-vectorize affine-super-vectorizer-test
    amdgpu-emulate-atomics amdgpu-fold-memrefs-ops amdgpu-maskedload-to-load amdgpu-resolve-strided-metadata
    arm-neon-2d-to-intr arm-sme-outer-product-fusion arm-sme-vector-legalization
    arm-sve-legalize-vector-storage async-func-to-async-runtime async-parallel-for
    async-runtime-policy-based-ref-counting async-runtime-ref-counting async-runtime-ref-counting-opt
    async-to-async-runtime bubble-down-memory-space-casts convert-arith-to-amdgpu convert-arith-to-apfloat
    convert-arith-to-arm-sme convert-arith-to-emitc convert-arith-to-spirv convert-arm-sme-to-llvm
    convert-arm-sme-to-scf convert-async-to-llvm convert-cf-to-spirv convert-complex-to-libm
    convert-complex-to-rocdl-library-calls convert-complex-to-spirv convert-func-to-emitc convert-func-to-spirv
    convert-index-to-spirv convert-math-to-apfloat convert-math-to-emitc convert-math-to-rocdl
    convert-math-to-spirv convert-math-to-xevm convert-memref-to-emitc convert-memref-to-spirv convert-openacc-to-scf
    convert-pdl-to-pdl-interp convert-scf-to-emitc convert-scf-to-spirv
    convert-shape-constraints convert-shape-to-std convert-shard-to-mpi convert-spirv-to-llvm convert-tensor-to-spirv
    convert-to-emitc convert-ub-to-spirv convert-vector-to-amx convert-vector-to-arm-sme convert-vector-to-spirv
    convert-vector-to-xegpu convert-xegpu-to-xevm convert-xevm-to-llvm decorate-spirv-composite-type-layout
    enable-arm-streaming form-expressions gpu-lower-to-xevm-pipeline
    lift-cf-to-scf linalg-detensorize llvm-target-to-data-layout
    llvm-target-to-target-features lower-quant-ops lower-sparse-foreach-to-scf
    lower-sparse-iteration-to-scf lower-sparse-ops-to-foreach map-memref-spirv-storage-class
    mlprogram-pipeline-globals normalize-quant-types
    omp-offload-privatization-prepare outline-shape-computation pre-sparsification-rewrite
    remove-shape-constraints shape-to-shape-lowering shard-partition
    slice-analysis-test snapshot-op-locations sparse-assembler sparse-buffer-rewrite sparse-gpu-codegen
    sparse-reinterpret-map sparse-space-collapse sparse-storage-specifier-to-llvm sparse-tensor-codegen
    sparse-tensor-conversion sparse-vectorization sparsification sparsification-and-bufferization sparsifier
    spirv-canonicalize-gl spirv-promote-to-replicated-constants spirv-rewrite-inserts spirv-unify-aliased-resource
    spirv-webgpu-prepare stage-sparse-ops strip-func-quant-types test-acc-pointer-like-interface
    test-acc-recipe-populate test-acc-support test-affine-access-analysis test-affine-data-copy
    test-affine-loop-unswitch test-affine-parametric-tile test-affine-reify-value-bounds test-affine-walk
    test-alias-analysis test-alias-analysis-extending test-alias-analysis-modref test-arith-emulate-wide-int
    test-arm-sme-tile-allocation test-bit-width-constrained-vector-linearize test-block-is-in-loop
    test-bytecode-roundtrip test-cf-assert test-cfg-loop-info test-clone test-commutativity-utils test-compose-subview
    test-composite-fixed-point-pass test-control-flow-sink test-convert-call-op test-convert-func-op
    test-convert-to-spirv test-create-vector-broadcast test-data-layout-query test-dead-code-analysis
    test-decompose-affine-ops test-decompose-call-graph-types test-derived-attr test-diagnostic-filter
    test-diagnostic-metadata test-dialect-conversion-pdll test-distinct-attrs test-dynamic-pipeline
    test-elements-attr-interface test-eliminate-vector-masks test-emulate-narrow-int test-extract-fixed-outer-loops
    test-fold-arith-extf-into-vector-contract-patterns test-fold-type-converting-op test-foo-analysis
    test-func-erase-arg test-func-erase-result test-func-insert-arg test-func-insert-result test-func-set-type
    test-function-pass test-generic-ir-block-visitors-interrupt test-generic-ir-region-visitors-interrupt
    test-generic-ir-visitors test-generic-ir-visitors-interrupt test-gpu-memory-promotion test-gpu-rewrite
    test-gpu-subgroup-reduce-lowering test-greedy-patterns test-grid-all-slice-op-lowering
    test-grid-process-multi-index-op-lowering test-grid-resharding-partition test-grid-simplifications test-inline
    test-inline-callback test-interface-pass test-ir-visitors test-irdl-conversion-check test-last-modified
    test-lazy-loading test-legalize-patterns test-legalize-type-conversion test-legalize-unknown-root-patterns
    test-linalg-data-layout-propagation test-linalg-decompose-ops test-linalg-drop-unit-dims
    test-linalg-elementwise-fusion-patterns test-linalg-greedy-fusion test-linalg-pad-fusion
    test-linalg-rank-reduce-contraction-ops test-linalg-transform-patterns test-liveness-analysis
    test-llvm-legalize-patterns test-loop-fusion test-loop-permutation test-loop-unrolling test-lower-to-arm-sme
    test-lower-to-llvm test-make-isolated-from-above test-mapping-to-processing-elements test-match-reduction
    test-matchers test-math-algebraic-simplification test-math-polynomial-approximation test-math-to-vcix
    test-memref-bound-check test-memref-dependence-check test-memref-flatten-and-vector-narrow-type-emulation
    test-memref-stride-calculation test-memref-to-llvm-with-transforms test-merge-blocks test-mlir-reducer
    test-module-pass test-multi-buffering test-next-access test-nvgpu-mmasync-f32-to-tf32-patterns
    test-one-shot-module-bufferize test-opaque-loc test-operations-equality test-options-pass test-options-pass-a
    test-options-pass-b test-options-pass-pipeline test-options-super-pass test-options-super-pass-pipeline
    test-options-super-set-ab-pipeline test-parallel-loop-unrolling test-pass-crash test-pass-create-invalid-ir
    test-pass-failure test-pass-invalid-parent test-pass-state-extension-communication
    test-pattern-selective-replacement test-pdl-bytecode-pass test-pdll-pass test-pm-nested-pipeline
    test-print-callgraph test-print-defuse test-print-dominance test-print-invalid test-print-liveness
    test-print-nesting test-print-shape-mapping test-print-topological-sort test-recursive-types test-remapped-value
    test-remark test-return-type test-rewrite-dynamic-op test-scalar-vector-transfer-lowering test-scf-for-utils
    test-scf-if-utils test-scf-parallel-loop-collapsing test-scf-pipelining test-scf-uplift-while-to-for
    test-scf-while-op-builder test-shape-function-report test-side-effects test-single-fold
    test-spirv-cpu-runner-pipeline test-spirv-func-signature-conversion test-spirv-module-combiner
    test-spirv-op-availability test-spirv-target-env test-spirv-vector-unrolling test-stats-pass
    test-strict-pattern-driver test-strided-metadata-range-analysis test-symbol-rauw test-symbol-uses test-take-body
    test-target-materialization-with-no-uses test-tensor-copy-insertion test-tensor-transform-patterns
    test-tensorlike-bufferlike test-textual-pm-nested-pipeline test-topological-sort-analysis test-tosa-op-availability
    test-trait-folder test-type-interfaces test-vector-break-down-bitcast
    test-vector-break-down-reduction-patterns test-vector-chained-reduction-folding-patterns
    test-vector-contraction-prepare-for-mmt-lowering test-vector-emulate-masked-load-store
    test-vector-extract-strided-slice-lowering test-vector-gather-lowering test-vector-linearize
    test-vector-reduction-to-contract-patterns test-vector-reduction-to-spirv-dot-prod test-vector-scan-lowering
    test-vector-shuffle-lowering test-vector-sink-patterns test-vector-to-vector-lowering
    test-vector-transfer-flatten-patterns test-vector-transfer-unrolling-patterns test-vector-transferop-opt
    test-vector-unrolling-patterns test-vector-warp-distribute test-verify-uselistorder test-vulkan-runner-pipeline
    test-walk-pattern-rewrite-driver test-wrap-scf-while-loop-in-zero-trip-check test-written-to
    test-xegpu-layout-interface test-xegpu-move-func-to-warp-op test-xegpu-sg-distribute test-xegpu-unrolling-patterns
    tosa-arith-const-to-tosa-const tosa-attach-target tosa-convert-integer-type-to-signless tosa-infer-shapes
    tosa-layerwise-constant-fold tosa-make-broadcastable tosa-narrow-f64-to-f32 tosa-narrow-i64-to-i32
    tosa-optional-decompositions tosa-reduce-transposes tosa-test-quant-utils
    tosa-to-linalg-pipeline tosa-validate
    transform-dialect-check-uses transform-infer-effects
    wrap-emitc-func-in-class xegpu-blocking xegpu-fold-alias-ops xegpu-optimize-block-loads xegpu-propagate-layout
    xegpu-subgroup-distribute xegpu-wg-to-sg-distribute xevm-attach-target
"""
_FIR_PASSES = """
    abstract-result acc-initialize-fir-analyses add-debug-info annotate-constant array-value-copy boxed-procedure
    bufferize-hlfir cfg-conversion cg-rewrite character-conversion compiler-generated-names
    constant-argument-globalisation-opt convert-complex-pow convert-hlfir-to-fir cuf-gpu-convert-to-llvm demote-affine
    external-name-interop fir-acc-recipe-bufferization fir-add-alias-tags fir-assumed-rank-op fir-memref-dataflow-opt
    fir-polymorphic-op fir-to-llvm-ir fir-to-scf flang-algebraic-simplification flang-licm function-attr
    gen-runtime-calls-for-test hlfir-expression-simplification inline-elementals inline-hlfir-assign
    inline-hlfir-copy-in loop-versioning lower-hlfir-intrinsics lower-hlfir-ordered-assignments lower-nontemporal
    lower-repack-arrays lower-workdistribute lower-workshare memory-allocation-opt mif-convert
    omp-automap-to-target-data omp-do-concurrent-conversion omp-function-filtering omp-generic-loop-conversion
    omp-map-info-finalization omp-maps-for-privatized-symbols omp-mark-declare-target omp-simd-only opt-bufferization
    optimize-array-repacking promote-to-affine propagate-fortran-attrs set-runtime-call-attrs simplify-fir-operations
    simplify-hlfir-intrinsics simplify-intrinsics simplify-region-lite stack-arrays stack-reclaim target-rewrite
    test-fir-alias-analysis test-fir-alias-analysis-modref test-fir-openacc-interfaces vscale-attr
"""
_MLIR_FLAGS = """
    load-dialect-plugin load-pass-plugin log-actions-to log-mlir-actions-filter mlir-debug-counter
    mlir-enable-debugger-hook mlir-print-debug-counter profile-actions-to remark-format remark-policy remarks-filter
    remarks-filter-analyse remarks-filter-failed remarks-filter-missed remarks-filter-passed remarks-output-file
"""
_KINDS = {"an mlir-opt pass": _MLIR_PASSES, "a fir-opt pass": _FIR_PASSES, "an mlir-opt flag": _MLIR_FLAGS}
ABSENT = {name: f"{kind} that gpuopt lacks" for kind, names in _KINDS.items() for name in names.split()}


def _swaps_a_word(name: str, other: str) -> bool:
    """`to-rocdl` is no slip for `to-nvvm`, however much else the two names share."""
    words, others = name.split("-"), other.split("-")
    if len(words) != len(others):
        return False
    return any(SequenceMatcher(None, *pair).ratio() < 0.5 for pair in zip(words, others, strict=True))


def suggestion(name: str, known: Iterable[str], prefix: str = "") -> str:
    """Like `did_you_mean`, but a slip in the name of an absent pass does not lead to one that merely looks like it."""
    known = list(known)
    for close in get_close_matches(name, [*known, *ABSENT], n=1):
        if not _swaps_a_word(name, close):
            remark = "" if close in known else f", {ABSENT[close]}"
            return f"; did you mean '{prefix}{close}'{remark}?"
    return ""
