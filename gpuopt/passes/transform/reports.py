"""The meanings of the ops that tell about the payload."""

from __future__ import annotations

import sys

from gpuopt.dialects.transform.ops import applying, handles
from gpuopt.ir import BlockArgument, CompileError, Op, Value
from gpuopt.ir.diagnostics import Diagnostic, report
from gpuopt.ir.verify.verifier import verify
from gpuopt.passes.transform.handles import place_of
from gpuopt.passes.transform.meanings import State, meaning, meaning_for_each
from gpuopt.printer import print_op


@meaning(handles.Print)
def print_targets(op: handles.Print, state: State) -> None:
    heading = "[[[ IR printer: " + (f"{op.title} " if op.title is not None else "")
    sys.stdout.write(heading + ("]]]\n" if op.target else "top-level ]]]\n"))
    for target in state.ops(op.target) if op.target else [state.root]:
        text = print_op(target, local_scope=op.use_local_scope)
        if op.skip_regions and "{\n" in text:
            text = text[: text.index("{\n")] + "{...}\n"
        sys.stdout.write(text + ("\n" if target.parent is None and not op.use_local_scope else ""))


@meaning_for_each(applying.Verify)
def verify_target(op: applying.Verify, target: Op, state: State) -> None:
    try:
        verify(target)
    except CompileError as error:
        raise error.followed_by(op.plain_error("failed to verify payload op").note(target.loc, "payload op")) from None


def _description(value: Value) -> str:
    if not isinstance(value, BlockArgument):
        return f"an op result #{value.index}"
    block, region = place_of(value)
    return f"a block argument #{value.index} in block #{block} in region #{region}"


@meaning(handles.EmitRemarkAt)
def emit_remark_at(op: handles.EmitRemarkAt, state: State) -> None:
    for target in state.ops(op.at):
        report(Diagnostic("remark", target.loc, op.message))
    for value in state.values(op.at):
        remark = Diagnostic("remark", value.loc, op.message)
        report(remark.note(value.loc, f"value handle points to {_description(value)}"))


@meaning(handles.EmitParamAsRemark)
def emit_param_as_remark(op: handles.EmitParamAsRemark, state: State) -> None:
    text = (f"{op.message} " if op.message is not None else "") + ", ".join(map(str, state.params(op.param)))
    for anchor in state.ops(op.anchor) if op.anchor else [op]:
        report(Diagnostic("remark", anchor.loc, text))
