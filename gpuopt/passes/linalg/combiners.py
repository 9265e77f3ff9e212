"""How the body of a structured op reduces, and whether more iterations on padding would change what it gives."""

from __future__ import annotations

import math
from collections.abc import Collection, Mapping
from typing import NamedTuple

from gpuopt.dialects import arith, complex, linalg, tensor, ub
from gpuopt.interfaces.effects import is_effect_free
from gpuopt.interfaces.speculation import Division, is_safe_itself
from gpuopt.ir import (
    AffineDim,
    ArrayAttr,
    Attribute,
    ComplexType,
    Decline,
    FloatAttr,
    FloatType,
    IndexType,
    IntegerType,
    Op,
    Rewriter,
    Type,
    Value,
)

_KINDS: dict[type[Op], str] = {
    **dict.fromkeys([arith.AddI, arith.AddF], "add"),
    **dict.fromkeys([arith.MulI, arith.MulF], "mul"),
    **{arith.AndI: "and", arith.OrI: "or", arith.XOrI: "xor"},
    **{arith.MinSI: "minsi", arith.MinUI: "minui", arith.MaxSI: "maxsi", arith.MaxUI: "maxui"},
    **{arith.MinimumF: "minimumf", arith.MaximumF: "maximumf", arith.MinNumF: "minnumf", arith.MaxNumF: "maxnumf"},
}
_NEUTRAL = {"mul": 1, "and": -1, "minui": -1, "minimumf": math.inf, "maximumf": -math.inf}
_NEUTRAL |= {"minnumf": math.nan, "maxnumf": -math.nan}


class Combiner(NamedTuple):
    """In each iteration `op` joins `term` to the element of an init, and nothing else sees that element."""

    op: Op
    term: Value
    kind: str  # as the vector dialect calls it

    @property
    def neutral(self) -> Attribute:
        """The term that changes nothing."""
        type = self.term.type
        sign_bit = 1 << getattr(type, "width", 64) >> 1
        number = {**_NEUTRAL, "minsi": sign_bit - 1, "maxsi": -sign_bit}.get(self.kind, 0)
        if math.isinf(number) and isinstance(type, FloatType) and "ninf" in getattr(self.op, "fastmath", ()):
            return FloatAttr(FloatAttr.of(number, type).bits - 1, type)  # the last number before infinity
        return arith.number_attr(number, type)

    def is_neutral(self, term: Value) -> bool:
        number = term.const
        if number is not None and self.kind in ("minnumf", "maxnumf"):
            return bool(math.isnan(number) or number == _NEUTRAL[self.kind[:3] + "imumf"])
        return term.const_attr is self.neutral or (self.kind == "add" and number == 0)

    def joining(self, first: Value, second: Value) -> Op:
        """A detached op like `op` on other values."""
        return self.op.create([first, second], [first.type], self.op.attrs)


def _term_of(joining: Op, carried: Value) -> Value:
    """What the op joins to the carried value, which is one of its operands."""
    return joining.operands[1 if joining.operands[0] is carried else 0]


def combiner_of(op: linalg.Structured, result: int) -> Combiner | None:
    """For the init of that number."""
    carried, total = op.body.args[op.init_span()[result]], op.yielded[result]
    joining = total.op
    if joining is None or type(joining) not in _KINDS or joining.parent is not op.body:
        return None
    if carried.use_count != 1 or total.use_count != 1 or carried not in joining.operands:
        return None
    term = _term_of(joining, carried)
    if depends_on(op, term, op.body.args[op.num_inputs :]):
        return None
    return Combiner(joining, term, _KINDS[type(joining)])


def depends_on(op: linalg.Structured, value: Value, sources: Collection[Value]) -> bool:
    """Whether the body computes a value from any of these."""
    reached = set(sources)
    for inner in op.body.ops:
        if any([operand in reached for each in inner.walk() for operand in each.operands]):
            reached.update(inner.results)
    return value in reached


def _is_zero_product(op: Op) -> bool:
    return isinstance(op, arith.MulF) and 0 in (op.lhs.const, op.rhs.const)


def _fold_body(op: linalg.Structured, elements: Mapping[int, Attribute]) -> None:
    rw = Rewriter().move_to_start(op.body)
    for number, element in elements.items():
        argument = op.body.args[number]
        if element is not ub.POISON:
            argument.replace_uses(rw(constant_of(element, argument.type)))
    for inner in op.body.ops:
        if len(inner.results) == 1 and not inner.regions and inner.operands:
            made = arith.constant(0, inner.result.type) if _is_zero_product(inner) else inner.clone()
            if (folded := rw.move_before(inner).fold(made)).const_attr is not None:
                rw.replace(inner, folded)
            elif not made.is_erased:
                made.erase()


def _is_sum_with_zero(total: Value, carried: Value) -> bool:
    """For what `Combiner` does not cover: a sum of complex numbers."""
    if total.op is None or total.op.name != "complex.add" or carried not in total.op.operands:
        return False
    term = _term_of(total.op, carried)
    factors = term.op.operands if term.op is not None and term.op.name == "complex.mul" else [term]
    return any([is_zero(factor.const_attr) for factor in factors])


def is_zero(attr: Attribute | None) -> bool:
    parts = getattr(attr, "items", (attr,))
    return all([getattr(part, "value", None) == 0 for part in parts])


def _padding_fault(op: linalg.Structured, loop: int) -> str | None:
    """Of an op whose body has been folded for an iteration that lies past the end of `loop`."""
    counters = [each.out for each in op.index_ops() if each.dim == loop]
    for inner in op.body.ops:
        if not is_effect_free(inner):
            return f"'{inner.name}' has effects, which would also happen for the padding"
        if isinstance(inner, Division) and inner.operands[1].const == 0 and not is_safe_itself(inner):
            return f"'{inner.name}' would divide by the padding, which is zero"
        if isinstance(inner, tensor.Extract) and any([depends_on(op, each, counters) for each in inner.indices]):
            return "'tensor.extract' would read past the end of its tensor"
    for result, number in enumerate(op.init_span()):
        carried, total = op.body.args[number], op.yielded[result]
        if AffineDim(loop) in op.indexing_maps[number].results or total is carried:
            continue
        combiner = combiner_of(op, result)
        if not (combiner.is_neutral(combiner.term) if combiner else _is_sum_with_zero(total, carried)):
            needed = f": each added term must be {combiner.neutral.text}" if combiner else ""
            return f"loop #{loop} is a reduction, whose result the padding would change{needed}"
    return None


def check_padding(op: linalg.Structured, loops: Collection[int], padding: Mapping[int, Attribute]) -> None:
    """Raise `Decline` unless these loops can run longer, over operands that go on with these elements."""
    for loop in sorted(loops):
        copy = op.clone()
        _fold_body(copy, {n: each for n, each in padding.items() if AffineDim(loop) in op.indexing_maps[n].results})
        fault = _padding_fault(copy, loop)
        copy.erase()
        if fault:
            raise Decline(fault)


def zero_attr(type: Type) -> Attribute:
    """Raises `Decline` if the type is no number."""
    if isinstance(type, ComplexType):
        return ArrayAttr((zero_attr(type.element),) * 2)
    if not isinstance(type, (FloatType, IntegerType, IndexType)) or (isinstance(type, IntegerType) and type.sign):
        raise Decline(f"there is no constant 0 of type '{type}'")
    return arith.number_attr(0, type)


def constant_of(attr: Attribute, type: Type) -> Op:
    """A detached op for a number, a complex number or poison."""
    if attr is ub.POISON:
        return ub.Poison(type)
    return complex.Constant(attr, type) if isinstance(attr, ArrayAttr) else arith.Constant(attr)
