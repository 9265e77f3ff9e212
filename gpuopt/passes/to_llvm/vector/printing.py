"""Converts `vector.print` of a scalar or a string to calls into MLIR's runner library."""

from __future__ import annotations

from gpuopt.dialects import arith, llvm, vector
from gpuopt.ir import Decline, FloatType, IndexType, IntegerType, Rules, Type, Value, VectorType, i16, i32, i64
from gpuopt.passes.to_llvm.lowering import Lowering

print_rules = Rules()
_FLOAT_PRINTERS = {"f16": "printF16", "bf16": "printBF16", "f32": "printF32", "f64": "printF64"}
# The library knows each small float by its number in LLVM's list of formats.
_FORMATS = "f8E5M2 f8E5M2FNUZ f8E4M3 f8E4M3FN f8E4M3FNUZ f8E4M3B11FNUZ f8E3M4 tf32 f8E8M0FNU f6E3M2FN f6E2M3FN f4E2M1FN"
_FORMAT_NUMBERS = {name: number for number, name in enumerate(_FORMATS.split(), 7)}


def _print_number(rw: Lowering, value: Value, type: Type) -> None:
    if isinstance(type, FloatType) and type.name in _FLOAT_PRINTERS:
        rw.call(_FLOAT_PRINTERS[type.name], [rw(llvm.Bitcast(value, i16)) if type.width == 16 else value])
    elif isinstance(type, FloatType) and type.name in _FORMAT_NUMBERS:
        rw.call("printApFloat", [rw.constant(_FORMAT_NUMBERS[type.name], i32), rw(llvm.ZExt(value, i64))])
    elif isinstance(type, (IntegerType, IndexType)) and isinstance(value.type, IntegerType) and value.type.width <= 64:
        is_unsigned = isinstance(type, IndexType) or type.sign == "u"
        if value.type is not i64:
            value = rw((arith.ExtUI if is_unsigned or type.width == 1 else arith.ExtSI)(value, i64))
        rw.call("printU64" if is_unsigned else "printI64", [value])
    elif isinstance(type, VectorType):
        raise Decline("it prints a vector; run -convert-vector-to-scf first")
    else:
        raise Decline(f"the runner library has no function that prints '{type}'")


@print_rules.on(vector.Print)
def print_(op: vector.Print, new: vector.Print, rw: Lowering) -> tuple[()]:
    if op.source and new.source:
        _print_number(rw, new.source, op.source.type)
    if op.string_literal is not None:
        rw.call("printString", [rw.c_string("vector_print_str", op.string_literal)])
    elif op.punctuation != "no_punctuation":
        rw.call("print" + op.punctuation.capitalize(), [])
    return ()
