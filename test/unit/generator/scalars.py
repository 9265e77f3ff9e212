"""Statements of arithmetic on integers, indices, floats and complex numbers, and on vectors of them."""

from generator.values import FLOATS, INTEGERS, WIDE_FLOATS, element_of, like, listed, shape_of, width_of
from generator.writer import statement

TOTAL = ["addi", "addi", "subi", "muli", "andi", "ori", "xori", "minsi", "maxsi", "minui", "maxui"]
DIVISIONS = ["divsi", "remsi", "ceildivsi", "floordivsi", "divui", "remui", "ceildivui"]
FLOAT_EXTREMES = ["minimumf", "maximumf", "minnumf", "maxnumf"]
_FLOAT_PREDICATES = ["oeq", "one", "olt", "ole", "ogt", "oge", "ord", "ueq", "une", "ult", "ule", "ugt", "uge", "uno"]
_SIGNED_INDEX_DIVISIONS = ["divs", "rems", "ceildivs", "floordivs"]
_ANY_ARGUMENT = "exp exp2 expm1 sin cos tan tanh sinh cosh atan asinh erf erfc cbrt"
_POSITIVE_ARGUMENT = "log log2 log10 log1p sqrt rsqrt acosh"
_COMPLEX_FUNCTIONS = "exp expm1 log log1p sqrt rsqrt sin cos tanh sign neg conj"


def _integer_type(w):
    return "index" if "host" in w.rights and w.chance(0.1) else w.some_type(INTEGERS)


@statement(6)
def binary(w):
    type = w.some_type(["i1"]) if w.chance(0.1) else _integer_type(w)
    return w.apply(f"arith.{w.pick(TOTAL)}", w.value(type), w.value(type))


@statement(3)
def division(w):
    type = _integer_type(w)
    dividend, divisor = w.value(type), w.pick([1, 2, 3, 4, 7, 8, -2, -3, -8, -1])
    if divisor == -1:
        dividend = w.apply("arith.shrsi", dividend, 1)
    elif w.chance(0.5):
        small = w.apply("arith.andi", w.value(type), 7)
        divisor = w.apply("arith.addi", small, 1) if divisor > 0 else w.apply("arith.subi", -2, small)
    return w.apply(f"arith.{w.pick(DIVISIONS)}", dividend, divisor)


@statement(2)
def shift(w):
    type = _integer_type(w)
    width = width_of(type)
    amount = w.between(0, width - 1) if w.chance(0.6) else w.apply("arith.remui", w.value(type), width)
    return w.apply(f"arith.{w.pick(['shli', 'shrsi', 'shrui'])}", w.value(type), amount)


@statement()
def extended(w):
    type, name = w.some_type(INTEGERS), w.pick(["addui", "mulsi", "mului"])
    text = f"arith.{name}_extended {w.value(type)}, {w.value(type)} : {type}"
    return (
        w.ops(f"{text}, {like(type, 'i1')}", [type, like(type, "i1")]) if name == "addui" else w.ops(text, [type] * 2)
    )


@statement(2)
def flags_that_hold(w):
    type, flag = w.some_type(INTEGERS), w.pick(["nsw", "nuw"])
    name, halving = w.pick(["addi", "subi", "muli", "shli"]), "arith.shrsi" if flag == "nsw" else "arith.shrui"
    left, right = w.apply(halving, w.value(type), 2), w.apply(halving, w.value(type), 2)
    if name in ("muli", "shli") or w.chance(0.4):
        right = w.constant(type, w.between(0, 2))
    if (name, flag) == ("subi", "nuw"):
        left = w.apply("arith.maxui", left, right)
    return w.op(f"arith.{name} {left}, {right} overflow<{flag}> : {type}", type)


@statement(3)
def cast(w):
    return w.resized(w.value(w.some_type([*INTEGERS, "i1"])), w.pick([*INTEGERS, "i1"]))


@statement(2)
def select(w):
    type = w.some_type(INTEGERS + FLOATS)
    return w.select(w.value(w.pick(["i1", like(type, "i1")])), w.value(type), w.value(type))


@statement()
def integer_math(w):
    type, name = w.some_type(["i32", "i64", "i8", "i16"]), w.pick(["absi", "ctlz", "cttz", "ctpop", "ipowi"])
    if name == "ipowi":
        return w.apply("math.ipowi", w.value(type), w.apply("arith.andi", w.value(type), 3))
    return w.apply(f"math.{name}", w.value(type))


@statement(2)
def index_arithmetic(w):
    left, right = w.below(9), w.apply("arith.addi", w.below(4), 1)
    name = w.pick(["add", "sub", "mul", "maxs", "mins", "and", "or", "xor", "shl", "shrs", *_SIGNED_INDEX_DIVISIONS])
    if w.chance(0.3):
        name = w.pick(["divu", "remu", "ceildivu", "maxu", "minu", "shru"])
    else:
        left = w.op(f"index.sub {left}, {w.op('index.constant 4', 'index')}", "index")
    result = w.op(f"index.{name} {left}, {right}", "index")
    if w.chance(0.3):
        return w.op(f"index.cmp {w.pick(['eq', 'slt', 'sge', 'ult', 'ugt'])}({result}, {right})", "i1")
    return w.convert("index.casts", result, "i32")


@statement(2)
def affine_index(w):
    rows, columns = w.between(1, 4), w.between(1, 4)
    basis = listed([rows, w.exactly(columns) if w.chance(0.3) else columns])
    if w.chance(0.5):
        row, column, disjoint = w.below(rows), w.below(columns), w.pick(["", "disjoint"])
        return w.op(
            f"affine.linearize_index {disjoint} [{row}, {column}] by ({basis}) : index", "index", rows * columns
        )
    parts = w.ops(f"affine.delinearize_index {w.below(rows * columns)} into ({basis}) : index, index", ["index"] * 2)
    parts[0].limit, parts[1].limit = rows, columns
    return parts


def affine_expression(w, names, depth=2):
    if not depth or w.chance(0.2):
        return w.pick([*names, *names, str(w.between(-5, 9))])
    operator, left = w.pick(["+", "-", "*", "mod", "floordiv", "ceildiv"]), affine_expression(w, names, depth - 1)
    return f"({left} {operator} {affine_expression(w, names, depth - 1) if operator in '+-' else w.between(1, 5)})"


def dimension(w):
    return w.find(lambda value: value.is_dimension) or w.index(w.between(0, 5))


@statement(2)
def affine_map(w):
    name = w.pick(["apply", "min", "max"])
    results = listed(affine_expression(w, ["a", "b"]) for _ in range(1 if name == "apply" else w.between(1, 3)))
    result = w.op(f"affine.{name} affine_map<(a, b) -> ({results})>({dimension(w)}, {dimension(w)})", "index")
    return w.convert("arith.index_cast", result, "i32")


@statement(3)
def float_arithmetic(w):
    type, name = w.some_type(FLOATS), w.pick(["addf", "subf", "mulf", *FLOAT_EXTREMES, "negf", "absf", "fma", "fused"])
    first, second = w.value(type), w.value(type)
    if name == "fused":
        product = w.op(f"arith.mulf {first}, {second} fastmath<contract> : {type}", type)
        return w.tamed(w.op(f"arith.addf {product}, {w.value(type)} fastmath<contract> : {type}", type))
    operands = {"negf": [first], "absf": [first], "fma": [first, second, first]}.get(name, [first, second])
    return w.tamed(w.apply(f"{'math' if name in ('absf', 'fma') else 'arith'}.{name}", *operands))


@statement()
def float_cast(w):
    value, element = w.value(w.some_type(FLOATS)), w.pick(FLOATS)
    if width_of(element) != width_of(value.type):
        name = "arith.extf" if width_of(element) > width_of(value.type) else "arith.truncf"
        return w.convert(name, value, like(value.type, element))
    whole = w.convert("arith.fptoui", w.apply("math.absf", value), like(value.type, w.pick(["i8", "i32", "i64"])))
    return w.convert("arith.uitofp", whole, like(value.type, element))


@statement()
def rounding(w):
    value = w.apply("arith.divf", w.value(w.some_type(FLOATS)), w.pick([2, 4, -2]))
    return w.apply(f"math.{w.pick(['floor', 'ceil', 'round', 'roundeven', 'trunc'])}", value)


@statement()
def special_floats(w):
    """Infinities and NaNs, which only comparisons see."""
    type = w.some_type(FLOATS)
    zero = w.constant(type, 0)
    left, right = [w.apply("arith.divf", w.value(type), zero) if w.chance(0.6) else w.value(type) for _ in range(2)]
    left = w.apply(f"arith.{w.pick(['addf', 'mulf', *FLOAT_EXTREMES])}", left, right) if w.chance(0.5) else left
    if w.chance(0.3):
        return w.op(f"math.{w.pick(['isnan', 'isinf', 'isfinite'])} {left} : {type}", like(type, "i1"))
    return w.compare(w.pick(_FLOAT_PREDICATES), left, right)


def _roughly(w, value):
    """In sixteenths, rounded where no exact result lies, so that the last bits do not show."""
    scaled = w.apply("arith.addf", w.apply("arith.mulf", value, 16), 0.37)
    return w.convert("arith.fptosi", scaled, like(value.type, "i32"))


@statement(2)
def inexact_math(w):
    type = w.some_type(WIDE_FLOATS)
    argument = w.apply("arith.mulf", w.value(type), 0.25)
    name = w.pick([*_ANY_ARGUMENT.split(), *_POSITIVE_ARGUMENT.split(), "powf", "fpowi", "atan2", "copysign"])
    if name in ("powf", *_POSITIVE_ARGUMENT.split()):
        argument = w.apply("arith.addf", argument, 4)
    if name == "fpowi":
        power = (
            w.apply("arith.andi", w.value(like(type, "i32")), 3) if w.chance(0.5) else w.constant(like(type, "i32"), 3)
        )
        return _roughly(w, w.op(f"math.fpowi {argument}, {power} : {type}, {power.type}", type))
    others = {"powf": [w.pick([0, 1, 2, 3, -1, -2, 0.5, -0.5, 1.5])], "atan2": [1.5], "copysign": [w.pick([-1, 2])]}
    return _roughly(w, w.apply(f"math.{name}", argument, *others.get(name, [])))


@statement()
def complex_number(w):
    part = w.pick(WIDE_FLOATS)
    type = f"complex<{part}>"

    def number():  # to the right of the branch cuts, and not zero
        if w.chance(0.3):
            return w.op(
                f"complex.constant [{w.between(1, 3)}.0 : {part}, {w.between(-2, 2)}.0 : {part}] : {type}", type
            )
        real = w.apply("arith.addf", w.apply("arith.mulf", w.value(part), 0.125), 2)
        return w.op(f"complex.create {real}, {w.apply('arith.mulf', w.value(part), 0.25)} : {type}", type)

    name = w.pick(["add", "sub", "mul", "div"] * 3 + _COMPLEX_FUNCTIONS.split())
    result = w.apply(f"complex.{name}", *[number() for _ in range(1 if name in _COMPLEX_FUNCTIONS.split() else 2)])
    return [
        _roughly(w, w.op(f"complex.{name} {result} : {type}", part)) for name in w.rng.sample(["re", "im", "abs"], 2)
    ]


@statement(needs=["alone"])
def show(w, value=None):
    value = value or w.value(w.some_type(INTEGERS))
    is_plain = element_of(value.type) in INTEGERS or value.type in ("i1", "index")
    shown = value if is_plain and len(shape_of(value.type)) < 2 + w.chance(0.2) else w.digest(value)
    w.op(f"vector.print {shown} : {shown.type}")
