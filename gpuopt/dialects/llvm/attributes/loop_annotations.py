"""The hints on a loop that Flang's `!dir$` directives become: `#llvm.loop_annotation<unroll = <count = 4>>`."""

from __future__ import annotations

from gpuopt.dialects.llvm.attributes.records import (
    BOOL_ATTR,
    INTEGER_ATTR,
    AliasedRecord,
    any_of,
    called,
    optional,
    required,
    several,
)
from gpuopt.ir import Attribute, IntegerAttr
from gpuopt.ir.locations import FusedLoc

_FOLLOWUP = called("loop_annotation")  # for the loops that a transformation leaves


class LoopAnnotationAttr(AliasedRecord, name="llvm.loop_annotation"):
    disable_nonforced: IntegerAttr | None = optional(BOOL_ATTR, key="disableNonforced")
    vectorize: Attribute | None = optional(called("loop_vectorize"))
    interleave: Attribute | None = optional(called("loop_interleave"))
    unroll: Attribute | None = optional(called("loop_unroll"))
    unroll_and_jam: Attribute | None = optional(called("loop_unroll_and_jam"), key="unrollAndJam")
    licm: Attribute | None = optional(called("loop_licm"))
    distribute: Attribute | None = optional(called("loop_distribute"))
    pipeline: Attribute | None = optional(called("loop_pipeline"))
    peeled: Attribute | None = optional(called("loop_peeled"))
    unswitch: Attribute | None = optional(called("loop_unswitch"))
    must_progress: IntegerAttr | None = optional(BOOL_ATTR, key="mustProgress")
    is_vectorized: IntegerAttr | None = optional(BOOL_ATTR, key="isVectorized")
    start_loc: FusedLoc | None = optional(any_of(FusedLoc), key="startLoc")
    end_loc: FusedLoc | None = optional(any_of(FusedLoc), key="endLoc")
    parallel_accesses: tuple[Attribute, ...] = optional(several(called("access_group")), (), key="parallelAccesses")


class LoopVectorizeAttr(AliasedRecord, name="llvm.loop_vectorize"):
    disable: IntegerAttr | None = optional(BOOL_ATTR)
    predicate_enable: IntegerAttr | None = optional(BOOL_ATTR, key="predicateEnable")
    scalable_enable: IntegerAttr | None = optional(BOOL_ATTR, key="scalableEnable")
    width: IntegerAttr | None = optional(INTEGER_ATTR)
    followup_vectorized: Attribute | None = optional(_FOLLOWUP, key="followupVectorized")
    followup_epilogue: Attribute | None = optional(_FOLLOWUP, key="followupEpilogue")
    followup_all: Attribute | None = optional(_FOLLOWUP, key="followupAll")


class LoopInterleaveAttr(AliasedRecord, name="llvm.loop_interleave"):
    count: IntegerAttr = required(INTEGER_ATTR)


class LoopUnrollAttr(AliasedRecord, name="llvm.loop_unroll"):
    disable: IntegerAttr | None = optional(BOOL_ATTR)
    count: IntegerAttr | None = optional(INTEGER_ATTR)
    runtime_disable: IntegerAttr | None = optional(BOOL_ATTR, key="runtimeDisable")
    full: IntegerAttr | None = optional(BOOL_ATTR)
    followup_unrolled: Attribute | None = optional(_FOLLOWUP, key="followupUnrolled")
    followup_remainder: Attribute | None = optional(_FOLLOWUP, key="followupRemainder")
    followup_all: Attribute | None = optional(_FOLLOWUP, key="followupAll")


class LoopUnrollAndJamAttr(AliasedRecord, name="llvm.loop_unroll_and_jam"):
    disable: IntegerAttr | None = optional(BOOL_ATTR)
    count: IntegerAttr | None = optional(INTEGER_ATTR)
    followup_outer: Attribute | None = optional(_FOLLOWUP, key="followupOuter")
    followup_inner: Attribute | None = optional(_FOLLOWUP, key="followupInner")
    followup_remainder_outer: Attribute | None = optional(_FOLLOWUP, key="followupRemainderOuter")
    followup_remainder_inner: Attribute | None = optional(_FOLLOWUP, key="followupRemainderInner")
    followup_all: Attribute | None = optional(_FOLLOWUP, key="followupAll")


class LoopLICMAttr(AliasedRecord, name="llvm.loop_licm"):
    disable: IntegerAttr | None = optional(BOOL_ATTR)
    versioning_disable: IntegerAttr | None = optional(BOOL_ATTR, key="versioningDisable")


class LoopDistributeAttr(AliasedRecord, name="llvm.loop_distribute"):
    disable: IntegerAttr | None = optional(BOOL_ATTR)
    followup_coincident: Attribute | None = optional(_FOLLOWUP, key="followupCoincident")
    followup_sequential: Attribute | None = optional(_FOLLOWUP, key="followupSequential")
    followup_fallback: Attribute | None = optional(_FOLLOWUP, key="followupFallback")
    followup_all: Attribute | None = optional(_FOLLOWUP, key="followupAll")


class LoopPipelineAttr(AliasedRecord, name="llvm.loop_pipeline"):
    disable: IntegerAttr | None = optional(BOOL_ATTR)
    initiation_interval: IntegerAttr | None = optional(INTEGER_ATTR, key="initiationinterval")


class LoopPeeledAttr(AliasedRecord, name="llvm.loop_peeled"):
    count: IntegerAttr | None = optional(INTEGER_ATTR)


class LoopUnswitchAttr(AliasedRecord, name="llvm.loop_unswitch"):
    partial_disable: IntegerAttr | None = optional(BOOL_ATTR, key="partialDisable")
