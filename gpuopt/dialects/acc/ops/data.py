"""The ops that stand for data clauses: one before a construct gives the device's copy, and one after it ends that."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, ClassVar, Self

from gpuopt.dialects.acc.attributes import DATA_CLAUSE, DEVICE_TYPES, MODIFIERS
from gpuopt.dialects.acc.clauses import ASYNC, QUEUES, listed, verify_devices
from gpuopt.dialects.acc.types import COUNT, POINTER, VARIABLE, BoundsType, is_pointer, variable_type
from gpuopt.ir import (
    PURE,
    READ,
    Directive,
    Op,
    Parser,
    Printer,
    Result,
    SymbolRef,
    Type,
    Use,
    Value,
    index,
    operand,
    operands,
    optional_operand,
    prop,
    result,
)
from gpuopt.ir.properties import BOOL, STRING, SYMBOL_REF, TYPE
from gpuopt.ir.symbols import lookup


class Bounds(Op, name="acc.bounds", traits=PURE):
    """A part of one dimension of an array, counted from 0."""

    lowerbound: Value | None = optional_operand(COUNT)
    upperbound: Value | None = optional_operand(COUNT)
    extent: Value | None = optional_operand(COUNT)
    stride: Value | None = optional_operand(COUNT)
    start: Value | None = optional_operand(COUNT)
    stride_in_bytes: bool = prop(BOOL, "strideInBytes", default=False)
    out: Result = result(BoundsType())
    syntax = f"""oilist({" | ".join(listed(name, name) for name in ("lowerbound", "upperbound", "extent", "stride"))}
        | {listed("startIdx", "start")}) attr-dict"""

    def verify(self) -> None:
        if not self.extent and not self.upperbound:
            raise self.plain_error("expected extent or upperbound.")


class _OfBounds(Op, traits=PURE):
    bounds: Value = operand(BoundsType())
    out: Result = result(index)
    syntax = "$bounds attr-dict `:` `(` type($bounds) `)` `->` type($out)"


class GetLowerbound(_OfBounds, name="acc.get_lowerbound"):
    """The first index."""


class GetUpperbound(_OfBounds, name="acc.get_upperbound"):
    """The last index."""


class GetStride(_OfBounds, name="acc.get_stride"):
    """The distance between elements."""


class GetExtent(_OfBounds, name="acc.get_extent"):
    """The number of elements."""


def _parse_typed(p: Parser, pointer: str, other: str) -> tuple[Use, Type]:
    if not p.accept(pointer):
        p.expect(other)
    p.expect("(")
    use, type = p.operand(), p.colon_type()
    p.expect(")")
    return use, type


def _parse_variable(p: Parser) -> tuple[Use, Type, Type | None]:
    use, type = _parse_typed(p, "varPtr", "var")
    if not p.accept("varType"):
        return use, type, variable_type(type)
    p.expect("(")
    given = p.type()
    p.expect(")")
    return use, type, given


def _print_variable(p: Printer, op: Op, value: Value, type: Type, given: Type) -> None:
    p.write(f"{'varPtr' if is_pointer(type) else 'var'}({p.typed_names([value])})")
    if given is not variable_type(type):
        p.write(f" varType({given.text})")


def _print_copy(p: Printer, op: Op, value: Value, type: Type) -> None:
    p.write(f"{'accPtr' if is_pointer(type) else 'accVar'}({p.typed_names([value])})")


_VARIABLE = f"{Directive(_parse_variable, _print_variable)}($var, type($var), $var_type)"
_COPY = f"{Directive(lambda p: _parse_typed(p, 'accPtr', 'accVar'), _print_copy)}($acc_var, type($acc_var))"
_EXIT = f"{_COPY} (`bounds` `(` $bounds^ `)`)? (`async` `` {QUEUES}^)?"


def _clause(name: str) -> str:
    """The clause in the source that the op comes from. One such as `copy` takes two ops."""
    field: str = prop(DATA_CLAUSE, "dataClause", default=f"acc_{name}")
    return field


class DataClause(Op):
    """The base of these ops."""

    clause: str = _clause("copy")
    queue_devices: Sequence[str] | None = prop(DEVICE_TYPES, "asyncOperandsDeviceType", optional=True)
    async_only: Sequence[str] | None = prop(DEVICE_TYPES, "asyncOnly", optional=True)
    structured: bool = prop(BOOL, default=True)
    implicit: bool = prop(BOOL, default=False)
    modifiers: frozenset[str] = prop(MODIFIERS, default="none")
    variable_name: str | None = prop(STRING, "name", optional=True)
    if TYPE_CHECKING:  # each op has these in another place among its operands
        queues: Sequence[Value] = ()
    allowed_modifiers: ClassVar[str] = ""

    def verify(self) -> None:
        if wrong := self.modifiers - set(self.allowed_modifiers.split()):
            raise self.plain_error(f"invalid data clause modifiers: {MODIFIERS.value_text(wrong)}")
        verify_devices(self, "async", self.queues, self.queue_devices, self.async_only)


class DataEntry(DataClause):
    """The base of the ops whose result stands for `var` on the device."""

    var: Value = operand(VARIABLE)
    var_ptr_ptr: Value | None = optional_operand(POINTER)
    bounds: Sequence[Value] = operands(BoundsType())
    queues: Sequence[Value] = operands(COUNT)
    var_type: Type = prop(TYPE, "varType")
    recipe: SymbolRef | None = prop(SYMBOL_REF, optional=True)
    acc_var: Result = result(VARIABLE)
    syntax = f"""{_VARIABLE} oilist({listed("varPtrPtr", "var_ptr_ptr")} | `bounds` `(` $bounds `)` | {ASYNC}
        | `recipe` `(` $recipe `)`) `->` type($acc_var) attr-dict"""

    @classmethod
    def of(cls, var: Value, bounds: Sequence[Value] = ()) -> Self:
        return cls(var=var, bounds=bounds, queues=(), var_type=variable_type(var.type) or var.type, acc_var=var.type)

    def verify(self) -> None:
        super().verify()
        if self.var.type is not self.acc_var.type:
            raise self.plain_error("input and output types must match")


class WithRecipe(DataEntry):
    """The base of the ops that give each gang, worker or lane its own copy, as a recipe makes it."""

    recipe_kind: ClassVar[str]

    def verify_symbols(self) -> None:
        found = self.recipe and lookup(self, self.recipe)
        if self.recipe and (not found or found.name != f"acc.{self.recipe_kind}.recipe"):
            raise self.error(f"expected symbol reference {self.recipe} to point to a {self.recipe_kind} declaration")


class DataExit(DataClause):
    """The base of the ops that end the device's copy."""

    acc_var: Value = operand(VARIABLE)
    if TYPE_CHECKING:  # each op has these in another place among its operands
        bounds: Sequence[Value] = ()


class _Release(DataExit):
    bounds: Sequence[Value] = operands(BoundsType())
    queues: Sequence[Value] = operands(COUNT)
    syntax = f"{_EXIT} attr-dict"


class _WriteBack(DataExit):
    var: Value = operand(VARIABLE)
    bounds: Sequence[Value] = operands(BoundsType())
    queues: Sequence[Value] = operands(COUNT)
    var_type: Type = prop(TYPE, "varType")
    syntax = f"{_EXIT} `to` {_VARIABLE} attr-dict"

    def verify(self) -> None:
        super().verify()
        if self.var.type is not self.acc_var.type:
            raise self.plain_error("input and output types must match")


class Private(WithRecipe, name="acc.private"):
    """A copy that starts undefined."""

    clause: str = _clause("private")
    recipe_kind = "private"


class Firstprivate(WithRecipe, name="acc.firstprivate"):
    """A copy that starts with the variable's value."""

    clause: str = _clause("firstprivate")
    recipe_kind = "firstprivate"


class Reduction(WithRecipe, name="acc.reduction"):
    """A partial result."""

    clause: str = _clause("reduction")
    recipe_kind = "reduction"


class FirstprivateMap(DataEntry, name="acc.firstprivate_map"):
    """Brings the first value of a `firstprivate` variable to the device."""

    clause: str = _clause("firstprivate")


class DevicePtr(DataEntry, name="acc.deviceptr"):
    """Says that the pointer is the device's already."""

    clause: str = _clause("deviceptr")
    global_effects = READ


class Present(DataEntry, name="acc.present"):
    """Finds the copy that the device must have."""

    clause: str = _clause("present")


class Copyin(DataEntry, name="acc.copyin"):
    """Copies to the device, unless it has the data."""

    clause: str = _clause("copyin")
    allowed_modifiers = "readonly alwaysin alwaysout capture"


class Create(DataEntry, name="acc.create"):
    """Allocates on the device, unless it has the data."""

    clause: str = _clause("create")
    allowed_modifiers = "zero alwaysin alwaysout capture"


class NoCreate(DataEntry, name="acc.nocreate"):
    """Finds the device's copy, or else gives the host's."""

    clause: str = _clause("no_create")


class Attach(DataEntry, name="acc.attach"):
    """Makes the device's copy of a pointer point to the device's copy of its target."""

    clause: str = _clause("attach")


class GetDevicePtr(DataEntry, name="acc.getdeviceptr"):
    """Finds the device's copy, for an op that ends it."""

    clause: str = _clause("getdeviceptr")
    global_effects = READ


class UpdateDevice(DataEntry, name="acc.update_device"):
    """Copies to the device again."""

    clause: str = _clause("update_device")


class UseDevice(DataEntry, name="acc.use_device"):
    """The device's address, for use on the host."""

    clause: str = _clause("use_device")
    global_effects = READ


class DeclareDeviceResident(DataEntry, name="acc.declare_device_resident"):
    """A variable that only the device has."""

    clause: str = _clause("declare_device_resident")


class DeclareLink(DataEntry, name="acc.declare_link"):
    """A global to which the device has only a link."""

    clause: str = _clause("declare_link")


class Cache(DataEntry, name="acc.cache"):
    """Asks for the data to be kept in fast memory."""

    clause: str = _clause("cache")
    allowed_modifiers = "readonly"


class Copyout(_WriteBack, name="acc.copyout"):
    """Copies back, and releases the device's copy."""

    clause: str = _clause("copyout")
    allowed_modifiers = "zero alwaysin alwaysout capture"


class UpdateHost(_WriteBack, name="acc.update_host"):
    """Copies back, and keeps the device's copy."""

    clause: str = _clause("update_host")


class Delete(_Release, name="acc.delete"):
    """Releases the device's copy."""

    clause: str = _clause("delete")
    allowed_modifiers = "zero readonly alwaysin capture"


class Detach(_Release, name="acc.detach"):
    """Undoes `acc.attach`."""

    clause: str = _clause("detach")
