"""Python's values as the arguments of a Fortran procedure: NumPy arrays in Fortran's order, which change in place."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from gpuopt.dialects import fir, llvm
from gpuopt.dialects.fir.queries import element_type, entity_of, entity_shape, has_dynamic_size, pointee
from gpuopt.dialects.fir.types.simple import DESCRIPTORS
from gpuopt.interfaces.functions import Function
from gpuopt.ir import ArrayAttr, FunctionType, StringAttr, Type
from gpuopt.passes.cuf import markers
from gpuopt.passes.cuf.layout import ELEMENT_KINDS, VERSION, footprint, is_open_descriptor, lowered, size_of, type_code
from gpuopt.simulator import pointers
from gpuopt.simulator.constants import zeros
from gpuopt.simulator.faults import Unsupported
from gpuopt.simulator.fortran.descriptors import Descriptor
from gpuopt.simulator.memory import Buffer
from gpuopt.simulator.threads import Threads
from gpuopt.simulator.values import Array, DType, Held, as_members, bare

_CONVERTED_FROM = {"i": "iub", "u": "iub", "f": "iuf", "c": "iufc", "S": "SU", "V": "V"}  # kinds of Python's numbers


def dtype_for(type: Type) -> DType:
    """Of an element. A logical is an integer of its size, and a derived type an aligned structured one."""
    if isinstance(type, fir.SequenceType):
        return np.dtype((dtype_for(type.element), type.shape[::-1]))
    if isinstance(type, fir.RecordType):
        names = [name for name, _ in type.fields]
        formats = [dtype_for(member) for _, member in type.fields]
        return np.dtype(
            {"names": names, "formats": formats, "offsets": footprint(type).offsets, "itemsize": size_of(type)}
        )
    kind, bits = ELEMENT_KINDS.get(type_code(type), ("V", 0))
    if kind == "V" or bits > 64 or has_dynamic_size(type):
        raise Unsupported(f"how NumPy holds Fortran's '{type}'")
    return np.dtype(f"{'i' if kind == 'b' else kind}{size_of(type)}")


class FortranArguments:
    """Those of one call. An array that is passed twice is one buffer, so that races between its two uses are seen."""

    def __init__(self, t: Threads, function: Function, given: Sequence[object]) -> None:
        self.t, self.function = t, function
        self.buffers: dict[tuple[int, int], Buffer] = {}
        self.widened: list[tuple[Array, Array]] = []  # arrays of `bool`, and the logicals that stand for them
        signature = function.get_attr(markers.SIGNATURE)
        names = function.get_attr(markers.PARAMETERS)
        assert isinstance(signature, FunctionType) and isinstance(names, ArrayAttr)
        self.names = [name.value for name in names.items if isinstance(name, StringAttr)]
        if len(given) != len(self.names):
            listed = f"{len(self.names)} arguments ({', '.join(self.names)})"
            raise TypeError(f"'{markers.name_on(function)}' takes {listed}, but got {len(given)}")
        self.values = list(map(self._value, given, signature.inputs, self.names))

    def _value(self, given: object, type: Type, name: str) -> Held:
        title = f"the argument '{name}' of '{markers.name_on(self.function)}'"
        entity = entity_of(type)
        if isinstance(type, fir.BoxCharType):
            array = given if isinstance(given, np.ndarray) else np.array(given, "S")
            array = self._array(array, fir.CharacterType(1, array.itemsize), title)
            return self._address(array, name), np.int64(array.itemsize)
        if is_open_descriptor(type) or (type is not pointee(type) and isinstance(pointee(type), DESCRIPTORS)):
            raise Unsupported(f"how to pass {title} from Python", self.function.loc)
        if entity is type:
            address = self._address(_number(given, type, title), name)
            return bare(pointers.load(self.t, self.function, np.array([address]), lowered(type)))
        if given is None:  # for an OPTIONAL one
            return zeros(lowered(type))
        is_scalar = not isinstance(entity, fir.SequenceType) and not isinstance(given, np.ndarray)
        array = _number(given, entity, title) if is_scalar else self._array(given, element_type(entity), title)
        address = self._address(array, name)
        if not isinstance(type, DESCRIPTORS):
            return address
        if array.ndim != len(entity_shape(type)):
            raise ValueError(f"{title} has {len(entity_shape(type))} dimensions, but its array has {array.ndim}")
        code = type_code(element_type(entity))
        axes = Descriptor(0, array.itemsize, code, ()).packed([1] * array.ndim, array.shape).axes
        header: tuple[Held, ...] = (
            address,
            np.int64(array.itemsize),
            np.int32(VERSION),
            *map(np.int8, (array.ndim, code, 0, 0)),
        )
        bounds = tuple([tuple(map(np.int64, axis)) for axis in axes])
        filled: tuple[Held, ...] = (*header, bounds) if axes else header
        return (*filled, *as_members(zeros(lowered(type)))[len(filled) :])

    def _array(self, array: object, element: Type, title: str) -> Array:
        dtype = dtype_for(element)
        takes_bool = isinstance(element, fir.LogicalType)
        if not isinstance(array, np.ndarray) or not (array.dtype == dtype or (takes_bool and array.dtype == bool)):
            found = getattr(array, "dtype", array.__class__.__name__)
            raise TypeError(f"{title} needs a NumPy array of {'bool or ' if takes_bool else ''}{dtype}, not {found}")
        if not array.flags.f_contiguous:
            raise ValueError(f"{title} needs an array in Fortran's order, such as `np.asfortranarray` makes")
        if array.dtype == dtype or dtype.itemsize == 1:
            return array
        logicals = array.astype(dtype, order="F")
        logicals.flags.writeable = array.flags.writeable
        if array.flags.writeable:
            self.widened.append((array, logicals))
        return logicals

    def _address(self, array: Array, name: str) -> np.int64:
        data, machine = array.reshape(-1, order="F").view(np.uint8), self.t.machine
        key = data.ctypes.data, data.size
        if key not in self.buffers:
            origin = markers.Undefined(name, llvm.ptr).set_attrs({markers.NAME: StringAttr(name)})
            origin.loc = self.function.loc
            self.buffers[key] = Buffer(origin, "unified", "borrowed", data, data.size, machine.budget)
            self.buffers[key].is_constant = not array.flags.writeable
        return np.int64(machine.addresses.of_buffer(self.buffers[key]))


def _number(given: object, type: Type, title: str) -> Array:
    dtype = dtype_for(type)
    array = np.array(given, dtype) if dtype.kind == "V" and isinstance(given, tuple) else np.asarray(given)
    if array.size != 1 or array.dtype.kind not in _CONVERTED_FROM[dtype.kind]:
        raise TypeError(f"{title} is of type {dtype}, but got {given!r}")
    found = array.astype(dtype).reshape(())
    if dtype.kind in "iu" and found != array:
        raise ValueError(f"{title} is of type {dtype}, which cannot hold {given!r}")
    return found
