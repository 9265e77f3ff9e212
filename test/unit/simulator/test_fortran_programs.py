"""Programs of CUDA Fortran print what their `! PRINTS:` lines say, and bugs that are planted in them are found."""

import re

import pytest
from fortran import INPUTS, assemble, fir_of, run, said_by

import gpuopt
from gpuopt.simulator import Program

PROGRAMS = {path.stem: path.read_text() for path in sorted(INPUTS.glob("*/*.cuf"))}


@pytest.mark.parametrize("name", PROGRAMS)
def test_prints(name):
    wanted = "".join(re.findall(r"^! PRINTS: (.*\n)", PROGRAMS[name], re.MULTILINE))
    assert run(fir_of(PROGRAMS[name])) == (wanted, [])


@pytest.mark.parametrize("name", ["arrays", "numbers", "threads"])
def test_reaches_ptx(name, command, tmp_path):
    assert ".entry" in assemble(fir_of(PROGRAMS[name]), command, tmp_path)


@pytest.mark.parametrize("name", ["loop_kernels", "printing", "streams"])
def test_lowered_programs_print_the_same(name):
    fir = fir_of(PROGRAMS[name])
    module = gpuopt.parse(fir)
    gpuopt.run_pipeline(module, "builtin.module(convert-cuf-to-gpu,convert-gpu-to-llvm)")
    assert run(module) == run(fir)


# A program, a text in it and what replaces that; then a text on the line that is blamed, and the message.
PLANTED = [
    ("heat", "call syncthreads()", "", "new(i) =", r"shared-race: .* reads s\(\d+\).* no barrier"),
    ("heat", "old(i + 1)", "old(i + 2)", "old(i + 2)", r"reads old\(130\), outside the bounds \(0:129\) of old"),
    ("bitonic", "keys_d = keys", "", "k(me) = keys(me)", r"uninitialized-read: .* reads keys\(0\)"),
    ("matvec", "  y = y_d", "", "agrees with MATMUL:', ", r"uninitialized-read: .*\by\b"),
    ("kmeans", "status = cudaDeviceSynchronize()", "", "centres = sums /", "missing-wait: .*cudaDeviceSynchronize"),
    ("streams", "0, stream(i)>>>", "0, stream(1)>>>", "a(i) = a(i) +", "missing-wait: .*an asynchronous copy writes"),
    (
        "waits",
        "status = cudaStreamWaitEvent(second, event, 0)",
        "",
        "a(threadIdx%x) =",
        "missing-wait: .*a kernel writes",
    ),
    ("transfers", "3, 30>>>", "3, 28>>>", "narrow(me) =", r"out-of-bounds: .* writes narrow\(3\)"),
    ("loop_kernels", "a(i) = t", "a(1) = t", "a(1) = t", r"global-race: .* writes a\(1\)"),
    ("increment", "  a = a_d", "", "call increment", "missing-transfer: .*'a_d'.* but 'a' still has the old values"),
    ("options", "n = 40", "open(9, file='x')", "open(9", "does not know the external function @_FortranAioBeginOpen"),
]


@pytest.mark.parametrize(("name", "right", "wrong", "blamed", "message"), PLANTED)
def test_planted_bugs(name, right, wrong, blamed, message):
    source = PROGRAMS[name].replace(right, wrong)
    line, text = run(fir_of(source))[1][0]
    assert re.search(message, text)
    assert blamed in source.splitlines()[line - 1]


@pytest.mark.parametrize("form", ["-emit-fir", "-emit-hlfir"])
def test_what_flang_emits_passes_the_checks_and_prints_as_in_fir_opt(form, command):
    text = fir_of((INPUTS / "rarities.cuf").read_text(), form).encode()
    ours, theirs = (command(tool, input=text) for tool in ("gpuopt", "fir-opt-22"))
    assert (ours.returncode, ours.stdout) == (0, theirs.stdout)


def test_hlfir_is_refused():
    ((_, text),) = said_by(lambda: Program(fir_of("x = 1\nend", "-emit-hlfir")))
    assert "-emit-fir" in text
