"""The sets of patterns that `transform.apply_patterns.memref` names."""

from __future__ import annotations

from gpuopt.dialects import memref
from gpuopt.dialects.transform.ops import pattern_sets as sets
from gpuopt.ir import MemRefType, Op, Rewriter, Rules
from gpuopt.ir.builtin.data_layout import DataLayout
from gpuopt.passes.memref import addresses, expand, fold_aliases
from gpuopt.passes.tensor import result_dims
from gpuopt.passes.to_llvm import strided_metadata
from gpuopt.passes.transform.meanings import patterns_named, plain_patterns

plain_patterns(
    "memref",
    expand_ops=expand.reshape_patterns,
    expand_strided_metadata=strided_metadata.patterns,
    extract_address_computations=addresses.address_patterns,
    fold_memref_alias_ops=fold_aliases.patterns,
    resolve_ranked_shaped_type_result_dims=result_dims.patterns,
)


@patterns_named("memref.alloc_to_alloca")
def alloc_to_alloca(options: sets.AllocToAlloca) -> Rules:
    patterns, limit = Rules(), options.size_limit

    @patterns.on(memref.Alloc)
    def on_the_stack(op: memref.Alloc, rw: Rewriter) -> Op | None:
        type = op.out.type
        frees = [user for user in op.out.users if isinstance(user, memref.Dealloc)]
        assert isinstance(type, MemRefType)
        if limit and not (type.is_static and type.size * DataLayout().size(type.element) < limit):
            return None
        if len(frees) != 1 or frees[0].parent is not op.parent:
            return None
        rw.erase(frees[0])
        return memref.Alloca.create(op.operands, [type], op.attrs)

    return patterns
