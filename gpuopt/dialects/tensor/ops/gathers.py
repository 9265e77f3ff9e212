"""The ops that read or replace the slices at many coordinates, which a tensor holds along its last dimension."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects.tensor.ops.values import ranked
from gpuopt.interfaces.slices import without
from gpuopt.ir import PURE, Op, Result, TensorType, Value, operand, prop, result
from gpuopt.ir.constraints import SIGNLESS_INTEGER_OR_INDEX, TENSOR, container_of
from gpuopt.ir.properties import FLAG, I64_ARRAY

_COORDINATES = container_of(TensorType, "ranked tensor", SIGNLESS_INTEGER_OR_INDEX)
_TYPES = "(`unique` $unique^)? attr-dict `:` functional-type(operands, results)"


def _dims_fault(dims: Sequence[int], indices: TensorType, whole: TensorType, noun: str) -> str | None:
    if not dims:
        return "must be non-empty"
    if len(dims) > whole.rank:
        return f"overflow {noun} rank"
    if indices.shape[-1:] != (len(dims),):
        return "length must match the size of last dimension of indices"
    for dim in dims:
        if not 0 <= dim < whole.rank:
            return "value must be non-negative" if dim < 0 else f"value must be smaller than {noun} rank"
    return None if list(dims) == sorted(set(dims)) else "values must be strictly increasing"


def _slices_fault(dims: Sequence[int], indices: TensorType, whole: TensorType, slices: TensorType) -> str | None:
    with_units = tuple([1 if dim in dims else size for dim, size in enumerate(whole.shape)])
    full, reduced = [whole.replace(shape=indices.shape[:-1] + each) for each in (with_units, without(with_units, dims))]
    if slices in (full, reduced):
        return None
    return f"type mismatch: expected '{full}' or its rank-reduced variant '{reduced}' (got: '{slices}')"


class Gather(Op, name="tensor.gather", traits=PURE):
    """The slices of `source` at these coordinates along `gather_dims`."""

    source: Value = operand(TENSOR)
    indices: Value = operand(_COORDINATES)
    gather_dims: tuple[int, ...] = prop(I64_ARRAY)
    out: Result = result(TENSOR, hint="gather")
    unique: bool = prop(FLAG)
    syntax = f"$source `[` $indices `]` `gather_dims` `(` $gather_dims `)` {_TYPES}"

    def verify(self) -> None:
        given = self.gather_dims, ranked(self.indices), ranked(self.source)
        if fault := _dims_fault(*given, "source"):
            raise self.error(f"gather_dims {fault}")
        if fault := _slices_fault(*given, ranked(self.out)):
            raise self.error(f"result {fault}")


class Scatter(Op, name="tensor.scatter", traits=PURE):
    """`dest` with the slices at these coordinates along `scatter_dims` replaced."""

    source: Value = operand(TENSOR)
    dest: Value = operand(TENSOR)
    indices: Value = operand(_COORDINATES)
    scatter_dims: tuple[int, ...] = prop(I64_ARRAY)
    out: Result = result(TENSOR, hint="scatter")
    unique: bool = prop(FLAG)
    syntax = f"$source `into` $dest `[` $indices `]` `scatter_dims` `(` $scatter_dims `)` {_TYPES}"

    def verify(self) -> None:
        given = self.scatter_dims, ranked(self.indices), ranked(self.dest)
        if fault := _dims_fault(*given, "dest"):
            raise self.error(f"scatter_dims {fault}")
        if not self.unique:
            raise self.error("requires 'unique' attribute to be set")
        if fault := _slices_fault(*given, ranked(self.source)):
            raise self.error(f"source {fault}")
