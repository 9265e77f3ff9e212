"""What a fault calls the part of a Fortran variable that is read or written."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.ir import Op, Value
from gpuopt.passes.cuf.markers import Element, name_on
from gpuopt.simulator.values import Held, Values, as_array, data_of

_ADDRESS_OPERANDS = {"llvm.load": 0, "llvm.store": 1, "llvm.atomicrmw": 0, "llvm.cmpxchg": 0}


def in_lane(value: Held, lane: int) -> int:
    numbers = as_array(data_of(value))
    return int(numbers[lane if numbers.size > 1 else 0])


def subscripted(name: str, subscripts: Sequence[object]) -> str:
    return f"{name}({', '.join(map(str, subscripts))})" if subscripts else name


def _subscripts(element: Element, inner: Element, values: Values, lane: int) -> list[int] | None:
    """Those in `element`'s array of the address that `inner` gives. None if the values for that are gone.

    The two differ where `element` is the start of a contiguous section.
    """
    if not all(value in values for value in (*element.operands, element.out, inner.out)):
        return None
    address, *numbers = (in_lane(values[value], lane) for value in element.operands)
    subscripts, lowers, strides = numbers[::4], numbers[1::4], numbers[3::4]
    offset = sum([(at - lower) * stride for at, lower, stride in zip(subscripts, lowers, strides, strict=True)])
    if address + offset != in_lane(values[element.out], lane) or (inner is not element and min(strides) <= 0):
        return None
    offset = in_lane(values[inner.out], lane) - address
    for axis in reversed(range(len(strides))) if inner is not element else ():
        position, offset = divmod(offset, strides[axis])
        subscripts[axis] = lowers[axis] + position
    return subscripts


def accessed_part(op: Op, values: Values, lane: int) -> str:
    """Such as `p(3)%v(2)`. It is empty if that is not known."""
    name = text = name_on(op)
    if not name or op.name not in _ADDRESS_OPERANDS:
        return ""
    address: Value = op.operands[_ADDRESS_OPERANDS[op.name]]
    arrays: dict[str, list[Element]] = {}
    while address.op and address.op.name in (Element.name, "llvm.getelementptr"):
        if isinstance(address.op, Element):
            arrays.setdefault(address.op.variable, []).append(address.op)
        address = address.op.operands[0]
    for array, elements in arrays.items():
        subscripts = _subscripts(elements[-1], elements[0], values, lane) if array else None
        if subscripts is None:
            return ""
        if f"{name}%".startswith(f"{array}%"):
            text = subscripted(array, subscripts) + text[len(array) :]
    return text
