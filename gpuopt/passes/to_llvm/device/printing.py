"""Lowers `gpu.printf` in its three forms: CUDA's `vprintf`, HIP's calls to the host, and OpenCL's `printf`.

A `vector.print` becomes a `gpu.printf`, since the library that prints for the host is not on the GPU.
"""

from __future__ import annotations

from collections.abc import Callable

from gpuopt.dialects import gpu, llvm, vector
from gpuopt.dialects.vector.attributes import PUNCTUATION_TEXT
from gpuopt.ir import Decline, FloatType, IntegerType, Op, Rules, Type, Value, f64, i32, i64, index
from gpuopt.passes.gpu.formats import checked_conversions
from gpuopt.passes.to_llvm.device.lowering import DeviceLowering

_FORMAT_PREFIX = "printfFormat_"
_HIP_GROUP = 7  # the arguments that one call takes

rules = Rules()


@rules.on(vector.Print)
def print_with_printf(op: vector.Print, new: vector.Print, rw: DeviceLowering) -> tuple[()]:
    if op.string_literal is not None:
        rw.insert(gpu.Printf(op.string_literal.replace("%", "%%")))
        return ()
    conversion, args = "", []
    if op.source and new.source:
        type = op.source.type
        if isinstance(type, FloatType) and llvm.is_float(type) and type.width <= 64:
            conversion, args = "%g", [new.source]
        elif type is index or (isinstance(type, IntegerType) and type.width <= 64):
            signed = isinstance(type, IntegerType) and type.sign != "u" and type.width > 1
            conversion = "%lld" if signed else "%llu"
            args = [rw.resize(new.source, i64, signed)]
        else:
            raise Decline("")
    rw.insert(gpu.Printf(conversion + PUNCTUATION_TEXT[op.punctuation], args))
    return ()


def _conversions(op: gpu.Printf) -> str:
    """For each argument, the letter of the conversion that prints it. Refuses those that none can print."""
    for position, type in enumerate(op.operand_types):
        if llvm.primitive_bits(type) > 64:
            raise op.error(f"arguments wider than 64 bits are unsupported, but #{position} is '{type}'")
        if isinstance(type, FloatType) and not llvm.is_float(type):
            raise op.error(f"cannot print argument #{position} of type '{type}'; extend it to 'f32' first")
    return checked_conversions(op)


def _promoted(rw: DeviceLowering, value: Value, original: Type, conversion: str) -> Value:
    """As C passes an integer to a variadic function. Only its conversion tells whether a signless one is signed."""
    width = llvm.primitive_bits(value.type)
    sign = original.sign if isinstance(original, IntegerType) else ""
    signed = sign == "s" or (not sign and width > 1 and conversion in "di")
    return rw.resize(value, i32 if width <= 32 else i64, signed)


def vprintf(op: gpu.Printf, new: gpu.Printf, rw: DeviceLowering) -> tuple[()]:
    """The arguments go in a struct on the stack."""
    conversions = _conversions(op)
    function = rw.runtime_function("vprintf", (llvm.ptr, llvm.ptr), i32)
    format = rw.first_element(rw.string_global(_FORMAT_PREFIX, op.format))
    args = [
        rw(llvm.FPExt(value, f64)) if isinstance(type, FloatType) else _promoted(rw, value, type, conversion)
        for value, type, conversion in zip(new.args, op.operand_types, conversions, strict=False)
    ]
    struct = llvm.StructType(tuple([arg.type for arg in args]))
    buffer = rw.alloca(struct, rw(llvm.index_constant(1, i64)))
    for position, arg in enumerate(args):
        rw.insert(llvm.Store(arg, rw(llvm.gep(buffer, (0, position), struct))))
    rw.insert(llvm.Call(function.symbol_name, (format, buffer), i32))
    return ()


def _as_word(rw: DeviceLowering, value: Value, type: Type, conversion: str) -> Value:
    if isinstance(type, FloatType):
        return rw(llvm.Bitcast(value if type is f64 else rw(llvm.FPExt(value, f64)), i64))
    return rw.resize(_promoted(rw, value, type, conversion), i64, signed=False)


def hip_printf(op: gpu.Printf, new: gpu.Printf, rw: DeviceLowering) -> tuple[()]:
    """A message to the host is begun, and gets the format and then the arguments; the last call says so."""
    pending = list(zip(new.args, op.operand_types, _conversions(op), strict=False))
    begin, add_args, add_string = (f"__ockl_printf_{part}" for part in ("begin", "append_args", "append_string_n"))
    rw.runtime_function(begin, (i64,), i64)
    if op.args:
        rw.runtime_function(add_args, (i64, i32, *[i64] * _HIP_GROUP, i32), i64)
    rw.runtime_function(add_string, (i64, llvm.ptr, i64, i32), i64)

    padding = rw.constant(0, i64)
    message = rw(llvm.Call(begin, (padding,), i64))
    string = rw.string_global(_FORMAT_PREFIX, op.format)
    format = rw.first_element(string)
    length = rw.constant(llvm.string_type(op.format).size + 1, i64)
    last, not_last = rw.i32(1), rw.i32(0)
    message = rw(llvm.Call(add_string, (message, format, length, not_last if op.args else last), i64))
    while pending:
        group, pending = pending[:_HIP_GROUP], pending[_HIP_GROUP:]
        args = [message, rw.i32(len(group)), *[_as_word(rw, *each) for each in group]]
        args += [*[padding] * (_HIP_GROUP - len(group)), not_last if pending else last]
        message = rw(llvm.Call(add_args, args, i64))
    return ()


def opencl_printf(name: str, address_space: int) -> Callable[[gpu.Printf, gpu.Printf, DeviceLowering], tuple[()]]:
    """A rule that calls a variadic function, with the format in constant memory."""

    def rule(op: gpu.Printf, new: gpu.Printf, rw: DeviceLowering) -> tuple[()]:
        _conversions(op)
        function: Op = rw.runtime_function(name, (llvm.PointerType(address_space),), i32, variadic=True)
        convention = rw.function_convention
        if isinstance(function, llvm.Func):
            function.cconv = convention
        args = [rw.first_element(rw.string_global(_FORMAT_PREFIX, op.format, address_space)), *new.args]
        rw.insert(llvm.Call(name, args, i32, llvm.FuncType(i32, (args[0].type,), True), cconv=convention))
        return ()

    return rule
