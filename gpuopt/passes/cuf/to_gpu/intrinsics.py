"""Expands the calls that Flang makes for numeric intrinsics, and those that CUDA Fortran's device code has."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects import arith, complex, llvm, math, nvvm
from gpuopt.dialects.fir.queries import element_type, entity_of, pointee
from gpuopt.interfaces.views import Index
from gpuopt.ir import Decline, FloatType, IntegerType, Op, Type, Value, f32, f64, i32, i64
from gpuopt.passes.cuf.layout import lowered
from gpuopt.passes.cuf.to_gpu.descriptors import element_at
from gpuopt.passes.cuf.to_gpu.expansions import Expansions, Match, on_device, on_real_device
from gpuopt.passes.cuf.to_gpu.lowering import Lowering
from gpuopt.passes.cuf.to_gpu.names import unconverted, variable_name
from gpuopt.passes.cuf.to_gpu.scalars import integer_power, on_pairs

expansions = Expansions()
_WARP_SIZE = 32
_SHUFFLES = {None: "idx", "up": "up", "down": "down", "xor": "bfly"}
_OF_C = "a?(?:sin|cos|tan)h?|atan2|exp|log|log10|pow|sqrt|hypot|[tl]gamma|erfc?|[jy][01n]|fmod"
_ROUNDINGS = {"trunc": math.Trunc, "round": math.Round, "floor": math.Floor, "ceil": math.Ceil}
_ROUNDINGS |= {"nearbyint": math.RoundEven, "rint": math.RoundEven}
_PRECISIONS: dict[Type, tuple[int, float]] = {f32: (24, 2.0**-126), f64: (53, 2.0**-1022)}  # DIGITS and TINY


@expansions.of("on_device")
def _on_device(op: Op, name: Match, lw: Lowering) -> Value:
    return lw.number(lw.side.is_device, lowered(op.result.type))


@expansions.of(r"llvm\.stacksave.*")
def _stack_save(op: Op, name: Match, lw: Lowering) -> Value:
    return lw(llvm.StackSave(llvm.ptr)) if lw.has_automatic_arrays else lw.null()


@expansions.of(r"llvm\.stackrestore.*")
def _stack_restore(op: Op, name: Match, lw: Lowering) -> None:
    if lw.has_automatic_arrays:
        lw.insert(llvm.StackRestore(lw[op.operands[0]]))


@expansions.of("_FortranA(StopStatement(Text)?|ReportFatalUserError)", on_real_device)
def _stop(op: Op, name: Match, lw: Lowering) -> None:
    lw.insert(llvm.Trap())


@expansions.of("_FortranA(MapException|feraiseexcept)")
def _exception_flags(op: Op, name: Match, lw: Lowering) -> Sequence[Value]:
    """Neither a GPU nor the simulator has flags to raise."""
    return [lw.number(0, type) for type in op.result_types]


# Real and complex numbers.


@expansions.of(rf"llvm\.(l*)({'|'.join(_ROUNDINGS)})\..*")
def _round(op: Op, name: Match, lw: Lowering) -> Value:
    rounded = lw(_ROUNDINGS[name[2]](lw[op.operands[0]]))
    return lw(arith.FPToSI(rounded, op.result.type)) if name[1] else rounded


def _call_c(name: str, arguments: Sequence[Value], result: Type, lw: Lowering) -> Value:
    """A function of C's, for the type of its last float."""
    type = next(each.type for each in reversed(arguments) if isinstance(each.type, FloatType))
    if type not in _PRECISIONS:
        raise Decline(f"there is no '{name}' for '{type}'")
    prefix = "__nv_" if lw.side.is_device else ""
    suffix = "f" if type is f32 else ""
    return lw.call(prefix + name + suffix, arguments, [result]).result


@expansions.of(f"({_OF_C})f?", on_device)
def _of_c(op: Op, name: Match, lw: Lowering) -> Value:
    return _call_c(name[1], lw.all(op.operands), op.result.type, lw)


@expansions.of("c(abs|exp|sqrt|log|sin|cos|tan|tanh|pow)f?")
def _of_complex(op: Op, name: Match, lw: Lowering) -> Value:
    return on_pairs(getattr(complex, name[1].capitalize()), lw.all(op.operands), lw)


@expansions.of("__div[hsd]c3")
def _complex_division(op: Op, name: Match, lw: Lowering) -> Value:
    parts = lw.all(op.operands)
    return on_pairs(complex.Div, [lw.pair(*parts[:2]), lw.pair(*parts[2:])], lw)


@expansions.of(r"_FortranA([cz]pow[ik]|FPow\d+[ik])")
def _power(op: Op, name: Match, lw: Lowering) -> Value:
    return integer_power(lw[op.operands[0]], lw[op.operands[1]], lw)


@expansions.of(r"_FortranAMod(ulo)?Real\d+")
def _remainder(op: Op, name: Match, lw: Lowering) -> Value:
    dividend, divisor = lw.all(op.operands[:2])
    rest, zero = lw(arith.RemF(dividend, divisor)), lw.number(0, divisor.type)
    if not name[1]:
        return rest
    differs = lw(arith.XOrI(lw(arith.CmpF("olt", rest, zero)), lw(arith.CmpF("olt", divisor, zero))))
    is_off = lw(arith.AndI(differs, lw(arith.CmpF("one", rest, zero))))
    return lw(arith.Select(is_off, lw(arith.AddF(rest, divisor)), rest))


@expansions.of(r"_FortranA(Exponent|Fraction|Scale|SetExponent|Spacing|RRSpacing)[48](_\d)?")
def _model_number(op: Op, name: Match, lw: Lowering) -> Value:
    def scaled(value: Value, power: Index) -> Value:
        return _call_c("scalbn", [value, lw.value(power, i32)], value.type, lw)

    number, *given = lw.all(op.operands)
    digits, tiny = _PRECISIONS[number.type]
    if name[1] == "Scale":
        return scaled(number, lw.as_index(given[0]))
    is_zero = lw(arith.CmpF("oeq", number, lw.number(0, number.type)))
    least = lw.number(tiny, number.type)
    exponent = lw.add(lw.as_index(_call_c("ilogb", [number], i32, lw)), 1)
    exponent = lw(arith.Select(is_zero, lw.number(0), lw.value(exponent)))
    match name[1]:
        case "Exponent":
            return lw.resize(exponent, op.result.type)
        case "Spacing":
            gap = lw(arith.MaximumF(scaled(lw.number(1, number.type), lw.sub(exponent, digits)), least))
            return lw(arith.Select(is_zero, least, gap))
        case "RRSpacing":
            return scaled(lw(math.AbsF(number)), lw.sub(digits, exponent))
    return scaled(number, lw.sub(lw.as_index(given[0]) if given else 0, exponent))


@expansions.of("_FortranANorm2_[48]")
def _norm(op: Op, name: Match, lw: Lowering) -> Value:
    """With `hypot`, so that no square overflows."""

    def add(positions: Sequence[Index]) -> None:
        element = lw(lw.named(llvm.Load(element_at(lw, box, positions), type), variable_name(array)))
        lw.insert(llvm.Store(_call_c("hypot", [lw(llvm.Load(total, type)), element], type, lw), total))

    array = unconverted(op.operands[0])
    box, type = lw.box(array), element_type(entity_of(array.type))
    total = lw.spill(lw.number(0, type))
    lw.for_each(box.extents, add)
    return lw(llvm.Load(total, type))


# The device's own.


@expansions.of(r"__ld(?:ca|cg|cs|lu|cv)_[ir]\d", on_device)
def _cached_load(op: Op, name: Match, lw: Lowering) -> Value:
    """The cache that these ask for is only advice."""
    return lw(lw.named(llvm.Load(lw[op.operands[0]], lowered(op.result.type)), variable_name(op.operands[0])))


@expansions.of(r"__st(?:wb|cg|cs|wt)_[irc]\d", on_device)
def _cached_store(op: Op, name: Match, lw: Lowering) -> None:
    lw.insert(lw.named(llvm.Store(_by_value(op.operands[1], lw), lw[op.operands[0]]), variable_name(op.operands[0])))


def _by_value(argument: Value, lw: Lowering) -> Value:
    """An interface of the user's own may lack the VALUE attribute."""
    value = lw[argument]
    return lw(llvm.Load(value, lowered(pointee(argument.type)))) if value.type is llvm.ptr else value


@expansions.of(r"(?:llvm\.nvvm\.|__nvvm_)shfl[._]sync[._](idx|up|down|bfly)[._][if]32", on_device)
def _shuffle_of_nvvm(op: Op, name: Match, lw: Lowering) -> Value:
    mask, value, offset, clamp = (_by_value(each, lw) for each in op.operands)
    return lw(nvvm.Shfl(name[1], mask, value, offset, clamp, value.type))


@expansions.of(r"(?:_Q\w*P)?__shfl(?:_(up|down|xor))?(_sync)?(?:_?[a-z]\d*)?_?", on_device)
def _shuffle(op: Op, name: Match, lw: Lowering) -> Value:
    """`__shfl(value, lane)` counts lanes from 1. The forms with `_sync` take a mask first, and all a width last."""

    def moved(word: Value) -> Value:
        return lw(nvvm.Shfl(kind, mask, word, lw.value(offset, i32), lw.value(clamp, i32), word.type))

    arguments = [_by_value(each, lw) for each in op.operands]
    after_mask = arguments[1:] if name[2] else arguments
    if len(after_mask) not in (2, 3) or op.result_types != (after_mask[0].type,):
        raise Decline("a shuffle takes a number, a lane or a distance, and maybe a width, and gives a number")
    mask = lw.resize(arguments[0], i32) if name[2] else lw.number(-1, i32)
    value, kind = after_mask[0], _SHUFFLES[name[1]]
    offset = lw.sub(lw.as_index(after_mask[1]), 1 if kind == "idx" else 0)
    width = lw.as_index(after_mask[2]) if len(after_mask) > 2 else _WARP_SIZE
    # As PTX has it: the bits that tell the segments of a warp apart, and under them the last lane that may be read.
    clamp = lw.add(lw.mul(lw.sub(_WARP_SIZE, width), 256), 0 if kind == "up" else _WARP_SIZE - 1)
    if value.type in (i32, f32):
        return moved(value)
    if value.type not in (i64, f64):
        raise Decline(f"a shuffle moves no '{value.type}'")
    bits = value if isinstance(value.type, IntegerType) else lw(arith.Bitcast(value, i64))
    halves = bits, lw(arith.ShRUI(bits, lw.number(32)))
    low, high = (lw.resize(moved(lw.resize(half, i32)), i64, is_unsigned=True) for half in halves)
    bits = lw(arith.OrI(low, lw(arith.ShLI(high, lw.number(32)))))
    return bits if value.type is i64 else lw(arith.Bitcast(bits, f64))
