"""Python's values as a function's arguments, and its results as Python's: NumPy arrays for memrefs and tensors."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from gpuopt.dialects import llvm
from gpuopt.interfaces.functions import Function
from gpuopt.ir import (
    DYNAMIC,
    ComplexType,
    Diagnostic,
    FloatType,
    IntegerType,
    MemRefType,
    Op,
    ShapedType,
    Type,
    UnrankedMemRefType,
    Value,
    element_of,
    f32,
    f64,
    i1,
    report,
)
from gpuopt.ir.builtin.types import MEMREFS, TENSORS, vector_shape
from gpuopt.simulator.copies import host_array, unwritten
from gpuopt.simulator.descriptors import assembled, is_descriptor, leaves, piece_count, pieces_of, view_from
from gpuopt.simulator.encoding import encoding_of
from gpuopt.simulator.faults import Unsupported
from gpuopt.simulator.memory import Buffer, View
from gpuopt.simulator.pointers import buffer_at
from gpuopt.simulator.threads import Threads
from gpuopt.simulator.values import (
    Array,
    Data,
    DType,
    Held,
    Poisoned,
    Returned,
    as_data,
    as_members,
    as_numbers,
    bare,
    dtype_of,
    held_as,
    members_of,
    with_lanes,
    wrap,
)


def _element_type(dtype: DType) -> Type:
    if dtype.kind in "iub":
        return i1 if dtype.kind == "b" else IntegerType(8 * dtype.itemsize)
    if dtype.kind == "c":
        return ComplexType(f32 if dtype.itemsize == 8 else f64)
    name, _, format = dtype.name.removeprefix("float").partition("_")
    return FloatType("bf16" if dtype.name == "bfloat16" else f"f{name}{format.upper()}")


class Arguments:
    """Those of one call. An array that is passed twice is one buffer, so that races between its two uses are seen."""

    def __init__(self, t: Threads, function: Function, given: Sequence[object]) -> None:
        self.t, self.function = t, function
        self.buffers: dict[tuple[int, int], Buffer] = {}
        self.values: list[Held] = []
        parameters = function.body.args[: len(function.function_type.inputs)]
        is_lowered = isinstance(function, llvm.Func)
        # In the llvm dialect an array is one pointer, or else the leaves of a descriptor.
        is_spread = is_lowered and len(given) != len(parameters)
        for number, argument in enumerate(given):
            if len(self.values) >= len(parameters):
                break
            parameter = parameters[len(self.values)]
            title = f"argument {number} of @{function.sym_name} is '{parameter.type}'"
            if isinstance(parameter.type, llvm.PointerType) and isinstance(argument, np.ndarray):
                type = MemRefType(argument.shape, _element_type(argument.dtype))
                pieces = pieces_of(t, self._view(argument, parameter, type, title))
                types = [each.type for each in parameters[len(self.values) :]]
                if is_spread and len(types) < piece_count(type):
                    raise TypeError(f"{title}, and too few follow it for an array of {argument.ndim} dimensions")
                pairs = zip(pieces, types, strict=False) if is_spread else [(pieces[1], types[0])]
                self.values += [assembled([piece], type) for piece, type in pairs]
            elif isinstance(parameter.type, MEMREFS):
                self.values.append(self._view(argument, parameter, parameter.type, title))
            elif isinstance(parameter.type, TENSORS):
                self.values.append(_tensor(argument, parameter.type, title))
            else:
                self.values.append(_number(argument, parameter.type, title))
        else:
            if len(self.values) == len(parameters):
                return
        raise TypeError(f"@{function.sym_name} takes {len(parameters)} arguments, but got {len(given)}")

    def _view(self, given: object, parameter: Value, type: MemRefType | UnrankedMemRefType, title: str) -> View:
        array = _checked_array(given, type, title)
        _check_layout(array, type, title)
        data = array.reshape(-1).view(np.uint8)
        encoding = encoding_of(type.element)
        tail = vector_shape(type.element)
        if encoding.is_packed or encoding.size != np.prod(tail, dtype=int) * array.itemsize:
            raise Unsupported(f"how an array holds elements of type '{type.element}'", parameter.loc)
        key = data.ctypes.data, data.size
        if key not in self.buffers or (self.buffers[key].is_constant and array.flags.writeable):
            new = Buffer(parameter, "unified", "borrowed", data, data.size, self.t.machine.budget)
            buffer = self.buffers.setdefault(key, new)
            buffer.data, buffer.cells, buffer.is_constant = data, new.cells, not array.flags.writeable
            buffer.stored = encoding.dtype.type
        return View(self.buffers[key], type.element, array.shape[: array.ndim - len(tail)], pitch=encoding.size)


def _fits(wanted: Sequence[int], given: Sequence[int]) -> bool:
    return len(wanted) == len(given) and all(a in (b, DYNAMIC) for a, b in zip(wanted, given, strict=True))


def _checked_array(array: object, type: Type, title: str) -> Array:
    dtype = dtype_of(element_of(type))
    dtypes = (dtype, np.dtype(f"u{dtype.itemsize}")) if dtype.kind == "i" else (dtype,)
    if not isinstance(array, np.ndarray) or array.dtype not in dtypes:
        given = getattr(array, "dtype", array.__class__.__name__)
        raise TypeError(f"{title}, so it needs a NumPy array of {dtype}, not {given}")
    if isinstance(type, ShapedType) and not _fits(type.shape + vector_shape(type.element), array.shape):
        raise ValueError(f"{title}, but its array has the shape {array.shape}")
    return array


def _tensor(given: object, type: Type, title: str) -> Array:
    array = _checked_array(np.asarray(given) if isinstance(given, np.generic) else given, type, title)
    return wrap(array[..., None], type) if array.dtype.kind in "iu" else array[..., None]


def _check_layout(array: Array, type: MemRefType | UnrankedMemRefType, title: str) -> None:
    if not array.flags.c_contiguous:
        raise ValueError(f"{title}, so its array must be C-contiguous")
    if isinstance(type, MemRefType):
        layout = type.strides_and_offset
        actual = MemRefType(array.shape[: type.rank], type.element).strides_and_offset
        if type.layout and not (layout and actual and _fits((*layout[0], layout[1]), (*actual[0], 0))):
            raise ValueError(f"{title}, which is not the layout of a C-contiguous array")


def _number(argument: object, type: Type, title: str) -> Array:
    given, dtype = np.asarray(argument), dtype_of(type)
    is_integer = dtype.kind in "ibO"
    if given.shape != vector_shape(type) or given.dtype.kind not in ("iubO" if is_integer else "iubfV" + dtype.kind):
        raise TypeError(f"{title}, but got {argument!r}")
    return bare(wrap(given[..., None], type) if is_integer else given[..., None].astype(dtype))


def _array(t: Threads, function: Op, view: View) -> Array:
    array = host_array(t, function, view, "reads")
    if (bad := unwritten(view)) is not None:
        element = f"element {np.argwhere(bad)[0].tolist()} of {view.buffer}"
        report(Diagnostic("warning", function.loc, f"uninitialized-read: nothing has written {element}, a result"))
    if t.machine.unfreed is not None:
        t.machine.unfreed.pop(view.buffer.serial, None)
    return array


def _tensor_array(t: Threads, function: Op, tensor: Data) -> Array:
    """As for a memref, what nothing has written gets a warning."""
    if not (isinstance(tensor, Poisoned) and tensor.source.kind == "uninitialized-read"):
        return np.array(t.use(function, tensor)[..., 0], order="C")
    if tensor.bad.any() and t.machine.checks:
        message = f"nothing has written element {np.argwhere(tensor.bad[..., 0])[0].tolist()} of a result"
        warning = Diagnostic("warning", function.loc, f"uninitialized-read: {message}")
        report(warning.note(tensor.source.op.loc, "it is from here"))
    return np.array(tensor.data[..., 0], order="C")


def to_python(t: Threads, function: Op, value: Held, type: Type) -> Returned:
    """A descriptor does not say what its elements are, so they are of the type that was last stored in its buffer."""
    if isinstance(type, TENSORS):
        return _tensor_array(t, function, as_data(value))
    value = t.use(function, value)
    if isinstance(value, View):
        return _array(t, function, value)
    if is_descriptor(type):
        pieces = leaves(value)
        dtype = np.dtype(buffer_at(t, function, int(as_numbers(pieces[1])), "the result is at").stored or np.int8)
        return _array(t, function, held_as(View, view_from(t, function, pieces, _element_type(dtype))))
    if (members := members_of(type)) is not None:
        return tuple([to_python(t, function, *each) for each in zip(as_members(value), members, strict=True)])
    return with_lanes(value)[..., 0][()] if isinstance(value, (np.ndarray, np.generic)) else None
