"""Stops a pass that runs for too long. A program looks at the clock by itself, but a pass has to be interrupted."""

from __future__ import annotations

import os
import signal
from collections.abc import Iterator
from contextlib import contextmanager

_AGAIN = 0.1  # seconds until the next interruption, should the pass have caught one
_LONGEST = 1e8  # seconds that the system's timer can count


class Expired(BaseException):
    """It is no `Exception`, so that a pass does not take it for a failure of its own, and go on."""


def _expire(number: int, frame: object) -> None:
    raise Expired


class TimeLimit:
    """It needs the process's alarm signal, which only POSIX has, and the main thread. With None there is no limit."""

    def __init__(self, seconds: float | None) -> None:
        self.seconds = seconds if os.name == "posix" else None

    def _set_alarm(self, is_on: bool) -> None:
        if self.seconds is not None:
            signal.setitimer(signal.ITIMER_REAL, min(self.seconds, _LONGEST) if is_on else 0, _AGAIN)

    @contextmanager
    def counting(self) -> Iterator[None]:
        """What takes longer within this gets `Expired`."""
        if self.seconds is not None:
            signal.signal(signal.SIGALRM, _expire)
        self._set_alarm(True)
        try:
            yield
        finally:
            self._set_alarm(False)

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Within `counting`. The count starts anew afterwards."""
        self._set_alarm(False)
        yield
        self._set_alarm(True)
