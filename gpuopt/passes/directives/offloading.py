"""The passes that make regions ready to become kernels."""

from __future__ import annotations

from gpuopt.dialects import acc, arith, gpu
from gpuopt.dialects.acc.clauses import ANY_DEVICE
from gpuopt.interfaces.memory import GlobalAddress, ViewLike
from gpuopt.ir import CONSTANT, Builder, Op, Region, Rewriter, Rules, Value, i32
from gpuopt.ir.symbols import lookup, symbol_uses
from gpuopt.rewrite.greedy import apply_greedily


def values_from_outside(body: Region) -> list[Value]:
    """In the order of their first uses, inner ops first."""
    ops = [op for block in body.blocks for outer in block.ops for op in outer.walk_post()]
    return list(dict.fromkeys(value for op in ops for value in op.operands if not body.contains(value.block)))


def _device_can_make(value: Value) -> bool:
    while isinstance(value.op, ViewLike) and (source := value.op.view_source(value)):
        value = source
    op = value.op
    if isinstance(op, GlobalAddress):
        symbols = [lookup(op, symbol) for _, symbol in symbol_uses(op)]
        return all(each and (each.get_attr("acc.declare") or each.get_attr("constant")) for each in symbols)
    return isinstance(op, acc.Bounds) or bool(op and op.traits & CONSTANT)


def _take_in(body: Region) -> bool:
    """One step: the operands of what is taken in come from outside in their turn."""
    found = {value.op: value for value in values_from_outside(body) if value.op and _device_can_make(value)}
    shared = {op: value for op, value in found.items() if not all(body.contains(user.parent) for user in value.users)}
    for op in found:
        if op not in shared:
            op.move_before(body.entry.ops[0])
    b = Builder().move_to_start(body.entry)
    for op, value in shared.items():
        value.replace_uses(b.clone(op).results[value.index], lambda user: body.contains(user.parent))
    return bool(found)


def offload_livein_value_canonicalization(root: Op) -> None:
    """Move or copy into each OpenACC compute region and `gpu.launch` what need not be passed to it.

        %c0 = arith.constant 0 : index
        acc.serial { ... memref.load %a[%c0] ... }

    becomes

        acc.serial { %c0 = arith.constant 0 : index ... memref.load %a[%c0] ... }

    That is constants, `acc.bounds`, and the addresses of globals that the device has, with their views.
    """
    for op in root.walk_post():
        if isinstance(op, (acc.Compute, gpu.Launch)):
            while _take_in(op.regions[0]):
                pass


def _serial_to_parallel(op: acc.Serial, rw: Rewriter) -> Op:
    ones = [rw(arith.constant(1, i32))]
    shared = "queues", "waits", "condition", "self_condition", "reductions", "privates", "firstprivates", "data"
    new = acc.Parallel(
        num_gangs=ones, num_workers=ones, vector_length=ones, **{name: getattr(op, name) for name in shared}
    )
    new.set_attrs({key: attr for key, attr in op.attrs.items if key != "operandSegmentSizes"})
    new.gang_lengths = [1]
    new.gang_devices = new.worker_devices = new.vector_devices = [ANY_DEVICE]
    new.region.take_blocks(op.region)
    return new


def acc_legalize_serial(root: Op) -> None:
    """Turn each `acc.serial` into an `acc.parallel` of one gang, one worker and one lane.

        acc.serial { ... }

    becomes

        acc.parallel num_gangs({%c1 : i32}) num_workers(%c1 : i32) vector_length(%c1 : i32) { ... }
    """
    rules = Rules()
    rules.add(acc.Serial, _serial_to_parallel)
    apply_greedily(root, rules)
