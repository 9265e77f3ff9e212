"""A structured op on buffers, as the kernels see it."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence

from gpuopt.dialects import linalg
from gpuopt.dialects.affine.expansion import expand
from gpuopt.dialects.linalg.indexing import loop_sources, operand_shape
from gpuopt.dialects.linalg.reductions import folds_of
from gpuopt.dialects.tensor.sizes import size_of
from gpuopt.interfaces.slices import without
from gpuopt.interfaces.views import Index
from gpuopt.ir import DYNAMIC, AffineDim, AffineExpr, MemRefType, Value, ValueMap
from gpuopt.ir.builtin.flattening import linear_form
from gpuopt.passes.linalg_to_gpu.kernels.code import Code

Point = Mapping[int, Index]  # an iteration of some of the loops


def _loops_in(exprs: Sequence[AffineExpr]) -> set[int]:
    return {each.position for expr in exprs for each in expr.variables if isinstance(each, AffineDim)}


def _told_apart(subscript: AffineExpr, sizes: Sequence[int]) -> set[int]:
    """The loops whose indices follow from its value, as the digits of a number do: both in `4 * i + j` if `j < 4`."""
    terms = (linear_form(subscript) or {}).items()
    digits = sorted([(abs(factor), term.position) for term, factor in terms if isinstance(term, AffineDim)])
    reach = 0.0  # of the digits so far
    for factor, loop in digits:
        if factor <= reach:
            return set()
        reach += math.inf if sizes[loop] == DYNAMIC else factor * max(sizes[loop] - 1, 0)
    return {loop for _, loop in digits}


class Nest:
    """Iterations that differ in a `parallel` loop write different elements. The `ordered` loops are the others."""

    sizes: list[Index]  # after `measure`

    def __init__(self, op: linalg.Structured) -> None:
        self.op, self.maps, self.inits = op, op.indexing_maps, op.init_span()
        loops, sizes = range(len(op.iterator_types)), op.static_loop_ranges
        apart = [{loop for expr in self.maps[n].results for loop in _told_apart(expr, sizes)} for n in self.inits]
        self.parallel = [loop for loop in loops if all(loop in each for each in apart)]
        self.ordered = [loop for loop in loops if loop not in self.parallel]
        self.folds = folds_of(op)
        self.starts: dict[int, Value] = {}  # for an init's number, a scalar that stands for all its old elements
        # Whether a thread can keep the inits' elements to itself until its ordered loops are done.
        self.accumulates = not self.ordered or all(
            op.reads(number) and self.loops_of(number).isdisjoint(self.ordered) for number in self.inits
        )

    @property
    def read_inputs(self) -> list[int]:
        """The numbers of those buffers."""
        op = self.op
        return [n for n, value in enumerate(op.inputs) if op.reads(n) and isinstance(value.type, MemRefType)]

    def loops_of(self, number: int) -> set[int]:
        """Those that index an operand."""
        return _loops_in(self.maps[number].results)

    def covers(self, number: int) -> bool:
        """Whether the kernel stores each element of an init just once."""
        sizes = operand_shape(self.op.operands[number].type)
        dims = zip(self.maps[number].results, sizes, strict=True)
        moving = [expr for expr, size in dims if expr.variables or size != 1]
        is_plain = all(isinstance(expr, AffineDim) for expr in moving)
        return self.accumulates and is_plain and len(moving) == len(self.parallel)

    def measure(self, code: Code) -> None:
        """Find the sizes, and put the parallel loops in the order of the first init's dimensions in memory."""
        self.sizes = [size_of(code, self.op.operands[n], dim) for n, dim in loop_sources(self.maps) or ()]
        self.parallel = self.in_order_of(self.inits.start if self.inits else 0, self.parallel)

    def _subscripts(self, number: int) -> list[set[int]]:
        """The loops in each subscript that moves, the one with the shortest stride last."""
        type, exprs = self.op.operands[number].type, self.maps[number].results
        strides = type.strides_and_offset[0] if isinstance(type, MemRefType) and type.strides_and_offset else ()
        contiguous = [axis for axis, stride in enumerate(strides) if stride == 1]
        axes = [*without(range(len(exprs)), contiguous), *contiguous]
        moving = [{loop for loop in _loops_in([exprs[axis]]) if self.sizes[loop] != 1} for axis in axes]
        return [loops for loops in moving if loops]

    def contiguous(self, number: int) -> set[int]:
        """The loops that go along the contiguous dimension of an operand."""
        subscripts = self._subscripts(number)
        return subscripts[-1] if subscripts else set()

    def in_order_of(self, number: int, loops: Sequence[int]) -> list[int]:
        depths = {loop: depth for depth, each in enumerate(self._subscripts(number)) for loop in each}
        return sorted(loops, key=lambda loop: depths.get(loop, -1))

    # Several loops as one.

    def count(self, code: Code, loops: Sequence[int]) -> Index:
        return code.product([self.sizes[loop] for loop in loops])

    def static_count(self, loops: Sequence[int]) -> int | None:
        count = 1
        for loop in loops:
            if not isinstance(size := self.sizes[loop], int):
                return None
            count *= size
        return count

    def has_at_least(self, loops: Sequence[int], least: int) -> bool:
        """Dynamic sizes are taken to be large."""
        count = self.static_count(loops)
        return count is None or count >= least

    def point(self, code: Code, loops: Sequence[int], number: Index) -> dict[int, Index]:
        return dict(zip(loops, code.digits(number, [self.sizes[loop] for loop in loops]), strict=True))

    # One iteration.

    def _indices(self, code: Code, number: int, point: Point) -> list[Value]:
        map = self.maps[number]
        return expand(code, map, [code.value(point.get(loop, 0)) for loop in range(map.num_dims)])

    def load(self, code: Code, number: int, point: Point) -> Value:
        operand = self.op.operands[number]
        if number in self.starts or not isinstance(operand.type, MemRefType):
            return self.starts.get(number, operand)
        return code.load(operand, *self._indices(code, number, point))

    def load_inits(self, code: Code, point: Point) -> list[Value]:
        return [self.load(code, number, point) for number in self.inits]

    def store(self, code: Code, elements: Sequence[Value], point: Point) -> None:
        for number, element in zip(self.inits, elements, strict=True):
            code.store(element, self.op.operands[number], *self._indices(code, number, point))

    def _run(self, code: Code, point: Point, given: Mapping[int, Value]) -> ValueMap:
        body = self.op.body
        elements: ValueMap = {
            argument: given.get(number) or self.load(code, number, point)
            for number, argument in enumerate(body.args)
            if argument.is_used
        }
        for inner in body.ops[:-1]:
            if isinstance(inner, linalg.Index):
                elements[inner.out] = code.value(point[inner.dim])
            else:
                code.clone(inner, elements)
        return elements

    def apply(self, code: Code, point: Point, given: Mapping[int, Value]) -> list[Value]:
        """What the body yields. It loads the elements that are not `given`, by their operands' numbers."""
        elements = self._run(code, point, given)
        return [elements.get(value, value) for value in self.op.yielded]

    def evaluate(self, code: Code, point: Point, value: Value) -> Value:
        """One of the body's that does not depend on the inits. The other ops are left unused."""
        found: Value = self._run(code, point, {}).get(value, value)
        return found

    def accumulate(self, code: Code, point: Point, totals: Sequence[Value]) -> list[Value]:
        """`apply`, with these for the inits' elements."""
        return self.apply(code, point, dict(zip(self.inits, totals, strict=True)))
