"""What FIR defines at the top of a module, and its calls."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects.arith import FASTMATH
from gpuopt.dialects.fir.attributes import CUDA_DATA, INLINING, LOCALITY, PROCEDURE_FLAGS
from gpuopt.dialects.fir.queries import is_polymorphic
from gpuopt.dialects.fir.types.records import RecordType
from gpuopt.dialects.fir.types.simple import ClassType
from gpuopt.interfaces.functions import Signature
from gpuopt.ir import (
    ISOLATED,
    NO_ATTRS,
    PURE,
    RETURN_LIKE,
    SYMBOL,
    TERMINATOR,
    UNIT,
    Attribute,
    DictAttr,
    FunctionType,
    Op,
    Parser,
    Printer,
    Region,
    Results,
    StringAttr,
    SymbolRef,
    Type,
    Value,
    operand,
    operands,
    prop,
    region,
    results,
    results_text,
)
from gpuopt.ir.constraints import instance_of
from gpuopt.ir.properties import (
    ANY_ATTR,
    ARRAY,
    DICTIONARIES,
    FLAG,
    FLAT_SYMBOL_REF,
    I32,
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


class LocalitySpecifier(Op, name="fir.local", traits=ISOLATED):
    """How a LOCAL or LOCAL_INIT variable of a DO CONCURRENT is made and disposed of."""

    locality_specifier_type: str = prop(LOCALITY)
    sym_name: str = prop(SYMBOL_NAME)
    type: Type = prop(TYPE)
    init_region: Region = region()
    copy_region: Region = region()
    dealloc_region: Region = region()
    syntax = """$locality_specifier_type $sym_name `:` $type (`init` $init_region^)? (`copy` $copy_region^)?
        (`dealloc` $dealloc_region^)? attr-dict"""

    def verify(self) -> None:
        if self.locality_specifier_type == "local" and not self.copy_region.is_empty:
            raise self.plain_error("`local` specifiers do not require a `copy` region.")
        if self.locality_specifier_type == "local_init" and self.copy_region.is_empty:
            raise self.plain_error("`local_init` specifiers require at least a `copy` region.")


class DeclareReduction(Op, name="fir.declare_reduction", traits=ISOLATED | SYMBOL):
    """Says how a reduction starts and how it combines two values."""

    sym_name: str = prop(SYMBOL_NAME)
    type: Type = prop(TYPE)
    alloc: Region = region(0, 1)
    initializer: Region = region()
    combiner: Region = region()
    atomic: Region = region()
    cleanup: Region = region()
    data_ptr_ptr: Region = region()
    byref_element_type: Type | None = prop(TYPE, optional=True)
    syntax = """$sym_name `:` $type attr-dict-with-keyword (`alloc` $alloc^)? `init` $initializer
        `combiner` $combiner (`atomic` $atomic^)? (`cleanup` $cleanup^)? (`data_ptr_ptr` $data_ptr_ptr^)?"""

    def verify(self) -> None:
        if self.initializer.is_empty:
            raise self.error("expects non-empty initializer region")
        if self.combiner.is_empty:
            raise self.error("expects non-empty reduction region")
        if self.combiner.entry.arg_types != (self.type, self.type):
            raise self.error("expects reduction region with two arguments of the reduction type")
        for noun, code in ("alloc", self.alloc), ("initializer", self.initializer), ("reduction", self.combiner):
            ends = [block.last for block in code.blocks if isinstance(block.last, Yield)]
            if any(end.operand_types != (self.type,) for end in ends):
                raise self.error(f"expects {noun} region to yield a value of the reduction type")


class Yield(Op, name="fir.yield", traits=PURE | TERMINATOR | RETURN_LIKE):
    """Ends a region of a locality specifier or of a reduction."""

    values: Sequence[Value] = operands()
    syntax = "(`(` $values^ `:` type($values) `)`)? attr-dict"
    parents = ("fir.local", "fir.declare_reduction")


class UseStmt(Op, name="fir.use_stmt"):
    """Records a USE statement for a debugger."""

    module_name: str = prop(STRING)
    only_symbols: Sequence[Attribute] | None = prop(ARRAY, optional=True)
    renames: Sequence[Attribute] | None = prop(ARRAY, optional=True)
    syntax = "$module_name (`only_symbols` `[` $only_symbols^ `]`)? (`renames` `[` $renames^ `]`)? attr-dict"


def _with_attrs(types: Sequence[Type], attrs: Sequence[DictAttr] | None) -> str:
    pairs = zip(types, attrs or [NO_ATTRS] * len(types), strict=True)
    return ", ".join([f"{type.text} {each.text}" if each.items else type.text for type, each in pairs])


class Call(Op, name="fir.call"):
    """Calls `callee`, or without one the first operand."""

    callee: SymbolRef | None = prop(SYMBOL_REF, optional=True)
    args: Sequence[Value] = operands()
    outs: Results = results()
    arg_attrs: Sequence[DictAttr] | None = prop(DICTIONARIES, optional=True)
    res_attrs: Sequence[DictAttr] | None = prop(DICTIONARIES, optional=True)
    procedure_attrs: frozenset[str] | None = prop(PROCEDURE_FLAGS, optional=True)
    inline_attr: frozenset[str] | None = prop(INLINING, optional=True)
    access_groups: Sequence[Attribute] | None = prop(ARRAY, "accessGroups", optional=True)
    fastmath: frozenset[str] = prop(FASTMATH, default="none")

    @classmethod
    def parse(cls, p: Parser) -> Op:
        indirect = [p.operand()] if p.kind == "PERCENT_ID" else []
        attrs: dict[str, Attribute | None] = {} if indirect else {"callee": SYMBOL_REF.parse(p)}
        uses = p.operands("()")
        if p.accept("proc_attrs"):
            attrs["procedure_attrs"] = PROCEDURE_FLAGS.parse(p)
        if p.accept("fastmath"):
            attrs["fastmath"] = FASTMATH.parse(p)
        given = p.attr_dict()
        p.expect(":")
        signature = Signature(p)
        values = p.resolve_all(indirect, signature.type) + p.resolve_all(uses, signature.type.inputs)
        return cls.create(values, signature.results, attrs | signature.attrs() | given)

    @property
    def arguments(self) -> Sequence[Value]:
        return self.operands[1:] if self.callee is None else self.operands

    def print(self, p: Printer) -> None:
        p.write(f" {self.callee.text if self.callee else p.name(self.operands[0])}({p.names(self.arguments)})")
        if self.procedure_attrs is not None:
            p.write(f" proc_attrs<{PROCEDURE_FLAGS.value_text(self.procedure_attrs)}>")
        if self.fastmath:
            p.write(f" fastmath<{FASTMATH.value_text(self.fastmath)}>")
        p.attr_dict(self, ("callee", "procedure_attrs", "fastmath", "arg_attrs", "res_attrs"))
        inputs = _with_attrs([value.type for value in self.arguments], self.arg_attrs)
        types = self.result_types
        p.write(
            f" : ({inputs}) -> "
            + (f"({_with_attrs(types, self.res_attrs)})" if self.res_attrs else results_text(types))
        )

    def verify(self) -> None:
        if self.callee is None and not (self.operands and isinstance(self.operands[0].type, FunctionType)):
            raise self.error("must have a 'callee' attribute, or a function as its first operand")
        for given, values in (self.arg_attrs, self.arguments), (self.res_attrs, self.results):
            if given and len(given) != len(values):
                raise self.error("must have one attribute dictionary for each argument or result, or none")


class Dispatch(Op, name="fir.dispatch"):
    """Calls a type-bound procedure."""

    method: str = prop(STRING)
    object: Value = operand(instance_of(ClassType, "Class type"))
    args: Sequence[Value] = operands()
    outs: Results = results()
    pass_arg_pos: int | None = prop(I32, optional=True)
    arg_attrs: Sequence[DictAttr] | None = prop(DICTIONARIES, optional=True)
    res_attrs: Sequence[DictAttr] | None = prop(DICTIONARIES, optional=True)
    procedure_attrs: frozenset[str] | None = prop(PROCEDURE_FLAGS, optional=True)
    syntax = """$method `(` $object `:` type($object) `)` (`(` $args^ `:` type($args) `)`)? (`->` type($outs)^)?
        (`proc_attrs` $procedure_attrs^)? attr-dict"""

    def verify(self) -> None:
        if self.pass_arg_pos is None:
            return
        if not 0 <= self.pass_arg_pos < len(self.args):
            raise self.error("pass_arg_pos must be smaller than the number of operands")
        if not is_polymorphic(self.args[self.pass_arg_pos].type):
            raise self.error("pass_arg_pos must be a polymorphic operand")
