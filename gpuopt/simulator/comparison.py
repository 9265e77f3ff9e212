"""Finds the first pass that changes what a program does, by running it after each."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import zip_longest
from typing import NamedTuple

import numpy as np

from gpuopt.ir import UNKNOWN, CompileError, Op, quote
from gpuopt.ir.diagnostics import handling_diagnostics
from gpuopt.passes.manager import Observer, PassManager
from gpuopt.passes.pipeline import Pipeline, Step
from gpuopt.simulator.faults import EndlessPass, Fault, Miscompile, Unchecked, Unsupported
from gpuopt.simulator.time_limit import Expired, TimeLimit
from gpuopt.simulator.values import Array, Returned, is_integer


class Outcome(NamedTuple):
    """What a run has printed and returned, and its arguments afterwards, by number."""

    output: str
    results: Returned = None
    arguments: Mapping[int, object] = {}


def _output_difference(before: str, after: str) -> str:
    pairs = enumerate(zip_longest(before.splitlines(True), after.splitlines(True)), 1)
    number, lines = next((number, pair) for number, pair in pairs if pair[0] != pair[1])
    was, now = ("missing" if line is None else quote(line.removesuffix("\n")) for line in lines)
    return f"line {number} was {was}, and is now {now}"


def _array_difference(before: Array, after: Array, tolerance: float) -> str | None:
    """A lowering may hold the same bytes in another type."""
    if before.nbytes != after.nbytes:
        return f"its shape was {before.shape}, and is now {after.shape}"
    if not before.size:
        return None
    after = np.ascontiguousarray(after).reshape(-1).view(before.dtype).reshape(before.shape)
    if is_integer(before):
        is_same = before == after
    else:
        wide = complex if before.dtype.kind == "c" else float
        is_same = np.isclose(after.astype(wide), before.astype(wide), tolerance, tolerance, equal_nan=True)
    if is_same.all():
        return None
    place = tuple(np.argwhere(~np.atleast_1d(is_same))[0].tolist()[: before.ndim])
    return f"{f'element {list(place)}' if place else 'it'} was {before[place]}, and is now {after[place]}"


def _arrays_in(results: Returned) -> list[Array]:
    if isinstance(results, tuple):
        return [array for member in results for array in _arrays_in(member)]
    return [] if results is None else [np.asarray(results)]


def difference(before: Outcome, after: Outcome, tolerance: float = 0.0) -> str | None:
    """Such as `the output: line 1 was "2", and is now "3"`."""
    if before.output != after.output:
        return f"the output: {_output_difference(before.output, after.output)}"
    old, new = _arrays_in(before.results), _arrays_in(after.results)
    if len(old) != len(new):  # a lowering has cut a vector into rows, or a complex number in two
        old, new = ([np.frombuffer(b"".join([each.tobytes() for each in side]), np.uint8)] for side in (old, new))
    pairs = [(f"result {number}", *pair) for number, pair in enumerate(zip(old, new, strict=True))]
    for number, array in before.arguments.items():
        if isinstance(array, np.ndarray):
            pairs.append((f"argument {number}", array, np.asarray(after.arguments[number])))
    for name, was, now in pairs:
        if found := _array_difference(was, now, tolerance):
            return f"{name}: {found}"
    return None


def _one_pass_each(pipeline: Pipeline) -> Iterator[Pipeline]:
    """So that a nested pass has run on all its ops before the program is run again."""
    for item in pipeline.items:
        for inner in [item] if isinstance(item, Step) else _one_pass_each(item):
            single = Pipeline(pipeline.anchor)
            single.items.append(inner)
            yield single


class _Checker(Observer):
    def __init__(
        self, module: Op, run: Callable[[Op], Outcome], expected: Outcome, tolerance: float, limit: TimeLimit
    ) -> None:
        self.module, self.run, self.expected, self.tolerance = module, run, expected, tolerance
        self.limit = limit
        self.title = ""  # of the pass that runs
        self.unchecked: list[tuple[str, Unsupported]] = []
        self.since_checked = 0

    def check(self, title: str) -> None:
        try:
            with handling_diagnostics(lambda warning: None):  # the first run has given those of the program
                outcome = self.run(self.module)
        except Unsupported as unknown:
            self.unchecked.append((title, unknown))
            self.since_checked += 1
            return
        except CompileError as fault:
            raise Miscompile(f"{self._blame(title)} brings in a fault").followed_by(fault) from None
        if changed := difference(self.expected, outcome, self.tolerance):
            raise Miscompile(f"{self._blame(title)} changes {changed}")
        self.since_checked = 0

    def _blame(self, title: str) -> str:
        return f"{title}, or one of the {self.since_checked} unchecked before it," if self.since_checked else title

    def after_stage(self, step: Step, ops: Sequence[Op]) -> None:
        with self.limit.paused():
            self.check(f"pass '{step.definition.name}' inside {self.title}")


def first_run(module: Op, run: Callable[[Op], Outcome]) -> Outcome:
    try:
        return run(module)
    except Unsupported as unknown:
        raise Unchecked("no pass was checked: the program cannot be run as it is").followed_by(unknown) from None
    except Fault as fault:
        raise fault.note(UNKNOWN, "the program is at fault before any pass has run") from None


def check_passes(
    module: Op,
    pipeline: Pipeline,
    run: Callable[[Op], Outcome],
    expected: Outcome,
    tolerance: float = 0.0,
    timeout: float | None = None,
) -> int:
    """Run the passes on `module`, and give their number. After each, inner ones too, `run` must give `expected`.

    Each pass has `timeout` seconds; see `TimeLimit`.
    """
    stages = list(_one_pass_each(pipeline))
    checker = _Checker(module, run, expected, tolerance, TimeLimit(timeout))
    for number, stage in enumerate(stages, 1):
        checker.title = f"'{stage.steps()[0].definition.name}' ({number} of {len(stages)})"
        try:
            with checker.limit.counting():
                PassManager(observers=[checker]).run(stage, module)
        except Expired:
            limit = f"the {timeout:g} s that --timeout allows"
            raise EndlessPass(f"pass {checker.title} is still running after {limit}") from None
        except Miscompile:
            raise
        except CompileError as error:
            raise error.note(UNKNOWN, f"pass {checker.title} failed") from None
        checker.check(f"pass {checker.title}")
    if checker.unchecked:
        (title, unknown), *others = checker.unchecked
        more = f", nor could {len(others)} more" if others else ""
        raise Unchecked(f"{title} could not be checked{more}").followed_by(unknown)
    return len(stages)
