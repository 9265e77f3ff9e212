"""Tensors while a program runs. One is held as a vector is: an array whose last axis is the lanes, maybe `Poisoned`.

Its shape is the same in all lanes. If its elements are vectors, their axes follow its own.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

import numpy as np

from gpuopt.ir import DYNAMIC, Op, TensorType, Type, element_of
from gpuopt.ir.builtin.types import vector_shape
from gpuopt.simulator.access import ViewAccess
from gpuopt.simulator.copies import host_array, unwritten
from gpuopt.simulator.faults import Fault, Unsupported
from gpuopt.simulator.meanings import Function, meanings
from gpuopt.simulator.memory import Index, Kind, View
from gpuopt.simulator.placement import check_place
from gpuopt.simulator.threads import Threads
from gpuopt.simulator.values import (
    ALL,
    NO_DATA,
    Array,
    Data,
    Poisoned,
    Source,
    data_of,
    dtype_of,
    moved,
    poisoned,
    positions,
    with_lanes,
)

Shape = tuple[int, ...]

# The fields, of any op on tensors, that hold elements. Bad ones are moved about like any other.
HOLDERS = (
    "source", "src", "tensor", "input", "inputs", "ins", "elements", "scalar", "copy", "padding_value",
    "dest", "init", "output", "outputs", "base", "value_to_store", "padding", "pass_thru",
)  # fmt: skip


def tensor_meaning(*names: str) -> Callable[[Function], Function]:
    """`meanings.of`, for a function that takes elements even if they are `Poisoned`."""
    return meanings.of(*names, poison="uses", keeps=HOLDERS)


def check_memrefs(t: Threads, op: Op, *operands: Data | View) -> None:
    """For an op that takes tensors or memrefs in the `HOLDERS`: a memref must not be poison."""
    for operand in operands:
        if data_of(operand) is NO_DATA:
            t.use(op, operand)


# Shapes.


def sizes_of(tensor: Data, type: Type) -> Shape:
    shape: Shape = data_of(tensor).shape
    return shape[: len(shape) - 1 - len(vector_shape(element_of(type)))]


def common(t: Threads, sizes: Sequence[Index]) -> Shape:
    """Sizes that are the same in all active lanes, as numbers."""
    picked = [t.pick(size) for size in sizes]
    if any(not isinstance(size, int) and size.min() != size.max() for size in picked):
        raise Unsupported("tensors whose sizes differ between threads")
    return tuple([size if isinstance(size, int) else int(size.flat[0]) for size in picked])


def shape_fault(t: Threads, op: Op, problem: str) -> Fault:
    return Fault("out-of-bounds", f"{t.who()} gives '{op.name}' {problem}", op.loc)


def check_shape(t: Threads, op: Op, given: Sequence[int], wanted: Sequence[int]) -> None:
    if len(given) != len(wanted) or any(b not in (a, DYNAMIC) for a, b in zip(given, wanted, strict=True)):
        needed = ", ".join(["?" if size == DYNAMIC else str(size) for size in wanted])
        raise shape_fault(t, op, f"the shape {list(given)}, where it needs [{needed}]")


def checked_result(t: Threads, op: Op, tensor: Data) -> Data:
    """The op's result, which must have the sizes that its type states."""
    if isinstance(type := op.result.type, TensorType):
        check_shape(t, op, sizes_of(tensor, type), type.shape)
    return tensor


def new_shape(t: Threads, op: Op, sizes: Sequence[Index]) -> Shape:
    """Of a tensor that an op makes."""
    shape = common(t, sizes)
    if min(shape, default=0) < 0:
        raise shape_fault(t, op, f"the shape {list(shape)}, which has a negative size")
    if math.prod([size or 1 for size in shape]) > t.machine.budget.limit:
        raise Fault("out-of-memory", f"a tensor of shape {list(shape)} needs more than --max-memory allows", op.loc)
    return shape


def filled(value: Data, shape: Shape) -> Data:
    """It takes no room."""
    return moved(value, lambda element: np.broadcast_to(element, (*shape, *element.shape)))


def unfilled(op: Op, shape: Shape, element: Type) -> Data:
    source = Source("uninitialized-read", op, f"nothing has written this element of what '{op.name}' makes")
    return filled(Poisoned(np.zeros((*vector_shape(element), 1), dtype_of(element)), ALL, source), shape)


def tidied(value: Data) -> Data:
    """Without its flags, if none is set."""
    return poisoned(value.data, value.bad, value.source) if isinstance(value, Poisoned) else value


# Elements. Indices broadcast to the shape of what is moved, with lanes last; only elements that are `enabled` count.


def _places(t: Threads, op: Op, shape: Shape, indices: Sequence[Array], enabled: Array) -> list[Array]:
    """The indices, with 0 for those that are outside and do not count."""
    places = []
    for index, size in zip(indices, shape, strict=False):
        if (outside := (index < 0) | (index >= size)).any():
            wrong, *each = np.broadcast_arrays(outside & enabled & t.mask, *indices)
            if wrong.any():
                at = np.unravel_index(wrong.argmax(), wrong.shape)
                who = t.who(int(at[-1]) if t.count == wrong.shape[-1] else None)
                element, sizes = [int(index[at]) for index in each], list(shape[: len(each)])
                raise Fault("out-of-bounds", f"{who} names element {element} of a tensor of shape {sizes}", op.loc)
            index = np.where(outside, 0, index)
        places.append(index)
    return places


def take(t: Threads, op: Op, tensor: Data, indices: Sequence[Array], enabled: Array = ALL) -> Data:
    """Elements that do not count have any value."""
    places, rank = _places(t, op, data_of(tensor).shape, indices, enabled), len(indices)

    def elements(array: Array) -> Array:
        if not array.size:
            array = np.zeros((*[1] * rank, *array.shape[rank:]), array.dtype)
        found: Array = np.moveaxis(array, -1, 0)[np.arange(array.shape[-1]), *places]
        return np.moveaxis(found, found.ndim - array.ndim + rank, -1)

    return tidied(moved(tensor, elements))


class Draft:
    """A tensor that is being changed: a copy, unless nothing else will look at the original."""

    def __init__(self, t: Threads, op: Op, tensor: Data, is_own: bool = False) -> None:
        self.t, self.op = t, op
        is_kept = is_own and t.count == 1
        self.data: Array = data_of(tensor) if is_kept else self._copy(data_of(tensor))
        self.bad: Array | None = None
        if isinstance(tensor, Poisoned):
            self.bad = tensor.bad if is_kept else self._copy(tensor.bad)
            self.source = tensor.source
        self.widen(1 if self.bad is None else self.bad.shape[-1])

    def _copy(self, array: Array, lanes: int = 1) -> Array:
        shape = (*array.shape[:-1], max(lanes, array.shape[-1]))
        copy = self.t.machine.budget.zeros(shape, array.dtype, self.op.loc, "this tensor")
        copy[...] = array
        return copy

    def widen(self, lanes: int) -> None:
        """Give each of so many lanes its own elements."""
        if lanes > self.data.shape[-1]:
            self.data = self._copy(self.data, lanes)
        if self.bad is not None and self.bad.shape != self.data.shape:
            self.bad = self._copy(np.broadcast_to(self.bad, self.data.shape))

    @property
    def value(self) -> Data:
        return self.data if self.bad is None else Poisoned(self.data, self.bad, self.source)

    def change(self, store: Callable[[Array, Array], object], value: Data) -> None:
        """`store(array, new)` puts elements where they go, and then likewise their flags."""
        store(self.data, data_of(value))
        if isinstance(value, Poisoned):
            if self.bad is None:
                self.bad = np.zeros(self.data.shape, bool)
            self.source = value.source
            store(self.bad, np.broadcast_arrays(value.bad, value.data)[0])
        elif self.bad is not None:
            store(self.bad, np.broadcast_to(False, value.shape))

    def assign(self, key: Array | tuple[slice | Array, ...], value: Data) -> None:
        self.widen(max(data_of(value).shape[-1], getattr(value, "bad", ALL).shape[-1]))
        self.change(lambda array, new: array.__setitem__(key, new), value)

    def put(self, value: Data, indices: Sequence[Array], enabled: Array = ALL) -> None:
        t, tail = self.t, self.data.shape[len(indices) : -1]
        places = _places(t, self.op, self.data.shape, indices, enabled)
        self.widen(t.count)
        outer = data_of(value).shape[: data_of(value).ndim - 1 - len(tail)]
        counts, *key = np.broadcast_arrays(enabled & t.mask, np.arange(t.count), *places, np.empty((*outer, 1)))[:-1]

        def store(array: Array, new: Array) -> None:
            new = np.broadcast_to(np.moveaxis(new, -1, len(outer)), (*counts.shape, *tail))
            np.moveaxis(array, -1, 0)[tuple([index[counts] for index in key])] = new[counts]

        self.change(store, value)


# All of a memref at once, as a tensor. What nothing has written stays so, both ways.


def _is_direct(t: Threads, view: View) -> bool:
    return t.count == 1 and not t.batch and view.encoding.is_plain


def _everywhere(t: Threads, op: Op, kind: Kind, view: View) -> ViewAccess:
    return ViewAccess(t, op, kind, view, positions(common(t, view.sizes)))


def read_whole(t: Threads, op: Op, view: View) -> Data:
    """It may share the buffer's memory."""
    if not _is_direct(t, view):
        return _everywhere(t, op, "reads", view).load(is_copy=True)
    data = host_array(t, op, view, "reads")[..., None]
    if data.size:
        check_place(t, op, view.buffer, "the host reads")
    if (bad := unwritten(view)) is None:
        return data
    message = f"the host reads an element of {view.buffer} that nothing has written"
    return Poisoned(data, bad[..., None], Source("uninitialized-read", op, message))


def write_whole(t: Threads, op: Op, view: View, tensor: Data) -> None:
    tensor = with_lanes(tensor)
    check_shape(t, op, data_of(tensor).shape[: len(view.sizes)], common(t, view.sizes))
    if isinstance(tensor, Poisoned) and tensor.source.kind == "poison":
        tensor = t.use(op, tensor)
    if not _is_direct(t, view):
        _everywhere(t, op, "writes", view).store(tensor, is_copy=True)
        return
    host_array(t, op, view, "writes")[...] = data_of(tensor)[..., 0]
    if data_of(tensor).size:
        check_place(t, op, view.buffer, "the host writes")
    if isinstance(tensor, Poisoned) and t.machine.checks:
        view.part_of(view.buffer.flags())[...] = ~tensor.bad
