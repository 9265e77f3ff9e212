"""Statements with regions or branches: conditions, loops that may have no trips, and graphs of blocks."""

from generator.scalars import DIVISIONS, affine_expression, dimension
from generator.values import declared, listed, typed, types_of
from generator.writer import braced, statement


def _maybe_results(w):
    return w.carried_types() if w.chance(0.85) else []


def _arrow(types):
    return f"-> ({listed(types)})" if types else ""


def _carried(w, types):
    """The arguments of a loop's body, and the text that gives them their first values."""
    arguments = [w.fresh(type) for type in types]
    starts = listed(f"{argument} = {w.value(argument.type)}" for argument in arguments)
    return arguments, f"iter_args({starts}) {_arrow(types)}" if types else ""


@statement(3, nests=True)
def condition(w):
    types, holds = _maybe_results(w), w.value("i1")
    then = w.region("scf.yield", types)
    otherwise = f"else {w.region('scf.yield', types)}" if types or w.chance(0.5) else ""
    return w.ops(f"scf.if {holds} {_arrow(types)} {then} {otherwise}", types)


@statement(nests=True)
def switch(w):
    types, key = _maybe_results(w), w.below(4)
    cases = [f"case {case} {w.region('scf.yield', types)}" for case in w.rng.sample(range(-1, 4), w.between(0, 2))]
    arrow = f"-> {listed(types)}" if types else ""
    return w.ops(f"scf.index_switch {key} {arrow} {' '.join(cases)} default {w.region('scf.yield', types)}", types)


def upper_bound(w, limit):
    """One that is at most `limit`."""
    if w.chance(0.8):
        return w.below(limit + 1)
    return w.op(f"affine.min affine_map<(a) -> ({w.between(1, limit)}, a + 1)>({dimension(w)})", "index")


@statement(4, nests=True)
def counted_loop(w):
    types, variable = _maybe_results(w), w.fresh("index", 5)
    step = w.index(w.pick([1, 1, 2, 3])) if w.chance(0.8) else w.apply("arith.addi", w.below(3), 1)
    bounds, sign, suffix = [w.index(0) if w.chance(0.5) else w.below(3), upper_bound(w, 5), step], "", ""
    if w.chance(0.3):  # of integers, and near a place where they wrap
        variable, sign = w.fresh(w.pick(["i32", "i8", "i64"])), w.pick(["", "", "unsigned"])
        bounds, shift = [w.resized(each, variable.type) for each in bounds], w.pick([0, 118] if sign else [0, -3, 118])
        bounds[:2], suffix = [w.apply("arith.addi", each, shift) for each in bounds[:2]], f": {variable.type}"
        bounds[1] = w.apply("arith.addi", bounds[1], 7) if sign and shift else bounds[1]
    arguments, carried = _carried(w, types)
    with w.scope(arguments) as lines:
        is_scaled = variable.limit and w.chance(0.25)
        name = w.pick(["arith.addi", "arith.muli"])
        w.known.append(w.apply(name, variable, w.pick([bounds[2], bounds[0]]), limit=16) if is_scaled else variable)
        w.statements()
        w.op(f"scf.yield {typed(w.results(types))}")
    header = f"scf.for {sign} {variable} = {bounds[0]} to {bounds[1]} step {bounds[2]}"
    return w.ops(f"{header} {carried} {suffix} {braced(lines)}", types)


@statement(2, nests=True)
def while_loop(w):
    types, later_types = w.carried_types(), w.carried_types()
    before = [w.fresh("index", 4), *map(w.fresh, types)]
    after = [w.fresh("index", 4), *map(w.fresh, later_types)]
    starts = listed(f"{each} = {w.below(4) if each.limit else w.value(each.type)}" for each in before)
    with w.scope(before) as test:
        if w.chance(0.5):
            w.statements(2)
        goes_on = w.compare(w.pick(["sgt", "ne", "ugt"]), before[0], 0)
        w.op(f"scf.condition({goes_on}) {typed([before[0], *w.results(later_types)])}")
    with w.scope(after) as body:
        w.op(f"^bb0({declared(after)}):")
        w.statements()
        w.op(f"scf.yield {typed([w.apply('arith.subi', after[0], 1), *w.results(types)])}")
    text = f"scf.while ({starts}) : ({types_of(before)}) -> ({types_of(after)}) {braced(test)} do {braced(body)}"
    return w.ops(text, ["index", *later_types])[1:]


@statement(2)
def guarded_division(w):
    """It traps if it is moved out of its condition, or out of its loop."""
    divisor, dividend, trips = w.apply("arith.andi", w.value("i32"), w.pick([1, 2])), w.value("i32"), w.fresh("i32")
    total, is_loop = w.fresh("i32"), w.chance(0.6)
    with w.scope() as lines:
        quotient = w.apply(f"arith.{w.pick(DIVISIONS)}", dividend, divisor)
        w.op(f"scf.yield {w.apply('arith.addi', quotient, total if is_loop else 1)} : i32")
    if is_loop:
        header = f"scf.for {trips} = {w.constant('i32', 0)} to {divisor} step {w.constant('i32', 1)}"
        return w.op(f"{header} iter_args({total} = {dividend}) -> i32 : i32 {braced(lines)}", "i32")
    holds = w.compare("ne", divisor, 0)
    return w.op(f"scf.if {holds} -> i32 {braced(lines)} else {{ scf.yield {dividend} : i32 }}", "i32")


@statement(2, nests=True)
def affine_loop(w):
    types, variable = _maybe_results(w), w.fresh("index", 5)
    variable.is_dimension = True
    low = (
        f"max affine_map<(a) -> (0, {affine_expression(w, ['a'], 1)})>({dimension(w)})"
        if w.chance(0.2)
        else w.between(0, 1)
    )
    high = (
        f"min affine_map<(a) -> (5, {affine_expression(w, ['a'], 1)})>({dimension(w)})"
        if w.chance(0.3)
        else w.between(0, 5)
    )
    arguments, carried = _carried(w, types)
    body = w.region("affine.yield", types, [variable, *arguments])
    return w.ops(f"affine.for {variable} = {low} to {high} step {w.pick([1, 1, 2])} {carried} {body}", types)


@statement(nests=True)
def affine_condition(w):
    types = _maybe_results(w)
    rules = listed(f"{affine_expression(w, ['a', 'b'])} {w.pick(['>=', '>=', '=='])} 0" for _ in range(w.between(1, 2)))
    header = f"affine.if affine_set<(a, b) : ({rules})>({dimension(w)}, {dimension(w)}) {_arrow(types)}"
    return w.ops(f"{header} {w.region('affine.yield', types)} else {w.region('affine.yield', types)}", types)


@statement(2, nests=True)
def execute_region(w):
    types = w.carried_types()
    with w.scope(rights=w.rights - {"uniform"} | {"blocks"}) as lines:
        if w.chance(0.7):
            w.known += graph(w)
        else:
            w.statements()
        w.op(f"scf.yield {typed(w.results(types))}")
    return w.ops(f"scf.execute_region {_arrow(types)} {braced(lines)}", types)


@statement(3, needs=["blocks"], nests=True)
def graph(w):
    """Blocks that branch forward at will, and back while a counter lasts. Some may be unreachable."""
    count = w.between(2, 4)
    labels, types = [w.name("^b") for _ in range(count + 1)], [w.carried_types() for _ in range(count + 1)]

    def leave(after, laps, total):
        def edge(target, laps=laps):
            return f"{labels[target]}({typed([laps, total, *map(w.value, types[target][1:])])})"

        def onward():
            return edge(w.between(after + 1, min(after + 2, count)))

        match w.pick(["jump", "fork", "fork", "switch", "back" if after >= 0 else "jump"]):
            case "jump":
                w.op(f"cf.br {onward()}")
            case "fork":
                w.op(f"cf.cond_br {w.value('i1')}, {onward()}, {onward()}")
            case "switch":
                cases = [f"{case}: {onward()}" for case in w.rng.sample(range(-1, 4), w.between(0, 3))]
                key = w.apply("arith.remsi", w.value("i32"), 4)
                w.op(f"cf.switch {key} : i32, [\n{listed([f'default: {onward()}', *cases])}\n]")
            case "back":
                back = edge(w.between(0, after), w.apply("arith.subi", laps, 1))
                w.op(f"cf.cond_br {w.compare('sgt', laps, 0)}, {back}, {onward()}")

    leave(-1, w.constant("i32", w.between(0, 3)), w.value("i32"))
    for number, label in enumerate(labels):
        laps, *arguments = map(w.fresh, ["i32", *types[number]])
        w.op(f"{label}({declared([laps, *arguments])}):")
        if number < count:
            with w.scope(arguments) as lines:
                if w.chance(0.7):
                    w.statements(2)
                leave(number, laps, w.summary())
            w.lines += lines
    return arguments
