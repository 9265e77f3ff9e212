"""Statements with parallel loops. An iteration writes only a cell of its own, and what it allocates."""

from generator.buffers import load, new_buffer, only_for_reading, store
from generator.control import upper_bound
from generator.values import Memory, listed
from generator.writer import braced, statement

_REDUCTIONS = ["addi", "muli", "ori", "andi", "maxsi", "minui"]  # `affine.parallel` has the first four
_SIDE = 4


def _variables(w, rank):
    return [w.fresh("index", _SIDE) for _ in range(rank)]


def _bounds(w, rank):
    lower = [w.index(w.pick([0, 0, 1])) for _ in range(rank)]
    upper = [upper_bound(w, _SIDE) if w.chance(0.5) else w.index(w.between(2, _SIDE)) for _ in range(rank)]
    steps = [w.index(w.pick([1, 1, 1, 2, 3])) for _ in range(rank)]
    return f"({listed(lower)}) to ({listed(upper)}) step ({listed(steps)})"


def _iteration(w, variables):
    return w.scope(variables, w.rights & {"host"}, only_for_reading(w.known))


@statement(3, needs=["alone"], nests=True)
def loops_in_a_row(w):
    """Each reads what the one before has written, in its own cell or in another."""
    rank, dialect = w.between(1, 2), w.pick(["parallel", "parallel", "nested", "forall"])
    outputs = [new_buffer(w, Memory("i32", (_SIDE,) * rank)) for _ in range(w.between(1, 3))]
    bounds = [_bounds(w, 1) for _ in range(rank)] if dialect == "nested" else [_bounds(w, rank)]
    for number, output in enumerate(outputs):
        variables = _variables(w, rank)
        with _iteration(w, variables) as lines:
            if number:
                indices = variables if w.chance(0.7) else [w.below(_SIDE) for _ in variables]
                w.known.append(load(w, outputs[number - 1], indices))
            if w.chance(0.6):
                w.statements(2)
            store(w, w.summary(), output, variables)
        groups = [[each] for each in variables] if dialect == "nested" else [variables]
        for group, text in zip(groups, bounds, strict=True):
            lines = [
                f"scf.{'forall' if dialect == 'forall' else 'parallel'} ({listed(group)}) = {text} {braced(lines)}"
            ]
        w.lines += lines
    return outputs


@statement(2, nests=True)
def reduction(w):
    variables, names = _variables(w, w.between(1, 2)), w.rng.sample(_REDUCTIONS, w.between(1, 2))
    header = f"scf.parallel ({listed(variables)}) = {_bounds(w, len(variables))}"
    starts, types = [w.value("i32") for _ in names], ["i32"] * len(names)
    with _iteration(w, variables) as lines:
        w.statements(2)
        regions = []
        for name in names:
            left, right = w.fresh("i32"), w.fresh("i32")
            with w.scope() as combining:
                w.op(f"^bb0({left}: i32, {right}: i32):")
                w.op(f"scf.reduce.return {w.apply(f'arith.{name}', left, right)} : i32")
            regions.append(braced(combining))
        w.op(f"scf.reduce({listed(w.results(types))} : {listed(types)}) {listed(regions)}")
    return w.ops(f"{header} init ({listed(starts)}) -> ({listed(types)}) {braced(lines)}", types)


@statement(nests=True)
def affine_reduction(w):
    variables = _variables(w, w.between(1, 2))
    for variable in variables:
        variable.is_dimension = True
    lower, upper, steps = [listed(w.between(*span) for _ in variables) for span in ((0, 1), (0, _SIDE), (1, 2))]
    header = f"affine.parallel ({listed(variables)}) = ({lower}) to ({upper}) step ({steps})"
    with _iteration(w, variables) as lines:
        w.statements(2)
        w.op(f"affine.yield {w.summary()} : i32")
    return w.op(f'{header} reduce ("{w.pick(_REDUCTIONS[:4])}") -> i32 {braced(lines)}', "i32")
