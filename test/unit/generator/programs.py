"""Puts a whole program together from a few families of statements."""

from typing import NamedTuple

from generator import calls, control, kernels, memory, nests, parallel, scalars, tensors, vectors
from generator.values import declared, listed, types_of
from generator.writer import Writer, braced

# For each family: how many programs have it, and the weight of its statements in those.
_FAMILIES = {
    scalars: (1, 0.6),
    control: (0.7, 1),
    calls: (0.4, 1),
    memory: (0.45, 0.8),
    vectors: (0.35, 1),
    tensors: (0.15, 8),
    parallel: (0.3, 2),
    nests: (0.25, 0),
    kernels: (0.3, 0),
}
_STATEMENTS = 7


class Generated(NamedTuple):
    text: str
    subgroup_size: int


def _out_of_order(w):
    """Ops for the module's own region, where a use may come before its definition. Nothing runs them."""
    with w.scope(known=[]) as lines:
        w.apply("arith.addi", w.apply("arith.muli", w.constant("i32"), 3), 1)
    return w.rng.sample(lines, len(lines))


def generate(seed, families=None):
    """A program whose `@main` prints, and has no fault. `families` are modules of statements."""
    w = Writer(seed)
    families = families or [family for family, (share, _) in _FAMILIES.items() if w.chance(share)]
    w.families = {family.__name__.rpartition(".")[2]: _FAMILIES[family][1] for family in families}
    w.fuel, w.frees, w.subgroup_size = _STATEMENTS, w.chance(0.6), w.pick([32, 32, 32, 64])
    parameters = [w.fresh("i32"), w.fresh("i32"), w.fresh("i64"), w.fresh("index", 5)]
    with calls.body_of(w, parameters) as lines:
        w.rights, w.depth = {"host", "alone", "blocks"}, 0
        if nests in families:
            nests.nests(w)
        if kernels in families:
            w.statements(2)
            kernels.launches(w)
        while w.fuel > 0 and scalars in families:
            w.statements()
        for value in w.unused():
            scalars.show(w, value)
        w.op("return")
    w.symbols.append(f"func.func {w.pick(['', 'private'])} @work({declared(parameters)}) {braced(lines)}")
    for _ in range(w.between(1, 2)):
        arguments = [w.index(w.between(0, 4)) if each.limit else w.constant(each.type) for each in parameters]
        w.op(f"call @work({listed(arguments)}) : ({types_of(arguments)}) -> ()")
    w.symbols.append(f"func.func @main() {braced([*w.lines, 'return'])}")
    if w.chance(0.2):
        w.symbols += _out_of_order(w)
    return Generated("\n".join(w.symbols) + "\n", w.subgroup_size)
