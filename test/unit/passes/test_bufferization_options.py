"""Each option of -one-shot-bufferize does what it says, and gives the bytes that mlir-opt gives."""

import shutil

import pytest

import gpuopt
from gpuopt.ir import CompileError

# Only one of the two ops that write %filled can do so in place.
PROGRAM = """
func.func @f(%t: tensor<8xf32, 3>, %x: f32, %i: index) -> (tensor<8xf32, 3>, tensor<8xf32, 3>) {
  %empty = tensor.empty() : tensor<8xf32, 3>
  %filled = linalg.fill ins(%x : f32) outs(%empty : tensor<8xf32, 3>) -> tensor<8xf32, 3>
  %first = tensor.insert %x into %filled[%i] : tensor<8xf32, 3>
  %second = linalg.copy ins(%t : tensor<8xf32, 3>) outs(%filled : tensor<8xf32, 3>) -> tensor<8xf32, 3>
  %old = tensor.extract %t[%i] : tensor<8xf32, 3>
  %third = tensor.insert %old into %second[%i] : tensor<8xf32, 3>
  return %first, %third : tensor<8xf32, 3>, tensor<8xf32, 3>
}
"""
BOUNDARIES = "bufferize-function-boundaries"
ANALYSIS = f"{BOUNDARIES} test-analysis-only"
FIRST_INSERT = 'into %1[%arg2] {__inplace_operands_attr__ = ["none", "%s", "none"]}'
CASES = {
    "": "to_buffer %arg0 : tensor<8xf32, 3 : i64> to memref<8xf32, strided<[?], offset: ?>>",
    "unknown-type-conversion=identity-layout-map": "to_buffer %arg0 : tensor<8xf32, 3 : i64> to memref<8xf32>\n",
    "buffer-alignment=256": "memref.alloc() {alignment = 256 : i64}",
    "buffer-alignment=0": "memref.alloc() : memref<8xf32>",
    "use-encoding-for-memory-space": "memref.alloc() {alignment = 64 : i64} : memref<8xf32, 3>",
    "dialect-filter=tensor,bufferization": "-> tensor<8xf32, 3 : i64>",
    "copy-before-write": "%alloc_2 = memref.alloc()",
    BOUNDARIES: "-> (memref<8xf32>, memref<8xf32>)",
    f"{BOUNDARIES} function-boundary-type-conversion=fully-dynamic-layout-map": "-> (memref<8xf32, strided<[?]",
    f"{BOUNDARIES} no-analysis-func-filter=f": "%alloc_2 = memref.alloc()",
    ANALYSIS: FIRST_INSERT.replace("%s", "false"),
    f"{ANALYSIS} analysis-heuristic=top-down": FIRST_INSERT.replace("%s", "true"),
    f"{ANALYSIS} analysis-heuristic=bottom-up-from-terminators": FIRST_INSERT.replace("%s", "false"),
    f"{ANALYSIS} analysis-heuristic=fuzzer analysis-fuzzer-seed=3": 'bufferization.access = "read"',
    f"{ANALYSIS} dump-alias-sets": '__opresult_alias_set_attr__ = [["%inserted_0", "%2", "%1", "%0"]]',
    f"{ANALYSIS} print-conflicts": "C_0[CONFL-WRITE: 1]",
}
REFUSED = {
    "must-infer-memory-space": "could not infer memory space",
    "must-infer-memory-space use-encoding-for-memory-space": "only one of",
    "print-conflicts": "requires 'test-analysis-only'",
    "copy-before-write test-analysis-only": "cannot be used with",
    "no-analysis-func-filter=f": "requires 'bufferize-function-boundaries'",
    "unknown-type-conversion=infer-layout-map": "is not a valid value",
    "buffer-alignment=48": "must be 0 or a power of two",
}


def bufferized(options):
    module = gpuopt.parse(PROGRAM)
    gpuopt.run_pipeline(module, f"builtin.module(one-shot-bufferize{{{options}}})")
    return gpuopt.to_text(module)


@pytest.mark.parametrize("options", CASES)
def test_an_option_shows_in_the_output(options):
    assert CASES[options] in bufferized(options)


@pytest.mark.skipif(not shutil.which("mlir-opt-22"), reason="mlir-opt-22 is not installed")
@pytest.mark.parametrize("options", [each for each in CASES if "print-conflicts" not in each])  # its choice varies
def test_the_reference_agrees(command, options):
    theirs = command("mlir-opt-22", f"-one-shot-bufferize={options}", input=PROGRAM.encode())
    assert bufferized(options).strip() == theirs.stdout.decode().strip()


@pytest.mark.parametrize("options", REFUSED)
def test_options_that_cannot_be_met_are_refused(options):
    with pytest.raises(CompileError, match=REFUSED[options]):
        bufferized(options)
