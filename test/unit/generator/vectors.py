"""Statements that reshape, reduce and multiply vectors, and move them to and from memory."""

import math

from generator.buffers import some_buffer, somewhere
from generator.scalars import FLOAT_EXTREMES
from generator.values import SHAPES, element_of, is_float, like, listed, shape_of, shaped
from generator.writer import statement

_ELEMENTS = ["i32"] * 5 + ["i64", "i8", "i16", "f32", "f32"]
_INTEGER_KINDS = ["add", "add", "mul", "minsi", "maxsi", "minui", "maxui", "and", "or", "xor"]


def _vector(w, ranks=(1, 2, 3)):
    found = w.find(lambda value: value.type.startswith("vector") and len(shape_of(value.type)) in ranks)
    if not found or element_of(found.type) not in _ELEMENTS:
        found = w.value(shaped(w.pick([shape for shape in SHAPES if len(shape) in ranks]), w.pick(_ELEMENTS)))
    return found, shape_of(found.type), element_of(found.type)


def reduction_kind(w, element):
    return w.pick(["add", "add", *FLOAT_EXTREMES] if is_float(element) else _INTEGER_KINDS)


def _mask(w, shape):
    type = shaped(shape, "i1")
    match w.between(0, 3):
        case 0:
            sizes = [w.between(1, size) for size in shape] if w.chance(0.9) else [0] * len(shape)
            return w.op(f"vector.constant_mask {sizes} : {type}", type)
        case 1:
            return w.value(type)
    sizes = [w.apply("arith.subi", w.below(size + 3), 1) if w.chance(0.4) else w.below(size + 2) for size in shape]
    return w.op(f"vector.create_mask {listed(sizes)} : {type}", type)


def _maybe_masked(w, text, shape, type):
    if w.chance(0.7):
        return w.op(text, type)
    mask = _mask(w, shape)
    return w.op(f"vector.mask {mask} {{ {text} }} : {mask.type} -> {type}", type)


def _position(w, shape):
    """Only the last axis of a vector can be lowered with an index that is not a constant."""
    position = [w.between(0, size - 1) for size in shape[: w.between(1, len(shape))]]
    if len(position) == len(shape) and w.chance(0.4):
        position[-1] = w.below(shape[-1])
    return position


@statement(2)
def extract(w):
    vector, shape, element = _vector(w)
    position = _position(w, shape)
    type = shaped(shape[len(position) :], element)
    return w.op(f"vector.extract {vector}[{listed(position)}] : {type} from {vector.type}", type)


@statement(2)
def insert(w):
    vector, shape, element = _vector(w)
    for _ in range(w.between(1, 3)):
        position = _position(w, shape)
        part = w.value(shaped(shape[len(position) :], element))
        vector = w.op(
            f"vector.insert {part}, {vector}[{listed(position)}] : {part.type} into {vector.type}", vector.type
        )
    return vector


@statement(2)
def broadcast(w):
    vector, shape, element = _vector(w, (1, 2))
    stretched = [w.between(1, 3) if size == 1 else size for size in shape]
    return w.convert("vector.broadcast", vector, shaped([w.between(1, 2), *stretched][w.between(0, 1) :], element))


@statement(2)
def reshape(w):
    vector, shape, element = _vector(w)
    count = math.prod(shape)
    if element in ("i32", "i64") and w.chance(0.25):
        return w.convert("vector.bitcast", vector, shaped((*shape[:-1], shape[-1] * 2), f"i{int(element[1:]) // 2}"))
    shapes = [(count,), (1, count), (count, 1), *[each for each in SHAPES if math.prod(each) == count] * 2]
    return w.convert("vector.shape_cast", vector, shaped(w.pick(shapes), element))


@statement(2)
def transpose(w):
    vector, shape, element = _vector(w, (2, 3))
    order = w.rng.sample(range(len(shape)), len(shape))
    type = shaped([shape[axis] for axis in order], element)
    return w.op(f"vector.transpose {vector}, {order} : {vector.type} to {type}", type)


@statement(3)
def strided_slice(w):
    vector, shape, element = _vector(w)
    sizes = [w.between(1, size) for size in shape]
    offsets = [w.between(0, size - part) for size, part in zip(shape, sizes, strict=True)]
    count = w.between(1, len(shape))
    if w.chance(0.5):
        part = w.value(shaped(sizes[-count:], element))
        where = f"{{offsets = {offsets}, strides = {[1] * count}}}"
        return w.op(
            f"vector.insert_strided_slice {part}, {vector} {where} : {part.type} into {vector.type}", vector.type
        )
    type = shaped([*sizes[:count], *shape[count:]], element)
    where = f"{{offsets = {offsets[:count]}, sizes = {sizes[:count]}, strides = {[1] * count}}}"
    return w.op(f"vector.extract_strided_slice {vector} {where} : {vector.type} to {type}", type)


@statement(2)
def shuffle(w):
    vector, shape, element = _vector(w, (1, 1, 2))
    other = w.value(vector.type)
    if shape[-1] % 2 == 0 and w.chance(0.3):
        half = shaped((*shape[:-1], shape[-1] // 2), element)
        return w.ops(f"vector.deinterleave {vector} : {vector.type} -> {half}", [half, half])
    if shape[-1] < 5 and w.chance(0.3):
        type = shaped((*shape[:-1], shape[-1] * 2), element)
        return w.op(f"vector.interleave {vector}, {other} : {vector.type} -> {type}", type)
    picks = [w.between(0, 2 * shape[0] - 1) for _ in range(w.between(1, 4))]
    text = f"vector.shuffle {vector}, {other} {picks} : {vector.type}, {other.type}"
    return w.op(text, shaped((len(picks), *shape[1:]), element))


@statement(2)
def elements(w):
    vector, shape, element = _vector(w, (1, 2))
    parts = []
    for source in [vector, w.value(shaped((3,), element))][: w.between(1, 2)]:
        parts += w.ops(f"vector.to_elements {source} : {source.type}", [element] * math.prod(shape_of(source.type)))
    shape = w.pick([shape, (4,), (2, 2), (3,)])
    picked = [w.pick(parts) for _ in range(math.prod(shape))]
    return w.op(f"vector.from_elements {listed(picked)} : {shaped(shape, element)}", shaped(shape, element))


@statement()
def masks_and_steps(w):
    if w.chance(0.7):
        return _mask(w, w.pick(SHAPES))
    type = shaped((w.between(1, 4),), "index")
    steps = w.op(f"vector.step : {type}", type)
    return (
        w.compare(w.pick(["ult", "uge", "ugt", "sle"]), steps, w.between(0, 4))
        if w.chance(0.5)
        else w.resized(steps, "i32")
    )


@statement(4)
def reduction(w):
    vector, shape, element = _vector(w)
    kind, axes = reduction_kind(w, element), sorted(w.rng.sample(range(len(shape)), w.between(1, len(shape))))
    type = shaped([size for axis, size in enumerate(shape) if axis not in axes], element)
    if len(shape) == 1 and w.chance(0.7):
        operands = [vector, w.value(type)][: w.between(1, 2)]
        if is_float(element) and len(operands) == 1:  # the minimum of no lanes is NaN
            return w.tamed(w.op(f"vector.reduction <{kind}>, {vector} : {vector.type} into {type}", type))
        text = f"vector.reduction <{kind}>, {listed(operands)} : {vector.type} into {type}"
    else:
        text = f"vector.multi_reduction <{kind}>, {vector}, {w.value(type)} {axes} : {vector.type} to {type}"
    return w.tamed(_maybe_masked(w, text, shape, type))


@statement()
def scan(w):
    vector, shape, element = _vector(w, (2, 3))
    axis = w.between(0, len(shape) - 1)
    start = w.value(shaped(shape[:axis] + shape[axis + 1 :], element))
    how = f"{{inclusive = {w.pick(['true', 'false'])}, reduction_dim = {axis}}}"
    text = f"vector.scan <{reduction_kind(w, element)}>, {vector}, {start} {how} : {vector.type}, {start.type}"
    return [w.tamed(each) for each in w.ops(text, [vector.type, start.type])]


@statement(3)
def contraction(w):
    element, sizes = w.pick(_ELEMENTS), {name: w.between(1, 3) for name in "bijk"}
    axes = w.pick(
        ["ik kj ij", "ik jk ij", "ki kj ji", "ki jk ij", "ik k i", "k ki i", "k k ", "bik bkj bij", "jk jk "]
    ).split(" ")
    names = sorted(set("".join(axes)))
    operands = [w.value(shaped([sizes[name] for name in each], element)) for each in axes]
    maps = listed(f"affine_map<({listed(names)}) -> ({listed(each)})>" for each in axes)
    iterators = listed('"parallel"' if name in axes[2] else '"reduction"' for name in names)
    kind = "add" if w.chance(0.8) else reduction_kind(w, element)
    how = f"{{indexing_maps = [{maps}], iterator_types = [{iterators}], kind = #vector.kind<{kind}>}}"
    text = f"vector.contract {how} {listed(operands)} : {operands[0].type}, {operands[1].type} into {operands[2].type}"
    return w.tamed(_maybe_masked(w, text, [sizes[name] for name in names], operands[2].type))


@statement()
def outer_product(w):
    left, (rows,), element = _vector(w, (1,))
    if is_float(element) and w.chance(0.5):
        return w.tamed(w.apply("vector.fma", left, w.value(left.type), w.value(left.type)))
    columns = w.pick([(), (2,), (3,)])
    right, type = w.value(shaped(columns, element)), shaped((rows, *columns), element)
    rest = f", {w.value(type)} {{kind = #vector.kind<{reduction_kind(w, element)}>}}" if w.chance(0.7) else ""
    return w.tamed(w.op(f"vector.outerproduct {left}, {right}{rest} : {left.type}, {right.type}", type))


@statement(6)
def transfer(w):
    is_write = w.chance(0.5)
    buffer = some_buffer(w, lambda memory: memory.shape and memory.is_writable >= is_write)
    memory, names = buffer.memory, "abc"[: len(buffer.memory.shape)]
    count = w.between(1, len(names))
    axes = w.rng.sample(range(len(names)), count) if w.chance(0.4) else list(range(len(names)))[-count:]
    sizes = {axis: w.between(1, 4) for axis in axes}
    fits = {axis: sizes[axis] <= memory.shape[axis] and w.chance(0.5) for axis in axes}
    indices = [w.below(size - sizes[axis] + 1 if fits.get(axis) else size) for axis, size in enumerate(memory.shape)]
    results, shape, in_bounds = [names[axis] for axis in axes], list(sizes.values()), list(fits.values())
    if not is_write and count < 3 and w.chance(0.2):
        results, shape, in_bounds = ["0", *results], [2, *shape], [True, *in_bounds]
    map = f"affine_map<({listed(names)}) -> ({listed(results)})>"
    how = f"{{permutation_map = {map}, in_bounds = {str(in_bounds).lower()}}}"
    type, place = shaped(shape, memory.element), f"{buffer}[{listed(indices)}]"
    mask = _mask(w, [sizes[axis] for axis in sorted(axes)]) if w.chance(0.4) else None
    is_wrapped = mask and w.chance(0.4)
    rest = f"{f', {mask}' if mask and not is_wrapped else ''} {how}"
    if is_write:
        text = f"vector.transfer_write {w.value(type)}, {place}{rest} : {type}, {memory}"
        return w.op(f"vector.mask {mask} {{ {text} }} : {mask.type}" if is_wrapped else text)
    text = f"vector.transfer_read {place}, {w.value(memory.element)}{rest} : {memory}, {type}"
    return w.op(f"vector.mask {mask} {{ {text} }} : {mask.type} -> {type}" if is_wrapped else text, type)


@statement(5)
def row_access(w):
    name = w.pick(["load", "store", "maskedload", "maskedstore", "expandload", "compressstore", "gather", "scatter"])
    is_write = name.endswith(("store", "scatter"))
    buffer = some_buffer(w, lambda memory: memory.shape and memory.strides[-1] == 1 and memory.is_writable >= is_write)
    memory, size = buffer.memory, w.between(1, min(buffer.memory.shape[-1], 4))
    place = f"{buffer}[{listed([*somewhere(w, buffer)[:-1], w.below(memory.shape[-1] - size + 1)])}]"
    type = shaped((size,), memory.element)
    if name == "load":
        return w.op(f"vector.load {place} : {memory}, {type}", type)
    if name == "store":
        return w.op(f"vector.store {w.value(type)}, {place} : {memory}, {type}")
    types = f"{memory}, {like(type, 'i1')}, {type}"
    if name in ("gather", "scatter"):
        offsets = w.constant(like(type, "i32"), w.rng.sample(range(size), size))
        place, types = f"{place}[{offsets}]", f"{memory}, {offsets.type}, {like(type, 'i1')}, {type}"
    text = f"vector.{name} {place}, {_mask(w, (size,))}, {w.value(type)} : {types}"
    return w.op(text) if is_write else w.op(f"{text} into {type}", type)
