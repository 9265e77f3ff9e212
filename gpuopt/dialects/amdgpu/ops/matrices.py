"""Products of matrices that a wavefront holds together: CDNA's MFMA and RDNA's WMMA."""

from __future__ import annotations

from gpuopt.dialects.amdgpu.attributes import B_PERMUTATION, from_zero_to, one_of_numbers
from gpuopt.dialects.amdgpu.types import (
    FOUR_BITS,
    OCP_BYTES,
    SIX_BITS,
    bits_of,
    e2m1,
    e4m3,
    e4m3_fnuz,
    e5m2,
    e5m2_fnuz,
    e8m0,
    small_floats,
)
from gpuopt.interfaces.speculation import Convergent
from gpuopt.ir import (
    PURE,
    Directive,
    FloatType,
    IntegerType,
    Parser,
    Result,
    Type,
    Value,
    VectorType,
    bf16,
    element_of,
    f16,
    f32,
    f64,
    i8,
    i16,
    i32,
    i64,
    operand,
    prop,
    result,
)
from gpuopt.ir.builtin.types import vector_size
from gpuopt.ir.constraints import Constraint, one_of, vector_of_length as vectors
from gpuopt.ir.properties import FLAG, I32

_WAVEFRONT = 64


def _read_sizes(p: Parser) -> tuple[int, ...]:
    start = p.pos
    sizes = [p.integer()] if p.kind == "INTEGER" else []
    while sizes and p.token.startswith("x"):
        p.seek(p.pos + 1)
        sizes.append(p.integer())
    if len(sizes) != 3:
        raise p.error("expected 3 dimensions in MNK dimension list", p.pos if sizes else start)
    return tuple(sizes)


_M_BY_N_BY_K = Directive(_read_sizes, lambda p, op, m, n, k: p.write(f"{m}x{n}x{k}"))
_SIZES = f"{_M_BY_N_BY_K}($m, $n, $k)"
_SUM = f"{_SIZES} $source_a `*` $source_b `+` $dest_c"
_TYPES = "`:` type($source_a) `,` type($source_b) `,` type($dest_c)"
_SCALED_TYPES = "`:` type($scale_a) `,` type($source_a) `,` type($scale_b) `,` type($source_b) `,` type($dest_c)"


def _is_small_float(type: Type) -> bool:
    return isinstance(type, FloatType) and type.width <= 8


def _integers(width: int) -> Constraint:
    return one_of(*[IntegerType(width, sign) for sign in ("", "s", "u")])


class MatrixProduct(Convergent, traits=PURE):
    """`C + A * B`, where A is `m` by `k` and B is `k` by `n`. A subclass says which sizes and types there are."""

    m: int = prop(one_of_numbers(16, 32))
    n: int = prop(one_of_numbers(16, 32))
    k: int = prop(I32)
    source_a: Value = operand()
    source_b: Value = operand()
    dest_c: Value = operand()
    out: Result = result(like="dest_c", says="all of {destC, destD} have same type")

    @property
    def elements(self) -> tuple[Type, Type, Type]:
        return element_of(self.source_a.type), element_of(self.source_b.type), element_of(self.dest_c.type)

    def verify_length(self, noun: str, found: int, elements: int) -> None:
        if found != (wanted := elements // _WAVEFRONT):
            raise self.error(f"expected {wanted} {noun} values for this operation but got {found}")


_MFMA_FACTOR = one_of(
    f32, f64, i32, i64, vectors(f32, 2), vectors(f16, 4, 8), vectors(bf16, 2, 4, 8), vectors(i8, 4, 8, 16),
    vectors(small_floats(e5m2_fnuz, e4m3_fnuz), 8), vectors(OCP_BYTES, 8, 32), vectors(SIX_BITS | FOUR_BITS, 32),
)  # fmt: skip


class MFMA(MatrixProduct, name="amdgpu.mfma"):
    """`C + A * B` on CDNA, for several `blocks` at once."""

    m: int = prop(one_of_numbers(4, 16, 32))
    n: int = prop(one_of_numbers(4, 16, 32))
    k: int = prop(one_of_numbers(1, 2, 4, 8, 16, 32, 64, 128))
    source_a: Value = operand(_MFMA_FACTOR)
    source_b: Value = operand(_MFMA_FACTOR)
    dest_c: Value = operand(one_of(f64, vectors(f32, 4, 16, 32), vectors(i32, 4, 16, 32), vectors(f64, 4)))
    blocks: int = prop(one_of_numbers(1, 2, 4, 16), default=1)
    cbsz: int = prop(I32, default=0)
    abid: int = prop(I32, default=0)
    blgp: str = prop(B_PERMUTATION, default="none")
    reduce_precision: bool = prop(FLAG, "reducePrecision")
    negate_a: bool = prop(FLAG, "negateA")
    negate_b: bool = prop(FLAG, "negateB")
    negate_c: bool = prop(FLAG, "negateC")
    syntax = f"{_SUM} attr-dict `blgp` `=` $blgp {_TYPES}"

    def verify(self) -> None:
        a, b, sums = self.elements
        length = vector_size(self.source_a.type)
        if not _is_small_float(a):
            if self.source_a.type is not self.source_b.type:
                raise self.error("expected both non-small-float source operand types to match exactly")
        elif not _is_small_float(b):
            raise self.error("expected both source operands to have small-float elements if one does")
        elif length != vector_size(self.source_b.type):
            raise self.error("expected both small-float source vectors to have the same length")
        if a in (i32, i64):  # it holds bytes
            length *= bits_of(a) // 8
        self.verify_length("source", length, self.m * self.k * self.blocks)
        self.verify_length("result", vector_size(self.dest_c.type), self.m * self.n * self.blocks)
        if sums is f64 and (self.blgp != "none" or self.cbsz):
            factor = "A" if self.blgp == "none" else "B"
            raise self.error(f"double-precision ops do not support permuting lanes of {factor}")
        if self.abid < 0 or self.abid.bit_length() > self.cbsz:
            raise self.error("block ID for permuting A (abid) must be below 2 ** cbsz")
        if sums is not f64 and (self.negate_a or self.negate_b or self.negate_c):
            raise self.error("negation flags only available for double-precision operations")


def _sparse_factor(halves: int) -> Constraint:
    floats = small_floats(e4m3, e5m2), small_floats(e4m3_fnuz, e5m2_fnuz)
    wide = [vectors(each, halves, 2 * halves) for each in (f16, bf16)]
    return one_of(*wide, *[vectors(each, 2 * halves, 4 * halves) for each in (i8, *floats)])


class SparseMFMA(MatrixProduct, name="amdgpu.sparse_mfma"):
    """The product of an A that is half zeros. `sparse_index` says where the other elements belong."""

    k: int = prop(one_of_numbers(16, 32, 64, 128))
    source_a: Value = operand(_sparse_factor(4))
    source_b: Value = operand(_sparse_factor(8))
    dest_c: Value = operand(vectors(f32, 4, 16) | vectors(i32, 4, 16))
    sparse_index: Value = operand(vectors(i8, 4, fixed=True) | vectors(i16, 2, fixed=True))
    cbsz: int = prop(I32, default=0)
    abid: int = prop(I32, default=0)
    syntax = f"{_SUM} `sparse` `(` $sparse_index `:` type($sparse_index) `)` attr-dict {_TYPES}"

    def verify(self) -> None:
        a, b, _ = self.elements
        dense, is_narrow = vector_size(self.source_b.type), bits_of(a) == 8
        if dense != 2 * vector_size(self.source_a.type):
            raise self.error(
                "expected dense source operand to have exactly double the number of elements of "
                "the sparse source operand"
            )
        if a is not b and not (_is_small_float(a) and _is_small_float(b)):
            raise self.error("expected source operands to have the same element type")
        data = f"for {bits_of(a)}-bit source data"
        if not self.cbsz and self.abid not in range(2 if is_narrow else 4):
            raise self.error(f"ABID must be {'0 or 1' if is_narrow else 'between 0 and 3'} {data}")
        wanted = VectorType((2,), i16) if is_narrow else VectorType((4,), i8)
        if self.sparse_index.type is not wanted:
            raise self.error(f"expected {wanted} sparse indices {data}, but got '{self.sparse_index.type}'")
        self.verify_length("source", dense, self.m * self.k)
        self.verify_length("result", vector_size(self.dest_c.type), self.m * self.n)


_SCALED_FACTOR = vectors(OCP_BYTES, 32) | vectors(SIX_BITS | FOUR_BITS, 32)
_SCALES = small_floats(e8m0) | vectors(small_floats(e8m0), 4, fixed=True)


class ScaledMFMA(MatrixProduct, name="amdgpu.scaled_mfma"):
    """`C + A * B` on CDNA, where each factor is scaled by one byte of its scales."""

    k: int = prop(one_of_numbers(64, 128))
    source_a: Value = operand(_SCALED_FACTOR)
    source_b: Value = operand(_SCALED_FACTOR)
    dest_c: Value = operand(vectors(f32, 4, 16))
    scale_a: Value = operand(_SCALES)
    scale_b: Value = operand(_SCALES)
    scale_index_a: int = prop(from_zero_to(3), "scalesIdxA")
    scale_index_b: int = prop(from_zero_to(3), "scalesIdxB")
    syntax = f"""{_SIZES} ` ` `(` $scale_a `[` $scale_index_a `]` `*` $source_a `)` `*`
        `(` $scale_b `[` $scale_index_b `]` `*` $source_b `)` `+` $dest_c attr-dict {_SCALED_TYPES}"""


_WMMA_FACTOR = one_of(
    vectors(f32, 2), vectors(one_of(f16, bf16), 4, 8, 16), vectors(_integers(8), 4, 8, 16, 32),
    vectors(small_floats(e4m3, e5m2), 4, 8, 32, 64), vectors(_integers(4), 4, 8, 16),
)  # fmt: skip


class WMMA(MatrixProduct, name="amdgpu.wmma"):
    """`C + A * B` on RDNA, with 16 rows and columns."""

    m: int = prop(one_of_numbers(16))
    n: int = prop(one_of_numbers(16))
    k: int = prop(one_of_numbers(4, 16, 32, 64, 128))
    source_a: Value = operand(_WMMA_FACTOR)
    source_b: Value = operand(_WMMA_FACTOR)
    dest_c: Value = operand(vectors(one_of(f32, i32), 4, 8) | vectors(one_of(f16, bf16), 4, 8, 16))
    subword_offset: int = prop(one_of_numbers(0, 1), "subwordOffset", default=0)
    unsigned_a: bool = prop(FLAG, "unsignedA")
    unsigned_b: bool = prop(FLAG, "unsignedB")
    clamp: bool = prop(FLAG)
    syntax = f"{_SUM} attr-dict {_TYPES}"

    def verify(self) -> None:
        a, b, sums = self.elements
        first, second = self.source_a.type, self.source_b.type
        if vector_size(first) != vector_size(second):
            raise self.error(f"source vectors have different lengths: '{first}' vs. '{second}'")
        if isinstance(a, FloatType) != isinstance(sums, FloatType):
            noun = "float" if isinstance(sums, FloatType) else "int"
            raise self.error(f"expected {noun} sources with {noun} destination")
        if a is not b and not _is_small_float(a):
            raise self.error(f"source element types must match (except for fp8/bf8) but have '{first}' and '{second}'")
        if isinstance(a, FloatType) and self.clamp:
            raise self.error("clamp flag is not supported for float types")
        if isinstance(a, FloatType) and (self.unsigned_a or self.unsigned_b):
            raise self.error("unsigned flags are not supported for float types")


_SCALED_WMMA_FACTOR = vectors(OCP_BYTES, 64) | vectors(SIX_BITS, 64) | vectors(FOUR_BITS, 64, 128)
_WMMA_SCALES = vectors(small_floats(e8m0, e4m3), 4, 8)


def _can_scale(a: Type, scale_a: Type, b: Type, scale_b: Type) -> bool:
    """Only a factor of 4-bit floats may have scales with a significand, and two such factors have one kind."""
    if a is e2m1 and b is e2m1:
        return scale_a is scale_b
    return (a is e2m1 or scale_a is not e4m3) and (b is e2m1 or scale_b is not e4m3)


class ScaledWMMA(MatrixProduct, name="amdgpu.scaled_wmma"):
    """`C + A * B` on RDNA, where each block of a factor has a scale, which half of the lanes hold."""

    n: int = prop(one_of_numbers(16))
    k: int = prop(one_of_numbers(128))
    source_a: Value = operand(_SCALED_WMMA_FACTOR)
    source_b: Value = operand(_SCALED_WMMA_FACTOR)
    dest_c: Value = operand(vectors(f32, 8, 16))
    scale_a: Value = operand(_WMMA_SCALES)
    scale_b: Value = operand(_WMMA_SCALES)
    a_first_scale_lane: int = prop(one_of_numbers(0, 16))
    b_first_scale_lane: int = prop(one_of_numbers(0, 16))
    syntax = f"""{_SIZES} ` ` `(` $scale_a `*` $source_a `)` `*` `(` $scale_b `*` $source_b `)` `+` $dest_c
        attr-dict {_SCALED_TYPES}"""

    def verify(self) -> None:
        a, b, _ = self.elements
        shape = f"{self.m}x16x128"
        if (found := vector_size(self.dest_c.type)) != self.m // 2:
            raise self.error(f"expected output vector of length {self.m // 2} but got {found}")
        if self.m == 32 and e2m1 not in (a, b):
            raise self.error(f"{shape} only supports fp4 element types")
        for letter, source, wanted in ("A", self.source_a, 4 * self.m), ("B", self.source_b, 64):
            if (found := vector_size(source.type)) != wanted:
                raise self.error(f"for {shape}, source{letter} must have {wanted} elements but got {found}")
        if self.m == 32 and self.a_first_scale_lane:
            raise self.error(f"for {shape}, a_first_scale_lane must be 0")
        scale_a, scale_b = element_of(self.scale_a.type), element_of(self.scale_b.type)
        if not _can_scale(a, scale_a, b, scale_b):
            types = f"sourceA='{a}', scaleA='{scale_a}', sourceB='{b}', scaleB='{scale_b}'"
            raise self.error(f"invalid combination of matrix and scale types: {types}")
