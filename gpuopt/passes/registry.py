"""The table of passes. A pass is a function of an op: its keyword parameters are its options, and
its docstring is its help. Its module is imported when the pass is asked for."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from types import SimpleNamespace, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

from gpuopt.ir.diagnostics import CompileError, did_you_mean
from gpuopt.ir.lazy import import_module, lazy
from gpuopt.ir.plugins import load_installed_plugins

# What a pass runs on: an op of that name, any function, or any op.
MODULE, GPU_MODULE, SPIRV_MODULE, FUNC = "builtin.module", "gpu.module", "spirv.module", "func.func"
FUNCTION, ANY = "function", "any"

# Name: the module under `gpuopt.passes` that has a function of that name, what it runs on, and
# the name that mlir-opt gives it in the headers of IR dumps.
_BUILTIN = {
    "canonicalize": ("general.canonicalize", ANY, "Canonicalizer"),
    "cse": ("general.cse", ANY, "CSE"),
    "symbol-dce": ("general.symbol_dce", ANY, "SymbolDCE"),
    "inline": ("general.inline", ANY, "Inliner"),
    "sccp": ("general.sccp", ANY, "SCCP"),
    "loop-invariant-code-motion": ("general.licm", ANY, "LoopInvariantCodeMotion"),
    "control-flow-sink": ("general.sinking", ANY, "ControlFlowSink"),
    "int-range-optimizations": ("general.int_ranges", ANY, "ArithIntRangeOpts"),
    "arith-unsigned-when-equivalent": ("general.int_ranges", ANY, "ArithUnsignedWhenEquivalentPass"),
    "arith-int-range-narrowing": ("general.narrowing", ANY, "ArithIntRangeNarrowing"),
    "mem2reg": ("general.mem2reg", ANY, "Mem2Reg"),
    "sroa": ("general.sroa", ANY, "SROA"),
    "remove-dead-values": ("general.dead_values", ANY, "RemoveDeadValues"),
    "symbol-privatize": ("general.symbol_privatize", ANY, "SymbolPrivatize"),
    "duplicate-function-elimination": ("general.duplicate_functions", MODULE, "DuplicateFunctionEliminationPass"),
    "strip-debuginfo": ("general.strip_debuginfo", ANY, "StripDebugInfo"),
    "topological-sort": ("general.topological_sort", ANY, "TopologicalSort"),
    "composite-fixed-point-pass": ("general.fixed_point", ANY, "CompositeFixedPointPass"),
    "generate-runtime-verification": ("general.runtime_checks", ANY, "GenerateRuntimeVerification"),
    "print-ir": ("general.reports", ANY, "PrintIRPass"),
    "print-op-stats": ("general.reports", ANY, "PrintOpStats"),
    "view-op-graph": ("general.op_graph", ANY, "ViewOpGraph"),
    "reconcile-unrealized-casts": ("general.reconcile_casts", ANY, "ReconcileUnrealizedCastsPass"),
    "sharding-propagation": ("tensor.sharding", FUNCTION, "ShardingPropagation"),
    "fold-tensor-subset-ops": ("tensor.subset_folding", ANY, "FoldTensorSubsetOpsPass"),
    "resolve-shaped-type-result-dims": ("tensor.result_dims", ANY, "ResolveShapedTypeResultDimsPass"),
    "resolve-ranked-shaped-type-result-dims": ("tensor.result_dims", ANY, "ResolveRankedShapeTypeResultDimsPass"),
    "reify-result-shapes": ("tensor.result_dims", ANY, "ReifyResultShapesPass"),
    "loop-invariant-subset-hoisting": ("tensor.subset_hoisting", ANY, "LoopInvariantSubsetHoisting"),
    "convert-elementwise-to-linalg": ("linalg.elementwise", ANY, "ConvertElementwiseToLinalgPass"),
    "convert-linalg-to-loops": ("linalg.loops", ANY, "ConvertLinalgToLoopsPass"),
    "convert-linalg-to-parallel-loops": ("linalg.loops", ANY, "ConvertLinalgToParallelLoopsPass"),
    "convert-linalg-to-affine-loops": ("linalg.loops", ANY, "ConvertLinalgToAffineLoopsPass"),
    "linalg-generalize-named-ops": ("linalg.forms", ANY, "LinalgGeneralizeNamedOpsPass"),
    "linalg-specialize-generic-ops": ("linalg.forms", ANY, "LinalgSpecializeGenericOpsPass"),
    "linalg-morph-ops": ("linalg.forms", ANY, "LinalgMorphOpsPass"),
    "linalg-fold-into-elementwise": ("linalg.forms", ANY, "LinalgFoldIntoElementwisePass"),
    "linalg-fuse-elementwise-ops": ("linalg.fusion", ANY, "LinalgElementwiseOpFusionPass"),
    "linalg-fold-unit-extent-dims": ("linalg.unit_dims", ANY, "LinalgFoldUnitExtentDimsPass"),
    "linalg-inline-scalar-operands": ("linalg.operands", ANY, "LinalgInlineScalarOperandsPass"),
    "tosa-to-linalg-named": ("tosa.to_named", FUNCTION, "TosaToLinalgNamed"),
    "tosa-to-linalg": ("tosa.to_linalg", FUNCTION, "TosaToLinalg"),
    "tosa-to-tensor": ("tosa.to_tensor", ANY, "TosaToTensorPass"),
    "tosa-to-arith": ("tosa.to_arith", ANY, "TosaToArithPass"),
    "tosa-to-scf": ("tosa.to_scf", ANY, "TosaToSCFPass"),
    "tosa-to-mlprogram": ("tosa.to_ml_program", MODULE, "TosaToMLProgram"),
    "convert-linalg-to-std": ("linalg.library_calls", MODULE, "ConvertLinalgToStandardPass"),
    "simplify-depthwise-conv": ("linalg.depthwise", ANY, "SimplifyDepthwiseConvPass"),
    "linalg-block-pack-matmul": ("linalg.blocking", ANY, "LinalgBlockPackMatmul"),
    "convert-tensor-to-linalg": ("tensor.to_linalg", MODULE, "ConvertTensorToLinalgPass"),
    "convert-linalg-to-gpu": ("linalg_to_gpu.pipeline", MODULE, "ConvertLinalgToGpu"),
    "transform-interpreter": ("transform.interpreter", ANY, "InterpreterPass"),
    "transform-preload-library": ("transform.library", ANY, "PreloadLibraryPass"),
    "transform-drop-schedule": ("transform.interpreter", ANY, "TransformDropSchedule"),
    "test-transform-dialect-erase-schedule": ("transform.interpreter", MODULE, "TestTransformDialectEraseSchedulePass"),
    "one-shot-bufferize": ("bufferize.one_shot", MODULE, "OneShotBufferizePass"),
    "eliminate-empty-tensors": ("bufferize.empty_tensors", ANY, "EmptyTensorEliminationPass"),
    "empty-tensor-to-alloc-tensor": ("bufferize.empty_tensors", ANY, "EmptyTensorToAllocTensorPass"),
    "buffer-results-to-out-params": ("bufferize.results", MODULE, "BufferResultsToOutParamsPass"),
    "drop-equivalent-buffer-results": ("bufferize.results", MODULE, "DropEquivalentBufferResultsPass"),
    "buffer-hoisting": ("bufferize.placement", FUNC, "BufferHoistingPass"),
    "buffer-loop-hoisting": ("bufferize.placement", FUNC, "BufferLoopHoistingPass"),
    "promote-buffers-to-stack": ("bufferize.placement", FUNC, "PromoteBuffersToStackPass"),
    "optimize-allocation-liveness": ("bufferize.placement", FUNC, "OptimizeAllocationLivenessPass"),
    "buffer-deallocation-pipeline": ("bufferize.deallocation.pipeline", ANY, "BufferDeallocationPipeline"),
    "ownership-based-buffer-deallocation": (
        "bufferize.deallocation.ownership",
        ANY,
        "OwnershipBasedBufferDeallocationPass",
    ),
    "buffer-deallocation-simplification": (
        "bufferize.deallocation.simplification",
        ANY,
        "BufferDeallocationSimplificationPass",
    ),
    "bufferization-lower-deallocations": ("bufferize.deallocation.lowering", ANY, "LowerDeallocationsPass"),
    "convert-bufferization-to-memref": ("bufferize.deallocation.lowering", ANY, "ConvertBufferizationToMemRefPass"),
    "affine-expand-index-ops": ("loops.index_ops", ANY, "AffineExpandIndexOps"),
    "affine-expand-index-ops-as-affine": ("loops.index_ops", ANY, "AffineExpandIndexOpsAsAffine"),
    "affine-loop-coalescing": ("loops.coalesce", FUNC, "LoopCoalescing"),
    "affine-loop-fusion": ("loops.fusion", ANY, "AffineLoopFusion"),
    "affine-loop-invariant-code-motion": ("loops.affine_invariants", FUNC, "AffineLoopInvariantCodeMotion"),
    "affine-loop-normalize": ("loops.affine_normalize", FUNC, "AffineLoopNormalize"),
    "affine-loop-tile": ("loops.affine_tile", FUNC, "AffineLoopTiling"),
    "affine-loop-unroll": ("loops.affine_unroll", FUNCTION, "AffineLoopUnroll"),
    "affine-loop-unroll-jam": ("loops.affine_unroll_jam", FUNCTION, "AffineLoopUnrollAndJam"),
    "affine-parallelize": ("loops.affine_parallelize", FUNC, "AffineParallelize"),
    "affine-raise-from-memref": ("loops.raise_memrefs", FUNC, "RaiseMemrefDialect"),
    "affine-scalrep": ("loops.scalar_replacement", FUNC, "AffineScalarReplacement"),
    "affine-simplify-min-max": ("loops.affine_simplify", FUNCTION, "SimplifyAffineMinMaxPass"),
    "affine-simplify-structures": ("loops.affine_simplify", FUNC, "SimplifyAffineStructures"),
    "scf-for-loop-canonicalization": ("loops.scf_canonicalize", ANY, "SCFForLoopCanonicalization"),
    "scf-for-loop-peeling": ("loops.peel", ANY, "SCFForLoopPeeling"),
    "scf-for-loop-range-folding": ("loops.scf_ranges", ANY, "SCFForLoopRangeFolding"),
    "scf-for-loop-specialization": ("loops.scf_ranges", ANY, "SCFForLoopSpecialization"),
    "scf-for-to-while": ("loops.scf_conversions", ANY, "SCFForToWhileLoop"),
    "scf-forall-to-for": ("loops.scf_conversions", ANY, "SCFForallToForLoop"),
    "scf-forall-to-parallel": ("loops.scf_conversions", ANY, "SCFForallToParallelLoop"),
    "scf-parallel-for-to-nested-fors": ("loops.scf_conversions", ANY, "SCFParallelForToNestedFors"),
    "scf-parallel-loop-fusion": ("loops.scf_fusion", ANY, "SCFParallelLoopFusion"),
    "scf-parallel-loop-specialization": ("loops.scf_ranges", ANY, "SCFParallelLoopSpecialization"),
    "scf-parallel-loop-tiling": ("loops.parallel_tile", ANY, "SCFParallelLoopTiling"),
    "gpu-kernel-outlining": ("gpu.outlining", MODULE, "GpuKernelOutliningPass"),
    "gpu-launch-sink-index-computations": ("gpu.sinking", ANY, "GpuLaunchSinkIndexComputationsPass"),
    "gpu-map-parallel-loops": ("gpu.map_loops", FUNC, "GpuMapParallelLoopsPass"),
    "convert-parallel-loops-to-gpu": ("gpu.parallel_loops", ANY, "ConvertParallelLoopToGpuPass"),
    "gpu-launch-parallel-loops": ("gpu.launch_loops", ANY, "GpuLaunchParallelLoops"),
    "convert-affine-for-to-gpu": ("gpu.affine_loops", FUNCTION, "ConvertAffineForToGPUPass"),
    "gpu-async-region": ("gpu.async_region", FUNC, "GpuAsyncRegionPass"),
    "gpu-decompose-memrefs": ("gpu.decompose_memrefs", ANY, "GpuDecomposeMemrefsPass"),
    "gpu-eliminate-barriers": ("gpu.barriers", FUNC, "GpuEliminateBarriers"),
    "gpu-rewrite-kernel-signature": ("gpu.kernel_signature", MODULE, "GpuRewriteKernelSignature"),
    "nvvm-attach-target": ("gpu.attach_target", ANY, "GpuNVVMAttachTarget"),
    "rocdl-attach-target": ("gpu.attach_target", ANY, "GpuROCDLAttachTarget"),
    "gpu-module-to-binary": ("gpu.to_binary", ANY, "GpuModuleToBinaryPass"),
    "gpu-lower-to-nvvm-pipeline": ("gpu.pipelines", MODULE, "GpuLowerToNVVMPipeline"),
    "gpu-lower-to-rocdl-pipeline": ("gpu.pipelines", MODULE, "GpuLowerToROCDLPipeline"),
    "cuf-predefined-var-to-gpu": ("cuf.predefined_vars", FUNC, "CUFPredefinedVarToGPU"),
    "cuf-transform-device-func": ("cuf.device_functions", MODULE, "CUFDeviceFuncTransform"),
    "cuf-device-global": ("cuf.device_globals", MODULE, "CUFDeviceGlobal"),
    "cuf-compute-shared-memory": ("cuf.shared_memory", MODULE, "CUFComputeSharedMemoryOffsetsAndSize"),
    "cuf-function-rewrite": ("cuf.device_functions", ANY, "CUFFunctionRewrite"),
    "cuf-allocation-convert": ("cuf.allocations", MODULE, "CUFAllocationConversion"),
    "cuf-convert": ("cuf.host_ops", MODULE, "CUFOpConversion"),
    "cuf-launch-attach-attr": ("cuf.host_ops", MODULE, "CUFLaunchAttachAttr"),
    "cuf-add-constructor": ("cuf.constructor", MODULE, "CUFAddConstructor"),
    "convert-cuf-to-gpu": ("cuf.to_gpu", MODULE, "ConvertCufToGpu"),
    "convert-scf-to-openmp": ("directives.scf_to_openmp", MODULE, "ConvertSCFToOpenMPPass"),
    "convert-openmp-to-llvm": ("directives.openmp_to_llvm", MODULE, "ConvertOpenMPToLLVMPass"),
    "openacc-legalize-data-values": ("directives.acc_data", FUNC, "LegalizeDataValuesInRegion"),
    "acc-implicit-data": ("directives.acc_data", MODULE, "ACCImplicitData"),
    "acc-legalize-serial": ("directives.offloading", FUNC, "ACCLegalizeSerial"),
    "offload-livein-value-canonicalization": ("directives.offloading", FUNC, "OffloadLiveInValueCanonicalization"),
    "convert-gpu-to-llvm": ("to_llvm.whole_program", MODULE, "ConvertGpuToLLVM"),
    "convert-gpu-to-nvvm": ("to_llvm.device.nvvm", GPU_MODULE, "ConvertGpuOpsToNVVMOps"),
    "convert-gpu-to-rocdl": ("to_llvm.device.rocdl", GPU_MODULE, "ConvertGpuOpsToROCDLOps"),
    "convert-vector-to-gpu": ("tensor_cores.vector_to_gpu", ANY, "ConvertVectorToGPU"),
    "convert-nvgpu-to-nvvm": ("tensor_cores.nvgpu_to_nvvm", ANY, "ConvertNVGPUToNVVMPass"),
    "convert-nvvm-to-llvm": ("tensor_cores.nvvm_to_llvm", ANY, "ConvertNVVMToLLVMPass"),
    "convert-amdgpu-to-rocdl": ("tensor_cores.amdgpu_to_rocdl", ANY, "ConvertAMDGPUToROCDLPass"),
    "nvgpu-optimize-shared-memory": ("tensor_cores.shared_memory", ANY, "OptimizeSharedMemory"),
    "llvm-optimize-for-nvvm-target": ("tensor_cores.half_division", ANY, "NVVMOptimizeForTargetPass"),
    "convert-gpu-to-llvm-spv": ("to_llvm.device.spv", GPU_MODULE, "ConvertGpuOpsToLLVMSPVOps"),
    "gpu-to-llvm": ("to_llvm.host", MODULE, "GpuToLLVMConversionPass"),
    "convert-scf-to-cf": ("to_llvm.scf", ANY, "SCFToControlFlowPass"),
    "lower-affine": ("to_llvm.affine", ANY, "LowerAffinePass"),
    "convert-arith-to-llvm": ("to_llvm.arith", ANY, "ArithToLLVMConversionPass"),
    "convert-cf-to-llvm": ("to_llvm.cf", MODULE, "ConvertControlFlowToLLVMPass"),
    "convert-func-to-llvm": ("to_llvm.func", MODULE, "ConvertFuncToLLVMPass"),
    "convert-index-to-llvm": ("to_llvm.index", ANY, "ConvertIndexToLLVMPass"),
    "convert-math-to-llvm": ("to_llvm.math", ANY, "ConvertMathToLLVMPass"),
    "convert-ub-to-llvm": ("to_llvm.ub", ANY, "UBToLLVMConversionPass"),
    "convert-vector-to-llvm": ("to_llvm.vector", ANY, "ConvertVectorToLLVMPass"),
    "convert-vector-to-scf": ("to_llvm.vector_to_scf", ANY, "ConvertVectorToSCF"),
    "ensure-debug-info-scope-on-llvm-func": ("to_llvm.debug_scopes", MODULE, "DIScopeForLLVMFuncOpPass"),
    "expand-strided-metadata": ("to_llvm.strided_metadata", ANY, "ExpandStridedMetadataPass"),
    "finalize-memref-to-llvm": ("to_llvm.memref", MODULE, "FinalizeMemRefToLLVMConversionPass"),
    "convert-complex-to-llvm": ("to_llvm.complex", ANY, "ConvertComplexToLLVMPass"),
    "convert-to-llvm": ("to_llvm.all_dialects", ANY, "ConvertToLLVMPass"),
    "llvm-add-comdats": ("to_llvm.linking", MODULE, "LLVMAddComdats"),
    "llvm-use-default-visibility": ("to_llvm.linking", ANY, "LLVMUseDefaultVisibilityPass"),
    "llvm-request-c-wrappers": ("to_llvm.export", FUNC, "LLVMRequestCWrappersPass"),
    "llvm-legalize-for-export": ("to_llvm.export", ANY, "LLVMLegalizeForExportPass"),
    "set-llvm-module-datalayout": ("to_llvm.export", MODULE, "SetLLVMModuleDataLayoutPass"),
    "arith-expand": ("arith.expand", ANY, "ArithExpandOpsPass"),
    "arith-emulate-unsupported-floats": ("arith.float_types", ANY, "ArithEmulateUnsupportedFloats"),
    "math-extend-to-supported-types": ("arith.float_types", ANY, "MathExtendToSupportedTypes"),
    "arith-emulate-wide-int": ("arith.wide_integers", ANY, "ArithEmulateWideInt"),
    "memref-emulate-wide-int": ("arith.wide_integers", ANY, "MemRefEmulateWideInt"),
    "math-sincos-fusion": ("arith.sincos", ANY, "MathSincosFusionPass"),
    "math-expand-ops": ("arith.math_expansions", ANY, "MathExpandOpsPass"),
    "math-uplift-to-fma": ("arith.fma", ANY, "MathUpliftToFMA"),
    "convert-math-to-libm": ("arith.math_calls", MODULE, "ConvertMathToLibmPass"),
    "convert-math-to-funcs": ("arith.math_functions", MODULE, "ConvertMathToFuncs"),
    "convert-complex-to-standard": ("arith.complex_to_standard", ANY, "ConvertComplexToStandardPass"),
    "fold-memref-alias-ops": ("memref.fold_aliases", ANY, "FoldMemRefAliasOpsPass"),
    "affine-fold-memref-alias-ops": ("memref.fold_aliases", ANY, "AffineFoldMemRefAliasOps"),
    "flatten-memref": ("memref.flatten", ANY, "FlattenMemrefsPass"),
    "normalize-memrefs": ("memref.normalize", MODULE, "NormalizeMemRefsPass"),
    "expand-realloc": ("memref.expand", ANY, "ExpandReallocPass"),
    "memref-expand": ("memref.expand", ANY, "ExpandOpsPass"),
    "xegpu-vector-linearize": ("vector.linearizing", ANY, "XeGPUVectorLinearize"),
    "lower-vector-mask": ("vector.masking", FUNC, "LowerVectorMaskPass"),
    "lower-vector-multi-reduction": ("vector.reductions", FUNC, "LowerVectorMultiReduction"),
    "lower-vector-to-from-elements-to-shuffle-tree": (
        "vector.shuffles",
        FUNC,
        "LowerVectorToFromElementsToShuffleTree",
    ),
    "convert-gpu-to-spirv": ("to_spirv.gpu", MODULE, "ConvertGPUToSPIRV"),
    "spirv-lower-abi-attrs": ("to_spirv.abi", SPIRV_MODULE, "SPIRVLowerABIAttributesPass"),
    "spirv-update-vce": ("to_spirv.vce", SPIRV_MODULE, "SPIRVUpdateVCEPass"),
    "spirv-attach-target": ("to_spirv.attach_target", ANY, "GpuSPIRVAttachTarget"),
    "test-spirv-entry-point-abi": ("to_spirv.entry_point", GPU_MODULE, "TestSpirvEntryPointABIPass"),
    "convert-gpu-launch-to-vulkan-launch": ("to_spirv.vulkan", MODULE, "ConvertGpuLaunchFuncToVulkanLaunchFunc"),
    "launch-func-to-vulkan": ("to_spirv.vulkan", MODULE, "ConvertVulkanLaunchFuncToVulkanCallsPass"),
    "lower-host-to-llvm": ("to_spirv.host", MODULE, "LowerHostCodeToLLVMPass"),
    "upgrade-legacy-syntax": ("upgrade_legacy", MODULE, "UpgradeLegacySyntax"),
}

_BOOLEANS = {"": True, "true": True, "1": True, "false": False, "0": False}


def _without_none(annotation: Any) -> Any:
    """`int` for `int | None`."""
    is_union = get_origin(annotation) in (Union, UnionType)
    return next(each for each in get_args(annotation) if each is not type(None)) if is_union else annotation


class Option:
    """A keyword parameter annotated `bool`, `int`, `str`, `Literal[...]` or a `Sequence` of those."""

    def __init__(self, parameter: str, annotation: Any, default: Any) -> None:
        self.parameter = parameter
        self.name = parameter.strip("_").replace("_", "-")
        self.default = default
        annotation = _without_none(annotation)
        self.is_list = (get_origin(annotation) or annotation) in (Sequence, list, tuple)
        if self.is_list:
            annotation = next(iter(get_args(annotation)), str)
        self.choices = [str(each) for each in get_args(annotation)] if get_origin(annotation) is Literal else []
        self.type: str = annotation.__name__ if annotation in (bool, int, float) else "str"

    def read(self, text: str) -> Any:
        """One value; raises ValueError with what was expected."""
        if self.choices and text not in self.choices:
            raise ValueError(f"one of {', '.join(self.choices)}{did_you_mean(text, self.choices)}")
        try:
            if self.type == "bool":
                return _BOOLEANS[text.lower()]
            if self.type == "int":
                return int(text, 0)
            return float(text) if self.type == "float" else text
        except (KeyError, ValueError):
            raise ValueError({"bool": "true or false", "int": "an integer"}.get(self.type, "a number")) from None

    def spell(self, value: Any) -> str:
        if self.is_list:
            return "{" + ",".join(map(str, value)) + "}" if value else ""
        if value is None:
            text = ""
        elif self.type == "bool":
            text = str(value).lower()
        else:
            text = str(value)
        return "{" + text + "}" if re.search(r"[\s,(){}]", text) else text


class Pass:
    def __init__(
        self, name: str, load: Callable[[], Callable[..., None]], anchor: str, title: str, is_pipeline: bool = False
    ) -> None:
        self.name = name
        self.anchor = anchor
        self.title = title
        self.is_pipeline = is_pipeline  # it is nothing but its stages, which stand for it in dumps
        self._load = load

    @lazy
    def function(self) -> Callable[..., None]:
        return self._load()

    @property
    def summary(self) -> str:
        return " ".join((self.function.__doc__ or "").strip().split("\n\n")[0].split())

    @lazy
    def options(self) -> dict[str, Option]:
        defaults, written = self.function.__kwdefaults__ or {}, self.function.__annotations__
        # Only the options' annotations are evaluated: the op's may name what is imported for type checkers alone.
        options = SimpleNamespace(__annotations__={key: written[key] for key in defaults if key in written})
        annotations = get_type_hints(options, self.function.__globals__)
        found = [Option(key, annotations.get(key, type(value)), value) for key, value in defaults.items()]
        return {option.name: option for option in found}


def _builtin(name: str, module: str, anchor: str, title: str) -> Pass:
    def load() -> Any:
        return getattr(import_module(f"gpuopt.passes.{module}"), name.replace("-", "_"))

    return Pass(name, load, anchor, title, name.endswith("-pipeline"))


PASSES = {name: _builtin(name, *row) for name, row in _BUILTIN.items()}


def register_pass(function: Callable[..., None], name: str | None = None, anchor: str = ANY) -> Pass:
    """Add a pass. Its name is the function's, with dashes, unless one is given.

    A module may give a name again, as a notebook does when a cell is run twice.
    """
    name = name or function.__name__.replace("_", "-")
    if name in PASSES and PASSES[name].function.__module__ != function.__module__:
        raise ValueError(f"there is already a pass named '{name}'")
    PASSES[name] = Pass(name, lambda: function, anchor, name.title().replace("-", ""))
    return PASSES[name]


def has_pass(name: str) -> bool:
    return name in PASSES or (load_installed_plugins() and name in PASSES)


def find_pass(name: str) -> Pass:
    if not has_pass(name):
        from gpuopt.passes.absent import ABSENT, suggestion

        advice = f": it is {ABSENT[name]}" if name in ABSENT else suggestion(name, PASSES)
        raise CompileError(f"'{name}' does not refer to a registered pass or pass pipeline{advice}")
    return PASSES[name]
