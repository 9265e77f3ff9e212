"""Writes ops into nested blocks, and finds or makes the operands that they need.

A *statement* is a function of the writer that writes a few ops without a fault, and returns the values that later
statements may use. What none of them uses goes into the result of its block, so nearly every op shows in the output.
"""

import math
import random
from contextlib import contextmanager
from itertools import count

import numpy as np

from generator.values import (
    FLOAT_LIMIT,
    FLOATS,
    INTEGERS,
    SHAPES,
    Memory,
    Value,
    element_of,
    is_float,
    like,
    listed,
    shape_of,
    shaped,
    typed,
    width_of,
)

STATEMENTS = []
_MAX_DEPTH = 3


def statement(weight=1, needs=(), nests=False):
    """Registers a statement in the family that its module names. `needs` are rights of the place: see `Writer`."""

    def register(function):
        STATEMENTS.append((function.__module__.rpartition(".")[2], function, weight, set(needs), nests))
        return function

    return register


class Writer:
    """The `rights` of a place are `host` (it is not in a kernel), `alone` (nothing runs beside it, so it may print),
    `blocks` (its region may have several) and `uniform` (all threads of a block get there)."""

    def __init__(self, seed):
        self.rng = random.Random(seed)
        self.pick, self.between = self.rng.choice, self.rng.randint
        self.numbers = count()
        self.families, self.fuel, self.frees, self.subgroup_size = {}, 0, True, 32
        self.symbols, self.functions, self.first_own = [], [], 0
        self.lines, self.known, self.at_end, self.rights, self.depth, self.kernel = [], [], [], set(), 0, None

    def chance(self, probability):
        return self.rng.random() < probability

    def name(self, prefix):
        return f"{prefix}{next(self.numbers)}"

    def fresh(self, type, limit=None):
        value = Value(self.name("%v"))
        value.type, value.limit = str(type), limit
        value.memory = type if isinstance(type, Memory) else None
        return value

    def ops(self, text, types):
        results = [self.fresh(type) for type in types]
        self.lines.append(f"{listed(results)} = {text}" if results else text)
        return results

    def op(self, text, type=None, limit=None):
        if type is None:
            return self.lines.append(text)
        (result,) = self.ops(text, [type])
        result.limit = limit
        return result

    def apply(self, name, *operands, limit=None):
        """An op whose operands and result have one type. A number stands for a constant."""
        type = next(each.type for each in operands if isinstance(each, Value))
        names = [each if isinstance(each, Value) else self.constant(type, each) for each in operands]
        return self.op(f"{name} {listed(names)} : {type}", type, limit)

    def convert(self, name, value, type):
        return self.op(f"{name} {value} : {value.type} to {type}", type)

    def compare(self, predicate, left, right):
        right = right if isinstance(right, Value) else self.constant(left.type, right)
        name = "cmpf" if is_float(left.type) else "cmpi"
        return self.op(f"arith.{name} {predicate}, {left}, {right} : {left.type}", like(left.type, "i1"))

    def select(self, condition, first, second):
        types = f"{condition.type}, {first.type}" if shape_of(condition.type) else first.type
        return self.op(f"arith.select {condition}, {first}, {second} : {types}", first.memory or first.type)

    # Operands.

    def number(self, element):
        if is_float(element):
            return self.between(1 - FLOAT_LIMIT, FLOAT_LIMIT - 1)
        half = 2 ** (width_of(element) - 1)
        number = self.pick(
            [0, 1, -1, 2, half, half - 1, self.between(-9, 16), self.between(0, 99), self.between(0, half)]
        )
        return number % 2 if element == "i1" else (number + half) % (2 * half) - half

    def literal(self, element, shape, numbers=None):
        if numbers is None:
            is_splat = not shape or self.chance(0.25)
            numbers = self.number(element) if is_splat else [self.number(element) for _ in range(math.prod(shape))]
        if isinstance(numbers, list):
            numbers = np.reshape(numbers, shape)
        return str(np.asarray(numbers, float if is_float(element) else int).tolist())

    def constant(self, type, numbers=None):
        text = self.literal(element_of(type), shape_of(type), numbers)
        return self.op(f"arith.constant {f'dense<{text}>' if shape_of(type) else text} : {type}", type)

    def index(self, number):
        value = self.op(f"arith.constant {number} : index", "index", number + 1 if number >= 0 else None)
        value.is_dimension = True
        return value

    def find(self, is_wanted):
        """A known value, most likely a recent one or one that nothing uses; or None."""
        found = [value for value in self.known if is_wanted(value)]
        if not found:
            return None
        value = self.pick(found + found[-2:] * 2 + [each for each in found if not each.is_used] * 2)
        value.is_used = True
        return value

    def integer(self):
        return self.find(lambda value: value.type in INTEGERS or value.limit) or self.constant("i32")

    def resized(self, value, element):
        old, type = element_of(value.type), like(value.type, element)
        if old == element:
            return value
        if "index" in (old, element):
            return self.convert(self.pick(["arith.index_cast", "arith.index_castui"]), value, type)
        is_wider = width_of(element) > width_of(old)
        return self.convert(self.pick(["arith.extsi", "arith.extui"]) if is_wider else "arith.trunci", value, type)

    def value(self, type):
        if self.chance(0.8) and (found := self.find(lambda value: value.type == type)):
            return found
        if self.chance(0.4):
            return self.constant(type)
        if element_of(type) == "i1":
            predicate = self.pick(["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"])
            compared = like(type, self.pick(INTEGERS))
            return self.compare(predicate, self.value(compared), self.value(compared))
        if is_float(type):
            small = self.apply("arith.remsi", self.value(like(type, "i32")), FLOAT_LIMIT)
            return self.convert("arith.sitofp", small, type)
        if shape_of(type):
            spread = self.convert("vector.broadcast", self.value(element_of(type)), type)
            return self.apply("arith.addi", spread, self.constant(type)) if self.chance(0.7) else spread
        return self.resized(self.integer(), type)

    def below(self, limit):
        """An index that is at least 0 and below `limit`, however wide indices are."""
        if self.chance(0.6) and (found := self.find(lambda value: value.limit and value.limit <= limit)):
            return found
        if limit == 1 or self.chance(0.4):
            return self.index(self.between(0, limit - 1))
        small = self.apply("arith.remui", self.value("i32"), limit)
        return self.op(f"arith.index_cast {small} : i32 to index", "index", limit)

    def exactly(self, number):
        """An index of this value, which passes may not be able to tell."""
        if self.chance(0.4):
            return self.index(number)
        zero = self.apply("arith.divui", self.below(5), 5)
        return self.apply("arith.addi", zero, number, limit=number + 1)

    def some_type(self, elements):
        """Most likely one that a value has. It is a vector only in a program that has vectors."""
        recent = [value.type for value in self.known[-6:] if element_of(value.type) in elements]
        if recent and self.chance(0.6):
            return self.pick(recent)
        is_vector = "vectors" in self.families and self.chance(0.3)
        return shaped(self.pick(SHAPES) if is_vector else (), self.pick(elements))

    def carried_types(self):
        """For the results of a region. The first is for its summary."""
        return ["i32", *[self.some_type([*INTEGERS, *FLOATS[:4], "i1"]) for _ in range(self.pick([0, 0, 1, 2]))]]

    def tamed(self, value):
        """What statements may share of a result. If that is a float, it must be a whole number."""
        if not is_float(value.type):
            return value
        if self.chance(0.4):
            return self.apply("arith.remf", value, FLOAT_LIMIT)
        return self.convert("arith.fptosi", value, like(value.type, "i32"))

    # Blocks.

    def digest(self, value):
        """An `i32` that depends on all of the value, but not on the sign of a zero."""
        if is_float(value.type):
            value = self.convert("arith.fptosi", value, like(value.type, "i32"))
        if element_of(value.type) != "index" and width_of(value.type) > 32:
            value = self.apply("arith.xori", value, self.apply("arith.shrui", value, 31))
        value, size = self.resized(value, "i32"), math.prod(shape_of(value.type))
        if not shape_of(value.type):
            return value
        row = self.convert("vector.shape_cast", value, shaped((size,), "i32"))
        weighted = self.apply("arith.muli", row, list(range(1, 2 * size, 2)))
        return self.op(f"vector.reduction <add>, {weighted} : {row.type} into i32", "i32")

    def unused(self):
        """Ends the lives of this block's buffers, and gives the values of its own that nothing has used."""
        while self.at_end:
            self.known += self.at_end.pop()() or []
        return [value for value in self.known[self.first_own :] if not value.is_used and not value.memory]

    def summary(self):
        unused = [value for value in self.unused() if self.chance(0.9)]
        total = self.digest(unused.pop()) if unused else self.value("i32")
        for value in unused:
            total = self.apply(self.pick(["arith.addi", "arith.xori", "arith.subi"]), total, self.digest(value))
        return total

    def results(self, types):
        if not types:
            self.unused()
            return []
        others = [self.value(type) for type in types[1:]]
        return [self.summary(), *others]

    def statements(self, most=3):
        for _ in range(min(self.between(1, most), max(self.fuel, 1))):
            self.fuel -= 1
            may_nest = self.fuel > 0 and self.depth < _MAX_DEPTH
            choices = {
                function: weight * self.families.get(family, 0)
                for family, function, weight, needs, nests in STATEMENTS
                if needs <= self.rights and (may_nest or not nests)
            }
            made = self.rng.choices(list(choices), list(choices.values()))[0](self)
            self.known += [made] if isinstance(made, Value) else made or []

    @contextmanager
    def scope(self, arguments=(), rights=None, known=None):
        """Gives the list of the lines that are written in it."""
        saved = self.lines, self.known, self.at_end, self.rights, self.depth, self.kernel, self.first_own
        outer = self.known if known is None else known
        self.lines, self.known, self.at_end, self.first_own = [], [*outer, *arguments], [], len(outer)
        self.rights = self.rights - {"blocks", "uniform"} if rights is None else rights
        self.depth += 1
        yield self.lines
        self.lines, self.known, self.at_end, self.rights, self.depth, self.kernel, self.first_own = saved

    def region(self, terminator, types, arguments=(), rights=None, known=None):
        """The text of a region of random statements that gives values of these types."""
        with self.scope(arguments, rights, known) as lines:
            self.statements()
            self.op(f"{terminator} {typed(self.results(types))}")
        return braced(lines)


def braced(lines):
    return "\n".join(["{", *lines, "}"])
