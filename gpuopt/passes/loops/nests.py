"""What the passes on both kinds of counted loop share: finding nests, and copying and inlining bodies."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

from gpuopt.interfaces.flow import inline_body, last_op, with_result_types
from gpuopt.interfaces.loops import LoopLike
from gpuopt.ir import IndexType, IntegerType, Op, Rewriter, Type, Value, ValueMap

AnyLoop = TypeVar("AnyLoop", bound=LoopLike)
MAX_UNROLLED_OPS = 1_000_000


def perfect_nest(outer: AnyLoop) -> list[AnyLoop]:
    """The loop, and each loop of its kind that is all that the one before holds."""
    nest = [outer]
    while isinstance(inner := (body := nest[-1].regions[0].entry).first, type(outer)) and inner.next is body.last:
        nest.append(inner)
    return nest


def loops_around(op: Op, kind: type[AnyLoop], root: Op | None = None) -> list[AnyLoop]:
    """Outermost first, from `root` on if one is given."""
    found: list[AnyLoop] = []
    for each in op.ancestors() if op is not root else ():
        if isinstance(each, kind):
            found.append(each)
        if each is root:
            break
    return found[::-1]


def innermost_loops(root: Op, kind: type[AnyLoop]) -> list[AnyLoop]:
    loops = root.find(kind)
    outer = {loop.enclosing(kind) for loop in loops}
    return [loop for loop in loops if loop not in outer]


def is_empty(loop: LoopLike) -> bool:
    """Whether it holds nothing but its terminator."""
    body = loop.regions[0].entry
    return body.first is body.last


def inline_iteration(rw: Rewriter, loop: LoopLike, variable: Value) -> None:
    """Replace a loop by its body, once."""
    rw.replace(loop, inline_body(rw, loop.regions[0], loop, [variable, *loop.initial_values]))


def carrying_one_more(rw: Rewriter, loop: AnyLoop, initial: Value, yielded: Value) -> AnyLoop:
    """Replace a loop by one that also carries this value, as its last."""
    end = last_op(loop.regions[0])
    loop.regions[0].entry.add_arg(initial.type, initial.loc)
    end.set_operands([*end.operands, yielded])
    loop.add_initial_value(initial)
    new = with_result_types(rw.move_before(loop), loop, [*loop.result_types, initial.type])
    rw.replace(loop, new.results[:-1])
    return new


def append_copy(rw: Rewriter, loop: AnyLoop) -> AnyLoop:
    """A copy after the loop, which starts with its results and stands for them."""
    copy = rw.move_after(loop).clone(loop)
    first = len(loop.operands) - len(loop.results)
    for position, (old, new) in enumerate(zip(loop.results, copy.results, strict=True), first):
        rw.replace_uses(old, new)
        copy.set_operand(position, old)
    return copy


def fits_type(number: int, type: Type) -> bool:
    """Whether a step or a count of iterations is a positive number of a loop's type, or zero."""
    assert isinstance(type, (IntegerType, IndexType))
    return 0 <= number < 2 ** (type.width - 1)


def check_unrolled_size(loop: LoopLike, factor: int) -> None:
    if factor * len(loop.walk()) > MAX_UNROLLED_OPS:
        raise loop.error(f"unrolled {factor} times would have more than {MAX_UNROLLED_OPS} ops")


def repeat_body(rw: Rewriter, loop: LoopLike, factor: int, advanced: Callable[[int], Value]) -> None:
    """Make the body do `factor` iterations. `advanced(n)` builds the induction variable of `n` iterations later."""
    # Copies are made of a copy, so that no value both stands for another and has one that stands for it.
    end, model = last_op(loop.regions[0]), loop.clone()
    variable, *carried = model.regions[0].args
    ops = model.body_ops()[:-1]
    yielded = list(end.operands)
    rw.move_before(end)
    rw.loc = loop.loc
    for number in range(1, factor):
        copies: ValueMap = dict(zip(carried, yielded, strict=True))
        if variable.is_used:
            copies[variable] = advanced(number)
        for op in ops:
            rw.clone(op, copies)
        yielded = [copies.get(value, value) for value in model.yielded_values]
    model.erase()
    end.set_operands(yielded)
    rw.changed(loop)
