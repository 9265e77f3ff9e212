"""What the host asks of the GPU, and the tokens that order it: the host's ops of the gpu dialect, and async's."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from gpuopt.dialects import async_, gpu
from gpuopt.interfaces.functions import Function
from gpuopt.ir import Op, Value
from gpuopt.simulator.allocation import allocate, free
from gpuopt.simulator.copies import copy, host_array
from gpuopt.simulator.faults import Fault, Unsupported
from gpuopt.simulator.launch import Launch, Sizes
from gpuopt.simulator.meanings import Step, meanings, on_arrays
from gpuopt.simulator.memory import View
from gpuopt.simulator.ops.conversions import passed
from gpuopt.simulator.placement import check_alive, register
from gpuopt.simulator.streams import Token
from gpuopt.simulator.threads import Threads
from gpuopt.simulator.values import Held, as_numbers, held_as


def _clock_of(tokens: Iterable[Token]) -> int:
    clock = 0
    for token in tokens:
        clock |= token.clock
    return clock


def _tokens(t: Threads, values: Iterable[Value]) -> list[Token]:
    return [held_as(Token, t.values[value]) for value in values]


def run_after(t: Threads, op: Op, clock: int, is_async: bool, work: Callable[[], object]) -> int:
    """Do work that waits for a clock, and give the clock of its end. If it is not async, the host waits too."""
    t.on_host(op)
    if not is_async:
        t.agent.clock |= clock
        work()
        return t.agent.clock
    with t.acting_as(agent := t.agent.issue(op, clock)):
        work()
    return agent.clock


def _queued(op: gpu.AsyncOp, t: Threads, work: Callable[[], object]) -> Token:
    return Token(run_after(t, op, _clock_of(_tokens(t, op.async_dependencies)), bool(op.token), work))


class _OtherStreams(dict[int, Token]):
    """Those that the runtime never gave out, by address."""


def handle_at(t: Threads, op: Op, address: int) -> Token:
    """The stream or the event that a pointer is. One that the runtime never gave out, such as null, is a stream."""
    target = t.machine.addresses.find(address)
    found = target if isinstance(target, Token) else t.machine.state.of(_OtherStreams).setdefault(address, Token())
    if found.destroyed_by and t.machine.checks:
        fault = Fault("use-after-free", "the host uses a stream or an event that it has destroyed", op.loc)
        raise fault.note(found.destroyed_by.loc, "destroyed here")
    return found


def run_on(t: Threads, op: Op, stream: Token, work: Callable[[], object]) -> None:
    stream.clock = run_after(t, op, stream.clock, True, work)


# Each of these ends its results with a token, which is dropped if the op is not async.


@meanings.of("gpu.wait")
def _wait(op: gpu.Wait, t: Threads, *tokens: Token) -> Token:
    if not op.async_token:
        t.agent.clock |= _clock_of(tokens)
    return Token(t.agent.clock | _clock_of(tokens))


@meanings.of("gpu.set_default_device")
def _set_device(op: Op, t: Threads, number: object) -> None:
    """There is one."""


@meanings.of("gpu.alloc")
def _alloc(op: gpu.Alloc, t: Threads, *operands: object) -> list[View | Token]:
    token = _queued(op, t, lambda: None)
    view = allocate(t, op.memref, "unified" if op.host_shared else "device", "gpu", t.arrays(op.dynamic_sizes))
    return [view, token]


@meanings.of("gpu.dealloc")
def _dealloc(op: gpu.Dealloc, t: Threads, *operands: object) -> Token:
    return _queued(op, t, lambda: free(t, op, t.view(op.operands[-1]).buffer, "gpu"))


@meanings.of("gpu.memcpy")
def _memcpy(op: gpu.Memcpy, t: Threads, *operands: object) -> Token:
    return _queued(op, t, lambda: copy(t, op, t.view(op.src), t.view(op.dst)))


@meanings.of("gpu.memset")
def _memset(op: gpu.Memset, t: Threads, *operands: object) -> Token:
    def fill() -> None:
        host_array(t, op, t.view(op.dst), "writes")[...] = t.array(op.value)[..., 0]

    return _queued(op, t, fill)


@meanings.of("gpu.host_register", "gpu.host_unregister")
def _register(op: Op, t: Threads, view: View) -> None:
    t.on_host(op)
    check_alive(view.buffer, op, f"'{op.name}' is given")
    register(view.buffer, op.name == "gpu.host_register")


def _start(
    op: gpu.Launch | gpu.LaunchFunc, t: Threads, kernel: gpu.Launch | Function, arguments: dict[Value, Held]
) -> Token:
    def sizes(values: Iterable[Value]) -> Sizes:
        return tuple([int(value.item()) for value in t.arrays(values)])

    def run() -> None:
        launch.check_limits()
        t.machine.device.launch(launch, t.machine, t.agent)

    t.on_host(op)
    (shared,) = sizes([op.dynamic_shared_memory_size]) if op.dynamic_shared_memory_size else (0,)
    cluster = sizes(op.cluster_size) or (1, 1, 1)
    launch = Launch(op, kernel, arguments, sizes(op.grid_size), sizes(op.block_size), cluster, shared)
    if not (isinstance(op, gpu.LaunchFunc) and op.async_object):
        return _queued(op, t, run)
    given = t.values[op.async_object]
    stream = given if isinstance(given, Token) else handle_at(t, op, int(as_numbers(given).item()))
    stream.clock |= _clock_of(_tokens(t, op.async_dependencies))
    run_on(t, op, stream, run)
    return Token(stream.clock)


@meanings.made("gpu.launch")
def _launch(op: gpu.Launch) -> Step:
    def start(op: gpu.Launch, t: Threads, *operands: object) -> Token:
        # The host's values are only those from outside the body, since a kernel keeps its own.
        return _start(op, t, op, {value: t.values[value] for value in used if value in t.values})

    used = dict.fromkeys([value for inner in op.body.walk() for value in inner.operands])
    return on_arrays(start, op)


@meanings.of("gpu.launch_func", keeps=("kernel_operands",))
def _launch_func(op: gpu.LaunchFunc, t: Threads, *operands: object) -> Token:
    kernel = op.find_kernel()
    if not isinstance(kernel, Function) or kernel.is_declaration:
        raise Unsupported(f"the op '{kernel.name}'" if kernel else f"the compiled kernel {op.kernel}")
    given, wanted = [value.type for value in op.kernel_operands], kernel.function_type.inputs
    values = passed(t, op, [t.values[value] for value in op.kernel_operands], given, wanted)
    if values is None:
        raise op.error(f"does not pass the arguments that {op.kernel} takes")
    return _start(op, t, kernel, dict(zip(kernel.body.args, values, strict=False)))


@meanings.of("async.execute")
def _execute(op: async_.Execute, t: Threads, *tokens: Token) -> list[Token]:
    found: list[Held] = []
    payloads = [token.payload for token in _tokens(t, op.body_operands)]
    clock = run_after(t, op, _clock_of(tokens), True, lambda: found.extend(t.run(op.body_region, payloads)))
    return [Token(clock), *[Token(clock, payload) for payload in found]]


@meanings.of("async.await")
def _await(op: Op, t: Threads, awaited: Token) -> list[Held]:
    t.agent.clock |= awaited.clock
    return [awaited.payload]
