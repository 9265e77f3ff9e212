"""What a fault calls the part of a Fortran variable that is read or written."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from gpuopt.ir import Op, Value
from gpuopt.passes.cuf.markers import Element, name_on
from gpuopt.simulator.groups import Values
from gpuopt.simulator.values import data_of


def in_lane(value: Any, lane: int) -> int:
    numbers = np.atleast_1d(data_of(value))
    return int(numbers[lane if numbers.size > 1 else 0])


def subscripted(name: str, subscripts: Sequence[object]) -> str:
    return f"{name}({', '.join(map(str, subscripts))})" if subscripts else name


def _subscripts(element: Element, values: Values, lane: int) -> list[int] | None:
    """None unless the values that are still there give the element's address."""
    if not all(value in values for value in (*element.operands, element.out)):
        return None
    address, *numbers = (in_lane(values[value], lane) for value in element.operands)
    subscripts = numbers[::4]
    address += sum(
        [(at - lower) * stride for at, lower, stride in zip(subscripts, numbers[1::4], numbers[3::4], strict=True)]
    )
    return subscripts if address == in_lane(values[element.out], lane) else None


def accessed_part(op: Op, values: Values, lane: int) -> str:
    """Such as `p(3)%v(2)`. It is empty if the op is not about a variable."""
    name, pointers = name_on(op), [value for value in op.operands if value.type.text == "!llvm.ptr"]
    if not name or not pointers or op.name not in ("llvm.load", "llvm.store", "llvm.atomicrmw", "llvm.cmpxchg"):
        return ""
    text = name
    address: Value = pointers[-1 if op.name == "llvm.store" else 0]
    while address.op and address.op.name in (Element.name, "llvm.getelementptr"):
        element = address.op
        is_its_own = isinstance(element, Element) and element.variable and name.startswith(element.variable)
        if isinstance(element, Element) and is_its_own:
            if (subscripts := _subscripts(element, values, lane)) is None:
                return ""
            text = subscripted(element.variable, subscripts) + text[len(element.variable) :]
            name = element.variable.rpartition("%")[0]
        address = element.operands[0]
    return text
