"""The scf dialect as SPIR-V's structured control flow. Results leave a construct through variables."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects import scf, spirv
from gpuopt.interfaces.flow import last_op
from gpuopt.ir import Block, Builder, Op, Region, Rules, Value
from gpuopt.passes.to_spirv.lowering import Lowering

rules = Rules()


def _variables(op: Op, rw: Lowering) -> list[Value]:
    pointers = [spirv.PointerType(rw.types(type), "Function") for type in op.result_types]
    return [rw.buffer(pointer) for pointer in pointers]


def _store(rw: Lowering, variables: Sequence[Value], values: Sequence[Value]) -> None:
    for variable, value in zip(variables, values, strict=True):
        rw.insert(spirv.Store(variable, value))


def construct(kind: type[spirv.Loop | spirv.Selection], rw: Builder, *blocks: Block) -> Block:
    """Emit a construct of these blocks, and return the merge block that ends it."""
    merge = Block()
    rw.insert(kind(body=Region(*blocks, merge), outs=(), control="None"))
    with rw.excursion():
        rw.move_to_end(merge).insert(spirv.Merge(()))
    return merge


def _results(rw: Lowering, variables: Sequence[Value]) -> list[Value]:
    # mlir-opt loads the last one first.
    return [rw(spirv.Load.of(variable)) for variable in reversed(variables)][::-1]


@rules.on(scf.Yield, scf.Condition)
def leave(op: Op, new: Op, rw: Lowering) -> Sequence[Value]:
    rw.exits.pop(op)(new.operands)
    return ()


@rules.on(scf.If)
def selection(op: scf.If, new: scf.If, rw: Lowering) -> list[Value]:
    variables, header = _variables(op, rw), Block()
    regions = [region for region in op.regions if not region.is_empty]
    branches, ends = [region.entry for region in regions], list(map(last_op, regions))
    merge = construct(spirv.Selection, rw, header, *branches)

    def to_merge(values: Sequence[Value]) -> None:
        _store(rw, variables, values)
        rw.insert(spirv.Branch(merge, ()))

    rw.exits.update(dict.fromkeys(ends, to_merge))
    with rw.excursion():
        otherwise = branches[1] if len(branches) > 1 else merge
        rw.move_to_end(header).insert(spirv.BranchConditional(new.condition, branches[0], (), otherwise, ()))
    return _results(rw, variables)


def _always_runs(op: scf.For) -> bool:
    lower, upper = op.lower_bound.const, op.upper_bound.const
    return lower is not None and upper is not None and 0 <= lower < upper


@rules.on(scf.For)
def counted_loop(op: scf.For, new: scf.For, rw: Lowering) -> list[Value]:
    rw.require_native(op.step.type)
    variables, body, end = _variables(op, rw), op.body, last_op(op.region)
    if not _always_runs(op):
        _store(rw, variables, new.init_args)
    first = [new.lower_bound, *new.init_args]
    entry, header = Block(), Block([value.type for value in first], op.loc)
    for old, arg in zip(body.args, header.args, strict=True):
        rw.replace_value(old, arg)
    body.args = []
    merge, counter = construct(spirv.Loop, rw, entry, header, body), header.args[0]

    def repeat(values: Sequence[Value]) -> None:
        _store(rw, variables, values)
        rw.insert(spirv.Branch(header, [rw(spirv.IAdd(counter, new.step)), *values]))

    rw.exits[end] = repeat
    with rw.excursion():
        rw.move_to_end(entry).insert(spirv.Branch(header, first))
        less_than = "ULessThan" if op.unsigned_cmp else "SLessThan"
        goes_on = rw.move_to_end(header).compare(less_than, counter, new.upper_bound)
        rw.insert(spirv.BranchConditional(goes_on, body, (), merge, ()))
    return _results(rw, variables)


@rules.on(scf.While)
def while_loop(op: scf.While, new: scf.While, rw: Lowering) -> list[Value]:
    variables = _variables(op, rw)
    entry = Block()
    header, test = op.before.entry, last_op(op.before)
    body, end = op.after.entry, last_op(op.after)
    rw.convert_block(header)
    rw.convert_block(body)
    merge = construct(spirv.Loop, rw, entry, header, body)

    def decide(values: Sequence[Value]) -> None:
        _store(rw, variables, values[1:])
        rw.insert(spirv.BranchConditional(values[0], body, values[1:], merge, ()))

    rw.exits[test] = decide
    rw.exits[end] = lambda values: rw.insert(spirv.Branch(header, values))
    with rw.excursion():
        rw.move_to_end(entry).insert(spirv.Branch(header, new.inits))
    return _results(rw, variables)
