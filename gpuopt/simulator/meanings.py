"""How the simulator is told what an op does. Each module in `ops/` adds to the one table, `meanings`."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any, Literal, NamedTuple, TypedDict, TypeVar, Unpack

from gpuopt.ir import Op
from gpuopt.ir.lazy import import_module
from gpuopt.simulator.nodes import Unit
from gpuopt.simulator.values import Held, bare, with_lanes

# From the threads and an op's operands to its result, or to a list of its results.
Step = Callable[..., Held | list[Held]]
Function = TypeVar("Function", bound=Callable[..., Any])

# What poison in an operand does. It is a fault; it spoils the whole result in its lane; it spoils the same element of
# the result; or it goes where the op moves the operand's elements.
Poison = Literal["uses", "mixes", "elementwise", "moves"]

# For each dialect, the modules of `ops/` that know its ops. They are imported when one of those is first met.
_MODULES = {
    "affine": "affine memref transfers",
    "amdgpu": "transfers",
    "arith": "scalar casts",
    "async": "streams",
    "bufferization": "bufferization",
    "builtin": "conversions",
    "cf": "control printing",
    "complex": "complex",
    "fortran": "fortran",
    "func": "calls",
    "gpu": "gpu streams collectives wmma printing",
    "index": "scalar casts",
    "linalg": "linalg.structured linalg.aggregates linalg.winograd",
    "llvm": "calls control vector llvm.values llvm.memory llvm.intrinsics",
    "math": "scalar",
    "memref": "memref views control",
    "ml_program": "ml_program",
    "nvgpu": "fragments tiles",
    "nvvm": "nvvm collectives wmma fragments tiles",
    "omp": "openmp",
    "rocdl": "rocdl collectives",
    "scf": "control",
    "tensor": "tensor.values tensor.parts tensor.other_dialects tensor.transfers",
    "tosa": "tensor.other_dialects",
    "ub": "scalar control",
    "vector": "vector reductions transfers views printing",
}


class Meaning(NamedTuple):
    """`make` takes an op, and gives its step."""

    make: Callable[[Any], Step]
    poison: Poison | None = None  # by default, a pure op that gives numbers mixes it, and any other uses it
    moved: int | None = None  # how many of the operands are moved, if not all; poison in the others mixes
    keeps: tuple[str, ...] = ()  # the fields whose values the step takes even if they are `Poisoned`
    forwards: bool = False  # whether it takes all operands as they are, even `Split` ones
    meets: Unit | None = None  # whose threads run it together
    takes_threads: bool = True


class Options(TypedDict, total=False):
    """Those of a `Meaning`, as keywords."""

    poison: Poison | None
    moved: int | None
    keeps: tuple[str, ...]
    forwards: bool
    meets: Unit | None
    takes_threads: bool


def on_arrays(function: Step, op: Op) -> Step:
    """A step that gives `function` no bare numbers."""

    def step(t: object, *operands: Held) -> Held | list[Held]:
        found = function(op, t, *map(with_lanes, operands))
        return list(map(bare, found)) if isinstance(found, list) else bare(found)

    return step


def _adder(table: dict[str, Callable[..., Any]], names: Iterable[str]) -> Callable[[Function], Function]:
    def add(function: Function) -> Function:
        table.update(dict.fromkeys(names, function))
        return function

    return add


class Meanings:
    def __init__(self) -> None:
        self.steps: dict[str, Meaning] = {}
        self.flows: dict[str, Callable[[Any, Any], None]] = {}
        self.tensor_flows: dict[str, Callable[[Any, Any], None]] = {}
        self.shortcuts: dict[str, Callable[..., Any]] = {}

    def load(self, dialect: str) -> None:
        for module in _MODULES.get(dialect, "").split():
            import_module(f"gpuopt.simulator.ops.{module}")

    def of(self, *names: str, **options: Unpack[Options]) -> Callable[[Function], Function]:
        """Add `function(op, threads, *operands)`. Its numbers come as arrays."""

        def add(function: Function) -> Function:
            self.made(*names, **options)(lambda op: on_arrays(function, op))
            return function

        return add

    def made(self, *names: str, **options: Unpack[Options]) -> Callable[[Function], Function]:
        """Add `make(op)`, which gives `step(threads, *operands)`. Its numbers may be bare."""

        def add(make: Function) -> Function:
            self.steps.update(dict.fromkeys(names, Meaning(make, **options)))
            return make

        return add

    def computed(self, names: Iterable[str], make: Callable[[Any], Step]) -> None:
        """Add `make(op)`, which gives an elementwise function of the operands alone. Its numbers may be bare."""
        self.made(*names, poison="elementwise", takes_threads=False)(make)

    def flow(self, *names: str) -> Callable[[Function], Function]:
        """Add `function(op, flow)` for ops that pass control elsewhere. It lays their code out in the `Flow`.

        The name of a dialect stands for those of its ops that have no other meaning.
        """
        return _adder(self.flows, names)

    def with_tensors(self, *names: str) -> Callable[[Function], Function]:
        """Like `flow`, for ops that have a tensor among their operands. This comes before any other meaning."""
        return _adder(self.tensor_flows, names)

    def shortcut(self, *names: str) -> Callable[[Function], Function]:
        """Add `function(op, inputs, general)`, which gives an `Instruction` that does the commonest case by itself."""
        return _adder(self.shortcuts, names)


meanings = Meanings()
