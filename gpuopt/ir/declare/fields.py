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
from typing import TYPE_CHECKING, Any, Literal

from gpuopt.ir.constraints import ANY, Constraint, as_constraint
from gpuopt.ir.interned import Attribute, Type
from gpuopt.ir.lazy import lazy
from gpuopt.ir.properties import FLAG, PropKind
from gpuopt.ir.values import Value

Role = Literal["operand", "result", "prop", "region", "successor"]
Arity = Literal["one", "optional", "many"]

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


class Field:
    """What was declared. On first use in an op's class, it puts a property in its own place there."""

    def __init__(self, role: Role, arity: Arity, title: str = "") -> None:
        self.role = role
        self.arity = arity
        self.name = ""
        self.given_title = title

    def __get__(self, op: Any, owner: object = None) -> Any:
        return self if op is None else op.declaration.install_accessor(self).__get__(op)

    def __set__(self, op: Any, value: Any) -> None:
        op.declaration.assign(op, self, value)

    @property
    def title(self) -> str:
        """The name as mlir-opt's messages spell such names: `thenRegion` for `then_region`."""
        first, *others = self.name.split("_")
        return self.given_title or ("result" if self.name == "out" else first + "".join(map(str.capitalize, others)))


class ValueField(Field):
    """Operands or results.

    `like` names the field whose type this one has; or, with `via`, the fields from which that
    function computes it: it gets the types of values and the values of properties. If the type is
    wrong, the error is `failed to verify that` + `says`; if not `checked`, any type may be given.
    `hint` names a result in custom form, and `title` the field in messages.
    `effects` are the op's memory effects on the value.
    """

    def __init__(
        self,
        role: Role,
        arity: Arity,
        constraint: Constraint | Type = ANY,
        like: str | tuple[str, ...] = (),
        via: Callable[..., Any] | None = None,
        says: str | None = None,
        hint: str | None = None,
        effects: int = 0,
        checked: bool = True,
        title: str = "",
    ) -> None:
        super().__init__(role, arity, title)
        self.constraint = as_constraint(constraint)
        self.like = (like,) if isinstance(like, str) else like
        self.via = via
        self.says = says
        self.hint = hint
        self.effects = effects
        self.checked = checked


class PropField(Field):
    def __init__(
        self, kind: PropKind, key: str | None, optional: bool, default: Any, discardable: bool = False
    ) -> None:
        super().__init__("prop", "optional" if optional or kind is FLAG else "one")
        self.kind = kind
        self.given_key = key
        self.discardable = discardable
        self.default = False if kind is FLAG else default

    @lazy
    def key(self) -> str:
        """The attribute's name in the IR."""
        return self.given_key or self.name

    def encode(self, value: Any) -> Attribute | None:
        return value if value is None or isinstance(value, Attribute) else self.kind.encode(value)

    @property
    def unsatisfied(self) -> str:
        return f"attribute '{self.key}' failed to satisfy constraint: {self.kind.words}"

    def decode(self, attr: Attribute | None) -> Any:
        if attr is None:
            attr = self.encode(self.default)
        return self.default if attr is None else self.kind.decode(attr)


class RegionField(Field):
    def __init__(self, arity: Arity, blocks: tuple[int, int | None], title: str = "") -> None:
        super().__init__("region", arity, title)
        self.blocks = blocks


class SuccessorField(Field):
    def __init__(self, arity: Arity, passes: str | None) -> None:
        super().__init__("successor", arity)
        self.passes = passes


def _value_field(role: Role, arity: Arity) -> Callable[..., Any]:
    return lambda *constraint, **options: ValueField(role, arity, *constraint, **options)


# Each takes a constraint or a type, and the options of `ValueField`.
operand = _value_field("operand", "one")  # Value
optional_operand = _value_field("operand", "optional")  # Value | None
operands = _value_field("operand", "many")  # Sequence[Value]
result = _value_field("result", "one")  # Result
optional_result = _value_field("result", "optional")  # OptionalResult
results = _value_field("result", "many")  # Results


def prop(
    kind: PropKind, key: str | None = None, *, optional: bool = False, default: Any = None, discardable: bool = False
) -> Any:
    """A property, called `key` in the IR if that is not the field's name.

    A `default` is stored in each op that lacks the property, so the generic form shows it;
    if the property is also `optional`, the field merely reads as the default. A `discardable` one
    is a plain attribute to MLIR: the generic form has it in `{}`, not `<{}>`.
    """
    return PropField(kind, key, optional, default, discardable)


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
