"""Rules that write as structured ops and slices what would otherwise keep data on the host, or not be bufferized."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import reduce

from gpuopt.dialects import arith, linalg, scf, tensor
from gpuopt.dialects.arith.ops.arithmetic import as_value
from gpuopt.dialects.linalg.building import filled, generic_of
from gpuopt.dialects.linalg.indexing import identity
from gpuopt.dialects.tensor import ranked
from gpuopt.dialects.tensor.casts import cast_to
from gpuopt.dialects.tensor.ops.generators import generated_element
from gpuopt.dialects.tensor.sizes import empty_like, size_of, sizes_of, sum_of
from gpuopt.interfaces.views import Index
from gpuopt.ir import DYNAMIC, Builder, DenseAttr, Rewriter, Rules, TensorType, Value, hint, index
from gpuopt.passes.linalg.decomposition import decomposition
from gpuopt.passes.linalg_to_gpu import winograd
from gpuopt.passes.tensor.decomposition import concat_patterns
from gpuopt.passes.tensor.to_linalg import pad_patterns

_own = Rules()


def _generated(
    rw: Rewriter, sizes: Sequence[Index], type: TensorType, element: Callable[[Builder, list[Value]], Value]
) -> Value:
    """A tensor whose elements are made from their indices."""

    def compute(b: Builder, old: Value) -> Value:
        return element(b, [b(linalg.Index(loop)) for loop in range(type.rank)])

    room = rw(tensor.Empty.of(sizes, type.element))
    return cast_to(rw, generic_of(rw, [room], [identity(type.rank)], compute).result, type)


def _as_index(b: Builder, number: Value) -> Value:
    return number if number.type is index else b(arith.IndexCast(number, index))


@_own.on(tensor.Generate)
def generate_by_generic(op: tensor.Generate, rw: Rewriter) -> Value:
    """So that it can be fused."""
    return _generated(rw, op.mixed_sizes, ranked(op.out), lambda b, indices: generated_element(b, op.body, indices))


@_own.on(tensor.Pad)
def pad_by_generic(op: tensor.Pad, rw: Rewriter) -> Value | None:
    """A body that looks at its indices may be wrong for those of the source, so it must not run there."""

    def element(b: Builder, indices: list[Value]) -> Value:
        inner = [b(arith.SubI(index, as_value(b, low))) for index, low in zip(indices, op.mixed_low, strict=True)]
        fits = [b(arith.CmpI("ult", index, as_value(b, size))) for index, size in zip(inner, sizes, strict=True)]
        is_inside = reduce(lambda first, second: b(arith.AndI(first, second)), fits)
        choice = b.insert(scf.If.build(is_inside, [type.element], with_else=True))
        with b.excursion():
            b.move_to_end(choice.then_region.entry).insert(scf.Yield([b(tensor.Extract(op.source, inner))]))
            b.move_to_end(choice.else_region.entry).insert(scf.Yield([generated_element(b, op.region, indices)]))
        return choice.result

    type = ranked(op.out)
    if op.constant_padding is not None or not type.rank:
        return None
    sizes = sizes_of(rw, op.source)
    padded = [sum_of(rw, parts) for parts in zip(op.mixed_low, sizes, op.mixed_high, strict=True)]
    return _generated(rw, padded, type, element)


@_own.on(tensor.Splat)
def splat_by_fill(op: tensor.Splat, rw: Rewriter) -> Value:
    return filled(rw, op.input, rw(tensor.Empty(op.dynamic_sizes, op.out.type)))


@_own.on(linalg.Structured)
def constant_init_by_fill(op: linalg.Structured, rw: Rewriter) -> bool:
    """It would be a global that is copied to the device, and then again."""
    for number in op.init_span():
        init = op.operands[number]
        if isinstance(constant := init.const_attr, DenseAttr) and constant.is_splat and constant.type.size:
            scalar = rw.fold(tensor.Extract(init, [as_value(rw, 0)] * constant.type.rank))
            op.set_operand(number, filled(rw, scalar, empty_like(rw, init)))
            rw.changed(op)
            return True
    return False


@_own.on(tensor.Reshape)
def reshape_by_regrouping(op: tensor.Reshape, rw: Rewriter) -> Value | None:
    """The shape is then no buffer."""
    source, type = op.source, op.out.type
    if not (isinstance(source.type, TensorType) and isinstance(type, TensorType) and source.type.rank and type.rank):
        return None
    sizes = [
        _as_index(rw, rw.fold(tensor.Extract(op.shape, [as_value(rw, axis)]))) if size == DYNAMIC else size
        for axis, size in enumerate(type.shape)
    ]
    if source.type.rank > 1:
        source = rw(tensor.CollapseShape.of(source, [list(range(source.type.rank))]))
    flat = cast_to(rw, source, type.replace(shape=(type.size if type.is_static else DYNAMIC,)))
    return flat if type.rank == 1 else rw(tensor.ExpandShape.of(flat, [list(range(type.rank))], sizes, type))


def _kept_axes(whole: Value, coordinates: Value, axes: Sequence[int], slices: Value) -> list[int]:
    """Those of the whole tensor that the tensor of slices has after the dimensions of the coordinates."""
    rank = ranked(whole).rank
    keeps_all = ranked(slices).rank == ranked(coordinates).rank - 1 + rank
    return [axis for axis in range(rank) if keeps_all or axis not in axes]


def _place(
    b: Builder, coordinates: Value, axes: Sequence[int], kept: Sequence[int], point: Sequence[Value]
) -> list[Value]:
    """In the whole tensor, of an element of the slices."""
    count = ranked(coordinates).rank - 1
    indices = dict(zip(kept, point[count:], strict=True))
    for number, axis in enumerate(axes):
        indices[axis] = _as_index(b, b(tensor.Extract(coordinates, [*point[:count], as_value(b, number)])))
    return [indices[axis] for axis in sorted(indices)]


@_own.on(tensor.Gather)
def gather_by_generic(op: tensor.Gather, rw: Rewriter) -> Value:
    axes, kept = op.gather_dims, _kept_axes(op.source, op.indices, op.gather_dims, op.out)
    sizes = sizes_of(rw, op.indices)[:-1] + [1 if axis in axes else size_of(rw, op.source, axis) for axis in kept]

    def element(b: Builder, point: list[Value]) -> Value:
        return b(tensor.Extract(op.source, _place(b, op.indices, axes, kept, point)))

    return _generated(rw, sizes, ranked(op.out), element)


@_own.on(tensor.Scatter)
def scatter_by_loops(op: tensor.Scatter, rw: Rewriter) -> Value:
    def scattered(dest: Value, point: list[Value]) -> Value:
        if len(point) == len(sizes):
            place = _place(rw, op.indices, op.scatter_dims, kept, point)
            return rw(tensor.Insert(rw(tensor.Extract(op.source, point)), dest, place))
        loop = rw.insert(scf.For.build(zero, sizes[len(point)], one, [dest], rw.loc))
        with rw.excursion():
            rw.move_to_end(loop.body)
            rw.insert(scf.Yield([scattered(loop.iter_args[0], [*point, loop.induction_var])]))
        return loop.result

    hint(op.loc, "'tensor.scatter' stays on the host, as no structured op can choose where it writes")
    zero, one, *sizes = [as_value(rw, size) for size in (0, 1, *sizes_of(rw, op.source))]
    kept = _kept_axes(op.dest, op.indices, op.scatter_dims, op.source)
    return scattered(op.dest, [])


@_own.on(tensor.Bitcast)
def bitcast_by_arith(op: tensor.Bitcast, rw: Rewriter) -> Value | None:
    source, target = op.source.type, op.out.type
    if not (isinstance(source, TensorType) and isinstance(target, TensorType)):
        return None
    if getattr(source.element, "sign", "") or getattr(target.element, "sign", ""):
        return None
    return cast_to(rw, rw(arith.Bitcast(op.source, source.replace(element=target.element))), target)


rules = _own + winograd.rules + decomposition + concat_patterns + pad_patterns
