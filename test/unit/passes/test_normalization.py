"""`-normalize-memrefs` knows an op only by its model."""

import pytest

import gpuopt
from gpuopt.interfaces.normalization import NORMALIZABLE, TakesAnyLayout
from gpuopt.ir import Op, Value, operand


class Clear(Op, name="buffers.clear"):
    buffer: Value = operand()


class Inspect(Op, name="buffers.inspect"):
    buffer: Value = operand()


NORMALIZABLE.on(Clear)(TakesAnyLayout)
TILED = "memref<16xf32, affine_map<(i) -> (i floordiv 4, i mod 4)>>"


def shape_after(name):
    module = gpuopt.parse(f'func.func @f(%m: {TILED}) {{ "buffers.{name}"(%m) : ({TILED}) -> () return }}')
    gpuopt.run_pipeline(module, "builtin.module(normalize-memrefs)")
    return module.block.first.function_type.inputs[0].shape


def test_a_plugins_op_may_let_the_layout_go():
    assert shape_after("clear") == (4, 4)


def test_an_op_without_a_model_keeps_the_layout():
    with pytest.warns(UserWarning, match="keeps its layout, because 'buffers.inspect' depends on it"):
        assert shape_after("inspect") == (16,)
