"""The intrinsics for asynchronous copies and prefetches.

They take an optional operand in any case, as a zero if it is absent, and then a flag that says whether it counts.
"""

from __future__ import annotations

from gpuopt.dialects import llvm
from gpuopt.dialects.llvm.types import space_of
from gpuopt.dialects.nvvm.attributes.modifiers import BLOCKS_IN_GROUP
from gpuopt.dialects.nvvm.ops import copies
from gpuopt.ir import Value, i16, i64
from gpuopt.targets.llvm_ir.body import BodyWriter
from gpuopt.targets.llvm_ir.nvvm.calls import call, dotted, flag, own_name, plain_calls
from gpuopt.targets.llvm_ir.operands import Operand, integer
from gpuopt.targets.llvm_ir.spelling import mangled

_PARAMETERS = llvm.PointerType(101)

rules = plain_calls(
    {
        copies.CpAsync: lambda op: dotted("cp.async", op.modifier, "shared.global", op.size, op.src_size and "s"),
        **dict.fromkeys((copies.CpAsyncCommitGroup, copies.CpAsyncBulkCommitGroup), own_name),
    }
)
rules.add(copies.CpAsyncWaitGroup, lambda op, w: call(w, own_name(op), integer(op.n)))


def _hinted(hint: Value | None) -> list[Value | Operand]:
    return [hint or integer(0, i64), flag(hint)]


def _multicast(mask: Value | None, hint: Value | None) -> list[Value | Operand]:
    return [mask or integer(0, i16), hint or integer(0, i64), flag(mask), flag(hint)]


def _box(mode: str, rank: int) -> str:
    """To gather or scatter, the coordinates are one column and four rows of a matrix."""
    return f"{mode.replace('_', '.')}.{2 if mode.startswith('tile_') else rank}d"


@rules.on(copies.CpAsyncBulkWaitGroup)
def wait(op: copies.CpAsyncBulkWaitGroup, w: BodyWriter) -> Operand:
    return call(w, dotted("cp.async.bulk.wait.group", op.read and "read"), integer(op.group))


@rules.on(copies.CpAsyncBulkGlobalToSharedCluster)
def load_range(op: copies.CpAsyncBulkGlobalToSharedCluster, w: BodyWriter) -> Operand:
    is_own = space_of(op.dst) == 3
    options = _hinted(op.l2_cache_hint) if is_own else _multicast(op.multicast_mask, op.l2_cache_hint)
    name = f"cp.async.bulk.global.to.shared.{'cta' if is_own else 'cluster'}"
    return call(w, name, op.dst, op.mbar, op.src, op.size, *options)


@rules.on(copies.CpAsyncBulkSharedCTAToGlobal)
def store_range(op: copies.CpAsyncBulkSharedCTAToGlobal, w: BodyWriter) -> Operand:
    name = dotted("cp.async.bulk.shared.cta.to.global", op.byte_mask and "bytemask")
    return call(w, name, op.dst, op.src, op.size, *_hinted(op.l2_cache_hint), op.byte_mask)


@rules.on(copies.CpAsyncBulkSharedCTAToSharedCluster)
def send_range(op: copies.CpAsyncBulkSharedCTAToSharedCluster, w: BodyWriter) -> Operand:
    return call(w, "cp.async.bulk.shared.cta.to.cluster", op.dst, op.mbar, op.src, op.size)


@rules.on(copies.CpAsyncBulkPrefetch)
def prefetch_range(op: copies.CpAsyncBulkPrefetch, w: BodyWriter) -> Operand:
    return call(w, "cp.async.bulk.prefetch.L2", op.src, op.size, *_hinted(op.l2_cache_hint))


@rules.on(copies.BulkStore)
def clear_range(op: copies.BulkStore, w: BodyWriter) -> Operand:
    return call(w, dotted("st.bulk", space_of(op.addr) and "shared.cta"), *op.operands, integer(op.initial, i64))


@rules.on(copies.CpAsyncBulkTensorLoad)
def load_box(op: copies.CpAsyncBulkTensorLoad, w: BodyWriter) -> Operand:
    name = dotted("cp.async.bulk.tensor.g2s", op.is_cta_only and "cta", _box(op.mode, len(op.coordinates)))
    if op.is_cta_only:
        options = _hinted(op.l2_cache_hint)
    else:
        blocks = BLOCKS_IN_GROUP[op.group] if op.group else 0
        options = [*_multicast(op.multicast_mask, op.l2_cache_hint), integer(blocks)]
    return call(w, name, op.dst, op.mbar, op.descriptor, *op.coordinates, *op.im2col_offsets, *options)


@rules.on(copies.CpAsyncBulkTensorPrefetch)
def prefetch_box(op: copies.CpAsyncBulkTensorPrefetch, w: BodyWriter) -> Operand:
    name = dotted(own_name(op), _box(op.mode, len(op.coordinates)))
    return call(w, name, op.descriptor, *op.coordinates, *op.im2col_offsets, *_hinted(op.l2_cache_hint))


@rules.on(copies.BoxStore)
def store_box(op: copies.BoxStore, w: BodyWriter) -> Operand:
    action = f"reduce.{op.kind}" if isinstance(op, copies.CpAsyncBulkTensorReduce) else "s2g"
    name = dotted("cp.async.bulk.tensor", action, _box(op.mode, len(op.coordinates)))
    return call(w, name, op.src, op.descriptor, *op.coordinates, *_hinted(op.l2_cache_hint))


@rules.on(copies.Prefetch)
def prefetch(op: copies.Prefetch, w: BodyWriter) -> Operand:
    if op.tensormap:
        address = w.cast("addrspacecast", w[op.addr], _PARAMETERS if op.in_param_space else op.addr.type)
        return call(w, f"prefetch.tensormap.{mangled(address.type)}", address)
    memory = {1: "global", 5: "local"}.get(space_of(op.addr))
    eviction = (op.eviction or "").replace("_", ".")
    return call(w, dotted("prefetchu" if op.uniform else "prefetch", memory, op.level, eviction), op.addr)
