"""SPIR-V's barriers, and the instructions in which a workgroup or subgroup works together."""

from __future__ import annotations

from collections.abc import Collection

from gpuopt.dialects.spirv.attributes.enums import GROUP_OPERATION, MEMORY_SEMANTICS, SCOPE
from gpuopt.dialects.spirv.ops.base import Instruction, instructions
from gpuopt.dialects.spirv.ops.composites import Constant
from gpuopt.dialects.spirv.ops.memory import check_semantics
from gpuopt.dialects.spirv.types import ANY_TYPE, BOOL, BOOLS, FLOATS, INTEGER, INTEGERS, SCALAR, VECTOR
from gpuopt.ir import PURE, IntegerType, Op, Result, Value, VectorType, operand, optional_operand, prop, result
from gpuopt.ir.constraints import Constraint


class MemoryBarrier(Instruction, name="spirv.MemoryBarrier"):
    memory_scope: str = prop(SCOPE)
    memory_semantics: Collection[str] = prop(MEMORY_SEMANTICS)
    syntax = "$memory_scope `,` $memory_semantics attr-dict"
    opcode = 225

    def verify(self) -> None:
        check_semantics(self, self.memory_semantics)


class ControlBarrier(Instruction, name="spirv.ControlBarrier"):
    execution_scope: str = prop(SCOPE)
    memory_scope: str = prop(SCOPE)
    memory_semantics: Collection[str] = prop(MEMORY_SEMANTICS)
    syntax = "$execution_scope `,` $memory_scope `,` $memory_semantics attr-dict"
    opcode = 224

    def verify(self) -> None:
        check_semantics(self, self.memory_semantics)


class _SplitBarrier(Instruction):
    execution_scope: str = prop(SCOPE)
    memory_scope: str = prop(SCOPE)
    memory_semantics: Collection[str] = prop(MEMORY_SEMANTICS)
    syntax = "$execution_scope $memory_scope $memory_semantics attr-dict"
    needs = "SPV_INTEL_split_barrier SplitBarrierINTEL"


DECLARED = instructions(_SplitBarrier, "INTEL.ControlBarrier", "Arrive=6142 Wait")


class _Collective(Instruction):
    execution_scope: str = prop(SCOPE)

    def verify(self) -> None:
        if self.execution_scope not in ("Workgroup", "Subgroup"):
            raise self.error("execution scope must be 'Workgroup' or 'Subgroup'")


class _UniformReduction(_Collective, traits=PURE):
    group_operation: str = prop(GROUP_OPERATION)
    x: Value = operand(INTEGERS)
    out: Result = result(like="x")
    syntax = "$execution_scope $group_operation operands attr-dict `:` type($x)"
    needs = "Groups"


class _UniformFloatReduction(_UniformReduction):
    x: Value = operand(FLOATS)


DECLARED += instructions(_UniformReduction, "Group", "IAdd=264 UMin=267 SMin UMax=270 SMax")
DECLARED += instructions(_UniformFloatReduction, "Group", "FAdd=265 FMin FMax=269")
DECLARED += instructions(_UniformReduction, "KHR.Group", "IMul=6401", needs="GroupUniformArithmeticKHR")
DECLARED += instructions(_UniformFloatReduction, "KHR.Group", "FMul=6402", needs="GroupUniformArithmeticKHR")


def _check_cluster_size(op: Op, size: Value | None) -> None:
    if size is not None:
        if not isinstance(size.op, Constant):
            raise op.error("cluster size operand must come from a constant op")
        if size.const <= 0 or size.const & size.const - 1:
            raise op.error("cluster size operand must be a power of two")


class _Reduction(_Collective):
    group_operation: str = prop(GROUP_OPERATION)
    value: Value = operand(INTEGERS)
    out: Result = result(INTEGERS)
    cluster_size: Value | None = optional_operand(INTEGER)
    syntax = """$execution_scope $group_operation $value (`cluster_size` `(` $cluster_size^ `)`)? attr-dict
        `:` type($value) (`,` type($cluster_size)^)? `->` type($out)"""
    needs = "v1.3 GroupNonUniformArithmetic|GroupNonUniformClustered|GroupNonUniformPartitionedNV"

    def verify_context(self) -> None:
        if self.group_operation == "ClusteredReduce" and self.cluster_size is None:
            raise self.error("cluster size operand must be provided for 'ClusteredReduce' group operation")
        _check_cluster_size(self, self.cluster_size)


class _FloatReduction(_Reduction):
    value: Value = operand(FLOATS)
    out: Result = result(FLOATS)


class _LogicalReduction(_Reduction):
    value: Value = operand(BOOLS)
    out: Result = result(BOOLS)


DECLARED += instructions(_Reduction, "GroupNonUniform", "IAdd=349 IMul=351 SMin=353 UMin SMax=356 UMax")
DECLARED += instructions(_Reduction, "GroupNonUniformBitwise", "And=359 Or Xor")
DECLARED += instructions(_FloatReduction, "GroupNonUniform", "FAdd=350 FMul=352 FMin=355 FMax=358")
DECLARED += instructions(_LogicalReduction, "GroupNonUniformLogical", "And=362 Or Xor")


class _FromLane(_Collective, traits=PURE):
    """Yields the value of another invocation, which `lane` names or is the distance to."""

    value: Value = operand(SCALAR | VECTOR)
    lane: Value = operand(INTEGER)
    out: Result = result(like="value")
    syntax = "$execution_scope operands attr-dict `:` type($value) `,` type($lane)"


class GroupBroadcast(_FromLane, name="spirv.GroupBroadcast"):
    value: Value = operand(ANY_TYPE)
    lane: Value = operand(INTEGERS)
    opcode, needs = 263, "Groups"


DECLARED += instructions(_FromLane, "GroupNonUniform", "Broadcast=337", needs="v1.3 GroupNonUniformBallot")
DECLARED += instructions(_FromLane, "GroupNonUniform", "Shuffle=345 ShuffleXor", needs="v1.3 GroupNonUniformShuffle")
DECLARED += instructions(
    _FromLane, "GroupNonUniform", "ShuffleUp=347 ShuffleDown", needs="v1.3 GroupNonUniformShuffleRelative"
)


class QuadSwap(_FromLane, name="spirv.GroupNonUniformQuadSwap"):
    syntax = "$execution_scope $value $lane attr-dict `:` type($value) `,` type($lane)"
    opcode, needs = 366, "v1.3 GroupNonUniformQuad"


class Rotate(_FromLane, name="spirv.GroupNonUniformRotateKHR"):
    cluster_size: Value | None = optional_operand(INTEGER)
    syntax = """$execution_scope $value `,` $lane (`,` `cluster_size` `(` $cluster_size^ `)`)? attr-dict
        `:` type($value) `,` type($lane) (`,` type($cluster_size)^)? `->` type($out)"""
    opcode, needs = 4431, "v1.3 GroupNonUniformRotateKHR"

    def verify_context(self) -> None:
        _check_cluster_size(self, self.cluster_size)


class Elect(_Collective, name="spirv.GroupNonUniformElect"):
    out: Result = result(BOOL)
    syntax = "$execution_scope attr-dict `:` type($out)"
    opcode, needs = 333, "v1.3 GroupNonUniform"


class _Vote(_Collective):
    predicate: Value = operand(BOOL)
    out: Result = result(BOOL)
    syntax = "$execution_scope $predicate attr-dict `:` type($out)"


_LANE_MASK = Constraint(
    "vector of 8/16/32/64-bit signless/unsigned integer values of length 4",
    lambda t: (
        isinstance(t, VectorType) and t.shape == (4,) and isinstance(t.element, IntegerType) and t.element.sign != "s"
    ),
)


class Ballot(_Vote, name="spirv.GroupNonUniformBallot"):
    out: Result = result(_LANE_MASK)
    opcode, needs = 339, "v1.3 GroupNonUniformBallot"


DECLARED += instructions(_Vote, "GroupNonUniform", "All=334 Any", needs="v1.3 GroupNonUniformVote")


class AllEqual(_Collective, name="spirv.GroupNonUniformAllEqual"):
    value: Value = operand(SCALAR | VECTOR)
    out: Result = result(BOOL)
    syntax = "$execution_scope $value attr-dict `:` type($value) `,` type($out)"
    opcode, needs = 336, "v1.3 GroupNonUniformVote"


class _FindLane(_Collective):
    value: Value = operand(_LANE_MASK)
    out: Result = result(INTEGER)
    syntax, needs = AllEqual.syntax, Ballot.needs


DECLARED += instructions(_FindLane, "GroupNonUniformBallotFind", "LSB=343 MSB")


class CountLanes(_Collective, name="spirv.GroupNonUniformBallotBitCount"):
    group_operation: str = prop(GROUP_OPERATION)
    value: Value = operand(_LANE_MASK)
    out: Result = result(INTEGER)
    syntax = "$execution_scope $group_operation $value attr-dict `:` type($value) `->` type($out)"
    opcode, needs = 342, Ballot.needs


class SubgroupBallot(Instruction, name="spirv.KHR.SubgroupBallot"):
    predicate: Value = operand(BOOL)
    out: Result = result(_LANE_MASK)
    syntax = "$predicate attr-dict `:` type($out)"
    opcode, needs = 4421, "SPV_KHR_shader_ballot SubgroupBallotKHR"


class AssumeTrue(Instruction, name="spirv.KHR.AssumeTrue"):
    condition: Value = operand(BOOL)
    syntax = "$condition attr-dict"
    opcode, needs = 5630, "SPV_KHR_expect_assume ExpectAssumeKHR"
