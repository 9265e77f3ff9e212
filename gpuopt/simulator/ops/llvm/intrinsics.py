"""LLVM's intrinsics, but for those that touch memory."""

from __future__ import annotations

import operator
from collections.abc import Callable

import numpy as np

from gpuopt.dialects import llvm
from gpuopt.ir import Op
from gpuopt.ir.builtin.types import vector_shape
from gpuopt.simulator.allocation import allocate_bytes
from gpuopt.simulator.arithmetic import ROWS, Row, exact, integer_comparison, rounded, sine_and_cosine, smallest_normal
from gpuopt.simulator.faults import Fault, Unsupported
from gpuopt.simulator.meanings import Step, meanings, on_arrays
from gpuopt.simulator.ops.casts import to_integer
from gpuopt.simulator.ops.reductions import Algebra, algebra_of, folded
from gpuopt.simulator.ops.scalar import add_rows
from gpuopt.simulator.subgroups import lane_bits
from gpuopt.simulator.threads import Threads
from gpuopt.simulator.values import (
    Array,
    Data,
    Poisoned,
    Source,
    as_signed,
    as_unsigned,
    bare,
    bits_of,
    data_of,
    index_value,
    members_of,
    poisoned,
    positions,
    wrap,
)

_AS_IN_MATH = (
    "acos asin atan atan2 ceil copysign cos cosh ctpop exp exp10 exp2 floor fma log log10 log2 round roundeven"
)
_AS_IN_MATH += " sin sinh sqrt tan tanh trunc"
_RENAMED = (
    "fabs:absf pow:powf powi:fpowi rint:roundeven nearbyint:roundeven fmuladd:fma smax:maxsi smin:minsi umax:maxui"
)
_RENAMED += " umin:minui maxnum:maxnumf minnum:minnumf maximum:maximumf minimum:minimumf"


def _names(*names: str) -> list[str]:
    return [f"llvm.intr.{name}" for name in names]


def _short(op: Op) -> str:
    return op.name.removeprefix("llvm.intr.")


add_rows({f"llvm.intr.{name}": name for name in _AS_IN_MATH.split()})
add_rows({f"llvm.intr.{name}": row for name, row in (pair.split(":") for pair in _RENAMED.split())})


@meanings.of("llvm.intr.sincos", poison="elementwise")
def _sine_and_cosine(op: Op, t: Threads, x: Array) -> tuple[Array, ...]:
    """As one struct."""
    return tuple(map(bare, sine_and_cosine(op.operands[0].type)(x)))


def _saturating(function: Callable[[int, int], int], is_signed: bool) -> Row:
    def clamped(width: int, a: int, b: int) -> int:
        end = 1 << (width - 1 if is_signed else width)
        return max(-end if is_signed else 0, min(function(a, b), end - 1))

    return exact(clamped, is_signed)


_OPERATORS: dict[str, Callable[[int, int], int]] = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "shl": lambda x, count: x << count % 65536,
}
_ROWS: dict[str, Row] = {
    "bitreverse": exact(lambda width, x: int(f"{x:0{width}b}"[::-1], 2)),
    "bswap": exact(lambda width, x: int.from_bytes(x.to_bytes(width // 8), "little")),
    "fshl": exact(lambda width, a, b, count: (a << width | b) << count % width >> width),
    "fshr": exact(lambda width, a, b, count: (a << width | b) >> count % width),
    "ldexp": rounded(lambda x, power: np.ldexp(x, np.clip(power, -4096, 4096).astype(np.int32))),
    **{
        f"{sign}{name}.sat": _saturating(_OPERATORS[name], sign == "s")
        for sign in "su"
        for name in ("add", "sub", "shl")
    },
    **dict.fromkeys(
        ("expect", "ssa.copy", "launder.invariant.group", "strip.invariant.group"), lambda type: lambda x, *rest: x
    ),
}
meanings.computed(_names(*_ROWS), lambda op: _ROWS[_short(op)](op.operands[0].type))


@meanings.of(*_names("abs", "ctlz", "cttz"), poison="elementwise")
def _with_edge(op: llvm.Abs | llvm.CountZeros, t: Threads, x: Array) -> Data:
    is_abs, type = isinstance(op, llvm.Abs), op.result.type
    found: Array = ROWS["absi" if is_abs else _short(op)](type)(x)
    if not (op.is_int_min_poison if isinstance(op, llvm.Abs) else op.is_zero_poison):
        return found
    source = Source(
        "poison", op, f"it is from here, where a flag promised {'no least integer' if is_abs else 'no zero'}"
    )
    return poisoned(found, (as_signed(found) < 0 if is_abs else x == 0) & t.mask, source)


@meanings.of(
    *_names(*[f"{sign}{name}.with.overflow" for sign in "su" for name in ("add", "sub", "mul")]), poison="elementwise"
)
def _with_overflow(op: Op, t: Threads, a: Array, b: Array) -> tuple[Array, Array]:
    def numbers(x: Array) -> Array:
        return (as_signed(x) if name[0] == "s" else as_unsigned(x, type)).astype(object)

    name, type = _short(op), op.operands[0].type
    whole = np.asarray(np.frompyfunc(_OPERATORS[name[1:4]], 2, 1)(numbers(a), numbers(b)))
    return wrap(whole, type), numbers(wrap(whole, type)) != whole


@meanings.of(*_names("scmp", "ucmp"), poison="elementwise")
def _three_way(op: Op, t: Threads, a: Array, b: Array) -> Array:
    is_less = integer_comparison(_short(op)[0] + "lt", op.operands[0].type)
    return wrap(is_less(b, a).astype(np.int8) - is_less(a, b), op.result.type)


@meanings.of(*_names("lround", "llround", "lrint", "llrint"), poison="elementwise")
def _round_to_integer(op: Op, t: Threads, x: Array) -> Data:
    return to_integer(op, True)(ROWS["round" if op.name.endswith("round") else "roundeven"](op.operands[0].type)(x))


@meanings.of("llvm.intr.frexp", poison="elementwise")
def _fraction_and_exponent(op: Op, t: Threads, x: Array) -> tuple[Array, Array]:
    fraction, exponent = np.frexp(x.astype(np.float64))
    return fraction.astype(x.dtype), wrap(exponent, (members_of(op.result.type) or ())[1])


@meanings.of("llvm.intr.is.fpclass", poison="elementwise")
def _is_in_classes(op: llvm.IsFPClass, t: Threads, x: Array) -> Array:
    """The bits are for a signalling NaN, a quiet one, and then from minus infinity to infinity."""
    import ml_dtypes

    size = np.abs(x)
    rank = (size > 0).astype(int) + (size >= smallest_normal(op.arg.type)) + np.isinf(size)
    is_quiet = bits_of(x) >> ml_dtypes.finfo(x.dtype).nmant - 1 & 1  # type: ignore[no-untyped-call]
    number = np.where(np.isnan(x), is_quiet.astype(int), np.where(np.signbit(x), 5 - rank, 6 + rank))
    found: Array = op.bit >> number & 1 != 0
    return found


# Vectors.

_REDUCTIONS = {name: name for name in ("add", "mul", "and", "or", "xor")} | {"fadd": "addf", "fmul": "mulf"}
_REDUCTIONS |= {
    "smax": "maxsi",
    "smin": "minsi",
    "umax": "maxui",
    "umin": "minui",
    "fmax": "maxnumf",
    "fmin": "minnumf",
}
_REDUCTIONS |= {"fmaximum": "maximumf", "fminimum": "minimumf"}


def _algebra(op: Op) -> Algebra:
    return algebra_of(_REDUCTIONS[op.name.rpartition(".")[2]], op.result.type)


@meanings.of(*_names(*[f"vector.reduce.{name}" for name in _REDUCTIONS]))
def _reduce(op: Op, t: Threads, *operands: Array) -> Array:
    return folded(_algebra(op), operands[-1], None, operands[0] if len(operands) > 1 else None)


@meanings.of(
    *_names(*[f"vp.reduce.{name}" for name in _REDUCTIONS if "imum" not in name]), poison="mixes", keeps=("val",)
)
def _reduce_some(op: Op, t: Threads, start: Array, value: Data, mask: Array, length: Array) -> Data:
    mask = mask & (positions(mask.shape[:1])[0] < length)
    found = folded(_algebra(op), data_of(value), mask, start)
    return poisoned(found, (value.bad & mask).any(axis=0), value.source) if isinstance(value, Poisoned) else found


@meanings.of("llvm.intr.get.active.lane.mask")
def _lane_mask(op: Op, t: Threads, base: Array, count: Array) -> Array:
    base, count = (as_unsigned(each, op.operands[0].type).astype(object) for each in (base, count))
    found: Array = base + positions(vector_shape(op.result.type))[0] < count
    return found


@meanings.of("llvm.intr.vector.extract", poison="moves")
def _extract_part(op: llvm.VectorExtract, t: Threads, whole: Array) -> Array:
    return whole[op.pos : op.pos + vector_shape(op.result.type)[0]]


@meanings.of("llvm.intr.vector.insert", poison="moves")
def _insert_part(op: llvm.VectorInsert, t: Threads, whole: Array, part: Array) -> Array:
    found = np.broadcast_to(whole, (len(whole), max(whole.shape[-1], part.shape[-1]))).copy()
    found[op.pos : op.pos + len(part)] = part
    return found


@meanings.of("llvm.intr.vector.deinterleave2")
def _deinterleave(op: Op, t: Threads, value: Array) -> tuple[Array, Array]:
    return value[::2], value[1::2]


@meanings.of("llvm.intr.matrix.transpose", poison="moves")
def _transpose(op: llvm.MatrixTranspose, t: Threads, value: Array) -> Array:
    return value.reshape(op.columns, op.rows, -1).swapaxes(0, 1).reshape(value.shape)


@meanings.of("llvm.intr.matrix.multiply")
def _multiply(op: llvm.MatrixMultiply, t: Threads, a: Array, b: Array) -> Array:
    """Matrices are held column by column."""
    algebra = algebra_of("add", op.result.type)
    columns = a.reshape(op.lhs_columns, 1, op.lhs_rows, -1)
    rows = b.reshape(op.rhs_columns, op.lhs_columns, 1, -1)
    found = folded(algebra, algebra.multiply(columns, rows.swapaxes(0, 1)), None, None)
    return found.reshape(*vector_shape(op.result.type), -1)


# Hints, traps, and the intrinsics that have no op.

_HINTS = "lifetime.start lifetime.end prefetch invariant.end dbg.value dbg.declare dbg.label"
meanings.made(*_names(*_HINTS.split()), forwards=True)(lambda op: lambda t, *operands: None)


@meanings.of("llvm.intr.assume")
def _assume(op: Op, t: Threads, condition: Array, *bundles: object) -> None:
    if t.machine.checks:
        t.forbid(~condition, "unreachable", "assumes what is false", op)


@meanings.of(*_names("trap", "debugtrap", "ubsantrap"))
def _trap(op: Op, t: Threads) -> None:
    raise Fault("assertion-failed", f"{t.who()} traps", op.loc)


def _dispatch_packet(op: Op, t: Threads) -> Array:
    """HSA's: the block's sizes from byte 4, the grid's in threads from 12, and the size of shared memory at 28."""
    batch = t.in_kernel(op)
    launch, buffer = batch.launch, batch.shared.get(_dispatch_packet)
    if buffer is None:
        buffer = batch.shared[_dispatch_packet] = allocate_bytes(t, op.result, "unified", "static", 64)
        buffer.data.view(np.uint16)[2:5] = launch.block
        buffer.data.view(np.uint32)[3:6] = np.multiply(launch.grid, launch.block)
        buffer.data.view(np.uint32)[7] = launch.dynamic_shared_bytes  # which starts at an address of 0, in 32 bits
        buffer.written, buffer.is_constant = None, True
    return index_value(t.machine.addresses.of_buffer(buffer))


_BY_NAME: dict[str, Step] = {
    "llvm.nvvm.activemask": lambda op, t: wrap(lane_bits(op, t, t.mask), op.result.type),
    "llvm.amdgcn.dispatch.ptr": _dispatch_packet,
}


@meanings.made("llvm.call_intrinsic", meets="subgroup")
def _call_intrinsic(op: llvm.CallIntrinsic) -> Step:
    if op.intrin not in _BY_NAME or op.operands or not op.results:
        raise Unsupported(f"the intrinsic {op.intrin!r}")
    return on_arrays(_BY_NAME[op.intrin], op)
