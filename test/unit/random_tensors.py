"""Seeded programs on tensors, in which old values stay in use, so that a write into a shared buffer shows.

Every tensor holds `i32` and has a known length, which its type may hide. A program prints a checksum of some of them.
"""

import random
from typing import NamedTuple

LENGTHS = 0, 2, 4, 4, 4, 8, 8
IDENTITY = "affine_map<(i) -> (i)>"


class Tensor(NamedTuple):
    name: str
    length: int
    is_dynamic: bool = False

    @property
    def type(self):
        return f"tensor<{'?' if self.is_dynamic else self.length}xi32>"


def names(tensors):
    return ", ".join(each.name for each in tensors)


def types(tensors):
    return ", ".join(each.type for each in tensors)


class Generator:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.count = 0
        self.lines = []
        self.functions = []  # each as its name, parameters and results
        self.tensors, self.scalars, self.counters = [], [], []
        self.depth = 0

    def fresh(self):
        self.count += 1
        return f"%v{self.count}"

    def value(self, text):
        name = self.fresh()
        self.lines.append(f"{name} = {text}")
        return name

    def tensor(self, text, length, is_dynamic=False):
        made = Tensor(self.value(text), length, is_dynamic)
        self.tensors.append(made)
        return made

    def like(self, tensors):
        return [each._replace(name=self.fresh()) for each in tensors]

    def number(self, number):
        return self.value(f"arith.constant {number} : index")

    def scalar(self):
        if self.scalars and self.random.random() < 0.6:
            return self.random.choice(self.scalars)
        return self.value(f"arith.constant {self.random.randrange(1, 100)} : i32")

    def position(self, limit):
        """An index below `limit`, which may move with a loop."""
        if self.counters and self.random.random() < 0.7:
            return self.value(f"arith.remui {self.random.choice(self.counters)}, {self.number(limit)} : index")
        return self.number(self.random.randrange(limit))

    def condition(self):
        bit = self.value(f"arith.trunci {self.scalar()} : i32 to i1")
        if not self.counters:
            return bit
        odd = self.value(f"arith.index_cast {self.random.choice(self.counters)} : index to i1")
        return self.value(f"arith.xori {bit}, {odd} : i1")

    def pick(self, *lengths):
        """A tensor of one of these lengths, a recent one for preference."""
        found = [each for each in self.tensors if not lengths or each.length in lengths]
        if not found:
            return self.make(self.random.choice(lengths or LENGTHS))
        return self.random.choice(found[-3:] if self.random.random() < 0.6 else found)

    def cast(self, given, is_dynamic):
        if given.is_dynamic == is_dynamic:
            return given
        wanted = given._replace(is_dynamic=is_dynamic)
        return self.tensor(f"tensor.cast {given.name} : {given.type} to {wanted.type}", given.length, is_dynamic)

    def matching(self, wanted):
        return self.cast(self.pick(wanted.length), wanted.is_dynamic)

    def empty(self, length, is_dynamic):
        """It is not kept among the tensors, since it must not be read."""
        type, size = Tensor("", length, is_dynamic).type, self.number(length) if is_dynamic else ""
        return Tensor(self.value(f"tensor.empty({size}) : {type}"), length, is_dynamic)

    # Ops without control flow.

    def make(self, length=None):
        length = self.random.choice(LENGTHS) if length is None else length
        type, kind = f"tensor<{length}xi32>", self.random.randrange(5 if length else 1)
        if kind == 0:
            return self.fill(self.empty(length, self.random.random() < 0.5))
        if kind == 1:
            numbers = [self.random.randrange(100) for _ in range(length)]
            return self.tensor(f"arith.constant dense<{numbers}> : {type}", length)
        if kind == 2:
            elements = ", ".join(self.scalar() for _ in range(length))
            return self.tensor(f"tensor.from_elements {elements} : {type}", length)
        if kind == 3:
            return self.tensor(f"tensor.splat {self.scalar()} : {type}", length)
        source, i, element = self.pick(length) if self.tensors else self.make(length), self.fresh(), self.fresh()
        body = f"^bb0({i}: index): {element} = tensor.extract {source.name}[{i}] : {source.type}"
        return self.tensor(f"tensor.generate {{ {body} tensor.yield {element} : i32 }} : {type}", length)

    def fill(self, dest=None):
        dest = dest or self.pick()
        return self.tensor(
            f"linalg.fill ins({self.scalar()} : i32) outs({dest.name} : {dest.type}) -> {dest.type}", *dest[1:]
        )

    def insert(self, dest=None):
        dest = dest if dest and dest.length else self.pick(2, 4, 8)
        where = f"{dest.name}[{self.position(dest.length)}]"
        return self.tensor(f"tensor.insert {self.scalar()} into {where} : {dest.type}", *dest[1:])

    def extract(self):
        source = self.pick(2, 4, 8)
        self.scalars.append(self.value(f"tensor.extract {source.name}[{self.position(source.length)}] : {source.type}"))

    def box(self, whole, length, is_dynamic):
        step = self.random.choice([1, 2]) if 0 < 2 * length <= whole.length else 1
        offset = self.position(whole.length - max(length - 1, 0) * step)
        return f"[{offset}] [{self.number(length) if is_dynamic else length}] [{step}]"

    def slice_of(self, whole):
        length = self.random.choice([each for each in LENGTHS if each <= whole.length])
        part = Tensor("", length, self.random.random() < 0.3)
        box = self.box(whole, *part[1:])
        return self.tensor(f"tensor.extract_slice {whole.name}{box} : {whole.type} to {part.type}", *part[1:]), box

    def extract_slice(self):
        self.slice_of(self.pick(2, 4, 8))

    def put(self, part, whole, box):
        return self.tensor(
            f"tensor.insert_slice {part.name} into {whole.name}{box} : {part.type} into {whole.type}", *whole[1:]
        )

    def insert_slice(self, whole=None):
        whole = whole if whole and whole.length else self.pick(2, 4, 8)
        part = self.pick(*[each for each in LENGTHS if each <= whole.length])
        return self.put(part, whole, self.box(whole, *part[1:]))

    def update_slice(self, whole=None):
        whole = whole if whole and whole.length else self.pick(2, 4, 8)
        part, box = self.slice_of(whole)
        if self.random.random() < 0.3:
            self.statement()
        return self.put(self.update(part), whole, box)

    def generic(self, dest=None):
        dest = dest or (self.pick() if self.random.random() < 0.7 else self.empty(self.random.choice(LENGTHS), False))
        first, second = self.pick(dest.length), self.pick(dest.length)
        reverse = (
            f"affine_map<(i) -> ({dest.length - 1} - i)>" if dest.length and self.random.random() < 0.3 else IDENTITY
        )
        x, y, old, total = [self.fresh() for _ in range(4)]
        other = old if dest in self.tensors and self.random.random() < 0.5 else y
        return self.tensor(
            f'linalg.generic {{indexing_maps = [{reverse}, {IDENTITY}, {IDENTITY}], iterator_types = ["parallel"]}} '
            f"ins({names([first, second])} : {types([first, second])}) outs({dest.name} : {dest.type}) {{ "
            f"^bb0({x}: i32, {y}: i32, {old}: i32): {total} = arith.addi {x}, {other} : i32 "
            f"linalg.yield {total} : i32 }} -> {dest.type}",
            *dest[1:],
        )

    def map(self, dest=None):
        dest = dest or self.pick()
        source, (x, old, total) = self.matching(dest), [self.fresh() for _ in range(3)]
        return self.tensor(
            f"linalg.map ins({source.name} : {source.type}) outs({dest.name} : {dest.type}) ({x}: i32, {old}: i32) "
            f"{{ {total} = arith.subi {old}, {x} : i32 linalg.yield {total} : i32 }}",
            *dest[1:],
        )

    def copy(self, dest=None):
        dest = dest or self.pick()
        source = self.matching(dest)
        operands = f"ins({source.name} : {source.type}) outs({dest.name} : {dest.type})"
        return self.tensor(f"linalg.copy {operands} -> {dest.type}", *dest[1:])

    def transfer(self, dest=None):
        dest, source = dest if dest and dest.length else self.pick(2, 4, 8), self.pick(2, 4, 8)
        start = f"{source.name}[{self.position(source.length - 1)}], {self.scalar()}"
        pair = self.value(f"vector.transfer_read {start} : {source.type}, vector<2xi32>")
        where = f"{dest.name}[{self.position(dest.length - 1)}]"
        return self.tensor(f"vector.transfer_write {pair}, {where} : vector<2xi32>, {dest.type}", *dest[1:])

    def pad(self):
        source = self.pick(2, 4)
        low, padded = self.random.randrange(source.length + 1), source._replace(length=2 * source.length)
        body = f"{{ ^bb0({self.fresh()}: index): tensor.yield {self.scalar()} : i32 }}"
        sides = f"low[{low}] high[{source.length - low}]"
        self.tensor(f"tensor.pad {source.name} {sides} {body} : {source.type} to {padded.type}", *padded[1:])

    def concat(self):
        first = self.pick(0, 2, 4)
        parts, whole = [first, self.matching(first)], first._replace(length=2 * first.length)
        self.tensor(f"tensor.concat dim(0) {names(parts)} : ({types(parts)}) -> {whole.type}", *whole[1:])

    def square(self):
        source = self.cast(self.pick(4), False)
        return self.value(
            f"tensor.expand_shape {source.name} [[0, 1]] output_shape [2, 2] : {source.type} into tensor<2x2xi32>"
        )

    def matrix(self):
        type, first, second, dest = "tensor<2x2xi32>", self.square(), self.square(), self.square()
        text = self.random.choice(
            [
                f"linalg.matmul ins({first}, {second} : {type}, {type}) outs({dest} : {type}) -> {type}",
                f"linalg.transpose ins({first} : {type}) outs({dest} : {type}) permutation = [1, 0]",
            ]
        )
        self.tensor(f"tensor.collapse_shape {self.value(text)} [[0, 1]] : {type} into tensor<4xi32>", 4)

    def reshape(self):
        source = self.pick(2, 4, 8)
        shape = self.value(f"tensor.from_elements {self.number(source.length)} : tensor<1xindex>")
        signature = f"({source.type}, tensor<1xindex>) -> tensor<?xi32>"
        self.tensor(f"tensor.reshape {source.name}({shape}) : {signature}", source.length, True)

    def select(self):
        first = self.pick()
        self.tensor(
            f"arith.select {self.condition()}, {names([first, self.matching(first)])} : {first.type}", *first[1:]
        )

    def update(self, dest):
        """A new value of the same type, made in the buffer of `dest` if that is allowed."""
        ways = [self.fill, self.generic, self.map, self.copy]
        ways += [self.insert, self.insert, self.insert_slice, self.transfer] if dest.length else []
        ways += [self.update_slice] if dest.length and self.random.random() < 0.7 else []
        return self.random.choice(ways)(dest)

    # Regions.

    def block(self, arguments, wanted, counter=None):
        """Some statements, and then values of the types `wanted`: mostly the arguments, updated."""
        saved = list(self.tensors), list(self.scalars), list(self.counters)
        self.tensors += arguments
        self.counters += [counter] if counter else []
        self.depth += 1
        for _ in range(self.random.randrange(3)):
            self.statement()
        results = []
        for position, each in enumerate(wanted):
            is_own = position < len(arguments) and arguments[position][1:] == each[1:] and self.random.random() < 0.75
            start = arguments[position] if is_own else self.matching(each)
            results.append(self.update(start) if self.random.random() < 0.6 else start)
        if self.random.random() < 0.4:
            self.show()
        self.depth -= 1
        self.tensors, self.scalars, self.counters = saved
        return results

    def some(self):
        return [self.pick() for _ in range(self.random.choice([1, 1, 2, 3]))]

    def yields(self, values, op="scf.yield"):
        self.lines.append(f"{op} {names(values)} : {types(values)} }}")

    def if_(self):
        results, condition = self.like(self.some()), self.condition()
        self.lines.append(f"{names(results)} = scf.if {condition} -> ({types(results)}) {{")
        self.yields(self.block([], results))
        self.lines.append("else {")
        self.yields(self.block([], results))
        self.tensors += results

    def switch(self):
        results, which = self.like(self.some()), self.position(2)
        self.lines.append(f"{names(results)} = scf.index_switch {which} -> {types(results)}")
        for label in "case 1", "default":
            self.lines.append(label + " {")
            self.yields(self.block([], results))
        self.tensors += results

    def for_(self):
        inits, counter = self.some(), self.fresh()
        arguments, results = self.like(inits), self.like(inits)
        bounds = f"{self.number(0)} to {self.number(self.random.choice([0, 1, 2, 3, 3]))} step {self.number(1)}"
        carried = ", ".join(f"{argument.name} = {init.name}" for argument, init in zip(arguments, inits, strict=True))
        self.lines.append(
            f"{names(results)} = scf.for {counter} = {bounds} iter_args({carried}) -> ({types(inits)}) {{"
        )
        self.yields(self.block(arguments, inits, counter))
        self.tensors += results

    def while_(self):
        inits, (before, after, last) = self.some(), [self.fresh() for _ in range(3)]
        firsts, seconds, results = self.like(inits), self.like(inits), self.like(inits)
        zero, one, limit, signature = (
            self.number(0),
            self.number(1),
            self.number(self.random.randrange(3)),
            types(inits),
        )
        carried = ", ".join(f"{argument.name} = {init.name}" for argument, init in zip(firsts, inits, strict=True))
        self.lines.append(
            f"{names(results)}, {last} = scf.while ({carried}, {before} = {zero}) "
            f": ({signature}, index) -> ({signature}, index) {{"
        )
        passed, goes_on = self.block(firsts, inits, before), self.value(f"arith.cmpi ult, {before}, {limit} : index")
        declared = ", ".join(f"{each.name}: {each.type}" for each in seconds)
        self.lines.append(f"scf.condition({goes_on}) {names(passed)}, {before} : {signature}, index")
        self.lines.append(f"}} do {{ ^bb0({declared}, {after}: index):")
        yielded, following = self.block(seconds, inits, after), self.value(f"arith.addi {after}, {one} : index")
        self.lines.append(f"scf.yield {names(yielded)}, {following} : {signature}, index }}")
        self.tensors += results

    def forall(self):
        init, counter = self.pick(4, 8), self.fresh()
        (shared, result), half = self.like([init, init]), Tensor(self.fresh(), init.length // 2)
        box, count = f"[{counter}] [{half.length}] [2]", self.random.choice([1, 2, 2])
        self.lines.append(
            f"{result.name} = scf.forall ({counter}) in ({count}) shared_outs({shared.name} = {init.name})"
        )
        self.lines.append(f"-> ({init.type}) {{ {half.name} = tensor.extract_slice {shared.name}{box}")
        self.lines.append(f": {init.type} to {half.type}")
        (part,) = self.block([half], [half], counter)
        insertion = f"{part.name} into {shared.name}{box} : {part.type} into {init.type}"
        self.lines.append(f"scf.forall.in_parallel {{ tensor.parallel_insert_slice {insertion} }} }}")
        self.tensors.append(result)

    def diamond(self):
        """Branches, in a region of their own."""
        results, condition, label = self.like(self.some()), self.condition(), "^" + self.fresh()[1:]
        arguments = self.like(results)
        self.lines.append(f"{names(results)} = scf.execute_region -> ({types(results)}) {{")
        self.lines.append(f"cf.cond_br {condition}, {label}_then, {label}_else")
        for side in "then", "else":
            self.lines.append(f"{label}_{side}:")
            passed = self.block([], results)
            self.lines.append(f"cf.br {label}({names(passed)} : {types(passed)})")
        self.lines.append(f"{label}({', '.join(f'{each.name}: {each.type}' for each in arguments)}):")
        self.yields(self.block(arguments, results))
        self.tensors += results

    def call(self):
        if self.functions:
            name, parameters, returned = self.random.choice(self.functions)
            arguments, results = [self.matching(each) for each in parameters], self.like(returned)
            signature = f"({types(arguments)}) -> ({types(results)})"
            self.lines.append(f"{names(results)} = func.call {name}({names(arguments)}) : {signature}")
            self.tensors += results

    def show(self, shown=None):
        shown = self.cast(shown or self.pick(), True)
        size = self.value(f"tensor.dim {shown.name}, {self.number(0)} : {shown.type}")
        self.lines.append(f"func.call @show({shown.name}, {size}) : ({shown.type}, index) -> ()")

    def statement(self):
        plain = [self.make, self.fill, self.insert, self.insert, self.extract, self.extract_slice, self.insert_slice]
        plain += [self.update_slice, self.generic, self.map, self.copy, self.transfer, self.pad, self.concat]
        plain += [self.matrix, self.reshape, self.select, self.call, self.call, self.show]
        nested = [
            self.if_,
            self.if_,
            self.switch,
            self.for_,
            self.for_,
            self.for_,
            self.while_,
            self.forall,
            self.diamond,
        ]
        self.random.choice(plain + nested if self.depth < 3 else plain)()

    def function(self):
        def some_types():
            count = self.random.choice([1, 2, 2])
            return [
                Tensor(self.fresh(), self.random.choice([4, 4, 8]), self.random.random() < 0.4) for _ in range(count)
            ]

        name, parameters = f"@f{len(self.functions)}", some_types()
        results = parameters if self.random.random() < 0.6 else some_types()
        declared = ", ".join(f"{each.name}: {each.type}" for each in parameters)
        self.lines.append(f"func.func private {name}({declared}) -> ({types(results)}) {{")
        self.yields(self.block(parameters, results), "return")
        self.functions.append((name, parameters, results))

    def program(self):
        for _ in range(self.random.randrange(3)):
            self.function()
        self.lines.append("func.func @main() {")
        for _ in range(self.random.randrange(3, 9)):
            self.statement()
        for shown in self.random.sample(self.tensors, min(len(self.tensors), self.random.randrange(1, 5))):
            self.show(shown)
        return "\n".join([SHOW, *self.lines, "return }"])


SHOW = """
func.func private @show(%t: tensor<?xi32>, %size: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %start = arith.constant 1 : i32
  %factor = arith.constant 31 : i32
  %sum = scf.for %i = %c0 to %size step %c1 iter_args(%so_far = %start) -> (i32) {
    %element = tensor.extract %t[%i] : tensor<?xi32>
    %scaled = arith.muli %so_far, %factor : i32
    %next = arith.addi %scaled, %element : i32
    scf.yield %next : i32
  }
  vector.print %sum : i32
  return
}"""


def random_program(seed):
    return Generator(seed).program()
