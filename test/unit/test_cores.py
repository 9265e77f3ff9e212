"""Verifying a large file beside the printer changes nothing that a user sees."""

import pytest

from gpuopt.tools.cores import WORTH_A_FORK

PADDING = "// " + "-" * WORTH_A_FORK + "\n"
VALID = "func.func @f(%x: i32) -> i32 {\n  return %x : i32\n}\n"
# Its custom form could not be printed.
INVALID = '"func.func"() ({}) : () -> ()\n'
HINTED = """
module attributes {gpu.container_module} {
  gpu.module @m { gpu.func @k(%x: i32) kernel { gpu.return } }
  func.func @f(%n: index, %go: i1) {
    scf.if %go { gpu.launch_func @m::@k blocks in (%n, %n, %n) threads in (%n, %n, %n) }
    return
  }
}
"""
BREAKER = """
import gpuopt

@gpuopt.register_pass()
def drop_returns(root):
    for op in root.walk():
        if op.name == "func.return":
            op.erase()
"""


@pytest.mark.parametrize(
    ("text", "flags", "status", "said"),
    [
        (VALID, [], 0, b""),
        (VALID, ["-cse"], 0, b""),
        (INVALID, [], 1, b"error: 'func.func' op requires attribute"),
        (HINTED, [], 0, b"warning: 'gpu.launch_func' op got 0 kernel operands"),
        (VALID, ["-drop-returns"], 1, b"error: empty block"),
    ],
    ids=["valid", "after a pass", "invalid", "hinted", "broken by the last pass"],
)
def test_two_cores_say_what_one_says(command, tmp_path, text, flags, status, said):
    (tmp_path / "breaker.py").write_text(BREAKER)
    outcomes = []
    for cores in [], ["--mlir-disable-threading"]:
        (output := tmp_path / "out.mlir").write_text("as it was")
        arguments = "--load-plugin", tmp_path / "breaker.py", *flags, *cores, "-o", output
        done = command("gpuopt", *arguments, input=(text + PADDING).encode())
        outcomes.append((done.returncode, done.stderr, output.read_text()))
    assert outcomes[0] == outcomes[1]
    assert (done.returncode, outcomes[0][2] == "as it was") == (status, bool(status))
    assert done.stderr.count(said) == 1
