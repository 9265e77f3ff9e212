"""Lowers `cf.assert` in device code, where there is no C library to call."""

from __future__ import annotations

from collections.abc import Callable

from gpuopt.dialects import cf, gpu, llvm
from gpuopt.ir import Op, StringAttr, Value, i32, i64
from gpuopt.ir.locations import CallSiteLoc, FileLoc, NameLoc, resolve_location
from gpuopt.passes.to_llvm.device.lowering import DeviceLowering

_UNKNOWN = "(unknown)"


def _unless(condition: Value, rw: DeviceLowering, fail: Callable[[], None]) -> tuple[()]:
    region, head, rest = rw.split_here()
    failing = rw.add_block(region, before=rest)
    fail()
    rw.insert(llvm.Br(rest))
    rw.move_to_end(head).insert(llvm.CondBr(condition, rest, (), failing, ()))
    return ()


def _origin(op: Op) -> tuple[str, int, str]:
    """The file, the line and the function."""
    loc, function = resolve_location(op.loc), _UNKNOWN
    while isinstance(loc, CallSiteLoc):
        loc = loc.callee
    if isinstance(loc, NameLoc):
        function, loc = loc.name, loc.child
    return (loc.file, loc.line, function) if isinstance(loc, FileLoc) else (_UNKNOWN, 0, function)


def call_assertfail(op: cf.Assert, new: cf.Assert, rw: DeviceLowering) -> tuple[()]:
    """As CUDA's `assert` does."""

    def fail() -> None:
        handler = rw.runtime_function("__assertfail", (llvm.ptr, llvm.ptr, i32, llvm.ptr, i64), None)
        if isinstance(handler, llvm.Func):
            handler.passthrough = (StringAttr("noreturn"),)
        file, line, function = _origin(op)
        texts = {"assert_message_": op.msg, "assert_file_": file, "assert_func_": function}
        strings = [rw.first_element(rw.string_global(prefix, text)) for prefix, text in texts.items()]
        rw.insert(llvm.Call("__assertfail", (*strings[:2], rw.i32(line), strings[2], rw.constant(1, i64))))

    return _unless(new.arg, rw, fail)


def print_and_trap(can_print: bool) -> Callable[[cf.Assert, cf.Assert, DeviceLowering], tuple[()]]:
    def rule(op: cf.Assert, new: cf.Assert, rw: DeviceLowering) -> tuple[()]:
        def fail() -> None:
            if can_print:
                rw.insert(gpu.Printf(op.msg.replace("%", "%%") + "\n"))
            rw.insert(llvm.Trap())

        return _unless(new.arg, rw, fail)

    return rule
