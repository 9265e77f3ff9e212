"""The attributes of functions, calls and parameters."""

from __future__ import annotations

from gpuopt.dialects import llvm
from gpuopt.ir import Attribute, Decline, DenseArrayAttr, DictAttr, IntegerAttr, Type, i1, quote
from gpuopt.targets.llvm_ir.known import refuse_unknown
from gpuopt.targets.llvm_ir.passthrough import memory_text, passed_text
from gpuopt.targets.llvm_ir.spelling import type_text, words

_PARAMETER_KEYWORDS = """align alignstack allocalign allocptr byref byval dereferenceable dereferenceable_or_null
    elementtype immarg inalloca inreg nest noalias nofree nonnull noundef preallocated range readnone readonly
    returned signext sret writeonly zeroext"""
_OF_PARAMETERS = {"llvm." + word: word for word in _PARAMETER_KEYWORDS.split()}
_OF_PARAMETERS |= {"llvm.nocapture": "captures(none)", "nvvm.grid_constant": '"nvvm.grid_constant"'}

_FLAGS = {
    "no_inline": "noinline",
    "always_inline": "alwaysinline",
    "inline_hint": "inlinehint",
    "no_unwind": "nounwind",
    "will_return": "willreturn",
    "convergent": "convergent",
    "optimize_none": "optnone",
    **{f"arm_{use}_za": f'"aarch64_{use}_za"' for use in ("new", "in", "out", "inout", "preserves")},
    "arm_streaming": '"aarch64_pstate_sm_enabled"',
    "arm_locally_streaming": '"aarch64_pstate_sm_body"',
    "arm_streaming_compatible": '"aarch64_pstate_sm_compatible"',
}
_DASHED = """target_cpu tune_cpu prefer_vector_width reciprocal_estimates frame_pointer fp_contract denormal_fp_math
    denormal_fp_math_f32 no_infs_fp_math no_nans_fp_math no_signed_zeros_fp_math instrument_function_entry
    instrument_function_exit"""
# What becomes `"key"="value"`.
_KEYS = {
    **{key: key.replace("_", "-") for key in _DASHED.split()},
    **{key: key for key in ("nvvm.maxntid", "nvvm.reqntid", "nvvm.cluster_dim", "nvvm.minctasm", "nvvm.maxnreg")},
    "nvvm.cluster_max_blocks": "nvvm.maxclusterrank",
    "rocdl.flat_work_group_size": "amdgpu-flat-work-group-size",
    "rocdl.uniform_work_group_size": "uniform-work-group-size",
    "rocdl.unsafe_fp_atomics": "amdgpu-unsafe-fp-atomics",
    "rocdl.waves_per_eu": "amdgpu-waves-per-eu",
}
_AMD_KERNEL = {"amdgpu-flat-work-group-size": "1,256", "uniform-work-group-size": "true"}
_MARKS = {"nvvm.blocksareclusters": '"nvvm.blocksareclusters"'}
# The discardable attributes of a function that `function_text` and its calling convention stand for.
OF_FUNCTIONS = {*_KEYS, *_MARKS, "nvvm.kernel", "rocdl.kernel", "rocdl.max_flat_work_group_size"}


def parameter_text(attrs: DictAttr) -> str:
    refuse_unknown(attrs, _OF_PARAMETERS, " of an argument or a result")
    return words(*[_parameter_word(_OF_PARAMETERS[key], attr) for key, attr in attrs.items if key in _OF_PARAMETERS])


def _parameter_word(word: str, attr: Attribute) -> str:
    if isinstance(attr, IntegerAttr):
        return f"align {attr.value}" if word == "align" else f"{word}({attr.value})"
    if isinstance(attr, llvm.ConstantRangeAttr):
        return f"range(i{attr.width} {attr.lower}, {attr.upper})" if attr.lower != attr.upper else ""
    return f"{word}({type_text(attr)})" if isinstance(attr, Type) else word


def function_text(op: llvm.Func | llvm.Call) -> str:
    """What follows the parameters of a function, or the arguments of a call."""
    texts = [_FLAGS[key] for key, _ in op.attrs.items if key in _FLAGS]
    if op.memory_effects:
        texts.append(_memory_text(op.memory_effects))
    if isinstance(op, llvm.Func):
        texts += _keyed({key: attr for key, attr in op.attrs.items if key not in op.discardable})
        if op.uwtable_kind not in (None, "none"):
            texts.append(f"uwtable({op.uwtable_kind})")
        if bounds := op.vscale_range:
            texts.append(f"vscale_range({bounds.min_range.value},{bounds.max_range.value})")
        # Where two say the same thing, the later one counts.
        texts += map(passed_text, op.passthrough or ())
        texts += _keyed(op.discardable_attrs)
    return " ".join(texts)


def _keyed(attrs: dict[str, Attribute]) -> list[str]:
    found = dict(_AMD_KERNEL) if "rocdl.kernel" in attrs else {}
    for key, attr in attrs.items():
        if key in _KEYS:
            found[_KEYS[key]] = _value_text(attr)
        elif key == "rocdl.max_flat_work_group_size":
            found["amdgpu-flat-work-group-size"] = "1," + _value_text(attr)
        elif key == "target_features":
            found["target-features"] = ",".join(getattr(attr, "features", ()))
    marks = [_MARKS[key] for key in attrs if key in _MARKS]
    return marks + [f"{quote(key)}={quote(value)}" for key, value in found.items()]


def _value_text(attr: Attribute) -> str:
    if isinstance(attr, DenseArrayAttr):
        return ",".join(map(str, attr.values))
    if isinstance(attr, IntegerAttr) and attr.type is i1:
        return attr.untyped_text
    if not hasattr(attr, "value"):
        raise Decline(f"{attr} is no value for an attribute of a function")
    return str(attr.value)


def _memory_text(effects: llvm.MemoryEffectsAttr) -> str:
    places = {"argmem": effects.arg_mem, "inaccessiblemem": effects.inaccessible_mem, "errnomem": effects.errno_mem}
    places |= {"other": effects.other, "target_mem0": effects.target_mem0, "target_mem1": effects.target_mem1}
    return memory_text(places)
