"""Each example in docs/differences does what its comments say, and the reference does something else.

    // $ gpuopt -canonicalize      the command, which may be a pipe; a second such line is the reference's
    // gpuopt: arith.index_cast    text in our output or messages; we fail if and only if one has `error:`
    // mlir-opt: return %arg0      the same for mlir-opt, mlir-translate or fir-opt, with any exit status

Each tool must meet all of its own claims, and not all of the other's.
"""

import re
import shlex
import shutil
from pathlib import Path
from typing import NamedTuple

import pytest

PAGES = sorted((Path(__file__).parents[2] / "docs/differences").glob("*.md"))
EXAMPLE = re.compile(r"^```mlir\n(// \$ .*?)^```$", re.MULTILINE | re.DOTALL)
COMMENT = re.compile(r"^// (\$|gpuopt|mlir-opt|mlir-translate|fir-opt):? (.*)\n", re.MULTILINE)
QUICK_CRASHES = {"LLVM_DISABLE_SYMBOLIZATION": "1"}


class Outcome(NamedTuple):
    status: int
    text: str

    def meets(self, claim):
        if claim == "crashes":
            return self.status < 0
        if claim.startswith("no "):
            return not self.meets(claim.removeprefix("no "))
        pieces = [re.escape(piece.strip()) for piece in claim.split("...")]
        return bool(re.search(".*".join(pieces), self.text, re.DOTALL))


class Example:
    def __init__(self, block):
        comments = COMMENT.findall(block)
        self.input = COMMENT.sub("", block)
        self.commands = [text for who, text in comments if who == "$"]
        self.ours = [text for who, text in comments if who == "gpuopt"]
        self.theirs = [text for who, text in comments if who not in ("$", "gpuopt")]
        optimizer = "fir-opt-22" if any(who == "fir-opt" for who, _ in comments) else "mlir-opt-22"
        self.references = {"gpuopt": optimizer, "gpuopt-translate": "mlir-translate-22"}

    def our_stages(self):
        return [shlex.split(stage) for stage in self.commands[0].split(" | ")]

    def their_stages(self):
        stages = [shlex.split(stage) for stage in self.commands[-1].split(" | ")]
        return [[self.references.get(tool, f"{tool}-22"), *flags] for tool, *flags in stages]


def entries():
    for page in PAGES:
        for entry in page.read_text("utf-8").split("\n## ")[1:]:
            title = "-".join(re.findall(r"\w+", entry.partition("\n")[0]))
            yield f"{page.stem}/{title}", entry


def examples():
    return [pytest.param(Example(block), id=name) for name, entry in entries() for block in EXAMPLE.findall(entry)]


def run_stages(command, stages, text):
    data, messages = text.encode(), b""
    for stage in stages:
        done = command(*stage, input=data, env=QUICK_CRASHES)
        data, messages = done.stdout, messages + done.stderr
        if done.returncode:
            break
    return Outcome(done.returncode, (messages + data).decode(errors="replace"))


def test_each_entry_has_examples_that_run():
    assert [name for name, entry in entries() if not 0 < len(EXAMPLE.findall(entry)) == entry.count("```mlir")] == []


@pytest.mark.parametrize("example", examples())
def test_we_do_what_it_says(command, example):
    if re.search(r"emit=(ptx|amdgcn)|to-binary|nvvm-pipeline", example.commands[0]):
        pytest.importorskip("llvmlite")
    outcome = run_stages(command, example.our_stages(), example.input)
    assert example.ours
    assert [claim for claim in example.ours if not outcome.meets(claim)] == [], outcome.text
    assert outcome.status == any(claim.startswith("error:") for claim in example.ours), outcome.text
    assert not example.theirs or not all(map(outcome.meets, example.theirs)), outcome.text


@pytest.mark.parametrize("example", examples())
def test_the_reference_does_something_else(command, example):
    stages = example.their_stages()
    for tool, *_ in stages:
        if not shutil.which(tool):
            pytest.skip(f"{tool} is not installed")
    outcome = run_stages(command, stages, example.input)
    assert [claim for claim in example.theirs if not outcome.meets(claim)] == [], outcome.text
    if all(claim.startswith("no ") for claim in example.theirs):
        assert outcome.status == 0, "say how the reference fails:\n" + outcome.text
    assert not all(map(outcome.meets, example.ours)), outcome.text
