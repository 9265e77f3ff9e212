"""Turns nests of mapped parallel loops into launches."""

from __future__ import annotations

import math
from collections import defaultdict
from contextlib import suppress
from typing import NamedTuple

from gpuopt.analysis.aliases import Aliases
from gpuopt.dialects import affine, arith, gpu, scf
from gpuopt.dialects.affine.compose import evaluate
from gpuopt.dialects.gpu.attributes.mappings import ParallelLoopDimMapping
from gpuopt.interfaces.effects import is_effect_free
from gpuopt.interfaces.flow import last_op
from gpuopt.interfaces.memory import buffer_of
from gpuopt.ir import (
    READ,
    UNIT,
    WRITE,
    AffineConstant,
    AffineDim,
    AffineMap,
    AffineSymbol,
    ArrayAttr,
    Block,
    Builder,
    Op,
    Value,
    ValueMap,
)
from gpuopt.ir.constraints import FLOAT, SIGNLESS_INTEGER
from gpuopt.passes.gpu.combiners import apply_combiner, is_identity
from gpuopt.passes.gpu.loop_checks import (
    PROCESSORS,
    hint_if_empty,
    is_on_device,
    leaf_effects,
    stays_on_host,
    why_too_large,
)
from gpuopt.passes.gpu.map_loops import MAPPING

_D0, _S0, _S1 = AffineDim(0), AffineSymbol(0), AffineSymbol(1)
_POSITION = _D0 * _S0 + _S1  # of an id, a step and a lower bound
_TRIPS = (_D0 - _S0).ceildiv(_S1)  # of an upper bound, a lower bound and a step


def convert_parallel_loops_to_gpu(root: Op) -> None:
    """Turn each nest of scf.parallel that has a `mapping` into a gpu.launch.

    A sequential dimension becomes an scf.for, and a reduction over the threads a gpu.all_reduce.
    Where only a limit of an upper bound is known before the launch, an scf.if guards the body.
    A nest that cannot run as one kernel stays on the host, with a hint that says why.

        scf.parallel (%i) = (%a) to (%b) step (%s) {        %n = affine.apply ((%b - %a) ceildiv %s)
          ...                                          =>   gpu.launch blocks(%x, ...) in (%size = %n, ...) ... {
        } {mapping = [<processor = block_x, ...>]}            %i = affine.apply (%x * %s + %a)
    """
    for loop in [op for op in root.find(scf.Parallel) if op.enclosing(scf.Parallel) is None]:
        convert_nest(loop)


def convert_nest(loop: scf.Parallel) -> None:
    kernel = _Kernel(loop)
    try:
        kernel.build()
    except _StaysOnHost as refusal:
        kernel.host.erase()
        if not is_on_device(loop):
            stays_on_host(loop, refusal.reason, refusal.op)
    else:
        hint_if_empty(loop, kernel.sizes)
        kernel.install()


def convert_tiled_nest(loop: scf.Parallel, least_threads: int) -> bool:
    """Convert it only if the launch is sure to be valid, with so many threads in a block. Says whether it was."""
    kernel = _Kernel(loop)
    with suppress(_StaysOnHost):
        kernel.build()
        threads = math.prod([size or 0 for processor, size in kernel.sizes.items() if processor.startswith("thread")])
        if threads >= least_threads and all([size is not None and size > 0 for size in kernel.sizes.values()]):
            kernel.install()
            return True
    kernel.host.erase()
    return False


class _StaysOnHost(Exception):
    def __init__(self, op: Op, reason: str) -> None:
        self.op = op
        self.reason = reason


class _Touch(NamedTuple):
    """A read or write by `op`, which is in the loops that are mapped to `processors`."""

    op: Op
    kind: int
    processors: frozenset[str]


def _marks(loop: scf.Parallel) -> list[ParallelLoopDimMapping]:
    given = loop.get_attr(MAPPING)
    if not isinstance(given, ArrayAttr):
        raise _StaysOnHost(loop, "a loop has no mapping; run -gpu-map-parallel-loops first")
    marks = [each for each in given.items if isinstance(each, ParallelLoopDimMapping)]
    if len(marks) < max(len(given.items), len(loop.step)):
        error = loop.error("expected mapping attribute for lowering to GPU")
        raise error.hint(loop.loc, f"each of its {len(loop.step)} dimensions needs a #gpu.loop_dim_map")
    for map in [each for mark in marks for each in (mark.map, mark.bound)]:
        if (map.num_dims, map.num_symbols, len(map.results)) != (1, 0, 1):
            raise loop.error(f"expected a mapping from one dimension to one result, but got {map.body()}")
    return marks[: len(loop.step)]


class _Kernel:
    """The launch for one nest, built beside the IR so that it can be dropped."""

    def __init__(self, nest: scf.Parallel) -> None:
        self.nest = nest
        self.host = Block()  # the launch, and before it the ops that compute its sizes
        self.outside = Builder(nest.loc).move_to_end(self.host)
        one = self.outside(arith.index_constant(1))
        self.launch = self.outside.insert(gpu.Launch.build([one] * 3, [one] * 3, nest.loc))
        self.launch.set_attr("SCFToGPU_visited", UNIT)  # mlir-opt leaves this mark behind
        self.outside.move_before(self.launch)
        self.inside = Builder(nest.loc).move_to_end(self.launch.body.entry)
        self.inside.move_before(self.inside.insert(gpu.Terminator()))
        self.copies: ValueMap = {}
        self.sizes: dict[str, int | None] = {}  # of each mapped processor, if known
        self.touches: dict[Value | None, list[_Touch]] = defaultdict(list)  # by buffer
        self.reductions: dict[Op, set[str]] = {}  # the processors of each loop that reduces
        self.written: list[tuple[Value, Op]] = []  # since the last scope ended
        self.has_effects = False
        self.left_scope = False  # whether a guard or a sequential loop has ended

    def build(self) -> None:
        self._loop(self.nest, frozenset())
        if not self.nest.is_unused:
            error = self.nest.error("cannot be mapped to the GPU: a reduction cannot span blocks or leave the kernel")
            raise error.hint(
                self.nest.loc, "map it to threads, in a loop that is mapped to blocks and stores the result"
            )
        spread = {processor for processor, size in self.sizes.items() if size != 1}
        for loop, processors in self.reductions.items():
            if not loop.is_unused and processors & spread != {each for each in spread if each.startswith("thread")}:
                raise _StaysOnHost(loop, "a reduction must be mapped to all the threads of one block, and no more")
        for buffer, touches in self.touches.items():
            self._check_repeats(buffer, touches, spread)
        if reason := why_too_large(self.sizes):
            raise _StaysOnHost(self.nest, reason)

    def install(self) -> None:
        assert self.nest.parent
        self.nest.parent.take_ops(self.host, self.nest)
        self.nest.erase()

    def _check_repeats(self, buffer: Value | None, touches: list[_Touch], spread: set[str]) -> None:
        """An op outside a mapped loop runs once for each of that loop's ids, and waits for none."""
        kinds = {each.kind for each in touches}
        scopes = {each.processors & spread for each in touches}
        is_private = buffer is not None and self.nest.region.contains(buffer.block)
        is_harmless = buffer is not None and len(scopes) == 1 and (is_private or READ not in kinds)
        if is_harmless or WRITE not in kinds:
            return
        for op, kind, processors in touches:
            others = spread - processors
            if others and (buffer is not None or kind == WRITE):
                raise _StaysOnHost(
                    op,
                    f"'{op.name}' is outside the loop on {min(others)}, so each of its ids would repeat the op, "
                    "in no order; move it to a nest of its own",
                )

    def _copy_of(self, value: Value) -> Value:
        found: Value = self.copies.get(value, value)
        return found

    def _is_known_at_launch(self, value: Value) -> bool:
        return isinstance(value.op, arith.Constant) or not self.nest.region.contains(value.block)

    def _invariant(self, value: Value, b: Builder) -> Value:
        """A value that is known at the launch; a constant from within the nest is made anew."""
        return b(value.op.clone()) if value.op and self.nest.region.contains(value.block) else value

    def _limit(self, bound: Value) -> Value | None:
        """A constant that `bound` cannot exceed."""
        found = None
        match bound.op:
            case arith.Constant():
                return bound
            case affine.Min(map):
                found = next((expr.value for expr in map.results if isinstance(expr, AffineConstant)), None)
            case arith.MinSI(lhs, rhs):
                return self._limit(lhs) or self._limit(rhs)
            case arith.MulI(lhs, rhs) if (left := self._limit(lhs)) and (right := self._limit(rhs)):
                found = left.const * right.const if min(left.const, right.const) >= 0 else None
        return None if found is None else self.outside(arith.index_constant(found))

    def _spread(self, loop: Op, mark: ParallelLoopDimMapping, lower: Value, upper: Value, step: Value) -> Value:
        """Size the launch for one dimension of a loop. Returns its induction variable."""
        if not self._is_known_at_launch(lower) or not self._is_known_at_launch(step):
            raise _StaysOnHost(loop, "a lower bound or step is computed in the nest; compute it before the nest")
        limit = upper if self._is_known_at_launch(upper) else self._limit(upper)
        if limit is None:
            raise _StaysOnHost(loop, "an upper bound varies in the nest; give it a constant limit with 'affine.min'")
        if mark.processor in self.sizes:
            raise _StaysOnHost(
                loop, f"two loops are mapped to {mark.processor}; make one sequential, or split the nest"
            )
        number = PROCESSORS.index(mark.processor)
        position, trips = (
            AffineMap(1, 2, (map.results[0].substitute([expr]),))
            for map, expr in ((mark.map, _POSITION), (mark.bound, _TRIPS))
        )
        bounds = [self._invariant(value, self.outside) for value in (limit, lower, step)]
        self.launch.set_operand(number, self.outside(affine.Apply(trips, bounds)))
        self.sizes[mark.processor] = evaluate(trips.results[0], trips, bounds)
        symbols = [self._invariant(value, self.inside) for value in (step, lower)]
        return self.inside(affine.Apply(position, [self.launch.body.args[number], *symbols]))

    def _loop(self, loop: scf.Parallel, processors: frozenset[str]) -> None:
        marks, b = _marks(loop), self.inside
        if len(loop.results) > 1:
            raise _StaysOnHost(loop, "a loop has several reductions; give each a loop of its own")
        scopes: list[Op] = []
        b.loc = self.outside.loc = loop.loc
        for mark, variable, *bounds in zip(
            marks, loop.body.args, loop.lower_bound, loop.upper_bound, loop.step, strict=True
        ):
            lower, upper, step = bounds
            if mark.processor == "sequential":
                lower, upper, step = map(self._copy_of, bounds)
                scopes.append(b.insert(scf.For.build(lower, upper, step, loc=loop.loc)))
                self.copies[variable] = scopes[-1].regions[0].args[0]
            else:
                position = self.copies[variable] = self._spread(loop, mark, lower, upper, step)
                if self._is_known_at_launch(upper):
                    continue
                scopes.append(b.insert(scf.If.build(b(arith.CmpI("slt", position, self._copy_of(upper))))))
            b.move_to_start(scopes[-1].regions[0].entry)
        self.launch.set_attrs({name: attr for name, attr in loop.discardable_attrs.items() if name != MAPPING})
        own = {mark.processor for mark in marks} - {"sequential"}
        for op in loop.body.ops[:-1]:
            if isinstance(op, scf.Parallel):
                self._check_independent(op)
                self._loop(op, processors | own)
            else:
                self._copy(op, processors | own)
        if loop.results:
            if not loop.is_unused and loop is not self.nest and (scopes or isinstance(b.block.parent_op, scf.If)):
                raise _StaysOnHost(loop, "a reduction must be mapped to threads alone, with bounds known at the launch")
            self.reductions[loop] = own
            self._reduce(loop)
        if scopes:
            b.move_after(scopes[0])
            self.left_scope, self.has_effects, self.written = True, False, []

    def _check_independent(self, inner: scf.Parallel) -> None:
        if not self.has_effects:
            return
        aliases = Aliases()
        for op, _, buffer in leaf_effects(inner):
            stores = [store for written, store in self.written if buffer and aliases.may_alias(buffer, written)]
            if op.effects() is not None and (buffer is None or stores):
                culprit = stores[0] if stores else op
                raise _StaysOnHost(
                    culprit,
                    f"the '{culprit.name}' between two loops may touch memory that the inner loop uses, "
                    "and threads do not wait for each other; move it to a nest of its own",
                )

    def _copy(self, op: Op, processors: frozenset[str]) -> None:
        self.inside.clone(op, self.copies)
        if op.regions or not is_effect_free(op):
            self.has_effects = True
            if self.left_scope:
                raise _StaysOnHost(
                    op, f"'{op.name}' follows a sequential or guarded loop; move it to a nest of its own"
                )
            for each, kind, value in leaf_effects(op):
                self.touches[value and buffer_of(value)].append(_Touch(each, kind, processors))
            for kind, value in op.effects() or ():
                if kind == WRITE:
                    if value is None:
                        raise _StaysOnHost(op, f"it is not known what '{op.name}' writes to")
                    self.written.append((value, op))

    def _reduce(self, loop: scf.Parallel) -> None:
        (value,), (region,), (init,) = loop.reduce_op.operands, loop.reduce_op.regions, loop.init_vals
        if not (SIGNLESS_INTEGER | FLOAT).holds(value.type):
            raise _StaysOnHost(loop.reduce_op, f"'gpu.all_reduce' cannot reduce '{value.type}'")
        if any(not region.contains(operand.block) for op in region.walk() for operand in op.operands):
            raise _StaysOnHost(loop.reduce_op, "a reduction uses a value from outside its region")
        b, combiner = self.inside, region.clone()
        end = last_op(combiner)
        Builder(end.loc).move_before(end).insert(gpu.Yield(end.operands))
        end.erase()
        b.loc = self.nest.loc
        total = b(gpu.AllReduce(self._copy_of(value), body=combiner))
        if not loop.is_unused and not is_identity(init, region):
            total = apply_combiner(b, region, self._copy_of(init), total)
        self.copies[loop.results[0]] = total
