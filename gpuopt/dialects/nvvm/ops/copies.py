"""Asynchronous copies: a thread's own few bytes, and the tensor memory accelerator's ranges and boxes. Prefetches."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects.llvm import POINTER, PointerType, pointer_in
from gpuopt.dialects.llvm.types import space_of
from gpuopt.dialects.nvvm.alignment import AlignedAccess
from gpuopt.dialects.nvvm.attributes.modifiers import (
    CACHE_LEVEL,
    CACHE_MODIFIER,
    CTA_GROUP,
    EVICTION,
    TMA_LOAD_MODE,
    TMA_REDUCTION,
    TMA_STORE_MODE,
)
from gpuopt.dialects.nvvm.attributes.targets import needs_sm
from gpuopt.dialects.nvvm.inline import PREDICATED, HasPtxForm
from gpuopt.ir import Op, Value, i1, i16, i32, i64, operand, operands, optional_operand, prop
from gpuopt.ir.declare.attributes import without_name
from gpuopt.ir.properties import BOOL, FLAG, I32, I64

_GENERIC, _GLOBAL, _CONSTANT = 0, 1, 4  # address spaces
_BARE = without_name(PointerType)
_HINT = "(`l2_cache_hint` `=` $l2_cache_hint^)?"
_MULTICAST = "(`multicast_mask` `=` $multicast_mask^)?"
_BOX = "`box` `[` $coordinates `]`"
_IM2COL = "(`im2col` `[` $im2col_offsets^ `]`)?"
_BOTH_TYPES = f"attr-dict `:` {_BARE}(type($dst)) `,` {_BARE}(type($src))"


class CpAsync(AlignedAccess, name="nvvm.cp.async.shared.global"):
    """Starts to copy `size` bytes. Those past `src_size` become zero."""

    dst: Value = operand(pointer_in(3))
    src: Value = operand(pointer_in(1))
    size: int = prop(I32)
    modifier: str = prop(CACHE_MODIFIER)
    src_size: Value | None = optional_operand(i32)
    syntax = "$dst `,` $src `,` $size `,` `cache` `=` $modifier (`,` $src_size^)? attr-dict `:` type(operands)"

    def verify(self) -> None:
        if self.modifier not in ("ca", "cg"):
            raise self.plain_error("Only CG and CA cache modifiers are supported.")
        if self.size not in (4, 8, 16):
            raise self.plain_error("expected byte size to be either 4, 8 or 16.")
        if self.modifier == "cg" and self.size != 16:
            raise self.plain_error("CG cache modifier is only support for 16 bytes copy.")


class CpAsyncCommitGroup(Op, name="nvvm.cp.async.commit.group"):
    """Makes a group of the copies that the thread has started since its last group."""

    syntax = "attr-dict"


class CpAsyncWaitGroup(Op, name="nvvm.cp.async.wait.group"):
    """Waits for all of the thread's groups but the newest `n`."""

    n: int = prop(I32)
    syntax = "$n attr-dict"


class CpAsyncBulkCommitGroup(Op, name="nvvm.cp.async.bulk.commit.group"):
    """Makes a group of the bulk copies that the thread has started since its last group."""

    syntax = "attr-dict"


class CpAsyncBulkWaitGroup(Op, name="nvvm.cp.async.bulk.wait_group"):
    """Waits for all groups of bulk copies but the newest; with `read`, only until their sources have been read."""

    group: int = prop(I32.where("whose minimum value is 0", lambda group: group >= 0))
    read: bool = prop(FLAG)
    syntax = "$group attr-dict"
    verify_context = needs_sm(90)


class CpAsyncBulkGlobalToSharedCluster(AlignedAccess, name="nvvm.cp.async.bulk.shared.cluster.global"):
    """Copies a range to shared memory, and tells a barrier of the bytes that have come."""

    dst: Value = operand(pointer_in(3, 7))
    src: Value = operand(pointer_in(1))
    mbar: Value = operand(pointer_in(3))
    size: Value = operand(i32)
    multicast_mask: Value | None = optional_operand(i16)
    l2_cache_hint: Value | None = optional_operand(i64)
    syntax = f"$dst `,` $src `,` $mbar `,` $size {_MULTICAST} {_HINT} attr-dict `:` type($dst) `,` {_BARE}(type($src))"

    def verify(self) -> None:
        if self.multicast_mask and space_of(self.dst) == 3:
            raise self.plain_error("Multicast is not supported with shared::cta mode.")


class CpAsyncBulkSharedCTAToGlobal(Op, name="nvvm.cp.async.bulk.global.shared.cta"):
    """Copies a range to global memory."""

    dst: Value = operand(pointer_in(1))
    src: Value = operand(pointer_in(3))
    size: Value = operand(i32)
    l2_cache_hint: Value | None = optional_operand(i64)
    byte_mask: Value | None = optional_operand(i16)
    syntax = f"$dst `,` $src `,` $size {_HINT} (`byte_mask` `=` $byte_mask^)? {_BOTH_TYPES}"


class CpAsyncBulkSharedCTAToSharedCluster(Op, name="nvvm.cp.async.bulk.shared.cluster.shared.cta"):
    """Copies a range to the shared memory of another block."""

    dst: Value = operand(pointer_in(7))
    src: Value = operand(pointer_in(3))
    mbar: Value = operand(pointer_in(3))
    size: Value = operand(i32)
    syntax = f"$dst `,` $src `,` $mbar `,` $size {_BOTH_TYPES}"


class CpAsyncBulkPrefetch(Op, name="nvvm.cp.async.bulk.prefetch"):
    """Brings a range into the L2 cache."""

    src: Value = operand(pointer_in(1))
    size: Value = operand(i32)
    l2_cache_hint: Value | None = optional_operand(i64)
    syntax = f"$src `,` $size {_HINT} attr-dict `:` {_BARE}(type($src))"


class BulkStore(Op, name="nvvm.st.bulk"):
    """Sets a range of shared memory to zero."""

    addr: Value = operand(pointer_in(0, 3))
    size: Value = operand(i64)
    initial: int = prop(I64, "initVal", default=0)
    syntax = "$addr `,` `size` `=` $size (`,` `init` `=` $initial^)? attr-dict `:` type($addr)"

    def verify(self) -> None:
        if self.initial:
            raise self.error(f"only 0 is supported for initVal, got {self.initial}")


def _verify_rank(op: Op, rank: int, mode: str) -> None:
    if not 1 <= rank <= 5:
        raise op.plain_error("expects coordinates between 1 to 5 dimension")
    if mode.startswith("im2col") and rank < 3:
        raise op.plain_error(f"to use {mode} mode, the tensor has to be at least 3-dimensional")
    if mode.startswith("tile_") and rank != 5:
        raise op.plain_error(f"{mode.removeprefix('tile_').capitalize()} mode expects 5 coordinates")


def _verify_load(op: CpAsyncBulkTensorLoad | CpAsyncBulkTensorPrefetch) -> None:
    rank, found = len(op.coordinates), len(op.im2col_offsets)
    _verify_rank(op, rank, op.mode)
    wanted = {"im2col": rank - 2, "im2col_w": 2, "im2col_w_128": 2}.get(op.mode, 0)
    if found != wanted:
        raise op.plain_error(f" im2col offsets expected {wanted} (provided {found})")


class CpAsyncBulkTensorLoad(AlignedAccess, HasPtxForm, name="nvvm.cp.async.bulk.tensor.shared.cluster.global"):
    """Copies a box to shared memory, and tells a barrier of the bytes that have come."""

    dst: Value = operand(pointer_in(3, 7))
    descriptor: Value = operand(pointer_in(0))
    coordinates: Sequence[Value] = operands(i32)
    mbar: Value = operand(pointer_in(3))
    im2col_offsets: Sequence[Value] = operands(i16)
    multicast_mask: Value | None = optional_operand(i16)
    l2_cache_hint: Value | None = optional_operand(i64)
    predicate: Value | None = optional_operand(i1)
    mode: str = prop(TMA_LOAD_MODE, default="tile")
    is_cta_only: bool = prop(BOOL, "isCTAOnly", default=False)
    group: str | None = prop(CTA_GROUP, optional=True)
    syntax = f"""$dst `,` $descriptor `,` $mbar `,` {_BOX} {_IM2COL} {_MULTICAST} {_HINT} (`predicate` `=` $predicate^)?
        attr-dict `:` type($dst) `,` {_BARE}(type($descriptor))"""
    alignment = 128
    verify_context = needs_sm(90)

    def verify(self) -> None:
        if self.predicate:
            if self.is_cta_only:
                raise self.plain_error("Predicate is supported only for shared::cluster mode.")
            if self.mode not in ("tile", "im2col"):
                raise self.plain_error("Predicate is supported only for Tile and Im2col modes.")
        else:
            reach, space = ("cta", 3) if self.is_cta_only else ("cluster", 7)
            if space_of(self.dst) != space:
                raise self.plain_error(f"Shared::{reach} destination requires address-space {space}.")
            if self.is_cta_only and (self.multicast_mask or self.group):
                what = "Multicast" if self.multicast_mask else "CTAGroup"
                raise self.plain_error(f"{what} is not supported with shared::cta mode.")
        _verify_load(self)


class CpAsyncBulkTensorPrefetch(Op, name="nvvm.cp.async.bulk.tensor.prefetch"):
    """Brings a box into the L2 cache."""

    descriptor: Value = operand(pointer_in(0))
    coordinates: Sequence[Value] = operands(i32)
    im2col_offsets: Sequence[Value] = operands(i16)
    l2_cache_hint: Value | None = optional_operand(i64)
    mode: str = prop(TMA_LOAD_MODE, default="tile")
    syntax = f"$descriptor `,` {_BOX} {_IM2COL} {_HINT} attr-dict `:` {_BARE}(type($descriptor))"
    verify = _verify_load


class BoxStore(Op):
    descriptor: Value = operand(pointer_in(0))
    src: Value = operand(pointer_in(3))
    coordinates: Sequence[Value] = operands(i32)
    l2_cache_hint: Value | None = optional_operand(i64)
    mode: str = prop(TMA_STORE_MODE, default="tile")


_STORE_TYPES = f"attr-dict `:` {_BARE}(type($descriptor)) `,` {_BARE}(type($src))"


class CpAsyncBulkTensorStore(BoxStore, HasPtxForm, name="nvvm.cp.async.bulk.tensor.global.shared.cta"):
    """Copies a box to global memory."""

    predicate: Value | None = optional_operand(i1)
    syntax = f"$descriptor `,` $src `,` {_BOX} {_HINT} {PREDICATED} {_STORE_TYPES}"

    def verify(self) -> None:
        if self.predicate and self.mode != "tile":
            raise self.plain_error("Inline-ptx lowering supported only for Tile mode.")
        if self.predicate and self.l2_cache_hint:
            raise self.plain_error("Inline-ptx lowering unsupported with L2 cache-hint.")
        _verify_rank(self, len(self.coordinates), self.mode)


class CpAsyncBulkTensorReduce(BoxStore, name="nvvm.cp.async.bulk.tensor.reduce"):
    """Combines a box with what is in global memory."""

    descriptor: Value = operand(POINTER)
    kind: str = prop(TMA_REDUCTION, "redKind")
    syntax = f"$descriptor `,` $src `,` {_BOX} {_HINT} {_STORE_TYPES}"

    def verify(self) -> None:
        if self.mode == "tile_scatter4":
            raise self.plain_error("Scatter mode unsupported for CpAsyncBulkTensorReduceOp")
        _verify_rank(self, len(self.coordinates), self.mode)


class Prefetch(HasPtxForm, name="nvvm.prefetch"):
    """Brings a line of memory, or the descriptor of a tensor, into a cache."""

    addr: Value = operand(pointer_in(1, 5, 0, 4))
    predicate: Value | None = optional_operand(i1)
    level: str | None = prop(CACHE_LEVEL, "cacheLevel", optional=True)
    eviction: str | None = prop(EVICTION, "evictPriority", optional=True)
    tensormap: bool = prop(FLAG)
    uniform: bool = prop(FLAG)
    in_param_space: bool = prop(FLAG)
    syntax = f"""(`level` `=` $level^ (`uniform` $uniform^)? `,`)?
        (`tensormap` $tensormap^ (`in_param_space` $in_param_space^)? `,`)? (`evict_priority` `=` $eviction^ `,`)?
        $addr {PREDICATED} attr-dict `:` type(operands)"""

    def verify(self) -> None:
        if self.tensormap:
            self._verify_tensormap(space_of(self.addr))
        else:
            self._verify_line(space_of(self.addr))

    def _verify_tensormap(self, space: int) -> None:
        if self.level:
            raise self.error("cannot specify both tensormap and cache level")
        if space not in (_GENERIC, _CONSTANT):
            raise self.error("prefetch tensormap requires a generic or constant pointer")
        if self.eviction:
            raise self.error("prefetch tensormap does not support eviction priority")
        if self.in_param_space and space != _GENERIC:
            raise self.error("in_param_space can only be specified for a generic pointer")

    def _verify_line(self, space: int) -> None:
        if not self.level:
            raise self.error("requires specification of either cache level or tensormap")
        if space == _CONSTANT:
            raise self.error("prefetch to cache level requires a generic, global, or local pointer")
        if self.uniform and self.level != "L1":
            raise self.error("unsupported cache level, the only supported uniform cache level is L1")
        if self.uniform and space != _GENERIC:
            raise self.error("prefetch to uniform cache requires a generic pointer")
        if self.eviction and self.level != "L2":
            raise self.error("cache eviction priority supported only for cache level L2")
        if self.eviction and space != _GLOBAL:
            raise self.error("cache eviction priority requires a global pointer")
        if self.eviction not in (None, "evict_last", "evict_normal"):
            raise self.error("unsupported cache eviction priority, only evict_last and evict_normal are supported")
        if self.predicate:
            raise self.error("predicate supported only on prefetch tensormap")
