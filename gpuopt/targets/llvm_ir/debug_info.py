"""Debug information: the node of each `#llvm.di_*` attribute, and the `!dbg` of each location."""

from __future__ import annotations

from typing import NamedTuple

from gpuopt.dialects.llvm.attributes import debug_info as di, dwarf
from gpuopt.ir import Attribute, Decline, IntegerAttr, quote
from gpuopt.ir.locations import CallSiteLoc, FileLoc, FusedLoc, Location, NameLoc, resolve_location
from gpuopt.targets.llvm_ir.nodes import Nodes
from gpuopt.targets.llvm_ir.spelling import listed, metadata_string

_PLACED = "scope name file line"
_SIZED = "size_in_bits:size align_in_bits:align"
_BOUNDS = "count lower_bound upper_bound stride"
# For each class, the fields that LLVM's node of the same name has. A field's key there is the one that it has in
# MLIR, unless another follows a colon. After a `!`, LLVM wants the key even if the field has its default.
_FIELDS: dict[type[Attribute], str] = {
    di.DIFile: "!name:filename !directory",
    di.DICompileUnit: """source_language:language file producer is_optimized split_debug_filename emission_kind
        name_table_kind""",
    di.DIBasicType: "!tag name size_in_bits:size encoding",
    di.DICompositeType: f"!tag {_PLACED} base_type flags {_SIZED} elements data_location rank allocated associated",
    di.DIDerivedType: f"!tag name !base_type {_SIZED} offset_in_bits:offset dwarf_address_space extra_data",
    di.DIStringType: f"""tag name {_SIZED} encoding string_length string_length_exp:stringLengthExpression
        string_location_exp:stringLocationExpression""",
    di.DISubroutineType: "calling_convention:cc !types",
    di.DISubrange: _BOUNDS,
    di.DIGenericSubrange: _BOUNDS,
    di.DISubprogram: f"""{_PLACED} linkage_name type scope_line !subprogram_flags:spFlags compile_unit:unit
        retained_nodes annotations""",
    di.DILexicalBlock: "scope file line column",
    di.DILexicalBlockFile: "scope file discriminator",
    di.DIModule: "!scope !name file line config_macros include_path apinotes is_decl",
    di.DINamespace: "!scope name export_symbols",
    di.DILocalVariable: f"{_PLACED} arg type flags align_in_bits:align",
    di.DIGlobalVariable: f"""{_PLACED} linkage_name type !is_local_to_unit:isLocal !is_defined:isDefinition
        align_in_bits:align""",
    di.DICommonBlock: f"{_PLACED} decl:declaration",
    di.DIImportedEntity: f"!tag {_PLACED} entity elements",
    di.DILabel: "scope !name !file !line",
}
_SPELLED_ALIKE = dwarf.TAG, dwarf.LANGUAGE, dwarf.ENCODING, dwarf.CONVENTION  # LLVM takes the others as numbers
_ALWAYS_DISTINCT = di.DICompileUnit, di.DILexicalBlock, di.DILexicalBlockFile, di.DIGlobalVariable
_LAST_COLUMN = 2**16 - 1


class Place(NamedTuple):
    line: int
    column: int
    scope: str
    inlined_at: str | None


def _is_distinct(attr: Attribute) -> bool:
    if isinstance(attr, di.DISubprogram):
        return bool(attr.subprogram_flags & dwarf.SUBPROGRAM_MASKS["Definition"])
    if isinstance(attr, di.DICompositeType):
        return attr.tag in dwarf.TAGS_WITH_IDENTITY
    return isinstance(attr, _ALWAYS_DISTINCT)


def _legal_steps(expression: di.DIExpression) -> list[di.DIExpressionElem]:
    """LLVM takes one fragment, so a fragment of a fragment gets the sum of their offsets."""
    steps: list[di.DIExpressionElem] = []
    for step in expression.operations:
        match [(each.opcode, *each.arguments) for each in (*steps[-1:], step)]:
            case [(dwarf.OP_FRAGMENT, offset, size), (dwarf.OP_FRAGMENT, outer_offset, _)]:
                steps[-1] = step.replace(arguments=(offset + outer_offset, size))
            case _:
                steps.append(step)
    return steps


def _unit_of(scope: Attribute | None) -> Attribute | None:
    while scope is not None and not isinstance(scope, di.DICompileUnit):
        scope = getattr(scope, "compile_unit", None) or getattr(scope, "scope", None)
    return scope


class DebugWriter:
    def __init__(self, nodes: Nodes) -> None:
        self.nodes = nodes
        self._known: dict[Attribute, str] = {}  # by the attribute; a subprogram also by its `id`
        self._recursive: dict[Attribute, str] = {}  # by `rec_id`
        self._open: set[Attribute] = set()  # the `rec_id`s of what is being written
        self._globals: dict[Attribute | None, list[str]] = {}  # the variables of each compile unit
        self._places: dict[tuple[Location, str | None, str | None], Place | None] = {}

    def node(self, attr: Attribute | None) -> str:
        match attr:
            case None | di.DINullType():
                return "null"
            case IntegerAttr():
                return str(attr.signed)
            case di.DIExpression():
                return f"!DIExpression({listed([word for step in _legal_steps(attr) for word in step.words])})"
            case di.DIAnnotation():
                return self.nodes.tuple(metadata_string(attr.name), metadata_string(attr.value))
        if not isinstance(attr, di.DINode) or type(attr) not in _FIELDS:
            raise Decline(f"{attr} is no debug information")
        rec_id = getattr(attr, "rec_id", None)
        if rec_id in self._open or getattr(attr, "is_rec_self", False):
            if rec_id not in self._recursive:
                raise Decline("its debug information refers to a recursive type or subprogram from outside that")
            return self._recursive[rec_id]
        identity = attr.id if isinstance(attr, di.DISubprogram) and attr.id else attr
        if identity not in self._known:
            node = self._known[identity] = self.nodes.reserve()
            if rec_id:
                self._recursive[rec_id] = node
                self._open.add(rec_id)
            self._define(node, attr)
            self._open.discard(rec_id)
        return self._known[identity]

    def _define(self, node: str, attr: di.DINode, *more: str) -> None:
        entries = []
        for entry in _FIELDS[type(attr)].split():
            field, _, key = entry.lstrip("!").partition(":")
            declared, value = attr._parameters[field], getattr(attr, field)
            if value != declared.default or entry[0] == "!":
                is_named = declared.kind in _SPELLED_ALIKE and value
                text = declared.kind.spell(value) if is_named else self._value_text(value, field)
                entries.append(f"{key or declared.key}: {text}")
        distinct = "distinct " if _is_distinct(attr) else ""
        self.nodes.define(node, f"{distinct}!{type(attr).__name__}({listed([*entries, *more])})")

    def _value_text(self, value: Attribute | tuple[Attribute, ...] | str | int | None, field: str) -> str:
        if isinstance(value, tuple):
            return self.nodes.tuple(*map(self.node, value))
        if isinstance(value, str) or (value is None and field == "name"):
            return quote(value or "")
        return str(value).lower() if isinstance(value, int) else self.node(value)

    def of_global(self, attr: Attribute) -> str:
        assert isinstance(attr, di.DIGlobalVariableExpression)
        variable, expression = self.node(attr.var), self.node(attr.expr or di.DIExpression())
        node = self.nodes.unique(f"!DIGlobalVariableExpression(var: {variable}, expr: {expression})")
        self._globals.setdefault(_unit_of(attr.var.scope), []).append(node)
        return node

    def compile_units(self) -> list[str]:
        """To be asked last, since a unit lists its global variables."""
        units = {attr: node for attr, node in self._known.items() if isinstance(attr, di.DICompileUnit)}
        for unit in units.keys() & self._globals.keys():
            self._define(units[unit], unit, f"globals: {self.nodes.tuple(*self._globals[unit])}")
        return list(units.values())

    def subprogram(self, loc: Location) -> str | None:
        """That of the function which has this location."""
        found = di.scope_in(loc, di.DISubprogram)
        return self.node(found) if found else None

    def location(self, loc: Location, scope: str | None) -> str | None:
        """`scope` is that of the function, if it has one. A location that has no scope or no line gives None."""
        if scope is None and isinstance(loc, int):  # a plain offset names no scope
            return None
        place = self._place(resolve_location(loc), scope, None)
        return self.of_place(place) if place else None

    def of_place(self, place: Place) -> str:
        caller = f", inlinedAt: {place.inlined_at}" if place.inlined_at else ""
        position = f"line: {place.line}, column: {place.column}"
        return self.nodes.unique(f"!DILocation({position}, scope: {place.scope}{caller})")

    def _place(self, loc: Location, scope: str | None, inlined_at: str | None) -> Place | None:
        key = loc, scope, inlined_at
        if key not in self._places:
            self._places[key] = self._new_place(loc, scope, inlined_at)
        return self._places[key]

    def _new_place(self, loc: Location, scope: str | None, inlined_at: str | None) -> Place | None:
        match loc:
            case FileLoc() if scope:
                return Place(loc.line, loc.column if loc.column <= _LAST_COLUMN else 0, scope, inlined_at)
            case NameLoc():
                return self._place(loc.child, scope, inlined_at)
            case CallSiteLoc():
                caller = self._place(loc.caller, scope, inlined_at)
                call = self.of_place(caller) if caller else inlined_at
                inlined = self._place(loc.callee, None, call) if call else None
                return inlined or caller
            case FusedLoc():
                scope = self.node(loc.metadata) if isinstance(loc.metadata, di.DILocalScope) else scope
                return _merged([self._place(part, scope, inlined_at) for part in loc.parts], scope, inlined_at)
        return None


def _merged(parts: list[Place | None], scope: str | None, inlined_at: str | None) -> Place | None:
    """What several places have in common. Line 0 and column 0 are LLVM's words for none."""
    places = set(filter(None, parts))
    if None in parts or not places:
        return None
    first = places.pop()
    if any((each.scope, each.inlined_at) != (first.scope, first.inlined_at) for each in places):
        return Place(0, 0, scope, inlined_at) if scope else None
    if any(each.line != first.line for each in places):
        return first._replace(line=0, column=0)
    return first._replace(column=0) if places else first
