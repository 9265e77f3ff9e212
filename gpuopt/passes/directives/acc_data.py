"""The passes that make OpenACC's regions use the device's copies of variables, and map those that no clause names."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence

from gpuopt.dialects import acc, memref
from gpuopt.dialects.acc.attributes import VariableName
from gpuopt.dialects.acc.types import is_pointer
from gpuopt.ir import UNIT, Block, Builder, MemRefType, Op, Region, SymbolRef, Value
from gpuopt.ir.symbols import lookup, nearest_table
from gpuopt.passes.directives.offloading import values_from_outside


def _entries(op: Op) -> list[acc.DataEntry]:
    values: Sequence[Value] = op.data if isinstance(op, acc.WithData) else ()
    if isinstance(op, (acc.Compute, acc.Loop)):
        values = [*values, *op.reductions, *op.privates, *op.firstprivates]
    return [value.op for value in values if isinstance(value.op, acc.DataEntry)]


def _lifetime(enter: acc.DeclareEnter) -> Iterator[Op]:
    """The ops of its block that run before its end."""
    op = enter.next
    while op and not (isinstance(op, acc.DeclareExit) and op.token is enter.token):
        yield op
        op = op.next


def _scope(op: Op) -> list[Op]:
    """The ops for which the clauses of `op` hold. Data that merely stays on the device is used only there."""
    if isinstance(op, acc.DeclareEnter):
        inner = [each for outer in _lifetime(op) for each in outer.walk()]
    else:
        inner = op.walk()[1:]
    if isinstance(op, (acc.Data, acc.Declare, acc.DeclareEnter)):
        return [each for each in inner if each.enclosing(acc.Compute)]
    return inner


def _substitute(ops: Sequence[Op], entries: Sequence[acc.DataEntry], to_device: bool = True) -> None:
    users = set(ops)
    for entry in entries:
        old, new = (entry.var, entry.acc_var) if to_device else (entry.acc_var, entry.var)
        old.replace_uses(new, users.__contains__)


def openacc_legalize_data_values(
    root: Op, *, host_to_device: bool = True, apply_to_acc_data_construct: bool = True
) -> None:
    """In each OpenACC region, use what a data clause gives in place of the variable that it names.

        %copy = acc.copyin varPtr(%a : memref<8xf32>) -> memref<8xf32>
        acc.parallel dataOperands(%copy : memref<8xf32>) { ... memref.load %a[%i] ... }

    becomes

        acc.parallel dataOperands(%copy : memref<8xf32>) { ... memref.load %copy[%i] ... }

    host-to-device: if false, the other way round.
    apply-to-acc-data-construct: also for the clauses of `acc.data`, `acc.declare` and `acc.host_data`.
    """
    for op in root.walk_post():
        is_data = apply_to_acc_data_construct and isinstance(op, (acc.Data, acc.Declare, acc.HostData))
        if is_data or isinstance(op, (acc.Compute, acc.Loop, acc.DeclareEnter)):
            _substitute(_scope(op), _entries(op), host_to_device)


def _mapped_around(op: acc.Compute, declarations: Mapping[Op, Sequence[Op]]) -> dict[Value, acc.DataEntry]:
    """The variables that are known to be on the device."""
    holders: list[Op] = []
    for outer in op, *op.ancestors():
        if isinstance(outer, (acc.Compute, acc.Data)):
            holders.append(outer)
        holders += declarations.get(outer, ())
    kinds = acc.Copyin, acc.Create, acc.Present, acc.NoCreate, acc.DevicePtr
    return {entry.var: entry for holder in reversed(holders) for entry in _entries(holder) if isinstance(entry, kinds)}


def _copying_recipe(op: Op, type: MemRefType) -> SymbolRef:
    name = "firstprivatization_" + re.sub(r"[^\w.]", "_", str(type).replace("?", "U"))
    table = nearest_table(op)
    if table and not lookup(table, name):
        b, init, copy = Builder(op.loc), Block([type], op.loc), Block([type, type], op.loc)
        b.move_to_end(init).insert(acc.Yield([b(memref.Alloca.of(type))]))
        b.move_to_end(copy).insert(memref.Copy(copy.args[0], copy.args[1]))
        b.insert(acc.Terminator())
        b.move_to_start(table.regions[0].entry).insert(acc.FirstprivateRecipe(name, type, Region(init), Region(copy)))
    return SymbolRef(name)


def _implicit_entry(
    op: acc.Compute, var: Value, known: acc.DataEntry | None, default: str | None, copies_reductions: bool
) -> acc.DataEntry:
    if known:
        kind = type(known) if isinstance(known, (acc.NoCreate, acc.DevicePtr)) else acc.Present
        return kind.of(var, known.bounds)
    if not isinstance(var.type, MemRefType):
        raise op.error(f"uses a variable of type '{var.type}', which needs a data clause since its size is not known")
    is_scalar = not var.type.rank
    is_reduced = all(isinstance(user, acc.Reduction) for user in var.users if op.contains(user))
    if is_scalar and not (is_reduced and copies_reductions) and not isinstance(op, acc.Kernels):
        own = acc.Firstprivate.of(var)
        own.recipe = _copying_recipe(op, var.type)
        return own
    if not is_scalar and default == "present":
        return acc.Present.of(var).set_attrs({"acc.from_default": UNIT})
    copy = acc.Copyin.of(var)
    copy.clause = "acc_reduction" if is_scalar and is_reduced and copies_reductions else "acc_copy"
    return copy


def _exit_for(entry: acc.DataEntry) -> acc.DataExit | None:
    end: acc.DataExit
    if isinstance(entry, acc.Copyin):
        end = acc.Copyout(
            acc_var=entry.acc_var,
            var=entry.var,
            bounds=entry.bounds,
            queues=entry.queues,
            var_type=entry.var_type,
            clause="acc_copy",
        )
    elif isinstance(entry, (acc.Present, acc.NoCreate)):
        end = acc.Delete(acc_var=entry.acc_var, bounds=entry.bounds, queues=entry.queues, clause=entry.clause)
    else:
        return None
    return end.set_attrs(
        {key: entry.get_attr(key) for key in ("implicit", "name", "asyncOnly", "asyncOperandsDeviceType")}
    )


def acc_implicit_data(root: Op, *, enable_implicit_reduction_copy: bool = True) -> None:
    """Give each variable that a compute region uses without a clause the one that OpenACC implies.

        acc.parallel { ... memref.load %a[%i] ... }

    becomes

        %copy = acc.copyin varPtr(%a : memref<8xf32>) -> memref<8xf32> {implicit = true, ...}
        acc.parallel dataOperands(%copy : memref<8xf32>) { ... memref.load %copy[%i] ... }
        acc.copyout accPtr(%copy : memref<8xf32>) to varPtr(%a : memref<8xf32>) {implicit = true, ...}

    An array is copied in and out, or is `present` if it is known to be. A scalar is `firstprivate`, except in
    `acc.kernels`. The variables must be memrefs.

    enable-implicit-reduction-copy: copy a scalar that only reductions use in and out too.
    """
    declarations: dict[Op, list[Op]] = {}  # those in force at each op
    for enter in root.find(acc.DeclareEnter):
        for each in _lifetime(enter):
            declarations.setdefault(each, []).append(enter)
    for op in root.find(acc.Compute):
        holders = [outer for outer in (op, *op.ancestors()) if isinstance(outer, (acc.Compute, acc.Data))]
        default = next((outer.default for outer in holders if outer.default), None)
        if default == "none":
            continue
        b, mapped, entries = Builder(op.loc), _mapped_around(op, declarations), []
        named = {entry.var for entry in _entries(op) if isinstance(entry, acc.WithRecipe)}
        for var in values_from_outside(op.region):
            if not is_pointer(var.type) or isinstance(var.op, acc.DataEntry) or var in named:
                continue
            entry = _implicit_entry(op, var, mapped.get(var), default, enable_implicit_reduction_copy)
            name = var.op and var.op.get_attr("acc.var_name")
            entry.implicit = True
            entry.variable_name = name.text_name if isinstance(name, VariableName) else ""
            entry.queues, entry.queue_devices, entry.async_only = op.queues, op.queue_devices, op.async_only
            entries.append(b.move_before(op).insert(entry))
            if end := _exit_for(entry):
                b.move_after(op).insert(end)
        _substitute(op.walk()[1:], entries)
        op.firstprivates = [*op.firstprivates, *[each.acc_var for each in entries if isinstance(each, acc.WithRecipe)]]
        op.data = [*op.data, *[each.acc_var for each in entries if not isinstance(each, acc.WithRecipe)]]
