"""The acc ops that have a region of code to offload, or in which data stays on the device."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from gpuopt.dialects.acc.attributes import DEFAULT, DEVICE_TYPES
from gpuopt.dialects.acc.clauses import ASYNC, DATA, GROUPS, IF, SINGLES, WAIT, listed, verify_devices
from gpuopt.dialects.acc.ops.data import DataEntry, UseDevice
from gpuopt.dialects.acc.types import COUNT, VARIABLE
from gpuopt.ir import (
    ALLOCATION_SCOPE,
    NO_TERMINATOR,
    PURE,
    READ,
    RECURSIVE_EFFECTS,
    RETURN_LIKE,
    SINGLE_BLOCK,
    TERMINATOR,
    WRITE,
    Op,
    Region,
    Value,
    i1,
    operands,
    optional_operand,
    prop,
    region,
)
from gpuopt.ir.properties import BOOL_LIST, FLAG, I32_ARRAY


class Terminator(Op, name="acc.terminator", traits=TERMINATOR | PURE):
    """Ends `acc.kernels` and the constructs for data."""

    syntax = "attr-dict"


class Yield(Op, name="acc.yield", traits=TERMINATOR | RETURN_LIKE | PURE):
    """Ends the other regions."""

    values: Sequence[Value] = operands()
    syntax = "attr-dict ($values^ `:` type($values))?"


class WithData(Op):
    """The base of the ops that take the results of data clauses."""

    if TYPE_CHECKING:  # each op has these in another place among its operands
        data: Sequence[Value] = ()
    global_effects = READ | WRITE  # of the runtime's tables

    def verify(self) -> None:
        if not all(isinstance(value.op, DataEntry) for value in self.data):
            raise self.plain_error("expect data entry/exit operation or acc.getdeviceptr as defining op")


class Queued(WithData):
    """The base of the ops that may be put on a queue, and may first wait for others."""

    if TYPE_CHECKING:  # each op has these in another place among its operands
        queues: Sequence[Value] = ()
        waits: Sequence[Value] = ()
    queue_devices: Sequence[str] | None = prop(DEVICE_TYPES, "asyncOperandsDeviceType", optional=True)
    async_only: Sequence[str] | None = prop(DEVICE_TYPES, "asyncOnly", optional=True)
    wait_lengths: Sequence[int] | None = prop(I32_ARRAY, "waitOperandsSegments", optional=True)
    wait_devices: Sequence[str] | None = prop(DEVICE_TYPES, "waitOperandsDeviceType", optional=True)
    has_wait_devnum: Sequence[bool] | None = prop(BOOL_LIST, "hasWaitDevnum", optional=True)
    wait_only: Sequence[str] | None = prop(DEVICE_TYPES, "waitOnly", optional=True)

    def verify(self) -> None:
        verify_devices(self, "async", self.queues, self.queue_devices, self.async_only)
        verify_devices(self, "wait", self.waits, self.wait_devices, self.wait_only, self.wait_lengths or ())
        if self.has_wait_devnum and len(self.has_wait_devnum) != len(self.wait_lengths or ()):
            raise self.error("hasWaitDevnum must have an entry for each group of wait operands")
        super().verify()


class Compute(Queued, traits=ALLOCATION_SCOPE | RECURSIVE_EFFECTS):
    """The base of the ops whose region runs on the device."""

    queues: Sequence[Value] = operands(COUNT)
    waits: Sequence[Value] = operands(COUNT)
    is_self: bool = prop(FLAG, "selfAttr")
    default: str | None = prop(DEFAULT, "defaultAttr", optional=True)
    combined: bool = prop(FLAG)
    region: Region = region()
    if TYPE_CHECKING:  # each op has these in another place among its operands
        reductions: Sequence[Value] = ()
        privates: Sequence[Value] = ()
        firstprivates: Sequence[Value] = ()


def _compute_syntax(before_private: str = "", after_private: str = "") -> str:
    return f"""(`combined` `(` `loop` `)` $combined^)? oilist({DATA} | {ASYNC}
        | {listed("firstprivate", "firstprivates")} {before_private} | {listed("private", "privates")} {after_private}
        | {WAIT} | `self` `(` $self_condition `)` | {IF} | {listed("reduction", "reductions")})
        $region attr-dict-with-keyword"""


class Serial(Compute, name="acc.serial"):
    """One thread of the device runs the region."""

    condition: Value | None = optional_operand(i1)
    self_condition: Value | None = optional_operand(i1)
    reductions: Sequence[Value] = operands(VARIABLE)
    privates: Sequence[Value] = operands(VARIABLE)
    firstprivates: Sequence[Value] = operands(VARIABLE)
    data: Sequence[Value] = operands(VARIABLE)
    syntax = _compute_syntax()


class _Sized(Compute):
    num_gangs: Sequence[Value] = operands(COUNT)
    num_workers: Sequence[Value] = operands(COUNT)
    vector_length: Sequence[Value] = operands(COUNT)
    condition: Value | None = optional_operand(i1)
    self_condition: Value | None = optional_operand(i1)
    reductions: Sequence[Value] = operands(VARIABLE)
    privates: Sequence[Value] = operands(VARIABLE)
    firstprivates: Sequence[Value] = operands(VARIABLE)
    data: Sequence[Value] = operands(VARIABLE)
    gang_lengths: Sequence[int] | None = prop(I32_ARRAY, "numGangsSegments", optional=True)
    gang_devices: Sequence[str] | None = prop(DEVICE_TYPES, "numGangsDeviceType", optional=True)
    worker_devices: Sequence[str] | None = prop(DEVICE_TYPES, "numWorkersDeviceType", optional=True)
    vector_devices: Sequence[str] | None = prop(DEVICE_TYPES, "vectorLengthDeviceType", optional=True)
    syntax = _compute_syntax(
        f"""| `num_gangs` `(` {GROUPS}($num_gangs, type($num_gangs), $gang_devices, $gang_lengths) `)`
            | `num_workers` `(` {SINGLES}($num_workers, type($num_workers), $worker_devices) `)`""",
        f"| `vector_length` `(` {SINGLES}($vector_length, type($vector_length), $vector_devices) `)`",
    )

    def verify(self) -> None:
        if max(self.gang_lengths or [0]) > 3:
            raise self.error("num_gangs expects a maximum of 3 values per segment")
        verify_devices(self, "num_gangs", self.num_gangs, self.gang_devices, lengths=self.gang_lengths or ())
        verify_devices(self, "num_workers", self.num_workers, self.worker_devices)
        verify_devices(self, "vector_length", self.vector_length, self.vector_devices)
        super().verify()


class Parallel(_Sized, name="acc.parallel"):
    """Each gang runs the region, and they share the loops in it."""


class Kernels(_Sized, name="acc.kernels"):
    """The compiler is to find the kernels in the region."""


class KernelEnvironment(Queued, name="acc.kernel_environment", traits=RECURSIVE_EFFECTS | SINGLE_BLOCK | NO_TERMINATOR):
    """The data and the queues of a construct whose code has become a launch."""

    data: Sequence[Value] = operands()
    queues: Sequence[Value] = operands(COUNT)
    waits: Sequence[Value] = operands(COUNT)
    region: Region = region(1, 1)
    syntax = f"oilist({DATA} | {ASYNC} | {WAIT}) $region attr-dict"


class Data(Queued, name="acc.data", traits=RECURSIVE_EFFECTS):
    """The data stays on the device while the host runs the region."""

    condition: Value | None = optional_operand(i1)
    queues: Sequence[Value] = operands(COUNT)
    waits: Sequence[Value] = operands(COUNT)
    data: Sequence[Value] = operands(VARIABLE)
    default: str | None = prop(DEFAULT, "defaultAttr", optional=True)
    region: Region = region()
    syntax = f"oilist({IF} | {ASYNC} | {DATA} | {WAIT}) $region attr-dict-with-keyword"

    def verify(self) -> None:
        if not self.operands and not self.default:
            raise self.plain_error("at least one operand or the default attribute must appear on the data operation")
        super().verify()


class HostData(WithData, name="acc.host_data", traits=RECURSIVE_EFFECTS):
    """The host runs the region with the device's addresses."""

    condition: Value | None = optional_operand(i1)
    data: Sequence[Value] = operands(VARIABLE)
    if_present: bool = prop(FLAG, "ifPresent")
    region: Region = region()
    syntax = f"oilist({IF} | {DATA}) $region attr-dict-with-keyword"

    def verify(self) -> None:
        if not self.data:
            raise self.plain_error("at least one operand must appear on the host_data operation")
        if not all(isinstance(value.op, UseDevice) for value in self.data):
            raise self.plain_error("expect data entry operation as defining op")


class Declare(WithData, name="acc.declare", traits=RECURSIVE_EFFECTS):
    """The data stays on the device for the region, which is all of a function."""

    data: Sequence[Value] = operands(VARIABLE)
    region: Region = region()
    syntax = f"{DATA} $region attr-dict-with-keyword"
