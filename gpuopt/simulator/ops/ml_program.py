"""The globals of the ml_program dialect, which keep their values from call to call."""

from __future__ import annotations

from gpuopt.dialects import ml_program
from gpuopt.ir import Op
from gpuopt.simulator.constants import constant
from gpuopt.simulator.faults import Unsupported
from gpuopt.simulator.meanings import meanings
from gpuopt.simulator.threads import Threads
from gpuopt.simulator.values import Held


class _Stored(dict[Op, Held]):
    """The value of each global that has been stored to."""


@meanings.of("ml_program.global_load", "ml_program.global_load_const")
def _load(op: ml_program.GlobalAccess, t: Threads) -> Held:
    definition = op.resolve()
    if definition in (stored := t.machine.state.of(_Stored)):
        return stored[definition]
    if definition.value is None:
        raise Unsupported(f"the value of {op.symbol}, which nothing has stored")
    return constant(definition.value)


@meanings.of("ml_program.global_store", keeps=("value",))
def _store(op: ml_program.GlobalStore, t: Threads, value: Held) -> None:
    t.on_host(op)
    t.machine.changes += 1
    t.machine.state.of(_Stored)[op.resolve()] = value
