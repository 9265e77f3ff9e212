"""Lowers FIR's branches and loops, and launches."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects import arith, cf, cuf, fir, gpu, llvm
from gpuopt.dialects.fir.queries import pointee
from gpuopt.interfaces.views import Index
from gpuopt.ir import Attribute, Block, Decline, IntegerAttr, Op, Rules, Value, i32, i64, index
from gpuopt.passes.cuf import markers
from gpuopt.passes.cuf.layout import lowered
from gpuopt.passes.cuf.to_gpu.array_loops import at_once
from gpuopt.passes.cuf.to_gpu.lowering import Lowering
from gpuopt.passes.cuf.to_gpu.names import variable_name

rules = Rules()
# The comparisons of the selector with the values that follow each tag of a `fir.select_case`.
_CASE_TESTS: dict[type[Attribute], tuple[str, ...]] = {
    fir.Point: ("eq",),
    fir.LowerBound: ("sge",),
    fir.UpperBound: ("sle",),
    fir.Interval: ("sge", "sle"),
}


@rules.on(fir.If)
def _if(op: fir.If, lw: Lowering) -> Sequence[Value]:
    otherwise = None if op.else_region.is_empty else lambda: lw.inline(op.else_region.entry)
    return lw.choose(lw[op.condition], lambda: lw.inline(op.then_region.entry), otherwise)


@rules.on(fir.DoLoop)
def _do_loop(op: fir.DoLoop, lw: Lowering) -> Sequence[Value]:
    def counter(position: Index) -> Value:
        return lw.value(lw.add(first, lw.mul(position, step)))

    def lap(at: Value, *carried: Value) -> Sequence[Value]:
        yielded = lw.inline(op.body.entry, [at, *carried])
        return yielded[1:] if op.final_value else yielded

    def in_order() -> Sequence[Value]:
        if step == 1:
            return lw.count(first, lw.add(last, 1), lap, inits)
        return lw.count(0, trips, lambda position, *carried: lap(counter(position), *carried), inits)

    first, last, step = map(lw.index, op.operands[:3])
    trips, inits = lw.trips(first, last, step), lw.all(op.init_args)
    results = at_once(op, trips, counter, in_order, lw)
    return [counter(trips), *results] if op.final_value else results


@rules.on(fir.IterWhile)
def _iterate_while(op: fir.IterWhile, lw: Lowering) -> Sequence[Value]:
    def goes_on(at: Value, is_wanted: Value, *carried: Value) -> Value:
        return lw(arith.AndI(is_wanted, lw.compare("ne", at, end)))

    def lap(at: Value, *carried: Value) -> Sequence[Value]:
        following = lw.value(lw.add(at, step))
        yielded = lw.inline(op.body.entry, [at, *carried])
        return [following, *(yielded[1:] if op.final_value else yielded)]

    first, last, step = map(lw.index, op.operands[:3])
    end = lw.add(first, lw.mul(lw.trips(first, last, step), step))
    results = lw.repeat([lw.value(first), *lw.all(op.operands[3:])], goes_on, lap)
    return results if op.final_value else results[1:]


@rules.on(fir.DoConcurrent)
def _do_concurrent(op: fir.DoConcurrent, lw: Lowering) -> None:
    lw.lower(op.body.entry.ops)


@rules.on(fir.DoConcurrentLoop)
def _concurrent_loop(op: fir.DoConcurrentLoop, lw: Lowering) -> None:
    def local(variable: Value, recipe: Op | None) -> Value:
        if not isinstance(recipe, fir.LocalitySpecifier) or not recipe.init_region.is_empty:
            raise Decline("one of its LOCAL variables needs more than room on the stack")
        type = lowered(pointee(variable.type))
        is_copied = recipe.locality_specifier_type == "local_init"
        return lw.spill(lw(llvm.Load(lw[variable], type))) if is_copied else lw.room(type)

    def lap(positions: Sequence[Index]) -> None:
        counters = [
            lw.add(first, lw.mul(at, step)) for at, (first, _, step) in zip(positions[::-1], ranges, strict=True)
        ]
        recipes = [lw.side.find(symbol.root) for symbol in op.local_syms or ()]
        given = [*map(lw.value, counters), *map(local, op.local_vars, recipes), *lw.all(op.reduce_vars)]
        lw.values.update(zip(op.body.args, given, strict=True))
        lw.lower(op.body.entry.ops)

    ranges = [tuple(map(lw.index, each)) for each in zip(op.lower_bounds, op.upper_bounds, op.steps, strict=True)]
    lw.for_each([lw.trips(*each) for each in reversed(ranges)], lap)


@rules.on(fir.Select, fir.SelectCase)
def _select(op: fir.Select | fir.SelectCase, lw: Lowering) -> None:
    selector, bounds = lw[op.selector], iter(op.compare_args)
    for number, (tag, target) in enumerate(zip(op.tags, op.successors, strict=True)):
        passed = lw.all([op.operands[at] for at in op.successor_operands(number)])
        if isinstance(tag, IntegerAttr):
            tests = [lw(arith.CmpI("eq", selector, lw.number(tag.value, selector.type)))]
        else:
            tests = [lw(arith.CmpI(test, selector, lw[next(bounds)])) for test in _CASE_TESTS.get(type(tag), ())]
        if not tests:
            lw.insert(cf.Branch(lw.blocks[target], passed))
            return
        assert lw.block.parent
        rest = lw.block.parent.insert(Block(), lw.block.next)
        holds = lw(arith.AndI(tests[0], tests[1])) if len(tests) > 1 else tests[0]
        lw.insert(cf.CondBranch(holds, lw.blocks[target], passed, rest, ()))
        lw.move_to_end(rest)
    lw.insert(llvm.Unreachable())


@rules.on(fir.Unreachable)
def _unreachable(op: Op, lw: Lowering) -> None:
    lw.insert(llvm.Unreachable())


@rules.on(cuf.StreamCast)
def _stream(op: cuf.StreamCast, lw: Lowering) -> Value:
    number = lw(lw.named(llvm.Load(lw[op.stream], i64), variable_name(op.stream)))
    return lw(llvm.IntToPtr(number, llvm.ptr))


@rules.on(gpu.LaunchFunc)
def _launch(op: gpu.LaunchFunc, lw: Lowering) -> None:
    if lw.side.is_device:
        raise Decline("device code cannot launch a kernel")
    if not isinstance(lw.side.device.find(op.kernel.leaf), gpu.Func):
        raise Decline(f"the kernel @{op.kernel.leaf} is in another file; compile the two as one")
    grid = op.grid_size_x, op.grid_size_y, op.grid_size_z
    cluster = op.cluster_size_x, op.cluster_size_y, op.cluster_size_z
    given = *grid, op.block_size_x, op.block_size_y, op.block_size_z, *cluster
    sizes = [lw(arith.IndexCast(lw.resize(lw[size], i64), index)) for size in given if size]
    shared = op.dynamic_shared_memory_size and lw[op.dynamic_shared_memory_size]
    launch = gpu.LaunchFunc.build(op.kernel, sizes, lw.all(op.kernel_operands), shared_size=shared)
    if lw.side.is_for_simulator:
        launch.async_object = lw[op.async_dependencies[0]] if op.async_dependencies else lw.null()
        lw.call(markers.ENQUEUE, [launch.async_object])
    elif lw.side.has_asynchronous_calls:
        # The host waits for the kernel, which is an order that any stream allows once the work before it is over.
        lw.call("cudaDeviceSynchronize", [], [i32])
    lw.insert(launch)
