"""Random kernels: lockstep gives what threads run one by one do, passes keep that, and no race is missed."""

import random
from itertools import combinations, count

import numpy as np
import pytest

import gpuopt
from gpuopt.simulator import Fault, Program, grid

BLOCKS, THREADS = 3, 5
BINARY = ["addi", "subi", "muli", "andi", "xori", "minsi", "maxui"]


class RandomCode:
    """Statements on i32 values, with branches and loops that differ between threads."""

    def __init__(self, seed):
        self.random, self.names = random.Random(seed), (f"%v{n}" for n in count())

    def block(self, known, depth, end="scf.yield {} : i32"):
        known, lines = list(known), []
        for _ in range(self.random.randint(2, 5)):
            name = next(self.names)
            lines.append(self.statement(name, known, depth))
            known.append(name)
        return "\n".join([*lines, end.format(known[-1])])

    def statement(self, r, known, depth):
        a, b, c = self.random.choice(known[-2:]), self.random.choice(known), self.random.choice(known)
        compare = f"{r}c = arith.cmpi {self.random.choice(['slt', 'ugt', 'ne'])}, {a}, {b} : i32\n"
        small = f"{r}s = arith.andi {a}, %three : i32\n{r}n = arith.index_cast {r}s : i32 to index\n"
        match self.random.randrange(9 if depth else 5):
            case 0 | 1:
                return f"{r} = arith.{self.random.choice(BINARY)} {a}, {b} : i32"
            case 2:
                return f"{r}k = arith.constant {self.random.randint(-2, 9)} : i32\n{r} = arith.addi {a}, {r}k : i32"
            case 3:
                return f"{compare}{r} = arith.select {r}c, {c}, {b} : i32"
            case 4:
                store = f"memref.store {b}, %own[%id, {r}n] : memref<?x4xi32>"
                return f"{small}{r} = memref.load %own[%id, {r}n] : memref<?x4xi32>\n{store}"
            case 5:
                then, otherwise = self.block(known, depth - 1), self.block(known, depth - 1)
                return f"{compare}{r} = scf.if {r}c -> i32 {{\n{then}\n}} else {{\n{otherwise}\n}}"
            case 6:
                body = self.block([*known, f"{r}x"], depth - 1)
                return f"{small}{r} = scf.for {r}i = %c0 to {r}n step %c1 iter_args({r}x = {b}) -> i32 {{\n{body}\n}}"
            case 7:
                body = self.block([*known, f"{r}x"], depth - 1, "affine.yield {} : i32")
                return f"{r} = affine.for {r}i = 0 to 2 iter_args({r}x = {b}) -> i32 {{\n{body}\n}}"
        body = self.block([*known, f"{r}y"], depth - 1, f"scf.yield {{}}, {r}less : i32, index")
        return f"""{small}{r}, {r}end = scf.while ({r}x = {b}, {r}i = {r}n) : (i32, index) -> (i32, index) {{
            {r}more = arith.cmpi sgt, {r}i, %c0 : index
            scf.condition({r}more) {r}x, {r}i : i32, index
        }} do {{
        ^bb0({r}y: i32, {r}j: index):
            {r}less = arith.subi {r}j, %c1 : index
            {body}
        }}"""


def random_program(seed):
    body = f"""%id = affine.apply affine_map<(b, t) -> (b * {THREADS} + t)>(%bx, %tx)
        %me = arith.index_cast %id : index to i32
        {RandomCode(seed).block(["%three", "%me"], 2, "memref.store {}, %own[%id, %c0] : memref<?x4xi32>")}"""
    numbers = {"c0": 0, "c1": 1, "blocks": BLOCKS, "threads": THREADS}
    start = "".join([f"%{name} = arith.constant {number} : index\n" for name, number in numbers.items()])
    start = f"(%own: memref<?x4xi32>) {{\n{start}%three = arith.constant 3 : i32"
    return f"""func.func @together{start}
        gpu.launch blocks(%bx, %by, %bz) in (%gx = %blocks, %gy = %c1, %gz = %c1)
                   threads(%tx, %ty, %tz) in (%sx = %threads, %sy = %c1, %sz = %c1) {{
          {body}
          gpu.terminator
        }}
        return
    }}
    func.func @one_by_one{start}
        affine.for %bx = 0 to {BLOCKS} {{ affine.for %tx = 0 to {THREADS} {{ {body} }} }}
        return
    }}"""


@pytest.mark.parametrize("seed", range(30))
def test_passes_keep_the_result_of_a_random_kernel(seed):
    def result(entry):
        data = np.random.default_rng(seed).integers(-9, 9, (BLOCKS * THREADS, 4), np.int32)
        Program(module).call(entry, data)
        return data.tolist()

    module = gpuopt.parse(random_program(seed))
    expected = result("one_by_one")
    assert result("together") == expected
    passes = ["canonicalize", "cse", "gpu-launch-sink-index-computations,gpu-kernel-outlining"]
    passes += ["lower-affine", "lower-affine,convert-scf-to-cf", "canonicalize"]
    for step in random.Random(seed).sample(passes, len(passes)):
        gpuopt.run_pipeline(module, f"builtin.module({step})")
        assert result("together") == expected, step


ACCESSES = {
    "read": "%x = memref.load %cells[%cell] : memref<?xi32>",
    "write": "memref.store %unique, %cells[%cell] : memref<?xi32>",
    "atomic": "%x = memref.atomic_rmw addi %unique, %cells[%cell] : (i32, memref<?xi32>) -> i32",
}


def planned_kernel(steps):
    """At each step, a thread touches the cell that `%plan` gives it, if that is not negative."""
    lines = ["%b = gpu.block_id x", "%t = gpu.thread_id x", "%c0 = arith.constant 0 : index"]
    for n, step in enumerate(steps):
        lines.append(
            "gpu.barrier"
            if step == "barrier"
            else f"""scf.execute_region {{
            %n = arith.constant {n} : index
            %cell = memref.load %plan[%n, %b, %t] : memref<?x?x?xindex>
            %number = affine.apply affine_map<(n, b, t) -> (n * 100 + b * 10 + t + 1)>(%n, %b, %t)
            %unique = arith.index_cast %number : index to i32
            %takes_part = arith.cmpi sge, %cell, %c0 : index
            scf.if %takes_part {{ {ACCESSES[step]} }}
            scf.yield
        }}"""
        )
    signature = "@k(%plan: memref<?x?x?xindex>, %cells: memref<?xi32>)"
    return Program(f"gpu.module @m {{ gpu.func {signature} kernel {{ {' '.join(lines)} gpu.return }} }}")


def has_race(steps, plan):
    accesses = [
        (plan[n, block, thread], steps[n], block, thread, steps[:n].count("barrier"))
        for n, block, thread in np.argwhere(plan >= 0)
        if steps[n] != "barrier"
    ]
    return any(
        a[0] == b[0] and (a[1] != b[1] or a[1] == "write") and (a[2] != b[2] or (a[3] != b[3] and a[4] == b[4]))
        for a, b in combinations(accesses, 2)
    )


@pytest.mark.parametrize("lanes", [THREADS, 1024])
def test_a_race_is_reported_exactly_if_two_accesses_are_unordered(monkeypatch, lanes):
    monkeypatch.setattr(grid, "_LANES", lanes)
    rng, verdicts = np.random.default_rng(7), []
    for _ in range(12):
        steps = rng.choice(["read", "read", "write", "atomic", "barrier", "barrier"], 7).tolist()
        program = planned_kernel(steps)
        for blocks in [1, 2] * 8:
            shape = len(steps), blocks, THREADS
            plan = np.where(rng.random(shape) < 0.25 / blocks, rng.integers(0, 3, shape), -1)
            try:
                program.launch("k", blocks, THREADS, plan, np.zeros(3, np.int32))
                verdicts.append(False)
            except Fault as fault:
                verdicts.append(fault.kind == "global-race")
            assert verdicts[-1] == has_race(steps, plan), (steps, plan)
    assert 0.2 < np.mean(verdicts) < 0.8


def test_threads_that_store_one_value_do_not_race():
    flag = np.zeros((), np.int32)
    store = "memref.store %value, %flag[] : memref<i32>"
    text = f"gpu.module @m {{ gpu.func @k(%flag: memref<i32>, %value: i32) kernel {{ {store} {store} gpu.return }} }}"
    Program(text).launch("k", 40, 1024, flag, 7)
    assert flag == 7
