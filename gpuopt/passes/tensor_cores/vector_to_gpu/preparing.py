"""Brings each matrix product into the form that tensor cores want, and lets reads do the transposing."""

from __future__ import annotations

from functools import cache

from gpuopt.dialects import arith, vector
from gpuopt.dialects.vector.maps import permuted, picked_dims, picking
from gpuopt.interfaces.effects import all_effects
from gpuopt.ir import FREE, WRITE, AffineMap, Op, Rewriter, Rules, Value, element_of, with_element

M, N, K = range(3)
Maps = tuple[AffineMap, ...]
_LOOKS_BACK = 1000  # ops


def product_maps(*loops_of_b: int) -> Maps:
    return picking(3, (M, K)), picking(3, loops_of_b), picking(3, (M, N))


def is_matrix_product(op: vector.Contraction) -> bool:
    is_masked = isinstance(op.parent_op, vector.Mask)
    return tuple(op.iterator_types) == ("parallel", "parallel", "reduction") and not is_masked


def _transposed(value: Value, rw: Rewriter, before_widening: bool) -> Value:
    if before_widening and isinstance(widening := value.op, (arith.ExtSI, arith.ExtUI)):
        narrow = rw(vector.Transpose.of(widening.input, (1, 0)))
        return rw(type(widening)(narrow, with_element(narrow.type, element_of(value.type))))
    return rw(vector.Transpose.of(value, (1, 0)))


def _may_be_overwritten(read: Op, before: Op) -> bool:
    """Whether memory may change after `read` and before the other op, or the last time round a loop that holds it."""
    beside = next((op for op in (before, *before.ancestors()) if op.parent is read.parent), None)
    op = read.next
    for _ in range(_LOOKS_BACK):
        if op is None or beside is None:
            break
        effects = all_effects(op)
        if effects is None or any(kind in (WRITE, FREE) for kind, _ in effects):
            break
        if op is beside:
            return False
        op = op.next
    return True


def read_transposed(op: vector.Transpose, rw: Rewriter) -> Value | None:
    widening = op.vector.op if isinstance(op.vector.op, (arith.ExtSI, arith.ExtUI, arith.ExtF)) else None
    read = widening.input.op if widening else op.vector.op
    if not isinstance(read, vector.TransferRead) or not read.vector_type.rank or read.mask or read.may_be_out_of_bounds:
        return None
    map = read.permutation_map.with_results(permuted(read.permutation_map.results, op.permutation))
    type = with_element(op.out.type, read.vector_type.element)
    with rw.excursion():
        if _may_be_overwritten(read, op):
            rw.move_after(read)
        value = rw(vector.TransferRead(read.base, read.indices, read.padding, None, map, read.in_bounds, type))
    return rw(widening.create([value], [op.out.type])) if widening else value


@cache
def preparing_patterns(maps: Maps) -> Rules:
    wanted = [picked_dims(map) for map in maps]

    def reorder(op: vector.Contraction, rw: Rewriter) -> Op | None:
        a, b, c = [picked_dims(map) for map in op.indexing_maps]
        lhs, rhs = op.lhs, op.rhs
        if not is_matrix_product(op) or [a, b, c] == wanted or [*map(sorted, (a, b, c))] != [[M, K], [N, K], [M, N]]:
            return None
        if c == [N, M]:  # the transpose of a product is the product of the transposes, the other way round
            lhs, rhs, a, b = rhs, lhs, [M if loop == N else K for loop in b], [N if loop == M else K for loop in a]
        is_for_nvgpu = wanted[1] == [N, K]
        rhs = rhs if b == wanted[1] else _transposed(rhs, rw, is_for_nvgpu)
        lhs = lhs if a == wanted[0] else _transposed(lhs, rw, is_for_nvgpu)
        return vector.Contraction(lhs, rhs, op.acc, maps, op.iterator_types, op.out.type, op.kind)

    patterns = Rules()
    patterns.add(vector.Contraction, reorder)
    patterns.add(vector.Transpose, read_transposed)
    return patterns
