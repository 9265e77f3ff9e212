"""What most of the rocdl dialect's ops are: a call of the intrinsic that has their name."""

from __future__ import annotations

from collections.abc import Iterable
from typing import ClassVar, Literal

from gpuopt.ir import Op
from gpuopt.ir.builtin.types import i16
from gpuopt.ir.properties import Number

I16 = Number(i16)


class Intrinsic(Op):
    """The arguments of the call are its operands and its integer properties, in the order of the fields."""

    overloads: ClassVar[tuple[Literal["out"] | int, ...]] = ()  # the result or operands whose types end its name


def family(base: type[Op], names: str | Iterable[str], **fields: object) -> list[type[Op]]:
    """Ops that differ in nothing but their names, which follow `rocdl.`. `fields` replace those of `base`."""
    shared = type(base.__name__, (base,), {"__module__": base.__module__, **fields}) if fields else base
    scope = {"__module__": base.__module__, "__doc__": base.__doc__}
    listed = names.split() if isinstance(names, str) else names
    return [type(base.__name__, (shared,), scope, name=f"rocdl.{name}") for name in listed]
