"""Runs a structured op on whole arrays, and gives what its loops would give.

Iterations that differ in a loop which indexes every init write different elements, so those loops become lanes. The
others are *ordered*, and go in turn. If the body only combines each init with a term, the terms of many turns are
worked out at once, and then combined in order.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial, reduce
from typing import NamedTuple

import numpy as np

from gpuopt.dialects import linalg
from gpuopt.dialects.linalg.reductions import float_factors, folds_of, ordered_loops
from gpuopt.dialects.vector.maps import picked_dims
from gpuopt.ir import AffineConstant, AffineDim, AffineMap, Op, Value, f32, f64
from gpuopt.simulator.arithmetic import ROWS, Function
from gpuopt.simulator.iterations import Body
from gpuopt.simulator.machine import Machine
from gpuopt.simulator.ops.affine import evaluator
from gpuopt.simulator.tensors import Draft, Shape
from gpuopt.simulator.threads import Threads
from gpuopt.simulator.values import Array, Data, Key, Poisoned, data_of, moved, poisoned

_CHUNK = 1 << 16  # iterations at once, whose values then stay in the processor's cache
_LONG_ROW = 128  # elements, from which on a call of NumPy for each row costs little
# A sum of more products than this goes to BLAS, which adds them in an order of its own.
_MOST_PRODUCTS = 1 << 25

_ROUNDING = {"arith.addf": np.add, "arith.mulf": np.multiply, "complex.add": np.add}
_Given = dict[Key, Data]  # the body's arguments and indices, with an axis for each loop
_ASSOCIATIVE = "addi muli andi ori xori minsi maxsi minui maxui minimumf maximumf minnumf maxnumf"


@cache
def is_view(map: AffineMap) -> bool:
    """Whether each index is a constant, or a loop of its own."""
    loops = [expr for expr in map.results if not isinstance(expr, AffineConstant)]
    return all(isinstance(expr, AffineDim) for expr in loops) and len(set(loops)) == len(loops)


def _along(array: Array, map: AffineMap, sizes: Shape, order: Sequence[int]) -> Array:
    """With an axis for each loop, in `order`, and then the lanes. That of a loop which is no index has length 1."""
    if not is_view(map):
        grid = np.indices(sizes, np.int64, sparse=True)
        ones = np.zeros([1] * len(sizes), np.int64)
        found: Array = array[tuple([evaluator(expr, map.num_dims)(grid) + ones for expr in map.results])]
        return found.transpose(*order, len(order))
    loops = picked_dims(map)
    others = [loop for loop in order if loop not in loops]
    key = [expr.value if isinstance(expr, AffineConstant) else slice(None) for expr in map.results]
    axes = [(loops + others).index(loop) for loop in order]
    return array[*key, *[None] * len(others), :].transpose(*axes, len(order))


def _chunks(sizes: Shape, most: int) -> Iterator[tuple[slice, ...]]:
    """Boxes of at most so many points that cover a nest of loops, in order."""
    lengths: list[int] = []
    for size in reversed(sizes):
        lengths.insert(0, min(size, max(most, 1)))
        most //= size
    starts = [range(0, size, length) for size, length in zip(sizes, lengths, strict=True)]
    for first in itertools.product(*starts):
        yield tuple([slice(at, min(at + length, size)) for at, length, size in zip(first, lengths, sizes, strict=True)])


def _part(array: Array, box: Sequence[slice]) -> Array:
    return array[tuple([each if size > 1 else slice(None) for each, size in zip(box, array.shape, strict=False)])]


def in_order(ufunc: np.ufunc, first: Array, rows: Array) -> Array:
    """`first` combined with each row in turn."""
    if first.size >= _LONG_ROW:
        return np.asarray(reduce(ufunc, rows, first))
    return np.asarray(ufunc.accumulate(np.concatenate([first[None], rows]), axis=0)[-1])


def _pairwise(function: Function, first: Array, rows: Array) -> Array:
    while len(rows) > 1:
        half = len(rows) // 2
        first = function(first, rows[-1]) if len(rows) % 2 else first
        rows = function(rows[:half], rows[half : 2 * half])
    return function(first, rows[0])


def _combiner(op: Op) -> Function | None:
    """From a first value and rows of terms to what the op makes of them all, if there is a quick way."""
    name = op.name.removeprefix("arith.")
    if op.name in _ROUNDING:
        return partial(in_order, _ROUNDING[op.name])
    is_exact = name in _ASSOCIATIVE.split() and not getattr(op, "overflow_flags", None)
    return partial(_pairwise, ROWS[name](op.result.type)) if is_exact else None


class _Init(NamedTuple):
    """`along` gives its array an axis for each loop."""

    argument: Value
    draft: Draft
    along: Callable[[Array], Array]

    def read(self, box: Sequence[slice]) -> Data:
        return moved(self.draft.value, lambda array: _part(self.along(array), box).copy())

    def write(self, box: Sequence[slice], value: Data) -> None:
        self.draft.change(lambda array, new: np.copyto(_part(self.along(array), box), new), value)


def _combined(combine: Function, old: Data, terms: Data) -> Data:
    shape = data_of(old).shape
    rows = moved(terms, lambda array: array.reshape(-1, *shape))
    total: Data = combine(data_of(old), data_of(rows))
    total = poisoned(total, old.bad, old.source) if isinstance(old, Poisoned) else total
    return poisoned(total, rows.bad.any(axis=0), rows.source) if isinstance(rows, Poisoned) else total


def _add_products(init: _Init, factors: Sequence[Array]) -> None:
    totals = init.along(init.draft.data)
    left, right = [factor.squeeze().astype(totals.dtype, copy=False) for factor in factors]
    left_axes, right_axes = [[axis for axis, size in enumerate(each.shape) if size > 1] for each in factors]
    kept = [axis for axis, size in enumerate(totals.shape) if size > 1 and axis in left_axes + right_axes]
    sums = np.einsum(left, left_axes, right, right_axes, kept, optimize=True)
    totals += sums.reshape([size if axis in kept else 1 for axis, size in enumerate(totals.shape)])


class Nest:
    """For an op whose inits' maps are views."""

    def __init__(self, op: linalg.Structured, machine: Machine) -> None:
        self.op, self.body = op, Body.whole(machine, op.body)
        self.arguments = list(zip(op.body.args, op.indexing_maps, strict=True))
        self.ordered = ordered_loops(op)
        self.order = self.ordered + [loop for loop in range(len(op.iterator_types)) if loop not in self.ordered]
        self.indexed = {each.dim for each in op.index_ops()}
        folds = folds_of(op)
        self.combiners = [combine for fold in folds if (combine := _combiner(fold.op))]
        self.folds = folds if len(self.combiners) == len(folds) else []
        combiners = [fold.op for fold in self.folds]
        others = [each for each in self.body.ops if each not in combiners]
        self.terms = Body(machine, op.body, others, [fold.term for fold in self.folds])

    def run(self, t: Threads, sizes: Shape, inputs: Sequence[Data], drafts: Sequence[Draft]) -> None:
        """The operands have the active lanes only. No size is 0."""
        along = partial(_along, sizes=sizes, order=self.order)
        given: _Given = {
            argument: moved(tensor, partial(along, map=map))
            for (argument, map), tensor in zip(self.arguments, inputs, strict=False)
            if argument.is_used
        }
        for loop in self.indexed:
            given[self.op, loop] = along(np.arange(sizes[loop])[:, None], AffineMap(len(sizes), 0, (AffineDim(loop),)))
        inits = []
        for (argument, map), draft in zip(self.arguments[len(inputs) :], drafts, strict=True):
            draft.widen(t.active.size)
            inits.append(_Init(argument, draft, partial(along, map=map)))
        shape = (*[sizes[loop] for loop in self.order], t.active.size)
        if not self.folds:
            self._in_turn(t, shape, given, inits)
        elif math.prod(shape) > _MOST_PRODUCTS and (factors := self._factors(given)):
            _add_products(inits[0], factors)
        else:
            self._by_terms(t, shape, given, inits)

    def _lanes(self, t: Threads, body: Body, box: Sequence[slice], shape: Shape, given: _Given) -> list[Data]:
        """What a body gives for the iterations in a box of the ordered loops, in the shape of those."""

        def flat(array: Array) -> Array:
            return np.broadcast_to(_part(array, box), shape).ravel()

        t.machine.tick(self.op)
        shape = (*[each.stop - each.start for each in box], *shape[len(box) :])
        found = body.run(t, math.prod(shape), {key: moved(value, flat) for key, value in given.items()})
        return [moved(each, lambda lanes: lanes.reshape(shape)) for each in found]

    def _in_turn(self, t: Threads, shape: Shape, given: _Given, inits: Sequence[_Init]) -> None:
        for box in _chunks(shape[: len(self.ordered)], 1):
            given.update({init.argument: init.read(box) for init in inits if init.argument.is_used})
            for init, found in zip(inits, self._lanes(t, self.body, box, shape, given), strict=True):
                init.write(box, found)

    def _by_terms(self, t: Threads, shape: Shape, given: _Given, inits: Sequence[_Init]) -> None:
        count, totals = len(self.ordered), [init.read(()) for init in inits]
        for box in _chunks(shape[:count], _CHUNK // math.prod(shape[count:])):
            totals = list(map(_combined, self.combiners, totals, self._lanes(t, self.terms, box, shape, given)))
        for init, total in zip(inits, totals, strict=True):
            init.write((), total)

    def _factors(self, given: _Given) -> list[Array]:
        """The two inputs, if all that the body does is to add their product to a float that BLAS knows."""
        factors = [given[argument] for argument in float_factors(self.op)]
        plain = [factor for factor in factors if isinstance(factor, np.ndarray)]
        return plain if len(plain) == len(factors) and self.folds[0].term.type in (f32, f64) else []
