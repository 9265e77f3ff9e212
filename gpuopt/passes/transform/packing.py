"""The meanings of the ops that pad and pack the operands of structured ops."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects import linalg, scf, tensor, ub
from gpuopt.dialects.linalg.indexing import payload_type
from gpuopt.dialects.transform.ops import packing as ops
from gpuopt.ir import ArrayAttr, Attribute, CompileError, ComplexType, Op, StringAttr, Type, type_of
from gpuopt.parser import parse_attribute
from gpuopt.passes.linalg import decomposition, packing, pad_hoisting, padding
from gpuopt.passes.loops.nests import loops_around
from gpuopt.passes.transform.failures import failing_as
from gpuopt.passes.transform.meanings import Outcome, State, failure, meaning, meaning_for_each
from gpuopt.passes.transform.tiling import require_tileable


def _is_element(value: Attribute, type: Type) -> bool:
    if isinstance(type, ComplexType) and isinstance(value, ArrayAttr):
        return len(value.items) == 2 and all([_is_element(part, type.element) for part in value.items])
    return type_of(value) is type


def _padding_value(op: Op, given: Attribute, type: Type) -> Attribute:
    """A string holds a number without its type."""
    if isinstance(given, StringAttr):
        try:
            value = parse_attribute(given.value if ":" in given.value else f"{given.value} : {type}")
        except CompileError:
            value = given
        if not _is_element(value, type):
            raise op.error(f"expects a padding that parses to '{type}', got {given.text}")
        return value
    if given is not ub.POISON and not _is_element(given, type):
        raise op.error(f"expects a padding value of type '{type}', got {given.text}")
    return given


def _padding_values(op: ops.Pad | ops.PadTilingInterface, target: linalg.Structured) -> list[Attribute]:
    try:
        pairs = zip(op.padding_values, target.operand_types, strict=False)
        return [_padding_value(op, given, payload_type(type)) for given, type in pairs]
    except CompileError as error:
        raise error.note(target.loc, "when applied to this op") from None


@meaning_for_each(ops.Pad, linalg.Structured)
def pad(op: ops.Pad, target: linalg.Structured, state: State) -> Outcome:
    loops = op.padding_dimensions
    multiples = state.numbers(op, op.pad_to_multiple_of, op.static_pad_to_multiple_of) or [1] * len(loops)
    with failing_as(op, "failed to pad op", target, "target op"):
        return padding.pad_to_bounds(
            state.rw,
            target,
            dict(zip(loops, multiples, strict=True)),
            _padding_values(op, target),
            nofold=[number for number, flag in enumerate(op.nofold_flags) if flag],
            copy_back=op.copy_back_op,
            keep_dynamic=op.use_prescribed_tensor_shapes,
        )


@meaning_for_each(ops.PadTilingInterface, linalg.Structured)
def pad_loops(op: ops.PadTilingInterface, target: linalg.Structured, state: State) -> Outcome:
    sizes = state.sizes(op, op.padding_sizes, op.static_padding_sizes)
    require_tileable(op, target, sizes)
    with failing_as(op, "failed to pad op", target, "target op"):
        padded = padding.pad_loops(state.rw, target, sizes, _padding_values(op, target), op.pad_to_multiple_of)
        return padded.op, padded.pads


@meaning_for_each(ops.HoistPad, tensor.Pad)
def hoist_pad(op: ops.HoistPad, target: tensor.Pad, state: State) -> Outcome:
    return pad_hoisting.hoist_pad(state.rw, target, op.num_loops, op.transpose)


@meaning(ops.BuildPackingLoopNest)
def build_packing_loop_nest(op: ops.BuildPackingLoopNest, state: State) -> Outcome:
    target, loop = state.only_op(op, op.target, tensor.Pad), state.only_op(op, op.loop, scf.For)
    if not loop.contains(target):
        raise failure(op, "the pad is not in the loop", target, "the pad")
    count = sum(map(loop.contains, loops_around(target, scf.For)))
    packed = pad_hoisting.pack_ahead(state.rw, target, count, op.transpose)
    return packed.packed.op if packed.loops else packed.pad


@meaning_for_each(ops.Pack, linalg.Structured)
def pack(op: ops.Pack, target: linalg.Structured, state: State) -> Outcome:
    sizes, count = state.sizes(op, op.packed_sizes, op.static_packed_sizes), len(target.iterator_types)
    if len(sizes) != count:
        raise failure(op, f"requires number of packed sizes match the number of loops ({len(sizes)} vs {count})")
    require_tileable(op, target, sizes)
    return packing.pack(state.rw, target, sizes)


@meaning_for_each(ops.PackGreedily)
def pack_greedily(op: ops.PackGreedily, target: Op, state: State) -> Outcome:
    """An op that holds no matmul is passed on as it is."""
    if not isinstance(target, linalg.Structured):
        return None
    sizes = state.sizes(op, op.matmul_packed_sizes, op.static_matmul_packed_sizes)
    if not sizes or packing.matmul_loops(target) is None:
        return target
    require_tileable(op, target, sizes)
    multiples, places = op.matmul_padded_sizes_next_multiple_of, op.matmul_inner_dims_order
    return packing.pack_matmul(state.rw, target, sizes, multiples, places)


def _require_length(op: Op, key: str, order: Sequence[int], length: int) -> None:
    if order and len(order) != length:
        raise failure(op, f"invalid {key}: it needs {length} entries")


@meaning(ops.PackTranspose)
def pack_transpose(op: ops.PackTranspose, state: State) -> Outcome:
    if not state.ops(op.target):
        return None
    given, user = state.only_op(op, op.target, linalg.Relayout), state.only_op(op, op.linalg_op, linalg.Structured)
    unpack = given if isinstance(given, linalg.UnPack) else None
    if unpack and unpack.source.op is not user:
        raise failure(op, "not produced by the LinalgOp target")
    if not unpack and [use.op for use in given.result.uses] != [user]:
        raise failure(op, "not a single use by the LinalgOp target")
    packed = user.inits[unpack.source.index].op if unpack else given
    if not isinstance(packed, linalg.Pack) or packed.out.use_count != 1:
        raise failure(op, "could not find matching pack op")
    _require_length(op, "outer_perm", op.outer_perm, len(packed.outer_order))
    _require_length(op, "inner_perm", op.inner_perm, len(packed.tiles))
    return packing.transpose_pack(state.rw, user, packed, unpack, op.outer_perm, op.inner_perm)


@meaning_for_each(ops.LowerPack, linalg.Pack)
def lower_pack(op: ops.LowerPack, target: linalg.Pack, state: State) -> Outcome:
    return decomposition.lower_pack(state.rw, target, op.pad_like_with_insert_slice)


@meaning_for_each(ops.LowerUnPack, linalg.UnPack)
def lower_unpack(op: ops.LowerUnPack, target: linalg.UnPack, state: State) -> Outcome:
    return decomposition.lower_unpack(state.rw, target, op.unpad_like_with_extract_slice)
