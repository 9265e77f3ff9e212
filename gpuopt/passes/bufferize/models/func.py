"""How functions, calls and returns are bufferized. Only `bufferize-function-boundaries` asks these models."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from gpuopt.dialects import bufferization, func
from gpuopt.dialects.bufferization.casts import cast_or_copy
from gpuopt.dialects.bufferization.checks import ACCESS, BUFFER_LAYOUT, WRITABLE
from gpuopt.interfaces.bufferization import BUFFERIZATION, Bufferizable, BufferRewriter, BufferType, Relation, is_tensor
from gpuopt.interfaces.functions import attrs_list
from gpuopt.ir import (
    FALSE,
    ArrayAttr,
    DictAttr,
    FunctionType,
    IntegerAttr,
    MemRefType,
    Op,
    ShapedType,
    StringAttr,
    Type,
    Value,
    i64,
)
from gpuopt.ir.builtin.types import TENSORS
from gpuopt.ir.lazy import lazy
from gpuopt.passes.bufferize.buffer_types import any_buffer, buffer_with, cast_to, encoded_space, verify_element
from gpuopt.passes.bufferize.facts import owner_of
from gpuopt.passes.bufferize.models.cf import WithBranches

_ACCESSES = {(False, False): "none", (True, False): "read", (False, True): "write", (True, True): "read-write"}


class Parameter(NamedTuple):
    """What a function does with a tensor that it is given."""

    is_read: bool
    is_written: bool
    results: Sequence[tuple[int, Relation]]  # those that may share its buffer


@BUFFERIZATION.on(func.Func)
class Func(WithBranches[func.Func]):
    # Known after `summarize`.
    parameters: dict[int, Parameter] | None = None
    read_only_results: Sequence[int] = ()

    @property
    def returns(self) -> list[Op]:
        return [block.last for block in self.op.body.blocks if isinstance(block.last, func.Return)]

    def _is_parameter(self, value: Value) -> bool:
        return value.op is None and value.block is self.op.body.first

    def is_writable(self, value: Value) -> bool:
        return not self._is_parameter(value) or self.op.attrs_of_argument(value.index).get(WRITABLE) is not FALSE

    # For the calls.

    def summarize(self) -> None:
        """Once the body is analyzed."""
        inputs = self.op.function_type.inputs
        tensors = [number for number, type in enumerate(inputs) if isinstance(type, TENSORS)]
        returned = [
            (number, value) for end in self.returns for number, value in enumerate(end.operands) if is_tensor(value)
        ]
        groups = [(number, self.facts.aliases_of(value)) for number, value in returned]
        leaders = {(number, next(iter(group))): group for number, group in groups}  # a member names its group
        self.parameters = {number: self._parameter(number, list(leaders)) for number in tensors}
        # A caller must not write into a constant, nor into a result that may be another result too.
        shared = Counter([leader for _, leader in leaders])
        self.read_only_results = [
            number
            for (number, leader), group in leaders.items()
            if shared[leader] > 1 or any(map(self._is_constant, group))
        ]
        if self.facts.options.test_analysis_only:
            self._annotate(self.parameters)

    def _is_constant(self, value: Value) -> bool:
        return not self._is_parameter(value) and not self.facts.model(owner_of(value)).is_writable(value)

    def _parameter(self, number: int, returned: Sequence[tuple[int, Value]]) -> Parameter:
        op, facts = self.op, self.facts
        promised = op.attrs_of_argument(number).get(ACCESS)
        access = promised.value if isinstance(promised, StringAttr) else None
        if op.is_declaration:
            results = [position for position, type in enumerate(op.function_type.results) if isinstance(type, TENSORS)]
            access = access or "read-write"
            return Parameter("read" in access, "write" in access, [(position, "part") for position in results])
        argument = op.body.args[number]
        leader = next(iter(facts.aliases_of(argument)))
        results = sorted({position for position, other in returned if other is leader})
        relation: Relation = "same" if len(results) == 1 and self._always_returns(argument, results[0]) else "part"
        access = access or _ACCESSES[facts.is_read(argument), facts.is_written(argument)]
        return Parameter("read" in access, "write" in access, [(position, relation) for position in results])

    def _always_returns(self, argument: Value, position: int) -> bool:
        return all(self.facts.are_equivalent(end.operands[position], argument) for end in self.returns)

    def _annotate(self, parameters: dict[int, Parameter]) -> None:
        op = self.op
        attrs = [op.attrs_of_argument(number) for number in range(len(op.function_type.inputs))]
        equivalent = [-1] * len(op.function_type.results)
        for number, parameter in parameters.items():
            access = StringAttr(_ACCESSES[parameter.is_read, parameter.is_written])
            attrs[number] = DictAttr.of({**dict(attrs[number].items), ACCESS: access})
            for position, _ in parameter.results:
                if not op.is_declaration and self._always_returns(op.body.args[number], position):
                    equivalent[position] = number
        op.set_attr("arg_attrs", attrs_list(attrs))
        if max(equivalent, default=-1) >= 0:
            numbers = ArrayAttr(tuple([IntegerAttr(each, i64) for each in equivalent]))
            for end in self.returns:
                end.set_attr("__equivalent_func_args__", numbers)

    # The signature.

    def result_type(self, type: Type) -> Type:
        if not isinstance(type, TENSORS):
            return type
        verify_element(type, self.op)
        options = self.facts.options
        return buffer_with(options.function_boundary_type_conversion, type, encoded_space(type, options))

    def input_type(self, number: int) -> Type:
        given = self.op.function_type.inputs[number]
        layout = self.op.attrs_of_argument(number).get(BUFFER_LAYOUT)
        type = self.result_type(given)
        if type is given or layout is None:
            return type
        if not isinstance(type, MemRefType):
            raise self.op.plain_error(f"'{BUFFER_LAYOUT}' is invalid on a tensor of unknown rank")
        return type.replace(layout=layout)

    def buffer_type(self, value: Value, rw: BufferRewriter) -> BufferType | None:
        if not self._is_parameter(value):
            return super().buffer_type(value, rw)
        type = self.input_type(value.index)
        assert isinstance(type, BufferType)
        return type

    def bufferize(self, rw: BufferRewriter) -> None:
        signature = self.op.function_type
        inputs = tuple(map(self.input_type, range(len(signature.inputs))))
        results = tuple(map(self.result_type, signature.results))
        self.bufferize_arguments(rw)
        for end in self.returns:
            rw.build_at(end)
            for number, (value, type) in enumerate(zip(end.operands, results, strict=True)):
                if is_tensor(value):
                    end.set_operand(number, rw(bufferization.ToBuffer(value, type)))
        self.op.function_type = FunctionType(inputs, results)


@BUFFERIZATION.on(func.Return)
class Return(Bufferizable[func.Return]):
    def takes_any_sizes(self, number: int) -> bool:
        return True

    def bufferize(self, rw: BufferRewriter) -> None:
        """The function changes the operands, together with its signature."""


@BUFFERIZATION.on(func.Call)
class Call(Bufferizable[func.Call]):
    @lazy
    def callee(self) -> Func:
        function = self.op.resolve()
        model = function and self.facts.model(function)
        assert isinstance(model, Func)
        return model

    def _parameter(self, number: int) -> Parameter:
        if self.callee.parameters is not None:
            return self.callee.parameters[number]
        return Parameter(True, True, [(result.index, "part") for result in self.op.results if is_tensor(result)])

    def reads(self, number: int) -> bool:
        return self._parameter(number).is_read

    def writes(self, number: int) -> bool:
        return self._parameter(number).is_written

    def aliases(self, number: int) -> Sequence[tuple[Value, Relation]]:
        return [(self.op.results[position], relation) for position, relation in self._parameter(number).results]

    def is_writable(self, value: Value) -> bool:
        return value.index not in self.callee.read_only_results

    def takes_any_sizes(self, number: int) -> bool:
        return True

    def _returned_type(self, result: Value) -> Type:
        return self.callee.result_type(self.callee.op.function_type.results[result.index])

    def buffer_type(self, value: Value, rw: BufferRewriter) -> BufferType:
        type = self._returned_type(value)
        assert isinstance(type, BufferType)
        # An inferred type may know other sizes than the tensor does.
        if getattr(type, "shape", None) == getattr(value.type, "shape", None):
            return type
        if isinstance(type, MemRefType) and isinstance(value.type, ShapedType):
            return type.replace(shape=value.type.shape)
        return any_buffer(value.type, type.space)

    def bufferize(self, rw: BufferRewriter) -> list[Value]:
        op, arguments = self.op, []
        for number, value in enumerate(op.operands):
            wanted = self.callee.input_type(number)
            buffer = cast_or_copy(rw, rw.buffer(value), wanted, self.facts.options.alignment)
            if buffer is None:
                raise op.error(f"cannot pass operand #{number} as '{wanted}'")
            arguments.append(buffer)
        call = rw.insert(op.create(arguments, list(map(self._returned_type, op.results)), op.attrs))
        return [self._as_declared(old, new, rw) for old, new in zip(op.results, call.results, strict=True)]

    def _as_declared(self, old: Value, new: Value, rw: BufferRewriter) -> Value:
        """A buffer of the tensor's shape, unless no user minds which sizes are static."""
        if not is_tensor(old):
            return new
        is_ranked = isinstance(old.type, ShapedType) and isinstance(new.type, ShapedType)
        if is_ranked and all(self.facts.model(use.op).takes_any_sizes(use.index) for use in old.uses):
            return new
        return cast_to(rw, new, rw.buffer_type(old))
