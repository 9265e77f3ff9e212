"""Input as people save it, input that is not MLIR, and output that must not be lost."""

import os
import subprocess
import sys

import pytest

CLEAN = '// naïve\nfunc.func @f() attributes {user.note = "größe"} {\n  return\n}\n'
PRINTED = b'module {\n  func.func @f() attributes {user.note = "gr\\C3\\B6\\C3\\9Fe"} {\n    return\n  }\n}\n\n'
FAILS_TO_LOWER = b"gpu.module @m { gpu.func @f(%t: tensor<2xf32>) { gpu.return } }"


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("\n", "\r\n").encode("utf-16"),
        CLEAN.replace("  ", "\t").rstrip().encode(),
    ],
    ids=["crlf", "bom", "utf-16", "tabs-and-no-final-newline"],
)
def test_saved_forms_read_alike_in_any_locale(command, tmp_path, data):
    path = tmp_path / "größe.mlir"
    path.write_bytes(data)
    assert command("gpuopt", path, env={"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}).stdout == PRINTED


def test_an_empty_file_is_an_empty_module(command):
    assert command("gpuopt").stdout == b"module {\n}\n\n"


@pytest.mark.parametrize(
    ("data", "flags", "message"),
    [
        (CLEAN.encode()[:-4], [], "in.mlir:3:3: error: custom op 'retur' is unknown"),
        (b"\x7fELF\x02\x01\x00\x00", [], "error: this is a binary file"),
        (b"ML\xefR\x0d", [], "error: this bytecode is damaged or cut short"),
        (None, [], "error: cannot open input file 'in.mlir': No such file or directory"),
        (FAILS_TO_LOWER, ["-convert-gpu-to-nvvm"], "in.mlir:1:17: error: failed to legalize operation 'gpu.func'"),
        ("\u201ca.b\u201d() : () -> ()".encode(), [], "in.mlir:1:1: error: unexpected character U+201C (LEFT DOUBLE"),
        ("module\u00a0{}".encode(), [], "in.mlir:1:7: error: unexpected character U+00A0 (NO-BREAK SPACE)"),
        (b"module {}", ["--verify-each=maybe"], "may be true or false"),
    ],
    ids=["truncated", "binary", "bytecode", "missing", "failing-pass", "curly-quote", "no-break-space", "usage"],
)
def test_one_error_and_the_old_output_stays(command, tmp_path, data, flags, message):
    if data is not None:
        (tmp_path / "in.mlir").write_bytes(data)
    (tmp_path / "out.mlir").write_text("precious")
    done = command("gpuopt", "in.mlir", *flags, "-o", "out.mlir", cwd=tmp_path)
    assert (done.returncode, done.stderr.count(b"error:")) == (1, 1)
    assert message in done.stderr.decode()
    assert (tmp_path / "out.mlir").read_text() == "precious"
    assert {path.name for path in tmp_path.iterdir()} <= {"in.mlir", "out.mlir"}


def test_a_diagnostic_has_its_line_and_caret_and_no_live_escape_codes(command):
    done = command("gpuopt", input=b'func.func @f() {\n  call @"\\1B[2J"() : () -> () // \x1b[31m\n  return\n}')
    assert done.stderr.decode().splitlines() == [
        "<stdin>:2:3: error: 'func.call' op '\\1B[2J' does not reference a valid function",
        '  call @"\\1B[2J"() : () -> () // \\1B[31m',
        "  ^",
    ]


@pytest.mark.skipif(not hasattr(os, "openpty"), reason="needs a pseudo-terminal")
def test_a_terminal_gets_colour():
    ours, theirs = os.openpty()
    env = {key: value for key, value in os.environ.items() if key != "NO_COLOR"} | {"TERM": "xterm"}
    subprocess.run([sys.executable, "-m", "gpuopt"], input=b"[bold]", stderr=theirs, env=env, check=False)
    shown = os.read(ours, 4096)
    assert b"\x1b[1;31merror: " in shown
    assert b"[bold]" in shown


def test_a_closed_pipe_ends_quietly():
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run(
        [sys.executable, "-m", "gpuopt"], input=b"", stdout=writing, stderr=subprocess.PIPE, check=False
    )
    assert (done.returncode, done.stderr) == (0, b"")


def test_many_files_keep_their_order_and_their_own_outputs(command, tmp_path):
    names = [f"{folder}/k{number}.mlir" for folder in "ab" for number in range(4)]
    for name in names:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("oops" if name[3] == "2" else f'module @"{name}" {{}}')
    done = command("gpuopt", *names, "gone.mlir", "--output-dir", "out", "-j", 2, cwd=tmp_path)
    assert done.returncode == 1
    blamed = [line.split(":")[0] for line in done.stderr.decode().splitlines() if "error:" in line]
    assert blamed == ["a/k2.mlir", "b/k2.mlir", "gone.mlir"]
    written = {str(path.relative_to(tmp_path / "out")): path.read_text() for path in (tmp_path / "out").rglob("*.*")}
    assert written == {name: f'module @"{name}" {{\n}}\n\n' for name in names if name[3] != "2"}


def test_an_output_never_overwrites_another_input(command, tmp_path):
    (tmp_path / "out").mkdir()
    for name in ("k.mlir", "out/k.mlir"):
        (tmp_path / name).write_text("// mine")
    done = command("gpuopt", "k.mlir", "out/k.mlir", "--output-dir", "out", cwd=tmp_path)
    assert b"would overwrite 'out/k.mlir'" in done.stderr
    assert (tmp_path / "out/k.mlir").read_text() == "// mine"


@pytest.mark.parametrize(
    ("name", "status"), [("gpuopt", 1), ("gpuopt-run", 1), ("gpuopt-translate", 1), ("gpuopt-diff", 2)]
)
def test_a_mistyped_flag(command, name, status):
    done = command(name, "--verison")
    assert done.returncode == status
    assert b"--version" in done.stderr
