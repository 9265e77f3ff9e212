"""Random functions made of small loop nests that depend on each other, for checking the loop passes by running."""

import random

import numpy as np

from gpuopt.simulator import Program
from gpuopt.simulator.faults import Fault

SIDE = 14
TYPE = f"memref<{SIDE}x{SIDE}xi32>"
VIEW = f"memref<{SIDE - 1}x{SIDE}xi32, strided<[{SIDE}, 1], offset: {SIDE}>>"


class Nests:
    """`@f` takes three arrays and two sizes, which may be zero or negative. It has one array of its own."""

    def __init__(self, seed):
        self.rng, self.count = random.Random(seed), 0
        self.is_tame = self.rng.random() < 0.6  # then it is mostly of the kind that can be fused
        self.shape = [self.rng.randint(2, 4) for _ in range(2)]
        self.written = []

    def name(self):
        self.count += 1
        return f"%v{self.count}"

    def chance(self, tame, wild):
        return self.rng.random() < (tame if self.is_tame else wild)

    def subscript(self, variables, usual):
        if variables and not self.chance(0.2, 0.6):
            return variables[usual % len(variables)]
        first, second = [self.rng.choice(variables) if variables else "1" for _ in range(2)]
        forms = "0", first, f"{first} + 1", f"{first} + {second}", f"{first} floordiv 2", f"{first} mod 2"
        return self.rng.choice([*forms, f"6 - {first}", f"{first} * 2"])

    def access(self, variables, is_store):
        """The memref with its subscripts and type, and the dialect."""
        buffer = self.rng.choice(["%a", "%b", "%t", "%u"])
        if not is_store and self.written and self.chance(0.7, 0.3):
            buffer = self.rng.choice(self.written[-2:])
        if not is_store and buffer == "%u" and buffer not in self.written:
            buffer = "%a"
        self.written += [buffer] * is_store
        buffer, type = ("%view", VIEW) if buffer == "%a" and self.chance(0.03, 0.2) else (buffer, TYPE)
        if variables and self.chance(0.02, 0.1):
            return f"{buffer}[{self.rng.choice(variables)}, {self.rng.choice(variables)}] : {type}", "memref"
        return f"{buffer}[{self.subscript(variables, 0)}, {self.subscript(variables, 1)}] : {type}", "affine"

    def statement(self, variables):
        lines, total = [], "%three"
        for _ in range(self.rng.randint(0, 2)):
            (place, dialect), loaded, scaled, new = self.access(variables, False), *[self.name() for _ in "abc"]
            lines += [f"{loaded} = {dialect}.load {place}", f"{scaled} = arith.muli {total}, %three : i32"]
            lines.append(f"{new} = arith.addi {scaled}, {loaded} : i32")
            total = new
        if variables and self.chance(0.5, 0.5):
            number, new = self.name(), self.name()
            lines.append(f"{number} = arith.index_cast {self.rng.choice(variables)} : index to i32")
            lines.append(f"{new} = arith.addi {total}, {number} : i32")
            total = new
        place, dialect = self.access(variables, True)
        lines.append(f"{dialect}.store {total}, {place}")
        if self.chance(0.02, 0.06):
            lines.append(self.rng.choice([f"vector.print {total} : i32", f"func.call @bump(%b) : ({TYPE}) -> ()"]))
        if variables and self.chance(0, 0.15):
            return [f"affine.if affine_set<(d0) : (d0 - 1 >= 0)>({variables[-1]}) {{", *lines, "} else {"] + [
                *self.statement(variables),
                "}",
            ]
        return lines

    def loop(self, variables, depth):
        variable, bounds = self.name(), f"0 to {self.shape[len(variables) % 2]}"
        if self.chance(0.2, 0.6):
            varying = [f"0 to affine_map<(d0) -> (d0)>({variables[-1]})"] if variables else []
            fixed = ["0 to 1", "1 to 4", "0 to 5 step 2", "1 to 6 step 3", "0 to 5", "3 to 3"]
            bounds = self.rng.choice(fixed if self.is_tame else [*fixed, *varying, "0 to %n", "2 to %m step 2"])
        inner = [*variables, variable]
        parts = [self.loop(inner, depth - 1) if depth > 1 else self.statement(inner)]
        while self.chance(0.2, 0.3) and len(parts) < 3:
            more = self.loop(inner, depth - 1) if depth > 1 and self.chance(0.5, 0.5) else self.statement(inner)
            parts.insert(self.rng.randint(0, len(parts)), more)
        return [f"affine.for {variable} = {bounds} {{", *[line for part in parts for line in part], "}"]

    def text(self):
        body = []
        for _ in range(self.rng.randint(2, 4)):
            body += self.statement([]) if self.chance(0.1, 0.2) else self.loop([], self.rng.choice([1, 2, 2, 2, 3]))
        return "\n".join(
            [
                f"func.func private @bump(%m: {TYPE}) {{",
                f"%v = affine.load %m[1, 1] : {TYPE}",
                "%w = arith.addi %v, %v : i32",
                f"affine.store %w, %m[1, 1] : {TYPE}",
                "return }",
                f"func.func @f(%a: {TYPE}, %b: {TYPE}, %t: {TYPE}, %n: index, %m: index) {{",
                "%three = arith.constant 3 : i32",
                f"%u = memref.alloc() : {TYPE}",
                f"%view = memref.subview %a[1, 0] [{SIDE - 1}, {SIDE}] [1, 1] : {TYPE} to {VIEW}",
                *body,
                "return }",
            ]
        )


def outcome(module, seed, checks):
    """What `@f` prints, and leaves in its arrays."""
    rng = np.random.default_rng(seed)
    arrays = list(rng.integers(0, 100, (3, SIDE, SIDE), dtype=np.int32))
    program = Program(module, checks=checks)
    program.call("f", *arrays, *rng.integers(-3, 6, 2).tolist())
    return program.output, [each.tolist() for each in arrays]


def does_the_same(module, text, seed):
    """A program that reads cells of its own array before it writes them runs unchecked, and finds zeros."""
    try:
        wanted, checks = outcome(text, seed, True), True
    except Fault:
        wanted, checks = outcome(text, seed, False), False
    return outcome(module, seed, checks) == wanted
