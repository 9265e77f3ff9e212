"""The docs are current, and their examples run.

A block fenced as `LANGUAGE file=NAME` is saved under that name, and one fenced as `sh` is run, in
order, in a folder that has a copy of `examples`. One fenced as `LANGUAGE output` is what the last printed.
"""

import re
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"^```(\w+)(?: (output)| file=(\S+))?\n(.*?)^```$", re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("page", [page for page in PAGES if "```sh\n" in page.read_text("utf-8")], ids=lambda p: p.name)
def test_examples_run(command, tmp_path, page):
    if "\nbbc-22 " in page.read_text("utf-8") and not shutil.which("bbc-22"):
        pytest.skip("bbc-22 is not installed")
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    printed = ""
    for language, is_output, name, text in BLOCK.findall(page.read_text("utf-8")):
        if is_output:
            assert printed.strip() == text.strip()
        elif name:
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_text(text)
        elif language == "sh":
            if "--emit=ptx" in text:
                pytest.importorskip("llvmlite")
            done = command("sh", "-ec", text, cwd=tmp_path)
            printed = (done.stderr + done.stdout).decode()
            assert done.returncode == 0, text + printed[:3000]


def test_links_lead_somewhere():
    links = [
        (page, target) for page in PAGES for target in re.findall(r"\]\(([\w./-]+\.\w+)[#)]", page.read_text("utf-8"))
    ]
    assert [(page.name, target) for page, target in links if not (page.parent / target).exists()] == []


def test_the_list_of_passes_is_current(command):
    made = command("python", "-c", "import make_passes; print(make_passes.page(), end='')", cwd=ROOT / "docs")
    assert made.stdout.decode() == (ROOT / "docs/passes.md").read_text("utf-8"), "run docs/make_passes.py"
