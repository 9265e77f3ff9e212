"""The ops that make and free buffers."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Self

from gpuopt.interfaces.flow import RegionBranch
from gpuopt.interfaces.memory import ALIGNMENT, Allocation
from gpuopt.interfaces.views import verify_dynamic_sizes
from gpuopt.ir import (
    ALLOCATE,
    ALLOCATION_SCOPE,
    DYNAMIC,
    FREE,
    NO_REGION_ARGUMENTS,
    PURE,
    RETURN_LIKE,
    TERMINATOR,
    UNREGISTERED,
    AffineMap,
    MemRefType,
    Op,
    Parser,
    Printer,
    Region,
    Result,
    Results,
    StridedLayout,
    UnrankedMemRefType,
    Value,
    index,
    operand,
    operands,
    optional_operand,
    prop,
    region,
    result,
    results,
    types_text,
)
from gpuopt.ir.builtin.types import MEMREFS
from gpuopt.ir.constraints import ANY_MEMREF, MEMREF, Constraint
from gpuopt.ir.registry import UPSTREAM_DIALECTS


def memref_where(words: str, test: Callable[[MemRefType], object]) -> Constraint:
    return Constraint(words, lambda type: isinstance(type, MemRefType) and test(type)).among(MemRefType)


_ONE_DIMENSION = memref_where("1D memref of any type values", lambda type: type.rank == 1)


def ranked(value: Value) -> MemRefType:
    """The type of a value that is known to be a ranked memref."""
    assert isinstance(value.type, MemRefType), value
    return value.type


def ranked_or_not(value: Value) -> MemRefType | UnrankedMemRefType:
    """The type of a value that is known to be a memref."""
    assert isinstance(value.type, MEMREFS), value
    return value.type


def layout_symbols(type: MemRefType) -> int:
    layout = type.layout
    if isinstance(layout, StridedLayout):
        return (*layout.strides, layout.offset).count(DYNAMIC)
    return layout.num_symbols if isinstance(layout, AffineMap) else 0


def verify_same_memory(op: Op, noun: str) -> None:
    """The first operand, which messages call `noun`, has the memory space and the elements of the result."""
    source, out = ranked_or_not(op.operands[0]), ranked(op.result)
    if source.space is not out.space or source.element is not out.element:
        what = "memory spaces" if source.space is not out.space else "element types"
        raise op.plain_error(f"different {what} specified for {noun} type '{source}' and result memref type '{out}'")


def _may_be_allocation_scope(op: Op) -> bool:
    """An op that mlir-opt knows, and we do not, has the benefit of the doubt."""
    return bool(op.traits & ALLOCATION_SCOPE or (op.traits & UNREGISTERED and op.dialect in UPSTREAM_DIALECTS))


class AllocLike(Allocation):
    dynamic_sizes: Sequence[Value] = operands(index)
    symbol_operands: Sequence[Value] = operands(index)
    out: Result = result(MEMREF, effects=ALLOCATE)
    alignment: int | None = prop(ALIGNMENT, optional=True)
    syntax = "`(` $dynamic_sizes `)` (`` `[` $symbol_operands^ `]`)? attr-dict `:` type($out)"

    @classmethod
    def of(cls, type: MemRefType, dynamic_sizes: Sequence[Value] = (), alignment: int | None = None) -> Self:
        return cls(dynamic_sizes, (), type, alignment)

    def verify(self) -> None:
        type = ranked(self.out)
        verify_dynamic_sizes(self, type, self.dynamic_sizes)
        given, wanted = len(self.symbol_operands), layout_symbols(type)
        if given != wanted:
            raise self.error(f"symbol operand count does not equal memref symbol count: expected {wanted}, got {given}")


class Alloc(AllocLike, name="memref.alloc"):
    """A buffer on the heap."""

    out: Result = result(MEMREF, effects=ALLOCATE, hint="alloc")


class Alloca(AllocLike, name="memref.alloca"):
    """A buffer that lives until the nearest allocation scope ends."""

    out: Result = result(MEMREF, effects=ALLOCATE, hint="alloca")
    is_on_stack = True

    def verify_context(self) -> None:
        if not any(map(_may_be_allocation_scope, self.ancestors())):
            raise self.error("requires an ancestor op with AutomaticAllocationScope trait")


class Realloc(Op, name="memref.realloc"):
    """A buffer of another size that begins with the same elements. The old one must not be used again."""

    source: Value = operand(_ONE_DIMENSION, effects=FREE)
    dynamic_result_size: Value | None = optional_operand(index)
    out: Result = result(_ONE_DIMENSION, effects=ALLOCATE)
    alignment: int | None = prop(ALIGNMENT, optional=True)
    syntax = "$source (`(` $dynamic_result_size^ `)`)? attr-dict `:` type($source) `to` type(results)"

    def verify(self) -> None:
        source, out = ranked(self.source), ranked(self.out)
        for noun, type in ("source", source), ("result", out):
            if not type.has_identity_layout:
                raise self.plain_error(f"unsupported layout for {noun} memref type '{type}'")
        verify_same_memory(self, "source memref")
        if out.is_static != (self.dynamic_result_size is None):
            fault = "unnecessary" if out.is_static else "missing"
            raise self.plain_error(f"{fault} dimension operand for result type '{out}'")


class Dealloc(Op, name="memref.dealloc"):
    """Frees what `memref.alloc` gave."""

    memref: Value = operand(ANY_MEMREF, effects=FREE)
    syntax = "$memref attr-dict `:` type($memref)"


class AllocaScope(RegionBranch, name="memref.alloca_scope", traits=ALLOCATION_SCOPE | NO_REGION_ARGUMENTS):
    """Runs its region, and then frees what `memref.alloca` made in it."""

    outs: Results = results()
    body_region: Region = region(1, 1)
    implicit_terminator = "memref.alloca_scope.return"

    @classmethod
    def parse(cls, p: Parser) -> Op:
        types, body = p.arrow_types(), p.region()
        p.end_with_terminator(body, AllocaScopeReturn.name)
        return cls.create((), types, p.attr_dict(), [body])

    def print(self, p: Printer) -> None:
        p.write(f"  -> ({types_text(self.result_types)}) " if self.results else "  ")
        p.region(self.body_region, entry_args=False, terminators=bool(self.results))
        p.attr_dict(self)


class AllocaScopeReturn(Op, name="memref.alloca_scope.return", traits=PURE | TERMINATOR | RETURN_LIKE):
    """Ends `memref.alloca_scope`, with its results."""

    values: Sequence[Value] = operands()
    syntax = "attr-dict ($values^ `:` type($values))?"
    parents = ("memref.alloca_scope",)
