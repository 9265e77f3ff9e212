"""Accesses through buffer descriptors, loads that go straight to shared memory, and transposing loads."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects import llvm
from gpuopt.dialects.llvm.attributes.facts import ALIAS_SCOPES, TBAA_TAGS
from gpuopt.dialects.rocdl.intrinsics import Intrinsic, family
from gpuopt.ir import (
    PURE,
    READ,
    WRITE,
    Attribute,
    Directive,
    Result,
    Value,
    VectorType,
    i16,
    i32,
    i64,
    operand,
    prop,
    result,
)
from gpuopt.ir.constraints import vector_of_length
from gpuopt.ir.declare.attributes import without_name
from gpuopt.ir.properties import I32

_FLAT, _GLOBAL, _SHARED, _RESOURCE = map(llvm.pointer_in, (0, 1, 3, 8))
_BARE = without_name(llvm.PointerType)
_SAME = "all of {res, src, cmp} have same type"


class Access(Intrinsic):
    """An access to memory, with the metadata that says what it may alias."""

    alias_scopes: Sequence[Attribute] | None = prop(ALIAS_SCOPES, optional=True)
    noalias_scopes: Sequence[Attribute] | None = prop(ALIAS_SCOPES, optional=True)
    tbaa: Sequence[Attribute] | None = prop(TBAA_TAGS, optional=True)


class MakeBufferRsrc(Intrinsic, name="rocdl.make.buffer.rsrc", traits=PURE):
    """The descriptor of a buffer."""

    base: Value = operand(llvm.POINTER)
    stride: Value = operand(i16)
    num_records: Value = operand(i64)
    flags: Value = operand(i32)
    out: Result = result(llvm.POINTER)
    syntax = f"""$base `,` $stride `,` $num_records `,` $flags attr-dict
        `:` {_BARE}(type($base)) `to` {_BARE}(type($out))"""
    overloads = "out", 0


_PLACE = "$rsrc `,` $offset `,` $soffset `,` $aux"


class RawPtrBufferLoad(Access, name="rocdl.raw.ptr.buffer.load"):
    """Loads from a buffer. Only `offset` is checked against its size."""

    rsrc: Value = operand(_RESOURCE, effects=READ)
    offset: Value = operand(i32)
    soffset: Value = operand(i32)
    aux: Value = operand(i32)
    out: Result = result(llvm.VALUE)
    syntax = f"{_PLACE} attr-dict `:` type($out)"
    overloads = ("out",)


class RawPtrBufferUpdate(Access):
    """Combines a value with an element of a buffer, atomically."""

    vdata: Value = operand(llvm.VALUE)
    rsrc: Value = operand(_RESOURCE, effects=READ | WRITE)
    offset: Value = operand(i32)
    soffset: Value = operand(i32)
    aux: Value = operand(i32)
    syntax = f"$vdata `,` {_PLACE} attr-dict `:` type($vdata)"
    overloads = (0,)


class RawPtrBufferStore(RawPtrBufferUpdate, name="rocdl.raw.ptr.buffer.store"):
    """Stores to a buffer."""

    rsrc: Value = operand(_RESOURCE, effects=WRITE)


class _CompareAndSwap(Intrinsic):
    src: Value = operand(llvm.VALUE, like="out", says=_SAME)
    cmp: Value = operand(llvm.VALUE, like="out", says=_SAME)
    rsrc: Value = operand(llvm.VALUE)
    offset: Value = operand(i32)
    soffset: Value = operand(i32)
    aux: Value = operand(i32)
    out: Result = result(llvm.VALUE)
    overloads = ("out",)


class RawPtrBufferAtomicCmpSwap(_CompareAndSwap, Access, name="rocdl.raw.ptr.buffer.atomic.cmpswap"):
    """Stores `src` if the element is `cmp`, and yields what the element was."""

    rsrc: Value = operand(_RESOURCE, effects=READ | WRITE)
    syntax = f"$src `,` $cmp `,` {_PLACE} attr-dict `:` type($out)"


class RawPtrBufferLoadLds(Access, name="rocdl.raw.ptr.buffer.load.lds"):
    """Copies from a buffer to shared memory."""

    rsrc: Value = operand(_RESOURCE, effects=READ)
    lds: Value = operand(_SHARED, effects=WRITE)
    size: Value = operand(i32)
    voffset: Value = operand(i32)
    soffset: Value = operand(i32)
    offset: Value = operand(i32)
    aux: Value = operand(i32)
    syntax = "$rsrc `,` $lds `,` $size `,` $voffset `,` $soffset `,` $offset `,` $aux attr-dict"


# The older ops, whose descriptor is a vector. Their syntax leaves out the types of the descriptor and the offsets.
_USUAL_TYPES = Directive(lambda p: (VectorType((4,), i32), i32, i32, i32))
_OLD_PLACE = f"{_PLACE} `` {_USUAL_TYPES}(type($rsrc), type($offset), type($soffset), type($aux)) ` `"


class RawBufferLoad(Intrinsic, name="rocdl.raw.buffer.load"):
    """Loads from a buffer."""

    rsrc: Value = operand(llvm.VALUE)
    offset: Value = operand(llvm.VALUE)
    soffset: Value = operand(llvm.VALUE)
    aux: Value = operand(llvm.VALUE)
    out: Result = result(llvm.VALUE)
    syntax = f"{_OLD_PLACE} `:` type($out)"
    attrs_in_syntax = ()
    overloads = ("out",)


class RawBufferUpdate(Intrinsic):
    """Stores to a buffer, or combines a value with an element of it."""

    vdata: Value = operand(llvm.VALUE)
    rsrc: Value = operand(llvm.VALUE)
    offset: Value = operand(llvm.VALUE)
    soffset: Value = operand(llvm.VALUE)
    aux: Value = operand(llvm.VALUE)
    syntax = f"$vdata `,` {_OLD_PLACE} `:` type($vdata)"
    attrs_in_syntax = ()
    overloads = (0,)


class RawBufferAtomicCmpSwap(_CompareAndSwap, name="rocdl.raw.buffer.atomic.cmpswap"):
    """Stores `src` if the element is `cmp`, and yields what the element was."""

    syntax = f"attr-dict `(` $src `,` $cmp `,` {_PLACE} `)` `:` type($out) `,` type($rsrc)"


class _ToShared(Access):
    source: Value = operand(_GLOBAL, effects=READ)
    lds: Value = operand(_SHARED, effects=WRITE)


class GlobalLoadLds(_ToShared, name="rocdl.global.load.lds"):
    """Each lane copies `size` bytes to shared memory, where they land side by side."""

    size: int = prop(I32)
    offset: int = prop(I32)
    aux: int = prop(I32)
    syntax = "$source `,` $lds `,` $size `,` $offset `,` $aux attr-dict"


class LoadToLds(GlobalLoadLds, name="rocdl.load.to.lds"):
    """Each lane copies `size` bytes from any kind of pointer to shared memory, where they land side by side."""

    source: Value = operand(llvm.POINTER, effects=READ)
    syntax = f"{GlobalLoadLds.syntax} `:` {_BARE}(type($source))"
    overloads = (0,)


class GlobalLoadAsync(_ToShared):
    """Starts to copy so many bits to shared memory."""

    offset: int = prop(I32)
    aux: int = prop(I32)
    syntax = "$source `,` $lds `,` $offset `,` $aux attr-dict `:` type($source) `,` type($lds)"


class ClusterLoadAsync(_ToShared):
    """Starts to copy so many bits to the shared memory of the workgroups in `mask`."""

    offset: int = prop(I32)
    cpol: int = prop(I32)
    mask: Value = operand(i32)
    syntax = "$source `,` $lds `,` $offset `,` $cpol `,` $mask attr-dict `:` type($source) `,` type($lds)"


class TransposingLoad(Access):
    """Loads a tile, and hands each lane a part of its transpose."""

    ptr: Value = operand(_SHARED, effects=READ)
    out: Result = result(llvm.VALUE)
    syntax = "$ptr attr-dict `:` type($ptr) `->` type($out)"
    overloads = ("out",)


class GlobalPrefetch(Access, name="rocdl.global.prefetch"):
    """Brings global memory into a cache."""

    ptr: Value = operand(_GLOBAL, effects=READ)
    scope: int = prop(I32)
    syntax = "$ptr `,` `scope` $scope attr-dict `:` type($ptr)"


class FlatPrefetch(GlobalPrefetch, name="rocdl.flat.prefetch"):
    """Brings what a generic pointer points to into a cache."""

    ptr: Value = operand(_FLAT, effects=READ)


class AsyncBarrierArrive(Access, name="rocdl.ds.atomic.async.barrier.arrive.b64"):
    """Arrives at a barrier in shared memory once the earlier asynchronous copies are done."""

    barrier: Value = operand(_SHARED, effects=WRITE)
    syntax = "$barrier attr-dict `:` type($barrier)"


class BarrierArrive(Access, name="rocdl.ds.atomic.barrier.arrive.rtn.b64"):
    """Arrives at a barrier in shared memory, and yields the state that it had."""

    barrier: Value = operand(_SHARED, effects=READ | WRITE)
    val: Value = operand(i64)
    out: Result = result(i64)
    syntax = "$barrier `,` $val attr-dict `:` type($barrier) `,` type($val) `->` type($out)"


_FOUR_WORDS, _EIGHT_WORDS = vector_of_length(i32, 4, fixed=True), vector_of_length(i32, 8, fixed=True)
_POLICY = "`cachepolicy` $cache_policy `:` type($group0) `,` type($group1)"


class MatrixCopy(Access):
    """Starts the copy of a tile of two dimensions, which groups of words describe."""

    group0: Value = operand(_FOUR_WORDS)
    group1: Value = operand(_EIGHT_WORDS)
    cache_policy: int = prop(I32, "cachePolicy")
    syntax = f"attr-dict $group0 `,` $group1 {_POLICY}"


class TensorCopy(Access):
    """Starts the copy of a tile of up to five dimensions, which groups of words describe."""

    group0: Value = operand(_FOUR_WORDS)
    group1: Value = operand(_EIGHT_WORDS)
    group2: Value = operand(_FOUR_WORDS)
    group3: Value = operand(_FOUR_WORDS)
    cache_policy: int = prop(I32, "cachePolicy")
    syntax = f"attr-dict $group0 `,` $group1 `,` $group2 `,` $group3 {_POLICY}"


_ATOMICS, _BITS = ("fadd", "fmax", "smax", "umin"), (8, 32, 64, 128)
DECLARED = [
    *family(RawPtrBufferUpdate, [f"raw.ptr.buffer.atomic.{kind}" for kind in _ATOMICS]),
    *family(RawBufferUpdate, ["raw.buffer.store", *[f"raw.buffer.atomic.{kind}" for kind in _ATOMICS]]),
    *family(GlobalLoadAsync, [f"global.load.async.to.lds.b{bits}" for bits in _BITS]),
    *family(ClusterLoadAsync, [f"cluster.load.async.to.lds.b{bits}" for bits in _BITS]),
    *family(TransposingLoad, "ds.load.tr4.b64 ds.load.tr6.b96 ds.load.tr8.b64 ds.load.tr16.b128"),
    *family(
        TransposingLoad,
        "ds.read.tr4.b64 ds.read.tr6.b96 ds.read.tr8.b64 ds.read.tr16.b64",
        syntax=f"$ptr attr-dict `:` {_BARE}(type($ptr)) `->` type($out)",
    ),
    *family(
        TransposingLoad,
        "global.load.tr4.b64 global.load.tr6.b96 global.load.tr.b64 global.load.tr.b128",
        ptr=operand(_GLOBAL, effects=READ),
    ),
    *family(TensorCopy, "tensor.load.to.lds tensor.store.from.lds"),
    *family(MatrixCopy, "tensor.load.to.lds.d2 tensor.store.from.lds.d2"),
]
