"""The fields with which an op is declared.

    class CmpI(Op, name="arith.cmpi", traits=PURE):
        predicate: str = prop(PREDICATE)
        lhs: Value = operand(INT_LIKE)
        rhs: Value = operand(like="lhs")
        out: Result = result(BOOL_LIKE, like="lhs", via=bools_like)
        syntax = "$predicate `,` $lhs `,` $rhs attr-dict `:` type($lhs)"

The fields, in order and the base class's first, are the constructor's parameters and the
positions of a `match` pattern. A result is given to the constructor as a type, and may be left
out if it is fixed or follows from `like`. Every field can be assigned to.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from gpuopt.ir.declare.fields import Arity, PropField, RegionField, Role, SuccessorField, ValueField
from gpuopt.ir.interned import Attribute, Type
from gpuopt.ir.operation import Value
from gpuopt.ir.properties import PropKind, as_prop_kind

if TYPE_CHECKING:

    class Result:
        """The annotation of a result field: a type goes in, and a value comes out."""

        def __get__(self, op: object, owner: object = None) -> Value: ...
        def __set__(self, op: object, type: Type) -> None: ...

    class OptionalResult:
        def __get__(self, op: object, owner: object = None) -> Value | None: ...
        def __set__(self, op: object, type: Type | None) -> None: ...

    class Results:
        def __get__(self, op: object, owner: object = None) -> Sequence[Value]: ...
        def __set__(self, op: object, types: Sequence[Type]) -> None: ...

else:
    Result = OptionalResult = Results = object


def _value_field(role: Role, arity: Arity) -> Callable[..., Any]:
    return lambda *constraint, **options: ValueField(role, arity, *constraint, **options)


# Each takes a constraint, a type or a class of types, and the options of `ValueField`.
operand = _value_field("operand", "one")  # Value
optional_operand = _value_field("operand", "optional")  # Value | None
operands = _value_field("operand", "many")  # Sequence[Value]
result = _value_field("result", "one")  # Result
optional_result = _value_field("result", "optional")  # OptionalResult
results = _value_field("result", "many")  # Results


def prop(
    kind: PropKind | type[Attribute],
    key: str | None = None,
    *,
    optional: bool = False,
    default: object = None,
    discardable: bool = False,
) -> Any:
    """A property, called `key` in the IR if that is not the field's name.

    A `default` is stored in each op that lacks the property, so the generic form shows it;
    if the property is also `optional`, the field merely reads as the default. A `discardable` one
    is a plain attribute to MLIR: the generic form has it in `{}`, not `<{}>`.
    """
    return PropField(as_prop_kind(kind), key, optional, default, discardable)


def region(min_blocks: int = 0, max_blocks: int | None = None, title: str = "") -> Any:
    """A `Region`. The constructor makes an empty one if it is given none."""
    return RegionField("one", (min_blocks, max_blocks), title)


def regions(min_blocks: int = 0, max_blocks: int | None = None) -> Any:
    return RegionField("many", (min_blocks, max_blocks))


def successor(passes: str | None = None) -> Any:
    """A `Block`. `passes` names the field of the operands that become its arguments."""
    return SuccessorField("one", passes)


def successors() -> Any:
    return SuccessorField("many", None)
