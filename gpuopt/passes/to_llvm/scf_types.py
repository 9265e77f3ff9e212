"""Lets the loops and branches of the scf dialect pass on values of converted types."""

from __future__ import annotations

from collections.abc import Callable

from gpuopt.dialects import scf
from gpuopt.ir import Op, Rules
from gpuopt.rewrite.conversion import Converter, Legality, TypeConverter, retype

_HOLDERS = scf.For, scf.If, scf.While, scf.IndexSwitch
_KINDS = *_HOLDERS, scf.Yield, scf.Condition
rules = Rules()


@rules.on(*_KINDS)
def _retype(op: Op, new: Op, rw: Converter) -> Op:
    """A switch goes on taking an `index`."""
    return retype(op, op if isinstance(op, scf.IndexSwitch) else new, rw)


def legality(types: TypeConverter) -> dict[str, Callable[[Op], Legality]]:
    """For the `dynamic` of a target."""

    def has_converted_types(op: Op) -> Legality:
        is_passing = isinstance(op, (scf.While, scf.Condition)) or (
            isinstance(op, scf.Yield) and isinstance(op.parent_op, _HOLDERS)
        )
        passed = [*op.results, *op.operands] if is_passing else op.results
        return all([types.convert(value.type) is value.type for value in passed]) or None

    return dict.fromkeys([kind.name for kind in _KINDS], has_converted_types)
