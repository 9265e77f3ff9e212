"""Hypothesis strategies for the text of types, attributes and small programs."""

from hypothesis import strategies as st

from gpuopt.ir.builtin.floats import FORMATS
from gpuopt.ir.strings import quote

floats = st.sampled_from(sorted(FORMATS))
scalars = st.one_of(floats, st.sampled_from(["i1", "i8", "si16", "ui64", "i77", "index"]))
# Hypothesis takes seconds to list all of Unicode, so these stand for the rest: two, three and four bytes, and controls.
CHARACTERS = [*map(chr, range(128)), *"\x80\xa0é\u2028\ufeff中\U0001f600"]
strings = st.lists(st.sampled_from(CHARACTERS), max_size=6).map("".join).map(quote)


def joined(items, low=0):
    return st.lists(items, min_size=low, max_size=3).map(", ".join)


def shapes(*sizes):
    return st.lists(st.sampled_from(sizes), max_size=3).map("".join)


types = st.recursive(
    st.one_of(
        scalars,
        st.sampled_from(["none", "complex<f32>", "!user.t<[a] -> b>", "memref<4xf32, strided<[2], offset: ?>, 3>"]),
        st.builds("vector<{}{}>".format, shapes("2x", "[4]x"), scalars),
        st.builds("{}<{}{}>".format, st.sampled_from(["tensor", "memref"]), shapes("0x", "?x", "7x"), scalars),
    ),
    lambda inner: (
        st.builds("tuple<{}>".format, joined(inner)) | st.builds("({}) -> ({})".format, joined(inner), joined(inner))
    ),
    max_leaves=5,
)

affine_exprs = st.recursive(
    st.sampled_from(["i", "j", "n", "0", "1", "5"]),
    lambda inner: (
        st.builds("({} {} {})".format, inner, st.sampled_from("+-"), inner)
        | st.builds(
            "({} {} {})".format, inner, st.sampled_from(["*", "mod", "floordiv", "ceildiv"]), st.sampled_from("n24")
        )
    ),
    max_leaves=4,
)


@st.composite
def float_attributes(draw):
    name = draw(floats.filter(lambda name: FORMATS[name].width <= 64))
    return f"0x{draw(st.integers(0, 2 ** FORMATS[name].width - 1)):X} : {name}"


attributes = st.recursive(
    st.one_of(
        types,
        strings,
        float_attributes(),
        st.sampled_from(
            ["unit", "true", '@a::@"b c"', "array<i8: 1, -2>", "#user.a<b>", 'loc("f":1:2)', "distinct[0]<>"]
        ),
        st.integers(-(2**76), 2**76).map("{} : i77".format),
        st.lists(st.integers(-128, 127), max_size=4).map(lambda xs: f"dense<{xs}> : tensor<{len(xs)}xi8>"),
        affine_exprs.map("affine_map<(i, j)[n] -> ({})>".format),
    ),
    lambda inner: joined(inner).map("[{}]".format) | inner.map("{{key = {}}}".format),
    max_leaves=4,
)

STATEMENTS = [
    "{new} = arith.addi {a}, {b} : index",
    "{new} = arith.subi {a}, {b} : index",
    '{new} = "arith.muli"({a}, {b}) : (index, index) -> index',
    "{new} = arith.addi {a}, {b}\n  {{user.mark}} : index",
    "{new} = arith.constant {number} : index",
    '{new} = "arith.constant"() <{{value = -1{number} : index}}> : () -> index',
    "{new} = index.constant 7 // {number} : index",
    "{new} = memref.load %m[{a}, {b}] : memref<9x9xindex>",
    "{new} = affine.load %m[%x, %y] : memref<9x9xindex>",
    "{new} = affine.load %m[%x, %x] : memref<9x9xindex>",
    '{new} = "user.op"({a}) {{text = "{b}"}} : (index) -> index // {b}',
    '{new} = gpu.thread_id x\n  loc("elsewhere")',
    "{new} = gpu.thread_id x",
    "{new} = gpu.thread_id x\n  upper_bound 4",
    "{new}, {new}_high = arith.mului_extended {a}, {b} : index",
    "{new} = scf.execute_region -> index {{\n  %t = arith.addi {a}, {b} : index\n  scf.yield %t : index\n}}",
]


@st.composite
def programs(draw):
    """A function in which like statements follow each other, with other names."""
    names, lines = ["%x", "%y"], []
    for form in draw(st.lists(st.sampled_from(STATEMENTS), min_size=1, max_size=25)):
        a, b = draw(st.sampled_from(names)), draw(st.sampled_from(names))
        names.append(f"%v{len(names)}")
        lines.append(form.format(new=names[-1], a=a, b=b, number=draw(st.integers(0, 2))))
    return "func.func @f(%m: memref<9x9xindex>, %x: index, %y: index) {\n" + "\n".join(lines) + "\nreturn\n}\n"
