"""Expands `affine.delinearize_index` and `affine.linearize_index`."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects import affine
from gpuopt.dialects.affine.compose import apply, composed_apply
from gpuopt.dialects.affine.expansion import expand_digits, expand_linear_index
from gpuopt.dialects.arith.ops.arithmetic import as_value
from gpuopt.interfaces.views import Index
from gpuopt.ir import AffineDim, AffineMap, AffineSymbol, Op, Replacement, Rewriter, Rules, Value, affine_expr
from gpuopt.rewrite.greedy import apply_greedily

_to_arith, _to_affine = Rules(), Rules()
_to_arith.add(affine.DelinearizeIndex, lambda op, rw: expand_digits(rw, op))
_to_arith.add(affine.LinearizeIndex, lambda op, rw: expand_linear_index(rw, op, op))


def affine_expand_index_ops(root: Op) -> None:
    """Expand affine.delinearize_index and affine.linearize_index to arith ops.

    %n = affine.linearize_index [%i, %j] by (4, 8)   =>   %0 = arith.muli %i, %c8
                                                          %n = arith.addi %0, %j
    """
    apply_greedily(root, _to_arith)


def affine_expand_index_ops_as_affine(root: Op) -> None:
    """Expand affine.delinearize_index and affine.linearize_index to affine.apply.

    %i, %j = affine.delinearize_index %n into (4, 8)   =>   %i = affine.apply (%n floordiv 8)
                                                            %j = affine.apply (%n mod 8)
    """
    apply_greedily(root, _to_affine)


def _strides(rw: Rewriter, basis: Sequence[Index | None]) -> list[Index]:
    strides: list[Index] = [1]
    for size in reversed(basis[1:]):
        assert size is not None
        strides.insert(0, apply(rw, AffineSymbol(0) * AffineSymbol(1), symbols=[size, strides[0]]))
    return strides


@_to_affine.on(affine.DelinearizeIndex)
def _digits(op: affine.DelinearizeIndex, rw: Rewriter) -> Replacement:
    dividend, divisor = AffineDim(0), AffineDim(1)
    digits: list[Value] = [op.linear_index]
    for stride in _strides(rw, op.basis)[:-1]:
        maps = [AffineMap(2, 0, (expr,)) for expr in (dividend // divisor, dividend % divisor)]
        digits[-1:] = [rw(composed_apply(map, [digits[-1], stride])) for map in maps]
    return digits[: len(op.results)]


@_to_affine.on(affine.LinearizeIndex)
def _linear_index(op: affine.LinearizeIndex, rw: Rewriter) -> Replacement:
    total, operands = affine_expr(0), list[Index]()
    for digit, stride in zip(op.multi_index, _strides(rw, op.basis), strict=False):
        total += AffineSymbol(len(operands)) * AffineSymbol(len(operands) + 1)
        operands += digit, stride
    return as_value(rw, apply(rw, total, symbols=operands))
