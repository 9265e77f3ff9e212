"""Lowers `gpu.func` with its buffers, `gpu.return` and dynamic shared memory."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects import gpu, llvm, memref
from gpuopt.dialects.memref.shapes import is_all_static
from gpuopt.interfaces.functions import attrs_list
from gpuopt.ir import (
    NO_ATTRS,
    UNIT,
    Attribute,
    Decline,
    Diagnostic,
    DictAttr,
    IntegerAttr,
    MemRefType,
    Op,
    Rules,
    Type,
    Value,
    i8,
    i64,
    report,
)
from gpuopt.passes.to_llvm.addressing import byte_size, sizes_and_strides
from gpuopt.passes.to_llvm.bare_frees import align_freed_allocations
from gpuopt.passes.to_llvm.descriptors import Descriptor
from gpuopt.passes.to_llvm.device.lowering import DeviceLowering
from gpuopt.passes.to_llvm.func import lower_return
from gpuopt.passes.to_llvm.types import function_type

rules = Rules()
shared_memory_rules = Rules()
rules.add(gpu.Return, lower_return)

_IGNORE_SIZES = memref.View, memref.ReinterpretCast, memref.Load, memref.Store
_KNOWN_SIZES = "known_block_size", "known_grid_size", "known_cluster_size"
# The attributes of an argument that go to each parameter that it becomes, and those that go to its pointers.
_OF_ANY = frozenset(["llvm.returned", "llvm.noundef", "llvm.inreg"])
_POINTER_NAMES = "noalias nocapture nofree align readonly writeonly readnone nonnull workgroup_attribution"
_OF_POINTERS = _OF_ANY.union(
    ["llvm." + name for name in _POINTER_NAMES.split()], ["llvm.dereferenceable", "llvm.dereferenceable_or_null"]
)


class _Buffer:
    """A workgroup or private attribution."""

    def __init__(self, rw: DeviceLowering, arg: Value, kind: str, attrs: DictAttr) -> None:
        type = arg.type
        if not isinstance(type, MemRefType) or not is_all_static(type):
            cure = "; gpu.dynamic_shared_memory gives one whose size the launch sets" if kind == "workgroup" else ""
            raise Decline(f"a {kind} buffer needs a static shape and layout, which '{type}' lacks{cure}")
        assert type.strides_and_offset
        strides, offset = type.strides_and_offset
        reach = [(size - 1) * stride for size, stride in zip(type.shape, strides, strict=True)]
        first = offset + sum([each for each in reach if each < 0])
        if type.size and first < 0:
            raise Decline(f"the layout of the {kind} buffer '{type}' reaches before its start")
        self.arg, self.type, self.struct = arg, type, rw.types(type)
        self.element = rw.types(type.element)
        last = offset + sum([each for each in reach if each > 0])
        self.length = last + 1 if type.size else 0
        alignment = attrs.get("llvm.align")
        self.alignment = alignment.value if isinstance(alignment, IntegerAttr) and alignment.value else None

    def place_at(self, rw: DeviceLowering, memory: Value) -> None:
        memory = rw.in_address_space(memory, rw.types.address_space(self.type))
        rw.replace_value(self.arg, Descriptor.of_static_shape(rw, self.struct, self.type, memory).value)

    @property
    def parameter_attrs(self) -> DictAttr:
        contents = llvm.WorkgroupAttributionAttr(IntegerAttr(self.length), self.element)
        return DictAttr.of({"llvm.noalias": UNIT, "llvm.workgroup_attribution": contents})


def _buffers(rw: DeviceLowering, args: Sequence[Value], kind: str, attrs: Sequence[DictAttr] | None) -> list[_Buffer]:
    padded = [*(attrs or ()), *[NO_ATTRS] * len(args)]
    return [_Buffer(rw, arg, kind, each) for arg, each in zip(args, padded, strict=False)]


def _function_attrs(op: gpu.Func, rw: DeviceLowering) -> dict[str, Attribute | None]:
    attrs: dict[str, Attribute | None] = {**op.discardable_attrs, "workgroup_attributions": None}
    attrs["res_attrs"] = op.get_attr("res_attrs") if len(op.function_type.results) == 1 else None
    for key in _KNOWN_SIZES:
        if sizes := op.get_attr(key):
            attrs["gpu." + key] = sizes
            if op.is_kernel and key in rw.size_attributes:
                attrs[rw.size_attributes[key]] = sizes
    if op.is_kernel and rw.kernel_attribute:
        attrs[rw.kernel_attribute] = UNIT
    return attrs


def _parameter_attrs(op: gpu.Func, groups: Sequence[Sequence[Type]]) -> list[DictAttr]:
    if not op.arg_attrs:
        return [NO_ATTRS] * sum(map(len, groups))
    found = []
    for attrs, group in zip(op.arg_attrs, groups, strict=True):
        if len(group) > 1 and "llvm.noalias" in attrs:
            # Both pointers of a descriptor may well be the same.
            report(Diagnostic("warning", op.loc, "Cannot copy noalias with non-bare pointers.\n"))
            attrs = attrs.updated({"llvm.noalias": None})
        for type in group:
            kept = _OF_POINTERS if isinstance(type, llvm.PointerType) else _OF_ANY
            found.append(DictAttr.of({name: attr for name, attr in attrs.items if name in kept}))
    return found


def _workgroup_global(op: gpu.Func, number: int, buffer: _Buffer, rw: DeviceLowering) -> llvm.Global:
    name = rw.fresh_name(f"__wg_{op.sym_name}_{number}")
    type = llvm.ArrayType(buffer.length, buffer.element)
    space = rw.address_spaces["workgroup"]
    return rw.insert(llvm.Global(name, type, "internal", alignment=buffer.alignment, addr_space=space))


@rules.on(gpu.Func)
def function(op: gpu.Func, new: gpu.Func, rw: DeviceLowering) -> None:
    workgroup = _buffers(rw, op.workgroup_attributions, "workgroup", op.workgroup_attrib_attrs)
    private = _buffers(rw, op.private_attributions, "private", op.private_attrib_attrs)
    type, groups = rw.types.signature(op.function_type)
    align_freed_allocations(op, rw)
    passed = workgroup if rw.workgroup_buffers_are_arguments else []
    pointers = [llvm.PointerType(rw.address_spaces["workgroup"])] * len(passed)
    arg_attrs = _parameter_attrs(op, groups) + [buffer.parameter_attrs for buffer in passed]
    arrays = [] if passed else [_workgroup_global(op, number, each, rw) for number, each in enumerate(workgroup)]

    type = function_type([*type.inputs, *pointers], type.result)
    lowered = llvm.Func(op.sym_name, type, cconv=rw.kernel_convention if op.is_kernel else rw.function_convention)
    rw.insert(lowered.set_attrs(_function_attrs(op, rw) | {"arg_attrs": attrs_list(arg_attrs)}))
    lowered.body.take_blocks(op.body)
    entry = lowered.body.entry
    rw.retype_block(entry, groups + [() for _ in workgroup + private])  # a buffer is no parameter

    with rw.excursion():
        rw.move_to_start(entry)
        for buffer, pointer in zip(passed, pointers, strict=True):
            buffer.place_at(rw, entry.add_arg(pointer, buffer.arg.loc))
        for buffer, array in zip(workgroup, arrays, strict=False):
            buffer.place_at(rw, rw.first_element(array))
        for buffer in private:
            length, space = rw.constant(buffer.length, i64), rw.address_spaces["private"]
            buffer.place_at(rw, rw.alloca(buffer.element, length, buffer.alignment, space))
    rw.erase(op)


@shared_memory_rules.on(gpu.DynamicSharedMemory)
def dynamic_shared_memory(op: gpu.DynamicSharedMemory, new: Op, rw: DeviceLowering) -> Value:
    """The memory starts at a global of no size. Its own size is fetched if anything may ask for it."""
    assert isinstance(op.out.type, MemRefType)
    type = op.out.type.replace(shape=(0,))
    struct, space = rw.types(type), rw.types.address_space(type)
    wanted = llvm.Global("", llvm.ArrayType(0, i8), "internal", alignment=rw.dynamic_memory_alignment, addr_space=space)
    start = rw(llvm.gep(rw(llvm.address_of(rw.shared_global("__dynamic_shmem__", wanted))), (0,), i8))
    sizes, strides, count = sizes_and_strides(rw, type, ())
    byte_size(rw, i8, count)  # mlir-opt computes this, and does not use it
    if not all(isinstance(user, _IGNORE_SIZES) for user in op.out.users):
        sizes = [rw.resize(rw.dynamic_memory_size(start), rw.types.index, signed=False)]
    return Descriptor.of_buffer(rw, struct, start, start, sizes, strides).value
