"""Passes from outside: loading them, and what happens when one raises."""

from html.parser import HTMLParser

import pytest

PLUGIN = """
import gpuopt
from gpuopt.dialects import arith
from gpuopt.ir import Rules

@gpuopt.register_pass()
def grumpy(root, *, tolerate: int = 0, words: list[str] = ()):
    "Object to constants."
    rules = Rules()
    @rules.on(arith.Constant)
    def complain(op, rw):
        if op.result.const != tolerate:
            raise ValueError("no " + "/".join(words))
    gpuopt.rewrite_greedily(root, rules)
"""
INPUT = b"func.func @f() -> i32 {\n  %c = arith.constant 7 : i32\n  return %c : i32\n}\n"


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "grumpy.py").write_text(PLUGIN)
    return tmp_path


def install(folder, name):
    """Make the module `name` in this folder a package's entry point."""
    info = folder / f"{name}-1.0.dist-info"
    info.mkdir()
    (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {name}\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text(f"[gpuopt.plugins]\n{name} = {name}\n")


def test_a_pass_that_raises_is_named_and_can_be_replayed(command, folder):
    flags = "--load-plugin", "grumpy.py"
    done = command(
        "gpuopt",
        *flags,
        "-cse",
        "-grumpy=words=a,b",
        "--mlir-pass-pipeline-crash-reproducer=r.mlir",
        input=INPUT,
        cwd=folder,
    )
    assert done.returncode == 1
    assert done.stderr.startswith(b"<stdin>:2:8: error: pass 'grumpy' failed on 'arith.constant': ValueError: no a/b\n")
    assert b"Traceback" not in done.stderr
    again = command("gpuopt", *flags, "r.mlir", "--run-reproducer", "--traceback", cwd=folder)
    assert b"r.mlir:3:15: error: pass 'grumpy' failed on 'arith.constant': ValueError: no a/b" in again.stderr
    assert b'File "grumpy.py", line 13, in complain' in again.stderr


def test_a_broken_plugin_is_a_located_error(command, folder):
    (folder / "broken.py").write_text("import gpuopt\ngpuopt.nothing\n")
    done = command("gpuopt", "--load-plugin", "broken.py", cwd=folder)
    assert done.returncode == 1
    assert done.stderr.startswith(b"broken.py:2:1: error: cannot load plugin 'broken.py': AttributeError")


def test_an_entry_point_is_loaded_only_when_it_is_needed(command, folder):
    install(folder, "grumpy")
    env = {"PYTHONPATH": str(folder), "PYTHONPROFILEIMPORTTIME": "1"}
    assert b"arith.constant 7" in command("gpuopt", "-grumpy=tolerate=7", input=INPUT, env=env).stdout
    imported = {
        line.split("|")[-1].strip()
        for line in command("gpuopt", "-cse", input=INPUT, env=env).stderr.decode().splitlines()
    }
    assert "gpuopt.parser" in imported
    assert not imported & {"grumpy", "importlib.metadata", "click", "lark", "rich", "numpy", "gpuopt.dialects.llvm"}


def test_markup_in_the_input_is_text_in_the_report(command, tmp_path):
    text = b'func.func @"<img src=x>"() attributes {user.s = "</pre><script>1</script>"} {\n'
    text += b"%c = arith.constant 1 : i8\nreturn\n}"
    command(
        "gpuopt", "--pass-pipeline=builtin.module(func.func(cse))", "--html-report", tmp_path / "r.html", input=text
    )
    tags, words = set(), []
    page = HTMLParser()
    page.handle_starttag = lambda tag, attributes: tags.add(tag)
    page.handle_data = words.append
    page.feed((tmp_path / "r.html").read_text())
    assert not tags & {"img", "script", "link"}
    assert 'func.func @"<img src=x>"' in words
    assert "-  %c1_i8 = arith.constant 1 : i8" in words


TWICE = """
from gpuopt.dialects import llvm
from gpuopt.ir import PURE, Op, Result, Value, i32, operand, result
from gpuopt.passes.to_llvm.contributions import llvm_rules
from gpuopt.simulator import meaning

class Twice(Op, name="my.twice", traits=PURE):
    value: Value = operand(i32)
    out: Result = result(i32)
    syntax = "$value attr-dict"

llvm_rules.on(Twice)(lambda op, new, rw: llvm.Add(new.value, new.value))
meaning(Twice)(lambda op, lanes, value: 2 * value)
"""
USES_TWICE = """
func.func @main() {
  %c1 = arith.constant 1 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    %x = arith.constant 21 : i32
    %y = my.twice %x
    gpu.printf "%d\\n", %y : i32
    gpu.terminator
  }
  return
}"""


@pytest.mark.parametrize(
    ("words", "printed"),
    [
        ("gpuopt --describe my.twice", b"my.twice $value"),
        ("gpuopt-run in.mlir", b"42\n"),
        ("gpuopt-diff in.mlir in.mlir --format=json", b'"equal": true'),
        ("gpuopt-translate in.mlir --emit=ptx --load-plugin twice.py", b" 42;"),
    ],
)
def test_every_command_takes_a_plugin(command, tmp_path, words, printed):
    if "ptx" in words:
        pytest.importorskip("llvmlite")
    (tmp_path / "twice.py").write_text(TWICE)
    (tmp_path / "in.mlir").write_text(USES_TWICE)
    if "--load-plugin" not in words:
        install(tmp_path, "twice")
    done = command(*words.split(), cwd=tmp_path, env={"PYTHONPATH": str(tmp_path)})
    assert (done.returncode, done.stderr) == (0, b"")
    assert printed in done.stdout
