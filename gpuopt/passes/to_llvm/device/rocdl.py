"""Lowers device code for AMD's GPUs."""

from __future__ import annotations

from collections.abc import Container, Sequence
from functools import cache, partial
from math import prod
from typing import Literal

from gpuopt.dialects import amdgpu, arith, cf, gpu, llvm, math, rocdl
from gpuopt.ir import (
    UNIT,
    Attribute,
    Decline,
    DenseArrayAttr,
    DictAttr,
    Op,
    Rewriter,
    Rules,
    StringAttr,
    Type,
    Value,
    f16,
    f32,
    f64,
    i1,
    i32,
)
from gpuopt.passes.to_llvm.device import assertions, buffers, functions, indices, printing, reductions
from gpuopt.passes.to_llvm.device.amd_chips import ADDRESS_SPACES, Chip, ChipLowering, address_space, read_chipset
from gpuopt.passes.to_llvm.device.expansions import bound_shuffles
from gpuopt.passes.to_llvm.device.library import library_rules
from gpuopt.passes.to_llvm.device.lowering import (
    DeviceLowering,
    DeviceRules,
    device_target,
    request_c_interfaces,
    standard_dialects,
)
from gpuopt.passes.to_llvm.device.shuffles import source_lane, word_by_word
from gpuopt.passes.to_llvm.leftovers import has_dialect, kinds_in
from gpuopt.passes.to_llvm.types import Extension
from gpuopt.rewrite.greedy import apply_greedily

_BLOCK_SIZE = "rocdl.reqd_work_group_size"
_CONSTANT_SPACE = 4
_GROUP_SEGMENT_SIZE = 7  # its place in HSA's kernel dispatch packet, in words of 32 bits


def convert_gpu_to_rocdl(
    root: Op,
    *,
    chipset: str = "gfx000",
    index_bitwidth: int = 0,
    use_bare_ptr_memref_call_conv: bool = False,
    runtime: Literal["unknown", "HIP", "OpenCL"] = "unknown",
    allowed_dialects: Sequence[str] = (),
) -> None:
    """Lower the code in a `gpu.module` to the llvm and rocdl dialects.

        %0 = gpu.thread_id x
        // becomes
        %0 = rocdl.workitem.id.x : i32
        %1 = llvm.sext %0 : i32 to i64

    chipset: the GPU, such as gfx90a; from gfx10 on a subgroup has 32 lanes, not 64.
    index-bitwidth: the width of `index`; 0 takes it from the data layout.
    use-bare-ptr-memref-call-conv: pass each memref, whose shape must be static, as one pointer.
    runtime: the one that will run the code, which decides how `gpu.printf` prints.
    allowed-dialects: of the dialects other than gpu, lower only these.
    """
    dialects, chip = standard_dialects(allowed_dialects), read_chipset(chipset, root)
    lower_for_rocdl(root, dialects, index_bitwidth, use_bare_ptr_memref_call_conv, chip, runtime)


def lower_for_rocdl(
    module: Op, dialects: frozenset[str], index_bitwidth: int, bare: bool, chip: Chip, runtime: str
) -> None:
    if "llvm.data_layout" not in module.attrs:
        module.set_attr("llvm.data_layout", StringAttr(ROCDL.llvm_layout))
    request_c_interfaces(module)
    bound_shuffles(module)
    apply_greedily(module, _all_patterns(chip))
    extension = None
    if has_dialect(kinds_in(module), "amdgpu"):
        from gpuopt.passes.tensor_cores.amdgpu_to_rocdl import AMDGPU

        extension = AMDGPU
    rules = all_rules(dialects, runtime, extension)
    lowering = ROCDL(module, rules, device_target("rocdl"), index_bitwidth, bare, extension)
    lowering.chip, lowering.subgroup_size = chip, chip.subgroup_size
    lowering.lower(module)
    for op in module.regions[0].entry.ops:
        # Without this, LLVM's default range of sizes would contradict the known one.
        if isinstance(op, llvm.Func) and isinstance(sizes := op.get_attr(_BLOCK_SIZE), DenseArrayAttr):
            op.set_attr("rocdl.flat_work_group_size", StringAttr(f"{prod(sizes.values)},{prod(sizes.values)}"))


def _lanes_below(count: int) -> tuple[DictAttr]:
    return (DictAttr.of({"llvm.noundef": UNIT, "llvm.range": llvm.ConstantRangeAttr(32, 0, count)}),)


class ROCDL(DeviceLowering, ChipLowering):
    pass_name = "convert-gpu-to-rocdl"
    address_spaces = ADDRESS_SPACES
    llvm_layout = (
        "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48"
        "-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
        "-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
    )
    kernel_attribute = "rocdl.kernel"
    dynamic_memory_alignment = None
    size_attributes = {"known_block_size": _BLOCK_SIZE}
    registers = {
        gpu.ThreadId: (rocdl.ThreadIdX, rocdl.ThreadIdY, rocdl.ThreadIdZ),
        gpu.BlockDim: (rocdl.BlockDimX, rocdl.BlockDimY, rocdl.BlockDimZ),
        gpu.BlockId: (rocdl.BlockIdX, rocdl.BlockIdY, rocdl.BlockIdZ),
        gpu.GridDim: (rocdl.GridDimX, rocdl.GridDimY, rocdl.GridDimZ),
    }

    @classmethod
    def address_space(cls, space: Attribute) -> int | None:
        return address_space(space)

    def lane_id(self) -> Value:
        """The number of lanes below this one."""
        zero, all_lanes = self.i32(0), self.i32(-1)
        low = self(rocdl.MbcntLo(all_lanes, zero, res_attrs=_lanes_below(32)))
        return self(rocdl.MbcntHi(all_lanes, low, res_attrs=_lanes_below(64)))

    def dynamic_memory_size(self, start: Value) -> Value:
        """The launch's packet has the size of all shared memory, of which the dynamic part is the end."""
        packet = self(llvm.CallIntrinsic("llvm.amdgcn.dispatch.ptr", (), llvm.PointerType(_CONSTANT_SPACE)))
        total = self(llvm.Load(self(llvm.gep(packet, (_GROUP_SEGMENT_SIZE,), i32)), i32))
        return self(llvm.Sub(total, self(llvm.PtrToInt(start, i32))))


_rules = Rules()
_rules.add(gpu.Barrier, lambda op, new, rw: rocdl.Barrier())
_rules.add(gpu.LaneId, lambda op, new, rw: rw.resize(rw.lane_id(), rw.types.index))


def _needs_runtime(op: Op, new: Op, rw: ROCDL) -> None:
    raise Decline("gpu.printf needs the option runtime=HIP or runtime=OpenCL")


_PRINTF = {"HIP": printing.hip_printf, "OpenCL": printing.opencl_printf("printf", _CONSTANT_SPACE)}


@cache
def _all_patterns(chip: Chip) -> Rules:
    patterns = Rules() + reductions.patterns(chip.subgroup_size)
    patterns.add(gpu.Shuffle, partial(_as_exchange, offsets=range(32), by_swapping=False))
    if chip.can_swap_lanes:
        patterns.add(gpu.Shuffle, partial(_as_exchange, offsets=(16, 32), by_swapping=True), benefit=2)
    return patterns


@cache
def all_rules(dialects: frozenset[str], runtime: str, extension: Extension | None) -> Rules:
    rules = _rules + buffers.rules + functions.rules + functions.shared_memory_rules + indices.rules + reductions.rules
    if extension:
        rules += extension.rules
    if runtime in _PRINTF:
        rules += printing.rules
    rules.add(gpu.Printf, _PRINTF.get(runtime, _needs_runtime))
    rules.add(cf.Assert, assertions.print_and_trap(runtime in _PRINTF))
    return DeviceRules(rules + library_rules(_OCML, _ocml_function), dialects)


@_rules.on(gpu.SubgroupSize)
def subgroup_size(op: gpu.SubgroupSize, new: Op, rw: ROCDL) -> Value:
    bounds = indices.value_range(rw.subgroup_size, op.upper_bound, is_size=True)
    return rw.resize(rw(rocdl.WavefrontSize(i32, bounds)), rw.types.index)


@_rules.on(gpu.Shuffle)
def shuffle(op: gpu.Shuffle, new: gpu.Shuffle, rw: ROCDL) -> list[Value]:
    lane, valid = source_lane(rw, op, new)
    address = rw(llvm.Shl(lane, rw.i32(2)))
    return [word_by_word(rw, new.value, lambda word: rw(rocdl.DsBpermute(address, word))), valid]


def _as_exchange(op: gpu.Shuffle, rw: Rewriter, offsets: Container[int], by_swapping: bool) -> list[Value] | None:
    flipped = op.offset.const
    if op.mode != "xor" or op.width.const != 64 or flipped not in offsets:
        return None
    if by_swapping:
        exchange: Op = amdgpu.PermlaneSwap(op.value, row_length=flipped)
    else:
        exchange = amdgpu.SwizzleBitMode(op.value, and_mask=31, or_mask=0, xor_mask=flipped)
    return [rw(exchange), rw(arith.constant(True, i1))]


@_rules.on(gpu.SubgroupBroadcast)
def broadcast(op: gpu.SubgroupBroadcast, new: gpu.SubgroupBroadcast, rw: ROCDL) -> Op:
    return rocdl.Readlane(new.src, new.lane) if new.lane else rocdl.Readfirstlane(new.src)


@_rules.on(math.ClampF)
def clamp(op: math.ClampF, new: math.ClampF, rw: ROCDL) -> Op:
    if llvm.scalar_of(new.value.type) not in (f16, f32):
        raise Decline("")
    return rocdl.FMed3(new.value, new.min, new.max)


# `__ocml_`, this name, and the type.
_OCML: dict[type[Op], str] = {
    kind: kind.name.partition(".")[2]
    for kind in (
        *(math.Sin, math.Cos, math.Tan, math.Asin, math.Acos, math.Atan, math.Atan2),
        *(math.Sinh, math.Cosh, math.Tanh, math.Asinh, math.Acosh, math.Atanh),
        *(math.Exp, math.Exp2, math.ExpM1, math.Log, math.Log2, math.Log10, math.Log1p, math.Erf, math.Erfc),
        *(math.Rsqrt, math.Cbrt, math.Ceil, math.Floor),
    )
}
_OCML |= {math.PowF: "pow", math.FPowI: "pown", arith.RemF: "fmod"}


def _ocml_function(op: Op, type: Type) -> str | None:
    name = _OCML[op.__class__]
    has_intrinsic = type is f32 and name in ("exp", "log")
    return f"__ocml_{name}_{type}" if type in (f16, f32, f64) and not has_intrinsic else None
