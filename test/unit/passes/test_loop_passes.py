"""The loop passes keep what a program does: on random nests, on the sample programs, and on known traps."""

import re
import shlex
from pathlib import Path

import pytest
from random_nests import Nests, does_the_same

import gpuopt
from gpuopt.analysis.affine.bounds import affine_bound, constant_bound, constant_difference, is_at_most
from gpuopt.dialects import scf
from gpuopt.ir import Rewriter
from gpuopt.ir.diagnostics import handling_diagnostics
from gpuopt.passes.loops import scf_unroll
from gpuopt.passes.loops.coalesce import coalesce_nest
from gpuopt.passes.loops.outline import outline
from gpuopt.passes.loops.peel import peel_first, peel_last
from gpuopt.passes.loops.scf_fusion import fuse_siblings
from gpuopt.passes.registry import PASSES
from gpuopt.simulator import Program

TESTS = Path(__file__).parents[2]
PARALLEL = "affine-parallelize,lower-affine,cse"
# What prepares the input, the pass, and how many programs to try.
PIPELINES = [
    ("", "affine-loop-fusion", 40),
    ("", "affine-loop-fusion{maximal}", 15),
    ("", "affine-scalrep", 30),
    ("", "affine-loop-invariant-code-motion", 10),
    ("", "affine-parallelize", 10),
    ("", "affine-loop-tile{tile-sizes=2,3 separate}", 10),
    ("", "affine-loop-unroll{unroll-factor=2 unroll-num-reps=2}", 10),
    ("", "affine-loop-normalize{promote-single-iter}", 6),
    ("", "affine-loop-coalescing", 6),
    ("affine-loop-tile{tile-size=2}", "affine-simplify-min-max", 4),
    ("affine-loop-unroll{unroll-factor=2}", "affine-simplify-structures", 4),
    ("lower-affine,canonicalize", "scf-for-loop-peeling", 10),
    ("lower-affine", "scf-for-loop-peeling{peel-front}", 6),
    ("lower-affine,canonicalize", "affine-loop-coalescing", 6),
    ("lower-affine", "scf-for-to-while", 3),
    (PARALLEL, "scf-parallel-loop-fusion", 30),
    (PARALLEL, "scf-parallel-loop-tiling{parallel-loop-tile-sizes=2 no-min-max-bounds}", 8),
    (PARALLEL, "scf-parallel-loop-tiling{parallel-loop-tile-sizes=3}", 4),
    (PARALLEL, "scf-parallel-for-to-nested-fors", 3),
]
LOOP_PASSES = [name for name in PASSES if name.startswith(("affine-", "scf-"))]


def transform(module, passes):
    """Says whether that changed anything."""
    before = gpuopt.to_text(module)
    with handling_diagnostics(lambda hint: None):
        gpuopt.run_pipeline(module, f"builtin.module(func.func({passes}))")
    return gpuopt.to_text(module) != before


def printed(module):
    program = Program(module)
    program.call("main")
    return program.output


@pytest.mark.parametrize(("preparation", "name", "count"), PIPELINES)
def test_random_nests(preparation, name, count):
    changed = 0
    for seed in range(count):
        text = Nests(seed).text()
        module = gpuopt.parse(text)
        transform(module, preparation)
        if transform(module, name):
            changed += 1
            assert does_the_same(module, text, seed), seed
    assert changed


def test_unroll_and_jam():
    changed = 0
    for seed in range(30):
        text = Nests(seed).text()
        module = gpuopt.parse(text)
        # The pass takes only a loop that starts its function, so the first one gets a function of its own.
        function = module.regions[0].entry.last
        first = next((op for op in function.body.entry.ops if op.name == "affine.for"), None)
        if first is not None:
            outline(Rewriter(), first, "nest")
            for op in module.walk():
                if op.name == "arith.constant" and op.parent_op.symbol_name == "nest":
                    op.move_before(op.next.body.first)
            if transform(module, "affine-loop-unroll-jam{unroll-jam-factor=2}"):
                changed += 1
                assert does_the_same(module, text, seed), seed
    assert changed > 5


@pytest.mark.parametrize("path", sorted((TESTS / "Loops/Inputs").glob("*.mlir")), ids=lambda path: path.stem)
def test_traps(path):
    flag, right = re.match(r"// FLAGS: (.*)\n// RIGHT: prints (.*)\n", path.read_text()).groups()
    name, _, options = shlex.split(flag)[0].lstrip("-").partition("=")
    module = gpuopt.parse(path.read_text())
    transform(module, f"{name}{{{options}}}")
    assert printed(module).split() == right.split()


@pytest.mark.parametrize("name", ["loops_affine_conv", "loops_parallel_matmul"])
def test_sample_programs_under_all_passes_in_turn(name):
    path = TESTS / f"Simulator/Inputs/programs/{name}.mlir"
    module = gpuopt.parse(path.read_text())
    assert transform(module, ",".join(LOOP_PASSES))
    assert printed(module) == path.with_suffix(".out").read_text()


# The transformations of one loop.

SUMS = """
func.func @f(%a: TYPE, %b: TYPE, %s: TYPE) -> (TYPE, TYPE) {
  %three = arith.constant 3 : TYPE
  %x:2 = scf.for %i = %a to %b step %s iter_args(%p = %a, %q = %b) -> (TYPE, TYPE) : TYPE {
    %r = scf.for %j = %a to %b step %three iter_args(%t = %p) -> TYPE : TYPE {
      %u = arith.muli %t, %three : TYPE
      %v = arith.addi %u, %j : TYPE
      scf.yield %v : TYPE
    }
    %w = arith.xori %r, %i : TYPE
    scf.yield %q, %w : TYPE, TYPE
  }
  %y = scf.for %i = %a to %b step %s iter_args(%p = %three) -> TYPE : TYPE {
    %r = scf.for %j = %a to %b step %three iter_args(%t = %p) -> TYPE : TYPE {
      %u = arith.muli %i, %j : TYPE
      %v = arith.addi %t, %u : TYPE
      scf.yield %v : TYPE
    }
    scf.yield %r : TYPE
  }
  return %x#1, %y : TYPE, TYPE
}"""
TRANSFORMATIONS = {
    "unroll": lambda rw, first, second: scf_unroll.unroll(rw, first, 3),
    "peel last": lambda rw, first, second: peel_last(rw, first),
    "peel first": lambda rw, first, second: peel_first(rw, first),
    "coalesce": lambda rw, first, second: coalesce_nest(rw, second),
    "fuse": fuse_siblings,
    "outline": lambda rw, first, second: outline(rw, first, "f"),
}


@pytest.mark.parametrize("type", ["index", "i64"])
@pytest.mark.parametrize("name", TRANSFORMATIONS)
def test_one_loop(name, type):
    text = SUMS.replace("TYPE", type)
    module = gpuopt.parse(text)
    loops = [loop for loop in module.find(scf.For) if loop.enclosing(scf.For) is None]
    assert TRANSFORMATIONS[name](Rewriter(), *loops)
    gpuopt.verify(module)
    before, after = Program(text), Program(module)
    for bounds in (0, 7, 1), (-3, 11, 2), (2, 2, 4), (9, -8, 4), (5, 4, 3), (1, 2, 5):
        assert after.call("f", *bounds) == before.call("f", *bounds)


def test_value_bounds():
    module = gpuopt.parse("""
        func.func @f(%t: tensor<?xf32>, %n: index, %x: f32) {
          %c0 = arith.constant 0 : index
          %c4 = arith.constant 4 : index
          scf.for %i = %c0 to %n step %c4 {
            %size = affine.min affine_map<(i)[n] -> (16, n - i)>(%i)[%n]
            %tile = tensor.extract_slice %t[%i] [%size] [1] : tensor<?xf32> to tensor<?xf32>
            %padded = tensor.pad %tile low[1] high[2] { ^bb(%k: index): tensor.yield %x : f32 }
              : tensor<?xf32> to tensor<?xf32>
          }
          return
        }""")
    (loop,) = module.find(scf.For)
    size, tile, padded = [op.result for op in loop.body.ops[:3]]
    end = loop.upper_bound
    assert (constant_bound(size, upper=False), constant_bound(padded, 0, upper=True)) == (1, 19)
    assert constant_bound(loop.induction_var, upper=True) is None
    assert constant_difference((padded, 0), (tile, 0)) == 3
    assert is_at_most(size, end) and not is_at_most(end, size)
    map, operands = affine_bound(tile, 0, upper=True, stop=lambda value: value is end)
    assert (sorted(str(each) for each in map.results), operands) == (["16", "s0"], [(end, None)])
