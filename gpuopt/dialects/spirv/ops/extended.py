"""The extended instruction sets of GLSL (`spirv.GL.*`) and OpenCL (`spirv.CL.*`)."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects.spirv.ops.instructions import Instruction, instructions
from gpuopt.dialects.spirv.types import (
    ANY_TYPE,
    FLOAT,
    FLOATS,
    INTEGER,
    INTEGERS,
    POINTER,
    STRUCT,
    StructType,
    member_count,
    scalar_or_vector,
)
from gpuopt.ir import (
    PURE,
    SAME_TYPE,
    IntegerType,
    Result,
    Value,
    VectorType,
    element_of,
    f16,
    f32,
    i32,
    operand,
    operands,
    prop,
    result,
)
from gpuopt.ir.constraints import Constraint, exactly
from gpuopt.ir.properties import STRING

_GLSL, _OPENCL = "GLSL.std.450", "OpenCL.std"
_NARROW_FLOATS = scalar_or_vector(Constraint("16/32-bit float", lambda type: type in (f16, f32)))


def _family(prefix: str, arity: int, constraint: Constraint, opcodes: str) -> list[type[Instruction]]:
    """Declare functions whose operands and result all have one type."""

    class One(Instruction, traits=PURE | SAME_TYPE):
        """The function of that name in GLSL or OpenCL, whose result has the type of its operand."""

        x: Value = operand(constraint)
        out: Result = result(like="x")
        syntax = "$x `:` type($x) attr-dict" if arity == 1 else "operands attr-dict `:` type($out)"
        extended_set, needs = (_GLSL, "Shader") if prefix == "GL." else (_OPENCL, "Kernel")

    class Two(One):
        """The function of that name in GLSL or OpenCL, whose two operands and result have one type."""

        y: Value = operand(like="x")

    class Three(Two):
        """The function of that name in GLSL or OpenCL, whose three operands and result have one type."""

        z: Value = operand(like="x")

    return instructions((One, Two, Three)[arity - 1], prefix, opcodes)


DECLARED = _family(
    "GL.", 1, FLOATS, "Round=1 RoundEven FAbs=4 FSign=6 Floor=8 Ceil Fract Sqrt=31 InverseSqrt Normalize=69"
)
DECLARED += _family(
    "GL.", 1, _NARROW_FLOATS, "Sin=13 Cos Tan Asin Acos Atan Sinh Cosh Tanh Asinh Acosh Atanh Exp=27 Log Exp2 Log2"
)
DECLARED += _family("GL.", 1, INTEGERS, "SAbs=5 SSign=7 FindILsb=73")
DECLARED += _family("GL.", 1, scalar_or_vector(exactly(i32, "Int32")), "FindSMsb=74 FindUMsb")
DECLARED += _family("GL.", 2, _NARROW_FLOATS, "Pow=26")
DECLARED += _family("GL.", 2, FLOATS, "FMin=37 FMax=40 Cross=68 Reflect=71")
DECLARED += _family("GL.", 2, INTEGERS, "UMin=38 SMin UMax=41 SMax")
DECLARED += _family("GL.", 3, FLOATS, "FClamp=43 Fma=50")
DECLARED += _family("GL.", 3, INTEGERS, "UClamp=44 SClamp")

DECLARED += _family(
    "CL.", 1, FLOATS, "acos acosh asin=3 asinh atan=6 atanh=8 ceil=12 cos=14 cosh erf=18 exp fabs=23 floor=25"
)
DECLARED += _family("CL.", 1, FLOATS, "log=37 rint=53 round=55 rsqrt sin sinh=59 sqrt=61 tan tanh")
DECLARED += _family("CL.", 1, INTEGERS, "s_abs=141")
DECLARED += _family("CL.", 2, FLOATS, "atan2=7 fmax=27 fmin pow=48")
DECLARED += _family("CL.", 2, INTEGERS, "s_max=156 u_max s_min u_min")
DECLARED += _family("CL.", 3, FLOATS, "fma=26 mix=99")


class _GL(Instruction, traits=PURE):
    x: Value = operand(FLOATS)
    extended_set, needs = _GLSL, "Shader"


class GLLength(_GL, name="spirv.GL.Length"):
    """The square root of the sum of the squares of the elements."""

    out: Result = result(FLOAT, like="x", via=element_of, says="result type must match operand element type")
    syntax = "$x attr-dict `:` type($x) `->` type($out)"
    opcode = 66


class GLDistance(_GL, name="spirv.GL.Distance"):
    """The length of `x - y`."""

    y: Value = operand(like="x")
    out: Result = result(FLOAT, like="x", via=element_of, says="result type must match operand element type")
    syntax = "operands attr-dict `:` type($x) `,` type($y) `->` type($out)"
    opcode = 67


class GLMix(_GL, name="spirv.GL.FMix"):
    """`x * (1 - a) + y * a`."""

    y: Value = operand(like="x")
    a: Value = operand(like="x")
    out: Result = result(like="x")
    syntax = "attr-dict $x `:` type($x) `,` $y `:` type($y) `,` $a `:` type($a) `->` type($out)"
    opcode = 46


class GLLdexp(_GL, name="spirv.GL.Ldexp"):
    """`x` times two to the power of `exponent`."""

    exponent: Value = operand(INTEGERS)
    out: Result = result(like="x")
    syntax = "attr-dict $x `:` type($x) `,` $exponent `:` type($exponent) `->` type($out)"
    opcode = 53

    def verify(self) -> None:
        lengths = member_count(self.x.type), member_count(self.exponent.type)
        if lengths[0] != lengths[1]:
            must = "both be scalars or vectors" if None in lengths else "have the same number of elements"
            raise self.error(f"operands must {must}")


class GLFrexp(_GL, name="spirv.GL.FrexpStruct"):
    """Splits a float into a struct of its significand and its exponent."""

    out: Result = result(STRUCT)
    syntax = "attr-dict $x `:` type($x) `->` type($out)"
    opcode = 52

    def verify(self) -> None:
        type = self.out.type
        if not isinstance(type, StructType) or len(type.members) != 2:
            raise self.plain_error("result type must be a struct type with two memebers")  # as mlir-opt spells it
        significand, exponent = type.members
        member = "of the resulting struct type must"
        if significand is not self.x.type:
            raise self.plain_error(f"member zero {member} be the same type as the operand")
        if not isinstance(element := element_of(exponent), IntegerType) or element.width != 32:
            raise self.plain_error(f"member one {member} be a scalar or vector of 32 bit integer type")
        if member_count(exponent) != member_count(significand):
            raise self.plain_error(f"member one {member} have the same number of components as the operand type")


def _converter(name: str, source: Constraint, target: Constraint) -> list[type[Instruction]]:
    class Converter(_GL):
        """Packs a vector of floats into 32 bits, or unpacks it."""

        x: Value = operand(source)
        out: Result = result(target)
        syntax = "attr-dict $x `:` type($x) `->` type($out)"

    return instructions(Converter, "GL.", name)


_WORD = exactly(i32, "Int32")
_PAIR, _QUAD = [exactly(VectorType((n,), f32), f"vector of Float32 values of length {n}") for n in (2, 4)]
DECLARED += _converter("PackSnorm4x8=54", _QUAD, _WORD)
DECLARED += _converter("PackHalf2x16=58", _PAIR, _WORD)
DECLARED += _converter("UnpackHalf2x16=62", _WORD, _PAIR)
DECLARED += _converter("UnpackSnorm4x8=63", _WORD, _QUAD)


class DebugPrintf(Instruction, name="spirv.DebugPrintf"):
    """Vulkan's `printf`. mlir-opt does not have this op."""

    format: str = prop(STRING)
    args: Sequence[Value] = operands(ANY_TYPE)
    syntax = "$format ($args^ `:` type($args))? attr-dict"
    opcode, extended_set, needs = 1, "NonSemantic.DebugPrintf", "SPV_KHR_non_semantic_info"


class CLPrintf(Instruction, name="spirv.CL.printf"):
    """OpenCL's `printf`."""

    format: Value = operand(POINTER)
    args: Sequence[Value] = operands(ANY_TYPE)
    out: Result = result(INTEGER)
    syntax = "$format ($args^)? attr-dict `:` type($format) (`,` type($args)^)? `->` type($out)"
    opcode, extended_set, needs = 184, _OPENCL, "Kernel"
