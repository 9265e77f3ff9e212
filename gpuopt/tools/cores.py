"""Using a second core: the IR is verified in a forked process while this one prints it."""

from __future__ import annotations

import os
from collections.abc import Callable

from gpuopt.ir.diagnostics import handling_diagnostics
from gpuopt.ir.operation import Op
from gpuopt.ir.verify.verifier import verify

WORTH_A_FORK = 2**18  # characters of input


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _start_verifying(root: Op) -> int | None:
    """The id of a process that exits with 0 if the verifier has nothing at all to say."""
    try:
        child = os.fork() if hasattr(os, "fork") and core_count() > 1 else None
    except OSError:
        return None
    if child == 0:
        try:
            with handling_diagnostics(lambda diagnostic: os._exit(1)):
                verify(root)
            os._exit(0)
        finally:
            os._exit(1)
    return child


def _has_passed(child: int) -> bool:
    try:
        return os.waitpid(child, 0)[1] == 0
    except ChildProcessError:  # whoever started gpuopt had SIGCHLD ignored
        return False


def verified_text(root: Op, text_of: Callable[[], str], may_fork: bool) -> str:
    """Just like `verify(root)` and then `text_of()`. If anything is amiss, that is what is done."""
    if may_fork and (child := _start_verifying(root)):
        try:
            text = text_of()
        except Exception:  # custom syntax can print only valid ops
            text = None
        if _has_passed(child) and text is not None:
            return text
    verify(root)
    return text_of()
