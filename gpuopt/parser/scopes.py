"""The names of values and blocks: their definitions, their scopes, and uses that come first."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cache

from gpuopt.ir.builtin.affine import AffineExpr, AffineMap
from gpuopt.ir.interned import Type
from gpuopt.ir.locations import Source
from gpuopt.ir.operation import Block, Value
from gpuopt.ir.syntax import Use
from gpuopt.parser.affine_scope import AffineScope
from gpuopt.parser.machine import Action
from gpuopt.parser.symbols import SymbolReader
from gpuopt.parser.terminals import CARET_ID, COMMA, PERCENT_ID


def _key(name: str) -> str:
    """`%a#0` is `%a`."""
    base, _, number = name.partition("#")
    number = number.lstrip("0")
    return f"{base}#{number}" if number else base


@cache
def _tokens_of(form: str) -> list[str]:
    return re.findall(r"\w+|\S", form)


def new_use(name: str, pos: int) -> Use:
    use = Use.__new__(Use)
    use.name, use.pos = name, pos
    return use


class NameReader(SymbolReader):
    def __init__(self, source: Source, allow_unregistered: bool, actions: list[Action | None]) -> None:
        SymbolReader.__init__(self, source, allow_unregistered, actions)
        self.values: dict[str, Value] = {}
        self.defined: list[str] = []  # their names in order, so that leaving a region is popping
        self.early_values: dict[str, tuple[Value, int]] = {}  # stand-ins, and their first use
        self.blocks: dict[str, Block] = {}  # of the region being read
        self.early_blocks: dict[Block, int] = {}

    def operand(self) -> Use:
        if self.code != PERCENT_ID:
            raise self.wrong_token("expected SSA operand")
        use = new_use(self.peek(), self.pos)
        self.skip_to(self.end)
        return use

    def operands(self, brackets: str = "", optional: bool = False) -> list[Use]:
        if not brackets:
            return self._operand_list() if self.code == PERCENT_ID else []
        if optional and not self.is_next(brackets[0]):
            return []
        self.expect(brackets[0], " in operand list")
        uses = [] if self.is_next(brackets[1]) else self._operand_list()
        self.expect(brackets[1], " in operand list")
        return uses

    def _operand_list(self) -> list[Use]:
        uses = [self.operand()]
        while self.code == COMMA:
            self.skip_to(self.end)
            uses.append(self.operand())
        return uses

    def operands_in(self, form: str) -> list[Use]:
        uses = []
        for token in _tokens_of(form):
            if token == "%":
                uses.append(self.operand())
            else:
                self.expect(token)
        return uses

    def resolve(self, use: Use, type: Type) -> Value:
        name = use.name
        value = self.values.get(name)
        if value is None:
            name = _key(name)
            value = self.values.get(name)
        if value is None:
            if name.partition("#")[0] in self.values:
                raise self.plain_error("reference to invalid result number", use.pos)
            value = self.early_values.setdefault(name, (Value(type), use.pos))[0]
        if value.type is not type:
            prior = self.base + self.early_values[name][1] if name in self.early_values else value.loc
            types = f"'{type}' vs '{value.type}'"
            message = f"use of value '{name.partition('#')[0]}' expects different type than prior uses: {types}"
            raise self.plain_error(message, use.pos).note(prior, "prior use here")
        return value

    def resolve_all(self, uses: Sequence[Use], types: Type | Sequence[Type], pos: int | None = None) -> list[Value]:
        if not isinstance(types, (tuple, list)) and isinstance(types, Type):  # the first test is the quicker
            return [self.resolve(use, types) for use in uses]
        if len(uses) != len(types):
            counts = f"got {len(uses)} operands and {len(types)} types"
            raise self.error(
                f"number of operands and types do not match: {counts}", self.op_start if pos is None else pos
            )
        return [self.resolve(uses[position], types[position]) for position in range(len(uses))]

    def define(self, written: str, start: int, number: int, value: Value) -> None:
        """Give `value` the name `%written#number`."""
        name = f"{written}#{number}" if number else written
        if self.values.setdefault(name, value) is not value:
            error = self.plain_error(f"redefinition of SSA value '{written}'", start)
            raise error.note(self.values[name].loc, "previously defined here")
        self.defined.append(name)
        if self.early_values and name in self.early_values:
            stand_in, pos = self.early_values.pop(name)
            if stand_in.type is not value.type:
                message = f"definition of SSA value '{written}#{number}' has type '{value.type}'"
                error = self.plain_error(message, start)
                raise error.note(self.base + pos, f"previously used here with type '{stand_in.type}'")
            stand_in.replace_uses(value)

    def successor(self) -> Block:
        if self.code != CARET_ID:
            raise self.wrong_token("expected block name")
        pos = self.pos
        return self.block_named(self.advance(), pos)

    def block_named(self, name: str, pos: int) -> Block:
        block = self.blocks.get(name)
        if block is None:
            block = self.blocks[name] = Block()
            self.early_blocks[block] = pos
        return block

    def affine_map(self) -> AffineMap:
        found: AffineMap = self.run("bare_affine_map")
        return found

    def affine_map_of_operands(self, brackets: str = "[]") -> tuple[AffineMap, list[Use]]:
        scope = self.affine_scope = AffineScope(of_operands=True)
        exprs = self.delimited(brackets[0], lambda: self.run("affine_sum"), brackets[1], " in affine map")
        return AffineMap(len(scope.dims), len(scope.symbols), tuple(exprs)), scope.dims + scope.symbols

    def affine_expr_of_operands(self) -> tuple[AffineExpr, list[Use], list[Use]]:
        scope = self.affine_scope = AffineScope(of_operands=True)
        return self.run("affine_sum"), scope.dims, scope.symbols

    # The grammar's actions.

    def use(self, token: str) -> Use:
        return new_use(token, self.start_of(0))

    def named_successor(self, token: str) -> Block:
        return self.block_named(token, self.start_of(0))
