"""The types and attributes of dialects. `parameters.py` shows how one is declared."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING, ClassVar, dataclass_transform

from gpuopt.ir.builtin.attributes import OpaqueAttr
from gpuopt.ir.builtin.types import OpaqueType
from gpuopt.ir.declare.body import read_declared, syntax_of
from gpuopt.ir.declare.enums import EnumAttr
from gpuopt.ir.declare.extensions import extend_dialect, is_from_plugin
from gpuopt.ir.declare.notation import Directive
from gpuopt.ir.declare.parameters import REQUIRED, Parameter, parameter
from gpuopt.ir.interned import Attribute, Type, dialect_symbol
from gpuopt.ir.syntax import Parser


@dataclass_transform(eq_default=False, frozen_default=True, field_specifiers=(parameter,))
class DialectAttr(Attribute):
    """An attribute of a dialect: `class Object(DialectAttr, name="gpu.object")`.

    Its `syntax` says what follows the name. For what the notation cannot say, override `parse` and `body`.
    """

    mnemonic: ClassVar[str]
    sigil: ClassVar[str] = "#"
    syntax: ClassVar[str] = ""
    faults_at_name: ClassVar[bool] = False  # where mlir-opt reports a `fault`; for most, it is after the name
    _parameters: ClassVar[dict[str, Parameter]] = {}
    _has_faults: ClassVar[bool] = False

    def __init_subclass__(cls, name: str | None = None) -> None:
        super().__init_subclass__()
        own = {key: value for key, value in vars(cls).items() if isinstance(value, Parameter)}
        cls._parameters = cls._parameters | own
        cls._has_faults = cls.fault is not DialectAttr.fault
        for key, declared in own.items():
            if declared.default is REQUIRED:
                delattr(cls, key)
            else:
                setattr(cls, key, declared.default)
        if name:
            cls.mnemonic = name
            extend_dialect(cls.sigil + name, cls)

    if TYPE_CHECKING:

        @classmethod
        def parse(cls, p: Parser) -> Attribute:
            """Read what follows the name."""

    else:
        parse = classmethod(read_declared)  # compiled: a file may hold a type on every line, and many in each

    def body(self) -> str:
        """What follows the name, such as `<4, f32>`."""
        return syntax_of(type(self)).write(self.field_values)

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
    # Whether builtin containers may hold this type. A memref may hold a plugin's, unless that says otherwise.
    memref_element: ClassVar[bool] = False
    vector_element: ClassVar[bool] = False

    def __init_subclass__(cls, name: str | None = None) -> None:
        super().__init_subclass__(name)
        if DialectType in cls.__bases__ and is_from_plugin(cls) and "memref_element" not in vars(cls):
            cls.memref_element = True


@cache
def without_name(kind: type[DialectType]) -> Directive:
    """For an op that allows one class of type, and writes it as `<1>`: `f"{without_name(Pointer)}(type($x))"`."""
    return Directive(
        lambda p: kind.parse(p) if p.token == "<" else p.type(), lambda p, op, type: p.write(type.stripped_text)
    )


def dialect_of(attr: Attribute) -> str:
    """The name of the dialect that has a type or an attribute, whether we model it or not."""
    if isinstance(attr, DialectAttr):
        return attr.mnemonic.partition(".")[0]
    if isinstance(attr, EnumAttr) and attr.enum.name:
        return attr.enum.name.partition(".")[0]
    return attr.dialect if isinstance(attr, (OpaqueAttr, OpaqueType)) else "builtin"
