"""A pass: `gpuopt --load-plugin strength_reduce.py -strength-reduce`."""

import gpuopt
from gpuopt.dialects import arith
from gpuopt.ir import IntegerAttr, Op, Rewriter, Rules

rules = Rules()


@rules.on(arith.MulI)
def multiply_by_power_of_two(op: arith.MulI, rw: Rewriter) -> Op | None:
    factor = op.rhs.const
    if factor is None or factor < 2 or factor.bit_count() != 1:
        return None
    shift = rw(arith.Constant(IntegerAttr(factor.bit_length() - 1, op.out.type)))
    return arith.ShLI(op.lhs, shift)


@gpuopt.register_pass(on="func.func")
def strength_reduce(function: Op) -> None:
    """Turn multiplications by a power of two into shifts."""
    gpuopt.rewrite_greedily(function, rules)
