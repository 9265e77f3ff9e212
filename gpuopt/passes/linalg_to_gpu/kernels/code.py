"""Builds launches, and the loops and index arithmetic in them. An index is never negative."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import reduce

from gpuopt.dialects import arith, gpu, memref, scf
from gpuopt.dialects.arith.ops.arithmetic import as_value
from gpuopt.dialects.gpu.attributes.enums import WORKGROUP
from gpuopt.interfaces.views import Index
from gpuopt.ir import Builder, MemRefType, Type, Value
from gpuopt.ir.builtin.data_layout import power_of_two_from

WARP = 32
BLOCK = 256  # threads


def at_least(size: Index, least: int) -> bool:
    """A dynamic size is taken to be large."""
    return not isinstance(size, int) or size >= least


def power_of_two_for(size: Index, most: int) -> int:
    """The least that covers a size, up to `most`."""
    return min(power_of_two_from(size), most) if isinstance(size, int) else most


class Code(Builder):
    block_id: Value
    thread_x: Value
    thread_y: Value
    _launch: gpu.Launch

    # Indices.

    def value(self, index: Index) -> Value:
        return as_value(self, index)

    def _binary(self, kind: type[arith.IntBinary], fold: Callable[[int, int], int], a: Index, b: Index) -> Index:
        return fold(a, b) if isinstance(a, int) and isinstance(b, int) else self(kind(self.value(a), self.value(b)))

    def add(self, a: Index, b: Index) -> Index:
        if a == 0:
            return b
        return a if b == 0 else self._binary(arith.AddI, operator.add, a, b)

    def subtract(self, a: Index, b: Index) -> Index:
        return a if b == 0 else self._binary(arith.SubI, operator.sub, a, b)

    def multiply(self, a: Index, b: Index) -> Index:
        if 0 in (a, b):
            return 0
        if a == 1:
            return b
        return a if b == 1 else self._binary(arith.MulI, operator.mul, a, b)

    def least(self, a: Index, b: Index) -> Index:
        return self._binary(arith.MinUI, min, a, b)

    def divide(self, a: Index, b: Index) -> tuple[Index, Index]:
        """The quotient and the remainder."""
        if b == 1:
            return a, 0
        return self._binary(arith.DivUI, operator.floordiv, a, b), self._binary(arith.RemUI, operator.mod, a, b)

    def product(self, sizes: Sequence[Index]) -> Index:
        return reduce(self.multiply, [1, *sizes])

    def tiles(self, size: Index, tile: int) -> Index:
        """How many cover a size."""
        return size if tile == 1 else self._binary(arith.DivUI, operator.floordiv, self.add(size, tile - 1), tile)

    def position(self, number: Index, tile: int, within: Index) -> Index:
        return self.add(self.multiply(number, tile), within)

    def digits(self, number: Index, sizes: Sequence[Index]) -> list[Index]:
        """Of a number below the product of the sizes. The last changes fastest."""
        first = next((axis for axis, size in enumerate(sizes) if size != 1), len(sizes))
        digits: list[Index] = [0] * len(sizes)
        for axis in reversed(range(first, len(sizes))):
            number, digits[axis] = (0, number) if axis == first else self.divide(number, sizes[axis])
        return digits

    # Ragged edges. `index` runs over whole tiles that cover `size`.

    def clamped(self, index: Index, size: Index, tile: int) -> Index:
        """The last one for an index past the end, so that a thread with nothing to do needs no branch."""
        return index if isinstance(size, int) and not size % tile else self.least(index, self.subtract(size, 1))

    def is_inside(self, index: Index, size: Index, tile: int) -> Value | None:
        """None if it always is."""
        return None if isinstance(size, int) and not size % tile else self.compare("ult", index, size)

    def compare(self, predicate: str, a: Index, b: Index) -> Value:
        return self(arith.CmpI(predicate, self.value(a), self.value(b)))

    # Control.

    @contextmanager
    def when(self, *conditions: Value | None) -> Iterator[None]:
        given = [each for each in conditions if each is not None]
        with self.excursion():
            if given:
                both = reduce(lambda a, b: self(arith.AndI(a, b)), given)
                self.move_to_start(self.insert(scf.If.build(both)).then_region.entry)
            yield

    def repeat(
        self,
        bounds: tuple[Index, Index, Index],
        inits: Sequence[Value],
        body: Callable[[Index, Sequence[Value]], Sequence[Value]],
    ) -> Sequence[Value]:
        """A loop with these lower bound, upper bound and step. `body` goes from the carried values to the next."""
        lower, upper, step = bounds
        if isinstance(lower, int) and isinstance(upper, int) and isinstance(step, int) and upper <= lower + step:
            return body(lower, inits) if lower < upper else inits
        loop = self.insert(scf.For.build(self.value(lower), self.value(upper), self.value(step), inits, self.loc))
        with self.excursion():
            self.move_to_start(loop.body)
            following = body(loop.induction_var, loop.iter_args)
            if inits:
                self.insert(scf.Yield(following))
        return loop.results

    @contextmanager
    def launch(self, blocks: Index, threads_x: int, threads_y: int = 1) -> Iterator[None]:
        """The grid has one dimension, as only that one may be long. A GPU refuses an empty one."""
        with self.when(None if isinstance(blocks, int) else self.compare("ne", blocks, 0)):
            sizes = [self.value(size) for size in (blocks, 1, 1, threads_x, threads_y, 1)]
            self._launch = launch = self.insert(gpu.Launch.build(sizes[:3], sizes[3:], self.loc))
            self.block_id, (self.thread_x, self.thread_y, _) = launch.block_ids[0], launch.thread_ids
            self.move_before(self.move_to_end(launch.body.entry).insert(gpu.Terminator()))
            yield

    # Memory.

    def shared(self, shape: tuple[int, ...], element: Type) -> Value:
        self._launch.workgroup_count += 1
        return self._launch.body.entry.add_arg(MemRefType(shape, element, None, WORKGROUP), self.loc)

    def barrier(self) -> None:
        self.insert(gpu.Barrier())

    def load(self, buffer: Value, *indices: Index) -> Value:
        return self(memref.Load(buffer, list(map(self.value, indices))))

    def store(self, element: Value, buffer: Value, *indices: Index) -> None:
        self.insert(memref.Store(element, buffer, list(map(self.value, indices))))
