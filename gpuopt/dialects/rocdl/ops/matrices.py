"""The instructions of the matrix cores. A name has the type of the sums, the shape, and the types of the factors."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects import llvm
from gpuopt.dialects.llvm.types import scalar_or_vector_of
from gpuopt.dialects.rocdl.intrinsics import I16, Intrinsic, family
from gpuopt.ir import Op, Result, Type, Value, bf16, f16, f32, i32, i64, operand, operands, prop, result
from gpuopt.ir.constraints import INTEGER, Constraint
from gpuopt.ir.properties import I32

_BYTE_PAIRS = [(a, b) for a in ("fp8", "bf8") for b in ("fp8", "bf8")]


class MFMA(Intrinsic):
    """`C + A * B` on CDNA. After those three come the intrinsic's other arguments."""

    args: Sequence[Value] = operands(llvm.VALUE)
    out: Result = result(llvm.VALUE)
    syntax = "$args attr-dict `:` functional-type($args, $out)"


def _of_bytes(shapes: str) -> str:
    return " ".join([f"{shape}.{a}.{b}" for shape in shapes.split() for a, b in _BYTE_PAIRS])


_MFMA = {
    "mfma.f32": f"""32x32x1f32 16x16x1f32 4x4x1f32 32x32x2f32 16x16x4f32 16x16x8.xf32 32x32x4.xf32
        32x32x4f16 16x16x4f16 4x4x4f16 32x32x8f16 16x16x16f16 16x16x32.f16 32x32x16.f16
        32x32x2bf16 16x16x2bf16 4x4x2bf16 32x32x4bf16 16x16x8bf16 16x16x32.bf16 32x32x16.bf16
        32x32x4bf16.1k 16x16x4bf16.1k 4x4x4bf16.1k 32x32x8bf16.1k 16x16x16bf16.1k {_of_bytes("16x16x32 32x32x16")}""",
    "mfma.f64": "16x16x4f64 4x4x4f64",
    "mfma.i32": "32x32x4i8 16x16x4i8 4x4x4i8 32x32x8i8 16x16x16i8 16x16x32.i8 32x32x16.i8 16x16x64.i8 32x32x32.i8",
    "smfmac.f32": f"""16x16x32.f16 32x32x16.f16 16x16x64.f16 32x32x32.f16
        16x16x32.bf16 32x32x16.bf16 16x16x64.bf16 32x32x32.bf16 {_of_bytes("16x16x64 32x32x32 16x16x128 32x32x64")}""",
    "smfmac.i32": "16x16x64.i8 32x32x32.i8 16x16x128.i8 32x32x64.i8",
}


class WMMA(Intrinsic):
    """`c + a * b` on RDNA."""

    syntax = "operands attr-dict `:` functional-type(operands, $out)"


_INTS = scalar_or_vector_of(INTEGER)
_F16, _BF16, _F32 = map(scalar_or_vector_of, (f16, bf16, f32))
_KINDS = {"modC": I16} | dict.fromkeys(("signA", "signB", "opsel", "clamp", "reuseA", "reuseB"), llvm.I1)

# The arguments of each generation of intrinsics. Those that are no operands are properties, and 0 unless given.
_SELECTING = "a b c opsel"
_SIGNED = "signA a signB b c clamp"
_NEGATING = "signA a signB b modC c reuseA reuseB"
_MODIFYING = "a b modC c reuseA reuseB"
_SCALES = "modC c scaleAType fmtScaleA scaleA scaleBType fmtScaleB scaleB reuseA reuseB"
_SCALED, _MIXED_SCALED = f"a b {_SCALES}", f"fmtA a fmtB b {_SCALES}"


def _wmma(
    names: str,
    arguments: str,
    factors: Constraint,
    sums: Constraint,
    *,
    addend: Constraint | None = None,
    scale: Type = i32,
    overloads: tuple[int, ...] = (0,),
) -> list[type[Op]]:
    """`overloads` are the operands whose types follow the result's in the name of the intrinsic."""
    types: dict[str, Constraint | Type] = {"a": factors, "b": factors, "c": addend or sums}
    types |= {"scaleA": scale, "scaleB": scale}
    fields = {
        name: operand(types[name]) if name in types else prop(_KINDS.get(name, I32), default=0)
        for name in arguments.split()
    }
    full_names = [f"wmma.{name}" for name in names.split()]
    return family(WMMA, full_names, **fields, out=result(sums), overloads=("out", *overloads))


def _wmma_of_bytes(sums: str, *depths: int) -> str:
    return " ".join([f"{sums}.16x16x{depth}.{a}_{b}" for depth in depths for a, b in _BYTE_PAIRS])


DECLARED = [
    *family(MFMA, [f"{prefix}.{name}" for prefix, names in _MFMA.items() for name in names.split()]),
    *family(MFMA, "mfma.scale.f32.16x16x128.f8f6f4 mfma.scale.f32.32x32x64.f8f6f4", overloads=(0, 1)),
    *_wmma("f32.16x16x16.f16", "a b c", _F16, _F32),
    *_wmma(f"f32.16x16x16.bf16 {_wmma_of_bytes('f32', 16)}", "a b c", _INTS, _F32),
    *_wmma("f16.16x16x16.f16", _SELECTING, _F16, _F16),
    *_wmma("bf16.16x16x16.bf16", _SELECTING, _INTS, _INTS),
    *_wmma("i32.16x16x16.iu8 i32.16x16x16.iu4 i32.16x16x32.iu4", _SIGNED, _INTS, _INTS),
    *_wmma("i32.16x16x64.iu8", "signA a signB b c reuseA reuseB clamp", _INTS, _INTS),
    *_wmma("f32.16x16x4.f32", _NEGATING, _F32, _F32),
    *_wmma("f32.16x16x32.f16", _NEGATING, _F16, _F32),
    *_wmma("f32.16x16x32.bf16", _NEGATING, _BF16, _F32),
    *_wmma("f16.16x16x32.f16", _NEGATING, _F16, _F16),
    *_wmma("bf16.16x16x32.bf16", _NEGATING, _BF16, _BF16),
    *_wmma("bf16f32.16x16x32.bf16", _NEGATING, _BF16, _BF16, addend=_F32, overloads=(0, 2)),
    *_wmma(_wmma_of_bytes("f32", 64, 128), _MODIFYING, _INTS, _F32),
    *_wmma(_wmma_of_bytes("f16", 64, 128), _MODIFYING, _INTS, _F16),
    *_wmma("scale.f32.16x16x128.f8f6f4", _MIXED_SCALED, _INTS, _F32, overloads=(0, 1)),
    *_wmma("scale16.f32.16x16x128.f8f6f4", _MIXED_SCALED, _INTS, _F32, scale=i64, overloads=(0, 1)),
    *_wmma("scale.f32.32x16x128.f4", _SCALED, _INTS, _F32, overloads=(0, 1)),
    *_wmma("scale16.f32.32x16x128.f4", _SCALED, _INTS, _F32, scale=i64, overloads=(0, 1)),
]
