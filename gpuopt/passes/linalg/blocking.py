"""The pass that gives the operands of matrix products a blocked layout."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects import linalg
from gpuopt.dialects.linalg.dimensions import contraction_dims, contraction_fault
from gpuopt.dialects.vector.maps import picking
from gpuopt.ir import DYNAMIC, AffineDim, Op, Rewriter, Rules
from gpuopt.passes.linalg.packing import matmul_loops, pack_matmul, transpose_pack
from gpuopt.rewrite.greedy import apply_greedily

# A plain product, and those with one input transposed.
_GENERIC_MAPS = [
    tuple(picking(3, dims) for dims in (first, second, (0, 1)))
    for first, second in (((0, 2), (2, 1)), ((2, 0), (2, 1)), ((0, 2), (1, 2)))
]


def _is_candidate(op: linalg.Structured) -> bool:
    if isinstance(op, linalg.Generic):
        return bool(op.results) and op.maps in _GENERIC_MAPS and not contraction_fault(op)
    is_rearranged = isinstance(op, linalg.BatchMatmul) and op.indexing_maps != op.default_maps
    return bool(op.results) and not is_rearranged


def _lay_out(
    rw: Rewriter, op: linalg.Generic, number: int, rows: Sequence[int], outer: bool, inner: bool
) -> linalg.Generic:
    """`rows` ends with the loops over the blocks and within a block that come first unless they are transposed."""
    pack, results = op.operands[number].op, op.maps[number].results
    if not isinstance(pack, linalg.Pack) or len(results) < 4:
        return op
    batch = len(results) - 4
    swaps_outer = (results[batch] is not AffineDim(rows[-2])) != outer
    swaps_inner = (results[-2] is not AffineDim(rows[-1])) != inner
    order = [*range(batch), *([batch + 1, batch] if swaps_outer else [batch, batch + 1])]
    return transpose_pack(rw, op, pack, None, order, [1, 0] if swaps_inner else [0, 1]).op


def linalg_block_pack_matmul(
    root: Op,
    *,
    block_factors: Sequence[int] = (),
    allow_padding: bool = True,
    mnk_padded_multiples: Sequence[int] = (),
    mnk_order: Sequence[int] = (),
    lhs_transpose_outer_blocks: bool = False,
    lhs_transpose_inner_blocks: bool = False,
    rhs_transpose_outer_blocks: bool = True,
    rhs_transpose_inner_blocks: bool = True,
) -> None:
    """Pack the operands of each matrix product on tensors into blocks, multiply those, and unpack the result.

        %c = linalg.matmul ins(%a, %b : tensor<64x32xf32>, tensor<32x48xf32>) outs(%i : tensor<64x48xf32>) ...

    becomes, with `block-factors=32,16,8`, three `linalg.pack`, one `linalg.unpack`, and between them

        linalg.generic {...} ins(... : tensor<2x4x32x8xf32>, tensor<3x4x16x8xf32>) outs(... : tensor<2x3x32x16xf32>)

    block-factors: mb, nb and kb. Without them the pass does nothing.
    allow-padding: also pack a product whose sizes the blocks do not divide.
    mnk-padded-multiples: make a dimension one block, whose size is the next multiple of this.
    mnk-order: the places of m, n and k among the three innermost loops.
    """
    order = mnk_order or (0, 1, 2)
    if sorted(order) != [0, 1, 2] or len(mnk_padded_multiples) not in (0, 3):
        raise root.plain_error("mnk-order must be a permutation of 0,1,2, and mnk-padded-multiples three numbers")
    if min(block_factors, default=1) < 1 or min(mnk_padded_multiples, default=0) < 0:
        raise root.plain_error("block-factors and mnk-padded-multiples must be positive")

    def block(op: linalg.Structured, rw: Rewriter) -> bool | None:
        if len(block_factors) != 3 or not _is_candidate(op) or not (loops := matmul_loops(op)):
            return None
        pairs = zip([op.static_loop_ranges[loop] for loop in loops], block_factors, strict=True)
        if not allow_padding and any(size == DYNAMIC or size % factor for size, factor in pairs):
            return None
        packed = pack_matmul(rw, op, block_factors, mnk_padded_multiples, order)
        if dims := contraction_dims(packed):
            packed = _lay_out(rw, packed, 0, dims.m, lhs_transpose_outer_blocks, lhs_transpose_inner_blocks)
            _lay_out(rw, packed, 1, dims.k, rhs_transpose_outer_blocks, rhs_transpose_inner_blocks)
        return True

    rules = Rules()
    rules.on(linalg.Generic, linalg.Matmul, linalg.BatchMatmul)(block)
    apply_greedily(root, rules)
