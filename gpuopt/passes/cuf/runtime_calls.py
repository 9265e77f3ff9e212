"""Builds FIR that calls Flang's runtime, in the order and with the names that Flang gives it."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager

from gpuopt.dialects import arith, builtin, cuf, fir, func
from gpuopt.interfaces.functions import Function
from gpuopt.ir import (
    UNIT,
    Block,
    Builder,
    Decline,
    FunctionType,
    IntegerAttr,
    Op,
    Region,
    StringAttr,
    SymbolRef,
    Type,
    Value,
    i1,
    i8,
    i32,
    i64,
    index,
)
from gpuopt.ir.builtin.types import NoneType
from gpuopt.ir.locations import FileLoc, resolve_location
from gpuopt.ir.strings import to_bytes
from gpuopt.ir.symbols import lookup

_LONGEST_SPELT = 32  # bytes; the global of a longer string is named by a hash
ANY_BOX = fir.BoxType(NoneType())
_ADDRESS, _TEXT, _BOX_ADDRESS = fir.LLVMPointerType(i8), fir.ReferenceType(i8), fir.ReferenceType(ANY_BOX)
STREAM, PINNED = fir.ReferenceType(i64), fir.ReferenceType(i1)
_PLACE = _TEXT, i32
_STATUS = i1, ANY_BOX, *_PLACE

# Each function's parameters and results. Its name starts with `_FortranA`.
_SIGNATURES: dict[str, tuple[tuple[Type, ...], tuple[Type, ...]]] = {
    "CUFMemAlloc": ((i64, i32, *_PLACE), (_ADDRESS,)),
    "CUFMemFree": ((_ADDRESS, i32, *_PLACE), ()),
    "CUFAllocDescriptor": ((i64, *_PLACE), (_BOX_ADDRESS,)),
    "CUFFreeDescriptor": ((_BOX_ADDRESS, *_PLACE), ()),
    "CUFGetDeviceAddress": ((_ADDRESS, *_PLACE), (_ADDRESS,)),
    "CUFSyncGlobalDescriptor": ((_ADDRESS, *_PLACE), ()),
    "CUFRegisterVariable": ((fir.ReferenceType(_ADDRESS), _TEXT, _TEXT, i64), ()),
    "CUFDataTransferPtrPtr": ((_ADDRESS, _ADDRESS, i64, i32, *_PLACE), ()),
    **{
        f"CUFDataTransfer{kind}": ((_BOX_ADDRESS, _BOX_ADDRESS, i32, *_PLACE), ())
        for kind in ("CstDesc", "DescDesc", "DescDescNoRealloc", "GlobalDescDesc")
    },
    **{
        f"CUF{kind}Allocate{variant}{sync}": ((_BOX_ADDRESS, *source, STREAM, PINNED, *_STATUS, i1), (i32,))
        for kind in ("Allocatable", "Pointer")
        for variant, source in (("", ()), ("Source", (ANY_BOX,)))
        for sync in ("", "Sync")
    },
    **dict.fromkeys(("AllocatableDeallocate", "CUFAllocatableDeallocate"), ((_BOX_ADDRESS, *_STATUS), (i32,))),
}


@contextmanager
def blaming(op: Op) -> Iterator[None]:
    """Make the reason for which something declines an error at `op`."""
    try:
        yield
    except Decline as reason:
        raise op.error(f"cannot be lowered: {reason}") from None


class FirBuilder(Builder):
    """Inserts before an op, at its location. What it declares goes to the end of the module."""

    def __init__(self, op: Op) -> None:
        super().__init__(op.loc)
        module = op.enclosing(builtin.Module)
        assert module
        self.module = module
        self.move_before(op)

    def number(self, value: int, type: Type = index) -> Value:
        return self(arith.constant(value, type))

    def convert(self, value: Value, type: Type) -> Value:
        return value if value.type is type else self(fir.Convert(value, type))

    def _declare(self, op: Op) -> None:
        op.loc = self.loc
        self.module.body.entry.insert(op)

    def string(self, text: str) -> Value:
        """The address of a constant C string."""
        data = to_bytes(text + "\0")
        is_long = len(data) > _LONGEST_SPELT
        name = "_QQclX" + (hashlib.md5(data, usedforsecurity=False).hexdigest() if is_long else data.hex().upper())
        type = fir.CharacterType(1, len(data))
        if not lookup(self.module, name):
            inner = Builder(self.loc).move_to_end(Block())
            literal = fir.StringLit(type).set_attrs({"value": StringAttr(text + "\0"), "size": IntegerAttr(len(data))})
            inner.insert(fir.HasValue(inner(literal)))
            body = Region(inner.block)
            self._declare(fir.Global(name, SymbolRef(name), type, body, is_constant=True, link_name="linkonce"))
        address = self(fir.AddrOf(SymbolRef(name), fir.ReferenceType(type)))
        self.number(len(data))  # Flang makes the length too, and leaves it unused
        return address

    def file(self) -> Value:
        place = resolve_location(self.loc)
        return self.string(place.file) if isinstance(place, FileLoc) else self(fir.Zero(fir.ReferenceType(NoneType())))

    def line(self) -> Value:
        place = resolve_location(self.loc)
        return self.number(place.line if isinstance(place, FileLoc) else 0, i32)

    def runtime(self, name: str) -> str:
        """Declare a function of the runtime, and give its name back."""
        if not lookup(self.module, "_FortranA" + name):
            function = func.Func("_FortranA" + name, FunctionType(*_SIGNATURES[name]), sym_visibility="private")
            self._declare(function.set_attrs({"fir.runtime": UNIT}))
        return name

    def call(self, name: str, *arguments: Value) -> fir.Call:
        inputs, results = _SIGNATURES[self.runtime(name)]
        converted = [self.convert(value, type) for value, type in zip(arguments, inputs, strict=True)]
        return self.insert(fir.Call(SymbolRef("_FortranA" + name), converted, results))

    def temporary(self, value: Value) -> Value:
        """The address of a copy. Its room is taken where the procedure starts, so a loop does not grow the stack."""
        assert self.before
        scopes = (Function, cuf.Kernel, fir.DoConcurrent)
        scope = next((op for op in self.before.ancestors() if isinstance(op, scopes)), self.module)
        address = Builder(self.loc).move_to_start(scope.regions[0].entry)(fir.Alloca(value.type))
        self.insert(fir.Store(value, address))
        return address
