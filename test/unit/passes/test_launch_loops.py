"""Parallel loops that are mapped to the GPU without a `mapping` give the same results, in blocks of many threads."""

import numpy as np
import pytest

import gpuopt
from gpuopt.dialects import gpu
from gpuopt.simulator import Program

CONSTANTS = "\n".join([f"%c{n} = arith.constant {n} : index" for n in (0, 1, 2, 3, 7, 16, 40)])
TYPE = "memref<40x40xindex>"
UPDATE = f"""
    %old = memref.load %m[%i, %j] : {TYPE}
    %k = arith.muli %i, %c7 : index
    %l = arith.addi %k, %j : index
    %new = arith.addi %old, %l : index
    memref.store %new, %m[%i, %j] : {TYPE}"""
REDUCE = """scf.reduce(%old, %old : index, index) {
    ^bb(%x: index, %y: index): %z = arith.addi %x, %y : index  scf.reduce.return %z : index }, {
    ^bb(%x: index, %y: index): %z = arith.minsi %x, %y : index  scf.reduce.return %z : index }"""
NESTS = {
    "ragged": f"scf.parallel (%i, %j) = (%c1, %c2) to (%c40, %c40) step (%c2, %c1) {{ {UPDATE} }}",
    "dynamic": f"scf.parallel (%i, %j) = (%c0, %c1) to (%n, %n) step (%c1, %c3) {{ {UPDATE} }}",
    "forall": f"scf.forall (%j, %i) in (40, %n) {{ {UPDATE} }}",
    "nested": f"scf.forall (%i) in (%n) {{ scf.forall (%j) in (%n) {{ {UPDATE} }} }}",
    "rows of a block": f"scf.forall (%i) in (7) {{ scf.forall (%j) in (40) {{ {UPDATE} }} }}",
    "triangle": f"scf.forall (%i) in (%n) {{ scf.forall (%j) in (%i) {{ {UPDATE} }} }}",
    "reductions": f"""
        %r:2 = scf.parallel (%i, %j) = (%c0, %c0) to (%n, %n) step (%c1, %c1) init (%c3, %c16) -> (index, index) {{
          {UPDATE} {REDUCE} }}
        vector.print %r#0 : index
        vector.print %r#1 : index""",
    "reductions of rows": f"""
        scf.forall (%i) in (40) {{
          %r:2 = scf.parallel (%j) = (%c1) to (%n) step (%c1) init (%c3, %c16) -> (index, index) {{ {UPDATE} {REDUCE} }}
          memref.store %r#0, %m[%i, %c0] : {TYPE} }}""",
}


def function(nest):
    return f"func.func @f(%m: {TYPE}, %n: index) {{ {CONSTANTS} {nest} \n return }}"


def launched(nest, options=""):
    module = gpuopt.parse(function(nest))
    gpuopt.run_pipeline(module, f"builtin.module(gpu-launch-parallel-loops{options})")
    return module


def outcome(module, size):
    array, program = np.arange(5, 1605).reshape(40, 40), Program(module)
    program.call("f", array, size)
    return program.output, array.tolist()


@pytest.mark.parametrize("name", NESTS)
def test_a_launch_does_what_the_loops_did(name):
    module = launched(NESTS[name])
    (launch,) = module.find(gpu.Launch)
    assert gpuopt.to_text(module).count("scf.forall") == 0 and launch.operands[3].const != 1
    for size in (-2, 0, 19):
        assert outcome(module, size) == outcome(function(NESTS[name]), size)


def test_a_thread_reduces_several_terms():
    assert outcome(launched(NESTS["reductions"], "{block-size=2}"), 19) == outcome(function(NESTS["reductions"]), 19)


@pytest.mark.parametrize("variables", ["%i, %j", "%j, %i"])
def test_neighbouring_threads_touch_neighbouring_memory(variables):
    nest = f"scf.forall ({variables}) in (40, 40) {{ memref.store %c1, %m[%i, %j] : {TYPE} }}"
    (store,) = [op for op in launched(nest).walk() if op.name == "memref.store"]
    assert [each.op.name for each in store.indices] == ["arith.divui", "arith.remui"]


def test_loops_that_need_their_own_mapping_stay(command):
    nest = "scf.forall (%i) in (4) { scf.forall (%j) in (64) { %t = gpu.thread_id x\n gpu.barrier } }"
    done = command("gpuopt", "-gpu-launch-parallel-loops", input=function(nest).encode())
    assert b"gpu.launch" not in done.stdout and b"depends on how the loops are mapped" in done.stderr


def test_ptx_has_whole_blocks(command):
    pytest.importorskip("llvmlite")
    done = command("gpuopt-translate", "--emit=ptx", input=function(NESTS["dynamic"] + NESTS["reductions"]).encode())
    assert done.stdout.count(b".maxntid 256, 1, 1") == 2, done.stderr
