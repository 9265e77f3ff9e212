"""The contractions whose indexing maps can be given: the matrix products, and `linalg.contract`."""

from __future__ import annotations

from collections import Counter
from typing import ClassVar

from gpuopt.dialects.linalg.attributes import AFFINE_MAPS, TYPE_FN
from gpuopt.dialects.linalg.dimensions import contraction_fault
from gpuopt.dialects.linalg.indexing import Maps, iterators_writing
from gpuopt.dialects.linalg.ops.named import Named, parse_maps
from gpuopt.dialects.vector.maps import is_projected_permutation, picked_dims, picking
from gpuopt.ir import AffineDim, AffineMap, ArrayAttr, Attribute, Parser, ShapedType, prop


class Contraction(Named):
    """Adds to its init the products of its two inputs, which `cast` converts to the init's type."""

    maps: Maps | None = prop(AFFINE_MAPS, "indexing_maps", optional=True)
    cast: str = prop(TYPE_FN, optional=True, default="cast_signed")
    computes = "multiply_add"
    default_maps: ClassVar[Maps] = ()

    @property
    def indexing_maps(self) -> Maps:
        maps = self.maps
        return self.default_maps if maps is None else maps

    @property
    def iterator_types(self) -> tuple[str, ...]:
        return iterators_writing((self.default_maps or self.indexing_maps)[-1])

    @classmethod
    def parse_prefix(cls, p: Parser) -> dict[str, Attribute]:
        return parse_maps(p)

    def complete(self) -> None:
        super().complete()
        if self.maps is None:
            self.maps = self.default_maps

    def prefix_text(self) -> str:
        maps = self.indexing_maps
        return "" if maps == self.default_maps else f" indexing_maps = {ArrayAttr(maps).text}"

    def verify(self) -> None:
        super().verify()
        if self.indexing_maps != self.default_maps or not self.default_maps:
            self.verify_maps(self.indexing_maps)

    def verify_maps(self, maps: Maps) -> None:
        """Of maps other than the default ones."""
        raise NotImplementedError

    def verify_regions(self) -> None:
        super().verify_regions()
        if fault := contraction_fault(self):
            raise self.plain_error(fault)


def _maps(loops: int, *indices: tuple[int, ...]) -> Maps:
    return tuple([picking(loops, each) for each in indices])


class Matmul(Contraction, name="linalg.matmul"):
    """A product of two matrices, each of which its map may transpose or broadcast."""

    default_maps = _maps(3, (0, 2), (2, 1), (0, 1))

    def verify_maps(self, maps: Maps) -> None:
        for map, default in zip(maps[:2], self.default_maps, strict=False):
            if not set(map.results) <= set(default.results):
                raise self.error("Unexpected dim expression in map result.")
            if len(map.results) < 2 and picked_dims(map) != [2]:
                raise self.error("Invalid broadcast requested, should be (d2).")


class _Batched(Contraction):
    # The indices that a broadcast left or right operand may have, of the loops batch, m, n and k.
    _BROADCASTS: ClassVar = ([3], [0, 3], [1, 3]), ([3], [0, 3], [3, 2])

    def verify_maps(self, maps: Maps) -> None:
        if len(maps) != 3:
            raise self.error("Indexing_map attribute must have 3 affine maps.")
        for map, default, broadcasts in zip(maps[:2], self.default_maps, self._BROADCASTS, strict=False):
            if not set(map.results) <= set(default.results):
                raise self.error("Unexpected result dim expression (outside the set of default result dims).")
            if len(map.results) > 3:
                raise self.error("no. of result dim expressions exceeds 3.")
            if len(map.results) < 3 and picked_dims(map) not in broadcasts:
                raise self.error("Invalid broadcast requested.")
            if len(map.results) == 3 and map.results[0] is not AffineDim(0):
                raise self.error("Invalid batch dimension expression.")
        given, wanted = maps[2].results, self.default_maps[2].results
        if len(given) != len(wanted):
            raise self.error(f"expects {len(wanted)} dims, but got ({len(given)}).")
        if not all([dim in expr.variables for expr, dim in zip(given, wanted, strict=True)]):
            raise self.error("Invalid output map result dimension.")


class BatchMatmul(_Batched, name="linalg.batch_matmul"):
    """A matrix product for each index of the first dimension."""

    default_maps = _maps(4, (0, 1, 3), (0, 3, 2), (0, 1, 2))


class BatchReduceMatmul(_Batched, name="linalg.batch_reduce_matmul"):
    """The sum of a batch of matrix products."""

    default_maps = _maps(4, (0, 1, 3), (0, 3, 2), (1, 2))


class Contract(Contraction, name="linalg.contract"):
    """Any contraction of two operands: it sums over the loops that its init's map leaves out."""

    maps: Maps = prop(AFFINE_MAPS, "indexing_maps")

    @classmethod
    def parse_prefix(cls, p: Parser) -> dict[str, Attribute]:
        if p.token != "indexing_maps":
            raise p.error("expected 'indexing_maps' attribute")
        return parse_maps(p)

    def _verify_map(self, map: AffineMap, rank: int | None) -> None:
        if not is_projected_permutation(map):
            raise self.plain_error("provided affine_map is not a projected permutation")
        if rank is None and map.results:
            raise self.plain_error("affine_map specifies shaped access while operand has non-shaped type")
        if len(map.results) != (rank or 0):
            raise self.plain_error("ranks of shaped operand and results of corresponding affine_map differ")
        if map.num_dims != self.maps[0].num_dims:
            raise self.plain_error("iteration spaces of provided affine_maps differ")

    def verify_maps(self, maps: Maps) -> None:
        for map, type in zip(maps, self.operand_types, strict=False):
            self._verify_map(map, type.rank if isinstance(type, ShapedType) else None)
        if len(maps) != 3:
            counts = f"({len(maps)}) to be equal to the number of input/output operands (3)"
            raise self.error(f"expected the number of indexing_map {counts}")
        readers = Counter(picked_dims(maps[0]) + picked_dims(maps[1]))
        written = picked_dims(maps[2])
        summed = [loop for loop in range(maps[0].num_dims) if loop not in written]
        for loop in summed:
            if readers[loop] < 2:
                unsummed = "is neither a contracting dim nor of parallel iteration type"
                fault = unsummed if readers[loop] else "not used to access any operand"
                raise self.plain_error(f"iteration space dim at index {loop} {fault}")
        if not summed:
            raise self.plain_error("'indexing_maps' do not specify a contracting dimension")
