"""The parser and the printer, as an op's or an attribute's hand-written syntax sees them."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Sequence
from typing import TYPE_CHECKING, Protocol, TypeVar

if TYPE_CHECKING:
    from gpuopt.ir.blocks import Block, Region
    from gpuopt.ir.builtin.affine import AffineExpr, AffineMap
    from gpuopt.ir.builtin.attributes import DictAttr
    from gpuopt.ir.builtin.types import FunctionType
    from gpuopt.ir.diagnostics import CompileError
    from gpuopt.ir.interned import Attribute, Type
    from gpuopt.ir.operation import Op
    from gpuopt.ir.values import Value

T = TypeVar("T")
# From an op's attributes and the types written in it, to its operands' and results' types; None if they are wrong.
Typing = Callable[["DictAttr", tuple["Type", ...]], tuple[Sequence["Type"], Sequence["Type"]] | None]


class Use:
    """An SSA name as it was written. `Parser.resolve` finds its value once its type is known."""

    __slots__ = ("name", "pos")

    def __init__(self, name: str, pos: int) -> None:
        self.name = name
        self.pos = pos


class Argument:
    """A block argument that an op's syntax declares before the region that it belongs to."""

    __slots__ = ("attrs", "loc", "type", "use")

    def __init__(self, use: Use, type: Type | None = None, attrs: DictAttr | None = None, loc: object = None) -> None:
        self.use = use
        self.type = type  # must be set before the region is read
        self.attrs = attrs
        self.loc = loc


class Parser(Protocol):
    """Reads tokens. A method raises a located error if what it reads is not there."""

    token: str  # the next token's text; empty at the end
    # Its kind: BARE_ID, PERCENT_ID, AT_ID, CARET_ID, HASH_ID, BANG_ID, STRING, INTEGER, FLOAT,
    # END, or the token itself for punctuation.
    kind: str
    pos: int  # where it starts
    op_start: int  # where the name of the op being read starts
    result_count: int  # how many results that op is given names for, until one of its regions is read

    def advance(self) -> str:
        """Pass the next token, and return it."""

    def accept(self, token: str) -> bool:
        """Pass this keyword or punctuation, if it is next."""

    def expect(self, token: str, context: str = "") -> None:
        """Pass this keyword or punctuation. `context` ends the error: ` between bounds`."""

    def error(self, message: str, pos: int | None = None) -> CompileError:
        """An error to raise at `pos` or the next token. In an op it begins `custom op 'name'`."""

    def wrong_token(self, message: str) -> CompileError:
        """An error to raise, worded as given, at the end of the last token."""

    def plain_error(self, message: str, pos: int | None = None) -> CompileError:
        """An error to raise, worded as given, at `pos` or the next token."""

    def seek(self, pos: int) -> None:
        """Go on reading at `pos`, which may be inside a token."""

    def at_keyword(self) -> bool: ...
    def at_type(self) -> bool: ...
    def at_attribute(self) -> bool: ...
    def keyword(self) -> str: ...
    def integer(self) -> int: ...
    def string(self) -> str: ...
    def symbol_name(self) -> str: ...

    def dimensions(self) -> tuple[int, ...]:
        """Sizes that each end in `x`, as in `4x?x`; there may be none."""

    def separated(self, item: Callable[[], T]) -> list[T]:
        """One or more items, between commas."""

    def delimited(self, opener: str, item: Callable[[], T], closer: str, context: str = "") -> list[T]:
        """Any number of items, between commas, in brackets."""

    def nested(self, reader: Callable[[Parser], T]) -> T:
        """Call a reader that may come to call itself, within the limit on nesting."""

    def type(self) -> Type: ...

    def types(self) -> list[Type]:
        """One or more types, between commas."""

    def colon_type(self) -> Type: ...
    def function_type(self) -> FunctionType: ...

    def arrow_types(self) -> list[Type]:
        """`-> type` or `-> (types)`; none if no arrow is next."""

    def attribute(self, type: Type | None = None) -> Attribute:
        """With a `type`, a literal is of that type and no `: type` follows it."""

    def attr_dict(self, keyword: bool = False) -> dict[str, Attribute]:
        """`{...}`, or with `keyword` `attributes {...}`; empty if that is not next."""

    def operand(self) -> Use: ...

    def operands(self, brackets: str = "", optional: bool = False) -> list[Use]:
        """Any number of operands, in `brackets` such as `()`, which may be `optional`."""

    def operands_in(self, form: str) -> list[Use]:
        """Tokens as in `form`, in which each `%` is an SSA name: `(%, %) to %`."""

    def resolve(self, use: Use, type: Type) -> Value: ...

    def resolve_all(self, uses: Sequence[Use], types: Type | Sequence[Type], pos: int | None = None) -> list[Value]:
        """With one type for all, or one for each. A wrong count is reported at `pos`."""

    def types_follow(self, typing: Typing, written: Sequence[Type], start: int) -> None:
        """Promise that the types written from `start` on matter only through `typing`, which spares later parsing."""

    def affine_map(self) -> AffineMap:
        """`(d0)[s0] -> (d0 + s0)`, without the `affine_map<>` around it."""

    def affine_map_of_operands(self, brackets: str = "[]") -> tuple[AffineMap, list[Use]]:
        """`[%i + symbol(%n), 2]`, as a map and its dimensions then symbols."""

    def affine_expr_of_operands(self) -> tuple[AffineExpr, list[Use], list[Use]]:
        """`%i + symbol(%n)`, as an expression, its dimensions and its symbols."""

    def argument(self, typed: bool = False, attrs: bool = False) -> Argument:
        """`%name`, then `: type` if `typed`, `{...}` if `attrs`, and a location if there is one."""

    def plain_arguments(self, start: int) -> list[Argument] | None:
        """Quickly pass `(%a: type, %b: type)` at `start`. If it is less plain than that, pass nothing."""

    def region(self, args: Sequence[Argument] = ()) -> Region:
        """`{ blocks }`, whose entry block has `args`."""

    def successor(self) -> Block: ...

    def end_with_terminator(self, region: Region, name: str) -> None:
        """Give the region a block, and that block the terminator `name`, if it lacks them."""


class Printer(Protocol):
    """Writes text. Types and attributes are written as their `text`, which takes care of aliases."""

    write: Callable[[str], None]

    def newline(self, indent: int = 0) -> None:
        """Start a line, `indent` levels deeper than the op."""

    def name(self, value: Value | Block) -> str:
        """`%0` or `^bb1`."""

    def names(self, values: Iterable[Value]) -> str:
        """`%0, %1`."""

    def typed_names(self, values: Sequence[Value]) -> str:
        """`%0, %1 : i32, f32`."""

    def argument(self, value: Value, attrs: DictAttr | None = None, typed: bool = True) -> str:
        """`%arg0: i32 {attrs}`, and its location if locations are printed."""

    def affine_exprs(self, exprs: Iterable[AffineExpr], dims: Sequence[Value], symbols: Sequence[Value]) -> str:
        """`%i + symbol(%n), 2`."""

    def bare_op(self, op: Op) -> None:
        """An op within the line, without result names or location."""

    def attr_dict(self, op: Op, elide: Collection[str] = (), keyword: bool = False) -> None:
        """A space and `{...}`, or `attributes {...}`, unless no attribute is left to show."""

    def region(
        self, region: Region, entry_args: bool = True, terminators: bool = True, empty_block: bool = False
    ) -> None:
        """`{ blocks }`. `empty_block` labels an entry block that has no ops."""
