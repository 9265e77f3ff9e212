"""`gpuopt.convert`, and the trace of what rules do."""

import pytest

import gpuopt
from gpuopt.dialects import arith
from gpuopt.ir import CompileError, Decline, IntegerAttr, Rules, VectorType, f32, i16, i32, i64
from gpuopt.simulator import Program

CARRIERS = """
memref.global "private" @cell : memref<2xi16> = uninitialized
func.func private @pass(%x: i16, %c: i1) -> i16 {
  cf.cond_br %c, ^done(%x : i16), ^double
^double:
  %twice = arith.addi %x, %x : i16
  cf.br ^done(%twice : i16)
^done(%r: i16):
  return %r : i16
}
func.func @main(%n: index, %c: i1) -> i16 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %start = arith.constant 1000 : i16
  %cell = memref.get_global @cell : memref<2xi16>
  %f = func.constant @pass : (i16, i1) -> i16
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%x = %start) -> i16 {
    %y = scf.if %c -> i16 {
      scf.yield %x : i16
    } else {
      %z = func.call @pass(%x, %c) : (i16, i1) -> i16
      scf.yield %z : i16
    }
    scf.yield %y : i16
  }
  memref.store %r, %cell[%c0] : memref<2xi16>
  %s = memref.load %cell[%c0] : memref<2xi16>
  %t = func.call_indirect %f(%s, %c) : (i16, i1) -> i16
  return %t : i16
}
"""
DIVISION = "func.func @f(%x: i32) -> i32 {\n  %y = arith.divui %x, %x : i32\n  return %y : i32\n}"

widening = Rules()


@widening.on(arith.Constant)
def widen_constant(op, new, rw):
    return arith.Constant(IntegerAttr(op.out.const, rw.types(op.out.type)))


def rules_of(rule):
    rules = Rules()
    rules.on(arith.DivUI)(rule)
    return rules


def test_what_only_carries_a_type_needs_no_rule():
    module = gpuopt.parse(CARRIERS)
    gpuopt.convert(module, widening, types={i16: i32}.get)
    assert "i16" not in str(module) and "unrealized" not in str(module)
    assert Program(module).call("main", 7, False) == 256_000


def test_a_function_is_converted_by_itself():
    module = gpuopt.parse(DIVISION)
    function = module.block.ops[0]
    gpuopt.convert(function, Rules(), types={i32: i64}.get)
    assert module.block.ops == [function]
    assert "i32" not in str(module)


def test_an_unknown_op_keeps_its_types():
    module = gpuopt.parse('func.func @f(%x: i16) { "odd.use"(%x) : (i16) -> () return }', allow_unregistered=True)
    gpuopt.convert(module, Rules(), types={i16: i32}.get)
    assert "unrealized_conversion_cast %arg0 : i32 to i16" in str(module)


def test_a_constant_is_never_given_another_type_without_a_rule():
    with pytest.raises(CompileError, match="'arith.constant' the new types: it needs a rule"):
        gpuopt.convert(gpuopt.parse(CARRIERS), Rules(), types={i16: i32}.get)


def test_a_container_that_cannot_hold_the_new_type_is_an_error():
    module = gpuopt.parse("func.func private @f(vector<2xf32>)")
    with pytest.raises(CompileError, match=r"1:1: note: 'vector<2xf32>' would become .*not a valid type"):
        gpuopt.convert(module, Rules(), types={f32: VectorType([3], i32)}.get)


def decline(op, new, rw):
    raise Decline("not today")


@pytest.mark.parametrize(
    ("rules", "words"),
    [
        (Rules(), "2:8: note: no rule converts 'arith.divui'"),
        (rules_of(decline), "2:8: note: not today"),
        (rules_of(lambda op, new, rw: None), "2:8: error: 'arith.divui' op is illegal, and a rule has left it"),
        (rules_of(lambda op, new, rw: arith.DivUI(new.lhs, new.rhs)), "never comes to an end"),
    ],
)
@pytest.mark.parametrize("illegal", [["arith"], "arith.divui", lambda op: isinstance(op, arith.DivUI)])
def test_an_illegal_op_that_stays_is_an_error_with_the_reason(rules, words, illegal):
    with pytest.raises(CompileError, match=words):
        gpuopt.convert(gpuopt.parse(DIVISION), rules, illegal=illegal)


@pytest.mark.parametrize(
    "options",
    [
        {"illegal": ["arith.div"]},
        {"illegal": ["arit"]},
        {"illegal": [arith.DivUI]},
        {"types": {i32: i64, i64: i32}.get},
    ],
)
def test_a_mistake_in_the_call_is_refused(options):
    with pytest.raises(ValueError, match="not the name of|change in turn"):
        gpuopt.convert(gpuopt.parse(DIVISION), Rules(), **options)


def test_the_trace_shows_each_rule_and_each_reason(capsys):
    rules = rules_of(decline) + rules_of(lambda op, new, rw: arith.DivSI(new.lhs, rw(arith.OrI(new.lhs, new.rhs))))
    module = gpuopt.parse(DIVISION)
    with gpuopt.tracing_rules():
        gpuopt.convert(module, rules, illegal=["arith.divui"])
    declined, applied, *lines = capsys.readouterr().err.splitlines()
    assert declined.startswith("<string>:2:8: rule 'decline' (test_convert.py:")
    assert declined.endswith(") declines 'arith.divui': not today")
    assert applied.startswith("<string>:2:8: rule '<lambda>' (test_convert.py:")
    assert lines == [
        "  - %0 = arith.divui %arg0, %arg0 : i32",
        "  + %new0 = arith.ori %arg0, %arg0 : i32",
        "  + %new1 = arith.divsi %arg0, %new0 : i32",
        "  = %0 is now %new1",
    ]
    gpuopt.run_pipeline(module, "builtin.module(canonicalize)")
    assert "arith.ori" not in str(module) and capsys.readouterr().err == ""


def test_the_trace_changes_no_output_and_is_only_text(command):
    text = CARRIERS.replace("%r = scf.for", '%dead = arith.addi %n, %c0 : index loc("\\1B[2J":1:1)\n%r = scf.for')
    flags = "gpuopt", "-canonicalize", "-convert-gpu-to-llvm"
    plain, traced = command(*flags, input=text.encode()), command(*flags, "--trace-rules", input=text.encode())
    assert traced.returncode == 0 and traced.stdout == plain.stdout
    assert traced.stderr.startswith(b"// -----// IR Rewrites In Canonicalizer (canonicalize)")
    assert b"\\1B[2J:1:1: unused\n  - %1 = arith.addi %arg0, %c0 : index\n" in traced.stderr
    assert b" = llvm.add " in traced.stderr and b"\x1b" not in traced.stderr
