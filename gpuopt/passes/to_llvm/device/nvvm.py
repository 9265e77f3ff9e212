"""Lowers device code for NVIDIA's GPUs."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

from gpuopt.dialects import arith, cf, gpu, llvm, math, nvvm
from gpuopt.dialects.nvvm.alignment import AlignedAccess
from gpuopt.dialects.nvvm.ops.registers import DynamicSmemSize
from gpuopt.ir import Decline, Op, Rules, Type, Value, VectorType, bf16, f16, f32, f64, i1, i32
from gpuopt.ir.builtin.data_layout import DataLayout
from gpuopt.passes.to_llvm.device import assertions, buffers, functions, indices, printing, reductions, wmma
from gpuopt.passes.to_llvm.device.expansions import bound_shuffles
from gpuopt.passes.to_llvm.device.library import is_approximate, library_rules, scalarize
from gpuopt.passes.to_llvm.device.lowering import (
    NVIDIA_SPACES,
    DeviceLowering,
    DeviceRules,
    device_target,
    request_c_interfaces,
    standard_dialects,
)
from gpuopt.passes.to_llvm.device.shuffles import movable, word_by_word
from gpuopt.passes.to_llvm.leftovers import has_dialect, kinds_in
from gpuopt.passes.to_llvm.types import Extension
from gpuopt.rewrite.greedy import apply_greedily


def convert_gpu_to_nvvm(
    root: Op,
    *,
    index_bitwidth: int = 0,
    has_redux: bool = False,
    use_bare_ptr_memref_call_conv: bool = False,
    allow_pattern_rollback: bool = True,
    allowed_dialects: Sequence[str] = (),
) -> None:
    """Lower the code in a `gpu.module` to the llvm and nvvm dialects.

        %0 = gpu.thread_id x
        // becomes
        %0 = nvvm.read.ptx.sreg.tid.x : i32
        %1 = llvm.sext %0 : i32 to i64

    index-bitwidth: the width of `index`; 0 takes it from the data layout.
    has-redux: reduce 32-bit integers over a subgroup with `redux.sync` (sm_80 and later), not with shuffles.
    use-bare-ptr-memref-call-conv: pass each memref, whose shape must be static, as one pointer.
    allow-pattern-rollback: has no effect.
    allowed-dialects: of the dialects other than gpu, lower only these.
    """
    # mlir-opt leaves the math that libdevice lacks.
    dialects = standard_dialects(allowed_dialects) - {"math"}
    lower_for_nvvm(root, dialects, index_bitwidth, use_bare_ptr_memref_call_conv, has_redux)


def lower_for_nvvm(
    module: Op,
    dialects: frozenset[str],
    index_bitwidth: int,
    bare: bool,
    has_redux: bool,
    extension: Extension | None = None,
) -> None:
    request_c_interfaces(module)
    kinds = kinds_in(module)
    if gpu.Shuffle in kinds:
        bound_shuffles(module)
    apply_greedily(module, _all_patterns(has_redux, has_dialect(kinds, "vector")))
    NVVM(module, all_rules(dialects, extension), device_target("nvvm"), index_bitwidth, bare, extension).lower(module)
    align_arrays(module)


def align_arrays(module: Op) -> None:
    """Align each array that has room for an aligned access, in an address space to which that may go."""
    if not (accesses := module.find(AlignedAccess)):
        return
    casts = {(cast.result.type, cast.arg.type) for cast in module.find(llvm.AddrSpaceCast)}
    needs = {(op.operands[0].type, op.alignment, op.least_size) for op in accesses}
    needs |= {
        (source, alignment, size) for pointer, alignment, size in needs for target, source in casts if target is pointer
    }
    for array in module.find(llvm.Global):
        for pointer, alignment, least_size in needs:
            if pointer is llvm.PointerType(array.addr_space) and isinstance(array.global_type, llvm.ArrayType):
                size = DataLayout().size(array.global_type)
                if size >= least_size or not size:  # dynamic shared memory has no size
                    array.alignment = max(array.alignment or 0, alignment)


class NVVM(DeviceLowering):
    pass_name = "convert-gpu-to-nvvm"
    address_spaces = NVIDIA_SPACES
    kernel_attribute = "nvvm.kernel"
    size_attributes = {"known_block_size": "nvvm.maxntid", "known_cluster_size": "nvvm.cluster_dim"}
    registers = {
        gpu.ThreadId: (nvvm.ThreadIdX, nvvm.ThreadIdY, nvvm.ThreadIdZ),
        gpu.BlockDim: (nvvm.BlockDimX, nvvm.BlockDimY, nvvm.BlockDimZ),
        gpu.BlockId: (nvvm.BlockIdX, nvvm.BlockIdY, nvvm.BlockIdZ),
        gpu.GridDim: (nvvm.GridDimX, nvvm.GridDimY, nvvm.GridDimZ),
        gpu.ClusterId: (nvvm.ClusterIdX, nvvm.ClusterIdY, nvvm.ClusterIdZ),
        gpu.ClusterDim: (nvvm.ClusterDimX, nvvm.ClusterDimY, nvvm.ClusterDimZ),
        gpu.ClusterBlockId: (nvvm.BlockInClusterIdX, nvvm.BlockInClusterIdY, nvvm.BlockInClusterIdZ),
        gpu.ClusterDimBlocks: (nvvm.ClusterDimBlocksX, nvvm.ClusterDimBlocksY, nvvm.ClusterDimBlocksZ),
    }
    types_class = wmma.MatrixTypes

    def dynamic_memory_size(self, start: Value) -> Value:
        return self(DynamicSmemSize(i32))


_rules = Rules()
_rules.add(gpu.Printf, printing.vprintf)
_rules.add(cf.Assert, assertions.call_assertfail)
_rules.add(gpu.Barrier, lambda op, new, rw: nvvm.Barrier0())
_rules.add(gpu.SubgroupSize, lambda op, new, rw: rw.index_constant(rw.subgroup_size))


@cache
def _all_patterns(has_redux: bool, with_vectors: bool) -> Rules:
    patterns = reductions.patterns(NVVM.subgroup_size, _fits_redux if has_redux else None)
    if with_vectors:
        from gpuopt.passes.to_llvm.vector import from_elements_patterns

        patterns += from_elements_patterns
    return patterns


@cache
def all_rules(dialects: frozenset[str], extension: Extension | None) -> Rules:
    shared = buffers.rules + functions.rules + functions.shared_memory_rules + indices.rules + reductions.rules
    shared += printing.rules + (extension.rules if extension else Rules())
    return DeviceRules(_rules + shared + wmma.rules + library_rules(_LIBDEVICE, _libdevice_function), dialects)


@_rules.on(gpu.LaneId)
def lane_id(op: gpu.LaneId, new: Op, rw: NVVM) -> Value:
    bounds = indices.value_range(0, op.upper_bound or rw.subgroup_size, is_size=False)
    return rw.resize(rw(nvvm.LaneId(i32, bounds)), rw.types.index)


@_rules.on(gpu.Shuffle)
def shuffle(op: gpu.Shuffle, new: gpu.Shuffle, rw: NVVM) -> list[Value]:
    one, all_lanes, size = rw.i32(1), rw.i32(-1), rw.i32(rw.subgroup_size)
    idle = rw(llvm.Sub(size, new.width))
    members = rw(llvm.LShr(all_lanes, idle))
    if op.mode != "up":
        clamp = rw(llvm.Sub(new.width, one))  # the last lane that may be read
    else:  # the first such lane; mlir-opt takes the number of idle ones, which is right if there are none
        clamp = idle if op.width.const == rw.subgroup_size else rw.i32(0)
    kind, tells, valid = "bfly" if op.mode == "xor" else op.mode, op.valid.is_used, op.valid

    def move(word: Value) -> Value:
        nonlocal valid
        type = llvm.StructType((word.type, i1)) if tells else word.type
        moved = rw(nvvm.Shfl(kind, members, word, new.offset, clamp, type, tells))
        if tells:
            moved, valid = rw(llvm.ExtractValue(moved, (0,))), rw(llvm.ExtractValue(moved, (1,)))
        return moved

    value = move(new.value) if new.value.type in (i32, f32) else word_by_word(rw, new.value, move)
    return [value, valid if tells else value]  # what stands for an unused result is never seen


@_rules.on(gpu.SubgroupBroadcast)
def broadcast(op: gpu.SubgroupBroadcast, new: gpu.SubgroupBroadcast, rw: NVVM) -> Value:
    value = movable(new.src)
    active = rw(llvm.CallIntrinsic("llvm.nvvm.activemask", (), i32))
    lane = new.lane or rw(llvm.CountTrailingZeros(active, True))
    clamp = rw.i32(rw.subgroup_size - 1)
    return word_by_word(rw, value, lambda word: rw(nvvm.Shfl("idx", active, word, lane, clamp, i32)))


_REDUX = {"add": "add", "minsi": "min", "maxsi": "max", "minui": "umin", "maxui": "umax"}
_REDUX |= {"and": "and", "or": "or", "xor": "xor"}


def _fits_redux(op: gpu.SubgroupReduce) -> bool:
    return op.uniform and op.cluster_size is None and op.value.type is i32 and op.op in _REDUX


@_rules.on(gpu.SubgroupReduce)
def redux(op: gpu.SubgroupReduce, new: gpu.SubgroupReduce, rw: NVVM) -> Op:
    if not _fits_redux(op):
        raise Decline("")
    return nvvm.Redux(_REDUX[op.op], new.value, rw.i32(-1))


# For f64, `__nv_` and this name; for f32, with an `f` after it.
_LIBDEVICE: dict[type[Op], str] = {
    kind: kind.name.partition(".")[2]
    for kind in (
        *(math.Sin, math.Cos, math.Tan, math.Asin, math.Acos, math.Atan, math.Atan2),
        *(math.Sinh, math.Cosh, math.Tanh, math.Asinh, math.Acosh, math.Atanh),
        *(math.Exp, math.Exp2, math.ExpM1, math.Log, math.Log2, math.Log10, math.Log1p, math.Erf, math.Erfc),
        *(math.Sqrt, math.Rsqrt, math.Cbrt, math.Ceil, math.Floor, math.Round, math.CopySign, math.Fma),
        *(math.IsInf, math.IsNaN, math.IsFinite),
    )
}
_LIBDEVICE |= {math.AbsF: "fabs", math.AbsI: "abs", math.PowF: "pow", math.FPowI: "powi", math.RoundEven: "rint"}
_LIBDEVICE |= {arith.RemF: "fmod", arith.MaxNumF: "fmax", arith.MinNumF: "fmin"}
_HAS_FAST_FORM = frozenset(["sin", "cos", "tan", "exp", "log", "log2", "log10", "pow", "sincos"])


def _libdevice_function(op: Op, type: Type) -> str | None:
    name = _LIBDEVICE.get(op.__class__, "sincos")
    if name == "abs":
        return "__nv_abs" if type is i32 else None
    if type is f64:
        return f"__nv_{name}d" if name.startswith("is") else f"__nv_{name}"
    if type is not f32:
        return None
    if name in _HAS_FAST_FORM and is_approximate(op):
        return f"__nv_fast_{name}f"
    return "__nv_finitef" if name == "isfinite" else f"__nv_{name}f"


@_rules.on(math.Sincos)
def sincos(op: math.Sincos, new: math.Sincos, rw: NVVM) -> Value | list[Value]:
    """libdevice stores the two results."""
    type, function = op.operand.type, rw.function
    if isinstance(type, VectorType):
        return scalarize(op, new, rw)
    called = f32 if type in (f16, bf16) else type
    name = _libdevice_function(op, called)
    if name is None or function is None:
        raise Decline(f"the GPU's math library lacks it for '{type}'" if function else "it is not in a function")
    angle = new.operand if called is type else rw(llvm.FPExt(new.operand, called))
    with rw.excursion():
        one = rw.move_to_start(function.body.entry).i32(1)
        slots = [rw.alloca(called, one) for _ in op.results]
    rw.runtime_function(name, (called, llvm.ptr, llvm.ptr), None, before=function)
    rw.insert(llvm.Call(name, (angle, *slots)))
    values = [rw(llvm.Load(slot, called)) for slot in slots]
    return values if called is type else [rw(llvm.FPTrunc(value, type)) for value in values]
