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
    info = folder / "grumpy-1.0.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: grumpy\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text("[gpuopt.plugins]\ngrumpy = grumpy\n")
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
