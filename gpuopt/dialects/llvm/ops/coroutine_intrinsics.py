"""The intrinsics from which LLVM makes a coroutine: a function that can suspend itself and be resumed."""

from __future__ import annotations

from gpuopt.dialects.llvm.types import POINTER, VALUE, TokenType
from gpuopt.ir import Op, Result, Value, i1, i32, operand, result
from gpuopt.ir.constraints import exactly

_TOKEN = exactly(TokenType(), "LLVM token type")


class CoroutineStep(Op):
    syntax = "operands attr-dict `:` functional-type(operands, results)"


class CoroId(CoroutineStep, name="llvm.intr.coro.id"):
    """The token that stands for this coroutine."""

    align: Value = operand(i32)
    promise: Value = operand(POINTER)
    coroaddr: Value = operand(POINTER)
    fnaddrs: Value = operand(POINTER)
    out: Result = result(VALUE)


class CoroBegin(CoroutineStep, name="llvm.intr.coro.begin"):
    """Sets the frame up in `mem`, and yields its handle."""

    token: Value = operand(_TOKEN)
    mem: Value = operand(POINTER)
    out: Result = result(VALUE)


class CoroFree(CoroutineStep, name="llvm.intr.coro.free"):
    """The memory of the frame, if it is to be freed."""

    id: Value = operand(_TOKEN)
    handle: Value = operand(POINTER)
    out: Result = result(VALUE)


class CoroSave(CoroutineStep, name="llvm.intr.coro.save"):
    """From here on, the coroutine may be resumed."""

    handle: Value = operand(POINTER)
    out: Result = result(VALUE)


class CoroSuspend(CoroutineStep, name="llvm.intr.coro.suspend"):
    """Yields whether the coroutine was suspended, resumed or destroyed."""

    save: Value = operand(_TOKEN)
    final: Value = operand(i1)
    out: Result = result(VALUE)
    syntax = "$save `,` $final attr-dict `:` type($out)"


class CoroEnd(CoroutineStep, name="llvm.intr.coro.end"):
    """Control goes back to the caller or the resumer."""

    handle: Value = operand(POINTER)
    unwind: Value = operand(i1)
    retvals: Value = operand(_TOKEN)
    out: Result = result(VALUE)


class CoroResume(CoroutineStep, name="llvm.intr.coro.resume"):
    """Goes on with a suspended coroutine."""

    handle: Value = operand(POINTER)
    syntax = "$handle attr-dict `:` type($handle)"


class CoroPromise(CoroutineStep, name="llvm.intr.coro.promise"):
    """From a handle to the address of its promise, or back."""

    handle: Value = operand(POINTER)
    align: Value = operand(i32)
    is_reverse: Value = operand(i1)
    out: Result = result(POINTER)


class FrameMeasure(Op):
    """The size or the alignment of a coroutine's frame."""

    out: Result = result(VALUE)
    syntax = "attr-dict `:` type($out)"


# fmt: off
class CoroSize(FrameMeasure, name="llvm.intr.coro.size"): ...
class CoroAlign(FrameMeasure, name="llvm.intr.coro.align"): ...
# fmt: on
