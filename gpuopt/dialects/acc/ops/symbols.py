"""The acc ops that stand beside functions: recipes, routines, and what runs when the program starts and ends."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects.acc.attributes import DEVICE_TYPE, DEVICE_TYPES, REDUCTION_OPERATOR
from gpuopt.dialects.acc.clauses import (
    ANY_DEVICE,
    Devices,
    for_device_text,
    optional_list_text,
    parse_for_device,
    parse_optional_list,
    verify_devices,
)
from gpuopt.ir import (
    ALLOCATION_SCOPE,
    ISOLATED,
    SYMBOL,
    Attribute,
    Directive,
    IntegerAttr,
    Op,
    Parser,
    Printer,
    Region,
    StringAttr,
    SymbolRef,
    Type,
    prop,
    region,
)
from gpuopt.ir.properties import ARRAY, FLAG, SYMBOL_NAME, SYMBOL_REF, TYPE

_HEAD, _DESTROY = "$sym_name `:` $type attr-dict-with-keyword", "(`destroy` $destroy^)?"


class Recipe(Op, traits=SYMBOL | ISOLATED | ALLOCATION_SCOPE):
    """The base of the ops that say how a private copy of a variable is made."""

    sym_name: str = prop(SYMBOL_NAME)
    type: Type = prop(TYPE)
    init: Region = region()

    def verify_region(self, name: str, body: Region, arguments: int) -> None:
        if body.is_empty:
            raise self.error(f"expects non-empty {name} region")
        if body.entry.arg_types[:arguments] != (self.type,) * arguments:
            wanted = "first argument" if arguments == 1 else "with the first two arguments"
            kind = "reduction" if isinstance(self, ReductionRecipe) else "privatization"
            raise self.error(f"expects {name} region {wanted} of the {kind} type")

    def verify(self) -> None:
        self.verify_region("init", self.init, 1)
        if not self.regions[-1].is_empty:
            self.verify_region("destroy", self.regions[-1], 1)


class PrivateRecipe(Recipe, name="acc.private.recipe"):
    """For `acc.private`."""

    destroy: Region = region()
    syntax = f"{_HEAD} `init` $init {_DESTROY}"


class FirstprivateRecipe(Recipe, name="acc.firstprivate.recipe"):
    """For `acc.firstprivate`: it also copies the first value."""

    copy: Region = region()
    destroy: Region = region()
    syntax = f"{_HEAD} `init` $init `copy` $copy {_DESTROY}"

    def verify(self) -> None:
        super().verify()
        self.verify_region("copy", self.copy, 2)


class ReductionRecipe(Recipe, name="acc.reduction.recipe"):
    """For `acc.reduction`: it also combines two partial results."""

    operator: str = prop(REDUCTION_OPERATOR, "reductionOperator")
    combiner: Region = region()
    destroy: Region = region()
    syntax = f"{_HEAD} `reduction_operator` $operator `init` $init `combiner` $combiner {_DESTROY}"

    def verify(self) -> None:
        super().verify()
        self.verify_region("combiner", self.combiner, 2)


class _Once(Op, traits=SYMBOL | ISOLATED):
    sym_name: str = prop(SYMBOL_NAME)
    region: Region = region()
    syntax = "$sym_name $region attr-dict-with-keyword"


class GlobalConstructor(_Once, name="acc.global_ctor"):
    """Brings a global to the device when the program starts."""


class GlobalDestructor(_Once, name="acc.global_dtor"):
    """Releases it when the program ends."""


def _parse_bindings(p: Parser) -> tuple[list[Attribute], Devices, list[Attribute], Devices]:
    """The names that are symbols and their devices, then those that are strings and theirs."""

    def of_kind(kind: type[Attribute]) -> tuple[list[Attribute], Devices]:
        chosen = [(name, device) for name, device in rows if isinstance(name, kind)]
        return [name for name, _ in chosen], [device for _, device in chosen]

    start = p.pos
    rows = p.separated(lambda: (p.attribute(), parse_for_device(p)))
    if not all(isinstance(name, (SymbolRef, StringAttr)) for name, _ in rows):
        raise p.error("expected symbol reference or string attribute", start)
    return *of_kind(SymbolRef), *of_kind(StringAttr)


def _for_devices(prefix: str, attrs: Sequence[Attribute] | None, devices: Devices) -> list[str]:
    return [
        prefix + attr.text + for_device_text(device) for attr, device in zip(attrs or (), devices or (), strict=True)
    ]


def _print_bindings(p: Printer, op: Routine, *fields: object) -> None:
    symbols = _for_devices("", op.symbols, op.symbol_devices)
    p.write(", ".join(symbols + _for_devices("", op.strings, op.string_devices)))


def _parse_gang(p: Parser) -> tuple[Devices, list[Attribute] | None, Devices]:
    def dimension() -> tuple[Attribute, str]:
        p.expect("dim")
        p.expect(":")
        if not isinstance(number := p.attribute(), IntegerAttr):
            raise p.error("expected an integer")
        return number, parse_for_device(p)

    bare, rows = parse_optional_list(p, dimension)
    return bare, [number for number, _ in rows] or None, [device for _, device in rows] or None


def _print_gang(p: Printer, op: Routine, *fields: object) -> None:
    p.write(optional_list_text(op.gang, _for_devices("dim: ", op.dims, op.dim_devices)))


def _parse_level(p: Parser) -> list[str]:
    return parse_optional_list(p, lambda: p.expect("["))[0]


_BINDINGS = Directive(_parse_bindings, _print_bindings)
_GANG = Directive(_parse_gang, _print_gang)
_LEVEL = Directive(_parse_level, lambda p, op, devices: p.write(optional_list_text(devices, ())))


class Routine(Op, name="acc.routine"):
    """Says that a function is compiled for the device too, and at which level it is called."""

    sym_name: str = prop(SYMBOL_NAME)
    func_name: SymbolRef = prop(SYMBOL_REF)
    symbols: Sequence[Attribute] | None = prop(ARRAY, "bindIdName", optional=True)
    strings: Sequence[Attribute] | None = prop(ARRAY, "bindStrName", optional=True)
    symbol_devices: Devices = prop(DEVICE_TYPES, "bindIdNameDeviceType", optional=True)
    string_devices: Devices = prop(DEVICE_TYPES, "bindStrNameDeviceType", optional=True)
    worker: Devices = prop(DEVICE_TYPES, optional=True)
    vector: Devices = prop(DEVICE_TYPES, optional=True)
    seq: Devices = prop(DEVICE_TYPES, optional=True)
    nohost: bool = prop(FLAG)
    implicit: bool = prop(FLAG)
    gang: Devices = prop(DEVICE_TYPES, optional=True)
    dims: Sequence[Attribute] | None = prop(ARRAY, "gangDim", optional=True)
    dim_devices: Devices = prop(DEVICE_TYPES, "gangDimDeviceType", optional=True)
    syntax = f"""$sym_name `func` `(` $func_name `)`
        oilist(`bind` `(` {_BINDINGS}($symbols, $symbol_devices, $strings, $string_devices) `)`
        | `gang` `` {_GANG}($gang, $dims, $dim_devices) | `worker` {_LEVEL}($worker) | `vector` {_LEVEL}($vector)
        | `seq` {_LEVEL}($seq) | `nohost` $nohost | `implicit` $implicit) attr-dict-with-keyword"""

    def verify(self) -> None:
        verify_devices(self, "bind", self.symbols or (), self.symbol_devices)
        verify_devices(self, "bind", self.strings or (), self.string_devices)
        verify_devices(self, "gang", self.dims or (), self.dim_devices)
        for_gangs = {*(self.gang or ()), *(self.dim_devices or ())}
        levels = [*for_gangs, *(self.worker or ()), *(self.vector or ()), *(self.seq or ())]
        message = "only one of `gang`, `worker`, `vector`, `seq` can be present at the same time"
        for_any = levels.count(ANY_DEVICE)
        if for_any > 1:
            raise self.plain_error(message)
        for device in DEVICE_TYPE.numbers:
            inherited = 0 if device in (ANY_DEVICE, "radeon") else for_any  # mlir-opt lets radeon have its own level
            if inherited + levels.count(device) > 1:
                raise self.plain_error(f"{message} for device_type `{device}`")
