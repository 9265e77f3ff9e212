"""Turns CUDA Fortran's threadIdx, blockIdx, gridDim and blockDim into reads of the GPU's registers."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from gpuopt.dialects import arith, fir, func, hlfir, nvvm
from gpuopt.ir import ISOLATED, Builder, Op, Value, i32
from gpuopt.passes.cuf.sides import ON_DEVICE, procedure_kind

_PREFIX = "_QM__fortran_builtinsE__builtin_"
# Each variable's registers, and whether Fortran counts it from 1.
_VARIABLES = {
    _PREFIX + "threadidx": ((nvvm.ThreadIdX, nvvm.ThreadIdY, nvvm.ThreadIdZ), True),
    _PREFIX + "blockidx": ((nvvm.BlockIdX, nvvm.BlockIdY, nvvm.BlockIdZ), True),
    _PREFIX + "griddim": ((nvvm.GridDimX, nvvm.GridDimY, nvvm.GridDimZ), False),
    _PREFIX + "blockdim": ((nvvm.BlockDimX, nvvm.BlockDimY, nvvm.BlockDimZ), False),
}
_FIELD_ADDRESS = fir.ReferenceType(i32)


def cuf_predefined_var_to_gpu(function: func.Func) -> None:
    """Replace threadIdx, blockIdx, blockDim and gridDim in CUDA Fortran device code with NVVM register reads.

        %field = fir.coordinate_of %threadidx, x
        %i = fir.load %field

    becomes

        %tid = nvvm.read.ptx.sreg.tid.x : i32
        %i = arith.addi %tid, %c1_i32 : i32

    threadIdx and blockIdx count from 1. A field or a whole variable whose address is needed, as an
    argument for instance, becomes a temporary that holds its value. Both FIR and HLFIR are handled.
    """
    if function.is_declaration or procedure_kind(function) not in ON_DEVICE:
        return
    entry = Builder(function.loc).move_to_start(function.body.entry)
    one = entry(arith.constant(1, i32))
    values: dict[str, list[Value]] = {}
    for name, (registers, from_one) in _VARIABLES.items():
        reads = (entry(register(i32)) for register in registers)
        values[name] = [entry(arith.AddI(read, one)) if from_one else read for read in reads]

    ops = list(_own_ops(function))
    for op in ops:
        if isinstance(op, fir.Variable) and op.uniq_name in values:
            _replace(op, values[op.uniq_name])
            source = op.memref.op
            if isinstance(source, (fir.AddrOf, fir.Alloca)) and source.is_unused:
                source.erase()
    for op in ops:
        if isinstance(op, fir.AddrOf) and op.symbol.root in values and not op.is_unused:
            _replace(op, values[op.symbol.root])


def _own_ops(parent: Op) -> Iterator[Op]:
    """The ops in `parent` that can use its values."""
    for op in parent.children:
        yield op
        if op.regions and not op.traits & ISOLATED:
            yield from _own_ops(op)


def _replace(variable: Op, values: Sequence[Value]) -> None:
    """Erase an op that gives the address of a predefined variable, whose fields have `values`."""
    for address in variable.results:
        if not address.is_used:
            continue
        record = address.type.element if isinstance(address.type, fir.ReferenceType) else None
        if not isinstance(record, fir.RecordType) or [type for _, type in record.fields] != [i32] * 3:
            raise variable.error(f"must give a reference to a record of three i32 fields, but got '{address.type}'")
        for user in address.users:
            position = record.position(_field_name(user) or "")
            if position is not None and user.result.type is _FIELD_ADDRESS:
                _replace_field(user, values[position])
        if address.is_used:
            temporary = _temporary(variable, fir.Alloca(record))
            b = Builder(variable.loc).move_before(variable)
            for position, value in enumerate(values):
                field = b(fir.Coordinate(temporary, (), temporary.type, _FIELD_ADDRESS, (position,)))
                b.insert(fir.Store(value, field))
            address.replace_uses(temporary)
    variable.erase()


def _field_name(op: Op) -> str | None:
    """The field whose address `op` gives."""
    if isinstance(op, fir.Coordinate):
        match op.steps():
            case [str(name)]:
                return name
    return op.component if isinstance(op, hlfir.Designate) else None


def _replace_field(field: Op, value: Value) -> None:
    for user in field.result.users:
        if isinstance(user, fir.Load):
            user.out.replace_uses(value)
            user.erase()
    if not field.is_unused:
        temporary = _temporary(field, fir.Alloca(i32))
        Builder(field.loc).move_before(field).insert(fir.Store(value, temporary))
        field.result.replace_uses(temporary)
    field.erase()


def _temporary(user: Op, alloca: fir.Alloca) -> Value:
    """Allocate at the start of the function, so that a use in a loop does not grow the stack."""
    function = user.enclosing(func.Func)
    assert function
    return Builder(user.loc).move_to_start(function.body.entry)(alloca)
