"""Which attributes the translation knows. Any other that could bear on the output is refused, and never dropped."""

from __future__ import annotations

from collections.abc import Container
from functools import cache

from gpuopt.ir import Decline, DictAttr, Op
from gpuopt.ir.declare.declaration import Declaration

# The dialects whose discardable attributes mean something to LLVM. Those of the others are notes for passes.
_BEARING = "llvm.", "nvvm.", "rocdl.", "xevm.", "omp."
# These have done their work by the time that an op is in the llvm dialect.
_SPENT = "llvm.emit_c_interface", "llvm.bareptr", "llvm.workgroup_attribution", "nvvm.cubin", "rocdl.hsaco"

# A property is listed once every rule for an op that has it translates it.
_OF_SYMBOLS = """addr_space alignment always_inline arg_attrs arm_in_za arm_inout_za arm_locally_streaming arm_new_za
    arm_out_za arm_preserves_za arm_streaming arm_streaming_compatible CConv comdat constant convergent dbg_exprs
    denormal_fp_math denormal_fp_math_f32 dso_local externally_initialized fp_contract frame_pointer
    function_entry_count function_type garbageCollector global_type inline_hint instrument_function_entry
    instrument_function_exit intel_reqd_sub_group_size linkage memory_effects no_infs_fp_math no_inline no_nans_fp_math
    no_signed_zeros_fp_math no_unwind objects offloadingHandler optimize_none passthrough personality
    prefer_vector_width reciprocal_estimates reqd_work_group_size res_attrs section sym_name sym_visibility target_cpu
    target_features target_specific_attrs thread_local_ tune_cpu unnamed_addr uwtable_kind value vec_type_hint
    visibility_ vscale_range will_return work_group_size_hint"""
_OF_INSTRUCTIONS = """alias_scopes asm_dialect asm_string bin_op branch_weights callee case_operand_segments case_values
    constraints dereferenceable elem_type failure_ordering fastmathFlags global_name has_side_effects inalloca invariant
    invariantGroup is_align_stack isDisjoint isExact kernel mask noalias_scopes nonNeg nontemporal noWrapFlags
    op_bundle_sizes op_bundle_tags operand_attrs operandSegmentSizes ordering overflowFlags position predicate
    rawConstantIndices success_ordering syncscope tail_call_kind TailCallKind tbaa var_callee_type volatile_ weak"""
_OF_INTRINSICS = """bit cache columns fpExceptionBehavior hint intrin is_int_min_poison is_zero_poison isVolatile kind
    len lhs_columns lhs_rows pos range rhs_columns roundingmode rows rw scope size"""
_OF_RARE_OPS = """access_groups address_space alias_type block_addr cleanup ctors data dtors failureKind flags
    function_name i_func_type indbr_operand_segments label locationExpr loop_annotation options priorities prob resolver
    resolver_type tag varInfo"""
_PROPERTIES = frozenset(f"{_OF_RARE_OPS} {_OF_SYMBOLS} {_OF_INSTRUCTIONS} {_OF_INTRINSICS}".split())


@cache
def untranslated_properties(declaration: Declaration) -> list[str]:
    return [key for key in declaration.keys if key not in _PROPERTIES]


def refuse_unknown(attrs: DictAttr, known: Container[str], place: str = "") -> None:
    for key, _ in attrs.items:
        if key.startswith(_BEARING) and key not in known and key not in _SPENT:
            raise Decline(f"gpuopt does not translate the attribute '{key}'{place}")


def check_attributes(op: Op, known: Container[str] = ()) -> None:
    """`known` has the discardable attributes that the caller translates."""
    # Each property of an op of these dialects is an argument of its intrinsic, or a part of that one's name.
    if op.dialect not in ("nvvm", "rocdl"):
        for key in untranslated_properties(op.declaration):
            if op.get_attr(key) is not None:
                raise Decline(f"gpuopt does not translate the property '{key}'")
    refuse_unknown(op.discardable, known, " on this op")
