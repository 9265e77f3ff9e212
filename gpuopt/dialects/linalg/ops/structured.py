"""The base of all structured ops, and the two ops that stand in their bodies.

A structured op is a nest of loops. In each iteration its body gets, of each operand, the element at which its
indexing map points, and yields a new element for each init.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

from gpuopt.dialects.linalg.indexing import Maps, indexing_fault, loop_sources, operand_shape, payload_type
from gpuopt.interfaces.destinations import DestinationStyle, destinations_fault, semantics_of
from gpuopt.interfaces.flow import last_op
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
from gpuopt.ir.builtin.types import CONTAINERS
from gpuopt.ir.constraints import ANY, TENSOR, container_of
from gpuopt.ir.operation import Effect
from gpuopt.ir.properties import I64

SHAPED = container_of(CONTAINERS, "shaped", ANY)
Types = tuple[Type, ...]


def result_types_for(inits: Sequence[Value]) -> list[Type]:
    return [init.type for init in inits if isinstance(init.type, TensorType)]


def empty_body(values: Sequence[Value]) -> Block:
    """A block with an argument for an element of each of these."""
    block = Block()
    for value in values:
        block.add_arg(payload_type(value.type), value.loc)
    return block


def _operands_fault(types: Types) -> str | None:
    if types and semantics_of(types) is None:
        return "expected to have pure tensor or buffer semantics"
    for number, type in enumerate(types):
        if isinstance(type, (UnrankedTensorType, UnrankedMemRefType)):
            return f"expected operand #{number} to have a rank"
    return None


def _arguments_fault(types: Types, args: Types | None) -> str | None:
    if args is None:
        return "expects to have 1 region with 1 block"
    if len(args) != len(types):
        return "expected as many non-induction variable region arguments as the number of input/output operands"
    for number, (arg, type) in enumerate(zip(args, types, strict=True)):
        if arg is not payload_type(type):
            wanted = f"element or self type of the corresponding operand ('{payload_type(type)}')"
            return f"expected type of bb argument #{number} ('{arg}') to match {wanted}"
    return None


@cache
def _signature_fault(
    types: Types, inputs: int, results: Types, maps: Maps, loops: int, args: Types | None
) -> str | None:
    """All that the types and maps of a structured op can have wrong. Most ops share theirs with many others."""
    return (
        destinations_fault(types, range(inputs, len(types)), results)
        or _operands_fault(types)
        or indexing_fault(maps, types, loops)
        or _arguments_fault(types, args)
    )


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

    @property
    def num_inputs(self) -> int:
        """Which is also the number of the first init."""
        return len(self.operands) - 1

    def init_span(self) -> range:
        return range(self.num_inputs, len(self.operands))

    @property
    def inputs(self) -> Sequence[Value]:
        return self.operands[: self.num_inputs]

    @property
    def inits(self) -> Sequence[Value]:
        return self.operands[self.num_inputs :]

    @property
    def init_maps(self) -> Maps:
        return self.indexing_maps[self.num_inputs :]

    @property
    def body(self) -> Block:
        return self.regions[0].entry

    @property
    def yielded(self) -> Sequence[Value]:
        """The new element of each init."""
        return last_op(self.regions[0]).operands

    @property
    def static_loop_ranges(self) -> list[int]:
        """Each loop's number of iterations, or DYNAMIC, by the first operand that tells."""
        return [
            operand_shape(self.operands[number].type)[dim] for number, dim in loop_sources(self.indexing_maps) or ()
        ]

    @property
    def is_all_parallel(self) -> bool:
        return "reduction" not in self.iterator_types

    def loops_of(self, iterator_type: str) -> list[int]:
        return [loop for loop, each in enumerate(self.iterator_types) if each == iterator_type]

    def index_ops(self) -> list[Index]:
        return [op for op in self.body.ops if isinstance(op, Index)]

    def reads(self, number: int) -> bool:
        """Whether the body uses the elements of the operand of that number."""
        return self.regions[0].args[number].is_used

    def is_safe(self) -> bool:
        return self.is_on_tensors

    def effects(self) -> list[Effect]:
        found: list[Effect] = []
        if self.results:  # then all its operands are tensors or scalars
            return found
        first_init = self.num_inputs
        for number, value in enumerate(self.operands):
            if isinstance(value.type, MemRefType):
                is_init = number >= first_init
                if not is_init or self.reads(number):
                    found.append((READ, value))
                if is_init:
                    found.append((WRITE, value))
        return found

    def verify_regions(self) -> None:
        body = self.regions[0].first
        args = body.arg_types if body else None
        maps, loops = self.indexing_maps, len(self.iterator_types)
        if fault := _signature_fault(self.operand_types, self.num_inputs, self.result_types, maps, loops, args):
            raise self.error(fault)


class Variadic(Structured):
    """The fields of `linalg.generic` and of the named ops."""

    ins: Sequence[Value] = operands()
    outputs: Sequence[Value] = operands(SHAPED)
    outs: Results = results(TENSOR)
    region: Region = region()

    @property
    def num_inputs(self) -> int:
        return len(self.ins)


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
        for number, value in enumerate(self.operands):
            element = payload_type(inits[number].type)
            if value.type is not element:
                wanted = f"the element type of the enclosing linalg.generic op ('{element}')"
                raise self.error(f"type of yield operand {number + 1} ('{value.type}') doesn't match {wanted}")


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
