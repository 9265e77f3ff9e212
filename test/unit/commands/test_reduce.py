"""`gpuopt-reduce`: what it can take away, and that it keeps to one failure."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import gpuopt
from gpuopt.tools.reduce.failures import Command, NoFailure
from gpuopt.tools.reduce.search import Search

EXAMPLES = Path(__file__).parents[3] / "examples"
TWO_FUNCTIONS = "func.func private @culprit()\nfunc.func private @other()\n"
FINDS_CULPRIT = "--", "sh", "-c", "! grep -q culprit {}"
pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs a POSIX shell and signals")


def reduced(text, *kept):
    """The smallest module that has these texts, on one line. Each candidate is read back, and so verified."""

    def fails(candidate):
        gpuopt.parse(candidate)
        return all(each in candidate for each in kept)

    search = Search(gpuopt.parse(text), gpuopt.to_text, fails, lambda text: None)
    assert fails(search.text)
    search.run()
    return " ".join(search.text.split()[2:-1])


@pytest.fixture
def reduce(command, tmp_path):
    (tmp_path / "in.mlir").write_text(TWO_FUNCTIONS)
    return lambda *words: command("gpuopt-reduce", *words, cwd=tmp_path)


def test_launches_and_loops_give_way_to_their_bodies():
    found = reduced((EXAMPLES / "matmul_tiled.mlir").read_text(), "gpu.barrier")
    assert found.endswith("() { gpu.barrier return }")


def test_a_kernel_loses_its_parameters_together_with_its_launch():
    module = gpuopt.parse((EXAMPLES / "fill.mlir").read_text())
    gpuopt.run_pipeline(module, "builtin.module(gpu-kernel-outlining)")
    found = reduced(gpuopt.to_text(module), "gpu.launch_func")
    assert "gpu.func @fill_kernel() kernel" in found
    assert "args(" not in found


def test_a_call_loses_arguments_and_results():
    text = """func.func @f(%a: i32 {my.mark}, %b: f32) -> (i32, f32) attributes {my.note} { return %a, %b : i32, f32 }
    func.func @g(%a: i32, %b: f32) -> i32 {
      %r:2 = call @f(%a, %b) : (i32, f32) -> (i32, f32)
      return %r#0 : i32
    }"""
    assert reduced(text, "call @f") == "func.func @f() { return } func.func @g() { call @f() : () -> () return }"


def test_branches_go_and_lowered_code_stays_lowered():
    text = """llvm.func @f(%c: i1, %x: i32) -> i32 {
      llvm.cond_br %c, ^left(%x : i32), ^right
    ^left(%y: i32):
      %q = llvm.sdiv %y, %x : i32
      llvm.return %q : i32
    ^right:
      llvm.return %x : i32
    }"""
    assert reduced(text, "sdiv") == "llvm.func @f(%arg0: i32) { %0 = llvm.sdiv %arg0, %arg0 : i32 llvm.return }"


def test_a_value_gives_way_to_a_parameter_or_else_a_constant():
    text = """func.func @f() {
      %v = builtin.unrealized_conversion_cast to vector<4xf32>
      vector.print %v : vector<4xf32>
      return
    }"""
    assert reduced(text, "print") == "func.func @f(%arg0: vector<4xf32>) { vector.print %arg0 : vector<4xf32> return }"
    assert "arith.constant dense<1.000000e+00> : vector<4xf32>" in reduced(text, "print", "@f()")


def test_the_trials_grow_with_the_logarithm_of_the_number_of_functions():
    module = gpuopt.parse("".join([f"func.func private @f{n}()\n" for n in range(1000)]))
    search = Search(module, gpuopt.to_text, lambda text: "@f617(" in text, lambda text: None)
    search.run()
    assert search.text.count("func.func") == 1
    assert len(search.tried) < 25


def test_failures_are_told_apart_by_status_and_message_but_not_by_place(tmp_path):
    def kind(script):
        return Command(["sh"], str(tmp_path / "script"), None)(script, 60).kind

    first = kind("echo 'a:1:2: error: %3 is bad' >&2; exit 1")
    assert kind("echo 'a:3:1: warning: odd' >&2; echo 'a:40:7: error: %arg0 is bad' >&2; exit 1") == first
    assert kind("echo 'a:1:2: error: %3 is late' >&2; exit 1") != first
    assert kind("echo 'a:1:2: error: %3 is bad' >&2; exit 2") != first
    assert kind("echo \"cc: a.cpp:3: Assertion 'x' failed.\"; exit 1") != kind("exit 1")
    assert kind("kill -TERM $$") == "signal 15"
    with pytest.raises(NoFailure):
        kind("true")


def test_it_does_not_slip_to_another_failure(reduce):
    script = "grep -q culprit {} && echo 'error: one' || echo 'error: two'; exit 1"
    assert reduce("in.mlir", "--", "sh", "-c", script).stdout == b"module {\n  func.func private @culprit()\n}\n"


def test_a_pattern_needs_no_failing_status(reduce):
    assert b"other" not in (found := reduce("in.mlir", "--match", "cul.rit", "cat").stdout)
    assert b"culprit" in found


def test_a_hang_is_a_failure_and_is_ended_with_its_children(reduce):
    done = reduce("in.mlir", "--timeout", "0.5", "--", "sh", "-c", "grep -q culprit {} && sleep 100; true")
    assert b"keeping this failure: a timeout" in done.stderr
    assert b"culprit" in done.stdout


def test_a_reproducer_keeps_its_pipeline(reduce, tmp_path):
    stored = '{-# external_resources: { mlir_reproducer: { pipeline: "builtin.module(cse)" } } #-}'
    (tmp_path / "in.mlir").write_text(TWO_FUNCTIONS + stored)
    assert b'pipeline: "builtin.module(cse)"' in reduce("in.mlir", *FINDS_CULPRIT).stdout


def test_a_miscompiled_program_still_runs(reduce, tmp_path):
    (tmp_path / "wrong.py").write_text("""import gpuopt
from gpuopt.dialects import arith
@gpuopt.register_pass()
def swap(root):
    for op in root.find(arith.SubI):
        op.set_operands(op.operands[::-1])""")
    (tmp_path / "in.mlir").write_text("""func.func @main() {
      %a = arith.constant 7 : i32
      %b = arith.muli %a, %a : i32
      %c = arith.subi %b, %a : i32
      %d = arith.addi %c, %b : i32
      vector.print %d : i32
      return
    }""")
    done = reduce("in.mlir", "--load-plugin", "wrong.py", "--check-pipeline", "builtin.module(cse,swap)")
    assert b"pass 'swap' (2 of 2) changes the output" in done.stderr
    names = [op.name for op in gpuopt.parse(done.stdout).walk()[2:] if op.name != "arith.constant"]
    assert names == ["arith.subi", "vector.print", "func.return"]


ENDLESS = """import contextlib, gpuopt
from gpuopt.dialects import arith
@gpuopt.register_pass()
def spin(root):
    while root.find(arith.SubI):
        with contextlib.suppress(Exception):
            sum(range(1000))"""
SUBTRACTING = """func.func @main() {
  %a = arith.constant 7 : i32
  %b = arith.subi %a, %a : i32
  vector.print %a : i32
  return
}"""
SPINNING = "--load-plugin", "endless.py", "--check-pipeline", "builtin.module(symbol-dce,spin)", "--timeout", "0.3"


def test_a_pass_that_hangs_is_stopped(reduce, command, tmp_path):
    (tmp_path / "endless.py").write_text(ENDLESS)
    (tmp_path / "in.mlir").write_text(SUBTRACTING)
    message = b"pass 'spin' (2 of 2) is still running after the 0.3 s that --timeout allows"
    done = reduce("in.mlir", *SPINNING)
    assert b"keeping this failure: " + message in done.stderr
    assert b"arith.subi" in done.stdout and b"vector.print" not in done.stdout
    done = command("gpuopt-run", "in.mlir", *SPINNING, cwd=tmp_path)
    assert done.returncode == 1 and message in done.stderr


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([], "give either a command"),
        (["true"], "does not fail on the input"),
        (["false"], "an empty module also gives exit status 1"),
        (["./absent"], "cannot run './absent'"),
        (["--match", "absent", "cat"], "prints nothing that --match finds"),
        (["--check-pipeline", "builtin.module(cse)"], "there is no function 'main'"),
        (["-o", "./in.mlir", *FINDS_CULPRIT], "would overwrite the input"),
    ],
)
def test_without_a_failure_to_keep_nothing_is_written(reduce, tmp_path, words, message):
    (tmp_path / "out.mlir").write_text("old")
    done = reduce("in.mlir", "-o", "out.mlir", *words)
    assert done.returncode == 1
    assert message in done.stderr.decode()
    assert [(tmp_path / name).read_text() for name in ("in.mlir", "out.mlir")] == [TWO_FUNCTIONS, "old"]


def test_an_interrupt_gives_the_smallest_so_far(tmp_path):
    script = "grep -q culprit {} || exit 0; grep -q other {} || exec sleep 100; exit 1"
    line = [Path(sys.executable).with_name("gpuopt-reduce"), "-", "--", "sh", "-c", script]
    (tmp_path / "in.mlir").write_text(TWO_FUNCTIONS)
    with (tmp_path / "in.mlir").open() as given:
        process = subprocess.Popen(line, stdin=given, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    assert b"keeping" in process.stderr.readline()
    process.send_signal(signal.SIGTERM)
    assert b"culprit" in process.communicate(timeout=60)[0]
    assert process.returncode == 130
