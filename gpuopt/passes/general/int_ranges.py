"""The passes that simplify integer arithmetic by the ranges of its operands."""

from __future__ import annotations

from gpuopt.analysis.flow import owner_of
from gpuopt.analysis.integer_ranges import IntegerRanges
from gpuopt.dialects import arith
from gpuopt.dialects.arith.evaluation import filled
from gpuopt.interfaces.effects import is_trivially_dead
from gpuopt.ir import CONSTANT, Builder, Op, Rewriter, Rules, Value
from gpuopt.ir.folding import materialize_constant
from gpuopt.rewrite.greedy import apply_greedily


def int_range_optimizations(root: Op) -> None:
    """Replace the integers whose range has one value, and the remainders that change nothing.

    scf.for %i = %c0 to %c4 step %c1 {
      %small = arith.cmpi slt, %i, %c8 : index   // becomes true
      %r = arith.remui %i, %c8 : index           // its users now use %i
    }
    """
    facts, patterns = IntegerRanges(root).facts, Rules()
    known = {value: number for value, range in facts.items() if (number := range.constant) is not None}

    def replace(value: Value, dialect: str, rw: Rewriter) -> bool:
        attr = filled(known[value], value.type) if value in known and value.is_used else None
        if attr is None:
            return False
        op = materialize_constant(dialect, attr, value.type) or materialize_constant("arith", attr, value.type)
        if op is not None:
            rw.replace_uses(value, rw(op))
            facts[op.result] = facts[value]
        return op is not None

    def use_constants(op: Op, rw: Rewriter) -> bool:
        if op.traits & CONSTANT:
            return False
        changed = any([replace(value, op.dialect, rw) for value in op.results])
        if changed and is_trivially_dead(op):
            rw.erase(op)
            return True
        for block in [block for region in op.regions for block in region.blocks]:
            rw.move_to_start(block)
            changed |= any([replace(arg, op.dialect, rw) for arg in block.args])
        return changed

    owners = [owner_of(value) for value in known if value.block]
    for kind in {type(op) for op in owners if op is not None}:
        patterns.add(kind, use_constants)

    @patterns.on(arith.RemSI, arith.RemUI)
    def drop_needless_remainder(op: arith.IntBinary, rw: Rewriter) -> Value | None:
        modulus, dividend = op.rhs.const, facts.get(op.lhs)
        if modulus is None or dividend is None:
            return None
        low, high = dividend.bounds(isinstance(op, arith.RemSI))
        return op.lhs if low >= 0 and high < modulus else None

    apply_greedily(root, patterns)


_UNSIGNED: dict[type[Op], type[Op]] = {
    arith.DivSI: arith.DivUI,
    arith.CeilDivSI: arith.CeilDivUI,
    arith.FloorDivSI: arith.DivUI,
    arith.RemSI: arith.RemUI,
    arith.MinSI: arith.MinUI,
    arith.MaxSI: arith.MaxUI,
    arith.ExtSI: arith.ExtUI,
}


def arith_unsigned_when_equivalent(root: Op) -> None:
    """Make a signed op unsigned where none of its operands and results can be negative.

    %id = gpu.thread_id x
    %row = arith.divsi %id, %c32 : index   // becomes arith.divui

    As in mlir-opt, one run knows nothing of what it has made, so a second may change more.
    """
    facts, b = IntegerRanges(root).facts, Builder()

    def are_natural(*values: Value) -> bool:
        return all([value in facts and facts[value].signed[0] >= 0 for value in values])

    for op in root.walk():
        if type(op) in _UNSIGNED and are_natural(*op.operands, *op.results):
            unsigned = _UNSIGNED[type(op)].create(op.operands, op.result_types, op.attrs)
        elif isinstance(op, arith.CmpI) and op.predicate[0] == "s" and are_natural(*op.operands):
            unsigned = arith.CmpI("u" + op.predicate[1:], op.lhs, op.rhs)
        else:
            continue
        b.build_at(op)
        op.result.replace_uses(b(unsigned))
        op.erase()
