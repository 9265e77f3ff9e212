"""The meanings of the ops that map loops and copies to a GPU."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from gpuopt.dialects import gpu, linalg, scf, tensor
from gpuopt.dialects.arith.ops.arithmetic import as_value
from gpuopt.dialects.gpu.attributes.mappings import MAPPINGS
from gpuopt.dialects.transform.ops import devices
from gpuopt.dialects.transform.ops.tiling import MapCopyToThreads
from gpuopt.interfaces.calls import CallLike
from gpuopt.interfaces.reshapes import shape_of
from gpuopt.ir import Decline, Op, Rewriter, element_of
from gpuopt.ir.builtin.types import bit_width
from gpuopt.passes.gpu.copy_threads import threads_for_copy
from gpuopt.passes.gpu.forall_mapping import AXES, Distribution, mapping_of
from gpuopt.passes.gpu.unshared import UnsharedOps
from gpuopt.passes.linalg.tiling import tile_with_forall
from gpuopt.passes.transform.meanings import Outcome, State, failure, meaning_for_each

_PAYLOAD = "when applied to this payload op"
_ONE = (1, 1, 1)
_LIMITS = {"grid": (2**31 - 1, 65535, 65535), "block": (1024, 1024, 64)}  # the first also holds for the product


@contextmanager
def _for_good(op: Op, loop: Op) -> Iterator[None]:
    """A loop that cannot be mapped ends the run."""
    try:
        yield
    except Decline as reason:
        raise op.plain_error(str(reason)).note(loop.loc, "the loop") from None


def _check_limits(op: Op, kind: str, sizes: Sequence[int]) -> None:
    if min(sizes) < 1:
        raise failure(op, f"{kind}_dims must be positive")
    limits = _LIMITS[kind]
    if math.prod(sizes) > limits[0] or any([size > limit for size, limit in zip(sizes, limits, strict=True)]):
        shown = " ".join([f"{each}_dims = {tuple(sizes) if each == kind else _ONE}" for each in _LIMITS])
        error = failure(op, f"Trying to launch a GPU kernel with {shown}. It is larger than the limits.")
        raise error.note(op.loc, f'"{kind}_dims" is too large')


def _resize(rw: Rewriter, launch: gpu.Launch, kind: str, sizes: Sequence[int]) -> None:
    rw.move_after_definition(launch.block_size_x)
    rw.loc = launch.loc
    for axis, size in zip(AXES, sizes, strict=True):
        setattr(launch, f"{kind}_size_{axis}", as_value(rw, size))
    rw.changed(launch)


def _launch_around(rw: Rewriter, loop: scf.Forall) -> gpu.Launch:
    rw.build_at(loop)
    ones = [as_value(rw, 1)] * 3
    launch = rw.insert(gpu.Launch.build(ones, ones, loop.loc))
    loop.move_before(rw.move_to_end(launch.body.entry).insert(gpu.Terminator()))
    return launch


@meaning_for_each(devices.MapForallToBlocks)
def map_forall_to_blocks(op: devices.MapForallToBlocks, target: Op, state: State) -> Outcome:
    if not op.generate_gpu_launch and not isinstance(target, gpu.Launch):
        raise failure(op, "Given target is not gpu.launch, set `generate_gpu_launch` attribute", target, _PAYLOAD)
    outermost = [loop for loop in target.find(scf.Forall) if loop.enclosing(scf.Forall) is None]
    if len(outermost) != 1:
        raise failure(op, "could not find a unique topLevel scf.forall", target, _PAYLOAD)
    if not op.generate_gpu_launch and not op.grid_dims:
        raise op.plain_error("transform require size-3 mapping")
    rw, loop = state.rw, outermost[0]
    if op.generate_gpu_launch and loop.enclosing(gpu.Launch):
        raise failure(op, "the loop is in a gpu.launch already, so leave out `generate_gpu_launch`", loop)
    with _for_good(op, loop):
        mapping = mapping_of(loop, to_blocks=True)
        grid = op.grid_dims or [*mapping.sizes[:2], math.prod(mapping.sizes[2:])]
        distribution = Distribution(loop, mapping, grid)
    _check_limits(op, "grid", grid)
    launch = target if isinstance(target, gpu.Launch) else _launch_around(rw, loop)
    as_value(rw.move_to_start(loop.parent or launch.body.entry), 0)  # mlir-opt leaves this behind
    distribution.apply(rw)
    _resize(rw, launch, "grid", grid)
    return launch


def _check_nesting(outer: Distribution, distributions: dict[scf.Forall, Distribution], adds_barriers: bool) -> None:
    inner = [distributions[loop] for loop in outer.loop.find(scf.Forall)[:-1]]
    if any([each.mapping.level != "lane" or outer.mapping.level != "warp" for each in inner]):
        raise Decline("the loops in it would use the same ids, and skip iterations; only lanes can nest, in warps")
    if outer.leaves_some_idle and ((inner and adds_barriers) or outer.loop.find(gpu.Barrier)):
        raise Decline("the threads that have no iteration would miss a barrier in it; see sync_after_distribute")


def _keep_threads_in_step(op: devices.MapNestedForallToThreads, unshared: UnsharedOps, rw: Rewriter) -> None:
    for update in unshared.updates:
        verb = "may make" if isinstance(update, CallLike) else "makes"
        repeats = f"would repeat the update that '{update.name}' {verb}; tile_using_forall shares it out"
        if unshared.warp_loop_around(update):
            raise failure(op, f"every lane of a warp {repeats}", update, "it is in no loop over lanes")
        raise failure(op, f"every thread of a block {repeats}", update, "it is in no loop over threads")
    for each in unshared.after_barrier:
        if not unshared.is_reached_by_all(each):
            problem = f"the lanes of a warp need a barrier before '{each.name}', which other warps would miss"
            raise failure(op, f"{problem}; map the loop to threads", each, "it is in no loop over lanes")
    with rw.excursion():
        for each in unshared.after_barrier:
            rw.move_before(each).insert(gpu.Barrier())


@meaning_for_each(devices.MapNestedForallToThreads)
def map_nested_forall_to_threads(op: devices.MapNestedForallToThreads, target: Op, state: State) -> Outcome:
    if not isinstance(target, gpu.Launch):
        raise failure(op, "Given target is not a gpu.launch")
    if len(op.block_dims) != 3:
        raise op.plain_error("requires size-3 thread mapping")
    if op.warp_size < 1:
        raise op.plain_error("warp_size must be positive")
    _check_limits(op, "block", op.block_dims)
    rw, distributions = state.rw, {}
    for loop in target.find(scf.Forall):
        with _for_good(op, loop):
            distributions[loop] = Distribution(loop, mapping_of(loop, to_blocks=False), op.block_dims, op.warp_size)
            _check_nesting(distributions[loop], distributions, op.sync_after_distribute)
    if math.prod(op.block_dims) > 1:
        _keep_threads_in_step(op, UnsharedOps(target, distributions.values(), op.sync_after_distribute), rw)
    _resize(rw, target, "block", op.block_dims)
    zero = as_value(rw.move_to_start(target.body.entry), 0)
    for distribution in distributions.values():
        distribution.apply(rw)
        if op.sync_after_distribute:
            rw.insert(gpu.Barrier())
    for id in target.find(gpu.ThreadId):
        if op.block_dims[AXES.index(id.dimension)] == 1:
            rw.replace_uses(id.out, zero)
    return target


@meaning_for_each(MapCopyToThreads)
def map_copy_to_threads(op: MapCopyToThreads, target: Op, state: State) -> Outcome:
    if not isinstance(target, (linalg.Copy, tensor.Pad)):
        raise failure(op, "only linalg.copy and tensor.pad target ops are supported", target, "target op")
    written = target.results[0] if target.results else target.operands[-1]
    shape = shape_of(written)
    if not 0 < len(shape) <= 3 or min(shape) < 1:
        raise failure(op, "only statically sized ops of rank <= 3 are supported", target, "target op")
    bits = bit_width(element_of(written.type)) or 64
    threads = threads_for_copy(shape, bits, op.desired_bit_alignment, op.total_num_threads)
    if threads is None:
        message = (
            "too few threads to map copy op to threads on the most minor dimension, given alignment and vector size "
            "constraints, try smaller tile size of mapping to more threads"
        )
        raise failure(op, message, target, "target op")
    mapping = [MAPPINGS["thread"].encode(f"linear_dim_{axis}") for axis in reversed(range(len(shape)))]
    tiled = tile_with_forall(state.rw, target, threads=threads, mapping=mapping)
    return tiled.loops, tiled.tile.op
