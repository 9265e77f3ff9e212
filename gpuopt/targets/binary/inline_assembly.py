"""Has `ptxas` read the PTX that a user wrote, which LLVM copies unread."""

from __future__ import annotations

import re
from collections.abc import Sequence
from difflib import SequenceMatcher

from gpuopt.dialects import llvm
from gpuopt.ir import Op, hint
from gpuopt.targets.binary import toolkit

_INLINE = re.compile(r"// begin inline asm\n(.*?)// end inline asm", re.S)
_OTHER_TOOLKIT = re.compile(r"'gpu-name'|Unsupported \.version")  # it is too old or too new for the chip


def without_inline_assembly(ptx: str) -> str:
    return _INLINE.sub("", ptx)


def check_inline_assembly(ptx: str, module: Op, target: llvm.DeviceTarget, options: Sequence[str], root: str) -> None:
    """`root` is the folder of the toolkit, if the user named one."""
    ops = module.find(llvm.InlineAsm)
    if not ops and "llvm.module_asm" not in module.attrs:
        return
    first = ops[0] if ops else module
    complaint = toolkit.complaint_about(ptx.encode(), target, options, root)
    if complaint is None:
        hint(first.loc, "the inline assembly was not checked, as there is no 'ptxas'; name its toolkit in CUDA_HOME")
    elif _OTHER_TOOLKIT.search(complaint):
        hint(first.loc, f"the inline assembly was not checked, as this 'ptxas' cannot assemble for {target.chip}")
    elif complaint:
        lines = [line for line in complaint.splitlines() if re.search(r"(error|fatal) +:", line)] or [complaint]
        place = re.search(r", line (\d+);", lines[0])
        culprit = _writer_of(int(place[1]), ptx, ops) if place else None
        reason = re.split(r"(?:error|fatal) +:", lines[0], maxsplit=1)[-1].strip()
        raise (culprit or first).error(f"has assembly that 'ptxas' refuses: {reason}")


def _writer_of(line: int, ptx: str, ops: Sequence[llvm.InlineAsm]) -> Op | None:
    """The op whose text is most like the last piece that begins by that line. LLVM has filled in the operands."""
    end = len("\n".join(ptx.split("\n")[:line]))
    pieces = [found[1] for found in _INLINE.finditer(ptx) if found.start() < end]
    if not pieces:
        return None
    return max(ops, key=lambda op: SequenceMatcher(None, op.asm_string, pieces[-1]).ratio(), default=None)
