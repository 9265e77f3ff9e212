"""The ops that steer a thread, a cluster or a grid, and inline PTX."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects.llvm import PointerType, pointer_in
from gpuopt.dialects.nvvm.attributes.modifiers import CANCEL_QUERY, GRID_DEPENDENCY, REGISTER_ACTION
from gpuopt.dialects.nvvm.attributes.targets import needs_sm
from gpuopt.dialects.nvvm.inline import PREDICATED, OnlyPtx
from gpuopt.ir import (
    IntegerType,
    Op,
    Result,
    Results,
    Value,
    i1,
    i16,
    i32,
    operand,
    operands,
    optional_operand,
    prop,
    result,
    results,
)
from gpuopt.ir.constraints import one_of
from gpuopt.ir.properties import FLAG, I32, STRING, Number


class Exit(Op, name="nvvm.exit"):
    """Ends the thread."""

    syntax = "attr-dict"


class Breakpoint(Op, name="nvvm.breakpoint"):
    """Stops in the debugger."""

    syntax = "attr-dict"


class Nanosleep(Op, name="nvvm.nanosleep"):
    """Sleeps for about so many nanoseconds."""

    duration: Value = operand(i32)
    syntax = "attr-dict $duration"


class PMEvent(Op, name="nvvm.pmevent"):
    """Counts one event for the performance monitor, or several."""

    mask: int | None = prop(Number(i16), "maskedEventId", optional=True)
    id: int | None = prop(I32, "eventId", optional=True)
    syntax = "attr-dict (`id` `=` $id^)? (`mask` `=` $mask^)?"

    def verify(self) -> None:
        if self.id is None and self.mask is None:
            raise self.error("either `id` or `mask` must be set")
        if self.id is not None and self.mask is not None:
            raise self.error("`id` and `mask` cannot be set at the same time")
        if not 0 <= (self.id or 0) <= 15:
            raise self.error("`id` must be between 0 and 15")


class SetMaxRegister(Op, name="nvvm.setmaxregister"):
    """Changes how many registers each thread of the warp has."""

    count: int = prop(I32, "regCount")
    action: str = prop(REGISTER_ACTION)
    syntax = "$action $count attr-dict"

    def verify(self) -> None:
        if self.count % 8:
            raise self.error("new register size must be multiple of 8")
        if not 24 <= self.count <= 256:
            raise self.error("new register size must be in between 24 to 256")


class GridDepControl(Op, name="nvvm.griddepcontrol"):
    """Waits for the grids before this one, or lets those after it start."""

    kind: str = prop(GRID_DEPENDENCY)
    syntax = "$kind attr-dict"


class Mapa(Op, name="nvvm.mapa"):
    """The same place in the shared memory of another block of the cluster."""

    address: Value = operand(pointer_in(0, 3))
    block: Value = operand(i32)
    out: Result = result(pointer_in(0, 7))
    syntax = "$address `,` $block attr-dict `:` type($address) `->` type($out)"
    verify_context = needs_sm(90)

    def verify(self) -> None:
        if (self.address.type is PointerType(0)) != (self.out.type is PointerType(0)):
            raise self.error("failed to verify that Valid address-space check(or mapping) for mapa Op")


class TryCancel(Op, name="nvvm.clusterlaunchcontrol.try.cancel"):
    """Asks to take over the work of a cluster that has not started."""

    response: Value = operand(pointer_in(3))
    mbar: Value = operand(pointer_in(3))
    multicast: bool = prop(FLAG)
    syntax = "(`multicast` $multicast^ `,`)? $response `,` $mbar attr-dict"
    verify_context = needs_sm(100)


class QueryCancel(Op, name="nvvm.clusterlaunchcontrol.query.cancel"):
    """Reads the answer to a `clusterlaunchcontrol.try.cancel`."""

    query_type: str = prop(CANCEL_QUERY)
    response: Value = operand(IntegerType(128))
    out: Result = result(one_of(i1, i32))
    syntax = "`query` `=` $query_type `,` $response attr-dict `:` type($out)"
    verify_context = needs_sm(100)

    def verify(self) -> None:
        if self.query_type == "is_canceled" and self.out.type is not i1:
            raise self.error("is_canceled query type returns an i1")
        if self.query_type != "is_canceled" and self.out.type is not i32:
            raise self.error("get_first_cta_id_x, get_first_cta_id_y, get_first_cta_id_z query types return an i32")


class InlinePtx(OnlyPtx, name="nvvm.inline_ptx"):
    """Runs PTX text on its operands."""

    code: str = prop(STRING, "ptxCode")
    read_only: Sequence[Value] = operands()
    read_write: Sequence[Value] = operands()
    predicate: Value | None = optional_operand(i1)
    outs: Results = results()
    syntax = f"""$code (`ro` `(` $read_only^ `:` type($read_only) `)`)?
        (`rw` `(` $read_write^ `:` type($read_write) `)`)? {PREDICATED} attr-dict (`->` type($outs)^)?"""
