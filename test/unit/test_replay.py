"""A line that is read by replay or by analogy means what the parser proper would make of it."""

import pytest

import gpuopt
from gpuopt.ir import CompileError
from gpuopt.ir.locations import Source
from gpuopt.parser import Reader, read_module

ARGUMENTS = "%f: f32, %i: index, %c: i1, %v: vector<4xf32>, %w: vector<8xf64>, %m: memref<4xf32>, %n: memref<?xi8, 3>"


class CountingReader(Reader):
    read = 0

    def op(self):
        self.read += 1
        return super().op()


def outcome(lines, replay):
    """The output or the error, and how many ops the parser proper read."""
    body = "\n".join([line.replace("%r", f"%r{number}") for number, line in enumerate(lines)])
    function = f'func.func @f({ARGUMENTS}) {{\n{body}\n"user.end"() : () -> ()\n}}'
    text = f'#early = loc("a":1:1)\n{function}\n#late = loc("b":2:2)\n'
    reader = CountingReader(Source(text), allow_unregistered=True, replay=replay)
    try:
        module = read_module(reader)
    except CompileError as error:
        return str(error), reader.read
    return gpuopt.to_text(module, generic=True, debug_info=True), reader.read


LIKE = [
    ("%r = arith.addf %f, %f2 : f32", "%r = arith.addf %f2, %f : f32"),
    ("%r = arith.negf %v : vector<4xf32>", "%r = arith.negf %w : vector<8xf64>"),
    ("%r = arith.cmpf olt, %f, %f2 : f32", "%r = arith.cmpf olt, %w, %w : vector<8xf64>"),
    ("%r = memref.load %m[%i] : memref<4xf32>", "%r = memref.load %n[%i] : memref<?xi8, 3>"),
    ("%r = arith.select %c, %f, %f2 : f32", "%r = arith.select %c, %v, %v : vector<4xf32>"),
    ("%r = arith.constant 1.5 : f32", "%r = arith.constant -7 : i16"),
    ("%r = arith.constant 1.5 : f32", "%r = arith.constant dense<2.0> : vector<3xf16>"),
    ('%r = "user.op"(%f) : (f32) -> f32', '%r = "user.op"(%m) : (memref<4xf32>) -> tuple<i1>'),
    (
        '%r = "arith.constant"() <{value = 1 : i32}> : () -> i32',
        '%r = "arith.constant"() <{value = 2 : i8}> : () -> i8',
    ),
    ("%r = arith.negf %f {id = 1 : i64} : f32", "%r = arith.negf %v {id = 2 : i64} : vector<4xf32>"),
    ('%r = arith.negf %f {a = "x", b = "y"} : f32', '%r = arith.negf %f {a = "x", b = "z"} : f32'),
    ("%r = func.call @g(%f) : (f32) -> f32", "%r = func.call @h(%i) : (index) -> i1"),
    ("%r = arith.negf %f : f32 // one", "%r = arith.negf %f : f32  // another"),
    ("%r = arith.negf %f : f32 loc(#early)", "%r = arith.negf %f : f32 loc(#late)"),
    ("%r = arith.negf %f : f32 loc(#late)", '%r = arith.negf %f : f32 loc("c":3:3) // both'),
    ("%r = arith.negf %f : f32 loc(unknown)", '%r = arith.negf %f : f32 loc(fused["x", #early])'),
]
UNLIKE = [
    ("%r = arith.negf %v : vector<4xf32>", "%r = arith.negf %v : vector<8xf64>"),
    ("%r = arith.negf %v : vector<4xf32>", "%r = arith.negf %v : vector<0xf32>"),
    ("%r = memref.load %m[%i] : memref<4xf32>", "%r = memref.load %v[%i] : vector<4xf32>"),
    ("%r = arith.constant 1 : i32", "%r = arith.constant 300 : i8"),
    ("%r = arith.constant 1 : i32", "%r = arith.constant 1.5 : i32"),
    ("%r = arith.constant 1 : i32", "%r = arith.constant dense<1> : i32"),
    ('%r = "user.op"(%f) : (f32) -> f32', '%r = "user.op"(%f) : (f32) -> (f32, f32)'),
    ('%r = "user.op"(%f) : (f32) -> f32', '%r = "user.op"(%f) : (f32, f32) -> f32'),
    ('%r = "user.op"(%f) : (f32) -> f32', '%r = "user.other"(%f) : (f32) -> f32'),
    # `olt` is stored as 4 : i64.
    ("%r = arith.cmpf olt, %f, %f2 {a = [4 : i64]} : f32", "%r = arith.cmpf olt, %f, %f2 {a = [5 : i64]} : f32"),
    ("%r = arith.negf %f {a = {a = 1 : i8}} : f32", "%r = arith.negf %f {a = {a = 2 : i8}} : f32"),
    ('%r = arith.negf %f {a = "x"} : f32', '%r = arith.negf %f {a = "%i"} : f32'),
    ('%r = arith.negf %f {a = "x"} : f32', '%r = arith.negf %f {a = "x // y"} : f32'),
    ("%r = func.call @g(%f) : (f32) -> f32", "%r = func.call 1 : i8(%f) : (f32) -> f32"),
    ("%r = arith.negf %f : f32 loc(#early)", "%r = arith.negf %f : f32 loc(#never)"),
    ("%r = arith.negf %f : f32 loc(#early)", "%r = arith.negf %f : f32 loc(1)"),
    ("%r = arith.negf %f : f32 loc(#early)", "%r = arith.negf %f : f32\nloc(#late)"),
    ("%r = arith.negf %f : f32", "%r = arith.negf % : f32"),
]


def around(model, line):
    """Twice the model, since a statement is known only with what follows it."""
    return ["%f2 = math.absf %f : f32", model, model, line, "%last = math.absf %f2 : f32"]


@pytest.mark.parametrize(("model", "line"), LIKE)
def test_a_line_like_one_before_it_is_not_parsed(model, line):
    (replayed, count), (parsed, _) = outcome(around(model, line), True), outcome(around(model, line), False)
    assert replayed == parsed
    assert "error" not in parsed
    assert count == outcome(around(model, model), True)[1]


@pytest.mark.parametrize(("model", "line"), UNLIKE)
def test_a_line_that_only_looks_like_one_before_it_keeps_its_own_meaning(model, line):
    assert outcome(around(model, line), True)[0] == outcome(around(model, line), False)[0]


@pytest.mark.parametrize("ending", ["", " loc(#late)", " // note", "\n\n// %x"])
def test_lines_are_replayed_across_windows(ending):
    lines = ["%r = arith.negf %f : f32" + ending] * 3000
    (replayed, count), (parsed, _) = outcome(lines, True), outcome(lines, False)
    assert replayed == parsed
    assert count < 20


def test_a_percent_sign_is_no_name_among_a_launchs_sizes():
    sizes = "(%x, %y, %z) in (%a = %i, %b = %i, % = %i)"
    message, _ = outcome([f"gpu.launch blocks{sizes} threads{sizes} {{}}"], False)
    assert message.endswith("3:53: error: invalid SSA name")
