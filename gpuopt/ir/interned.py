"""The base of types and attributes: immutable and interned, so equality is identity."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, ClassVar, Self, dataclass_transform

from gpuopt.ir.lazy import lazy

if TYPE_CHECKING:
    from gpuopt.ir.syntax import Parser

# Some attributes can be spelled only once the whole output is known: those that get an alias,
# a number or a resource entry. Their `text` is a mark, NUL + kind + index + NUL, that the
# printer resolves at the end. Input never holds a NUL, so a mark cannot be forged.
MARKED: list[Attribute] = []
MARK = "\0"

# `dialect.mnemonic` to whatever reads the rest, for `#` attributes and for `!` types.
ATTRIBUTE_READERS: dict[str, Any] = {}
TYPE_READERS: dict[str, Any] = {}

_new = object.__new__


@dataclass_transform(eq_default=False, frozen_default=True)
class Interned:
    """Annotated names of a subclass are its constructor's parameters, as in a dataclass."""

    _fields: ClassVar[tuple[str, ...]] = ()
    _has_spellings: ClassVar[bool] = False
    _pool: ClassVar[dict[tuple[Any, ...], Any]]

    def __init_subclass__(cls) -> None:
        own = cls.__annotations__
        new = [n for n, kind in own.items() if "ClassVar" not in str(kind) and n not in cls._fields]
        cls._fields = (*cls._fields, *new)
        cls.__match_args__ = cls._fields  # type: ignore[attr-defined, misc]
        cls._pool = {}
        cls._has_spellings |= "canonical" in vars(cls)

    def __new__(cls, *args: Any, **named: Any) -> Self:
        if named:
            args = cls._complete(args, named)
        pool = cls._pool
        found: Self | None = pool.get(args)
        if found is None:
            fields = cls._fields
            key = args if (size := len(fields)) == len(args) else cls._complete(args, {})
            if cls._has_spellings:
                key = cls.canonical(key)
            if key is args or (found := pool.get(key)) is None:
                found = pool[key] = _new(cls)
                if 0 < size < 3:  # as most are, and `zip` is slow
                    found.__dict__ = {fields[0]: key[0], fields[-1]: key[-1]}
                else:
                    found.__dict__ = dict(zip(fields, key))  # noqa: B905 (so is `strict`)
            if key is not args:
                pool[args] = found
        return found

    @classmethod
    def _complete(cls, args: tuple[Any, ...], named: dict[str, Any]) -> tuple[Any, ...]:
        rest = cls._fields[len(args) :]
        missing = [name for name in rest if name not in named and not hasattr(cls, name)]
        if missing or len(args) > len(cls._fields) or not named.keys() <= set(rest):
            raise TypeError(f"{cls.__name__} takes ({', '.join(cls._fields)})")
        return (*args, *[named[name] if name in named else getattr(cls, name) for name in rest])

    @classmethod
    def canonical(cls, fields: tuple[Any, ...]) -> tuple[Any, ...]:
        """The one spelling of field values that mean the same."""
        return fields

    def replace(self, **changes: Any) -> Self:
        """This value with some fields changed."""
        return type(self)(*[changes.get(name, self.__dict__[name]) for name in self._fields])

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), tuple(self.__dict__[name] for name in self._fields)


class Attribute(Interned):
    """Compile-time data. `text` goes into printed IR, and `str()` into messages."""

    def spell(self) -> str:
        """The syntax of this attribute, built from the `text` of its parts."""
        raise NotImplementedError

    @property
    def alias(self) -> str | None:
        """The name that the printer defines for this attribute, if it is to have one."""
        return None

    @property
    def late(self) -> bool:
        """Whether the printer spells this attribute only after all the rest."""
        return self.alias is not None

    @lazy
    def text(self) -> str:
        if not self.late:
            return self.spell()
        MARKED.append(self)
        return f"{MARK}u{len(MARKED) - 1}{MARK}"

    @property
    def untyped_text(self) -> str:
        """The text without a trailing `: type`, for syntax that gives the type elsewhere."""
        return self.text

    @property
    def short_text(self) -> str:
        """The text without a trailing `: i64` or `: f64`, as inside an array."""
        return self.text

    def __str__(self) -> str:
        return inline_marks(self.text)

    __repr__ = __str__


class Type(Attribute):
    """The type of a value. A type is also an attribute, and stands for itself as one."""


def inline_marks(text: str) -> str:
    """`text` with each marked attribute spelled out in place."""
    if MARK not in text:
        return text
    pieces = text.split(MARK)
    pieces[1::2] = [inline_marks(MARKED[int(mark[1:])].spell()) for mark in pieces[1::2]]
    return "".join(pieces)


def dialect_symbol(sigil: str, dialect: str, body: str) -> str:
    """`!dialect.body` where MLIR's lexer can find the end of that, else `!dialect<body>`."""
    name, bracket, _ = body.partition("<")
    is_name = name.isascii() and name[:1].isalpha() and name.replace(".", "_").isidentifier()
    return f"{sigil}{dialect}.{body}" if is_name and (not bracket or body[-1] == ">") else f"{sigil}{dialect}<{body}>"


class DialectAttr(Attribute):
    """An attribute of a dialect: `class Object(DialectAttr, name="gpu.object")`."""

    mnemonic: ClassVar[str]
    sigil: ClassVar[str] = "#"

    def __init_subclass__(cls, name: str | None = None) -> None:
        super().__init_subclass__()
        if name:
            cls.mnemonic = name
            (TYPE_READERS if cls.sigil == "!" else ATTRIBUTE_READERS)[name] = cls.parse

    @classmethod
    def parse(cls, p: Parser) -> Attribute:
        """Read what follows the mnemonic."""
        return cls()

    def body(self) -> str:
        """What follows the mnemonic, such as `<4, f32>`."""
        return ""

    def spell(self) -> str:
        dialect, _, mnemonic = self.mnemonic.partition(".")
        return dialect_symbol(self.sigil, dialect, mnemonic + self.body())


class DialectType(DialectAttr, Type):
    """A type of a dialect: `class Token(DialectType, name="gpu.async.token")`."""

    sigil: ClassVar[str] = "!"
    # Whether builtin containers may hold this type.
    memref_element: ClassVar[bool] = False
    vector_element: ClassVar[bool] = False
