"""How a plugin says what an op of its own does."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from gpuopt.ir import CompileError, FloatType, IndexType, IntegerType, Op, Region, Type, element_of
from gpuopt.ir.builtin.types import CONTAINERS, ComplexType, VectorType, vector_shape
from gpuopt.simulator import access
from gpuopt.simulator.masks import narrow
from gpuopt.simulator.meanings import Function, meanings
from gpuopt.simulator.memory import Index, View
from gpuopt.simulator.output import print_each
from gpuopt.simulator.threads import Threads
from gpuopt.simulator.values import ALL, Array, Held, Poisoned, as_data, dtype_of, index_value, wrap


def _as_type(value: Held, type: Type) -> Held:
    """A number or a vector, from whatever a plugin gives that NumPy takes for one."""
    is_numbers = isinstance(element_of(type), (IntegerType, IndexType, FloatType, ComplexType))
    if not is_numbers or (isinstance(type, CONTAINERS) and not isinstance(type, VectorType)):
        return value
    if isinstance(value, Poisoned):
        return value
    array, dtype = np.atleast_1d(np.asarray(value)), dtype_of(type)
    array = wrap(array, type) if dtype.kind in "ibO" and array.dtype.kind in "iubO" else array.astype(dtype)
    return np.broadcast_to(array, (*vector_shape(type), array.shape[-1]))


class Lanes:
    """The threads that run an op together. All that they do here is checked as any other op's work is."""

    def __init__(self, t: Threads, op: Op) -> None:
        self._threads, self._op = t, op

    def load(self, memref: View, *indices: Index) -> Array:
        t, op = self._threads, self._op
        return t.use(op, access.load(t, op, memref, list(map(index_value, indices))))

    def store(self, value: Any, memref: View, *indices: Index) -> None:
        stored = as_data(_as_type(value, memref.element))
        access.store(self._threads, self._op, stored, memref, list(map(index_value, indices)))

    def run(self, region: Region, *arguments: Any, where: ArrayLike = ALL) -> Sequence[Any] | None:
        """Run a region in the lanes `where` a condition holds, and give what it yields; None if there are none."""
        t = self._threads
        if (mask := narrow(t.mask, np.atleast_1d(where))) is None:
            return None
        t.machine.tick(self._op)
        with t.only(mask):
            given = [_as_type(value, arg.type) for value, arg in zip(arguments, region.args, strict=True)]
            return [t.use(self._op, value) for value in t.run(region, given)]

    def print(self, text: str) -> None:
        """Once for each thread."""
        print_each(self._threads, lambda position: text)


def meaning(*kinds: type[Op] | str) -> Callable[[Function], Function]:
    """A decorator that gives ops, by class or name, a meaning: `function(op, lanes, *operands)`.

    That returns the result, or a list of them. A number is an array with an entry for each thread, or with
    one for all; a vector has that axis last.
    """

    def add(function: Function) -> Function:
        def step(op: Op, t: Threads, *operands: Held) -> list[Held]:
            try:
                found = function(op, Lanes(t, op), *operands)
                if not op.results:
                    results = []
                elif isinstance(found, list):
                    results = found
                else:
                    results = [found]
                return [_as_type(*pair) for pair in zip(results, op.result_types, strict=True)]
            except (CompileError, MemoryError):
                raise
            except Exception as error:
                raise op.plain_error(f"the meaning of '{op.name}' failed: {type(error).__name__}: {error}") from error

        names = [kind if isinstance(kind, str) else kind.name for kind in kinds]
        for name in names:
            meanings.load(name.partition(".")[0])
        meanings.of(*names)(step)
        return function

    return add
