"""A `#llvm.loop_annotation` as the `!llvm.loop` node of a branch."""

from __future__ import annotations

from collections.abc import Iterator

from gpuopt.dialects.llvm.attributes.loop_annotations import LoopAnnotationAttr
from gpuopt.ir import Attribute, IntegerAttr, to_signed
from gpuopt.targets.llvm_ir.module import ModuleWriter

# The hints that are not a node `llvm.loop.GROUP.FIELD` with the field's value: their form, and their name after
# `llvm.`. A `mark` is there if the field is true, `enable` is the opposite of the field, and `either` is one of two.
_HINTS = {
    "disable_nonforced": ("mark", "loop.disable_nonforced"),
    "must_progress": ("mark", "loop.mustprogress"),
    "is_vectorized": ("number", "loop.isvectorized"),
    "vectorize.disable": ("enable", "loop.vectorize.enable"),
    "vectorize.predicate_enable": ("value", "loop.vectorize.predicate.enable"),
    "vectorize.scalable_enable": ("value", "loop.vectorize.scalable.enable"),
    "unroll.disable": ("either", "loop.unroll"),
    "unroll.runtime_disable": ("value", "loop.unroll.runtime.disable"),
    "unroll.full": ("mark", "loop.unroll.full"),
    "unroll_and_jam.disable": ("either", "loop.unroll_and_jam"),
    "licm.disable": ("mark", "licm.disable"),
    "licm.versioning_disable": ("mark", "loop.licm_versioning.disable"),
    "distribute.disable": ("enable", "loop.distribute.enable"),
    "pipeline.initiation_interval": ("value", "loop.pipeline.initiationinterval"),
    "unswitch.partial_disable": ("mark", "loop.unswitch.partial.disable"),
}
_OF_THE_LOOP = "disable_nonforced", "must_progress", "is_vectorized"
_GROUPS = "vectorize", "interleave", "unroll", "unroll_and_jam", "licm", "distribute", "pipeline", "peeled", "unswitch"


def access_group(group: Attribute, module: ModuleWriter) -> str:
    return module.nodes.distinct(group)


def loop_node(loop: LoopAnnotationAttr, module: ModuleWriter) -> str:
    if loop not in module.nodes_of_attributes:
        items = [module.debug.location(loc, None) for loc in (loop.start_loc, loop.end_loc) if loc]
        items += [_hint(path, value, module) for path, value in _fields(loop) if value is not None]
        if groups := [access_group(group, module) for group in loop.parallel_accesses]:
            items.append(module.metadata('!"llvm.loop.parallel_accesses"', *groups))
        module.nodes_of_attributes[loop] = module.nodes.with_itself(loop, *filter(None, items))
    return module.nodes_of_attributes[loop]


def _fields(loop: LoopAnnotationAttr) -> Iterator[tuple[str, Attribute | None]]:
    for field in _OF_THE_LOOP:
        yield field, getattr(loop, field)
    for name in _GROUPS:
        if group := getattr(loop, name):
            yield from [(f"{name}.{field}", getattr(group, field)) for field in group._fields]


def _hint(path: str, attr: Attribute, module: ModuleWriter) -> str | None:
    form, name = _HINTS.get(path, ("value", f"loop.{path}"))
    if isinstance(attr, LoopAnnotationAttr):  # for the loops that a transformation leaves
        return module.metadata(f'!"llvm.{name}"', loop_node(attr, module))
    assert isinstance(attr, IntegerAttr)
    if form == "either":
        return module.metadata(f'!"llvm.{name}.{"disable" if attr.value else "enable"}"')
    if form == "mark":
        return module.metadata(f'!"llvm.{name}"') if attr.value else None
    if form == "number" or attr.type.width > 1:
        value = f"i32 {to_signed(attr.value, 32)}"
    else:
        is_true = not attr.value if form == "enable" else bool(attr.value)
        value = "i1 true" if is_true else "i1 false"
    return module.metadata(f'!"llvm.{name}"', value)
