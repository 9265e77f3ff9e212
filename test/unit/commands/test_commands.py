"""What all the commands owe a script: no file is lost, and exit status 0 means that the job was done."""

import os
import select
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import gpuopt
from gpuopt.bytecode.writer import write_bytecode

PRINTS = "func.func @main() {\n  %c = arith.constant 7 : i32\n  vector.print %c : i32\n  return\n}\n"
FILES = {
    "in.mlir": PRINTS,
    "other.mlir": PRINTS.replace("7", "8"),
    "llvm.mlir": "llvm.func @f()",
    "plugin.py": "import sys, gpuopt\n@gpuopt.register_pass()\ndef leave(root): sys.exit(0)\n",
    "leaves.py": "import sys\nsys.exit(0)\n",
    "hints.py": """import gpuopt
@gpuopt.register_pass()
def nag(root): gpuopt.ir.hint(root.loc, "left undone")""",
}
COMMANDS = {
    "gpuopt in.mlir": 1,
    "gpuopt-run in.mlir": 1,
    "gpuopt-translate --mlir-to-llvmir llvm.mlir": 1,
    "gpuopt-diff in.mlir other.mlir": 2,
}
pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs a POSIX shell and signals")


@pytest.fixture
def shell(command, tmp_path):
    """Runs a line in a folder that has `FILES`."""
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    return lambda line: command("sh", "-c", line, cwd=tmp_path)


def the_error(done):
    (line,) = [line for line in done.stderr.decode().splitlines() if "error:" in line]
    assert b"Traceback" not in done.stderr
    return line


@pytest.mark.parametrize(
    "line",
    [
        "gpuopt in.mlir -cse --html-report in.mlir",
        "gpuopt --html-report ./in.mlir < in.mlir",
        "ln -s in.mlir link && gpuopt in.mlir --html-report link",
        "gpuopt in.mlir --mlir-pass-pipeline-crash-reproducer=in.mlir",
        "gpuopt in.mlir --html-report new -o ./new",
        "gpuopt in.mlir --html-report new --mlir-pass-pipeline-crash-reproducer=new",
        "gpuopt in.mlir --html-report other.mlir >> other.mlir",
        "gpuopt in.mlir --load-plugin plugin.py -o plugin.py",
        "gpuopt in.mlir --generate-checks -o in.mlir",
        "gpuopt in.mlir --generate-checks --output-dir .",
        "gpuopt-translate --mlir-to-llvmir llvm.mlir -o llvm.mlir",
        "gpuopt-diff . . --update '--pass-pipeline=builtin.module(convert-arith-to-llvm)'",
        "gpuopt-diff in.mlir plugin.py --update --load-plugin plugin.py",
    ],
)
def test_an_output_that_names_an_input_or_another_output_is_refused(shell, tmp_path, line):
    done = shell(line)
    assert done.returncode == (2 if "-diff" in line else 1)
    assert "would overwrite" in the_error(done)
    assert {path.name: path.read_text() for path in tmp_path.iterdir() if not path.is_symlink()} == FILES


def test_ir_may_be_rewritten_in_place_and_a_device_takes_any_number_of_outputs(shell, tmp_path):
    assert shell("gpuopt in.mlir -o in.mlir && gpuopt in.mlir -o /dev/null --html-report /dev/null").returncode == 0
    assert (tmp_path / "in.mlir").read_text().startswith("module {")


@pytest.mark.parametrize(
    "line",
    [
        "gpuopt in.mlir -o other.mlir",
        "gpuopt in.mlir --html-report other.mlir",
        "gpuopt other.mlir --output-dir .",
        "gpuopt-translate --mlir-to-llvmir llvm.mlir -o other.mlir",
        "gpuopt-diff in.mlir other.mlir --update",
    ],
)
def test_a_read_only_file_is_kept_even_from_the_superuser(shell, tmp_path, line):
    (tmp_path / "other.mlir").chmod(0o444)
    done = shell(line)
    assert done.returncode == (2 if "-diff" in line else 1)
    assert the_error(done).endswith("other.mlir': it is read-only")
    assert (tmp_path / "other.mlir").read_text() == FILES["other.mlir"]


@pytest.mark.parametrize(
    ("line", "status"),
    [
        ("gpuopt in.mlir -leave -o new", 1),
        ("gpuopt in.mlir -leave --output-dir new", 1),
        ("gpuopt-run in.mlir '--check-pipeline=builtin.module(leave)'", 1),
        ("gpuopt-diff in.mlir in.mlir '--pass-pipeline=builtin.module(leave)'", 2),
    ],
)
def test_a_pass_that_exits_has_failed(shell, tmp_path, line, status):
    done = shell(line + " --load-plugin plugin.py")
    assert done.returncode == status
    assert the_error(done).endswith("pass 'leave' failed on 'builtin.module': SystemExit: 0")
    assert not (tmp_path / "new").exists()


def test_a_plugin_that_exits_anywhere_else_is_an_error_too(shell, tmp_path):
    done = shell("gpuopt in.mlir --load-plugin leaves.py")
    assert (done.returncode, the_error(done)) == (
        1,
        "leaves.py:2:1: error: cannot load plugin 'leaves.py': SystemExit: 0",
    )
    (tmp_path / "checks.py").write_text(
        "import sys\nfrom gpuopt.ir import Op\nclass Quit(Op, name='my.quit'):\n  def verify(self): sys.exit(0)\n"
    )
    done = shell("""echo '"my.quit"() : () -> ()' | gpuopt --load-plugin checks.py""")
    assert done.returncode == 1
    assert "a plugin called exit(0) at checks.py:4" in the_error(done)


@pytest.mark.parametrize("flags", ["", "--help"])
@pytest.mark.parametrize(
    ("redirection", "reason"), [(">&-", "it is closed"), (">/dev/full", "No space left on device")]
)
@pytest.mark.parametrize("line", COMMANDS)
def test_a_closed_or_full_standard_output_is_one_error(shell, line, redirection, reason, flags):
    if "full" in redirection and not os.path.exists("/dev/full"):
        pytest.skip("there is no /dev/full")
    done = shell(f"{line} {flags} {redirection}")
    assert done.returncode == COMMANDS[line]
    assert done.stderr.decode() == f"{line.split()[0]}: error: cannot write to standard output: {reason}\n"


@pytest.mark.parametrize(
    ("line", "status"),
    [
        ("gpuopt in.mlir -o new >&- && test -s new", 0),
        ("gpuopt-translate --mlir-to-llvmir llvm.mlir -o new >&- 2>&- && test -s new", 0),
        ("gpuopt-diff in.mlir in.mlir >&-", 0),
        ("gpuopt-run in.mlir 2>&-", 0),
        ("gpuopt plugin.py 2>&-", 1),
        ("gpuopt-diff in.mlir plugin.py 2>&-", 2),
    ],
)
def test_a_closed_stream_that_is_not_needed_changes_nothing(shell, line, status):
    done = shell(line)
    assert (done.returncode, done.stderr) == (status, b"")


@pytest.mark.parametrize("line", ["gpuopt-diff in.mlir other.mlir", "gpuopt plugin.py", "gpuopt-run long.mlir"])
def test_a_pipe_without_a_reader_hides_no_failure(shell, tmp_path, line):
    (tmp_path / "long.mlir").write_text(
        'func.func @main() {\n cf.br ^loop\n^loop:\n vector.print str "for ever and ever"\n cf.br ^loop\n}'
    )
    reading, writing = os.pipe()
    os.close(reading)
    name, *arguments = line.split()
    program = Path(sys.executable).with_name(name)
    assert subprocess.call([program, *arguments], stdout=writing, stderr=writing, cwd=tmp_path, timeout=60) == 1


@pytest.mark.parametrize("ending", ["SIGTERM", "SIGKILL"])
def test_workers_end_with_their_parent(shell, tmp_path, ending):
    (tmp_path / "naps.py").write_text("""import multiprocessing, os, time, gpuopt
@gpuopt.register_pass()
def nap(root):
    if multiprocessing.parent_process():
        os.write(1, b"z")
        time.sleep(60)
""")
    line = "-m gpuopt llvm.mlir in.mlir other.mlir --load-plugin naps.py -nap --output-dir new -j2"
    with subprocess.Popen([sys.executable, *line.split()], cwd=tmp_path, stdout=subprocess.PIPE) as parent:
        assert parent.stdout.read(2) == b"zz"
        parent.send_signal(getattr(signal, ending))
        # The pipe ends once no process holds it.
        assert select.select([parent.stdout], [], [], 30)[0]
        assert parent.stdout.read() == b""


def test_so_does_the_process_that_runs_llvm(tmp_path):
    pytest.importorskip("llvmlite")
    os.mkfifo(tmp_path / "slow.bc")
    script = """from gpuopt.dialects import nvvm
from gpuopt.targets.binary import Backend
Backend().compile("", nvvm.TargetAttr(), "", ["slow.bc"], False)"""
    with (
        subprocess.Popen([sys.executable, "-c", script], cwd=tmp_path) as parent,
        open(tmp_path / "slow.bc", "w") as slow,
    ):
        parent.terminate()
        readers_gone = select.poll()
        readers_gone.register(slow, select.POLLERR)
        assert readers_gone.poll(30_000)


@pytest.mark.parametrize("flags", ["", "--update", "--format=json"])
def test_folders_with_nothing_to_compare_are_trouble(shell, flags):
    done = shell(f"mkdir a b && cp in.mlir a/in.txt && gpuopt-diff a b {flags}")
    assert done.returncode == 2
    assert "nothing to compare" in the_error(done)


def test_diff_compares_the_parts_of_a_split_file_in_turn(shell, tmp_path):
    (tmp_path / "a.mlir").write_text(f"{PRINTS}// -----\n{PRINTS}")
    (tmp_path / "b.mlir").write_text(f"{PRINTS}// -----\n{FILES['other.mlir']}")
    diff = "gpuopt-diff --split-input-file a.mlir "
    assert [shell(diff + other).returncode for other in ("a.mlir", "b.mlir", "in.mlir")] == [0, 1, 1]
    assert b"file=b.mlir,line=8," in shell(diff + "b.mlir --format=github").stdout
    assert (
        shell(
            f"{diff} new --update && gpuopt --split-input-file a.mlir | gpuopt-diff --split-input-file - new"
        ).returncode
        == 0
    )


@pytest.mark.parametrize(
    ("line", "status"),
    [
        ("gpuopt in.mlir -nag -o new", 1),
        ("gpuopt in.mlir -nag --no-hints -o new", 1),
        ("gpuopt in.mlir -nag --verify-diagnostics -o new", 1),
        ("gpuopt in.mlir -nag --output-dir new", 1),
        ("gpuopt-run in.mlir '--check-pipeline=builtin.module(nag)'", 1),
        ("gpuopt-diff in.mlir new --update '--pass-pipeline=builtin.module(nag)'", 2),
    ],
)
def test_fatal_hints(shell, tmp_path, line, status):
    done = shell(line + " --load-plugin hints.py --fatal-hints")
    assert done.returncode == status
    assert the_error(done).endswith("error: left undone")
    assert not (tmp_path / "new").exists()
    assert shell(line + " --load-plugin hints.py").returncode == 0


def test_fatal_hints_in_a_translation(shell, tmp_path):
    (tmp_path / "hinted.mlir").write_text(
        """#int = #llvm.tbaa_type_desc<id = "int", members = {<#llvm.tbaa_root, 0>}>
        #tag = #llvm.tbaa_tag<base_type = #int, access_type = #int, offset = 0>
        llvm.func @f() {
          llvm.call @f() {tbaa = [#tag, #tag]} : () -> ()
          llvm.return
        }"""
    )
    line = "gpuopt-translate --mlir-to-llvmir hinted.mlir -o new"
    done = shell(line + " --fatal-hints")
    assert done.returncode == 1 and "TBAA tags are left out" in the_error(done)
    assert not (tmp_path / "new").exists()
    assert shell(line).returncode == 0


@pytest.mark.parametrize(
    ("line", "printed"),
    [
        ("gpuopt in.mlirbc", "vector.print"),
        ("gpuopt-run in.mlirbc", "7"),
        ("gpuopt-diff in.mlirbc in.mlir && echo same", "same"),
        (
            "gpuopt in.mlirbc -convert-gpu-to-llvm --emit-bytecode | gpuopt-translate --mlir-to-llvmir",
            "define void @main",
        ),
        ("gpuopt-reduce in.mlirbc --match print cat", "vector.print"),
    ],
)
def test_every_command_reads_bytecode(shell, tmp_path, line, printed):
    (tmp_path / "in.mlirbc").write_bytes(write_bytecode(gpuopt.parse(PRINTS)))
    assert printed in shell(line).stdout.decode()
