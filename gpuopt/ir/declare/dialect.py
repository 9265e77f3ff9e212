"""A dialect: the one object that says what it has, and in which order its rules are tried."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from gpuopt.ir.declare.attributes import DialectAttr
from gpuopt.ir.declare.enums import Enum
from gpuopt.ir.interned import Attribute
from gpuopt.ir.lazy import import_module, lazy
from gpuopt.ir.operation import Op
from gpuopt.ir.rules import ConstantMaker, Folds, Rules

Declared = type[Op] | type[DialectAttr] | Enum  # what a dialect has under a key
AttributeCheck = Callable[[Op, str, Attribute], None]  # gets the op, and the attribute's name and value


def key_of(declared: object) -> str | None:
    """An op's name, or `!` or `#` and that of a type or an attribute. None for anything else."""
    if isinstance(declared, Enum):
        return declared.name and "#" + declared.name
    if isinstance(declared, type) and issubclass(declared, Op):
        return vars(declared).get("name")
    if isinstance(declared, type) and issubclass(declared, DialectAttr) and "mnemonic" in vars(declared):
        return declared.sigil + declared.mnemonic
    return None


class Dialect:
    """The parts are named by their modules within `package`, and each is imported when it is first needed.

    `ops`, `types` and `attributes` are searched in order, so the commonest come first. Each declares its classes
    and enums at its top level, or in a list `DECLARED`. Each module of `folds` has a set of rules `folds`, and each
    of `patterns` a set `patterns`; among rules of one benefit, those of an earlier module are tried first.
    `materialize` names the function that makes an op of a folded constant, and `verify_attribute` one that checks
    the discardable attributes called `dialect.x`; `verify_argument` checks those of a function's arguments. A `partial`
    dialect lets what it lacks pass through.
    A name of the package is looked for last in the parts that are `rare`, so that most runs do not import them.
    """

    def __init__(
        self,
        name: str,
        package: str,
        *,
        ops: Sequence[str] = (),
        types: Sequence[str] = (),
        attributes: Sequence[str] = (),
        folds: Sequence[str] = (),
        patterns: Sequence[str] = (),
        materialize: str | None = None,
        verify_attribute: str | None = None,
        verify_argument: str | None = None,
        partial: bool = False,
        rare: Sequence[str] = (),
    ) -> None:
        self.name = name
        self.package = package
        self.is_partial = partial
        self._rare = rare
        self.ops, self.types, self.attributes = ops, types, attributes
        self._folds, self._patterns = folds, patterns
        self._materialize, self._verify_attribute = materialize, verify_attribute
        self._verify_argument = verify_argument
        self._declared: dict[str, Declared] = {}
        self._searched: set[str] = set()
        vars(sys.modules[package])["__dir__"] = lambda: self.member("__all__")  # for `help` and for completion

    def _scope(self, module: str) -> dict[str, Any]:
        return vars(import_module(f"{self.package}.{module}"))

    def _function(self, path: str | None) -> Any:
        module, _, name = (path or "").rpartition(".")
        return self._scope(module)[name] if path else None

    def _search(self, module: str) -> None:
        scope, prefix = self._scope(module), self.name + "."
        self._searched.add(module)
        for declared in (*scope.values(), *scope.get("DECLARED", ())):
            if (key := key_of(declared)) and key.lstrip("!#").startswith(prefix):
                self._declared[key] = declared

    def find(self, key: str) -> Declared | None:
        """The op class, type class, attribute class or enum that has this key; or None."""
        if key not in self._declared:
            for module in {"!": self.types, "#": self.attributes}.get(key[0], self.ops):
                if module not in self._searched:
                    self._search(module)
                    if key in self._declared:
                        break
        return self._declared.get(key)

    def find_op(self, name: str) -> type[Op] | None:
        found = self.find(name)
        return found if isinstance(found, type) and issubclass(found, Op) else None

    def declarations(self) -> dict[str, Declared]:
        """All that `find` can give, by key."""
        for module in (*self.attributes, *self.types, *self.ops):
            self._search(module)
        return dict(sorted(self._declared.items()))

    @lazy
    def folds(self) -> list[Folds]:
        return [self._scope(module)["folds"] for module in self._folds]

    @lazy
    def patterns(self) -> list[Rules]:
        return [self._scope(module)["patterns"] for module in self._patterns]

    @lazy
    def materialize(self) -> ConstantMaker | None:
        maker: ConstantMaker | None = self._function(self._materialize)
        return maker

    @lazy
    def verify_attribute(self) -> AttributeCheck | None:
        check: AttributeCheck | None = self._function(self._verify_attribute)
        return check

    @lazy
    def verify_argument(self) -> AttributeCheck | None:
        check: AttributeCheck | None = self._function(self._verify_argument)
        return check

    @lazy
    def _files(self) -> set[str]:
        """The package's modules. `from package import module` calls `member` first, which must not search then."""
        folders = sys.modules[self.package].__path__
        return {name.removesuffix(".py") for folder in folders for name in os.listdir(folder)}

    def _members(self) -> Iterator[dict[str, object]]:
        return map(self._scope, sorted((*self.attributes, *self.types, *self.ops), key=self._rare.__contains__))

    def member(self, name: str) -> object:
        """The `__getattr__` of the dialect's package: `arith.AddI` imports only as much as it takes."""
        if name == "__all__":
            return sorted({each for scope in self._members() for each, value in scope.items() if self._owns(value)})
        if not name.startswith("_") and name not in self._files:
            for scope in self._members():
                if name in scope:
                    setattr(import_module(self.package), name, scope[name])
                    return scope[name]
        raise AttributeError(f"module '{self.package}' has no attribute '{name}'")

    def _owns(self, value: object) -> bool:
        return isinstance(value, type) and value.__module__.startswith(self.package + ".") and value.__name__[0] != "_"
