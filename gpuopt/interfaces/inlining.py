"""What a dialect has to say about inlining. Most have nothing: any op that is declared may be inlined."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.interfaces.calls import CallLike
from gpuopt.interfaces.flow import RegionBranch
from gpuopt.interfaces.functions import Function
from gpuopt.interfaces.models import Models
from gpuopt.ir import TERMINATOR, UNREGISTERED, Block, Builder, Op, Region, Value

_NEVER_INLINED = "async", "cuf", "fir", "hlfir", "nvgpu"  # as in the tools that these dialects come from
_ALWAYS_INLINED_INTO = "linalg", "memref", "scf", "tensor"  # likewise


class Inlining:
    """A model overrides what concerns the ops that it is attached to. Each `why_not` gives a reason, or None."""

    # Asked of each op in the callee.

    def why_not_move(self, op: Op, region: Region) -> str | None:
        """`region` holds the call."""
        if op.traits & UNREGISTERED or op.dialect in _NEVER_INLINED:
            return f"it holds a '{op.name}', which cannot be inlined"
        is_at_top = isinstance(op.parent_op, Function) and not op.traits & TERMINATOR
        if op.parents and is_at_top and region.parent and region.parent.name not in op.parents:
            return f"it holds a '{op.name}', which cannot be in a '{region.parent.name}'"
        return None

    def settle(self, op: Op) -> None:
        """Adjust the op to its new place."""

    # Asked of the op that holds the call.

    def why_not_into(self, holder: Op, call: CallLike, callee: Function) -> str | None:
        is_known = isinstance(holder, (Function, RegionBranch)) or holder.dialect in _ALWAYS_INLINED_INTO
        if not is_known or holder.dialect in (*_NEVER_INLINED, "gpu"):
            return f"nothing is inlined directly into a '{holder.name}'"
        return None

    # Asked of the call.

    def is_forbidden(self, call: CallLike, callee: Function) -> bool:
        """Whether the program asks that the call be kept."""
        return any([op.get_attr("no_inline") is not None for op in (call, callee)])

    def why_not_call(self, call: CallLike, callee: Function) -> str | None:
        return None

    def arguments(self, call: CallLike, callee: Function, b: Builder) -> Sequence[Value]:
        """What is to stand for each parameter. `b` inserts before the inlined code."""
        return call.call_arguments

    def adapt(self, call: CallLike, copy: Function) -> None:
        """Change the function whose body is about to take the call's place."""

    def frees_stack(self) -> bool:
        """Whether `adapt` sees to it that the callee's stack is given back."""
        return False

    def branch(self, target: Block, values: Sequence[Value]) -> Op | None:
        """A branch to replace a return. None stands for `cf.br`."""
        return None


INLINING: Models[type[Inlining]] = Models(
    {
        "affine": "gpuopt.dialects.affine.inlining",
        "spirv": "gpuopt.dialects.spirv.inlining",
        "llvm": "gpuopt.passes.general.llvm_inlining.calls",
    }
)


def inlining_of(op: Op) -> Inlining:
    return (INLINING.of(op) or Inlining)()
