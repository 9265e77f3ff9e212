"""gpuopt-diff: what counts as a change, and how it is shown."""

import json

import pytest
import random_ir
from hypothesis import given, strategies as st

import gpuopt
from gpuopt.driver.comparison import _runs, compare
from gpuopt.ir import IntegerAttr

BASE = """func.func @f(%m: memref<4xi32>, %i: index, %x: i32, %c: i1) {
  %one = arith.constant 1 : i32
  %a = arith.subi %x, %one : i32
  %b = arith.subi %a, %one : i32
  %w = arith.extsi %b : i32 to i64
  memref.store %a, %m[%i] : memref<4xi32>
  memref.store %b, %m[%i] {user.tag = 1} : memref<4xi32>
  cf.cond_br %c, ^left, ^right
^left:
  cf.br ^right
^right:
  return
}
"""
STORES = [line for line in BASE.splitlines(True) if "store" in line]


def parse(text):
    return gpuopt.parse(text, allow_unregistered=True)


def changed_lines(old, new):
    return [" ".join(line.split()) for hunk in compare(parse(old), parse(new)) for line in hunk.lines if line[0] != " "]


@pytest.mark.parametrize(
    ("old", "new", "shown"),
    [
        ("constant 1", "constant 2", "+ %v0 = arith.constant 2 : i32"),
        ("to i64", "to i48", "+ %2 = arith.extsi %1 : i32 to i48"),
        ("tag = 1", "tag = 2", "+ memref.store %1, %arg0[%arg1] {user.tag = 2 : i64} : memref<4xi32>"),
        ("^left, ^right", "^right, ^left", "+ cf.cond_br %arg3, ^bb2, ^bb1"),
        ("%x, %one", "%one, %x", "+ %0 = arith.subi %c1_i32, %arg2 : i32"),
        (
            "".join(STORES),
            "".join(STORES[::-1]),
            "+ memref.store %1, %arg0[%arg1] {user.tag = 1 : i64} : memref<4xi32>",
        ),
    ],
    ids=["constant", "type", "attribute", "successor", "operands", "stores"],
)
def test_one_change_is_one_line_out_and_one_in(old, new, shown):
    lines = changed_lines(BASE, BASE.replace(old, new))
    assert len(lines) == 2
    assert shown in lines


def test_an_inserted_op_renumbers_nothing():
    new = BASE.replace("  %a =", "  %extra = arith.subi %x, %x : i32\n  %a =")
    assert changed_lines(BASE, new) == ["+ %new0 = arith.subi %arg2, %arg2 : i32"]


@given(random_ir.programs(), st.data())
def test_spelling_never_counts_and_any_edit_does(text, data):
    old = parse(text)
    new = parse(gpuopt.to_text(old, generic=True, debug_info=True))
    assert compare(old, new) == []
    op = data.draw(st.sampled_from(new.walk()[2:]))
    if op.name.startswith("arith") and len(set(op.operands)) == 2 and data.draw(st.booleans()):
        op.set_operands(op.operands[::-1])
    elif op.next and op.next.next and not op.next.regions and op.is_unused and op.name != op.next.name:
        op.move_after(op.next)
    else:
        op.set_attr("user.edit", IntegerAttr(1))
    assert {hunk.symbol for hunk in compare(old, new)} == {"@f"}


@pytest.mark.parametrize("changed", [0, 30, 59])
def test_a_change_anywhere_in_a_long_file_is_found_and_placed(changed):
    functions = [BASE.replace("@f", f"@f{number}") for number in range(60)]
    old = parse("".join(functions))
    functions[changed] = functions[changed].replace("store %a", "store %x")
    (hunk,) = compare(old, parse("".join(functions)))
    assert (hunk.symbol, hunk.old.name, hunk.new.name) == (f"@f{changed}", "memref.store", "memref.store")
    assert "".join(line[0] for line in hunk.lines) == "   -+   "


@given(*[st.lists(st.integers(0, 12), max_size=12)] * 2)
def test_runs_cover_both_sequences_in_order(old, new):
    runs = list(_runs(old, new))
    assert [item for run in runs for item in old[run.old]] == old
    assert [item for run in runs for item in new[run.new]] == new
    assert all((old[run.old] == new[run.new]) == run.is_equal for run in runs)


def test_statuses_and_formats(command, tmp_path):
    for name, text in {
        "a/same": BASE,
        "b/same": BASE,
        "a/x,y": BASE,
        "b/x,y": BASE.replace("i64", "i48"),
        "a/lone": "",
    }.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / f"{name}.mlir").write_text(text)

    def diff(*arguments):
        return command("gpuopt-diff", *arguments, cwd=tmp_path)

    assert diff("a/same.mlir", "b").returncode == 0
    assert diff("a/same.mlir", "nowhere.mlir").returncode == 2
    done = diff("a", "b", "--format=json")
    files = json.loads(done.stdout)["files"]
    assert (done.returncode, [each["status"] for each in files]) == (1, ["only-in-a", "equal", "different"])
    assert files[2]["hunks"][0]["line_b"] == 5
    assert (
        diff("a", "b", "--format=github").stdout.splitlines()[1].startswith(b"::error file=b/x%2Cy.mlir,line=5,title=")
    )
    pipeline = "--pass-pipeline=builtin.module(canonicalize)"
    assert diff("a", "b", pipeline, "--update").returncode == 0
    assert "extsi" not in (tmp_path / "b/same.mlir").read_text()
    assert diff("a", "b", pipeline).returncode == 0
