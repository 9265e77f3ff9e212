"""Keeps a mutable global one variable when the launches that use it are outlined.

A kernel's module gets a copy of each symbol that the kernel names. That is right for a global that nothing
writes, or that nothing else uses. The address of any other is taken on the host, and so passed to the kernel.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable

from gpuopt.dialects import builtin, gpu
from gpuopt.dialects.gpu.attributes.enums import address_space_of
from gpuopt.interfaces.effects import is_effect_free
from gpuopt.interfaces.memory import ExposesAddress, GlobalAddress, GlobalVariable, ViewLike, buffer_of
from gpuopt.ir import READ, SYMBOL_TABLE, IntegerAttr, MemRefType, Op, SymbolRef, Value, hint, index
from gpuopt.ir.symbols import symbol_uses, symbols_of

# Workgroup and private memory, of which each block or thread has its own in any case.
_UNSHARED_SPACES = "workgroup", "private", 3, 5


def _is_variable(symbol: Op) -> bool:
    if not isinstance(symbol, GlobalVariable) or symbol.get_attr("constant") is not None:
        return False
    space = symbol.memory_space
    return (space.value if isinstance(space, IntegerAttr) else address_space_of(space)) not in _UNSHARED_SPACES


def _only_reads(op: Op, address: Value) -> bool:
    """Whether it reads the buffer, or asks about it, and gives nothing that could lead back to it."""
    if is_effect_free(op) and not isinstance(op, ExposesAddress):
        return op.result_types == (index,) and isinstance(address.type, MemRefType) and not op.regions
    return {kind for kind, value in op.effects() or () if value is address} == {READ}


def _may_lead_to_a_write(mention: Op) -> bool:
    return not (isinstance(mention, GlobalAddress) and _is_only_read(mention.results))


def _is_only_read(addresses: Iterable[Value]) -> bool:
    pending = list(addresses)
    seen = set(pending)
    while pending:
        address = pending.pop()
        for user in address.users:
            if isinstance(user, ViewLike) and user.view_source(user.results[0]) is address:
                if (view := user.results[0]) not in seen:
                    seen.add(view)
                    pending.append(view)
            elif not _only_reads(user, address):
                return False
    return True


def _outermost_launch(op: Op) -> gpu.Launch | None:
    launches = [each for each in op.ancestors() if isinstance(each, gpu.Launch)]
    return launches[-1] if launches else None


class _Uses:
    """Who names which symbol. A user is a launch, or the rest of an op at the module's top level."""

    def __init__(self, host: builtin.Module) -> None:
        self.symbols = symbols_of(host)
        self.named_by: dict[Op, dict[Op, list[Op]]] = defaultdict(lambda: defaultdict(list))  # user, symbol, the ops
        self.tops = [top for top in host.block.ops if not top.traits & SYMBOL_TABLE]
        for top in self.tops:
            for op, reference in symbol_uses(top):
                if (symbol := self.symbols.get(reference.root)) and not isinstance(op, gpu.Launch):
                    self.named_by[_outermost_launch(op) or top][symbol].append(op)
        self.launches = [user for user in self.named_by if isinstance(user, gpu.Launch)]

    def reached_from(self, users: Iterable[Op]) -> list[Op]:
        """`users`, and the symbols that they name, directly or not."""
        found = list(users)
        seen = set(found)
        for user in found:
            new = [symbol for symbol in self.named_by.get(user, ()) if symbol not in seen]
            seen.update(new)
            found += new
        return found

    def shared_variables(self) -> set[Op]:
        """Those that may be written, and of which there would be several in use."""
        on_device = set(self.reached_from(self.launches))
        owners: dict[Op, set[Op | str | None]] = defaultdict(set)  # a launch, the module that it names, or the host
        # A function that no launch reaches is the host's, as is all that it names.
        for symbol in self.reached_from([top for top in self.tops if top not in on_device]):
            owners[symbol].add(None)
        for launch in self.launches:
            for symbol in self.reached_from([launch]):
                owners[symbol].add(launch.module or launch)
        written = {
            symbol
            for named in self.named_by.values()
            for symbol, ops in named.items()
            if _is_variable(symbol) and any(map(_may_lead_to_a_write, ops))
        }
        return {symbol for symbol in written if len(owners[symbol]) > 1}


def pass_shared_globals(host: builtin.Module) -> None:
    """Move each op that takes the address of such a global from its launch to just before that."""
    if not any(map(_is_variable, host.block.ops)):
        return
    uses = _Uses(host)
    shared = uses.shared_variables()
    if not shared:
        return
    makers = [buffer_of(op.value).op for op in host.find(gpu.HostRegister)]
    explained = {uses.symbols.get(ref.root) for op in makers if op for _, ref in symbol_uses(op)}
    for launch in uses.launches:
        for user in uses.reached_from([launch]):
            for variable, ops in uses.named_by.get(user, {}).items():
                if variable not in shared:
                    continue
                name = SymbolRef(variable.symbol_name or "")
                for op in ops:
                    if user is not launch or not isinstance(op, GlobalAddress):
                        error = op.error(f"would use a copy of the mutable global {name}, which other code uses too")
                        raise error.hint(launch.loc, "take the global's address in this launch, and pass it on")
                    assert launch.parent
                    launch.parent.insert(op, launch)
                if variable not in explained:
                    explained.add(variable)
                    cure = "without unified memory, 'gpu.host_register' it"
                    hint(launch.loc, f"other code uses {name} too, so the kernel is passed the host's; {cure}")
