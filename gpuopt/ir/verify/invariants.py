"""The checks that follow from an op's declared fields, in mlir-opt's words and order."""

from __future__ import annotations

from typing import Any

from gpuopt.ir.declare.declaration import Place
from gpuopt.ir.declare.fields import MANY, ONE, OPERAND, PROP, REGION, RESULT, ROLES, SUCCESSOR, ValueField
from gpuopt.ir.interned import Type
from gpuopt.ir.operation import Op, types_of
from gpuopt.ir.traits import NO_REGION_ARGUMENTS, NO_TERMINATOR, SAME_OPERAND_TYPES, SAME_TYPE, SINGLE_BLOCK, SYMBOL
from gpuopt.ir.verify.traits import check_traits

# For each role: what to say when 0, 1, exactly n, or at least n are required.
_COUNT_MESSAGES = {
    REGION: ("requires zero regions", "requires one region", "expected {n} regions", "expected {n} or more regions"),
    RESULT: ("requires zero results", "requires one result", "expected {n} results", "expected {n} or more results"),
    SUCCESSOR: (
        "requires 0 successors but found {found}",
        "requires 1 successor but found {found}",
        "requires {n} successors but found {found}",
        "requires at least {n} successors but found {found}",
    ),
    OPERAND: (
        "requires zero operands",
        "requires a single operand",
        "expected {n} operands, but found {found}",
        "expected {n} or more operands, but found {found}",
    ),
}


def check_counts(op: Op) -> None:
    _check_count(op, REGION, len(op.regions))
    _check_count(op, RESULT, len(op.results))
    _check_count(op, SUCCESSOR, len(op.successors))
    _check_count(op, OPERAND, len(op.operands))
    for role in op.declared.segmented:
        _check_segments(op, role)


def _check_count(op: Op, role: int, found: int) -> None:
    required = op.declared.least[role]
    if found < required or (found > required and not op.declared.is_open[role]):
        _refuse_count(op, role, found)


def _refuse_count(op: Op, role: int, found: int) -> None:
    required = op.declared.least[role]
    message = _COUNT_MESSAGES[role][3 if op.declared.is_open[role] else min(required, 2)]
    raise op.error(message.format(n=required, found=found))


def _check_segments(op: Op, role: int) -> None:
    place = op.declared.by_role[role][0]
    key, given = op.declared.keys[place.slot], op.property_attrs[place.slot]
    if fault := op.declared.segments_fault(role, given):
        raise op.error(f"has a bad '{key}': {fault}")
    assert given is not None
    sizes, total, found = given.field_values[1], 0, op.count_of(role)
    for size in sizes:
        if size < 0:
            raise op.error(f"'{key}' attribute cannot have negative elements")
        total += size
    if total != found:
        specified = f"the total size ({total}) specified in attribute '{key}'"
        raise op.error(f"{ROLES[role]} count ({found}) does not match with {specified}")


def check_parent(op: Op, parents: tuple[str, ...]) -> None:
    parent = op.owner_op()
    if parent is None or parent.name not in parents:
        one_of = "to be one of " if len(parents) > 1 else ""
        raise op.error(f"expects parent op {one_of}'{', '.join(parents)}'")


def check_region_shapes(op: Op, has_implicit_terminator: bool) -> None:
    flags = op.trait_bits
    for position in range(len(op.regions)):
        region = op.regions[position]
        entry = region.first
        if entry is None:
            continue
        if flags & SINGLE_BLOCK or has_implicit_terminator:
            if entry is not region.last:
                raise op.error(f"expects region #{position} to have 0 or 1 blocks")
            if entry.first is None and not flags & NO_TERMINATOR:
                raise op.error("expects a non-empty block")
        if entry.args and flags & NO_REGION_ARGUMENTS:
            which = f"region #{position}" if len(op.regions) > 1 else "region"
            raise op.error(f"{which} should have no arguments")


def check_properties(op: Op) -> None:
    if op.trait_bits & SYMBOL and "sym_name" not in op.declared.slots and op.symbol_name is None:
        raise op.error("requires string attribute 'sym_name'")
    for place in op.declared.required:
        if op.attr_at(place) is None:
            missing = [each.key for each in op.declared.required if op.attr_at(each) is None]
            raise op.error(f"requires attribute '{min(missing)}'")
    places = op.declared.by_role[PROP]
    for place in places:
        attr = op.attr_at(place)
        if attr is not None and not place.admits(attr):
            raise op.error(place.field.unsatisfied)


def check_types(op: Op) -> None:
    """The types of the operands and results: each by itself, then those that follow from others."""
    for place in op.declared.values:
        if place.is_fixed and place.admits(_type_at(op, place)):
            continue
        count = op.count_of(place.role)
        start, stop = place.start(count, op.property_attrs), place.stop(count, op.property_attrs)
        if place.arity != MANY and stop - start != 1 and (stop > start or place.arity == ONE):
            allowed = "1 element" if place.arity == ONE else "0 or 1 element"
            raise op.error(
                f"{ROLES[place.role]} group starting at #{start} requires {allowed}, but found {stop - start}"
            )
        for position in range(start, stop):
            value = op.item_of(place.role, position)
            if not place.admits(value.type):
                words = ("variadic of " if place.arity == MANY else "") + place.constraint.words
                raise op.error(f"{ROLES[place.role]} #{position} must be {words}, but got '{value.type}'")
    for place in op.declared.related:
        model = place.model
        if model is None or not (place.is_fixed and model.is_fixed) or _type_at(op, place) is not _type_at(op, model):
            _check_relation(op, place)


def _type_at(op: Op, place: Place) -> Type:
    """The type of a field that `is_fixed`."""
    value = op.operands[place.position] if place.role == OPERAND else op.results[place.position]
    return value.type


def _known(op: Op, place: Place) -> Any:
    """What `Place.derive` is told of a field: the value of a property, or else its type or types."""
    if place.role == PROP:
        return op.field_at(place)
    if place.arity == MANY:
        return list(types_of(op.members_at(place)))
    value = op.field_at(place)
    return None if value is None else value.type


def _check_relation(op: Op, place: Place) -> None:
    types = _known(op, place)
    if types is None or (place.arity == MANY and not types and place.via is None):
        return
    wanted = place.derive([_known(op, source) for source in place.sources])
    if types is not wanted and not _are_as_wanted(types if place.arity == MANY else [types], wanted):
        _refuse_relation(op, place.field)


def _are_as_wanted(types: list[Type], wanted: object) -> bool:
    return types == (list(wanted) if isinstance(wanted, (list, tuple)) else [wanted] * len(types))


def _refuse_relation(op: Op, field: ValueField) -> None:
    if field.says:
        raise op.error(f"failed to verify that {field.says}")
    if op.trait_bits & (SAME_TYPE | SAME_OPERAND_TYPES) and not field.via:
        check_traits(op)
    if field.via:
        raise op.error(f"failed to verify that the type of {field.name} follows from {', '.join(field.like)}")
    fields = [place.field for place in op.declared.values]
    group = [field.like[0]] + [each.name for each in fields if each.like == field.like and not each.via]
    names = ", ".join(["result" if name == "out" else name for name in group])
    raise op.error(f"failed to verify that all of {{{names}}} have same type")


def check_block_counts(op: Op) -> None:
    for place in op.declared.by_role[REGION]:
        low, high = place.field.blocks
        if not (low or high):
            continue
        count = len(op.regions)
        for position in range(place.start(count, op.property_attrs), place.stop(count, op.property_attrs)):
            region = op.regions[position]
            blocks = 1 if region.has_one_block else len(region.blocks)
            if blocks < low or (high is not None and blocks > high):
                constraint = f"failed to verify constraint: region with {_broken_bound(blocks, low, high)} blocks"
                raise op.error(f"region #{position} ('{place.field.title}') {constraint}")


def _broken_bound(count: int, low: int, high: int | None) -> str:
    if low == high:
        return str(low)
    return f"at least {low}" if count < low else f"at most {high}"


def check_branch(op: Op) -> None:
    for position in range(len(op.successors)):
        block = op.successors[position]
        if op.parent is None or block.parent is not op.parent.parent:
            raise op.plain_error("reference to block defined in another region")
        passed = op.successor_operands(position)
        if passed is None:
            continue
        if len(passed) != len(block.args):
            has = f"branch has {len(passed)} operands for successor #{position}"
            raise op.plain_error(f"{has}, but target block has {len(block.args)}")
        for number in range(len(block.args)):
            value, arg = op.operands[passed[number]], block.args[number]
            if value.type is not arg.type:
                raise op.plain_error(f"type mismatch for bb argument #{number} of successor #{position}")


def check_implicit_terminators(op: Op, wanted: str) -> None:
    for region in op.regions:
        last = region.first.last if region.first is not None else None
        if last is not None and last.name != wanted:
            error = op.error(f"expects regions to end with '{wanted}', found '{last.name}'")
            raise error.note(op.loc, f"in custom textual format, the absence of terminator implies '{wanted}'")
