"""Patterns that break contractions and outer products down into products and reductions of rows."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Literal

from gpuopt.dialects import arith, llvm, vector
from gpuopt.dialects.vector.combining import combined, has_arithmetic, is_float
from gpuopt.dialects.vector.kinds import UNIT_DIM, as_vector, dims_of, rank_of, vector_of
from gpuopt.dialects.vector.maps import picking
from gpuopt.ir import Builder, Rules, Type, Value, VectorType, element_of, with_element
from gpuopt.ir.builtin.types import bit_width, vector_shape
from gpuopt.ir.rules import Rule
from gpuopt.passes.vector.contracting import loops_of
from gpuopt.passes.vector.masking import Strategy, maskable, under_mask
from gpuopt.passes.vector.unrolling import row, with_rows

outer_product_patterns = Rules()
ContractionStrategy = Literal["dot", "llvmintr", "outerproduct", "parallelarith"]


def _accumulate(b: Builder, kind: str, lhs: Value, rhs: Value, acc: Value | None, mask: Value | None = None) -> Value:
    """`lhs * rhs`, combined with `acc` in the lanes that are on."""
    if acc is None:
        return b(combined("mul", lhs, rhs))
    if kind == "add" and is_float(acc) and isinstance(acc.type, VectorType):
        total = b(vector.FMA(lhs, rhs, acc))
    else:
        total = b.fold(combined(kind, b(combined("mul", lhs, rhs)), acc))
    return b(arith.Select(mask, total, acc)) if mask else total


@outer_product_patterns.on(vector.OuterProduct)
@maskable
def multiply_rows(b: Builder, op: vector.OuterProduct, mask: Value | None) -> Value | None:
    lhs, rhs, acc, out = op.lhs, op.rhs, op.acc, as_vector(op.out.type)
    if not has_arithmetic(op.kind, lhs) or (out.rank > 1 and out.scalable[0]):
        return None
    if out.rank == 1:
        return _accumulate(b, op.kind, lhs, b(vector.Broadcast(rhs, lhs.type)), acc, mask)

    def product(number: int) -> Value:
        factor = b(vector.Broadcast(row(b, lhs, number), rhs.type))
        return _accumulate(b, op.kind, factor, rhs, acc and row(b, acc, number), mask and row(b, mask, number))

    return with_rows(b, b(arith.constant(0, out)), product)


def _matrix_factors(op: vector.Contraction) -> tuple[int, list[tuple[Value, list[int]]]] | None:
    """For the product of a matrix and a matrix or a vector: the loop that is summed, and the factors with their loops.

    The factor that has the result's rows comes first.
    """
    lhs, rhs, out = loops_of(op)
    iterators = op.iterator_types
    if iterators not in (("parallel", "parallel", "reduction"), ("parallel", "reduction"), ("reduction", "parallel")):
        return None
    summed = iterators.index("reduction")
    if summed in out or len(out) != len(iterators) - 1 or sorted(lhs + rhs) != sorted([*out, summed, summed]):
        return None
    if len(out) == 2 and (sorted(lhs), sorted(rhs)) != ([0, 2], [1, 2]):
        return None
    return summed, sorted([(op.lhs, lhs), (op.rhs, rhs)], key=lambda factor: out[0] not in factor[1])


def _ordered(b: Builder, value: Value, loops: Sequence[int], wanted: Sequence[int]) -> Value:
    """`value`, whose dimensions have `loops`, transposed to have `wanted`."""
    if list(loops) == list(wanted):
        return value
    return b(vector.Transpose.of(value, [loops.index(each) for each in wanted]))


def _others(loops: Sequence[int], left_out: int) -> list[int]:
    return [loop for loop in loops if loop != left_out]


def _as_dot_products(b: Builder, op: vector.Contraction, mask: Value | None) -> Value | None:
    found, out = _matrix_factors(op), op.out.type
    if mask or found is None or op.iterator_types[0] == "reduction" or as_vector(out).is_scalable:
        return None
    summed, factors = found
    left, right = (_ordered(b, value, loops, [*_others(loops, summed), summed]) for value, loops in factors)
    whole, shape = b(arith.constant(0, out)), vector_shape(out)
    is_matrix = len(shape) > 1
    columns = [] if is_matrix else [right]
    for i in range(shape[0]):
        each = row(b, left, i)
        for j in range(shape[1] if is_matrix else 1):
            if j == len(columns):
                columns.append(row(b, right, j))
            total = b(vector.Reduction("add", b(combined("mul", each, columns[j])), None, element_of(out)))
            position = (i, j) if is_matrix else (i,)
            whole = b(vector.Insert.at(total, whole, *position))
    return b(combined("add", whole, op.acc))


def can_widen(narrow: Type, wide: Type) -> bool:
    """Whether both are integers or both are floats, and the first has fewer bits."""
    return type(narrow) is type(wide) and (bit_width(narrow) or 0) < (bit_width(wide) or 0)


def widened(b: Builder, value: Value, like: Value) -> Value:
    """With the elements of `like`. Integers are taken to be signed."""
    type = with_element(value.type, element_of(like.type))
    extend = arith.ExtF if is_float(like) else arith.ExtSI
    return value if type is value.type else b(extend(value, type))


def _as_outer_products(b: Builder, op: vector.Contraction, mask: Value | None) -> Value | None:
    found, have, want = _matrix_factors(op), element_of(op.lhs.type), element_of(op.acc.type)
    if found is None or not (have is want or can_widen(have, want)):
        return None
    summed, (first, second) = found
    _, is_scalable = op.loop_dims()[summed]
    if is_scalable:
        return None

    def summed_first(value: Value, loops: list[int]) -> Value:
        return _ordered(b, value, loops, [summed, *_others(loops, summed)])

    if first == (op.lhs, loops_of(op)[0]):  # mlir-opt always transposes `lhs` first
        left, right = summed_first(*first), summed_first(*second)
    else:
        right, left = summed_first(*second), summed_first(*first)
    mask = mask and _ordered(b, mask, range(len(op.iterator_types)), [summed, *loops_of(op)[2]])
    total = op.acc
    for k in range(op.loop_dims()[summed][0]):
        x, y = row(b, left, k), row(b, right, k)
        product = vector.OuterProduct(widened(b, x, total), widened(b, y, total), total, total.type, op.kind)
        total = under_mask(b, mask and row(b, mask, k), product)
    return total


def _as_elementwise(b: Builder, op: vector.Contraction, mask: Value | None) -> Value | None:
    """If every sum has one term."""
    *inputs, out = loops_of(op)
    extents = op.loop_dims()
    if mask or any(dim != UNIT_DIM for loop, dim in extents.items() if loop not in out):
        return None
    if any(loop in out for loop, iterator in enumerate(op.iterator_types) if iterator == "reduction"):
        return None
    factors = []
    for value, loops in zip((op.lhs, op.rhs), inputs, strict=True):
        added = [loop for loop in out if loop not in loops]
        if added:
            type = vector_of([extents[loop] for loop in added + loops], element_of(value.type))
            value = b(vector.Broadcast(value, type))
        units = [loop for loop in loops if loop not in out]
        factors.append((value, [(added + loops).index(loop) for loop in units + out]))
    turned = [b(vector.Transpose.of(value, permutation)) for value, permutation in factors]
    lhs, rhs = (row(b, value, *[0] * (rank_of(value.type) - len(out))) for value in turned)
    return _accumulate(b, op.kind, lhs, rhs, op.acc)


def _as_intrinsic(b: Builder, op: vector.Contraction, mask: Value | None) -> Value | None:
    """As in mlir-opt, the matrices are given by rows, which LLVM must be told: its default is by columns."""
    out, (lhs, rhs, result) = op.out.type, loops_of(op)
    if mask or rank_of(out) != 2 or _matrix_factors(op) is None or op.kind != "add":
        return None
    element, extents = element_of(out), op.loop_dims()
    if element is not element_of(op.lhs.type) or not llvm.is_compatible(element) or any(s for _, s in extents.values()):
        return None
    m, n, k = (extents[loop][0] for loop in range(3))
    left, right = _ordered(b, op.lhs, lhs, [0, 2]), _ordered(b, op.rhs, rhs, [2, 1])
    left = b(vector.ShapeCast(left, VectorType((m * k,), element)))
    right = b(vector.ShapeCast(right, VectorType((k * n,), element)))
    flat = b(llvm.MatrixMultiply(left, right, m, k, n, VectorType((m * n,), element)))
    product = b(vector.ShapeCast(flat, VectorType((m, n), element)))
    return b(combined("add", op.acc, _ordered(b, product, [0, 1], result)))


def _cut(b: Builder, value: Value, dim: int | None, at: int) -> Value:
    """The cross-section of `value` at index `at` of dimension `dim`, if it has that dimension."""
    if not dim:
        return value if dim is None else row(b, value, at)
    dims = dims_of(value.type)
    whole = b(arith.constant(0, vector_of(dims[:dim] + dims[dim + 1 :], element_of(value.type))))
    return with_rows(b, whole, lambda number: _cut(b, row(b, value, number), dim - 1, at))


def _pasted(b: Builder, section: Value, whole: Value, dim: int | None, at: int) -> Value:
    """The inverse of `_cut`."""
    if not dim:
        return section if dim is None else b(vector.Insert.at(section, whole, at))
    for number in range(vector_shape(whole.type)[0]):
        old = row(b, whole, number)
        whole = b(vector.Insert.at(_pasted(b, row(b, section, number), old, dim - 1, at), whole, number))
    return whole


def _loop_to_peel(op: vector.Contraction) -> int | None:
    """A batch loop if there is one, or else a free loop of `lhs` or `rhs`, or else the first."""
    lhs, rhs, out = loops_of(op)
    shared = [loop for loop in range(len(op.iterator_types)) if loop in lhs and loop in rhs]
    batch = [loop for loop in shared if op.iterator_types[loop] == "parallel"]
    free = [loop for loop in lhs + rhs if loop not in shared]
    if not batch and not free:
        return None if out else 0
    loop = (batch + free)[0]
    return loop if loop in out or op.loop_dims()[loop][0] == 1 else None


def _peel_one_loop(b: Builder, op: vector.Contraction, mask: Value | None) -> Value | None:
    loop, loops, extents = _loop_to_peel(op), loops_of(op), op.loop_dims()
    if len(extents) == 1 and loop == 0:
        return under_mask(b, mask, vector.Reduction("add", b(combined("mul", op.lhs, op.rhs)), op.acc, op.out.type))
    if loop is None:
        return None
    # Cutting unrolls every dimension up to the one that is cut.
    of_mask = list(range(len(extents))) if mask else []
    cut = [each[: each.index(loop) + 1] for each in (*loops, of_mask) if loop in each]
    if any(extents[each][1] for unrolled in cut for each in unrolled):
        return None
    renumbered = [[other if other < loop else other - 1 for other in each if other != loop] for each in loops]
    maps = [picking(len(extents) - 1, each) for each in renumbered]
    iterators = [iterator for number, iterator in enumerate(op.iterator_types) if number != loop]
    lhs_dim, rhs_dim, out_dim = (each.index(loop) if loop in each else None for each in loops)
    is_summed = op.iterator_types[loop] == "reduction" and None not in (lhs_dim, rhs_dim)
    total = op.acc if is_summed else b(arith.constant(0, op.out.type))
    for at in range(extents[loop][0]):
        lhs, rhs = _cut(b, op.lhs, lhs_dim, at), _cut(b, op.rhs, rhs_dim, at)
        acc = total if is_summed else _cut(b, op.acc, out_dim, at)
        part_mask = mask and _cut(b, mask, loop, at)
        part = under_mask(b, part_mask, vector.Contraction(lhs, rhs, acc, maps, iterators, acc.type))
        total = _pasted(b, part, total, out_dim, at)
    return total


def _progressively(first: Strategy | None, b: Builder, op: vector.Contraction, mask: Value | None) -> Value | None:
    if op.kind != "add" or element_of(op.lhs.type) is not element_of(op.acc.type):
        return None
    return (first and first(b, op, mask)) or _peel_one_loop(b, op, mask)


def _contracting(strategy: Strategy) -> Rule:
    rule = maskable(strategy)
    return lambda op, rw: op.has_uniform_loops and has_arithmetic("add", op.acc) and rule(op, rw)


def contraction_patterns(strategy: ContractionStrategy) -> Rules:
    chosen = {"dot": _as_dot_products, "outerproduct": _as_outer_products, "parallelarith": _as_elementwise}
    patterns = Rules()
    if strategy in ("llvmintr", "outerproduct"):
        patterns.add(vector.Contraction, _contracting(chosen.get(strategy, _as_intrinsic)))
    patterns.add(vector.Contraction, _contracting(partial(_progressively, chosen.get(strategy))))
    return patterns
