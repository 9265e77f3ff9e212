"""Named barriers and fences."""

from __future__ import annotations

from gpuopt.dialects.xegpu.attributes import FENCE_SCOPE, MEMORY_SPACE
from gpuopt.dialects.xegpu.types import NAMED_BARRIER
from gpuopt.ir import Op, Result, Value, i8, operand, prop, result
from gpuopt.ir.properties import I64


class AllocBarriers(Op, name="xegpu.alloc_nbarrier"):
    """Sets some named barriers aside."""

    count: int = prop(I64, "nbarrier_num")
    syntax = "$count attr-dict"


class InitBarrier(Op, name="xegpu.init_nbarrier"):
    """Says how many threads take part in a barrier."""

    number: Value = operand(i8)
    threads: Value = operand(i8)
    out: Result = result(NAMED_BARRIER)
    syntax = "$number `,` $threads attr-dict `:` type($number) `,` type($threads) `->` type($out)"


class _OnBarrier(Op):
    barrier: Value = operand(NAMED_BARRIER)
    syntax = "$barrier attr-dict `:` type($barrier)"


class BarrierArrive(_OnBarrier, name="xegpu.nbarrier_arrive"):
    """Arrives without waiting."""


class BarrierWait(_OnBarrier, name="xegpu.nbarrier_wait"):
    """Waits until all have arrived."""


class Fence(Op, name="xegpu.fence"):
    """Orders the accesses to one kind of memory."""

    memory_kind: str = prop(MEMORY_SPACE)
    fence_scope: str = prop(FENCE_SCOPE)
    syntax = "`memory_kind` `=` `` $memory_kind `,` `fence_scope` `=` `` $fence_scope attr-dict"
