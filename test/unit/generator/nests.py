"""A statement that writes and calls a function of affine loop nests which depend on each other."""

from generator.buffers import new_buffer
from generator.calls import call, define
from generator.values import Memory, listed
from generator.writer import braced, statement

_SIDE = 12
_ARRAY = Memory("i32", (_SIDE, _SIDE))
_LOWER_ROWS = _ARRAY.viewed((_SIDE - 1, _SIDE), None, ([_SIDE, 1], _SIDE))


class _Nests:
    """They take three arrays, and two sizes that may be zero or negative. No loop variable is over 5."""

    def __init__(self, w):
        self.w = w
        self.is_tame = w.chance(0.6)  # then they are mostly of the kind that can be fused
        self.shape = [w.between(2, 4) for _ in range(2)]
        self.arrays, self.sizes = [w.fresh(_ARRAY) for _ in range(3)], [w.fresh("index") for _ in range(2)]
        self.factor, self.written = w.fresh("i32"), []
        self.parameters = [*self.arrays, *self.sizes, self.factor]

    def chance(self, tame, wild):
        return self.w.chance(tame if self.is_tame else wild)

    def subscript(self, variables, usual):
        if variables and not self.chance(0.2, 0.6):
            return variables[usual % len(variables)]
        first, second = [self.w.pick(variables) if variables else "1" for _ in range(2)]
        forms = "0", first, f"{first} + 1", f"{first} + {second}", f"{first} floordiv 2", f"{first} mod 2"
        return self.w.pick([*forms, f"6 - {first}", f"{first} * 2"])

    def access(self, variables, name):
        w = self.w
        is_consumer = name == "load" and self.written and self.chance(0.7, 0.3)
        buffer = w.pick(self.written[-2:] if is_consumer else self.arrays)
        if name == "store":
            self.written.append(buffer)
        if variables and self.chance(0.02, 0.1):
            return f"memref.{name}", f"{buffer}[{w.pick(variables)}, {w.pick(variables)}] : {buffer.type}"
        return (
            f"affine.{name}",
            f"{buffer}[{listed(self.subscript(variables, axis) for axis in (0, 1))}] : {buffer.type}",
        )

    def term(self, variables):
        w, total = self.w, self.factor
        for _ in range(w.between(0, 2)):
            loaded = w.op(" ".join(self.access(variables, "load")), "i32")
            total = w.apply("arith.addi", w.apply("arith.muli", total, self.factor), loaded)
        if variables and w.chance(0.5):
            total = w.apply("arith.addi", total, w.convert("arith.index_cast", w.pick(variables), "i32"))
        return total

    def sum(self, variables):
        w, variable, carried = self.w, self.w.fresh("index"), self.w.fresh("i32")
        with w.scope() as lines:
            name = w.pick(["addi", "addi", "muli", "maxsi", "subi"])
            w.op(f"affine.yield {w.apply(f'arith.{name}', carried, self.term([*variables, variable]))} : i32")
        header = f"affine.for {variable} = {self.bounds(variables)} iter_args({carried} = {self.factor})"
        return w.op(f"{header} -> i32 {braced(lines)}", "i32")

    def assignment(self, variables):
        w = self.w
        total = self.sum(variables) if self.chance(0.05, 0.15) else self.term(variables)
        name, place = self.access(variables, "store")
        w.op(f"{name} {total}, {place}")
        if self.chance(0.02, 0.06):
            w.op(f"vector.print {total} : i32")
        if self.chance(0.01, 0.05):
            row = w.op(
                f"affine.vector_load {self.arrays[1]}[1, {self.subscript(variables, 1)}] : {_ARRAY}, vector<2xi32>",
                "vector<2xi32>",
            )
            w.op(
                f"affine.vector_store {row}, {self.arrays[2]}[{self.subscript(variables, 0)}, 1] : {_ARRAY}, {row.type}"
            )

    def statement(self, variables):
        if not (variables and self.chance(0, 0.15)):
            return self.assignment(variables)
        rule = self.w.pick(["a - 1 >= 0", "a - b == 0", "b - a - 1 >= 0", "a mod 2 == 0"])
        self.w.op(f"affine.if affine_set<(a, b) : ({rule})>({variables[-1]}, {variables[0]}) {{")
        for ending in "} else {", "}":
            self.assignment(variables)
            self.w.op(ending)

    def bounds(self, variables):
        if not self.chance(0.2, 0.6):
            return f"0 to {self.shape[len(variables) % 2]}"
        choices = ["0 to 1", "1 to 4", "0 to 5 step 2", "1 to 6 step 3", "0 to 5", "3 to 3"]
        if not self.is_tame:
            choices += [f"0 to {self.sizes[0]}", f"2 to {self.sizes[1]} step 2"]
            choices.append(f"max affine_map<()[n] -> (0, n - 2)>()[{self.sizes[0]}] to 4")
            for outer in variables[-1:]:
                choices.append(f"0 to affine_map<(a) -> (a)>({outer})")
                choices.append(f"affine_map<(a) -> (a)>({outer}) to min affine_map<(a) -> (a + 2, 5)>({outer})")
        return self.w.pick(choices)

    def loop(self, variables, depth):
        w, variable = self.w, self.w.fresh("index")
        w.op(f"affine.for {variable} = {self.bounds(variables)} {{")
        goes_deeper = [depth > 1]
        while self.chance(0.2, 0.3) and len(goes_deeper) < 3:
            goes_deeper.insert(w.between(0, len(goes_deeper)), depth > 1 and w.chance(0.5))
        for is_loop in goes_deeper:
            if is_loop:
                self.loop([*variables, variable], depth - 1)
            else:
                self.statement([*variables, variable])
        w.op("}")

    def add_temporary(self):
        """An array of the function's own, which a first nest fills."""
        w, (row, column) = self.w, [self.w.fresh("index") for _ in range(2)]
        own = w.op(f"memref.alloc() : {_ARRAY}", _ARRAY)
        w.op(f"affine.for {row} = 0 to {_SIDE} {{ affine.for {column} = 0 to {_SIDE} {{")
        loaded = w.op(
            f"affine.load {w.pick(self.arrays[:3])}[{listed(w.rng.sample([row, column], 2))}] : {_ARRAY}", "i32"
        )
        w.op(f"affine.store {w.apply('arith.addi', loaded, self.factor)}, {own}[{row}, {column}] : {_ARRAY} }} }}")
        self.arrays.append(own)
        self.written.append(own)

    def write(self):
        w = self.w
        if self.chance(0.1, 0.3):
            slices = f"[1, 0] [{_SIDE - 1}, {_SIDE}] [1, 1]"
            self.arrays.append(
                w.op(f"memref.subview {self.arrays[0]}{slices} : {_ARRAY} to {_LOWER_ROWS}", _LOWER_ROWS)
            )
        if w.chance(0.35):
            self.add_temporary()
        for _ in range(w.between(1, 4)):
            if self.chance(0.1, 0.2):
                self.statement([])
            else:
                self.loop([], w.pick([1, 2, 2, 2, 3]))
        w.op("return")


@statement(needs=["alone", "blocks"], nests=True)
def nests(w):
    name, made = w.name("@nests"), _Nests(w)
    with w.scope(known=[]) as lines:
        made.write()
    define(w, name, made.parameters, [], lines)
    arrays = [new_buffer(w, _ARRAY) for _ in range(w.pick([2, 3, 3, 3]))]
    if len(arrays) == 2:
        arrays.insert(w.between(0, 2), w.select(w.value("i1"), *arrays) if w.chance(0.5) else arrays[0])
    sizes = [w.apply("arith.subi", w.below(9), 3) for _ in made.sizes]
    call(w, name, [*arrays, *sizes, w.constant("i32", 3)], [])
    w.fuel -= 8
