"""lit's configuration. `lit -Dfilecheck=FileCheck-22 test` uses LLVM's FileCheck instead of PyPI's."""
# ruff: noqa: F821 (lit provides `config` and `lit_config`)

import importlib.util
import os
import shutil
import sys
from pathlib import Path

import lit.formats

here = Path(__file__).parent
config.name = "gpuopt"
config.test_format = lit.formats.ShTest()
config.suffixes = [".mlir"]
config.excludes = ["unit", "Inputs"]
config.test_source_root = str(here)
config.test_exec_root = str(here.parent / "build" / "lit")
config.environment["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
config.substitutions.append((r"\bFileCheck\b(?!-)", lit_config.params.get("filecheck", "filecheck")))
config.substitutions.append(("%examples", str(here.parent / "examples")))
config.substitutions.append(("%python", sys.executable))

# A test that needs one of these says, for instance, `REQUIRES: mlir-opt-22`.
for tool in ("mlir-opt-22", "mlir-opt-19", "fir-opt-22", "mlir-translate-22", "llvm-as-22", "spirv-val", "ptxas"):
    if shutil.which(tool):
        config.available_features.add(tool)
if importlib.util.find_spec("llvmlite"):
    config.available_features.add("llvmlite")
# `%if mlir-runner %{ gpuopt ... | %runner %}` runs lowered host code on this machine.
if runner := shutil.which("mlir-runner-22"):
    library = Path(runner).resolve().parents[1] / "lib" / "libmlir_c_runner_utils.so"
    config.available_features.add("mlir-runner")
    config.substitutions.append(("%runner", f"{runner} -O3 --entry-point-result=void --shared-libs={library}"))
