"""Tiling, fusing and decomposing keep what a program computes, or decline before they change it."""

import random

import numpy as np
import pytest

import gpuopt
from gpuopt.dialects import linalg, scf
from gpuopt.interfaces.tiling import TILING, tiling_of
from gpuopt.ir import Decline, Rewriter
from gpuopt.passes.linalg.decomposition import decomposition
from gpuopt.passes.linalg.tile_fusion import fuse_into, fuse_producers
from gpuopt.passes.linalg.tiling import tile_with_for, tile_with_forall
from gpuopt.simulator import Program

A = np.arange(35, dtype=np.float32).reshape(5, 7) % 11 - 3
LOWER = "builtin.module(one-shot-bufferize{bufferize-function-boundaries},convert-linalg-to-loops,lower-affine)"


def through_map(index, size):
    """Column `j` of the result is column `index` of the argument."""
    return f"""
        %room = tensor.empty() : tensor<5x{size}xf32>
        %r = linalg.generic {{indexing_maps = [affine_map<(i, j) -> (i, {index})>, affine_map<(i, j) -> (i, j)>],
                              iterator_types = ["parallel", "parallel"]}}
            ins(%a : tensor<5x7xf32>) outs(%room : tensor<5x{size}xf32>) {{
        ^bb0(%x: f32, %old: f32):
          linalg.yield %x : f32
        }} -> tensor<5x{size}xf32>"""


PAD = """
    %padded = tensor.pad %a low[3, 0] high[1, 2] {
    ^bb0(%i: index, %j: index):
      tensor.yield %one : f32
    } : tensor<5x7xf32> to tensor<9x9xf32>"""
PADDED = np.pad(A, [(3, 1), (0, 2)], constant_values=1)
PACK = """
    %tiles = tensor.empty() : tensor<3x3x3x2xf32>
    %packed = linalg.pack %a padding_value(%one : f32) outer_dims_perm = [1, 0] inner_dims_pos = [1, 0]
        inner_tiles = [3, 2] into %tiles : tensor<5x7xf32> -> tensor<3x3x3x2xf32>"""
# Each computes `%r` from `%a`, and has what NumPy makes of `A`.
PROGRAMS = {
    "matmul": (
        """%room = tensor.empty() : tensor<7x5xf32>
        %t = linalg.transpose ins(%a : tensor<5x7xf32>) outs(%room : tensor<7x5xf32>) permutation = [1, 0]
        %square = tensor.empty() : tensor<5x5xf32>
        %init = linalg.fill ins(%one : f32) outs(%square : tensor<5x5xf32>) -> tensor<5x5xf32>
        %r = linalg.matmul ins(%a, %t : tensor<5x7xf32>, tensor<7x5xf32>) outs(%init : tensor<5x5xf32>)
            -> tensor<5x5xf32>""",
        A @ A.T + 1,
    ),
    "convolution": (
        PAD
        + """
        %room = tensor.empty() : tensor<5x3xf32>
        %init = linalg.fill ins(%one : f32) outs(%room : tensor<5x3xf32>) -> tensor<5x3xf32>
        %r = linalg.conv_2d ins(%padded, %a : tensor<9x9xf32>, tensor<5x7xf32>) outs(%init : tensor<5x3xf32>)
            -> tensor<5x3xf32>""",
        np.einsum("hwyx,yx", np.lib.stride_tricks.sliding_window_view(PADDED, A.shape), A) + 1,
    ),
    "dynamic with an index": (
        """%any = tensor.cast %a : tensor<5x7xf32> to tensor<?x?xf32>
        %squares = linalg.square ins(%any : tensor<?x?xf32>) outs(%any : tensor<?x?xf32>) -> tensor<?x?xf32>
        %sums = linalg.map ins(%squares : tensor<?x?xf32>) outs(%any : tensor<?x?xf32>) (%x: f32, %old: f32) {
          %j = linalg.index 1 : index
          %n = arith.index_cast %j : index to i32
          %y = arith.sitofp %n : i32 to f32
          %z = arith.addf %x, %y : f32
          linalg.yield %z : f32
        }
        %r = tensor.cast %sums : tensor<?x?xf32> to tensor<5x7xf32>""",
        A * A + np.arange(7),
    ),
    "pad": (PAD.replace("%padded", "%r"), PADDED),
    "pack": (
        PACK.replace("%packed", "%r"),
        np.pad(A, [(0, 1), (0, 2)], constant_values=1).reshape(3, 2, 3, 3).transpose(2, 0, 3, 1),
    ),
    "unpack": (
        PACK
        + """
        %room = tensor.empty() : tensor<5x7xf32>
        %r = linalg.unpack %packed outer_dims_perm = [1, 0] inner_dims_pos = [1, 0] inner_tiles = [3, 2]
            into %room : tensor<3x3x3x2xf32> -> tensor<5x7xf32>""",
        A,
    ),
    "softmax": (
        "%r = linalg.softmax dimension(1) ins(%a : tensor<5x7xf32>) outs(%a : tensor<5x7xf32>) -> tensor<5x7xf32>",
        np.exp(A) / np.exp(A).sum(1, keepdims=True),
    ),
    "halved": (through_map("j floordiv 2", 12), A[:, np.arange(12) // 2]),
    "reversed": (through_map("6 - j", 7), A[:, ::-1]),
    "wrapped": (through_map("j mod 4", 10), A[:, np.arange(10) % 4]),
}


def program(name):
    """The module, and its last op that can be tiled."""
    body, wanted = PROGRAMS[name]
    type = f"tensor<{'x'.join(map(str, wanted.shape))}xf32>"
    module = gpuopt.parse(f"""func.func @f(%a: tensor<5x7xf32>) -> {type} {{
        %one = arith.constant 1.0 : f32
        {body}
        return %r : {type}
    }}""")
    return module, [op for op in module.walk() if TILING.of(op)][-1]


def check(module, name):
    gpuopt.verify(module)
    gpuopt.rewrite_greedily(module, decomposition)
    gpuopt.run_pipeline(module, LOWER)
    np.testing.assert_allclose(Program(module).call("f", A.copy()), PROGRAMS[name][1], rtol=1e-5)


def fuse_all_into(rw, loop, producers):
    for producer in reversed(producers):
        while any(loop.contains(user) for user in producer.result.users):
            _, loop = fuse_into(rw, producer, loop)


@pytest.mark.parametrize("way", ["for", "fuse", "forall", "threads", "into"])
@pytest.mark.parametrize("name", PROGRAMS)
def test_random_tiles_keep_the_result(name, way):
    choices = random.Random(name + way)
    for _ in range(2):
        (module, op), rw = program(name), Rewriter()
        kinds, before = tiling_of(op).iterator_types(), gpuopt.to_text(module)
        producers = [each for each in module.walk() if TILING.of(each) and each is not op]
        sizes = [choices.choice([0, 2, 3, 4]) if kind == "parallel" or "f" in way[0] else 0 for kind in kinds]
        try:
            if way in ("for", "fuse"):
                tiled = tile_with_for(rw, op, sizes, choices.sample(range(len(kinds)), len(kinds)))
            else:
                tiled = tile_with_forall(rw, op, threads=sizes) if way == "threads" else tile_with_forall(rw, op, sizes)
        except Decline:
            assert gpuopt.to_text(module) == before
            continue
        if way == "fuse":
            fuse_producers(rw, tiled)
        elif way == "into" and tiled.loops:
            fuse_all_into(rw, tiled.loops[0], producers)
        check(module, name)


@pytest.mark.parametrize(
    ("name", "sizes", "reason"),
    [
        ("halved", [0, 3], "cannot index a slice of operand #0 by 'd1 floordiv 2'"),
        ("reversed", [0, 2], r"by '-d1 \+ 6'"),
        ("wrapped", [0, 3], "by 'd1 mod 4'"),
        ("softmax", [0, 2], "needs all of dimension 1"),
        ("matmul", [1, 1, 1, 1], "too many tiles"),
        ("matmul", [-1], "cannot be -1"),
    ],
)
def test_wrong_tiles_are_declined(name, sizes, reason):
    with pytest.raises(Decline, match=reason):
        tile_with_for(Rewriter(), program(name)[1], sizes)


@pytest.mark.parametrize(("name", "sizes"), [("halved", [2, 4]), ("reversed", [2, 0]), ("wrapped", [0, 8])])
def test_odd_maps_are_tiled_where_that_is_right(name, sizes):
    module, op = program(name)
    assert tile_with_for(Rewriter(), op, sizes).loops
    check(module, name)


def test_threads_do_not_share_a_reduction():
    with pytest.raises(Decline, match="not thread safe at axis #2"):
        tile_with_forall(Rewriter(), program("matmul")[1], [2, 2, 2])


@pytest.mark.parametrize(("sizes", "wanted"), [([2, 2], ["transpose", "fill"]), ([2, 2, 2], ["transpose"])])
def test_an_init_is_fused_unless_a_reduction_is_tiled(sizes, wanted):
    (module, op), rw = program("matmul"), Rewriter()
    fused = fuse_producers(rw, tile_with_for(rw, op, sizes))
    assert [each.producer.name.removeprefix("linalg.") for each in fused] == wanted
    check(module, "matmul")


def test_the_fill_of_a_shared_output_moves_into_the_loop():
    (module, op), rw = program("matmul"), Rewriter()
    fill = op.inits[0].op
    new, loop = fuse_into(rw, fill, tile_with_forall(rw, op, [2, 3]).loops[0])
    assert isinstance(new, linalg.Fill) and isinstance(loop, scf.Forall) and new.parent_op is loop and fill.is_unused
    check(module, "matmul")
