"""The intrinsics for `mma.sync` and its kin."""

from __future__ import annotations

from gpuopt.dialects.nvvm.ops import mma
from gpuopt.ir import Decline
from gpuopt.targets.llvm_ir.nvvm.calls import dotted, plain_calls


def _shape(op: mma.Product) -> str:
    return "m{}n{}k{}".format(*op.shape.sizes)


def _types(op: mma.Product) -> str:
    """No more of them than it takes to tell the instructions apart."""
    addend, result = op.sum_types
    if op.type_a in mma.SMALL_FLOATS:
        return dotted(result, op.type_a, op.type_b, addend)
    return dotted(result, addend) if op.type_a == "f16" else dotted(op.type_a, op.type_b != op.type_a and op.type_b)


def _saturation(op: mma.MmaSync | mma.MmaSparseSync) -> str:
    return "satfinite" if op.overflow == "satfinite" else ""


def _dense(op: mma.MmaSync) -> str:
    combination = op.type_a == "b1" and (op.b1_op or "").replace("_", ".")
    return dotted("mma", combination, _shape(op), op.layout_a, op.layout_b, _saturation(op), _types(op))


def _sparse(op: mma.MmaSparseSync) -> str:
    if op.shape.m != 16:
        raise Decline("the instructions for sparse products have 16 rows")
    if op.type_a in mma.SMALL_FLOATS and len(op.operand_a) != 4:
        raise Decline(f"the instruction for '{op.type_a}' takes 4 registers of A and 4 of B")
    ordered, kind = op.ordered_metadata and "ordered.metadata", op.kind and f"kind.{op.kind}"
    return dotted("mma.sp", ordered, _shape(op), "row.col", kind, _saturation(op), _types(op))


def _scaled(op: mma.MmaBlockScale | mma.MmaSparseBlockScale) -> str:
    sparse = isinstance(op, mma.MmaSparseBlockScale) and "sp.ordered.metadata"
    scaling = f"{op.kind}.scale.{op.scale_vector[1]}x"
    return dotted("mma", sparse, "block.scale", _shape(op), "row.col", scaling, _types(op), op.scale_format)


rules = plain_calls({mma.MmaSync: _dense, mma.MmaSparseSync: _sparse, mma.Scaled: _scaled})
