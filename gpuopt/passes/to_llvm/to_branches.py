"""The first half of lowering a whole program: from any level to branches and ops that have a rule for LLVM."""

from __future__ import annotations

from gpuopt.dialects import llvm, memref
from gpuopt.interfaces.flow import last_op
from gpuopt.interfaces.memory import ExposesAddress, ViewLike
from gpuopt.ir import Op, Rewriter, Rules
from gpuopt.passes.manager import run_stage
from gpuopt.passes.to_llvm.leftovers import has_dialect, kinds_in
from gpuopt.rewrite.greedy import apply_greedily


def lower_to_branches(scope: Op) -> None:
    """A pass is skipped, and is not even imported, if the scope has nothing for it."""
    kinds = kinds_in(scope)
    if has_dialect(kinds, "linalg"):
        from gpuopt.passes.linalg.loops import convert_linalg_to_loops

        run_stage("convert-linalg-to-loops", [scope], convert_linalg_to_loops)
        kinds = kinds_in(scope)
    if has_dialect(kinds, "complex"):
        from gpuopt.passes.arith.complex_to_standard import split_into_parts

        run_stage("convert-complex-to-standard", [scope], split_into_parts)
    if memref.AllocaScope in kinds:
        _open_alloca_scopes(scope)
    if any(kind.name == "vector.mask" for kind in kinds):
        from gpuopt.passes.vector.masking import lower_vector_mask

        run_stage("lower-vector-mask", [scope], lower_vector_mask)
    if has_dialect(kinds, "vector"):
        from gpuopt.passes.to_llvm.vector_to_scf import convert_vector_to_scf

        run_stage("convert-vector-to-scf", [scope], convert_vector_to_scf)
        kinds = kinds_in(scope)
    else:
        apply_greedily(scope, Rules())  # which is all that pass would do
    if any(issubclass(kind, (ViewLike, ExposesAddress)) for kind in kinds):
        from gpuopt.passes.to_llvm import strided_metadata

        # Without a view to expand, this would only fold what has just been folded.
        if any(map(strided_metadata.patterns.of, kinds)):
            run_stage("expand-strided-metadata", [scope], strided_metadata.expand_strided_metadata)
            kinds = kinds_in(scope)
    if has_dialect(kinds, "affine"):
        from gpuopt.passes.to_llvm.affine import lower_affine

        run_stage("lower-affine", [scope], lower_affine)
        kinds = kinds_in(scope)
    if has_dialect(kinds, "scf"):
        from gpuopt.passes.to_llvm.scf import convert_scf_to_cf

        if has_dialect(kinds, "async"):
            from gpuopt.passes.to_llvm.async_bodies import outline_async_control_flow

            outline_async_control_flow(scope)
        run_stage("convert-scf-to-cf", [scope], convert_scf_to_cf)


def _open_alloca_scopes(scope: Op) -> None:
    """Such a scope has one block, so what is in it could not become branches."""
    rw = Rewriter()
    for op in [each for each in scope.walk() if isinstance(each, memref.AllocaScope)]:
        body, end = op.regions[0].entry, last_op(op.regions[0])
        if any(each.regions or each.dialect == "vector" for each in body.ops):
            rw.build_at(op)
            stack = rw(llvm.StackSave(llvm.ptr))
            rw.inline_block(body, rw.block, op)
            rw.insert(llvm.StackRestore(stack))
            rw.replace(op, end.operands)
            end.erase()
