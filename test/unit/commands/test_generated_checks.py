"""--generate-checks: its lines pass on the output, on a renaming of it, and on nothing else."""

import re
import shutil

import pytest

INPUT = b"""
#shift = affine_map<(i) -> (i + 1)>
memref.global constant @table : memref<2x2xi8> = dense<[[1, 2], [3, 4]]>
func.func @f(%m: memref<9xf32>, %c: i1) -> index attributes {user.text = "%not {{a}} [[name]] CHECK: no"} {
  %zero = arith.constant 0 : index
  %low, %high = arith.mului_extended %zero, %zero : index
  affine.for %i = 0 to 4 {
    %j = affine.apply #shift(%i)
    %x = memref.load %m[%j] : memref<9xf32>
  }
  affine.for %i = 0 to 5 {
    %x = memref.load %m[%i] : memref<9xf32>
  }
  cf.cond_br %c, ^done(%low : index), ^done(%high : index)
^done(%result: index):
  return %result : index
}
func.func private @g()
"""


@pytest.mark.parametrize("checker", ["filecheck", "FileCheck-22"])
def test_generated_checks(command, tmp_path, checker):
    if checker != "filecheck" and not shutil.which(checker):
        pytest.skip(f"{checker} is not installed")
    checks = tmp_path / "checks.mlir"
    checks.write_bytes(command("gpuopt", "--generate-checks", input=INPUT).stdout)
    output = command("gpuopt", input=INPUT).stdout
    assert command(checker, checks, input=output).stderr == b""
    assert command(checker, checks, input=re.sub(rb"(%arg|\^bb|#map)", rb"\1_x", output)).returncode == 0
    assert command(checker, checks, input=output.replace(b"(%low :", b"(%high :")).returncode == 1
