"""Lowers barriers, waits, and the ops that move values between lanes."""

from __future__ import annotations

from functools import cache

from gpuopt.dialects import amdgpu, llvm, rocdl
from gpuopt.dialects.amdgpu.attributes import MAY_CROSS
from gpuopt.dialects.llvm.attributes.aliasing import MMRATagAttr
from gpuopt.ir import ArrayAttr, Decline, IntegerAttr, IntegerType, Op, Rules, Value, VectorType, i32
from gpuopt.passes.tensor_cores.amdgpu_to_rocdl.instructions import instruction
from gpuopt.passes.to_llvm.device.amd_chips import GFX90A, GFX950, Chip, ChipLowering
from gpuopt.passes.to_llvm.device.shuffles import word_by_word

rules = Rules()
rules.add(amdgpu.SchedBarrier, lambda op, new, rw: rocdl.SchedBarrier(MAY_CROSS.to_number(op.opts)))

_WHOLE_WORKGROUP = -1  # the number of its barrier
# The control code of each permutation, to which its argument is added.
_DPP_CODES = {"quad_perm": 0, "row_shl": 0x100, "row_shr": 0x110, "row_ror": 0x120}
_DPP_CODES |= {"wave_shl": 0x130, "wave_rol": 0x134, "wave_shr": 0x138, "wave_ror": 0x13C}
_DPP_CODES |= {"row_mirror": 0x140, "row_half_mirror": 0x141, "row_bcast_15": 0x142, "row_bcast_31": 0x143}


@rules.on(amdgpu.LDSBarrier)
def shared_memory_barrier(op: Op, new: Op, rw: ChipLowering) -> Op:
    def fence(ordering: str) -> Op:
        only_shared = MMRATagAttr("amdgpu-synchronize-as", "local")
        return llvm.Fence(ordering, "workgroup").set_attrs({"llvm.mmra": only_shared})

    rw.insert(fence("release"))
    if rw.chip < GFX90A:  # for these, LLVM would wait for all memory before an `s_barrier` that it knows of
        code = ";;;WARNING: BREAKS DEBUG WATCHES\ns_barrier"
        rw.insert(llvm.InlineAsm(code, "", (), has_side_effects=True, asm_dialect="att"))
    elif rw.chip.generation < 12:
        rw.insert(rocdl.SBarrier())
    else:
        rw.insert(rocdl.BarrierSignal(_WHOLE_WORKGROUP))
        rw.insert(rocdl.BarrierWait(_WHOLE_WORKGROUP))
    return fence("acquire")


def _packed_limits(op: amdgpu.MemoryCounterWait, chip: Chip) -> int:
    """The argument of `s_waitcnt`. A limit that is not given, or is more than a counter holds, is the greatest."""

    def limit(most: int, *counts: int | None) -> int:
        given = [count % 2**32 for count in counts if count is not None]
        return min(sum(given), most) if given else most

    memory = limit(15 if chip.generation < 9 else 63, op.load, op.store)
    exports = limit(7, op.exp)
    shared = limit(15 if chip.generation < 10 else 63, op.ds)
    if chip.generation == 11:
        return memory << 10 | shared << 4 | exports
    return memory >> 4 << 14 | shared << 8 | exports << 4 | memory & 15


@rules.on(amdgpu.MemoryCounterWait)
def wait(op: amdgpu.MemoryCounterWait, new: Op, rw: ChipLowering) -> Op | tuple[()]:
    if rw.chip.generation < 12:
        if op.tensor is not None:
            raise op.error("unsupported chipset")
        return rocdl.SWaitcnt(_packed_limits(op, rw.chip))
    limits = {"ds": op.ds, "load": op.load, "store": op.store, "exp": op.exp, "tensor": op.tensor}
    for counter, limit in limits.items():
        if limit is not None:
            rw.insert(instruction(f"s.wait.{counter}cnt", (), None, limit))
    return ()


def _dpp_code(op: amdgpu.DPP) -> int:
    if isinstance(op.argument, ArrayAttr):
        lanes = [lane.value for lane in op.argument.items if isinstance(lane, IntegerAttr)]
        return _DPP_CODES[op.kind] + sum([lane << 2 * position for position, lane in enumerate(lanes)])
    return _DPP_CODES[op.kind] + (op.argument.value if isinstance(op.argument, IntegerAttr) else 0)


@rules.on(amdgpu.DPP)
def permute(op: amdgpu.DPP, new: amdgpu.DPP, rw: ChipLowering) -> Value:
    type = new.src.type
    bits = llvm.primitive_bits(type)
    if bits not in (1, 2, 4, 8, 16, 32, 64):
        raise Decline(f"it moves a word, two words or an even part of one, which '{op.src.type}' is not")

    def as_word(value: Value) -> Value:
        if bits >= 32:
            return value
        number = rw.bitcast(value, IntegerType(bits))
        parts = rw(llvm.Undef(VectorType((32 // bits,), number.type)))
        return rw.bitcast(rw(llvm.InsertElement(parts, number, rw.i32(0))), i32)

    source = as_word(new.src)
    moved = rw(rocdl.UpdateDPP(as_word(new.old), source, _dpp_code(op), op.row_mask, op.bank_mask, op.bound_ctrl))
    return moved if bits >= 32 else rw.bitcast(rw.resize(moved, IntegerType(bits)), type)


@rules.on(amdgpu.SwizzleBitMode)
def swizzle(op: amdgpu.SwizzleBitMode, new: amdgpu.SwizzleBitMode, rw: ChipLowering) -> Value:
    pattern = cache(lambda: rw.i32(op.and_mask | op.or_mask << 5 | op.xor_mask << 10))
    return word_by_word(rw, new.src, lambda word: rw(rocdl.DsSwizzle(word, pattern())))


@rules.on(amdgpu.PermlaneSwap)
def swap_rows(op: amdgpu.PermlaneSwap, new: amdgpu.PermlaneSwap, rw: ChipLowering) -> Value:
    if rw.chip < GFX950:
        raise op.error("permlane_swap is only supported on gfx950+")
    kind = rocdl.Permlane16Swap if op.row_length == 16 else rocdl.Permlane32Swap

    def swap(word: Value) -> Value:
        """Of the two results, one is the lane's own word."""
        both = rw(kind(word, word, op.fetch_inactive, op.bound_ctrl))
        first, second = rw.members(both, 2)
        return rw(llvm.Select(rw(llvm.ICmp("eq", first, word)), second, first))

    return word_by_word(rw, new.src, swap)
