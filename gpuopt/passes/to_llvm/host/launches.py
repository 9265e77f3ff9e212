"""Lowers launches and waits, and the async regions around them."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects import async_, gpu, llvm
from gpuopt.ir import Decline, MemRefType, Op, Rules, Type, UnrankedMemRefType, Value, element_of
from gpuopt.ir.builtin.types import IntegerType, bit_width
from gpuopt.ir.operation import types_of
from gpuopt.passes.to_llvm.calling import promote_operands
from gpuopt.passes.to_llvm.host.runtime import HostLowering

rules = Rules()


@rules.on(gpu.Wait)
def wait(op: gpu.Wait, new: gpu.Wait, rw: HostLowering) -> list[Value]:
    if op.async_token:
        return rw.outcome(op, rw.stream_after([rw.event_for(op, token) for token in op.operands]))
    for token in dict.fromkeys(op.operands):
        rw.synchronize(token, release=(op, token) not in rw.reused)
    return []


def _static_bytes(type: Type, rw: HostLowering) -> int:
    width = bit_width(element_of(type))
    if not isinstance(type, MemRefType) or not type.is_static or width is None or width % 8:
        raise Decline(f"intersperse-sizes-for-kernels needs static memrefs of whole bytes, but got '{type}'")
    return type.size * rw.types.layout.stride(type.element)


def _arguments(op: gpu.LaunchFunc, new: gpu.LaunchFunc, sizes: Sequence[int], rw: HostLowering) -> list[Value]:
    values = promote_operands(rw, op.kernel_operands, new.kernel_operands, rw.bare_kernel_pointers)
    if sizes:
        return [each for value, size in zip(values, sizes, strict=True) for each in (value, rw.index_constant(size))]
    kernel = op.find_kernel()
    if not isinstance(kernel, llvm.Func):
        return values
    parameters = kernel.function_type.inputs
    # OpenCL's kernels take their workgroup buffers as further parameters.
    buffers = [attrs for attrs in kernel.arg_attrs or () if "llvm.workgroup_attribution" in attrs]
    expected = len(parameters) - len(buffers)
    if len(values) != expected:
        error = op.error(f"passes {len(values)} values, but the lowered kernel takes {expected}")
        raise error.hint(op.loc, "the arguments must agree, and both sides or neither use bare pointers")
    if rw.thorough and types_of(values) != parameters:
        return [_as_parameter(value, type, rw) for value, type in zip(values, parameters, strict=False)]
    return values


def _as_parameter(value: Value, type: Type, rw: HostLowering) -> Value:
    """A kernel may have a narrower `index` than its host, and number its address spaces otherwise."""
    given, wanted = element_of(value.type), element_of(type)
    if isinstance(given, IntegerType) and isinstance(wanted, IntegerType) and given is not wanted:
        return rw.resize(value, type)
    if isinstance(value.type, llvm.PointerType) and isinstance(type, llvm.PointerType):
        return rw.in_address_space(value, type.address_space)
    return value


@rules.on(gpu.LaunchFunc)
def launch(op: gpu.LaunchFunc, new: gpu.LaunchFunc, rw: HostLowering) -> list[Value]:
    op.require_matching_kernel()
    types = types_of(op.kernel_operands)
    bare = rw.bare_kernel_pointers or rw.types.bare_pointers
    if bare and any([isinstance(type, UnrankedMemRefType) for type in types]):
        raise Decline("an unranked memref cannot be passed as a bare pointer")
    if rw.intersperse_sizes and not bare and any([isinstance(type, MemRefType) for type in types]):
        raise Decline("intersperse-sizes-for-kernels needs use-bare-pointers-for-kernels")
    byte_sizes = [_static_bytes(type, rw) for type in types] if rw.intersperse_sizes else []
    given = new.async_object
    if given and given.type is not llvm.ptr and (op.async_token or op.async_dependencies):
        raise Decline(f"its stream must be a pointer if it has tokens too, but is '{given.type}'")
    if given:
        stream: Value | None = rw.wait_on(given, [rw.event_for(op, each) for each in op.async_dependencies])
    else:
        stream = rw.stream_or_wait(op)
    sizes = new.grid_size + new.block_size + new.cluster_size
    arguments = _arguments(op, new, byte_sizes, rw)
    shared_size = new.dynamic_shared_memory_size
    rw.insert(gpu.LaunchFunc.build(op.kernel, sizes, arguments, shared_size=shared_size, stream=stream))
    if given and op.async_token:
        # Whoever waits for the token destroys its stream, so that cannot be the caller's.
        stream = rw.stream_after([rw.event_on(given)])
    return rw.outcome(op, stream)


@rules.on(gpu.SetDefaultDevice)
def set_default_device(op: Op, new: Op, rw: HostLowering) -> Op:
    return rw.runtime("SetDefaultDevice", new.operands)


@rules.on(async_.Execute)
def execute(op: async_.Execute, new: async_.Execute, rw: HostLowering) -> Op:
    payloads = [rw.types(value.type) for value in op.body_results]
    lowered = async_.Execute(new.dependencies, new.body_operands, op.token.type, payloads)
    rw.convert_region(op.body_region)
    lowered.body_region.take_blocks(op.body_region)
    return lowered.set_attrs(op.discardable_attrs)


@rules.on(async_.Await)
def await_(op: async_.Await, new: async_.Await, rw: HostLowering) -> Op:
    return async_.Await(new.awaited, rw.types(op.out.type) if op.out else None)


@rules.on(async_.Yield)
def yield_(op: async_.Yield, new: async_.Yield, rw: HostLowering) -> Op:
    """A stream does not outlive its region; an event stands for it outside."""
    is_token = [value.type is gpu.token for value in op.operands]
    values = [rw.event_on(value) if token else value for value, token in zip(new.operands, is_token, strict=True)]
    done = [each for each in op.operands if each.type is gpu.token and (op, each) not in rw.reused]
    for stream in dict.fromkeys(map(rw.converted, done)):
        rw.runtime("StreamDestroy", [stream])
    return async_.Yield(values)
