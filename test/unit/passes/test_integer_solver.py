"""The integer solver against brute force, on small boxes."""

import itertools
import random

import pytest

from gpuopt.analysis.affine.linear import Linear, Quotient
from gpuopt.analysis.affine.systems import System

NAMES, REACH = "xyz", 4
X, Y, Z = map(Linear.of, NAMES)
BOX = [side for each in (X, Y, Z) for side in (each + REACH, -each + REACH)]
POINTS = [dict(zip(NAMES, each, strict=True)) for each in itertools.product(range(-REACH, REACH + 1), repeat=3)]


def value(linear, point):
    def term(variable):
        return (
            value(variable.dividend, point) // variable.divisor if isinstance(variable, Quotient) else point[variable]
        )

    return linear.constant + sum(factor * term(variable) for variable, factor in linear.terms.items())


def holds(system, point):
    return (
        all(value(each, point) == 0 for each in system.equalities)
        and all(value(each, point) >= 0 for each in system.inequalities)
        and all(any(value(each, point) >= 0 for each in choice) for choice in system.choices)
    )


def random_linear(rng, may_divide=True):
    total = sum((each * rng.choice([0, 0, 1, -1, 2, -3, 5, -7]) for each in (X, Y, Z)), Linear(rng.randint(-9, 9)))
    if may_divide and rng.random() < 0.25:
        inner, divisor = random_linear(rng, False), rng.randint(2, 5)
        total += rng.choice([inner // divisor, inner % divisor, inner.ceildiv(divisor)])
    return total


def random_system(rng):
    equalities = [random_linear(rng) for _ in range(rng.choice([0, 0, 1]))]
    system = System(equalities, BOX + [random_linear(rng) for _ in range(rng.randint(1, 4))])
    if rng.random() < 0.2:
        system.choices.append([random_linear(rng), random_linear(rng)])
    return system


@pytest.mark.parametrize("seed", range(4))
def test_random_systems(seed):
    rng, empties, proofs = random.Random(seed), 0, 0
    for _ in range(40):
        system, objective = random_system(rng), random_linear(rng)
        solutions = [point for point in POINTS if holds(system, point)]
        assert system.is_empty() == (not solutions)
        empties += not solutions
        if not solutions:
            continue
        values = [value(objective, point) for point in solutions]
        assert (system.minimum(objective), system.maximum(objective)) == (min(values), max(values))
        shadow = system.project("x".__eq__)
        lower, upper = system.limits(objective, "x".__eq__)
        for point, found in zip(solutions, values, strict=True):
            assert holds(shadow, {"x": point["x"]})
            assert max(value(each, point) for each in lower) <= found <= min(value(each, point) for each in upper)
        for x in range(-REACH, REACH + 1):
            if system.covers(System([X - x]), "x".__ne__):
                proofs += 1
                assert any(point["x"] == x for point in solutions)
    assert 0 < empties < 40 and proofs


def test_a_set_with_rational_points_only():
    """Pugh's example, which needs the splinters."""
    first, second = X * 11 + Y * 13, X * 7 - Y * 9
    assert System([], [first - 27, -first + 45, second + 10, -second + 4]).is_empty()


def test_unbounded_sets():
    system = System([X * 6 + Y * 10 - Z * 15 - 1], [X])
    assert not system.is_empty()
    assert (system.minimum(X), system.maximum(X), system.minimum(Y)) == (1, None, None)


def test_covering_needs_divisibility():
    evens, some = System([X - Y * 2]), System([], [X, -X + 9])
    assert not evens.covers(some, "y".__eq__)
    assert evens.covers(some.where(zero=[X % 4]), "y".__eq__)


def test_past_the_work_limit_nothing_is_proved():
    rng, variables = random.Random(0), [Linear.of(number) for number in range(14)]
    rows = [sum((each * rng.randint(-90, 90) for each in variables), Linear(-1)) for _ in range(40)]
    assert not System([], rows).is_empty()
