"""Expands `gpu.warp_execute_on_lane_0` into a branch, with shuffles that gather its inputs and deal out its results."""

from __future__ import annotations

import itertools

from gpuopt.dialects import arith, gpu, scf, vector
from gpuopt.dialects.vector.kinds import as_vector
from gpuopt.ir import (
    FloatType,
    IntegerType,
    Op,
    Rewriter,
    Type,
    Value,
    VectorType,
    element_of,
    i32,
    i64,
    index,
    with_element,
)


def expand_single_lane_regions(root: Op, subgroup_size: int) -> None:
    """Leaves those that are wider than a subgroup, or whose results no shuffle can move."""
    for op in root.find(gpu.WarpExecuteOnLane0):
        elements = [element_of(type) if isinstance(type, VectorType) else type for type in op.result_types]
        if 0 < op.warp_size <= subgroup_size and all(
            isinstance(each, (IntegerType, FloatType)) or each is index for each in elements
        ):
            _Warp(op, subgroup_size).expand()


def _starts(whole: Type, part: Type) -> list[tuple[int, ...]]:
    """Where the part of each lane starts."""
    sizes = zip(as_vector(whole).shape, as_vector(part).shape, strict=True)
    return list(itertools.product(*[range(0, size, step) for size, step in sizes]))


class _Warp:
    def __init__(self, op: gpu.WarpExecuteOnLane0, subgroup_size: int) -> None:
        self.op = op
        self.rw = rw = Rewriter(op.loc).move_before(op)
        self.width = rw(arith.constant(subgroup_size, i32))
        # A subgroup may hold several warps that are narrower than it.
        self.first_lane = rw(arith.IndexCast(rw(arith.SubI(rw(gpu.LaneId()), op.laneid)), i32))

    def _is_lane(self, lane: int) -> Value:
        return self.rw(arith.CmpI("eq", self.op.laneid, self.rw(arith.index_constant(lane))))

    def _of_lane(self, value: Value, lane: int) -> Value:
        rw, type = self.rw, value.type
        if element_of(type) is index:
            return rw(arith.IndexCast(self._of_lane(rw(arith.IndexCast(value, with_element(type, i64))), lane), type))
        if isinstance(type, VectorType) and type.rank != 1:
            row = rw(vector.ShapeCast(value, VectorType((type.size,), type.element)))
            return rw(vector.ShapeCast(self._of_lane(row, lane), type))
        return rw(gpu.Shuffle("idx", value, rw(arith.AddI(self.first_lane, rw(arith.constant(lane, i32)))), self.width))

    def _gathered(self, part: Value, type: Type) -> Value:
        if part.type is type:
            return part
        whole = self.rw(arith.constant(0, type))
        for lane, start in enumerate(_starts(type, part.type)):
            whole = self.rw(vector.InsertStridedSlice.at(self._of_lane(part, lane), whole, start))
        return whole

    def _dealt(self, whole: Value, type: Type) -> Value:
        if whole.type is type:
            return self._of_lane(whole, 0)
        rw, own = self.rw, self.rw(arith.constant(0, type))
        for lane, start in enumerate(_starts(whole.type, type)):
            part = self._of_lane(rw(vector.ExtractStridedSlice.at(whole, start, as_vector(type).shape)), 0)
            own = rw(arith.Select(self._is_lane(lane), part, own))
        return own

    def expand(self) -> None:
        op, rw, body = self.op, self.rw, self.op.warp_region.entry
        assert body.last
        inputs = [self._gathered(part, whole.type) for part, whole in zip(op.args, body.args, strict=True)]
        branch = rw.insert(scf.If.build(self._is_lane(0), body.last.operand_types))
        if op.results:
            rw.move_to_end(branch.else_region.entry)
            rw.insert(scf.Yield([rw(arith.constant(0, type)) for type in branch.result_types]))
            rw.move_to_end(branch.then_region.entry).insert(scf.Yield(body.last.operands))
        rw.erase(body.last)
        rw.inline_block(body, branch.then_region.entry, branch.then_region.entry.last, inputs)
        rw.move_before(op)
        rw.replace(op, [self._dealt(whole, type) for whole, type in zip(branch.results, op.result_types, strict=True)])
