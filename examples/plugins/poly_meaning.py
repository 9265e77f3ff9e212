"""What the ops of `poly_dialect.py` compute, so that `gpuopt-run --check-pipeline` can check their lowering."""

from gpuopt.simulator import meaning


@meaning("poly.make")
def make(op, lanes, *coefficients):
    return coefficients  # a tuple serves for a type of one's own


@meaning("poly.eval")
def evaluate(op, lanes, coefficients, x):
    return sum(coefficient * x**power for power, coefficient in enumerate(reversed(coefficients)))
