"""The rules for exceptions, the addresses of blocks and functions, and debug records."""

from __future__ import annotations

from gpuopt.dialects import llvm
from gpuopt.dialects.llvm.ops.block_addresses import BlockAddress, BlockTag, IndirectBr, tagged
from gpuopt.dialects.llvm.ops.debug_intrinsics import DbgDeclare, DbgLabel, DbgValue
from gpuopt.dialects.llvm.ops.exceptions import Invoke, Landingpad, Resume, clause_keyword
from gpuopt.dialects.llvm.ops.linking import DSOLocalEquivalent
from gpuopt.ir import Decline, Rules
from gpuopt.targets.llvm_ir.body import BodyWriter, labels_of
from gpuopt.targets.llvm_ir.instructions import bundles_of, call_of, weights_of
from gpuopt.targets.llvm_ir.operands import Constant, Operand
from gpuopt.targets.llvm_ir.spelling import convention_text, global_name, listed, type_text, words

rules = Rules()
rules.add(Resume, lambda op, w: w.emit(llvm.void, "resume", w[op.value]))
rules.add(BlockTag, lambda op, w: None)
rules.add(
    DSOLocalEquivalent, lambda op, w: Constant(op.out.type, f"dso_local_equivalent {global_name(op.function_name)}")
)


@rules.on(Invoke)
def invoke(op: Invoke, w: BodyWriter) -> Operand:
    normal, unwind = w.targets(op)
    suffix = words(bundles_of(op, w), f"to {normal} unwind {unwind}{weights_of(op.branch_weights, w)}")
    return call_of(op, words("invoke", convention_text(op.cconv)), suffix, w)


@rules.on(Landingpad)
def landing_pad(op: Landingpad, w: BodyWriter) -> Operand:
    if not all(isinstance(w[clause], Constant) for clause in op.clauses):
        raise Decline("its clauses must be constants")
    clauses = [f"{clause_keyword(clause)} {w[clause]}" for clause in op.clauses]
    return w.emit(op.out.type, "landingpad", type_text(op.out.type), op.cleanup and "cleanup", *clauses)


@rules.on(BlockAddress)
def block_address(op: BlockAddress, w: BodyWriter) -> Operand:
    name, tag = op.block_addr.function.root, op.block_addr.tag
    function = w.module.symbols[name]
    assert isinstance(function, llvm.Func)
    mark = tagged(function, tag)
    if mark is None or mark.parent is None or mark.parent.is_entry:
        raise Decline(f"no block of '{name}' after the first has the tag {tag.id}")
    return Constant(op.out.type, f"blockaddress({global_name(name)}, %{labels_of(function.body)[mark.parent]})")


@rules.on(IndirectBr)
def indirect_branch(op: IndirectBr, w: BodyWriter) -> Operand:
    with_phis = [block for block in op.successors if block.args]
    if len(set(with_phis)) < len(with_phis):
        raise Decline("it lists a block with arguments twice")
    return w.emit(llvm.void, f"indirectbr {w[op.addr]}, [{listed(w.targets(op))}]")


@rules.on(DbgValue, DbgLabel)
def debug_record(op: DbgValue | DbgLabel, w: BodyWriter) -> None:
    """LLVM has no record without a location."""
    debug = w.module.debug
    place = debug.location(op.loc, w.subprogram)
    if place and isinstance(op, DbgLabel):
        w.lines.append(f"    #dbg_label({debug.node(op.label)}, {place})")
    elif place and isinstance(op, DbgValue):
        parts = w[op.value], debug.node(op.var_info), debug.node(op.location_expr), place
        w.lines.append(f"    #dbg_{'declare' if isinstance(op, DbgDeclare) else 'value'}({listed(parts)})")
