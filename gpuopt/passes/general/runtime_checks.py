"""The pass that makes a program check, as it runs, what the verifier could not."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import prod
from typing import Any

from gpuopt.dialects import arith, cf, index as indices, linalg, memref, scf, tensor
from gpuopt.dialects.affine.compose import apply
from gpuopt.dialects.arith.ops.arithmetic import as_value
from gpuopt.dialects.linalg.sizes import loop_sizes
from gpuopt.dialects.tensor.sizes import dim_op, size_value
from gpuopt.interfaces.models import Models
from gpuopt.interfaces.reshapes import shape_of
from gpuopt.ir import DYNAMIC, AffineDim, Builder, MemRefType, Op, ShapedType, StridedLayout, Value, i1
from gpuopt.ir.builtin.types import MEMREFS
from gpuopt.ir.locations import resolve_location
from gpuopt.printer.styles import headlines


class Checks(Builder):
    """Builds before one op, and words the failures of that."""

    def __init__(self, op: Op, headline: str) -> None:
        super().__init__(op.loc)
        self.move_before(op)
        self.headline = headline

    def number(self, number: int) -> Value:
        return self(arith.index_constant(number))

    def require(self, holds: Value, fault: str) -> None:
        message = (
            f"ERROR: Runtime op verification failed\n{self.headline}^ {fault}\nLocation: {resolve_location(self.loc)}"
        )
        self.insert(cf.Assert(holds, message))

    def require_equal(self, value: Value, wanted: Value | int, fault: str) -> None:
        self.require(self(arith.CmpI("eq", value, as_value(self, wanted))), fault)

    def within(self, value: Value, low: Value, end: Value, relation: str = "slt") -> Value:
        is_above = self.fold(arith.CmpI("sge", value, low))
        is_below = self.fold(arith.CmpI(relation, value, end))
        return self.fold(arith.AndI(is_above, is_below))

    def either(self, condition: Value, first: Callable[[], Value], second: Callable[[], Value]) -> Value:
        branch = self.insert(scf.If.build(condition, [i1]))
        with self.excursion():
            for region, build in zip(branch.regions, (first, second), strict=True):
                self.move_to_end(region.entry)
                self.insert(scf.Yield([build()]))
        return branch.result

    def rank(self, value: Value) -> Value:
        return self((memref.Rank if isinstance(value.type, MEMREFS) else tensor.Rank)(value))


RUNTIME_CHECKS: Models[Callable[[Any, Checks], None]] = Models({})


def _check_indices(b: Checks, shaped: Value, at: Sequence[Value]) -> None:
    if at:
        zero, holds = b.number(0), None
        for dim, position in enumerate(at):
            inside = b.within(position, zero, size_value(b, shaped, dim))
            holds = b.fold(arith.AndI(holds, inside)) if holds else inside
        assert holds
        b.require(holds, "out-of-bounds access")


RUNTIME_CHECKS.on(memref.Load, memref.Store, memref.AtomicRMW, memref.GenericAtomicRMW)(
    lambda op, b: _check_indices(b, op.memref, op.indices)
)
RUNTIME_CHECKS.on(tensor.Extract)(lambda op, b: _check_indices(b, op.tensor, op.indices))
RUNTIME_CHECKS.on(tensor.Insert)(lambda op, b: _check_indices(b, op.dest, op.indices))


@RUNTIME_CHECKS.on(memref.Dim, tensor.Dim)
def _dim(op: memref.Dim | tensor.Dim, b: Checks) -> None:
    rank = b.rank(op.source)
    b.require(b.within(op.index, b.number(0), rank), "index is out of bounds")


@RUNTIME_CHECKS.on(memref.Cast, tensor.Cast)
def _cast(op: memref.Cast | tensor.Cast, b: Checks) -> None:
    source, goal = op.source, op.out.type
    if not isinstance(goal, ShapedType):
        return
    given = source.type.shape if isinstance(source.type, ShapedType) else None
    if given is None:
        b.require_equal(b.rank(source), goal.rank, "rank mismatch")
    layout = goal.strides_and_offset if isinstance(goal, MemRefType) else None
    if layout:
        unknown = (DYNAMIC,) * goal.rank
        loose = goal.replace(shape=unknown, layout=StridedLayout(unknown, DYNAMIC))
        metadata = b.insert(memref.ExtractStridedMetadata.of(b(memref.Cast(source, loose))))
    for dim, size in enumerate(goal.shape):
        if size != DYNAMIC and (given is None or given[dim] == DYNAMIC):
            b.require_equal(b(dim_op(b, source, dim)), size, f"size mismatch of dim {dim}")
    if layout:
        strides, offset = layout
        if offset != DYNAMIC:
            b.require_equal(metadata.offset, offset, "offset mismatch")
        for dim, stride in enumerate(strides):
            if stride != DYNAMIC:
                b.require_equal(metadata.strides[dim], stride, f"stride mismatch of dim {dim}")


@RUNTIME_CHECKS.on(memref.Copy)
def _copy(op: memref.Copy, b: Checks) -> None:
    if not all(isinstance(type, MemRefType) for type in op.operand_types):
        return
    for dim, pair in enumerate(zip(shape_of(op.source), shape_of(op.target), strict=True)):
        if DYNAMIC in pair:
            first, second = (
                b(dim_op(b, value, dim)) if size == DYNAMIC else b.number(size)
                for value, size in zip(op.operands, pair, strict=True)
            )
            b.require_equal(first, second, f"size of {dim}-th source/target dim does not match")


@RUNTIME_CHECKS.on(memref.ExpandShape)
def _expansion(op: memref.ExpandShape, b: Checks) -> None:
    shape = shape_of(op.out)
    for dim, group in enumerate(op.reassociation):
        if known := prod(shape[each] for each in group if shape[each] != DYNAMIC):
            size = b(dim_op(b, op.src, dim))
            rest = b(arith.RemSI(size, b.number(known)))
            b.require_equal(rest, 0, "static result dims in reassoc group do not divide src dim evenly")


@RUNTIME_CHECKS.on(memref.AssumeAlignment)
def _alignment(op: memref.AssumeAlignment, b: Checks) -> None:
    address = b(memref.ExtractAlignedPointerAsIndex(op.memref))
    b.require_equal(b(arith.RemUI(address, b.number(op.alignment))), 0, f"memref is not aligned to {op.alignment}")


@RUNTIME_CHECKS.on(memref.SubView, tensor.ExtractSlice)
def _slice(op: memref.SubView | tensor.ExtractSlice, b: Checks) -> None:
    zero, one = b.number(0), b.number(1)
    lengths = b.insert(memref.ExtractStridedMetadata.of(op.source)).sizes if isinstance(op, memref.SubView) else None

    def check(dim: int, offset: Value, size: Value, stride: Value) -> None:
        length = size_value(b, op.source, dim) if lengths is None else lengths[dim]

        def ends_inside() -> Value:
            return b.within(b(arith.AddI(offset, b(arith.MulI(b(arith.SubI(size, one)), stride)))), zero, length)

        # An empty slice may start at the very end.
        is_empty = b(arith.CmpI("eq", size, zero))
        starts_inside = b.either(
            is_empty, lambda: b.within(offset, zero, length, "sle"), lambda: b.within(offset, zero, length)
        )
        b.require(starts_inside, f"offset {dim} is out-of-bounds")
        fits = b.either(b(arith.CmpI("sgt", size, zero)), ends_inside, lambda: b(arith.constant(1, i1)))
        b.require(fits, f"{op.name.partition('.')[2]} runs out-of-bounds along dimension {dim}")

    for dim, row in enumerate(zip(*op.lists, strict=True)):
        check(dim, *[as_value(b, each) for each in row])


@RUNTIME_CHECKS.on(linalg.Structured)
def _structured(op: linalg.Structured, b: Checks) -> None:
    """The indices of the first and the last iteration must lie in each operand, and a plain one must cover it."""
    sizes = loop_sizes(b, op)
    zero, one = b.number(0), b.number(1)
    runs = None
    for size in sizes:
        is_positive = b(indices.Cmp("slt", b.number(0), as_value(b, size)))
        runs = b(arith.AndI(runs, is_positive)) if runs else is_positive
    if runs is None:
        return
    b.move_to_start(b.insert(scf.If.build(runs)).then_region.entry)
    lasts = [b.fold(indices.Sub(as_value(b, size), one)) for size in sizes]
    for number, (value, map) in enumerate(zip(op.operands, op.indexing_maps, strict=True)):
        ends = [[apply(b, expr, point) for expr in map.results] for point in ([0] * len(lasts), lasts)]
        for dim, (expr, *pair) in enumerate(zip(map.results, *ends, strict=True)):
            first, last = (as_value(b, each) for each in pair)
            where = f"dimension #{dim} of input/output operand #{number}"
            least = b.fold(indices.MinS(first, last))
            b.require(b.fold(indices.Cmp("sge", least, zero)), f"unexpected negative result on {where}")
            reach = b.fold(indices.Add(b.fold(indices.MaxS(first, last)), one))
            fits = indices.Cmp("eq" if isinstance(expr, AffineDim) else "sle", reach, size_value(b, value, dim))
            b.require(b.fold(fits), f"{where} is incompatible with inferred dimension size")


def generate_runtime_verification(root: Op, *, verbose_level: int = 1) -> None:
    """Put a `cf.assert` before each access, cast, copy and slice of a memref or tensor, and each structured op.

    It stops the program if an index is out of bounds, or if a shape is not what the op takes it for.

    verbose-level: 1 quotes the op in the message, and 0 gives only its location.
    """
    if verbose_level not in (0, 1):
        raise root.plain_error("generate-runtime-verification pass: set verboseLevel to 0 or 1.")
    ops = [op for op in root.walk_post() if RUNTIME_CHECKS.of(op)]
    lines = [line + "\n" for line in headlines(ops)] if verbose_level else [""] * len(ops)
    for op, line in zip(ops, lines, strict=True):
        if check := RUNTIME_CHECKS.of(op):
            check(op, Checks(op, line))
