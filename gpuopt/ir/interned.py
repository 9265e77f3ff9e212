"""The base of types and attributes: immutable and interned, so equality is identity.

Most have one text, which they keep. The text of a *contextual* one, and of any that holds it, depends on
the output that it is part of: it may be an alias, or elided. That is for the `Spelling` in force to say.
"""

from __future__ import annotations

import sys
from collections.abc import Callable
from typing import Any, ClassVar, Self, TypeVar, dataclass_transform

from gpuopt.ir.lazy import OfClass, import_module, lazy

# Code recurses over types, attributes and regions on the C stack. The parser's limit is lower; this one
# holds for what passes and programs build.
MAX_DEPTH = 1500


def deeper(depth: int) -> int:
    """The depth one level down."""
    if depth >= MAX_DEPTH:
        raise RecursionError(f"the IR is nested more than {MAX_DEPTH} deep")
    return depth + 1


class Node:
    """What the compiled core reads of an interned value."""

    __slots__ = ("field_values", "known_text", "tree_height")

    field_values: tuple[Any, ...]  # a subclass's fields, in order
    tree_height: int  # how deeply types and attributes are nested in it
    known_text: str | None  # once it has been spelled, unless the text is contextual

    def as_text(self) -> str:
        return self.known_text if self.known_text is not None else _spelling.text_of(self)

    @property
    def text(self) -> str:
        """What stands for it in printed IR."""
        return self.as_text()


def is_attribute(value: object) -> bool:
    """Compiled, the first test is quick, where an `isinstance` of a Python class is slow to fail."""
    return isinstance(value, Node) and isinstance(value, Attribute)


def _height_of(parts: tuple[object, ...]) -> int:
    height = 0
    for part in parts:
        if isinstance(part, Node):
            node = part
            height = max(height, deeper(node.tree_height))
        elif isinstance(part, tuple):
            height = max(height, _height_of(tuple(part)))
    return height


def intern(kind: type[AnyInterned], args: tuple[object, ...]) -> AnyInterned:
    """`kind(*args)`, without the check of the arguments' classes."""
    pool = kind._pool
    found: AnyInterned | None = pool.get(args)
    if found is not None:
        return found
    names = kind._fields
    key = args if len(args) == len(names) else _completed(kind, args, {})
    if kind._has_spellings:
        key = kind.canonical(key)
    if key is not args:
        found = pool.get(key)
    if found is None:
        node = found = Node.__new__(kind)
        node.field_values, node.tree_height, node.known_text = key, _height_of(key), None
        # Python reads a dictionary that it is given more quickly than one that it makes, and this one is smaller.
        found.__dict__ = {names[position]: key[position] for position in range(len(names))}
        pool[key] = found
    if key is not args:
        pool[args] = found
    return found


def _completed(kind: type[Interned], args: tuple[object, ...], named: dict[str, object]) -> tuple[object, ...]:
    """`args` and then the remaining fields, from `named` or else from their defaults."""
    values, unused = list(args), len(named)
    for name in kind._fields[len(args) :]:
        if name in named:
            values.append(named[name])
            unused -= 1
        elif (default := getattr(kind, name, _MISSING)) is not _MISSING:
            values.append(default)
    if unused or len(values) != len(kind._fields):
        import_module("gpuopt.ir.declare.arguments").check_arguments(kind, args, named)
    return tuple(values)


_MISSING = object()
_PLAIN_CLASSES = {"int": int, "str": str, "None": type(None)}
_CHECKED_MODULES = "gpuopt.ir.builtin.types", "gpuopt.ir.builtin.attributes"


def _classes_named(union: str, scope: dict[str, object]) -> tuple[type, ...]:
    """The classes in an annotation such as `Layout | None`; `object` unless each is plain or interned."""
    classes = []
    for path in union.split(" | "):
        name = path.rpartition(".")[2]
        found = _PLAIN_CLASSES.get(name) or scope.get(name)
        if not isinstance(found, type) or not (name in _PLAIN_CLASSES or issubclass(found, Node)):
            return (object,)
        classes.append(found)
    return tuple(classes)


def expected_classes(kind: type[Interned]) -> list[tuple[tuple[type, ...], bool]]:
    """For each field, the classes that it may have, and whether it is a tuple of those.

    Only what users build is checked so: the builtin types and attributes, and their own.
    """
    expected = {}
    if kind.__module__ in _CHECKED_MODULES or not kind.__module__.startswith("gpuopt."):
        for base in reversed(kind.__mro__):
            if base is Interned:
                continue
            scope = getattr(sys.modules.get(base.__module__), "__dict__", {})
            for name, annotation in getattr(base, "__annotations__", {}).items():
                text = annotation.__name__ if isinstance(annotation, type) else str(annotation)
                is_tuple = text.startswith("tuple[") and text.endswith(", ...]")
                if is_tuple:
                    text = text.removeprefix("tuple[").removesuffix(", ...]")
                expected[name] = _classes_named(text, scope), is_tuple
    return [expected[name] for name in kind._fields] if expected else []


def _are_expected(kind: type[Interned], args: tuple[object, ...]) -> bool:
    expected = kind._expected
    if expected is None:
        expected = kind._expected = expected_classes(kind)
    for position in range(min(len(args), len(expected))):
        value, (classes, is_tuple) = args[position], expected[position]
        if not is_tuple:
            if not isinstance(value, classes):
                return False
        elif not isinstance(value, tuple):
            return False
        else:
            for item in value:
                if not isinstance(item, classes):
                    return False
    return True


@dataclass_transform(eq_default=False, frozen_default=True)
class Interned(Node):
    """Annotated names of a subclass are its constructor's parameters, as in a dataclass."""

    _fields: ClassVar[tuple[str, ...]] = ()
    _has_spellings: ClassVar[bool] = False  # whether it overrides `canonical`
    _pool: ClassVar[dict[tuple[object, ...], Self]]
    _expected: ClassVar[list[tuple[tuple[type, ...], bool]] | None]
    __signature__ = OfClass("gpuopt.ir.declare.signatures", "signature_of_attribute")

    def __init_subclass__(cls) -> None:
        own = cls.__annotations__
        new = [name for name, kind in own.items() if "ClassVar" not in str(kind) and name not in cls._fields]
        cls._fields = (*cls._fields, *new)
        cls.__match_args__ = cls._fields  # type: ignore[attr-defined, misc]
        cls._pool, cls._expected = {}, None
        cls._has_spellings |= "canonical" in vars(cls)

    def __new__(cls, *args: object, **named: object) -> Self:
        if named:
            args = _completed(cls, args, named)
        try:
            found: Self | None = dict.get(cls._pool, args)
        except TypeError:  # an argument cannot be hashed: most likely a list
            args = import_module("gpuopt.ir.declare.arguments").as_field_values(cls, args)
        else:
            if found is not None:
                return found
        if not _are_expected(cls, args):
            args = import_module("gpuopt.ir.declare.arguments").as_field_values(cls, args)
        return intern(cls, args)

    @classmethod
    def canonical(cls, fields: tuple[Any, ...]) -> tuple[Any, ...]:
        """The one spelling of field values that mean the same."""
        return fields

    def replace(self, **changes: object) -> Self:
        """This value with some fields changed."""
        return type(self)(*map(changes.get, self._fields, self.field_values))

    def __reduce__(self) -> tuple[type[Self], tuple[object, ...]]:
        return type(self), self.field_values


AnyInterned = TypeVar("AnyInterned", bound=Interned)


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
    def is_contextual(self) -> bool:
        """Whether its own text, apart from that of its parts, depends on the output."""
        return self.alias is not None

    @lazy
    def has_contextual_part(self) -> bool:
        """Whether it is contextual, or anything in it is."""
        return self.is_contextual or any([part.has_contextual_part for part in self.sub_elements])

    @property
    def untyped_text(self) -> str:
        """The text without a trailing `: type`, for syntax that gives the type elsewhere."""
        return self.text

    @property
    def short_text(self) -> str:
        """The text without a trailing `: i64` or `: f64`, as inside an array."""
        return self.text

    @property
    def stripped_text(self) -> str:
        """The text without a leading `#dialect.name`, for syntax that implies the attribute's class."""
        return self.text

    @property
    def sub_elements(self) -> list[Attribute]:
        """The types and attributes that this one is directly made of."""
        found: list[Attribute] = []
        _gather_parts(self.field_values, found)
        return found

    def with_sub_elements(self, change: Callable[[Attribute], Attribute]) -> Self:
        """This one with each of its `sub_elements` passed through `change`."""
        return type(self)(*_changed_parts(self.field_values, change))

    def __str__(self) -> str:
        if self.known_text is not None:
            return self.known_text
        with Spelling():
            return self.text

    __repr__ = __str__


class Type(Attribute):
    """The type of a value. A type is also an attribute, and stands for itself as one."""


def _gather_parts(values: tuple[Any, ...], found: list[Attribute]) -> None:
    for value in values:
        if isinstance(value, tuple):
            _gather_parts(tuple(value), found)
        elif is_attribute(value):
            found.append(value)


def _changed_parts(values: tuple[object, ...], change: Callable[[Attribute], Attribute]) -> tuple[object, ...]:
    changed: list[object] = []
    for value in values:
        if isinstance(value, tuple):
            changed.append(_changed_parts(tuple(value), change))
        else:
            changed.append(change(value) if isinstance(value, Attribute) else value)
    return tuple(changed)


class Spelling:
    """Spells contextual attributes out in place. The printer's subclass is in force within its `with`."""

    def __init__(self) -> None:
        self.outer: Spelling | None = None
        self.depth = 0
        self.consulted = 0  # how often a text has turned out to depend on the output
        self.texts: dict[Node, str] = {}  # where a subclass remembers such texts

    def __enter__(self) -> Self:
        global _spelling
        self.outer, _spelling = _spelling, self
        return self

    def __exit__(self, *error: object) -> None:
        global _spelling
        _spelling = self.outer or _spelling

    def text_of(self, attr: Any) -> str:
        consulted = self.consulted
        text: str = attr.spell()
        if self.consulted == consulted and not attr.is_contextual:
            attr.known_text = text
        else:
            self.consulted += 1
        return text

    def nested_text_of(self, location: Any) -> str:
        """The text of a location inside another: its alias, or else what stands between `loc(` and `)`."""
        self.consulted += 1
        text: str = location.body()
        return text

    def bare_text_of(self, elements: Any) -> str:
        """The text of elements, without their type."""
        text: str = elements.untyped_text
        return text

    def afresh(self, spell: Callable[[], str]) -> str:
        """Call `spell` with no text remembered, for a recursive type: its parts read otherwise inside it."""
        texts, depth = self.texts, self.depth
        self.texts, self.depth = {}, deeper(depth + 2)  # the type, and some that hold the next one
        try:
            return spell()
        finally:
            self.texts, self.depth = texts, depth


_spelling = Spelling()


def spelling() -> Spelling:
    """The `Spelling` that is in force."""
    return _spelling


def dialect_symbol(sigil: str, dialect: str, body: str) -> str:
    """`!dialect.body` where MLIR's lexer can find the end of that, else `!dialect<body>`."""
    name, bracket, _ = body.partition("<")
    is_name = name.isascii() and name[:1].isalpha() and name.replace(".", "_").isidentifier()
    return f"{sigil}{dialect}.{body}" if is_name and (not bracket or body[-1] == ">") else f"{sigil}{dialect}<{body}>"


def joined_text(pieces: tuple[str | Attribute, ...]) -> str:
    return "".join([piece if isinstance(piece, str) else piece.text for piece in pieces])
