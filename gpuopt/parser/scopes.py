"""The names of values and blocks: their definitions, their scopes, and uses that come first."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import accumulate, repeat

from gpuopt.ir.blocks import Block
from gpuopt.ir.builtin.affine import AffineExpr, AffineMap
from gpuopt.ir.interned import Type
from gpuopt.ir.locations import Source
from gpuopt.ir.syntax import Typing, Use
from gpuopt.ir.values import Value
from gpuopt.parser.affine import AffineScope
from gpuopt.parser.driver import action
from gpuopt.parser.locations import LocationReader
from gpuopt.parser.recall import SSA_NAME


def _key(name: str) -> str:
    """`%a#0` is `%a`."""
    base, _, number = name.partition("#")
    number = number.lstrip("0")
    return f"{base}#{number}" if number else base


split_names = re.compile(f"({SSA_NAME})", re.ASCII).split
_next_name = re.compile(f", ({SSA_NAME})", re.ASCII).match


class NameReader(LocationReader):
    def __init__(self, source: Source, allow_unregistered: bool) -> None:
        super().__init__(source, allow_unregistered)
        # In order of definition, so that leaving a region is popping.
        self.values: dict[str, Value] = {}
        self.early_values: dict[str, tuple[Value, int]] = {}  # stand-ins, and their first use
        self.blocks: dict[str, Block] = {}  # of the region being read
        self.early_blocks: dict[Block, int] = {}
        self.default_dialect = "builtin"
        # For replay, of this statement: the uses resolved, whether repeating a name matters, and how it got its types.
        self.resolved: list[tuple[Use, Value]] = []
        self.merges_names = False
        self.typing: tuple[Typing, tuple[Type, ...], int] | None = None
        self.op_end = 0  # before its location

    def types_follow(self, typing: Typing, written: Sequence[Type], start: int) -> None:
        self.typing = typing, tuple(written), start

    def operand(self) -> Use:
        if self.kind != "PERCENT_ID":
            raise self.wrong_token("expected SSA operand")
        use = Use(self.token, self.pos)
        self.seek(self.end)
        return use

    def operands(self, brackets: str = "", optional: bool = False) -> list[Use]:
        if not brackets:
            if self.kind != "PERCENT_ID":
                return []
            uses, text = [Use(self.token, self.pos)], self.text
            end = self.end
            while match := _next_name(text, end):  # spaced as usual, and so read without tokens
                uses.append(Use(match[1], end + 2))
                end = match.end()
            self.seek(end)
            while self.accept(","):
                uses.append(self.operand())
            return uses
        if optional and self.token != brackets[0]:
            return []
        return self.delimited(brackets[0], self.operand, brackets[1], " in operand list")

    def operands_in(self, form: str) -> list[Use]:
        # Nearly always it is spaced just as `form` is, and can be cut up in one go.
        wanted = form.split("%")
        parts = split_names(self.text[self.pos : self.pos + 400], len(wanted) - 1)
        rest, parts[-1] = parts[-1], wanted[-1]
        if parts[::2] == wanted and rest and rest.startswith(wanted[-1]):
            offsets = list(accumulate(map(len, parts), initial=self.pos))
            self.seek(offsets[-1])
            return list(map(Use, parts[1::2], offsets[1::2]))
        uses = []
        for token in re.findall(r"\w+|\S", form):
            if token == "%":
                uses.append(self.operand())
            else:
                self.expect(token)
        return uses

    def resolve(self, use: Use, type: Type) -> Value:
        name = _key(use.name) if "#" in use.name else use.name
        value = self.values.get(name)
        if value is None:
            base = name.partition("#")[0]
            if base in self.values:
                raise self.plain_error("reference to invalid result number", use.pos)
            value = self.early_values.setdefault(name, (Value(type), use.pos))[0]
        if value.type is not type:
            prior = self.source.base + self.early_values[name][1] if name in self.early_values else value.loc
            types = f"'{type}' vs '{value.type}'"
            message = f"use of value '{name.partition('#')[0]}' expects different type than prior uses: {types}"
            raise self.plain_error(message, use.pos).note(prior, "prior use here")
        self.resolved.append((use, value))
        return value

    def resolve_all(self, uses: Sequence[Use], types: Type | Sequence[Type], pos: int | None = None) -> list[Value]:
        if isinstance(types, Type):
            return list(map(self.resolve, uses, repeat(types)))
        if len(uses) != len(types):
            counts = f"got {len(uses)} operands and {len(types)} types"
            raise self.error(
                f"number of operands and types do not match: {counts}", self.op_start if pos is None else pos
            )
        return list(map(self.resolve, uses, types))

    def define(self, use: Use, values: Sequence[Value]) -> None:
        """Give `values` the name, as `%name#0`, `%name#1`..."""
        if use.name in self.values:
            error = self.plain_error(f"redefinition of SSA value '{use.name}'", use.pos)
            raise error.note(self.values[use.name].loc, "previously defined here")
        if len(values) == 1 and not self.early_values:
            self.values[use.name] = values[0]
            return
        for number, value in enumerate(values):
            name = f"{use.name}#{number}" if number else use.name
            self.values[name] = value
            if name in self.early_values:
                stand_in, pos = self.early_values.pop(name)
                if stand_in.type is not value.type:
                    error = self.plain_error(
                        f"definition of SSA value '{use.name}#{number}' has type '{value.type}'", use.pos
                    )
                    raise error.note(self.source.base + pos, f"previously used here with type '{stand_in.type}'")
                stand_in.replace_uses(value)
        if len(values) > 1:
            self.values[use.name + "#0"] = values[0]  # as replay looks for it

    def successor(self) -> Block:
        if self.kind != "CARET_ID":
            raise self.wrong_token("expected block name")
        pos = self.pos
        return self.block_named(self.advance(), pos)

    def block_named(self, name: str, pos: int) -> Block:
        if name not in self.blocks:
            self.blocks[name] = Block()
            self.early_blocks[self.blocks[name]] = pos
        return self.blocks[name]

    def affine_map(self) -> AffineMap:
        found: AffineMap = self.run("bare_affine_map")
        return found

    def affine_map_of_operands(self, brackets: str = "[]") -> tuple[AffineMap, list[Use]]:
        scope = self._operand_scope()
        exprs = self.delimited(brackets[0], lambda: self.run("affine_sum"), brackets[1], " in affine map")
        return AffineMap(len(scope.dims), len(scope.symbols), tuple(exprs)), scope.dims + scope.symbols

    def affine_expr_of_operands(self) -> tuple[AffineExpr, list[Use], list[Use]]:
        scope = self._operand_scope()
        return self.run("affine_sum"), scope.dims, scope.symbols

    def _operand_scope(self) -> AffineScope:
        self.merges_names = True
        self.affine_scope = AffineScope(of_operands=True)
        return self.affine_scope


@action
def use(p: NameReader, token: str) -> Use:
    return Use(token, p.spans[0])


@action
def successor(p: NameReader, token: str) -> Block:
    return p.block_named(token, p.spans[0])
