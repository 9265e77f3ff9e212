"""The meanings of the ops that replace one structured op by another form of it."""

from __future__ import annotations

from gpuopt.dialects import linalg, memref, tensor
from gpuopt.dialects.linalg.indexing import payload_type
from gpuopt.dialects.transform.interfaces import listed_in
from gpuopt.dialects.transform.ops import structured, tiling
from gpuopt.ir import DYNAMIC, ISOLATED, MemRefType, Op
from gpuopt.passes.linalg import columns, convolutions, destinations, reordering, split_reductions, winograd
from gpuopt.passes.linalg.decomposition import decompose_softmax
from gpuopt.passes.linalg.forms import generalize
from gpuopt.passes.linalg.loops import lower_verbatim
from gpuopt.passes.linalg.specializing import specialize
from gpuopt.passes.linalg.tiling import tile_with_for
from gpuopt.passes.transform.failures import failing_as
from gpuopt.passes.transform.meanings import Outcome, State, failure, meaning_for_each


@meaning_for_each(structured.Generalize, linalg.Structured)
def to_generic(op: Op, target: linalg.Structured, state: State) -> Outcome:
    return target if isinstance(target, linalg.Generic) else generalize(state.rw, target)


@meaning_for_each(structured.Specialize, linalg.Structured)
def to_named(op: Op, target: linalg.Structured, state: State) -> Outcome:
    return specialize(state.rw, target) if isinstance(target, linalg.Generic) else target


@meaning_for_each(structured.Scalarize, linalg.Structured)
def scalarize(op: Op, target: linalg.Structured, state: State) -> Outcome:
    sizes = [1 if extent == DYNAMIC else 0 for extent in target.static_loop_ranges]
    return tile_with_for(state.rw, target, sizes).tile.op


@meaning_for_each(structured.Interchange, linalg.Generic)
def interchange(op: structured.Interchange, target: linalg.Generic, state: State) -> Outcome:
    order, count = op.iterator_interchange, len(target.iterator_types)
    if order and len(order) != count:
        lengths = f"({len(order)}) different from the number of loops in the target operation ({count})"
        raise failure(op, f'"iterator_interchange" has length {lengths}')
    if order:
        reordering.interchange(state.rw, target, order)
    return target


@meaning_for_each(structured.Replace)
def replace(op: structured.Replace, target: Op, state: State) -> Outcome:
    (model,) = listed_in(op.body)
    if target.operands:
        raise op.plain_error("expected target without operands")
    if target.regions and not target.traits & ISOLATED:
        raise op.plain_error("expected target that is isolated from above")
    if op.contains(target):
        return None
    if target.contains(op) or target.result_types != model.result_types:
        raise failure(
            op, "the target must lie outside the script, and have the result types of its replacement", target
        )
    copy = state.rw.clone(model)
    state.rw.replace(target, copy)
    return copy


@meaning_for_each(structured.ConvertToLoops, linalg.Structured)
def convert_to_loops(op: Op, target: linalg.Structured, state: State) -> Outcome:
    return lower_verbatim(state.rw, target)


@meaning_for_each(structured.Decompose, linalg.Structured)
def decompose(op: Op, target: linalg.Structured, state: State) -> Outcome:
    return convolutions.drop_unit_window(state.rw, target)


@meaning_for_each(structured.DecomposeInterface)
def decompose_interface(op: Op, target: Op, state: State) -> Outcome:
    if not isinstance(target, linalg.Softmax):
        raise failure(op, "payload is not a decomposable op", target)
    return decompose_softmax(state.rw, target).op


@meaning_for_each(structured.RewriteInDestinationPassingStyle)
def give_destination(op: Op, target: Op, state: State) -> Outcome:
    return destinations.give_destination(state.rw, target)


@meaning_for_each(structured.EliminateEmptyTensors)
def eliminate_empty_tensors(op: Op, target: Op, state: State) -> None:
    for each in target.find(linalg.Structured):
        destinations.compute_inputs_in_inits(state.rw, each)


@meaning_for_each(structured.FlattenElementwise, linalg.Structured)
def flatten_elementwise(op: Op, target: linalg.Structured, state: State) -> Outcome:
    if not reordering.is_elementwise(target):
        raise failure(target, "only elementwise flattening is supported")
    with failing_as(target, "attempted to flatten, but failed"):
        return reordering.flatten(state.rw, target) if len(target.iterator_types) > 1 else target


@meaning_for_each(structured.LinalgCopyToMemref)
def copy_to_memref(op: Op, target: Op, state: State) -> Outcome:
    if not isinstance(target, linalg.Copy):
        raise failure(op, "only linalg.copy target ops are supported", target, "target op")
    source = target.inputs[0]
    is_scalar = payload_type(source.type) is source.type
    if is_scalar and not target.results:
        raise failure(op, "cannot transform a linalg.copy which input has no shape", target, "target op")
    if not all([isinstance(type, MemRefType) for type in target.operand_types]):
        raise failure(op, "cannot transform a linalg.copy on tensors into a memref.copy", target, "target op")
    if len(set(map(payload_type, target.operand_types))) > 1:
        elements = "with different source and destination element types "
        raise failure(op, f"cannot transform a linalg.copy {elements}", target, "target op")
    copy = memref.Copy(source, target.inits[0])
    state.rw.replace(target, copy)
    return copy


@meaning_for_each(structured.InsertSliceToCopy)
def insert_slice_to_copy(op: Op, target: Op, state: State) -> Outcome:
    if not isinstance(target, tensor.Insertion):
        raise failure(op, "only InsertSliceOp and ParallelInsertSliceOp ops are supported", target, "target op")
    return destinations.copy_before_insertion(state.rw, target)


@meaning_for_each(structured.TransposeConv2D, linalg.Structured)
def transpose_conv2d(op: Op, target: linalg.Structured, state: State) -> Outcome:
    return convolutions.transpose_filter(state.rw, target)


@meaning_for_each(structured.TransposeMatmul, linalg.Structured)
def transpose_matmul(op: structured.TransposeMatmul, target: linalg.Structured, state: State) -> Outcome:
    return convolutions.transpose_factor(state.rw, target, ("lhs", "rhs").index(op.input_to_transpose))


@meaning_for_each(structured.ConvertConv2DToImg2Col, linalg.Structured)
def image_to_columns(op: Op, target: linalg.Structured, state: State) -> Outcome:
    return columns.image_to_columns(state.rw, target)


@meaning_for_each(structured.WinogradConv2D, linalg.Structured)
def winograd_conv2d(op: structured.WinogradConv2D, target: linalg.Structured, state: State) -> Outcome:
    if not isinstance(target, linalg.Convolution) or target.name != "linalg.conv_2d_nhwc_fhwc":
        raise failure(op, "this operation is not supported to convert to Winograd Conv2D")
    with failing_as(op, "apply Winograd Conv2D failed"):
        return winograd.winograd_convolution(state.rw, target, op.fmr)


@meaning_for_each(structured.DecomposeWinogradOp, linalg.Winograd)
def decompose_winograd(op: Op, target: linalg.Winograd, state: State) -> Outcome:
    with failing_as(op, "decompose Winograd operations failed"):
        return winograd.decompose_winograd(state.rw, target)


@meaning_for_each(tiling.SplitReduction, linalg.Structured)
def split_reduction(op: tiling.SplitReduction, target: linalg.Structured, state: State) -> Outcome:
    factor, place = op.split_factor, op.insert_split_dimension
    if op.use_scaling_algorithm:
        return split_reductions.split_by_scaling(state.rw, target, factor, place, op.use_alloc)
    return split_reductions.split_by_reshaping(state.rw, target, factor, place, op.inner_parallel, op.use_alloc)
