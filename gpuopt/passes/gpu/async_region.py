"""Makes GPU ops asynchronous, chained by tokens in their order."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects import async_, gpu
from gpuopt.interfaces.effects import is_effect_free
from gpuopt.ir import TERMINATOR, UNREGISTERED, Block, Builder, DenseArrayAttr, Op, Type, Value, i32
from gpuopt.ir.declare.declaration import SEGMENT_KEYS
from gpuopt.ir.operation import AnyOp


def gpu_async_region(root: Op) -> None:
    """Make GPU ops asynchronous, and wait only before the host does something else.

        gpu.memcpy %a, %b
        // becomes
        %0 = gpu.wait async
        %1 = gpu.memcpy async [%0] %a, %b
        gpu.wait [%1]

    A wait at the end of an `async.execute` moves to those who wait for that region.
    """
    ops = root.walk_post()
    for op in ops:
        if isinstance(op, gpu.Launch):
            raise op.error("replace with gpu.launch_func first").hint(op.loc, "run -gpu-kernel-outlining before this")
    for block in [block for op in ops for region in op.regions for block in region.blocks]:
        _chain(block)
    waits = [wait for region in root.find(async_.Execute) if (wait := _final_wait(region))]
    for wait in waits:
        waits += _defer(wait)
    for region in root.find(async_.Execute):
        _yield_a_token_for_each_use(region)


def _needs_the_device_idle(op: Op) -> bool:
    return bool(op.traits & (TERMINATOR | UNREGISTERED)) or not is_effect_free(op)


def _depend(op: gpu.AsyncOp, token: Value) -> None:
    if token not in op.async_dependencies:
        op.async_dependencies = [token, *op.async_dependencies]


def _with_more_results(op: AnyOp, types: Sequence[Type]) -> AnyOp:
    """Replace `op` with a twin whose last group of results is longer."""
    attrs, key = op.attrs, SEGMENT_KEYS["result"]
    if isinstance(sizes := attrs.get(key), DenseArrayAttr):
        attrs = attrs.updated({key: DenseArrayAttr(i32, (*sizes.values[:-1], sizes.values[-1] + len(types)))})
    regions = op.regions
    op.set_regions(())
    twin = op.create(op.operands, (*op.result_types, *types), attrs, regions, loc=op.loc)
    twin.move_before(op)
    op.replace_uses(twin.results[: len(op.results)])
    op.erase()
    return twin


def _chain(block: Block) -> None:
    token: Value | None = None
    for op in block.ops:
        if isinstance(op, gpu.Wait):
            if token:
                _depend(op, token)
            token = op.async_token
        elif isinstance(op, gpu.AsyncOp):
            _depend(op, token or Builder(op.loc).move_before(op)(gpu.Wait((), gpu.token)))
            token = op.token or _with_more_results(op, [gpu.token]).token
        elif token and _needs_the_device_idle(op):
            Builder(op.loc).move_before(op).insert(gpu.Wait([token]))
            token = None


def _is_only_awaited(region: async_.Execute) -> bool:
    users = region.token.users
    return bool(users) and all(isinstance(user, (async_.Execute, async_.Await)) for user in users)


def _final_wait(region: async_.Execute) -> gpu.Wait | None:
    """The wait that is the last thing the region does, if that can be left to others."""
    last = next(filter(_needs_the_device_idle, reversed(region.body_region.entry.ops[:-1])), None)
    return last if isinstance(last, gpu.Wait) and not last.async_token and _is_only_awaited(region) else None


def _also_yield(region: async_.Execute, values: Sequence[Value]) -> async_.Execute:
    terminator = region.body_region.entry.last
    assert terminator
    terminator.set_operands([*terminator.operands, *values])
    return _with_more_results(region, [async_.ValueType(value.type) for value in values])


def _defer(wait: gpu.Wait) -> list[gpu.Wait]:
    """Yield the tokens instead of waiting for them. Returns the new waits that can be deferred in turn."""
    region = wait.parent_op
    assert isinstance(region, async_.Execute)
    wait.erase()
    known = len(region.results)
    region = _also_yield(region, wait.operands)
    return [new for user in region.token.users if (new := _wait_after(user, region.results[known:]))]


def _wait_after(user: Op, wrapped: Sequence[Value]) -> gpu.Wait | None:
    """Make what follows an await, or the body of a dependent region, wait for the wrapped tokens."""
    b = Builder(user.loc)
    tokens: list[Value]
    if isinstance(user, async_.Execute):
        user.body_operands = [*user.body_operands, *wrapped]
        tokens = [user.body_region.entry.add_arg(gpu.token, user.loc) for _ in wrapped]
        b.move_to_start(user.body_region.entry)
    else:
        b.move_after(user)
        tokens = [b(async_.Await(each, gpu.token)) for each in wrapped]
    while b.before is not None and not _needs_the_device_idle(b.before):
        b.before = b.before.next
    if isinstance(b.before, gpu.AsyncOp):
        for token in tokens:
            _depend(b.before, token)
        return None
    wait, region = b.insert(gpu.Wait(tokens)), b.block.parent_op
    ends_a_region = isinstance(region, async_.Execute) and b.before is b.block.last and _is_only_awaited(region)
    return wait if ends_a_region else None


def _yield_a_token_for_each_use(region: async_.Execute) -> None:
    """A token that leaves a region becomes an event, which its one user destroys."""
    for position in range(len(region.body_results)):
        value = region.body_results[position]
        if value.type is async_.ValueType(gpu.token) and value.use_count > 1:
            terminator, known = region.body_region.entry.last, len(region.results)
            assert terminator
            region = _also_yield(region, [terminator.operands[position]] * (value.use_count - 1))
            *earlier, _ = region.body_results[position].uses  # the last keeps it
            for use, own in zip(reversed(earlier), region.results[known:], strict=True):
                use.op.set_operand(use.index, own)
