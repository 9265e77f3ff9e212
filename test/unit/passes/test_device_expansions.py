"""The rewrites that prepare device code keep its meaning: the simulator gives the same results before and after."""

import numpy as np
import pytest

from gpuopt.ir.verify.verifier import verify
from gpuopt.parser import parse_module
from gpuopt.passes.to_llvm.device.reductions import patterns
from gpuopt.rewrite.greedy import apply_greedily
from gpuopt.simulator import Program

KERNEL = """
gpu.module @m {{
  gpu.func @k(%in: memref<?x?xi64>, %out: memref<?x?xi64>) kernel {{
    %x = gpu.thread_id x
    %y = gpu.thread_id y
    %v = memref.load %in[%y, %x] : memref<?x?xi64>
    {code}
    memref.store %r, %out[%y, %x] : memref<?x?xi64>
    gpu.return
  }}
}}"""
INDEX = "%i = {} : index\n%r = arith.index_cast %i : index to i64"
CODES = {
    "gpu.all_reduce": "%r = gpu.all_reduce add %v uniform {} : (i64) -> i64",
    "gpu.subgroup_reduce": "%r = gpu.subgroup_reduce minsi %v : (i64) -> i64",
    "cluster": "%r = gpu.subgroup_reduce add %v uniform cluster(size = 4, stride = 2) : (i64) -> i64",
    "gpu.subgroup_id": INDEX.format("gpu.subgroup_id"),
    "gpu.num_subgroups": INDEX.format("gpu.num_subgroups"),
    "gpu.rotate": "%moved, %ok = gpu.rotate %v, 3, 8 : i64\n%r = arith.select %ok, %moved, %v : i64",
}


def results(module, shape):
    values = np.random.default_rng(0).integers(-(2**40), 2**40, shape)
    out = np.zeros_like(values)
    # Lanes that do not exist are read and then ignored, which the checks would report.
    Program(module, checks=False).launch("k", 1, shape[::-1], values, out)
    return out.tolist()


@pytest.mark.parametrize("shape", [(2, 32), (3, 15)], ids=["whole subgroups", "a partial one"])
@pytest.mark.parametrize("name", CODES)
def test_same_results(name, shape):
    text = KERNEL.format(code=CODES[name])
    module = parse_module(text)
    apply_greedily(module, patterns(32))
    verify(module)
    assert not any(op.name in CODES for op in module.walk())
    assert results(module, shape) == results(parse_module(text), shape)
