"""What the two ways to convert a group of vector ops share: the checks, and how loops carry the new values."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import ClassVar

from gpuopt.dialects import arith, scf, vector
from gpuopt.dialects.memref.shapes import layout_of
from gpuopt.ir import (
    ELEMENTWISE,
    Attribute,
    Decline,
    DenseAttr,
    MemRefType,
    Op,
    Region,
    Rewriter,
    Type,
    Value,
    VectorType,
)
from gpuopt.passes.tensor_cores.vector_to_gpu.preparing import Maps, is_matrix_product

Step = Callable[[], Value | None]  # emits what stands for an op, and returns what stands for its result


def role_of(value: Value) -> str:
    """`A`, `B` or `C`: what the value is, or becomes element by element, in `C += A * B`."""
    while len(value.uses) == 1 and value.users[0].traits & ELEMENTWISE and value.users[0].results:
        value = value.users[0].results[0]
    for user in value.users:
        if isinstance(user, vector.Contraction) and value in (user.lhs, user.rhs):
            return "A" if value is user.lhs else "B"
    return "C"


def splat_of(op: arith.Constant) -> Attribute:
    splat = op.value.splat if isinstance(op.value, DenseAttr) else None
    if splat is None:
        raise Decline("a constant matrix has elements that differ")
    return splat


def strides_of(op: vector.Transfer) -> tuple[int, ...]:
    """Those of the buffer. Declines unless a whole matrix is moved, in rows of neighbouring elements."""
    type = op.base_type
    if op.mask or op.may_be_out_of_bounds:
        raise Decline(f"a '{op.name}' has a mask or may be out of bounds")
    if not isinstance(type, MemRefType) or not type.strides_and_offset or layout_of(type)[0][-1:] not in ((), (1,)):
        raise Decline(f"'{type}' is no memref whose last stride is 1")
    if type.element is not op.vector_type.element:
        raise Decline(f"the elements of '{type}' are vectors")
    return layout_of(type)[0]


class Conversion:
    """Making one plans all the work, and declines if any of it cannot be done. Nothing changes until `run`."""

    maps: ClassVar[Maps]  # of the contractions that it takes

    def __init__(self, group: Sequence[Op]) -> None:
        self.rw = Rewriter()
        self.types: dict[Value, Type] = {}  # of what will stand for each vector
        self.values: dict[Value, Value] = {}
        self._steps = [(op, self._plan(op)) for op in group]

    @classmethod
    def starts_at(cls, op: Op) -> bool:
        return isinstance(op, vector.Contraction)

    def plan(self, op: Op) -> tuple[Type | None, Step]:
        """For an op on matrices: the new type of its result, and how to convert it."""
        raise NotImplementedError

    def require_types(self, op: Op, values: Sequence[Value], types: Sequence[Type]) -> None:
        if [self.types[value] for value in values] != list(types):
            raise Decline(f"an operand of '{op.name}' is also needed in another layout")

    def _plan(self, op: Op) -> Step:
        for value in (*op.operands, *op.results):
            if isinstance(value.type, VectorType) and (value.type.rank != 2 or value.type.is_scalable):
                raise Decline(f"it is connected to a '{op.name}' of '{value.type}', which is no matrix")
            if isinstance(value.type, VectorType) and value.op is not op and value not in self.types:
                raise Decline(f"an operand of '{op.name}' is not read from memory or computed here")
        if isinstance(op, scf.For):
            return self._plan_loop(op)
        if isinstance(op, scf.Yield) and isinstance(op.parent_op, scf.For):
            return self._plan_yield(op, op.parent_op)
        if isinstance(op, vector.Contraction) and not self._is_plain(op):
            raise Decline("it is not a plain product of matrices")
        type, step = self.plan(op)
        if type is not None:
            self.types[op.result] = type
        return step

    def _is_plain(self, op: vector.Contraction) -> bool:
        return is_matrix_product(op) and op.indexing_maps == self.maps and op.kind == "add"

    def _plan_loop(self, loop: scf.For) -> Step:
        """The loop carries the new values after the old ones, which become dead."""
        carried = [number for number, value in enumerate(loop.init_args) if isinstance(value.type, VectorType)]
        results, args = list(loop.results), list(loop.iter_args)
        for number in carried:
            self.types[args[number]] = self.types[results[number]] = self.types[loop.init_args[number]]

        def carry() -> None:
            initial = [self.values[loop.init_args[number]] for number in carried]
            body = Region()
            body.take_blocks(loop.regions[0])
            types = [*loop.result_types, *[value.type for value in initial]]
            longer = self.rw.insert(loop.create([*loop.operands, *initial], types, loop.attrs, [body]))
            for number, value, result in zip(carried, initial, longer.results[len(results) :], strict=True):
                self.values[args[number]] = body.entry.add_arg(value.type, value.loc)
                self.values[longer.results[number]] = result
            self.rw.replace(loop, longer.results[: len(results)])

        return carry

    def _plan_yield(self, op: scf.Yield, loop: scf.For) -> Step:
        carried = [number for number, value in enumerate(op.operands) if isinstance(value.type, VectorType)]
        wanted = [self.types[loop.init_args[number]] for number in carried]
        self.require_types(op, [op.operands[number] for number in carried], wanted)

        def pass_on() -> None:
            assert isinstance(op.parent_op, scf.For)
            kept = [op.parent_op.init_args[at] if at in carried else value for at, value in enumerate(op.operands)]
            op.set_operands([*kept, *[self.values[op.operands[number]] for number in carried]])

        return pass_on

    def run(self) -> None:
        for op, step in self._steps:
            self.rw.build_at(op)
            if (value := step()) is not None:
                self.values[op.result] = value
            elif isinstance(op, vector.TransferWrite):
                self.rw.erase(op)
