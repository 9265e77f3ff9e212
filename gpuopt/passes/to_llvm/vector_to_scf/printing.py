"""Prints a vector as nested loops that print its elements."""

from __future__ import annotations

from gpuopt.dialects import arith, scf, vector
from gpuopt.dialects.vector.kinds import UNIT_DIM, dims_of
from gpuopt.ir import Builder, IntegerType, Rewriter, Value, VectorType
from gpuopt.ir.builtin.data_layout import power_of_two_from


def _widened(b: Builder, value: Value, type: VectorType, element: IntegerType) -> Value:
    """Back ends handle integers of odd widths badly, so take the next usual width."""
    width = power_of_two_from(max(element.width, 8))
    value = b(vector.BitCast(value, type.replace(element=IntegerType(element.width))))
    if width != element.width:
        extend = arith.ExtUI if element.width == 1 or element.sign == "u" else arith.ExtSI
        value = b(extend(value, type.replace(element=IntegerType(width))))
    return b(vector.BitCast(value, type.replace(element=IntegerType(width, element.sign))))


def print_in_loops(op: vector.Print, rw: Rewriter) -> bool | None:
    value = op.source
    if value is None or not isinstance(type := value.type, VectorType) or (type.rank > 1 and type.is_scalable):
        return None
    if isinstance(type.element, IntegerType):
        value = _widened(rw, value, type, type.element)
    if type.rank != 1:
        value = rw(vector.ShapeCast(value, value.type.replace(shape=(type.size,), scalable=())))

    counters = []
    for size, scalable in dims_of(type) or [UNIT_DIM]:
        start, end, step = (rw(arith.index_constant(number)) for number in (0, size, 1))
        if scalable:
            end = rw(arith.MulI(end, rw(vector.VectorScale())))
        last = rw(arith.SubI(end, step))
        rw.insert(vector.Print(None, "open"))
        loop = rw.insert(scf.For.build(start, end, step))
        rw.insert(vector.Print(None, "close"))
        counters.append((loop.induction_var, size))
        rw.move_to_start(loop.body)
        comma = rw.insert(scf.If.build(rw(arith.CmpI("ult", loop.induction_var, last))))
        Builder(op.loc).move_to_start(comma.then_region.entry).insert(vector.Print(None, "comma"))
        rw.move_to_start(loop.body)

    position, stride = None, 1
    for counter, size in reversed(counters):
        term = rw(arith.MulI(rw(arith.index_constant(stride)), counter))
        position, stride = rw(arith.AddI(position, term)) if position else term, stride * size
    assert position
    rw.insert(vector.Print(rw(vector.Extract.at(value, position)), "no_punctuation"))
    rw.move_before(op).insert(vector.Print(None, op.punctuation))
    rw.erase(op)
    return True
