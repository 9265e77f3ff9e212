"""How an op on tensors becomes one on buffers. `docs/bufferization.md` has an example.

An operand is *in place* if the op gets the very buffer of that tensor, and not a copy. A model tells what the op would
then do to the buffer, so that the analysis can decide; and it builds the op on buffers.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from typing import Any, ClassVar, Generic, Literal, NamedTuple, Protocol, TypeVar

from gpuopt.interfaces.destinations import DestinationStyle
from gpuopt.interfaces.flow import RegionBranch
from gpuopt.interfaces.loops import LoopLike
from gpuopt.interfaces.models import Models
from gpuopt.ir import (
    Attribute,
    Builder,
    MemRefType,
    Op,
    Region,
    Replacement,
    Rewriter,
    Type,
    UnrankedMemRefType,
    UnrankedTensorType,
    Value,
)
from gpuopt.ir.builtin.types import MEMREFS, TENSORS
from gpuopt.ir.operation import AnyOp

BufferType = MemRefType | UnrankedMemRefType
Layout = Literal["infer-layout-map", "identity-layout-map", "fully-dynamic-layout-map"]
# A value's buffer is the `same` as an operand's; or `maybe` that, and else another operand's; or any `part` of it.
Relation = Literal["same", "maybe", "part"]


class Options(NamedTuple):
    """Those of `-one-shot-bufferize`, which says what they mean."""

    allow_return_allocs_from_loops: bool = False
    allow_unknown_ops: bool = False
    analysis_fuzzer_seed: int = 0
    analysis_heuristic: str = "bottom-up"
    buffer_alignment: int = 64
    bufferize_function_boundaries: bool = False
    check_parallel_regions: bool = True
    copy_before_write: bool = False
    dialect_filter: Collection[str] = ()
    dump_alias_sets: bool = False
    function_boundary_type_conversion: Layout = "infer-layout-map"
    must_infer_memory_space: bool = False
    no_analysis_func_filter: Collection[str] = ()
    print_conflicts: bool = False
    test_analysis_only: bool = False
    unknown_type_conversion: Layout = "fully-dynamic-layout-map"
    use_encoding_for_memory_space: bool = False
    copy_op: str = "memref.copy"  # or `linalg.copy`; no flag sets it

    @property
    def alignment(self) -> int | None:
        """That of new buffers, as an allocation takes it."""
        return self.buffer_alignment or None


class Operand(NamedTuple):
    op: Op
    number: int

    @property
    def value(self) -> Value:
        return self.op.operands[self.number]


def is_tensor(value: Value) -> bool:
    return isinstance(value.type, TENSORS)


def is_buffer(value: Value) -> bool:
    return isinstance(value.type, MEMREFS)


def tensor_operands(op: Op) -> list[int]:
    return [number for number, value in enumerate(op.operands) if isinstance(value.type, TENSORS)]


class Facts(Protocol):
    """What a model may ask about tensors. Without an analysis, the answers are the cautious ones."""

    options: Options

    @property
    def model(self) -> Callable[[Op], Model]:
        """Gives the model of an op."""

    def is_read(self, value: Value) -> bool:
        """Whether its elements are read, perhaps through views."""

    def is_written(self, value: Value) -> bool:
        """Whether its buffer is written, through any alias."""

    def aliases_of(self, value: Value) -> Collection[Value]:
        """The tensors that may share memory with it, itself too. Those that do get the same object."""

    def are_equivalent(self, first: Value, second: Value) -> bool:
        """Whether they are sure to get the same buffer. That is found only after all operands are decided."""


class BufferRewriter(Rewriter):
    """What a model builds with. Ops on tensors that it inserts are bufferized in their turn."""

    def buffer(self, value: Value) -> Value:
        """The buffer of a tensor; any other value itself."""
        raise NotImplementedError

    def buffer_type(self, value: Value) -> BufferType:
        """The type that `buffer` will have. Nothing is inserted."""
        raise NotImplementedError

    def buffer_type_assuming(self, value: Value, argument: Value, assumed: BufferType) -> BufferType:
        """The same, for a value that a loop passes back to its `argument`."""
        raise NotImplementedError

    def default_space(self, value: Value) -> Attribute | None:
        """The memory space of a tensor that has it from nowhere else."""
        raise NotImplementedError

    def new_tensor(self, like: Value, copy: bool) -> Value:
        """A tensor of the same sizes that gets a buffer of its own."""
        raise NotImplementedError

    def copy(self, source: Value, target: Value) -> None:
        """From one buffer to another."""
        raise NotImplementedError

    def retype(self, value: Value, type: Type) -> None:
        """Turn a result or an argument into a buffer where it stands. Its users still see a tensor."""
        raise NotImplementedError

    def global_of(self, constant: Op) -> Op:
        """The `memref.global` that holds the elements of a constant."""
        raise NotImplementedError


class Bufferizable(Generic[AnyOp]):
    """The base of models. By default an op reads its tensors, and its results are new ones.

    `number` is that of an operand that is a tensor, and `value` is a result or an argument of a region.
    """

    has_branches: ClassVar[bool] = False  # it copes with regions of several blocks

    def __init__(self, op: AnyOp, facts: Facts) -> None:
        self.op = op
        self.facts = facts

    def reads(self, number: int) -> bool:
        """Whether the elements that it has beforehand matter, as they do if only some are overwritten."""
        return True

    def writes(self, number: int) -> bool:
        return False

    def aliases(self, number: int) -> Sequence[tuple[Value, Relation]]:
        """The values that may share the operand's buffer."""
        return ()

    def sources(self, value: Value) -> Sequence[tuple[Operand, Relation]]:
        """The reverse of `aliases`. An op whose results are yielded names the operands of its terminators."""
        return [
            (Operand(self.op, number), relation)
            for number in tensor_operands(self.op)
            for alias, relation in self.aliases(number)
            if alias is value
        ]

    def is_undefined(self, result: Value) -> bool:
        """Whether a result that has no sources holds nothing yet."""
        return False

    def is_writable(self, value: Value) -> bool:
        """Whether other ops may write into its buffer."""
        return value.op is not None

    def must_be_in_place(self, number: int) -> bool:
        return isinstance(self.op.operands[number].type, UnrankedTensorType)

    def is_elementwise(self, read: int, written: int) -> bool:
        """Whether it is done with each element of one operand before it writes that of the other."""
        return False

    def takes_any_sizes(self, number: int) -> bool:
        """Whether the operand's buffer may have other static sizes than the tensor, at the same rank."""
        return False

    def repeats(self, region: Region) -> bool:
        op = self.op
        if isinstance(op, LoopLike) and op.is_parallel:
            return op.trip_count not in (0, 1)
        return not isinstance(op, RegionBranch) or op.may_repeat(region)

    def is_parallel(self, region: Region) -> bool:
        """Whether several runs of the region may overlap in time."""
        return isinstance(self.op, LoopLike) and self.op.is_parallel and self.repeats(region)

    def verify_analysis(self) -> None:
        """Raise if the op cannot be bufferized as the analysis has decided."""

    def copies_operands(self) -> bool:
        """Whether an operand that is not in place is to be replaced by a copy."""
        return True

    def insert_copies(self, rw: BufferRewriter) -> None:
        """Add any copies that it needs besides those."""

    def buffer_type(self, value: Value, rw: BufferRewriter) -> BufferType | None:
        """None for that of its first source, if they are the same buffer; or else for an unknown layout."""
        return None

    def bufferize(self, rw: BufferRewriter) -> Replacement | None:
        """What replaces the op, with a buffer or a tensor for each tensor. None if it stays. Its regions come first."""
        raise NotImplementedError


Model = Bufferizable[Any]  # of whatever op
AnyDestinationOp = TypeVar("AnyDestinationOp", bound=DestinationStyle)


class IntoDestination(Bufferizable[AnyDestinationOp]):
    """For an op that writes its inits, whose buffers are those of its results."""

    def writes(self, number: int) -> bool:
        return number in self.op.init_span()

    def aliases(self, number: int) -> Sequence[tuple[Value, Relation]]:
        return [(self.op.tied_result(number), "same")] if number in self.op.init_span() else ()

    def sources(self, value: Value) -> Sequence[tuple[Operand, Relation]]:
        return [(Operand(self.op, self.op.tied_operand(value)), "same")] if value.op else ()


class SubsetOverwrite:
    """For a model whose op replaces every element of a subset of operand 1, and so needs only the others."""

    def is_subset(self, candidate: Value) -> bool:
        """Whether a value is that very subset of operand 1."""
        raise NotImplementedError


class SubsetInsertion(SubsetOverwrite):
    """For one whose op copies operand 0, a tensor, over the subset. That may be computed right there."""

    def extract_subset(self, b: Builder) -> Value | None:
        """Build a value that is the subset, from the operands after the first. None if that is not allowed."""
        raise NotImplementedError


class ParallelInsertion(SubsetInsertion):
    """For one whose op stands at the end of a parallel loop, beside others that insert into the same destination."""


_WITH_MODELS = "arith", "bufferization", "cf", "func", "gpu", "linalg", "scf", "tensor", "vector"
BUFFERIZATION: Models[type[Model]] = Models({name: f"gpuopt.passes.bufferize.models.{name}" for name in _WITH_MODELS})
