"""The parser and the printer, as an op's or an attribute's hand-written syntax sees them."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from typing import Protocol

from gpuopt.ir.builtin.affine import AffineExpr, AffineMap
from gpuopt.ir.builtin.attributes import DictAttr
from gpuopt.ir.declare.tokens import AttributeParser
from gpuopt.ir.interned import Type
from gpuopt.ir.operation import Block, Op, Region, Value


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


class Parser(AttributeParser, Protocol):
    """Reads an op's syntax. `AttributeParser` has the methods for tokens, types and attributes."""

    op_start: int  # where the name of the op being read starts
    result_count: int  # how many results that op is given names for, until one of its regions is read

    def operand(self) -> Use: ...

    def operands(self, brackets: str = "", optional: bool = False) -> list[Use]:
        """Any number of operands, in `brackets` such as `()`, which may be `optional`."""

    def operands_in(self, form: str) -> list[Use]:
        """Tokens as in `form`, in which each `%` is an SSA name: `(%, %) to %`."""

    def resolve(self, use: Use, type: Type) -> Value: ...

    def resolve_all(self, uses: Sequence[Use], types: Type | Sequence[Type], pos: int | None = None) -> list[Value]:
        """With one type for all, or one for each. A wrong count is reported at `pos`."""

    def affine_map_of_operands(self, brackets: str = "[]") -> tuple[AffineMap, list[Use]]:
        """`[%i + symbol(%n), 2]`, as a map and its dimensions then symbols."""

    def affine_expr_of_operands(self) -> tuple[AffineExpr, list[Use], list[Use]]:
        """`%i + symbol(%n)`, as an expression, its dimensions and its symbols."""

    def argument(self, typed: bool = False, attrs: bool = False) -> Argument:
        """`%name`, then `: type` if `typed`, `{...}` if `attrs`, and a location if there is one."""

    def arguments(self, attrs: bool = False) -> list[Argument]:
        """`(%a: type, %b: type)`, each with `{...}` if `attrs`."""

    def region(self, args: Sequence[Argument] = ()) -> Region:
        """`{ blocks }`, whose entry block has `args`."""

    def successor(self) -> Block: ...

    def end_with_terminator(self, region: Region, name: str) -> None:
        """Give the region a block, and that block the terminator `name`, if it lacks them."""


class Printer(Protocol):
    """Writes text. Types and attributes are written as their `text`, which takes care of aliases."""

    def write(self, text: str) -> None: ...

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

    def indented_region(self, region: Region) -> None:
        """`{ blocks }` without the entry block's arguments, for a line begun by `newline(1)`."""
