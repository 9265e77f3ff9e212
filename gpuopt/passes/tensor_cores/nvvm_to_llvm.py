"""Makes inline PTX of the nvvm ops for which LLVM has no intrinsic."""

from __future__ import annotations

import itertools
import re
from collections.abc import Sequence

from gpuopt.dialects import llvm, nvvm
from gpuopt.dialects.nvvm.inline import HasPtxForm
from gpuopt.ir import Decline, FloatType, Op, Rules, Type, Value, element_of
from gpuopt.passes.to_llvm.device.lowering import WordLowering
from gpuopt.passes.to_llvm.types import LLVMTypes
from gpuopt.rewrite.conversion import Target


def convert_nvvm_to_llvm(root: Op) -> None:
    """Make inline PTX of the nvvm ops for which LLVM has no intrinsic, or none that takes a predicate.

        nvvm.barrier.arrive number_of_threads = %n
        // becomes
        llvm.inline_asm has_side_effects asm_dialect = att "bar.arrive 0, $0;", "r" %n : (i32) -> ()

    The other ops of the dialect stay, since they are translated to LLVM IR as they are.
    """
    is_done = Target(otherwise=lambda op: not (isinstance(op, HasPtxForm) and op.needs_ptx) or None)
    WordLowering(_rules, LLVMTypes(), is_done).lower(root)


_rules = Rules()
_SHARED = llvm.PointerType(3)
# The letter of each class of registers, by their bits.
_FLOAT_CLASSES = {16: "h", 32: "f", 64: "d"}
_INTEGER_CLASSES = {1: "b", 16: "h", 32: "r", 64: "l"}
_WAIT = (
    "{{\n\t.reg .pred       P1; \n\tLAB_WAIT: \n\tmbarrier.try_wait.parity{}.b64 P1, [$0], $1, $2; "
    "\n\t@P1 bra.uni DONE; \n\tbra.uni     LAB_WAIT; \n\tDONE: \n\t}}"
)


def _register_class(type: Type) -> str:
    """The letter by which a constraint names it."""
    if isinstance(type, llvm.PointerType):
        return "r" if type is _SHARED else "l"
    letters = _FLOAT_CLASSES if isinstance(element_of(type), FloatType) else _INTEGER_CLASSES
    if (letter := letters.get(llvm.primitive_bits(type))) is None:
        raise Decline(f"no register of PTX holds '{type}'; bitcast it to an integer of 16, 32 or 64 bits")
    return letter


def _input_class(value: Value) -> str:
    return "n" if isinstance(value.op, llvm.Constant) and isinstance(value.const, int) else _register_class(value.type)


def _assembly(
    code: str, outputs: Sequence[Type], inputs: Sequence[Value | tuple[Value, int]], guard: Value | None = None
) -> Op:
    """`$N` is an output, or after those an input. An input with a number is what that output starts as."""
    values = [each if isinstance(each, Value) else each[0] for each in inputs]
    constraints = [f"={_register_class(type)}" for type in outputs]
    constraints += [_input_class(each) if isinstance(each, Value) else str(each[1]) for each in inputs]
    if guard is not None:
        code, values = f"@${len(constraints)} {code}", [*values, guard]
        constraints.append("b")
    type = llvm.StructType(tuple(outputs)) if len(outputs) > 1 else next(iter(outputs), None)
    return llvm.InlineAsm(code, ",".join(constraints), values, type, has_side_effects=True, asm_dialect="att")


def _numbered(values: Sequence[object], first: int, separator: str = ", ") -> str:
    return separator.join([f"${number}" for number in range(first, first + len(values))])


def _space(op: Op) -> str:
    return ".shared" if op.operands[0].type is _SHARED else ""


def _load_box(op: nvvm.CpAsyncBulkTensorLoad) -> str:
    rank = len(op.coordinates)
    name = f"cp.async.bulk.tensor.{rank}d.shared::cluster.global.mbarrier::complete_tx::bytes"
    arguments = f"[$0], [$1, {{{_numbered(op.coordinates, 2, ',')}}} ], [${rank + 2}]"
    if op.im2col_offsets:
        name = f"{name}.im2col"
        arguments = f"{arguments},{{{_numbered(op.im2col_offsets, rank + 3, ',')}}}"
    numbers = itertools.count(rank + 3 + len(op.im2col_offsets))
    for modifier, value in ("multicast::cluster", op.multicast_mask), ("L2::cache_hint", op.l2_cache_hint):
        if value:
            name, arguments = f"{name}.{modifier}", f"{arguments}, ${next(numbers)}"
    if op.group:
        name = f"{name}.cta_group::{op.group[-1]}"
    return f"{name} {arguments};"


def _store_box(op: nvvm.CpAsyncBulkTensorStore) -> str:
    box = _numbered(op.coordinates, 2)
    return f"cp.async.bulk.tensor.{len(op.coordinates)}d.global.shared::cta.bulk_group [$0, {{{box}}} ], [$1];"


def _code(op: HasPtxForm) -> str:
    match op:
        case nvvm.BarrierArrive():
            return "bar.arrive $0, $1;" if op.barrier_id else "bar.arrive 0, $0;"
        case nvvm.MBarrierInit():
            return f"mbarrier.init{_space(op)}.b64 [$0], $1;"
        case nvvm.MBarrierArriveExpectTx():
            return f"mbarrier.arrive.expect_tx{_space(op)}.b64 _, [$0], $1;"
        case nvvm.MBarrierTryWaitParity():
            return _WAIT.format(_space(op))
        case nvvm.Prefetch():
            return "prefetch.tensormap [$0];"
        case nvvm.CpAsyncBulkTensorLoad():
            return _load_box(op)
        case nvvm.CpAsyncBulkTensorStore():
            return _store_box(op)
    raise Decline


@_rules.on(HasPtxForm)
def statement(op: HasPtxForm, new: HasPtxForm, rw: WordLowering) -> Op:
    """For the ops that have no results, and take their operands in order."""
    return _assembly(_code(op), (), new.operands[:-1] if op.guard else new.operands, new.guard)


@_rules.on(nvvm.WgmmaMmaAsync)
def warpgroup_product(op: nvvm.WgmmaMmaAsync, new: nvvm.WgmmaMmaAsync, rw: WordLowering) -> Op:
    assert isinstance(op.out.type, llvm.StructType)
    registers, settings = op.out.type.members, []
    if op.type_d != "s32":
        settings.append([-1 if scale == "neg" else 1 for scale in (op.scale_a, op.scale_b)])
    if op.type_a in ("f16", "bf16"):
        settings.append([int(op.layout_a == "col"), int(op.layout_b == "row")])  # whether each is transposed
    constants = [rw.i32(number) for number in (int(op.scale_d == "one"), *itertools.chain(*settings))]
    first = 2 * len(registers)  # the number of the first input that is no register of the sums
    name = "wgmma.mma_async.sync.aligned.m{}n{}k{}".format(*op.shape.sizes) + f".{op.type_d}.{op.type_a}.{op.type_b}"
    if op.type_a == "b1":
        name += ".and.popc"
    elif op.satfinite == "satfinite":
        name += ".satfinite"
    rest = "".join([", " + _numbered(pair, first + 3 + 2 * number, ",  ") for number, pair in enumerate(settings)])
    product = f"{name} {{{_numbered(registers, 0)}}}, ${first}, ${first + 1}, p{rest};"
    sums = [(rw(llvm.ExtractValue(new.sums, (number,))), number) for number in range(len(registers))]
    code = f"{{\n.reg .pred p;\nsetp.ne.b32 p, ${first + 2}, 0;\n{product}\n}}\n"
    return _assembly(code, registers, [*sums, new.descriptor_a, new.descriptor_b, *constants])


def _with_numbers(op: nvvm.InlinePtx) -> str:
    """The code with `$N` for `%N`, and for `{$rwN}`, `{$wN}` and `{$rN}`, which count each kind of operand apart."""
    counts = {"rw": len(op.read_write), "w": len(op.outs), "r": len(op.read_only)}
    firsts = dict(zip(counts, itertools.accumulate(counts.values(), initial=0), strict=False))

    def spell(found: re.Match[str]) -> str:
        if found[1] is None:
            return "%" if found[0] == "%%" else "$"
        if int(found[2]) >= counts[found[1]]:
            raise Decline(f"it has no operand for '{found[0]}'")
        return f"${firsts[found[1]] + int(found[2])}"

    return re.sub(r"\{\$(rw|w|r)(\d{1,9})\}|%%|%(?=\d)", spell, op.code)


def _comes_after(user: Op, op: Op) -> bool:
    beside = user.ancestor_in(op.parent)
    return beside is not None and op.is_before(beside)


@_rules.on(nvvm.InlinePtx)
def written_by_hand(op: nvvm.InlinePtx, new: nvvm.InlinePtx, rw: WordLowering) -> Sequence[Value]:
    """What follows it in its block sees the operands that it updates as they are afterwards."""
    outputs = [*[value.type for value in new.read_write], *map(rw.types, op.result_types)]
    inputs: list[Value | tuple[Value, int]] = [*new.read_only, *zip(new.read_write, itertools.count())]
    values: Sequence[Value] = rw.insert(_assembly(_with_numbers(op), outputs, inputs, new.predicate)).results
    if len(outputs) > 1:
        values = rw.members(values[0], len(outputs))
    for old, updated in zip(op.read_write, values, strict=False):
        if updated.type is old.type:
            rw.replace_uses(old, updated, lambda user: _comes_after(user, op))
    return values[len(op.read_write) :]
