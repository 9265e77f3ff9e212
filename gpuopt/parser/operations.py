"""Reads files and ops. `Reader` is the `Parser` that a dialect's syntax sees."""

from __future__ import annotations

import re

from gpuopt.ir import registry
from gpuopt.ir.builtin.attributes import NO_ATTRS, DictAttr
from gpuopt.ir.builtin.types import FunctionType
from gpuopt.ir.declare.storage import sort_out
from gpuopt.ir.diagnostics import CompileError, did_you_mean
from gpuopt.ir.interned import Attribute, Type
from gpuopt.ir.locations import LocationAttr, Source
from gpuopt.ir.operation import Block, Op, Region, blank_op
from gpuopt.ir.registry import unregistered_op
from gpuopt.ir.strings import unquote
from gpuopt.ir.syntax import Use
from gpuopt.ir.traits import TERMINATOR, UNREGISTERED
from gpuopt.parser import affine, attributes, elements, locations, machine, resources, types
from gpuopt.parser.declared import DeclaredReader
from gpuopt.parser.locations import LaterLocation
from gpuopt.parser.machine import Action
from gpuopt.parser.properties import complete_segments, store_properties
from gpuopt.parser.regions import RegionReader
from gpuopt.parser.terminals import END

_declared_readers: dict[type[Op], DeclaredReader] = {}
_DECLARED_PARSE = vars(Op)["parse"].__func__
_actions: dict[type, list[Action | None]] = {}


def _actions_of(reader: type) -> list[Action | None]:
    """The grammar's actions. Each is a function of one of these modules, or else a method of the reader."""
    scopes = list(map(vars, (machine, types, attributes, elements, resources, affine, locations)))

    def find(name: str) -> Action:
        functions = [scope[name] for scope in scopes if name in scope]
        action: Action = functions[0] if functions else getattr(reader, name)
        return action

    if reader not in _actions:
        _actions[reader] = machine.actions_by_state(find)
    return _actions[reader]


class Known:
    """What reading needs of a class of ops. In custom form, `reader` reads the rest of one, or else its `parse`."""

    def __init__(self, kind: type[Op], name: str) -> None:
        self.kind, self.name, self.traits, self.declaration = kind, name, kind.traits, kind.declaration
        self.default_dialect, self.parse = kind.default_dialect, kind.parse
        self.reader: DeclaredReader | None = None


class ResultName:
    """`%name`, or `%name:count`."""

    name: str
    pos: int
    count: int


def _declared_reader(kind: type[Op]) -> DeclaredReader:
    reader = _declared_readers.get(kind)
    if reader is None:
        reader = _declared_readers[kind] = DeclaredReader(kind)
    return reader


class Reader(RegionReader):
    def __init__(self, source: Source, allow_unregistered: bool = False) -> None:
        RegionReader.__init__(self, source, allow_unregistered, _actions_of(type(self)))
        self.default_dialect = "builtin"
        self.kinds: dict[str, Known] = {}  # by an op's name: bare in custom form, in quotes in generic form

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
        if kind.syntax is None:
            raise self.error("has no custom assembly form", self.op_start)
        return _declared_reader(kind).read(self)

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

    def result_name(self, token: str, count: str | None = None) -> ResultName:
        if "#" in token:
            raise self.plain_error("expected '=' after SSA name", self.start_of(0) + token.index("#"))
        name = ResultName.__new__(ResultName)
        name.name, name.pos, name.count = token, self.start_of(0), 1
        if count is not None:
            number = self.integer_value(count, self.start_of(-1))
            if not number:
                raise self.plain_error("expected named operation to have at least 1 result", self.start_of(-1))
            if number >> 32:
                raise self.plain_error("expected integer number of results", self.start_of(-1))
            name.count = number
        return name

    def result_names(self, names: list[ResultName]) -> list[ResultName]:
        self.result_count = _count_of(names)
        return names

    def name_results(self, names: list[ResultName], op: Op) -> Op:
        first = names[0]
        if not op.results:
            raise self.plain_error("cannot name an operation with no results", first.pos)
        if (given := _count_of(names)) != len(op.results):
            defines = f"operation defines {len(op.results)} results"
            raise self.plain_error(f"{defines} but was provided {given} to bind", first.pos)
        position = 0
        for each in names:
            for number in range(each.count):
                self.define(each.name, each.pos, number, op.results[position])
                position += 1
        return op

    def located_op(self, op: Op, loc: LocationAttr | LaterLocation | None = None) -> Op:
        op.loc, self.result_count = self.base + self.start_of(0), 0
        if loc is not None:
            self.locate(op, loc)
        return op

    def custom_op(self, written: str) -> Op:
        name = written if "." in written or not self.default_dialect else f"{self.default_dialect}.{written}"
        known = self.kinds.get(name)
        if known is None:
            kind = registry.find_op(name)
            if kind is None:
                raise self._unknown_custom_op(written, name)
            known = self.kinds[name] = Known(kind, name)
            if kind.syntax is not None and getattr(kind.parse, "__func__", None) is _DECLARED_PARSE:
                known.reader = _declared_reader(kind)
        outer_name, outer_start, outer_dialect = self.op_name, self.op_start, self.default_dialect
        self.op_name, self.op_start, self.default_dialect = name, self.start_of(0), known.default_dialect
        op = known.parse(self) if known.reader is None else known.reader.read(self)
        self.op_name, self.op_start, self.default_dialect = outer_name, outer_start, outer_dialect
        return op

    def generic_name(self, token: str) -> Known:
        known = self.kinds.get(token)
        if known is None:
            name = unquote(token)
            if not name:
                raise self.plain_error("empty operation name is invalid", self.start_of(0))
            if "\0" in name:
                raise self.plain_error("null character not allowed in operation name", self.start_of(0))
            known = self.kinds[token] = Known(self.op_kind(name, self.start_of(0)), name)
        return known

    def generic_op(
        self,
        known: Known,
        uses: list[Use],
        successors: list[Block],
        given: Attribute | None,
        regions: list[Region],
        attrs: DictAttr | None,
        signature: Type,
    ) -> Op:
        flags, declaration = known.traits, known.declaration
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
            raise self.plain_error(f"invalid properties {given} for op {known.name}: {fault}", self.start_of(0))
        discardable = NO_ATTRS if attrs is None else sort_out(declaration, attrs, properties)
        if declaration.segmented:
            complete_segments(declaration, properties)
        op: Op = blank_op(known.kind, flags, declaration)
        op.fill_in(operands, results, declaration.shared(properties), discardable, regions, successors)
        return op


def _count_of(names: list[ResultName]) -> int:
    total = 0
    for each in names:
        total += each.count
    return total
