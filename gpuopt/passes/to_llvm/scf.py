"""Lowers structured control flow to branches between blocks."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.analysis.ranges import fits_signed
from gpuopt.dialects import arith, cf, scf
from gpuopt.dialects.arith.ops.arithmetic import as_value
from gpuopt.dialects.scf.folds import swap_branches_of_negation
from gpuopt.interfaces.flow import last_op
from gpuopt.ir import Attribute, Block, Op, Region, Rewriter, Rules, Type, Value, i32, i64
from gpuopt.ir.declare.attributes import dialect_of

# A rule builds the op's replacement, and returns the values that stand for its results.
_rules = Rules()


def convert_scf_to_cf(root: Op, *, allow_pattern_rollback: bool = True) -> None:
    """Lower scf loops and conditionals to blocks and cf branches.

        scf.if %c {                   cf.cond_br %c, ^bb1, ^bb2
          "work"() : () -> ()       ^bb1:
        }                     =>      "work"() : () -> ()
                                      cf.br ^bb2
                                    ^bb2:

    allow-pattern-rollback: accepted as in mlir-opt; it has no effect.
    """
    rw = Rewriter()
    # Last ops first, so that splitting a block moves each op only once.
    for op in reversed(root.walk_post()):
        if op.regions and op is not root:
            _lower(op, rw)
    rw.free_erased()


def _lower(op: Op, rw: Rewriter) -> None:
    for rule in _rules.of(op.__class__):
        rw.build_at(op)
        op.replace_uses(rule(op, rw))
        rw.erase(op)
        rw.inserted.clear()


def _split_after(op: Op) -> Block:
    """Make `op` the last in its block. Returns the block that continues from there."""
    assert op.parent
    return op.parent.split(op.next)


def _merge_block(op: Op) -> Block:
    """Like `_split_after`, with an argument for each of the op's results."""
    rest = _split_after(op)
    for value in op.results:
        rest.add_arg(value.type, op.loc)
    return rest


def _inline(region: Region, before: Block) -> Block:
    entry = region.entry
    assert before.parent
    before.parent.take_blocks(region, before)
    return entry


def _replace_end(end: Op, branch: Op, rw: Rewriter) -> Op:
    rw.move_before(end).insert(branch)
    rw.erase(end)
    return branch


def _inline_yielding(region: Region, target: Block, rw: Rewriter) -> Block:
    """Move the region's blocks before `target`, to which its yields then branch."""
    for block in region.blocks:
        if isinstance(end := block.last, scf.Yield):
            branch = _replace_end(end, cf.Branch(target, end.operands), rw)
            if isinstance(region.parent, scf.IndexSwitch):
                branch.loc = end.loc
    return _inline(region, target)


def _llvm_attrs(loop: Op) -> dict[str, Attribute]:
    """Loop annotations, which LLVM wants on the branch that goes back."""
    given = loop.discardable.items
    return {name: attr for name, attr in given if dialect_of(attr) == "llvm" and not isinstance(attr, Type)}


@_rules.on(scf.For)
def _for(op: scf.For, rw: Rewriter) -> Sequence[Value]:
    rest, header, end = _split_after(op), op.body, last_op(op.region)
    body, (variable, *carried) = header.split(header.first), header.args
    _inline(op.region, rest)
    rw.insert(cf.Branch(header, [op.lower_bound, *op.init_args]))
    stepped = rw.move_before(end)(arith.AddI(variable, op.step))
    _replace_end(end, cf.Branch(header, [stepped, *end.operands]), rw).set_attrs(_llvm_attrs(op))
    goes_on = rw.move_to_end(header)(arith.CmpI("ult" if op.unsigned_cmp else "slt", variable, op.upper_bound))
    rw.insert(cf.CondBranch(goes_on, body, (), rest, ()))
    return carried


@_rules.on(scf.If)
def _if(op: scf.If, rw: Rewriter) -> Sequence[Value]:
    while swap_branches_of_negation(op):
        pass
    merge = _merge_block(op)
    if op.results:
        rest = merge.split(merge.first)
        rw.move_to_end(merge).insert(cf.Branch(rest, ()))
    taken, other = [merge if each.is_empty else _inline_yielding(each, merge, rw) for each in op.regions]
    rw.move_before(op).insert(cf.CondBranch(op.condition, taken, (), other, ()))
    return merge.args


@_rules.on(scf.ExecuteRegion)
def _execute_region(op: scf.ExecuteRegion, rw: Rewriter) -> Sequence[Value]:
    rest = _merge_block(op)
    rw.insert(cf.Branch(op.region.entry, ()))
    _inline_yielding(op.region, rest, rw)
    return rest.args


@_rules.on(scf.IndexSwitch)
def _index_switch(op: scf.IndexSwitch, rw: Rewriter) -> Sequence[Value]:
    rest = _merge_block(op)
    *targets, default = [_inline_yielding(each, rest, rw) for each in (*op.case_regions, op.default_region)]
    is_narrow = fits_signed(op.arg, 32) and all([-(2**31) <= value < 2**31 for value in op.cases])
    flag = rw.move_before(op)(arith.IndexCast(op.arg, i32 if is_narrow else i64))
    rw.insert(cf.Switch.of(flag, (default, ()), [(n, (block, ())) for n, block in zip(op.cases, targets, strict=True)]))
    return rest.args


@_rules.on(scf.While)
def _while(op: scf.While, rw: Rewriter) -> Sequence[Value]:
    rest, test, end = _split_after(op), op.condition_op, last_op(op.after)
    only_forwards = end is op.after.entry.first and end.operands == op.after.args
    before = _inline(op.before, rest)
    rw.insert(cf.Branch(before, op.inits))
    again = before if only_forwards else _inline(op.after, rest)
    rw.loc = test.loc
    latch = _replace_end(test, cf.CondBranch(test.condition, again, test.args, rest, ()), rw)
    if not only_forwards:
        rw.loc = end.loc
        latch = _replace_end(end, cf.Branch(before, end.operands), rw)
    latch.set_attrs(_llvm_attrs(op))
    return test.args


@_rules.on(scf.Parallel)
def _parallel(op: scf.Parallel, rw: Rewriter) -> Sequence[Value]:
    loops: list[scf.For] = []
    carried = op.init_vals
    for bounds in zip(op.lower_bound, op.upper_bound, op.step, strict=True):
        loop = rw.insert(scf.For.build(*bounds, carried, op.loc))
        if loops and carried:
            rw.insert(scf.Yield(loop.results))
        loops.append(loop)
        carried = loop.iter_args
        rw.move_to_start(loop.body)
    reduce, combined = op.reduce_op, []
    rw.inline_block(op.body, rw.block, rw.before, [loop.induction_var for loop in loops])
    for position, region in enumerate(reduce.regions):
        end = last_op(region)
        rw.inline_block(region.entry, rw.block, reduce, [carried[position], reduce.operands[position]])
        combined += end.operands
        end.erase()
    reduce.erase()
    if carried:
        rw.insert(scf.Yield(combined))
    outs = list(loops[0].iter_args)
    for loop in loops:
        _lower(loop, rw)
    return outs


@_rules.on(scf.Forall)
def _forall(op: scf.Forall, rw: Rewriter) -> Sequence[Value]:
    if op.outputs:
        error = op.plain_error(f"failed to legalize operation '{op.name}' that was explicitly marked illegal")
        raise error.hint(op.loc, "its shared_outs are tensors; bufferize the program first")
    lower, upper, step = [[as_value(rw, bound) for bound in each] for each in op.bounds]
    body = op.body
    last_op(op.region).erase()
    if not op.rank:
        rw.inline_block(body, rw.block, op)
        return ()
    body.insert(scf.Reduce((), ()))
    _lower(rw.insert(scf.Parallel(lower, upper, step, (), (), Region(body))), rw)
    return ()
