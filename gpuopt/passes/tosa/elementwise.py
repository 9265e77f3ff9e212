"""Lowers the elementwise ops of tosa to generic ops. A dynamic size may turn out to be 1, and is then repeated."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects import arith, scf, tensor, tosa
from gpuopt.dialects.linalg.building import insert_whole
from gpuopt.dialects.tensor.casts import cast_to
from gpuopt.dialects.tosa.known import splat
from gpuopt.interfaces.views import Index
from gpuopt.ir import DYNAMIC, AffineConstant, AffineDim, AffineMap, Builder, Rules, TensorType, Value
from gpuopt.passes.tosa.building import copied, element, pointwise, ranked, require_ranks, signless
from gpuopt.passes.tosa.scalars import SCALARS
from gpuopt.rewrite.conversion import Converter

elementwise_rules = Rules()


class _Sizes:
    """Asks tensors for their sizes, with one constant for each number."""

    def __init__(self, b: Builder) -> None:
        self.b = b
        self.constants: dict[int, Value] = {}

    def constant(self, number: int) -> Value:
        if number not in self.constants:
            self.constants[number] = self.b(arith.index_constant(number))
        return self.constants[number]

    def ask(self, value: Value, dim: int) -> Value:
        return self.b(tensor.Dim(value, self.constant(dim)))

    def of(self, value: Value, dim: int) -> Index:
        size = ranked(value).shape[dim]
        return self.ask(value, dim) if size == DYNAMIC else size

    def common(self, values: Sequence[Value], dim: int) -> tuple[Index, Value | None]:
        """The result's size, and the operand that is sure to have it."""
        for value in values:
            if (size := ranked(value).shape[dim]) > 1:
                return size, value
        dynamic = [value for value in values if ranked(value).shape[dim] == DYNAMIC]
        if not dynamic:
            return 1, None
        largest = self.ask(dynamic[0], dim)
        for value in dynamic[1:]:
            largest = self.b(arith.MaxUI(largest, self.ask(value, dim)))
        return largest, dynamic[0] if len(dynamic) == 1 else None


def _repeating(rank: int, repeated: Sequence[bool]) -> AffineMap:
    return AffineMap(
        rank, 0, tuple(AffineConstant(0) if fixed else AffineDim(dim) for dim, fixed in enumerate(repeated))
    )


def _stretch_if_one(sizes: _Sizes, value: Value, dim: int, goal: Index) -> Value:
    b, type = sizes.b, ranked(value)
    one = sizes.constant(1)
    branch = scf.If.build(b(arith.CmpI("eq", sizes.ask(value, dim), one)), [type])
    then = _Sizes(Builder(b.loc).move_to_end(branch.then_region.entry))
    shape = [goal if each == dim else then.of(value, each) for each in range(type.rank)]
    empty = then.b(tensor.Empty.of(shape, type.element))
    stretched = copied(then.b, value, empty, _repeating(type.rank, [each == dim for each in range(type.rank)]))
    then.b.insert(scf.Yield([cast_to(then.b, stretched, type)]))
    branch.else_region.entry.insert(scf.Yield([value]))
    return insert_whole(b, branch).result


def _stretched(sizes: _Sizes, value: Value, common: Sequence[tuple[Index, Value | None]]) -> Value:
    """With the result's size wherever its own is dynamic."""
    for dim, (size, leader) in enumerate(common):
        if ranked(value).shape[dim] == DYNAMIC and value is not leader:
            value = _stretch_if_one(sizes, value, dim, size)
    return value


def _broadcast_map(operand: TensorType, result: TensorType) -> AffineMap:
    pairs = zip(operand.shape, result.shape, strict=True)
    return _repeating(result.rank, [size == 1 and wanted != 1 for size, wanted in pairs])


@elementwise_rules.on(tosa.Elementwise)
def lower_elementwise(op: tosa.Elementwise, new: tosa.Elementwise, rw: Converter) -> Value:
    require_ranks(op)
    declared, sizes, values = ranked(op.result), _Sizes(rw), list(new.tensors)
    type = TensorType(declared.shape, signless(element(op.result)), declared.encoding)
    common = [sizes.common(values, dim) for dim in range(type.rank)]
    if len(values) > 1:
        values = [_stretched(sizes, value, common) for value in values]
    empty = rw(tensor.Empty.of([size for size, _ in common], type.element))
    maps = [_broadcast_map(ranked(value), type) for value in values]
    # A shift or zero points are inputs only if they are not constant.
    if not all(map(splat, op.operands[len(values) :])):
        maps += [_repeating(type.rank, [True])] * (len(op.operands) - len(values))
        values += new.operands[len(values) :]
    computed = pointwise(rw, values, empty, lambda b, *args: SCALARS[op.__class__](b, op, *args[:-1]), maps)
    return cast_to(rw, computed, type)
