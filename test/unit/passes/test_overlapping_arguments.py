"""A pass that reorders accesses does so if the callers pass different buffers, and not if they may pass one twice."""

from itertools import pairwise

import pytest

import gpuopt
from gpuopt.analysis.calls import Callers
from gpuopt.ir.diagnostics import handling_diagnostics
from gpuopt.simulator import Program

M = "memref<8x8xi32>"
SIGNATURE = "(M, M) -> ()"
SKEWED = """affine.for %i = 1 to 7 { affine.for %j = 0 to 7 {
  %v = affine.load %a[%i - 1, %j + 1] : M
  affine.store %v, %b[%i, %j] : M } }"""
TWO_NESTS = """%t = memref.alloca() : memref<8xi32>
affine.for %i = 0 to 7 { %v = affine.load %a[0, %i] : M  affine.store %v, %t[%i] : memref<8xi32> }
affine.for %i = 0 to 7 { %v = affine.load %t[%i] : memref<8xi32>  affine.store %v, %b[0, %i + 1] : M }"""
INVARIANT = """affine.for %i = 0 to 8 {
  %v = affine.load %a[0, 1] : M
  %w = arith.addi %v, %v : i32
  affine.store %w, %b[0, %i] : M }"""
ACCUMULATION = """%c0 = arith.constant 0 : index  %zero = arith.constant 0 : i32
affine.for %i = 0 to 3 {
  %sum = vector.transfer_read %b[%c0, %c0], %zero {in_bounds = [true]} : M, vector<8xi32>
  %term = vector.transfer_read %a[%c0, %i], %zero : M, vector<8xi32>
  %new = arith.addi %sum, %term : vector<8xi32>
  vector.transfer_write %new, %b[%c0, %c0] {in_bounds = [true]} : vector<8xi32>, M }"""
HOISTING = """module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %all = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    %new = transform.structured.hoist_redundant_vector_transfers %all : (!transform.any_op) -> !transform.any_op
    transform.yield } }"""
# Each pass, and a body that it would get wrong.
BODIES = {
    "affine-parallelize": SKEWED,
    "affine-loop-tile{tile-size=2}": SKEWED,
    "affine-loop-unroll-jam{unroll-jam-factor=2}": SKEWED,
    "affine-loop-fusion": TWO_NESTS,
    "affine-loop-invariant-code-motion": INVARIANT,
    "transform-interpreter": ACCUMULATION,
}


def forwarding(count):
    """Functions `@f1` to `@f<count>`, each of which passes its arguments to the one before."""
    names = ["f", *[f"f{number + 1}" for number in range(count)]]
    pairs = pairwise(names)
    return "\n".join(f"func.func @{new}(%a: M, %b: M) {{ call @{old}(%a, %b) : SIG return }}" for old, new in pairs)


def view(name, buffer):
    return f"{name} = memref.reinterpret_cast {buffer} to offset: [0], sizes: [8, 8], strides: [8, 1] : M to M\n"


RECURSIVE = """func.func @g(%a: M, %b: M, %c: M, %again: i1) {
  %no = arith.constant false
  scf.if %again { func.call @g(%c, %a, %b, %no) : (M, M, M, i1) -> () } else { func.call @f(%b, %c) : SIG }
  return }"""
KERNEL = "gpu.func @kernel(%a: M, %b: M) kernel { func.call @f(%a, %b) : SIG gpu.return }"
LAUNCH = """%one = arith.constant 1 : index
gpu.launch_func @device::@kernel blocks in (%one, %one, %one) threads in (%one, %one, %one) args(%x : M, SECOND : M)"""
# Each way in which `@main` has `@f` run on `%x` and a second buffer: the functions besides `@f`, and the code.
WAYS = {
    "call": ("", "call @f(%x, SECOND) : SIG"),
    "views": ("", view("%v", "%x") + view("%w", "SECOND") + "call @f(%v, %w) : SIG"),
    "long chain": (forwarding(50), "call @f50(%x, SECOND) : SIG"),
    "recursion": (RECURSIVE, "%yes = arith.constant true  call @g(%x, SECOND, %z, %yes) : (M, M, M, i1) -> ()"),
    "launch": (KERNEL, LAUNCH),
    "address": ("", "%f = func.constant @f : SIG  func.call_indirect %f(%x, SECOND) : SIG"),
}


def program(name, way, second):
    others, code = WAYS[way]
    functions = f"func.func @f(%a: M, %b: M) {{ {BODIES[name]} return }} {others}"
    if way == "launch":
        functions = f"gpu.module @device {{ {functions} }}"
    buffers = [
        f"""%{each} = memref.alloc() : M
        %any_{each} = memref.cast %{each} : M to memref<*xi32>
        gpu.host_register %any_{each} : memref<*xi32>
        memref.copy %numbers, %{each} : M to M"""
        for each in "xyz"
    ]
    text = f"""module attributes {{gpu.container_module}} {{
      memref.global constant @numbers : M = dense<{[list(range(row, row + 8)) for row in range(0, 64, 8)]}>
      {functions}
      func.func @main() -> (M, M) {{
        %numbers = memref.get_global @numbers : M
        {" ".join(buffers)}
        {code.replace("SECOND", second)}
        return %x, %y : M, M }}
      {HOISTING if name == "transform-interpreter" else ""} }}"""
    return gpuopt.parse(text.replace("SIG", SIGNATURE).replace("M", M))


def changes_f(module, name):
    def text_of_f():
        return next(gpuopt.to_text(op) for op in module.walk() if op.symbol_name == "f")

    before = text_of_f()
    passes = name if name == "transform-interpreter" else f"func.func({name}),gpu.module(func.func({name}))"
    with handling_diagnostics(lambda hint: None):
        gpuopt.run_pipeline(module, f"builtin.module({passes})")
    return text_of_f() != before


def results(module):
    return [each.tolist() for each in Program(module).call("main")]


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("name", BODIES)
def test_one_buffer_twice_gives_what_it_did(name, way):
    module = program(name, way, "%x")
    wanted = results(module)
    changes_f(module, name)
    assert results(module) == wanted


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("name", BODIES)
def test_different_buffers_are_no_obstacle(name, way):
    assert changes_f(program(name, way, "%y"), name) == (way != "address")


@pytest.mark.parametrize("name", BODIES)
def test_a_caller_outside_the_file_is_trusted(name):
    """This also shows that each body is one that its pass gets wrong."""
    module = program(name, "call", "%y")
    assert changes_f(module, name)
    call = next(op for op in module.walk() if op.name == "func.call")
    call.set_operand(1, call.operands[0])
    if name != "affine-parallelize":  # the simulator may run the iterations in their order
        assert results(module) != results(program(name, "call", "%x"))


def test_a_launch_in_a_kernel_counts():
    launch = LAUNCH.replace("SECOND", "%x")
    text = f"""module attributes {{gpu.container_module}} {{ gpu.module @device {{
      gpu.func @kernel(%a: M, %b: M) kernel {{ {TWO_NESTS} gpu.return }}
      gpu.func @parent(%x: M) kernel {{ {launch} gpu.return }} }} }}"""
    module = gpuopt.parse(text.replace("M", M))
    gpuopt.run_pipeline(module, "builtin.module(affine-loop-fusion)")
    assert gpuopt.to_text(module).count("affine.for") == 2


@pytest.mark.parametrize("name", ["affine-loop-invariant-code-motion", "transform-interpreter"])
def test_the_callers_of_a_function_are_looked_at_once(name, monkeypatch):
    """Each of many functions is called by one, which has many callers."""
    count, looks = 20, []
    leaves = [f"func.func @f{number}(%a: M, %b: M) {{ {BODIES[name]} return }}" for number in range(count)]
    calls = [f"call @f{number}(%a, %b) : SIG" for number in range(count)]
    text = f"""{" ".join(leaves)} func.func @hub(%a: M, %b: M) {{ {" ".join(calls)} return }}
      func.func @main(%a: M, %b: M) {{ {"call @hub(%a, %b) : SIG " * count} return }} {HOISTING}"""
    arguments_given = Callers.arguments_given
    monkeypatch.setattr(Callers, "arguments_given", lambda *args: looks.append(args) or arguments_given(*args))
    passes = name if name == "transform-interpreter" else f"func.func({name})"
    gpuopt.run_pipeline(gpuopt.parse(text.replace("SIG", SIGNATURE).replace("M", M)), f"builtin.module({passes})")
    assert len({callers for callers, _ in looks}) == 1
    assert 0 < [function.sym_name for _, function in looks].count("hub") <= 2  # once for each order of the two
