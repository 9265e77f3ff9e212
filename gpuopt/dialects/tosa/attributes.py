"""The attributes of the tosa dialect."""

from __future__ import annotations

from gpuopt.ir import DenseAttr, DialectAttr, Enum, index, parameter
from gpuopt.ir.declare.parameters import INTEGER, list_of
from gpuopt.ir.properties import I64_ARRAY, PropKind

NAN_MODE = Enum({"PROPAGATE": 1, "IGNORE": 2}, name="tosa.nan_mode", words="Supported NaN propagation strategies")
RESIZE_MODE = Enum(
    {"NEAREST_NEIGHBOR": 1, "BILINEAR": 2}, name="tosa.resize_mode", words="Supported resize/upsampling strategies"
)
ROUNDING_MODE = Enum(
    {"SINGLE_ROUND": 1, "INEXACT_ROUND": 2, "DOUBLE_ROUND": 3},
    name="tosa.rounding_mode",
    words="Supported rounding modes",
)
BLOCK_SIZE = Enum({"BLOCK_SIZE_32": 32}, name="tosa.block_size", words="Block size for the block_scaled formats")
PROFILE = Enum("none pro_int pro_fp", name="tosa.prof")
EXTENSION = Enum(
    "none int16 int4 bf16 fp8e4m3 fp8e5m2 fft variable controlflow doubleround inexactround dynamic mxfp int64 shape",
    name="tosa.ext",
)
LEVEL = Enum("none 8k", name="tosa.level")
VERSION = Enum("1.0 1.1.draft", name="tosa.specification_version")
INDEX_ELEMENTS = PropKind(DenseAttr, "index elements attribute", lambda attr: attr.type.element is index)


def integers(count: int) -> PropKind:
    return I64_ARRAY.where(f"with exactly {count} elements", lambda values: len(values) == count)


class TargetEnvironment(DialectAttr, name="tosa.target_env"):
    """What an implementation of TOSA supports."""

    specification_version: str = parameter(VERSION)
    level: str = parameter(LEVEL)
    profiles: tuple[str, ...] = parameter(list_of(PROFILE, "[]"))
    extensions: tuple[str, ...] = parameter(list_of(EXTENSION, "[]"))
    syntax = "`<` struct($specification_version, $level, $profiles, $extensions) `>`"


class ConvolutionZeroPoints(DialectAttr, name="tosa.conv_quant"):
    input_zp: int = parameter(INTEGER)
    weight_zp: int = parameter(INTEGER)
    syntax = "`<` struct($input_zp, $weight_zp) `>`"


class MatmulZeroPoints(DialectAttr, name="tosa.matmul_quant"):
    a_zp: int = parameter(INTEGER)
    b_zp: int = parameter(INTEGER)
    syntax = "`<` struct($a_zp, $b_zp) `>`"


class PadZeroPoint(DialectAttr, name="tosa.pad_quant"):
    input_zp: int = parameter(INTEGER)
    syntax = "`<` struct($input_zp) `>`"


class UnaryZeroPoints(DialectAttr, name="tosa.unary_quant"):
    input_zp: int = parameter(INTEGER)
    output_zp: int = parameter(INTEGER)
    syntax = "`<` struct($input_zp, $output_zp) `>`"
