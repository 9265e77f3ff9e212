"""Patterns on the values that an op passes to its regions and results: its *inputs*.

Two patterns take the uses away from an input that adds nothing, and the third removes it.
"""

from __future__ import annotations

from gpuopt.dialects.scf import ExecuteRegion, For, If, IndexSwitch, While
from gpuopt.interfaces.flow import RegionBranch, with_result_types
from gpuopt.ir import Op, Rewriter, Rules, Value

patterns = Rules()

_OPS = ExecuteRegion, For, If, IndexSwitch, While
Slot = tuple[Op, int]  # an operand


def _sources(op: RegionBranch) -> dict[Value, list[Slot]]:
    """The operands that feed each input."""
    sources: dict[Value, list[Slot]] = {}
    if op.results or isinstance(op, While):  # else it has no inputs
        for edge in op.edges():
            for position, value in enumerate(edge.inputs, edge.start):
                sources.setdefault(value, []).append((edge.source, position))
    return sources


def _only_origin(value: Value, sources: dict[Value, list[Slot]]) -> Value | None:
    """The one value, itself no input, that can flow to `value`."""
    pending, seen, origins = [value], {value}, list[Value]()
    while pending and len(origins) < 2:
        for source, position in sources[pending.pop()]:
            if (passed := source.operands[position]) not in seen:
                seen.add(passed)
                if passed in sources:
                    pending.append(passed)
                else:
                    origins.append(passed)
    return origins[0] if len(origins) == 1 else None


@patterns.on(*_OPS, benefit=0)
def forward_unchanging_inputs(op: RegionBranch, rw: Rewriter) -> bool:
    sources, changed = _sources(op), False
    for value in sources:
        origin = _only_origin(value, sources) if value.is_used else None
        if origin and not any([region.contains(origin.block) for region in op.regions]):
            rw.replace_uses(value, origin)
            changed = True
    return changed


@patterns.on(*_OPS, benefit=0)
def merge_twin_inputs(op: RegionBranch, rw: Rewriter) -> bool:
    firsts: dict[tuple[object, ...], Value] = {}
    changed = False
    for value, slots in _sources(op).items():
        passed = [source.operands[position] for source, position in slots]
        first = firsts.setdefault((value.op or value.block, *passed), value)
        if first is not value and value.is_used:
            rw.replace_uses(value, first)
            changed = True
    return changed


@patterns.on(*_OPS, benefit=0)
def remove_dead_inputs(op: RegionBranch, rw: Rewriter) -> bool:
    sources = _sources(op)
    if all([value.is_used for value in sources]):
        return False
    # Inputs that one operand feeds can only go together.
    needed = {slot for value, slots in sources.items() if value.is_used for slot in slots}
    dead = {value for value, slots in sources.items() if needed.isdisjoint(slots)}
    if not dead:
        return False
    slots = {slot for value in dead for slot in sources[value]}
    for source in dict.fromkeys([source for each in sources.values() for source, _ in each]):
        source.set_operands([value for n, value in enumerate(source.operands) if (source, n) not in slots])
        rw.changed(source)
    for region in op.regions:
        if region.first:
            region.first.args = [arg for arg in region.args if arg not in dead]
    kept = [value for value in op.results if value not in dead]
    if len(kept) < len(op.results):
        for old, new in zip(kept, with_result_types(rw, op, [value.type for value in kept]).results, strict=True):
            rw.replace_uses(old, new)
        rw.erase(op)
    return True
