"""Expands the calls of Flang's runtime that make a new array: constructors, SPREAD and FINDLOC."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects import arith, fir, llvm
from gpuopt.dialects.fir.queries import element_type, entity_of, has_dynamic_size, pointee
from gpuopt.interfaces.views import Index
from gpuopt.ir import Decline, FloatType, IntegerType, Op, Type, Value, i64
from gpuopt.passes.cuf.layout import lowered, size_of
from gpuopt.passes.cuf.to_gpu.assignments import load_element, stored_in, typed_box
from gpuopt.passes.cuf.to_gpu.descriptors import Box, contiguous_box, element_at, pack
from gpuopt.passes.cuf.to_gpu.expansions import Expansions, Match, on_device
from gpuopt.passes.cuf.to_gpu.lowering import Lowering
from gpuopt.passes.cuf.to_gpu.names import unconverted, variable_name

expansions = Expansions()
_START = "_FortranAInitArrayConstructorVector"


def _constructed(key: Value) -> Value:
    """The address of the descriptor that the constructor with this key fills."""
    starts = [user for user in key.users if isinstance(user, fir.Call) and user.callee and user.callee.leaf == _START]
    if len(starts) != 1:
        raise Decline("the start of its array constructor is not known")
    return starts[0].operands[1]


@expansions.of(_START, on_device)
def _start_constructor(op: Op, name: Match, lw: Lowering) -> None:
    """The room that the runtime would get holds the number of elements so far."""
    array = stored_in(unconverted(op.operands[1])).op
    if not isinstance(array, fir.Embox) or isinstance(unconverted(array.memref).op, fir.Zero):
        raise Decline("on the device, the size of an array constructor must be known before its items are")
    lw.insert(llvm.Store(lw.number(0), lw[op.operands[0]]))


@expansions.of("_FortranAPushArrayConstructor(Value|SimpleScalar)", on_device)
def _extend_constructor(op: Op, name: Match, lw: Lowering) -> None:
    def push(positions: Sequence[Index]) -> None:
        count = lw(llvm.Load(lw[key], i64))
        value = load_element(item, positions, lowered(element), variable_name(given), lw)
        lw.insert(llvm.Store(value, element_at(lw, array, [count])))
        lw.insert(llvm.Store(lw.value(lw.add(count, 1)), lw[key]))

    key, given = op.operands
    array, element = typed_box(_constructed(key), lw)
    if name[1] == "Value":
        item, type = typed_box(given, lw)
    else:
        item, type = array._replace(base=lw[given], dimensions=()), element
    if has_dynamic_size(element) or lowered(type) is not lowered(element):
        raise Decline("on the device, the strings of an array constructor must have one fixed length")
    lw.for_each(item.extents, push)


def _new_result(address: Value, extents: Sequence[Index], lw: Lowering) -> tuple[Box, Type]:
    """Allocate what a descriptor describes. The caller of the runtime frees it."""
    type = pointee(unconverted(address).type)
    element = element_type(entity_of(type))
    box = contiguous_box(lw, lw.malloc(lw.mul(size_of(element), *extents)).result, element, extents)
    lw.insert(llvm.Store(pack(lw, box, type), lw[address]))
    return box, lowered(element)


def _axis(dimension: Value, rank: int, lw: Lowering) -> int:
    number = lw.index(dimension)
    if not isinstance(number, int) or not 1 <= number <= rank:
        raise Decline(f"its DIM must be a constant from 1 to {rank}")
    return number - 1


@expansions.of("_FortranASpread", on_device)
def _spread(op: Op, name: Match, lw: Lowering) -> None:
    def copy(positions: Sequence[Index]) -> None:
        value = load_element(source, [*positions[:axis], *positions[axis + 1 :]], type, variable_name(given), lw)
        lw.insert(llvm.Store(value, element_at(lw, result, positions)))

    address, given, dimension, copies = op.operands[:4]
    source, _ = typed_box(given, lw)
    axis, extents = _axis(dimension, len(source.extents) + 1, lw), source.extents
    extents.insert(axis, lw.trips(1, lw.index(copies), 1))
    result, type = _new_result(address, extents, lw)
    lw.for_each(extents, copy)


@expansions.of("_FortranAFindlocDim")
def _find(op: Op, name: Match, lw: Lowering) -> None:
    def search(positions: Sequence[Index]) -> None:
        def step(at: Value, found: Value) -> list[Value]:
            value = load_element(source, [*positions[:axis], at, *positions[axis:]], element, variable_name(given), lw)
            is_it = lw(arith.CmpF("oeq", value, wanted) if is_real else arith.CmpI("eq", value, wanted))
            may_change = lw(arith.OrI(lw[is_from_back], lw.compare("eq", found, 0)))
            return [lw(arith.Select(lw(arith.AndI(is_it, may_change)), lw.value(lw.add(at, 1)), found))]

        (found,) = lw.count(0, source.extents[axis], step, [lw.number(0)])
        lw.insert(llvm.Store(lw.resize(found, type), element_at(lw, result, positions)))

    address, given, target, _, dimension, _, _, mask, is_from_back = op.operands
    (source, element), (scalar, other) = typed_box(given, lw), typed_box(target, lw)
    is_real = isinstance(element, FloatType)
    if other is not element or not (is_real or isinstance(element, IntegerType)):
        raise Decline("with DIM, FINDLOC is known only for integers or reals of one kind")
    if not isinstance(unconverted(mask).op, fir.Absent):
        raise Decline("with DIM, FINDLOC is not known with a MASK")
    axis = _axis(dimension, len(source.extents), lw)
    wanted = lw(llvm.Load(scalar.base, element))
    result, type = _new_result(address, source.extents[:axis] + source.extents[axis + 1 :], lw)
    lw.for_each(result.extents, search)
