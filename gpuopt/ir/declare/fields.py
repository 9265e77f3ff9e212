"""What was declared of each field of an op. `op.py` has the functions that declare them."""

from __future__ import annotations

from collections.abc import Callable
from typing import Literal

from gpuopt.ir.constraints import ANY, Constraint, as_constraint
from gpuopt.ir.interned import Attribute, Type
from gpuopt.ir.properties import FLAG, PropKind

Role = Literal["operand", "result", "prop", "region", "successor"]
Arity = Literal["one", "optional", "many"]

# The same as numbers, for the compiled core.
ROLES: tuple[Role, ...] = "operand", "result", "region", "successor", "prop"
OPERAND, RESULT, REGION, SUCCESSOR, PROP = range(5)
ARITIES: tuple[Arity, ...] = "one", "optional", "many"
ONE, OPTIONAL, MANY = range(3)


class Field:
    def __init__(self, role: Role, arity: Arity, title: str = "") -> None:
        self.role = role
        self.arity = arity
        self.name = ""
        self.given_title = title

    @property
    def title(self) -> str:
        """The name as mlir-opt's messages spell such names: `thenRegion` for `then_region`."""
        if self.given_title:
            return self.given_title
        if self.name == "out":
            return "result"
        first, *others = self.name.split("_")
        return first + "".join(map(str.capitalize, others))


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
        constraint: Constraint | Type | type[Type] = ANY,
        like: str | tuple[str, ...] = (),
        via: Callable[..., object] | None = None,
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
        self, kind: PropKind, key: str | None, optional: bool, default: object, discardable: bool = False
    ) -> None:
        super().__init__("prop", "optional" if optional or kind is FLAG else "one")
        self.kind = kind
        self.given_key = key
        self.discardable = discardable
        self.default = False if kind is FLAG else default

    @property
    def key(self) -> str:
        """The attribute's name in the IR."""
        return self.name if self.given_key is None else self.given_key

    def encode(self, value: object) -> Attribute | None:
        return value if value is None or isinstance(value, Attribute) else self.kind.encode(value)

    @property
    def unsatisfied(self) -> str:
        return f"attribute '{self.key}' failed to satisfy constraint: {self.kind.words}"


class RegionField(Field):
    def __init__(self, arity: Arity, blocks: tuple[int, int | None], title: str = "") -> None:
        super().__init__("region", arity, title)
        self.blocks = blocks


class SuccessorField(Field):
    def __init__(self, arity: Arity, passes: str | None) -> None:
        super().__init__("successor", arity)
        self.passes = passes
