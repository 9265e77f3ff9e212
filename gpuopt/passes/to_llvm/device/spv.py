"""Lowers device code for LLVM's SPIR-V back end, which knows a GPU by OpenCL's built-in functions."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

from gpuopt.dialects import cf, gpu, llvm
from gpuopt.ir import (
    TRUE,
    Attribute,
    Decline,
    ElementsAttr,
    IntegerAttr,
    Op,
    Rules,
    Type,
    Value,
    bf16,
    f16,
    f32,
    f64,
    i1,
    i8,
    i16,
    i32,
    i64,
)
from gpuopt.ir.builtin.types import MEMREFS
from gpuopt.passes.to_llvm.contributions import STANDARD_DIALECTS
from gpuopt.passes.to_llvm.device import assertions, functions, printing, reductions
from gpuopt.passes.to_llvm.device.lowering import DeviceLowering, DeviceRules, device_target
from gpuopt.passes.to_llvm.device.shuffles import movable, source_lane, word_by_word
from gpuopt.passes.to_llvm.lowering import LEGAL
from gpuopt.rewrite.conversion import Target
from gpuopt.rewrite.greedy import apply_greedily

_CONSTANT_SPACE = 2
_FENCE_LOCAL_AND_GLOBAL = 3
_BY_DIMENSION: dict[type[Op], str] = {
    gpu.ThreadId: "get_local_id",
    gpu.BlockDim: "get_local_size",
    gpu.BlockId: "get_group_id",
    gpu.GridDim: "get_num_groups",
    gpu.GlobalId: "get_global_id",
}
_OF_SUBGROUPS: dict[type[Op], str] = {
    gpu.LaneId: "get_sub_group_local_id",
    gpu.SubgroupId: "get_sub_group_id",
    gpu.SubgroupSize: "get_sub_group_size",
    gpu.NumSubgroups: "get_num_sub_groups",
}
_MANGLED: dict[Type, str] = {i8: "c", i16: "s", i32: "i", i64: "l", f16: "Dh", f32: "f", f64: "d"}


def convert_gpu_to_llvm_spv(root: Op, *, use_64bit_index: bool = False) -> None:
    """Lower the gpu ops in a `gpu.module`, and no others, to the llvm dialect and calls of OpenCL's built-ins.

        %0 = gpu.thread_id x
        // becomes
        %0 = llvm.mlir.constant(0 : i32) : i32
        %1 = llvm.call spir_funccc @_Z12get_local_idj(%0) : (i32) -> i32

    use-64bit-index: make `index` 64 bits wide, not 32.
    """
    _put_memrefs_in_global_memory(root)
    kinds: list[type[Op]] = [*_BY_DIMENSION, *_OF_SUBGROUPS, gpu.Func, gpu.Return, gpu.Barrier, gpu.Shuffle, gpu.Printf]
    target = Target(legal=LEGAL, illegal=[kind.name for kind in kinds])
    SPV(root, functions.rules + _rules, target, 64 if use_64bit_index else 32).lower(root)


def lower_all_for_spv(module: Op, index_bitwidth: int, bare_pointers: bool) -> None:
    """The other dialects too. Code that moves values between lanes gets subgroups of a known size."""
    _put_memrefs_in_global_memory(module)
    apply_greedily(module, reductions.patterns(SPV.subgroup_size))
    shuffles = bool(module.find(gpu.Shuffle))
    SPV(module, _complete_rules(), device_target("llvm"), index_bitwidth, bare_pointers).lower(module)
    if not shuffles:
        return
    for op in module.regions[0].entry.ops:
        if isinstance(op, llvm.Func) and gpu.KERNEL in op.attrs and op.intel_reqd_sub_group_size is None:
            op.intel_reqd_sub_group_size = SPV.subgroup_size


@cache
def _in_global_memory(attr: Attribute) -> Attribute:
    """An attribute or a type, with each memref of no memory space put in global memory."""
    if isinstance(attr, ElementsAttr):
        return attr
    if isinstance(attr, MEMREFS) and attr.space is None:
        attr = attr.replace(space=IntegerAttr(SPV.address_spaces["global"]))
    return attr.with_sub_elements(_in_global_memory)


def _put_memrefs_in_global_memory(module: Op) -> None:
    for op in module.walk():
        op.attrs = op.attrs.with_sub_elements(_in_global_memory)
        arguments = op.region_arguments
        for value in *op.results, *arguments:
            moved = _in_global_memory(value.type)
            assert isinstance(moved, Type)
            value.type = moved


class SPV(DeviceLowering):
    pass_name = "convert-gpu-to-llvm-spv"
    address_spaces = {"global": 1, "workgroup": 3, "private": 0}
    size_attributes = {"known_block_size": "reqd_work_group_size"}
    function_convention = "spir_funccc"
    kernel_convention = "spir_kernelcc"
    workgroup_buffers_are_arguments = True

    def builtin(self, name: str, codes: str, args: Sequence[Value], result: Type | None, **promises: object) -> Op:
        """Call a built-in by its C++ name, in which `codes` stand for the parameters' types.

        `promises` are fields that both the function and the call get.
        """
        name = f"_Z{len(name)}{name}{codes}"
        promises.update(cconv=self.function_convention, no_unwind=True, will_return=True)
        function = self.runtime_function(name, [arg.type for arg in args], result)
        call = self.insert(llvm.Call(name, args, result))
        for key, value in promises.items():
            setattr(call, key, value)
            if isinstance(function, llvm.Func):
                setattr(function, key, value)
        return call

    def lane_id(self) -> Value:
        return self.builtin(_OF_SUBGROUPS[gpu.LaneId], "", (), i32).result

    def shuffle(self, mode: str, value: Value, offset: Value) -> Value:
        name = "sub_group_shuffle" if mode == "idx" else f"sub_group_shuffle_{mode}"
        return self.builtin(name, _MANGLED[value.type] + "j", (value, offset), value.type, convergent=True).result


_rules = Rules()
_rules.add(gpu.Printf, printing.opencl_printf("_Z6printfPU3AS2Kcz", _CONSTANT_SPACE))


@cache
def _complete_rules() -> Rules:
    rules = _rules + functions.rules + functions.shared_memory_rules + reductions.rules
    rules.add(gpu.Shuffle, shuffle_by_lane)
    rules.add(gpu.SubgroupBroadcast, broadcast)
    rules.add(cf.Assert, assertions.print_and_trap(can_print=True))
    return DeviceRules(rules, STANDARD_DIALECTS)


@_rules.on(gpu.Barrier)
def barrier(op: gpu.Barrier, new: Op, rw: SPV) -> tuple[()]:
    rw.builtin("barrier", "j", (rw.i32(_FENCE_LOCAL_AND_GLOBAL),), None, convergent=True)
    return ()


@_rules.on(*_BY_DIMENSION)
def launch_query(op: gpu.DimensionIndex, new: Op, rw: SPV) -> Op:
    axis = rw.i32("xyz".index(op.dimension))
    return rw.builtin(_BY_DIMENSION[op.__class__], "j", (axis,), rw.types.index, memory_effects=llvm.NO_MEMORY_EFFECTS)


@_rules.on(*_OF_SUBGROUPS)
def subgroup_query(op: Op, new: Op, rw: SPV) -> Value:
    return rw.resize(rw.builtin(_OF_SUBGROUPS[op.__class__], "", (), i32).result, rw.types.index, signed=False)


@_rules.on(gpu.Shuffle)
def shuffle_whole_subgroup(op: gpu.Shuffle, new: gpu.Shuffle, rw: SPV) -> list[Value]:
    size = rw.function.intel_reqd_sub_group_size if isinstance(rw.function, llvm.Func) else None
    if size is None or op.width.const != size:
        raise Decline(
            "its width must be a constant equal to the function's 'intel_reqd_sub_group_size'; "
            "-convert-gpu-to-llvm=target=spv lowers any shuffle"
        )
    value, type = new.value, new.value.type
    if type is bf16:
        value = rw(llvm.Bitcast(rw.shuffle(op.mode, rw(llvm.Bitcast(value, i16)), new.offset), bf16))
    elif type is i1:
        value = rw(llvm.Trunc(rw.shuffle(op.mode, rw(llvm.ZExt(value, i8)), new.offset), i1))
    elif type in _MANGLED:
        value = rw.shuffle(op.mode, value, new.offset)
    else:
        value = word_by_word(rw, value, lambda word: rw.shuffle(op.mode, word, new.offset))
    return [value, rw(llvm.Constant(TRUE, i1))]


def shuffle_by_lane(op: gpu.Shuffle, new: gpu.Shuffle, rw: SPV) -> list[Value]:
    lane, valid = source_lane(rw, op, new)
    return [word_by_word(rw, new.value, lambda word: rw.shuffle("idx", word, lane)), valid]


def broadcast(op: gpu.SubgroupBroadcast, new: gpu.SubgroupBroadcast, rw: SPV) -> Value:
    def move(word: Value) -> Value:
        if new.lane:
            return rw.shuffle("idx", word, new.lane)
        return rw.builtin("sub_group_broadcast_first", "i", (word,), i32, convergent=True).result

    return word_by_word(rw, movable(new.src), move)
