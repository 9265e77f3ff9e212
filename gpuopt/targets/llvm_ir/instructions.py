"""The rules for the ops of the llvm dialect that are instructions or constants."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects import llvm
from gpuopt.ir import Decline, DictAttr, Op, Rules, StringAttr, Type, Value, VectorType, i32, quote
from gpuopt.semantics.integers import is_power_of_two
from gpuopt.targets.llvm_ir import folding
from gpuopt.targets.llvm_ir.attributes import function_text
from gpuopt.targets.llvm_ir.body import BodyWriter
from gpuopt.targets.llvm_ir.operands import (
    Address,
    Aggregate,
    Constant,
    Number,
    Operand,
    Uniform,
    constant_of,
    integer,
    poison,
    zero,
)
from gpuopt.targets.llvm_ir.spelling import (
    address_space,
    convention_text,
    fastmath_text,
    global_name,
    keywords,
    listed,
    type_text,
    words,
)

rules = Rules()
rules.add(llvm.Constant, lambda op, w: constant_of(op.value, op.out.type))
rules.add(llvm.Undef, lambda op, w: Uniform(op.out.type, "undef"))
rules.add(llvm.Poison, lambda op, w: poison(op.out.type))
rules.add(llvm.Zero, lambda op, w: zero(op.out.type))
rules.add(llvm.NoneToken, lambda op, w: Constant(op.out.type, "none"))
rules.add(llvm.Freeze, lambda op, w: w.emit(op.out.type, "freeze", w[op.val]))
rules.add(llvm.VaArg, lambda op, w: w.emit(op.out.type, f"va_arg {w[op.arg]}, {type_text(op.out.type)}"))
rules.add(llvm.Fence, lambda op, w: w.emit(llvm.void, "fence", _scope(op), op.ordering))
rules.add(llvm.Return, lambda op, w: w.emit(llvm.void, "ret", w[op.arg] if op.arg else "void"))
rules.add(llvm.Unreachable, lambda op, w: w.emit(llvm.void, "unreachable"))
rules.add(llvm.Br, lambda op, w: w.emit(llvm.void, "br", *w.targets(op)))

_FLAGS = {"isExact": "exact", "isDisjoint": "disjoint", "nonNeg": "nneg"}


def _opcode(op: Op) -> str:
    return op.name.removeprefix("llvm.")


def flags_of(op: Op) -> str:
    """The words that follow an opcode."""
    if fast := getattr(op, "fastmath_flags", None):
        typed = op.operands if isinstance(op, llvm.FCmp) else op.results
        return fastmath_text(fast, typed[0].type) if typed else ""
    overflow = sorted(getattr(op, "overflow_flags", ()), reverse=True)
    return words(*overflow, *[_FLAGS[key] for key, _ in op.attrs.items if key in _FLAGS and key not in op.discardable])


@rules.on(llvm.AddressOf)
def address_of(op: llvm.AddressOf, w: BodyWriter) -> Operand:
    symbol = w.module.symbols.get(op.global_name)
    if isinstance(symbol, llvm.Global) and symbol.linkage != "extern_weak":
        return Address(op.out.type, op.global_name, folding.fixed_size(symbol.global_type) or 0)
    return Address(op.out.type, op.global_name)


@rules.on(llvm.IntBinary, llvm.FloatBinary)
def binary(op: llvm.IntBinary | llvm.FloatBinary, w: BodyWriter) -> Operand:
    return w.binary(_opcode(op), w[op.lhs], w[op.rhs], flags_of(op))


@rules.on(llvm.FNeg)
def negation(op: llvm.FNeg, w: BodyWriter) -> Operand:
    return folding.negation(w[op.arg]) or w.emit(op.out.type, "fneg", flags_of(op), w[op.arg])


@rules.on(llvm.Comparison)
def comparison(op: llvm.Comparison, w: BodyWriter) -> Operand:
    predicate, a, b = op.predicate.lstrip("_"), w[op.lhs], w[op.rhs]
    folded = folding.comparison(predicate, a, b)
    return folded or w.emit(op.out.type, _opcode(op), flags_of(op), predicate, f"{a}, {b.text}")


@rules.on(llvm.Select)
def select(op: llvm.Select, w: BodyWriter) -> Operand:
    operands = w.all(op.operands)
    return folding.selection(*operands) or w.emit(op.out.type, "select", flags_of(op), listed(operands))


@rules.on(llvm.Cast)
def cast(op: llvm.Cast, w: BodyWriter) -> Operand:
    return w.cast(_opcode(op), w[op.arg], op.out.type, flags_of(op))


@rules.on(llvm.ExtractValue)
def extract_value(op: llvm.ExtractValue, w: BodyWriter) -> Operand:
    whole = w[op.container]
    if not op.position:
        return whole
    return folding.extraction(whole, op.position) or w.emit(op.out.type, "extractvalue", listed([whole, *op.position]))


@rules.on(llvm.InsertValue)
def insert_value(op: llvm.InsertValue, w: BodyWriter) -> Operand:
    whole, part = w[op.container], w[op.value]
    if not op.position:
        return part
    folded = folding.insertion(whole, part, op.position)
    return folded or w.emit(whole.type, "insertvalue", listed([whole, part, *op.position]))


@rules.on(llvm.ExtractElement)
def extract_element(op: llvm.ExtractElement, w: BodyWriter) -> Operand:
    vector, at = operands = w.all(op.operands)
    folded = folding.extraction(vector, [at.bits]) if isinstance(at, Number) else None
    return folded or w.emit(op.out.type, "extractelement", listed(operands))


@rules.on(llvm.InsertElement)
def insert_element(op: llvm.InsertElement, w: BodyWriter) -> Operand:
    vector, lane, at = operands = w.all(op.operands)
    folded = folding.insertion(vector, lane, [at.bits]) if isinstance(at, Number) else None
    return folded or w.emit(op.out.type, "insertelement", listed(operands))


@rules.on(llvm.ShuffleVector)
def shuffle_vector(op: llvm.ShuffleVector, w: BodyWriter) -> Operand:
    a, b, type = w[op.v1], w[op.v2], op.out.type
    assert isinstance(type, VectorType) and isinstance(a.type, VectorType)
    if max(op.mask) >= 2 * a.type.size:
        raise Decline(f"its mask picks element {max(op.mask)} of {2 * a.type.size}")
    lanes: list[Constant] = [integer(at) if at >= 0 else poison(i32) for at in op.mask]
    mask = Aggregate(type.replace(element=i32), lanes) if any(op.mask) else zero(type.replace(element=i32))
    return folding.shuffle(a, b, op.mask, type) or w.emit(type, "shufflevector", listed([a, b, mask]))


@rules.on(llvm.GEP)
def element_address(op: llvm.GEP, w: BodyWriter) -> Operand:
    base = w[op.base]
    indices = [w[each] if isinstance(each, Value) else integer(each) for each in op.indices]
    given = op.no_wrap_flags
    inbounds = "inbounds_flag" in given  # which implies `nusw`
    flags = keywords(inbounds=inbounds, nusw="nusw" in given and not inbounds, nuw="nuw" in given)
    folded = folding.element_address(base, op.elem_type, indices, flags, w.module.offset_type(base.type))
    return folded or w.emit(op.out.type, "getelementptr", flags, listed([type_text(op.elem_type), base, *indices]))


@rules.on(llvm.Alloca)
def alloca(op: llvm.Alloca, w: BodyWriter) -> Operand:
    assert isinstance(op.out.type, llvm.PointerType)
    parts = [type_text(op.elem_type), w[op.array_size], _alignment(op), address_space(op.out.type.address_space)]
    return w.emit(op.out.type, "alloca", keywords(inalloca=op.inalloca), listed(filter(None, parts)))


def _scope(op: Op) -> str:
    scope = op.get_attr("syncscope")
    return f"syncscope({quote(scope.value)})" if isinstance(scope, StringAttr) and scope.value else ""


def _alignment(op: Op) -> str:
    """Where the op gives none, LLVM takes that of the data layout under which it reads the text."""
    alignment = getattr(op, "alignment", None)
    if alignment and not is_power_of_two(alignment):
        raise Decline(f"its alignment, {alignment}, is not a power of 2")
    return f"align {alignment}" if alignment else ""


def _access(op: llvm.Load | llvm.Store, first: object, w: BodyWriter) -> str:
    is_atomic = op.ordering != "not_atomic"
    head = words(keywords(atomic=is_atomic, volatile=op.volatile), f"{first}, {w[op.addr]}", _scope(op))
    return listed(filter(None, [words(head, op.ordering if is_atomic else ""), _alignment(op)]))


@rules.on(llvm.Load)
def load(op: llvm.Load, w: BodyWriter) -> Operand:
    return w.emit(op.out.type, "load", _access(op, type_text(op.out.type), w))


@rules.on(llvm.Store)
def store(op: llvm.Store, w: BodyWriter) -> Operand:
    return w.emit(llvm.void, "store", _access(op, w[op.value], w))


def _atomic(op: llvm.AtomicRMW | llvm.AtomicCmpXchg, orderings: Sequence[str], w: BodyWriter) -> str:
    return listed(filter(None, [words(listed(w.all(op.operands)), _scope(op), *orderings), _alignment(op)]))


@rules.on(llvm.AtomicRMW)
def atomic_update(op: llvm.AtomicRMW, w: BodyWriter) -> Operand:
    rest = _atomic(op, [op.ordering], w)
    return w.emit(op.out.type, "atomicrmw", keywords(volatile=op.volatile), op.bin_op.lstrip("_"), rest)


@rules.on(llvm.AtomicCmpXchg)
def compare_and_exchange(op: llvm.AtomicCmpXchg, w: BodyWriter) -> Operand:
    rest = _atomic(op, [op.success_ordering, op.failure_ordering], w)
    return w.emit(op.out.type, "cmpxchg", keywords(weak=op.weak, volatile=op.volatile), rest)


def weights_of(weights: Sequence[int] | None, w: BodyWriter) -> str:
    return ", !prof " + w.module.metadata('!"branch_weights"', *map(integer, weights)) if weights else ""


@rules.on(llvm.CondBr)
def conditional_branch(op: llvm.CondBr, w: BodyWriter) -> Operand:
    return w.emit(llvm.void, "br", listed([w[op.condition], *w.targets(op)]) + weights_of(op.branch_weights, w))


@rules.on(llvm.Switch)
def switch(op: llvm.Switch, w: BodyWriter) -> Operand:
    default, *labels = w.targets(op)
    cases = [f"    {integer(case, op.value.type)}, {label}\n" for case, label in zip(op.cases, labels, strict=True)]
    table = f"[\n{''.join(cases)}  ]"
    return w.emit(llvm.void, f"switch {w[op.value]}, {default} {table}{weights_of(op.branch_weights, w)}")


def bundles_of(op: llvm.Bundled, w: BodyWriter) -> str:
    texts = [f"{quote(tag)}({listed(w.all(values))})" for tag, values in op.bundles]
    return f"[ {listed(texts)} ]" if texts else ""


def _signature(op: llvm.Caller | llvm.InlineAsm) -> llvm.FuncType:
    return llvm.FuncType(op.out.type if op.out else llvm.void, tuple([arg.type for arg in op.args]))


def _tail(op: llvm.Call | llvm.InlineAsm) -> str:
    return "" if op.tail_call_kind == "none" else op.tail_call_kind


def call_of(op: llvm.Caller, start: str, suffix: str, w: BodyWriter) -> Operand:
    if op.callee is not None:
        w.module.first_calls.setdefault(op.callee, op)
    callee = w[op.operands[0]].text if op.callee is None else global_name(op.callee)
    return w.call_as(start, callee, op.var_callee_type or _signature(op), w.all(op.args), suffix)


@rules.on(llvm.Call)
def call(op: llvm.Call, w: BodyWriter) -> Operand:
    start = words(_tail(op), "call", flags_of(op), convention_text(op.cconv))
    return call_of(op, start, words(function_text(op), bundles_of(op, w)), w)


@rules.on(llvm.InlineAsm)
def inline_assembly(op: llvm.InlineAsm, w: BodyWriter) -> Operand:
    args = w.all(op.args)
    for at, attrs in enumerate(op.operand_attrs or ()):
        match attrs.items if isinstance(attrs, DictAttr) else ():
            case ():
                pass
            case (("elementtype", Type() as element),) if at < len(args):
                args[at] = Operand(args[at].type, f"elementtype({type_text(element)}) {args[at].text}")
            case _:
                raise Decline("gpuopt translates nothing in 'operand_attrs' but the 'elementtype' of an operand")
    is_intel = op.asm_dialect == "intel"
    options = keywords(sideeffect=op.has_side_effects, alignstack=op.is_align_stack, inteldialect=is_intel)
    code = words("asm", options, quote(op.asm_string))
    return w.call_as(words(_tail(op), "call"), f"{code}, {quote(op.constraints)}", _signature(op), args, "")
