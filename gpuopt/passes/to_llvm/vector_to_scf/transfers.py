"""Peels the outermost dimension off a transfer, until its rank is low enough.

The bodies of loops and conditions are filled by a builder that the driver does not follow. As in
mlir-opt, the ops in them wait for the next round, which decides the order of hoisted constants.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from gpuopt.dialects import arith, memref, scf, vector
from gpuopt.dialects.affine.compose import composed_apply
from gpuopt.dialects.arith.ops.arithmetic import as_value
from gpuopt.dialects.tensor.sizes import size_value
from gpuopt.dialects.vector.kinds import as_vector, dims_of, mask_like, rank_of, vector_of
from gpuopt.dialects.vector.maps import is_minor_identity, picked_dims, picking, picks_of
from gpuopt.dialects.vector.ops.memory import has_unit_inner_stride
from gpuopt.interfaces.views import Index
from gpuopt.ir import (
    ALLOCATION_SCOPE,
    UNIT,
    AffineDim,
    AffineMap,
    Block,
    Builder,
    MemRefType,
    Op,
    Region,
    Rewriter,
    Rules,
    Type,
    Value,
    VectorType,
)
from gpuopt.passes.vector.transfers import read_in_mask_order

# Marks a transfer whose vector and mask go through buffers on the stack.
_BUFFERED = "__vector_to_scf_lowering__"
_SUM = AffineMap(2, 0, (AffineDim(0) + AffineDim(1),))

Values = Sequence[Value]
Branch = Callable[[Builder], Values]


def _filled(b: Builder, block: Block, fill: Branch) -> Region:
    inner = Builder(b.loc).move_to_end(block)
    inner.insert(scf.Yield(fill(inner)))
    return Region(block)


def _loop(b: Builder, bounds: Values, inits: Values, body: Callable[[Builder, Value, Values], Values]) -> Op:
    lower, upper, step = bounds
    types = [value.type for value in inits]
    block = Block([lower.type, *types], b.loc)
    region = _filled(b, block, lambda b: body(b, block.args[0], block.args[1:]))
    return b.insert(scf.For(lower, upper, step, inits, types, region))


def _bounds(b: Builder, size: int, scalable: bool = False) -> Values:
    lower, upper = b(arith.index_constant(0)), b(arith.index_constant(size))
    if scalable:
        upper = b(arith.MulI(upper, b(vector.VectorScale())))
    return lower, upper, b(arith.index_constant(1))


def _outer_dim(op: vector.Transfer) -> int | None:
    """The dimension of the base along which the rows lie; None if they are all the same."""
    return picks_of(op.permutation_map)[0]


def _row_indices(b: Builder, op: vector.Transfer, row: Value) -> list[Value]:
    indices, dim = list(op.indices), _outer_dim(op)
    if dim is not None:
        indices[dim] = b(composed_apply(_SUM, [indices[dim], row]))
    return indices


def _if_accessible(
    b: Builder, op: vector.Transfer, row: Value, types: Sequence[Type], then: Branch, otherwise: Branch
) -> Values:
    """Choose by whether `row` is in bounds and, where the mask has one lane for it, is on."""
    condition, dim = None, _outer_dim(op)
    if dim is not None and not op.in_bounds[0]:
        size = size_value(b, op.base, dim)
        condition = b(arith.CmpI("sgt", size, b(composed_apply(_SUM, [op.indices[dim], row]))))
    if dim is not None and op.mask and rank_of(op.mask.type) == 1:
        lane = b(vector.Extract.at(op.mask, row))
        condition = b(arith.AndI(condition, lane)) if condition else lane
    if condition is None:
        return then(b)
    return b.insert(scf.If(condition, types, _filled(b, Block(), then), _filled(b, Block(), otherwise))).results


def _row_type(op: vector.Transfer) -> VectorType:
    return vector_of(dims_of(op.vector_type)[1:], op.vector_type.element)


def _row_map(op: vector.Transfer) -> AffineMap:
    return picking(op.permutation_map.num_dims, picks_of(op.permutation_map)[1:])


def _read_row(op: vector.TransferRead, indices: Values, mask: Value | None) -> Op:
    return vector.TransferRead(op.base, indices, op.padding, mask, _row_map(op), op.in_bounds[1:], _row_type(op))


def _write_row(op: vector.TransferWrite, row: Value, state: Values, indices: Values, mask: Value | None) -> Op:
    """`state` holds the tensor so far, and is empty for a memref."""
    base = state[0] if state else op.base
    return vector.TransferWrite(row, base, indices, mask, _row_map(op), op.in_bounds[1:], *op.result_types)


def _initial_state(op: vector.Transfer) -> Values:
    return [op.base] if isinstance(op, vector.TransferWrite) and op.results else []


def _has_mask_rows(op: vector.Transfer) -> bool:
    """Whether each row has a row of the mask to itself."""
    return op.mask is not None and _outer_dim(op) is not None and rank_of(op.mask.type) > 1


class _Peeler:
    def __init__(self, target_rank: int, lower_tensors: bool) -> None:
        self.target_rank = target_rank
        self.lower_tensors = lower_tensors

    def applies(self, op: vector.Transfer) -> bool:
        type, dims = op.vector_type, picked_dims(op.permutation_map)
        if type.rank <= self.target_rank or type.scalable[0] or type.element is not op.base_type.element:
            return False
        if op.masked_by or (op.mask and dims != sorted(dims)):
            return False
        return self.lower_tensors or isinstance(op.base.type, MemRefType)

    def meets_padding(self, op: vector.Transfer) -> bool:
        """Whether its buffer would be read element by element, though there is room between its rows."""
        shape = op.vector_type.shape
        has_padded_rows = len(shape) > 1 and shape[-1].bit_count() > 1  # LLVM rounds a row up to a power of two
        return self.target_rank == 0 and has_padded_rows and _BUFFERED not in op.attrs

    def unroll_padded(self, op: vector.Transfer, rw: Rewriter) -> object:
        if not self.meets_padding(op):
            return None
        if isinstance(op, vector.TransferRead):
            return self.unroll_read(op, rw)
        assert isinstance(op, vector.TransferWrite)
        return self.unroll_write(op, rw)

    # With loops. A vector cannot be indexed by a loop's counter, so it goes through a buffer.

    def buffer(self, op: vector.Transfer, rw: Rewriter) -> Op | bool | None:
        scope = next((each for each in op.ancestors() if each.traits & ALLOCATION_SCOPE), None)
        if _BUFFERED in op.attrs or scope is None or not self.applies(op) or self.meets_padding(op):
            return None
        rw.move_to_start(next(each for each in scope.regions if each.contains(op.parent)).entry)
        data, mask = rw(memref.Alloca.of(MemRefType((), op.vector_type))), op.mask
        if mask:
            slot = rw(memref.Alloca.of(MemRefType((), mask.type)))
            rw.move_before(op).insert(memref.Store(mask, slot))
            mask = rw(memref.Load(slot))
        rw.move_before(op)
        if isinstance(op, vector.TransferRead):
            read = rw.clone(op).set_attrs({_BUFFERED: UNIT})
            read.mask = mask
            rw.insert(memref.Store(read.out, data))
            return memref.Load(data)
        assert isinstance(op, vector.TransferWrite)
        rw.insert(memref.Store(op.value_to_store, data))
        op.value_to_store, op.mask = rw(memref.Load(data)), mask
        rw.changed(op.set_attrs({_BUFFERED: UNIT}))
        return True

    def loop(self, op: vector.Transfer, rw: Rewriter) -> Op | bool | None:
        if _BUFFERED not in op.attrs or not self.applies(op):
            return None
        access = op.operands[0].op if isinstance(op, vector.TransferWrite) else op.result.users[0]
        mask_load = op.mask and op.mask.op
        if not isinstance(access, (memref.Load, memref.Store)) or (op.mask and not isinstance(mask_load, memref.Load)):
            return None
        rows = _as_rows(rw, access.memref)
        mask_rows = _as_rows(rw, mask_load.operands[0]) if mask_load and _has_mask_rows(op) else None

        def row_mask(b: Builder, row: Value) -> Value | None:
            if not isinstance(mask_load, memref.Load):
                return None
            if mask_rows:
                return b(memref.Load(mask_rows, [*mask_load.indices, row]))
            return b(memref.Load(mask_load.memref, mask_load.indices)) if _outer_dim(op) is None else None

        def body(b: Builder, row: Value, state: Values) -> Values:
            place = [*access.indices, row]

            def transfer(b: Builder) -> Values:
                indices = _row_indices(b, op, row)
                if isinstance(op, vector.TransferRead):
                    new = b.insert(_read_row(op, indices, row_mask(b, row)))
                    b.insert(memref.Store(new.result, rows, place))
                else:
                    assert isinstance(op, vector.TransferWrite)
                    new = b.insert(_write_row(op, b(memref.Load(rows, place)), state, indices, row_mask(b, row)))
                if op.vector_type.rank - 1 > self.target_rank:
                    new.set_attr(_BUFFERED, UNIT)
                return new.results if state else ()

            def pad(b: Builder) -> Values:
                if isinstance(op, vector.TransferRead):
                    b.insert(memref.Store(b(vector.Broadcast(op.padding, _row_type(op))), rows, place))
                return state

            return _if_accessible(b, op, row, [value.type for value in state], transfer, pad)

        loop = _loop(rw, _bounds(rw, op.vector_type.shape[0]), _initial_state(op), body)
        if isinstance(op, vector.TransferWrite):
            return loop
        rw.erase(access)
        rw.erase(op)
        return True

    # Unrolled. The rows of a row go straight into the outermost vector, or come straight out of it.

    def unroll_read(self, op: vector.TransferRead, rw: Rewriter) -> Value | bool | None:
        if not self.applies(op):
            return None
        user = op.next if op.out.use_count == 1 else None
        insert = user if isinstance(user, vector.Insert) and user.value_to_store is op.out else None
        whole = insert.dest if insert else rw(vector.Broadcast(op.padding, op.out.type))
        prefix = insert.position if insert else []

        def read(number: int, row: Value, whole: Value, b: Builder) -> Values:
            part = b(_read_row(op, _row_indices(b, op, row), _unrolled_mask(b, op, number)))
            if not rank_of(part.type):
                part = b(vector.Extract.at(part))
            return [b(vector.Insert.at(part, whole, *prefix, number))]

        for number in range(op.vector_type.shape[0]):
            row = rw(arith.index_constant(number))
            (whole,) = _if_accessible(rw, op, row, [whole.type], partial(read, number, row, whole), _keep([whole]))
        if insert is None:
            return whole
        rw.replace(insert, whole)
        rw.erase(op)
        return True

    def unroll_write(self, op: vector.TransferWrite, rw: Rewriter) -> Values | None:
        if not self.applies(op):
            return None
        whole, state = op.value_to_store, _initial_state(op)
        prefix: list[Index] = []
        if isinstance(extract := whole.op, vector.Extract):
            whole, prefix = extract.source, extract.position

        def write(number: int, row: Value, state: Values, b: Builder) -> Values:
            indices = _row_indices(b, op, row)
            part = b(vector.Extract.at(whole, *prefix, number))
            if not rank_of(part.type):
                part = b(vector.Broadcast(part, _row_type(op)))
            return b.insert(_write_row(op, part, state, indices, _unrolled_mask(b, op, number))).results

        for number in range(op.vector_type.shape[0]):
            row = rw(arith.index_constant(number))
            state = _if_accessible(rw, op, row, op.result_types, partial(write, number, row, state), _keep(state))
        return state

    def write_transposed(self, op: vector.TransferWrite, rw: Rewriter) -> Op | None:
        """A `vector<[4]x2xT>` has no LLVM type, so gather each of its rows from the vector that it transposes."""
        type, transpose = op.vector_type, op.value_to_store.op
        if type.scalable != (True, False) or not op.permutation_map.is_identity or not op.in_bounds[0] or op.masked_by:
            return None
        if not isinstance(transpose, vector.Transpose) or transpose.permutation != (1, 0):
            return None
        maker = op.mask and op.mask.op
        if op.results and not self.lower_tensors:
            return None
        if op.mask and not isinstance(maker, (vector.CreateMask, vector.ConstantMask)):
            return None

        def scaled(size: int) -> Value:
            vscale = rw(vector.VectorScale())
            return rw(arith.MulI(vscale, rw(arith.index_constant(size))))

        rows: Value | None = None
        width: Index | None = None
        if isinstance(maker, vector.ConstantMask):
            rows, width = scaled(maker.mask_dim_sizes[0]), maker.mask_dim_sizes[1]
        elif isinstance(maker, vector.CreateMask):
            rows, width = maker.sizes
        columns = [rw(vector.Extract.at(transpose.vector, number)) for number in range(type.shape[1])]
        bounds = rw(arith.index_constant(0)), rows or scaled(type.shape[0]), rw(arith.index_constant(1))
        mask = None if width is None else rw(vector.CreateMask([as_value(rw, width)], mask_like(_row_type(op))))

        def body(b: Builder, row: Value, state: Values) -> Values:
            indices = _row_indices(b, op, row)
            part = b(vector.FromElements([b(vector.Extract.at(each, row)) for each in columns], _row_type(op)))
            return b.insert(_write_row(op, part, state, indices, mask)).results

        return _loop(rw, bounds, _initial_state(op), body)


def _keep(values: Values) -> Branch:
    return lambda b: values


def _as_rows(b: Builder, buffer: Value) -> Value:
    """View a buffer of vectors as a buffer of their rows."""
    type = buffer.type
    assert isinstance(type, MemRefType)
    element = as_vector(type.element)
    row = vector_of(dims_of(element)[1:], element.element)
    return b(vector.TypeCast(buffer, MemRefType((*type.shape, element.shape[0]), row)))


def _unrolled_mask(b: Builder, op: vector.Transfer, number: int) -> Value | None:
    if op.mask and _has_mask_rows(op):
        return b(vector.Extract.at(op.mask, number))
    return op.mask if _outer_dim(op) is None else None


def _element_by_element(op: vector.Transfer, rw: Rewriter) -> Op | None:
    """A transfer of rank 1 whose elements are not side by side in memory."""
    base, type = op.base.type, op.vector_type
    if not isinstance(base, MemRefType) or type.rank != 1 or base.element is not type.element or op.masked_by:
        return None
    if is_minor_identity(op.permutation_map) and has_unit_inner_stride(base):
        return None
    bounds = _bounds(rw, type.shape[0], type.is_scalable)
    inits = [rw(vector.Broadcast(op.padding, type))] if isinstance(op, vector.TransferRead) else []

    def body(b: Builder, lane: Value, state: Values) -> Values:
        indices = _row_indices(b, op, lane)

        def access(b: Builder) -> Values:
            if state:
                return [b(vector.Insert.at(b(memref.Load(op.base, indices)), state[0], lane))]
            b.insert(memref.Store(b(vector.Extract.at(op.operands[0], lane)), op.base, indices))
            return ()

        return _if_accessible(b, op, lane, op.result_types, access, _keep(state))

    return _loop(rw, bounds, inits, body)


def transfer_patterns(target_rank: int, unroll: bool, lower_tensors: bool, lower_scalable: bool) -> Rules:
    patterns, peeler = Rules(), _Peeler(target_rank, lower_tensors)
    patterns.add(vector.TransferRead, read_in_mask_order)
    if unroll:
        patterns.add(vector.TransferRead, peeler.unroll_read)
        patterns.add(vector.TransferWrite, peeler.unroll_write)
    else:
        patterns.add(vector.Transfer, peeler.buffer)
        patterns.add(vector.Transfer, peeler.loop)
        patterns.add(vector.Transfer, peeler.unroll_padded)
    if lower_scalable:
        patterns.add(vector.TransferWrite, peeler.write_transposed)
    if target_rank == 1:
        patterns.add(vector.Transfer, _element_by_element)
    return patterns
