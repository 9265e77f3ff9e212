"""The rules for the ops that are calls of LLVM's own intrinsics."""

from __future__ import annotations

from gpuopt.dialects import llvm
from gpuopt.dialects.llvm.ops import coroutine_intrinsics as coroutines, rare_intrinsics as rare
from gpuopt.dialects.llvm.ops.exceptions import EhTypeidFor
from gpuopt.dialects.llvm.ops.predicated_intrinsics import Predicated
from gpuopt.ir import Decline, FloatAttr, IntegerAttr, Op, Rules, Type
from gpuopt.targets.llvm_ir.body import BodyWriter
from gpuopt.targets.llvm_ir.instructions import bundles_of, flags_of
from gpuopt.targets.llvm_ir.metadata import node_of
from gpuopt.targets.llvm_ir.operands import Operand, constant_of, poison
from gpuopt.targets.llvm_ir.spelling import mangled

rules = Rules()
rules.add(llvm.SSACopy, lambda op, w: w[op.arg])
rules.add(llvm.Assume, lambda op, w: w.call("llvm.assume", [w[op.cond]], suffix=bundles_of(op, w)))

# For each family: the types that its name is overloaded on (`r` for the result's, or the position of an
# argument), and its arguments (`*` for all operands, the position of one, or the key of a numeric property).
_FAMILIES: dict[tuple[type[Op], ...], tuple[str, str]] = {
    (llvm.FloatUnaryIntrinsic, llvm.FloatBinaryIntrinsic, llvm.FloatTernaryIntrinsic): ("r", "*"),
    (llvm.IntUnaryIntrinsic, llvm.IntBinaryIntrinsic, llvm.FunnelShift, llvm.Expect): ("r", "*"),
    (llvm.StackSave, llvm.VScale, llvm.StepVector, llvm.VectorInterleave2, llvm.MaskedExpandLoad): ("r", "*"),
    (llvm.Sincos, llvm.WithOverflow, llvm.IntReduction, llvm.FloatReduction, llvm.IsConstant): ("0", "*"),
    (llvm.OnPointer, llvm.VaCopy, llvm.VectorDeinterleave2, llvm.MaskedCompressStore): ("0", "*"),
    (llvm.OrderedReduction, llvm.PredicatedIntReduction): ("1", "*"),
    (llvm.Rounding, llvm.ThreeWayComparison, llvm.GetActiveLaneMask): ("r0", "*"),
    (llvm.Scaling,): ("r1", "*"),
    (llvm.Trap, llvm.DebugTrap): ("", "*"),
    (llvm.IsFPClass,): ("0", "* bit"),
    (llvm.Abs,): ("r", "* is_int_min_poison"),
    (llvm.CountZeros,): ("r", "* is_zero_poison"),
    (llvm.Memset,): ("02", "* isVolatile"),
    (llvm.MemsetInline,): ("02", "* len isVolatile"),
    (llvm.MemcpyInline,): ("012", "* len isVolatile"),
    (llvm.BlockWrite,): ("012", "* isVolatile"),
    (llvm.Prefetch,): ("0", "* rw hint cache"),
    (llvm.InvariantStart,): ("1", "size 0"),
    (llvm.InvariantEnd,): ("2", "0 size 1"),
    (llvm.VectorExtract,): ("r0", "* pos"),
    (llvm.VectorInsert,): ("r1", "* pos"),
    (llvm.MatrixMultiply,): ("r01", "* lhs_rows lhs_columns rhs_columns"),
    (llvm.MatrixTranspose,): ("r", "* rows columns"),
    (llvm.MatrixColumnMajorLoad,): ("r1", "* isVolatile rows columns"),
    (llvm.MatrixColumnMajorStore,): ("02", "* isVolatile rows columns"),
    (coroutines.CoroId, coroutines.CoroBegin, coroutines.CoroFree, coroutines.CoroPromise): ("", "*"),
    (coroutines.CoroSave, coroutines.CoroSuspend, coroutines.CoroResume): ("", "*"),
    (coroutines.FrameMeasure,): ("r", "*"),
    (EhTypeidFor, rare.ThreadlocalAddress): ("0", "*"),
    (rare.Annotation, rare.VarAnnotation, rare.PtrMask): ("01", "*"),
    (rare.ExpectWithProbability,): ("0", "* prob"),
    (rare.UBSanTrap,): ("", "failureKind"),
}
_RENAMED = {"vastart": "va_start", "vaend": "va_end", "vacopy": "va_copy"}


def _name(op: Op) -> str:
    name = op.name.removeprefix("llvm.intr.")
    return "llvm." + _RENAMED.get(name, name)


def arguments(op: Op, layout: str, w: BodyWriter) -> list[Operand]:
    """The arguments that a row of a table lists."""
    args: list[Operand] = []
    for part in layout.split():
        attr = op.get_attr(part)
        if isinstance(attr, (IntegerAttr, FloatAttr)):
            args.append(constant_of(attr, attr.type))
        else:
            args += w.all(op.operands if part == "*" else [op.operands[int(part)]])
    return args


def _add_family(kinds: tuple[type[Op], ...], overloads: str, layout: str) -> None:
    @rules.on(*kinds)
    def call(op: Op, w: BodyWriter) -> Operand:
        args, types = arguments(op, layout, w), list[Type]()
        if isinstance(op, llvm.FractionExp):
            types += getattr(op.out.type, "members", ())
        else:
            types += [op.result.type if at == "r" else args[int(at)].type for at in overloads]
        return w.intrinsic(_name(op), types, args, flags_of(op))


for _kinds, _row in _FAMILIES.items():
    _add_family(_kinds, *_row)


@rules.on(llvm.CallIntrinsic)
def call_by_name(op: llvm.CallIntrinsic, w: BodyWriter) -> Operand:
    return w.call(op.intrin, w.all(op.args), op.out.type if op.out else llvm.void, flags_of(op), bundles_of(op, w))


@rules.on(llvm.MaskedLoad, llvm.MaskedGather, llvm.MaskedStore, llvm.MaskedScatter)
def masked_access(
    op: llvm.MaskedLoad | llvm.MaskedGather | llvm.MaskedStore | llvm.MaskedScatter, w: BodyWriter
) -> Operand:
    args, at = w.all(op.operands), 0 if op.results else 1
    data, address = (op.results or op.operands)[0].type, args[at]
    if op.alignment:
        args[at] = Operand(address.type, f"align {op.alignment} {address.text}")
    return w.intrinsic(_name(op), [data, address.type], [*args, poison(data)][:3])


@rules.on(llvm.ConstrainedRounding, rare.ConstrainedFPExt)
def constrained_conversion(op: llvm.ConstrainedRounding | rare.ConstrainedFPExt, w: BodyWriter) -> Operand:
    modes = [f'!"round.{op.roundingmode}"'] if isinstance(op, llvm.ConstrainedRounding) else []
    modes.append(f'!"fpexcept.{op.exception_behavior}"')
    args = [w[op.arg], *[Operand(llvm.MetadataType(), mode) for mode in modes]]
    name = f"{_name(op)}.{mangled(op.out.type)}.{mangled(op.arg.type)}"
    return w.call(name, args, op.out.type, suffix="strictfp")


@rules.on(rare.NoAliasScopeDecl)
def scope_declaration(op: rare.NoAliasScopeDecl, w: BodyWriter) -> Operand:
    scopes = w.module.metadata(node_of(op.scope, w.module))
    return w.intrinsic(_name(op), (), [Operand(llvm.MetadataType(), scopes)])


@rules.on(coroutines.CoroEnd)
def coroutine_end(op: coroutines.CoroEnd, w: BodyWriter) -> Operand:
    if op.out.is_used:
        raise Decline("its result is used, and LLVM's intrinsic has none")
    return w.call(_name(op), w.all(op.operands))


@rules.on(Predicated)
def predicated(op: Predicated, w: BodyWriter) -> Operand:
    """A conversion or an access is overloaded on all that it takes and gives, but for the mask and the length."""
    is_mixed = any(field in op.declaration.fields for field in ("src", "ptr"))
    return w.intrinsic(_name(op), op.result_types + (op.operand_types[:-2] if is_mixed else ()), w.all(op.operands))
