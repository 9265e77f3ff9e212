"""The types and attributes of dialects. `parameters.py` shows how one is declared."""

from __future__ import annotations

from typing import ClassVar

from gpuopt.ir.builtin.attributes import OpaqueAttr
from gpuopt.ir.builtin.types import OpaqueType
from gpuopt.ir.declare.body import BodySyntax
from gpuopt.ir.declare.enums import EnumAttr
from gpuopt.ir.declare.extensions import extend_dialect
from gpuopt.ir.declare.parameters import REQUIRED, Parameter
from gpuopt.ir.interned import Attribute, Type, dialect_symbol
from gpuopt.ir.lazy import Memo
from gpuopt.ir.syntax import Parser


class DialectAttr(Attribute):
    """An attribute of a dialect: `class Object(DialectAttr, name="gpu.object")`.

    Its `syntax` says what follows the name. For what the notation cannot say, override `parse` and `body`.
    """

    mnemonic: ClassVar[str]
    sigil: ClassVar[str] = "#"
    syntax: ClassVar[str] = ""
    _parameters: ClassVar[dict[str, Parameter]] = {}

    def __init_subclass__(cls, name: str | None = None) -> None:
        super().__init_subclass__()
        own = {key: value for key, value in vars(cls).items() if isinstance(value, Parameter)}
        cls._parameters = cls._parameters | own
        for key, parameter in own.items():
            if parameter.default is REQUIRED:
                delattr(cls, key)
            else:
                setattr(cls, key, parameter.default)
        if name:
            cls.mnemonic = name
            extend_dialect(cls.sigil + name, cls)

    @classmethod
    def parse(cls, p: Parser) -> Attribute:
        """Read what follows the name."""
        found: Attribute = _syntaxes[cls].read(cls, p)
        return found

    def body(self) -> str:
        """What follows the name, such as `<4, f32>`."""
        return _syntaxes[type(self)].write(self.field_values)

    def fault(self) -> str | None:
        """What is wrong with the parameters, for the error when it is read by its `syntax`."""
        return None

    def spell(self) -> str:
        dialect, _, mnemonic = self.mnemonic.partition(".")
        return dialect_symbol(self.sigil, dialect, mnemonic + self.body())

    @property
    def stripped_text(self) -> str:
        return self.text if self.is_contextual else self.body() or self.text


class DialectType(DialectAttr, Type):
    """A type of a dialect: `class Token(DialectType, name="gpu.async.token")`."""

    sigil: ClassVar[str] = "!"
    # Whether builtin containers may hold this type.
    memref_element: ClassVar[bool] = False
    vector_element: ClassVar[bool] = False


def dialect_of(attr: Attribute) -> str:
    """The name of the dialect that has a type or an attribute, whether we model it or not."""
    if isinstance(attr, DialectAttr):
        return attr.mnemonic.partition(".")[0]
    if isinstance(attr, EnumAttr) and attr.enum.name:
        return attr.enum.name.partition(".")[0]
    return attr.dialect if isinstance(attr, OpaqueAttr | OpaqueType) else "builtin"


def _syntax_of(kind: type[DialectAttr]) -> BodySyntax:
    if kind.syntax and tuple(kind._parameters) != kind._fields:
        raise TypeError(f"'{kind.mnemonic}' has a syntax, so each of its fields must be a `parameter`")
    return BodySyntax(kind.mnemonic, kind.syntax, kind._parameters)


_syntaxes = Memo(_syntax_of)
