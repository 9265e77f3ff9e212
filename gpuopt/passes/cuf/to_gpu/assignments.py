"""Expands what Flang's runtime does with whole arrays and derived types, where it would need their descriptions."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects import arith, fir, llvm
from gpuopt.dialects.fir.queries import element_type, entity_of, entity_shape, has_dynamic_size, pointee
from gpuopt.dialects.fir.types.simple import DESCRIPTORS, scalar_of
from gpuopt.interfaces.views import Index
from gpuopt.ir import Decline, Op, Type, Value, i1, i32
from gpuopt.passes.cuf.layout import fixed_size_of, lowered, member_of, size_of, type_code
from gpuopt.passes.cuf.to_gpu import descriptors
from gpuopt.passes.cuf.to_gpu.arrays import element_address
from gpuopt.passes.cuf.to_gpu.descriptors import Box, Dimension, contiguous_box, element_at
from gpuopt.passes.cuf.to_gpu.expansions import Expansions, Match, external_call, on_host
from gpuopt.passes.cuf.to_gpu.lowering import Lowering
from gpuopt.passes.cuf.to_gpu.memory import generic_address
from gpuopt.passes.cuf.to_gpu.names import unconverted, variable_name

expansions = Expansions()
_DEFAULTS_OF_DIM3 = "_QM__fortran_builtinsE.di.__builtin_dim3."  # which Flang may leave to its runtime to define


def typed_box(argument: Value, lw: Lowering) -> tuple[Box, Type]:
    """A descriptor that the runtime gets, by value or by address, and the type of its elements."""
    value = unconverted(argument)
    type = pointee(value.type)
    if not isinstance(type, DESCRIPTORS):
        raise Decline("the type of its array is not known")
    box = lw.box(value) if type is value.type else descriptors.load(lw, lw[value], type)
    return box, element_type(entity_of(type))


def _has_allocatables(type: Type) -> bool:
    members = [element_type(member) for _, member in type.fields] if isinstance(type, fir.RecordType) else []
    return any(isinstance(getattr(each, "element", None), fir.HeapType) or _has_allocatables(each) for each in members)


def _address(box: Box, positions: Sequence[Index], name: str, verb: str, lw: Lowering) -> Value:
    """The positions count from 0. A scalar stands at all of them."""
    subscripts = [lw.add(at, each.lower) for at, each in zip(positions, box.dimensions, strict=False)]
    return element_address(box, subscripts, name, verb, lw)


def load_element(box: Box, positions: Sequence[Index], type: Type, name: str, lw: Lowering) -> Value:
    return lw(lw.named(llvm.Load(_address(box, positions, name, "reads", lw), type), name))


def _copy(source: Box, target: Box, type: Type, names: tuple[str, str], lw: Lowering) -> None:
    def one(positions: Sequence[Index]) -> None:
        value = load_element(source, positions, type, names[0], lw)
        lw.insert(lw.named(llvm.Store(value, _address(target, positions, names[1], "writes", lw)), names[1]))

    lw.for_each(target.extents, one)


@expansions.of("_FortranA(Assign(Temporary|ExplicitLengthCharacter)?|ShallowCopyDirect)")
def _assign(op: Op, name: Match, lw: Lowering) -> Sequence[Value] | None:
    if _has_allocatables(scalar_of(unconverted(op.operands[0]).type)) and name[1] != "ShallowCopyDirect":
        raise Decline("it assigns a derived type that has allocatable components")
    if not lw.side.is_device:
        return external_call(op, name[0], lw)
    (target, element), (source, given) = (typed_box(each, lw) for each in op.operands[:2])
    if has_dynamic_size(element) or lowered(element) is not lowered(given):
        raise Decline("on the device, strings that are assigned as arrays must have one fixed length")
    target_name, source_name = (variable_name(stored_in(unconverted(each))) for each in op.operands[:2])
    # The two sides may overlap, so all is read before anything is written.
    type, count = lowered(element), lw.mul(*source.extents)
    if isinstance(count, int):
        room = lw.room(llvm.ArrayType(count, type))
    else:
        room = lw.malloc(lw.mul(count, size_of(element))).result
    between = contiguous_box(lw, room, element, source.extents)
    _copy(source, between, type, (source_name, ""), lw)
    _copy(between, target, type, ("", target_name), lw)
    if not isinstance(count, int):
        lw.call("free", [room])
    return None


@expansions.of("_FortranATransfer")
def _transfer(op: Op, name: Match, lw: Lowering) -> None:
    """TRANSFER of a scalar to a scalar. Its caller frees the result."""
    (source, _), (mold, _) = (typed_box(each, lw) for each in op.operands[1:3])
    if source.dimensions or mold.dimensions:
        raise Decline(f"@{name[0]} is known only for scalars")
    result = mold._replace(base=lw.malloc(mold.element_size).result)
    size = lw.fold(arith.MinSI(lw.value(source.element_size), lw.value(mold.element_size)))
    lw.insert(llvm.Memcpy(result.base, source.base, size, False))
    lw.insert(llvm.Store(descriptors.pack(lw, result, pointee(unconverted(op.operands[0]).type)), lw[op.operands[0]]))


def stored_in(address: Value) -> Value:
    """Flang puts a descriptor into a temporary to pass its address."""
    stores = [user for user in address.users if isinstance(user, fir.Store) and user.memref is address]
    return stores[0].value if isinstance(address.op, fir.Alloca) and len(stores) == 1 else address


# The defaults of derived types.


def _description(type: Type, lw: Lowering) -> fir.TypeInfo | None:
    found = lw.side.find(type.definition.name) if isinstance(type, fir.RecordType) else None
    return found if isinstance(found, fir.TypeInfo) else None


def _has_defaults(type: Type, lw: Lowering) -> bool:
    description = _description(type, lw)
    return bool(description and not description.no_init)


def _set_defaults(address: Value, type: Type, lw: Lowering) -> None:
    description = _description(type, lw)
    assert description and isinstance(type, fir.RecordType)
    defaults = {each.component: each.init_val for each in description.find(fir.DTComponent) if each.init_val}
    for name, member in type.fields:
        place, element = lw.offset(address, member_of(type, name)[1]), element_type(member)
        if isinstance(member, DESCRIPTORS):
            held = scalar_of(member)
            null = Box(
                lw.null(), fixed_size_of(held), [Dimension(1, 0, 0)] * len(entity_shape(member)), type_code(held)
            )
            lw.insert(llvm.Store(descriptors.pack(lw, null, member), place))
        elif defaults.get(name, "").startswith(_DEFAULTS_OF_DIM3):
            lw.insert(llvm.Store(lw.number(1, member), place))
        elif name in defaults:
            if not isinstance(default := lw.side.find(defaults[name]), fir.Global):
                raise Decline(f"the default of the component '{name}' is in another file")
            given = generic_address(lw.side.variable(default), lw)
            lw.insert(llvm.Memcpy(place, given, lw.number(size_of(member)), False))
        elif _has_defaults(element, lw):
            for offset in range(0, size_of(member), size_of(element)):
                _set_defaults(lw.offset(place, offset), element, lw)


def _initialize(argument: Value, lw: Lowering) -> None:
    box, element = typed_box(argument, lw)
    if not _has_defaults(element, lw):
        return
    if lw.side.is_device:
        lw.for_each(box.extents, lambda positions: _set_defaults(element_at(lw, box, positions), element, lw))
        return
    # The array may be on the device, so one element is made here and then transferred to all.
    model, scalar = lw.room(lowered(element)), fir.BoxType(element)
    _set_defaults(model, element, lw)
    source = lw.spill(descriptors.pack(lw, contiguous_box(lw, model, element, ()), scalar))
    zero = lw.number(0, i32)
    lw.call("_FortranACUFDataTransferCstDesc", [lw[argument], source, zero, lw.null(), zero])


@expansions.of("_FortranAInitialize")
def _initialize_variable(op: Op, name: Match, lw: Lowering) -> None:
    _initialize(op.operands[0], lw)


@expansions.of("_FortranA(CUF)?(Allocatable|Pointer)Allocate(Sync)?", on_host)
def _allocate(op: Op, name: Match, lw: Lowering) -> Value:
    (status,) = external_call(op, name[0], lw)
    if _has_defaults(scalar_of(unconverted(op.operands[0]).type), lw):
        lw.choose(lw.compare("eq", lw.as_index(status), 0), lambda: _initialize(op.operands[0], lw))
    return status


@expansions.of("_FortranADestroy(WithoutFinalization)?", on_host)
def _destroy(op: Op, name: Match, lw: Lowering) -> None:
    """Frees the allocatable components."""

    def release(address: Value, type: Type) -> None:
        if isinstance(type, DESCRIPTORS) and isinstance(type.element, fir.HeapType):
            arguments = [address, lw.number(1, i1), lw.null(), lw.null(), lw.number(0, i32)]
            lw.call("_FortranAAllocatableDeallocate", arguments, [i32])
        elif isinstance(type, fir.RecordType):
            for component, member in type.fields:
                release(lw.offset(address, member_of(type, component)[1]), member)

    box, element = typed_box(op.operands[0], lw)
    description = _description(element, lw)
    if description and not description.no_final and not name[1]:
        raise Decline("its derived type has a FINAL procedure")
    lw.for_each(box.extents, lambda positions: release(element_at(lw, box, positions), element))
