"""The ways in which a run, or a check of passes, ends early."""

from __future__ import annotations

from gpuopt.ir import UNKNOWN, CompileError, Location


class Fault(CompileError):
    """The program did something wrong, or went past a limit. `kind` is a word such as `shared-race`."""

    def __init__(self, kind: str, message: str, loc: Location) -> None:
        super().__init__(f"{kind}: {message}", loc)
        self.kind = kind


class Stop(Fault):
    """Fortran's STOP or ERROR STOP. With the exit status 0, it only ends the call."""

    def __init__(self, message: str, loc: Location, status: int) -> None:
        super().__init__("stop", message, loc)
        self.status = status


class Unsupported(CompileError):
    """The program may be right, but has something that cannot be run."""

    def __init__(self, what: str, loc: Location = UNKNOWN) -> None:
        super().__init__(f"the simulator does not know {what}", loc)
        self.what = what


class Miscompile(CompileError):
    """A pass has changed what the program does."""


class EndlessPass(CompileError):
    """A pass has run for longer than it may."""


class Unchecked(CompileError):
    """A pass may be right, but what it leaves cannot be run."""
