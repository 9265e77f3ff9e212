"""The complex dialect's canonicalization patterns."""

from __future__ import annotations

from gpuopt.dialects import arith, complex
from gpuopt.ir import ComplexType, Op, Rewriter, Rules

patterns = Rules()


@patterns.on(complex.Bitcast)
def cast_of_cast(op: complex.Bitcast, rw: Rewriter) -> Op | None:
    inner = op.operand.op
    if not isinstance(inner, (complex.Bitcast, arith.Bitcast)):
        return None
    source, type = inner.operands[0], op.out.type
    if source.type is not type and isinstance(source.type, ComplexType) and isinstance(type, ComplexType):
        return None  # no one cast goes between two complex types
    is_complex = isinstance(source.type, ComplexType) or isinstance(type, ComplexType)
    return complex.Bitcast(source, type) if is_complex else arith.Bitcast(source, type)


@patterns.on(complex.Bitcast)
def cast_that_is_cast_again(op: complex.Bitcast, rw: Rewriter) -> bool:
    later = [user for user in op.out.users if isinstance(user, arith.Bitcast)]
    if not later or not isinstance(op.operand.type, ComplexType):
        return False
    for user in later:
        rw.build_at(user)
        rw.replace(user, complex.Bitcast(op.operand, user.out.type))
    return True


@patterns.on(complex.Re, complex.Im)
def part_of_negated_parts(op: complex.Unary, rw: Rewriter) -> Op | None:
    match op.value.op:
        case complex.Neg(number) if isinstance(number.op, complex.Create):
            return arith.NegF(number.op.real if isinstance(op, complex.Re) else number.op.imaginary)
    return None
