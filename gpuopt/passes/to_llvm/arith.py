"""Lowers the arith dialect to the LLVM dialect."""

from __future__ import annotations

from functools import cache

from gpuopt.dialects import arith, llvm
from gpuopt.ir import (
    Decline,
    DictAttr,
    FloatType,
    IntegerType,
    MemRefType,
    Op,
    Replacement,
    Rules,
    Type,
    Value,
    VectorType,
    element_of,
    i1,
    with_element,
)
from gpuopt.ir.builtin.types import element_width
from gpuopt.passes.arith.divisions import expand_division
from gpuopt.passes.to_llvm.lowering import Lowering, lower_reachable, one_to_one
from gpuopt.passes.to_llvm.types import LLVMTypes

rules = Rules()


def convert_arith_to_llvm(root: Op, *, index_bitwidth: int = 0) -> None:
    """Lower arith ops to the LLVM dialect.

        %0 = arith.addi %a, %b overflow<nsw> : i32

    becomes

        %0 = llvm.add %a, %b overflow<nsw> : i32

    index-bitwidth: the width of `index`; 0 is 64.
    """
    lower_reachable(root, rules, LLVMTypes(index_bitwidth))


@cache
def _translated(attrs: DictAttr) -> DictAttr:
    """With the flags for fast math and for overflow in LLVM's form."""
    fastmath, overflow = attrs.get("fastmath"), attrs.get("overflowFlags")
    if fastmath and arith.FASTMATH.holds(fastmath):
        flags = llvm.FASTMATH.encode(arith.FASTMATH.decode(fastmath))
        attrs = attrs.updated({"fastmath": None, "fastmathFlags": flags})
    if overflow and arith.OVERFLOW.holds(overflow):
        attrs = attrs.updated({"overflowFlags": llvm.OVERFLOW.encode(arith.OVERFLOW.decode(overflow))})
    return attrs


@cache
def _lacks_arithmetic(type: Type) -> bool:
    element = element_of(type)
    return isinstance(element, FloatType) and not llvm.is_float(element)


def require_llvm_floats(op: Op) -> None:
    """Decline an op on the small floats, which LLVM can only carry as integers."""
    for value in op.operands[0], op.results[0]:
        if _lacks_arithmetic(value.type):
            raise Decline(f"LLVM has no arithmetic on '{element_of(value.type)}'")


def float_attrs(op: Op) -> DictAttr:
    """The attributes of an op on floats, with its fast-math flags in LLVM's form."""
    require_llvm_floats(op)
    return _translated(op.attrs)


def _cast_attrs(op: Op) -> DictAttr:
    require_llvm_floats(op)
    return op.attrs  # mlir-opt leaves `fastmath` as it is


one_to_one(
    rules,
    {
        arith.AddI: llvm.Add,
        arith.SubI: llvm.Sub,
        arith.MulI: llvm.Mul,
        arith.ShLI: llvm.Shl,
        arith.TruncI: llvm.Trunc,
        arith.DivUI: llvm.UDiv,
        arith.DivSI: llvm.SDiv,
        arith.RemUI: llvm.URem,
        arith.RemSI: llvm.SRem,
        arith.ShRUI: llvm.LShr,
        arith.ShRSI: llvm.AShr,
        arith.AndI: llvm.And,
        arith.OrI: llvm.Or,
        arith.XOrI: llvm.XOr,
        arith.MaxSI: llvm.SMax,
        arith.MaxUI: llvm.UMax,
        arith.MinSI: llvm.SMin,
        arith.MinUI: llvm.UMin,
        arith.ExtSI: llvm.SExt,
        arith.ExtUI: llvm.ZExt,
        arith.Bitcast: llvm.Bitcast,
        arith.Select: llvm.Select,
    },
    lambda op: _translated(op.attrs),
)
one_to_one(
    rules,
    {
        arith.NegF: llvm.FNeg,
        arith.AddF: llvm.FAdd,
        arith.SubF: llvm.FSub,
        arith.MulF: llvm.FMul,
        arith.DivF: llvm.FDiv,
        arith.RemF: llvm.FRem,
        arith.MaximumF: llvm.Maximum,
        arith.MinimumF: llvm.Minimum,
        arith.MaxNumF: llvm.MaxNum,
        arith.MinNumF: llvm.MinNum,
    },
    float_attrs,
)
one_to_one(
    rules,
    {
        arith.ExtF: llvm.FPExt,
        arith.TruncF: llvm.FPTrunc,
        arith.SIToFP: llvm.SIToFP,
        arith.UIToFP: llvm.UIToFP,
        arith.FPToSI: llvm.FPToSI,
        arith.FPToUI: llvm.FPToUI,
    },
    _cast_attrs,
)

_ROUNDING_MODES = {
    "to_nearest_even": "tonearest",
    "downward": "downward",
    "upward": "upward",
    "toward_zero": "towardzero",
    "to_nearest_away": "tonearestaway",
}


@rules.on(arith.TruncF, benefit=2)
def truncate_with_rounding_mode(op: arith.TruncF, new: arith.TruncF, rw: Lowering) -> Value:
    if op.roundingmode is None:
        raise Decline
    mode = _ROUNDING_MODES[op.roundingmode]
    others = {name: attr for name, attr in _cast_attrs(op).items if name != "roundingmode"}
    return rw.row_by_row(
        rw.types(op.out.type),
        new.operands,
        lambda type, values: rw(llvm.ConstrainedFPTrunc(values[0], mode, "ignore", type).set_attrs(others)),
    )


@rules.on(arith.Constant)
def constant(op: arith.Constant, new: arith.Constant, rw: Lowering) -> Op:
    return llvm.Constant(op.value, rw.types(op.result.type)).set_attrs(op.discardable_attrs)


@rules.on(arith.Bitcast, benefit=2)
def cast_between_like_types(op: arith.Bitcast, new: arith.Bitcast, rw: Lowering) -> Value:
    if new.input.type is not rw.types(op.out.type):
        raise Decline
    return new.input


@rules.on(arith.Select, benefit=2)
def select_whole(op: arith.Select, new: arith.Select, rw: Lowering) -> Op:
    if op.condition.type is not i1:
        raise Decline
    return llvm.Select.create(new.operands, (new.true_value.type,), op.attrs)


@rules.on(arith.IndexConversion)
def index_cast(op: arith.IndexConversion, new: arith.IndexConversion, rw: Lowering) -> Value:
    source, target = op.input.type, op.out.type
    if rw.types(element_of(source)) is rw.types(element_of(target)):
        return new.input
    if isinstance(source, MemRefType):
        raise Decline("the elements of a memref cannot change their width; choose a matching index-bitwidth")
    signed = isinstance(op, arith.IndexCast)
    return rw.row_by_row(rw.types(target), new.operands, lambda type, values: rw.resize(values[0], type, signed))


@rules.on(arith.CmpI)
def compare_integers(op: arith.CmpI, new: arith.CmpI, rw: Lowering) -> Value:
    def compare(type: Type, pair: list[Value]) -> Value:
        return rw(llvm.ICmp(op.predicate, pair[0], pair[1], type))

    return rw.row_by_row(rw.types(op.out.type), new.operands, compare)


@rules.on(arith.CmpF)
def compare_floats(op: arith.CmpF, new: arith.CmpF, rw: Lowering) -> Value:
    require_llvm_floats(op)
    predicate = {"false": "_false", "true": "_true"}.get(op.predicate, op.predicate)
    return rw.row_by_row(
        rw.types(op.out.type),
        new.operands,
        lambda _, pair: rw(llvm.FCmp(predicate, pair[0], pair[1], fastmath_flags=op.fastmath)),
    )


def require_one_dimension(op: Op) -> None:
    if isinstance(type := op.operands[0].type, VectorType) and type.rank > 1:
        raise Decline("its vectors have more than one dimension")


def llvm_number(rw: Lowering, number: float, type: Type) -> Value:
    """A constant of an LLVM number type, or a splat."""
    return rw(llvm.Constant(arith.number_attr(number, type), type))


@rules.on(arith.AddUIExtended)
def add_with_carry(op: arith.AddUIExtended, new: arith.AddUIExtended, rw: Lowering) -> Replacement:
    require_one_dimension(op)
    return rw.members(rw(llvm.UAddWithOverflow(new.lhs, new.rhs)), 2)


@rules.on(arith.MulExtended)
def multiply_wide(op: arith.MulExtended, new: arith.MulExtended, rw: Lowering) -> Replacement:
    require_one_dimension(op)
    type, width = new.lhs.type, element_width(new.lhs.type)
    wide = with_element(type, IntegerType(2 * width))
    lhs, rhs = (rw.resize(value, wide, signed=isinstance(op, arith.MulSIExtended)) for value in new.operands)
    product = rw(llvm.Mul(lhs, rhs))
    low = rw(llvm.Trunc(product, type))
    return low, rw(llvm.Trunc(rw(llvm.LShr(product, llvm_number(rw, width, wide))), type))


@rules.on(arith.CeilDivUI, arith.CeilDivSI, arith.FloorDivSI)
def rounding_division(op: arith.IntBinary, new: arith.IntBinary, rw: Lowering) -> Value:
    return expand_division(op, rw)
