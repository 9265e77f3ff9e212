"""Moves a loop into a function of its own."""

from __future__ import annotations

from gpuopt.analysis.affine.facts import is_inside
from gpuopt.dialects import func
from gpuopt.interfaces.functions import Function
from gpuopt.ir import (
    CONSTANT,
    TERMINATOR,
    Block,
    Decline,
    FunctionType,
    Op,
    Region,
    Rewriter,
    SymbolRef,
    ValueMap,
    index,
)
from gpuopt.ir.symbols import FreshNames


def outline(rw: Rewriter, loop: Op, name: str) -> tuple[func.Func, func.Call]:
    """Replace it by a call. What it uses from outside is passed, and the constant indices are also made anew."""
    caller = loop.enclosing(Function)
    if caller is None or caller.parent_op is None:
        raise Decline("the loop is in no function")
    if loop.traits & TERMINATOR:
        raise Decline("a terminator cannot leave its block")
    passed = list(
        dict.fromkeys([value for op in loop.walk_post() for value in op.operands if not is_inside(value, loop)])
    )
    constants = [value.op for value in passed if value.op and value.op.traits & CONSTANT and value.type is index]
    body = Block([value.type for value in passed], loop.loc)
    name = FreshNames(caller.parent_op).unique(name)
    rw.move_before(caller)
    rw.loc = loop.loc
    function = rw.insert(func.Func(name, FunctionType(body.arg_types, loop.result_types), Region(body)))
    call = rw.move_before(loop).insert(func.Call.create(passed, loop.result_types, {"callee": SymbolRef(name)}))
    copies: ValueMap = dict(zip(passed, body.args, strict=True))
    rw.move_to_end(body)
    for op in reversed(constants):
        rw.clone(op, copies)
    rw.insert(func.Return(rw.clone(loop, copies).results))
    rw.replace(loop, call)
    return function, call
