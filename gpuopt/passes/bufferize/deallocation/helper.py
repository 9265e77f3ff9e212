"""The function that decides at run time which of several buffers to free."""

from __future__ import annotations

from collections.abc import Callable

from gpuopt.dialects import arith, func, memref, scf
from gpuopt.ir import DYNAMIC, FALSE, TRUE, Block, Builder, FunctionType, Location, MemRefType, Region, Value, i1, index

_ADDRESSES, _FLAGS = MemRefType((DYNAMIC,), index), MemRefType((DYNAMIC,), i1)


def build_helper(name: str, loc: Location) -> func.Func:
    """It is given the addresses of the listed buffers, those of the retained ones, and the conditions.

    It fills two arrays: which listed buffers to free, and which retained ones are owned.
    """
    types = _ADDRESSES, _ADDRESSES, _FLAGS, _FLAGS, _FLAGS
    block = Block(types, loc)
    listed, retained, conditions, must_free, owned = block.args
    b = Builder(loc).move_to_end(block)
    zero, one = b(arith.index_constant(0)), b(arith.index_constant(1))
    true, false = b(arith.Constant(TRUE)), b(arith.Constant(FALSE))
    listed_count, retained_count = b(memref.Dim(listed, zero)), b(memref.Dim(retained, zero))

    def for_each(count: Value, body: Callable[[Value], object]) -> None:
        loop = b.insert(scf.For.build(zero, count, one, (), loc))
        with b.excursion():
            b.move_to_start(loop.body)
            body(loop.induction_var)

    def and_all(start: Value, count: Value, test: Callable[[Value], Value]) -> Value:
        loop = b.insert(scf.For.build(zero, count, one, [start], loc))
        with b.excursion():
            b.move_to_end(loop.body)
            b.insert(scf.Yield([b(arith.AndI(loop.iter_args[0], test(loop.induction_var)))]))
        return loop.result

    def decide(position: Value) -> None:
        address = b(memref.Load(listed, [position]))
        condition = b(memref.Load(conditions, [position]))

        def differs_from_retained(other: Value) -> Value:
            kept = b(memref.Load(retained, [other]))
            if_same = b.insert(scf.If.build(b(arith.CmpI("eq", kept, address))))
            with b.excursion():
                b.move_to_start(if_same.then_region.entry)
                b.insert(memref.Store(b(arith.OrI(b(memref.Load(owned, [other])), condition)), owned, [other]))
            return b(arith.CmpI("ne", kept, address))

        def differs_from_earlier(other: Value) -> Value:
            return b(arith.CmpI("ne", b(memref.Load(listed, [other])), address))

        is_alone = and_all(and_all(true, retained_count, differs_from_retained), position, differs_from_earlier)
        b.insert(memref.Store(b(arith.AndI(is_alone, condition)), must_free, [position]))

    for_each(retained_count, lambda position: b.insert(memref.Store(false, owned, [position])))
    for_each(listed_count, decide)
    b.insert(func.Return(()))
    function = func.Func(name, FunctionType(types, ()), Region(block), sym_visibility="private")
    function.loc = loc
    return function
