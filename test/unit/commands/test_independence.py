"""A result depends on the input and the flags alone: not on other files, nor on ops that were seen before."""

import itertools

import pytest

FILES = {
    "attribute": "module attributes {llvm.data_layout = 1} {}",
    "llvm": 'llvm.func @f(!llvm.struct<"s", (i32)>)',
    "struct": 'llvm.func @f(!llvm.struct<"s", (i64)>)',
    "vector": "func.func @f(%v: vector<2x2xf32>, %m: memref<2x2xf32>, %i: index) {\n"
    "  vector.transfer_write %v, %m[%i, %i] : vector<2x2xf32>, memref<2x2xf32>\n  return\n}",
    "kernel": "gpu.module @m { gpu.func @k(%x: f32) kernel {\n  %y = math.exp %x : f32\n"
    '  gpu.printf "%f", %y : f32\n  gpu.return\n} }',
}

PLUGIN = """
from gpuopt.ir import Op, Value, operand

seen = []

class Mark(Op, name="count.mark"):
    value: Value = operand()
    syntax = "$value attr-dict `:` type($value)"

    def verify(self):
        seen.append(self)
        if len(seen) == 300:
            raise self.error("is the last")
"""


@pytest.mark.parametrize("order", list(itertools.permutations(FILES))[::29])
def test_files_give_the_same_alone_and_in_a_batch(command, tmp_path, order):
    paths = [tmp_path / f"{name}.mlir" for name in order]
    for path in paths:
        path.write_text(FILES[path.stem])
    batch = command("gpuopt", *paths, "-convert-gpu-to-llvm", "--output-dir", tmp_path / "out", "-j1")
    outputs = {path.name: path.read_bytes() for path in (tmp_path / "out").rglob("*.mlir")}
    for path in paths:
        alone = command("gpuopt", path, "-convert-gpu-to-llvm")
        assert alone.returncode == (path.stem == "attribute")
        assert outputs.get(path.name, b"") == alone.stdout
        assert alone.stderr in batch.stderr


def test_a_plugins_verify_runs_on_every_op(command, tmp_path):
    (tmp_path / "count.py").write_text(PLUGIN)
    text = "func.func @f(%x: i32) {\n" + "  count.mark %x : i32\n" * 300 + "  return\n}"
    done = command("gpuopt", "--load-plugin", tmp_path / "count.py", input=text.encode())
    assert done.stderr.startswith(b"<stdin>:301:3: error: 'count.mark' op is the last")
