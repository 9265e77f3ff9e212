"""Shapes of IR on which an index or a batch takes the place of repeated work: the outcome must be right."""

import random
import re
import runpy
from pathlib import Path

import pytest

import gpuopt
from gpuopt.dialects import arith, vector
from gpuopt.ir import CompileError, DenseAttr, IntegerType, VectorType
from gpuopt.ir.folding import fold
from gpuopt.ir.verify.verifier import verify

SHAPES = runpy.run_path(str(Path(__file__).parents[3] / "benchmarks/growth.py"))["SHAPES"]
AGGRESSIVE = "-canonicalize=region-simplify=aggressive"
BOTTOM_UP = "-canonicalize=top-down=false"


@pytest.fixture
def optimized(command):
    def run(lines, *flags):
        done = command("gpuopt", *flags, input="\n".join(lines).encode())
        assert done.returncode == 0, done.stderr
        return done.stdout.decode()

    return run


def test_cse_sees_effects_at_the_bottom_of_a_nest(optimized):
    def between_loads(inner):
        nest = ["scf.if %c {"] * 200 + [inner, "}" * 200]
        lines = ["func.func @f(%c: i1, %m: memref<i32>) -> (i32, i32) {", "%a = memref.load %m[] : memref<i32>", *nest]
        lines.append("%b = memref.load %m[] : memref<i32>\nreturn %a, %b : i32, i32\n}")
        return optimized(lines, "-cse").count("memref.load")

    assert between_loads("memref.store %a, %m[] : memref<i32>") == 2
    assert between_loads("%unused = memref.load %m[] : memref<i32>") == 1


def test_an_extract_finds_the_last_insert_as_the_chain_changes():
    rng, type = random.Random(0), "vector<40xf32>"
    lines = [f"func.func @f(%v0: {type}, {', '.join(f'%x{n}: f32' for n in range(200))}) {{"]
    for n in range(200):
        dest = n if n % 9 else rng.randint(0, n)
        lines.append(f"%v{n + 1} = vector.insert %x{n}, %v{dest}[{rng.randrange(40)}] : f32 into {type}")
    inserts = gpuopt.parse("\n".join([*lines, "return\n}"])).find(vector.Insert)
    for _ in range(1000):
        number = rng.randrange(1, 200)
        match rng.randrange(8):
            case 0:
                inserts[number].position = [rng.randrange(40)]
            case 1:
                inserts[number].set_operand(1, inserts[max(0, number - rng.randint(1, 3))].out)
            case 2:
                inserts[number].set_operand(0, rng.choice(inserts).value_to_store)
            case 3:
                inserts[number].out.replace_uses(inserts[number - 1].out)
        source, at = rng.choice(inserts).out, rng.randrange(40)
        extract = vector.Extract.at(source, at)
        while source.op and source.op.static_position[0] != at:
            source = source.op.dest
        found = fold(extract)
        assert found == (source.op.value_to_store,) if source.op else extract.source is source


def test_a_ring_of_inserts_is_left_alone():
    text = """%x = arith.constant 1.0 : f32
        %a = vector.insert %x, %b[0] : f32 into vector<4xf32>
        %b = vector.insert %x, %a[1] : f32 into vector<4xf32>
        %e = vector.extract %b[2] : f32 from vector<4xf32>"""
    assert fold(gpuopt.parse(text).find(vector.Extract)[0]) is None


def test_each_update_reads_the_first_vector(optimized):
    output = optimized(SHAPES["updates"](300), "-canonicalize")
    assert re.findall(r"vector.extract %arg0\[(\d+)\]", output) == [str(n) for n in range(300)]


def test_twin_blocks_of_a_wide_switch_merge(optimized):
    output = optimized(SHAPES["twin_cases"](300), AGGRESSIVE)
    cases = re.findall(r"(\d+): \^bb(\d+)\(%c(\d+)_i32 : i32\)", output)
    # The first two blocks fold, since they multiply by 0 and 1, and then differ in another way.
    assert cases[-298:] == [(str(n), str(n // 2 + 1), str(n)) for n in range(2, 300)]
    assert output.count("memref.store") == 150


@pytest.mark.parametrize(
    ("head", "case", "tail"),
    [
        ("cf.switch %x : i32, [default: ^b0(%y, %x : i32, i32)", ", {n}: ^b{n}(%y, %c{n} : i32, i32)", "]"),
        ("llvm.switch %x : i32, ^b0(%y, %x : i32, i32) [", "{comma}{n}: ^b{n}(%y, %c{n} : i32, i32)", "]"),
        ("fir.select %x : i32 [", "{n}, ^b{n}(%y, %c{n} : i32, i32), ", "unit, ^b0(%y, %x : i32, i32)]"),
    ],
)
def test_a_wide_switch_loses_its_dead_operands(optimized, head, case, tail):
    lines = ["func.func @f(%x: i32, %y: i32) -> i32 {", *[f"%c{n} = arith.constant {n} : i32" for n in range(1, 200)]]
    lines += [head, *[case.format(n=n, comma="," if n > 1 else "") for n in range(1, 200)], tail]
    lines += [f"^b{n}(%dead{n}: i32, %a{n}: i32):\nreturn %a{n} : i32" for n in range(200)]
    output = optimized([*lines, "}"], "-canonicalize")
    assert re.findall(r"(\d+)[:,] \^bb\d+\(%c(\d+)_i32 : i32\)", output) == [(str(n), str(n)) for n in range(1, 200)]


@pytest.mark.parametrize(("flag", "length"), [("-canonicalize", 300), (BOTTOM_UP, 60)])
def test_a_chain_of_applies_is_composed(optimized, flag, length):
    output = optimized(SHAPES["loop_applies"](length), flag)
    offsets = [int(offset) for offset in re.findall(r"\[%arg2 \+ (\d+)\]", output)]
    assert offsets == [sum(i % 7 + 1 for i in range(n + 1)) for n in range(length)]


def test_a_verdict_on_a_chain_of_applies_lasts_for_one_verification():
    module = gpuopt.parse("\n".join(SHAPES["loop_applies"](300)))
    first = next(op for op in module.walk() if op.name == "affine.apply")
    verify(module)
    product = arith.MulI(first.operands[0], first.operands[0])
    first.parent.insert(product, first)
    first.set_operand(0, product.out)
    with pytest.raises(CompileError, match="cannot be used as a dimension id"):
        verify(module)


@pytest.mark.parametrize("flag", ["-canonicalize", BOTTOM_UP])
def test_each_result_of_a_run_of_ifs_keeps_its_place(optimized, flag):
    output = optimized(SHAPES["kept_ifs"](300), flag)
    loaded = re.findall(r"(%\d+) = memref.load", output)
    assert (output.count("scf.if"), len(loaded)) == (1, 300)
    assert f"scf.yield {', '.join(loaded)} :" in output
    assert f"return {', '.join(f'%0#{n}' for n in range(300))} :" in output


def test_a_result_becomes_a_select_before_the_if_that_uses_it_is_merged(optimized):
    text = "\n".join(SHAPES["kept_ifs"](100)).replace(
        "%v90 = scf.if %c -> i32 {",
        """%zero = arith.constant 0 : i32
        %chosen = scf.if %c -> i32 {
          %same = arith.addi %x, %zero : i32
          scf.yield %same : i32
        } else {
          scf.yield %zero : i32
        }
        %v90 = scf.if %c -> i32 {
          memref.store %chosen, %m[] : memref<i32>""",
    )
    output = optimized([text], "-canonicalize")
    (select,) = re.findall(r"(%\d+) = arith.select", output)
    assert output.count("scf.if") == 1 and f"memref.store {select}," in output


@pytest.mark.parametrize("flag", ["-canonicalize", BOTTOM_UP])
def test_a_run_of_ifs_becomes_one(optimized, flag):
    output = optimized(SHAPES["same_valued_ifs"](300), flag)
    then, otherwise = output.split("} else {")
    assert (then.count("scf.if"), then.count("arith.muli"), otherwise.count("arith.addi")) == (1, 300, 300)


@pytest.mark.parametrize("length", [1, 100])
def test_the_condition_is_known_all_through_a_run_of_ifs(optimized, length):
    body = ["memref.store %c, %m[] : memref<i1>", *["memref.store %d, %m[] : memref<i1>"] * (length - 1)]
    lines = ["func.func @f(%c: i1, %d: i1, %m: memref<i1>) {", *["scf.if %c {", *body, "}"] * 80, "return\n}"]
    output = optimized(lines, "-canonicalize")
    assert (output.count("scf.if"), output.count("memref.store %true")) == (1, 80)


def test_elements_are_read_without_the_bits_that_their_type_does_not_use():
    attr = DenseAttr(VectorType((3,), IntegerType(12)), bytes.fromhex("01F0 FFFF 0208"))
    assert attr.bytes_of(1, 2) == bytes.fromhex("FF0F 0208")
    assert [attr.scalar_at(n).value for n in range(3)] == attr.values() == [1, -1, -2046]


def test_twins_that_branch_to_twins_keep_their_values(optimized):
    text = """func.func @f(%x: i32, %y: i32, %z: i32, %m: memref<i32>) {
          cf.switch %z : i32, [default: ^first(%z : i32), 0: ^second(%z : i32), 1: ^with_x, 2: ^with_y]
        ^first(%a: i32):
          memref.store %a, %m[] : memref<i32>
          cf.br ^first(%x : i32)
        ^second(%b: i32):
          memref.store %b, %m[] : memref<i32>
          cf.br ^first(%z : i32)
        ^with_x:
          cf.br ^first(%x : i32)
        ^with_y:
          cf.br ^first(%y : i32)
        }"""
    output = optimized([text], AGGRESSIVE)
    assert "1: ^bb2(%arg0 : i32)" in output and "2: ^bb2(%arg1 : i32)" in output
