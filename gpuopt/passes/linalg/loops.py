"""Lowers structured ops on buffers to loops around their bodies."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from typing import Literal

from gpuopt.dialects import affine, arith, linalg, memref, scf, tensor
from gpuopt.dialects.affine.compose import apply_each, canonicalize
from gpuopt.dialects.arith.ops.arithmetic import as_value
from gpuopt.dialects.linalg.indexing import identity, loop_sources
from gpuopt.dialects.linalg.sizes import loop_sizes
from gpuopt.dialects.tensor.patterns.values import dim_of_empty
from gpuopt.dialects.tensor.sizes import size_of
from gpuopt.interfaces.destinations import DestinationStyle
from gpuopt.interfaces.views import Index, known
from gpuopt.ir import (
    AffineDim,
    AffineMap,
    Block,
    Builder,
    Decline,
    MemRefType,
    Op,
    Region,
    Rewriter,
    Rules,
    Value,
    ValueMap,
    hint,
    index,
)
from gpuopt.passes.linalg.rule_sets import canonical_of
from gpuopt.rewrite.greedy import apply_greedily

LoopKind = Literal["for", "parallel", "affine"]


def _loop_sizes(b: Builder, op: linalg.Structured) -> list[Index]:
    """Unlike `sizes.loop_sizes` it asks for no size in vain."""
    sources = loop_sources(op.indexing_maps) or ()
    sizes = {(number, dim): size_of(b, op.operands[number], dim) for number, dim in sorted(sources)}
    return [sizes[source] for source in sources]


def _enter(b: Builder, loop: Op) -> Block:
    """Insert a loop, and move to the end of its body."""
    body = b.insert(loop).regions[0].entry
    assert body.last is not None
    body.last.loc = b.loc
    b.move_before(body.last)
    return body


def _body(count: int, end: Op, b: Builder) -> Region:
    block = Block([index] * count, b.loc)
    block.insert(end)
    return Region(block)


def _affine_nest(b: Builder, sizes: Sequence[Index]) -> list[Block]:
    bodies = []
    for size in sizes:
        start, number = AffineMap.constant(0), known(size)
        if number is None:
            assert isinstance(size, Value)
            bounds = identity(1), [b(arith.index_constant(0))], identity(1), [size]
        else:
            bounds = start, [], AffineMap.constant(number), []
        bodies.append(_enter(b, affine.For(*bounds, 1, (), (), _body(1, affine.Yield(()), b))))
    return bodies


def _scf_nest(b: Builder, sizes: Sequence[Index], in_parallel: Sequence[bool]) -> list[Block]:
    if not sizes:
        return []
    zero, first, one = as_value(b, 0), as_value(b, sizes[0]), as_value(b, 1)
    ends = [first, *[as_value(b, size) for size in sizes[1:]]]
    bodies = []
    for is_parallel, run in itertools.groupby(range(len(ends)), in_parallel.__getitem__):
        uppers = [ends[loop] for loop in run]
        if is_parallel:
            count = len(uppers)
            body = _body(count, scf.Reduce((), ()), b)
            bodies.append(_enter(b, scf.Parallel([zero] * count, uppers, [one] * count, (), (), body)))
        else:
            bodies += [_enter(b, scf.For.build(zero, upper, one, (), b.loc)) for upper in uppers]
    return bodies


def _indices(b: Builder, map: AffineMap, point: Sequence[Value]) -> list[Value]:
    indices = []
    for expr in map.results:
        if isinstance(expr, AffineDim):
            indices.append(point[expr.position])
        else:
            indices.append(b(affine.Apply(*canonicalize(map.with_results([expr]), point))))
    return indices


def emit_iteration(
    b: Builder, op: linalg.Structured, point: Sequence[Value], is_affine: bool = False, is_verbatim: bool = False
) -> None:
    """The loads, the body and the stores of the iteration at `point`, of an op on buffers.

    If verbatim, each access has the expressions of its map right before it, with nothing simplified.
    """
    body, maps, first_init = op.body, op.indexing_maps, op.num_inputs
    indices_of = apply_each if is_verbatim else _indices
    elements: ValueMap = {}
    for number, value in enumerate(op.operands):
        arg = body.args[number]
        if arg.is_used and isinstance(value.type, MemRefType):
            at = indices_of(b, maps[number], point)
            value = b(affine.Load(value, identity(len(at)), at, arg.type) if is_affine else memref.Load(value, at))
        elements[arg] = value
    targets = [] if is_verbatim else [_indices(b, map, point) for map in maps[first_init:]]
    *computation, end = body.ops
    for inner in computation:
        if isinstance(inner, linalg.Index):
            elements[inner.out] = point[inner.dim]
        else:
            b.clone(inner, elements)
    for position, yielded in enumerate(end.operands):
        new, init = elements.get(yielded, yielded), op.operands[first_init + position]
        at = apply_each(b, maps[first_init + position], point) if is_verbatim else targets[position]
        b.insert(affine.Store(new, init, identity(len(at)), at) if is_affine else memref.Store(new, init, at))


def lower_to_loops(rw: Rewriter, op: linalg.Structured, kind: LoopKind = "for") -> list[Op]:
    """Replace an op on buffers by loops, and give those, outermost first."""
    if not op.is_on_buffers:
        raise Decline("expected linalg op with buffer semantics")
    rw.build_at(op)
    sizes = _loop_sizes(rw, op)
    if kind == "affine":
        bodies = _affine_nest(rw, sizes)
    else:
        bodies = _scf_nest(rw, sizes, [kind == each == "parallel" for each in op.iterator_types])
    emit_iteration(rw, op, [arg for body in bodies for arg in body.args], kind == "affine")
    rw.move_before(op).erase(op)
    return [body.parent_op for body in bodies if body.parent_op]


def lower_verbatim(rw: Rewriter, op: linalg.Structured) -> list[Op]:
    """Like `lower_to_loops`, in the form that mlir-opt gives a script: each loop has constants of its own."""
    if not op.is_on_buffers:
        raise Decline("expected linalg op with buffer semantics")
    rw.build_at(op)
    bodies = [body for size in loop_sizes(rw, op) for body in _scf_nest(rw, [size], [False])]
    emit_iteration(rw, op, [body.args[0] for body in bodies], is_verbatim=True)
    rw.move_before(op).erase(op)
    return [body.parent_op for body in bodies if body.parent_op]


def _lower_all(root: Op, kind: LoopKind) -> None:
    rules = Rules()

    @rules.on(linalg.Structured)
    def to_loops(op: linalg.Structured, rw: Rewriter) -> bool:
        lower_to_loops(rw, op, kind)
        return True

    apply_greedily(root, rules + canonical_of(memref.Dim, tensor.Dim, affine.Apply, but=dim_of_empty))
    left = next((op for op in root.find(DestinationStyle) if op.dialect == "linalg"), None)
    if isinstance(left, linalg.Structured):
        hint(left.loc, f"'{left.name}' works on tensors, so it gets no loops; run -one-shot-bufferize first")
    elif left is not None:
        hint(left.loc, f"'{left.name}' is no single nest of loops, so it is left as it is")


def convert_linalg_to_loops(root: Op) -> None:
    """Lower structured ops on buffers to `scf.for` loops.

        linalg.fill ins(%x : f32) outs(%m : memref<8xf32>)

    becomes

        scf.for %i = %c0 to %c8 step %c1 {
          memref.store %x, %m[%i] : memref<8xf32>
        }
    """
    _lower_all(root, "for")


def convert_linalg_to_parallel_loops(root: Op) -> None:
    """Lower structured ops on buffers to `scf.parallel` loops, with `scf.for` for the reductions.

        linalg.fill ins(%x : f32) outs(%m : memref<4x8xf32>)

    becomes

        scf.parallel (%i, %j) = (%c0, %c0) to (%c4, %c8) step (%c1, %c1) {
          memref.store %x, %m[%i, %j] : memref<4x8xf32>
          scf.reduce
        }
    """
    _lower_all(root, "parallel")


def convert_linalg_to_affine_loops(root: Op) -> None:
    """Lower structured ops on buffers to affine loops, loads and stores.

        linalg.fill ins(%x : f32) outs(%m : memref<8xf32>)

    becomes

        affine.for %i = 0 to 8 {
          affine.store %x, %m[%i] : memref<8xf32>
        }
    """
    _lower_all(root, "affine")
