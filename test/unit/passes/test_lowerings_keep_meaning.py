"""Programs give the same results after the passes that rewrite their vectors, views and layouts."""

from pathlib import Path

import numpy as np
import pytest

import gpuopt
from gpuopt.ir import Rules
from gpuopt.passes.vector import contractions, masks, reductions, reshapes, shuffles, transfers, unrolling
from gpuopt.rewrite.greedy import apply_greedily
from gpuopt.simulator import Program

PROGRAMS = sorted((Path(__file__).parents[2] / "Simulator/Inputs/programs").glob("*.mlir"))
BUFFER = "memref<4x6xi32>"


def outcome(body, rewrite=None):
    """Runs `body`, which has the buffer %a and the constants %c0 to %c3. Returns the buffer and the ops' names."""
    constants = "\n".join(f"%c{number} = arith.constant {number} : index" for number in range(4))
    module = gpuopt.parse(f"func.func @f(%a: {BUFFER}) {{ {constants}\n{body}\nreturn }}")
    if isinstance(rewrite, Rules):
        apply_greedily(module, rewrite)
    gpuopt.run_pipeline(module, f"builtin.module({rewrite if isinstance(rewrite, str) else 'symbol-dce'})")
    data = np.random.default_rng(0).integers(-9, 9, (4, 6), np.int32)
    Program(module).call("f", data)
    return data, {op.name for op in module.walk()}


def check(body, rewrite, gone):
    (before, old_names), (after, names) = outcome(body), outcome(body, rewrite)
    assert gone in old_names - names
    np.testing.assert_array_equal(after, before)


WHOLE = f"%v = vector.load %a[%c0, %c0] : {BUFFER}, vector<4x6xi32>\n"
ROW = f"%r = vector.load %a[%c1, %c0] : {BUFFER}, vector<6xi32>\n"


def stored(type):
    return f"\nvector.store %y, %a[%c0, %c0] : {BUFFER}, vector<{type}xi32>"


@pytest.mark.parametrize("strategy", ["inner-parallel", "inner-reduction"])
@pytest.mark.parametrize(("dims", "kept"), [("0, 2", "3"), ("1", "2x4"), ("0, 1", "4")])
def test_multi_reductions(strategy, dims, kept):
    body = f"""{WHOLE} %cube = vector.shape_cast %v : vector<4x6xi32> to vector<2x3x4xi32>
        %acc = arith.constant dense<5> : vector<{kept}xi32>
        %y = vector.multi_reduction <add>, %cube, %acc [{dims}] : vector<2x3x4xi32> to vector<{kept}xi32>"""
    passes = f"func.func(lower-vector-multi-reduction{{lowering-strategy={strategy}}})"
    check(body + stored(kept), passes, "vector.multi_reduction")


PRODUCT = """%t = vector.transpose %v, [1, 0] : vector<4x6xi32> to vector<6x4xi32>
    %acc = arith.constant dense<1> : vector<4x4xi32>
    %y = vector.contract {iterator_types = ["parallel", "parallel", "reduction"], indexing_maps = [
        affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (k, j)>, affine_map<(i, j, k) -> (i, j)>]}
        %v, %t, %acc : vector<4x6xi32>, vector<6x4xi32> into vector<4x4xi32>"""
MASKED = """%m = vector.create_mask %c2, %c3 : vector<4x6xi1>
    %zero = arith.constant dense<0> : vector<4x6xi32>
    %y = arith.select %m, %v, %zero : vector<4x6xi1>, vector<4x6xi32>"""
SHUFFLED = """%h = vector.load %a[%c2, %c0] : memref<4x6xi32>, vector<2xi32>
    %g = vector.load %a[%c3, %c0] : memref<4x6xi32>, vector<3xi32>
    %e:6 = vector.to_elements %r : vector<6xi32>
    %f:2 = vector.to_elements %h : vector<2xi32>
    %k:3 = vector.to_elements %g : vector<3xi32>
    %y = vector.from_elements %f#1, %e#5, %k#0, %e#0, %k#2, %f#1 : vector<6xi32>"""
INTERLEAVED = """%h = vector.load %a[%c2, %c0] : memref<4x6xi32>, vector<3xi32>
    %g = vector.load %a[%c3, %c0] : memref<4x6xi32>, vector<3xi32>
    %y = vector.interleave %h, %g : vector<3xi32> -> vector<6xi32>"""
READ = f"""%pad = arith.constant 0 : i32
    %y = vector.transfer_read %a[%c1, %c1], %pad {{in_bounds = [true, true]}} : {BUFFER}, vector<2x3xi32>"""


@pytest.mark.parametrize(
    ("body", "patterns", "gone"),
    [
        (WHOLE + PRODUCT + stored("4x4"), contractions.contraction_patterns("outerproduct"), "contract"),
        (WHOLE + PRODUCT + stored("4x4"), reshapes.transpose_patterns("shuffle1d"), "transpose"),
        (WHOLE + MASKED + stored("4x6"), masks.mask_row_patterns + masks.lane_mask_patterns(True), "create_mask"),
        (ROW + SHUFFLED + stored("6"), shuffles.shuffle_tree_patterns, "from_elements"),
        (INTERLEAVED + stored("6"), shuffles.interleave_shuffle_patterns, "interleave"),
        (READ + stored("2x3"), transfers.load_store_patterns(2), "transfer_read"),
        (
            ROW + "%y = vector.broadcast %r : vector<6xi32> to vector<3x6xi32>" + stored("3x6"),
            unrolling.broadcast_patterns,
            "broadcast",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) and value.isidentifier() else "",
)
def test_a_set_of_patterns_works_alone(body, patterns, gone):
    check(body, patterns, f"vector.{gone}")


@pytest.mark.parametrize("inclusive", ["true", "false"])
def test_scans(inclusive):
    body = f"""{WHOLE} {ROW} %y, %last = vector.scan <add>, %v, %r {{inclusive = {inclusive}, reduction_dim = 0}}
        : vector<4x6xi32>, vector<6xi32>"""
    given, _ = outcome("")
    found, _ = outcome(body + stored("4x6"), reductions.scan_patterns)
    terms = given if inclusive == "true" else np.vstack([given[1], given[:-1]])
    np.testing.assert_array_equal(found, terms.cumsum(0))


VIEWS = {
    "subview": (f"subview %a[%c1, 1] [2, 3] [2, 2] : {BUFFER} to", "memref<2x3xi32, strided<[12, 2], offset: ?>>"),
    "expand_shape": (f"expand_shape %a [[0], [1, 2]] output_shape [4, 2, 3] : {BUFFER} into", "memref<4x2x3xi32>"),
    "collapse_shape": (f"collapse_shape %a [[0, 1]] : {BUFFER} into", "memref<24xi32>"),
}


@pytest.mark.parametrize(
    ("dialect", "passes"), [("memref", "fold-memref-alias-ops"), ("affine", "affine-fold-memref-alias-ops")]
)
@pytest.mark.parametrize("name", VIEWS)
def test_accesses_through_views(name, dialect, passes):
    view, type = VIEWS[name]
    there, here = {"subview": ("%c1, %c2", "%c0, %c1"), "expand_shape": ("%c3, %c1, %c2", "%c0, %c1, %c0")}.get(
        name, ("%far", "%c2")
    )
    body = f"""%far = arith.constant 17 : index
        %view = memref.{view} {type}
        %x = {dialect}.load %view[{there}] : {type}
        {dialect}.store %x, %view[{here}] : {type}"""
    check(body, passes, f"memref.{name}")


@pytest.mark.parametrize(("name", "indices"), [("expand_shape", "%c3, %c1, %c0"), ("collapse_shape", "%c2")])
def test_vector_accesses_through_reshapes(name, indices):
    view, type = VIEWS[name]
    body = f"""%view = memref.{view} {type}
        %y = vector.load %view[{indices}] : {type}, vector<3xi32>"""
    check(body + stored("3"), "fold-memref-alias-ops", f"memref.{name}")


def test_a_transfer_through_an_expansion():
    view, type = VIEWS["expand_shape"]
    body = f"""%view = memref.{view} {type}
        %pad = arith.constant 0 : i32
        %y = vector.transfer_read %view[%c2, %c1, %c0], %pad {{in_bounds = [true]}} : {type}, vector<3xi32>"""
    check(body + stored("3"), "fold-memref-alias-ops", "memref.expand_shape")


def test_a_layout_moves_into_subscripts():
    tiled = "memref<4x6xi32, affine_map<(i, j) -> (j floordiv 2, i, j mod 2)>>"
    body = f"""%t = memref.alloc() : {tiled}
        affine.for %i = 0 to 4 {{ affine.for %j = 0 to 6 {{
          %x = affine.load %a[%i, %j] : {BUFFER}
          affine.store %x, %t[3 - %i, %j] : {tiled}
        }} }}
        affine.for %i = 0 to 4 {{ affine.for %j = 0 to 6 {{
          %x = memref.load %t[%i, %j] : {tiled}
          memref.store %x, %a[%i, %j] : {BUFFER}
        }} }}"""
    np.testing.assert_array_equal(outcome(body, "normalize-memrefs")[0], outcome("")[0][::-1])


@pytest.mark.parametrize("path", PROGRAMS, ids=lambda path: path.stem)
def test_a_program_keeps_its_output(path):
    module = gpuopt.parse(path.read_text())
    passes = (
        "normalize-memrefs,expand-realloc,memref-expand,fold-memref-alias-ops,affine-fold-memref-alias-ops,"
        "math-uplift-to-fma,math-extend-to-supported-types,arith-emulate-unsupported-floats{source-types=bf16},"
        "convert-math-to-funcs,math-expand-ops,arith-expand{include-bf16},"
        "func.func(lower-vector-mask,lower-vector-multi-reduction,lower-vector-to-from-elements-to-shuffle-tree)"
    )
    gpuopt.run_pipeline(module, f"builtin.module({passes})")
    program = Program(module)
    program.call("main")
    assert program.output == path.with_suffix(".out").read_text()
