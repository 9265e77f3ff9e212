"""Kernels of CUDA Fortran, launched from Python, give what NumPy gives."""

import numpy as np
import pytest
from fortran import INPUTS, assemble, fir_of

import gpuopt
from gpuopt.simulator import Fault, Program


@pytest.fixture(scope="module")
def fir():
    return fir_of((INPUTS / "kernels.cuf").read_text())


@pytest.fixture(scope="module")
def program(fir):
    return Program(fir, profile=True)


def normal(*shape, dtype=np.float32):
    return np.random.default_rng(0).normal(size=shape).astype(dtype, order="F")


def integers(*shape):
    return np.zeros(shape, np.int32, order="F")


def test_value_arguments_and_explicit_shapes(program):
    x, y = normal(100), np.ones(100, np.float32)
    program.launch("SAXPY", 4, 32, 100, 2.0, x, y)
    assert (y == 2 * x + 1).all()


def test_shared_tiles(program):
    a, b, c = normal(20, 35, dtype=float), normal(35, 17, dtype=float), np.zeros((20, 17), order="F")
    program.launch("mm", (2, 2), (16, 16), a, b, c, 20, 35, 17)
    np.testing.assert_allclose(c, a @ b)


def test_device_procedures(program):
    y, i = np.full(50, 0.01, np.float32), np.arange(1, 51)
    program.launch("envelope", 2, 32, y, 50)
    wave = np.exp(-0.5 * (i / 3) ** 2) / (3 * np.sqrt(2 * np.pi)) * np.sin((i - 1) % 32 + 1)
    np.testing.assert_allclose(y, np.maximum(0.01, abs(wave)), rtol=1e-5)


def test_dynamic_shared_memory_and_atomics(program):
    x, total = normal(300), np.zeros((), np.float32)
    program.launch("block_sum", 5, 64, x, 300, total, shared_bytes=256)
    np.testing.assert_allclose(total, x.sum(), rtol=1e-4)
    keys, bins = np.arange(0, 3000, 7, dtype=np.int32) ** 2, integers(256)
    program.launch("histogram", 7, 64, keys, keys.size, bins)
    assert (bins == np.bincount(keys & 255, minlength=256)).all()


def test_votes(program):
    x, counts = normal(256), integers(8)
    program.launch("count_positive", 2, 128, x, counts)
    assert (counts == (x.reshape(8, 32) > 0).sum(axis=1)).all()


def test_complex_logical_and_character_data(program):
    inside, glyph = np.zeros((12, 8), bool, order="F"), np.zeros((12, 8), "S1", order="F")
    program.launch("mandelbrot", (2, 1), (8, 8), inside, glyph, 12, 8)
    c = (3 * np.arange(1, 13)[:, None] / 12 - 2) + 1j * (2 * np.arange(1, 9) / 8 - 1)
    z, laps = 0 * c, np.zeros(c.shape, int)
    for _ in range(100):
        goes_on = (z * z.conj()).real < 4
        z, laps = np.where(goes_on, z * z + c, z), laps + goes_on
    cases = [laps <= 3, (laps <= 9) | (laps == 11), laps == 100]
    assert (inside == (laps == 100)).all()
    assert (glyph == np.select(cases, [b" ", b".", b"#"], (laps % 10).astype("S1"))).all()
    flags = normal(32, 4) > 0
    wanted = ~flags | (np.arange(4) == 0)
    program.launch("by_row", 1, (32, 4), flags)
    assert (flags == wanted).all()


def test_a_module_s_array_must_be_allocated(program):
    with pytest.raises(Fault, match=r"writes norms\(1\), but norms is not allocated"):
        program.launch("normalise", 1, 8, normal(4, 8))


def test_assumed_shapes_and_sections(program):
    a = normal(4, 6) ** 2
    wanted = a / np.linalg.norm(a, axis=0)
    program.call("reserve", 6)
    program.launch("normalise", 1, 8, a)
    np.testing.assert_allclose(a, wanted, rtol=1e-6)


def test_grid_groups_and_clusters(program):
    u, ids = np.ones(100, np.float32), integers(8)
    program.launch("relax", 2, 16, u, 100)
    np.testing.assert_allclose(u, 0.5 + (np.arange(100) % 32 + 1) / 32)
    program.launch("label_blocks", (4, 2), 2, ids)
    assert (ids == 1).all()


@pytest.mark.parametrize(
    ("module", "wanted"), [("arg_ref", [1, 2, 3, 4]), ("arg_value", [1] * 4), ("whole_assign", [1] * 4)]
)
def test_predefined_variables_as_values(program, module, wanted):
    a = integers(4)
    program.launch(f"_QMedge_{module}_mPk", 1, 4, a)
    assert a.tolist() == wanted


def test_predefined_variables_in_an_atomic(program):
    top, a = np.array(9, np.int32), integers(4)
    program.launch("_QMedge_atomic_arg_mPk", 1, 4, top, a)
    assert (top, a.tolist()) == (9, [10] * 4)


@pytest.mark.parametrize(("module", "column"), [("block", [1, 0, 1, 0, 1]), ("do_concurrent", [3, 1, 1, 4, 5])])
def test_predefined_variables_in_constructs(program, module, column):
    a = integers(5, 3)
    program.launch(f"_QMedge_{module}_mPk", 1, 3, a, 5)
    assert a.T.tolist() == [column] * 3


def test_predefined_variables_in_a_loop_kernel(program):
    a = integers(100)
    program.call("fill", a, 100)
    assert (a == np.arange(100) % 64 + 1).all()


def test_printing(program):
    program.launch("_QMedge_print_mPk", 2, 1)
    assert program.output == " thread 1 of block 1\n thread 1 of block 2\n"


@pytest.mark.parametrize(
    ("arguments", "problem"),
    [
        ((1, 2.0), r"takes 4 arguments \(n, a, x, y\), but got 2"),
        ((1.5, 2.0, normal(1), normal(1)), "'n' of 'saxpy' is of type int32"),
        ((2**31, 2.0, normal(1), normal(1)), "cannot hold"),
        ((1, 2.0, np.ones(1), normal(1)), "'x' of 'saxpy' needs a NumPy array of float32, not float64"),
        ((1, 2.0, normal(2, 3).T, normal(1)), "in Fortran's order"),
    ],
)
def test_wrong_arguments(program, arguments, problem):
    with pytest.raises((TypeError, ValueError), match=problem):
        program.launch("saxpy", 1, 1, *arguments)


def test_all_reach_ptx(fir, command, tmp_path):
    assert assemble(fir, command, tmp_path).count(".entry ") == 19


def test_the_pass_leaves_no_fir(fir):
    module = gpuopt.parse(fir)
    gpuopt.run_pipeline(module, "builtin.module(convert-cuf-to-gpu)")
    assert "!fir." not in str(module)
    assert {op.dialect for op in module.walk()}.isdisjoint({"fir", "cuf"})
