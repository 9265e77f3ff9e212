"""Changes FIR into what the lowering expects, and mends what Flang 22 makes of some CUDA Fortran."""

from __future__ import annotations

from gpuopt.dialects import arith, builtin, cuf, fir, func, llvm
from gpuopt.dialects.fir.queries import element_type, has_dynamic_size, pointee
from gpuopt.ir import NO_ATTRS, Builder, FloatType, Op, SymbolRef, Value, i1
from gpuopt.passes.cuf.layout import footprint
from gpuopt.passes.cuf.sides import KERNELS, procedure_kind


def prepare(root: builtin.Module) -> None:
    users: dict[str, list[Op]] = {}
    for op in root.walk():
        if isinstance(op, (fir.Call, cuf.KernelLaunch)) and isinstance(op.callee, SymbolRef):
            users.setdefault(op.callee.leaf, []).append(op)
        elif isinstance(op, llvm.AtomicCmpXchg):
            _give_old_value(op)
        elif isinstance(op, cuf.Kernel) and not op.body.has_one_block:
            _run_one_iteration(op)
    for function in root.find(func.Func):
        if function.is_declaration:
            continue
        _sort_shared_arrays(function)
        if procedure_kind(function) in KERNELS:
            _pass_records_by_value(function, users.get(function.sym_name, []))
        if any(isinstance(type, fir.SequenceType) for type in function.function_type.results):
            _pass_room_for_result(function, users.get(function.sym_name, []))


def _give_old_value(op: llvm.AtomicCmpXchg) -> None:
    """ATOMICCAS gives what was in memory. Flang takes whether it swapped, and converts that to a number."""
    flags = [user.out for user in op.out.users if isinstance(user, llvm.ExtractValue) and user.out.type is i1]
    given = op.val.op.operands[0].type if isinstance(op.val.op, llvm.Bitcast) else op.val.type
    for cast in [user for flag in flags for user in flag.users if isinstance(user, fir.Convert)]:
        b = Builder(cast.loc).move_before(cast)
        old = b(llvm.ExtractValue(op.out, (0,)))
        cast.value = b(llvm.Bitcast(old, given)) if isinstance(given, FloatType) and given is not old.type else old


def _run_one_iteration(kernel: cuf.Kernel) -> None:
    """Where the loops hold a DO WHILE or a GO TO, Flang also puts all of them into the body, which is one iteration.

    Such a loop starts by storing its number of trips and then its first value, and goes on by adding to that.
    """
    counters: dict[Value, Value] = {}
    for block in kernel.body.blocks:
        stores = [op for op in block.ops if isinstance(op, fir.Store)]
        for before, store in zip([None, *stores], stores, strict=False):
            given = store.value.op
            if (given.value if isinstance(given, fir.Convert) else store.value) in kernel.body.args:
                counters[store.memref] = store.value
            elif store.memref in counters and before and not _adds_to(store):
                before.value = Builder(before.loc).move_before(before)(arith.constant(1, before.value.type))
                store.value = counters[store.memref]


def _adds_to(store: fir.Store) -> bool:
    total = store.value.op
    return isinstance(total, arith.AddI) and isinstance(total.lhs.op, fir.Load) and total.lhs.op.memref is store.memref


def _sort_shared_arrays(function: func.Func) -> None:
    """Put automatic arrays with wider elements first, so that the sum of their sizes is enough for a launch."""
    ops = function.body.entry.ops
    arrays = [op for op in ops if isinstance(op, cuf.SharedMemory) and has_dynamic_size(op.in_type)]
    if len(arrays) < 2:
        return
    end = arrays[-1].next
    assert end
    for array in sorted(arrays, key=lambda op: -footprint(element_type(op.in_type)).alignment):
        moved, op = set[Value](array.results), array.next
        array.move_before(end)
        while op and op is not array and op is not end:  # what declares it goes with it
            following = op.next
            if any(not moved.isdisjoint(inner.operands) for inner in op.walk()):
                moved.update(op.results)
                op.move_before(end)
            op = following


def _pass_records_by_value(kernel: func.Func, launches: list[Op]) -> None:
    """Flang passes the address of a copy on the host's stack, which a kernel cannot read."""
    for position, parameter in enumerate(kernel.body.args):
        record = pointee(parameter.type)
        declarations = [user for user in parameter.users if isinstance(user, fir.Variable)]
        is_value = any("value" in (each.fortran_attrs or ()) for each in declarations)
        if not is_value or record is parameter.type or not isinstance(record, fir.RecordType):
            continue
        b = Builder(kernel.loc).move_to_start(kernel.body.entry)
        copy = b(fir.Alloca(record))
        parameter.replace_uses(copy)
        parameter.type = record
        b.insert(fir.Store(parameter, copy))
        for launch in launches:
            at = launch.field_span("args").start + position
            launch.set_operand(at, Builder(launch.loc).move_before(launch)(fir.Load(launch.operands[at])))
    kernel.set_signature(kernel.body.entry.arg_types, ())


def _pass_room_for_result(function: func.Func, calls: list[Op]) -> None:
    """A function that gives an array writes it where its caller keeps it."""
    loads = [end.operands[0].op for end in function.find(func.Return)]
    saves = [user for call in calls for user in call.result.users]
    if not all(isinstance(op, fir.Load) for op in loads) or [type(op) for op in saves] != [fir.SaveResult] * len(calls):
        return
    variable = loads[0].operands[0] if loads and loads[0] else None
    while variable and isinstance(variable.op, (fir.Declare, fir.Convert)):
        variable = variable.op.operands[0]
    if not variable or not isinstance(variable.op, fir.Alloca):
        return
    variable.replace_uses(function.body.entry.add_arg(variable.type, function.loc))
    for end in function.find(func.Return):
        end.set_operands(())
    function.set_signature(function.body.entry.arg_types, ())
    function.arg_attrs = function.arg_attrs and [*function.arg_attrs, NO_ATTRS]
    for call, save in zip(calls, saves, strict=True):
        assert isinstance(call, fir.Call) and isinstance(save, fir.SaveResult)
        Builder(call.loc).move_before(save).insert(fir.Call(call.callee, [*call.operands, save.memref], ()))
        save.erase()
        call.erase()
