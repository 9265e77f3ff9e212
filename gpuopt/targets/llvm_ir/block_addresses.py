"""The rules for the addresses of blocks and the branches to them, and for the local address of a function."""

from __future__ import annotations

from gpuopt.dialects import llvm
from gpuopt.dialects.llvm.ops.block_addresses import BlockAddress, BlockTag, IndirectBr, tags_of
from gpuopt.dialects.llvm.ops.linking import DSOLocalEquivalent
from gpuopt.ir import Attribute, Decline, Rules
from gpuopt.targets.llvm_ir.body import BodyWriter, labels_of
from gpuopt.targets.llvm_ir.operands import Constant, Operand
from gpuopt.targets.llvm_ir.spelling import global_name, listed

rules = Rules()
rules.add(BlockTag, lambda op, w: None)
rules.add(
    DSOLocalEquivalent, lambda op, w: Constant(op.out.type, f"dso_local_equivalent {global_name(op.function_name)}")
)


@rules.on(BlockAddress)
def block_address(op: BlockAddress, w: BodyWriter) -> Operand:
    name, tag = op.block_addr.function.root, op.block_addr.tag
    known = w.module.tagged_labels
    if name not in known:
        function = w.module.symbols[name]
        assert isinstance(function, llvm.Func)
        known[name] = _labels_by_tag(function)
    if tag not in known[name]:
        raise Decline(f"no block of '{name}' after the first has the tag {tag.id}")
    return Constant(op.out.type, f"blockaddress({global_name(name)}, %{known[name][tag]})")


def _labels_by_tag(function: llvm.Func) -> dict[Attribute, str]:
    """The entry block has no address."""
    labels = labels_of(function.body)
    return {tag: labels[op.parent] for tag, op in tags_of(function).items() if op.parent and not op.parent.is_entry}


@rules.on(IndirectBr)
def indirect_branch(op: IndirectBr, w: BodyWriter) -> Operand:
    with_phis = [block for block in op.successors if block.args]
    if len(set(with_phis)) < len(with_phis):
        raise Decline("it lists a block with arguments twice")
    return w.emit(llvm.void, f"indirectbr {w[op.addr]}, [{listed(w.targets(op))}]")
