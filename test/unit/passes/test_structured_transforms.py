"""The function of each case in test/Transform/Structured computes the same before and after its script.

Each dynamic size is 5, and each index argument is 1 unless `// INDICES:` lists them.
"""

import itertools
import re
from pathlib import Path

import numpy as np
import pytest

import gpuopt
from gpuopt.ir import DYNAMIC, element_of, index
from gpuopt.simulator import Program
from gpuopt.simulator.values import dtype_of

FILES = sorted((Path(__file__).parents[2] / "Transform/Structured").glob("*.mlir"))


def cases():
    for path in FILES:
        for text in path.read_text("utf-8").split("// -----"):
            if "// NOT SIMULATED" not in text and "expected-error" not in text:
                name = re.search(r"func.func @(\w+)", text)[1]
                yield pytest.param(text, name, id=f"{path.stem}/{name}")


def arguments_for(types, indices):
    numbers = np.random.default_rng(0)
    for type in types:
        shape = [5 if size == DYNAMIC else size for size in getattr(type, "shape", ())]
        dtype = dtype_of(element_of(type))
        yield (
            next(indices)
            if type is index
            else np.array(numbers.integers(*(0, 2) if dtype.kind == "b" else (-9, 9), shape), dtype)
        )


@pytest.mark.parametrize(("text", "name"), list(cases()))
def test_the_script_keeps_the_results(text, name):
    module, listed = gpuopt.parse(text), re.search(r"// INDICES: (.*)", text)
    indices = map(int, listed[1].split()) if listed else itertools.repeat(1)
    function = next(op for op in module.walk() if op.name == "func.func")
    arguments = arguments_for(function.function_type.inputs, indices)
    Program(module).check_pipeline("builtin.module(transform-interpreter)", name, *arguments, tolerance=1e-3)
