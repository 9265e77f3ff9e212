"""Reads files and ops. `Reader` is the `Parser` that a dialect's syntax sees."""

from __future__ import annotations

import re
from typing import Any

from gpuopt.ir import registry
from gpuopt.ir.builtin.attributes import NO_ATTRS, DictAttr
from gpuopt.ir.builtin.types import FunctionType
from gpuopt.ir.declare.storage import sort_out
from gpuopt.ir.diagnostics import CompileError, did_you_mean
from gpuopt.ir.interned import Attribute, Type
from gpuopt.ir.locations import Source
from gpuopt.ir.operation import Block, Op, Region, new_op
from gpuopt.ir.registry import unregistered_op
from gpuopt.ir.strings import unquote
from gpuopt.ir.syntax import Use
from gpuopt.ir.traits import TERMINATOR, UNREGISTERED
from gpuopt.parser import affine, attributes, elements, locations, machine, resources, types
from gpuopt.parser.declared import DeclaredReader
from gpuopt.parser.properties import complete_segments, store_properties
from gpuopt.parser.regions import RegionReader
from gpuopt.parser.scopes import new_use
from gpuopt.parser.terminals import END

_declared_readers: dict[type[Op], DeclaredReader] = {}
_actions: dict[type, list[Any]] = {}


def _actions_of(reader: type) -> list[Any]:
    """Each is a function of one of these modules, or else a method of the reader."""
    owners = machine, types, attributes, elements, resources, affine, locations, reader

    def find(name: str) -> Any:
        return next(getattr(owner, name) for owner in owners if hasattr(owner, name))

    if reader not in _actions:
        _actions[reader] = machine.actions_by_state(find)
    return _actions[reader]


class Reader(RegionReader):
    def __init__(self, source: Source, allow_unregistered: bool = False) -> None:
        RegionReader.__init__(self, source, allow_unregistered, _actions_of(type(self)))
        self.default_dialect = "builtin"
        self.kinds: dict[str, type[Op]] = {}  # by an op's name: bare in custom form, in quotes in generic form

    def file(self) -> Block:
        """The top-level ops."""
        try:
            block: Block = self.run("file").region.entry
        except RecursionError:
            raise self.too_deep("regions, types or attributes") from None
        if self.code != END:
            raise self.wrong_token("expected operation name in quotes")
        self.check_all_defined()
        return block

    def declared_syntax(self, kind: type[Op]) -> Op:
        reader = _declared_readers.get(kind)
        if reader is None:
            if kind.syntax is None:
                raise self.error("has no custom assembly form", self.op_start)
            reader = _declared_readers[kind] = DeclaredReader(kind)
        return reader.read(self)

    def _unknown_custom_op(self, written: str, name: str) -> CompileError:
        dialect = name.partition(".")[0]
        self.back_up()
        if re.fullmatch(r"[su]?i\d+", written):
            return self.wrong_token("expected operation name in quotes")
        if "." not in name:
            error = self.plain_error(f"Dialect `' not found for custom op '{name}'  (tried '.{name}' as well)")
            return error.hint(self.base + self.pos, "in this region, an op's name needs its dialect's prefix")
        if registry.is_complete(dialect):
            tried = f" (tried '{name}' as well)" if name != written else ""
            error = self.plain_error(f"custom op '{written}' is unknown{tried}")
            # Only within a function may the ops of `func` go without their prefix.
            close = did_you_mean(name, registry.op_names(dialect) + registry.op_names("func"))
            return error.hint(self.base + self.pos, close[2:]) if close else error
        if dialect not in registry.UPSTREAM_DIALECTS:
            return self.plain_error(f"Dialect `{dialect}' not found for custom op '{written}' ")
        what = f"'{name}' of the" if dialect in registry.OUR_DIALECTS else "the"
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

    # The grammar's actions.

    def result_name(self, token: str, count: str | None = None) -> tuple[Use, int]:
        if "#" in token:
            raise self.plain_error("expected '=' after SSA name", self.start_of(0) + token.index("#"))
        number = 1 if count is None else self.integer_value(count, self.start_of(-1))
        if not number:
            raise self.plain_error("expected named operation to have at least 1 result", self.start_of(-1))
        return new_use(token, self.start_of(0)), number

    def result_names(self, names: list[tuple[Use, int]]) -> list[tuple[Use, int]]:
        self.result_count = _count_of(names)
        return names

    def name_results(self, names: list[tuple[Use, int]], op: Op) -> Op:
        use = names[0][0]
        if not op.results:
            raise self.plain_error("cannot name an operation with no results", use.pos)
        if (given := _count_of(names)) != len(op.results):
            defines = f"operation defines {len(op.results)} results"
            raise self.plain_error(f"{defines} but was provided {given} to bind", use.pos)
        position = 0
        for use, count in names:
            for number in range(count):
                self.define(use, number, op.results[position])
                position += 1
        return op

    def located_op(self, op: Op, loc: object = None) -> Op:
        op.loc, self.result_count = self.base + self.start_of(0), 0
        if loc is not None:
            self.locate(op, loc)
        return op

    def custom_op(self, written: str) -> Op:
        name = written if "." in written or not self.default_dialect else f"{self.default_dialect}.{written}"
        kind = self.kinds.get(name) or registry.find_op(name)
        if kind is None:
            raise self._unknown_custom_op(written, name)
        self.kinds[name] = kind
        outer_name, outer_start, outer_dialect = self.op_name, self.op_start, self.default_dialect
        self.op_name, self.op_start, self.default_dialect = name, self.start_of(0), kind.default_dialect
        op = kind.parse(self)
        self.op_name, self.op_start, self.default_dialect = outer_name, outer_start, outer_dialect
        return op

    def generic_name(self, token: str) -> type[Op]:
        kind = self.kinds.get(token)
        if kind is None:
            name = unquote(token)
            if not name:
                raise self.plain_error("empty operation name is invalid", self.start_of(0))
            if "\0" in name:
                raise self.plain_error("null character not allowed in operation name", self.start_of(0))
            kind = self.kinds[token] = self.op_kind(name, self.start_of(0))
        return kind

    def generic_op(
        self,
        kind: type[Op],
        uses: list[Use],
        successors: list[Block],
        given: Attribute | None,
        regions: list[Region],
        attrs: DictAttr | None,
        signature: Type,
    ) -> Op:
        flags, declaration = kind.traits, kind.declaration
        if successors and not flags & (TERMINATOR | UNREGISTERED):
            raise self.plain_error("successors in non-terminator", self.start_of(4))
        if not isinstance(signature, FunctionType):
            raise self.plain_error("expected function type", self.start_of(-1))
        inputs, results = signature.field_values
        if len(uses) != len(inputs):
            expected = f"expected {len(uses)} operand type{'' if len(uses) == 1 else 's'}"
            raise self.plain_error(f"{expected} but had {len(inputs)}", self.start_of(-1))
        operands = self.resolve_all(uses, inputs)
        properties = list(declaration.stored_defaults)
        if flags & UNREGISTERED:
            properties = [given]
        elif given is not None and (fault := store_properties(declaration, given, properties)):
            raise self.plain_error(f"invalid properties {given} for op {kind.name}: {fault}", self.start_of(0))
        discardable = NO_ATTRS if attrs is None else sort_out(declaration, attrs, properties)
        complete_segments(declaration, properties)
        return new_op(kind, operands, results, tuple(properties), discardable, regions, successors)


def _count_of(names: list[tuple[Use, int]]) -> int:
    total = 0
    for _, count in names:
        total += count
    return total
