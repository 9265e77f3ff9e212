"""The pass that turns tensors into buffers, and its steps for other passes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal

from gpuopt.interfaces.bufferization import Layout, Options
from gpuopt.ir import CompileError, Listener, Op
from gpuopt.passes.bufferize.analysis import Analysis
from gpuopt.passes.bufferize.conversion import convert
from gpuopt.passes.bufferize.copies import insert_copies
from gpuopt.passes.bufferize.facts import TensorFacts
from gpuopt.passes.bufferize.functions import Functions
from gpuopt.passes.bufferize.rewriter import Bufferizer


def one_shot_bufferize(
    root: Op,
    *,
    allow_return_allocs_from_loops: bool = False,
    allow_unknown_ops: bool = False,
    analysis_fuzzer_seed: int = 0,
    analysis_heuristic: Literal["bottom-up", "top-down", "bottom-up-from-terminators", "fuzzer"] = "bottom-up",
    buffer_alignment: int = 64,
    bufferize_function_boundaries: bool = False,
    check_parallel_regions: bool = True,
    copy_before_write: bool = False,
    dialect_filter: Sequence[str] = (),
    dump_alias_sets: bool = False,
    function_boundary_type_conversion: Layout = "infer-layout-map",
    must_infer_memory_space: bool = False,
    no_analysis_func_filter: Sequence[str] = (),
    print_conflicts: bool = False,
    test_analysis_only: bool = False,
    unknown_type_conversion: Layout = "fully-dynamic-layout-map",
    use_encoding_for_memory_space: bool = False,
) -> None:
    """Turn tensors into buffers. An op writes into the buffer of its operand unless the old elements are still needed.

        %new = tensor.insert %x into %old[%i] : tensor<4xf32>
        %y = tensor.extract %old[%j] : tensor<4xf32>

    becomes

        %new = memref.alloc() {alignment = 64 : i64} : memref<4xf32>
        memref.copy %old, %new : memref<4xf32> to memref<4xf32>
        memref.store %x, %new[%i] : memref<4xf32>
        %y = memref.load %old[%j] : memref<4xf32>

    It frees nothing; `buffer-deallocation-pipeline` does that.

    allow-return-allocs-from-loops: let an iteration yield another buffer than it was given.
    allow-unknown-ops: leave on tensors the ops that cannot be bufferized.
    analysis-fuzzer-seed: the seed of the `fuzzer` heuristic.
    analysis-heuristic: the order in which operands get the chance to be in place.
    buffer-alignment: of new buffers, in bytes; 0 for none.
    bufferize-function-boundaries: also change signatures and calls. A function may then write into its arguments.
    check-parallel-regions: give each iteration of a parallel loop its own copy of what it writes.
    copy-before-write: skip the analysis, and copy whatever is written.
    dialect-filter: if given, the only dialects to bufferize.
    dump-alias-sets: with `test-analysis-only`, show which tensors may share a buffer.
    function-boundary-type-conversion: the layouts in signatures. Only those of results can be inferred.
    must-infer-memory-space: refuse a tensor whose memory space follows from nothing.
    no-analysis-func-filter: functions to treat as with `copy-before-write`.
    print-conflicts: with `test-analysis-only`, show why an operand is not in place.
    test-analysis-only: only mark which operands are in place.
    unknown-type-conversion: the layout of a tensor that an op which is not bufferized makes.
    use-encoding-for-memory-space: take a tensor's encoding as its memory space.
    """
    given = locals()
    bufferize(root, Options(**{name: given[name] for name in Options._fields if name in given}))


def bufferize(root: Op, options: Options, listener: Listener | None = None) -> None:
    """All that is in `root`, which must be a module if function boundaries are to change."""
    _verify_options(options)
    functions = Functions(root) if options.bufferize_function_boundaries else None
    facts = TensorFacts(options) if options.copy_before_write else analyze(root, options, functions)
    if options.test_analysis_only:
        return
    if isinstance(facts, Analysis):
        insert_copies(facts.roots, facts, listener)
    elif functions is None:
        insert_copies([root], facts, listener)
    if functions is None:
        convert(root, Bufferizer(facts, listener))
    else:
        functions.convert(Bufferizer(facts, listener))


def analyze(root: Op, options: Options, functions: Functions | None) -> Analysis:
    analysis = Analysis(options)
    if functions is None:
        analysis.analyze(root)
    else:
        functions.analyze(analysis)
    return analysis


def _verify_options(options: Options) -> None:
    if options.must_infer_memory_space and options.use_encoding_for_memory_space:
        raise CompileError(
            "only one of 'must-infer-memory-space' and 'use-encoding-for-memory-space' "
            "are allowed in one-shot-bufferize"
        )
    only_analysis, alignment = options.test_analysis_only, options.buffer_alignment
    faults = {
        "'infer-layout-map' is not a valid value for 'unknown-type-conversion'": (
            options.unknown_type_conversion == "infer-layout-map"
        ),
        "'copy-before-write' cannot be used with 'test-analysis-only'": options.copy_before_write and only_analysis,
        "'print-conflicts' requires 'test-analysis-only'": options.print_conflicts and not only_analysis,
        "'dump-alias-sets' requires 'test-analysis-only'": options.dump_alias_sets and not only_analysis,
        "'no-analysis-func-filter' requires 'bufferize-function-boundaries'": (
            options.no_analysis_func_filter and not options.bufferize_function_boundaries
        ),
        "'buffer-alignment' must be 0 or a power of two": not 0 <= alignment < 2**63 or alignment.bit_count() > 1,
    }
    for fault, holds in faults.items():
        if holds:
            raise CompileError(f"Invalid option: {fault}")
