"""How scf's ops are bufferized. Each keeps its regions, which are done first; only types and operands change."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects import bufferization, scf
from gpuopt.interfaces.bufferization import (
    BUFFERIZATION,
    Bufferizable,
    BufferRewriter,
    BufferType,
    Facts,
    Operand,
    Relation,
    is_tensor,
    tensor_operands,
)
from gpuopt.interfaces.flow import exits_of, last_op
from gpuopt.interfaces.views import known
from gpuopt.ir import CompileError, Op, Region, Value
from gpuopt.ir.operation import AnyOp
from gpuopt.passes.bufferize.buffer_types import carried_type, cast_to, common_type
from gpuopt.passes.bufferize.models.cf import WithBranches
from gpuopt.passes.bufferize.models.views import Terminator

_NOT_EQUIVALENT = "is not equivalent to the corresponding iter bbArg"


def _retype(rw: BufferRewriter, values: Sequence[Value]) -> None:
    """Turn the tensors among them into buffers. The `to_tensor` ops that this takes end up in reverse order."""
    for value, type in [(value, rw.buffer_type(value)) for value in values if is_tensor(value)]:
        rw.retype(value, type)


def _drop_discardable_attrs(op: Op) -> None:
    """As mlir-opt does, which builds the op anew."""
    op.set_attrs(dict.fromkeys(op.discardable_attrs))


def _pass_buffers(rw: BufferRewriter, op: Op, start: int, receivers: Sequence[Value]) -> None:
    """Let the operands from `start` on be buffers, of the types that their receivers will have."""
    for number in tensor_operands(op):
        buffer = cast_to(rw, rw.buffer(op.operands[number]), rw.buffer_type(receivers[number - start]))
        op.set_operand(number, buffer)
    rw.changed(op)


# Ops that run one region, once.


def _yields(op: Op) -> list[Op]:
    return [end for region in op.regions for end in exits_of(region) if isinstance(end, scf.Yield)]


def _yield_relation(op: Op) -> Relation:
    return "same" if isinstance(op, scf.ExecuteRegion) and len(_yields(op)) == 1 else "maybe"


@BUFFERIZATION.on(scf.If, scf.IndexSwitch)
class Choice(Bufferizable[Op]):
    def sources(self, value: Value) -> Sequence[tuple[Operand, Relation]]:
        relation = _yield_relation(self.op)
        return [(Operand(end, value.index), relation) for end in _yields(self.op)]

    def buffer_type(self, value: Value, rw: BufferRewriter) -> BufferType | None:
        where = "then/else branches" if isinstance(self.op, scf.If) else "switch cases"
        types = [rw.buffer_type(end.operands[value.index]) for end in _yields(self.op)]
        return common_type(types, self.op.plain_error(f"inconsistent memory space on {where}")) if types else None

    def bufferize(self, rw: BufferRewriter) -> None:
        _retype(rw, self.op.results)
        _drop_discardable_attrs(self.op)


@BUFFERIZATION.on(scf.ExecuteRegion)
class ExecuteRegion(WithBranches[Op], Choice):
    def sources(self, value: Value) -> Sequence[tuple[Operand, Relation]]:
        return Choice.sources(self, value) if value.op else super().sources(value)

    def buffer_type(self, value: Value, rw: BufferRewriter) -> BufferType | None:
        return Choice.buffer_type(self, value, rw) if value.op else super().buffer_type(value, rw)

    def bufferize(self, rw: BufferRewriter) -> None:
        self.bufferize_arguments(rw)
        _retype(rw, self.op.results[::-1])


@BUFFERIZATION.on(scf.Yield)
class Yield(Terminator[scf.Yield]):
    def aliases(self, number: int) -> Sequence[tuple[Value, Relation]]:
        parent = self.op.parent_op
        if parent is None or isinstance(parent, (scf.For, scf.While)):
            return ()
        return [(parent.results[number], "maybe")]

    def bufferize(self, rw: BufferRewriter) -> None:
        parent = self.op.parent_op
        assert parent is not None
        _pass_buffers(rw, self.op, 0, parent.before.args if isinstance(parent, scf.While) else parent.results)
        _drop_discardable_attrs(self.op)


# Loops.


class _Loop(Bufferizable[AnyOp]):
    """It counts as writing the tensors that it starts with. So its body may do so, as if they were its own."""

    def writes(self, number: int) -> bool:
        return True

    def is_writable(self, value: Value) -> bool:
        return True

    def carried_type(self, rw: BufferRewriter, argument: Value, init: Value, yielded: Value) -> BufferType:
        error = self.op.error("init_arg and yielded value bufferize to inconsistent memory spaces")
        return carried_type(rw, argument, init, [yielded], error)

    def copy_yielded(self, rw: BufferRewriter, end: Op, numbers: Sequence[int]) -> None:
        rw.build_at(end)
        for number in numbers:
            end.set_operand(number, rw.new_tensor(end.operands[number], copy=True))
            rw.changed(end)


def _comes_into(region: Region, value: Value) -> bool:
    """Whether it is from outside, or an argument."""
    return not region.contains(value.block) or (value.op is None and value.block is region.first)


def _shared_yields(facts: Facts, region: Region, own: Sequence[Value | None]) -> list[int]:
    """The yielded tensors that may be neither new, nor in the buffer of their `own` argument; or are yielded twice."""
    found, seen, end = [], set(), last_op(region)
    for number in tensor_operands(end):
        aliases = facts.aliases_of(end.operands[number])
        leader = next(iter(aliases))  # a member names its group
        if leader in seen or any(alias is not own[number] and _comes_into(region, alias) for alias in aliases):
            found.append(number)
        else:
            seen.add(leader)
    return found


@BUFFERIZATION.on(scf.For)
class For(_Loop[scf.For]):
    _FIRST_INIT = 3  # after the bounds and the step

    def reads(self, number: int) -> bool:
        lower, upper = known(self.op.lower_bound), known(self.op.upper_bound)
        may_be_skipped = lower is None or upper is None or upper <= lower or self.op.trip_count == 0
        return may_be_skipped or self.facts.is_read(self.op.iter_args[number - self._FIRST_INIT])

    def _relation(self, position: int) -> Relation:
        is_same = self.facts.are_equivalent(self.op.body.args[position + 1], self.op.yielded_values[position])
        return "same" if is_same else "part"

    def aliases(self, number: int) -> Sequence[tuple[Value, Relation]]:
        position = number - self._FIRST_INIT
        return [(self.op.results[position], self._relation(position))]

    def sources(self, value: Value) -> Sequence[tuple[Operand, Relation]]:
        return [(Operand(self.op, self._FIRST_INIT + value.index), self._relation(value.index))] if value.op else ()

    def verify_analysis(self) -> None:
        if self.facts.options.allow_return_allocs_from_loops:
            return
        for result in self.op.results:
            if is_tensor(result) and self._relation(result.index) != "same":
                raise _new_buffer_error(last_op(self.op.region), f"Yield operand #{result.index}")

    def insert_copies(self, rw: BufferRewriter) -> None:
        if not self.facts.options.copy_before_write:
            region = self.op.region
            self.copy_yielded(rw, last_op(region), _shared_yields(self.facts, region, self.op.iter_args))

    def buffer_type(self, value: Value, rw: BufferRewriter) -> BufferType:
        op = self.op
        if value.op is not None:
            return rw.buffer_type(op.body.args[value.index + 1])
        position = value.index - 1
        return self.carried_type(rw, value, op.operands[self._FIRST_INIT + position], op.yielded_values[position])

    def bufferize(self, rw: BufferRewriter) -> None:
        _pass_buffers(rw, self.op, self._FIRST_INIT, self.op.results)
        _retype(rw, [*self.op.results, *reversed(self.op.iter_args)])


def _new_buffer_error(end: Op, what: str) -> CompileError:
    error = end.plain_error(f"{what} {_NOT_EQUIVALENT}")
    return error.hint(end.loc, "allow-return-allocs-from-loops lets an iteration yield another buffer")


@BUFFERIZATION.on(scf.While)
class While(_Loop[scf.While]):
    def _keeps_buffer(self, position: int) -> bool:
        """Whether both regions pass on the buffer that they get at this position."""
        op = self.op
        sides = (op.before.args, op.condition_op.args), (op.after.args, last_op(op.after).operands)
        return all(self._passes_on(args, passed, position) for args, passed in sides)

    def _passes_on(self, args: Sequence[Value], passed: Sequence[Value], position: int) -> bool:
        return position < min(len(args), len(passed)) and self.facts.are_equivalent(args[position], passed[position])

    def aliases(self, number: int) -> Sequence[tuple[Value, Relation]]:
        results = self.op.results
        if number >= len(results) or results[number].type is not self.op.operands[number].type:
            return ()
        return [(results[number], "same" if self._keeps_buffer(number) else "part")]

    def verify_analysis(self) -> None:
        if self.facts.options.allow_return_allocs_from_loops:
            return
        op = self.op
        checks = (
            ("Condition arg", op.before, op.condition_op.args),
            ("Yield operand", op.after, last_op(op.after).operands),
        )
        for noun, region, passed in checks:
            for position, value in enumerate(passed):
                if is_tensor(value) and not self._passes_on(region.args, passed, position):
                    raise _new_buffer_error(last_op(region), f"{noun} #{position}")

    def insert_copies(self, rw: BufferRewriter) -> None:
        op, facts = self.op, self.facts
        if facts.options.copy_before_write:
            return
        condition, end = op.condition_op, last_op(op.after)
        changing = [number for number in tensor_operands(condition) if not self._keeps_buffer(number - 1)]
        # What the second region yields is copied again by the first, but that may write into it before.
        written = [number for number in tensor_operands(end) if facts.is_written(op.before.args[number])]
        shared = _shared_yields(facts, op.after, [*op.after.args, *[None] * len(end.operands)]) if written else []
        self.copy_yielded(rw, condition, changing)
        self.copy_yielded(rw, end, [number for number in tensor_operands(end) if number in shared])

    def buffer_type(self, value: Value, rw: BufferRewriter) -> BufferType:
        op, position = self.op, value.index
        if value.block is op.before.first:
            return self.carried_type(rw, value, op.operands[position], last_op(op.after).operands[position])
        return rw.buffer_type(op.condition_op.args[position])

    def bufferize(self, rw: BufferRewriter) -> None:
        op = self.op
        _pass_buffers(rw, op, 0, op.before.args)
        _retype(rw, [*op.results, *reversed(op.before.args), *reversed(op.after.args)])
        _drop_discardable_attrs(op)


@BUFFERIZATION.on(scf.Condition)
class Condition(Terminator[scf.Condition]):
    def bufferize(self, rw: BufferRewriter) -> None:
        loop = self.op.parent_op
        assert isinstance(loop, scf.While)
        _pass_buffers(rw, self.op, 1, loop.after.args)


@BUFFERIZATION.on(scf.Forall)
class Forall(_Loop[scf.Forall]):
    @property
    def _first_output(self) -> int:
        return len(self.op.operands) - len(self.op.results)

    def aliases(self, number: int) -> Sequence[tuple[Value, Relation]]:
        return [(self.op.results[number - self._first_output], "same")]

    def buffer_type(self, value: Value, rw: BufferRewriter) -> BufferType:
        return rw.buffer_type(self.op.outputs[value.index - (0 if value.op else self.op.rank)])

    def bufferize(self, rw: BufferRewriter) -> list[Value]:
        op, body = self.op, self.op.body
        buffers = list(map(rw.buffer, op.outputs))
        rw.move_to_start(body)
        for argument, buffer in zip(body.args[op.rank :], buffers, strict=True):
            rw.replace_uses(argument, rw(bufferization.ToTensor(buffer, argument.type)))
        del body.args[op.rank :]
        loop = scf.Forall.build(op.bounds, (), Region(body))
        rw.move_before(op).insert(loop.set_attrs({"mapping": op.get_attr("mapping"), **op.discardable_attrs}))
        return buffers


@BUFFERIZATION.on(scf.InParallel)
class InParallel(Bufferizable[scf.InParallel]):
    def repeats(self, region: Region) -> bool:
        return False
