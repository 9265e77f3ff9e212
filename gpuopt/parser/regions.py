"""Reads regions, blocks and their arguments, and gives ops and arguments their locations."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from gpuopt.ir.builtin.attributes import NO_ATTRS, DictAttr
from gpuopt.ir.diagnostics import CompileError
from gpuopt.ir.interned import Type
from gpuopt.ir.locations import LocationAttr, Source
from gpuopt.ir.operation import Block, BlockArgument, Op, Region
from gpuopt.ir.registry import find_op, unregistered_op
from gpuopt.ir.syntax import Argument, Use
from gpuopt.ir.traits import TERMINATOR
from gpuopt.parser.locations import LaterLocation, not_a_location
from gpuopt.parser.machine import MAX_NESTING, Action
from gpuopt.parser.scopes import NameReader
from gpuopt.parser.terminals import CARET_ID, LEFT_BRACE


class OpenRegion:
    """A region that is being read, and what to go back to after it."""

    def __init__(self, blocks: dict[str, Block], early_blocks: dict[Block, int], value_count: int) -> None:
        self.region = Region()
        self.outer_blocks = blocks
        self.outer_early_blocks = early_blocks
        self.value_count = value_count


class RegionReader(NameReader):
    def __init__(self, source: Source, allow_unregistered: bool, actions: list[Action | None]) -> None:
        NameReader.__init__(self, source, allow_unregistered, actions)
        self.region_depth = 0
        self.result_count = 0
        self.entry_arguments: Sequence[Argument] = ()  # of the region that is about to open
        self.later_locations: list[tuple[Op | BlockArgument, LaterLocation]] = []

    def argument(self, typed: bool = False, attrs: bool = False) -> Argument:
        argument = Argument(self.operand())
        if typed:
            argument.type = self.colon_type()
        if attrs:
            argument.attrs = DictAttr.of(self.attr_dict()) if self.code == LEFT_BRACE else NO_ATTRS
        if self.is_next("loc"):
            argument.loc = self.run("trailing_location")
        return argument

    def arguments(self, attrs: bool = False) -> list[Argument]:
        return self.delimited("(", lambda: self.argument(True, attrs), ")", " in argument list")

    def region(self, args: Sequence[Argument] = ()) -> Region:
        self.entry_arguments = args
        region: Region = self.run("region")
        return region

    def end_with_terminator(self, region: Region, name: str) -> None:
        block = region.last if region.last is not None else region.insert(Block())
        if block.last is None or not block.last.trait_bits & TERMINATOR:
            block.insert((find_op(name) or unregistered_op(name)).create(loc=self.base + self.op_start))

    def locate(self, holder: Op | BlockArgument, loc: Any) -> None:
        if isinstance(loc, LaterLocation):
            self.later_locations.append((holder, loc))
        elif isinstance(holder, BlockArgument):
            holder.place = loc
        else:
            self._locate_op(holder, loc)

    def _locate_op(self, op: Op, loc: LocationAttr) -> None:
        op.loc = loc

    def check_all_defined(self) -> None:
        """At the end of the file."""
        if self.early_values:
            first = min([pos for _, pos in self.early_values.values()])
            raise self.plain_error("use of undeclared SSA value name", first)
        if self.early_blocks:
            raise self._undefined_block()
        for holder, later in self.later_locations:
            found = self.aliases.get(later.alias)
            if found is None:
                raise self.plain_error("operation location alias was never defined", later.pos)
            if not isinstance(found, LocationAttr):
                raise not_a_location(self, found, later.pos)
            self.locate(holder, found)

    def _undefined_block(self) -> CompileError:
        return self.plain_error("reference to an undefined block", min(self.early_blocks.values()))

    def _add_arguments(self, block: Block, arguments: Sequence[Argument], are_named_early: bool) -> None:
        """`are_named_early` if the op's syntax names them, before the region."""
        for argument in arguments:
            use = argument.use
            assert argument.type is not None, "an argument needs a type before its region is read"
            value = block.add_arg(argument.type, self.base + use.pos)
            if argument.loc is not None:
                self.locate(value, argument.loc)
            if are_named_early and (use.name in self.values or use.name in self.early_values):
                error = self.plain_error(f"region entry argument '{use.name}' is already in use", use.pos)
                known = self.values.get(use.name)
                earlier = known.loc if known else self.base + self.early_values[use.name][1]
                raise error.note(earlier, "previously referenced here")
            if "#" in use.name:
                raise self.plain_error("result number not allowed in argument list", use.pos)
            self.define(use.name, use.pos, 0, value)

    # The grammar's actions.

    def open_file(self) -> OpenRegion:
        scope = OpenRegion(self.blocks, self.early_blocks, 0)
        scope.region.insert(Block())
        return scope

    def same_scope(self, scope: OpenRegion, entry: None) -> OpenRegion:
        return scope

    def open_region(self) -> OpenRegion:
        args, self.entry_arguments = self.entry_arguments, ()
        scope = OpenRegion(self.blocks, self.early_blocks, len(self.defined))
        self.blocks, self.early_blocks, self.result_count = {}, {}, 0
        self.region_depth += 1
        if not args and self.is_next("}"):
            return scope
        if self.region_depth > MAX_NESTING:
            raise self.too_deep("regions")
        if self.code != CARET_ID:
            self._add_arguments(scope.region.insert(Block()), args, True)
        elif args:
            raise self.plain_error("invalid block name in region with named arguments")
        return scope

    def add_operation(self, scope: OpenRegion, op: Op) -> OpenRegion:
        assert scope.region.last is not None
        scope.region.last.insert(op)
        return scope

    def add_block(self, scope: OpenRegion, block: Block) -> OpenRegion:
        scope.region.insert(block)
        return scope

    def close_region(self, scope: OpenRegion) -> Region:
        if self.early_blocks:
            raise self._undefined_block()
        while len(self.defined) > scope.value_count:
            del self.values[self.defined.pop()]
        self.blocks, self.early_blocks = scope.outer_blocks, scope.outer_early_blocks
        self.region_depth -= 1
        return scope.region

    def block_argument(self, use: Use, type: Type, loc: object = None) -> Argument:
        return Argument(use, type, None, loc)

    def block_label(self, name: str, arguments: Sequence[Argument] = ()) -> Block:
        block = self.block_named(name, self.start_of(0))
        if self.early_blocks.pop(block, None) is None:
            raise self.plain_error(f"redefinition of block '{name}'", self.start_of(0))
        self._add_arguments(block, arguments, False)
        return block
