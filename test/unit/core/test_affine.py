"""Simplifying an affine expression keeps its value, and comes to an end."""

import random

import pytest

from gpuopt.ir import AffineConstant, AffineDim, AffineSymbol
from gpuopt.ir.builtin.affine import AFFINE_OPERATORS
from gpuopt.ir.builtin.flattening import simplify_expr

D0, D1, S0, S1 = AffineDim(0), AffineDim(1), AffineSymbol(0), AffineSymbol(1)


def random_expr(rng, depth):
    if not depth:
        return rng.choice([D0, D1, S0, S1, AffineConstant(rng.randint(-4, 4))])
    kind = rng.choice(["+", *AFFINE_OPERATORS])
    rhs = random_expr(rng, depth - 1) if kind == "+" else rng.choice([S0, S1, *map(AffineConstant, (2, 3, 4, 8))])
    return AFFINE_OPERATORS[kind](random_expr(rng, depth - 1), rhs)


def test_simplifying_keeps_the_value():
    rng = random.Random(0)
    for _ in range(500):
        expr = random_expr(rng, 4)
        point = [rng.randint(-20, 20), rng.randint(-20, 20)], [rng.randint(1, 9), rng.randint(1, 9)]
        assert simplify_expr(expr).substitute(*point) is expr.substitute(*point), expr


@pytest.mark.parametrize(
    ("expr", "simplest"),
    [((D0 * 4 + D1 * 6 + D0 * 2) // 3, D0 * 2 + D1 * 2), (D0 + D1 - D0, D1), ((D0 * S0 + S0) // S0, D0 + 1)],
)
def test_terms_cancel(expr, simplest):
    assert simplify_expr(expr) is simplest


def test_terms_do_not_swap_for_ever():
    expr = simplify_expr(D0.ceildiv(4) + D0.ceildiv(8) + D0 * S0)
    assert simplify_expr(expr) is expr
