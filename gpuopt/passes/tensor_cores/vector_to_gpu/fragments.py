"""Converts vector ops to ones on the fragments of matrices that each lane holds for `nvgpu.mma.sync`.

A matrix is cut into tiles of 8 rows, and a row of a fragment is the lane's part of one tile. Four lanes share a row of
a tile. The tiles are in the order of a product's operands, down each column and then across, unless `orders` says else.
"""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects import arith, gpu, memref, nvgpu, vector
from gpuopt.dialects.affine.compose import composed_apply
from gpuopt.dialects.memref import ranked
from gpuopt.dialects.vector.kinds import as_vector
from gpuopt.dialects.vector.maps import is_minor_identity, picks_of
from gpuopt.ir import (
    ELEMENTWISE,
    AffineDim,
    AffineExpr,
    AffineMap,
    Decline,
    DenseAttr,
    IntegerType,
    Op,
    Type,
    Value,
    VectorType,
    bf16,
    element_of,
    f16,
    f32,
    f64,
    i8,
    i32,
)
from gpuopt.ir.builtin.types import bit_width
from gpuopt.passes.tensor_cores.vector_to_gpu.conversion import Conversion, Step, role_of, splat_of, strides_of
from gpuopt.passes.tensor_cores.vector_to_gpu.preparing import K, N, product_maps

Tile = tuple[int, int]  # its first row and column
_ROWS, _LANES_IN_ROW = 8, 4
# How many neighbouring elements of a factor a lane holds. Of a sum, it holds two.
_IN_REGISTER: dict[Type, int] = {f16: 2, bf16: 2, f32: 1, f64: 1, i8: 4, IntegerType(4): 8}
_LANE, _ELEMENT = AffineDim(0), AffineDim(1)


def _fragment(value: Value, role: str = "") -> VectorType:
    matrix = as_vector(value.type)
    is_sum = matrix.element is i32 or (matrix.element in (f32, f64) and (role or role_of(value)) == "C")
    count = 2 if is_sum else _IN_REGISTER.get(matrix.element)
    if count is None or matrix.shape[0] % _ROWS or matrix.shape[1] % (_LANES_IN_ROW * count):
        raise Decline(f"'{matrix}' cannot be cut into the tiles of a tensor core")
    return VectorType((matrix.size // (_ROWS * _LANES_IN_ROW * count), count), matrix.element)


def _tiles(matrix: Type, fragment: Type) -> list[Tile]:
    rows, columns = as_vector(matrix).shape
    width = _LANES_IN_ROW * as_vector(fragment).shape[1]
    return [(row, column) for column in range(0, columns, width) for row in range(0, rows, _ROWS)]


def _place(matrix: VectorType, fragment: VectorType) -> tuple[AffineExpr, AffineExpr]:
    """The row and the column of a lane's element, which is counted through the whole fragment."""
    count, down = fragment.shape[1], matrix.shape[0] // _ROWS
    tile, within = _ELEMENT // count, _LANE % _LANES_IN_ROW * count
    row = tile % down * _ROWS + _LANE // _LANES_IN_ROW
    column = tile // down * (_LANES_IN_ROW * count) + within + _ELEMENT % count
    return row, column


class Fragments(Conversion):
    maps = product_maps(N, K)
    takes_rows_for_aligned = True  # to 16 bytes, as `ldmatrix` needs them

    def __init__(self, group: Sequence[Op]) -> None:
        self.orders: dict[Value, list[Tile]] = {}
        super().__init__(group)

    def plan(self, op: Op) -> tuple[Type | None, Step]:
        rw = self.rw
        match op:
            case vector.TransferRead():
                return self._read(op)
            case vector.TransferWrite():
                return None, self._write(op)
            case vector.Contraction():
                return self._product(op)
            case vector.ExtractStridedSlice():
                return self._slice(op)
            case arith.Constant():
                type, splat = _fragment(op.result), splat_of(op)
                return type, lambda: rw(arith.Constant(DenseAttr.of(type, [splat])))
            case vector.Broadcast() if not isinstance(op.source.type, VectorType):
                filled = _fragment(op.out)
                return filled, lambda: rw(vector.Broadcast(op.source, filled))
            case _ if op.traits & ELEMENTWISE and len(op.results) == 1:
                return self._elementwise(op)
        raise Decline(f"it is connected to a '{op.name}', which does not work on fragments")

    def _indices(self, op: vector.Transfer, offsets: Sequence[AffineExpr], *inputs: Value) -> list[Value]:
        """Those of the transfer, moved by a row and a column of its vector."""
        indices = list(op.indices)
        for dim, offset in zip(picks_of(op.permutation_map), offsets, strict=True):
            if dim is not None:
                map = AffineMap(len(inputs) + 1, 0, (AffineDim(len(inputs)) + offset,))
                indices[dim] = self.rw(composed_apply(map, [*inputs, indices[dim]]))
        return indices

    def _read(self, op: vector.TransferRead) -> tuple[Type, Step]:
        last, matrix, type = len(strides_of(op)) - 1, op.vector_type, _fragment(op.out)
        picks, bits = picks_of(op.permutation_map), bit_width(matrix.element) or 0
        is_transposed = picks[0] == last and picks[1] is not None
        is_in_tiles = self.takes_rows_for_aligned and bits * type.shape[1] == 32 and type.shape[0] in (1, 2, 4)
        is_in_rows = is_minor_identity(op.permutation_map) or (is_transposed and bits == 16)
        if gpu.address_space_of(ranked(op.base).space) == "workgroup" and is_in_tiles and is_in_rows:
            return type, self._read_tiles(op, type, is_transposed)
        return type, lambda: self._read_elements(op, type)

    def _read_tiles(self, op: vector.TransferRead, type: VectorType, is_transposed: bool) -> Step:
        """The lanes name the rows in memory in order, which for a transpose is across the matrix first."""
        rows, tiles = op.vector_type.shape[1 if is_transposed else 0], _tiles(op.out.type, type)
        offsets = _LANE % rows, _LANE // rows * (_LANES_IN_ROW * type.shape[1])
        order = sorted(tiles) if is_transposed else tiles
        is_only_sliced = all(isinstance(user, vector.ExtractStridedSlice) for user in op.out.users)
        if is_only_sliced:
            self.orders[op.out] = order

        def load() -> Value:
            indices = self._indices(op, offsets[::-1] if is_transposed else offsets, self.rw(gpu.LaneId()))
            loaded = self.rw(nvgpu.LdMatrix(op.base, indices, is_transposed, len(tiles), type))
            return loaded if is_only_sliced or order == tiles else self._pick(loaded, [*map(order.index, tiles)])

        return load

    def _read_elements(self, op: vector.TransferRead, type: VectorType) -> Value:
        rw, (registers, count), place = self.rw, type.shape, _place(op.vector_type, type)
        lane = rw(gpu.LaneId())
        fragment = rw(vector.Broadcast(rw(arith.constant(0, type.element)), type))
        step = count if is_minor_identity(op.permutation_map) else 1
        for number in range(0, registers * count, step):
            indices = self._indices(op, place, lane, rw(arith.index_constant(number)))
            if is_minor_identity(op.permutation_map):
                row = rw(vector.Load(op.base, indices, VectorType((count,), type.element)))
                fragment = rw(vector.Insert.at(row, fragment, number // count))
            else:
                fragment = rw(vector.Insert.at(rw(memref.Load(op.base, indices)), fragment, *divmod(number, count)))
        return fragment

    def _write(self, op: vector.TransferWrite) -> Step:
        strides_of(op)
        if not is_minor_identity(op.permutation_map):
            raise Decline(f"a '{op.name}' transposes")
        rw, type = self.rw, as_vector(self.types[op.value_to_store])

        def store() -> None:
            lane, place = rw(gpu.LaneId()), _place(op.vector_type, type)
            for register in range(type.shape[0]):
                number = rw(arith.index_constant(register * type.shape[1]))
                row = rw(vector.Extract.at(self.values[op.value_to_store], register))
                rw.insert(vector.Store(row, op.base, self._indices(op, place, lane, number)))

        return store

    def _product(self, op: vector.Contraction) -> tuple[Type, Step]:
        types = [_fragment(*each) for each in zip(op.operands, "ABC", strict=True)]
        self.require_types(op, op.operands, types)
        if types[0].element is not types[1].element or types[0].element not in _IN_REGISTER or types[2].shape[1] != 2:
            raise Decline(f"tensor cores do not add a product of '{types[0].element}' to '{types[2].element}'")
        (m, k), n = as_vector(op.lhs.type).shape, as_vector(op.rhs.type).shape[0]

        def multiply() -> Value:
            a, b, c = [self.values[value] for value in op.operands]
            return self.rw(nvgpu.MmaSync(a, b, c, (m, n, k)))

        return types[2], multiply

    def _pick(self, fragment: Value, registers: Sequence[int]) -> Value:
        rw, type = self.rw, as_vector(fragment.type)
        if list(registers) == list(range(registers[0], registers[0] + len(registers))):
            return rw(vector.ExtractStridedSlice.at(fragment, (registers[0], 0), (len(registers), type.shape[1])))
        picked = rw(arith.constant(0, VectorType((len(registers), type.shape[1]), type.element)))
        for position, register in enumerate(registers):
            picked = rw(vector.Insert.at(rw(vector.Extract.at(fragment, register)), picked, position))
        return picked

    def _slice(self, op: vector.ExtractStridedSlice) -> tuple[Type, Step]:
        type = _fragment(op.out)
        source = as_vector(self.types[op.source])
        top, left = (*op.offsets, 0, 0)[:2]
        held = self.orders.get(op.source) or _tiles(op.source.type, source)
        wanted = [(top + row, left + column) for row, column in _tiles(op.out.type, type)]
        if type.shape[1] != source.shape[1] or not set(wanted) <= set(held):
            raise Decline(f"a '{op.name}' cuts through the tiles of a matrix")
        return type, lambda: self._pick(self.values[op.source], [*map(held.index, wanted)])

    def _elementwise(self, op: Op) -> tuple[Type, Step]:
        shapes = {as_vector(self.types[value]).shape for value in op.operands if value in self.types}
        if len(shapes) != 1:
            raise Decline(f"the operands of '{op.name}' are needed in different layouts")
        type = VectorType(shapes.pop(), element_of(op.result.type))
        return type, lambda: self.rw(op.create([self.values.get(each, each) for each in op.operands], [type], op.attrs))
