"""mlir-opt's flags for printing, and for watching a pipeline."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from gpuopt.driver.flags import Options
from gpuopt.driver.job import Job, pipeline_of

INPUT = """func.func private @dead()
func.func @f(%x: i32 loc("given"), %c: i1) -> i32 {
  %t = arith.constant dense<[1, 2, 3]> : tensor<3xi8>
  %r = arith.constant dense_resource<blob> : tensor<2xi32>
  %m = memref.alloca() : memref<i32>
  memref.store %x, %m[] : memref<i32>
  %l = memref.load %m[] : memref<i32>
  %a = arith.addi %l, %x : i32 loc("sum"("a.py":1:2))
  %b = arith.addi %l, %x : i32 loc(callsite("inner" at "b.py":3:4))
  %y = scf.if %c -> i32 {
    %q = arith.muli %a, %b : i32
    scf.yield %q : i32
  } else {
    %q = arith.subi %x, %x : i32
    scf.yield %q : i32
  }
  return %y : i32
}
{-# dialect_resources: { builtin: { blob: "0x040000000100000002000000" } } #-}
"""
KERNEL = (Path(__file__).parents[3] / "examples/vector_add.mlir").read_text()
STYLES = {
    "--mlir-print-debuginfo --mlir-pretty-debuginfo": "func.func private @dead() <stdin>:1:1",
    "--mlir-print-skip-regions": "module {...}",
    "--mlir-print-unique-ssa-ids": "%5 = arith.",
    "--mlir-print-value-users": "// %arg0 is used by %8, %5",
    "--mlir-use-nameloc-as-prefix --mlir-print-assume-verified": "%sum = arith.addi %0, %given",
    "--mlir-elide-resource-strings-if-larger=4": "{-#\n\n#-}",
    "--mlir-elide-elementsattrs-if-larger=2": "dense_resource<__elided__> : tensor<3xi8>",
    "--mlir-print-elementsattrs-with-hex-if-larger=2": 'dense<"0x010203">',
}
FAILING = "--pass-pipeline=builtin.module(cse,func.func(symbol-dce))"


def run(flags, text=INPUT):
    """The output, and the messages."""
    options, spans = Options(flags.split()), []
    output = "".join(Job(options, pipeline_of(options), spans.extend).run(text, "<stdin>"))
    return output, "".join([text for text, _ in spans])


def dumped(messages):
    return re.findall(r"IR Dump After .*\((.*)\)", messages)


@pytest.mark.parametrize("flags", STYLES)
def test_a_style_of_printing(flags):
    assert STYLES[flags] in run(flags)[0]
    assert STYLES[flags] not in run("")[0]


@pytest.mark.skipif(not shutil.which("mlir-opt-22"), reason="needs mlir-opt-22")
@pytest.mark.parametrize("flags", [*STYLES, "-cse -inline --mlir-print-ir-after-all", "-cse --dump-pass-pipeline"])
def test_the_reference_prints_the_same(flags):
    line = ["mlir-opt-22", "--mlir-disable-threading", *flags.split()]
    done = subprocess.run(line, input=INPUT, capture_output=True, text=True, check=True)
    assert run(flags) == (done.stdout, done.stderr)


def test_statistics_stand_under_their_passes():
    _, messages = run("-cse -sroa -mem2reg -symbol-dce -control-flow-sink --mlir-pass-statistics")
    assert "CSE\n  (S) 1 num-cse'd - Number of operations CSE'd\n  (S) 2 num-dce'd" in messages
    assert "(S) 1 promoted slots" in messages
    assert "SymbolDCE\n  (S) 1 num-dce'd" in messages
    assert "ControlFlowSink\n  (S) 1 num-sunk" in messages


def test_a_list_of_statistics_sums_the_runs_of_a_pass():
    _, messages = run("-cse -canonicalize -cse --mlir-pass-statistics --mlir-pass-statistics-display=list")
    assert messages.count("num-cse'd") == 1
    assert "Canonicalizer" not in messages


@pytest.mark.parametrize(
    "flag", ["--mlir-print-ir-after-all", "--mlir-print-ir-after=gpu-to-llvm,gpu-kernel-outlining"]
)
def test_dumps_show_the_passes_inside_a_pipeline(flag):
    names = dumped(run(f"-convert-gpu-to-llvm {flag}", KERNEL)[1])
    assert names.index("gpu-kernel-outlining") < names.index("gpu-to-llvm")


def test_dumps_show_the_passes_that_a_transform_script_runs():
    script = """module attributes {transform.with_named_sequence} {
      transform.named_sequence @__transform_main(%root: !transform.any_op) {
        %f = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
        %g = transform.apply_registered_pass "cse" to %f : (!transform.any_op) -> !transform.any_op
        transform.yield
      }
      func.func @f() { return }
    }"""
    assert dumped(run("-transform-interpreter --mlir-print-ir-after-all", script)[1]) == [
        "cse",
        "transform-interpreter",
    ]


def test_timing_and_the_report_show_the_passes_inside_a_pipeline(tmp_path):
    page = tmp_path / "report.html"
    _, messages = run(f"-convert-gpu-to-llvm --mlir-timing --mlir-output-format=json --html-report {page}", KERNEL)
    parser, lowering, *rest = json.loads(messages)
    assert [each["name"] for each in (parser, *rest)] == ["Parser", "Output", "Rest", "Total"]
    assert lowering["passes"][0]["name"] == "GpuKernelOutliningPass"
    assert '&emsp;<a href="#pass2">gpu-kernel-outlining</a>' in page.read_text()


def test_a_list_of_times_names_each_pass_once():
    assert run("-cse -canonicalize -cse --mlir-timing --mlir-timing-display=list")[1].count("%)  CSE\n") == 1


def test_naming_a_pass_that_never_ran_gets_a_hint():
    _, messages = run("-cse --mlir-print-ir-after=canonicalize")
    assert (
        "warning: there is no dump for the pass 'canonicalize', since it never ran; those that ran are cse" in messages
    )
    assert run("-cse --mlir-print-ir-after=canonicalize --no-hints")[1] == ""


def test_dumps_go_to_a_tree_of_files(tmp_path):
    pipeline = "--pass-pipeline=builtin.module(cse,func.func(cse))"
    run(f"{pipeline} --mlir-print-ir-after-all --mlir-print-ir-tree-dir={tmp_path}")
    assert sorted(path.name for path in tmp_path.rglob("*.mlir")) == ["0_0_cse.mlir", "0_0_cse.mlir", "0_cse.mlir"]


def test_a_generated_reproducer_runs(tmp_path):
    output, _ = run(f"-cse --mlir-generate-reproducer={tmp_path}/r.mlir")
    assert run("--run-reproducer", (tmp_path / "r.mlir").read_text()) == (output, "")


@pytest.mark.parametrize(
    ("flag", "pipeline", "sums"),
    [("", "cse, func.func(symbol-dce)", 2), ("--mlir-pass-pipeline-local-reproducer", "func.func(symbol-dce)", 1)],
)
def test_a_crash_reproducer_fails_again(tmp_path, flag, pipeline, sums):
    run(f"{FAILING} --mlir-pass-pipeline-crash-reproducer={tmp_path}/r.mlir {flag}")
    text = (tmp_path / "r.mlir").read_text()
    assert f'pipeline: "builtin.module({pipeline})"' in text
    assert text.count("arith.addi") == sums
    assert "does not define a symbol table" in run("--run-reproducer", text)[1]


def test_a_reproducer_of_the_first_release_runs():
    stored = """module {}
{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(gpu-kernel-outlining{data-layout-str=},canonicalize{  max-iterations=10 \
max-num-rewrites=-1 region-simplify=normal test-convergence=false top-down=true})",
      disable_threading: false,
      verify_each: true
    }
  }
#-}"""
    _, messages = run("--run-reproducer --mlir-print-ir-after-all", stored)
    assert dumped(messages) == ["gpu-kernel-outlining", "canonicalize"]
