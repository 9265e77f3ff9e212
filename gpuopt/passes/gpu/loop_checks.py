"""What must hold for a loop to run as a kernel: sizes that a GPU can launch; and the hints if it cannot."""

from __future__ import annotations

import math
from collections.abc import Iterator

from gpuopt.dialects import gpu
from gpuopt.ir import READ, WRITE, Diagnostic, Op, Value, hint, report

PROCESSORS = "block_x", "block_y", "block_z", "thread_x", "thread_y", "thread_z"
_MAX_THREADS = 1024
MAX_SIZES = dict(zip(PROCESSORS, (2**31 - 1, 65535, 65535, _MAX_THREADS, _MAX_THREADS, 64), strict=True))


def why_too_large(sizes: dict[str, int | None]) -> str | None:
    """Why a GPU would refuse the launch, going by the sizes that are known."""
    known = {processor: size for processor, size in sizes.items() if size is not None and size > 0}
    threads = math.prod([size for processor, size in known.items() if processor.startswith("thread")])
    if threads > _MAX_THREADS:
        return f"{threads} threads per block exceed the limit of {_MAX_THREADS}; tile the loop first"
    for processor, size in known.items():
        if size > MAX_SIZES[processor]:
            limit = f"the limit of {MAX_SIZES[processor]} for {processor}"
            return f"{size} iterations exceed {limit}; tile the loop first, or map it to block_x"
    return None


def hint_if_empty(loop: Op, sizes: dict[str, int | None]) -> None:
    for processor, size in sizes.items():
        if size is not None and size < 1:
            cure = "run -canonicalize first"
            hint(loop.loc, f"the loop on {processor} never runs, and a GPU refuses an empty launch; {cure}")


def stays_on_host(loop: Op, reason: str, culprit: Op | None = None) -> None:
    warning = Diagnostic("warning", loop.loc, f"this loop stays on the host: {reason}", is_hint=True)
    report(warning if culprit is None or culprit is loop else warning.note(culprit.loc, "because of this op", True))


def is_on_device(op: Op) -> bool:
    return any(isinstance(each, (gpu.Launch, gpu.Module)) for each in op.ancestors())


def leaf_effects(op: Op) -> Iterator[tuple[Op, int, Value | None]]:
    """The reads and writes of `op` and all in it. An op that may do anything writes to None."""
    for each in op.walk():
        effects = each.effects()
        if effects is None:
            effects = [(WRITE, None)]
        for kind, value in effects:
            if kind in (READ, WRITE):
                yield each, kind, value
