"""The ops by which lowered Fortran keeps its bounds, its undefined variables and its whole-array statements."""

from __future__ import annotations

import numpy as np

from gpuopt.passes.cuf import markers
from gpuopt.simulator.constants import zeros
from gpuopt.simulator.faults import Fault
from gpuopt.simulator.flow import Flow
from gpuopt.simulator.fortran.naming import in_lane, subscripted
from gpuopt.simulator.iterations import Body
from gpuopt.simulator.meanings import Step, meanings
from gpuopt.simulator.threads import Threads
from gpuopt.simulator.values import Array, Held, Poisoned, Source, as_numbers, bare, data_of, poisoned

_LANES = 2**15  # iterations at a time


def _out_of_bounds(op: markers.Element, t: Threads, numbers: tuple[Array, ...], lane: int) -> Fault:
    here, name = [in_lane(number, lane) for number in numbers], op.variable or "an array"
    ranges = [
        f"{lower}:{'*' if extent < 0 else lower + extent - 1}"
        for lower, extent in zip(here[1::4], here[2::4], strict=True)
    ]
    action = f"{t.who(lane)} {op.verb} {subscripted(op.variable or 'element ', here[::4])}"
    if not in_lane(t.values[op.base], lane):
        return Fault("out-of-bounds", f"{action}, but {name} is not allocated", op.loc)
    return Fault("out-of-bounds", f"{action}, outside the bounds {subscripted('', ranges)} of {name}", op.loc)


@meanings.made(markers.Element.name, poison="uses")
def _element(op: markers.Element) -> Step:
    starts = range(0, len(op.dimensions), 4)

    def step(t: Threads, address: Array, *numbers: Array) -> Array:
        for start in starts:
            subscript, lower, extent, stride = numbers[start : start + 4]
            position = subscript - lower
            is_plainly_inside = not (position.ndim or extent.ndim) and 0 <= position < extent
            if not is_plainly_inside and t.machine.checks:
                is_outside = np.atleast_1d((position < 0) | (position >= extent) & (extent >= 0))
                if (lane := t.first_where(is_outside)) is not None:
                    raise _out_of_bounds(op, t, numbers, lane)
            address = address + position * stride
        return address

    return step


@meanings.made(markers.Undefined.name)
def _undefined(op: markers.Undefined) -> Step:
    name = f"'{op.variable}'" if op.variable else "a variable"
    source = Source("uninitialized-read", op, f"{name} has no defined value from here on, but is used")
    return lambda t: poisoned(zeros(op.out.type), np.True_, source)


@meanings.of(markers.Refusal.name)
def _refusal(op: markers.Refusal, t: Threads) -> None:
    raise op.plain_error(op.message)


def _first_extreme(kind: str, values: Array) -> int:
    """A NaN counts only if all are."""
    best = (np.fmax if kind == "max" else np.fmin).reduce(values)
    return int((values == best).argmax())


@meanings.flow(markers.AtOnce.name)
def _at_once(op: markers.AtOnce, flow: Flow) -> None:
    body = Body.whole(flow.machine, op.body.entry)

    def yielded(t: Threads, positions: Array) -> Array:
        t.machine.tick(op)
        found = body.run(t, positions.size, {op.body.args[0]: positions})
        if found and isinstance(value := found[0], Poisoned):
            return t.use(op, Poisoned(value.data, as_numbers(value.bad.any(keepdims=True)), value.source))
        return data_of(found[0]) if found else positions

    def step(t: Threads, count: Array, *start: Array) -> Held:
        end = int(count)
        pieces = [yielded(t, np.arange(first, min(first + _LANES, end))) for first in range(0, end, _LANES)]
        if op.kind == "sum":
            terms = np.concatenate([np.atleast_1d(start[0]), *pieces])
            return bare(np.add.accumulate(terms, dtype=terms.dtype)[-1:])
        return None if op.kind == "each" else np.int64(_first_extreme(op.kind, np.concatenate(pieces)))

    flow.add(op, lambda t, values: None, body.captured)
    flow.step(op, step, op.operands, op.results)
