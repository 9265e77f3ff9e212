"""The intrinsics for blocks of memory, the stack and variadic arguments, and those that only advise."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects.llvm.attributes.facts import ACCESS_GROUPS, ALIAS_SCOPES, I1, TBAA_TAGS
from gpuopt.dialects.llvm.types import POINTER, VALUE, ptr
from gpuopt.ir import (
    PURE,
    READ,
    SAME_TYPE,
    WRITE,
    Attribute,
    DictAttr,
    IntegerAttr,
    Op,
    Result,
    Value,
    i1,
    i8,
    operand,
    prop,
    result,
)
from gpuopt.ir.constraints import SIGNLESS_INTEGER, exactly
from gpuopt.ir.properties import DICTIONARIES, I32, I64, PropKind

_LENGTH = PropKind(IntegerAttr, "arbitrary integer attribute")
_DEFAULT_POINTER = exactly(ptr, "LLVM pointer in address space 0")


class BlockWrite(Op):
    """Writes `length` bytes, from `dst` on."""

    dst: Value = operand(POINTER, effects=WRITE)
    src: Value = operand(POINTER, effects=READ)
    length: Value = operand(SIGNLESS_INTEGER)
    is_volatile: bool = prop(I1, "isVolatile")
    access_groups: Sequence[Attribute] | None = prop(ACCESS_GROUPS, optional=True)
    alias_scopes: Sequence[Attribute] | None = prop(ALIAS_SCOPES, optional=True)
    noalias_scopes: Sequence[Attribute] | None = prop(ALIAS_SCOPES, optional=True)
    tbaa: Sequence[Attribute] | None = prop(TBAA_TAGS, optional=True)
    arg_attrs: Sequence[DictAttr] | None = prop(DICTIONARIES, optional=True)
    res_attrs: Sequence[DictAttr] | None = prop(DICTIONARIES, optional=True)


class Memcpy(BlockWrite, name="llvm.intr.memcpy"):
    """Copies bytes between places that do not overlap."""


class Memmove(BlockWrite, name="llvm.intr.memmove"):
    """Copies bytes between places that may overlap."""


class Memset(BlockWrite, name="llvm.intr.memset"):
    """Fills memory with a byte."""

    src: Value = operand(i8)


class MemcpyInline(BlockWrite, name="llvm.intr.memcpy.inline"):
    """Copies a fixed number of bytes, and calls no library for it."""

    length: IntegerAttr = prop(_LENGTH, "len")  # type: ignore[assignment]


class MemsetInline(MemcpyInline, name="llvm.intr.memset.inline"):
    """Fills a fixed number of bytes, and calls no library for it."""

    src: Value = operand(i8)


class Prefetch(Op, name="llvm.intr.prefetch"):
    """Asks for an address to be brought into a cache."""

    addr: Value = operand(POINTER)
    rw: int = prop(I32)
    hint: int = prop(I32)
    cache: int = prop(I32)


class OnPointer(Op):
    """Marks the start or the end of the use of what a pointer points to."""

    ptr: Value = operand(POINTER)
    syntax = "$ptr attr-dict `:` type($ptr)"


class Nullary(Op):
    """Stops the program, for good or for a debugger."""

    syntax = "attr-dict"


class PointerCopy(OnPointer, traits=SAME_TYPE):
    """The same pointer, of which `invariant.group` promises nothing any more."""

    out: Result = result(like="ptr")


# fmt: off
class StackRestore(OnPointer, name="llvm.intr.stackrestore"): ...
class LifetimeStart(OnPointer, name="llvm.intr.lifetime.start"): ...
class LifetimeEnd(OnPointer, name="llvm.intr.lifetime.end"): ...
class VaStart(OnPointer, name="llvm.intr.vastart"): ...
class VaEnd(OnPointer, name="llvm.intr.vaend"): ...
class LaunderInvariantGroup(PointerCopy, name="llvm.intr.launder.invariant.group"): ...
class StripInvariantGroup(PointerCopy, name="llvm.intr.strip.invariant.group"): ...
class Trap(Nullary, name="llvm.intr.trap"): ...
class DebugTrap(Nullary, name="llvm.intr.debugtrap"): ...
# fmt: on


class StackSave(Op, name="llvm.intr.stacksave"):
    """The top of the stack, for `llvm.intr.stackrestore`."""

    out: Result = result(VALUE)
    syntax = "attr-dict `:` type($out)"


class VaCopy(Op, name="llvm.intr.vacopy"):
    """Copies a position in a list of variadic arguments."""

    dest_list: Value = operand(POINTER)
    src_list: Value = operand(POINTER)
    syntax = "$src_list `to` $dest_list attr-dict `:` type(operands)"


class InvariantStart(Op, name="llvm.intr.invariant.start"):
    """Promises that some bytes stay as they are."""

    size: int = prop(I64)
    ptr: Value = operand(POINTER)
    out: Result = result(_DEFAULT_POINTER)
    syntax = "$size `,` $ptr attr-dict `:` type($ptr)"


class InvariantEnd(Op, name="llvm.intr.invariant.end"):
    """Ends the promise of an `llvm.intr.invariant.start`."""

    start: Value = operand(_DEFAULT_POINTER)
    size: int = prop(I64)
    ptr: Value = operand(POINTER)
    syntax = "$start `,` $size `,` $ptr attr-dict `:` type($ptr)"


class Expect(Op, name="llvm.intr.expect", traits=PURE | SAME_TYPE):
    """Its first operand, which is likely to equal the second."""

    val: Value = operand(SIGNLESS_INTEGER)
    expected: Value = operand(like="val")
    out: Result = result(like="val")
    syntax = "$val `,` $expected attr-dict `:` type($val)"


class IsConstant(Op, name="llvm.intr.is.constant", traits=PURE):
    """Whether the optimizer finds its operand to be a constant."""

    val: Value = operand(VALUE)
    out: Result = result(i1)


class SSACopy(Op, name="llvm.intr.ssa.copy", traits=PURE | SAME_TYPE):
    """Its operand, as a new value."""

    arg: Value = operand()
    out: Result = result(VALUE, like="arg")
    syntax = "$arg attr-dict `:` type($arg)"
