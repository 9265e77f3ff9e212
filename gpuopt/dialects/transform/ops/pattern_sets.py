"""The sets of patterns and of conversion rules that a script can name. Those without options are a table."""

from __future__ import annotations

from typing import Literal

from gpuopt.dialects.transform.interfaces import ConversionSet, PatternSet, TypeConversion, family
from gpuopt.ir import Enum, i32, prop
from gpuopt.ir.builtin.types import i16
from gpuopt.ir.properties import BOOL, FLAG, I64, STRING, Number

_PATTERNS = {
    "arm_neon": "vector_contract_to_i8mm vector_contract_to_bfmmla",
    "arm_sve": "vector_contract_to_i8mm vector_contract_to_bfmmla",
    "gpu": "gpu_rewrite_patterns eliminate_barriers",
    "linalg": """erase_unnecessary_inputs decompose_pack_unpack decompose_pad fold_unit_extent_dims_via_reshapes
        fold_unit_extent_dims_via_slices tiling_canonicalization fold_add_into_dest pad_vectorization""",
    "memref": """expand_ops expand_strided_metadata extract_address_computations fold_memref_alias_ops
        resolve_ranked_shaped_type_result_dims""",
    "scf": "for_loop_canonicalization",
    "tensor": """fold_into_pack_and_unpack decompose_concat drop_redundant_insert_slice_rank_expansion
        fold_tensor_subset_ops fold_tensor_subset_ops_into_vector_transfers merge_consecutive_insert_extract_slice
        reassociative_reshape_folding bubble_up_extract_slice""",
    "vector": """cast_away_vector_leading_one_dim rank_reducing_subview_patterns drop_unit_dims_with_shape_cast
        drop_inner_most_unit_dims_from_xfer_ops transfer_permutation_patterns lower_bitcast lower_broadcast
        lower_create_mask lower_masks lower_masked_transfers materialize_masks lower_outerproduct lower_gather
        unroll_from_elements unroll_to_elements lower_scan lower_shape_cast lower_interleave interleave_to_shuffle
        rewrite_narrow_types fold_arith_extension elementwise_to_vector reduction_to_contract sink_ops sink_mem_ops""",
    "x86vector": """vector_contract_to_fma vector_contract_to_packed_type_dot_product vector_contract_bf16_to_fma
        sink_vector_producer_ops""",
}


class StructuralConversion(ConversionSet):
    """Rules that work with any conversion of types."""

    needs_llvm_types = False


DECLARED = [
    *[kind for dialect, names in _PATTERNS.items() for kind in family(PatternSet, f"apply_patterns.{dialect}", names)],
    *family(
        ConversionSet,
        "apply_conversion_patterns",
        "func.func_to_llvm gpu.gpu_wmma_to_nvvm gpu.gpu_subgroup_reduce_to_nvvm nvgpu.nvgpu_to_nvvm",
    ),
    *family(StructuralConversion, "apply_conversion_patterns.scf", "structural_conversions scf_to_control_flow"),
]


class UnrollForSubgroupMMA(PatternSet, name="transform.apply_patterns.gpu.unroll_vectors_subgroup_mma"):
    """Cuts contractions, and what feeds them, into pieces of the size that tensor cores take."""

    m: int = prop(I64)
    n: int = prop(I64)
    k: int = prop(I64)
    syntax = "`[` $m `,` $n `,` $k `]` attr-dict"


class ShuffleToAMDGPU(PatternSet, name="transform.apply_patterns.gpu.gpu_shuffle_to_amdgpu"):
    """Makes swizzles and lane permutations of shuffles."""

    chipset: str | None = prop(STRING, optional=True)
    syntax = "(`chipset` `=` $chipset^)? attr-dict"


class FoldPackUnpackIntoEmpty(PatternSet, name="transform.apply_patterns.linalg.fold_pack_unpack_into_empty"):
    """A packed or unpacked empty tensor is an empty tensor."""

    fold_single_use_only: bool = prop(BOOL, default=False)


class FoldTensorEmpty(PatternSet, name="transform.apply_patterns.tensor.fold_tensor_empty"):
    """A slice or a reshape of an empty tensor is an empty tensor."""

    fold_single_use_only: bool = prop(BOOL, default=False)


class RewriteAsConstant(PatternSet, name="transform.apply_patterns.tensor.rewrite_as_constant"):
    """Computes generated and padded constant tensors."""

    aggressive: bool = prop(FLAG)
    syntax = "(`aggressive` $aggressive^)? attr-dict"


class AllocToAlloca(PatternSet, name="transform.apply_patterns.memref.alloc_to_alloca"):
    """Puts on the stack the buffers that are freed in their block, if they have fewer bytes than the limit."""

    size_limit: int | None = prop(I64, optional=True)
    syntax = "(`size_limit` `(` $size_limit^ `)`)? attr-dict"


def _strategy(cases: str, title: str = "lowering_strategy") -> Enum:
    return Enum(cases, type=i32, title=title)


class LowerContraction(PatternSet, name="transform.apply_patterns.vector.lower_contraction"):
    """Lowers `vector.contract`."""

    lowering_strategy: Literal["dot", "llvmintr", "outerproduct", "parallelarith"] = prop(
        _strategy("dot llvmintr outerproduct parallelarith"), default="outerproduct"
    )
    syntax = "(`lowering_strategy` `=` $lowering_strategy^)? attr-dict"


class LowerMultiReduction(PatternSet, name="transform.apply_patterns.vector.lower_multi_reduction"):
    """Lowers `vector.multi_reduction`."""

    lowering_strategy: str = prop(_strategy("innerparallel innerreduction"), default="innerparallel")
    syntax = "(`lowering_strategy` `=` $lowering_strategy^)? attr-dict"


class LowerTranspose(PatternSet, name="transform.apply_patterns.vector.lower_transpose"):
    """Lowers `vector.transpose`."""

    lowering_strategy: str = prop(_strategy("eltwise llvmintr shuffle_1d shuffle_16x16"), default="eltwise")
    avx2_lowering_strategy: bool = prop(BOOL, default=False)
    syntax = """oilist(`lowering_strategy` `=` $lowering_strategy
        | `avx2_lowering_strategy` `=` $avx2_lowering_strategy) attr-dict"""


class LowerTransfer(PatternSet, name="transform.apply_patterns.vector.lower_transfer"):
    """Makes loads and stores of the transfers up to this rank."""

    max_transfer_rank: int = prop(I64, default=1)
    syntax = "(`max_transfer_rank` `=` $max_transfer_rank^)? attr-dict"


class SplitTransferFullPartial(PatternSet, name="transform.apply_patterns.vector.split_transfer_full_partial"):
    """Gives a transfer that may leave its buffer a fast path for when it does not."""

    split_transfer_strategy: Literal["none", "vector-transfer", "linalg-copy", "force-in-bounds"] = prop(
        _strategy("none vector-transfer linalg-copy force-in-bounds", "split_transfer_strategy"), default="linalg-copy"
    )
    syntax = "(`split_transfer_strategy` `=` $split_transfer_strategy^)? attr-dict"


class TransferToSCF(PatternSet, name="transform.apply_patterns.vector.transfer_to_scf"):
    """Makes loops of the transfers above this rank."""

    max_transfer_rank: int = prop(I64, default=1)
    full_unroll: bool = prop(BOOL, default=False)
    syntax = "oilist(`max_transfer_rank` `=` $max_transfer_rank | `full_unroll` `=` $full_unroll) attr-dict"


class DialectToLLVM(ConversionSet, name="transform.apply_conversion_patterns.dialect_to_llvm"):
    """The rules that `-convert-to-llvm` has for one dialect."""

    dialect_name: str = prop(STRING)
    syntax = "$dialect_name attr-dict"


class VectorToLLVM(ConversionSet, name="transform.apply_conversion_patterns.vector.vector_to_llvm"):
    """The rules of `-convert-vector-to-llvm`."""

    reassociate_fp_reductions: bool = prop(BOOL, default=False)
    force_32bit_vector_indices: bool = prop(BOOL, default=True)
    use_vector_alignment: bool = prop(BOOL, default=False)


class GpuToNVVM(ConversionSet, name="transform.apply_conversion_patterns.gpu.gpu_to_nvvm"):
    """The rules of `-convert-gpu-to-nvvm` for the gpu and math dialects."""

    benefit: int = prop(Number(i16), default=1)


class GpuToROCDL(ConversionSet, name="transform.apply_conversion_patterns.gpu.gpu_to_rocdl"):
    """The rules of `-convert-gpu-to-rocdl` for the gpu and math dialects."""

    chipset: str = prop(STRING)
    syntax = "`chipset` `=` $chipset attr-dict"


class LLVMTypes(TypeConversion, name="transform.apply_conversion_patterns.memref.memref_to_llvm_type_converter"):
    """Converts types as the lowerings to LLVM do."""

    use_aligned_alloc: bool = prop(BOOL, optional=True, default=False)
    index_bitwidth: int = prop(I64, optional=True, default=64)
    use_generic_functions: bool = prop(BOOL, optional=True, default=False)
    use_bare_ptr_call_conv: bool = prop(BOOL, optional=True, default=False)
    data_layout: str | None = prop(STRING, optional=True)
    makes_llvm_types = True


class CastShapeDynamicDims(TypeConversion, name="transform.type_conversion.tensor.cast_shape_dynamic_dims"):
    """Casts between tensors that differ in which sizes are known."""

    ignore_dynamic_info: bool = prop(FLAG)
    syntax = "(`ignore_dynamic_info` $ignore_dynamic_info^)? attr-dict"
