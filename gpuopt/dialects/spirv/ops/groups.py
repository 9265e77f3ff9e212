"""SPIR-V's barriers, and the instructions in which a workgroup or subgroup works together."""

from __future__ import annotations

from collections.abc import Callable, Collection
from typing import ClassVar

from gpuopt.dialects.spirv.attributes.enums import GROUP_OPERATION, MEMORY_SEMANTICS, SCOPE
from gpuopt.dialects.spirv.attributes.records import given_target
from gpuopt.dialects.spirv.ops.atomics import check_semantics
from gpuopt.dialects.spirv.ops.composites import Constant
from gpuopt.dialects.spirv.ops.instructions import Instruction, instructions
from gpuopt.dialects.spirv.types import ANY_TYPE, BOOL, BOOLS, FLOATS, INTEGER, INTEGERS, SCALAR, UNSIGNED, VECTOR
from gpuopt.ir import PURE, IntegerType, Op, Result, Type, Value, VectorType, operand, optional_operand, prop, result
from gpuopt.ir.constraints import Constraint
from gpuopt.semantics.integers import is_power_of_two


class MemoryBarrier(Instruction, name="spirv.MemoryBarrier"):
    """Orders accesses to memory, and waits for nobody."""

    memory_scope: str = prop(SCOPE)
    memory_semantics: Collection[str] = prop(MEMORY_SEMANTICS)
    syntax = "$memory_scope `,` $memory_semantics attr-dict"
    opcode = 225

    def verify(self) -> None:
        check_semantics(self, self.memory_semantics)


class ControlBarrier(Instruction, name="spirv.ControlBarrier"):
    """Waits for all invocations of a scope, and may order memory too."""

    execution_scope: str = prop(SCOPE)
    memory_scope: str = prop(SCOPE)
    memory_semantics: Collection[str] = prop(MEMORY_SEMANTICS)
    syntax = "$execution_scope `,` $memory_scope `,` $memory_semantics attr-dict"
    opcode = 224

    def verify(self) -> None:
        check_semantics(self, self.memory_semantics)


class _SplitBarrier(Instruction):
    """One half of a barrier: arriving at it, or waiting for the others to."""

    execution_scope: str = prop(SCOPE)
    memory_scope: str = prop(SCOPE)
    memory_semantics: Collection[str] = prop(MEMORY_SEMANTICS)
    syntax = "$execution_scope $memory_scope $memory_semantics attr-dict"
    needs = "SPV_INTEL_split_barrier SplitBarrierINTEL"


DECLARED = instructions(_SplitBarrier, "INTEL.ControlBarrier", "Arrive=6142 Wait")


class _Collective(Instruction):
    execution_scope: str = prop(SCOPE)
    is_for_subgroups: ClassVar[bool] = False

    def verify(self) -> None:
        if self.is_for_subgroups and self.execution_scope != "Subgroup":
            raise self.error("failed to verify that execution_scope must be Scope of value Subgroup")
        if self.execution_scope not in ("Workgroup", "Subgroup"):
            raise self.error("execution scope must be 'Workgroup' or 'Subgroup'")


class _UniformReduction(_Collective, traits=PURE):
    """Reduces or scans an integer over a group, all of which must reach it."""

    group_operation: str = prop(GROUP_OPERATION)
    x: Value = operand(INTEGERS)
    out: Result = result(like="x")
    syntax = "$execution_scope $group_operation operands attr-dict `:` type($x)"
    needs = "Groups"


class _UniformFloatReduction(_UniformReduction):
    """Reduces or scans a float over a group, all of which must reach it."""

    x: Value = operand(FLOATS)


DECLARED += instructions(_UniformReduction, "Group", "IAdd=264 UMin=267 SMin UMax=270 SMax")
DECLARED += instructions(_UniformFloatReduction, "Group", "FAdd=265 FMin FMax=269")
DECLARED += instructions(_UniformReduction, "KHR.Group", "IMul=6401", needs="GroupUniformArithmeticKHR")
DECLARED += instructions(_UniformFloatReduction, "KHR.Group", "FMul=6402", needs="GroupUniformArithmeticKHR")


def _check_cluster_size(op: Op, size: Value | None) -> None:
    if size is not None:
        if not isinstance(size.op, Constant):
            raise op.error("cluster size operand must come from a constant op")
        if not is_power_of_two(size.const):
            raise op.error("cluster size operand must be a power of two")


class _Reduction(_Collective):
    """Reduces or scans an integer over the active invocations of a group."""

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
    """Reduces or scans a float over the active invocations of a group."""

    value: Value = operand(FLOATS)
    out: Result = result(FLOATS)


class _LogicalReduction(_Reduction):
    """Reduces or scans a boolean over the active invocations of a group."""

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
    """The value of one invocation of the group, which all must reach."""

    value: Value = operand(ANY_TYPE)
    lane: Value = operand(INTEGERS)
    opcode, needs = 263, "Groups"

    def verify(self) -> None:
        super().verify()
        if isinstance(type := self.lane.type, VectorType) and type.size > 3:
            raise self.error(
                f"localid is a vector and can be with only  2 or 3 components, actual number is {type.size}"
            )


class NonUniformBroadcast(_FromLane, name="spirv.GroupNonUniformBroadcast"):
    """The value of one invocation. Before SPIR-V 1.5, only a constant can say which."""

    opcode, needs = 337, "v1.3 GroupNonUniformBallot"

    def verify_context(self) -> None:
        target = given_target(self)
        is_constant = self.lane.op is not None and self.lane.op.name in ("spirv.Constant", "spirv.mlir.referenceof")
        if not is_constant and (target is None or target.triple.version < "v1.5"):
            raise self.error("id must be the result of a constant op")


class _Shuffle(_FromLane):
    """The value of the invocation that `lane` names, or that is at that distance or differs in those bits."""

    def verify(self) -> None:
        super().verify()
        if not UNSIGNED.holds(self.lane.type):
            raise self.error("second operand must be a singless/unsigned integer")  # as mlir-opt spells it


DECLARED += instructions(_Shuffle, "GroupNonUniform", "Shuffle=345 ShuffleXor", needs="v1.3 GroupNonUniformShuffle")
DECLARED += instructions(
    _Shuffle, "GroupNonUniform", "ShuffleUp=347 ShuffleDown", needs="v1.3 GroupNonUniformShuffleRelative"
)


class QuadSwap(_FromLane, name="spirv.GroupNonUniformQuadSwap"):
    """The value of the neighbour in a square of four: beside (0), above or below (1), or across (2)."""

    lane: Value = operand(UNSIGNED)
    syntax = "$execution_scope $value $lane attr-dict `:` type($value) `,` type($lane)"
    opcode, needs = 366, "v1.3 GroupNonUniformQuad"
    is_for_subgroups = True


class Rotate(_FromLane, name="spirv.GroupNonUniformRotateKHR"):
    """The value of the invocation `lane` further on, counting round the subgroup or the cluster."""

    lane: Value = operand(UNSIGNED)
    cluster_size: Value | None = optional_operand(UNSIGNED)
    syntax = """$execution_scope $value `,` $lane (`,` `cluster_size` `(` $cluster_size^ `)`)? attr-dict
        `:` type($value) `,` type($lane) (`,` type($cluster_size)^)? `->` type($out)"""
    opcode, needs = 4431, "v1.3 GroupNonUniformRotateKHR"

    def verify_context(self) -> None:
        _check_cluster_size(self, self.cluster_size)


class Elect(_Collective, name="spirv.GroupNonUniformElect"):
    """True in the active invocation with the lowest id."""

    out: Result = result(BOOL)
    syntax = "$execution_scope attr-dict `:` type($out)"
    opcode, needs = 333, "v1.3 GroupNonUniform"


class _Vote(_Collective):
    predicate: Value = operand(BOOL)
    out: Result = result(BOOL)
    syntax = "$execution_scope $predicate attr-dict `:` type($out)"


def _four_of(words: str, holds: Callable[[Type], object]) -> Constraint:
    return Constraint(
        f"vector of {words} values of length 4",
        lambda t: isinstance(t, VectorType) and t.shape == (4,) and holds(t.element),
    )


def _is_word(type: Type) -> bool:
    return isinstance(type, IntegerType) and type.width == 32


_LANE_MASK = _four_of(UNSIGNED.words, UNSIGNED.holds)


class Ballot(_Vote, name="spirv.GroupNonUniformBallot"):
    """The predicate of each invocation, as a bit of a mask."""

    out: Result = result(_LANE_MASK)
    opcode, needs = 339, "v1.3 GroupNonUniformBallot"


class _AllOrAny(_Vote):
    """Whether the predicate holds in all of a subgroup's active invocations, or in any."""

    is_for_subgroups = True


DECLARED += instructions(_AllOrAny, "GroupNonUniform", "All=334 Any", needs="v1.3 GroupNonUniformVote")


class AllEqual(_Collective, name="spirv.GroupNonUniformAllEqual"):
    """Whether all active invocations have the same value."""

    value: Value = operand(SCALAR | VECTOR)
    out: Result = result(BOOL)
    syntax = "$execution_scope $value attr-dict `:` type($value) `,` type($out)"
    opcode, needs = 336, "v1.3 GroupNonUniformVote"
    is_for_subgroups = True


class _FindLane(_Collective):
    """The lowest or the highest bit that is set in a ballot."""

    value: Value = operand(_LANE_MASK)
    out: Result = result(UNSIGNED)
    syntax, needs = AllEqual.syntax, Ballot.needs


DECLARED += instructions(_FindLane, "GroupNonUniformBallotFind", "LSB=343 MSB")


class CountLanes(_Collective, name="spirv.GroupNonUniformBallotBitCount"):
    """How many bits of a ballot are set, in all or up to this invocation."""

    group_operation: str = prop(GROUP_OPERATION)
    value: Value = operand(_four_of("32-bit signless/unsigned integer", lambda t: _is_word(t) and UNSIGNED.holds(t)))
    out: Result = result(UNSIGNED)
    syntax = "$execution_scope $group_operation $value attr-dict `:` type($value) `->` type($out)"
    opcode, needs = 342, Ballot.needs
    is_for_subgroups = True


class SubgroupBallot(Instruction, name="spirv.KHR.SubgroupBallot"):
    """The predicate of each invocation of the subgroup, as a bit of a mask."""

    predicate: Value = operand(BOOL)
    out: Result = result(_four_of("32-bit integer", _is_word))
    syntax = "$predicate attr-dict `:` type($out)"
    opcode, needs = 4421, "SPV_KHR_shader_ballot SubgroupBallotKHR"


class AssumeTrue(Instruction, name="spirv.KHR.AssumeTrue"):
    """Promises the compiler that a condition holds."""

    condition: Value = operand(BOOL)
    syntax = "$condition attr-dict"
    opcode, needs = 5630, "SPV_KHR_expect_assume ExpectAssumeKHR"
