"""Starting a kernel: `gpu.launch` holds its code, and `gpu.launch_func` names it."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import Self

from gpuopt.dialects import builtin
from gpuopt.dialects.gpu.attributions import (
    WORKGROUP_COUNT,
    parse_attributions,
    print_attributions,
    verify_attributions,
)
from gpuopt.dialects.gpu.ops.kernels import KERNEL, Func, Module
from gpuopt.dialects.gpu.ops.tokens import ASYNC, AsyncOp, dependencies_text, parse_dependencies
from gpuopt.dialects.gpu.types import TOKEN, token
from gpuopt.interfaces.calls import LaunchLike
from gpuopt.interfaces.flow import RegionBranch
from gpuopt.interfaces.functions import Function
from gpuopt.ir import (
    AFFINE_SCOPE,
    ALLOCATION_SCOPE,
    PURE,
    TERMINATOR,
    UNIT,
    UNKNOWN,
    Argument,
    Attribute,
    Block,
    BlockArgument,
    CompileError,
    DenseArrayAttr,
    DictAttr,
    Directive,
    FunctionType,
    IntegerAttr,
    Location,
    Op,
    OptionalResult,
    Parser,
    Printer,
    Region,
    SymbolRef,
    Type,
    Use,
    Value,
    hint,
    i32,
    i64,
    index,
    operand,
    operands,
    optional_operand,
    optional_result,
    prop,
    region,
    symbol_text,
)
from gpuopt.ir.constraints import one_of
from gpuopt.ir.properties import FLAT_SYMBOL_REF, I64, SYMBOL_REF
from gpuopt.ir.symbols import lookup

CONTAINER_MODULE = "gpu.container_module"  # marks a module whose functions launch its kernels
_CLUSTER_SEGMENTS = slice(7, 10)  # the operand fields after the dependencies and the six sizes


class AnyLaunch(AsyncOp):
    """Its operands after the dependencies are the sizes of the grid, of a block and maybe of a cluster."""

    def _sizes(self, start: int) -> list[Value]:
        start += len(self.async_dependencies)
        return self.operands[start : start + 3]

    @property
    def grid_size(self) -> list[Value]:
        return self._sizes(0)

    @property
    def block_size(self) -> list[Value]:
        return self._sizes(3)

    @property
    def cluster_size(self) -> list[Value]:
        """Empty if the launch has no clusters."""
        return self._sizes(6) if self.has_clusters else []

    @property
    def has_clusters(self) -> bool:
        return self.segment_sizes[_CLUSTER_SEGMENTS.start] > 0

    def verify(self) -> None:
        if len(set(self.segment_sizes[_CLUSTER_SEGMENTS])) > 1:
            raise self.error("cluster size must be all present")


# Where each has its ids and sizes among the body's arguments, and its sizes among the operands.
_SIZE_CLAUSES = ("clusters", 12, 15, 6), ("blocks", 0, 6, 0), ("threads", 3, 9, 3)


def _parse_sizes(p: Parser) -> tuple[list[Argument], list[Argument], list[Value]]:
    """`(%x, %y, %z) in (%a = %i, %b = %j, %c = %k)`, as ids, sizes in the body, and sizes outside."""
    uses = p.operands_in("(%, %, %) in (% = %, % = %, % = %)")
    arguments = [Argument(use, index) for use in uses[:3] + uses[3::2]]
    return arguments[:3], arguments[3:], p.resolve_all(uses[4::2], index)


def _parse_name(p: Parser, keyword: str) -> Attribute | None:
    if not p.accept(keyword):
        return None
    p.expect("(")
    name = SymbolRef(FLAT_SYMBOL_REF.decode(FLAT_SYMBOL_REF.parse(p)))
    p.expect(")")
    return name


@cache
def _launch_attrs(
    dependencies: int, clusters: int, shared: int, module: Attribute | None, function: Attribute | None, buffers: int
) -> DictAttr:
    segments = DenseArrayAttr(i32, (dependencies, *[1] * 6, *[clusters] * 3, shared))
    return DictAttr.of(
        {"operandSegmentSizes": segments, "module": module, "function": function, WORKGROUP_COUNT: IntegerAttr(buffers)}
    )


class Launch(AnyLaunch, RegionBranch, name="gpu.launch", traits=AFFINE_SCOPE | ALLOCATION_SCOPE):
    """Runs its body in each thread of a grid.

    The body's arguments are, three of each: block ids, thread ids, the grid's size, the block's
    size, and with clusters their ids and size. The attributions follow.
    """

    grid_size_x: Value = operand(index)
    grid_size_y: Value = operand(index)
    grid_size_z: Value = operand(index)
    block_size_x: Value = operand(index)
    block_size_y: Value = operand(index)
    block_size_z: Value = operand(index)
    cluster_size_x: Value | None = optional_operand(index)
    cluster_size_y: Value | None = optional_operand(index)
    cluster_size_z: Value | None = optional_operand(index)
    dynamic_shared_memory_size: Value | None = optional_operand(i32)
    async_token: OptionalResult = optional_result(TOKEN)
    body: Region = region()
    module: str | None = prop(FLAT_SYMBOL_REF, optional=True)
    function: str | None = prop(FLAT_SYMBOL_REF, optional=True)
    workgroup_count: int = prop(I64, WORKGROUP_COUNT, optional=True, default=0, discardable=True)

    @classmethod
    def build(
        cls,
        grid_size: Sequence[Value],
        block_size: Sequence[Value],
        loc: Location = UNKNOWN,
        workgroup: Sequence[Type] = (),
    ) -> Self:
        """Its one block has the ids, the sizes and buffers of the `workgroup` types, and no terminator yet."""
        if len(grid_size) != 3 or len(block_size) != 3:
            raise ValueError("a launch has three sizes for its grid and three for its block: x, y and z")
        (gx, gy, gz), (bx, by, bz) = grid_size, block_size
        body = Block([*[index] * 12, *workgroup], loc)
        launch = cls((), gx, gy, gz, bx, by, bz, body=Region(body), workgroup_count=len(workgroup))
        launch.loc = loc
        return launch

    @property
    def block_ids(self) -> list[BlockArgument]:
        return self.body.args[0:3]

    @property
    def thread_ids(self) -> list[BlockArgument]:
        return self.body.args[3:6]

    @property
    def grid_dims(self) -> list[BlockArgument]:
        return self.body.args[6:9]

    @property
    def block_dims(self) -> list[BlockArgument]:
        return self.body.args[9:12]

    @property
    def cluster_ids(self) -> list[BlockArgument]:
        return self.body.args[12 : self.index_count][:3]

    @property
    def cluster_dims(self) -> list[BlockArgument]:
        return self.body.args[15 : self.index_count]

    @property
    def index_count(self) -> int:
        """How many of the body's arguments are ids and sizes."""
        return 18 if self.has_clusters else 12

    @property
    def workgroup_attributions(self) -> list[BlockArgument]:
        return self.body.args[self.index_count :][: self.workgroup_count]

    @property
    def private_attributions(self) -> list[BlockArgument]:
        return self.body.args[self.index_count + self.workgroup_count :]

    @classmethod
    def parse(cls, p: Parser) -> Op:
        start, (token_type, uses) = p.pos, parse_dependencies(p)
        if p.result_count and token_type is None:
            raise p.error("needs the 'async' keyword when it has a result", start)
        dependencies = p.resolve_all(uses, token)
        cluster_ids, cluster_dims, cluster = _parse_sizes(p) if p.accept("clusters") else ([], [], [])
        p.expect("blocks")
        block_ids, grid_dims, grid = _parse_sizes(p)
        p.expect("threads")
        thread_ids, block_dims, block = _parse_sizes(p)
        shared = [p.resolve(p.operand(), i32)] if p.accept("dynamic_shared_memory_size") else []
        module, function = _parse_name(p, "module"), _parse_name(p, "function")
        workgroup = parse_attributions(p, "workgroup")
        private = parse_attributions(p, "private")
        body = p.region(
            [*block_ids, *thread_ids, *grid_dims, *block_dims, *cluster_ids, *cluster_dims, *workgroup, *private]
        )
        attrs = _launch_attrs(len(dependencies), len(cluster) // 3, len(shared), module, function, len(workgroup))
        values = *dependencies, *grid, *block, *cluster, *shared
        return cls.create(values, [token] if token_type else (), attrs, [body]).set_attrs(p.attr_dict())

    def print(self, p: Printer) -> None:
        if text := dependencies_text(p, bool(self.results), self.async_dependencies):
            p.write(" " + text)
        names = list(map(p.name, self.body.args))
        sizes = list(map(p.name, self.operands[len(self.async_dependencies) :]))
        clauses = _SIZE_CLAUSES if self.has_clusters else _SIZE_CLAUSES[1:]
        for keyword, ids, inner, outer in clauses:
            x, y, z = names[ids : ids + 3]
            a, b, c = names[inner : inner + 3]
            i, j, k = sizes[outer : outer + 3]
            p.write(f" {keyword}({x}, {y}, {z}) in ({a} = {i}, {b} = {j}, {c} = {k})")
        if shared := self.dynamic_shared_memory_size:
            p.write(f" dynamic_shared_memory_size {p.name(shared)}")
        for keyword, name in ("module", self.module), ("function", self.function):
            if name is not None:
                p.write(f" {keyword}({symbol_text(name)})")
        print_attributions(p, "workgroup", self.workgroup_attributions)
        print_attributions(p, "private", self.private_attributions)
        p.write(" ")
        p.region(self.body, entry_args=False)
        p.attr_dict(self, self.declaration.property_names | {WORKGROUP_COUNT})

    def may_repeat(self, region: Region) -> bool:
        return True

    def verify_regions(self) -> None:
        args, count = self.body.args, self.index_count
        if not 0 <= self.workgroup_count <= len(args) - count:
            raise self.error("unexpected number of region arguments")
        if any([arg.type is not index for arg in args[:count]]):
            raise self.error(f"expected the first {count} region arguments to be of type 'index'")
        if len(args) > count:
            verify_attributions(self, "workgroup", self.workgroup_attributions)
            verify_attributions(self, "private", self.private_attributions)
        for block in self.body.blocks:
            if (last := block.last) and not last.successors and not isinstance(last, Terminator):
                error = last.plain_error("expected 'gpu.terminator' or a terminator with successors")
                raise error.note(self.loc, "in 'gpu.launch' body region")


class Terminator(Op, name="gpu.terminator", traits=PURE | TERMINATOR):
    """Ends the body of `gpu.launch`."""

    syntax = "attr-dict"
    parents = ("gpu.launch",)


def _parse_size_type(p: Parser, cluster: Use | None) -> tuple[Type | None, ...]:
    type = p.type() if p.accept(":") else index
    return type, *[type if cluster else None] * 3


def _print_size_type(p: Printer, op: Op, type: Type, *cluster: object) -> None:
    if type is not index:
        p.write(f": {type.text}")


def _parse_arguments(p: Parser) -> tuple[list[Use], list[Type]]:
    if not p.accept("args"):
        return [], []
    pairs = p.delimited("(", lambda: (p.operand(), p.colon_type()), ")", " in argument list")
    return [use for use, _ in pairs], [type for _, type in pairs]


def _print_arguments(p: Printer, op: Op, values: Sequence[Value], types: Sequence[Type]) -> None:
    if values:
        typed = [f"{p.name(value)} : {value.type.text}" for value in values]
        p.write(f"args({', '.join(typed)})")


_SIZE = one_of(index, i32, i64)
_SAME_SIZES = "all of {gridSizeX, gridSizeY, gridSizeZ, blockSizeX, blockSizeY, blockSizeZ} have same type"


class LaunchFunc(AnyLaunch, LaunchLike, name="gpu.launch_func"):
    """Runs `@module::@kernel` in each thread of a grid, on the stream `async_object` if there is one."""

    kernel: SymbolRef = prop(SYMBOL_REF)
    grid_size_x: Value = operand(_SIZE)
    grid_size_y: Value = operand(like="grid_size_x", says=_SAME_SIZES)
    grid_size_z: Value = operand(like="grid_size_x", says=_SAME_SIZES)
    block_size_x: Value = operand(like="grid_size_x", says=_SAME_SIZES)
    block_size_y: Value = operand(like="grid_size_x", says=_SAME_SIZES)
    block_size_z: Value = operand(like="grid_size_x", says=_SAME_SIZES)
    cluster_size_x: Value | None = optional_operand(_SIZE)
    cluster_size_y: Value | None = optional_operand(_SIZE)
    cluster_size_z: Value | None = optional_operand(_SIZE)
    dynamic_shared_memory_size: Value | None = optional_operand(i32)
    kernel_operands: Sequence[Value] = operands()
    async_object: Value | None = optional_operand()
    async_token: OptionalResult = optional_result(TOKEN)
    syntax = f"""
        {ASYNC} (`<` $async_object^ `:` type($async_object) `>`)? $kernel
        (`clusters` `in` ` ` `(` $cluster_size_x^ `,` $cluster_size_y `,` $cluster_size_z `)`)?
        `blocks` `in` ` ` `(` $grid_size_x `,` $grid_size_y `,` $grid_size_z `)`
        `threads` `in` ` ` `(` $block_size_x `,` $block_size_y `,` $block_size_z `)`
        {Directive(_parse_size_type, _print_size_type)}(type($grid_size_x), ref($cluster_size_x),
            type($cluster_size_x), type($cluster_size_y), type($cluster_size_z))
        (`dynamic_shared_memory_size` $dynamic_shared_memory_size^)?
        {Directive(_parse_arguments, _print_arguments)}($kernel_operands, type($kernel_operands)) attr-dict
    """

    @classmethod
    def build(
        cls,
        kernel: SymbolRef,
        sizes: Sequence[Value],
        arguments: Sequence[Value],
        *,
        shared_size: Value | None = None,
        dependencies: Sequence[Value] = (),
        stream: Value | None = None,
        is_async: bool = False,
    ) -> Self:
        """A detached launch. `sizes` are those of the grid, of a block, and maybe of a cluster."""
        gx, gy, gz, bx, by, bz, *cluster = sizes
        cx, cy, cz = cluster or (None, None, None)
        all_sizes = gx, gy, gz, bx, by, bz, cx, cy, cz
        return cls(dependencies, kernel, *all_sizes, shared_size, arguments, stream, token if is_async else None)

    @property
    def call_arguments(self) -> Sequence[Value]:
        return self.kernel_operands

    def find_kernel(self) -> Op | None:
        module = self.enclosing(builtin.Module)
        return module and lookup(module, self.kernel)

    def verify(self) -> None:
        super().verify()
        if len({size.type for size in self.cluster_size}) > 1:
            raise self.error("expects types of the cluster dimensions must be the same")

    def verify_context(self) -> None:
        module = self.enclosing(builtin.Module)
        if module is None:
            raise self.error("expected to belong to a module")
        if module.get_attr(CONTAINER_MODULE) is not UNIT:
            raise self.error(f"expected the closest surrounding module to have the '{CONTAINER_MODULE}' attribute")

    def verify_symbols(self) -> None:
        module = self.enclosing(builtin.Module)
        assert module and self.parent_op
        if self.parent_op.parent_op is not module:  # or else `verify_container` has seen to it
            self.verify_kernel(module)

    def verify_kernel(self, module: Op) -> None:
        """Neither the launch nor the kernel need have been verified."""
        name = self.get_attr("kernel")
        if not isinstance(name, SymbolRef):
            return
        container = lookup(module, name.root)
        if container is None:
            raise self.error(f"kernel container '{name.root}' is undefined")
        if container.name == "gpu.binary":
            return
        if not isinstance(container, Module) or not container.regions:
            raise self.error(f"kernel module '{name.root}' is undefined")
        if (kernel := lookup(module, name)) is None:
            raise self.error(f"kernel function '{name}' is undefined")
        if mismatch := self._mismatch(kernel):
            if self.parent_op and self.parent_op.parent_op is module:
                raise mismatch
            # mlir-opt accepts anything in a launch that is nested in a region.
            hint(self.loc, f"{mismatch.diagnostics[0].message}; make the launch and '{name}' agree")

    def require_matching_kernel(self) -> None:
        """What the verifier lets pass in a region is an error once code is made of it."""
        if (kernel := self.find_kernel()) and (mismatch := self._mismatch(kernel)):
            raise mismatch

    def _mismatch(self, kernel: Op) -> CompileError | None:
        if not isinstance(kernel, Function):
            error = self.error(f"referenced kernel '{self.kernel}' is not a function")
            return error.note(kernel.loc, "see the kernel definition here")
        if kernel.get_attr(KERNEL) is not UNIT:
            return self.error(f"kernel function is missing the '{KERNEL}' attribute")
        signature = kernel.get_attr("function_type")
        if not isinstance(kernel, Func) or not isinstance(signature, FunctionType):
            return None  # lowered ahead of the launch, so its types say nothing; or malformed, and verified later
        given, wanted = self.kernel_operands, signature.inputs
        if len(given) != len(wanted):
            return self.error(f"got {len(given)} kernel operands but expected {len(wanted)}")
        for position, (value, type) in enumerate(zip(given, wanted, strict=True)):
            if value.type is not type:
                return self.error(f"type of function argument {position} does not match")
        return None


def verify_container(module: Op) -> None:
    if not isinstance(module, builtin.Module):
        raise module.plain_error(f"expected '{CONTAINER_MODULE}' attribute to be attached to 'builtin.module'")
    # A launch that disagrees with its kernel is blamed before any other fault in the module.
    for function in module.block.ops:
        for block in [block for body in function.regions for block in body.blocks]:
            for op in block.ops:
                if isinstance(op, LaunchFunc) and not isinstance(function, builtin.Module):
                    op.verify_kernel(module)
