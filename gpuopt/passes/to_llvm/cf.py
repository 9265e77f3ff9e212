"""Lowers the cf dialect to the LLVM dialect. `rules` are for branches; a GPU has its own `cf.assert`."""

from __future__ import annotations

from gpuopt.dialects import cf, llvm
from gpuopt.ir import Op, Rules
from gpuopt.passes.to_llvm.lowering import Lowering, lower_reachable
from gpuopt.passes.to_llvm.types import LLVMTypes
from gpuopt.rewrite.conversion import Target

rules, host_assert_rules = Rules(), Rules()


def convert_cf_to_llvm(root: Op, *, index_bitwidth: int = 0) -> None:
    """Lower branches and assertions to the LLVM dialect.

        cf.br ^bb1(%i : index)

    becomes

        llvm.br ^bb1(%i : i64)

    A failed assertion calls `puts` and `abort`.

    index-bitwidth: the width of `index`; 0 is 64.
    """
    target = Target(illegal=("cf",), otherwise=True)
    lower_reachable(root, rules + host_assert_rules, LLVMTypes(index_bitwidth), target)


_BRANCHES: dict[type[Op], type[Op]] = {cf.Branch: llvm.Br, cf.CondBranch: llvm.CondBr, cf.Switch: llvm.Switch}


@rules.on(*_BRANCHES)
def branch(op: Op, new: Op, rw: Lowering) -> Op:
    for block in op.successors:
        if block.args:
            rw.convert_block(block)
    attrs = op.attrs.updated(dict.fromkeys(op.discardable_attrs)) if isinstance(op, cf.Switch) else op.attrs
    return _BRANCHES[op.__class__].create(new.operands, (), attrs, (), op.successors)


@host_assert_rules.on(cf.Assert)
def abort_unless(op: cf.Assert, new: cf.Assert, rw: Lowering) -> None:
    region, block, rest = rw.split_here()
    failure = rw.add_block(region)

    rw.call("puts", [rw.c_string("assert_msg", op.msg)])
    rw.call("abort", [])
    rw.insert(llvm.Unreachable())
    rw.move_to_end(block).insert(llvm.CondBr(new.arg, rest, (), failure, ()))
    rw.erase(op)
