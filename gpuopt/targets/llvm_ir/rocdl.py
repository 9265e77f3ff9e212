"""The rules for the rocdl dialect."""

from __future__ import annotations

from gpuopt.dialects import llvm, rocdl
from gpuopt.dialects.rocdl.intrinsics import Intrinsic
from gpuopt.ir import Decline, IntegerAttr, Op, Rules, i64
from gpuopt.ir.declare.fields import PropField
from gpuopt.targets.llvm_ir.body import BodyWriter
from gpuopt.targets.llvm_ir.operands import Operand, integer

rules = Rules()


@rules.on(Intrinsic)
def intrinsic(op: Intrinsic, w: BodyWriter) -> Operand:
    args: list[Operand] = []
    for name, field in op.declaration.fields.items():
        if field.role == "operand":
            args += w.all([op.operands[position] for position in op.field_span(name)])
        elif isinstance(field, PropField) and isinstance(number := op.get_attr(field.key), IntegerAttr):
            args.append(integer(number.value, number.type))
    if any(at != "out" and at >= len(op.operands) for at in op.overloads):
        raise Decline("its intrinsic takes more operands")
    types = [op.result.type if at == "out" else op.operands[at].type for at in op.overloads]
    return w.intrinsic("llvm.amdgcn." + op.name.removeprefix("rocdl.").replace("_", "."), types, args)


@rules.on(rocdl.Size)
def size(op: Op, w: BodyWriter) -> Operand:
    name = "__ockl_get_num_groups" if ".grid." in op.name else "__ockl_get_local_size"
    type = op.result.type
    wide = w.call(name, [integer("xyz".index(op.name[-1]))], i64)
    # As in mlir-translate, the size is not narrowed only to be widened again.
    is_widened = all(isinstance(user, (llvm.SExt, llvm.ZExt)) and user.out.type is i64 for user in op.result.users)
    return wide if is_widened else w.cast("trunc", wide, type)


@rules.on(rocdl.Barrier)
def barrier(op: Op, w: BodyWriter) -> None:
    w.emit(llvm.void, 'fence syncscope("workgroup") release')
    w.call("llvm.amdgcn.s.barrier", [])
    w.emit(llvm.void, 'fence syncscope("workgroup") acquire')
