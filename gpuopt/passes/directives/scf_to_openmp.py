"""The pass that makes OpenMP loops of parallel loops."""

from __future__ import annotations

from typing import NamedTuple

from gpuopt.dialects import arith, llvm, memref, omp, scf
from gpuopt.ir import (
    Attribute,
    Block,
    Builder,
    FloatAttr,
    FloatType,
    IntegerType,
    Op,
    Region,
    Rewriter,
    SymbolRef,
    Type,
    Value,
    VectorType,
    element_of,
    i32,
    i64,
)
from gpuopt.ir.symbols import FreshNames, nearest_table


class _Kind(NamedTuple):
    """What a reduction starts from, and the atomic op that performs it, if there is one."""

    start: str
    atomic: str | None = None


_KINDS = {
    **dict.fromkeys(["arith.addf", "llvm.fadd"], _Kind("zero", "fadd")),
    **dict.fromkeys(["arith.addi", "llvm.add"], _Kind("zero", "add")),
    **dict.fromkeys(["arith.ori", "llvm.or"], _Kind("zero", "_or")),
    **dict.fromkeys(["arith.xori", "llvm.xor"], _Kind("zero", "_xor")),
    **dict.fromkeys(["arith.andi", "llvm.and"], _Kind("ones", "_and")),
    **dict.fromkeys(["arith.mulf", "llvm.fmul", "arith.muli", "llvm.mul"], _Kind("one")),
    **dict.fromkeys(["arith.maximumf", "arith.maxnumf"], _Kind("least")),
    **dict.fromkeys(["arith.minimumf", "arith.minnumf"], _Kind("greatest")),
    "arith.maxsi": _Kind("least", "max"),
    "arith.minsi": _Kind("greatest", "min"),
    "arith.maxui": _Kind("zero", "umax"),
    "arith.minui": _Kind("ones", "umin"),
}


def _combining_op(body: Block) -> str | None:
    """The name of the op that the body is, or that a comparison and a selection in it amount to."""
    *steps, end = body.ops
    if not steps or end.operands != list(steps[-1].results) or set(steps[0].operands) != set(body.args):
        return None
    match steps:
        case [only]:
            return only.name
        case [arith.CmpI() | arith.CmpF() as compare, arith.Select() as select]:
            if select.condition is not compare.out or set(select.operands[1:]) != set(body.args):
                return None
            relation = compare.predicate[1:]
            if relation not in ("lt", "le", "gt", "ge"):
                return None
            picks_lesser = relation.startswith("l") == (select.true_value is compare.lhs)
            word = "min" if picks_lesser else "max"
            return f"arith.{word}imumf" if isinstance(compare, arith.CmpF) else f"arith.{word}{compare.predicate[0]}i"
    return None


def _start(name: str, type: Type) -> Attribute:
    element = element_of(type)
    number: float = {"zero": 0, "one": 1, "ones": -1}.get(name, 0)
    if name in ("least", "greatest") and isinstance(element, FloatType):
        number = FloatAttr(element.format.largest, element).value * (-1 if name == "least" else 1)
    elif name in ("least", "greatest") and isinstance(element, IntegerType):
        sign_bit = 2 ** (element.width - 1)
        number = sign_bit - 1 if name == "greatest" else sign_bit
    return arith.number_attr(number, type)


def _declare(body: Region, names: FreshNames, loop: Op) -> omp.DeclareReduction:
    type = body.args[0].type
    kind = _KINDS.get(_combining_op(body.entry) or "")
    if kind is None or not isinstance(element_of(type), (IntegerType, FloatType)):
        reason = "a reduction is no sum, product, extreme or bitwise op of integers or floats"
        raise loop.plain_error(
            f"failed to legalize operation 'scf.parallel' that was explicitly marked illegal: {reason}"
        )
    b, first, combiner = Builder(loop.loc), Block([type], loop.loc), body.clone()
    b.move_to_end(first).insert(omp.Yield([b(llvm.Constant(_start(kind.start, type), type))]))
    end = combiner.entry.ops[-1]
    b.move_before(end).insert(omp.Yield(end.operands))
    end.erase()
    atomic = Region()
    if kind.atomic and not isinstance(type, VectorType):
        total, part = atomic.insert(Block([llvm.ptr, llvm.ptr], loop.loc)).args
        b.move_to_end(atomic.entry).insert(llvm.AtomicRMW(kind.atomic, total, b(llvm.Load(part, type)), "monotonic"))
        b.insert(omp.Yield([]))
    return omp.DeclareReduction(
        names.unique("__scf_reduction"), type, initializer=Region(first), combiner=combiner, atomic=atomic
    )


def _lower(loop: scf.Parallel, rw: Rewriter, names: FreshNames, table: Op, num_threads: int) -> None:
    end = loop.reduce_op
    rw.loc = loop.loc
    rw.move_before(next(op for op in (loop, *loop.ancestors()) if op.parent_op is table))
    recipes = [SymbolRef(rw.insert(_declare(body, names, loop)).sym_name) for body in end.reductions]
    one = rw.move_before(loop)(llvm.Constant(arith.number_attr(1, i64), i64))
    cells = []  # one for each reduction
    for init in loop.init_vals:
        cells.append(rw(llvm.Alloca(one, init.type, llvm.ptr)))
        rw.insert(llvm.Store(init, cells[-1]))
    threads = rw(llvm.Constant(arith.number_attr(num_threads, i32), i32)) if num_threads > 0 else None
    team, shared = Block(), Block([llvm.ptr] * len(cells), loop.loc)
    rw.insert(omp.Parallel(region=Region(team), num_threads=threads))
    totals = [rw(llvm.Load(cell, init.type)) for cell, init in zip(cells, loop.init_vals, strict=True)]

    sharing = rw.move_to_end(team).insert(omp.WsLoop(region=Region(shared), reduction_vars=cells))
    if cells:
        sharing.reduction_syms, sharing.reduction_byref = recipes, [False] * len(cells)
    rw.insert(omp.Terminator())
    rw.move_before(end)
    for value, cell, body in zip(end.values, shared.args, end.reductions, strict=True):
        mapping: dict[Value, Value] = dict(zip(body.args, (rw(llvm.Load(cell, value.type)), value), strict=True))
        *steps, combined = body.entry.ops
        for step in steps:
            rw.clone(step, mapping)
        rw.insert(llvm.Store(mapping[combined.operands[0]], cell))
    rw.replace(end, memref.AllocaScopeReturn([]))

    # What an iteration puts on the stack is freed when it ends.
    iteration, scope = Block(loop.body.arg_types, loop.loc), Block()
    rw.inline_block(loop.body, scope, None, iteration.args)
    rw.move_to_end(iteration).insert(memref.AllocaScope([], Region(scope)))
    rw.insert(omp.Yield([]))
    bounds = [*loop.lower_bound, *loop.upper_bound, *loop.step]
    rw.move_to_end(shared).insert(omp.LoopNest(bounds, Region(iteration), len(loop.step)))
    rw.replace(loop, totals)


def convert_scf_to_openmp(root: Op, *, num_threads: int = 0) -> None:
    """Turn each `scf.parallel` into a loop that a team of the host's threads shares.

        scf.parallel (%i) = (%c0) to (%n) step (%c1) { ... }

    becomes

        omp.parallel {
          omp.wsloop {
            omp.loop_nest (%i) : index = (%c0) to (%n) step (%c1) { ... }

    num-threads: the size of each team; 0 leaves that to the runtime.
    """
    names: dict[Op, FreshNames] = {}
    for loop in root.walk():
        if isinstance(loop, scf.Parallel) and (table := nearest_table(loop)):
            _lower(loop, Rewriter(), names.setdefault(table, FreshNames(table)), table, num_threads)
