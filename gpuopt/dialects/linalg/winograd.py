"""The matrices that say what the Winograd ops compute: a tile `t` becomes `M t M'`, but along a side of size 1."""

from __future__ import annotations

import math

from gpuopt.dialects import linalg
from gpuopt.dialects.linalg.indexing import operand_shape

Matrix = list[list[float]]

# For each F(m, r): G, B' and A', each as rows of numerators with their denominator.
_MATRICES = {
    "F_2_3": (
        ("-2 0 0; 1 -1 1; 1 1 1; 0 0 2", 2),
        ("-1 0 1 0; 0 -1 1 0; 0 1 1 0; 0 -1 0 1", 1),
        ("1 1 1 0; 0 -1 1 1", 1),
    ),
    "F_4_3": (
        ("12 0 0; -4 4 -4; -4 -4 -4; 1 -2 4; 1 2 4; 0 0 12", 12),
        ("4 0 -5 0 1 0; 0 4 -4 -1 1 0; 0 -4 -4 1 1 0; 0 4 -2 -4 2 0; 0 -4 -2 4 2 0; 0 4 0 -5 0 1", 16),
        ("1 2 2 1 1 0; 0 -2 2 -2 2 0; 0 2 2 4 4 0; 0 -2 2 -8 8 4", 8),
    ),
    "F_2_5": (
        ("60 0 0 0 0; 10 -10 10 -10 10; -10 -10 -10 -10 -10; -16 8 -4 2 -1; 1 2 4 8 16; 0 0 0 0 60", 60),
        ("2 3 -4 -3 2 0; 0 2 1 -5 2 0; 0 -2 -5 -1 2 0; 0 4 -2 -4 2 0; 0 -2 -4 2 4 0; 0 2 3 -4 -3 2", 16),
        ("1 2 2 4 2 0; 0 -2 2 -2 4 1", 2),
    ),
}
_OUTPUT_SCALES = {"F_2_3": 1, "F_4_3": 32, "F_2_5": 16}  # what A' has been divided by
_STEPS = linalg.WinogradFilterTransform, linalg.WinogradInputTransform, linalg.WinogradOutputTransform


def matrix_of(op: linalg.Winograd) -> Matrix:
    text, denominator = _MATRICES[op.fmr][_STEPS.index(type(op))]
    return [[int(each) / denominator for each in row.split()] for row in text.split(";")]


def transformed_sides(op: linalg.Winograd) -> list[bool]:
    """For the height and the width."""
    tiles = op.input if isinstance(op, linalg.WinogradOutputTransform) else op.output
    return [size != 1 for size in operand_shape(tiles.type)[:2]]


def scale_of(op: linalg.Winograd) -> int:
    """What the products are still to be multiplied by."""
    if not isinstance(op, linalg.WinogradOutputTransform):
        return 1
    return math.prod([_OUTPUT_SCALES[op.fmr] for is_transformed in transformed_sides(op) if is_transformed])


def side_matrices(op: linalg.Winograd) -> list[Matrix]:
    """For the height and the width. One that is not transformed has the 1x1 identity."""
    return [matrix_of(op) if is_transformed else [[1.0]] for is_transformed in transformed_sides(op)]
