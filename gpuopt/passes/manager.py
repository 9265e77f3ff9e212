"""Runs a pipeline. This one loop owns verification, and tells observers of each pass."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextvars import ContextVar
from functools import partial
from itertools import groupby

from gpuopt.analysis.cache import NESTED_RUN, NestedRun
from gpuopt.interfaces.functions import Function
from gpuopt.ir.diagnostics import CompileError
from gpuopt.ir.operation import AnyOp, Op
from gpuopt.ir.rules import blamed_op
from gpuopt.ir.traits import ISOLATED
from gpuopt.ir.verify.verifier import verify
from gpuopt.passes.pipeline import Pipeline, Step
from gpuopt.passes.registry import Pass, find_pass
from gpuopt.passes.table import ANY, FUNCTION


class Statistic:
    """Something that a pass counts, for `--mlir-pass-statistics`. With `is_maximum`, the largest amount is shown."""

    def __init__(self, name: str, description: str, is_maximum: bool = False) -> None:
        self.name, self.description, self.is_maximum = name, description, is_maximum

    def add(self, amount: int = 1) -> None:
        """Count for the pass that is running."""
        for observer in _OBSERVERS.get():
            observer.counted(self, amount)


class Observer:
    """Sees each pass before and after it runs on an op. Between the two come the passes that it runs itself."""

    def before(self, step: Step, op: Op) -> None:
        pass

    def after(self, step: Step, op: Op) -> None:
        pass

    def failed(self, step: Step, op: Op, error: CompileError) -> None:
        pass

    def counted(self, statistic: Statistic, amount: int) -> None:
        pass

    def after_stage(self, step: Step, ops: Sequence[Op]) -> None:
        """A pass that is a pipeline has run one of its own on all of these ops."""


_OBSERVERS: ContextVar[Sequence[Observer]] = ContextVar("observers", default=())  # of the pass that runs


def private_stage(name: str) -> Pass:
    """Stands for a step of a pipeline that is no pass by itself."""
    return Pass(name, lambda op: None)


def run_stage(stage: str | Pass, ops: Sequence[AnyOp], action: Callable[[AnyOp], object]) -> None:
    """Within a pass that is a pipeline: do to each op what a pass does, where observers can see it.

    `stage` is the name of that pass, or else from `private_stage`.
    """
    step, observers = Step(find_pass(stage) if isinstance(stage, str) else stage), _OBSERVERS.get()
    for op in ops:
        _observed(step, op, partial(action, op), observers, verifies=False)
    token = _OBSERVERS.set(())  # an observer may run passes of its own
    try:
        for observer in reversed(observers) if ops else ():
            observer.after_stage(step, ops)
    finally:
        _OBSERVERS.reset(token)


def run_within_pass(pipeline: Pipeline, op: Op, verify_each: bool = False) -> None:
    """Run the pipeline that a pass was given, where observers can see it."""
    PassManager(verify_each, _OBSERVERS.get()).run(pipeline, op)


def _accepts(anchor: str, op: Op) -> bool:
    return anchor in (ANY, op.name) or (anchor == FUNCTION and isinstance(op, Function))


def _observed(step: Step, op: Op, action: Callable[[], object], observers: Sequence[Observer], verifies: bool) -> None:
    for observer in observers:
        observer.before(step, op)
    try:
        _call(step, op, action, observers)
        if verifies:
            verify(op)
    except CompileError as error:
        for observer in reversed(observers):
            observer.failed(step, op, error)
        raise
    for observer in reversed(observers):
        observer.after(step, op)


def _call(step: Step, anchor: Op, action: Callable[[], object], observers: Sequence[Observer]) -> None:
    """Run a pass. If it raises, blame the op that a driver had given to a rule, or else the anchor."""
    token = _OBSERVERS.set(observers)
    try:
        action()
    except (CompileError, MemoryError):
        raise
    except (Exception, SystemExit) as error:
        op = blamed_op(error) or anchor
        failure = op.plain_error(
            f"pass '{step.definition.name}' failed on '{op.name}': {type(error).__name__}: {error}"
        )
        raise failure.hint(op.loc, "--traceback shows the Python stack") from error
    finally:
        _OBSERVERS.reset(token)


class PassManager:
    def __init__(self, verify_each: bool = True, observers: Sequence[Observer] = ()) -> None:
        self.verify_each = verify_each
        self.observers = observers

    def run(self, pipeline: Pipeline, root: Op) -> None:
        if not _accepts(pipeline.anchor, root):
            raise root.plain_error(f"can't run '{pipeline.anchor}' pass manager on '{root.name}' op")
        self._run(pipeline, root)

    def _run(self, pipeline: Pipeline, op: Op) -> None:
        # As in mlir-opt, each child goes through all of a run of nested pipelines before the next child.
        for _, run in groupby(pipeline.items, type):
            items = list(run)
            for item in items:
                if isinstance(item, Step):
                    self._step(item, op)
            if nested := [item for item in items if isinstance(item, Pipeline)]:
                self._run_on_children(nested, op)

    def _run_on_children(self, nested: list[Pipeline], op: Op) -> None:
        with NestedRun():
            for child in op.children:
                for each in nested:
                    if self._is_for(each, child):
                        self._run(each, child)

    def _is_for(self, nested: Pipeline, op: Op) -> bool:
        if nested.anchor == ANY:
            steps = [item for item in nested.items if isinstance(item, Step)]
            return bool(op.traits & ISOLATED) and all(_accepts(step.definition.anchor, op) for step in steps)
        if op.name == nested.anchor and not op.traits & ISOLATED:
            raise op.error("trying to schedule a pass on an operation not marked as 'IsolatedFromAbove'")
        return _accepts(nested.anchor, op)

    def _step(self, step: Step, op: Op) -> None:
        definition = step.definition
        if not _accepts(definition.anchor, op):
            raise op.plain_error(
                f"unable to schedule pass '{definition.title}' on a PassManager intended to run on '{op.name}'!"
            )
        if (nested_run := NESTED_RUN.get()) is not None:
            nested_run.anchors.append(op)

        def action() -> None:
            definition.function(op, **step.options)

        _observed(step, op, action, self.observers, self.verify_each)
