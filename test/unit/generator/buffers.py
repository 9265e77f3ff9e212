"""Making, filling, reading and summing up buffers, for the statements that need one."""

import math
from contextlib import contextmanager
from itertools import product

from generator.values import Memory, is_float, listed
from generator.writer import braced

ELEMENTS = ["i32"] * 6 + ["i64", "i8", "i16", "f32", "f32", "f64"]
_SHAPES = [(), (1,), (2,), (4,), (6,), (8,), (2, 2), (2, 3), (3, 4), (4, 4), (1, 4), (2, 2, 3)]


def load(w, buffer, indices):
    return w.op(f"memref.load {buffer}[{listed(indices)}] : {buffer.type}", buffer.memory.element)


def store(w, value, buffer, indices):
    w.op(f"memref.store {value}, {buffer}[{listed(indices)}] : {buffer.type}")


def somewhere(w, buffer):
    return [w.below(size) for size in buffer.memory.shape]


@contextmanager
def each_cell(w, shape):
    """Gives the indices, in a nest of loops."""
    variables, is_affine = [w.fresh("index", size) for size in shape], w.chance(0.4)
    for variable, size in zip(variables, shape, strict=True):
        bounds = f"0 to {size}" if is_affine else f"{w.index(0)} to {w.index(size)} step {w.index(1)}"
        w.op(f"{'affine' if is_affine else 'scf'}.for {variable} = {bounds} {{")
    yield variables
    w.lines += ["}"] * len(shape)


def fill(w, buffer):
    element, shape = buffer.memory.element, buffer.memory.shape
    if math.prod(shape) <= 2:
        for place in product(*map(range, shape)):
            store(w, w.value(element), buffer, [w.index(each) for each in place])
        return
    number = w.value("i32")
    with each_cell(w, shape) as indices:
        for index in indices:
            number = w.apply("arith.addi", w.apply("arith.muli", number, 5), w.resized(index, "i32"))
        if is_float(element):
            store(w, w.convert("arith.sitofp", w.apply("arith.remsi", number, 11), element), buffer, indices)
        else:
            store(w, w.resized(number, element), buffer, indices)


def checksum(w, buffer, indices=(), total=None):
    shape, total = buffer.memory.shape, total or w.constant("i32", 0)
    if len(indices) == len(shape):
        return w.apply("arith.addi", w.apply("arith.muli", total, 31), w.digest(load(w, buffer, indices)))
    if math.prod(shape) <= 2:
        for place in range(shape[len(indices)]):
            total = checksum(w, buffer, [*indices, w.index(place)], total)
        return total
    variable, carried = w.fresh("index"), w.fresh("i32")
    with w.scope() as lines:
        w.op(f"scf.yield {checksum(w, buffer, [*indices, variable], carried)} : i32")
    header = f"scf.for {variable} = {w.index(0)} to {w.index(shape[len(indices)])} step {w.index(1)}"
    return w.op(f"{header} iter_args({carried} = {total}) -> i32 {braced(lines)}", "i32")


def some_memory(w, element=None):
    shape = w.pick(_SHAPES)
    sizes = [None if "alone" in w.rights and w.chance(0.15) else size for size in shape]
    return Memory(element or w.pick(ELEMENTS), shape, sizes)


def allocate(w, name, memory):
    sizes = [w.exactly(size) for size, known in zip(memory.shape, memory.sizes, strict=True) if not known]
    return w.op(f"{name}({listed(sizes)}) : {memory}", memory)


def free(w, buffer):
    if w.frees:
        w.op(f"memref.dealloc {buffer} : {buffer.type}")


def new_buffer(w, memory=None, is_filled=True):
    """On the stack, on the heap or in a global. What it holds at the end of this block goes into the summary."""
    memory = memory or some_memory(w)
    kind = w.pick(["alloca", "alloc", "alloc", "global"]) if "alone" in w.rights else "alloca"
    if kind == "global" and None not in memory.sizes:
        name, data = w.name("@g"), w.literal(memory.element, memory.shape)
        w.symbols.append(f'memref.global "private" {name} : {memory} = dense<{data}>')
        buffer = w.op(f"memref.get_global {name} : {memory}", memory)
    else:
        buffer = allocate(w, "memref.alloc" if kind == "alloc" else "memref.alloca", memory)
        if is_filled:
            fill(w, buffer)
    if kind == "alloc":
        w.at_end.append(lambda: free(w, buffer))
    if w.chance(0.9):
        w.at_end.append(lambda: [checksum(w, buffer)])
    return buffer


def some_buffer(w, is_wanted=lambda memory: True):
    """A known buffer that is as wanted, or else a new one, which then is known."""
    if found := w.find(lambda value: value.memory and is_wanted(value.memory)):
        return found
    memory = some_memory(w)
    while not is_wanted(memory):
        memory = some_memory(w)
    w.known.append(new_buffer(w, memory))
    return w.known[-1]


def writable(w):
    return some_buffer(w, lambda memory: memory.is_writable)


def twin_of(w, buffer):
    """Another buffer of this type and shape, or the same one."""
    memory = buffer.memory
    if not memory.layout and not memory.space and w.chance(0.4):
        return new_buffer(w, Memory(memory.element, memory.shape, memory.sizes))
    return w.find(
        lambda value: (
            value.type == buffer.type
            and value.memory.shape == memory.shape
            and value.memory.is_writable >= memory.is_writable
        )
    )


def only_for_reading(values):
    """The same values, as work that runs beside other work may use them."""
    found = []
    for value in values:
        if value.memory:
            original, value = value, type(value)(value)
            value.type, value.memory = original.type, original.memory.read_only()
        found.append(value)
    return found
