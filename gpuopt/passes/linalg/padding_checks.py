"""Whether more iterations, on padding, would change what a structured op gives or does."""

from __future__ import annotations

from collections.abc import Collection, Mapping

from gpuopt.dialects import arith, linalg, tensor, ub
from gpuopt.dialects.linalg.reductions import other_operand
from gpuopt.interfaces.effects import is_effect_free
from gpuopt.interfaces.speculation import Division, is_safe_itself
from gpuopt.ir import AffineDim, Attribute, Decline, Op, Rewriter, Value
from gpuopt.passes.linalg.combiners import combiner_of, depends_on
from gpuopt.passes.linalg.scalars import constant_of, is_zero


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
    term = other_operand(total.op, carried)
    factors = term.op.operands if term.op is not None and term.op.name == "complex.mul" else [term]
    return any([is_zero(factor.const_attr) for factor in factors])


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
        indexed = [number for number in padding if AffineDim(loop) in op.indexing_maps[number].results]
        _fold_body(copy, {number: padding[number] for number in indexed})
        fault = _padding_fault(copy, loop)
        copy.erase()
        if fault:
            raise Decline(fault)
