"""Turns one kind of scf loop into another."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from gpuopt.dialects import arith, scf
from gpuopt.dialects.arith.ops.arithmetic import as_value
from gpuopt.interfaces.flow import inline_body, last_op
from gpuopt.ir import Block, Decline, Op, Region, Rewriter, Rules, Value, hint
from gpuopt.rewrite.greedy import apply_greedily

_to_while = Rules()


def scf_for_to_while(root: Op) -> None:
    """Turn each scf.for into an scf.while.

    scf.for %i = %a to %b step %s {          scf.while (%i = %a) { scf.condition(%i < %b) %i }
      ...                              =>    do { ...  scf.yield %i + %s }
    """
    apply_greedily(root, _to_while)


@_to_while.on(scf.For)
def for_to_while(loop: scf.For, rw: Rewriter) -> Sequence[Value]:
    """Returns what stands for the loop's results."""
    body, end = loop.body, last_op(loop.region)
    test = Block(body.arg_types, loop.loc)
    inits = [loop.lower_bound, *loop.init_args]
    result = rw.insert(scf.While(inits, body.arg_types, Region(test), Region(body)).set_attrs(dict(loop.attrs.items)))
    goes_on = rw.move_to_end(test)(arith.CmpI("ult" if loop.unsigned_cmp else "slt", test.args[0], loop.upper_bound))
    rw.insert(scf.Condition(goes_on, test.args))
    end.set_operands([rw.move_to_start(body)(arith.AddI(body.args[0], loop.step)), *end.operands])
    for op in body.ops:
        rw.changed(op)
    return result.results[1:]


def _convert_each_forall(root: Op, convert: Callable[[Rewriter, scf.Forall], object]) -> None:
    rw = Rewriter()
    for loop in root.find(scf.Forall):
        try:
            convert(rw, loop)
        except Decline as reason:
            raise loop.error(str(reason)) from None


def scf_forall_to_for(root: Op) -> None:
    """Turn each scf.forall into a nest of scf.for.

    scf.forall (%i, %j) in (4, %n) {          scf.for %i = %c0 to %c4 step %c1 {
      ...                               =>      scf.for %j = %c0 to %n step %c1 {
    """
    _convert_each_forall(root, forall_to_for)


def scf_forall_to_parallel(root: Op) -> None:
    """Turn each scf.forall into an scf.parallel, which keeps its mapping.

    scf.forall (%i) in (%n) {   =>   scf.parallel (%i) = (%c0) to (%n) step (%c1) {
    """
    _convert_each_forall(root, forall_to_parallel)


def scf_parallel_for_to_nested_fors(root: Op) -> None:
    """Turn each scf.parallel that has no reduction into a nest of scf.for.

    scf.parallel (%i, %j) = (%a, %b) to (%m, %n) ... {          scf.for %i = %a to %m ... {
      ...                                                 =>      scf.for %j = %b to %n ... {
    """
    rw = Rewriter()
    for loop in root.find(scf.Parallel):
        if loop.results:
            hint(loop.loc, "this loop stays parallel, since it has a reduction; -convert-scf-to-cf lowers those too")
        else:
            parallel_to_for(rw, loop)


def _bounds(rw: Rewriter, loop: scf.Forall) -> list[list[Value]]:
    if loop.outputs:
        raise Decline("has shared_outs, which are tensors; bufferize the program first")
    rw.build_at(loop)
    return [[as_value(rw, each) for each in bounds] for bounds in loop.bounds]


def forall_to_for(rw: Rewriter, loop: scf.Forall) -> list[scf.For]:
    return _replace_by_nest(rw, loop, _bounds(rw, loop))


def parallel_to_for(rw: Rewriter, loop: scf.Parallel) -> list[scf.For]:
    """The loop must have no reduction."""
    rw.build_at(loop)
    return _replace_by_nest(rw, loop, [loop.lower_bound, loop.upper_bound, loop.step])


def _replace_by_nest(rw: Rewriter, loop: Op, bounds: Sequence[Sequence[Value]]) -> list[scf.For]:
    nest = []
    for lower, upper, step in zip(*bounds, strict=True):
        nest.append(rw.insert(scf.For.build(lower, upper, step, loc=loop.loc)))
        rw.move_to_start(nest[-1].body)
    inline_body(rw, loop.regions[0], last_op(nest[-1].region) if nest else loop, [each.induction_var for each in nest])
    rw.erase(loop)
    return nest


def forall_to_parallel(rw: Rewriter, loop: scf.Forall) -> scf.Parallel:
    if not loop.rank:
        raise Decline("has no induction variable, and an 'scf.parallel' needs one")
    lower, upper, step = _bounds(rw, loop)
    end = last_op(loop.region)
    parallel = rw.insert(scf.Parallel(lower, upper, step, (), (), Region(loop.body)))
    parallel.set_attr("mapping", loop.get_attr("mapping"))
    rw.move_before(end).replace(end, scf.Reduce((), ()))
    rw.erase(loop)
    return parallel
