"""The arith dialect in SPIR-V."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects import arith, gpu, math, spirv, ub
from gpuopt.dialects.spirv.attributes.enums import ROUNDING_MODE
from gpuopt.ir import (
    UNIT,
    Decline,
    DenseAttr,
    FloatAttr,
    IntegerAttr,
    IntegerType,
    Op,
    Rules,
    TensorType,
    Type,
    Value,
    VectorType,
    bf16,
    element_of,
    f32,
    i1,
    i32,
    with_element,
)
from gpuopt.ir.builtin.types import element_width
from gpuopt.passes.to_spirv.lowering import Lowering, is_bool

rules = Rules()


def _scalar(attr: IntegerAttr | FloatAttr, type: Type) -> IntegerAttr | FloatAttr:
    if attr.type is type:
        return attr
    if isinstance(attr, FloatAttr) and isinstance(type, IntegerType):
        return IntegerAttr(attr.bits, type)
    if isinstance(attr, IntegerAttr) and not -(2 ** (element_width(type) - 1)) <= attr.value < 2 ** element_width(type):
        raise Decline(f"{attr.value} does not fit in '{type}'; pass use-64bit-index")
    converted = spirv.Constant.of(attr.value, type).value
    assert isinstance(converted, (IntegerAttr, FloatAttr))
    return converted


@rules.on(arith.Constant)
def constant(op: arith.Constant, new: arith.Constant, rw: Lowering) -> Op:
    type, value = rw.types(op.out.type), op.value
    if not isinstance(value, (IntegerAttr, FloatAttr, DenseAttr)):
        raise Decline(f"SPIR-V has no constant for {value}")
    element = spirv.member_type(type, 0) or type
    scalars = value.scalars() if isinstance(value, DenseAttr) else [value]
    numbers = [_scalar(each, element) for each in scalars]
    if isinstance(type, spirv.ArrayType):
        return spirv.Constant(DenseAttr.of(TensorType((type.size,), element), numbers), type)
    return spirv.Constant(DenseAttr.of(type, numbers) if isinstance(type, VectorType) else numbers[0], type)


@rules.on(ub.Poison)
def poison(op: ub.Poison, new: ub.Poison, rw: Lowering) -> Op:
    return spirv.Undef(rw.types(op.out.type))


# Ops that do not look at the upper bits of an emulated integer: for integers, and for booleans.
_WRAPPING: dict[type[Op], tuple[str, str]] = {
    arith.AddI: ("IAdd", "LogicalNotEqual"),
    arith.SubI: ("ISub", "LogicalNotEqual"),
    arith.MulI: ("IMul", "LogicalAnd"),
    arith.AndI: ("BitwiseAnd", "LogicalAnd"),
    arith.OrI: ("BitwiseOr", "LogicalOr"),
    arith.XOrI: ("BitwiseXor", "LogicalNotEqual"),
}
_FLOAT: dict[type[Op], str] = {
    arith.AddF: "FAdd",
    arith.SubF: "FSub",
    arith.MulF: "FMul",
    arith.DivF: "FDiv",
    arith.RemF: "FRem",
    arith.NegF: "FNegate",
}
# The others, and whether they read their operands as signed.
_DIVIDING: dict[type[Op], tuple[str, bool]] = {
    arith.DivSI: ("SDiv", True),
    arith.DivUI: ("UDiv", False),
    arith.RemUI: ("UMod", False),
    arith.ShRSI: ("ShiftRightArithmetic", True),
    arith.ShRUI: ("ShiftRightLogical", False),
    arith.ShLI: ("ShiftLeftLogical", False),
}
_EXTREMES: dict[type[Op], tuple[str, str]] = {
    arith.MaxSI: ("SMax", "s_max"),
    arith.MinSI: ("SMin", "s_min"),
    arith.MaxUI: ("UMax", "u_max"),
    arith.MinUI: ("UMin", "u_min"),
}


def _with_overflow_flags(op: Op, value: Value, rw: Lowering) -> Value:
    if not isinstance(op, arith.WrappingBinary):
        return value
    is_exact = not is_bool(value) and not rw.emulates(op.result.type)
    if value.op and is_exact and "SPV_KHR_no_integer_wrap_decoration" in rw.env:
        decorations = {"nsw": "no_signed_wrap", "nuw": "no_unsigned_wrap"}
        value.op.set_attrs({decorations[flag]: UNIT for flag in op.overflow_flags})
    return value


def exact_operands(op: Op, new: Op, rw: Lowering, signed: bool) -> list[Value]:
    if is_bool(op.operands[0]):
        raise Decline("SPIR-V has no such arithmetic on booleans; extend them first")
    return [rw.extended(value, old.type, signed) for old, value in zip(op.operands, new.operands, strict=True)]


@rules.on(*_WRAPPING)
def wrapping(op: Op, new: Op, rw: Lowering) -> Value:
    on_integers, on_bools = _WRAPPING[type(op)]
    return _with_overflow_flags(op, rw.emit(on_bools if is_bool(op.result) else on_integers, new.operands), rw)


@rules.on(*_FLOAT)
def floating(op: Op, new: Op, rw: Lowering) -> Value:
    return rw.emit(_FLOAT[type(op)], new.operands)


@rules.on(*_DIVIDING)
def dividing(op: Op, new: Op, rw: Lowering) -> Value:
    name, signed = _DIVIDING[type(op)]
    return _with_overflow_flags(op, rw.emit(name, exact_operands(op, new, rw, signed)), rw)


@rules.on(*_EXTREMES)
def extreme(op: Op, new: Op, rw: Lowering) -> Value:
    glsl, opencl = _EXTREMES[type(op)]
    return rw.library(glsl, opencl, *exact_operands(op, new, rw, signed=isinstance(op, _SIGNED)))


def _sign_of_least_is_moot(op: arith.RemSI) -> bool:
    """Whether the least integer cannot be the dividend, or else leaves no remainder."""
    divisor = op.rhs.const
    return isinstance(op.lhs.op, gpu.DimensionIndex) or (divisor is not None and abs(divisor).bit_count() == 1)


@rules.on(arith.RemSI)
def signed_remainder(op: arith.RemSI, new: Op, rw: Lowering) -> Op:
    """Vulkan leaves `SRem` undefined for negative operands."""
    dividend, divisor = exact_operands(op, new, rw, signed=True)
    magnitude = rw.library("SAbs", "s_abs", dividend)
    remainder = rw(spirv.UMod(magnitude, rw.library("SAbs", "s_abs", divisor)))
    if _sign_of_least_is_moot(op):  # mlir-opt's test, to which the least integer is positive
        is_positive = rw(spirv.IEqual(dividend, magnitude))
    else:
        is_positive = rw.compare("SGreaterThanEqual", dividend, rw.constant(0, dividend.type))
    return spirv.Select(is_positive, remainder, rw(spirv.SNegate(remainder)))


@rules.on(arith.CeilDivUI, arith.CeilDivSI, arith.FloorDivSI)
def rounded_division(op: Op, new: Op, rw: Lowering) -> Op:
    signed, upward = not isinstance(op, arith.CeilDivUI), not isinstance(op, arith.FloorDivSI)
    dividend, divisor = exact_operands(op, new, rw, signed)
    quotient = rw.emit("SDiv" if signed else "UDiv", [dividend, divisor])
    adjust = rw(spirv.INotEqual(rw(spirv.IMul(quotient, divisor)), dividend))
    if signed:
        signs, zero = rw(spirv.BitwiseXor(dividend, divisor)), rw.constant(0, quotient.type)
        adjust = rw(spirv.LogicalAnd(adjust, rw.compare("SGreaterThanEqual" if upward else "SLessThan", signs, zero)))
    return spirv.Select(adjust, rw(spirv.IAdd(quotient, rw.constant(1 if upward else -1, quotient.type))), quotient)


_SIGNED = arith.DivSI, arith.RemSI, arith.CeilDivSI, arith.FloorDivSI, arith.MaxSI, arith.MinSI
_UNSIGNED = arith.DivUI, arith.RemUI, arith.CeilDivUI, arith.MaxUI, arith.MinUI, arith.ShLI, arith.ShRSI, arith.ShRUI


@rules.on(*_SIGNED, *_UNSIGNED, math.AbsI, benefit=2)
def on_booleans(op: Op, new: Op, rw: Lowering) -> Op:
    """SPIR-V's booleans are no numbers, so this is done in 32 bits."""
    if not is_bool(op.result):
        raise Decline
    wide = with_element(op.result.type, i32)
    extend = arith.ExtSI if isinstance(op, _SIGNED) else arith.ExtUI
    operands = [rw(extend.create([value], [wide])) for value in op.operands]
    return arith.TruncI.create([rw(type(op).create(operands, [wide]))], [op.result.type])


_EXTENDED: dict[type[Op], str] = {
    arith.AddUIExtended: "IAddCarry",
    arith.MulSIExtended: "SMulExtended",
    arith.MulUIExtended: "UMulExtended",
}


@rules.on(*_EXTENDED)
def extended(op: Op, new: Op, rw: Lowering) -> Sequence[Value]:
    rw.require_native(op.operands[0].type)
    name = _EXTENDED[type(op)]
    pair = rw.emit(name, exact_operands(op, new, rw, signed=False), spirv.StructType(new.operand_types))
    low, high = [rw(spirv.CompositeExtract.of(pair, position)) for position in range(2)]
    return low, rw(spirv.IEqual(high, rw.constant(1, high.type))) if name == "IAddCarry" else high


def float_extreme(rw: Lowering, kind: str, operands: Sequence[Value], may_be_nan: bool = True) -> Value:
    """`kind` is `maximumf` or `minimumf`, which give a NaN for any, or `maxnumf` or `minnumf`."""
    names = ("FMax", "fmax") if kind.startswith("max") else ("FMin", "fmin")
    found, spreads_nan = rw.library(*names, *operands), kind in ("maximumf", "minimumf")
    # OpenCL's functions pass over a NaN; what GLSL's do with one is undefined.
    if not may_be_nan or not (spreads_nan or "Shader" in rw.env):
        return found
    tests = [rw(spirv.IsNan(value)) for value in operands]
    for is_nan, value in zip(tests, operands if spreads_nan else operands[::-1], strict=True):
        found = rw(spirv.Select(is_nan, value, found))
    return found


@rules.on(arith.MaximumF, arith.MinimumF, arith.MaxNumF, arith.MinNumF)
def extreme_of_floats(op: arith.MaximumF, new: arith.MaximumF, rw: Lowering) -> Value:
    return float_extreme(rw, op.name.removeprefix("arith."), new.operands, may_be_nan="nnan" not in op.fastmath)


_ORDERS = {
    "eq": "Equal",
    "ne": "NotEqual",
    "lt": "LessThan",
    "le": "LessThanEqual",
    "gt": "GreaterThan",
    "ge": "GreaterThanEqual",
}


@rules.on(arith.CmpI)
def compare_integers(op: arith.CmpI, new: arith.CmpI, rw: Lowering) -> Value:
    sign, order = op.predicate[:-2].upper(), _ORDERS[op.predicate[-2:]]
    if not is_bool(op.lhs):
        return rw.compare((sign or "I") + order, *exact_operands(op, new, rw, sign == "S"))
    if not sign:
        return rw.compare("Logical" + order, *new.operands)
    wide = with_element(new.lhs.type, i32)
    return rw.compare(sign + order, *[_from_bool(rw, value, wide, sign == "S") for value in new.operands])


@rules.on(arith.CmpF)
def compare_floats(op: arith.CmpF, new: arith.CmpF, rw: Lowering) -> Value:
    predicate, type = op.predicate, rw.types(op.out.type)
    if predicate in ("true", "false"):
        return rw.constant(predicate == "true", type)
    if predicate not in ("ord", "uno"):
        return rw.emit(("FOrd" if predicate[0] == "o" else "FUnord") + _ORDERS[predicate[1:]], new.operands, type)
    if rw.types.is_opencl:
        return rw.emit("Ordered" if predicate == "ord" else "Unordered", new.operands, type)
    if "nnan" in op.fastmath:
        return rw.constant(predicate == "ord", type)
    unordered = rw(spirv.LogicalOr(rw(spirv.IsNan(new.lhs)), rw(spirv.IsNan(new.rhs))))
    return rw(spirv.LogicalNot(unordered)) if predicate == "ord" else unordered


@rules.on(arith.Select)
def select(op: arith.Select, new: arith.Select, rw: Lowering) -> Op:
    condition, type = new.condition, new.true_value.type
    if isinstance(type, VectorType) and condition.type is i1 and "v1.4" not in rw.env:
        condition = rw(spirv.CompositeConstruct([condition] * type.size, with_element(type, i1)))
    return spirv.Select(condition, new.true_value, new.false_value)


def _from_bool(rw: Lowering, condition: Value, type: Type, signed: bool) -> Value:
    if signed:
        return rw(spirv.Select(condition, rw.constant(-1, type), rw.constant(0, type)))
    zero, one = rw.constant(0, type), rw.constant(1, type)
    return rw(spirv.Select(condition, one, zero))


def _lowest_bit(rw: Lowering, value: Value, type: Type) -> Value:
    one = rw.constant(1, value.type)
    is_set = rw(spirv.IEqual(rw(spirv.BitwiseAnd(value, one)), one))
    return _from_bool(rw, is_set, type, signed=False)


@rules.on(arith.ExtSI, arith.ExtUI, arith.TruncI, arith.IndexCast, arith.IndexCastUI)
def resize_integer(op: Op, new: Op, rw: Lowering) -> Value:
    (value,), type = new.operands, rw.types(op.result.type)
    signed = not isinstance(op, (arith.ExtUI, arith.IndexCastUI))
    if is_bool(value):
        return _from_bool(rw, value, type, signed)
    if is_bool(op.result):
        return _lowest_bit(rw, value, type)
    if not isinstance(op, arith.TruncI):
        value = rw.extended(value, op.operands[0].type, signed)
    elif value.type is type:
        return rw.extended(value, op.result.type, signed=False)
    return rw.resize(value, type, signed)


@rules.on(arith.SIToFP, arith.UIToFP)
def to_float(op: Op, new: Op, rw: Lowering) -> Value:
    type, signed = rw.types(op.result.type), isinstance(op, arith.SIToFP)
    if is_bool(op.operands[0]):
        return _from_bool(rw, new.operands[0], type, signed)
    return rw.emit("ConvertSToF" if signed else "ConvertUToF", exact_operands(op, new, rw, signed), type)


@rules.on(arith.FPToSI, arith.FPToUI)
def to_integer(op: Op, new: Op, rw: Lowering) -> Value:
    type = rw.types(op.result.type)
    name = "ConvertFToS" if isinstance(op, arith.FPToSI) else "ConvertFToU"
    if is_bool(op.result):
        return _lowest_bit(rw, rw.emit(name, new.operands, with_element(type, i32)), type)
    return rw.emit(name, new.operands, type)


_ROUNDING = {"to_nearest_even": "RTE", "toward_zero": "RTZ", "upward": "RTP", "downward": "RTN"}


def _rounded_in_place(rw: Lowering, value: Value, narrow: Type, mode: str | None) -> Value:
    """An emulated float is held in an f32, but must lose the digits that it has no room for."""
    if element_of(narrow) is not bf16 or element_of(value.type) is not f32 or mode not in (None, "to_nearest_even"):
        rw.require_native(narrow)
    bits = rw.nearest_bfloat(value)
    return rw(spirv.Bitcast(rw(spirv.ShiftLeftLogical(bits, rw.constant(16, bits.type))), value.type))


@rules.on(arith.ExtF, arith.TruncF)
def resize_float(op: Op, new: Op, rw: Lowering) -> Value | Op:
    (value,) = new.operands
    type = rw.types(op.result.type)
    mode = op.roundingmode if isinstance(op, arith.TruncF) else None
    if mode and mode not in _ROUNDING:
        raise Decline(f"SPIR-V has no rounding mode '{mode}'")
    if isinstance(op, arith.TruncF) and rw.emulates(op.result.type):
        return _rounded_in_place(rw, value, op.result.type, mode)
    if value.type is type:
        return value
    rounding = ROUNDING_MODE.encode(_ROUNDING[mode]) if mode else None
    return spirv.FConvert(value, type).set_attrs({"fp_rounding_mode": rounding})


@rules.on(arith.Bitcast)
def bitcast(op: Op, new: Op, rw: Lowering) -> Value | Op:
    (value,), type = new.operands, rw.types(op.result.type)
    if isinstance(type, (spirv.PointerType, spirv.ArrayType)):
        raise Decline("SPIR-V cannot change the type of a buffer or tensor")
    rw.require_native(op.operands[0].type)
    rw.require_native(op.result.type)
    return value if value.type is type else spirv.Bitcast(value, type)
