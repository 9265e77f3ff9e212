"""The checks that follow from an op's declared fields and traits, in mlir-opt's words and order."""

from __future__ import annotations

from functools import cache
from itertools import combinations
from typing import Any, NoReturn

from gpuopt.ir import traits
from gpuopt.ir.builtin.attributes import DenseArrayAttr, StringAttr
from gpuopt.ir.builtin.types import TensorType, UnrankedTensorType, VectorType, element_of, i32, shapes_compatible
from gpuopt.ir.declare.declaration import SEGMENT_KEYS
from gpuopt.ir.declare.fields import Field, PropField, Role, ValueField
from gpuopt.ir.interned import Attribute, Type
from gpuopt.ir.operation import Op

# For each role: what to say when 0, 1, exactly n, or at least n are required.
_COUNT_MESSAGES: dict[Role, tuple[str, str, str, str]] = {
    "region": ("requires zero regions", "requires one region", "expected {n} regions", "expected {n} or more regions"),
    "result": ("requires zero results", "requires one result", "expected {n} results", "expected {n} or more results"),
    "successor": (
        "requires 0 successors but found {found}",
        "requires 1 successor but found {found}",
        "requires {n} successors but found {found}",
        "requires at least {n} successors but found {found}",
    ),
    "operand": (
        "requires zero operands",
        "requires a single operand",
        "expected {n} operands, but found {found}",
        "expected {n} or more operands, but found {found}",
    ),
}
_ON_TYPES = traits.SAME_TYPE | traits.SAME_ELEMENT_TYPE | traits.SAME_SHAPE | traits.ELEMENTWISE
_good_counts: set[tuple[object, ...]] = set()


_shared_types: dict[tuple[object, ...], set[tuple[object, ...]]] = {}


@cache
def _types_shared_by(kind: type[Op]) -> set[tuple[object, ...]] | None:
    has_hooks = kind.verify is not Op.verify or kind.verify_types is not Op.verify_types
    if has_hooks or kind.declaration.types_follow_attributes or kind.traits & traits.SYMBOL:
        return None
    flags = kind.traits & (_ON_TYPES | traits.SAME_OPERAND_TYPES | traits.UNREGISTERED)
    return _shared_types.setdefault((flags, *kind.declaration.fields.values()), set())


def good_types(kind: type[Op]) -> set[tuple[object, ...]]:
    """Where to note the types that have passed with some attributes. If those play no part, like ops share it."""
    shared = _types_shared_by(kind)
    return set() if shared is None else shared


def check_counts(op: Op) -> None:
    counts = type(op), len(op.regions), len(op.results), len(op.successors), len(op.operands)
    declaration = op.declaration
    if counts not in _good_counts:
        for (role, messages), found in zip(_COUNT_MESSAGES.items(), counts[1:], strict=True):
            fields = declaration.by_role[role]
            required = sum([field.arity == "one" for field in fields])
            if found < required or (found > required and required == len(fields)):
                message = messages[min(required, 2) if required == len(fields) else 3]
                raise op.error(message.format(n=required, found=found))
        _good_counts.add(counts)
    for role in declaration.segmented:
        _check_segments(op, role)


def segments_fault(given: Attribute | None, count: int) -> str | None:
    """Why this cannot be the lengths of `count` fields."""
    if not isinstance(given, DenseArrayAttr) or given.element is not i32:
        return "expected DenseI32ArrayAttr for key `value`"
    if len(given.values) != count:
        return f"size mismatch in attribute conversion: {len(given.values)} vs {count}"
    return None


def _check_segments(op: Op, role: Role) -> None:
    key, fields = SEGMENT_KEYS[role], op.declaration.by_role[role]
    given = op.attrs.get(key)
    if fault := segments_fault(given, len(fields)):
        raise op.error(f"has a bad '{key}': {fault}")
    sizes = op.declaration.segment_sizes(op, role)
    if min(sizes) < 0:
        raise op.error(f"'{key}' attribute cannot have negative elements")
    if sum(sizes) != (found := len(getattr(op, role + "s"))):
        total = f"the total size ({sum(sizes)}) specified in attribute '{key}'"
        raise op.error(f"{role} count ({found}) does not match with {total}")


def check_parent(op: Op) -> None:
    parent = op.parent_op
    if parent is None or parent.name not in op.parents:
        raise op.error(f"expects parent op {'to be one of ' * (len(op.parents) > 1)}'{', '.join(op.parents)}'")


def check_region_shapes(op: Op) -> None:
    flags = op.traits
    for position, region in enumerate(op.regions):
        if (entry := region.first) is None:
            continue
        if flags & traits.SINGLE_BLOCK or op.implicit_terminator:
            if entry is not region.last:
                raise op.error(f"expects region #{position} to have 0 or 1 blocks")
            if entry.first is None and not flags & traits.NO_TERMINATOR:
                raise op.error("expects a non-empty block")
        if entry.args and flags & traits.NO_REGION_ARGUMENTS:
            which = f"region #{position}" if len(op.regions) > 1 else "region"
            raise op.error(f"{which} should have no arguments")


def check_properties(op: Op) -> None:
    declaration = op.declaration
    if op.traits & traits.SYMBOL and "sym_name" not in declaration.property_names and op.symbol_name is None:
        raise op.error("requires string attribute 'sym_name'")
    for key in declaration.required_keys:
        if op.attrs.get(key) is None:
            raise op.error(f"requires attribute '{key}'")
    if prop := declaration.unsatisfied_prop(op.attrs.items):
        raise op.error(prop.unsatisfied)


def check_types(op: Op) -> None:
    """The types of the operands and results: each by itself, then those that follow from others."""
    declaration = op.declaration
    spans = declaration.spans(op)
    for field, constraint in declaration.constraints:
        span, role = spans[field], field.role
        if len(span) != 1 and field.arity != "many" and (span or field.arity == "one"):
            allowed = "1 element" if field.arity == "one" else "0 or 1 element"
            raise op.error(f"{role} group starting at #{span.start} requires {allowed}, but found {len(span)}")
        values = op.operands if role == "operand" else op.results
        for position in span:
            if not constraint.members[type := values[position].type]:
                words = "variadic of " * (field.arity == "many") + constraint.words
                raise op.error(f"{role} #{position} must be {words}, but got '{type}'")
    for field, source in declaration.relations:
        span, values = spans[field], op.operands if field.role == "operand" else op.results
        if source and len(span) == 1:  # the usual kind, which is quickly seen to hold
            if isinstance(source, PropField):
                given = source.decode(op.attrs.get(source.key))
            else:
                given = (op.operands if source.role == "operand" else op.results)[spans[source].start].type
            if values[span.start].type is (field.via(given) if field.via else given):
                continue
        if span or (field.via and field.arity == "many"):
            _check_relation(op, field, [values[position].type for position in span])


def _check_relation(op: Op, field: ValueField, types: list[Type]) -> None:
    def known(source: Field) -> Any:
        found = getattr(op, source.name)
        if isinstance(source, PropField):
            return found
        return [value.type for value in found] if source.arity == "many" else found and found.type

    wanted = op.declaration.derived_type(field, known)
    if types == (list(wanted) if isinstance(wanted, list | tuple) else [wanted] * len(types)):
        return
    if field.says:
        raise op.error(f"failed to verify that {field.says}")
    if op.traits & (traits.SAME_TYPE | traits.SAME_OPERAND_TYPES) and not field.via:
        check_traits(op)
    if field.via:
        raise op.error(f"failed to verify that the type of {field.name} follows from {', '.join(field.like)}")
    group = [field.like[0]] + [f.name for f in op.declaration.values if f.like == field.like and not f.via]
    names = ", ".join(["result" if name == "out" else name for name in group])
    raise op.error(f"failed to verify that all of {{{names}}} have same type")


def check_block_counts(op: Op) -> None:
    spans = op.declaration.spans(op)
    for field in op.declaration.by_role["region"]:
        low, high = field.blocks
        for position in spans[field] if low or high else ():
            region = op.regions[position]
            count = 0 if region.first is None else 1 if region.first is region.last else len(region.blocks)
            if count < low or (high is not None and count > high):
                bound = f"{low}" if low == high else f"at least {low}" if count < low else f"at most {high}"
                constraint = f"failed to verify constraint: region with {bound} blocks"
                raise op.error(f"region #{position} ('{field.title}') {constraint}")


def check_traits(op: Op) -> None:
    flags = op.traits
    if flags & traits.SAME_OPERAND_TYPES and len(set(op.operand_types)) > 1:
        raise op.error("requires all operands to have the same type")
    if flags & _ON_TYPES and len(distinct := {value.type for value in (*op.operands, *op.results)}) > 1:
        if flags & traits.SAME_TYPE:
            _refuse_mixed_types(op, distinct)
        if flags & traits.SAME_ELEMENT_TYPE and len(set(map(element_of, distinct))) > 1:
            raise op.error("requires the same element type for all operands and results")
        if flags & traits.SAME_SHAPE and not _same_shape(distinct):
            raise op.error("requires the same shape for all operands and results")
        if flags & traits.ELEMENTWISE:
            _check_elementwise(op)
    if flags & traits.SYMBOL and (given := op.attrs.get("sym_visibility")):
        allowed = "public", "private", "nested"
        if not isinstance(given, StringAttr) or given.value not in allowed:
            raise op.error(f'visibility expected to be one of ["public", "private", "nested"], but got {given}')


def _refuse_mixed_types(op: Op, types: set[Type]) -> NoReturn:
    """mlir-opt lets shapes that may be equal pass this trait, and then often finds another fault."""
    if len(set(map(element_of, types))) == 1 and all(shapes_compatible(a, b) for a, b in combinations(types, 2)):
        if op.traits & traits.ELEMENTWISE:
            _check_elementwise(op)
        if op.operands and len(op.results) == 1:
            check_inferred_types(op, op.operand_types[:1])
    raise op.error("requires the same type for all operands and results")


def check_inferred_types(op: Op, wanted: tuple[Type, ...]) -> None:
    if op.result_types != wanted:
        inferred, given = (", ".join([f"'{type}'" for type in each]) for each in (wanted, op.result_types))
        error = op.error(f"inferred type(s) {inferred} are incompatible with return type(s) of operation {given}")
        raise error.followed_by(op.error("failed to infer returned types"))


def _same_shape(types: set[Any]) -> bool:
    if len({(type.shape, type.scalable) if isinstance(type, VectorType) else type for type in types}) < 2:
        return True
    scalable = {type.scalable for type in types if isinstance(type, VectorType)}
    return len(scalable) < 2 and all(shapes_compatible(a, b) for a, b in combinations(types, 2))


def _check_elementwise(op: Op) -> None:
    mappable = VectorType, TensorType, UnrankedTensorType
    inputs = [value.type for value in op.operands if isinstance(value.type, mappable)]
    outputs = [value.type for value in op.results if isinstance(value.type, mappable)]
    if outputs and not inputs:
        raise op.error("if a result is non-scalar, then at least one operand must be non-scalar")
    if inputs and not outputs:
        raise op.error("if an operand is non-scalar, then there must be at least one non-scalar result")
    if inputs and len(outputs) != len(op.results):
        raise op.error("if an operand is non-scalar, then all results must be non-scalar")
    shaped = {*inputs, *outputs}
    if len(set(map(type, shaped))) > 1 or not _same_shape(shaped):
        raise op.error("all non-scalar operands/results must have the same shape and base type")


def check_branch(op: Op) -> None:
    for position, block in enumerate(op.successors):
        if op.parent is None or block.parent is not op.parent.parent:
            raise op.plain_error("reference to block defined in another region")
        passed = op.successor_operands(position)
        if passed is None:
            continue
        if len(passed) != len(block.args):
            has = f"branch has {len(passed)} operands for successor #{position}"
            raise op.plain_error(f"{has}, but target block has {len(block.args)}")
        for number, (index, arg) in enumerate(zip(passed, block.args, strict=True)):
            if op.operands[index].type is not arg.type:
                raise op.plain_error(f"type mismatch for bb argument #{number} of successor #{position}")


def check_implicit_terminators(op: Op) -> None:
    wanted = op.implicit_terminator
    for region in op.regions:
        last = region.first.last if region.first else None
        if last and last.name != wanted:
            error = op.error(f"expects regions to end with '{wanted}', found '{last.name}'")
            raise error.note(op.loc, f"in custom textual format, the absence of terminator implies '{wanted}'")
