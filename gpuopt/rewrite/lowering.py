"""A whole conversion from a few rules and a function of types, as `gpuopt.convert` offers it.

Functions, calls, branches, loops and buffers only carry the values of a type, so they need no rules: an op that is
legal but for its types is given the new ones.
"""

from __future__ import annotations

from collections.abc import Callable

from gpuopt.ir import UNREGISTERED, Attribute, CompileError, Decline, Op, Region, Rules, Type
from gpuopt.ir.builtin.types import CONTAINERS
from gpuopt.ir.verify.verifier import verify
from gpuopt.parser import parse_type
from gpuopt.rewrite.conversion import Converter, Target, TypeConverter

TypeRule = Callable[[Type], Type | None]


class _RuledTypes(TypeConverter):
    """Asks a function of each type, and of the parts of those that it leaves alone."""

    def __init__(self, rule: TypeRule) -> None:
        super().__init__()
        self.rule = rule

    def convert_once(self, type: Type) -> Type:
        new = self.rule(type)
        if new is None or new is type:
            return self._by_parts(type)
        if not isinstance(new, Type):
            raise TypeError(f"'{type}' is to become {new!r}, which is no type")
        if self.rule(new) not in (None, new):
            raise ValueError(f"'{type}' is to become '{new}', which is to change in turn; give the last type at once")
        return self._by_parts(new)

    def of_part(self, part: Attribute) -> Attribute:
        """A constant keeps its type, since its bits mean nothing in another."""
        return self(part) if isinstance(part, Type) else part

    def _by_parts(self, type: Type) -> Type:
        if all(self.of_part(part) is part for part in type.sub_elements):
            return type
        new = type.with_sub_elements(self.of_part)
        if isinstance(new, CONTAINERS):
            try:
                parse_type(str(new))  # which knows what each container may hold
            except CompileError:
                raise Decline(f"'{type}' would become '{new}', which is not a valid type") from None
        return new

    def stays(self, type: Type) -> bool:
        try:
            return self(type) is type
        except Decline:
            return False


def _types_in(op: Op) -> list[Type]:
    arguments = [arg.type for arg in op.region_arguments]
    stated = [attr for _, attr in op.attrs.items if isinstance(attr, Type)]
    return [*op.operand_types, *op.result_types, *arguments, *stated]


class _Lowering(Converter):
    def __init__(self, rules: Rules, is_illegal: Callable[[Op], bool], types: _RuledTypes) -> None:
        last_resort = Rules()
        last_resort.add(Op, self.retype, min([benefit for _, benefit, _ in rules.entries], default=0))
        super().__init__(rules + last_resort, Target(otherwise=self.is_legal), types)
        self.is_illegal = is_illegal
        self.ruled_types = types
        self.retyped: list[Op] = []

    def is_legal(self, op: Op) -> bool:
        """What an unknown op does with a value is not known, so it keeps its types, and casts lead to it."""
        if self.is_illegal(op):
            return False
        return bool(op.traits & UNREGISTERED) or all(map(self.ruled_types.stays, _types_in(op)))

    def retype(self, op: Op, new: Op, rw: Converter) -> Op | None:
        if self.is_illegal(op):
            raise Decline
        for type in _types_in(op):  # a type that cannot be converted declines here, before any change
            self.types(type)
        attrs = {name: self.ruled_types.of_part(attr) for name, attr in op.attrs.items}
        result_types = tuple(map(self.types, op.result_types))
        for region in op.regions:
            self.convert_region(region)
        if result_types == op.result_types:
            op.set_operands(new.operands)
            self.changed(op.set_attrs(attrs))
            self.retyped.append(op)
            return None
        # Its users must go on seeing the old results until their own turn.
        regions = [Region(*region.blocks) for region in op.regions]
        self.retyped.append(op.create(new.operands, result_types, attrs, regions, op.successors, op.loc))
        return self.retyped[-1]

    def why_no_rule(self, op: Op) -> str:
        return f"no rule converts '{op.name}'"


def lower(root: Op, rules: Rules, is_illegal: Callable[[Op], bool], type_rule: TypeRule) -> None:
    """Afterwards `root` is valid, and holds no illegal op and no old type."""
    lowering = _Lowering(rules, is_illegal, _RuledTypes(type_rule))
    lowering.run([root] if root.parent else root.children)
    for op in root.walk()[1:]:
        if is_illegal(op):
            cure = "a rule returns the op's replacement, or () if it has no results, or else raises Decline"
            raise op.error("is illegal, and a rule has left it in place").hint(op.loc, cure)
    try:
        verify(root)
    except CompileError as error:
        for op in [op for op in lowering.retyped if op.loc == error.diagnostics[0].loc][:1]:
            error.hint(op.loc, f"it is not enough to give '{op.name}' the new types: it needs a rule")
        raise
