"""Turns the body of each gpu.launch into a kernel."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from gpuopt.dialects import builtin, gpu
from gpuopt.interfaces.memory import GlobalVariable
from gpuopt.ir import (
    SYMBOL_TABLE,
    UNIT,
    Attribute,
    Block,
    BlockArgument,
    CompileError,
    FunctionType,
    IntegerAttr,
    Op,
    Region,
    Rewriter,
    SymbolRef,
    Value,
    hint,
)
from gpuopt.ir.symbols import FreshNames, references_in, symbols_of
from gpuopt.passes.gpu.captures import captures, redirect

_ANCHOR_THERE = "anchor the pass there: --pass-pipeline='builtin.module(builtin.module(gpu-kernel-outlining))'"
# In the order of the arguments of a launch's body.
_INDEX_OPS = [
    (kind, dimension)
    for kind in (gpu.BlockId, gpu.ThreadId, gpu.GridDim, gpu.BlockDim, gpu.ClusterId, gpu.ClusterDim)
    for dimension in "xyz"
]


def gpu_kernel_outlining(root: builtin.Module, *, data_layout_str: str = "") -> None:
    """Move the body of each gpu.launch into a kernel in a gpu.module, and launch that.

        gpu.launch blocks(...) in (...) threads(%tx, ...) in (...) { use(%tx, %buffer) }
        // becomes
        gpu.launch_func @f_kernel::@f_kernel blocks in (...) threads in (...) args(%buffer : memref<?xf32>)
        gpu.module @f_kernel { gpu.func @f_kernel(%buffer: memref<?xf32>) kernel { ... } }

    The module gets a copy of each symbol that the kernel uses. A global that is written, and that the host
    or another kernel uses too, is passed as an argument instead.

    data-layout-str: a `#dlti.dl_spec` to give each kernel's module.
    """
    _Outliner(root, _read_layout(data_layout_str, root) if data_layout_str else None).run()


def _read_layout(text: str, root: Op) -> Attribute:
    from gpuopt.dialects import dlti
    from gpuopt.parser import parse_attribute

    try:
        layout = parse_attribute(text)
    except CompileError as error:
        raise root.plain_error(f"cannot read data-layout-str: {error.diagnostics[0].message}") from None
    if not isinstance(layout, dlti.DataLayoutSpec):
        raise root.plain_error(f"data-layout-str must be a #dlti.dl_spec, but is {layout}")
    return layout


class _Outliner:
    """Outlines the launches of one builtin.module."""

    def __init__(self, host: builtin.Module, layout: Attribute | None) -> None:
        self.host = host
        self.layout = layout
        self.rw = Rewriter()
        self.module_names = FreshNames(host)
        self.kernel_names: dict[Op, FreshNames] = {}

    def run(self) -> None:
        if any(isinstance(op, GlobalVariable) for op in self.host.block.ops):
            from gpuopt.passes.gpu.shared_globals import pass_shared_globals

            pass_shared_globals(self.host)
        for top in self.host.block.ops:
            if not top.regions:
                continue
            if isinstance(top, builtin.Module) and top.sym_name:
                _Outliner(top, self.layout).run()
                continue
            following = top.next
            for launch in top.find(gpu.Launch):
                if launch.enclosing(builtin.Module) is not self.host:
                    hint(launch.loc, f"'gpu.launch' was not outlined, as it is in a nested module; {_ANCHOR_THERE}")
                elif top.symbol_name is None:
                    raise launch.error("cannot be outlined, as it is outside any function")
                else:
                    self.outline(launch, following)
        self.rw.free_erased()

    def outline(self, launch: gpu.Launch, following: Op | None) -> None:
        owner = next(name for op in launch.ancestors() if (name := op.symbol_name) is not None)
        name = launch.function or f"{owner}_kernel"
        ops = launch.walk_post()[:-1]
        kernel, arguments = _make_kernel(launch, name, ops)
        module = self.module_called(launch.module or name, launch, following)
        needed = self.needed_symbols(kernel, module) if _name_any_symbol(ops) else []
        for symbol in needed:
            module.block.insert(symbol)
        if name in symbols_of(module):
            kernel.sym_name = self.kernel_names.setdefault(module, FreshNames(module)).unique(name)
        module.block.insert(kernel, needed[0] if needed else None)
        call = gpu.LaunchFunc.build(
            SymbolRef(module.sym_name, (kernel.sym_name,)),
            launch.grid_size + launch.block_size + launch.cluster_size,
            arguments,
            shared_size=launch.dynamic_shared_memory_size,
            dependencies=launch.async_dependencies,
            is_async=bool(launch.results),
        )
        call.loc = launch.loc
        assert launch.parent
        launch.parent.insert(call, launch)
        launch.replace_uses(call.results)
        self.rw.erase(launch)

    def module_called(self, name: str, launch: gpu.Launch, following: Op | None) -> gpu.Module:
        """A launch that names its module shares it with others. Otherwise the module is new."""
        module = symbols_of(self.host).get(name) if launch.module else None
        if not isinstance(module, gpu.Module):
            module = gpu.Module(self.module_names.unique(name), Region(Block()))
            module.loc = launch.loc
            self.host.block.insert(module, following)
        if self.layout:
            module.set_attr("dlti.dl_spec", self.layout)
        if self.host.get_attr(gpu.CONTAINER_MODULE) is None:
            self.host.set_attr(gpu.CONTAINER_MODULE, UNIT)
        return module

    def needed_symbols(self, kernel: gpu.Func, module: gpu.Module) -> list[Op]:
        """Copies of the host's symbols that the kernel uses, directly or not, and that `module` lacks."""
        present, outer = symbols_of(module), symbols_of(self.host)
        copies: dict[str, Op] = {}
        pending: list[Op] = [kernel]
        while pending:
            for user, reference in _uses_in(pending.pop()):
                name = reference.root
                if name in present or name in copies or name not in outer:
                    continue
                if reference.leaf != name:
                    error = user.error(f"refers to '{reference}', which the outlined kernel's module cannot reach")
                    raise error.hint(kernel.loc, "in the body of this launch; move what it needs to the top level")
                copies[name] = outer[name].clone()
                pending.append(copies[name])
        return list(copies.values())


def _name_any_symbol(ops: Sequence[Op]) -> bool:
    attrs = {op.discardable for op in ops}.union(*[op.property_attrs for op in ops])
    return any(map(references_in, filter(None, attrs)))


def _uses_in(symbol: Op) -> Iterator[tuple[Op, SymbolRef]]:
    """In mlir-opt's order, which is that of the copies: a region's own ops, then its regions from the last."""
    groups = [[symbol]]
    while groups:
        for op in groups.pop():
            for reference in references_in(op.attrs):
                yield op, reference
            if op.regions and not op.traits & SYMBOL_TABLE:
                groups += [[inner for block in region.blocks for inner in block.ops] for region in op.regions]


def _known_size(sizes: Sequence[Value]) -> tuple[int, ...] | None:
    known = tuple([attr.unsigned for size in sizes if isinstance(attr := size.const_attr, IntegerAttr)])
    return known if len(known) == 3 and max(known) < 2**32 else None


def _make_kernel(launch: gpu.Launch, name: str, ops: Sequence[Op]) -> tuple[gpu.Func, list[Value]]:
    """A detached kernel that has taken the launch's body, which is `ops`, and the values to pass to it."""
    captured = captures(ops)
    loc, entry, count = launch.loc, launch.body.entry, launch.index_count
    indices, buffers = entry.args[:count], entry.args[count:]
    entry.args = [BlockArgument(value.type, entry, loc) for value in captured] + buffers
    for sites, parameter in zip(captured.values(), entry.args, strict=False):
        redirect(sites, parameter)
    for buffer in buffers:
        buffer.place = loc
    first = entry.first
    for arg, (kind, dimension) in zip(indices, _INDEX_OPS, strict=False):
        # A launch's cluster size counts blocks, but mlir-opt reads the number of clusters. Unused, both are alike.
        op = (gpu.ClusterDimBlocks if kind is gpu.ClusterDim and arg.is_used else kind)(dimension)
        op.loc = loc
        entry.insert(op, first)
        if arg.is_used:
            arg.replace_uses(op.results[0])
    for block in launch.body.blocks:
        if isinstance(terminator := block.last, gpu.Terminator):
            terminator.erase()
            block.insert(gpu.Return.create(loc=terminator.loc))
    kernel = gpu.Func(
        name,
        FunctionType(tuple([value.type for value in captured]), ()),
        is_kernel=True,
        workgroup_count=launch.workgroup_count,
        known_block_size=_known_size(launch.block_size),
        known_grid_size=_known_size(launch.grid_size),
    )
    kernel.loc = loc
    kernel.body.take_blocks(launch.body)
    return kernel, list(captured)
