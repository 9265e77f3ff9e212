"""The symbols of the lowered host or device. Globals and declarations are made when code first names them."""

from __future__ import annotations

import re
from functools import cached_property

from gpuopt.dialects import builtin, fir, gpu, llvm
from gpuopt.interfaces.functions import Function
from gpuopt.ir import Block, Builder, Decline, Location, Op, StringAttr, Type
from gpuopt.ir.symbols import lookup
from gpuopt.passes.cuf.layout import footprint, lowered
from gpuopt.passes.cuf.markers import NAME
from gpuopt.passes.cuf.runtime_calls import blaming
from gpuopt.passes.cuf.sides import is_registered
from gpuopt.passes.cuf.to_gpu.initializers import initial_value
from gpuopt.passes.cuf.to_gpu.names import source_name

GLOBAL_SPACE, SHARED_SPACE, CONSTANT_SPACE = 1, 3, 4


class Side:
    """`source` holds the FIR of the host's functions, or of the device's. What is made of it goes to `block`."""

    def __init__(self, root: builtin.Module, source: Op, device: Side | None, is_for_simulator: bool) -> None:
        self.root, self.source, self.is_for_simulator = root, source, is_for_simulator
        self.device = device or self
        self.is_device = isinstance(source, gpu.Module)
        self.block = Block()
        self.made: dict[str, Op] = {}
        self.wanted: dict[str, Function] = {}
        self.pending: list[Function] = []

    @cached_property
    def has_asynchronous_calls(self) -> bool:
        """Whether the program declares a function such as cudaMemcpyAsync."""
        return any(re.fullmatch(r"cuda\w+Async", op.symbol_name or "") for op in self.root.body.entry.ops)

    def find(self, name: str) -> Op | None:
        """Device code may also name what the host's module has."""
        return lookup(self.source, name) or lookup(self.root, name)

    def want(self, function: Function) -> None:
        if function.sym_name not in self.wanted:
            self.wanted[function.sym_name] = function
            self.pending.append(function)

    def add(self, name: str, op: Op, loc: Location) -> None:
        op.loc, self.made[name] = loc, op
        self.block.insert(op)

    def declare(self, name: str, type: llvm.FuncType, loc: Location) -> llvm.Func:
        if name not in self.made:
            self.add(name, llvm.Func(name, type), loc)
        found = self.made[name]
        if not isinstance(found, llvm.Func) or found.function_type is not type:
            raise Decline(f"@{name} is called with arguments of two different types")
        return found

    def shared(self, name: str, type: Type, alignment: int, loc: Location) -> llvm.Global:
        """One without a size is the dynamic shared memory."""
        if name not in self.made:
            linkage = "internal" if footprint(type).size else "external"
            self.add(name, llvm.Global(name, type, linkage, alignment=alignment, addr_space=SHARED_SPACE), loc)
        return self._global(name)

    def variable(self, source: fir.Global) -> llvm.Global:
        if source.sym_name not in self.made:
            with blaming(source):
                self.add(source.sym_name, self._lowered(source), source.loc)
        return self._global(source.sym_name)

    def _global(self, name: str) -> llvm.Global:
        found = self.made[name]
        if not isinstance(found, llvm.Global):
            raise Decline(f"@{name} names both a function and a variable")
        return found

    def _lowered(self, source: fir.Global) -> llvm.Global:
        alignment = max(source.alignment or 1, footprint(source.type).alignment)
        made = llvm.Global(source.sym_name, lowered(source.type), "external", alignment=alignment)
        if self.is_device:
            made.addr_space = CONSTANT_SPACE if source.data_attr == "constant" else GLOBAL_SPACE
        if self.is_for_simulator and (name := source_name(source.sym_name)):
            made.set_attr(NAME, StringAttr(name))
        if source.init_val is None and source.body.is_empty:
            return made
        made.is_constant = source.is_constant
        if is_registered(source):
            made.externally_initialized = self.is_device
        else:
            made.linkage = "internal"
        if given := initial_value(source):
            made.global_type, made.value = given
        else:
            b = Builder(source.loc).move_to_end(made.initializer.insert(Block()))
            unset = llvm.Undef if self.is_for_simulator else llvm.Zero
            b.insert(llvm.Return(b(unset(made.global_type))))
        return made
