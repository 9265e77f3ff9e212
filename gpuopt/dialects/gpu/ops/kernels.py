"""Device code: modules, functions, and the ops that only make sense in a function's body."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects.builtin import MODULE_LIKE
from gpuopt.dialects.gpu.attributes.enums import WORKGROUP
from gpuopt.dialects.gpu.attributes.objects import OFFLOADING_HANDLER, is_target
from gpuopt.dialects.gpu.attributions import (
    WORKGROUP_COUNT,
    parse_attributions,
    print_attributions,
    verify_attributions,
)
from gpuopt.interfaces.functions import SIGNATURE_KEYS, Function, Signature, attrs_list
from gpuopt.ir import (
    GRAPH_REGIONS,
    PURE,
    TERMINATOR,
    UNIT,
    WRITE,
    Attribute,
    Block,
    BlockArgument,
    DictAttr,
    IntegerAttr,
    MemRefType,
    Op,
    Parser,
    Printer,
    Region,
    Result,
    StringAttr,
    Value,
    i8,
    index,
    operands,
    prop,
    region,
    result,
    symbol_text,
)
from gpuopt.ir.constraints import FLOAT, INTEGER, Constraint
from gpuopt.ir.properties import ARRAY, DICTIONARIES, FLAG, I32_ARRAY, I64, STRING, SYMBOL_NAME
from gpuopt.ir.symbols import nearest_table

KERNEL = "gpu.kernel"  # marks any function that the host may launch
_TARGETS = ARRAY.where("", lambda items: items and all(map(is_target, items))).called(
    "array of GPU target attributes with at least 1 elements"
)
_SIZES = I32_ARRAY.where("with 3 elements (if present)", lambda sizes: len(sizes) == 3)
_KEYS_IN_SYNTAX = (*SIGNATURE_KEYS, WORKGROUP_COUNT, KERNEL, "workgroup_attrib_attrs", "private_attrib_attrs")


class Module(Op, name="gpu.module", traits=MODULE_LIKE | GRAPH_REGIONS):
    """Code that is compiled together for the device."""

    sym_name: str = prop(SYMBOL_NAME)
    body: Region = region(1, 1, "bodyRegion")
    targets: Sequence[Attribute] | None = prop(_TARGETS, optional=True)
    offloading_handler: Attribute | None = prop(OFFLOADING_HANDLER, "offloadingHandler", optional=True)
    syntax = "$sym_name (`<` $offloading_handler^ `>`)? ($targets^)? attr-dict-with-keyword $body"

    @property
    def block(self) -> Block:
        return self.body.entry

    def verify(self) -> None:
        for target in self.targets or ():
            if check := getattr(target, "verify_module", None):
                check(self)


class Func(Function, name="gpu.func"):
    """A device function. Its body's arguments are its parameters, then its attributions."""

    sym_name: str = prop(SYMBOL_NAME, discardable=True)
    is_kernel: bool = prop(FLAG, KERNEL, discardable=True)
    workgroup_count: int = prop(I64, WORKGROUP_COUNT, optional=True, default=0, discardable=True)
    workgroup_attrib_attrs: Sequence[DictAttr] | None = prop(DICTIONARIES, optional=True)
    private_attrib_attrs: Sequence[DictAttr] | None = prop(DICTIONARIES, optional=True)
    known_block_size: Sequence[int] | None = prop(_SIZES, optional=True)
    known_grid_size: Sequence[int] | None = prop(_SIZES, optional=True)
    known_cluster_size: Sequence[int] | None = prop(_SIZES, optional=True)
    parents = ("gpu.module",)

    @property
    def parameters(self) -> list[BlockArgument]:
        return self.body.args[: len(self.function_type.inputs)]

    @property
    def workgroup_attributions(self) -> list[BlockArgument]:
        return self.body.args[len(self.function_type.inputs) :][: self.workgroup_count]

    @property
    def private_attributions(self) -> list[BlockArgument]:
        return self.body.args[len(self.function_type.inputs) + self.workgroup_count :]

    @classmethod
    def parse(cls, p: Parser) -> Op:
        name = p.symbol_name()
        start, signature = p.pos, Signature(p)
        if len(signature.named_arguments) != len(signature.arguments):
            raise p.error("gpu.func requires named arguments", start)
        workgroup = parse_attributions(p, "workgroup", attrs=True)
        private = parse_attributions(p, "private", attrs=True)
        attrs = {
            "sym_name": StringAttr(name),
            "function_type": signature.type,
            **signature.attrs(),
            WORKGROUP_COUNT: IntegerAttr(len(workgroup)),
            "workgroup_attrib_attrs": attrs_list([each.attrs for each in workgroup]),
            "private_attrib_attrs": attrs_list([each.attrs for each in private]),
            KERNEL: UNIT if p.accept("kernel") else None,
            **p.attr_dict(keyword=True),
        }
        return cls.create(attrs=attrs, regions=[p.region([*signature.arguments, *workgroup, *private])])

    def print(self, p: Printer) -> None:
        p.write(f" {symbol_text(self.sym_name)}{self.signature_text(p)}")
        print_attributions(p, "workgroup", self.workgroup_attributions, self.workgroup_attrib_attrs)
        print_attributions(p, "private", self.private_attributions, self.private_attrib_attrs)
        if self.is_kernel:
            p.write(" kernel")
        p.attr_dict(self, _KEYS_IN_SYNTAX, keyword=True)
        p.write(" ")
        p.region(self.body, entry_args=False)

    def verify(self) -> None:
        if self.is_kernel and self.function_type.results:
            raise self.error("expected void return type for kernel function")
        if self.is_declaration:
            raise self.error("expected body with at least one block")
        super().verify()

    def verify_entry_block(self) -> None:
        inputs, args = self.function_type.inputs, self.body.args
        if self.workgroup_count < 0:
            raise self.error(f"expected '{WORKGROUP_COUNT}' not to be negative")
        if len(args) < (least := len(inputs) + self.workgroup_count):
            raise self.error(f"expected at least {least} arguments to body region")
        for position, (type, arg) in enumerate(zip(inputs, args, strict=False)):
            if arg.type is not type:
                raise self.error(f"expected body region argument #{position} to be of type '{type}', got '{arg.type}'")
        if len(args) > len(inputs):
            verify_attributions(self, "workgroup", self.workgroup_attributions)
            verify_attributions(self, "private", self.private_attributions)


class Barrier(Op, name="gpu.barrier"):
    """Waits for all threads of the block, and makes what they wrote visible."""

    syntax = "attr-dict"


class Return(Op, name="gpu.return", traits=PURE | TERMINATOR):
    """Leaves a `gpu.func`."""

    values: Sequence[Value] = operands()
    syntax = "attr-dict ($values^ `:` type($values))?"
    parents = ("gpu.func",)

    def verify_context(self) -> None:
        function = self.parent_op
        assert isinstance(function, Func)
        wanted = function.function_type.results
        if len(wanted) != len(self.operands):
            error = self.error(f"expected {len(wanted)} result operands")
            raise error.note(function.loc, "return type declared here")
        for position, (value, type) in enumerate(zip(self.operands, wanted, strict=True)):
            if value.type is not type:
                raise self.error(f"unexpected type `'{value.type}'' for operand #{position}")


class Printf(Op, name="gpu.printf"):
    """Prints from a kernel, with a format as in C."""

    format: str = prop(STRING)
    args: Sequence[Value] = operands()
    syntax = "$format attr-dict (`,` $args^ `:` type($args))?"
    global_effects = WRITE

    def verify(self) -> None:
        scalar = INTEGER | index | FLOAT
        for position, type in enumerate(self.operand_types):
            if not scalar.holds(type):
                error = self.error(f"operand #{position} must be variadic of {scalar.words}, but got '{type}'")
                raise error.hint(self.loc, "printf takes scalars only; extract the elements and print each")


_BYTES = Constraint(
    "1D memref of 8-bit signless integer values",
    lambda type: isinstance(type, MemRefType) and type.rank == 1 and type.element is i8,
).among(MemRefType)


class DynamicSharedMemory(Op, name="gpu.dynamic_shared_memory", traits=PURE):
    """The workgroup memory whose size the launch gave."""

    out: Result = result(_BYTES)
    syntax = "attr-dict `:` type($out)"

    def verify(self) -> None:
        type = self.out.type
        assert isinstance(type, MemRefType)
        if type.space is not WORKGROUP:
            raise self.error("address space must be address_space<workgroup>")
        if type.is_static:
            raise self.error("result memref type must be memref<?xi8, #gpu.address_space<workgroup>>")

    def verify_context(self) -> None:
        if nearest_table(self) is None:
            raise self.error("must be inside an op with symbol table")
