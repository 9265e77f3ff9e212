"""Reads files, regions, blocks and ops. `Reader` is the `Parser` that a dialect's syntax sees."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cache
from operator import itemgetter

from gpuopt.ir import registry
from gpuopt.ir.blocks import Block, Region
from gpuopt.ir.builtin.attributes import NO_ATTRS, DictAttr
from gpuopt.ir.builtin.types import FunctionType
from gpuopt.ir.declare.declaration import OPS
from gpuopt.ir.diagnostics import CompileError, did_you_mean
from gpuopt.ir.interned import Attribute, Type
from gpuopt.ir.locations import Source
from gpuopt.ir.operation import Op, UnregisteredOp, unregistered_op
from gpuopt.ir.strings import unquote
from gpuopt.ir.syntax import Argument, Typing, Use
from gpuopt.ir.traits import TERMINATOR, UNREGISTERED
from gpuopt.ir.values import BlockArgument
from gpuopt.parser.driver import MAX_INPUT_BYTES, MAX_NESTING, action, compiled
from gpuopt.parser.properties import read_properties, with_segments
from gpuopt.parser.recall import SSA_NAME
from gpuopt.parser.scopes import NameReader

_WORTH_REPLAYING = 2**13  # characters; in less, learning the lines takes longer than it saves
_BEFORE_REGIONS = rf'"([\w.]++)"\((?:{SSA_NAME}(?:, {SSA_NAME})*+|)\) (?:<\{{.{{0,2000}}\}}> )?\(\{{\n'
_ENDS_OPS = frozenset(["}", "CARET_ID"])
_ENDS_TOP_LEVEL_OPS = frozenset(["END", "HASH_ID", "BANG_ID", "{-#"])


class Reader(NameReader):
    def __init__(self, source: Source, allow_unregistered: bool = False, replay: bool | None = None) -> None:
        super().__init__(source, allow_unregistered)
        self.replay = None
        if len(source.text) > _WORTH_REPLAYING if replay is None else replay:
            from gpuopt.parser.replay import Replay

            self.replay = Replay(self)
        self.external_resources: dict[str, dict[str, str]] = {}  # they belong to tools, and pass through
        self.alias_sizes: dict[str, tuple[int, int]] = {}  # the depth and the length of each
        self.region_depth = 0
        self.result_count = 0

    def file(self) -> Block:
        """The top-level ops."""
        block = Block()
        while self.kind != "END":
            if self.kind == "{-#":
                from gpuopt.parser.elements import read_metadata

                read_metadata(self, self.external_resources)
            elif self.kind in _ENDS_TOP_LEVEL_OPS:
                if not (self.token.startswith("#loc") and self.location_aliases()):
                    self._alias_definition()
            else:
                self._ops(block, _ENDS_TOP_LEVEL_OPS)
        if self.early_values:
            raise self.plain_error(
                "use of undeclared SSA value name", min(pos for _, pos in self.early_values.values())
            )
        if self.early_blocks:
            raise self._undefined_block()
        self.resolve_later_locations()
        return block

    def _alias_definition(self) -> None:
        name, noun = self.token, "type" if self.kind == "BANG_ID" else "attribute"
        if name in self.aliases:
            raise self.plain_error(f"redefinition of {noun} alias id '{name[1:]}'")
        if "." in name:
            raise self.plain_error(f"{noun} names with a '.' are reserved for dialect-defined names")
        self.advance()
        self.expect("=", f" in {noun} alias definition")
        start = self.pos
        found = self.aliases[name] = self.type() if noun == "type" else self.attribute()
        # Through aliases, a short text can stand for something too deep or too long to print.
        names = re.findall(r"[#!][\w$-]+", self.text[start : self.last_end])
        used = [self.alias_sizes.get(each, (1, 1)) for each in names if each in self.aliases and each != name]
        depth = 1 + max([depth for depth, _ in used], default=0)
        length = 1 if found.late else self.last_end - start + sum([length for _, length in used])
        self.alias_sizes[name] = depth, length
        if depth > MAX_NESTING:
            raise self.too_deep("aliases")
        if length > MAX_INPUT_BYTES:
            raise self.plain_error(f"spelled out, '{name}' would take more than {MAX_INPUT_BYTES >> 30} GiB", start)

    # Regions and blocks.

    def argument(self, typed: bool = False, attrs: bool = False) -> Argument:
        argument = Argument(self.operand())
        if typed:
            argument.type = self.colon_type()
        if attrs:
            argument.attrs = DictAttr.of(self.attr_dict()) if self.token == "{" else NO_ATTRS
        if self.token == "loc":
            argument.loc = self.trailing_location()
        return argument

    def region(self, args: Sequence[Argument] = ()) -> Region:
        self.expect("{", " to begin a region")
        region = Region()
        if not args and self.accept("}"):
            return region
        self.region_depth += 1
        if self.region_depth > MAX_NESTING:
            raise self.too_deep("regions")
        outer, values = (self.blocks, self.early_blocks, self.resolved), self.values
        self.blocks, self.early_blocks, size = {}, {}, len(values)
        if self.kind != "CARET_ID":
            block = region.first = region.last = Block()
            block.parent = region
            self.add_arguments(block, args, are_named_early=True)
            self._ops(block, _ENDS_OPS)
        elif args:
            raise self.plain_error("invalid block name in region with named arguments")
        while self.kind == "CARET_ID":
            self._ops(region.insert(self._label()), _ENDS_OPS)
        if self.early_blocks:
            raise self._undefined_block()
        self.seek(self.end)
        for _ in range(len(values) - size):
            values.popitem()
        self.blocks, self.early_blocks, self.resolved = outer
        self.region_depth -= 1
        return region

    def _label(self) -> Block:
        name, start = self.token, self.pos
        arguments = self.plain_arguments(self.end)
        if arguments is None or not self.accept(":"):
            self.seek(start)
            block: Block = self.run("block_label")
            return block
        block = self.define_block(name, start)
        self.add_arguments(block, arguments)
        return block

    def define_block(self, name: str, pos: int) -> Block:
        block = self.block_named(name, pos)
        if self.early_blocks.pop(block, None) is None:
            raise self.plain_error(f"redefinition of block '{name}'", pos)
        return block

    def _undefined_block(self) -> CompileError:
        return self.plain_error("reference to an undefined block", min(self.early_blocks.values()))

    def add_arguments(self, block: Block, arguments: Sequence[Argument], are_named_early: bool = False) -> None:
        """`are_named_early` if the op's syntax names them, before the region."""
        values, early, base, args = self.values, self.early_values, self.source.base, block.args
        for argument in arguments:
            name, pos = argument.use.name, argument.use.pos
            assert argument.type, "an argument needs a type before its region is read"
            value = BlockArgument(argument.type, block, base + pos)
            args.append(value)
            if argument.loc:
                self.locate(value, argument.loc)
            if name not in values and name not in early and "#" not in name:
                values[name] = value
            elif are_named_early and (name in values or name in early):
                error = self.plain_error(f"region entry argument '{name}' is already in use", pos)
                earlier = values[name].loc if name in values else base + early[name][1]
                raise error.note(earlier, "previously referenced here")
            elif "#" in name:
                raise self.plain_error("result number not allowed in argument list", pos)
            else:
                self.define(argument.use, [value])

    def end_with_terminator(self, region: Region, name: str) -> None:
        block = region.last or region.insert(Block())
        if block.last is None or not block.last.traits & TERMINATOR:
            block.insert(self.op_kind(name, self.op_start).create(loc=self.source.base + self.op_start))

    # Ops.

    def _ops(self, block: Block, ends: frozenset[str]) -> None:
        replay = self.replay
        while self.kind not in ends:
            line = replay and replay.run(block)
            if self.kind in ends:
                break
            start = self.pos
            self.resolved, self.merges_names, self.typing, self.result_count = [], False, None, 0
            names = self._result_names() if self.kind == "PERCENT_ID" else None
            op_start = self.pos
            op = self.op()
            block.insert(op)
            if names:
                self._name_results(op, names, start)
            if replay and line and not (op.regions or op.successors):
                replay.remember(op, op_start, *line)

    def _result_names(self) -> list[tuple[Use, int]]:
        if self.text.startswith(" =", self.end) and "#" not in self.token:
            names, self.result_count = [(Use(self.token, self.pos), 1)], 1  # as nearly all are
            self.seek(self.end + 2)
        else:
            names = self.run("result_names")
            self.result_count = sum([count for _, count in names])
        return names

    def op(self) -> Op:
        start = self.pos
        if self.kind == "BARE_ID":
            op = self._custom_op()
        elif self.kind == "STRING":
            op = self._generic_with_regions() or self.run("generic_op")
        else:
            raise self.wrong_token("expected operation name in quotes")
        op.loc, self.op_end = self.source.base + start, self.last_end
        if self.token == "loc":
            self.locate(op, self.trailing_location())
        return op

    def _generic_with_regions(self) -> Op | None:
        """The grammar's `generic_op`, in fewer steps, for the kind that is never replayed."""
        start, match = self.pos, compiled[_BEFORE_REGIONS].match(self.text, self.pos)
        if match is None or (kind := OPS.get(match[1])) is None:
            return None
        self.seek(match.end(1) + 2)
        uses, properties = self.operands(), None
        self.advance()
        if self.accept("<"):
            properties = self.known_dictionary() or self.run("attribute")
            self.expect(">", " to close properties")
        regions = []
        if self.accept("("):
            regions = self.separated(self.region)
            self.expect(")", " to end region list")
        attrs = (self.known_dictionary() or self.run("dictionary")) if self.token == "{" else None
        self.expect(":", " followed by operation type")
        type_start, signature = self.pos, self.type()
        self.spans = [start, type_start]
        return generic_op(self, kind, uses, [], properties, regions, attrs, signature)

    def _name_results(self, op: Op, names: list[tuple[Use, int]], start: int) -> None:
        given = sum([count for _, count in names])
        if not op.results:
            raise self.plain_error("cannot name an operation with no results", start)
        if given != len(op.results):
            raise self.plain_error(
                f"operation defines {len(op.results)} results but was provided {given} to bind", start
            )
        position = 0
        for use, count in names:
            self.define(use, op.results[position : position + count])
            position += count

    def _custom_op(self) -> Op:
        written = self.token
        name = written if "." in written or not self.default_dialect else f"{self.default_dialect}.{written}"
        kind = registry.find_op(name)
        if kind is None:
            raise self._unknown_custom_op(written, name)
        outer = self.op_name, self.op_start, self.default_dialect
        self.op_name, self.op_start, self.default_dialect = name, self.pos, kind.default_dialect
        self.seek(self.end)
        op = kind.parse(self)
        self.op_name, self.op_start, self.default_dialect = outer
        return op

    def _unknown_custom_op(self, written: str, name: str) -> CompileError:
        dialect = name.partition(".")[0]
        if re.fullmatch(r"[su]?i\d+", written):
            return self.wrong_token("expected operation name in quotes")
        if "." not in name:
            error = self.plain_error(f"Dialect `' not found for custom op '{name}'  (tried '.{name}' as well)")
            return error.hint(self.source.base + self.pos, "in this region, an op's name needs its dialect's prefix")
        if registry.is_complete(dialect):
            tried = f" (tried '{name}' as well)" if name != written else ""
            error = self.plain_error(f"custom op '{written}' is unknown{tried}")
            close = did_you_mean(name, OPS)
            return error.hint(self.source.base + self.pos, close[2:]) if close else error
        if dialect not in registry.UPSTREAM_DIALECTS:
            return self.plain_error(f"Dialect `{dialect}' not found for custom op '{written}' ")
        what = f"'{name}' of the" if registry.dialect_module(dialect) else "the"
        return self.plain_error(
            f"gpuopt reads {what} '{dialect}' dialect in generic form only; "
            "convert the file with `mlir-opt --mlir-print-op-generic`"
        )

    def op_kind(self, name: str, pos: int) -> type[Op]:
        kind = registry.find_op(name)
        if kind is not None:
            return kind
        dialect = name.partition(".")[0]
        if "." in name and registry.is_complete(dialect):
            found = f"unregistered operation '{name}' found in dialect ('{dialect}')"
            raise self.plain_error(f"{found} that does not allow unknown operations", pos)
        if not self.allow_unregistered and dialect not in registry.UPSTREAM_DIALECTS:
            raise self.plain_error(
                "operation being parsed with an unregistered dialect. If this is intended, "
                "please use -allow-unregistered-dialect with the MLIR tool used"
            )
        return unregistered_op(name)


@action
def result_name(p: Reader, token: str, count: str = "1") -> tuple[Use, int]:
    if "#" in token:
        raise p.plain_error("expected '=' after SSA name", p.spans[0] + token.index("#"))
    number = p.integer_value(count, p.spans[-1])
    if not number:
        raise p.plain_error("expected named operation to have at least 1 result", p.spans[-1])
    return Use(token, p.spans[0]), number


@action
def op_name(p: Reader, token: str) -> type[Op]:
    name = unquote(token)
    if name in OPS:
        return OPS[name]
    if not name:
        raise p.plain_error("empty operation name is invalid", p.spans[0])
    if "\0" in name:
        raise p.plain_error("null character not allowed in operation name", p.spans[0])
    return p.op_kind(name, p.spans[0])


@cache
def _signature_typing(inputs: int) -> Typing:
    split = itemgetter(slice(inputs), slice(inputs, None))
    return lambda attrs, written: split(written)


@action
def generic_op(
    p: Reader,
    kind: type[Op],
    uses: list[Use],
    successors: list[Block],
    properties: Attribute | None,
    regions: list[Region],
    attrs: DictAttr | None,
    signature: Type,
) -> Op:
    spans, attrs = p.spans, attrs or NO_ATTRS
    if successors and not kind.traits & (TERMINATOR | UNREGISTERED):
        raise p.plain_error("successors in non-terminator", spans[4])
    if not isinstance(signature, FunctionType):
        raise p.plain_error("expected function type", spans[-1])
    if len(uses) != len(signature.inputs):
        plural = "" if len(uses) == 1 else "s"
        raise p.plain_error(f"expected {len(uses)} operand type{plural} but had {len(signature.inputs)}", spans[-1])
    operands = list(map(p.resolve, uses, signature.inputs))
    if kind.traits & UNREGISTERED:
        attrs = attrs.updated({UnregisteredOp.PROPERTIES: properties}) if properties else attrs
    elif properties:
        own = read_properties(p, kind, properties, spans[0])
        attrs = own.updated(dict(attrs.items)) if attrs.items else own
    p.types_follow(_signature_typing(len(uses)), signature.inputs + signature.results, spans[-1])
    attrs = with_segments(kind, attrs) if kind.declaration.segmented else attrs
    return kind.create(operands, signature.results, attrs, regions, successors)


@action
def block_argument(p: Reader, use: Use, type: Type, loc: object = None) -> Argument:
    return Argument(use, type, None, loc)


@action
def block_label(p: Reader, name: str, arguments: Sequence[Argument] = ()) -> Block:
    block = p.define_block(name, p.spans[0])
    p.add_arguments(block, arguments)
    return block
