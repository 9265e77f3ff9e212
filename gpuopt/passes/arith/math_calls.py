"""Turns math ops into calls of the C library."""

from __future__ import annotations

from gpuopt.dialects import arith, func, math, vector
from gpuopt.dialects.vector.known import positions
from gpuopt.ir import UNIT, Builder, Decline, FunctionType, Op, Rules, Value, VectorType, bf16, f16, f32, f64, symbols
from gpuopt.rewrite.conversion import Target, convert

libm_rules = Rules()

_SAME_NAME: list[type[Op]] = [
    math.Acos, math.Acosh, math.Asin, math.Asinh, math.Atan, math.Atan2, math.Atanh, math.Cbrt, math.Ceil, math.Cos,
    math.Cosh, math.Erf, math.Erfc, math.Exp, math.Exp2, math.ExpM1, math.Floor, math.Fma, math.Log, math.Log10,
    math.Log1p, math.Log2, math.Round, math.RoundEven, math.Rsqrt, math.Sin, math.Sinh, math.Sqrt, math.Tan, math.Tanh,
    math.Trunc,
]  # fmt: skip
_FUNCTIONS = {**{kind: kind.name.removeprefix("math.") for kind in _SAME_NAME}, math.AbsF: "fabs", math.PowF: "pow"}


def convert_math_to_libm(root: Op) -> None:
    """Turn math ops into calls of the C library, one for each element.

        %0 = math.erf %x : f32

    becomes

        %0 = call @erff(%x) : (f32) -> f32

    `f16` and `bf16` go by way of `f32`. A math op that the library lacks is an error.
    """
    convert(root, libm_rules, Target(legal=("arith", "builtin", "func", "vector"), illegal=("math",)))


@libm_rules.on(*_FUNCTIONS)
def element_by_element(op: Op, new: Op, rw: Builder) -> Value:
    type = op.result.type
    if not isinstance(type, VectorType):
        raise Decline
    if type.is_scalable:
        raise Decline("the number of elements of a scalable vector is not known")
    whole = rw(arith.constant(0, type))
    for position in positions(type.shape):
        elements = [rw(vector.Extract.at(each, *position)) for each in new.operands]
        whole = rw(vector.Insert.at(rw(op.create(elements, [type.element])), whole, *position))
    return whole


@libm_rules.on(*_FUNCTIONS)
def by_way_of_f32(op: Op, new: Op, rw: Builder) -> Op:
    if op.result.type not in (f16, bf16):
        raise Decline
    return arith.TruncF(rw(op.create([rw(arith.ExtF(each, f32)) for each in new.operands], [f32])), op.result.type)


@libm_rules.on(*_FUNCTIONS)
def call_library(op: Op, new: Op, rw: Builder) -> Op:
    type, table = op.result.type, symbols.nearest_table(op)
    if type not in (f32, f64) or table is None:
        raise Decline("" if isinstance(type, VectorType) else f"the C library has no function on '{type}'")
    name = _FUNCTIONS[op.__class__] + ("f" if type is f32 else "")
    signature = FunctionType(tuple(op.operand_types), (type,))
    found = symbols.symbols_of(table).get(name)
    if found is None:
        declaration = func.Func(name, signature, sym_visibility="private").set_attrs({"llvm.readnone": UNIT})
        Builder().move_to_start(table.regions[0].entry).insert(declaration)
    elif not isinstance(found, func.Func) or found.function_type is not signature or found.contains(op):
        raise Decline(f"it needs the C library's '{name}', but another symbol has that name; rename it")
    return func.Call(name, new.operands, [type])
