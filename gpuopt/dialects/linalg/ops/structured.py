"""The base of all structured ops, and the two ops that stand in their bodies.

A structured op is a nest of loops. In each iteration its body gets, of each operand, the element at which its
indexing map points, and yields a new element for each init.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

from gpuopt.dialects.linalg.indexing import Maps, indexing_fault, loop_sources, payload_type, shape_of
from gpuopt.interfaces.destinations import DestinationStyle
from gpuopt.interfaces.speculation import ConditionallySpeculatable
from gpuopt.ir import (
    PURE,
    READ,
    RECURSIVE_EFFECTS,
    RETURN_LIKE,
    TERMINATOR,
    WRITE,
    Block,
    MemRefType,
    Op,
    Region,
    Result,
    Results,
    ShapedType,
    TensorType,
    Type,
    UnrankedMemRefType,
    UnrankedTensorType,
    Value,
    index,
    operands,
    prop,
    region,
    result,
    results,
)
from gpuopt.ir.constraints import ANY, TENSOR, container_of
from gpuopt.ir.operation import Effect
from gpuopt.ir.properties import I64

SHAPED = container_of((ShapedType, UnrankedTensorType, UnrankedMemRefType), "shaped", ANY)
_TENSORS, _BUFFERS = (TensorType, UnrankedTensorType), (MemRefType, UnrankedMemRefType)


def result_types_for(inits: Sequence[Value]) -> list[Type]:
    return [init.type for init in inits if isinstance(init.type, TensorType)]


def empty_body(values: Sequence[Value]) -> Block:
    """A block with an argument for an element of each of these."""
    block = Block()
    for value in values:
        block.add_arg(payload_type(value.type), value.loc)
    return block


@cache
def _destinations_fault(types: tuple[Type, ...], inits: range, results: tuple[Type, ...]) -> str | None:
    for number in inits:
        if not isinstance(types[number], _TENSORS + _BUFFERS):
            return f"expected that operand #{number} is a tensor or a memref"
    tensors = [number for number in inits if isinstance(types[number], _TENSORS)]
    if len(results) != len(tensors):
        counts = f"({len(results)}) to be equal to the number of output tensors ({len(tensors)})"
        return f"expected the number of tensor results {counts}"
    for number, result_type in zip(tensors, results, strict=True):
        if types[number] is not result_type:
            wanted = f"type of corresponding result ('{result_type}')"
            return f"expected type of operand #{number} ('{types[number]}') to match {wanted}"
    return None


def verify_destinations(op: DestinationStyle) -> None:
    """Each init is a buffer, or a tensor with a result of its type."""
    if fault := _destinations_fault(op.operand_types, op.init_span(), op.result_types):
        raise op.error(fault)


@cache
def _operands_fault(types: tuple[Type, ...]) -> str | None:
    has_tensor, has_buffer = [any([isinstance(type, kinds) for type in types]) for kinds in (_TENSORS, _BUFFERS)]
    if types and has_tensor == has_buffer:
        return "expected to have pure tensor or buffer semantics"
    unranked = [n for n, type in enumerate(types) if isinstance(type, (UnrankedTensorType, UnrankedMemRefType))]
    return f"expected operand #{unranked[0]} to have a rank" if unranked else None


@cache
def _arguments_fault(types: tuple[Type, ...], args: tuple[Type, ...]) -> str | None:
    if len(args) != len(types):
        return "expected as many non-induction variable region arguments as the number of input/output operands"
    for number, (arg, type) in enumerate(zip(args, types, strict=True)):
        if arg is not payload_type(type):
            wanted = f"element or self type of the corresponding operand ('{payload_type(type)}')"
            return f"expected type of bb argument #{number} ('{arg}') to match {wanted}"
    return None


class Structured(DestinationStyle, ConditionallySpeculatable, traits=RECURSIVE_EFFECTS):
    """The operands are the `inputs` and then the `inits`. Each has an indexing map, and an argument of the `body`."""

    implicit_terminator = "linalg.yield"

    @property
    def indexing_maps(self) -> Maps:
        """For each operand, from the loops to its indices."""
        raise NotImplementedError

    @property
    def iterator_types(self) -> tuple[str, ...]:
        """For each loop, `parallel` or `reduction`."""
        raise NotImplementedError

    def init_span(self) -> range:
        return range(len(self.operands) - 1, len(self.operands))

    @property
    def inputs(self) -> Sequence[Value]:
        return self.operands[: self.init_span().start]

    @property
    def inits(self) -> Sequence[Value]:
        return self.operands[self.init_span().start :]

    @property
    def body(self) -> Block:
        return self.regions[0].entry

    @property
    def yielded(self) -> Sequence[Value]:
        """The new element of each init."""
        end = self.body.last
        assert end is not None
        return end.operands

    @property
    def static_loop_ranges(self) -> list[int]:
        """Each loop's number of iterations, or DYNAMIC, by the first operand that tells."""
        return [shape_of(self.operands[number].type)[dim] for number, dim in loop_sources(self.indexing_maps) or ()]

    @property
    def is_all_parallel(self) -> bool:
        return "reduction" not in self.iterator_types

    def loops_of(self, iterator_type: str) -> list[int]:
        return [loop for loop, each in enumerate(self.iterator_types) if each == iterator_type]

    def index_ops(self) -> list[Index]:
        return [op for op in self.body.ops if isinstance(op, Index)]

    def reads(self, number: int) -> bool:
        """Whether the body uses the elements of the operand of that number."""
        return self.body.args[number].is_used

    def is_safe(self) -> bool:
        return self.is_on_tensors

    def effects(self) -> list[Effect]:
        found: list[Effect] = []
        if self.results:  # then all its operands are tensors or scalars
            return found
        inits = self.init_span()
        for number, value in enumerate(self.operands):
            if isinstance(value.type, MemRefType):
                is_init = number in inits
                if not is_init or self.reads(number):
                    found.append((READ, value))
                if is_init:
                    found.append((WRITE, value))
        return found

    def verify_regions(self) -> None:
        verify_destinations(self)
        types = self.operand_types
        if fault := _operands_fault(types) or indexing_fault(self.indexing_maps, types, len(self.iterator_types)):
            raise self.error(fault)
        body = self.regions[0].first
        if fault := _arguments_fault(types, body.arg_types) if body else "expects to have 1 region with 1 block":
            raise self.error(fault)


class Variadic(Structured):
    """The fields of `linalg.generic` and of the named ops."""

    ins: Sequence[Value] = operands()
    outputs: Sequence[Value] = operands(SHAPED)
    outs: Results = results(TENSOR)
    region: Region = region()

    def init_span(self) -> range:
        return self.field_span("outputs")


class Yield(Op, name="linalg.yield", traits=PURE | TERMINATOR | RETURN_LIKE):
    """Ends a body with the new element of each init."""

    values: Sequence[Value] = operands()
    syntax = "($values^)? attr-dict (`:` type($values)^)?"

    def verify_context(self) -> None:
        owner = self.parent_op
        if owner is None or len(owner.regions) != 1:
            raise self.error("expected single non-empty parent region")
        if not isinstance(owner, Structured):
            raise self.error("expected parent op with LinalgOp interface")
        inits = owner.inits
        if len(self.operands) != len(inits):
            wanted = f"the number of inits / outs operands of the enclosing LinalgOp ({len(inits)})"
            raise self.error(f"expected number of yield values ({len(self.operands)}) to match {wanted}")
        for number, (value, init) in enumerate(zip(self.operands, inits, strict=True), 1):
            if value.type is not payload_type(init.type):
                wanted = f"the element type of the enclosing linalg.generic op ('{payload_type(init.type)}')"
                raise self.error(f"type of yield operand {number} ('{value.type}') doesn't match {wanted}")


class Index(Op, name="linalg.index", traits=PURE):
    """The current iteration of one loop of the structured op around it."""

    dim: int = prop(I64.where("whose minimum value is 0", lambda dim: dim >= 0))
    out: Result = result(index)
    syntax = "$dim attr-dict `:` type($out)"

    def verify_context(self) -> None:
        owner = self.parent_op
        if not isinstance(owner, Structured):
            raise self.error("expected parent op with LinalgOp interface")
        if self.dim >= (loops := len(owner.iterator_types)):
            wanted = f"the number of loops ({loops}) of the enclosing LinalgOp"
            raise self.error(f"expected dim ({self.dim}) to be lower than {wanted}")
