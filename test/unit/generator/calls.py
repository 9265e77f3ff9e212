"""Statements that write a function and call it: directly, through a value, or from itself."""

from generator.buffers import checksum, fill, free, some_buffer, twin_of
from generator.values import Memory, declared, listed, typed, types_of
from generator.writer import braced, statement


def call(w, name, arguments, types):
    signature = f"({types_of(arguments)}) -> ({listed(types)})"
    if "alone" in w.rights and w.chance(0.15):
        function = w.op(f"func.constant {name} : {signature}", signature)
        return w.ops(f"func.call_indirect {function}({listed(arguments)}) : {signature}", types)
    return w.ops(f"func.call {name}({listed(arguments)}) : {signature}", types)


def define(w, name, parameters, types, lines):
    visibility = "private" if w.chance(0.8) else ""
    w.symbols.append(f"func.func {visibility} {name}({declared(parameters)}) -> ({listed(types)}) {braced(lines)}")


def body_of(w, parameters):
    for parameter in parameters:
        parameter.is_dimension = bool(parameter.limit)
        parameter.is_used = w.chance(0.3)  # then it may be dead
    return w.scope(parameters, w.rights - {"uniform"} | {"blocks"}, known=[])


def _arguments(w, parameters):
    return [w.below(each.limit) if each.limit else w.value(each.type) for each in parameters]


def _some_used(w, results):
    return [each for each in results if w.chance(0.8)]


@statement(3, nests=True)
def function_of_numbers(w):
    types = w.carried_types()
    parameters = [w.fresh("index", 5), *map(w.fresh, w.carried_types())][w.between(0, 1) :]
    with body_of(w, parameters) as lines:
        w.statements()
        w.op(f"return {typed(w.results(types))}")
    results = []
    for _ in range(w.pick([1, 1, 2])):  # twins, which a pass may merge
        name = w.name("@f")
        define(w, name, parameters, types, lines)
        w.functions.append((name, parameters, types, w.rights - {"uniform", "blocks"}))
        results += _call_of(w, w.functions[-1])
    return results


def _call_of(w, entry):
    name, parameters, types, _ = entry
    return _some_used(w, call(w, name, _arguments(w, parameters), types))


@statement(4, nests=True)
def function_never_called(w):
    """Nor are the functions and globals that only it names."""
    parameters, types, callable_before = [w.fresh("i32")], w.carried_types(), list(w.functions)
    with body_of(w, parameters) as lines:
        w.statements(2)
        w.op(f"return {typed(w.results(types))}")
    define(w, w.name("@unused"), parameters, types, lines)
    w.functions = callable_before


@statement(2)
def another_call(w):
    allowed = [entry for entry in w.functions if entry[-1] <= w.rights]
    return allowed and _call_of(w, w.pick(allowed))


@statement(nests=True)
def recursion(w):
    name, types = w.name("@again"), w.carried_types()
    depth, *others = parameters = [w.fresh("index", 3), *map(w.fresh, w.carried_types())]
    with body_of(w, parameters) as lines:
        w.statements(2)
        with w.scope() as deeper:
            w.known += call(w, name, [w.apply("arith.subi", depth, 1), *_arguments(w, others)], types)
            w.op(f"scf.yield {typed(w.results(types))}")
        arms = f"{braced(deeper)} else {w.region('scf.yield', types)}"
        w.known += w.ops(f"scf.if {w.compare('sgt', depth, 0)} -> ({listed(types)}) {arms}", types)
        w.op(f"return {typed(w.results(types))}")
    define(w, name, parameters, types, lines)
    return _some_used(w, call(w, name, _arguments(w, parameters), types))


@statement(3, nests=True)
def function_of_buffers(w):
    """Its two buffers may be one, and it may return either."""
    first = some_buffer(w)
    name, second, memory = w.name("@on_buffers"), twin_of(w, first), first.memory
    parameters, types = [w.fresh(memory), w.fresh(memory), w.fresh("i32")], ["i32", memory][: w.between(1, 2)]
    with body_of(w, parameters) as lines:
        families, w.families = w.families, {**w.families, "memory": 4}
        w.statements(4)
        w.families = families
        w.op(f"return {typed([w.summary(), w.pick(parameters[:2])][: len(types)])}")
    define(w, name, parameters, types, lines)
    orders = [(first, second), (second, first)][: w.between(1, 2)]
    return [each for buffers in orders for each in call(w, name, [*buffers, w.value("i32")], types)]


@statement(needs=["alone"])
def function_that_allocates(w):
    name, memory, parameters = w.name("@make"), Memory("i32", (w.between(1, 4),)), [w.fresh("i32")]
    with body_of(w, parameters) as lines:
        buffer = w.op(f"memref.alloc() : {memory}", memory)
        fill(w, buffer)
        w.op(f"return {typed([buffer])}")
    define(w, name, parameters, [memory], lines)
    (made,) = call(w, name, [w.value("i32")], [memory])
    w.at_end += [lambda: free(w, made), lambda: [checksum(w, made)]]
    return made
