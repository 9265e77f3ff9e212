"""The meanings of the ops that leave a choice to a tuner. They run once that has been made."""

from __future__ import annotations

from gpuopt.dialects.transform.ops.tuning import Knob, TunedAlternatives
from gpuopt.ir import IntegerAttr, StringAttr
from gpuopt.passes.transform.meanings import Outcome, State, meaning


@meaning(Knob)
def knob(op: Knob, state: State) -> Outcome:
    if op.selected is None:
        choice = f"non-deterministic choice {StringAttr(op.title)}"
        raise op.plain_error(f"{choice} is only resolved through providing a `selected` attr")
    return op.selected


@meaning(TunedAlternatives)
def alternatives(op: TunedAlternatives, state: State) -> Outcome:
    chosen = state.params(op.selector) if op.selector else [op.selected]
    if len(chosen) != 1 or not isinstance(chosen[0], IntegerAttr):
        choice = f"non-deterministic choice {StringAttr(op.title)}"
        raise op.plain_error(f"{choice} is only resolved through providing a `selected_region` attr/param")
    if not 0 <= chosen[0].value < len(op.regions):
        counts = f"at index {chosen[0].value} while op has only {len(op.regions)} regions"
        raise op.plain_error(f"'selected_region' attribute/param specifies region {counts}")
    return state.run_block(op.regions[chosen[0].value].entry, ())
