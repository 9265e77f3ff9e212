"""Removes the barriers that order nothing."""

from __future__ import annotations

from collections.abc import Iterator

from gpuopt.dialects import gpu
from gpuopt.interfaces.functions import Function
from gpuopt.ir import (
    ALLOCATE,
    FREE,
    ISOLATED,
    READ,
    RECURSIVE_EFFECTS,
    TERMINATOR,
    WRITE,
    MemRefType,
    Op,
    Rules,
    UnrankedMemRefType,
    Value,
)
from gpuopt.ir.operation import Effect
from gpuopt.ir.symbols import nearest_table, symbol_uses
from gpuopt.passes.gpu.views import buffer_of
from gpuopt.rewrite.greedy import apply_greedily

_patterns = Rules()
_ANYTHING: list[Effect] = [(READ, None), (WRITE, None), (FREE, None)]
_RUN_AT_MOST_ONCE = "scf.if", "memref.alloca_scope"


def gpu_eliminate_barriers(root: Op) -> None:
    """Remove each gpu.barrier that has no write on one side and a use of that memory on the other.

    %a = memref.load %m[%i]
    gpu.barrier  // removed: both sides only read
    %b = memref.load %m[%j]
    """
    apply_greedily(root, _patterns)


@_patterns.on(gpu.Barrier)
def needless_barrier(op: gpu.Barrier, rw: object) -> tuple[()] | None:
    # An allocation is a thread's own, and nothing may follow a free.
    before = {(kind, on and buffer_of(on)) for kind, on in _effects_beside(op, "prev") if kind in (READ, WRITE)}
    after = {(kind, on and buffer_of(on)) for kind, on in _effects_beside(op, "next") if kind != ALLOCATE}
    for first, here in before:
        if any((first, second) != (READ, READ) and _may_alias(here, there) for second, there in after):
            return None
    return ()


def _effects(op: Op) -> Iterator[Effect]:
    if isinstance(op, gpu.Barrier):
        return
    own = op.effects()
    yield from _ANYTHING if own is None else own
    if op.traits & RECURSIVE_EFFECTS:
        for inner in [inner for region in op.regions for block in region.blocks for inner in block.ops]:
            yield from _effects(inner)


def _effects_until_barrier(op: Op | None, direction: str) -> Iterator[Effect]:
    while op is not None and not isinstance(op, gpu.Barrier):
        yield from _effects(op)
        op = getattr(op, direction)


def _effects_beside(op: Op, direction: str) -> Iterator[Effect]:
    """Those of all that may run just before (`prev`) or after (`next`) `op`, with no barrier between."""
    block, parent = op.parent, op.parent_op
    assert block and block.parent and parent
    if not block.parent.has_one_block:
        yield from _ANYTHING
        return
    yield from _effects_until_barrier(getattr(op, direction), direction)
    # mlir-opt lets any op stand for a kernel, by this attribute.
    if isinstance(parent, gpu.Launch | gpu.Func) or "__parallel_region_boundary_for_test" in parent.attrs:
        return
    if not parent.traits & ISOLATED:
        yield from _effects_beside(parent, direction)
    if parent.name == "scf.for":
        yield from _effects_until_barrier(block.last if direction == "prev" else block.first, direction)
    elif isinstance(parent, Function):
        yield from _ANYTHING if _is_called(parent) else ()
    elif parent.name not in _RUN_AT_MOST_ONCE:
        yield from _effects(parent)


def _is_called(function: Function) -> bool:
    table = nearest_table(function)
    return table is not None and any(reference.leaf == function.sym_name for _, reference in symbol_uses(table))


def _origin(buffer: Value) -> str:
    """Where a buffer that is no view comes from, as far as that tells it from others."""
    if buffer.op is not None:
        return {"memref.alloc": "fresh", "memref.alloca": "fresh", "memref.get_global": "global"}.get(
            buffer.op.name, ""
        )
    block = buffer.block
    if block is None or not block.is_entry or not isinstance(function := block.parent_op, Function):
        return ""
    is_parameter = buffer.index < len(function.function_type.inputs)
    return "noalias" if is_parameter and "llvm.noalias" in function.attrs_of_argument(buffer.index) else "parameter"


def _may_alias(first: Value | None, second: Value | None) -> bool:
    if first is None or second is None or first is second:
        return True
    origins = {_origin(first), _origin(second)}
    if origins == {"global"}:
        assert first.op and second.op
        return first.op.get_attr("name") is second.op.get_attr("name")
    if "fresh" in origins:
        return "" in origins and _may_escape(first if _origin(first) == "fresh" else second)
    return origins != {"noalias"}


def _may_escape(buffer: Value) -> bool:
    """Whether a value that is not known as a view of `buffer` could point into it."""
    pending = [buffer]
    for value in pending:
        for user in value.users:
            effects = user.effects()
            made = [each for each in user.results if isinstance(each.type, MemRefType | UnrankedMemRefType)]
            if made and buffer_of(made[0]) is buffer:
                pending += made
            elif effects is None or user.regions or (made and not effects) or user.traits & TERMINATOR:
                return True
            elif any(kind != READ for kind, _ in effects) and value not in [on for _, on in effects]:
                return True  # it is what is stored
    return False
