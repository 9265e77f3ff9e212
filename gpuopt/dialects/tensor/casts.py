"""What a `tensor.cast` hides or asserts, for the patterns of any dialect. The tensor ops load only when one is met."""

from __future__ import annotations

from gpuopt.dialects import tensor
from gpuopt.interfaces.destinations import DestinationStyle
from gpuopt.ir import DYNAMIC, Builder, Op, Rewriter, TensorType, Type, Value


def knows_as_much(ours: Type, theirs: Type) -> bool:
    """Whether they are ranked tensors that differ only in sizes, and each static size of `theirs` is so in `ours`."""
    if not isinstance(ours, TensorType) or not isinstance(theirs, TensorType):
        return False
    if ours.element is not theirs.element or ours.encoding is not theirs.encoding or ours.rank != theirs.rank:
        return False
    return all(size != DYNAMIC or other == DYNAMIC for size, other in zip(ours.shape, theirs.shape, strict=True))


def before_forgetting(value: Value) -> Value | None:
    """The source of a cast that only forgets static sizes."""
    cast = value.op
    if cast is None or cast.name != "tensor.cast":
        return None
    return cast.operands[0] if knows_as_much(cast.operands[0].type, value.type) else None


def cast_to(b: Builder, value: Value, type: Type) -> Value:
    """A tensor as one of this type, through a cast only if one is needed."""
    return value if value.type is type else b(tensor.Cast(value, type))


def skip_forgetting_casts(op: Op) -> Op | None:
    """A fold, for an op whose results do not depend on the static sizes of its operands."""
    changed = None
    for position, value in enumerate(op.operands):
        if source := before_forgetting(value):
            op.set_operand(position, source)
            changed = op
    return changed


def absorb_operand_casts(op: DestinationStyle, rw: Rewriter) -> list[Value] | None:
    """A pattern: the op takes what its operands were before they were cast, and its results are cast instead."""
    if not any(map(before_forgetting, op.operands)):
        return None
    operands = [before_forgetting(value) or value for value in op.operands]
    types = [operands[op.tied_operand(result)].type for result in op.results]
    new = op.create(operands, types, op.attrs, [region.clone() for region in op.regions])
    rw.note_inserted([inner for region in rw.insert(new).regions for inner in region.walk()])
    return [cast_to(rw, result, old.type) for result, old in zip(new.results, op.results, strict=True)]
