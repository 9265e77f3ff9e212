"""The ops that give a structured op another form: generic, named, promoted, vectorized, or in loops."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects.transform.attributes import MAPPING
from gpuopt.dialects.transform.interfaces import (
    HOLDS_A_LIST,
    InPlace,
    Replacing,
    Structured,
    Transform,
    listed_in,
    verify_list,
    verify_permutation,
)
from gpuopt.dialects.transform.syntax import SCALABLE_LIST, SIGNATURE, TO_RESULT
from gpuopt.dialects.transform.types import OPS, SIZES, VALUES, AnyOpType, AnyValueType
from gpuopt.ir import ISOLATED, Attribute, Enum, Region, Result, Value, i32, operand, operands, prop, region, result
from gpuopt.ir.properties import ANY_ATTR, BOOL_ARRAY, BOOL_LIST, FLAG, I64, I64_ARRAY, I64_LIST, STRING

_TYPES = f"`:` {TO_RESULT}(type($target), type($transformed))"


class Rewriting(Replacing):
    """Replaces each structured op by one other."""

    must_track = True


class Generalize(Rewriting, name="transform.structured.generalize"):
    """Makes a `linalg.generic` of a named op."""

    syntax = f"$target attr-dict {_TYPES}"


class Specialize(Rewriting, name="transform.structured.specialize"):
    """Makes a named op of a `linalg.generic`."""

    syntax = f"$target attr-dict {_TYPES}"


class Scalarize(Rewriting, name="transform.structured.scalarize"):
    """Tiles each loop of unknown length by 1."""

    syntax = f"$target attr-dict {_TYPES}"


class Interchange(Rewriting, name="transform.structured.interchange"):
    """Reorders the loops of a `linalg.generic`."""

    iterator_interchange: tuple[int, ...] = prop(
        I64_ARRAY.where("whose value is non-negative", lambda order: min(order, default=0) >= 0),
        optional=True,
        default=(),
    )
    syntax = f"$target (`iterator_interchange` `=` $iterator_interchange^)? attr-dict {_TYPES}"

    def verify(self) -> None:
        verify_permutation(self, "iterator_interchange", self.iterator_interchange)


class Replace(Rewriting, name="transform.structured.replace", traits=ISOLATED | HOLDS_A_LIST):
    """Replaces each target by a copy of the op in its region."""

    body: Region = region(1, 1, "bodyRegion")
    syntax = f"$target attr-dict-with-keyword regions {_TYPES}"

    def verify(self) -> None:
        ops = listed_in(self.body)
        if len(ops) != 1:
            raise self.error("expected one operation in block")
        if ops[0].operands:
            raise ops[0].error("expected replacement without operands")
        if ops[0].regions and not ops[0].traits & ISOLATED:
            raise ops[0].error("expect op that is isolated from above")


class ConvertToLoops(Rewriting, name="transform.structured.convert_to_loops"):
    """Makes `scf.for` loops of an op on buffers, and gives them all."""


class Decompose(Rewriting, name="transform.structured.decompose"):
    """Drops a dimension of size 1 from a convolution or a pooling."""


class DecomposeInterface(Rewriting, name="transform.structured.decompose_interface"):
    """Makes simpler ops of an aggregate, such as a softmax."""


class RewriteInDestinationPassingStyle(Rewriting, name="transform.structured.rewrite_in_destination_passing_style"):
    """Makes an op that creates a tensor write into an empty one."""


class FlattenElementwise(Rewriting, name="transform.structured.flatten_elementwise"):
    """Collapses all the loops of an elementwise op into one."""


class LinalgCopyToMemref(Replacing, name="transform.structured.linalg_copy_to_memref"):
    """Makes a `memref.copy` of a `linalg.copy`."""


class InsertSliceToCopy(Replacing, name="transform.structured.insert_slice_to_copy"):
    """Makes the copy that an insertion implies a `linalg.copy`."""


class TransposeConv2D(Rewriting, name="transform.structured.transpose_conv2d"):
    """Transposes a convolution's filter from FHWC to HWCF."""


class TransposeMatmul(Rewriting, name="transform.structured.transpose_matmul"):
    """Makes a matmul take one of its inputs transposed."""

    input_to_transpose: str = prop(
        Enum("lhs rhs", type=i32, title="inputToTranspose"), "inputToTranspose", default="lhs"
    )
    syntax = f"$target (`<` $input_to_transpose^ `>`)? {SIGNATURE}"


class ConvertConv2DToImg2Col(Structured, name="transform.structured.convert_conv2d_to_img2col"):
    """Makes of a convolution a gather of patches, and a contraction."""

    img2col_tensor: Result = result(OPS)
    transformed: Result = result(OPS)


class WinogradConv2D(Rewriting, name="transform.structured.winograd_conv2d"):
    """Computes a convolution by Winograd's minimal filtering."""

    fmr: str = prop(Enum("F_2_3 F_4_3 F_2_5", type=i32, title="fmr"))


class DecomposeWinogradOp(Rewriting, name="transform.structured.decompose_winograd_op"):
    """Makes loops of matmuls of one of Winograd's transforms."""


class EliminateEmptyTensors(InPlace, name="transform.structured.eliminate_empty_tensors"):
    """Computes an input of a structured op in its unused init, and not in an empty tensor."""

    must_track = False


class BufferizeToAllocation(InPlace, name="transform.structured.bufferize_to_allocation"):
    """Gives the result of an op a buffer of its own."""

    allocated_buffer: Result = result(AnyValueType())
    new_ops: Result = result(AnyOpType())
    memory_space: Attribute | None = prop(ANY_ATTR, optional=True)
    memcpy_op: str = prop(STRING, default="bufferization.materialize_in_destination")
    alloc_op: str = prop(STRING, default="memref.alloc")
    bufferize_destination_only: bool = prop(FLAG)
    emit_dealloc: bool = prop(FLAG)

    def consumed(self) -> Sequence[int]:
        return () if self.bufferize_destination_only else (0,)

    def verify(self) -> None:
        if self.memcpy_op not in ("bufferization.materialize_in_destination", "memref.copy", "linalg.copy"):
            raise self.error("unsupported memcpy op")
        if self.alloc_op not in ("memref.alloc", "memref.alloca"):
            raise self.error("unsupported alloc op")


class PromoteTensor(Transform, name="transform.structured.promote_tensor"):
    """Moves a tensor to a new allocation, in some memory space."""

    tensor: Value = operand(VALUES)
    promoted: Result = result(like="tensor")
    memory_space: Attribute | None = prop(ANY_ATTR, optional=True)
    syntax = "(`to` $memory_space^)? $tensor attr-dict `:` type($tensor)"


class Promote(Rewriting, name="transform.structured.promote"):
    """Copies the subviews that an op works on to buffers of their own."""

    operands_to_promote: tuple[int, ...] = prop(I64_LIST, default=())
    use_full_tile_buffers: tuple[bool, ...] = prop(BOOL_LIST, default=())
    use_full_tiles_by_default: bool = prop(FLAG)
    use_original_subview_size: bool = prop(FLAG)
    use_alloca: bool = prop(FLAG)
    memory_space: Attribute | None = prop(ANY_ATTR, optional=True)
    mapping: Sequence[Attribute] | None = prop(MAPPING, optional=True)
    alignment: int | None = prop(I64, optional=True)
    syntax = f"$target attr-dict {_TYPES}"


class Vectorize(Structured, name="transform.structured.vectorize"):
    """Makes vector ops of an op, masked if the vectors are larger than its loops."""

    vector_sizes: Sequence[Value] = operands(SIZES)
    static_vector_sizes: tuple[int, ...] = prop(I64_ARRAY, optional=True, default=())
    scalable_sizes: tuple[int, ...] = prop(BOOL_ARRAY, optional=True, default=())
    vectorize_nd_extract: bool = prop(FLAG)
    assume_dynamic_dims_match_vec_sizes: bool = prop(FLAG)
    create_named_contraction: bool = prop(FLAG)
    syntax = f"""$target oilist(`vector_sizes` {SCALABLE_LIST}($vector_sizes, $static_vector_sizes, $scalable_sizes))
        attr-dict `:` type($target) (`,` type($vector_sizes)^)?"""

    def verify(self) -> None:
        count, flags = len(self.static_vector_sizes), len(self.scalable_sizes)
        verify_list(self, "size", self.vector_sizes, self.static_vector_sizes)
        if count != flags:
            raise self.error(f"expected same number of vector sizes ({count}) and scalable sizes ({flags})")


class VectorizeChildren(Rewriting, name="transform.structured.vectorize_children_and_apply_patterns"):
    """Vectorizes every op of static shape in the target, and cleans up."""

    fold_type_extensions_into_contract: bool = prop(FLAG)
    vectorize_padding: bool = prop(FLAG)
    vectorize_nd_extract: bool = prop(FLAG)
    flatten_1d_depthwise_conv: bool = prop(FLAG)
    disable_multi_reduction_to_contract_patterns: bool = prop(FLAG)
    disable_transfer_permutation_map_lowering_patterns: bool = prop(FLAG)


class HoistRedundantVectorTransfers(Rewriting, name="transform.structured.hoist_redundant_vector_transfers"):
    """Lets loops carry a vector that each iteration reads from a buffer and writes back."""

    verify_non_zero_trip: bool = prop(FLAG)


class HoistRedundantVectorBroadcasts(Rewriting, name="transform.structured.hoist_redundant_vector_broadcasts"):
    """Lets loops carry what each iteration extracts from a vector and broadcasts back."""
