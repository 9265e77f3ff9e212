"""The ops that pad and pack the operands of structured ops."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects.transform.interfaces import (
    Replacing,
    Structured,
    Transform,
    is_permutation,
    verify_list,
    verify_permutation,
)
from gpuopt.dialects.transform.syntax import SIGNATURE
from gpuopt.dialects.transform.types import OPS, SIZES, ops_named
from gpuopt.interfaces.views import INDEX_LIST
from gpuopt.ir import Attribute, Op, Result, Value, operand, operands, prop, result
from gpuopt.ir.properties import ARRAY, BOOL, FLAG, I64, I64_ARRAY, I64_LIST, STRING, ArrayOf

_THREE = I64_ARRAY.where("with exactly 3 elements", lambda numbers: len(numbers) == 3)
_NONE_OR_THREE = I64_ARRAY.where("with 0 or 3 elements", lambda numbers: len(numbers) in (0, 3))


def _verify_valid_permutation(op: Op, key: str, order: Sequence[int]) -> None:
    if not is_permutation(order):
        raise op.error(f'"{key}" is not a valid permutation')


class Pad(Structured, name="transform.structured.pad"):
    """Pads the operands of an op to static sizes, and takes a slice of its results."""

    pad_to_multiple_of: Sequence[Value] = operands(SIZES)
    padded: Result = result(OPS)
    pad: Result = result(OPS)
    copy: Result = result(OPS)
    padding_values: Sequence[Attribute] = prop(ARRAY, default=())
    padding_dimensions: tuple[int, ...] = prop(I64_LIST, default=())
    static_pad_to_multiple_of: tuple[int, ...] = prop(I64_ARRAY, optional=True, default=())
    nofold_flags: tuple[int, ...] = prop(I64_LIST, default=())
    transpose_paddings: Sequence[tuple[int, ...]] = prop(ArrayOf(I64_LIST, "array of arrays of i64"), default=())
    copy_back_op: str = prop(STRING, default="bufferization.materialize_in_destination")
    use_prescribed_tensor_shapes: bool = prop(FLAG)
    syntax = f"""$target (`pad_to_multiple_of` {INDEX_LIST}($pad_to_multiple_of, $static_pad_to_multiple_of)^)?
        (`use_prescribed_tensor_shapes` $use_prescribed_tensor_shapes^)? {SIGNATURE}"""

    def verify(self) -> None:
        multiples = self.static_pad_to_multiple_of
        verify_list(self, "multiple", self.pad_to_multiple_of, multiples)
        if not set(self.nofold_flags) <= {0, 1}:
            raise self.error(f"expects nofold_flags to contain booleans (0/1), found {list(self.nofold_flags)}")
        if min(self.padding_dimensions, default=0) < 0:
            found = list(self.padding_dimensions)
            raise self.error(f"expects padding_dimensions to contain positive integers, found {found}")
        if multiples and len(multiples) != len(self.padding_dimensions):
            raise self.error("expects as many multiples as padding_dimensions")
        for order in self.transpose_paddings:
            if not is_permutation(order):
                raise self.error(f"expects transpose_paddings to be a permutation, found {list(order)}")
        if self.copy_back_op not in ("bufferization.materialize_in_destination", "linalg.copy", "none"):
            raise self.error("invalid copy_back_op")


class PadTilingInterface(Structured, name="transform.structured.pad_tiling_interface"):
    """Pads the loops of an op to these sizes, or to multiples of them."""

    padding_sizes: Sequence[Value] = operands(SIZES)
    padded: Result = result(OPS)
    pad: Result = result(OPS)
    padding_values: Sequence[Attribute] = prop(ARRAY, default=())
    static_padding_sizes: tuple[int, ...] = prop(I64_ARRAY, optional=True, default=())
    pad_to_multiple_of: bool = prop(FLAG)
    syntax = f"""$target `to` (`padding_sizes` {INDEX_LIST}($padding_sizes, $static_padding_sizes)^)?
        (`pad_to_multiple_of` $pad_to_multiple_of^)? {SIGNATURE}"""

    def verify(self) -> None:
        verify_list(self, "size", self.padding_sizes, self.static_padding_sizes)


class HoistPad(Replacing, name="transform.structured.hoist_pad"):
    """Pads all the tiles ahead of some loops, into one packed tensor."""

    num_loops: int = prop(I64)
    transpose: tuple[int, ...] = prop(I64_ARRAY, default=())
    syntax = f"$target `by` $num_loops `loops` (`,` `transpose` `by` $transpose^)? {SIGNATURE}"

    def verify(self) -> None:
        verify_permutation(self, "transpose", self.transpose)


class BuildPackingLoopNest(Transform, name="transform.structured.hoist_pad.build_packing_loop_nest"):
    """Builds the loops with which a pad would be hoisted, and leaves the pad."""

    target: Value = operand(OPS)
    loop: Value = operand(OPS)
    packing_loop: Result = result(OPS)
    transpose: tuple[int, ...] = prop(I64_ARRAY, default=())
    must_track = True
    syntax = f"$target `above` $loop (`,` `transpose` `by` $transpose^)? {SIGNATURE}"

    def verify(self) -> None:
        verify_permutation(self, "transpose", self.transpose)


class Pack(Structured, name="transform.structured.pack"):
    """Gives an op inner loops of these sizes, over operands that are packed to match."""

    packed_sizes: Sequence[Value] = operands(OPS)
    packed_op: Result = result(OPS)
    static_packed_sizes: tuple[int, ...] = prop(I64_ARRAY, default=())
    syntax = f"$target `packed_sizes` `=` {INDEX_LIST}($packed_sizes, $static_packed_sizes) {SIGNATURE}"

    def verify(self) -> None:
        verify_list(self, "size", self.packed_sizes, self.static_packed_sizes)


class PackGreedily(Structured, name="transform.structured.pack_greedily"):
    """Finds a matmul among an op's loops, and packs its three."""

    matmul_packed_sizes: Sequence[Value] = operands(OPS)
    packed_op: Result = result(OPS)
    static_matmul_packed_sizes: tuple[int, ...] = prop(_THREE, default=())
    matmul_padded_sizes_next_multiple_of: tuple[int, ...] = prop(_NONE_OR_THREE, default=())
    matmul_inner_dims_order: tuple[int, ...] = prop(_THREE, default=())
    syntax = f"""$target (`matmul_packed_sizes` `=`
        {INDEX_LIST}($matmul_packed_sizes, $static_matmul_packed_sizes)^
        (`matmul_padded_sizes_next_multiple_of` `=` $matmul_padded_sizes_next_multiple_of^)?
        `matmul_inner_dims_order` `=` $matmul_inner_dims_order)? {SIGNATURE}"""

    def verify(self) -> None:
        sizes = self.static_matmul_packed_sizes
        verify_list(self, "size", self.matmul_packed_sizes, sizes)
        _verify_valid_permutation(self, "matmul_inner_dims_order", self.matmul_inner_dims_order)
        for size, multiple in zip(sizes, self.matmul_padded_sizes_next_multiple_of, strict=False):
            if multiple and size:
                both = "the packed_size and the padded_sizes_next_multiple_of"
                raise self.error(f"at most one of {both} can be nonzero for the matmul strategy")


class PackTranspose(Structured, name="transform.structured.pack_transpose"):
    """Reorders the dimensions of a pack or an unpack, and the op that works on it to match."""

    linalg_op: Value = operand(OPS)
    packed_op: Result = result(OPS)
    pack_op: Result = result(OPS)
    un_pack_op: Result = result(OPS)
    outer_perm: tuple[int, ...] = prop(I64_ARRAY, optional=True, default=())
    inner_perm: tuple[int, ...] = prop(I64_ARRAY, optional=True, default=())
    consumes = ("target", "linalg_op")
    syntax = f"""$target `with_compute_op` `(` $linalg_op `)` (`outer_perm` `=` $outer_perm^)?
        (`inner_perm` `=` $inner_perm^)? {SIGNATURE}"""

    def verify(self) -> None:
        _verify_valid_permutation(self, "inner_perm", self.inner_perm)
        _verify_valid_permutation(self, "outer_perm", self.outer_perm)
        if not self.inner_perm and not self.outer_perm:
            raise self.error(' at least one of "inner_perm" or "outer_perm" must be specified')


class LowerPack(Structured, name="transform.structured.lower_pack"):
    """Makes a pad, a reshape and a transpose of a pack."""

    target: Value = operand(ops_named("linalg.pack"))
    pad_op: Result = result(ops_named("tensor.pad"))
    expand_shape_op: Result = result(ops_named("tensor.expand_shape"))
    transpose_op: Result = result(ops_named("linalg.transpose"))
    pad_like_with_insert_slice: bool = prop(BOOL, "lowerPadLikeWithInsertSlice", default=True)


class LowerUnPack(Structured, name="transform.structured.lower_unpack"):
    """Makes a transpose, a reshape and a slice of an unpack."""

    target: Value = operand(ops_named("linalg.unpack"))
    empty_op: Result = result(ops_named("tensor.empty"))
    transpose_op: Result = result(ops_named("linalg.transpose"))
    collapse_shape_op: Result = result(ops_named("tensor.collapse_shape"))
    extract_slice_op: Result = result(ops_named("tensor.extract_slice"))
    unpad_like_with_extract_slice: bool = prop(BOOL, "lowerUnpadLikeWithExtractSlice", default=True)
