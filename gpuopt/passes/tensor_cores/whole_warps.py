"""Finds the matrix products that all lanes of a warp would compute alike, and lets the lanes share the work."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects import arith, gpu, nvvm, scf, vector
from gpuopt.dialects.nvgpu.ops.warps import WARP_SIZE
from gpuopt.dialects.vector.kinds import as_vector
from gpuopt.interfaces.effects import is_effect_free
from gpuopt.ir import Builder, Decline, DenseArrayAttr, Op, Value, VectorType, f16, i32
from gpuopt.ir.builtin.types import vector_shape
from gpuopt.passes.tensor_cores.vector_to_gpu import connected
from gpuopt.passes.tensor_cores.vector_to_gpu.fragments import Fragments
from gpuopt.passes.tensor_cores.vector_to_gpu.preparing import preparing_patterns
from gpuopt.rewrite.greedy import apply_greedily

_OF_BLOCKS = gpu.BlockId, gpu.BlockDim, gpu.GridDim, gpu.SubgroupId, gpu.DynamicSharedMemory


class _Cautious(Fragments):
    """Nobody has asked for this conversion, so it may count on nothing that the program did not need before."""

    takes_rows_for_aligned = False

    def run(self) -> None:
        """A lane now stores only its part, so the lanes wait for each other before and after."""
        for write in [op for op, _ in self._steps if isinstance(op, vector.TransferWrite)]:
            b = Builder(write.loc).move_before(write)
            all_lanes = b(arith.constant(-1, i32))
            b.insert(nvvm.SyncWarp(all_lanes))
            b.move_after(write).insert(nvvm.SyncWarp(all_lanes))
        super().run()


def share_products(module: Op) -> None:
    """For the `f16` products in the kernels of a `gpu.module` whose rows of threads are whole warps."""
    for kernel in module.find(gpu.Func):
        size = kernel.get_attr("known_block_size")
        is_in_warps = isinstance(size, DenseArrayAttr) and size.values[0] % WARP_SIZE == 0
        if kernel.is_kernel and is_in_warps and kernel.body.has_one_block and _shared_groups(kernel):
            apply_greedily(kernel, preparing_patterns(Fragments.maps))
            for group in _shared_groups(kernel):
                try:
                    _Cautious(group).run()
                except Decline:
                    continue  # each lane computes it, as it was written


def _shared_groups(kernel: gpu.Func) -> list[list[Op]]:
    ops, seen, groups = kernel.walk(), set[Op](), []
    alike = _alike_in_a_warp(kernel, ops[1:])
    order = {op: position for position, op in enumerate(ops)}
    for product in ops:
        if isinstance(product, vector.Contraction) and product not in seen:
            group = sorted(connected(product), key=order.__getitem__)
            seen.update(group)
            if all(op in alike and (not isinstance(op, vector.Contraction) or _fits(op)) for op in group):
                groups.append(group)
    return groups


def _fits(op: vector.Contraction) -> bool:
    shapes = [vector_shape(type) for type in op.operand_types]
    is_tiled = all(len(shape) == 2 and shape[0] % 8 == shape[1] % 8 == 0 for shape in shapes)
    return is_tiled and shapes[2][0] % 16 == 0 and as_vector(op.lhs.type).element is f16


def _is_warp_number(op: Op) -> bool:
    if isinstance(op, gpu.ThreadId):
        return op.dimension != "x"
    is_quotient = isinstance(op, (arith.DivUI, arith.DivSI)) and isinstance(op.lhs.op, gpu.ThreadId)
    return is_quotient and (op.operands[1].const or 1) % WARP_SIZE == 0


def _alike_in_a_warp(kernel: gpu.Func, ops: Sequence[Op]) -> set[Op]:
    """The ops that all lanes reach together, with the same scalars and buffers. Vectors are their group's business."""
    values: set[Value] = {*kernel.parameters, *kernel.workgroup_attributions}
    alike: set[Op] = set()
    for op in ops:
        parent = op.parent_op
        if parent is not kernel and not (parent in alike and isinstance(parent, (scf.For, scf.If))):
            continue
        if _is_warp_number(op) or isinstance(op, _OF_BLOCKS):
            values.update(op.results)
        elif all(value in values or isinstance(value.type, VectorType) for value in op.operands):
            alike.add(op)
            if isinstance(op, scf.For):
                values.add(op.induction_var)
            elif op.dialect in ("arith", "affine", "index", "memref", "ub") and not op.regions and is_effect_free(op):
                values.update(op.results if values.issuperset(op.operands) else ())
    return alike
