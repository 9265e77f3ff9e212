"""Random integer and float expressions, edge values included, fold to what mlir-opt folds them to."""

import random
import shutil
import subprocess
import sys

import pytest

from gpuopt.ir.builtin.floats import FORMATS

REFERENCE = shutil.which("mlir-opt-22")
pytestmark = pytest.mark.skipif(not REFERENCE, reason="mlir-opt-22 is not installed")

INTEGERS = {"i1": 1, "i8": 8, "i13": 13, "i32": 32, "i64": 64, "i128": 128}
FLOATS = ["f8E5M2", "f16", "bf16", "f32", "f64", "f128"]
INT_BINARY = """addi subi muli divui divsi ceildivui ceildivsi floordivsi remui remsi andi ori xori shli shrui shrsi
    maxsi maxui minsi minui"""
FLOAT_BINARY = "addf subf mulf divf remf maximumf minimumf maxnumf minnumf"
FLOAT_UNARY = """absf acos acosh asin asinh atan atanh cbrt ceil cos cosh erf erfc exp exp2 expm1 floor log log10 log1p
    log2 round roundeven rsqrt sin sinh sqrt tan tanh trunc"""
INDEX_BINARY = (
    "add sub mul divs divu ceildivs ceildivu floordivs rems remu maxs maxu mins minu shl shrs shru and or xor"
)
INT_PREDICATES = "eq ne slt sle sgt sge ult ule ugt uge"
FLOAT_PREDICATES = "false oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno true"


def width(element):
    return 64 if element == "index" else INTEGERS.get(element) or FORMATS[element].width


class Function:
    """A function of one random expression. `unknown` is the chance that a leaf is an argument."""

    def __init__(self, rng, unknown):
        self.rng, self.unknown = rng, unknown
        self.is_vector = rng.random() < 0.2
        self.lines, self.arguments, self.made = [], [], {}
        self.favourites, self.has_flags = {}, False

    def pick(self, words):
        """Often the last pick again, since many rules are about an op that meets its like."""
        if words not in self.favourites or self.rng.random() < 0.6:
            self.favourites[words] = self.rng.choice(words.split())
        return self.favourites[words]

    def type(self, element):
        return f"vector<2x{element}>" if self.is_vector else element

    def emit(self, element, text):
        name = f"%v{len(self.lines)}"
        self.lines.append(f"{name} = {text}")
        self.made.setdefault(element, []).append(name)
        return name

    def literal(self, element):
        rng, bits = self.rng, width(element)
        if element in FORMATS:
            format = FORMATS[element]
            edges = [0, 1, format.largest, format.infinity(), format.nan, format.infinity() + 1]
            plain = [format.encode(x) for x in (1.0, 0.5, 1.5, 2.5, 127.0, 128.0, 255.5, rng.uniform(0, 9))]
            return f"0x{rng.choice([*edges, *plain, rng.getrandbits(bits)]) | format.sign_bit * (rng.random() < 0.3):X}"
        half = 1 << bits >> 1
        number = rng.choice([0, 0, 1, 1, -1, -1, 2, 7, -3, bits - 1, bits, half, half - 1, rng.getrandbits(bits)])
        return str(number & 1 if bits == 1 else (number + half) % (2 * half) - half)

    def leaf(self, element):
        rng, type = self.rng, self.type(element)
        if element in self.made and rng.random() < 0.4:
            return rng.choice(self.made[element])
        if rng.random() < self.unknown:
            self.arguments.append(f"%a{len(self.arguments)}: {type}")
            self.made.setdefault(element, []).append(name := f"%a{len(self.arguments) - 1}")
            return name
        if rng.random() < 0.02:
            return self.emit(element, f"ub.poison : {type}")
        literal = self.literal(element)
        if self.is_vector:
            literal = f"dense<[{literal}, {rng.choice([literal, self.literal(element)])}]>"
        return self.emit(element, f"arith.constant {literal} : {type}")

    def value(self, element, depth):
        if not depth or self.rng.random() < 0.2:
            return self.leaf(element)
        return self.emit(element, self.op(element, depth - 1))

    def op(self, element, depth):
        """The text of an op that gives `element`."""
        rng, type, roll = self.rng, self.type(element), self.rng.random()

        def operands(count, of=element):
            return ", ".join([self.value(of, depth) for _ in range(count)])

        if element == "i1" and roll < 0.7:
            of = rng.choice([*INTEGERS, *FLOATS, "index"])
            if of == "index" and not self.is_vector:
                return f"index.cmp {self.pick(INT_PREDICATES)}({operands(2, of)})"
            if of in FLOATS and roll < 0.1:
                return f"math.{self.pick('isnan isinf isfinite isnormal')} {operands(1, of)} : {self.type(of)}"
            head = f"cmpf {self.pick(FLOAT_PREDICATES)}" if of in FLOATS else f"cmpi {self.pick(INT_PREDICATES)}"
            return f"arith.{head}, {operands(2, of)} : {self.type(of)}"
        if roll < 0.08:
            return f"arith.select {operands(1, 'i1')}, {operands(2)} : {self.type('i1')}, {type}"
        if roll < 0.3:
            of = rng.choice([*INTEGERS, "index", *FLOATS])
            if name := self.cast(of, element):
                return f"arith.{name} {operands(1, of)} : {self.type(of)} to {type}"
        if element in FLOATS:
            if roll < 0.4:
                return f"arith.negf {operands(1)} : {type}"
            if roll < 0.55:
                return f"math.{self.pick(FLOAT_UNARY)} {operands(1)} : {type}"
            if roll < 0.6:
                return f"math.{self.pick('powf copysign')} {operands(2)} : {type}"
            return f"arith.{self.pick(FLOAT_BINARY)} {operands(2)} fastmath<{self.pick('none fast')}> : {type}"
        if element == "index" and not self.is_vector and roll < 0.7:
            return f"index.{self.pick(INDEX_BINARY)} {operands(2)}"
        if roll > 0.97:
            return f"math.{self.pick('absi ctlz cttz ctpop')} {operands(1)} : {type}"
        if roll > 0.95:
            return f"math.ipowi {operands(2)} : {type}"
        name = self.pick(INT_BINARY if rng.random() < 0.6 else "addi subi muli xori")
        # Keep clear of two places where we differ on purpose: mlir-opt checks only the last lane of
        # these ops, and keeps flags on gathered constants that overflow.
        if self.is_vector and name.startswith(("sh", "floor")):
            name = "ori"
        flags = ""
        if name in ("addi", "subi", "muli") and not self.has_flags:
            flags, self.has_flags = f"overflow<{self.pick('nsw nuw nsw,nuw')}>", True
        return f"arith.{name} {operands(2)} {flags} : {type}"

    def cast(self, source, target):
        if "index" in (source, target):
            return self.pick("index_cast index_castui") if {source, target} & INTEGERS.keys() else None
        if width(source) == width(target):
            return "bitcast"
        match source in FLOATS, target in FLOATS, width(source) < width(target):
            case True, True, widens:
                return "extf" if widens else "truncf"
            case False, False, widens:
                return self.pick("extui extsi") if widens else "trunci"
            case from_float, _, _:
                return self.pick("fptoui fptosi" if from_float else "uitofp sitofp")

    def text(self, name):
        element = self.rng.choice([*INTEGERS, "i1", "index", "index", *FLOATS])
        out, type = self.value(element, self.rng.randint(1, 3)), self.type(element)
        body = "".join([f"  {line}\n" for line in self.lines])
        return f"func.func @{name}({', '.join(self.arguments)}) -> {type} {{\n{body}  return {out} : {type}\n}}\n"


def random_functions(seed, count, unknown):
    rng = random.Random(seed)
    return [Function(rng, unknown).text(f"f{number}") for number in range(count)]


def canonicalized(command, functions):
    done = subprocess.run([*command, "-canonicalize"], input="".join(functions), text=True, capture_output=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.split("func.func")[1:]


@pytest.mark.parametrize(("seed", "unknown"), [(1, 0.0), (2, 0.5)], ids=["constants", "identities"])
def test_random_expressions_fold_as_in_mlir_opt(seed, unknown):
    functions = random_functions(seed, 1500, unknown)
    ours, theirs = (canonicalized(tool, functions) for tool in ([sys.executable, "-m", "gpuopt"], [REFERENCE]))
    for function, got, wanted in zip(functions, ours, theirs, strict=True):
        assert got == wanted, function
