"""The hints on a loop that Flang's `!dir$` directives become: `#llvm.loop_annotation<unroll = <count = 4>>`."""

from __future__ import annotations

from gpuopt.ir import Attribute, AttributeParser, DialectAttr, parameter
from gpuopt.ir.declare.parameters import ATTRIBUTE, ParameterKind, list_of
from gpuopt.ir.registry import find_reader


def _nested(mnemonic: str) -> ParameterKind:
    """An attribute that may be written without its name. It is found by that, since annotations hold each other."""

    def read(p: AttributeParser) -> Attribute:
        reader = find_reader("#", f"llvm.{mnemonic}") if p.token == "<" else None
        return p.nested(reader) if reader else p.attribute()

    return ParameterKind(read, ATTRIBUTE.spell)


_FOLLOWUP = _nested("loop_annotation")


class LoopMetadata(DialectAttr):
    """Its syntax is a `struct` of all its parameters, and it is printed under an alias."""

    def __init_subclass__(cls, name: str) -> None:
        super().__init_subclass__(name)
        cls.syntax = f"`<` struct({', '.join(['$' + field for field in cls._fields])}) `>`"

    @property
    def alias(self) -> str:
        return self.mnemonic.partition(".")[2]


class AccessGroupAttr(LoopMetadata, name="llvm.access_group"):
    id: Attribute = parameter(ATTRIBUTE)


class LoopAnnotationAttr(LoopMetadata, name="llvm.loop_annotation"):
    disable_nonforced: Attribute | None = parameter(ATTRIBUTE, default=None, key="disableNonforced")
    vectorize: Attribute | None = parameter(_nested("loop_vectorize"), default=None)
    interleave: Attribute | None = parameter(_nested("loop_interleave"), default=None)
    unroll: Attribute | None = parameter(_nested("loop_unroll"), default=None)
    unroll_and_jam: Attribute | None = parameter(_nested("loop_unroll_and_jam"), default=None, key="unrollAndJam")
    licm: Attribute | None = parameter(_nested("loop_licm"), default=None)
    distribute: Attribute | None = parameter(_nested("loop_distribute"), default=None)
    pipeline: Attribute | None = parameter(_nested("loop_pipeline"), default=None)
    peeled: Attribute | None = parameter(_nested("loop_peeled"), default=None)
    unswitch: Attribute | None = parameter(_nested("loop_unswitch"), default=None)
    must_progress: Attribute | None = parameter(ATTRIBUTE, default=None, key="mustProgress")
    is_vectorized: Attribute | None = parameter(ATTRIBUTE, default=None, key="isVectorized")
    start_loc: Attribute | None = parameter(ATTRIBUTE, default=None, key="startLoc")
    end_loc: Attribute | None = parameter(ATTRIBUTE, default=None, key="endLoc")
    parallel_accesses: tuple[Attribute, ...] = parameter(
        list_of(_nested("access_group")), default=(), key="parallelAccesses"
    )


class LoopVectorizeAttr(LoopMetadata, name="llvm.loop_vectorize"):
    disable: Attribute | None = parameter(ATTRIBUTE, default=None)
    predicate_enable: Attribute | None = parameter(ATTRIBUTE, default=None, key="predicateEnable")
    scalable_enable: Attribute | None = parameter(ATTRIBUTE, default=None, key="scalableEnable")
    width: Attribute | None = parameter(ATTRIBUTE, default=None)
    followup_vectorized: Attribute | None = parameter(_FOLLOWUP, default=None, key="followupVectorized")
    followup_epilogue: Attribute | None = parameter(_FOLLOWUP, default=None, key="followupEpilogue")
    followup_all: Attribute | None = parameter(_FOLLOWUP, default=None, key="followupAll")


class LoopInterleaveAttr(LoopMetadata, name="llvm.loop_interleave"):
    count: Attribute = parameter(ATTRIBUTE)


class LoopUnrollAttr(LoopMetadata, name="llvm.loop_unroll"):
    disable: Attribute | None = parameter(ATTRIBUTE, default=None)
    count: Attribute | None = parameter(ATTRIBUTE, default=None)
    runtime_disable: Attribute | None = parameter(ATTRIBUTE, default=None, key="runtimeDisable")
    full: Attribute | None = parameter(ATTRIBUTE, default=None)
    followup_unrolled: Attribute | None = parameter(_FOLLOWUP, default=None, key="followupUnrolled")
    followup_remainder: Attribute | None = parameter(_FOLLOWUP, default=None, key="followupRemainder")
    followup_all: Attribute | None = parameter(_FOLLOWUP, default=None, key="followupAll")


class LoopUnrollAndJamAttr(LoopMetadata, name="llvm.loop_unroll_and_jam"):
    disable: Attribute | None = parameter(ATTRIBUTE, default=None)
    count: Attribute | None = parameter(ATTRIBUTE, default=None)
    followup_outer: Attribute | None = parameter(_FOLLOWUP, default=None, key="followupOuter")
    followup_inner: Attribute | None = parameter(_FOLLOWUP, default=None, key="followupInner")
    followup_remainder_outer: Attribute | None = parameter(_FOLLOWUP, default=None, key="followupRemainderOuter")
    followup_remainder_inner: Attribute | None = parameter(_FOLLOWUP, default=None, key="followupRemainderInner")
    followup_all: Attribute | None = parameter(_FOLLOWUP, default=None, key="followupAll")


class LoopLICMAttr(LoopMetadata, name="llvm.loop_licm"):
    disable: Attribute | None = parameter(ATTRIBUTE, default=None)
    versioning_disable: Attribute | None = parameter(ATTRIBUTE, default=None, key="versioningDisable")


class LoopDistributeAttr(LoopMetadata, name="llvm.loop_distribute"):
    disable: Attribute | None = parameter(ATTRIBUTE, default=None)
    followup_coincident: Attribute | None = parameter(_FOLLOWUP, default=None, key="followupCoincident")
    followup_sequential: Attribute | None = parameter(_FOLLOWUP, default=None, key="followupSequential")
    followup_fallback: Attribute | None = parameter(_FOLLOWUP, default=None, key="followupFallback")
    followup_all: Attribute | None = parameter(_FOLLOWUP, default=None, key="followupAll")


class LoopPipelineAttr(LoopMetadata, name="llvm.loop_pipeline"):
    disable: Attribute | None = parameter(ATTRIBUTE, default=None)
    initiation_interval: Attribute | None = parameter(ATTRIBUTE, default=None, key="initiationinterval")


class LoopPeeledAttr(LoopMetadata, name="llvm.loop_peeled"):
    count: Attribute | None = parameter(ATTRIBUTE, default=None)


class LoopUnswitchAttr(LoopMetadata, name="llvm.loop_unswitch"):
    partial_disable: Attribute | None = parameter(ATTRIBUTE, default=None, key="partialDisable")
