"""Large and deep input: within the limits it works, and past them it is refused by name."""

import pytest

import gpuopt
from gpuopt.ir import CompileError
from gpuopt.parser.machine import MAX_NESTING

NESTED = {
    "regions": lambda depth: '"user.op"() ({\n' * depth + '"user.end"() : () -> ()' + "}) : () -> ()\n" * depth,
    "types": lambda depth: f"func.func private @f({'tuple<' * depth}{'>' * depth})",
    "attributes": lambda depth: f"module attributes {{user.a = {'[' * depth}{']' * depth}}} {{}}",
    "dialect types": lambda depth: f"func.func private @f({'!llvm.array<1 x ' * depth}i8{'>' * depth})",
    "locations": lambda depth: "module {} loc(" + '"n"(' * depth + "unknown" + ")" * depth + ")",
    "affine": lambda depth: f"module attributes {{user.a = affine_map<(i, j) -> (i{' floordiv 2' * depth})>}} {{}}",
    "aliases": lambda depth: (
        "#a0 = 0\n"
        + "".join(f"#a{i + 1} = [#a{i}]\n" for i in range(depth))
        + f"module attributes {{user.a = #a{depth}}} {{}}"
    ),
}


@pytest.mark.parametrize("kind", NESTED)
def test_nesting(kind):
    module = gpuopt.parse(NESTED[kind](MAX_NESTING - 2), allow_unregistered=True)
    assert len(gpuopt.to_text(module, debug_info=True)) > MAX_NESTING
    with pytest.raises(CompileError, match=f"nested more than {MAX_NESTING} deep"):
        gpuopt.parse(NESTED[kind](10 * MAX_NESTING), allow_unregistered=True)


def test_aliases_that_double_are_refused_before_they_are_spelled_out():
    text = "#a0 = 0\n" + "".join(f"#a{i + 1} = [#a{i}, #a{i}]\n" for i in range(100))
    with pytest.raises(CompileError, match="would take more than"):
        gpuopt.parse(text)


def test_a_long_chain_of_blocks():
    blocks = "".join(f"^b{i}:\n  cf.br ^b{i + 1}\n" for i in range(5000))
    module = gpuopt.parse(f"func.func @f() {{\n  cf.br ^b0\n{blocks}^b5000:\n  return\n}}")
    assert "^bb5001:  // pred: ^bb5000" in gpuopt.to_text(module)


def test_a_value_with_many_uses_loses_them_one_by_one():
    uses = "".join(f"%v{i} = arith.addi %x, %x : i32\n" for i in range(500))
    module = gpuopt.parse(f"func.func @f(%x: i32) -> i32 {{\n{uses}return %v7 : i32\n}}")
    gpuopt.run_pipeline(module, "builtin.module(cse)")
    (argument,) = module.walk()[1].body.args
    assert (argument.use_count, [op.name for op in argument.users]) == (2, ["arith.addi"])


def test_a_long_row_of_numbers():
    values = [(i * 37) % 251 - 100 for i in range(40_000)]
    module = gpuopt.parse(f"module attributes {{user.a = dense<{values}> : tensor<40000xi16>}} {{}}")
    assert module.attrs.get("user.a").values() == values


def test_a_loop_nest_at_the_limit_goes_through_the_passes():
    depth = MAX_NESTING - 2
    nest = "scf.for %i{} = %n to %n step %n {{\n"
    loops = "".join(nest.format(i) for i in range(depth)) + "memref.store %n, %m[] : memref<index>\n" + "}" * depth
    module = gpuopt.parse(f"func.func @f(%n: index, %m: memref<index>) {{\n{loops}\nreturn\n}}")
    assert len(module.clone().walk()) == 2 * depth + 4
    gpuopt.run_pipeline(module, "builtin.module(cse,convert-gpu-to-llvm)")
    assert "scf.for" not in gpuopt.to_text(module)
