"""What must hold for a loop to run as a kernel: sizes that a GPU can launch, and no races."""

from __future__ import annotations

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from gpuopt.dialects import affine, arith
from gpuopt.interfaces.memory import MemoryAccess
from gpuopt.ir import ALLOCATE, READ, WRITE, AffineMap, Diagnostic, Op, Value, hint, report
from gpuopt.ir.builtin.flattening import ONE, linear_form

PROCESSORS = "block_x", "block_y", "block_z", "thread_x", "thread_y", "thread_z"
_MAX_THREADS = 1024
_MAX_SIZES = dict(zip(PROCESSORS, (2**31 - 1, 65535, 65535, _MAX_THREADS, _MAX_THREADS, 64), strict=True))


def why_too_large(sizes: dict[str, int | None]) -> str | None:
    """Why a GPU would refuse the launch, going by the sizes that are known."""
    known = {processor: size for processor, size in sizes.items() if size is not None and size > 0}
    threads = math.prod([size for processor, size in known.items() if processor.startswith("thread")])
    if threads > _MAX_THREADS:
        return f"{threads} threads per block exceed the limit of {_MAX_THREADS}; tile the loop first"
    for processor, size in known.items():
        if size > _MAX_SIZES[processor]:
            limit = f"the limit of {_MAX_SIZES[processor]} for {processor}"
            return f"{size} iterations exceed {limit}; tile the loop first, or map it to block_x"
    return None


def hint_if_empty(loop: Op, sizes: dict[str, int | None]) -> None:
    for processor, size in sizes.items():
        if size is not None and size < 1:
            cure = "run -canonicalize first"
            hint(loop.loc, f"the loop on {processor} never runs, and a GPU refuses an empty launch; {cure}")


def stays_on_host(loop: Op, reason: str, culprit: Op | None = None) -> None:
    warning = Diagnostic("warning", loop.loc, f"this loop stays on the host: {reason}", is_hint=True)
    report(warning if culprit is None or culprit is loop else warning.note(culprit.loc, "because of this op", True))


def is_on_device(op: Op) -> bool:
    return any(each.name in ("gpu.launch", "gpu.module") for each in op.ancestors())


def _is_fresh(buffer: Value) -> bool:
    return buffer.op is not None and (ALLOCATE, buffer) in (buffer.op.effects() or ())


# A sum of values with factors. The key None is the constant.
Linear = dict[Value | None, int]


def _combined(*terms: tuple[Linear, int]) -> Linear:
    total: Linear = defaultdict(int)
    for linear, scale in terms:
        for value, factor in linear.items():
            total[value] += factor * scale
    return {value: factor for value, factor in total.items() if factor}


class _Access(NamedTuple):
    op: Op
    subscripts: tuple[Linear | None, ...]
    is_write: bool


class Dependences:
    """Finds the plain cases in which iterations of a loop nest touch the same cell."""

    def __init__(self, nest: Op) -> None:
        self.ops = nest.walk()
        self.defined = {value for op in self.ops for value in op.results}
        self.defined.update([arg for op in self.ops for region in op.regions for arg in region.args])
        self.linear: dict[Value, Linear] = {}
        self.accesses: dict[Value, list[_Access]] = defaultdict(list)
        for op in self.ops:
            self._note(op)

    def _form(self, value: Value) -> Linear:
        return self.linear.get(value, {value: 1}) if value.const is None else _combined(({None: 1}, value.const))

    def _forms(self, map: AffineMap, values: Sequence[Value]) -> Iterator[Linear | None]:
        forms = {each: self._form(value) for each, value in zip(map.inputs, values, strict=True)}
        forms[ONE] = {None: 1}
        for expr in map.results:
            flat = linear_form(expr)
            yield None if flat is None else _combined(*[(forms[term], factor) for term, factor in flat.items()])

    def _note(self, op: Op) -> None:
        match op:
            case arith.AddI(lhs, rhs) | arith.SubI(lhs, rhs):
                sign = 1 if isinstance(op, arith.AddI) else -1
                self.linear[op.out] = _combined((self._form(lhs), 1), (self._form(rhs), sign))
            case affine.Apply(map, values) if (form := next(self._forms(map, values))) is not None:
                self.linear[op.out] = form
            case MemoryAccess():
                memref, map, values = op.parts
                self.accesses[memref].append(_Access(op, tuple(self._forms(map, values)), op.is_store))

    def _varying(self, variable: Value) -> tuple[set[Value], set[Op]]:
        """The values that depend on an induction variable, and the ops whose running does."""
        values, steered = {variable}, set[Op]()
        for op in self.ops:
            if op.parent_op in steered or (op.regions and not values.isdisjoint(op.operands)):
                steered.add(op)
            if op.regions or not values.isdisjoint(op.operands) or any(map(_is_fresh, op.results)):
                values.update(op.results)
            if op in steered:
                values.update([arg for region in op.regions for arg in region.args])
        return values, steered

    def race(self, variable: Value, step: int, trips: int | None) -> tuple[Op, str] | None:
        """A store that makes iterations over `variable` race, and how it does."""
        varying, steered = self._varying(variable)
        for memref, accesses in self.accesses.items() if trips is None or trips > 1 else ():
            paths = [_path(each, variable, step) for each in accesses]
            read = {path for each, (path, _) in zip(accesses, paths, strict=True) if not each.is_write}
            leads = defaultdict(list)
            for path, lead in sorted(set(paths), key=lambda each: each[1]):
                leads[path].append(lead)
            for (op, subscripts, is_write), (path, lead) in zip(accesses, paths, strict=True):
                if not is_write or op in steered or memref in varying:
                    continue
                if varying.isdisjoint(op.operands[1:]) and (op.operands[0] in varying or path in read):
                    return op, "every iteration updates the same cell"
                if (op.operands[0] in varying or path in read) and self._is_revisited(
                    op, subscripts, variable, step, trips
                ):
                    return op, "several iterations update the same cell"
                position = bisect_left(leads[path], lead)
                nearest = leads[path][max(position - 1, 0) : position + 2]
                if any([0 < abs(other - lead) < (trips or math.inf) for other in nearest]):
                    return op, "one iteration writes a cell that another uses"
        return None

    def _is_revisited(
        self, store: Op, subscripts: Sequence[Linear | None], variable: Value, step: int, trips: int | None
    ) -> bool:
        """Whether steps of another loop undo those of `variable`, as in `%sums[%i + %j]`."""
        forms = [form for form in subscripts if form is not None]
        around = list(takewhile(lambda op: isinstance(op, affine.For), store.ancestors()))
        loops = {op.body.args[0]: op for op in around if isinstance(op, affine.For) and op.trip_count}
        if len(forms) < len(subscripts) or len(loops) < len(around) or variable not in loops:
            return False
        if any(term not in loops and term in self.defined for form in forms for term in form):
            return False  # it may vary in any way
        ours = [form.get(variable, 0) * step for form in forms]
        for other, loop in loops.items():
            theirs = [form.get(other, 0) * loop.step for form in forms]
            a, b = next(((a, b) for a, b in zip(ours, theirs, strict=True) if a), (0, 0))
            if other is variable or not b or any(x * b != y * a for x, y in zip(ours, theirs, strict=True)):
                continue
            # `b / common` of our steps go as far as `a / common` of theirs.
            common = math.gcd(a, b)
            if abs(b) // common < (trips or 0) and abs(a) // common < (loop.trip_count or 0):
                return True
        return False


def _path(access: _Access, variable: Value, step: int) -> tuple[object, int]:
    """The cells that an access visits as `variable` steps, and how many steps ahead on that path it is."""
    forms = [form for form in access.subscripts if form is not None]
    if len(forms) < len(access.subscripts):
        return access.op, 0
    strides = [form.get(variable, 0) * step for form in forms]
    lead = next((form.get(None, 0) // stride for form, stride in zip(forms, strides, strict=True) if stride), 0)
    shifted = [_combined((form, 1), ({None: stride}, -lead)) for form, stride in zip(forms, strides, strict=True)]
    return tuple([frozenset(form.items()) for form in shifted]), lead


def leaf_effects(op: Op) -> Iterator[tuple[Op, int, Value | None]]:
    """The reads and writes of `op` and all in it. An op that may do anything writes to None."""
    for each in op.walk():
        effects = each.effects()
        for kind, value in [(WRITE, None)] if effects is None else effects:
            if kind in (READ, WRITE):
                yield each, kind, value
