"""Makes a `gpu.printf` of a list-directed PRINT in device code, and prints a derived type by its components."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects import arith, fir, gpu, llvm
from gpuopt.dialects.fir.queries import element_type, entity_shape, has_dynamic_size
from gpuopt.dialects.fir.types.simple import DESCRIPTORS
from gpuopt.interfaces.views import Index
from gpuopt.ir import ComplexType, Decline, FloatType, Op, StringAttr, Type, Value, f64, i1, i8, i32, i64
from gpuopt.passes.cuf.layout import lowered, member_of
from gpuopt.passes.cuf.to_gpu.assignments import typed_box
from gpuopt.passes.cuf.to_gpu.descriptors import Box, contiguous_box, element_at, pack
from gpuopt.passes.cuf.to_gpu.expansions import Expansions, Match, on_real_device
from gpuopt.passes.cuf.to_gpu.lowering import Lowering
from gpuopt.passes.cuf.to_gpu.names import unconverted
from gpuopt.passes.cuf.to_gpu.scalars import resize_float

expansions = Expansions()
_MOST_ARGUMENTS = 30  # CUDA's printf takes 32


class Statement:
    """Items are gathered into one `printf`, so that the lines of different threads do not mix."""

    def __init__(self, lw: Lowering) -> None:
        self.lw, self.block = lw, lw.block
        self.format, self.arguments = "", list[Value]()

    def add(self, format: str, *arguments: Value) -> None:
        self.format += format
        self.arguments += arguments
        if self.lw.block is not self.block or len(self.arguments) >= _MOST_ARGUMENTS:
            self.flush()

    def flush(self) -> None:
        if self.format:
            self.lw.insert(gpu.Printf(self.format, self.arguments))
        self.format, self.arguments = "", []

    def add_number(self, value: Value, is_logical: bool) -> None:
        lw = self.lw
        if is_logical:
            self.add(" %c", lw(arith.Select(lw.is_nonzero(value), lw.number(ord("T"), i32), lw.number(ord("F"), i32))))
        elif isinstance(value.type, FloatType):
            self.add(" " + _real_format(value), resize_float(value, f64, lw))
        else:
            self.add(" %lld", lw.resize(value, i64))

    def add_complex(self, real: Value, imaginary: Value) -> None:
        parts = [resize_float(part, f64, self.lw) for part in (real, imaginary)]
        self.add(f" ({_real_format(real)},{_real_format(real)})", *parts)

    def add_string(self, address: Value, length: Index) -> None:
        lw = self.lw
        self.add(" ")
        self.flush()
        lw.count(0, length, lambda at: self.add("%c", lw.resize(lw(llvm.Load(lw.offset(address, at), i8)), i32)))


def _real_format(value: Value) -> str:
    return "%.15g" if value.type is f64 else "%.7g"


def _statement(op: Op, lw: Lowering) -> Statement:
    found = lw.printing.get(op.operands[0])
    if not isinstance(found, Statement):
        raise Decline("on the device, only list-directed output is possible")
    return found


def _add_item(op: Op, lw: Lowering) -> Value:
    """What was gathered must be printed before a loop or a branch that prints more."""
    following = op.next
    while following and not following.regions and op.operands[0] not in following.operands:
        following = following.next
    if following is None or following.regions:
        _statement(op, lw).flush()
    return lw.number(1, i1)


@expansions.of("_FortranAioBeginExternalListOutput", on_real_device)
def _begin(op: Op, name: Match, lw: Lowering) -> Value:
    lw.printing[op.result] = Statement(lw)
    return lw.null()


@expansions.of("_FortranAioEndIoStatement", on_real_device)
def _end(op: Op, name: Match, lw: Lowering) -> Value:
    statement = _statement(op, lw)
    statement.add("\n")
    statement.flush()
    return lw.number(0, i32)


@expansions.of(r"_FortranAioOutput(Integer|Real|Logical|Complex)\d*", on_real_device)
def _number(op: Op, name: Match, lw: Lowering) -> Value:
    statement, values = _statement(op, lw), lw.all(op.operands[1:])
    if name[1] == "Complex":
        statement.add_complex(*values)
    else:
        statement.add_number(values[0], name[1] == "Logical")
    return _add_item(op, lw)


def _literal(address: Value, lw: Lowering) -> str | None:
    maker = unconverted(address).op
    maker = maker.memref.op if isinstance(maker, fir.Declare) else maker
    variable = lw.side.find(maker.symbol.root) if isinstance(maker, fir.AddrOf) else None
    literals = variable.find(fir.StringLit) if isinstance(variable, fir.Global) and variable.is_constant else []
    text = literals[0].get_attr("value") if len(literals) == 1 else None
    return text.value if isinstance(text, StringAttr) and "\0" not in text.value else None


@expansions.of("_FortranAioOutputAscii", on_real_device)
def _string(op: Op, name: Match, lw: Lowering) -> Value:
    statement, text = _statement(op, lw), _literal(op.operands[1], lw)
    if text is None:
        statement.add_string(lw[op.operands[1]], lw.index(op.operands[2]))
    else:
        statement.add(" " + text.replace("%", "%%"))
    return _add_item(op, lw)


@expansions.of("_FortranAioOutput(Descriptor|DerivedType)", on_real_device)
def _array(op: Op, name: Match, lw: Lowering) -> Value:
    def add(box: Box, type: Type, positions: Sequence[Index]) -> None:
        address = element_at(lw, box, positions)
        if isinstance(type, fir.RecordType):
            for part, element in _components(address, type, lw):
                add_all(part, element)
        elif isinstance(type, fir.CharacterType):
            statement.add_string(address, box.element_size)
        elif isinstance(type, ComplexType):
            pair = lw(llvm.Load(address, lowered(type)))
            statement.add_complex(lw.member(pair, 0), lw.member(pair, 1))
        else:
            statement.add_number(lw(llvm.Load(address, lowered(type))), isinstance(type, fir.LogicalType))

    def add_all(box: Box, type: Type) -> None:
        if box.dimensions:
            statement.flush()
        lw.for_each(box.extents, lambda positions: add(box, type, positions))

    statement = _statement(op, lw)
    add_all(*typed_box(op.operands[1], lw))
    return _add_item(op, lw)


def _components(address: Value, type: fir.RecordType, lw: Lowering) -> list[tuple[Box, Type]]:
    found = []
    for name, member in type.fields:
        if isinstance(member, DESCRIPTORS) or has_dynamic_size(member):
            raise Decline(f"the component '{name}' cannot be printed")
        element, base = element_type(member), lw.offset(address, member_of(type, name)[1])
        found.append((contiguous_box(lw, base, element, entity_shape(member)), element))
    return found


@expansions.of("_FortranAioOutputDerivedType")
def _derived_type(op: Op, name: Match, lw: Lowering) -> Value:
    def output(box: Box, type: Type) -> None:
        def components(positions: Sequence[Index]) -> None:
            assert isinstance(type, fir.RecordType)
            for part in _components(element_at(lw, box, positions), type, lw):
                output(*part)

        if isinstance(type, fir.RecordType):
            lw.for_each(box.extents, components)
            return
        entity = fir.SequenceType((1,) * len(box.dimensions), type) if box.dimensions else type
        descriptor = lw.spill(pack(lw, box, fir.BoxType(entity)))
        lw.call("_FortranAioOutputDescriptor", [lw[op.operands[0]], descriptor], [i1])

    output(*typed_box(op.operands[1], lw))
    return lw.number(1, i1)
