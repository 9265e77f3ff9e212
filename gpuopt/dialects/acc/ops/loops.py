"""`acc.loop`."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects.acc.attributes import COMBINED, DEVICE_TYPES, GANG_ARGUMENT
from gpuopt.dialects.acc.clauses import (
    ANY_DEVICE,
    GANG,
    GROUPS,
    OPTIONAL_SINGLES,
    TypedUses,
    listed,
    parse_typed_operands,
    verify_devices,
)
from gpuopt.dialects.acc.types import COUNT, VARIABLE
from gpuopt.ir import (
    ALLOCATION_SCOPE,
    RECURSIVE_EFFECTS,
    WRITE,
    Directive,
    Op,
    Parser,
    Printer,
    Region,
    Results,
    Value,
    operands,
    prop,
    region,
    results,
)
from gpuopt.ir.properties import BOOL_ARRAY, FLAG, I32_ARRAY, I64_LIST, ArrayOf


def _parse_combined(p: Parser) -> str:
    if f"{p.token}_loop" not in COMBINED.numbers:
        raise p.error("expected compute construct name")
    return f"{p.advance()}_loop"


def _parse_control(p: Parser) -> tuple[object, ...]:
    """`control(%i : i32) = (%lower : i32) to (%upper : i32) step (%step : i32)`, if that is next, and the body."""

    def bounds(keyword: str) -> TypedUses:
        p.expect(keyword)
        return parse_typed_operands(p)

    if not p.accept("control"):
        return p.region(), [], [], [], [], [], []
    counters = p.arguments()
    lower, upper, steps = bounds("="), bounds("to"), bounds("step")
    return p.region(counters), *lower, *upper, *steps


def _print_control(p: Printer, op: Loop, body: Region, *_: object) -> None:
    if body.args:
        p.write(f"control({', '.join(p.typed_names([counter]) for counter in body.args)})")
        p.write(f" = ({p.typed_names(op.lower)}) to ({p.typed_names(op.upper)})")
        p.write(f"  step ({p.typed_names(op.steps)}) ")  # mlir-opt prints two spaces here
    p.region(body, entry_args=False)


_COMBINED = Directive(_parse_combined, lambda p, op, kind: p.write(kind.removesuffix("_loop")))
_CONTROL = Directive(_parse_control, _print_control)


def _devices(key: str) -> Sequence[str] | None:
    field: Sequence[str] | None = prop(DEVICE_TYPES, key, optional=True)
    return field


class Loop(Op, name="acc.loop", traits=ALLOCATION_SCOPE | RECURSIVE_EFFECTS):
    """Says how the iterations are shared: of its own counters, or if it has none, of the loop in it."""

    lower: Sequence[Value] = operands(COUNT)
    upper: Sequence[Value] = operands(COUNT)
    steps: Sequence[Value] = operands(COUNT)
    gangs: Sequence[Value] = operands(COUNT)
    workers: Sequence[Value] = operands(COUNT)
    lanes: Sequence[Value] = operands(COUNT)
    tiles: Sequence[Value] = operands(COUNT)
    cached: Sequence[Value] = operands(VARIABLE)
    privates: Sequence[Value] = operands(VARIABLE)
    firstprivates: Sequence[Value] = operands(VARIABLE)
    reductions: Sequence[Value] = operands()
    outs: Results = results()
    region: Region = region()
    inclusive: Sequence[int] | None = prop(BOOL_ARRAY, "inclusiveUpperbound", optional=True)
    collapse: Sequence[int] | None = prop(I64_LIST, optional=True)
    collapse_devices: Sequence[str] | None = _devices("collapseDeviceType")
    gang_kinds: Sequence[str] | None = prop(
        ArrayOf(GANG_ARGUMENT, "gang arg type array attribute"), "gangOperandsArgType", optional=True
    )
    gang_lengths: Sequence[int] | None = prop(I32_ARRAY, "gangOperandsSegments", optional=True)
    gang_devices: Sequence[str] | None = _devices("gangOperandsDeviceType")
    worker_devices: Sequence[str] | None = _devices("workerNumOperandsDeviceType")
    lane_devices: Sequence[str] | None = _devices("vectorOperandsDeviceType")
    seq: Sequence[str] | None = _devices("seq")
    independent: Sequence[str] | None = _devices("independent")
    auto: Sequence[str] | None = _devices("auto_")
    gang: Sequence[str] | None = _devices("gang")
    worker: Sequence[str] | None = _devices("worker")
    vector: Sequence[str] | None = _devices("vector")
    tile_lengths: Sequence[int] | None = prop(I32_ARRAY, "tileOperandsSegments", optional=True)
    tile_devices: Sequence[str] | None = _devices("tileOperandsDeviceType")
    combined: str | None = prop(COMBINED, optional=True)
    unstructured: bool = prop(FLAG)
    global_effects = WRITE
    syntax = f"""(`combined` `(` {_COMBINED}($combined)^ `)`)?
        oilist(`gang` `` {GANG}($gangs, type($gangs), $gang_devices, $gang_lengths, $gang_kinds, $gang)
        | `worker` `` {OPTIONAL_SINGLES}($workers, type($workers), $worker_devices, $worker)
        | `vector` `` {OPTIONAL_SINGLES}($lanes, type($lanes), $lane_devices, $vector)
        | {listed("private", "privates")} | {listed("firstprivate", "firstprivates")}
        | `tile` `(` {GROUPS}($tiles, type($tiles), $tile_devices, $tile_lengths) `)`
        | {listed("reduction", "reductions")} | {listed("cache", "cached")})
        {_CONTROL}($region, $lower, type($lower), $upper, type($upper), $steps, type($steps))
        (`(` type($outs)^ `)`)? attr-dict-with-keyword"""

    def verify(self) -> None:
        for name, values in ("steps", self.steps), ("lowerbounds", self.lower):
            if len(values) != len(self.upper):
                raise self.plain_error(f"number of upperbounds expected to be the same as number of {name}")
        if self.upper and self.inclusive and len(self.inclusive) != len(self.upper):
            raise self.plain_error("inclusiveUpperbound size is expected to be the same as upperbound size")
        if len(self.collapse or ()) != len(self.collapse_devices or ()):
            raise self.error("collapse attribute count must match collapse device_type count")
        if len(self.gang_kinds or ()) != len(self.gangs):
            raise self.error("gangOperandsArgType attribute count must match gangOperands count")
        verify_devices(self, "gang", self.gangs, self.gang_devices, lengths=self.gang_lengths or ())
        verify_devices(self, "worker", self.workers, self.worker_devices)
        verify_devices(self, "vector", self.lanes, self.lane_devices)
        verify_devices(self, "tile", self.tiles, self.tile_devices, lengths=self.tile_lengths or ())
        self._verify_modes()
        if self.region.is_empty:
            raise self.plain_error("expected non-empty body.")

    def _verify_modes(self) -> None:
        modes = [*(self.auto or ()), *(self.independent or ()), *(self.seq or ())]
        if len(set(modes)) != len(modes):
            raise self.plain_error("only one of auto, independent, seq can be present at the same time")
        if ANY_DEVICE not in modes:
            raise self.plain_error("at least one of auto, independent, seq must be present")
        levels = self.gang, self.worker, self.vector, self.gang_devices, self.worker_devices, self.lane_devices
        if any(device in (level or ()) for device in self.seq or () for level in levels):
            raise self.plain_error("gang, worker or vector cannot appear with seq")
