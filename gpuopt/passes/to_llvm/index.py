"""Lowers the index dialect to the LLVM dialect."""

from __future__ import annotations

from gpuopt.dialects import index, llvm
from gpuopt.ir import Op, Rules, Value
from gpuopt.passes.to_llvm.lowering import LEGAL, Lowering, one_to_one
from gpuopt.passes.to_llvm.types import LLVMTypes
from gpuopt.rewrite.conversion import Target

rules = Rules()


def convert_index_to_llvm(root: Op, *, index_bitwidth: int = 0) -> None:
    """Lower index ops to the LLVM dialect.

        %0 = index.add %a, %b

    becomes

        %0 = llvm.add %a, %b : i64

    index-bitwidth: the width of `index`; 0 is 64.
    """
    Lowering(rules, LLVMTypes(index_bitwidth), Target(legal=LEGAL, illegal=("index",))).lower(root)


one_to_one(
    rules,
    {
        index.Add: llvm.Add,
        index.Sub: llvm.Sub,
        index.Mul: llvm.Mul,
        index.DivS: llvm.SDiv,
        index.DivU: llvm.UDiv,
        index.RemS: llvm.SRem,
        index.RemU: llvm.URem,
        index.MaxS: llvm.SMax,
        index.MaxU: llvm.UMax,
        index.MinS: llvm.SMin,
        index.MinU: llvm.UMin,
        index.Shl: llvm.Shl,
        index.ShrS: llvm.AShr,
        index.ShrU: llvm.LShr,
        index.And: llvm.And,
        index.Or: llvm.Or,
        index.XOr: llvm.XOr,
        index.BoolConstant: llvm.Constant,
    },
)


@rules.on(index.Constant)
def constant(op: index.Constant, new: index.Constant, rw: Lowering) -> Value:
    return rw.constant(op.value, rw.types.index)


@rules.on(index.SizeOf)
def size_of(op: index.SizeOf, new: index.SizeOf, rw: Lowering) -> Value:
    return rw.constant(rw.types.index.width, rw.types.index)


@rules.on(index.Cmp)
def compare(op: index.Cmp, new: index.Cmp, rw: Lowering) -> Op:
    return llvm.ICmp(op.pred, new.lhs, new.rhs)


@rules.on(index.Cast)
def cast(op: index.Cast, new: index.Cast, rw: Lowering) -> Value:
    return rw.resize(new.input, rw.types(op.out.type), signed=isinstance(op, index.CastS))


def _numbers(rw: Lowering, *numbers: int) -> list[Value]:
    return [rw.constant(number, rw.types.index) for number in numbers]


@rules.on(index.CeilDivU)
def divide_unsigned_up(op: index.CeilDivU, new: index.CeilDivU, rw: Lowering) -> Op:
    """n == 0 ? 0 : (n - 1) / m + 1"""
    (n, m), (zero, one) = new.operands, _numbers(rw, 0, 1)
    quotient = rw(llvm.Add(rw(llvm.UDiv(rw(llvm.Sub(n, one)), m)), one))
    return llvm.Select(rw(llvm.ICmp("eq", n, zero)), zero, quotient)


@rules.on(index.CeilDivS, index.FloorDivS)
def divide_signed(op: Op, new: Op, rw: Lowering) -> Op:
    """n / m, and a step further if that was rounded the wrong way. mlir-opt negates n, which can overflow."""
    is_up = isinstance(op, index.CeilDivS)
    (n, m), (zero, step) = new.operands, _numbers(rw, 0, 1 if is_up else -1)
    quotient = rw(llvm.SDiv(n, m))
    inexact = rw(llvm.ICmp("ne", n, rw(llvm.Mul(quotient, m))))
    signs = rw(llvm.ICmp("slt", n, zero)), rw(llvm.ICmp("slt", m, zero))
    wrong_way = rw(llvm.ICmp("eq" if is_up else "ne", *signs))
    return llvm.Select(rw(llvm.And(inexact, wrong_way)), rw(llvm.Add(quotient, step)), quotient)
