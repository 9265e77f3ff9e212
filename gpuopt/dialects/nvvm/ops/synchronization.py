"""NVVM's reducing and in-memory barriers, bulk copies and inline PTX: what CUDA Fortran's intrinsics become."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects import llvm
from gpuopt.dialects.nvvm.attributes import MATCH_KIND, MEM_SCOPE, PROXY, REDUCTION, SHARED_SPACE, needs_sm
from gpuopt.ir import (
    Directive,
    Op,
    OptionalResult,
    Result,
    Results,
    Value,
    i1,
    i16,
    i32,
    i64,
    operand,
    operands,
    optional_operand,
    optional_result,
    prop,
    result,
    results,
)
from gpuopt.ir.constraints import Constraint, exactly, one_of
from gpuopt.ir.properties import BOOL, FLAG, I32, STRING

# Where only one pointer type is allowed, it is written without its name: `<1>`.
_POINTER = Directive(
    lambda p: llvm.PointerType.parse(p) if p.token == "<" else p.type(), lambda p, op, type: p.write(type.body())
)
_PREDICATED = "(`,` `predicate` `=` $predicate^)?"


def _pointer_in(*spaces: int) -> Constraint:
    pointers = [exactly(llvm.PointerType(space), f"LLVM pointer in address space {space}") for space in spaces]
    return one_of(*pointers)


class Barrier(Op, name="nvvm.barrier"):
    barrier_id: Value | None = optional_operand(i32)
    threads: Value | None = optional_operand(i32)
    predicate: Value | None = optional_operand(i32)
    out: OptionalResult = optional_result(i32)
    reduction: str | None = prop(REDUCTION, "reductionOp", optional=True)
    syntax = """(`id` `=` $barrier_id^)? (`number_of_threads` `=` $threads^)? (qualified($reduction)^ $predicate)?
        (`->` type($out)^)? attr-dict"""

    def verify(self) -> None:
        if self.threads and not self.barrier_id:
            raise self.error("barrier id is missing, it should be set between 0 to 15")
        if self.barrier_id and (self.reduction or self.predicate):
            raise self.error("reduction are only available when id is 0")
        if bool(self.reduction) != bool(self.predicate):
            raise self.error("reduction predicate and reduction operation must be specified together")


class MatchSync(Op, name="nvvm.match.sync"):
    kind: str = prop(MATCH_KIND)
    thread_mask: Value = operand(i32)
    val: Value = operand(one_of(i32, i64))
    out: Result = result(one_of(i32, llvm.STRUCT.called("LLVM struct type")))
    syntax = "$kind $thread_mask `,` $val attr-dict `:` type($val) `->` type($out)"

    def verify(self) -> None:
        if self.kind == "any" and self.out.type is not i32:
            raise self.error("match.sync 'any' returns an i32")
        if self.kind == "all" and getattr(self.out.type, "members", ()) != (i32, i1):
            raise self.error(
                "match.sync 'all' returns a two element struct with first element as i32 and second element as i1"
            )


class ElectSync(Op, name="nvvm.elect.sync"):
    mask: Value | None = optional_operand(i32)
    out: Result = result(i1)
    syntax = "($mask^)? attr-dict `->` type($out)"


class FenceProxy(Op, name="nvvm.fence.proxy"):
    kind: str = prop(PROXY)
    space: str | None = prop(SHARED_SPACE, optional=True)
    syntax = "attr-dict"

    def verify(self) -> None:
        if self.kind in ("tensormap", "generic"):
            raise self.error(f"{self.kind} proxy {'is ' * (self.kind == 'tensormap')}not a supported proxy kind")
        if self.kind == "async.shared" and not self.space:
            raise self.error("async_shared fence requires space attribute")
        if self.kind != "async.shared" and self.space:
            raise self.error("only async_shared fence can have space attribute")


class MBarrierInit(Op, name="nvvm.mbarrier.init"):
    addr: Value = operand(_pointer_in(0, 3))
    count: Value = operand(i32)
    predicate: Value | None = optional_operand(i1)
    syntax = f"$addr `,` $count {_PREDICATED} attr-dict `:` type(operands)"


class _Arrival(Op):
    addr: Value = operand(_pointer_in(0, 3, 7))
    out: OptionalResult = optional_result(i64)
    scope: str = prop(MEM_SCOPE, default="cta")
    relaxed: bool = prop(BOOL, default=False)


class MBarrierArrive(_Arrival, name="nvvm.mbarrier.arrive"):
    count: Value | None = optional_operand(i32)
    syntax = "$addr (`,` $count^)? attr-dict `:` type($addr) (`->` type($out)^)?"


class MBarrierArriveExpectTx(_Arrival, name="nvvm.mbarrier.arrive.expect_tx"):
    txcount: Value = operand(i32)
    predicate: Value | None = optional_operand(i1)
    syntax = f"$addr `,` $txcount {_PREDICATED} attr-dict `:` type(operands) (`->` type($out)^)?"


class CpAsyncBulkCommitGroup(Op, name="nvvm.cp.async.bulk.commit.group"):
    syntax = "attr-dict"


class CpAsyncBulkWaitGroup(Op, name="nvvm.cp.async.bulk.wait_group"):
    group: int = prop(I32.where("whose minimum value is 0", lambda group: group >= 0))
    read: bool = prop(FLAG)
    syntax = "$group attr-dict"
    verify_context = needs_sm(90)


class CpAsyncBulkGlobalToSharedCluster(Op, name="nvvm.cp.async.bulk.shared.cluster.global"):
    dst: Value = operand(_pointer_in(3, 7))
    src: Value = operand(_pointer_in(1))
    mbar: Value = operand(_pointer_in(3))
    size: Value = operand(i32)
    multicast_mask: Value | None = optional_operand(i16)
    l2_cache_hint: Value | None = optional_operand(i64)
    syntax = f"""$dst `,` $src `,` $mbar `,` $size (`multicast_mask` `=` $multicast_mask^)?
        (`l2_cache_hint` `=` $l2_cache_hint^)? attr-dict `:` type($dst) `,` {_POINTER}(type($src))"""


class CpAsyncBulkSharedCTAToGlobal(Op, name="nvvm.cp.async.bulk.global.shared.cta"):
    dst: Value = operand(_pointer_in(1))
    src: Value = operand(_pointer_in(3))
    size: Value = operand(i32)
    l2_cache_hint: Value | None = optional_operand(i64)
    byte_mask: Value | None = optional_operand(i16)
    syntax = f"""$dst `,` $src `,` $size (`l2_cache_hint` `=` $l2_cache_hint^)? (`byte_mask` `=` $byte_mask^)?
        attr-dict `:` {_POINTER}(type($dst)) `,` {_POINTER}(type($src))"""


class InlinePtx(Op, name="nvvm.inline_ptx"):
    code: str = prop(STRING, "ptxCode")
    read_only: Sequence[Value] = operands()
    read_write: Sequence[Value] = operands()
    predicate: Value | None = optional_operand(i1)
    outs: Results = results()
    syntax = f"""$code (`ro` `(` $read_only^ `:` type($read_only) `)`)?
        (`rw` `(` $read_write^ `:` type($read_write) `)`)? {_PREDICATED} attr-dict (`->` type($outs)^)?"""
