"""The llvm dialect's constants, arithmetic, casts and aggregates."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np

from gpuopt.dialects import llvm
from gpuopt.ir import ArrayAttr, Attribute, FloatAttr, IntegerAttr, Op, StringAttr, Type, i8
from gpuopt.ir.builtin.types import vector_shape
from gpuopt.ir.strings import to_bytes
from gpuopt.simulator.arithmetic import float_comparison, integer_comparison
from gpuopt.simulator.constants import constant, zeros
from gpuopt.simulator.encoding import bitcast
from gpuopt.simulator.faults import Unsupported
from gpuopt.simulator.meanings import meanings
from gpuopt.simulator.ops.casts import add_casts
from gpuopt.simulator.ops.scalar import add_rows, add_select, poison_of
from gpuopt.simulator.threads import Threads
from gpuopt.simulator.values import (
    Array,
    Data,
    Held,
    Poisoned,
    as_signed,
    bare,
    bits_of,
    data_of,
    dtype_of,
    is_integer,
    members_of,
    poisoned,
    wrap,
)

_ROWS = "add:addi sub:subi mul:muli and:andi or:ori xor:xori shl:shli ashr:shrsi lshr:shrui sdiv:divsi udiv:divui"
_ROWS += " srem:remsi urem:remui fadd:addf fsub:subf fmul:mulf fdiv:divf frem:remf fneg:negf"
add_rows({f"llvm.{name}": row for name, row in (pair.split(":") for pair in _ROWS.split())})
add_casts(
    {
        "signed": "llvm.sext llvm.trunc llvm.addrspacecast",
        "unsigned": "llvm.zext llvm.ptrtoint llvm.inttoptr",
        "to float": "llvm.sitofp llvm.fpext llvm.fptrunc llvm.intr.experimental.constrained.fptrunc",
        "unsigned to float": "llvm.uitofp",
        "to signed": "llvm.fptosi",
        "to unsigned": "llvm.fptoui",
    }
)
add_select("llvm.select")
meanings.computed(["llvm.icmp"], lambda op: integer_comparison(op.predicate, op.lhs.type))
meanings.computed(["llvm.fcmp"], lambda op: float_comparison(op.predicate.lstrip("_")))
meanings.computed(["llvm.mlir.poison", "llvm.mlir.undef"], poison_of)
meanings.computed(["llvm.mlir.zero"], lambda op: lambda: zeros(op.result.type))


def numbers_of(attr: Attribute, scalar: Type) -> Array:
    """The numbers of an attribute, flat, as a constant or a global of this element type has them."""
    if isinstance(attr, StringAttr):
        return np.frombuffer(to_bytes(attr.value), dtype_of(i8))
    if isinstance(attr, ArrayAttr):
        return np.concatenate([numbers_of(item, scalar) for item in attr.items] or [np.zeros(0, dtype_of(scalar))])
    found, dtype = constant(attr).reshape(-1), dtype_of(scalar)
    if dtype.kind in "ibO":  # a small float is held as its bits
        return wrap(as_signed(found) if is_integer(found) else bits_of(found), scalar)
    return found.view(found.real.dtype) if found.dtype.kind == "c" else found.astype(dtype, copy=False)


def leaf_of(type: Type) -> Type:
    """The first number or vector in a type."""
    if isinstance(type, llvm.ArrayType):
        return leaf_of(type.element)
    members = members_of(type)
    return leaf_of(members[0]) if members else type


def _shaped(numbers: Array, type: Type) -> Held:
    """One number stands for all."""
    members, shape = members_of(type), vector_shape(type)
    if members is not None:
        rows = [numbers] * len(members) if numbers.size == 1 else numbers.reshape(len(members), -1)
        return tuple(map(_shaped, rows, members))
    return bare(np.broadcast_to(numbers, (*shape, 1)) if numbers.size == 1 else numbers.reshape(*shape, 1))


def constant_of(attr: Attribute, type: Type) -> Held:
    members = members_of(type)
    if isinstance(attr, ArrayAttr) and members is not None and len(members) == len(attr.items):
        return tuple(map(constant_of, attr.items, members))
    if not isinstance(attr, (IntegerAttr, FloatAttr, StringAttr, ArrayAttr)) and not hasattr(attr, "type"):
        raise Unsupported(f"the constant {attr}")
    return _shaped(numbers_of(attr, leaf_of(type)), type)


meanings.computed(["llvm.mlir.constant"], lambda op: lambda: constant_of(op.value, op.result.type))


@meanings.of("llvm.bitcast", keeps=("arg",))
def _bitcast(op: Op, t: Threads, value: Data) -> Data:
    source, target = op.operands[0].type, op.result.type
    found = bare(bitcast(data_of(value), source, target))
    if not isinstance(value, Poisoned):
        return found
    is_elementwise = vector_shape(source) == vector_shape(target)
    return poisoned(found, value.bad if is_elementwise else np.atleast_2d(value.bad).any(axis=0), value.source)


def _frozen(value: Held) -> Held:
    return tuple(map(_frozen, value)) if isinstance(value, tuple) else data_of(value)


meanings.made("llvm.freeze", forwards=True)(lambda op: lambda t, value: _frozen(value))


def _extractor(position: Sequence[int]) -> Callable[..., Held]:
    first, *rest = position
    if not rest:
        return lambda whole: whole[first]
    inner = _extractor(rest)
    return lambda whole: inner(whole[first])


def _inserter(position: Sequence[int]) -> Callable[..., tuple[Held, ...]]:
    first, *rest = position
    if not rest:
        return lambda whole, part: (*whole[:first], part, *whole[first + 1 :])
    inner = _inserter(rest)
    return lambda whole, part: (*whole[:first], inner(whole[first], part), *whole[first + 1 :])


meanings.computed(["llvm.extractvalue"], lambda op: _extractor(op.position))
meanings.made("llvm.insertvalue", keeps=("value",), takes_threads=False)(lambda op: _inserter(op.position))
