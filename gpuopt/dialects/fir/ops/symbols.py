"""What FIR defines at the top of a module: globals, and the descriptions of derived types."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects.fir.attributes import CUDA_DATA
from gpuopt.dialects.fir.types.records import RecordType
from gpuopt.ir import (
    ISOLATED,
    SYMBOL,
    TERMINATOR,
    UNIT,
    Attribute,
    Op,
    Parser,
    Printer,
    Region,
    StringAttr,
    SymbolRef,
    Type,
    Value,
    operand,
    prop,
    region,
)
from gpuopt.ir.properties import (
    ANY_ATTR,
    ARRAY,
    FLAG,
    FLAT_SYMBOL_REF,
    I64,
    I64_ARRAY,
    STRING,
    SYMBOL_NAME,
    SYMBOL_REF,
    TYPE,
)

_LINKAGES = ("common", "external", "internal", "linkonce", "linkonce_odr", "weak")


class Global(Op, name="fir.global", traits=ISOLATED | SYMBOL):
    """Initialised by `init_val` or by its region; with neither, it is defined elsewhere."""

    sym_name: str = prop(STRING)
    symref: SymbolRef = prop(SYMBOL_REF)
    type: Type = prop(TYPE)
    body: Region = region(0, 1)
    init_val: Attribute | None = prop(ANY_ATTR, "initVal", optional=True)
    is_constant: bool = prop(FLAG, "constant")
    is_target: bool = prop(FLAG, "target")
    link_name: str | None = prop(STRING.where("naming a linkage", _LINKAGES.__contains__), "linkName", optional=True)
    data_attr: str | None = prop(CUDA_DATA, optional=True)
    alignment: int | None = prop(I64, optional=True)

    @classmethod
    def parse(cls, p: Parser) -> Op:
        attrs: dict[str, Attribute] = {"linkName": StringAttr(p.advance())} if p.token in _LINKAGES else {}
        name = p.symbol_name()
        attrs |= {"sym_name": StringAttr(name), "symref": SymbolRef(name)}
        if p.accept("("):
            attrs["initVal"] = p.attribute()
            p.expect(")")
        attrs |= p.attr_dict()
        attrs |= {flag: UNIT for flag in ("constant", "target") if p.accept(flag)}
        attrs["type"] = p.colon_type()
        return cls.create(attrs=attrs, regions=[p.region() if p.token == "{" else Region()])

    def print(self, p: Printer) -> None:
        linkage = f" {self.link_name}" if self.link_name else ""
        p.write(f"{linkage} {self.symref.text}" + (f"({self.init_val.text})" if self.init_val else ""))
        p.attr_dict(self, ("sym_name", "symref", "type", "constant", "target", "linkName", "initVal"))
        if self.is_constant:
            p.write(" constant")
        if self.is_target:
            p.write(" target")
        p.write(f" : {self.type.text}")
        if not self.body.is_empty:
            p.write(" ")
            p.region(self.body, entry_args=False)


class HasValue(Op, name="fir.has_value", traits=TERMINATOR):
    """Ends a global's initializer, with its value."""

    resval: Value = operand()
    syntax = "$resval attr-dict `:` type($resval)"
    parents = ("fir.global",)


class TypeInfo(Op, name="fir.type_info", traits=ISOLATED | SYMBOL):
    """What a derived type has besides its members: bindings, and the defaults of components."""

    sym_name: str = prop(SYMBOL_NAME)
    type: Type = prop(TYPE)
    dispatch_table: Region = region(0, 1)
    component_info: Region = region(0, 1)
    parent_type: Type | None = prop(TYPE, optional=True)
    abstract: bool = prop(FLAG)
    no_init: bool = prop(FLAG)
    no_destroy: bool = prop(FLAG)
    no_final: bool = prop(FLAG)
    implicit_terminator = "fir.end"
    syntax = """$sym_name (`abstract` $abstract^)? (`noinit` $no_init^)? (`nodestroy` $no_destroy^)?
        (`nofinal` $no_final^)? (`extends` $parent_type^)? attr-dict `:` $type
        (`dispatch_table` $dispatch_table^)? (`component_info` $component_info^)?"""

    def verify(self) -> None:
        entries = [op for block in self.dispatch_table.blocks for op in block.ops[:-1]]
        if stray := next((op for op in entries if not isinstance(op, DTEntry)), None):
            raise stray.error("dispatch table must contain dt_entry")
        if not isinstance(self.type, RecordType):
            raise self.error("type must be a fir.type")
        if self.parent_type and not isinstance(self.parent_type, RecordType):
            raise self.error("parent_type must be a fir.type")


class DTEntry(Op, name="fir.dt_entry"):
    """Binds the name of a method to a procedure."""

    method: str = prop(STRING)
    proc: SymbolRef = prop(SYMBOL_REF)
    deferred: bool = prop(FLAG)
    syntax = "$method `,` $proc (`deferred` $deferred^)? attr-dict"
    parents = ("fir.type_info",)


class DTComponent(Op, name="fir.dt_component"):
    """What a component of a derived type has besides its type, such as an initial value."""

    component: str = prop(STRING, "name")
    lower_bounds: tuple[int, ...] | None = prop(I64_ARRAY, optional=True)
    init_val: str | None = prop(FLAT_SYMBOL_REF, optional=True)
    syntax = "$component (`lbs` $lower_bounds^)? (`init` $init_val^)? attr-dict"
    parents = ("fir.type_info",)


class UseStmt(Op, name="fir.use_stmt"):
    """Records a USE statement for a debugger."""

    module_name: str = prop(STRING)
    only_symbols: Sequence[Attribute] | None = prop(ARRAY, optional=True)
    renames: Sequence[Attribute] | None = prop(ARRAY, optional=True)
    syntax = "$module_name (`only_symbols` `[` $only_symbols^ `]`)? (`renames` `[` $renames^ `]`)? attr-dict"
