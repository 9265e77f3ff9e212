"""Overlaps the iterations of an `scf.for`: each op has a stage, and those of early stages work ahead."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from itertools import islice

from gpuopt.analysis.affine.accesses import accesses_in
from gpuopt.analysis.affine.dependences import MAX_PAIRS, Case, Dependences, Meeting, path_to
from gpuopt.dialects import arith, scf
from gpuopt.dialects.arith.ops.arithmetic import as_value
from gpuopt.ir import Decline, Op, Rewriter, Value
from gpuopt.passes.loops.nests import check_unrolled_size

Stages = Mapping[Op, int]  # of the ops directly in a loop, in the order in which the new body has them
_Copies = dict[tuple[Value, int], Value]  # what stands for a value in the iteration of that number


def stages_by_latency(loop: scf.For, interval: int, latency: Callable[[Op], int]) -> Stages:
    """Each op starts once its operands are there, and an iteration starts every `interval` cycles."""
    lower, upper = loop.lower_bound.const, loop.upper_bound.const
    longest = None if lower is None or upper is None else max(0, upper - lower - 1)
    cycles: dict[Op, int] = {}
    for op in loop.body.ops[:-1]:
        makers = [value.op for inner in op.walk() for value in inner.operands if value.op and not op.contains(value.op)]
        waits = [latency(maker) if longest is None else min(latency(maker), longest) for maker in makers]
        cycles[op] = max([cycles.get(maker, 0) + wait for maker, wait in zip(makers, waits, strict=True)], default=0)
    return {op: cycles[op] // interval for op in sorted(cycles, key=lambda op: cycles[op] % interval)}


def check_memory_order(loop: scf.For, stages: Stages, ignored: tuple[type[Op], ...] = ()) -> None:
    """Raises `Decline` if an access may overtake an earlier one to the same cell."""
    accesses = [each for each in accesses_in(loop) if not isinstance(each.op, ignored)]
    position = {op: number for number, op in enumerate(stages)}
    pairs = list(islice(Dependences().conflicts(accesses, accesses), MAX_PAIRS + 1))
    if len(pairs) > MAX_PAIRS:
        raise Decline("it has too many accesses to compare")
    for pair in pairs:
        early, late = [path_to(each.op, loop)[1] for each in pair]
        nearest = 0 if early is not late and early.is_before(late) else 1
        furthest = stages[early] - stages[late]
        if position[early] <= position[late]:
            furthest -= 1
        if nearest <= furthest:
            meeting = Meeting(pair, (loop, loop))
            ahead, step = meeting.distance(loop.induction_var), loop.step.const
            if meeting.is_possible(Case((), [ahead - nearest * step + 1, -ahead + furthest * step + 1])):
                raise Decline(f"that may change the order of '{pair[0].op.name}' and '{pair[1].op.name}'")


class Pipeliner:
    """Raises `Decline` if the loop cannot have these stages. It does not look at memory.

    `adjust` is given each new op, and the number of its step among the first or the last ones; 0 in the new loop.
    """

    def __init__(
        self, rw: Rewriter, loop: scf.For, stages: Stages, adjust: Callable[[Op, int], None] | None = None
    ) -> None:
        self.rw, self.loop, self.stages, self.adjust = rw, loop, stages, adjust
        self.depth = max(stages.values(), default=0)
        self.following = dict(zip(loop.iter_args, loop.yielded_values, strict=True))
        if loop.trip_count is None or loop.unsigned_cmp:
            raise Decline("its bounds must be signed constants")
        if loop.trip_count < self.depth:
            raise Decline(f"it has {loop.trip_count} iterations, and {self.depth} would have to start early")
        if any([value in loop.body.args for value in loop.yielded_values]):
            raise Decline("it yields one of its own arguments")
        check_unrolled_size(loop, self.depth)
        self.born = {value: stage for op, stage in stages.items() for value in op.results}
        self.born |= {arg: self.born.get(value, 0) for arg, value in self.following.items()}
        self.last_use = self._last_uses()

    def _last_uses(self) -> dict[Value, int]:
        """Of the values that a later stage needs, and that the new loop must therefore carry."""
        found: dict[Value, int] = {}
        done: set[Op | None] = set()
        for op, stage in self.stages.items():
            for value in [value for inner in op.walk() for value in inner.operands if value in self.born]:
                maker, wait = value.op, stage - self.born[value]
                if value in self.following:  # the iteration before makes it
                    maker, wait = self.following[value].op, wait + 1
                if wait < 0 or (wait == 0 and maker not in done):
                    raise Decline(f"'{op.name}' would need a value before it is computed")
                if stage > self.born[value]:
                    found[value] = max(stage, found.get(value, 0))
            done.add(op)
        return found

    def _number(self, number: int) -> Value:
        return as_value(self.rw, number, self.loop.step.type)

    def _steps(self, count: int) -> Value:
        return self.rw(arith.MulI(self.loop.step, self._number(count)))

    def _value(self, copies: _Copies, value: Value, iteration: int) -> Value:
        if (value, iteration) not in copies and value in self.following:
            value, iteration = self.following[value], iteration - 1
        return copies.get((value, iteration), value)

    def _copy(self, op: Op, copies: _Copies, iteration: int) -> Op:
        used = {value: self._value(copies, value, iteration) for inner in op.walk() for value in inner.operands}
        copy = self.rw.clone(op, {old: new for old, new in used.items() if old is not new})
        copies.update({(old, iteration): new for old, new in zip(op.results, copy.results, strict=True)})
        if self.adjust is not None:
            self.adjust(copy, iteration + self.stages[op])
        return copy

    def run(self) -> scf.For:
        """Replace the loop by its first stages, a shorter loop, and its last stages."""
        rw, loop, depth = self.rw, self.loop, self.depth
        rw.build_at(loop)
        copies: _Copies = {(arg, 0): init for arg, init in zip(loop.iter_args, loop.init_args, strict=True)}
        for time in range(depth):
            copies[loop.induction_var, time] = rw(arith.AddI(loop.lower_bound, self._steps(time)))
            for op in [op for op, stage in self.stages.items() if stage <= time]:
                self._copy(op, copies, time - self.stages[op])
        # Each value that is carried, with how many iterations it lags behind stage 0.
        lags = [(arg, self.born[arg]) for arg in loop.iter_args]
        lags += [(value, lag) for value, last in self.last_use.items() for lag in range(last, self.born[value], -1)]
        inits = [self._value(copies, value, depth - lag) for value, lag in lags]
        end = rw(arith.SubI(loop.upper_bound, self._steps(depth)))
        new = rw.insert(scf.For.build(loop.lower_bound, end, loop.step, inits, loop.loc))
        self._kernel(new, lags)
        rw.move_after(new)
        rw.replace(
            loop, self._epilogue({(value, -lag): each for (value, lag), each in zip(lags, new.results, strict=True)})
        )
        return new

    def _kernel(self, new: scf.For, lags: Sequence[tuple[Value, int]]) -> None:
        rw, variable = self.rw.move_to_start(new.body), self.loop.induction_var
        copies: _Copies = {(value, -lag): arg for (value, lag), arg in zip(lags, new.iter_args, strict=True)}
        for op, stage in self.stages.items():
            copy = self._copy(op, copies, -stage)
            with rw.excursion():
                for user in copy.walk_post():
                    for number in [number for number, value in enumerate(user.operands) if value is variable]:
                        rw.move_before(copy)
                        user.set_operand(number, rw(arith.AddI(new.induction_var, self._steps(self.depth - stage))))
        if lags:
            rw.insert(scf.Yield([self._value(copies, value, 1 - lag) for value, lag in lags]))

    def _epilogue(self, copies: _Copies) -> list[Value]:
        """Iterations are numbered from the end. The bounds are constants, but mlir-opt computes with them."""
        rw, (lower, upper, step) = self.rw, self.loop.operands[:3]
        zero, one = self._number(0), self._number(1)
        rounding = rw(arith.Select(rw(arith.CmpI("slt", step, zero)), one, self._number(-1)))
        count = rw(arith.DivSI(rw(arith.AddI(rw(arith.AddI(rw(arith.SubI(upper, lower)), step)), rounding)), step))
        number = rw(arith.MaxSI(zero, rw(arith.SubI(count, self._number(self.depth)))))
        for iteration in range(-self.depth, 0):
            copies[self.loop.induction_var, iteration] = rw(arith.AddI(lower, rw(arith.MulI(step, number))))
            number = rw(arith.AddI(number, one))
        for time in range(self.depth):
            for op in [op for op, stage in self.stages.items() if stage > time]:
                self._copy(op, copies, time - self.stages[op])
        return [self._value(copies, arg, 0) for arg in self.loop.iter_args]
