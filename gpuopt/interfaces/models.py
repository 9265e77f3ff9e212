"""Interfaces that are attached to ops from outside, so that a dialect need not import the passes that ask them."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Generic, TypeVar

from gpuopt.ir.lazy import import_module
from gpuopt.ir.operation import Op

Model = TypeVar("Model")


class Models(Generic[Model]):
    """What answers one interface for each class of op: a function or a class, as the interface says.

    `modules` names, for a dialect, the module that attaches its models. It is imported when an op of that dialect is
    first asked about. A plugin attaches its own with `on`.
    """

    def __init__(self, modules: Mapping[str, str] | None = None) -> None:
        self._modules = dict(modules or {})
        self._attached: dict[type, Model] = {}
        self._by_kind: dict[type[Op], Model | None] = {}

    def on(self, *kinds: type[Op]) -> Callable[[Model], Model]:
        """Attach a model to these classes and their subclasses."""

        def attach(model: Model) -> Model:
            self._attached.update(dict.fromkeys(kinds, model))
            self._by_kind.clear()
            return model

        return attach

    def of(self, op: Op) -> Model | None:
        kind = type(op)
        if kind not in self._by_kind:
            if op.dialect in self._modules:
                import_module(self._modules[op.dialect])
            self._by_kind[kind] = next((self._attached[base] for base in kind.__mro__ if base in self._attached), None)
        return self._by_kind[kind]
