"""The general passes keep what a program does, and end promptly."""

import itertools
import re
from pathlib import Path

import pytest

import gpuopt
from gpuopt.dialects import func, memref
from gpuopt.ir.diagnostics import handling_diagnostics
from gpuopt.rewrite import inlining
from gpuopt.semantics import integers
from gpuopt.semantics.ranges import IntRange, binary_range, comparison_range
from gpuopt.simulator import Program

INPUTS = Path(__file__).parents[2] / "Simulator/Inputs"
PASSES = [
    "inline",
    "sccp",
    "loop-invariant-code-motion",
    "control-flow-sink",
    "int-range-optimizations",
    "arith-unsigned-when-equivalent",
    "arith-int-range-narrowing{int-bitwidths-supported=8,16,32}",
    "sroa",
    "mem2reg",
    "remove-dead-values",
    "duplicate-function-elimination",
    "topological-sort",
]


def after(text, passes):
    module, said = gpuopt.parse(text), []
    with handling_diagnostics(said.append):
        gpuopt.run_pipeline(module, f"builtin.module({passes})")
    return module, " ".join(map(str, said))


def output_of(module):
    program = Program(module)
    program.call("main")
    return program.output


@pytest.mark.parametrize("path", sorted(INPUTS.glob("programs/*.mlir")), ids=lambda path: path.stem)
def test_a_program_keeps_its_output(path):
    assert output_of(after(path.read_text(), ",".join(PASSES))[0]) == path.with_suffix(".out").read_text()


@pytest.mark.parametrize(
    "name",
    ["dead_values_unreachable_block", "licm_remainder_zero_trips", "range_affine_mod_wraps", "sccp_cf_loop_extract"],
)
def test_a_program_that_is_easily_miscompiled(name):
    text = (INPUTS / f"optimizer/{name}.mlir").read_text()
    module, _ = after(text, re.search(r"FLAGS: -(.*)", text)[1])
    assert output_of(module).split() == re.search(r"RIGHT: prints (.*)", text)[1].split()


def test_an_inlined_buffer_does_not_pile_up_in_a_loop():
    text = (INPUTS / "optimizer/inline_alloca_into_loop.mlir").read_text().replace("100000 :", "100 :")
    module, _ = after(text, "inline")
    (buffer,) = module.find(memref.Alloca)
    assert buffer.parent_op.sym_name == "main"
    assert output_of(module) == "100\n"


@pytest.mark.parametrize(
    ("allocation", "loop"),
    [
        ("%m = memref.alloca(%n) : memref<?xf32>", "scf.for %i = %n to %end step %n"),
        ("%s = memref.alloca() : memref<4xf32>  %m = memref.cast %s : memref<4xf32> to memref<?xf32>",
         "scf.forall (%i) in (%n)"),
    ],
)  # fmt: skip
def test_a_buffer_that_cannot_be_shared_keeps_its_call(allocation, loop):
    module, said = after(
        f"""func.func private @use(memref<?xf32>)
        func.func private @f(%n: index) {{ {allocation}  call @use(%m) : (memref<?xf32>) -> ()  return }}
        func.func @main(%n: index, %end: index) {{ {loop} {{ func.call @f(%n) : (index) -> () }} return }}""",
        "inline",
    )
    assert "f" in [call.callee for call in module.find(func.Call)]
    assert "would pile up in the loop" in said


def test_inlining_stops_before_the_program_explodes(monkeypatch):
    monkeypatch.setattr("gpuopt.passes.general.inline._FREE_GROWTH", 100)
    calls = [f"func.func private @f{n + 1}() {{ {f'call @f{n}() : () -> () ' * 2} return }}" for n in range(40)]
    leaf = 'func.func private @f0() { vector.print str "x"  return }'
    module, said = after(" ".join([leaf, *calls, "func.func @main() { call @f40() : () -> () return }"]), "inline")
    assert len(module.walk()) < 5000
    assert "would grow too large" in said


@pytest.mark.parametrize("kept", [None, 150])
def test_a_long_chain_of_calls_is_inlined_from_the_top(kept, monkeypatch):
    moved, relocate = [], inlining._relocate
    monkeypatch.setattr(inlining, "_relocate", lambda body, loc: (moved.extend(body.walk()), relocate(body, loc)))
    chain = [
        f"func.func private @f{n + 1}() {{ call @f{n}() {'{no_inline}' if n == kept else ''} : () -> ()"
        f' vector.print str "{n} "  return }}'
        for n in range(300)
    ]
    text = " ".join(
        ["func.func private @f0() { return }", *chain, "func.func @main() { call @f300() : () -> () return }"]
    )
    module, _ = after(text, "inline")
    assert [call.callee for call in module.find(func.Call)] == ([f"f{kept}"] if kept else [])
    assert len(module.find(func.Func)) == (2 if kept else 1)
    assert output_of(module).split() == [str(n) for n in range(300)]
    assert len(moved) < 3000  # of 45,000 from the bottom up


@pytest.mark.parametrize("visibility", ["private", "public"])
def test_a_chain_of_calls_may_be_deeper_than_locations_can_nest(visibility):
    chain = [f"func.func {visibility} @f{n + 1}() {{ call @f{n}() : () -> () return }}" for n in range(1600)]
    ends = 'func.func @f0() { vector.print str "x"  return } func.func @main() { call @f1600() : () -> () return }'
    assert not after(" ".join([ends, *chain]), "inline{default-pipeline=}")[0].find(func.Call)


@pytest.mark.parametrize("size", [1, 2, 3, 7])
def test_inlining_a_ring_of_calls_ends(size):
    ring = [f"func.func @f{n}() {{ call @f{(n + 1) % size}() : () -> () return }}" for n in range(size)]
    assert len(after(" ".join(ring), "inline")[0].find(func.Call)) == size


def test_the_range_of_a_recursive_argument_settles():
    module, _ = after(
        """func.func private @count(%n: i64) {
          %one = arith.constant 1 : i64
          %next = arith.addi %n, %one : i64
          call @count(%next) : (i64) -> ()
          return
        }
        func.func @main() { %zero = arith.constant 0 : i64  call @count(%zero) : (i64) -> ()  return }""",
        "int-range-optimizations",
    )
    assert "arith.addi" in gpuopt.to_text(module)


WIDTH = 3
RANGES = [IntRange.of(low, high, WIDTH) for low in range(-4, 4) for high in range(low, 4)]
RANGES += [IntRange.of(low, high, WIDTH, is_signed=False) for low in range(4) for high in range(4, 8)]
MEMBERS = {each: [number for number in range(8) if each.may_be(number)] for each in RANGES}


@pytest.mark.parametrize("name", integers.EXACT)
def test_a_range_holds_every_result(name):
    results = {(x, y): integers.calculate(name, x, y, WIDTH) for x in range(8) for y in range(8)}
    for a, b in itertools.product(RANGES, RANGES):
        found = binary_range(name, a, b)
        possible = {results[pair] for pair in itertools.product(MEMBERS[a], MEMBERS[b])} - {None}
        assert all(map(found.may_be, possible)), (a, b)


@pytest.mark.parametrize("predicate", ["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"])
def test_a_decided_comparison_is_right(predicate):
    for a, b in itertools.product(RANGES, RANGES):
        if (verdict := comparison_range(predicate, a, b).constant) is not None:
            assert {integers.compare(predicate, x, y, WIDTH) for x in MEMBERS[a] for y in MEMBERS[b]} == {verdict}


@pytest.mark.parametrize(("width", "is_signed"), list(itertools.product([1, 2, 5], [True, False])))
def test_a_cast_range_holds_every_result(width, is_signed):
    for each in RANGES:
        numbers = [number - 8 if is_signed and number > 3 else number for number in MEMBERS[each]]
        assert all(map(each.resized(width, is_signed).may_be, numbers))
