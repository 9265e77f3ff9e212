"""Rules that emit what mlir-opt does not, so that they serve only on the way to a binary."""

from __future__ import annotations

import math
import re

from gpuopt.dialects import arith, gpu, memref, spirv
from gpuopt.ir import DYNAMIC, UNIT, Decline, FloatType, IntegerType, MemRefType, Op, Rules, Value, f32, i32, i64
from gpuopt.ir.builtin.types import element_width
from gpuopt.passes.to_spirv.arith import floating
from gpuopt.passes.to_spirv.lowering import Lowering, is_bool
from gpuopt.passes.to_spirv.memref import Element

rules = Rules()


@rules.on(arith.AddF, arith.SubF, arith.MulF, arith.DivF, benefit=2)
def precise(op: arith.AddF, new: arith.AddF, rw: Lowering) -> Value:
    """Unless it is told not to, a driver fuses and regroups arithmetic, and so turns `(x + y) - x` into `y`."""
    found = floating(op, new, rw)
    if found.op and not {"contract", "reassoc"}.issubset(op.fastmath):
        found.op.set_attr("no_contraction", UNIT)
    return found


def _is_kernel_argument(value: Value) -> bool:
    block = value.block
    owner = block.parent_op if block and block.is_entry and value.op is None else None
    return owner is not None and spirv.ENTRY_POINT_ABI in owner.attrs


def _asks_for_only_dynamic_size(op: memref.Dim, type: MemRefType) -> bool:
    first, *rest = type.shape
    asks_for_first = not rest or op.index.const == 0
    return asks_for_first and first == DYNAMIC and all(size > 0 for size in rest) and type.layout is None


@rules.on(memref.Dim, benefit=0)
def leading_size(op: memref.Dim, new: memref.Dim, rw: Lowering) -> Value:
    """The host says how long a buffer is when it binds it."""
    type = op.source.type
    is_bound = op.source.op is None and _is_kernel_argument(new.source)
    is_storage = is_bound and spirv.pointer_of(new.source).storage == "StorageBuffer"
    if not is_storage or not isinstance(type, MemRefType) or not _asks_for_only_dynamic_size(op, type):
        raise Decline("Vulkan knows only the first size of a kernel's argument, if the rest are static; pass the size")
    Element(rw, op.source, new.source, ()).require_whole()
    return rw.fold(spirv.UDiv(rw(spirv.ArrayLength(new.source, 0)), rw.constant(math.prod(type.shape[1:]), i32)))


# Flags, width and precision; the length, which is left out; and the letter.
_CONVERSION = re.compile(r"%([-+ #0-9.]*)[hlzjt]*(.?)", re.DOTALL)


def _printable(letter: str, old: Value, value: Value, rw: Lowering) -> Value:
    """With 32 or 64 bits."""
    if letter in "aAeEfFgG" and isinstance(value.type, FloatType):
        return value if value.type.width >= 32 else rw(spirv.FConvert(value, f32))
    if letter not in "diouxX" or not isinstance(value.type, IntegerType):
        raise Decline(f"Vulkan cannot print '{old.type}' as '%{letter}'")
    if is_bool(value):
        return rw.bool_as(value, i32)
    signed = letter in "di"
    value = rw.extended(value, old.type, signed)
    return value if element_width(value.type) >= 32 else rw.resize(value, i32, signed)


@rules.on(gpu.Printf, benefit=0)
def printf(op: gpu.Printf, new: gpu.Printf, rw: Lowering) -> Op:
    """Vulkan's validation layer does the printing. It wants one `l` for 64 bits, and no other length."""
    letters = [match[2] for match in _CONVERSION.finditer(op.format) if match[2] != "%"]
    if len(letters) != len(op.args) or not all(letters) or "\0" in op.format:
        raise Decline("the format must have one conversion for each argument, and no NUL character")
    args = [_printable(*each, rw) for each in zip(letters, op.args, new.args, strict=True)]
    lengths = iter(["l" if element_width(arg.type) == i64.width else "" for arg in args])
    format = _CONVERSION.sub(lambda m: m[0] if m[2] == "%" else f"%{m[1]}{next(lengths)}{m[2]}", op.format)
    return spirv.DebugPrintf(format, args)
