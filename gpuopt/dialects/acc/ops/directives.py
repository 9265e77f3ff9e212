"""The acc ops for directives that have no region."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects.acc.attributes import DEVICE_TYPE, DEVICE_TYPES
from gpuopt.dialects.acc.clauses import ASYNC, DATA, IF, OPTIONAL_OPERAND, OPTIONAL_OPERANDS, WAIT, listed
from gpuopt.dialects.acc.ops.constructs import Compute, Queued, WithData
from gpuopt.dialects.acc.ops.loops import Loop
from gpuopt.dialects.acc.types import COUNT, VARIABLE, DeclareToken
from gpuopt.ir import Op, Result, Value, i1, operands, optional_operand, prop, result
from gpuopt.ir.properties import FLAG

_QUEUE = f"`async` `` {OPTIONAL_OPERAND}($queue, type($queue), $is_async) | {listed('wait_devnum', 'wait_devnum')}"
_DEVICE = f"{listed('device_num', 'device_num')} | {IF}"


def _verify_queue(op: Transfer | Wait) -> None:
    if op.queue and op.is_async:
        raise op.plain_error("async attribute cannot appear with asyncOperand")
    if op.wait_devnum and not op.waits:
        raise op.plain_error("wait_devnum cannot appear without waitOperands")


class Transfer(WithData):
    """The base of the ops that begin and end the life of data on the device."""

    condition: Value | None = optional_operand(i1)
    queue: Value | None = optional_operand(COUNT)
    wait_devnum: Value | None = optional_operand(COUNT)
    waits: Sequence[Value] = operands(COUNT)
    data: Sequence[Value] = operands(VARIABLE)
    is_async: bool = prop(FLAG, "async")
    waits_for_all: bool = prop(FLAG, "wait")
    syntax = f"""oilist({IF} | {_QUEUE} | `wait` `` {OPTIONAL_OPERANDS}($waits, type($waits), $waits_for_all) | {DATA})
        attr-dict-with-keyword"""

    def verify(self) -> None:
        if not self.data:
            directive = self.name.removeprefix("acc.").replace("_", " ")
            raise self.plain_error(f"at least one operand must be present in dataOperands on the {directive} operation")
        if self.waits and self.waits_for_all:
            raise self.plain_error("wait attribute cannot appear with waitOperands")
        _verify_queue(self)


class EnterData(Transfer, name="acc.enter_data"):
    """The data stays on the device until an `acc.exit_data`."""


class ExitData(Transfer, name="acc.exit_data"):
    """Ends one `acc.enter_data`, or with `finalize` all."""

    finalize: bool = prop(FLAG)


class Update(Queued, name="acc.update"):
    """Copies data that both sides have from one to the other."""

    condition: Value | None = optional_operand(i1)
    queues: Sequence[Value] = operands(COUNT)
    waits: Sequence[Value] = operands(COUNT)
    data: Sequence[Value] = operands(VARIABLE)
    if_present: bool = prop(FLAG, "ifPresent")
    syntax = f"oilist({IF} | {ASYNC} | {WAIT} | {DATA}) attr-dict-with-keyword"

    def verify(self) -> None:
        if not self.data:
            raise self.plain_error("at least one value must be present in dataOperands")
        super().verify()


class DeclareEnter(WithData, name="acc.declare_enter"):
    """Where the variables of a `declare` directive come to life."""

    data: Sequence[Value] = operands(VARIABLE)
    token: Result = result(DeclareToken())
    syntax = f"oilist({DATA}) attr-dict-with-keyword"


class DeclareExit(WithData, name="acc.declare_exit"):
    """Where they end."""

    token: Value | None = optional_operand(DeclareToken())
    data: Sequence[Value] = operands(VARIABLE)
    syntax = f"oilist(`token` `(` $token `)` | {DATA}) attr-dict-with-keyword"


class Wait(Op, name="acc.wait"):
    """Waits for some queues, or for all."""

    waits: Sequence[Value] = operands(COUNT)
    queue: Value | None = optional_operand(COUNT)
    wait_devnum: Value | None = optional_operand(COUNT)
    condition: Value | None = optional_operand(i1)
    is_async: bool = prop(FLAG, "async")
    syntax = f"(`(` $waits^ `:` type($waits) `)`)? oilist({_QUEUE} | {IF}) attr-dict-with-keyword"

    def verify(self) -> None:
        _verify_queue(self)


class _OnHost(Op):
    def verify_context(self) -> None:
        if any(isinstance(outer, (Compute, Loop)) for outer in self.ancestors()):
            raise self.error("cannot be nested in a compute operation")


class _OfDevices(_OnHost):
    device_num: Value | None = optional_operand(COUNT)
    condition: Value | None = optional_operand(i1)
    device_types: Sequence[str] | None = prop(DEVICE_TYPES, optional=True)
    syntax = f"oilist({_DEVICE}) attr-dict-with-keyword"


class Init(_OfDevices, name="acc.init"):
    """Starts the runtime for some devices."""


class Shutdown(_OfDevices, name="acc.shutdown"):
    """Stops it."""


class Set(_OnHost, name="acc.set"):
    """Chooses the device and the default queue."""

    default_async: Value | None = optional_operand(COUNT)
    device_num: Value | None = optional_operand(COUNT)
    condition: Value | None = optional_operand(i1)
    device_type: str | None = prop(DEVICE_TYPE, optional=True)
    syntax = f"oilist({listed('default_async', 'default_async')} | {_DEVICE}) attr-dict-with-keyword"

    def verify(self) -> None:
        if not (self.default_async or self.device_num or self.device_type):
            raise self.error("at least one default_async, device_num, or device_type operand must appear")
