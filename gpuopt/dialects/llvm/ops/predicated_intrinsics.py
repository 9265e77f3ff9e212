"""The vector-predicated intrinsics. Each works on the first `evl` lanes, where its mask is set."""

from __future__ import annotations

from gpuopt.dialects.llvm.types import MASK, POINTER, VALUE, VECTOR, vector_of
from gpuopt.ir import PURE, Op, i32, operand, result
from gpuopt.ir.constraints import FLOAT, SIGNLESS_INTEGER, Constraint

_INTS, _FLOATS, _POINTERS = map(vector_of, (SIGNLESS_INTEGER, FLOAT, POINTER))


class Predicated(Op):
    """The op of that name, on those of the first `evl` elements that the mask lets through."""


def _family(names: str, traits: int = PURE, has_result: bool = True, **operands: Constraint) -> list[type[Op]]:
    """One op for each name. A `mask` follows the given operands, unless `cond` is one, and then `evl`."""
    constraints = operands if "cond" in operands else operands | {"mask": MASK}
    fields = {name: operand(constraint) for name, constraint in constraints.items()} | {"evl": operand(i32)}
    if has_result:
        fields["out"] = result(VALUE)
    base = type(
        "Family", (Predicated,), {"__module__": __name__, "__doc__": Predicated.__doc__, **fields}, traits=traits
    )
    kinds = []
    for name in names.split():
        full_name = f"llvm.intr.{'experimental.' if name.startswith('strided') else ''}vp.{name}"
        kinds.append(type("VP" + name.title().replace(".", ""), (base,), {"__module__": __name__}, name=full_name))
    return kinds


DECLARED = [
    *_family("add sub mul sdiv udiv srem urem shl ashr lshr and or xor smax smin umax umin", lhs=_INTS, rhs=_INTS),
    *_family("fadd fsub fmul fdiv frem", lhs=_FLOATS, rhs=_FLOATS),
    *_family("fneg", arg=_FLOATS),
    *_family("fma fmuladd", a=_FLOATS, b=_FLOATS, c=_FLOATS),
    *_family("trunc zext sext sitofp uitofp inttoptr", src=_INTS),
    *_family("fptrunc fpext fptosi fptoui", src=_FLOATS),
    *_family("ptrtoint", src=_POINTERS),
    *_family("select merge", cond=MASK, true_val=VECTOR, false_val=VECTOR),
    *_family("load", traits=0, ptr=POINTER),
    *_family("strided.load", traits=0, ptr=POINTER, stride=SIGNLESS_INTEGER),
    *_family("store", traits=0, has_result=False, val=VECTOR, ptr=POINTER),
    *_family("strided.store", traits=0, has_result=False, val=VECTOR, ptr=POINTER, stride=SIGNLESS_INTEGER),
]
