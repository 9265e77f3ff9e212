"""Finds a missing transfer back to the host, where the host's array has old values and so reading it is no fault."""

from __future__ import annotations

import zlib
from typing import NamedTuple

from gpuopt.ir import Diagnostic, Op, report
from gpuopt.simulator.memory import Buffer, variable_of
from gpuopt.simulator.threads import Threads


class _Sent(NamedTuple):
    source: str
    checksum: int


class Results:
    """Device variables that were copied from the host's, and have not been copied anywhere since."""

    def __init__(self) -> None:
        self.sent: dict[Buffer, _Sent] = {}
        self.lost = ""  # the message for the first that is known to have changed
        self.launch: Op | None = None  # the last, unless something has come from the device since

    def copied(self, source: Buffer, target: Buffer) -> None:
        if source.place == "device":
            self.sent.pop(source, None)
            if target.place != "device":
                self.launch, self.lost = None, ""
        elif target.place == "device" and variable_of(source.origin) and source.size == target.size:
            self.sent[target] = _Sent(variable_of(source.origin), zlib.crc32(target.data.data))

    def give_up(self, buffer: Buffer) -> None:
        sent = self.sent.pop(buffer, None)
        if sent and not self.lost and not buffer.freed_by and sent.checksum != zlib.crc32(buffer.data.data):
            self.lost = f"{buffer} has changed on the device, but '{sent.source}' still has the old values"

    def finish(self) -> None:
        for buffer in list(self.sent):
            self.give_up(buffer)
        if self.launch and self.lost:
            message = f"missing-transfer: nothing is copied to the host after this launch; {self.lost}"
            report(Diagnostic("warning", self.launch.loc, message))


def results_of(t: Threads) -> Results:
    """Without checks, what it is told is forgotten."""
    return t.machine.state.of(Results) if t.machine.checks else Results()
