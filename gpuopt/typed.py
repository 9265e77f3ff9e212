"""The names of `typing` that gpuopt uses. Importing that module would take a tenth of a small run.

Type checkers see the real ones. At run time, most only have to exist and to take a subscript.
"""

TYPE_CHECKING = False

if TYPE_CHECKING:
    from typing import (
        IO,
        Any,
        ClassVar,
        Literal,
        NamedTuple,
        NoReturn,
        Protocol,
        Self,
        TypeVar,
        cast,
        dataclass_transform,
    )
else:
    from collections import namedtuple

    class Any:
        def __class_getitem__(cls, arguments):
            return cls

    class _Record(type):
        def __new__(mcs, name, bases, body):
            if not bases:
                return super().__new__(mcs, name, bases, body)
            fields = body["__annotations__"]
            record = namedtuple(name, fields, defaults=[body.pop(field) for field in fields if field in body])
            return type(name, (record,), {**body, "__slots__": ()})

    class NamedTuple(metaclass=_Record):
        pass

    IO = ClassVar = Literal = NoReturn = Self = Any
    Protocol = object

    def TypeVar(name, bound=None):
        return Any

    def cast(type, value):
        return value

    def dataclass_transform(**options):
        return lambda decorated: decorated


__all__ = ["TYPE_CHECKING", "IO", "Any", "ClassVar", "Literal", "NamedTuple", "NoReturn", "Protocol", "Self", "TypeVar"]
__all__ += ["cast", "dataclass_transform"]
