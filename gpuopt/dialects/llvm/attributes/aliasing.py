"""The metadata that says which accesses to memory are independent: alias scopes, access groups and TBAA."""

from __future__ import annotations

from gpuopt.dialects.llvm.attributes.records import AliasedRecord, Record, any_of, called, optional, required
from gpuopt.ir import Attribute, StringAttr
from gpuopt.ir.builtin.attributes import DistinctAttr
from gpuopt.ir.declare.parameters import ATTRIBUTE, BOOLEAN, INTEGER, STRING, list_of


class AccessGroupAttr(AliasedRecord, name="llvm.access_group"):
    id: DistinctAttr = required(any_of(DistinctAttr))


class AliasScopeDomainAttr(AliasedRecord, name="llvm.alias_scope_domain"):
    id: Attribute = required(ATTRIBUTE)
    description: str | None = optional(STRING)


class AliasScopeAttr(AliasedRecord, name="llvm.alias_scope"):
    id: Attribute = required(ATTRIBUTE)
    domain: AliasScopeDomainAttr = required(called("alias_scope_domain"))
    description: str | None = optional(STRING)

    def fault(self) -> str | None:
        is_valid = isinstance(self.id, (StringAttr, DistinctAttr))
        return None if is_valid else "id of an alias scope must be a StringAttr or a DistrinctAttr"


class TBAANode(AliasedRecord): ...


class TBAARootAttr(TBAANode, name="llvm.tbaa_root"):
    id: str | None = optional(STRING)
    syntax = "(`<` struct($id)^ `>`)?"


class TBAAMemberAttr(Record, name="llvm.tbaa_member"):
    type_desc: TBAANode = required(any_of(TBAANode))
    offset: int = required(INTEGER)
    syntax = "`<` $type_desc `,` $offset `>`"


class TBAATypeDescriptorAttr(TBAANode, name="llvm.tbaa_type_desc"):
    id: str = required(STRING)
    members: tuple[TBAAMemberAttr, ...] = required(list_of(called("tbaa_member"), "{}"))


class TBAATagAttr(AliasedRecord, name="llvm.tbaa_tag"):
    base_type: TBAATypeDescriptorAttr = required(called("tbaa_type_desc"))
    access_type: TBAATypeDescriptorAttr = required(called("tbaa_type_desc"))
    offset: int = required(INTEGER)
    constant: bool = optional(BOOLEAN, False)


class MMRATagAttr(AliasedRecord, name="llvm.mmra_tag"):
    """Accesses whose tags have one prefix and no suffix in common need not be ordered."""

    prefix: str = required(STRING)
    suffix: str = required(STRING)
    syntax = "`<` $prefix `` `:` `` $suffix `>`"
