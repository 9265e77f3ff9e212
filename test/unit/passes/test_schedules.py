"""A script keeps what its payload computes, or is refused at the op that would change it."""

import importlib
import pkgutil
import re
from pathlib import Path

import numpy as np
import pytest

import gpuopt
from gpuopt.ir import CompileError
from gpuopt.passes import transform
from gpuopt.passes.transform.registry import MEANINGS, RULE_SETS
from gpuopt.simulator import Program

TESTS = Path(__file__).parents[2]
HEAD = "!op = !transform.any_op\n!int = !transform.param<i64>\n"
NUMBERS = "".join([f"%c{number} = arith.constant {number} : index\n" for number in (0, 1, 2, 3, 8, 12)])
A = (np.arange(60, dtype=np.int32).reshape(5, 12) * 7) % 11 - 4


def scheduled(payload, script):
    """In the script, `%h` is a handle to the ops that have the attribute `target`."""
    use = "consumed" if "to_blocks %root" in script else "readonly"
    module = gpuopt.parse(f"""{HEAD}module attributes {{transform.with_named_sequence}} {{
        {payload}
        transform.named_sequence @__transform_main(%root: !op {{transform.{use}}}) {{
          %h = transform.structured.match attributes {{target}} in %root : (!op) -> !op
          {script}
          transform.yield
        }}}}""")
    gpuopt.run_pipeline(module, "builtin.module(transform-interpreter)")
    gpuopt.verify(module)
    return module


def assert_keeps(payload, script):
    """`@f` takes a 5x12 array, and changes it or returns something."""
    before, after = A.copy(), A.copy()
    expected = Program(payload).call("f", before)
    np.testing.assert_equal(Program(scheduled(payload, script)).call("f", after), expected)
    np.testing.assert_equal(after, before)


def row_reduction(columns="12", combiner="addi"):
    """Of each element plus its column."""
    return f"""func.func @f(%a: tensor<5x{columns}xi32>) -> tensor<5xi32> {{
      %init = arith.constant dense<3> : tensor<5xi32>
      %r = linalg.generic {{indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>],
                           iterator_types = ["parallel", "reduction"], target}}
          ins(%a : tensor<5x{columns}xi32>) outs(%init : tensor<5xi32>) {{
      ^bb0(%x: i32, %old: i32):
        %j = linalg.index 1 : index
        %column = arith.index_cast %j : index to i32
        %term = arith.addi %x, %column : i32
        %new = arith.{combiner} %old, %term : i32
        linalg.yield %new : i32
      }} -> tensor<5xi32>
      return %r : tensor<5xi32>
    }}"""


def on_buffer(body):
    return f"func.func @f(%m: memref<5x12xi32>) {{\n{NUMBERS}{body}\nreturn\n}}"


def reduction(how):
    return f"%r:4 = transform.structured.tile_reduction_using_{how} : (!op) -> (!op, !op, !op, !op)"


def tile_each(sizes):
    return f"""transform.foreach %parts, {sizes} with_zip_shortest : !op, !op {{
        ^bb0(%part: !op, %size: !op):
          %t:2 = transform.structured.tile_using_for %part tile_sizes [0, %size] : (!op, !op) -> (!op, !op)
        }}"""


@pytest.mark.parametrize("columns", ["12", "?"])
@pytest.mark.parametrize(
    "script",
    [
        reduction("for %h by tile_sizes = [0, 5]"),
        reduction("for %h by tile_sizes = [0, 16]"),
        reduction("forall %h by tile_sizes = [0, 5]"),
        reduction("forall %h by num_threads = [0, 7]"),
        "%parts = transform.structured.split %h after 5 {dimension = 1} : !op",
        "%parts = transform.structured.split %h after 20 {dimension = 1} : !op",
        """%s:3 = transform.structured.multitile_sizes %h {dimension = 1, target_size = 4, divisor = 2} : (!op) -> !op
        %parts = transform.structured.split %h after %s#2 {dimension = 1} : !op, !op
        %sizes = transform.merge_handles %s#0, %s#1 : !op
        """
        + tile_each("%sizes"),
        """%s:2 = transform.structured.continuous_tile_sizes %h {dimension = 1, target_size = 7} : (!op) -> !op
        %parts = transform.structured.split %h after %s#1 {dimension = 1, multiway} : !op, !op
        """
        + tile_each("%s#0"),
    ],
)
def test_a_reduction_is_cut(script, columns):
    assert_keeps(row_reduction(columns, "addi" if columns == "?" else "minsi"), script)


def counting(sizes, mapping):
    """Each iteration adds 1 to its own element."""
    return on_buffer(f"""scf.forall (%b) in (1) {{
        scf.forall (%i, %j) in {sizes} {{
          %x = memref.load %m[%i, %j] : memref<5x12xi32>
          %one = arith.constant 1 : i32
          %y = arith.addi %x, %one : i32
          memref.store %y, %m[%i, %j] : memref<5x12xi32>
        }} {{mapping = [{mapping}]}}
      }} {{mapping = [#gpu.block<x>]}}""")


def to_threads(block, options=""):
    return f"""%l = transform.gpu.map_forall_to_blocks %root generate_gpu_launch : (!op) -> !op
        %t = transform.gpu.map_nested_forall_to_threads %l block_dims = {block} {options} : (!op) -> !op"""


TO_TWO = ": (!op) -> (!op, !op)"
PLANE = "#gpu.thread<y>, #gpu.thread<x>"
LINE = "#gpu.thread<linear_dim_1>, #gpu.thread<linear_dim_0>"


@pytest.mark.parametrize(
    ("sizes", "mapping", "block"),
    [
        ("(5, 12)", PLANE, "[12, 5, 1]"),
        ("(5, 11)", PLANE, "[16, 8, 2]"),
        ("(4, 3)", "#gpu.thread<x>, #gpu.thread<z>", "[4, 2, 4]"),
        ("(5, 12)", LINE, "[8, 4, 2]"),
        ("(2, 2)", LINE + ", #gpu.mask<0x8000000000000f50>", "[32, 4, 1]"),
        ("(3, 7)", "#gpu.lane<linear_dim_0>, #gpu.lane<linear_dim_2>", "[32, 1, 1]"),
    ],
)
def test_each_iteration_has_one_thread(sizes, mapping, block):
    assert_keeps(counting(sizes, mapping), to_threads(block))


def test_a_kernel_that_holds_linalg_is_lowered():
    payload = on_buffer("linalg.mul {target} ins(%m, %m : !m, !m) outs(%m : !m)".replace("!m", "memref<5x12xi32>"))
    script = f"""%b:2 = transform.structured.tile_using_forall %h tile_sizes [2] (mapping = [#gpu.block<x>]) {TO_TWO}
        %w:2 = transform.structured.tile_using_forall %b#0 num_threads [2, 5] (mapping = [{PLANE}]) {TO_TWO}
        {to_threads("[5, 2, 1]")}"""
    Program(scheduled(payload, script)).check_pipeline("builtin.module(convert-gpu-to-llvm)", "f", A.copy())
    assert_keeps(payload, script)


def row_loop(carried=False):
    """Writes row 1 from row 0, or from the column before in row 1."""
    source = "%c1, %before" if carried else "%c0, %i"
    return on_buffer(f"""%zero = arith.constant 0 : i32
      %start = arith.constant dense<1> : vector<1xi32>
      %total = scf.for %i = %c1 to %c12 step %c1 iter_args(%sum = %start) -> vector<1xi32> {{
        %before = arith.subi %i, %c1 : index
        %v = vector.transfer_read %m[{source}], %zero : memref<5x12xi32>, vector<1xi32>
        %new = arith.addi %sum, %v : vector<1xi32>
        %w = arith.muli %new, %sum : vector<1xi32>
        vector.store %w, %m[%c1, %i] : memref<5x12xi32>, vector<1xi32>
        scf.yield %new : vector<1xi32>
      }} {{target}}
      vector.store %total, %m[%c2, %c0] : memref<5x12xi32>, vector<1xi32>""")


def pipeline(options):
    return f"""%for = transform.cast %h : !op to !transform.op<"scf.for">
        %p = transform.loop.pipeline %for {{{options}}} : (!transform.op<"scf.for">) -> !op"""


@pytest.mark.parametrize(("interval", "latency"), [(1, 1), (1, 4), (2, 3), (3, 10), (40, 1)])
def test_a_pipeline(interval, latency):
    assert_keeps(row_loop(), pipeline(f"iteration_interval = {interval}, read_latency = {latency}"))


def test_a_pad_becomes_independent():
    payload = f"""func.func @f(%a: tensor<5x12xi32>) -> i32 {{
      {NUMBERS}%nine = arith.constant 9 : i32
      %total = scf.for %i = %c0 to %c3 step %c1 iter_args(%sum = %nine) -> i32 {{
        %padded = tensor.pad %a low[%i, 1] high[0, %i] {{
        ^bb0(%row: index, %column: index):
          tensor.yield %nine : i32
        }} {{target}} : tensor<5x12xi32> to tensor<?x?xi32>
        %x = tensor.extract %padded[%c1, %c2] : tensor<?x?xi32>
        %new = arith.addi %sum, %x : i32
        scf.yield %new : i32
      }}
      return %total : i32
    }}"""
    assert_keeps(payload, "%p = transform.tensor.make_loop_independent %h {num_loops = 1} : (!op) -> !op")


def test_a_write_is_not_forwarded_past_another():
    row = "{in_bounds = [true]} : vector<4xi32>, memref<5x12xi32>"
    payload = on_buffer(f"""%zero = arith.constant 0 : i32
      %ones = arith.constant dense<1> : vector<4xi32>
      vector.transfer_write %ones, %m[%c0, %c0] {row}
      scf.for %i = %c1 to %c3 step %c1 {{
        %v = vector.transfer_read %m[%c0, %c0], %zero {{in_bounds = [true]}} : memref<5x12xi32>, vector<4xi32>
        vector.transfer_write %v, %m[%i, %c0] {row}
        memref.store %zero, %m[%c0, %i] : memref<5x12xi32>
      }}
      vector.transfer_write %ones, %m[%c0, %c0] {row}""")
    assert_keeps(payload, "transform.memref.erase_dead_alloc_and_stores %root : (!op) -> ()")


def test_an_asynchronous_copy_fills_what_is_masked_with_zeros():
    shared = "memref<4xi32, #gpu.address_space<workgroup>>"
    payload = on_buffer(f"""gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
          threads(%x, %y, %z) in (%sx = %c1, %sy = %c1, %sz = %c1) workgroup(%tile : {shared}) {{
        %zero = arith.constant 0 : i32
        %mask = vector.create_mask %c3 : vector<4xi1>
        %v = vector.transfer_read %m[%c1, %c0], %zero, %mask {{in_bounds = [true]}} : memref<5x12xi32>, vector<4xi32>
        vector.store %v, %tile[%c0] : {shared}, vector<4xi32>
        %w = vector.load %tile[%c0] : {shared}, vector<4xi32>
        vector.store %w, %m[%c0, %c0] : memref<5x12xi32>, vector<4xi32>
        gpu.terminator
      }} {{target}}""")
    script = "%g = transform.nvgpu.create_async_groups %h : (!op) -> !op"
    assert "nvgpu.device_async_copy" in str(scheduled(payload, script))
    assert_keeps(payload, script)


SHARED = "memref<8xi32, #gpu.address_space<workgroup>>"
# Two threads each copy half of a row, and store an element of the other's half.
STAGED = on_buffer(f"""%copy = gpu.alloc () : memref<5x12xi32>
    gpu.memcpy %copy, %m : memref<5x12xi32>, memref<5x12xi32>
    gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
        threads(%x, %y, %z) in (%sx = %c2, %sy = %c1, %sz = %c1) {{
      %tile = memref.alloc() {{tile}} : {SHARED}
      %own = affine.apply affine_map<(x) -> (x * 4)>(%x)
      %other = affine.apply affine_map<(x) -> (5 - x * 4)>(%x)
      %c5 = arith.constant 5 : index
      scf.for %i = %c0 to %c5 step %c1 {{
        %token = nvgpu.device_async_copy %copy[%i, %own], %tile[%own], 4 : memref<5x12xi32> to {SHARED}
        %group = nvgpu.device_async_create_group %token
        nvgpu.device_async_wait %group
        gpu.barrier
        %v = memref.load %tile[%other] : {SHARED}
        memref.store %v, %m[%i, %x] : memref<5x12xi32>
        gpu.barrier
      }} {{target}}
      gpu.terminator
    }}""")


def copies_ahead(buffers, depth):
    alloc = '!transform.op<"memref.alloc">'
    return f"""%tile = transform.structured.match attributes {{tile}} in %root : (!op) -> {alloc}
        %b = transform.memref.multibuffer %tile {{factor = {buffers}, skip_analysis}} : ({alloc}) -> !op
        %p = transform.nvgpu.pipeline_shared_memory_copies failures(propagate) %h {{depth = {depth}}} : (!op) -> !op"""


@pytest.mark.parametrize(("buffers", "depth"), [(1, 1), (2, 2), (4, 3)])
def test_copies_start_early(buffers, depth):
    assert_keeps(STAGED, copies_ahead(buffers, depth))


def two_loops(second):
    return on_buffer(f"""%zero = arith.constant 0 : i32
      scf.for %i = %c0 to %c8 step %c1 {{
        memref.store %zero, %m[%c0, %i] : memref<5x12xi32>
      }} {{target}}
      {second}""")


READS_AHEAD = """scf.for %i = %c0 to %c8 step %c1 {
      %next = arith.addi %i, %c1 : index
      %x = memref.load %m[%c0, %next] : memref<5x12xi32>
    } {target}"""
FUSE = """%a, %b = transform.split_handle %h : (!op) -> (!op, !op)
    %f = transform.loop.fuse_sibling %a into %b : (!op, !op) -> !op"""
DIAGONAL = on_buffer("""scf.for %i = %c1 to %c3 step %c1 {
      scf.for %j = %c0 to %c8 step %c1 {
        %above = arith.subi %i, %c1 : index
        %next = arith.addi %j, %c1 : index
        %x = memref.load %m[%above, %next] : memref<5x12xi32>
        memref.store %x, %m[%i, %j] : memref<5x12xi32>
      }
    } {target}""")
NESTED = on_buffer("""scf.forall (%b) in (1) {
      scf.forall (%i) in (1) {
        scf.forall (%j) in (4) {
        } {mapping = [#gpu.INNER<linear_dim_0>]}
      } {mapping = [#gpu.warp<linear_dim_0>]}
    } {mapping = [#gpu.block<x>]}""")
KEEPS_A_SUM = on_buffer("""%sum = memref.alloc() {target} : memref<5x12xi32>
    scf.for %i = %c0 to %c3 step %c1 {
      memref.copy %sum, %m : memref<5x12xi32> to memref<5x12xi32>
      memref.copy %m, %sum : memref<5x12xi32> to memref<5x12xi32>
    }""")
MULTIBUFFER = """%alloc = transform.cast %h : !op to !transform.op<"memref.alloc">
    %b = transform.memref.multibuffer %alloc {factor = 2} : (!transform.op<"memref.alloc">) -> !op"""
TO_LLVM = """%f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_conversion_patterns to %f {
      transform.apply_conversion_patterns.dialect_to_llvm "DIALECT"
    } with type_converter {
      transform.apply_conversion_patterns.memref.memref_to_llvm_type_converter
    } {legal_dialects = ["llvm", "func"]} : !op"""
SUM = row_reduction()
REFUSALS = {
    "not thread safe at axis #1": (
        SUM,
        "%t:2 = transform.structured.tile_using_forall %h num_threads [0, 2] : (!op) -> (!op, !op)",
    ),
    "too many tiles": (SUM, "%t:2 = transform.structured.tile_using_for %h tile_sizes [1, 0, 0] : (!op) -> (!op, !op)"),
    "only ops implementing": (
        DIAGONAL,
        "%t:2 = transform.structured.tile_using_for %h tile_sizes [1] : (!op) -> (!op, !op)",
    ),
    "dimension 2 does not exist": (SUM, "%s = transform.structured.split %h after 1 {dimension = 2} : !op"),
    "for dynamically shaped": (
        row_reduction("?"),
        "%s:3 = transform.structured.multitile_sizes %h {dimension = 1, target_size = 4} : (!op) -> !int",
    ),
    "tiling parallel dimensions": (SUM, reduction("for %h by tile_sizes = [2, 5]")),
    "has a neutral element": (row_reduction(combiner="subi"), reduction("for %h by tile_sizes = [0, 5]")),
    "order of 'vector.store' and 'vector.transfer_read'": (row_loop(carried=True), pipeline("read_latency = 2")),
    "it has 11 iterations": (row_loop(), pipeline("read_latency = 10")),
    "order of 'memref.store' and 'memref.load'": (two_loops(READS_AHEAD), FUSE),
    "order of 'memref.store' and 'memref.copy'": (
        two_loops("memref.copy %m, %m : memref<5x12xi32> to memref<5x12xi32>\n" + READS_AHEAD),
        FUSE,
    ),
    "cannot be fused": (two_loops(READS_AHEAD.replace("%c8", "%c3")), FUSE),
    "may change the order": (DIAGONAL, "transform.loop.unroll_and_jam %h {factor = 2} : !op"),
    "with a 'memref.copy' into it first": (KEEPS_A_SUM, MULTIBUFFER),
    "60 overflows the number of available resources 32": (counting("(5, 12)", LINE), to_threads("[32, 1, 1]")),
    "fewer GPU threads": (counting("(5, 12)", PLANE), to_threads("[8, 8, 1]")),
    "larger than the limits": (counting("(5, 12)", PLANE), to_threads("[64, 64, 1]")),
    "cannot mix different": (counting("(1, 1)", "#gpu.warp<y>, #gpu.thread<x>"), to_threads("[32, 1, 1]")),
    "must be a multiple of 32": (counting("(1, 1)", "#gpu.warp<y>, #gpu.warp<x>"), to_threads("[48, 1, 1]")),
    "would use the same ids": (NESTED.replace("INNER", "thread"), to_threads("[32, 1, 1]")),
    "would miss a barrier": (NESTED.replace("INNER", "lane"), to_threads("[64, 1, 1]")),
    "failed to legalize operation 'arith.constant'": (SUM, TO_LLVM.replace("DIALECT", "arith")),
    "does not implement": (SUM, TO_LLVM.replace("DIALECT", "linalg")),
    "cannot leave its block": (
        "func.func @f() { return {target} }",
        '%r:2 = transform.loop.outline %h {func_name = "g"} : (!op) -> (!op, !op)',
    ),
    "expected module or function": (SUM, "transform.bufferization.eliminate_empty_tensors %h : !op"),
    "and 'nvgpu.device_async_copy'": (STAGED, copies_ahead(2, 3)),
    "only resolved through": (SUM, '%k = transform.tune.knob<"k"> options = [1, 2] -> !int'),
}


@pytest.mark.parametrize("message", REFUSALS)
def test_refusal(message):
    with pytest.raises(CompileError, match=message):
        scheduled(*REFUSALS[message])


def test_each_op_with_a_meaning_has_a_lit_test():
    for module in pkgutil.iter_modules(transform.__path__):
        importlib.import_module(f"{transform.__name__}.{module.name}")
    text = "".join([path.read_text("utf-8") for path in TESTS.rglob("*.mlir") if path.name != "syntax.mlir"])
    used = set(re.findall(r"transform\.[\w.]+", text))
    assert sorted({*MEANINGS, *RULE_SETS} - used) == []


# Ops that every thread runs.

TO_THREADS = """%launch = transform.gpu.map_forall_to_blocks %h generate_gpu_launch : (!op) -> !op
    transform.gpu.map_nested_forall_to_threads %launch block_dims = [12, 1, 1] : (!op) -> !op"""
INCREMENT = """%x = memref.load %a[%c0, AT] : memref<5x12xi32>
    %y = arith.addi %x, %one : i32
    memref.store %y, %a[%c0, AT] : memref<5x12xi32>
"""
SHARED_INCREMENT = f"scf.forall (%t) in (12) {{ {INCREMENT.replace('AT', '%t')} }} {{mapping = [#gpu.thread<x>]}}"


ADD_IN_PLACE = "linalg.add ins(%a, %a : memref<5x12xi32>, memref<5x12xi32>) outs(%a : memref<5x12xi32>)"
FUNCTIONS = f"""memref.global "private" @counter : memref<5x12xi32> = dense<0>
    func.func private @elsewhere(memref<5x12xi32>)
    func.func private @double(%a: memref<5x12xi32>) {{ {ADD_IN_PLACE} return }}
    func.func private @double_again(%a: memref<5x12xi32>) {{ CALL(double) CALL(double_again) return }}
    func.func private @double_counter(%unused: memref<5x12xi32>) {{
      %a = memref.get_global @counter : memref<5x12xi32>
      {ADD_IN_PLACE}
      return
    }}
    func.func private @fill_through_scratch(%to: memref<5x12xi32>) {{
      %a = memref.alloca() : memref<5x12xi32>
      %one = arith.constant 1 : i32
      linalg.fill ins(%one : i32) outs(%a : memref<5x12xi32>)
      {ADD_IN_PLACE}
      memref.copy %a, %to : memref<5x12xi32> to memref<5x12xi32>
      return
    }}
    func.func private @increment_own(%a: memref<5x12xi32>) {{
      {NUMBERS} %one = arith.constant 1 : i32
      %t = gpu.thread_id x
      {INCREMENT.replace("AT", "%t")}
      return
    }}"""
TO_WARPS = TO_THREADS.replace("[12, 1, 1]", "[8, 1, 1] warp_size = 4")


def over_warps(count, body):
    return f"scf.forall (%w) in ({count}) {{ {body} }} {{mapping = [#gpu.warp<x>]}}"


def in_one_block(body):
    """In it, `CALL(g)` calls one of `FUNCTIONS` with `%a`."""
    text = f"""{FUNCTIONS if "CALL" in body else ""}
    func.func @f(%a: memref<5x12xi32>) attributes {{target}} {{
      {NUMBERS} %one = arith.constant 1 : i32
      scf.forall (%b) in (1) {{ {body} }} {{mapping = [#gpu.block<x>]}}
      return
    }}"""
    return re.sub(r"CALL\((\w+)\)", r"func.call @\1(%a) : (memref<5x12xi32>) -> ()", text)


@pytest.mark.parametrize(
    ("body", "barriers"),
    [
        (f"linalg.fill ins(%one : i32) outs(%a : memref<5x12xi32>) {SHARED_INCREMENT}", 2),
        (f"linalg.fill ins(%one : i32) outs(%a : memref<5x12xi32>) gpu.barrier {SHARED_INCREMENT}", 2),
        (f"CALL(fill_through_scratch) {SHARED_INCREMENT}", 2),
        (INCREMENT.replace("AT", "%c1"), 1),
        (f"scf.for %i = %c0 to %c3 step %c1 {{ {INCREMENT.replace('AT', '%c1')} }}", 2),
        (
            """%own = memref.alloca() : memref<i32>
            linalg.fill ins(%one : i32) outs(%own : memref<i32>)
            linalg.add ins(%own, %own : memref<i32>, memref<i32>) outs(%own : memref<i32>)""",
            0,
        ),
    ],
)
def test_threads_keep_in_step_outside_their_loops(body, barriers):
    module, before, after = scheduled(in_one_block(body), TO_THREADS), A.copy(), A.copy()
    assert str(module).count("gpu.barrier") == barriers
    Program(in_one_block(body.replace("gpu.barrier", ""))).call("f", before)
    Program(module).call("f", after)
    np.testing.assert_equal(after, before)


@pytest.mark.parametrize(
    "update",
    [
        ADD_IN_PLACE,
        "CALL(double)",
        "CALL(double_again)",
        "CALL(double_counter)",
        "CALL(elsewhere)",
        """linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]}
            outs(%a : memref<5x12xi32>) {
        ^bb0(%old: i32):
          gpu.printf "%d", %old : i32
          linalg.yield %old : i32
        }""",
        "%old = memref.atomic_rmw addi %one, %a[%c0, %c0] : (i32, memref<5x12xi32>) -> i32",
    ],
)
@pytest.mark.parametrize("rest", ["", SHARED_INCREMENT])
def test_an_update_that_every_thread_would_make_is_refused(update, rest):
    with pytest.raises(CompileError, match="every thread of a block would repeat the update"):
        scheduled(in_one_block(f"{update} {rest}"), TO_THREADS)


def test_a_call_that_asks_for_its_thread_is_left_to_its_author():
    after = A.copy()
    Program(scheduled(in_one_block("CALL(increment_own)"), TO_THREADS)).call("f", after)
    np.testing.assert_equal(after[0], A[0] + 1)


def test_lanes_keep_in_step_in_a_loop_over_warps():
    payload = in_one_block(over_warps(2, INCREMENT.replace("AT", "%w")))
    assert str(scheduled(payload, TO_WARPS)).count("gpu.barrier") == 2
    assert_keeps(payload, TO_WARPS)


def test_a_warp_may_update_a_matrix_together():
    matrix, place = '!gpu.mma_matrix<16x16xi32, "COp">', "%a[%c0, %c0] {leadDimension = 12 : index}"
    body = f"""%m = gpu.subgroup_mma_load_matrix {place} : memref<5x12xi32> -> {matrix}
        gpu.subgroup_mma_store_matrix %m, {place} : {matrix}, memref<5x12xi32>"""
    assert str(scheduled(in_one_block(over_warps(1, body)), TO_WARPS)).count("gpu.barrier") == 1


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (over_warps(1, ADD_IN_PLACE), "every lane of a warp would repeat the update that 'linalg.add' makes"),
        (over_warps(1, "CALL(double)"), "every lane of a warp would repeat the update that 'func.call' may make"),
        (over_warps(1, INCREMENT.replace("AT", "%w")), "which other warps would miss"),
        (over_warps(2, f"scf.for %i = %c0 to %w step %c1 {{ {INCREMENT.replace('AT', '%w')} }}"), "would miss"),
    ],
)
def test_a_race_among_lanes_is_refused(body, message):
    with pytest.raises(CompileError, match=message):
        scheduled(in_one_block(body), TO_WARPS)


@pytest.mark.parametrize(
    ("source", "view", "indices", "is_aligned"),
    [
        ("memref<5x12xi32>", "", "%n, %c8", True),
        ("memref<5x12xi32>", "", "%c0, %n", False),
        ("memref<5x12xi32>", "", "%c0, %c2", False),
        ("memref<5x10xi32>", "", "%c1, %c2", True),
        ("memref<5x10xi32>", "", "%n, %c0", False),
        ("memref<5x?xi32>", "", "%c0, %c8", True),
        ("memref<5x?xi32>", "", "%c1, %c8", False),
        ("memref<5x12xi32, strided<[12, 1], offset: ?>>", "", "%c0, %c0", False),
        ("memref<5x12xi32>", "%n, 8", "%c0, %c0", True),
        ("memref<5x12xi32>", "%n, 3", "%c0, %c0", False),
    ],
)
@pytest.mark.filterwarnings("ignore:.*this copy stays synchronous")
def test_only_aligned_copies_become_asynchronous(source, view, indices, is_aligned):
    tile = "memref<1x4xi32, strided<[12, 1], offset: ?>>"
    read = f"%v = vector.load %a[{indices}] : {source}, vector<4xi32>"
    if view:
        read = f"""%tile = memref.subview %a[{view}] [1, 4] [1, 1] : {source} to {tile}
          %v = vector.load %tile[{indices}] : {tile}, vector<4xi32>"""
    payload = f"""func.func @f(%a: {source}, %to: memref<4xi32, 3>, %n: index) attributes {{target}} {{
      {NUMBERS} {read}
      vector.store %v, %to[%c0] : memref<4xi32, 3>, vector<4xi32>
      return
    }}"""
    module = scheduled(payload, "transform.nvgpu.create_async_groups %h : (!op) -> !op")
    assert ("nvgpu.device_async_copy" in str(module)) == is_aligned


@pytest.mark.parametrize(("row", "is_guarded"), [("%c1", False), ("%row", True)])
@pytest.mark.parametrize(("trips", "at"), [(0, 7), (3, 2)])
def test_hoisted_transfers_do_not_fault_where_the_loop_never_ran(row, is_guarded, trips, at):
    payload = f"""func.func @f(%a: memref<5x12xi32>, %n: index, %row: index) -> index attributes {{target}} {{
      {NUMBERS} %pad = arith.constant 0 : i32
      %last = scf.for %i = %c0 to %n step %c1 iter_args(%_ = %c8) -> index {{
        %x = vector.transfer_read %a[{row}, %c0], %pad : memref<5x12xi32>, vector<4xi32>
        %y = arith.addi %x, %x : vector<4xi32>
        vector.transfer_write %y, %a[{row}, %c0] : vector<4xi32>, memref<5x12xi32>
        scf.yield %i : index
      }}
      return %last : index
    }}"""
    module = scheduled(payload, "transform.structured.hoist_redundant_vector_transfers %h : (!op) -> !op")
    assert "-> (index, vector<4xi32>)" in str(module)
    assert ("scf.if" in str(module)) == is_guarded
    before, after = A.copy(), A.copy()
    assert Program(module).call("f", after, trips, at) == Program(payload).call("f", before, trips, at)
    np.testing.assert_equal(after, before)
