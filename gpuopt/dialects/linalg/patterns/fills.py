"""The patterns by which what is done to a filled tensor becomes a fill itself."""

from __future__ import annotations

from gpuopt.dialects import linalg, tensor
from gpuopt.dialects.affine.compose import apply
from gpuopt.dialects.linalg.building import filled, insert_whole
from gpuopt.dialects.linalg.indexing import operand_shape
from gpuopt.dialects.tensor.casts import cast_to
from gpuopt.dialects.tensor.sizes import dynamic_sizes_of
from gpuopt.interfaces.reshapes import Regrouping
from gpuopt.interfaces.shapes import result_sizes
from gpuopt.interfaces.views import Index, known, mixed
from gpuopt.ir import DYNAMIC, AffineSymbol, Op, Rewriter, Rules, Value, element_of

patterns = Rules()


def fill_of(value: Value) -> linalg.Fill | None:
    return value.op if isinstance(value.op, linalg.Fill) else None


def _are_equal(first: Value, second: Value) -> bool:
    return first is second or (first.const_attr is not None and first.const_attr is second.const_attr)


@patterns.on(tensor.Concat)
def concat_of_fills(op: tensor.Concat, rw: Rewriter) -> Value | None:
    fills = [fill for fill in map(fill_of, op.inputs) if fill]
    if len(fills) != len(op.operands) or not all([_are_equal(fill.value, fills[0].value) for fill in fills]):
        return None
    init = rw(tensor.Concat.of(op.dim, [fill.inits[0] for fill in fills]))
    return cast_to(rw, filled(rw, fills[0].value, init), op.out.type)


@patterns.on(linalg.Copy)
def copy_of_fill(op: linalg.Copy, rw: Rewriter) -> Op | Value | None:
    source, init = op.operands
    if (fill := fill_of(source)) and fill.value.type is element_of(init.type):
        return filled(rw, fill.value, init)
    if fill := fill_of(init):
        cast = op.get_attr("cast") if op.cast == "cast_unsigned" else None
        return insert_whole(rw, linalg.Copy.build([source], fill.inits, {"cast": cast}))
    return None


@patterns.on(tensor.Extract)
def element_of_fill(op: tensor.Extract, rw: Rewriter) -> Value | None:
    fill = fill_of(op.tensor)
    return fill.value if fill else None


@patterns.on(linalg.Pack)
def pack_of_fill(op: linalg.Pack, rw: Rewriter) -> Value | None:
    fill, padding = fill_of(op.source), op.padding_value
    if fill is None or (padding is not None and not _are_equal(padding, fill.value)) or op.dest.use_count != 1:
        return None
    return filled(rw, fill.value, op.dest)


@patterns.on(tensor.Pad)
def pad_of_fill(op: tensor.Pad, rw: Rewriter) -> Value | None:
    fill = fill_of(op.source)
    if fill is None or op.constant_padding is not fill.value:
        return None
    init = rw(tensor.Empty.of(result_sizes(rw, op.out) or (), fill.value.type))
    return cast_to(rw, filled(rw, fill.value, init), op.out.type)


@patterns.on(tensor.CollapseShape, tensor.ExpandShape)
def reshape_of_fill(op: Regrouping, rw: Rewriter) -> Value | None:
    fill = fill_of(op.src)
    if fill is None:
        return None
    properties = {name: attr for name, attr in op.attrs.items if name in op.declaration.property_names}
    return filled(rw, fill.value, rw(op.create([*fill.inits, *op.operands[1:]], op.result_types, properties)))


def _are_apart(first: tensor.InsertSlice, second: tensor.InsertSlice) -> bool:
    """Whether in some dimension one box is known to end before the other begins."""
    boxes = [zip(op.static_offsets, op.static_sizes, op.static_strides, strict=True) for op in (first, second)]
    for ours, theirs in zip(*boxes, strict=True):
        if DYNAMIC not in (*ours, *theirs):
            our_ends, their_ends = [(start, start + (size - 1) * step) for start, size, step in (ours, theirs)]
            if max(our_ends) < min(their_ends) or max(their_ends) < min(our_ends):
                return True
    return False


@patterns.on(tensor.InsertSlice)
def insert_without_padding(op: tensor.InsertSlice, rw: Rewriter) -> Op | None:
    """The padding need not be written where a fill has put the same value."""
    pad, dest = op.source.op, op.dest
    if not isinstance(pad, tensor.Pad) or op.dropped_dims:
        return None
    while isinstance(earlier := dest.op, tensor.InsertSlice) and not earlier.dropped_dims and _are_apart(earlier, op):
        dest = earlier.dest
    fill = fill_of(dest)
    if fill is None or pad.constant_padding is not fill.value:
        return None

    def shifted(low: Index, offset: Index, stride: Index) -> Index:
        if known(stride) == 1:
            return apply(rw, AffineSymbol(0) + AffineSymbol(1), symbols=[low, offset])
        return apply(rw, AffineSymbol(0) * AffineSymbol(2) + AffineSymbol(1), symbols=[low, offset, stride])

    offsets = list(map(shifted, pad.mixed_low, op.mixed_offsets, op.mixed_strides))
    sizes = mixed(dynamic_sizes_of(rw, pad.source), operand_shape(pad.source.type))
    return tensor.InsertSlice.of(pad.source, op.dest, offsets, sizes, op.mixed_strides)


@patterns.on(linalg.Transpose)
def transpose_of_fill(op: linalg.Transpose, rw: Rewriter) -> Value | None:
    fill = fill_of(op.input)
    return filled(rw, fill.value, op.init) if fill else None
