"""`--profile` counts sectors, passes through the banks, and divergence."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from simulated import LEVELS, launch, lowered, main

from gpuopt.simulator import Program

RUN = str(Path(sys.executable).with_name("gpuopt-run"))


def transpose(width):
    matrix, tile = "memref<32x32xf32>", f"memref<32x{width}xf32, #gpu.address_space<workgroup>>"
    body = f"""%x = memref.load %in[%ty, %tx] : {matrix}
        memref.store %x, %tile[%ty, %tx] : {tile}
        gpu.barrier
        %y = memref.load %tile[%tx, %ty] : {tile}
        memref.store %y, %out[%ty, %tx] : {matrix}"""
    kernel = launch(body, 1, 32, buffers=f"workgroup(%tile : {tile})").replace("%sy = %c1", "%sy = %c32")
    start = f"%in = gpu.alloc () : {matrix} %out = gpu.alloc () : {matrix} %one = arith.constant 1.0 : f32"
    return main(f"{start} gpu.memset %in, %one : {matrix}, f32\n{kernel}")


def profile(text, passes=""):
    program = Program(lowered(text, passes), profile=True)
    program.call("main")
    return program.profile


@pytest.mark.parametrize("passes", LEVELS)
@pytest.mark.parametrize(("width", "conflicts"), [(32, 32), (33, 1), (34, 2)])
def test_a_column_of_a_tile_conflicts_until_it_is_padded(width, conflicts, passes):
    counts = [
        (each.space, each.requests, each.transactions // 32)
        for each in profile(transpose(width), passes).accesses.values()
    ]
    assert counts == [("global", 32, 4), ("shared", 32, 1), ("shared", 32, conflicts), ("global", 32, 4)]


@pytest.mark.parametrize(
    ("place", "width", "index", "requests", "transactions"),
    [
        ("%g", 1, "0", 1, 1),
        ("%g", 1, "d0 + 1", 1, 5),
        ("%g", 1, "d0 * 2", 1, 8),
        ("%g", 1, "d0 * 32", 1, 32),
        ("%g", 4, "d0 * 4", 1, 16),
        ("%g", 8, "d0 * 8", 2, 64),
        ("%s", 1, "0", 1, 1),
        ("%s", 1, "d0 * 2", 1, 2),
        ("%s", 1, "d0 * 3", 1, 1),
        ("%s", 4, "d0 * 4", 1, 4),
    ],
)
def test_transactions_follow_from_the_addresses(place, width, index, requests, transactions):
    types = {"%g": "memref<1024xi32>", "%s": "memref<1024xi32, 3>"}
    body = f"""%at = affine.apply affine_map<(d0) -> ({index})>(%tx)
        %v = vector.broadcast %i1 : i32 to vector<{width}xi32>
        vector.store %v, {place}[%at] : {types[place]}, vector<{width}xi32>"""
    text = main(f"%g = gpu.alloc () : {types['%g']}\n" + launch(body, 1, 32, buffers=f"workgroup(%s : {types['%s']})"))
    (count,) = profile(text).accesses.values()
    assert (count.requests, count.transactions) == (requests, transactions)


@pytest.mark.parametrize("passes", LEVELS[:2])
@pytest.mark.parametrize(("limit", "divergences"), [(16, 2), (32, 0)])
def test_a_branch_diverges_in_the_warps_that_it_parts(limit, divergences, passes):
    body = f'%low = arith.cmpi ult, %t, %i{limit} : i32 scf.if %low {{ gpu.printf "" }}'
    (count,) = profile(main(launch(body, 2, 64)), passes).branches.values()
    assert (count.runs, count.divergences) == (4, divergences)


def test_the_reports_put_the_worst_first(tmp_path):
    source, listing, page = tmp_path / "a<b>.mlir", tmp_path / "counts.json", tmp_path / "page.html"
    source.write_text(transpose(32) + "\n// <script>")
    flags = ["--profile", "--profile-json", listing, "--html-report", page]
    done = subprocess.run([RUN, source, *flags], capture_output=True, text=True, check=True)
    worst = {"line": 8, "op": "memref.load", "space": "shared", "requests": 32, "transactions": 1024}
    assert json.loads(listing.read_text())[0] == worst
    assert "pad the tile" in done.stderr.splitlines()[1]
    assert (
        'id="line8" style=' in page.read_text() and "<script" not in page.read_text() and "a<b>" not in page.read_text()
    )
    refused = subprocess.run([RUN, source, "--html-report", source], capture_output=True, text=True, check=False)
    assert refused.returncode == 1 and "would overwrite the input" in refused.stderr
