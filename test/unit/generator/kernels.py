"""A statement that launches kernels, and the statements of what their threads do together."""

import math
from types import SimpleNamespace

from generator.buffers import load, new_buffer, store
from generator.memory import INTEGER_ATOMICS
from generator.values import Memory, is_float, listed
from generator.vectors import reduction_kind
from generator.writer import braced, statement

_BLOCKS = [(5, 1, 1), (32, 1, 1), (64, 1, 1), (40, 1, 1), (8, 4, 1), (7, 3, 2), (70, 1, 1), (16, 2, 2), (1, 1, 1)]
_TOKEN = "!gpu.async.token"
_COUNTERS = Memory("i32", (3,))


class _Stream:
    """Issues work in order: with tokens, or op by op."""

    def __init__(self, w, is_async, after=()):
        self.w = w
        self.token = w.op(f"gpu.wait async [{listed(after)}]", _TOKEN) if is_async else None

    def issue(self, name, rest, types=()):
        if not self.token:
            return self.w.ops(f"{name} {rest}", types)
        *results, self.token = self.w.ops(f"{name} async [{self.token}] {rest}", [*types, _TOKEN])
        return results

    def copy(self, target, source):
        self.issue("gpu.memcpy", f"{target}, {source} : {target.type}, {source.type}")

    def upload(self, buffer):
        (copy,) = self.issue("gpu.alloc", f"() : {buffer.type}", [buffer.memory])
        self.copy(copy, buffer)
        return copy


def _linear(w, ids, sizes):
    total = ids[0]
    for axis in 1, 2:
        if sizes[axis] > 1:
            total = w.apply("arith.addi", total, w.apply("arith.muli", ids[axis], math.prod(sizes[:axis])))
    total.limit = math.prod(sizes)
    return total


def _launch(w, stream, grid, block, source, output, counters):
    threads = math.prod(block)
    ids = [w.fresh("index", size) for size in grid + block]
    sizes = [f"{w.fresh('index')} = {w.exactly(size) if w.chance(0.2) else w.index(size)}" for size in grid + block]
    shared, dynamic_bytes = w.fresh(Memory("i32", (threads,), space="workgroup")), w.pick([0, 0, 4 * threads + 16])
    captured = [value for value in w.known if not value.memory and (value.limit or value.type != "index")]
    with w.scope([], {"uniform", "blocks"}, captured) as lines:
        w.depth, thread, block_id = 1, _linear(w, ids[3:], block), _linear(w, ids[:3], grid)
        me = w.apply("arith.addi", w.apply("arith.muli", block_id, threads), thread)
        w.kernel = SimpleNamespace(thread=thread, threads=threads, me=me, shared=[shared], counters=counters)
        w.kernel.atomic = w.pick(INTEGER_ATOMICS)
        if dynamic_bytes:
            raw = "memref<?xi8, #gpu.address_space<workgroup>>"
            start = f"{w.op(f'gpu.dynamic_shared_memory : {raw}', raw)}[{w.index(16)}][]"
            w.kernel.shared.append(w.op(f"memref.view {start} : {raw} to {shared.type}", shared.memory))
        readable = w.op(f"memref.cast {source} : {source.type} to {source.type}", source.memory.read_only())
        w.known += [thread, readable, load(w, source, [me])]
        families, w.families = w.families, {**w.families, "kernels": 3}
        w.fuel = max(w.fuel, 6)
        w.statements(6)
        w.families = families
        store(w, w.summary(), output, [me])
        w.op("gpu.terminator")
    text = f"blocks({listed(ids[:3])}) in ({listed(sizes[:3])}) threads({listed(ids[3:])}) in ({listed(sizes[3:])})"
    if dynamic_bytes:
        text += f" dynamic_shared_memory_size {w.constant('i32', dynamic_bytes)}"
    stream.issue("gpu.launch", f"{text} workgroup({shared} : {shared.type}) {braced(lines)}")


@statement(0, needs=["alone"])
def launches(w):
    """One kernel, or two of which the second reads the output of the first, perhaps on another stream."""
    grid, block, is_async = w.pick([(1, 1, 1), (2, 1, 1), (1, 2, 1), (3, 1, 1)]), w.pick(_BLOCKS), w.chance(0.4)
    data, counters = new_buffer(w, Memory("i32", (math.prod(grid + block),))), new_buffer(w, _COUNTERS)
    stream = _Stream(w, is_async)
    source, on_device = stream.upload(data), stream.upload(counters)
    (output,) = stream.issue("gpu.alloc", f"() : {data.type}", [data.memory])
    for number in range(w.pick([1, 1, 2])):
        if number and is_async and w.chance(0.6):
            stream = _Stream(w, True, [stream.token])
        _launch(w, stream, grid, block, source, output, on_device)
        source, output = output, source
    stream.copy(data, source)
    stream.copy(counters, on_device)
    for buffer in source, output, on_device:
        stream.issue("gpu.dealloc", f"{buffer} : {buffer.type}")
    if is_async:
        w.op(f"gpu.wait [{stream.token}]")


def _varying(w, type="i32"):
    """A value that differs between threads."""
    value = w.apply("arith.xori", w.value("i32"), w.resized(w.kernel.me, "i32"))
    return (
        w.convert("arith.sitofp", w.apply("arith.remsi", value, 12), type) if is_float(type) else w.resized(value, type)
    )


@statement(3, needs=["uniform"])
def exchange(w):
    kernel, buffer = w.kernel, w.pick(w.kernel.shared)
    store(w, _varying(w), buffer, [kernel.thread])
    w.lines += ["gpu.barrier"] * w.pick([1, 1, 2])
    other = w.apply("arith.remui", w.apply("arith.addi", kernel.thread, w.between(0, 40)), kernel.threads)
    found = load(w, buffer, [other])
    w.op("gpu.barrier")
    return found


@statement(3, needs=["uniform"])
def block_reduction(w):
    type = w.pick(["i32", "i32", "f32", "i64"])
    value = _varying(w, type)
    if type != "i32" or w.chance(0.7):
        return w.tamed(
            w.op(f"gpu.all_reduce {reduction_kind(w, type)} {value} uniform {{}} : ({type}) -> {type}", type)
        )
    left, right = w.fresh(type), w.fresh(type)
    with w.scope() as lines:
        w.op(f"^bb0({left}: i32, {right}: i32):")
        w.op(f"gpu.yield {w.apply(w.pick(['arith.addi', 'arith.maxsi']), left, right)} : i32")
    return w.op(f"gpu.all_reduce {value} uniform {braced(lines)} : (i32) -> i32", type)


@statement(3, needs=["uniform"])
def subgroup_reduction(w):
    type = w.pick(["i32", "i32", "f32", "i64", "i16"])
    cluster = w.pick(["", "", "cluster(size = 4)", "cluster(size = 2, stride = 4)", "cluster(size = 16, stride = 2)"])
    text = f"gpu.subgroup_reduce {reduction_kind(w, type)} {_varying(w, type)} uniform {cluster}"
    return w.tamed(w.op(f"{text} : ({type}) -> {type}", type))


@statement(3, needs=["uniform"])
def shuffle(w):
    """Among the first lanes of each subgroup, which even the last subgroup has."""
    type, lanes = w.pick(["i32", "i32", "f32", "i64", "f64"]), (w.kernel.threads - 1) % w.subgroup_size + 1
    value, width = _varying(w, type), w.pick([lanes, lanes, w.between(1, lanes)])
    with w.scope() as lines:
        operands = f"{value}, {w.constant('i32', w.between(0, width - 1))}, {w.constant('i32', width)}"
        found, is_valid = w.ops(f"gpu.shuffle {w.pick(['xor', 'up', 'down', 'idx'])} {operands} : {type}", [type, "i1"])
        result = w.select(is_valid, found, w.constant(type))
    if width == w.subgroup_size:
        w.lines += lines
        return result
    takes_part = w.compare("ult", w.op("gpu.lane_id", "index"), width)
    then = braced([*lines, f"scf.yield {result} : {type}"])
    return w.op(f"scf.if {takes_part} -> {type} {then} else {{ scf.yield {value} : {type} }}", type)


@statement(2, needs=["uniform"])
def count(w):
    """All atomics of a kernel are of one kind, so their order does not show."""
    counters = w.kernel.counters
    place = f"{counters}[{w.below(3)}] : (i32, {counters.type}) -> i32"
    w.op(f"memref.atomic_rmw {w.kernel.atomic} {_varying(w)}, {place}", "i32")


@statement(needs=["uniform"])
def report(w):
    """Only the first thread prints, so the order of threads does not show."""
    values = [w.value("i32"), w.value(w.pick(["f32", "f64"])), w.value("i64")]
    values[1] = w.apply("math.absf", values[1])
    text = f'gpu.printf "%d and %.1f, %lld\\n", {listed(values)} : {listed(each.type for each in values)}'
    w.op(f"scf.if {w.compare('eq', w.kernel.me, 0)} {{ {text} }}")


@statement(needs=["uniform"])
def ids(w):
    name = w.pick(["thread_id x", "thread_id y", "block_id x", "block_dim x", "grid_dim y", "global_id x", "lane_id"])
    return w.op(f"gpu.{name}", "index", 256)


@statement(3, needs=["uniform"], nests=True)
def uniform_loop(w):
    variable, carried = w.fresh("index", 3), w.fresh("i32")
    header = f"scf.for {variable} = {w.index(0)} to {w.index(w.between(0, 3))} step {w.index(1)}"
    start = w.value("i32")
    body = w.region("scf.yield", ["i32"], [variable, carried], {"uniform"})
    return w.op(f"{header} iter_args({carried} = {start}) -> i32 {body}", "i32")
