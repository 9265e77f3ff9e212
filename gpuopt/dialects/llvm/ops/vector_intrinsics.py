"""The intrinsics for masked memory access, scalable vectors and matrices."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects.llvm.attributes.facts import I1
from gpuopt.dialects.llvm.types import MASK, POINTER, VALUE, VECTOR, is_scalable, primitive_bits, vector_of
from gpuopt.ir import (
    PURE,
    DictAttr,
    Op,
    Result,
    Value,
    element_of,
    operand,
    operands,
    optional_operand,
    prop,
    result,
    with_element,
)
from gpuopt.ir.constraints import SIGNLESS_INTEGER
from gpuopt.ir.properties import DICTIONARIES, FLAG, I32, I64

_OPERANDS = "operands attr-dict `:` functional-type(operands, results)"


class MaskedLoad(Op, name="llvm.intr.masked.load"):
    """Reads those elements of a vector that the mask lets through."""

    data: Value = operand(POINTER)
    mask: Value = operand(MASK)
    pass_thru: Value | None = optional_operand(VECTOR)
    alignment: int = prop(I32)
    out: Result = result(VECTOR)
    nontemporal: bool = prop(FLAG)
    syntax = _OPERANDS


class MaskedStore(Op, name="llvm.intr.masked.store"):
    """Writes those elements of a vector that the mask lets through."""

    value: Value = operand(VECTOR)
    data: Value = operand(POINTER)
    mask: Value = operand(MASK)
    alignment: int = prop(I32)
    syntax = "$value `,` $data `,` $mask attr-dict `:` type($value) `,` type($mask) `into` type($data)"


def _verify_addresses(op: Op, addresses: Value, values: Value, position: int) -> None:
    wanted = with_element(values.type, element_of(addresses.type))
    if addresses.type is not wanted:
        raise op.error(f"expected operand #{position} type to be '{wanted}'")


class MaskedGather(Op, name="llvm.intr.masked.gather"):
    """Reads through each pointer of a vector that the mask lets through."""

    ptrs: Value = operand(vector_of(POINTER))
    mask: Value = operand(MASK)
    pass_thru: Sequence[Value] = operands(VECTOR)
    alignment: int = prop(I32)
    out: Result = result(VECTOR)
    syntax = _OPERANDS

    def verify(self) -> None:
        _verify_addresses(self, self.ptrs, self.out, 1)


class MaskedScatter(Op, name="llvm.intr.masked.scatter"):
    """Writes through each pointer of a vector that the mask lets through."""

    value: Value = operand(VECTOR)
    ptrs: Value = operand(vector_of(POINTER))
    mask: Value = operand(MASK)
    alignment: int = prop(I32)
    syntax = "$value `,` $ptrs `,` $mask attr-dict `:` type($value) `,` type($mask) `into` type($ptrs)"

    def verify(self) -> None:
        _verify_addresses(self, self.ptrs, self.value, 2)


class MaskedExpandLoad(Op, name="llvm.intr.masked.expandload"):
    """Reads adjacent elements into the lanes that the mask lets through."""

    ptr: Value = operand(POINTER)
    mask: Value = operand(MASK)
    passthru: Value = operand(VECTOR)
    out: Result = result(VALUE, like="passthru", checked=False)
    arg_attrs: Sequence[DictAttr] | None = prop(DICTIONARIES, optional=True)
    res_attrs: Sequence[DictAttr] | None = prop(DICTIONARIES, optional=True)


class MaskedCompressStore(Op, name="llvm.intr.masked.compressstore"):
    """Writes the elements that the mask lets through, with no gaps between them."""

    value: Value = operand(VECTOR)
    ptr: Value = operand(POINTER)
    mask: Value = operand(MASK)
    arg_attrs: Sequence[DictAttr] | None = prop(DICTIONARIES, optional=True)
    res_attrs: Sequence[DictAttr] | None = prop(DICTIONARIES, optional=True)


class GetActiveLaneMask(Op, name="llvm.intr.get.active.lane.mask", traits=PURE):
    """The mask of the lanes `i` for which `base + i < n`."""

    base: Value = operand(SIGNLESS_INTEGER)
    n: Value = operand(SIGNLESS_INTEGER)
    out: Result = result(VALUE)
    syntax = "$base `,` $n attr-dict `:` type($base) `,` type($n) `to` type($out)"


class VScale(Op, name="llvm.intr.vscale"):
    """The factor in the length of every scalable vector."""

    out: Result = result(VALUE)


class StepVector(Op, name="llvm.intr.stepvector", traits=PURE):
    """The vector 0, 1, 2 and so on."""

    out: Result = result(vector_of(SIGNLESS_INTEGER))
    syntax = "attr-dict `:` type($out)"


def _verify_part(op: Op, part: Value, whole: Value, doing: str) -> None:
    if max(primitive_bits(part.type), primitive_bits(whole.type)) > 2**17:
        raise op.error("failed to verify that vectors are not bigger than 2^17 bits.")
    if is_scalable(part.type) and not is_scalable(whole.type):
        raise op.error(f"failed to verify that it is not {doing} fixed-length vectors.")


class VectorExtract(Op, name="llvm.intr.vector.extract", traits=PURE):
    """The part of a vector that starts at `pos`."""

    srcvec: Value = operand(VECTOR)
    pos: int = prop(I64)
    out: Result = result(VECTOR)
    syntax = "$srcvec `[` $pos `]` attr-dict `:` type($out) `from` type($srcvec)"

    def verify(self) -> None:
        _verify_part(self, self.out, self.srcvec, "extracting scalable from")


class VectorInsert(Op, name="llvm.intr.vector.insert", traits=PURE):
    """A vector with the part that starts at `pos` replaced."""

    dstvec: Value = operand(VECTOR)
    srcvec: Value = operand(VECTOR)
    pos: int = prop(I64)
    out: Result = result(like="dstvec", says="all of {dstvec, res} have same type")
    syntax = "$srcvec `,` $dstvec `[` $pos `]` attr-dict `:` type($srcvec) `into` type($out)"

    def verify(self) -> None:
        _verify_part(self, self.srcvec, self.out, "inserting scalable into")


class VectorInterleave2(Op, name="llvm.intr.vector.interleave2", traits=PURE):
    """The elements of two vectors in turn."""

    vec1: Value = operand(VECTOR)
    vec2: Value = operand(like="vec1")
    out: Result = result(
        VALUE,
        like="vec1",
        via=lambda type: type.replace(shape=(2 * type.size,)),
        says="result has twice as many elements as 'vec1'",
    )


class VectorDeinterleave2(Op, name="llvm.intr.vector.deinterleave2", traits=PURE):
    """A struct of the even elements and the odd ones."""

    vec: Value = operand(VECTOR)
    out: Result = result(VALUE)


class MatrixMultiply(Op, name="llvm.intr.matrix.multiply"):
    """The product of two matrices, each a flat vector."""

    lhs: Value = operand(VECTOR)
    rhs: Value = operand(VECTOR)
    lhs_rows: int = prop(I32)
    lhs_columns: int = prop(I32)
    rhs_columns: int = prop(I32)
    out: Result = result(VECTOR)
    syntax = "$lhs `,` $rhs attr-dict `:` `(` type($lhs) `,` type($rhs) `)` `->` type($out)"


class MatrixTranspose(Op, name="llvm.intr.matrix.transpose"):
    """The transpose of a matrix that is a flat vector."""

    matrix: Value = operand(VECTOR)
    rows: int = prop(I32)
    columns: int = prop(I32)
    out: Result = result(VECTOR)
    syntax = "$matrix attr-dict `:` type($matrix) `into` type($out)"


class MatrixColumnMajorLoad(Op, name="llvm.intr.matrix.column.major.load"):
    """Reads a matrix whose columns lie `stride` elements apart into a flat vector."""

    data: Value = operand(POINTER)
    stride: Value = operand(SIGNLESS_INTEGER)
    is_volatile: bool = prop(I1, "isVolatile")
    rows: int = prop(I32)
    columns: int = prop(I32)
    out: Result = result(VECTOR)
    syntax = "$data `,` `<` `stride` `=` $stride `>` attr-dict `:` type($out) `from` type($data) `stride` type($stride)"


class MatrixColumnMajorStore(Op, name="llvm.intr.matrix.column.major.store"):
    """Writes a flat vector as a matrix whose columns lie `stride` elements apart."""

    matrix: Value = operand(VECTOR)
    data: Value = operand(POINTER)
    stride: Value = operand(SIGNLESS_INTEGER)
    is_volatile: bool = prop(I1, "isVolatile")
    rows: int = prop(I32)
    columns: int = prop(I32)
    syntax = (
        "$matrix `,` $data `,` `<` `stride` `=` $stride `>` attr-dict "
        "`:` type($matrix) `to` type($data) `stride` type($stride)"
    )
