"""The array forms of the elementwise folds give the bits that the scalar calculations give."""

import itertools
import random

import pytest

import gpuopt
from gpuopt.dialects.arith import arrays, evaluation
from gpuopt.ir import DenseAttr, FloatType, TensorType
from gpuopt.ir.folding import fold

INTEGERS = ["i1", "i2", "i7", "i8", "i13", "i32", "i63", "i64", "index"]
FLOATS = ["f4E2M1FN", "f8E4M3FN", "f8E5M2", "bf16", "f16", "f32", "f64"]
BINARY_INTEGER = """addi subi muli divui ceildivui remui divsi ceildivsi floordivsi remsi andi ori xori shli shrui shrsi
    maxsi maxui minsi minui""".split()  # noqa: SIM905
BINARY_FLOAT = ["addf", "subf", "mulf", "divf", "remf", "maximumf", "minimumf", "maxnumf", "minnumf"]
PREDICATES = ["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"]

# The op's name, its properties, and the elements of its operands and of its results.
CASES = [
    *[(f"arith.{name}", "", [t, t], [t]) for name in BINARY_INTEGER for t in INTEGERS],
    *[(f"arith.mul{sign}i_extended", "", [t, t], [t, t]) for sign in "su" for t in INTEGERS],
    *[("arith.addui_extended", "", [t, t], [t, "i1"]) for t in INTEGERS],
    *[("arith.cmpi", f"predicate = {n}", [t, t], ["i1"]) for n in range(len(PREDICATES)) for t in ("i2", "i64")],
    *[("arith.select", "", ["i1", t, t], [t]) for t in ("i7", "i64", "bf16", "f64")],
    *[(f"math.{name}", "", [t], [t]) for name in ("absi", "ctlz", "cttz", "ctpop") for t in INTEGERS],
    *[(f"arith.{name}", "", [t, t], [t]) for name in BINARY_FLOAT for t in FLOATS],
    *[("math.copysign", "", [t, t], [t]) for t in FLOATS],
    *[(name, "", [t], [t]) for name in ("arith.negf", "math.absf") for t in FLOATS],
    *[(f"math.{name}", "", [t], [t]) for name in ("ceil", "floor", "roundeven") for t in FLOATS],
    *[(f"math.{name}", "", [t], [t]) for name in ("round", "trunc", "sqrt") for t in ("f16", "f32", "f64")],
    *[(f"arith.ext{s}i", "", [a], [b]) for s in "su" for a, b in [("i1", "i8"), ("i7", "i13"), ("i63", "i64")]],
    *[("arith.trunci", "", [a], [b]) for a, b in [("i8", "i1"), ("i64", "i13")]],
    *[(f"arith.index_cast{s}", "", [a], [b]) for s in ("", "ui") for a, b in [("i7", "index"), ("index", "i32")]],
    *[("arith.bitcast", "", [a], [b]) for a, b in [("f32", "i32"), ("i64", "f64"), ("bf16", "f16")]],
    *[("arith.extf", "", [a], [b]) for a, b in itertools.combinations(FLOATS, 2) if a[:3] != b[:3] and b != "f16"],
    *[("arith.truncf", "", [b], [a]) for a, b in itertools.product(FLOATS[:5], FLOATS[5:])],
    ("arith.truncf", "", ["f64"], ["f32"]),
    *[(f"arith.{s}itofp", "", [a], [b]) for s in "su" for a in ("i1", "i13", "i32", "i64") for b in FLOATS],
    *[(f"arith.fpto{s}i", "", [a], [b]) for s in "su" for b in ("i1", "i13", "i32", "i64") for a in FLOATS],
]


def edge_bits(type, rng):
    width = type.width
    if isinstance(type, FloatType):
        format = type.format
        numbers = [0.5, 1, 1.5, 2.5, 3, 2.0**-format.precision, 2**12, 2**13, 2**31, 2**32, 2**63, 2**64]
        edges = [0, 1 << format.fraction_bits, format.largest + 1, format.nan, *map(format.encode, numbers)]
        edges += [bits | format.sign_bit for bits in edges]
    else:
        half = 1 << width >> 1
        edges = [0, 2, 7, -7, width, half, 2**24 + 1, 2**53, 2**60 + 2**36 + 1]
    near = [bits + step for bits in edges for step in (-1, 0, 1)]
    return sorted({bits % (1 << width) for bits in near + [rng.getrandbits(width) for _ in range(20)]})


def parsed(case, operands):
    """The op of `case` on constants of these texts, which all have one shape."""
    name, properties, inputs, outputs = case
    shape = operands[0].partition("tensor<")[2].partition("x")[0]
    ins, outs = (", ".join(f"tensor<{shape}x{each}>" for each in types) for types in (inputs, outputs))
    lines = [f"%c{n} = arith.constant {operand}" for n, operand in enumerate(operands)]
    names = ", ".join(f"%c{n}" for n in range(len(inputs)))
    lines.append(f'%r:{len(outputs)} = "{name}"({names}) <{{{properties}}}> : ({ins}) -> ({outs})')
    return gpuopt.parse("\n".join(lines)).regions[0].entry.last


def zeros(case, size):
    return parsed(case, [f"dense<{'0.0' if each in FLOATS else 0}> : tensor<{size}x{each}>" for each in case[2]])


def on_rows(case, rows):
    op = zeros(case, len(rows))
    for value, column in zip(op.operands, zip(*rows, strict=True), strict=True):
        value.op.set_attr("value", DenseAttr.of_bits(value.type, column))
    return op


def calculations_of(op, monkeypatch):
    """The scalar calculation that the fold of `op` uses for each result."""
    found = []
    with monkeypatch.context() as patch:
        patch.setattr(evaluation, "_ARRAYS_ABOVE", 0)
        patch.setattr(arrays, "evaluate", lambda form, calculate, attrs, type: found.append(calculate))
        fold(op)
    return found


@pytest.mark.parametrize("case", CASES, ids=lambda case: "-".join([case[0], case[1][-1:], case[2][-1], case[3][0]]))
def test_the_array_form_agrees_with_the_scalar_one(case, monkeypatch):
    rng = random.Random(str(case))
    edges = [edge_bits(value.type.element, rng) for value in zeros(case, 1).operands]
    rows = list(itertools.product(*edges))
    rows = rng.sample(rows, min(len(rows), 500))
    op = on_rows(case, rows)
    monkeypatch.setattr(arrays, "_CHUNK", 128)
    calculations = calculations_of(op, monkeypatch)
    assert len(calculations) == len(op.results)

    for result, calculate in enumerate(calculations):
        form, element = arrays.form_of(op, result), op.results[result].type.element

        def on_arrays(rows, form=form, calculate=calculate, element=element):
            columns = zip(op.operands, zip(*rows, strict=True), strict=True)
            attrs = [DenseAttr.of_bits(TensorType((len(rows),), v.type.element), bits) for v, bits in columns]
            return arrays.evaluate(form, calculate, attrs, TensorType((len(rows),), element))

        scalars = zip(*[value.const_attr.scalars() for value in op.operands], strict=True)
        expected = {row: calculate(*each) for row, each in zip(rows, scalars, strict=True)}
        defined = [row for row in rows if expected[row] is not None]
        if defined:
            wanted = DenseAttr.of_bits(TensorType((len(defined),), element), [expected[row] for row in defined])
            assert on_arrays(defined).stored == wanted.stored
        for row in [row for row in rows if expected[row] is None][:60]:
            assert on_arrays([*defined[:1], row]) is None


def test_every_form_has_a_case():
    assert {*arrays._FORMS, *arrays._CASTS, "arith.cmpi"} == {case[0] for case in CASES}


@pytest.mark.parametrize("element", ["i32", "i24", "i128"])
def test_a_large_constant_folds_with_a_splat(element):
    numbers = list(range(3000))
    operands = [f"dense<{each}> : tensor<3000x{element}>" for each in (numbers, -3)]
    (product,) = fold(parsed(("arith.muli", "", [element] * 2, [element]), operands))
    assert product.values() == [-3 * number for number in numbers]
    assert fold(parsed(("arith.divsi", "", [element] * 2, [element]), operands[::-1])) is None
