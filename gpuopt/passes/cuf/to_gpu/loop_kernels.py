"""Makes a kernel and a launch of the loops under each `!$cuf kernel do`.

The innermost loop goes along x, and a thread takes every iteration that is a whole grid further. Of the host's
scalars, one that is only read is passed by value, and one that is assigned is each thread's own. Each block combines
its threads' values of a reduction, and the host those of the blocks.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import reduce

from gpuopt.dialects import arith, builtin, cuf, fir, func, gpu, scf
from gpuopt.dialects.fir.queries import has_dynamic_size, pointee
from gpuopt.dialects.fir.types.simple import ADDRESSES, DESCRIPTORS
from gpuopt.ir import DYNAMIC, Block, Builder, Decline, FunctionType, Op, Region, SymbolRef, Value, i32, index
from gpuopt.ir.symbols import FreshNames
from gpuopt.passes.cuf.host_ops import LOOP_KERNEL
from gpuopt.passes.cuf.runtime_calls import FirBuilder, blaming
from gpuopt.passes.cuf.sides import global_of, is_registered
from gpuopt.passes.cuf.to_gpu.names import unconverted, variable_name
from gpuopt.passes.cuf.to_gpu.reductions import Reduction, implied_reduction
from gpuopt.passes.gpu.captures import captures, redirect

_AXES = "xyz"
# By the number of loops: a block's size where `*` leaves it open, and then the most blocks along each axis.
_BLOCKS = {1: (128,), 2: (32, 4), 3: (32, 4, 1)}
_MOST_BLOCKS, _MOST_REDUCING_BLOCKS = 65535, {1: 256, 2: 16, 3: 6}
_COPIED = (arith.Constant, fir.Shape, fir.Shift, fir.ShapeShift, fir.Slice, fir.FieldIndex, fir.Undef, fir.Zero)
_PARTS = (fir.Coordinate, fir.ArrayCoor, fir.Convert)


def outline_loop_kernels(root: builtin.Module) -> None:
    names = FreshNames(root)
    for op in root.find(cuf.Kernel):
        function = op.enclosing(func.Func)
        with blaming(op):
            _Outliner(op).outline(names.numbered(f"{function and function.sym_name}{LOOP_KERNEL}"))


def _is_constant(value: Value) -> bool:
    return (value.op.value if isinstance(value.op, fir.Convert) else value).const is not None


def _is_copied(value: Value) -> bool:
    """Whether the kernel makes it for itself."""
    maker = value.op
    if isinstance(maker, fir.Declare):
        return "__fortran_builtins" in maker.uniq_name or (bool(global_of(maker.memref)) and _is_copied(maker.memref))
    if variable := global_of(value):
        return variable.is_constant or is_registered(variable) or "__fortran_builtins" in variable.sym_name
    return (
        _is_constant(value)
        or isinstance(maker, _COPIED)
        or (isinstance(maker, _PARTS) and isinstance(value.type, ADDRESSES))
    )


def _sink(kernel: cuf.Kernel) -> None:
    b = Builder(kernel.loc)
    while wanted := {value: sites for value, sites in captures(kernel.body.walk()).items() if _is_copied(value)}:
        for value, sites in wanted.items():
            assert value.op
            redirect(sites, b.move_to_start(kernel.body.entry).clone(value.op).result)


def _is_local(variable: Value) -> bool:
    return isinstance(variable.op, fir.Declare) and isinstance(variable.op.memref.op, fir.Alloca)


def _may_be_read_after(variable: Value, kernel: Op) -> bool:
    others = [user for user in variable.users if not kernel.contains(user)]
    if _is_local(variable) and all(isinstance(user, fir.Store) for user in others):
        return False
    following = kernel.next
    while following and not any(map(following.contains, others)):
        following = following.next
    return not isinstance(following, fir.Store)


def _count(b: Builder, start: Value, end: Value, step: Value) -> Value:
    """Start a loop, and go on in its body."""
    body = Region(Block([index], b.loc))
    b.insert(scf.For(start, end, step, (), (), body))
    b.move_before(b.move_to_end(body.entry).insert(scf.Yield(())))
    return body.args[0]


class _Outliner:
    def __init__(self, op: cuf.Kernel) -> None:
        self.op, self.host = op, FirBuilder(op)
        self.device = Builder(op.loc).move_to_end(Block())
        self.entry = self.device.block
        self.arguments: list[Value] = []
        self.reductions: list[tuple[Value, Value, Reduction]] = []  # the host's variable, and a thread's
        self.afterwards: list[Callable[[], object]] = []

    def passed(self, value: Value) -> Value:
        self.arguments.append(value)
        return self.entry.add_arg(value.type, self.op.loc)

    def outline(self, name: str) -> None:
        op, host = self.op, self.host
        _sink(op)
        for value, sites in captures(op.body.walk()).items():
            redirect(sites, self._inside(value, [user for user, _ in sites]))
        trips = [self._trips(*bounds) for bounds in zip(op.lowerbound, op.upperbound, op.step, strict=True)]
        innermost_first = trips[::-1]
        grid, block = self._sizes(innermost_first[: len(_AXES)])
        self._loops(trips)
        for variable, own, reduction in self.reductions:
            self._reduce(variable, own, reduction, grid)
        self.device.insert(func.Return(()))
        kernel = func.Func(name, FunctionType(self.entry.arg_types, ()), Region(self.entry))
        kernel.loc = op.loc
        host.module.body.entry.insert(kernel.set_attrs({cuf.PROCEDURE_KEY: cuf.PROCEDURE.encode("global")}))
        grid_x, grid_y, grid_z, block_x, block_y, block_z = (host.convert(size, i32) for size in (*grid, *block))
        sizes, shared = (grid_x, grid_y, grid_z, block_x, block_y, block_z), host.number(0, i32)
        host.insert(cuf.KernelLaunch(SymbolRef(name), *sizes, shared, op.stream, self.arguments))
        for finish in self.afterwards:
            finish()
        op.erase()

    # Variables.

    def _inside(self, value: Value, users: Sequence[Op]) -> Value:
        """What stands in the kernel for a value of the host's."""
        type = pointee(value.type)
        declared = value.op if isinstance(value.op, fir.Declare) else None
        is_hosts_scalar = not ((declared and declared.data_attr) or isinstance(type, fir.SequenceType))
        if type is value.type or has_dynamic_size(type) or not (is_hosts_scalar or isinstance(type, DESCRIPTORS)):
            if value in self.op.reduce_operands:
                raise Decline(f"its reduction variable '{variable_name(value)}' is not a scalar of the host's")
            return self._declared(self.passed(value), value)
        stores = [user for user in users if isinstance(user, fir.Store)]
        loads = [user for user in users if isinstance(user, fir.Load)]
        is_counter = bool(stores) and self._stores_a_counter(stores[0])
        if len(stores) == len(users) and not is_counter and _may_be_read_after(value, self.op):
            return self._declared(self.passed(self._flag(value)), value)
        own = self._declared(self.device(fir.Alloca(type, uniq_name=declared.uniq_name if declared else None)), value)
        kind = dict(zip(self.op.reduce_operands, self.op.reduce_attrs or (), strict=True)).get(value)
        is_carried = bool(stores) and isinstance(users[0], fir.Load)
        if is_carried and not kind:
            kind = implied_reduction(loads, stores)
        if is_carried and not kind:
            problem = f"'{variable_name(value)}' is carried from one iteration to the next, and is no reduction"
            raise users[0].plain_error(f"{problem}; write it as `s = s + x` or `s = max(s, x)`")
        if kind:
            reduction = Reduction(kind, type)
            self.reductions.append((value, own, reduction))
            self.device.insert(fir.Store(reduction.neutral(self.device), own))
        elif not stores:
            self.device.insert(fir.Store(self.passed(self.host(fir.Load(value))), own))
        elif _is_local(value):  # so that the simulator can tell if the host counts on its last value
            self.afterwards.append(lambda: self.host.insert(fir.Store(self.host(fir.Undef(type)), value)))
        return own

    def _stores_a_counter(self, store: fir.Store) -> bool:
        return store.parent is self.op.body.entry and unconverted(store.value) in self.op.body.args

    def _declared(self, inner: Value, outer: Value) -> Value:
        """With the name that it has outside."""
        if not (name := variable_name(outer)) or not isinstance(inner.type, (*ADDRESSES, *DESCRIPTORS)):
            return inner
        return self.device(fir.Declare(inner, None, (), None, None, "_QFE" + name.partition("%")[0], out=inner.type))

    def _flag(self, variable: Value) -> Value:
        """A variable that is only set, as in `if (a(i) < 0) found = .true.`, is one for all threads."""
        host, type = self.host, pointee(variable.type)
        cell = host(cuf.Alloc(type, (), (), None, None, "device", fir.ReferenceType(type)))
        host.insert(cuf.DataTransfer(variable, cell, None, "host_device"))

        def fetch() -> None:
            host.insert(cuf.DataTransfer(cell, variable, None, "device_host"))
            host.insert(cuf.Free(cell, "device"))

        self.afterwards.append(fetch)
        return cell

    # The grid.

    def _trips(self, first: Value, last: Value, step: Value) -> Value:
        b = self.host
        span = b(arith.AddI(b(arith.SubI(last, first)), step))
        return b(arith.MaxSI(b(arith.DivSI(span, step)), b.number(0)))

    def _sizes(self, trips: Sequence[Value]) -> tuple[list[Value], list[Value]]:
        """`trips` are those along x, y and z, as far as there are loops."""

        def given(sizes: Sequence[Value], axis: int) -> Value | None:
            if sizes and axis >= len(sizes):
                return b.number(1)
            return b.convert(sizes[axis], index) if sizes and sizes[axis].const != -1 else None

        b, rank = self.host, len(trips)
        grid, block = [b.number(1)] * 3, [b.number(1)] * 3
        for axis, count in enumerate(trips):
            block[axis] = given(self.op.block, axis) or b.number(_BLOCKS[rank][axis])
            most = b.number(_MOST_REDUCING_BLOCKS[rank] if self.reductions else _MOST_BLOCKS)
            needed = b(arith.MaxSI(b(arith.CeilDivSI(count, block[axis])), b.number(1)))
            grid[axis] = given(self.op.grid, axis) or b(arith.MinSI(needed, most))
        return grid, block

    def _loops(self, trips: Sequence[Value]) -> None:
        op, b = self.op, self.device
        counters = []
        with b.excursion():
            for depth, (first, step, count) in enumerate(zip(op.lowerbound, op.step, trips, strict=True)):
                start, stride = b(arith.index_constant(0)), b(arith.index_constant(1))
                loops_inside = len(trips) - 1 - depth
                if loops_inside < len(_AXES):
                    axis = _AXES[loops_inside]
                    size = b(gpu.BlockDim(axis))
                    start = b(arith.AddI(b(arith.MulI(b(gpu.BlockId(axis)), size)), b(gpu.ThreadId(axis))))
                    stride = b(arith.MulI(b(gpu.GridDim(axis)), size))
                position = _count(b, start, self.passed(count), stride)
                counters.append(b(arith.AddI(self.passed(first), b(arith.MulI(position, self.passed(step))))))
            for argument, counter in zip(op.body.args, counters, strict=True):
                argument.replace_uses(counter)
            op.body.entry.args = []
            for end in [block.last for block in op.body.blocks if isinstance(block.last, fir.End)]:
                Builder(end.loc).move_before(end).insert(scf.Yield(()))
                end.erase()
            b.insert(scf.ExecuteRegion((), Region())).region.take_blocks(op.body)

    # Reductions.

    def _reduce(self, variable: Value, own: Value, reduction: Reduction, grid: Sequence[Value]) -> None:
        def element(b: Builder, array: Value, position: Value) -> Value:
            return b(fir.Coordinate(array, [position], array.type, fir.ReferenceType(reduction.type)))

        def combine_blocks() -> None:
            fetched = host(fir.AllocMem(type, (), [blocks]))
            shape = host(fir.Shape([blocks], fir.ShapeType(1)))
            host.insert(cuf.DataTransfer(partials, fetched, shape, "device_host"))
            with host.excursion():
                position = _count(host, host.number(0), blocks, host.number(1))
                part = host(fir.Load(element(host, fetched, position)))
                host.insert(fir.Store(reduction.combine(host(fir.Load(variable)), part, host), variable))
            host.insert(fir.FreeMem(fetched))
            host.insert(cuf.Free(partials, "device"))

        host, b, type = self.host, self.device, fir.SequenceType((DYNAMIC,), reduction.type)
        blocks = reduce(lambda product, size: host(arith.MulI(product, size)), grid)
        partials = host(cuf.Alloc(type, (), [blocks], None, None, "device", fir.ReferenceType(type)))
        parts = reduction.parts(b(fir.Load(own)), b)
        total = reduction.whole([b(gpu.AllReduce(part, op=reduction.name, uniform=True)) for part in parts], b)
        number = thread = zero = b(arith.index_constant(0))
        for axis in reversed(_AXES):
            number = b(arith.AddI(b(arith.MulI(number, b(gpu.GridDim(axis)))), b(gpu.BlockId(axis))))
            thread = b(arith.OrI(thread, b(gpu.ThreadId(axis))))
        first = Builder(b.loc).move_to_end(Block())
        first.insert(fir.Store(total, element(first, self.passed(partials), number)))
        first.insert(scf.Yield(()))
        b.insert(scf.If(b(arith.CmpI("eq", thread, zero)), (), Region(first.block), Region()))
        self.afterwards.append(combine_blocks)
