"""Lowers descriptors, sections and the addresses of array elements."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects import arith, fir, llvm
from gpuopt.dialects.fir.queries import element_type, entity_of, entity_shape, has_dynamic_size, is_assumed_rank
from gpuopt.dialects.fir.types.simple import DESCRIPTORS
from gpuopt.interfaces.views import Index
from gpuopt.ir import DYNAMIC, Decline, Op, Rules, Type, Value, i1
from gpuopt.passes.cuf import markers
from gpuopt.passes.cuf.layout import VERSION, is_open_descriptor, lowered, member_of, size_of, type_code
from gpuopt.passes.cuf.to_gpu.descriptors import Box, Dimension, Section, Subscript, contiguous, element_at, pack
from gpuopt.passes.cuf.to_gpu.lowering import Lowered, Lowering
from gpuopt.passes.cuf.to_gpu.names import array_name, variable_name

rules = Rules()


@rules.on(fir.Shape, fir.Shift, fir.ShapeShift, fir.Slice, fir.FieldIndex, fir.DummyScope, fir.UseStmt)
def _nothing(op: Op, lw: Lowering) -> None:
    pass


@rules.on(fir.AssumedSizeExtent)
def _assumed_size(op: Op, lw: Lowering) -> Value:
    return lw.number(-1)


def _bounds(shape: Value | None, rank: int, lw: Lowering) -> tuple[Sequence[Index], Sequence[Index] | None]:
    """The lower bounds, and the extents if it has them."""
    maker = shape and shape.op
    if shape and not isinstance(maker, (fir.Shape, fir.Shift, fir.ShapeShift)):
        raise Decline("its shape is not known where it is used")
    numbers = list(map(lw.index, maker.operands)) if maker else []
    if isinstance(maker, fir.ShapeShift):
        return numbers[::2], numbers[1::2]
    if isinstance(maker, fir.Shape):
        return [1] * len(numbers), numbers
    return numbers or [1] * rank, None


def element_size(element: Type, lengths: Sequence[Value], lw: Lowering) -> Index:
    if isinstance(element, fir.CharacterType) and element.length == DYNAMIC and lengths:
        return lw.mul(lw.index(lengths[0]), element.kind)
    return size_of(element)


def _described(memory: Value, shape: Value | None, lengths: Sequence[Value], lw: Lowering) -> Box:
    """An array or a descriptor, with the bounds that `shape` gives it."""
    fixed, element = entity_shape(memory.type), element_type(entity_of(memory.type))
    lowers, extents = _bounds(shape, len(fixed), lw)
    if is_assumed_rank(memory.type):
        raise Decline("it takes an array of assumed rank")
    if isinstance(memory.type, DESCRIPTORS):
        box = lw.box(memory)
        pairs = zip(box.dimensions, lowers, strict=True)
        return box._replace(dimensions=[dimension._replace(lower=lower) for dimension, lower in pairs])
    is_unallocated = isinstance(memory.op, fir.Zero) and has_dynamic_size(element) and not lengths
    size = 0 if is_unallocated else element_size(element, lengths, lw)
    extents = [-1 if extent == DYNAMIC else extent for extent in fixed] if extents is None else extents
    return Box(lw[memory], size, contiguous(lw, lowers, extents, size), type_code(element))


def element_address(box: Box, subscripts: Sequence[Index], name: str, verb: str, lw: Lowering) -> Value:
    def positions_from_zero() -> list[Index]:
        return [lw.sub(at, each.lower) for at, each in zip(subscripts, box.dimensions, strict=True)]

    if not lw.side.is_for_simulator or not subscripts:
        return element_at(lw, box, positions_from_zero())
    if box.section:
        positions = iter(positions_from_zero())
        whole, taken, offset = box.section
        outer = [first if step is None else lw.add(first, lw.mul(next(positions), step)) for first, step in taken]
        return lw.offset(element_address(whole, outer, name, verb, lw), offset)
    numbers = [number for at, each in zip(subscripts, box.dimensions, strict=True) for number in (at, *each)]
    return lw(markers.Element(box.base, list(map(lw.value, numbers)), name, verb))


def verb_for(address: Value) -> str:
    """What is done with it."""
    users = address.users
    if len(users) == 1 and isinstance(users[0], fir.Coordinate):
        return verb_for(users[0].out)
    if any(isinstance(user, fir.Load) for user in users):
        return "reads"
    return "writes" if any(isinstance(user, fir.Store) for user in users) else "refers to"


def _slice_of(value: Value) -> fir.Slice:
    if not isinstance(value.op, fir.Slice):
        raise Decline("its slice is not known where it is used")
    return value.op


def _key_of(step: Value) -> str | int:
    """The name or the number of the part that it stands for."""
    key: str | int = step.op.field_id if isinstance(step.op, fir.FieldIndex) else step.const
    return key


def _character_size(element: Type) -> int:
    return element.kind if isinstance(element, fir.CharacterType) else 1


def _path(slice: fir.Slice, element: Type, lw: Lowering) -> tuple[Index, Type]:
    """The offset and the type of the part that a slice takes of each element."""
    offset: Index = 0
    steps = list(slice.path)
    while steps:
        if isinstance(element, fir.SequenceType):
            stride = size_of(element.element)
            for extent in element.shape:
                offset = lw.add(offset, lw.mul(lw.index(steps.pop(0)), stride))
                stride = stride * extent
            element = element.element
        else:
            _, start, element = member_of(element, _key_of(steps.pop(0)))
            offset = lw.add(offset, start)
    if slice.substr:
        offset = lw.add(offset, lw.mul(lw.index(slice.substr[0]), _character_size(element)))
    return offset, element


def _section(whole: Box, memory: Value, slice: fir.Slice, lw: Lowering) -> Box:
    taken, dimensions, ends = [], [], []
    for (first, last, step), dimension in zip(slice.subscripts(), whole.dimensions, strict=True):
        start = lw.index(first)
        pace = lw.index(step) if last else None
        taken.append(Subscript(start, pace))
        if last and pace is not None:
            dimensions.append(Dimension(1, lw.trips(start, lw.index(last), pace), lw.mul(pace, dimension.stride)))
            ends.append(lw.add(start, lw.mul(lw.sub(dimensions[-1].extent, 1), pace)))
        else:
            ends.append(start)

    def check_corners() -> None:
        for corner in [each.first for each in taken], ends:
            element_address(whole, corner, variable_name(memory), "takes a section with", lw)

    if lw.side.is_for_simulator:
        lw.choose(lw.compare("sgt", lw.mul(*[each.extent for each in dimensions]), 0), check_corners)
    offset, element = _path(slice, element_type(entity_of(memory.type)), lw)
    positions = [lw.sub(each.first, dimension.lower) for each, dimension in zip(taken, whole.dimensions, strict=True)]
    box = whole._replace(base=lw.offset(element_at(lw, whole, positions), offset), dimensions=dimensions)
    if slice.substr:
        box = box._replace(element_size=lw.mul(lw.index(slice.substr[1]), _character_size(element)))
    elif slice.path:
        box = box._replace(element_size=size_of(element))
    return box._replace(code=type_code(element), section=Section(whole, taken, offset))


def as_type(box: Box, known: Type, type: Type, lw: Lowering) -> Lowered:
    """`known` is a type that has the box's rank."""
    if not is_open_descriptor(type):
        return box
    typed = known if isinstance(known, DESCRIPTORS) else fir.BoxType(entity_of(known))
    address = lw.spill(pack(lw, box, typed))
    if box.version == VERSION:
        return address
    return lw(arith.Select(lw.compare("ne", box.version, 0), address, lw.null()))


@rules.on(fir.Embox)
def _embox(op: fir.Embox, lw: Lowering) -> Lowered:
    box = _described(op.memref, op.shape, op.typeparams, lw)._replace(allocator=2 * (op.allocator_idx or 0))
    if op.slice:
        box = _section(box, op.memref, _slice_of(op.slice), lw)
    return as_type(box, op.memref.type, op.out.type, lw)


@rules.on(fir.Rebox)
def _rebox(op: fir.Rebox, lw: Lowering) -> Lowered:
    lowers, extents = _bounds(op.shape, 0, lw)
    if op.slice:
        box = _section(_described(op.box, op.shape, (), lw), op.box, _slice_of(op.slice), lw)
    elif extents is None:
        box = _described(op.box, op.shape, (), lw)
    else:
        box = lw.box(op.box)
        stride = box.dimensions[0].stride if box.dimensions else box.element_size
        box = box._replace(dimensions=contiguous(lw, lowers, extents, stride), section=None)
    return as_type(box, op.box.type, op.out.type, lw)


@rules.on(fir.ArrayCoor)
def _array_coor(op: fir.ArrayCoor, lw: Lowering) -> Value:
    box = _described(op.memref, op.shape, op.typeparams, lw)
    subscripts = list(map(lw.index, op.indices))
    offset: Index = 0
    if op.slice:
        slice = _slice_of(op.slice)
        for axis, (first, last, step) in enumerate(slice.subscripts()):
            if last:
                position = lw.sub(subscripts[axis], box.dimensions[axis].lower)
                subscripts[axis] = lw.add(lw.index(first), lw.mul(position, lw.index(step)))
        offset = _path(slice, element_type(entity_of(op.memref.type)), lw)[0]
    return lw.offset(element_address(box, subscripts, array_name(op.memref), verb_for(op.out), lw), offset)


@rules.on(fir.Coordinate)
def _coordinate(op: fir.Coordinate, lw: Lowering) -> Value:
    """Here positions in an array count from 0."""
    part, steps = entity_of(op.ref.type), op.steps()
    box = lw.box(op.ref) if isinstance(op.ref.type, DESCRIPTORS) else None
    address = box.base if box else lw[op.ref]
    while steps:
        if isinstance(part, fir.SequenceType):
            positions = [lw.index(step) for step in steps[: len(part.shape)] if isinstance(step, Value)]
            if box is None:
                size = size_of(part.element)
                box = Box(address, size, contiguous(lw, [0] * len(part.shape), part.shape, size), 0)
            address, steps = element_at(lw, box, positions), steps[len(part.shape) :]
            part = part.element
        elif isinstance(step := steps.pop(0), Value) and isinstance(part, fir.CharacterType):
            address = lw.offset(address, lw.mul(lw.index(step), part.kind))
        else:
            _, start, part = member_of(part, step if isinstance(step, str) else _key_of(step))
            address = lw.offset(address, start)
        box = None
    return address


# What a descriptor holds.


@rules.on(fir.BoxAddr)
def _box_addr(op: fir.BoxAddr, lw: Lowering) -> Value:
    return lw.member(lw[op.val], 0) if isinstance(op.val.type, fir.BoxCharType) else lw.box(op.val).base


@rules.on(fir.BoxDims)
def _box_dims(op: fir.BoxDims, lw: Lowering) -> list[Value]:
    dimensions, axis = lw.box(op.val).dimensions, lw.index(op.dim)
    if not dimensions or (isinstance(axis, int) and not 0 <= axis < len(dimensions)):
        raise Decline("the array is not known to have that dimension")
    if isinstance(axis, int):
        return list(map(lw.value, dimensions[axis]))
    found = list(map(lw.value, dimensions[0]))
    for number, dimension in enumerate(dimensions[1:], 1):
        is_it = lw.compare("eq", axis, number)
        found = [lw(arith.Select(is_it, lw.value(new), old)) for new, old in zip(dimension, found, strict=True)]
    return found


def _ranked(value: Value, lw: Lowering) -> Box:
    if is_open_descriptor(value.type) or not isinstance(value.type, DESCRIPTORS):
        raise Decline("the rank of its array is not known")
    return lw.box(value)


@rules.on(fir.BoxEleSize)
def _element_size(op: fir.BoxEleSize, lw: Lowering) -> Value:
    return lw.value(lw.box(op.val).element_size, lowered(op.out.type))


@rules.on(fir.BoxRank)
def _rank(op: fir.BoxRank, lw: Lowering) -> Value:
    return lw.number(len(_ranked(op.box, lw).dimensions), lowered(op.out.type))


@rules.on(fir.BoxTotalElements)
def _total_elements(op: fir.BoxTotalElements, lw: Lowering) -> Value:
    return lw.value(lw.mul(*_ranked(op.val, lw).extents), lowered(op.out.type))


@rules.on(fir.IsAssumedSizeExtent)
def _is_assumed_size(op: fir.IsAssumedSizeExtent, lw: Lowering) -> Value:
    return lw.compare("eq", lw.index(op.val), -1)


@rules.on(fir.IsContiguousBox)
def _is_contiguous(op: fir.IsContiguousBox, lw: Lowering) -> Value:
    box = _ranked(op.val, lw)
    found, wanted = lw.number(1, i1), box.element_size
    for _, extent, stride in box.dimensions[: 1 if op.innermost else None]:
        fits = lw(arith.OrI(lw.compare("eq", stride, wanted), lw.compare("eq", extent, 1)))
        found, wanted = lw(arith.AndI(found, fits)), lw.mul(wanted, extent)
    return found


@rules.on(fir.IsPresent)
def _is_present(op: fir.IsPresent, lw: Lowering) -> Value:
    if isinstance(op.val.type, DESCRIPTORS) and not is_open_descriptor(op.val.type):
        return lw.compare("ne", lw.box(op.val).version, 0)
    given = lw[op.val]
    return lw.is_nonzero(given if given.type is llvm.ptr else lw.member(given, 0))


@rules.on(fir.EmboxChar)
def _emboxchar(op: fir.EmboxChar, lw: Lowering) -> Value:
    return lw.pair(lw[op.memref], lw.value(lw.index(op.length)))


@rules.on(fir.UnboxChar, fir.BoxCharLen)
def _unboxchar(op: Op, lw: Lowering) -> list[Value]:
    pair = lw[op.operands[0]]
    length = lw.resize(lw.member(pair, 1), lowered(op.results[-1].type))
    return [lw.member(pair, 0), length] if isinstance(op, fir.UnboxChar) else [length]
