"""Makes a step into an instruction, which has its operands and results in the running group's values.

A step sees plain values. If an operand is `Poisoned` or `Split`, the instruction works out what comes of that.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from operator import itemgetter

import numpy as np

from gpuopt.ir import PURE, ComplexType, FloatType, IndexType, IntegerType, Op, Type, Value, element_of
from gpuopt.ir.builtin.types import MEMREFS
from gpuopt.simulator.encoding import encoding_of
from gpuopt.simulator.masks import merge_all, narrow
from gpuopt.simulator.meanings import Meaning, Poison, Step
from gpuopt.simulator.nodes import Action, Compute, HostAccess, Instruction
from gpuopt.simulator.threads import Threads
from gpuopt.simulator.values import (
    NO_DATA,
    Array,
    Held,
    Key,
    Poisoned,
    Split,
    Values,
    as_data,
    as_numbers,
    data_of,
    dtype_of,
    members_of,
    poisoned,
)

Keys = Sequence[Key]

_SPECIAL = frozenset([Poisoned, Split])


def fetcher(keys: Keys) -> Callable[[Values], Sequence[Held]]:
    if len(keys) == 1:
        (key,) = keys
        return lambda values: (values[key],)
    return itemgetter(*keys) if keys else lambda values: ()


def _is_numbers(type: Type) -> bool:
    if isinstance(type, MEMREFS):
        return False
    return isinstance(element_of(type), (IntegerType, IndexType, FloatType, ComplexType)) or "llvm." in type.text


def _bad_lanes(value: Poisoned) -> Array:
    return as_numbers(value.bad.any(axis=tuple(range(value.bad.ndim - 1))))


def _flags(value: Held) -> Array:
    """In the shape of a value's data, where it is bad."""
    data = as_data(value)
    return data.bad if isinstance(data, Poisoned) else np.zeros(data.shape, bool)


def _listed(found: Held | list[Held]) -> list[Held]:
    return found if isinstance(found, list) else [found]


class _Careful:
    """Takes a step whose operands are not all plain."""

    def __init__(self, op: Op, meaning: Meaning, step: Step, inputs: Keys) -> None:
        self.op, self.meaning, self.inputs = op, meaning, inputs
        self.step: Step = step if meaning.takes_threads else lambda t, *operands: step(*operands)

    @property
    def poison(self) -> Poison:
        if self.meaning.poison:
            return self.meaning.poison
        return "mixes" if self.op.traits & PURE and all(map(_is_numbers, self.op.result_types)) else "uses"

    @contextmanager
    def _given(self, t: Threads, operands: Sequence[Held]) -> Iterator[None]:
        """For a step that looks its operands up."""
        values = t.values
        saved = [values[key] for key in self.inputs]
        values.update(zip(self.inputs, operands, strict=True))
        yield
        values.update(zip(self.inputs, saved, strict=True))

    def __call__(self, t: Threads, *operands: Held) -> list[Held]:
        for position, operand in enumerate(operands):
            if type(operand) is Split:
                return self._for_each_version(t, operands, position, operand)
        fields = [name for name in self.meaning.keeps if name in self.op.declaration.fields]
        kept = {position for name in fields for position in self.op.field_span(name)}
        spoilt = {at: each for at, each in enumerate(operands) if type(each) is Poisoned and at not in kept}
        poison = self.poison
        for operand in spoilt.values():
            if poison == "uses" or operand.data is NO_DATA:
                t.use(self.op, operand)
        plain = [spoilt[position].data if position in spoilt else each for position, each in enumerate(operands)]
        with self._given(t, plain):
            results = _listed(self.step(t, *plain))
        if poison == "uses" or not spoilt:
            return results
        if poison != "moves":
            count = 0
        elif self.meaning.moved is None:
            count = len(operands)
        else:
            count = self.meaning.moved
        if any(position < count for position in spoilt):
            flags = _listed(self.step(t, *map(_flags, operands[:count]), *plain[count:]))
            source = spoilt[min(spoilt)].source
            pairs = zip(results, flags, strict=True)
            results = [poisoned(each, as_numbers(data_of(bad)), source) for each, bad in pairs]
        for position, operand in spoilt.items():
            if position >= count:
                bad = operand.bad if poison == "elementwise" else _bad_lanes(operand)
                results = [poisoned(each, bad & t.mask, operand.source) for each in results]
        return results

    def _for_each_version(self, t: Threads, operands: Sequence[Held], position: int, split: Split) -> list[Held]:
        found = None
        for lanes, version in split.parts:
            if (mask := narrow(t.mask, lanes)) is not None:
                with t.only(mask):
                    part = self(t, *operands[:position], version, *operands[position + 1 :])
                found = merge_all(mask, part, found)
        return found or [None] * len(self.op.results)


def instruction(op: Op, meaning: Meaning, step: Step, inputs: Keys, outputs: Keys) -> Instruction:
    careful = _Careful(op, meaning, step, inputs)
    fetch = fetcher(inputs)
    output = outputs[0] if outputs else None
    special = frozenset() if meaning.forwards else _SPECIAL
    plain = careful.step

    def general(t: Threads, values: Values) -> None:
        operands = fetch(values)
        found: Held | list[Held]
        for operand in operands:
            if type(operand) in special:
                found = careful(t, *operands)
                break
        else:
            found = plain(t, *operands)
        if isinstance(found, list):
            values.update(zip(outputs, found, strict=False))
        else:
            values[output] = found

    if meaning.takes_threads or len(outputs) != 1 or len(inputs) > 3:
        return Instruction(general)
    if not inputs:
        (constant,) = _listed(step())
        return Instruction(lambda t, values: values.__setitem__(output, constant))
    return Compute(general, step, inputs, output)


def host_access(general: Action, place: Key, indices: Keys, value: Value, is_store: bool) -> Instruction:
    if members_of(value.type) is not None or not encoding_of(value.type).is_plain:
        return Instruction(general)
    return HostAccess(general, dtype_of(value.type).type, place, indices, value, is_store)
