"""Warp-wide matrix ops, and how a matrix is spread over a warp's registers."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects import llvm
from gpuopt.dialects.nvvm.alignment import AlignedAccess
from gpuopt.dialects.nvvm.attributes.matrices import MMA_FRAG, MMA_LAYOUT, MMA_TYPE
from gpuopt.ir import Op, Result, Type, Value, VectorType, f16, f32, f64, i32, operand, operands, prop, result
from gpuopt.ir.properties import I32

Shape = tuple[int, int, int]  # m, n, k
_K16: tuple[Shape, ...] = (16, 16, 16), (32, 8, 16), (8, 32, 16)
# By the type of the factors: the shapes of a product, and the types that it can be added to.
PRODUCTS: dict[str, tuple[tuple[Shape, ...], tuple[str, ...]]] = {
    "f16": (_K16, ("f16", "f32")),
    "s8": (_K16, ("s32",)),
    "u8": (_K16, ("s32",)),
    "tf32": (((16, 16, 8),), ("f32",)),
    "f64": (((8, 8, 4),), ("f64",)),
}


def fragment_shapes(element: str, frag: str) -> list[Shape]:
    """The products of which a matrix of this type can be the part `frag`."""
    return [
        shape
        for factor, (shapes, sums) in PRODUCTS.items()
        if (element in sums if frag == "c" else element == factor)
        for shape in shapes
    ]


def fragment_registers(element: str, frag: str, rows: int, columns: int) -> list[Type]:
    """What each thread holds of a matrix."""
    if element == "f16":
        return [VectorType((2,), f16)] * (4 if frag == "c" else 8)
    if element in ("s8", "u8"):
        return [i32] * ((rows if frag == "a" else columns) // 8)
    if element == "f64":
        return [f64] * (2 if frag == "c" else 1)
    if element == "tf32":
        return [i32] * 4
    return [f32 if element == "f32" else i32] * 8


def _registers(op: WMMALoad | WMMAStore | WMMAMma, element: str, frag: str) -> list[Type]:
    if (op.m, op.n, op.k) not in fragment_shapes(element, frag):
        raise op.error("invalid attribute combination")
    return fragment_registers(element, frag, op.m, op.n)


def _verify_pointer(op: Op, address: Value) -> None:
    if address.type not in [llvm.PointerType(space) for space in (0, 1, 3)]:
        what = "source" if op.results else "operands to be a source"
        raise op.error(f"expected {what} pointer in memory space 0, 1, 3")


def _verify_result(op: Op, registers: list[Type]) -> None:
    wanted = f64 if registers == [f64] else llvm.StructType(tuple(registers))
    if op.result.type is not wanted:
        raise op.error(
            f"expected destination type is a structure of {len(registers)} elements of type '{registers[0]}'"
        )


class _TileAccess(AlignedAccess):
    alignment, least_size = 32, 128


class WMMALoad(_TileAccess, name="nvvm.wmma.load"):
    """Reads this lane's share of a matrix that the warp holds."""

    ptr: Value = operand(llvm.POINTER)
    stride: Value = operand(i32)
    m: int = prop(I32)
    n: int = prop(I32)
    k: int = prop(I32)
    layout: str = prop(MMA_LAYOUT)
    eltype: str = prop(MMA_TYPE)
    frag: str = prop(MMA_FRAG)
    out: Result = result(llvm.STRUCT | f64)
    syntax = "$ptr `,` $stride attr-dict `:` functional-type($ptr, $out)"

    def verify(self) -> None:
        _verify_pointer(self, self.ptr)
        _verify_result(self, _registers(self, self.eltype, self.frag))


class WMMAStore(_TileAccess, name="nvvm.wmma.store"):
    """Writes this lane's share of a matrix that the warp holds."""

    ptr: Value = operand(llvm.POINTER)
    args: Sequence[Value] = operands(llvm.VALUE)
    stride: Value = operand(i32)
    m: int = prop(I32)
    n: int = prop(I32)
    k: int = prop(I32)
    layout: str = prop(MMA_LAYOUT)
    eltype: str = prop(MMA_TYPE)
    syntax = "$ptr `,` $stride `,` $args attr-dict `:` type($ptr) `,` type($args)"

    def verify(self) -> None:
        _verify_pointer(self, self.ptr)
        registers = _registers(self, self.eltype, "c")
        if len(self.args) != len(registers):
            raise self.error(f"expected {len(registers)} data operands")
        if [arg.type for arg in self.args] != registers:
            raise self.error(f"expected data operands of type '{registers[0]}'")


class WMMAMma(Op, name="nvvm.wmma.mma"):
    """`a * b + c`, of matrices that the warp holds."""

    args: Sequence[Value] = operands(llvm.VALUE)
    m: int = prop(I32)
    n: int = prop(I32)
    k: int = prop(I32)
    layout_a: str = prop(MMA_LAYOUT, "layoutA")
    layout_b: str = prop(MMA_LAYOUT, "layoutB")
    eltype_a: str = prop(MMA_TYPE, "eltypeA")
    eltype_b: str = prop(MMA_TYPE, "eltypeB")
    out: Result = result(llvm.STRUCT)
    syntax = "$args attr-dict `:` functional-type($args, $out)"

    def verify(self) -> None:
        factors = _registers(self, self.eltype_a, "a") + _registers(self, self.eltype_a, "b")
        if self.eltype_b not in PRODUCTS[self.eltype_a][1]:
            raise self.error("invalid attribute combination")
        sums = _registers(self, self.eltype_b, "c")
        if len(self.args) != len(factors + sums):
            raise self.error(f"expected {len(factors + sums)} arguments")
        for position, (arg, type) in enumerate(zip(self.args, factors + sums, strict=True)):
            if arg.type is not type:
                raise self.error(f"expected argument {position} to be of type '{type}'")
        _verify_result(self, sums)
