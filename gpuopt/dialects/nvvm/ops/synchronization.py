"""NVVM's numbered and reducing barriers, the ops by which lanes compare or elect, and inline PTX."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects import llvm
from gpuopt.dialects.nvvm.attributes import MATCH_KIND, PROXY, REDUCTION, SHARED_SPACE
from gpuopt.dialects.nvvm.inline import PREDICATED, OnlyPtx
from gpuopt.ir import (
    Op,
    OptionalResult,
    Result,
    Results,
    Value,
    i1,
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
from gpuopt.ir.constraints import one_of
from gpuopt.ir.properties import STRING


class Barrier(Op, name="nvvm.barrier"):
    """Waits at a numbered barrier, and may reduce a predicate over the threads that meet there."""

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
    """The mask of the lanes that have the same value as this one."""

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
    """True in one of the lanes that take part."""

    mask: Value | None = optional_operand(i32)
    out: Result = result(i1)
    syntax = "($mask^)? attr-dict `->` type($out)"


class FenceProxy(Op, name="nvvm.fence.proxy"):
    """Orders accesses that reach the same memory by different ways."""

    kind: str = prop(PROXY)
    space: str | None = prop(SHARED_SPACE, optional=True)
    syntax = "attr-dict"

    def verify(self) -> None:
        if self.kind in ("tensormap", "generic"):
            negation = "is not" if self.kind == "tensormap" else "not"
            raise self.error(f"{self.kind} proxy {negation} a supported proxy kind")
        if self.kind == "async.shared" and not self.space:
            raise self.error("async_shared fence requires space attribute")
        if self.kind != "async.shared" and self.space:
            raise self.error("only async_shared fence can have space attribute")


class InlinePtx(OnlyPtx, name="nvvm.inline_ptx"):
    """Runs PTX text on its operands."""

    code: str = prop(STRING, "ptxCode")
    read_only: Sequence[Value] = operands()
    read_write: Sequence[Value] = operands()
    predicate: Value | None = optional_operand(i1)
    outs: Results = results()
    syntax = f"""$code (`ro` `(` $read_only^ `:` type($read_only) `)`)?
        (`rw` `(` $read_write^ `:` type($read_write) `)`)? {PREDICATED} attr-dict (`->` type($outs)^)?"""
