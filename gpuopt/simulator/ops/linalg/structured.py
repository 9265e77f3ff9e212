"""Structured ops: their shapes are checked, and then they run by whole arrays, or else one iteration at a time."""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence

import numpy as np

from gpuopt.dialects import linalg
from gpuopt.dialects.linalg.indexing import loop_sources, payload_type
from gpuopt.ir import AffineDim, Op, TensorType, Type, VectorType
from gpuopt.simulator.access import ViewAccess
from gpuopt.simulator.faults import Unsupported
from gpuopt.simulator.flow import Flow
from gpuopt.simulator.masks import narrow
from gpuopt.simulator.meanings import meanings, on_arrays
from gpuopt.simulator.memory import View
from gpuopt.simulator.ops.affine import evaluator
from gpuopt.simulator.ops.linalg.arrays import Nest, is_view
from gpuopt.simulator.tensors import (
    HOLDERS,
    Draft,
    Shape,
    check_memrefs,
    common,
    read_whole,
    shape_fault,
    sizes_of,
    take,
    tidied,
    unfilled,
    write_whole,
)
from gpuopt.simulator.threads import Threads
from gpuopt.simulator.values import Array, Data, Held, as_data, as_numbers, held_as, index_value, moved

# In a kernel, a whole operand is held for each thread. Past this many elements in all, iterations go one at a time.
_MOST_HELD = 1 << 22

_Operand = Data | View


@meanings.flow("linalg.index")
def _index(op: linalg.Index, flow: Flow) -> None:
    flow.copy(op, op.results, [(op.parent_op, op.dim)])


def _is_same_view(a: View, b: View) -> bool:
    parts = [(view.offset, view.shift, view.pitch, *view.sizes, *view.strides) for view in (a, b)]
    return len(parts[0]) == len(parts[1]) and all(np.all(x == y) for x, y in zip(*parts, strict=True))


def _shape(t: Threads, operand: _Operand, type: Type) -> Shape:
    if isinstance(operand, View):
        return common(t, operand.sizes)
    return sizes_of(operand, type) if isinstance(type, TensorType) else ()


class _Structured:
    def __init__(self, op: linalg.Structured, flow: Flow) -> None:
        self.op, self.nest, self.maps = op, Nest(op, flow.machine), op.indexing_maps
        self.inits = op.init_span()
        self.functions = [[evaluator(expr, map.num_dims) for expr in map.results] for map in self.maps]
        has_vectors = any(isinstance(payload_type(type), VectorType) for type in op.operand_types)
        self.suits_arrays = not has_vectors and all(is_view(self.maps[number]) for number in self.inits)
        self.checked: set[tuple[Shape, ...]] = set()

    def __call__(self, op: Op, t: Threads, *operands: _Operand) -> list[Held]:
        """Threads whose operands have the same shapes go together."""
        check_memrefs(t, op, *operands)
        varying = [size for x in operands if isinstance(x, View) for size in x.sizes if not isinstance(size, int)]
        if not varying:
            return list(self._run(t, operands))
        kinds = np.unique(np.stack(varying), axis=1, return_inverse=True)[1].ravel()
        for kind in np.unique(t.pick(kinds)):
            if (mask := narrow(t.mask, kinds == kind)) is not None:
                with t.only(mask):
                    self._run(t, operands)
        return []

    def _run(self, t: Threads, operands: Sequence[_Operand]) -> list[Data]:
        shapes = tuple([_shape(t, *each) for each in zip(operands, self.op.operand_types, strict=True)])
        sizes = tuple([shapes[number][axis] for number, axis in loop_sources(self.maps) or ()])
        if shapes not in self.checked:
            self._check(t, shapes, sizes)
            self.checked.add(shapes)
        if not all(sizes):
            return [Draft(t, self.op, as_data(operands[number])).value for number in self.inits if self.op.results]
        if self._can_use_arrays(t, operands, shapes):
            return self._by_arrays(t, operands, shapes, sizes)
        return self._in_turn(t, operands, sizes)

    def _check(self, t: Threads, shapes: Sequence[Shape], sizes: Shape) -> None:
        if min(sizes, default=0) < 0:
            raise shape_fault(t, self.op, f"a negative size, among {list(sizes)}")
        for number, (map, shape) in enumerate(zip(self.maps, shapes, strict=True)):
            for axis, (expr, size) in enumerate(zip(map.results, shape, strict=True)):
                if isinstance(expr, AffineDim):
                    needed, fits = f"{sizes[expr.position]}", size == sizes[expr.position]
                elif all(sizes):
                    used = [size if AffineDim(loop) in expr.variables else 1 for loop, size in enumerate(sizes)]
                    indices = self.functions[number][axis](np.indices(used, np.int64, sparse=True))
                    least, greatest = indices.min(), indices.max()
                    needed = f"the indices {least} to {greatest}"
                    fits = least >= 0 and greatest < size
                else:
                    continue
                if not fits:
                    problem = f"the shape {list(shape)} for operand {number}, whose dimension {axis} needs {needed}"
                    raise shape_fault(t, self.op, problem)

    # By whole arrays.

    def _can_use_arrays(self, t: Threads, operands: Sequence[_Operand], shapes: Sequence[Shape]) -> bool:
        if not (self.suits_arrays and self.nest.body.can_run_at_once(t)):
            return False
        if t.count > 1 or t.batch:
            held = t.active.size * sum(map(math.prod, shapes))
            if t.machine.profile or held > _MOST_HELD or self.op.results:
                return False
        return bool(self.op.results) or not any(self._is_tangled(t, operands, number) for number in self.inits)

    def _is_tangled(self, t: Threads, operands: Sequence[_Operand], number: int) -> bool:
        """Whether an init is also reached in some other way, or only in part, so that the order of accesses counts."""
        init, map = held_as(View, operands[number]), self.maps[number]
        for expr, size, stride in zip(map.results, init.sizes, init.strides, strict=True):
            if np.any(size != 1) and (np.any(stride == 0) or not isinstance(expr, AffineDim)):
                return True
        if any(held_as(View, view).buffer is init.buffer for view in self.nest.body.views(t)):
            return True
        for other, view in enumerate(operands):
            if other == number or not isinstance(view, View) or view.buffer is not init.buffer:
                continue
            is_in_place = other not in self.inits and self.maps[other] is map and not self.nest.ordered
            if not (is_in_place and _is_same_view(view, init)):
                return True
        return False

    def _by_arrays(self, t: Threads, operands: Sequence[_Operand], shapes: Sequence[Shape], sizes: Shape) -> list[Data]:
        op, tensors = self.op, list[Data]()
        for number, operand in enumerate(operands):
            if not isinstance(operand, View):
                tensors.append(moved(operand, t.pick))
            elif op.reads(number):
                tensors.append(moved(read_whole(t, op, operand), t.pick))
            else:
                tensors.append(unfilled(op, shapes[number], operand.element))
        drafts = [Draft(t, op, tensors[number]) for number in self.inits]
        self.nest.run(t, sizes, tensors[: self.inits.start], drafts)
        results = [tidied(draft.value) for draft in drafts]
        if op.results:
            return results
        for number, result in zip(self.inits, results, strict=True):
            write_whole(t, op, held_as(View, operands[number]), moved(result, t.spread))
        return []

    # One iteration after the other.

    def _in_turn(self, t: Threads, operands: Sequence[_Operand], sizes: Shape) -> list[Data]:
        op = self.op
        drafts = {number: Draft(t, op, as_data(operands[number])) for number in self.inits if op.results}

        def element(number: int, indices: Sequence[Array]) -> Data | None:
            operand = drafts[number].value if number in drafts else operands[number]
            if not op.reads(number):
                return None
            if isinstance(operand, View):
                return ViewAccess(t, op, "reads", operand, indices).load(is_copy=True)
            return take(t, op, operand, indices) if isinstance(op.operands[number].type, TensorType) else operand

        loops = [list(map(as_numbers, np.arange(size))) for size in sizes]
        for point in itertools.product(*loops):
            t.machine.tick(op)
            t.values.update({(op, loop): index for loop, index in enumerate(point)})
            places = [[index_value(function(point)) for function in each] for each in self.functions]
            found = t.run(op.regions[0], list(itertools.starmap(element, enumerate(places))))
            for number, value in zip(self.inits, map(as_data, found), strict=True):
                if number in drafts:
                    drafts[number].put(value, places[number])
                else:
                    ViewAccess(t, op, "writes", held_as(View, operands[number]), places[number]).store(
                        value, is_copy=True
                    )
        return [tidied(draft.value) for draft in drafts.values()]


@meanings.flow("linalg")
def _any_structured(op: Op, flow: Flow) -> None:
    if not isinstance(op, linalg.Structured):
        raise Unsupported(f"the op '{op.name}'")
    run = _Structured(op, flow)
    flow.step(op, on_arrays(run, op), op.operands, op.results, keeps=HOLDERS, captured=run.nest.body.captured)
