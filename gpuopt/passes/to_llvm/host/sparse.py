"""Lowers the sparse ops to the runtime's wrappers of cuSPARSE, and of cuSPARSELt for 2:4 matrices."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TypeVar

from gpuopt.dialects import gpu, llvm
from gpuopt.dialects.gpu.attributes.enums import PRUNE_FLAG, TRANSPOSE_MODE
from gpuopt.ir import (
    ComplexType,
    Decline,
    MemRefType,
    Rules,
    Type,
    Value,
    bf16,
    element_of,
    f16,
    f32,
    f64,
    i8,
    i16,
    i32,
    i64,
    index,
)
from gpuopt.passes.to_llvm.descriptors import Descriptor, advance
from gpuopt.passes.to_llvm.host.memory import dense_type, start_of
from gpuopt.passes.to_llvm.host.runtime import HostLowering

rules = Rules()

# cuSPARSE's numbers for the types of values and of indices, and cuSPARSELt's for those to compute in.
_REAL_TYPES: dict[Type, int] = {f32: 0, f64: 1, f16: 2, i8: 3, i32: 10, bf16: 14, i16: 20}
_COMPLEX_TYPES = {f32: 4, f64: 5, f16: 6, i8: 7, i32: 11, bf16: 15, i16: 21}
_DATA_TYPES = _REAL_TYPES | {ComplexType(part): number for part, number in _COMPLEX_TYPES.items()}
_INDEX_TYPES: dict[Type, int] = {i16: 1, i32: 2}
_WIDE_INDEX = 3
_LT_COMPUTE_TYPES: dict[Type, int] = {f16: 0, i32: 1}
# The bytes of the handles that cuSPARSELt leaves to its caller.
_LT_DENSE_BYTES, _LT_SPARSE_BYTES = 11032, 44104


class _Call:
    """Gathers the arguments of the one runtime call that an op becomes."""

    def __init__(self, op: gpu.AsyncOp, new: gpu.AsyncOp, rw: HostLowering) -> None:
        self.op, self.rw = op, rw
        self.operands = new.operands[len(op.async_dependencies) :]
        self.originals = op.operands[len(op.async_dependencies) :]
        self.stream: Value | None = None

    def numbers(self, *numbers: int) -> list[Value]:
        return [self.rw.constant(number, i32) for number in numbers]

    def arguments(self) -> list[Value]:
        """The operands, with a pointer for each buffer."""
        rw, found = self.rw, []
        for value, old in zip(self.operands, self.originals, strict=True):
            if isinstance(old.type, MemRefType):
                type = dense_type(old, rw)
                if isinstance(old.op, gpu.Alloc):  # mlir-opt always takes this pointer, which is right here
                    value = rw.as_generic(Descriptor(rw, value).allocated())
                else:
                    value = start_of(type, value, rw)
            found.append(rw.as_size(value) if value.type is rw.types.index else value)
        return found

    def scratch(self, element: Type, count: int) -> Value:
        return self.rw.alloca(element, self.rw.index_constant(count), alignment=16)

    def slot(self, scratch: Value, position: int) -> Value:
        return advance(self.rw, scratch, llvm.ptr, self.rw.index_constant(position))

    def handle(self, size: int) -> Value:
        return self.rw(llvm.Bitcast(self.scratch(i8, size), llvm.ptr))

    def emit(self, name: str, args: Sequence[Value], result: Type | None = None) -> Sequence[Value]:
        with self.rw.queue(self.op) as self.stream:
            return self.rw.runtime(name, [*args, self.stream], result).results


_Sparse = TypeVar("_Sparse", bound=gpu.AsyncOp)


def _lowers(*kinds: type[gpu.AsyncOp]) -> Callable[[Callable[[_Sparse, _Call], Sequence[Value]]], None]:
    """Register a function that emits the call, and returns the op's results but for the token.

    Where a function names the call after the op's class, the two are spelled alike.
    """

    def register(build: Callable[[_Sparse, _Call], Sequence[Value]]) -> None:
        @rules.on(*kinds)
        def rule(op: _Sparse, new: _Sparse, rw: HostLowering) -> list[Value]:
            rw.require_queued(op)
            call = _Call(op, new, rw)
            # The library gives sizes in 64 bits, whatever the width of `index`.
            values = [
                rw.resize(value, rw.types.index) if old.type is index else value
                for value, old in zip(build(op, call), op.results, strict=False)
            ]
            return rw.outcome(op, call.stream, *values)

    return register


def _data_type(type: Type, numbers: dict[Type, int] = _DATA_TYPES) -> int:
    if (element := element_of(type)) not in numbers:
        raise Decline(f"the sparse library takes {', '.join(map(str, numbers))}, but not '{element}'")
    return numbers[element]


def _is_2to4(matrix: Value) -> bool:
    return isinstance(matrix.op, gpu.Create2To4SpMat)


def _modes(op: gpu.Product) -> list[int]:
    return [TRANSPOSE_MODE.numbers[mode] for mode in op.modes]


@_lowers(gpu.CreateDnTensor)
def _create_dense(op: gpu.CreateDnTensor, call: _Call) -> Sequence[Value]:
    if len(op.dims) not in (1, 2):
        raise Decline("the sparse library takes dense tensors of one or two dimensions")
    type, (data, *dims) = _data_type(op.memref.type), call.arguments()
    args = [*dims, data, *call.numbers(type)]
    if len(dims) == 2 and any(isinstance(user, gpu.SpMM) and _is_2to4(user.a) for user in op.dn_tensor.users):
        handle = call.handle(_LT_DENSE_BYTES)
        call.emit("CreateCuSparseLtDnMat", [handle, *args])
        return [handle]
    return call.emit("CreateDnMat" if len(dims) == 2 else "CreateDnVec", args, llvm.ptr)


@_lowers(gpu.DestroyDnTensor)
def _destroy_dense(op: gpu.DestroyDnTensor, call: _Call) -> Sequence[Value]:
    maker = op.dn_tensor.op
    if not isinstance(maker, gpu.CreateDnTensor):
        raise Decline("its tensor must come straight from a 'gpu.create_dn_tensor'")
    is_lt = isinstance(call.operands[0].op, llvm.Bitcast)  # made by `_Call.handle`
    if is_lt:
        name = "DestroyCuSparseLtDnMat"
    elif len(maker.dims) == 2:
        name = "DestroyDnMat"
    else:
        name = "DestroyDnVec"
    return call.emit(name, call.operands)


@_lowers(gpu.CreateCoo, gpu.CreateCooAoS, gpu.CreateCsr, gpu.CreateCsc, gpu.CreateBsr)
def _create_sparse(op: gpu.AsyncOp, call: _Call) -> Sequence[Value]:
    *indices, values = [each.type.element for each in call.originals if isinstance(each.type, MemRefType)]
    described = indices[1:] if isinstance(op, gpu.CreateCoo) else indices  # its rows and columns are alike
    types = [*[_INDEX_TYPES.get(type, _WIDE_INDEX) for type in described], _data_type(values)]
    return call.emit(op.__class__.__name__, call.arguments() + call.numbers(*types), llvm.ptr)


@_lowers(gpu.Create2To4SpMat)
def _create_2to4(op: gpu.Create2To4SpMat, call: _Call) -> Sequence[Value]:
    type = _data_type(op.memref.type)
    args, handle = call.arguments() + call.numbers(type), call.handle(_LT_SPARSE_BYTES)
    call.emit("CusparseLtCreate2To4SpMat", [handle, *args])
    return [handle]


@_lowers(gpu.DestroySpMat)
def _destroy_sparse(op: gpu.DestroySpMat, call: _Call) -> Sequence[Value]:
    return call.emit("DestroyCuSparseLtSpMat" if _is_2to4(op.spmat) else "DestroySpMat", call.operands)


@_lowers(gpu.SpGEMMCreateDescr, gpu.SpGEMMDestroyDescr, gpu.SetCsrPointers)
def _plain(op: gpu.AsyncOp, call: _Call) -> Sequence[Value]:
    result = llvm.ptr if isinstance(op, gpu.SpGEMMCreateDescr) else None
    return call.emit(op.__class__.__name__, call.arguments(), result)


@_lowers(gpu.SpMatGetSize)
def _get_size(op: gpu.SpMatGetSize, call: _Call) -> Sequence[Value]:
    scratch = call.scratch(i64, 3)
    slots = [call.slot(scratch, position) for position in range(3)]
    call.emit("SpMatGetSize", call.operands + slots)
    return [call.rw(llvm.Load(slot, i64)) for slot in slots]


@_lowers(gpu.SpMVBufferSize, gpu.SpMV, gpu.SpMMBufferSize, gpu.SpMM, gpu.SDDMMBufferSize, gpu.SDDMM)
def _product(op: gpu.Product, call: _Call) -> Sequence[Value]:
    is_query = any(result is not op.token for result in op.results)
    if isinstance(op, (gpu.SpMMBufferSize, gpu.SpMM)):
        count = len(op.buffers if isinstance(op, gpu.SpMM) else op.buffer_szs)
        wanted = 3 if _is_2to4(op.a) else 1
        if count != wanted:
            raise Decline(f"this kind of matrix needs {wanted} work buffers, not {count}")
        if _is_2to4(op.a):
            return _query_2to4(op, call) if is_query else _multiply_2to4(op, call)
    if isinstance(op, gpu.SDDMM):
        type, *modes = call.numbers(_data_type(op.compute_type), *_modes(op))
    else:
        *modes, type = call.numbers(*_modes(op), _data_type(op.compute_type))
    a, b, c, *buffer = call.arguments()
    return call.emit(op.__class__.__name__, [*modes, a, b, c, type, *buffer], i64 if is_query else None)


def _query_2to4(op: gpu.SpMMBufferSize | gpu.SpMM, call: _Call) -> Sequence[Value]:
    assert isinstance(op.a.op, gpu.Create2To4SpMat)
    pruning = PRUNE_FLAG.numbers[op.a.op.prune_flag]
    *modes, flag, type = call.numbers(*_modes(op), pruning, _data_type(op.compute_type, _LT_COMPUTE_TYPES))
    sizes = call.scratch(llvm.ptr, 3)
    call.emit("CuSparseLtSpMMBufferSize", [sizes, *modes, *call.operands, type, flag])
    return [call.rw(llvm.Load(slot, i64)) for slot in (sizes, call.slot(sizes, 1), call.slot(sizes, 2))]


def _multiply_2to4(op: gpu.SpMMBufferSize | gpu.SpMM, call: _Call) -> Sequence[Value]:
    call.numbers(*_modes(op), _data_type(op.compute_type))  # mlir-opt leaves these unused too
    return call.emit("CuSparseLtSpMM", call.arguments())


@_lowers(gpu.SpGEMMWorkEstimationOrCompute, gpu.SpGEMMCopy)
def _sparse_product(op: gpu.SpGEMMWorkEstimationOrCompute | gpu.SpGEMMCopy, call: _Call) -> Sequence[Value]:
    type, *modes = call.numbers(_data_type(op.compute_type), *_modes(op))
    descriptor, a, b, c, *buffer = call.arguments()
    args = [descriptor, *modes, a, b, c, type, *buffer]
    if isinstance(op, gpu.SpGEMMCopy):
        return call.emit("SpGEMMCopy", args)
    return call.emit("SpGEMMCompute" if op.kind == "COMPUTE" else "SpGEMMWorkEstimation", args, i64)
