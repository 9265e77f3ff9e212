"""How CPU time and memory grow at ten times the size, on shapes of IR that invite quadratic work.

    python benchmarks/growth.py                      every shape, with every pass
    python benchmarks/growth.py applies -cse         some of them
    python benchmarks/growth.py --print applies 5    the text of one

Each input grows until a run takes about a second. `--shapes FILE` takes the `SHAPES` of another script.
"""

import argparse
import os
import runpy
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path

Shape = Callable[[int], Iterable[str]]
GPUOPT = Path(sys.executable).with_name("gpuopt")
PASSES = [
    "--verify-each", "-canonicalize", "-canonicalize=region-simplify=aggressive", "-canonicalize=top-down=false",
    "-cse", "-symbol-dce", "-lower-affine", "-gpu-kernel-outlining", "-convert-gpu-to-llvm",
]  # fmt: skip
# Each is ten times the one two places before it.
SIZES = [first * 10**power for power in range(1, 7) for first in (1, 3)]
LIMIT = 13


def applies(n: int) -> Iterable[str]:
    """Each affine.apply takes the one before, and each result is used."""
    yield "func.func @f(%v0: index, %m: memref<index>) {"
    for i in range(n):
        yield f"%v{i + 1} = affine.apply affine_map<(d) -> (d + {i % 7 + 1})>(%v{i})"
        yield f"memref.store %v{i + 1}, %m[] : memref<index>"
    yield "return\n}"


def loop_applies(n: int) -> Iterable[str]:
    """The same from an induction variable, and each result is a subscript."""
    yield "func.func @f(%x: f32, %m: memref<?xf32>) {\naffine.for %v0 = 0 to 8 {"
    for i in range(n):
        yield f"%v{i + 1} = affine.apply affine_map<(d) -> (d + {i % 7 + 1})>(%v{i})"
        yield f"affine.store %x, %m[%v{i + 1}] : memref<?xf32>"
    yield "}\nreturn\n}"


def _ifs(n: int, is_same: bool, has_results: bool) -> Iterable[str]:
    yield "func.func @f(%v0: i32, %m: memref<i32>, %c: i1) {"
    for i in range(n):
        condition, value = "%c" if is_same else f"%c{i}", f"%v{i if has_results else 0}"
        if not is_same:
            yield f"%l{i} = memref.load %m[] : memref<i32>\n%c{i} = arith.cmpi slt, %l{i}, {value} : i32"
        if has_results:
            yield f"%v{i + 1} = scf.if {condition} -> i32 {{"
            yield f"%y = arith.muli {value}, %v0 : i32\nscf.yield %y : i32\n}} else {{"
            yield f"%z = arith.addi {value}, %v0 : i32\nscf.yield %z : i32\n}}"
        else:
            yield f"scf.if {condition} {{\nmemref.store %v0, %m[] : memref<i32>\n}}"
    yield f"memref.store %v{n if has_results else 0}, %m[] : memref<i32>\nreturn\n}}"


def kept_ifs(n: int) -> Iterable[str]:
    """A run of scf.if ops on one condition, and every result is returned."""
    types = ", ".join(["i32"] * n)
    yield f"func.func @f(%x: i32, %m: memref<i32>, %c: i1) -> ({types}) {{"
    for i in range(n):
        yield f"%v{i} = scf.if %c -> i32 {{\n%y = memref.load %m[] : memref<i32>\nscf.yield %y : i32"
        yield "} else {\nscf.yield %x : i32\n}"
    yield f"return {', '.join(f'%v{i}' for i in range(n))} : {types}\n}}"


def constant_inserts(n: int) -> Iterable[str]:
    """Each element of a constant vector is overwritten with a constant."""
    type = f"vector<{n}xi32>"
    yield f"func.func @f() -> {type} {{\n%v0 = arith.constant dense<0> : {type}"
    for i in range(n):
        yield f"%c{i} = arith.constant {i + 1} : i32\n%v{i + 1} = vector.insert %c{i}, %v{i}[{i}] : i32 into {type}"
    yield f"return %v{n} : {type}\n}}"


def updates(n: int) -> Iterable[str]:
    """Each element of one vector is extracted, squared and inserted again."""
    type = f"vector<{n}xf32>"
    yield f"func.func @f(%v0: {type}) -> {type} {{"
    for i in range(n):
        yield f"%e{i} = vector.extract %v{i}[{i}] : f32 from {type}\n%s{i} = arith.mulf %e{i}, %e{i} : f32"
        yield f"%v{i + 1} = vector.insert %s{i}, %v{i}[{i}] : f32 into {type}"
    yield f"return %v{n} : {type}\n}}"


def twin_cases(n: int) -> Iterable[str]:
    """A cf.switch whose blocks are alike in pairs, and are each passed a value that they need and one they do not."""
    yield "func.func @f(%x: i32, %m: memref<i32>) {"
    yield from (f"%c{i} = arith.constant {i} : i32" for i in range(n))
    yield "cf.switch %x : i32, [default: ^end"
    yield from (f", {i}: ^b{i}(%x, %x : i32, i32)" for i in range(n))
    yield "]"
    for i in range(n):
        yield f"^b{i}(%a{i}: i32, %unused{i}: i32):\n%v{i} = arith.muli %a{i}, %c{i} : i32"
        yield f"memref.store %v{i}, %m[] {{pair = {i // 2}}} : memref<i32>\ncf.br ^end"
    yield "^end:\nreturn\n}"


SHAPES: dict[str, Shape] = {
    "applies": applies,
    "loop_applies": loop_applies,
    "same_ifs": lambda n: _ifs(n, is_same=True, has_results=False),
    "same_valued_ifs": lambda n: _ifs(n, is_same=True, has_results=True),
    "other_ifs": lambda n: _ifs(n, is_same=False, has_results=False),
    "other_valued_ifs": lambda n: _ifs(n, is_same=False, has_results=True),
    "kept_ifs": kept_ifs,
    "constant_inserts": constant_inserts,
    "updates": updates,
    "twin_cases": twin_cases,
}


def measure(file: Path, flag: str) -> tuple[float, int] | None:
    """CPU seconds and peak memory; None if gpuopt refuses the input."""
    process = subprocess.Popen([GPUOPT, file, flag], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    return None if status else (usage.ru_utime + usage.ru_stime, usage.ru_maxrss)


def grows_linearly(name: str, script: str, flag: str, folder: Path) -> bool:
    runs: list[tuple[float, int]] = []
    for size in SIZES:
        file = folder / f"{name}-{size}.mlir"
        if not file.exists():
            with file.open("w") as out:  # in another process, since a child's peak memory starts from ours
                command = [sys.executable, __file__, "--shapes", script, "--print", name, str(size)]
                subprocess.run(command, stdout=out, check=True)
        if not (run := measure(file, flag)):
            break
        runs.append(run)
        if run[0] > 0.6 and len(runs) > 2:
            break
    if len(runs) < 3:
        print(f"{name:16} {flag:42} refused", flush=True)
        return True
    (small_time, small_memory), _, (time, memory) = runs[-3:]
    ratios = time / small_time, memory / small_memory
    # Start-up hides growth in the ratios, but not in this: about 3.5 if linear, and 11 if quadratic.
    steps = (time - runs[0][0]) / max(runs[-2][0] - runs[0][0], 0.01)
    print(
        f"{name:16} {flag:42} {SIZES[len(runs) - 1]:8} {time:6.2f} s   time {ratios[0]:5.1f}x"
        f"   memory {ratios[1]:4.1f}x   last step {steps:4.1f}x",
        flush=True,
    )
    return max(ratios) <= LIMIT


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--shapes", metavar="FILE", default=__file__)
    parser.add_argument("--print", nargs=2, metavar=("SHAPE", "N"))
    options, words = parser.parse_known_args()
    shapes: dict[str, Shape] = runpy.run_path(options.shapes)["SHAPES"]
    if options.print:
        print(*shapes[options.print[0]](int(options.print[1])), sep="\n")
        return
    flags = [word for word in words if word.startswith("-")]
    names = [word for word in words if word not in flags]
    with tempfile.TemporaryDirectory() as folder:
        cases = [(name, flag) for name in names or shapes for flag in flags or PASSES]
        linear = [grows_linearly(name, options.shapes, flag, Path(folder)) for name, flag in cases]
    sys.exit(0 if all(linear) else f"some grow more than {LIMIT} times")


if __name__ == "__main__":
    main()
