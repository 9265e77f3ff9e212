"""Lowers complex numbers to the LLVM dialect, where each is a struct of its two parts."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from gpuopt.dialects import arith, complex, llvm, math
from gpuopt.ir import Builder, Decline, Op, Rules, Value
from gpuopt.passes.arith.complex_division import ComplexRange, Parts, division_for
from gpuopt.passes.arith.formulas import Formula
from gpuopt.passes.to_llvm.lowering import LEGAL, Lowering
from gpuopt.passes.to_llvm.types import LLVMTypes
from gpuopt.rewrite.conversion import Target

_structure = Rules()


def convert_complex_to_llvm(root: Op, *, complex_range: ComplexRange = "basic") -> None:
    """Lower complex numbers, their four operations and `abs` to the LLVM dialect.

        %0 = complex.im %z : complex<f32>

    becomes

        %0 = llvm.extractvalue %z[1] : !llvm.struct<(f32, f32)>

    complex-range: `improved` divides without needless overflow, and knows infinities; the others use the plain formula.
    """
    _ComplexLowering(_rules(complex_range), LLVMTypes(), Target(legal=LEGAL, illegal=("complex",))).lower(root)


class _ComplexLowering(Lowering):
    def why_no_rule(self, op: Op) -> str:
        return f"LLVM has nothing like '{op.name}'; run -convert-complex-to-standard first"


_COUNTERPARTS: dict[object, Callable[..., Op]] = {
    arith.AddF: llvm.FAdd,
    arith.SubF: llvm.FSub,
    arith.MulF: llvm.FMul,
    arith.DivF: llvm.FDiv,
    math.AbsF: llvm.FAbs,
    math.CopySign: llvm.CopySign,
}


class _LLVMFormula(Formula):
    def number(self, value: float, element: object = None) -> Value:
        return self.b(llvm.constant(value, self.type))

    def __call__(self, kind: Callable[..., Op], *operands: Value) -> Value:
        return self.b(_COUNTERPARTS[kind](*operands, fastmath_flags=self.flags))

    def compare(self, predicate: str, lhs: Value, rhs: Value) -> Value:
        return self.b(llvm.FCmp(predicate, lhs, rhs, fastmath_flags=self.flags))

    def select(self, condition: Value, chosen: Value, otherwise: Value) -> Value:
        return self.b(llvm.Select(condition, chosen, otherwise))

    def both(self, first: Value, second: Value) -> Value:
        return self.b(llvm.And(first, second))

    def either(self, first: Value, second: Value) -> Value:
        return self.b(llvm.Or(first, second))


def _formula(op: complex.Unary | complex.Binary, b: Builder) -> Formula:
    part = complex.part_type(op.operands[0].type)
    if not llvm.is_float(part):
        raise Decline(f"LLVM has no arithmetic on '{part}'")
    return _LLVMFormula(b, part, op.fastmath)


def _parts(b: Builder, struct: Value) -> Parts:
    return b(llvm.ExtractValue(struct, (0,))), b(llvm.ExtractValue(struct, (1,)))


def _filled(b: Builder, struct: Value, real: Value, imaginary: Value) -> Op:
    return llvm.InsertValue(b(llvm.InsertValue(struct, real, (0,))), imaginary, (1,))


@_structure.on(complex.Constant)
def constant(op: complex.Constant, new: complex.Constant, rw: Lowering) -> Op:
    return llvm.Constant.create((), (rw.types(op.out.type),), op.attrs)


@_structure.on(complex.Create)
def create(op: complex.Create, new: complex.Create, rw: Lowering) -> Op:
    return _filled(rw, rw(llvm.Poison(rw.types(op.out.type))), new.real, new.imaginary)


@_structure.on(complex.Re, complex.Im)
def part(op: complex.Unary, new: complex.Unary, rw: Lowering) -> Op:
    return llvm.ExtractValue(new.value, (0 if isinstance(op, complex.Re) else 1,))


@_structure.on(complex.Abs)
def modulus(op: complex.Abs, new: complex.Abs, rw: Lowering) -> Op:
    f = _formula(op, rw)
    x, y = _parts(rw, new.value)
    return llvm.Sqrt(f.add(f.mul(x, x), f.mul(y, y)))


def _binary(
    calculate: Callable[[Formula, Parts, Parts], Parts], op: complex.Binary, new: complex.Binary, rw: Lowering
) -> Op:
    f, lhs, rhs = _formula(op, rw), _parts(rw, new.lhs), _parts(rw, new.rhs)
    return _filled(rw, rw(llvm.Poison(new.lhs.type)), *calculate(f, lhs, rhs))


def _part_by_part(kind: type[Op], f: Formula, lhs: Parts, rhs: Parts) -> Parts:
    return f(kind, lhs[0], rhs[0]), f(kind, lhs[1], rhs[1])


def _product(f: Formula, lhs: Parts, rhs: Parts) -> Parts:
    (a, b), (c, d) = lhs, rhs
    return f.sub(f.mul(c, a), f.mul(d, b)), f.add(f.mul(b, c), f.mul(a, d))


def _rules(complex_range: ComplexRange) -> Rules:
    operations = Rules()
    operations.add(complex.Add, partial(_binary, partial(_part_by_part, arith.AddF)))
    operations.add(complex.Sub, partial(_binary, partial(_part_by_part, arith.SubF)))
    operations.add(complex.Mul, partial(_binary, _product))
    operations.add(complex.Div, partial(_binary, division_for(complex_range)))
    return _structure + operations


rules = _rules("basic")
