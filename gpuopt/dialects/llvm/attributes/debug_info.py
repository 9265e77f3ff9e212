"""Debug information: the scopes, types and variables of the source program.

An attribute cannot hold itself. So a recursive type or subprogram has a `rec_id`, and within it one that has the same
`rec_id` and `is_rec_self` stands for the whole.
"""

from __future__ import annotations

from typing import TypeVar

from gpuopt.dialects.llvm.attributes import dwarf
from gpuopt.dialects.llvm.attributes.records import AliasedRecord, Record, any_of, called, optional, required, several
from gpuopt.ir import Attribute, AttributeParser, Parser
from gpuopt.ir.builtin.attributes import DistinctAttr
from gpuopt.ir.declare.parameters import ATTRIBUTE, BOOLEAN, STRING, UINT32, UINT64
from gpuopt.ir.locations import CallSiteLoc, FusedLoc, Location, NameLoc


class DINode(AliasedRecord):
    """Its keys are its fields' names in camel case."""

    def __init_subclass__(cls, name: str | None = None) -> None:
        super().__init_subclass__(name)
        for field, declared in cls._parameters.items():
            first, *others = field.split("_")
            declared.key = first + "".join(map(str.capitalize, others))


class InPlace(DINode):
    """A node that has no alias."""

    @property
    def alias(self) -> None:
        return None


# fmt: off
class DIScope(DINode): ...
class DILocalScope(DIScope): ...
class DIType(DINode): ...
class DIVariable(DINode): ...
class DINullType(DIType, name="llvm.di_null_type"): ...
# fmt: on


_ID = any_of(DistinctAttr)
_NODE = any_of(DINode)
_NODES = several(_NODE)
_SCOPE = any_of(DIScope)
_TYPE = any_of(DIType)
_FILE = called("di_file")
_EXPRESSION = called("di_expression")


class DIExpressionElem(Record, name="llvm.di_expression_elem"):
    """One step of DWARF's stack machine: `DW_OP_plus_uconst(4)`."""

    opcode: int = required(dwarf.OPCODE)
    arguments: tuple[int, ...] = ()

    @classmethod
    def parse(cls, p: Parser) -> Attribute:
        opcode = dwarf.OPCODE.read(p)

        def argument() -> int:
            is_encoding = opcode == dwarf.OP_CONVERT and p.at_keyword()
            return int(dwarf.ENCODING.read(p) if is_encoding else UINT64.read(p))

        return cls(opcode, tuple(p.delimited("(", argument, ")")) if p.token == "(" else ())

    @property
    def words(self) -> list[str]:
        """The opcode, and then the arguments."""
        words = [dwarf.OPCODE.spell(self.opcode)]
        for position, number in enumerate(self.arguments):
            is_encoding = self.opcode == dwarf.OP_CONVERT and position > 0 and dwarf.ENCODING.holds(number)
            words.append(dwarf.ENCODING.spell(number) if is_encoding else str(number))
        return words

    @property
    def stripped_text(self) -> str:
        name, *arguments = self.words
        return f"{name}({', '.join(arguments)})" if arguments else name

    def body(self) -> str:
        return " " + self.stripped_text


class DIExpression(Record, name="llvm.di_expression"):
    operations: tuple[DIExpressionElem, ...] = optional(several(called("di_expression_elem")), ())

    @classmethod
    def parse(cls, p: AttributeParser) -> Attribute:
        p.expect("<")
        steps = p.delimited("[", lambda: p.nested(DIExpressionElem.parse), "]") if p.token == "[" else []
        p.expect(">")
        return cls().replace(operations=tuple(steps))

    def body(self) -> str:
        return f"<[{', '.join([step.stripped_text for step in self.operations])}]>" if self.operations else "<>"


class DIFile(DIScope, name="llvm.di_file"):
    name: str = required(STRING)
    directory: str = required(STRING)
    syntax = "`<` $name `in` $directory `>`"


class DICompileUnit(DIScope, name="llvm.di_compile_unit"):
    id: DistinctAttr = required(_ID)
    source_language: int = required(dwarf.LANGUAGE)
    file: DIFile = required(_FILE)
    producer: str | None = optional(STRING)
    is_optimized: bool = required(BOOLEAN)
    emission_kind: int = required(dwarf.EMISSION_KIND)
    name_table_kind: int = optional(dwarf.NAME_TABLE_KIND, 0)
    split_debug_filename: str | None = optional(STRING)


class DIBasicType(DIType, name="llvm.di_basic_type"):
    tag: int = optional(dwarf.TAG, 0)
    name: str = required(STRING)
    size_in_bits: int = optional(UINT64, 0)
    encoding: int = optional(dwarf.ENCODING, 0)


class DICompositeType(DIType, DIScope, name="llvm.di_composite_type"):
    rec_id: DistinctAttr | None = optional(_ID)
    is_rec_self: bool = optional(BOOLEAN, False)
    tag: int = optional(dwarf.TAG, 0)
    name: str | None = optional(STRING)
    file: DIFile | None = optional(_FILE)
    line: int = optional(UINT32, 0)
    scope: DIScope | None = optional(_SCOPE)
    base_type: DIType | None = optional(_TYPE)
    flags: int = optional(dwarf.FLAGS, 0)
    size_in_bits: int = optional(UINT64, 0)
    align_in_bits: int = optional(UINT64, 0)
    data_location: DIExpression | None = optional(_EXPRESSION)
    rank: DIExpression | None = optional(_EXPRESSION)
    allocated: DIExpression | None = optional(_EXPRESSION)
    associated: DIExpression | None = optional(_EXPRESSION)
    elements: tuple[DINode, ...] = optional(_NODES, ())


class DIDerivedType(DIType, name="llvm.di_derived_type"):
    tag: int = optional(dwarf.TAG, 0)
    name: str | None = optional(STRING)
    base_type: DIType | None = optional(_TYPE)
    size_in_bits: int = optional(UINT64, 0)
    align_in_bits: int = optional(UINT32, 0)
    offset_in_bits: int = optional(UINT64, 0)
    dwarf_address_space: int | None = optional(UINT32)
    extra_data: DINode | None = optional(_NODE)


class DIStringType(DIType, name="llvm.di_string_type"):
    tag: int = optional(dwarf.TAG, 0)
    name: str = required(STRING)
    size_in_bits: int = optional(UINT64, 0)
    align_in_bits: int = optional(UINT32, 0)
    string_length: DIVariable | None = optional(any_of(DIVariable))
    string_length_exp: DIExpression | None = optional(_EXPRESSION)
    string_location_exp: DIExpression | None = optional(_EXPRESSION)
    encoding: int = optional(dwarf.ENCODING, 0)


class DISubroutineType(DIType, name="llvm.di_subroutine_type"):
    calling_convention: int = optional(dwarf.CONVENTION, 0)
    types: tuple[DIType, ...] = optional(several(_TYPE), ())  # the result's comes first


class DISubrange(InPlace, name="llvm.di_subrange"):
    """The bounds of one dimension of an array: each a number, a variable or an expression."""

    count: Attribute | None = optional(ATTRIBUTE)
    lower_bound: Attribute | None = optional(ATTRIBUTE)
    upper_bound: Attribute | None = optional(ATTRIBUTE)
    stride: Attribute | None = optional(ATTRIBUTE)


class DIGenericSubrange(InPlace, name="llvm.di_generic_subrange"):
    """The bounds of every dimension of an array whose rank is not known."""

    count: Attribute | None = optional(ATTRIBUTE)
    lower_bound: Attribute = required(ATTRIBUTE)
    upper_bound: Attribute | None = optional(ATTRIBUTE)
    stride: Attribute = required(ATTRIBUTE)


class DISubprogram(DILocalScope, name="llvm.di_subprogram"):
    rec_id: DistinctAttr | None = optional(_ID)
    is_rec_self: bool = optional(BOOLEAN, False)
    id: DistinctAttr | None = optional(_ID)
    compile_unit: DICompileUnit | None = optional(called("di_compile_unit"))
    scope: DIScope | None = optional(_SCOPE)
    name: str | None = optional(STRING)
    linkage_name: str | None = optional(STRING)
    file: DIFile | None = optional(_FILE)
    line: int = optional(UINT32, 0)
    scope_line: int = optional(UINT32, 0)
    subprogram_flags: int = optional(dwarf.SUBPROGRAM_FLAGS, 0)
    type: DISubroutineType | None = optional(called("di_subroutine_type"))
    retained_nodes: tuple[DINode, ...] = optional(_NODES, ())
    annotations: tuple[DINode, ...] = optional(_NODES, ())


class DILexicalBlock(DILocalScope, name="llvm.di_lexical_block"):
    scope: DIScope = required(_SCOPE)
    file: DIFile | None = optional(_FILE)
    line: int = optional(UINT32, 0)
    column: int = optional(UINT32, 0)


class DILexicalBlockFile(DILocalScope, name="llvm.di_lexical_block_file"):
    scope: DIScope = required(_SCOPE)
    file: DIFile | None = optional(_FILE)
    discriminator: int = required(UINT32)


class DIModule(DIScope, name="llvm.di_module"):
    file: DIFile | None = optional(_FILE)
    scope: DIScope | None = optional(_SCOPE)
    name: str | None = optional(STRING)
    config_macros: str | None = optional(STRING)
    include_path: str | None = optional(STRING)
    apinotes: str | None = optional(STRING)
    line: int = optional(UINT32, 0)
    is_decl: bool = optional(BOOLEAN, False)


class DINamespace(DIScope, name="llvm.di_namespace"):
    name: str | None = optional(STRING)
    scope: DIScope | None = optional(_SCOPE)
    export_symbols: bool = required(BOOLEAN)


class DILocalVariable(DIVariable, name="llvm.di_local_variable"):
    scope: DIScope = required(_SCOPE)
    name: str | None = optional(STRING)
    file: DIFile | None = optional(_FILE)
    line: int = optional(UINT32, 0)
    arg: int = optional(UINT32, 0)
    align_in_bits: int = optional(UINT32, 0)
    type: DIType | None = optional(_TYPE)
    flags: int = optional(dwarf.FLAGS, 0)


class DIGlobalVariable(DIVariable, name="llvm.di_global_variable"):
    scope: DIScope | None = optional(_SCOPE)
    name: str | None = optional(STRING)
    linkage_name: str | None = optional(STRING)
    file: DIFile = required(_FILE)
    line: int = required(UINT32)
    type: DIType = required(_TYPE)
    is_local_to_unit: bool = optional(BOOLEAN, False)
    is_defined: bool = optional(BOOLEAN, False)
    align_in_bits: int = optional(UINT32, 0)


class DIGlobalVariableExpression(AliasedRecord, name="llvm.di_global_variable_expression"):
    var: DIGlobalVariable = required(called("di_global_variable"))
    expr: DIExpression | None = optional(_EXPRESSION)


class DICommonBlock(DIScope, name="llvm.di_common_block"):
    scope: DIScope = required(_SCOPE)
    decl: DIGlobalVariable | None = optional(called("di_global_variable"))
    name: str = required(STRING)
    file: DIFile | None = optional(_FILE)
    line: int = optional(UINT32, 0)


class DIImportedEntity(DINode, name="llvm.di_imported_entity"):
    tag: int = optional(dwarf.TAG, 0)
    scope: DIScope = required(_SCOPE)
    entity: DINode = required(_NODE)
    file: DIFile | None = optional(_FILE)
    line: int = optional(UINT32, 0)
    name: str | None = optional(STRING)
    elements: tuple[DINode, ...] = optional(_NODES, ())


class DILabel(DINode, name="llvm.di_label"):
    scope: DIScope = required(_SCOPE)
    name: str | None = optional(STRING)
    file: DIFile | None = optional(_FILE)
    line: int = optional(UINT32, 0)


class DIAnnotation(InPlace, name="llvm.di_annotation"):
    name: str = required(STRING)
    value: str = required(STRING)


Scope = TypeVar("Scope", bound=DIScope)


def scope_in(loc: Location, kind: type[Scope]) -> Scope | None:
    """The first scope of this class that is fused into a location or a part of it; or None."""
    pending: list[Location | Attribute] = [loc]
    seen = set()
    while pending:
        part = pending.pop()
        if isinstance(part, FusedLoc) and isinstance(part.metadata, kind):
            return part.metadata
        if isinstance(part, (FusedLoc, NameLoc, CallSiteLoc)) and part not in seen:
            seen.add(part)
            inner = part.parts if isinstance(part, FusedLoc) else part.sub_elements
            pending += reversed(inner)
    return None
