"""Seeded programs for `-convert-linalg-to-gpu`. All arithmetic is on integers, so any order of it is exact."""

import random

import numpy as np

SIZES = 1, 2, 3, 8, 9, 16, 17, 33, 70
COMBINERS = "addi", "addi", "addi", "muli", "maxsi", "minsi", "maxui", "minui", "xori", "andi", "ori", "subi"
MOST_ITERATIONS = 40_000


def random_op(seed):
    """The text of `@f`, which is one `linalg.generic` on tensors, and its arguments."""
    choose = random.Random(seed)
    while np.prod(sizes := choose.choices(SIZES, k=choose.choice([0, 1, 2, 2, 3, 3, 3, 4]))) > MOST_ITERATIONS:
        pass
    loops = list(range(len(sizes)))
    if loops and choose.random() < 0.06:
        sizes[choose.choice(loops)] = 0

    def some():
        return choose.sample(loops, max(len(loops) - choose.choice([0, 0, 1, 1, 2]), 0))

    def operand(chosen, may_slide):
        """Its subscripts, each with the size that it needs."""
        subscripts = [(f"d{loop}", sizes[loop]) for loop in chosen]
        if may_slide and len(chosen) > 1 and all(sizes) and choose.random() < 0.25:
            (outer, count), (inner, window) = subscripts[-2:]
            subscripts[-2:] = [(f"{outer} * 2 + {inner}", 2 * count + window - 2)]
        if choose.random() < 0.15:
            subscripts.insert(choose.randint(0, len(subscripts)), ("0", 1))
        return subscripts

    written = some()
    inputs = [operand(some(), True) for _ in range(choose.choice([1, 2, 2, 2, 3]))]
    if len(loops) == 3 and choose.random() < 0.5:
        written, *pairs = [choose.sample(pair, 2) for pair in ([0, 1], [0, 2], [2, 1])]
        inputs = [operand(pair, False) for pair in pairs]
    inits = [operand(written if choose.random() < 0.9 else some(), True) for _ in range(choose.choice([1, 1, 1, 2]))]
    operands = [*inputs, operand(loops, False), *inits]  # one that is not read gives each loop its size

    is_dynamic = choose.random() < 0.4
    shapes = [["?" if is_dynamic and name != "0" else size for name, size in each] for each in operands]
    types = [f"tensor<{''.join(f'{size}x' for size in shape)}i32>" for shape in shapes]
    dims = ", ".join(f"d{loop}" for loop in loops)
    maps = ", ".join(f"affine_map<({dims}) -> ({', '.join(name for name, _ in each)})>" for each in operands)
    kinds = ", ".join('"parallel"' if loop in written else '"reduction"' for loop in loops)
    body, term = [], "%e0"
    for number in range(1, len(inputs)):
        body.append(f"%t{number} = arith.{choose.choice(['muli', 'addi', 'xori'])} {term}, %e{number} : i32")
        term = f"%t{number}"
    if loops and choose.random() < 0.2:
        body.append(f"%at = linalg.index {choose.choice(loops)} : index %n = arith.index_cast %at : index to i32")
        body.append(f"%with = arith.addi {term}, %n : i32")
        term = "%with"
    first, fills, names = len(inputs) + 1, [], [f"%v{number}" for number in range(len(operands))]
    for number in range(first, len(operands)):
        old = f"%e{number}" if choose.random() < 0.85 else "%five"
        body.append(f"%y{number} = arith.{choose.choice(COMBINERS)} {term}, {old} : i32")
        if choose.random() < 0.5:
            fills.append(
                f"%f{number} = linalg.fill ins(%five : i32) outs(%v{number} : {types[number]}) -> {types[number]}"
            )
            names[number] = f"%f{number}"
    results, numbers = ", ".join(types[first:]), range(first, len(operands))
    text = f"""func.func @f({", ".join(f"%v{number}: {type}" for number, type in enumerate(types))}) -> ({results}) {{
      %five = arith.constant 5 : i32 {" ".join(fills)}
      %r:{len(inits)} = linalg.generic {{indexing_maps = [{maps}], iterator_types = [{kinds}]}}
          ins({", ".join(names[:first])} : {", ".join(types[:first])}) outs({", ".join(names[first:])} : {results}) {{
      ^bb0({", ".join(f"%e{number}: i32" for number in range(len(operands)))}):
        {" ".join(body)}
        linalg.yield {", ".join(f"%y{number}" for number in numbers)} : {", ".join(["i32"] * len(inits))}
      }} -> ({results})
      return {", ".join(f"%r#{number}" for number in range(len(inits)))} : {results}
    }}"""
    numbers = np.random.default_rng(seed)
    return text, [numbers.integers(-9, 9, [size for _, size in each], np.int32) for each in operands]


WHOLE, HALF, SPACED = (
    "memref<8xi32>",
    "memref<4xi32, strided<[?], offset: ?>>",
    "memref<8xi32, strided<[?], offset: ?>>",
)
_PROLOGUE = f"""
memref.global "private" @state : {WHOLE} = dense<[3, 1, 4, 1, 5, 9, 2, 6]>
func.func @bump(%m: {WHOLE}) {{
  %c2 = arith.constant 2 : index
  %g = memref.get_global @state : {WHOLE}
  %x = memref.load %g[%c2] : {WHOLE}
  %y = memref.load %m[%c2] : {WHOLE}
  %z = arith.addi %x, %y : i32
  memref.store %z, %m[%c2] : {WHOLE}
  memref.store %y, %g[%c2] : {WHOLE}
  return
}}
func.func @f(%a: {WHOLE}, %b: {WHOLE}, %s: {SPACED}, %yes: i1, %no: i1) {{
  %c0 = arith.constant 0 : index %c1 = arith.constant 1 : index %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index %c4 = arith.constant 4 : index
  %g = memref.get_global @state : {WHOLE}
"""


class _Host:
    def __init__(self, seed):
        self.choose, self.count, self.depth = random.Random(seed), 0, 0
        self.lines = []
        self.buffers = {"%a": WHOLE, "%b": WHOLE, "%s": SPACED, "%g": WHOLE}

    def fresh(self):
        self.count += 1
        return f"%v{self.count}"

    def value(self, text):
        self.lines.append(f"{(name := self.fresh())} = {text}")
        return name

    def pick(self, *types):
        return self.choose.choice([name for name, type in self.buffers.items() if type in types or not types])

    def typed(self, *names):
        return f"{', '.join(names)} : {', '.join(self.buffers[name] for name in names)}"

    def alike(self, name):
        return self.pick(HALF) if self.buffers[name] == HALF else self.pick(WHOLE, SPACED)

    def number(self):
        return self.value(f"arith.constant {self.choose.randint(1, 99)} : i32")

    def element(self):
        name = self.pick()
        return f"{name}[%c{self.choose.randint(0, 3)}] : {self.buffers[name]}"

    def fill(self, name=None):
        self.lines.append(f"linalg.fill ins({self.number()} : i32) outs({self.typed(name or self.pick())})")

    def add(self):
        """Halves are either the same or apart, so no iteration reads what another writes."""
        target = self.pick()
        self.lines.append(
            f"linalg.add ins({self.typed(self.alike(target), self.alike(target))}) outs({self.typed(target)})"
        )

    def copy(self):
        source = self.alike(target := self.pick())
        self.lines.append(f"memref.copy {source}, {target} : {self.buffers[source]} to {self.buffers[target]}")

    def store(self):
        self.lines.append(f"memref.store {self.number()}, {self.element()}")

    def show(self):
        self.lines.append(f"vector.print {self.value(f'memref.load {self.element()}')} : i32")

    def call(self):
        self.lines.append(f"func.call @bump({self.pick(WHOLE)}) : ({WHOLE}) -> ()")

    def half(self):
        whole = self.pick(WHOLE, SPACED)
        start = self.choose.choice(["%c0", "%c4"])
        self.buffers[self.value(f"memref.subview {whole}[{start}] [4] [%c1] : {self.buffers[whole]} to {HALF}")] = HALF

    def select(self):
        self.buffers[self.value(f"arith.select {self.flag()}, {self.pick(WHOLE)}, {self.pick(WHOLE)} : {WHOLE}")] = (
            WHOLE
        )

    def flag(self):
        return self.choose.choice(["%yes", "%no"])

    def block(self, length, arguments=(), yields=0):
        outer, own = dict(self.buffers), []
        self.buffers |= dict.fromkeys(arguments, WHOLE)
        self.depth += 1
        for _ in range(0 if yields else self.choose.randint(0, 2)):
            own.append(self.value(f"memref.alloc() : {WHOLE}"))
            self.buffers[own[-1]] = WHOLE
            self.fill(own[-1])
        simple = [self.add] * 6 + [self.fill, self.copy, self.store, self.show, self.call, self.half, self.select]
        for _ in range(length):
            self.choose.choice(simple + [self.loop, self.swapping_loop, self.branch] * (self.depth < 3))()
        self.lines += [f"memref.dealloc {name} : {WHOLE}" for name in own]
        if yields:
            self.lines.append(f"scf.yield {self.typed(*[self.pick(WHOLE) for _ in range(yields)])}")
        self.buffers, self.depth = outer, self.depth - 1

    def bounds(self):
        return f"{self.fresh()} = %c0 to %c{self.choose.choice([0, 2, 3])} step %c1"

    def loop(self):
        self.lines.append(f"scf.for {self.bounds()} {{")
        self.block(self.choose.randint(1, 3))
        self.lines.append("}")

    def swapping_loop(self):
        first, second, *results = [self.fresh() for _ in range(4)]
        carried = f"iter_args({first} = {self.pick(WHOLE)}, {second} = {self.pick(WHOLE)}) -> ({WHOLE}, {WHOLE})"
        self.lines.append(f"{', '.join(results)} = scf.for {self.bounds()} {carried} {{")
        self.block(self.choose.randint(1, 3), (first, second), 2)
        self.lines.append("}")
        self.buffers |= dict.fromkeys(results, WHOLE)

    def branch(self):
        for line in f"scf.if {self.flag()} {{", "} else {":
            self.lines.append(line)
            self.block(self.choose.randint(0, 2))
        self.lines.append("}")


def random_host_program(seed):
    """The text of `@f`, in which host code and linalg ops take turns at memrefs, and its arguments."""
    host = _Host(seed)
    host.block(10)
    a, b, c = np.random.default_rng(seed).integers(0, 99, (3, 8), np.int32).copy()
    arguments = [a, *host.choose.choice([(b, c), (b, c), (a, c), (b, b)]), True, False]
    return _PROLOGUE + "\n".join(host.lines) + "\nreturn }", arguments
