"""Shares the iterations of an `scf.forall` among the blocks, warps, threads or lanes that its `mapping` names."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

from gpuopt.dialects import arith, gpu, math as math_ops, scf
from gpuopt.dialects.affine.compose import apply, composed_apply
from gpuopt.dialects.arith.ops.arithmetic import as_value
from gpuopt.dialects.gpu.attributes.mappings import MAPPINGS, MappingMask
from gpuopt.interfaces.flow import inline_body, last_op
from gpuopt.interfaces.views import Index, known
from gpuopt.ir import AffineDim, AffineExpr, AffineMap, Builder, Decline, Rewriter, Value, i64, index

AXES = "xyz"
_LINEAR = "linear_dim_"
_NAMED = {
    enum.encode(case): (level, case)
    for level, enum in MAPPINGS.items()
    if level != "memory_space"
    for case in enum.numbers
}
_MASK_BITS = 64
_D0, _D1, _D2 = map(AffineDim, range(3))


class Mapping(NamedTuple):
    """What a loop's attribute says."""

    level: str  # a key of `MAPPINGS`
    is_linear: bool  # whether the processors are counted through, and not along x, y and z
    axes: list[int]  # for each induction variable; 0 varies fastest
    sizes: list[int]  # for each axis, and for at least three
    mask: int | None  # a bit for each processor that takes part


def mapping_of(loop: scf.Forall, *, to_blocks: bool) -> Mapping:
    """Raises `Decline` if the loop cannot be mapped."""
    if loop.mapping is None:
        raise Decline("scf.forall op requires a mapping attribute")
    named = [_NAMED[each] for each in loop.mapping if each in _NAMED]
    levels = {level for level, _ in named}
    forms = {case.startswith(_LINEAR) for _, case in named}
    mask = next((each.mask for each in loop.mapping if isinstance(each, MappingMask)), None)
    lower, upper, steps = [list(map(known, each)) for each in loop.bounds]
    kind = "'block'" if to_blocks else "'thread' or 'warp'"
    faults = {
        "cannot mix different mapping types, use nesting": len(levels) > 1,
        f"scf.forall op requires a mapping attribute of kind {kind}": (
            not named or len(named) != loop.rank or ("block" in levels) != to_blocks
        ),
        "duplicate attribute, cannot map different loops to the same mapping id": len(set(named)) < len(named),
        "cannot mix linear and non-linear mapping modes": len(forms) > 1,
        "device masking is only available in linear mapping mode": mask is not None and True not in forms,
        "lanes can only be mapped in linear mapping mode, with no mask": (
            "lane" in levels and (False in forms or mask is not None)
        ),
        "unsupported non-normalized loops": set(lower) != {0} or set(steps) != {1},
        "only bufferized scf.forall can be mapped": loop.results,
        "unsupported dynamic sizes": None in upper,
        "the loop has no iterations": any([each is not None and each < 1 for each in upper]),
    }
    for fault, holds in faults.items():
        if holds:
            raise Decline(fault)
    axes = [AXES.index(case) if case in AXES else int(case.removeprefix(_LINEAR)) for _, case in named]
    size_of = dict(zip(axes, upper, strict=True))
    return Mapping(levels.pop(), forms.pop(), axes, [size_of.get(n) or 1 for n in range(max(*axes, 2) + 1)], mask)


class Distribution:
    """How one loop is spread over a grid, or a block, of the given size. Raises `Decline` if that is too small."""

    def __init__(self, loop: scf.Forall, mapping: Mapping, available: Sequence[int], warp_size: int = 32) -> None:
        self.loop, self.mapping, self.available, self.warp_size = loop, mapping, available, warp_size
        self.width = {"warp": warp_size, "warpgroup": 4 * warp_size}.get(mapping.level, 1)  # threads for an iteration
        count, total = math.prod(mapping.sizes) * self.width, math.prod(available)
        if not mapping.is_linear and available[0] % self.width:
            raise Decline(f"3-D mapping: size of threadIdx.x must be a multiple of {self.width}")
        if mapping.level == "lane":
            total = min(total, warp_size)
        if mapping.mask is not None:
            total = (mapping.mask % (1 << min(total // self.width, _MASK_BITS))).bit_count() * self.width
        if count > total:
            resources = f"(blocks or threads) {count} overflows the number of available resources {total}"
            raise Decline(f"the number of required parallel resources {resources}")
        # How many of the ids have work, and how many there are: along each axis, or in all.
        self.extents = [(count, total)]
        if not mapping.is_linear:
            self.extents = list(zip([mapping.sizes[0] * self.width, *mapping.sizes[1:]], available, strict=True))
        if any([needed > given for needed, given in self.extents]):
            raise Decline(
                "Trying to map to fewer GPU threads than loop iterations but overprovisioning is not yet supported. "
                "Try additional tiling before mapping or map to more threads."
            )

    @property
    def leaves_some_idle(self) -> bool:
        return self.mapping.mask is not None or any([needed < given for needed, given in self.extents])

    def apply(self, rw: Rewriter) -> None:
        """Replace the loop by its body, for the processors that have work. The builder ends up after that."""
        loop, end = self.loop, self.loop.next
        assert end is not None, "a loop is no terminator"
        rw.build_at(loop)
        physical = [rw((gpu.BlockId if self.mapping.level == "block" else gpu.ThreadId)(axis)) for axis in AXES]
        if self.mapping.is_linear:
            ids, conditions = self._linear_ids(rw, physical)
        else:
            ids = [as_value(rw, apply(rw, _D0 // self.width, physical[:1])), *physical[1:]]
            conditions = self._has_work(rw, physical)
        while len(conditions) > 1:
            conditions[:2] = [rw(arith.AndI(conditions[0], conditions[1]))]
        place = last_op(rw.insert(scf.If.build(conditions[0])).then_region) if conditions else loop
        inline_body(rw, loop.region, place, [ids[axis] for axis in self.mapping.axes])
        rw.erase(loop)
        rw.move_before(end)

    def _has_work(self, b: Builder, ids: Sequence[Index]) -> list[Value]:
        return [
            b(arith.CmpI("ult", as_value(b, id), as_value(b, needed)))
            for id, (needed, given) in zip(ids, self.extents, strict=True)
            if needed < given
        ]

    def _linear_ids(self, b: Builder, physical: Sequence[Value]) -> tuple[list[Value], list[Value]]:
        columns, rows, _ = self.available
        counted = apply(b, _D0 + _D1 * columns + _D2 * (columns * rows), physical)
        if self.mapping.level == "lane":
            counted = number = apply(b, _D0 % self.warp_size, [counted])
        else:
            number = apply(b, _D0 // self.width, [counted])
        if self.mapping.mask is None:
            return self._digits(b, number), self._has_work(b, [counted])
        return self._masked_ids(b, as_value(b, number), self.mapping.mask)

    def _masked_ids(self, b: Builder, number: Value, mask: int) -> tuple[list[Value], list[Value]]:
        """A processor's place is the number of those before it that take part."""
        wide = b(arith.IndexCastUI(number, i64))
        bits, one = b(arith.constant(mask, i64)), b(arith.constant(1, i64))
        earlier = b(arith.AndI(bits, b(arith.SubI(b(arith.ShLI(one, wide)), one))))
        place = b(arith.IndexCastUI(b(math_ops.CtPop(earlier)), index))
        ids = self._digits(b, place)
        bits, one = b(arith.constant(mask, i64)), b(arith.constant(1, i64))
        own = b(arith.AndI(bits, b(arith.ShLI(one, wide))))
        conditions = [b(arith.CmpI("ne", own, b(arith.constant(0, i64))))]
        if self.extents[0][0] < self.extents[0][1]:
            conditions.append(b(arith.CmpI("ult", place, as_value(b, math.prod(self.mapping.sizes)))))
        if math.prod(self.available) > _MASK_BITS * self.width:  # a longer shift gives poison, which a select stops
            in_mask = b(arith.CmpI("ult", number, as_value(b, _MASK_BITS)))
            no = b(arith.CmpI("ne", one, one))
            conditions = [b(arith.Select(in_mask, each, no)) for each in conditions]
        return ids, conditions

    def _digits(self, b: Builder, number: Index) -> list[Value]:
        sizes = self.mapping.sizes[: max(self.mapping.axes) + 1]
        digits: list[AffineExpr] = []
        rest: AffineExpr = _D0
        for axis in reversed(range(len(sizes))):
            stride = math.prod(sizes[:axis])
            digits.append(rest // stride)
            rest %= stride
        return [b(composed_apply(AffineMap(1, 0, (digit,)), [number])) for digit in reversed(digits)]
