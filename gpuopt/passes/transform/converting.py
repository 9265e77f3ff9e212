"""The meaning of `transform.apply_conversion_patterns`, and of the sets of rules that it lists."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from gpuopt.dialects import gpu
from gpuopt.dialects.transform.interfaces import listed_in
from gpuopt.dialects.transform.ops import pattern_sets
from gpuopt.dialects.transform.ops.applying import ApplyConversionPatterns
from gpuopt.ir import ISOLATED, CompileError, Op, Rules
from gpuopt.ir.rules import Rule
from gpuopt.ir.symbols import nearest_table
from gpuopt.passes.tensor_cores.nvgpu_to_nvvm import NVGPU, NVGPU_ON_HOST
from gpuopt.passes.to_llvm import func, memref, scf_types, vector
from gpuopt.passes.to_llvm.all_dialects import OnlyDialects, check_dialects
from gpuopt.passes.to_llvm.device import nvvm, rocdl, wmma
from gpuopt.passes.to_llvm.device.amd_chips import read_chipset
from gpuopt.passes.to_llvm.device.expansions import bound_shuffles
from gpuopt.passes.to_llvm.device.lowering import WordLowering, nvidia_address_space
from gpuopt.passes.to_llvm.memref.allocation import Heap
from gpuopt.passes.to_llvm.scf import convert_scf_to_cf
from gpuopt.passes.to_llvm.types import LLVMTypes
from gpuopt.passes.transform.applying import require_apart
from gpuopt.passes.transform.meanings import State, conversion_named, failure, meaning_for_each
from gpuopt.passes.transform.registry import rules_of
from gpuopt.rewrite.conversion import Target

_PREFIX = "transform.apply_conversion_patterns."
_FOR_NVIDIA = {"gpu.gpu_to_nvvm", "gpu.gpu_wmma_to_nvvm", "gpu.gpu_subgroup_reduce_to_nvvm"}
_REDUX = Rules()
_REDUX.add(gpu.SubgroupReduce, nvvm.redux)
_FIXED = {
    "func.func_to_llvm": func.rules,
    "gpu.gpu_to_nvvm": nvvm.all_rules(frozenset(), None),
    "gpu.gpu_wmma_to_nvvm": wmma.rules,
    "gpu.gpu_subgroup_reduce_to_nvvm": _REDUX,
    "nvgpu.nvgpu_to_nvvm": NVGPU.rules + NVGPU_ON_HOST.rules,
    "scf.structural_conversions": scf_types.rules,
    "scf.scf_to_control_flow": Rules(),  # which needs no conversion, and is done before it
}


def _short_name(op: Op) -> str:
    return op.name.removeprefix(_PREFIX)


def _type_options(op: Op | None) -> pattern_sets.LLVMTypes | None:
    converters = listed_in(*op.converters) if isinstance(op, ApplyConversionPatterns) else ()
    return next((each for each in converters if isinstance(each, pattern_sets.LLVMTypes)), None)


@conversion_named(*_FIXED)
def fixed_rules(op: Op) -> Rules:
    return _FIXED[_short_name(op)]


@conversion_named("dialect_to_llvm")
def dialect_to_llvm(op: pattern_sets.DialectToLLVM) -> Rules:
    check_dialects(op, [op.dialect_name])
    options = _type_options(op.parent_op)
    if op.dialect_name == "memref" and options is not None:
        return memref.rules_with(Heap(options.use_aligned_alloc, options.use_generic_functions))
    return OnlyDialects([op.dialect_name])


@conversion_named("vector.vector_to_llvm")
def vector_to_llvm(op: pattern_sets.VectorToLLVM) -> Rules:
    return vector.rules_with(op.reassociate_fp_reductions, op.force_32bit_vector_indices, op.use_vector_alignment)


@conversion_named("gpu.gpu_to_rocdl")
def gpu_to_rocdl(op: pattern_sets.GpuToROCDL) -> Rules:
    return rocdl.all_rules(frozenset(), "HIP", None)


class _Joined(Rules):
    """All the rules of an earlier set come before those of a later one, whatever their benefits."""

    def __init__(self, sets: Sequence[Rules]) -> None:
        super().__init__()
        self.sets = sets

    def of(self, kind: type[Op]) -> tuple[Rule, ...]:
        return tuple([rule for rules in self.sets for rule in rules.of(kind)])


def _lowering(op: ApplyConversionPatterns, names: Collection[str], target: Op, goal: Target) -> WordLowering:
    """The rules for a GPU need its platform's lowering, and come before those of the standard dialects."""
    sets = sorted(listed_in(op.patterns), key=lambda each: ".gpu." not in each.name)
    rules, options = _Joined(list(map(rules_of, sets))), _type_options(op)
    width, is_bare = (options.index_bitwidth, options.use_bare_ptr_call_conv) if options else (0, False)
    extension = NVGPU if "nvgpu.nvgpu_to_nvvm" in names else None
    module = nearest_table(target) or target
    for_amd, for_nvidia = op.find(pattern_sets.GpuToROCDL), _FOR_NVIDIA.intersection(names)
    if for_amd or for_nvidia:
        bound_shuffles(target)
    if for_amd:
        lowering = rocdl.ROCDL(module, rules, goal, width, is_bare, extension)
        lowering.chip = read_chipset(for_amd[0].chipset, op)
        lowering.subgroup_size = lowering.chip.subgroup_size
        return lowering
    if for_nvidia:
        return nvvm.NVVM(module, rules, goal, width, is_bare, extension)
    layout = (options and options.data_layout) or ""
    spaces = nvidia_address_space if extension else None
    types = LLVMTypes(width, bare_pointers=is_bare, address_spaces=spaces, llvm_layout=layout, extension=extension)
    return WordLowering(rules, types, goal)


@meaning_for_each(ApplyConversionPatterns)
def apply_conversion_patterns(op: ApplyConversionPatterns, target: Op, state: State) -> None:
    require_apart(op, target)
    names = set(map(_short_name, listed_in(op.patterns)))
    if names - {"scf.scf_to_control_flow"} and _type_options(op) is None:
        raise op.plain_error(
            "pattern descriptor does not specify type converter "
            "and apply_conversion_patterns op has no default type converter"
        )
    goal = Target(
        legal=["builtin.unrealized_conversion_cast", *(op.legal_dialects or ()), *(op.legal_ops or ())],
        illegal=[*(op.illegal_dialects or ()), *(op.illegal_ops or ())],
        otherwise=None if op.partial_conversion else False,
    )
    if "scf.scf_to_control_flow" in names:
        if not target.traits & ISOLATED:
            raise failure(op, "branches can only be made in a whole function or module", target)
        convert_scf_to_cf(target)
    lowering = _lowering(op, names, target, goal)
    lowering.listener = state.listener if op.preserve_handles else None
    if "scf.structural_conversions" in names:
        goal.verdicts.update(scf_types.legality(lowering.types))
    try:
        lowering.lower(target)
    except CompileError as cause:  # nothing is rolled back, so it cannot be passed over
        raise cause.followed_by(op.plain_error("dialect conversion failed").note(target.loc, "target op")) from None
    if isinstance(lowering, nvvm.NVVM):
        nvvm.align_arrays(lowering.module)
