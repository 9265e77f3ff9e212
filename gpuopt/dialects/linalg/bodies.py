"""The bodies of the named ops, which follow from what an op computes and from its element types."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache, partial

from gpuopt.dialects import arith, complex, math
from gpuopt.dialects.linalg.attributes import BINARY, UNARY
from gpuopt.dialects.linalg.ops.structured import Index, Yield
from gpuopt.ir import (
    Block,
    Builder,
    ComplexType,
    Decline,
    FloatType,
    IntegerType,
    Region,
    Type,
    Value,
    f64,
    i1,
    i32,
    i64,
    index,
)

# The names of op classes, so that a dialect is loaded only by a body that needs it.
_IN_MATH = {
    **{name: name.capitalize() for name in ("exp", "log", "ceil", "floor", "round", "sqrt", "rsqrt", "tanh", "erf")},
    "abs": "AbsF",
}
_ON_COMPLEX = {"add": "Add", "sub": "Sub", "mul": "Mul", "div": "Div"}
_ON_FLOATS = {
    **{"add": arith.AddF, "sub": arith.SubF, "mul": arith.MulF, "div": arith.DivF},
    **{"max_signed": arith.MaximumF, "min_signed": arith.MinimumF},
}
_ON_BOOLS = {"add": arith.OrI, "mul": arith.AndI, "max_signed": arith.MaxSI, "min_signed": arith.MinSI}
_ON_INTEGERS: dict[str, type[arith.IntBinary]] = {
    **{"add": arith.AddI, "sub": arith.SubI, "mul": arith.MulI, "div": arith.DivSI, "div_unsigned": arith.DivUI},
    **{"max_signed": arith.MaxSI, "min_signed": arith.MinSI, "max_unsigned": arith.MaxUI, "min_unsigned": arith.MinUI},
}


def unary(b: Builder, function: str, value: Value) -> Value:
    if not isinstance(value.type, FloatType):
        raise Decline("unsupported non numeric type")
    if function == "reciprocal":
        return b(arith.DivF(b(arith.constant(1, value.type)), value))
    if function == "square":
        return b(arith.MulF(value, value))
    return b(arith.NegF(value) if function == "negf" else getattr(math, _IN_MATH[function])(value))


def binary(b: Builder, function: str, lhs: Value, rhs: Value) -> Value:
    """Raises `Decline` for types that it is not defined on."""
    family = type(lhs.type)
    if family not in (ComplexType, FloatType, IntegerType) or type(rhs.type) is not family:
        wanted = "expects allComplex, allFloatingPoint, or allInteger"
        raise Decline(f"Cannot build binary Linalg operation: {wanted}, got '{lhs.type}' and '{rhs.type}'")
    if family is ComplexType:
        kind = getattr(complex, _ON_COMPLEX[function]) if function in _ON_COMPLEX else None
    elif family is FloatType:
        kind = math.PowF if function == "powf" else _ON_FLOATS.get(function)
    else:
        kind = (_ON_BOOLS if lhs.type is rhs.type is i1 else _ON_INTEGERS).get(function)
    if kind is None:
        stem, _, sign = function.partition("_")
        if sign == "unsigned":
            raise Decline(f"unsupported operation: unsigned {stem} not on uint")
        raise Decline(f"unsupported operation: {stem} with {'bools' if lhs.type is i1 else lhs.type}")
    if lhs.type is not rhs.type:
        raise Decline(f"'{kind.name}' op requires the same type for all operands and results")
    return b(kind(lhs, rhs))


def cast(b: Builder, value: Value, to: Type, unsigned: bool = False) -> Value:
    """The value itself if it has that type, or if nothing converts it."""
    source = value.type
    if source is to:
        return value
    if isinstance(to, ComplexType) and isinstance(to.element, FloatType):
        if isinstance(source, ComplexType):
            real, imaginary = b(complex.Re(value)), b(complex.Im(value))
            real = cast(b, real, to.element, unsigned)
            imaginary = cast(b, imaginary, to.element, unsigned)
        else:
            real = cast(b, value, to.element, unsigned)
            imaginary = b(arith.constant(0, to.element))
        return b(complex.Create.create([real, imaginary], [to]))
    kind: type[arith.Cast] | None = None
    if isinstance(to, IntegerType):
        if isinstance(source, FloatType):
            kind = arith.FPToUI if unsigned else arith.FPToSI
        elif source is index:
            kind = arith.IndexCast
        elif isinstance(source, IntegerType) and source.width != to.width:
            if source.width > to.width:
                kind = arith.TruncI
            elif unsigned:
                kind = arith.ExtUI
            else:
                kind = arith.ExtSI
    elif isinstance(to, FloatType):
        if isinstance(source, IntegerType):
            kind = arith.UIToFP if unsigned else arith.SIToFP
        elif isinstance(source, FloatType) and source.width != to.width:
            kind = arith.TruncF if source.width > to.width else arith.ExtF
    return b(kind.create([value], [to])) if kind else value


def _multiply_add(b: Builder, args: Sequence[Value], unsigned: bool) -> Value:
    total = args[2]
    lhs, rhs = [cast(b, arg, total.type, unsigned) for arg in args[:2]]
    return binary(b, "add", total, binary(b, "mul", lhs, rhs))


def _quantized(b: Builder, args: Sequence[Value], unsigned: bool) -> Value:
    """The third and fourth inputs are the zero points of the first two."""
    total = args[4]
    lhs, rhs = [binary(b, "sub", cast(b, args[n], total.type), cast(b, args[n + 2], total.type)) for n in (0, 1)]
    return binary(b, "add", total, binary(b, "mul", lhs, rhs))


def _pool(function: str, b: Builder, args: Sequence[Value], unsigned: bool) -> Value:
    """The second input only gives the window its size."""
    return binary(b, function, args[2], cast(b, args[0], args[2].type, function.endswith("_unsigned")))


def _random(b: Builder, args: Sequence[Value], unsigned: bool) -> Value:
    """Two steps of a linear congruential generator, from the seed and the two indices, scaled to the range."""
    low, high, state, old = args

    def number(value: int, type: Type) -> Value:
        return cast(b, b(arith.constant(value, i64)), type)

    def step(value: Value) -> Value:
        return binary(b, "add", binary(b, "mul", value, number(1103515245, i32)), number(12345, i32))

    half = number(2**31 - 1, f64)
    column, row = cast(b, b(Index(1)), i32), cast(b, b(Index(0)), i32)
    state = step(binary(b, "add", column, step(binary(b, "add", row, state))))
    positive = binary(b, "add", half, cast(b, state, f64))
    scale = binary(b, "mul", binary(b, "sub", high, low), b(arith.constant(2.3283064e-10, f64)))
    return cast(b, binary(b, "add", binary(b, "mul", positive, scale), low), old.type)


def _unary(function: str, b: Builder, args: Sequence[Value], unsigned: bool) -> Value:
    return unary(b, function, args[0])


def _binary(function: str, b: Builder, args: Sequence[Value], unsigned: bool) -> Value:
    return binary(b, function, args[0], args[1])


# What an op may compute: how many inputs that takes, and what builds it from the arguments of the body.
BODIES: dict[str, tuple[int, Callable[[Builder, Sequence[Value], bool], Value]]] = {
    **{function: (1, partial(_unary, function)) for function in UNARY.split()},
    **{function: (2, partial(_binary, function)) for function in BINARY.split()},
    **{f"pool_{function}": (2, partial(_pool, function)) for function in BINARY.split()},
    "select": (3, lambda b, args, unsigned: b(arith.Select(args[0], args[1], args[2]))),
    "fill": (1, lambda b, args, unsigned: args[0]),
    "copy": (1, lambda b, args, unsigned: cast(b, args[0], args[1].type, unsigned)),
    "multiply_add": (2, _multiply_add),
    "quantized": (4, _quantized),
    "random": (3, _random),
}


@cache
def _model(computes: str, types: tuple[Type, ...], unsigned: bool) -> Region:
    block = Block(types)
    b = Builder().move_to_end(block)
    b.insert(Yield([BODIES[computes][1](b, block.args, unsigned)]))
    return Region(block)


def body_for(computes: str, types: tuple[Type, ...], unsigned: bool = False) -> Region:
    """A new body with arguments of these types. Raises `Decline` if there can be none."""
    return _model(computes, types, unsigned).clone()
