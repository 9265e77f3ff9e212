"""Statements on memrefs: accesses, views that alias, copies, and buffers that pass through regions."""

import math

from generator.buffers import (
    allocate,
    checksum,
    each_cell,
    fill,
    free,
    load,
    new_buffer,
    some_buffer,
    some_memory,
    somewhere,
    store,
    twin_of,
    writable,
)
from generator.scalars import FLOAT_EXTREMES, dimension
from generator.values import Memory, is_float, listed, product
from generator.writer import braced, statement

INTEGER_ATOMICS = ["addi", "andi", "ori", "xori", "maxs", "maxu", "mins", "minu", "muli"]


@statement(2)
def allocation(w):
    return new_buffer(w)


@statement(3, needs=["alone"])
def allocation_in_branches(w):
    """Each way of a condition gives a buffer of its own making."""
    memory, ways = some_memory(w), []
    for _ in range(2):
        with w.scope() as lines:
            buffer = allocate(w, "memref.alloc", memory)
            fill(w, buffer)
            w.op(f"scf.yield {buffer} : {memory}")
        ways.append(braced(lines))
    chosen = w.op(f"scf.if {w.value('i1')} -> {memory} {' else '.join(ways)}", memory)
    w.at_end += [lambda: free(w, chosen), lambda: [checksum(w, chosen)]]
    return chosen


def _affine_place(w, buffer):
    subscripts = [f"({dimension(w)} + {w.between(0, 2)}) mod {size}" for size in buffer.memory.shape]
    return f"{buffer}[{listed(subscripts)}] : {buffer.type}"


@statement(5)
def read(w):
    buffer = some_buffer(w)
    if w.chance(0.3):
        return w.op(f"affine.load {_affine_place(w, buffer)}", buffer.memory.element)
    return load(w, buffer, somewhere(w, buffer))


@statement(6)
def write(w):
    buffer = writable(w)
    value = w.value(buffer.memory.element)
    if w.chance(0.3):
        w.op(f"affine.store {value}, {_affine_place(w, buffer)}")
    else:
        store(w, value, buffer, somewhere(w, buffer))


@statement(2)
def read_write_read(w):
    """The second read repeats the first only if the write goes elsewhere."""
    buffer = some_buffer(w)
    place = f"{w.pick(['memref', 'affine'])}.load {buffer}[{listed(w.index(0) for _ in buffer.memory.shape)}]"
    first, other = w.op(f"{place} : {buffer.type}", buffer.memory.element), writable(w)
    store(w, w.value(other.memory.element), other, [w.index(0) for _ in other.memory.shape])
    return [first, w.op(f"{place} : {buffer.type}", buffer.memory.element)]


@statement()
def guarded_read(w):
    buffer = some_buffer(w, lambda memory: len(memory.shape) == 1)
    index, element = w.below(12), buffer.memory.element
    size = w.op(f"memref.dim {buffer}, {w.index(0)} : {buffer.type}", "index")
    holds, other = w.compare("ult", index, size), w.value(element)
    with w.scope() as lines:
        w.op(f"scf.yield {load(w, buffer, [index])} : {element}")
    return w.op(f"scf.if {holds} -> {element} {braced(lines)} else {{ scf.yield {other} : {element} }}", element)


@statement(needs=["alone"])
def atomic(w):
    buffer = writable(w)
    element = buffer.memory.element
    place, value = f"{buffer}[{listed(somewhere(w, buffer))}]", w.value(element)
    if is_float(element) or w.chance(0.7):
        kind = w.pick(["assign", *(FLOAT_EXTREMES if is_float(element) else INTEGER_ATOMICS)])
        return w.op(f"memref.atomic_rmw {kind} {value}, {place} : ({element}, {buffer.type}) -> {element}", element)
    old = w.fresh(element)
    with w.scope() as lines:
        w.op(f"^bb0({old}: {element}):")
        w.op(f"memref.atomic_yield {w.apply('arith.subi', value, old)} : {element}")
    w.op(f"memref.generic_atomic_rmw {place} : {buffer.type} {braced(lines)}", element)


@statement(4)
def subview(w):
    buffer = some_buffer(w, lambda memory: memory.shape)
    memory, offset, offsets, sizes, steps, axes = buffer.memory, buffer.memory.offset, [], [], [], []
    for extent, stride in zip(memory.shape, memory.strides, strict=True):
        step = w.pick([1, 1, 2])
        size = w.between(1, (extent - 1) // step + 1)
        room = extent - (size - 1) * step
        start, known_size, known_step = [
            None if w.chance(0.2) else each for each in (w.between(0, room - 1), size, step)
        ]
        offsets.append(w.below(room) if start is None else start)
        sizes.append(known_size or w.exactly(size))
        steps.append(known_step or w.exactly(step))
        skipped = product([start, stride])
        offset = None if None in (offset, skipped) else offset + skipped
        axes.append((size, known_size, product([known_step, stride])))
    if [known for _, known, _ in axes].count(1) == 1 and w.chance(0.6):
        axes = [axis for axis in axes if axis[1] != 1]
    shape, known, strides = zip(*axes, strict=True) if axes else ((), (), ())
    view = memory.viewed(shape, known, (strides, offset))
    slices = f"[{listed(offsets)}] [{listed(sizes)}] [{listed(steps)}]"
    return w.op(f"memref.subview {buffer}{slices} : {memory} to {view}", view)


@statement(2)
def cast(w):
    buffer = some_buffer(w)
    memory = buffer.memory
    sizes = [w.pick([size, None]) for size in memory.shape]
    layout = ([w.pick([stride, None]) for stride in memory.strides], w.pick([memory.offset, None]))
    view = memory.viewed(memory.shape, sizes, layout if memory.layout or w.chance(0.5) else None)
    if "alone" in w.rights and w.chance(0.2):
        buffer = w.convert("memref.cast", buffer, f"memref<*x{memory.element}>")
    return w.convert("memref.cast", buffer, view)


@statement(2)
def collapse(w):
    buffer = some_buffer(w, lambda memory: len(memory.shape) > 1 and not memory.layout)
    memory = buffer.memory
    groups = [[0, 1]] if len(memory.shape) == 2 else w.pick([[[0, 1], [2]], [[0], [1, 2]], [[0, 1, 2]]])
    shape = [product([memory.shape[axis] for axis in group]) for group in groups]
    view = memory.viewed(shape, [product([memory.sizes[axis] for axis in group]) for group in groups])
    return w.op(f"memref.collapse_shape {buffer} {groups} : {memory} into {view}", view)


@statement(2)
def expand(w):
    buffer = some_buffer(w, lambda memory: len(memory.shape) in (1, 2))
    memory, rank = buffer.memory, len(buffer.memory.shape)
    inner = w.pick([size for size in range(1, 5) if memory.shape[-1] % size == 0])
    shape = (*memory.shape[:-1], memory.shape[-1] // inner, inner)
    sizes = (*memory.sizes[:-1], memory.sizes[-1] and shape[-2], inner)
    strides = [*memory.strides[:-1], product([memory.strides[-1], inner]), memory.strides[-1]]
    is_identity = not memory.layout or (list(memory.strides), memory.offset) == ([1], 0)
    view = memory.viewed(shape, sizes, None if is_identity else (strides, memory.offset))
    given = listed(known or w.exactly(size) for size, known in zip(shape, sizes, strict=True))
    groups = [[0, 1]] if rank == 1 else [[0], [1, 2]]
    return w.op(f"memref.expand_shape {buffer} {groups} output_shape [{given}] : {memory} into {view}", view)


@statement()
def transpose(w):
    buffer = some_buffer(w, lambda memory: len(memory.shape) == 2)
    memory = buffer.memory
    view = memory.viewed(memory.shape[::-1], memory.sizes[::-1], (memory.strides[::-1], memory.offset))
    return w.op(f"memref.transpose {buffer} (i, j) -> (j, i) : {memory} to {view}", view)


@statement()
def reinterpret(w):
    buffer = some_buffer(w, lambda memory: math.prod(memory.shape) >= 4 and not memory.layout)
    memory, count = buffer.memory, math.prod(buffer.memory.shape)
    if w.chance(0.3):
        sizes = new_buffer(w, Memory("i64", (2,)))
        for axis, size in enumerate((1, count)):
            store(w, w.constant("i64", size), sizes, [w.index(axis)])
        view = memory.viewed((1, count), w.pick([(1, count), (None, None)]))
        return w.op(f"memref.reshape {buffer}({sizes}) : ({memory}, {sizes.type}) -> {view}", view)
    offset, stride = w.pick([(0, 1), (1, 1), (1, 2), (count - 1, -1)])
    view = memory.viewed((2,), None, ([stride], offset))
    layout = f"offset: [{offset}], sizes: [2], strides: [{stride}]"
    return w.op(f"memref.reinterpret_cast {buffer} to {layout} : {memory} to {view}", view)


@statement(needs=["alone"])
def bytes_as_words(w):
    """Two views of one buffer of bytes, which overlap."""
    raw = w.op("memref.alloc() {alignment = 16} : memref<32xi8>", Memory("i8", (32,)))
    whole, part = Memory("i32", (8,)), Memory("i32", (2, 2))
    views = [
        w.op(f"memref.view {raw}[{w.index(at)}][] : {raw.type} to {view}", view) for at, view in ((0, whole), (8, part))
    ]
    fill(w, views[0])
    w.at_end += [lambda: free(w, raw), lambda: [checksum(w, views[0])]]
    return views


@statement()
def metadata(w):
    buffer = some_buffer(w, lambda memory: memory.shape)
    memory, rank = buffer.memory, len(buffer.memory.shape)
    types = [str(memory.viewed(())), *["index"] * (1 + 2 * rank)]
    found = w.ops(f"memref.extract_strided_metadata {buffer} : {memory} -> {listed(types)}", types)
    sizes = [found[2], w.op(f"memref.dim {buffer}, {w.below(rank)} : {memory}", "index")]
    return [w.convert("arith.index_cast", size, "i32") for size in sizes]


@statement(2, needs=["alone"])
def copy(w):
    source = some_buffer(w)
    target = new_buffer(w, Memory(source.memory.element, source.memory.shape), is_filled=False)
    w.op(f"memref.copy {source}, {target} : {source.type} to {target.type}")
    if source.memory.is_writable and w.chance(0.5):
        store(w, w.value(target.memory.element), target, somewhere(w, target))
        w.op(f"memref.copy {target}, {source} : {target.type} to {source.type}")
    return target


@statement(needs=["alone"])
def reallocation(w):
    if not w.frees:
        return None
    old, new = [Memory("i32", (size,), (w.pick([size, None]),)) for size in (w.between(1, 5), w.between(1, 5))]
    buffer = allocate(w, "memref.alloc", old)
    fill(w, buffer)
    size = "" if new.sizes[0] else f"({w.exactly(new.shape[0])})"
    grown = w.op(f"memref.realloc {buffer}{size} : {old} to {new}", new)
    kept = load(w, grown, [w.below(min(old.shape[0], new.shape[0]))])
    free(w, grown)
    return kept


@statement(3)
def choice(w):
    """A buffer that is one of two."""
    first = some_buffer(w)
    second, memory = twin_of(w, first), first.memory
    match w.between(0, 2):
        case 0:
            return w.select(w.value("i1"), first, second)
        case 1:
            arms = [f"{{ scf.yield {each} : {memory} }}" for each in (first, second)]
            return w.op(f"scf.if {w.value('i1')} -> {memory} {arms[0]} else {arms[1]}", memory)
    front, back = w.fresh(memory), w.fresh(memory)
    header = f"scf.for {w.fresh('index')} = {w.index(0)} to {w.below(4)} step {w.index(1)}"
    with w.scope([front, back]) as lines:
        if memory.is_writable:
            store(w, load(w, front, somewhere(w, front)), back, somewhere(w, back))
        w.op(f"scf.yield {back}, {front} : {memory}, {memory}")
    carried = f"iter_args({front} = {first}, {back} = {second}) -> ({memory}, {memory})"
    return w.ops(f"{header} {carried} {braced(lines)}", [memory, memory])


@statement(needs=["alone"], nests=True)
def allocation_scope(w):
    types = w.carried_types()
    return w.ops(f"memref.alloca_scope -> ({listed(types)}) {w.region('memref.alloca_scope.return', types)}", types)


@statement(needs=["alone"])
def constant_table(w):
    memory, name = Memory("i32", (2, 3), is_writable=False), w.name("@table")
    w.symbols.append(f'memref.global "private" constant {name} : {memory} = dense<{w.literal("i32", (2, 3))}>')
    return w.op(f"memref.get_global {name} : {memory}", memory)


@statement(needs=["alone"])
def permuted_layout(w):
    type = f"memref<2x3xi32, affine_map<(i, j) -> ({w.pick(['i * 4 + j', 'j * 2 + i', 'i * 3 + j + 2'])})>>"
    buffer, number = w.op(f"memref.alloca() : {type}", type), w.value("i32")
    buffer.memory = Memory("i32", (2, 3))
    with each_cell(w, (2, 3)) as (row, column):
        place = w.apply("arith.addi", w.apply("arith.muli", row, 3), column)
        store(w, w.apply("arith.xori", number, w.resized(place, "i32")), buffer, [row, column])
    return checksum(w, buffer)
