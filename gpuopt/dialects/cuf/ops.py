"""The cuf dialect's ops."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects.cuf.attributes import TRANSFER
from gpuopt.dialects.fir.attributes import CUDA_DATA, REDUCTIONS
from gpuopt.dialects.fir.constraints import (
    ADDRESS,
    ADDRESS_OR_ANY_BOX,
    INTEGER,
    LEGAL_ADDRESS_OR_DESCRIPTOR,
    REFERENCE,
    SHAPE_OR_SHIFT,
)
from gpuopt.dialects.fir.queries import is_trivial, pointee
from gpuopt.dialects.fir.types.simple import ADDRESSES, DESCRIPTORS, BoxType, ReferenceType
from gpuopt.dialects.gpu.types import AsyncTokenType
from gpuopt.ir import (
    ALLOCATE,
    PURE,
    DictAttr,
    Directive,
    Op,
    Parser,
    Printer,
    Region,
    Result,
    SymbolRef,
    Type,
    Use,
    Value,
    i32,
    i64,
    index,
    operand,
    operands,
    optional_operand,
    prop,
    region,
    result,
)
from gpuopt.ir.constraints import Constraint
from gpuopt.ir.properties import DICTIONARIES, FLAG, I64, STRING, SYMBOL_REF, TYPE
from gpuopt.ir.symbols import lookup

_LLVM_POINTER = Constraint("LLVM pointer type", lambda type: type.text.startswith("!llvm.ptr"))


def _verify_stream(op: Op, stream: Value | None) -> None:
    if stream and isinstance(stream.type, ReferenceType) and stream.type.element is not i64:
        raise op.error("stream is expected to be an i64 reference")


def _verify_data(op: Op, kind: str) -> None:
    if kind not in ("device", "managed", "pinned", "unified", "shared"):
        raise op.error("expect device, managed, pinned or unified cuda attribute")


def _is_boxed(value: Value) -> bool:
    return isinstance(pointee(value.type), DESCRIPTORS)


class _Allocation(Op):
    in_type: Type = prop(TYPE)
    typeparams: Sequence[Value] = operands(INTEGER)
    shape: Sequence[Value] = operands(INTEGER)
    uniq_name: str | None = prop(STRING, optional=True)
    bindc_name: str | None = prop(STRING, optional=True)


_ALLOCATED = "$in_type (`(` $typeparams^ `:` type($typeparams) `)`)? (`,` $shape^ `:` type($shape))?"


class Alloc(_Allocation, name="cuf.alloc"):
    """Memory for a variable that lives on the device or is shared with it."""

    data_attr: str = prop(CUDA_DATA)
    out: Result = result(REFERENCE, effects=ALLOCATE)
    syntax = f"{_ALLOCATED} attr-dict `->` type($out)"

    def verify(self) -> None:
        _verify_data(self, self.data_attr)


class SharedMemory(_Allocation, name="cuf.shared_memory", traits=PURE):
    """The address of a variable in the block's shared memory."""

    offset: Value | None = optional_operand(INTEGER)
    out: Result = result(REFERENCE)
    alignment: int | None = prop(I64, optional=True)
    is_static: bool = prop(FLAG, "isStatic")
    syntax = f"(`[` $offset^ `:` type($offset) `]`)? {_ALLOCATED} (`align` $alignment^)? attr-dict `->` type($out)"


class Free(Op, name="cuf.free"):
    """Gives back what `cuf.alloc` gave."""

    devptr: Value = operand(ADDRESS)
    data_attr: str = prop(CUDA_DATA)
    syntax = "$devptr `:` type($devptr) attr-dict"

    def verify(self) -> None:
        _verify_data(self, self.data_attr)


class _Statement(Op):
    """What the ALLOCATE and DEALLOCATE statements share."""

    box: Value = operand(REFERENCE)
    errmsg: Value | None = optional_operand(LEGAL_ADDRESS_OR_DESCRIPTOR)
    stat: Result = result(INTEGER)
    has_stat: bool = prop(FLAG, "hasStat")
    has_double_descriptor: bool = prop(FLAG, "hasDoubleDescriptor")
    pointer: bool = prop(FLAG)

    def verify(self) -> None:
        if not _is_boxed(self.box):
            article = "a " if isinstance(self, Allocate) else ""
            raise self.error(f"expect box to be a reference to {article}class or box type value")
        if self.errmsg and not isinstance(pointee(self.errmsg.type), BoxType):
            raise self.error("expect errmsg to be a reference to/or a box type value")
        if self.errmsg and not self.has_stat:
            raise self.error("expect stat attribute when errmsg is provided")


def _statement_syntax(*specifiers: str) -> str:
    given = " ".join([f"(`{name}` `(` ${name}^ `:` type(${name}) `)`)?" for name in specifiers])
    return f"$box `:` type($box) {given} attr-dict `->` type($stat)"


class Allocate(_Statement, name="cuf.allocate"):
    """The ALLOCATE statement, for a variable with a CUDA attribute."""

    stream: Value | None = optional_operand(REFERENCE)
    pinned: Value | None = optional_operand(LEGAL_ADDRESS_OR_DESCRIPTOR)
    source: Value | None = optional_operand(LEGAL_ADDRESS_OR_DESCRIPTOR)
    data_attr: str | None = prop(CUDA_DATA, optional=True)
    device_source: bool = prop(FLAG)
    syntax = _statement_syntax("source", "errmsg", "stream", "pinned")

    def verify(self) -> None:
        if self.pinned and self.stream:
            raise self.error("pinned and stream cannot appears at the same time")
        if self.source and _is_boxed(self.box) and not _is_boxed(self.source):
            raise self.error("expect source to be a reference to/or a class or box type value")
        super().verify()
        _verify_stream(self, self.stream)


class Deallocate(_Statement, name="cuf.deallocate"):
    """The DEALLOCATE statement, for a variable with a CUDA attribute."""

    data_attr: str = prop(CUDA_DATA)
    syntax = _statement_syntax("errmsg")


class DataTransfer(Op, name="cuf.data_transfer"):
    """An assignment that copies between the host and the device, or within the device."""

    src: Value = operand()
    dst: Value = operand(LEGAL_ADDRESS_OR_DESCRIPTOR)
    shape: Value | None = optional_operand(SHAPE_OR_SHIFT)
    transfer_kind: str = prop(TRANSFER)
    syntax = "$src `to` $dst (`,` $shape^ `:` type($shape))? attr-dict `:` type($src) `,` type($dst)"

    def verify(self) -> None:
        source, target = self.src.type, self.dst.type
        if self.shape and not (isinstance(source, ADDRESSES) or isinstance(target, ADDRESSES)):
            raise self.error("shape can only be specified on data transfer with references")
        if not (ADDRESS_OR_ANY_BOX.holds(source) or is_trivial(source)):
            raise self.error(
                f"expect src and dst to be references or descriptors or src to be a constant: '{source}' - '{target}'"
            )


class SyncDescriptor(Op, name="cuf.sync_descriptor"):
    """Copies the descriptor of a module's variable to the device."""

    global_name: SymbolRef = prop(SYMBOL_REF, "globalName")
    syntax = "$global_name attr-dict"


class DeviceAddress(Op, name="cuf.device_address"):
    """The address that a module's variable has on the device."""

    host_symbol: SymbolRef = prop(SYMBOL_REF, "hostSymbol")
    out: Result = result(REFERENCE)
    syntax = "$host_symbol attr-dict `->` type($out)"


class RegisterModule(Op, name="cuf.register_module"):
    """Hands the device code of a `gpu.module` to the runtime."""

    module: SymbolRef = prop(SYMBOL_REF, "name")
    handle: Result = result(_LLVM_POINTER)
    syntax = "$module attr-dict `->` type($handle)"


class RegisterKernel(Op, name="cuf.register_kernel"):
    """Makes a kernel of a registered module known to the runtime."""

    kernel: SymbolRef = prop(SYMBOL_REF, "name")
    handle: Value = operand(_LLVM_POINTER)
    syntax = "$kernel `(` $handle `:` type($handle) `)` attr-dict"

    def verify_context(self) -> None:
        if self.kernel.root == self.kernel.leaf:
            raise self.error("expect a module and a kernel name")
        module, kernel = lookup(self, self.kernel.root), lookup(self, self.kernel)
        if module and module.name == "gpu.binary":
            return
        if not module or module.name != "gpu.module":
            raise self.error("gpu module not found")
        if not kernel or kernel.name not in ("gpu.func", "llvm.func"):
            raise self.error("device function not found")
        if not kernel.get_attr("gpu.kernel"):
            kind = "kernel gpu.func" if kernel.name == "gpu.func" else "gpu.kernel llvm.func"
            raise self.error(f"only {kind} can be registered")


class StreamCast(Op, name="cuf.stream_cast", traits=PURE):
    """A stream, as the token that a `gpu.launch_func` waits for."""

    stream: Value = operand((REFERENCE | _LLVM_POINTER).called("Reference to an entity type or LLVM pointer type"))
    token: Result = result(AsyncTokenType())
    syntax = "$stream attr-dict `:` type($stream)"

    def verify(self) -> None:
        _verify_stream(self, self.stream)


class KernelLaunch(Op, name="cuf.kernel_launch"):
    """`call kernel<<<grid, block, bytes, stream>>>(args)`"""

    callee: SymbolRef = prop(SYMBOL_REF)
    grid_x: Value = operand(i32)
    grid_y: Value = operand(i32)
    grid_z: Value = operand(i32)
    block_x: Value = operand(i32)
    block_y: Value = operand(i32)
    block_z: Value = operand(i32)
    bytes: Value | None = optional_operand(i32)
    stream: Value | None = optional_operand(REFERENCE)
    args: Sequence[Value] = operands()
    arg_attrs: Sequence[DictAttr] | None = prop(DICTIONARIES, optional=True)
    res_attrs: Sequence[DictAttr] | None = prop(DICTIONARIES, optional=True)
    syntax = """$callee `<` `<` `<` $grid_x `,` $grid_y `,` $grid_z `,` $block_x `,` $block_y `,` $block_z
        (`,` $bytes^ (`,` $stream^ `:` type($stream))?)? `>` `>` `>` `` `(` $args `)` (`:` `(` type($args)^ `)`)?
        attr-dict"""

    def verify(self) -> None:
        _verify_stream(self, self.stream)


def _parse_extents(p: Parser) -> list[Use]:
    if p.accept("*"):
        return []
    return p.operands("()") if p.token == "(" else [p.operand()]


def _print_extents(p: Printer, op: Op, extents: Sequence[Value]) -> None:
    p.write(f"({p.names(extents)})" if len(extents) > 1 else p.names(extents) or "*")


def _parse_loops(p: Parser) -> tuple[list[Use], list[Use], list[Use], Region]:
    def bounds(before: str) -> list[Use]:
        p.expect(before)
        p.expect("(")
        uses = p.operands()
        p.expect(":")
        start = p.pos
        if p.types() != [index] * len(uses):
            raise p.error("expected one 'index' for each bound", start)
        p.expect(")")
        return uses

    counters = p.delimited("(", lambda: p.argument(typed=True), ")")
    return bounds("="), bounds("to"), bounds("step"), p.region(counters)


def _print_loops(p: Printer, op: Kernel, *fields: object) -> None:
    lower, upper, step = map(p.typed_names, (op.lowerbound, op.upperbound, op.step))
    counters = ", ".join([p.typed_names([arg]) for arg in op.body.args])
    # fir-opt prints two spaces before `step`.
    p.write(f"({counters}) = ({lower}) to ({upper})  step ({step}) ")
    p.region(op.body, entry_args=False)


_EXTENTS, _LOOPS = Directive(_parse_extents, _print_extents), Directive(_parse_loops, _print_loops)


class Kernel(Op, name="cuf.kernel"):
    """The loops under a `!$cuf kernel do`. Without a grid or a block (`*`), the compiler picks one."""

    grid: Sequence[Value] = operands(i32)
    block: Sequence[Value] = operands(i32)
    stream: Value | None = optional_operand(REFERENCE)
    lowerbound: Sequence[Value] = operands(index)
    upperbound: Sequence[Value] = operands(index)
    step: Sequence[Value] = operands(index)
    reduce_operands: Sequence[Value] = operands()
    body: Region = region(1)
    n: int | None = prop(I64, optional=True)
    reduce_attrs: Sequence[str] | None = prop(REDUCTIONS, "reduceAttrs", optional=True)
    syntax = f"""`<` `<` `<` {_EXTENTS}($grid) `,` {_EXTENTS}($block) (`,` `stream` `=` $stream^ `:` type($stream))?
        `>` `>` `>` (`reduce` `(` $reduce_operands^ `:` type($reduce_operands) `:` $reduce_attrs `)`)?
        {_LOOPS}($lowerbound, $upperbound, $step, $body) attr-dict"""

    def verify(self) -> None:
        if not len(self.lowerbound) == len(self.upperbound) == len(self.step) > 0:
            raise self.error("expect same number of values in lowerbound, upperbound and step")
        if len(self.reduce_operands) != len(self.reduce_attrs or ()):
            raise self.error("expect same number of values in reduce operands and reduce attributes")
        _verify_stream(self, self.stream)
