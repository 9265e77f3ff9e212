"""Lowers FIR's ops on values, and gives the ops of other dialects the lowered types."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from gpuopt.dialects import arith, complex, fir, func, gpu, llvm, math
from gpuopt.dialects.fir.types.simple import DESCRIPTORS
from gpuopt.ir import (
    ComplexType,
    Decline,
    FloatType,
    IntegerAttr,
    IntegerType,
    Op,
    Region,
    Rules,
    StringAttr,
    Type,
    Value,
    f32,
    i1,
    i64,
    index,
)
from gpuopt.passes.cuf import markers
from gpuopt.passes.cuf.layout import is_open_descriptor, lowered, part_of
from gpuopt.passes.cuf.to_gpu import descriptors
from gpuopt.passes.cuf.to_gpu.arrays import as_type
from gpuopt.passes.cuf.to_gpu.lowering import Lowered, Lowering
from gpuopt.passes.cuf.to_gpu.names import variable_name

rules = Rules()
_KEPT_DIALECTS = ("arith", "builtin", "cf", "llvm", "math", "nvvm", "scf", "ub", "vector")
_COMPLEX_OPS: dict[type[Op], Callable[..., Op]] = {
    fir.Addc: complex.Add,
    fir.Subc: complex.Sub,
    fir.Mulc: complex.Mul,
    fir.Divc: complex.Div,
    fir.Negc: complex.Neg,
}


@rules.on(Op, benefit=0)
def _retyped(op: Op, lw: Lowering) -> Sequence[Value]:
    if op.dialect == "complex":
        values = [
            as_complex(value, lw) if isinstance(value.type, llvm.StructType) else value for value in lw.all(op.operands)
        ]
        return [as_pair(lw(type(op).create(values, op.result_types, op.attrs)), lw)]
    if op.dialect == "gpu":
        return _with_indices(op, lw)
    if op.dialect not in _KEPT_DIALECTS:
        raise Decline("there is no rule for it")
    regions = [lw.lower_region(region, Region()) for region in op.regions]
    successors = [lw.blocks[block] for block in op.successors]
    made = type(op).create(lw.all(op.operands), map(lowered, op.result_types), op.attrs, regions, successors)
    if isinstance(made, (arith.AddI, arith.SubI, arith.MulI)):
        # Flang also promises this of sums with a negative term, as in CSHIFT.
        made.overflow_flags = made.overflow_flags - {"nuw"}
    if isinstance(op, (llvm.AtomicRMW, llvm.AtomicCmpXchg)):
        lw.named(made, variable_name(op.ptr))
    return lw.insert(made).results


def _with_indices(op: Op, lw: Lowering) -> Sequence[Value]:
    """The gpu dialect's sizes stay of type `index`."""
    operands = [lw(arith.IndexCast(lw[each], index)) if each.type is index else lw[each] for each in op.operands]
    made = lw.insert(type(op).create(operands, op.result_types, op.attrs, [Region() for _ in op.regions]))
    return [lw(arith.IndexCast(each, i64)) if each.type is index else each for each in made.results]


@rules.on(func.Return, gpu.Return)
def _return(op: Op, lw: Lowering) -> None:
    is_kernel = isinstance(lw.source, gpu.Func) and lw.source.is_kernel
    lw.insert(gpu.Return() if is_kernel else func.Return(lw.all(op.operands)))


@rules.on(arith.Constant)
def _constant(op: arith.Constant, lw: Lowering) -> Value:
    return lw.number(op.value.value, lowered(op.out.type)) if isinstance(op.value, IntegerAttr) else lw(op.clone())


@rules.on(arith.IndexCast, arith.IndexCastUI)
def _index_cast(op: Op, lw: Lowering) -> Value:
    return lw.resize(lw[op.operands[0]], lowered(op.result.type), isinstance(op, arith.IndexCastUI))


@rules.on(fir.Undef, fir.Zero, fir.Absent)
def _zero(op: Op, lw: Lowering) -> Value:
    type = lowered(op.result.type)
    stores = [user for user in op.result.users if isinstance(user, fir.Store)]
    if isinstance(op, fir.Undef) and stores and lw.side.is_for_simulator and isinstance(type, (IntegerType, FloatType)):
        return lw(markers.Undefined(variable_name(stores[0].memref), type))
    return lw.number(0, type) if isinstance(type, (IntegerType, FloatType)) else lw(llvm.Zero(type))


@rules.on(fir.StringLit)
def _string(op: fir.StringLit, lw: Lowering) -> Value:
    if not isinstance(text := op.get_attr("value"), StringAttr):
        raise Decline("its characters are wider than a byte")
    return lw(llvm.Constant(text, lowered(op.out.type)))


@rules.on(fir.InsertValue)
def _insert(op: fir.InsertValue, lw: Lowering) -> Value:
    return lw(llvm.InsertValue(lw[op.adt], lw[op.val], part_of(op.adt.type, op.coor).position))


@rules.on(fir.ExtractValue)
def _extract(op: fir.ExtractValue, lw: Lowering) -> Value:
    return lw.member(lw[op.adt], *part_of(op.adt.type, op.coor).position)


# Conversions.


def _is_unsigned(type: Type) -> bool:
    return type is i1 or isinstance(type, fir.UnsignedType) or (isinstance(type, IntegerType) and type.sign == "u")


def resize_float(value: Value, type: Type, lw: Lowering) -> Value:
    old = value.type
    assert isinstance(old, FloatType) and isinstance(type, FloatType)
    if old is not type and old.width == type.width:
        return resize_float(lw(arith.ExtF(value, f32)), type, lw)
    return value if old is type else lw((arith.ExtF if old.width < type.width else arith.TruncF)(value, type))


@rules.on(fir.Convert)
def _convert(op: fir.Convert, lw: Lowering) -> Lowered:
    old, new = op.value.type, op.out.type
    if isinstance(old, DESCRIPTORS) and isinstance(new, DESCRIPTORS):
        if not is_open_descriptor(old):
            return as_type(lw.box(op.value), old, new, lw)
        return lw[op.value] if is_open_descriptor(new) else descriptors.load(lw, lw[op.value], new)
    value, type = lw[op.value], lowered(new)
    if isinstance(old, fir.LogicalType) or isinstance(new, fir.LogicalType):
        return lw.resize(lw.is_nonzero(value), type)
    if value.type is type:
        return value
    match value.type, type:
        case IntegerType(), IntegerType():
            return lw.resize(value, type, _is_unsigned(old))
        case IntegerType(), FloatType():
            return lw((arith.UIToFP if _is_unsigned(old) else arith.SIToFP)(value, type))
        case FloatType(), IntegerType():
            return lw((arith.FPToUI if _is_unsigned(new) else arith.FPToSI)(value, type))
        case FloatType(), FloatType():
            return resize_float(value, type, lw)
        case IntegerType(), llvm.PointerType():
            return lw(llvm.IntToPtr(value, type))
        case llvm.PointerType(), IntegerType():
            return lw(llvm.PtrToInt(value, type))
        case llvm.PointerType(), llvm.PointerType():
            return lw(llvm.AddrSpaceCast(value, type))
    if isinstance(old, ComplexType) and isinstance(new, ComplexType):
        return lw.pair(*[resize_float(lw.member(value, part), new.element, lw) for part in (0, 1)])
    raise Decline(f"there is no way from '{old}' to '{new}'")


# Complex numbers, which are pairs except while the complex dialect computes with them.


def as_complex(pair: Value, lw: Lowering) -> Value:
    real, imaginary = lw.member(pair, 0), lw.member(pair, 1)
    return lw(complex.Create(real, imaginary, ComplexType(real.type)))


def as_pair(value: Value, lw: Lowering) -> Value:
    return lw.pair(lw(complex.Re(value)), lw(complex.Im(value))) if isinstance(value.type, ComplexType) else value


def on_pairs(kind: Callable[..., Op], pairs: Sequence[Value], lw: Lowering) -> Value:
    return as_pair(lw(kind(*[as_complex(pair, lw) for pair in pairs])), lw)


@rules.on(*_COMPLEX_OPS)
def _complex_arithmetic(op: Op, lw: Lowering) -> Value:
    return on_pairs(_COMPLEX_OPS[type(op)], lw.all(op.operands), lw)


@rules.on(fir.Cmpc)
def _complex_comparison(op: fir.Cmpc, lw: Lowering) -> Value:
    predicate = arith.FLOAT_PREDICATE.decode(op.get_attr("predicate"))
    left, right = lw[op.lhs], lw[op.rhs]
    real, imaginary = (lw(arith.CmpF(predicate, lw.member(left, part), lw.member(right, part))) for part in (0, 1))
    join = arith.AndI if predicate.endswith("eq") else arith.OrI
    return lw.resize(lw(join(real, imaginary)), lowered(op.out.type))


# Powers.


@rules.on(math.IPowI, math.FPowI, complex.Powi)
def _power(op: Op, lw: Lowering) -> Value:
    return integer_power(lw[op.operands[0]], lw[op.operands[1]], lw)


def integer_power(base: Value, exponent: Value, lw: Lowering) -> Value:
    """By squaring, as Flang's runtime does it, so that `z**2` is exactly `z*z`."""
    type = base.type
    is_complex, is_integer = isinstance(type, llvm.StructType), isinstance(type, IntegerType)
    part = lw.member(base, 0).type if is_complex else type
    one = lw.pair(lw.number(1, part), lw.number(0, part)) if is_complex else lw.number(1, type)

    def times(lhs: Value, rhs: Value) -> Value:
        if is_complex:
            return on_pairs(complex.Mul, [lhs, rhs], lw)
        return lw(arith.MulI(lhs, rhs) if is_integer else arith.MulF(lhs, rhs))

    def inverse(power: Value) -> Value:
        if not is_integer:
            return on_pairs(complex.Div, [one, power], lw) if is_complex else lw(arith.DivF(one, power))
        is_unit = lw(arith.CmpI("eq", lw(math.AbsI(base)), one))
        return lw(arith.Select(is_unit, power, lw.number(0, type)))

    def step(found: Value, square: Value, left: Value) -> list[Value]:
        is_odd = lw.is_nonzero(lw(arith.AndI(left, lw.number(1))))
        found = lw(arith.Select(is_odd, times(found, square), found))
        return [found, times(square, square), lw(arith.ShRUI(left, lw.number(1)))]

    count = lw.as_index(exponent)
    if isinstance(count, int):
        found, square = one, base
        for bit in reversed(f"{abs(count):b}"):
            if bit == "1":
                found = square if found is one else times(found, square)
            square = times(square, square)
        return inverse(found) if count < 0 else found
    power = lw.repeat([one, base, lw(math.AbsI(count))], lambda *state: lw.is_nonzero(state[2]), step)[0]
    return lw.choose(lw.compare("slt", count, 0), lambda: [inverse(power)], lambda: [power])[0]
