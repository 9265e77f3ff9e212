"""The ops in which the devices that differ only along some axes of a grid exchange their parts."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects.shard.attributes import GRID_AXES, REDUCTION
from gpuopt.dialects.shard.ops.grids import OnGrid
from gpuopt.interfaces.reshapes import product, shape_of, times
from gpuopt.interfaces.views import INDEX_LIST, verify_index_list
from gpuopt.ir import DYNAMIC, PURE, SAME_SHAPE, Result, Value, index, operand, operands, prop, result
from gpuopt.ir.builtin.types import size_text
from gpuopt.ir.constraints import MEMREF, TENSOR
from gpuopt.ir.properties import FLAG, I64, I64_ARRAY, INDEX

_HEAD = "$input `on` $grid (`grid_axes` `=` $grid_axes^)?"
_REDUCTION = "(`reduction` `=` $reduction^)?"
_TAIL = "attr-dict `:` type($input) `->` type($out)"
_SIGNATURE = "attr-dict `:` functional-type(operands, results)"
_ROOT = f"`root` `=` {INDEX_LIST}($peer_dynamic, $peer) {_SIGNATURE}"


class Collective(OnGrid):
    """The base of these ops."""

    input: Value = operand(TENSOR)
    out: Result = result(TENSOR)
    grid_axes: Sequence[int] = prop(GRID_AXES, default=())

    def named_axes(self) -> Sequence[int]:
        return self.grid_axes

    def name_hints(self) -> Sequence[str]:
        return [self.name.removeprefix("shard.")]

    def moved_axes(self) -> tuple[int | None, int | None]:
        """The dimension that is split among the group, and the one along which the group's parts are joined."""
        return None, None

    def verify_symbols(self) -> None:
        super().verify_symbols()
        count = product(self.grid_shape()[axis] for axis in self.grid_axes)
        shape = list(shape_of(self.input))
        split, joined = self.moved_axes()
        for axis in split, joined:
            if axis is not None and not 0 <= axis < len(shape):
                raise self.plain_error(f"Gather axis {axis} is out of bounds [0, {len(shape)}).")
        if joined is not None and joined != split:
            shape[joined] = times(shape[joined], count)
        if split is not None and joined != split:
            is_known = DYNAMIC not in (shape[split], count)
            if is_known and (not count or shape[split] % count):
                group = f"collective device group size {count} for tensor axis {split}"
                raise self.plain_error(f"Operand dimension size {shape[split]} is not divisible by {group}.")
            shape[split] = shape[split] // count if is_known else DYNAMIC
        if len(shape) != len(shape_of(self.out)):
            raise self.error("result type has different rank than operands")
        for dim, (wanted, size) in enumerate(zip(shape, shape_of(self.out), strict=True)):
            if size not in (DYNAMIC, wanted):
                expected = f"Expected {size_text(wanted).replace('?', 'dynamic')}, but got {size}."
                raise self.plain_error(f"Dimension size mismatch for result axis {dim}. {expected}")


class AllGather(Collective, name="shard.all_gather", traits=PURE):
    """Each device gets all parts, joined."""

    gather_axis: int = prop(INDEX)
    syntax = f"{_HEAD} `gather_axis` `=` $gather_axis {_TAIL}"

    def moved_axes(self) -> tuple[int | None, int | None]:
        return None, self.gather_axis


class AllReduce(Collective, name="shard.all_reduce", traits=PURE | SAME_SHAPE):
    """Each device gets the combination of all parts."""

    input: Value = operand(MEMREF | TENSOR)
    out: Result = result(MEMREF | TENSOR)
    reduction: str = prop(REDUCTION, default="sum")
    syntax = f"{_HEAD} {_REDUCTION} {_TAIL}"


class AllSlice(Collective, name="shard.all_slice", traits=PURE):
    """Each device keeps its own part of what all have."""

    slice_axis: int = prop(INDEX)
    syntax = f"{_HEAD} `slice_axis` `=` $slice_axis {_TAIL}"

    def moved_axes(self) -> tuple[int | None, int | None]:
        return self.slice_axis, None


class AllToAll(Collective, name="shard.all_to_all", traits=PURE):
    """Each device sends a piece to each, and joins the pieces that it gets."""

    split_axis: int = prop(INDEX)
    concat_axis: int = prop(INDEX)
    syntax = f"{_HEAD} `split_axis` `=` $split_axis `concat_axis` `=` $concat_axis {_TAIL}"

    def moved_axes(self) -> tuple[int | None, int | None]:
        return self.split_axis, self.concat_axis


class ReduceScatter(Collective, name="shard.reduce_scatter", traits=PURE):
    """Each device gets a piece of the combination."""

    scatter_axis: int = prop(INDEX)
    reduction: str = prop(REDUCTION, default="sum")
    syntax = f"{_HEAD} {_REDUCTION} `scatter_axis` `=` $scatter_axis {_TAIL}"

    def moved_axes(self) -> tuple[int | None, int | None]:
        return self.scatter_axis, None


class Shift(Collective, name="shard.shift", traits=PURE | SAME_SHAPE):
    """Each device gets the part of the one that is `offset` before it."""

    shift_axis: int = prop(INDEX)
    offset: int = prop(I64)
    rotate: bool = prop(FLAG)
    syntax = f"{_HEAD} `shift_axis` `=` $shift_axis `offset` `=` $offset (`rotate` $rotate^)? {_TAIL}"

    def verify(self) -> None:
        if self.shift_axis not in self.grid_axes:
            raise self.plain_error(f"Invalid shift axis {self.shift_axis}. It must be one of the grouping grid axes.")


class _WithPeer(Collective):
    """One device of the group has a role of its own."""

    peer_dynamic: Sequence[Value] = operands(index)
    peer: Sequence[int] = prop(I64_ARRAY, "root")

    def verify(self) -> None:
        if self.peer or not isinstance(self, Recv):
            verify_index_list(self, "device index", len(self.grid_axes), self.peer_dynamic, self.peer)


class Broadcast(_WithPeer, name="shard.broadcast", traits=PURE):
    """Each device gets the root's part."""

    syntax = f"{_HEAD} {_ROOT}"


class Gather(_WithPeer, name="shard.gather", traits=PURE):
    """The root gets all parts, joined."""

    gather_axis: int = prop(INDEX)
    syntax = f"{_HEAD} `gather_axis` `=` $gather_axis {_ROOT}"

    def moved_axes(self) -> tuple[int | None, int | None]:
        return None, self.gather_axis


class Reduce(_WithPeer, name="shard.reduce", traits=PURE):
    """The root gets the combination of all parts."""

    reduction: str = prop(REDUCTION, default="sum")
    syntax = f"{_HEAD} {_REDUCTION} {_ROOT}"


class Scatter(_WithPeer, name="shard.scatter", traits=PURE):
    """Each device gets a piece of the root's part."""

    scatter_axis: int = prop(INDEX)
    syntax = f"{_HEAD} `scatter_axis` `=` $scatter_axis {_ROOT}"

    def moved_axes(self) -> tuple[int | None, int | None]:
        return self.scatter_axis, None


class Send(_WithPeer, name="shard.send"):
    """Sends to one device."""

    peer: Sequence[int] = prop(I64_ARRAY, "destination")
    syntax = f"{_HEAD} `destination` `=` {INDEX_LIST}($peer_dynamic, $peer) {_SIGNATURE}"


class Recv(_WithPeer, name="shard.recv"):
    """Receives from one device, or from any."""

    peer: Sequence[int] = prop(I64_ARRAY, "source", optional=True, default=())
    syntax = f"{_HEAD} (`source` `=` {INDEX_LIST}($peer_dynamic, $peer)^)? {_SIGNATURE}"
