"""Calls into the GPU runtime, and the streams on which they run.

A token becomes the stream that its op was queued on. Where a token leaves an `async.execute`,
it becomes an event. Any token of unknown origin, such as an argument of a function that nothing calls, is taken for an
event. Whoever waits for a token destroys its stream or event, unless that is still needed.
"""

from __future__ import annotations

from collections.abc import Container, Iterator, Sequence
from contextlib import contextmanager

from gpuopt.dialects import async_, builtin, gpu, llvm
from gpuopt.ir import Decline, Op, Rules, Type, Value, i64
from gpuopt.passes.to_llvm.lowering import Lowering
from gpuopt.passes.to_llvm.types import LLVMTypes, function_type
from gpuopt.rewrite.conversion import Target

_POINTERS = gpu.AsyncTokenType, gpu.DnTensorHandleType, gpu.SpMatHandleType, gpu.SpGEMMOpHandleType


class HostTypes(LLVMTypes):
    def convert_once(self, type: Type) -> Type | None:
        if isinstance(type, _POINTERS):
            return llvm.ptr
        if isinstance(type, async_.ValueType):
            return (payload := self.convert(type.payload)) and async_.ValueType(payload)
        return type if isinstance(type, async_.TokenType) else super().convert_once(type)


class HostLowering(Lowering):
    """With `thorough`, it also lowers what mlir-opt leaves, such as synchronous memory ops."""

    def __init__(
        self,
        rules: Rules,
        types: HostTypes,
        target: Target,
        *,
        bare_kernel_pointers: bool = False,
        intersperse_sizes: bool = False,
        thorough: bool = False,
    ) -> None:
        super().__init__(rules, types, target)
        self.bare_kernel_pointers = bare_kernel_pointers
        self.intersperse_sizes = intersperse_sizes
        self.thorough = thorough
        self.fillers: dict[Type, llvm.Func] = {}  # the functions made for `gpu.memset`, by element type
        self.events: Container[Value] = ()  # these three as `Tokens` has them
        self.recorded: Container[Value] = ()
        self.reused: Container[tuple[Op, Value]] = ()
        self._queued_by: dict[Value, Op] = {}  # for each token, the last op that its definition became

    def runtime(self, name: str, args: Sequence[Value] = (), result: Type | None = None) -> Op:
        """Call `mgpu` + `name`, which is declared at the end of the module."""
        name = "mgpu" + name
        declared = self.declare(name, function_type([arg.type for arg in args], result), at_end=True)
        if declared.loc is self.symbol_table.loc:
            declared.loc = self.loc
        return self.insert(llvm.Call(name, args, result))

    def as_size(self, number: Value) -> Value:
        """An index as the runtime's `size_t`."""
        return self.resize(number, i64, signed=False)

    def as_generic(self, pointer: Value) -> Value:
        return self.in_address_space(pointer, 0)

    def is_stream(self, token: Value) -> bool:
        """Nothing is known of the token of an op that stays, which comes through a cast."""
        return token not in self.events and not isinstance(self.converted(token).op, builtin.UnrealizedCast)

    def event_on(self, stream: Value) -> Value:
        """An event that happens once all that is now on `stream` is done."""
        event = self.runtime("EventCreate", (), llvm.ptr).result
        self.runtime("EventRecord", [event, stream])
        return event

    def event_for(self, op: Op, token: Value) -> Value:
        """An event for `op` to use up. It happens with `token`, and does not wait for later work on its stream."""
        lowered = self.converted(token)
        if not self.is_stream(token):
            return self._copy_of(lowered) if (op, token) in self.reused else lowered
        with self.excursion():
            if (last := self._queued_by.get(token)) and last.parent:
                self.move_after(last)
            return self.event_on(lowered)

    def _copy_of(self, event: Value) -> Value:
        stream = self.stream_after(())
        self.runtime("StreamWaitEvent", [stream, event])
        copy = self.event_on(stream)
        self.runtime("StreamDestroy", [stream])
        return copy

    def wait_on(self, stream: Value, events: Sequence[Value]) -> Value:
        """Hold back what is queued on `stream` from now on, until the events, which this uses up."""
        for event in events:
            self.runtime("StreamWaitEvent", [stream, event])
        for event in events:
            self.runtime("EventDestroy", [event])
        return stream

    def stream_after(self, events: Sequence[Value]) -> Value:
        return self.wait_on(self.runtime("StreamCreate", (), llvm.ptr).result, events)

    def stream_for(self, op: gpu.AsyncOp) -> Value:
        """That of the op's one dependency, unless that is surely an event; or else a new one that waits for all."""
        tokens = op.async_dependencies
        if len(tokens) == 1 and tokens[0] not in self.recorded:
            return self.converted(tokens[0])
        return self.stream_after([self.event_for(op, token) for token in tokens])

    def synchronize(self, token: Value, release: bool = False) -> None:
        kind, lowered_token = "Stream" if self.is_stream(token) else "Event", self.converted(token)
        self.runtime(f"{kind}Synchronize", [lowered_token])
        if release:
            self.runtime(f"{kind}Destroy", [lowered_token])

    def require_queued(self, op: gpu.AsyncOp) -> None:
        """mlir-opt lowers only an op that is asynchronous and has exactly one dependency."""
        if self.thorough or (op.token and len(op.async_dependencies) == 1):
            return
        if op.token:
            raise Decline("it must have exactly one dependency; use a 'gpu.wait async', or -convert-gpu-to-llvm")
        raise Decline("it is synchronous; run -gpu-async-region first, or use -convert-gpu-to-llvm")

    def stream_or_wait(self, op: gpu.AsyncOp) -> Value | None:
        """The stream of an asynchronous op. A synchronous one has none, and the host waits for its dependencies."""
        if op.token:
            return self.stream_for(op)
        for token in op.async_dependencies:
            self.synchronize(token)
        return None

    @contextmanager
    def queue(self, op: gpu.AsyncOp) -> Iterator[Value]:
        """The stream for the work of `op`. If that is synchronous, the host then waits for it."""
        stream = self.stream_or_wait(op) or self.stream_after(())
        yield stream
        if not op.token:
            self.synchronize(stream, release=True)

    def outcome(self, op: gpu.AsyncOp, stream: Value | None, *values: Value) -> list[Value]:
        """What replaces `op`, once all is emitted: `values`, and `stream` for its token."""
        if op.token is None:
            return list(values)
        assert stream and op.prev
        self._queued_by[op.token] = op.prev
        return [*values, stream]
