"""What the interpreter says of a script that is malformed or does not fit its payload, and how it finds the script."""

import re

import pytest

import gpuopt
from gpuopt.ir import CompileError

ALIASES = """!op = !transform.any_op
!value = !transform.any_value
!int = !transform.param<i64>
!any = !transform.any_param
"""
PAYLOAD = """func.func private @elsewhere(f32) -> f32
  func.func @f(%a: tensor<4x8xf32>, %m: memref<4xf32>, %x: f32, %n: index) -> tensor<4x8xf32> {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %sum = linalg.add ins(%a, %a : tensor<4x8xf32>, tensor<4x8xf32>) outs(%a : tensor<4x8xf32>) -> tensor<4x8xf32>
    %same = arith.addi %n, %c0 : index
    scf.for %i = %c0 to %same step %c1 {
      %y = func.call @elsewhere(%x) : (f32) -> f32
      memref.store %y, %m[%i] : memref<4xf32>
    }
    scf.forall (%i) in (4) {
    } {mapping = [#gpu.block<x>]}
    return %sum : tensor<4x8xf32>
  }"""
# The handles that a script may use, with the ops that they match.
HANDLES = {
    "add": "linalg.add",
    "constants": "arith.constant",
    "addi": "arith.addi",
    "loop": "scf.for",
    "forall": "scf.forall",
    "call": "func.call",
    "functions": "func.func",
    "nothing": "tensor.pad",
}
MATCH = '%{} = transform.structured.match ops{{["{}"]}} in %root : (!op) -> !op\n'
PARAMETERS = """%one = transform.param.constant 1 : i64 -> !int
    %two = transform.param.constant 2 : i64 -> !int
    %both = transform.merge_handles %one, %two : !int
    %word = transform.param.constant "word" -> !any
"""


def module_with(sequences):
    return f"{ALIASES}module attributes {{transform.with_named_sequence}} {{ {sequences} }}"


def sequence(name, body="", arguments="%root: !op {transform.readonly}"):
    return f"transform.named_sequence {name}({arguments}) {{\n{body}\ntransform.yield }}\n"


def program(script, others=""):
    """In the script, `$` stands for `transform.`."""
    handles = "".join([MATCH.format(name, op) for name, op in HANDLES.items()])
    main = sequence("@__transform_main", handles + PARAMETERS + script, "%root: !op")
    return module_with(f"{PAYLOAD} {others} {main}").replace("$", "transform.")


def run(text, options="", before=""):
    module = gpuopt.parse(text)
    gpuopt.verify(module)
    gpuopt.run_pipeline(module, f"builtin.module({before}transform-interpreter{{{options}}})")
    return str(module)


def about_add(predicate):
    return f"$match.structured %add : !op {{ ^bb0(%s: !op): $match.structured.{predicate} }}"


def cases(table):
    """Each is a script, then `=>` and a part of the error."""
    rows = re.findall(r"(.*?)\s+=> (.*?)\n", table + "\n", re.DOTALL)
    return [pytest.param(script.strip(), message, id=message) for script, message in rows]


@pytest.mark.parametrize(
    ("script", "message"),
    cases(f"""
    $structured.match in %constants : (!op) -> !op                   => requires exactly one target handle
    $structured.match filter_operand_types = [f32, f32] in %add : (!op) -> !op => as much types as
    $get_parent_op %add {{nth_parent = 3}} : (!op) -> !op            => could not find a parent op
    $get_producer_of_operand %add[0] : (!op) -> !op                  => could not find a producer for operand number: 0
    $get_consumers_of_result %constants[0] : (!op) -> !op            => mapped to exactly one payload op
    $get_consumers_of_result %add[1] : (!op) -> !op                  => result number overflow
    %v = $get_operand %add[0] : (!op) -> !value
    $get_defining_op %v : (!value) -> !op                            => cannot get defining op of block argument
    $get_operand %add[3] : (!op) -> !value                           => position overflow 3
    $get_operand %add[-4] : (!op) -> !value                          => position underflow -1
    $get_operand %add[2, -1] : (!op) -> !value                       => repeated position 2
    %h:3 = $split_handle %constants : (!op) -> (!op, !op, !op)       => expected to contain 3 payloads
    $cast %add : !op to !transform.op<"scf.for">                     => incompatible payload operation name
    $param.constant "word" -> !int                                   => expected parameter to be an integer attribute
    $param.constant 1 : i32 -> !int                                  => to match the parameter type
    $param.constant 1 -> !transform.affine_map                       => expected affine map attribute
    $param.constant 1 -> !transform.type                             => expected type attribute
    $match.param.cmpi eq %one, %both : !int                          => different payload lengths (1 vs 2)
    $match.param.cmpi eq %word, %word : !any                         => non-integer parameter value
    $match.param.cmpi gt %one, %two : !int                           => to be greater than 2, got 1
    $match.operation_name %constants ["a"] : !op                     => to point to a single payload op
    $match.operation_empty %constants : !op                          => to point to at most one payload op
    $annotate %add "a" = %both : !op, !int                           => different payload lengths (2 vs 1)
    {about_add("body %s {passthrough} : !op")}                       => not a passthrough
    {about_add("body %s {reduction_position = 1} : !op")}            => could not match reduction
    {about_add('body %s {contraction = ["a", "b"]} : !op')}          => contraction: expected 'b' of the init
    {about_add("dim %s[0] {reduction} : !op")}                       => expects dimension #0 to be reduction
    {about_add("input %s[0] : (!op) -> !op")}                        => input #0 is not produced by an operation
    {about_add("result %s[1] : (!op) -> !value")}                    => position 1 overflows
    $foreach %add, %constants : !op, !op {{ ^bb0(%a: !op, %b: !op): }} => differs from payload size (2)
    $alternatives %loop : !op {{ ^bb0(%a: !op): }}                   => only isolated-from-above ops
    $alternatives %root : !op {{ ^bb0(%a: !op): }}                   => scope must not contain the transforms
    $apply_cse to %root : !op                                        => cannot apply transform to itself
    $apply_registered_pass "cze" to %functions : (!op) -> !op        => unknown pass or pass pipeline: cze
    $apply_registered_pass "cse" with options = {{a = [%one, 2]}} to %functions : (!op, !int) -> !op
                                                                     => failed to add pass or pass pipeline
    $apply_patterns to %functions {{ $apply_patterns.canonicalization }} : !op
    $annotate %addi "a" : !op                                        => failed to find replacement op
    $apply_patterns to %functions {{ $apply_patterns.x86vector.vector_contract_to_fma }} : !op
                                                                     => has no meaning for it
    $dlti.query ["a"] at %add : (!op) -> !any                        => has no meaning for it
    $apply_patterns.canonicalization                                 => it is no transform
    $apply_conversion_patterns to %functions {{ $apply_conversion_patterns.func.func_to_llvm }} : !op
                                                                     => does not specify type converter
    %twice = $merge_handles %add, %add : !op
    $structured.generalize %twice : (!op) -> !op                     => points to a payload entity more than once
    $structured.generalize %nothing : (!op) -> !op
    $structured.generalize %nothing : (!op) -> !op                   => associated with empty payload and invalidated
    %v = $get_operand %call[0] : (!op) -> !value
    $apply_registered_pass "cse" to %functions : (!op) -> !op
    $get_type %v : (!value) -> !any                                  => uses a handle invalidated
    $structured.generalize %loop : (!op) -> !op                      => applied to the wrong op kind
    $structured.decompose_interface %add : (!op) -> !op              => not a decomposable op
    $structured.linalg_copy_to_memref %add : (!op) -> !op            => only linalg.copy target ops
    $structured.insert_slice_to_copy %add : (!op) -> !op             => only InsertSliceOp and
    $structured.winograd_conv2d %add {{fmr = 0 : i32}} : (!op) -> !op => not supported to convert to Winograd
    $structured.vectorize_children_and_apply_patterns %loop : (!op) -> !op => requires isolated-from-above targets
    $structured.promote %add {{alignment = 3}} : (!op) -> !op        => an alignment that is a power of 2
    %t:2 = $structured.tile_using_for %add tile_sizes [%both] : (!op, !int) -> (!op, !op)
                                                                     => as many parameter values (2) as target ops (1)
    %t:2 = $structured.tile_using_for %add tile_sizes [%addi] : (!op, !op) -> (!op, !op)
                                                                     => a size is not known where the target stands
    %t:2 = $structured.tile_using_forall %add tile_sizes [%both] : (!op, !int) -> (!op, !op)
                                                                     => requires exactly one parameter associated
    %t:2 = $structured.tile_using_forall %add tile_sizes [%constants] : (!op, !op) -> (!op, !op)
                                                                     => mapped to exactly one payload op
    %t:2 = $structured.tile_using_forall %add tile_sizes [%word] : (!op, !any) -> (!op, !op)
                                                                     => associated with an integer attribute
    %t:2 = $structured.tile_using_forall %add tile_sizes [%call] : (!op, !op) -> (!op, !op)
                                                                     => must have exactly 1 index result
    $structured.vectorize %add vector_sizes [%addi, 8] : !op, !op    => or a handle to a constant
    %t:2 = $structured.fuse_into_containing_op %add into %constants : (!op, !op) -> (!op, !op)
                                                                     => requires exactly one containing_op handle
    %t:2 = $structured.fuse_into_containing_op %add into %loop : (!op, !op) -> (!op, !op)
                                                                     => could not find next producer
    $structured.split %loop after 2 {{dimension = 0}} : !op          => only applies to structured ops
    $structured.split %add after %call {{dimension = 0}} : !op, !op  => to point to a single-result index-typed op
    $structured.split %add after %both {{dimension = 0}} : !op, !int => to point to as many operations (2)
    $structured.split %constants after 1 {{dimension = 0, multiway}} : !op => requires exactly one target when multiway
    %s:3 = $structured.multitile_sizes %add {{dimension = 0, target_size = 2, divisor = 3}} : (!op) -> !int
                                                                     => failed to compute multi-size tiling sizes
    $structured.pack %add packed_sizes = [2] : (!op) -> !op          => match the number of loops (1 vs 2)
    $loop.forall_to_for %constants : (!op) -> !op                    => expected a single payload op
    $loop.forall_to_for %loop : (!op) -> !op                         => expected the payload to be scf.forall
    $loop.forall_to_for %forall : (!op) -> ()                        => op expects as many results (0)
    $loop.forall_to_parallel %forall : (!op) -> ()                   => op expects one result, given 0
    $loop.coalesce %loop : (!op) -> !op                              => failed to coalesce
    $loop.fuse_sibling %loop into %loop : (!op, !op) -> !op          => need to be different loops
    $loop.fuse_sibling %constants into %loop : (!op, !op) -> !op     => exactly one payload op, but it has 2
    $affine.simplify_min_max_affine_ops %loop : !op                  => target must be affine.min or affine.max
    $affine.simplify_bounded_affine_ops %nothing with [%call : !op] within [0] and [1] : !op
                                                                     => single-result index-typed ops
    $bufferization.one_shot_bufferize %loop : (!op) -> !op           => expected module or function target
    $gpu.map_forall_to_blocks %loop : (!op) -> !op                   => set `generate_gpu_launch` attribute
    $gpu.map_forall_to_blocks %loop generate_gpu_launch : (!op) -> !op => could not find a unique topLevel scf.forall
    $gpu.map_nested_forall_to_threads %loop block_dims = [1, 1, 1] : (!op) -> !op => Given target is not a gpu.launch
    %l = $gpu.map_forall_to_blocks %forall generate_gpu_launch : (!op) -> !op
    $gpu.map_nested_forall_to_threads %l block_dims = [1, 0, 1] : (!op) -> !op => block_dims must be positive
    %t:2 = $structured.gpu.map_copy_to_threads %add total_num_threads = 1 desired_bit_alignment = 32
        : (!op) -> (!op, !op)                                        => only linalg.copy and tensor.pad
    $func.cast_and_call @missing before %call : (!op) -> !op         => unresolved symbol @missing
    $func.cast_and_call @elsewhere before %call : (!op) -> !op       => the number of inputs and that of the function
    %v = $get_result %add[0] : (!op) -> !value
    $func.cast_and_call @elsewhere(%v) before %call : (!op, !value) -> !op => Failed to materialize conversion of input
    %v = $get_result %call[0] : (!op) -> !value
    $func.cast_and_call @elsewhere(%v) -> %v before %call : (!op, !value, !value) -> !op => not dominated by input
    %r:2 = $func.deduplicate_func_args @missing at %root : (!op) -> (!op, !op) => with name '@missing' not found
    %r:2 = $func.deduplicate_func_args @f at %root : (!op) -> (!op, !op) => must have a body and one call
    %r:2 = $func.replace_func_signature @f args_interchange = [0] results_interchange = [0] at %root
        : (!op) -> (!op, !op)                                        => a permutation of the function's 4 args
    $tune.alternatives<"a"> {{ $yield }}                             => through providing a `selected_region`
    $tune.alternatives<"a"> selected_region = %two : !int {{ $yield }} => while op has only 1 regions
    """),
)
def test_a_transform_that_does_not_fit(script, message):
    with pytest.raises(CompileError, match=re.escape(message)):
        run(program(script))


@pytest.mark.parametrize(
    ("script", "message"),
    cases(f"""
    $verify %root {{transform.unknown}} : !op                        => unknown attribute: "transform.unknown"
    $verify %root {{transform.target_tag}} : !op                     => attribute must be a string
    $verify %root {{transform.readonly = 1}} : !op                   => must be a unit attribute
    $verify %root {{transform.with_named_sequence}} : !op            => operations with symbol tables
    $include @__transform_main failures(propagate) (%root) : (!op) -> () => recursion not allowed
    $include @missing failures(propagate) () : () -> ()              => does not reference a named transform sequence
    $include @look failures(propagate) () : () -> ()                 => incorrect number of operands for callee
    $include @look failures(propagate) (%one) : (!int) -> ()         => operand type mismatch
    $include @look failures(propagate) (%add) : (!op) -> !op         => incorrect number of results for callee
    $include @unmarked failures(propagate) (%add) : (!op) -> ()      => must provide consumed/readonly status
    $collect_matching @missing in %root : (!op) -> ()                => unresolved matcher symbol @missing
    $collect_matching @unmarked in %root : (!op) -> ()               => the matcher argument to be marked readonly
    $collect_matching @look in %root : (!op) -> !op                  => to yield as many values as op has results
    $foreach_match in %loop @missing -> @look : (!op) -> !op         => unresolved matcher symbol @missing
    $foreach_match in %loop @look -> @look : (!op) -> !op            => mismatching number of matcher results
    $foreach_match in %loop, %one @look -> @look : (!op, !int) -> !op => doesn't match the number of matcher arguments
    $sequence failures(propagate) {{ ^bb0(%a: !int): }}              => expects the first entry block argument
    $sequence failures(propagate) {{ ^bb0(%a: !op, %b: f32): }}      => expects trailing entry block arguments
    $sequence %add : !op failures(propagate) {{ ^bb0(%a: !op):
      $loop.unroll %a {{factor = 2}} : !op
      $loop.unroll %a {{factor = 2}} : !op }}                        => has more than one potential consumer
    $foreach %add : !op {{ ^bb0(%a: !int): }}                        => co-indexed targets and the body's block
    $apply_patterns to %add {{ $verify %add : !op }} : !op           => to implement PatternDescriptorOpInterface
    $apply_registered_pass "cse" with options = {{a = 1, a = 2}} to %add : (!op) -> !op => duplicate keys found
    $get_operand %add[0, 0] : (!op) -> !value                        => expected the listed values to be unique
    $split_handle %add {{overflow_result = 1}} : (!op) -> !op        => overflow_result is not a valid result index
    $num_associations %add : (!op) -> !transform.param<i32>          => to match the parameter type ('i32')
    $match.structured.rank %add : (!op) -> !int                      => expects parent op to be
    {about_add("body %s {passthrough, elementwise} : !op")}          => only one of
    {about_add("dim %s[0] {parallel, reduction} : !op")}             => both parallel and reduction
    $structured.interchange %add iterator_interchange = [1, 1] : (!op) -> !op => to be a permutation, found 1, 1
    $structured.tile_using_for %add tile_sizes [2] : (!op) -> !op    => expected number of loops to tile (1)
    %t:2 = $structured.tile_using_forall %add : (!op) -> (!op, !op)  => (packed_)tile_sizes must be specified
    $structured.fuse %add tile_sizes [2] interchange [1] : (!op) -> !op => interchange values to be in range [0, 1)
    %p:3 = $structured.pad %add {{nofold_flags = [2]}} : (!op) -> (!op, !op, !op) => to contain booleans (0/1)
    $func.cast_and_call before %add : (!op) -> !op                   => expected a function handle or name to call
    $tune.knob<"k"> = 3 from options = [1, 2] -> !int                => is not an element of `options`
    """),
)
def test_a_malformed_script(script, message):
    others = sequence("@look") + sequence("@unmarked", arguments="%root: !op")
    with pytest.raises(CompileError, match=re.escape(message)):
        gpuopt.verify(gpuopt.parse(program(script, others)))


def test_a_handle_follows_its_op_to_the_replacement():
    payload = """func.func @g(%t: tensor<?xf32>) -> tensor<?xf32> {
      %c2 = arith.constant 2 : index
      %part = tensor.extract_slice %t[0] [%c2] [1] : tensor<?xf32> to tensor<?xf32>
      return %part : tensor<?xf32>
    }"""
    script = """%slice = $structured.match ops{["tensor.extract_slice"]} in %root : (!op) -> !op
    $apply_patterns to %functions { $apply_patterns.canonicalization } : !op
    $annotate %slice "followed" : !op"""
    assert "[0] [2] [1] {followed} : tensor<?xf32> to tensor<2xf32>" in run(program(script, payload))


# Finding the script and its payload.

MARKING = sequence("@mark", 'transform.annotate %root "marked" : !op')
TAGGED = 'func.func private @first() attributes {transform.target_tag = "here"}\nfunc.func private @second()\n'


def test_the_entry_point_runs_on_the_tagged_op():
    text = run(module_with(TAGGED + MARKING), "entry-point=mark debug-payload-root-tag=here")
    assert "@first() attributes {marked," in text and "@second()\n" in text


def test_further_arguments_are_bound_to_ops_results_and_numbers():
    arguments = "%root: !op, %calls: !op, %results: !value, %numbers: !int"
    body = """%constants = transform.get_defining_op %results : (!value) -> !op
    transform.annotate %constants "number" = %numbers : !op, !int
    transform.annotate %calls "bound" : !op"""
    script = sequence("@__transform_main", body, arguments)
    text = run(module_with(PAYLOAD + script), "debug-bind-trailing-args=func.call,^arith.constant,#7;8")
    assert re.findall(r"{(bound|number = \d)", text) == ["number = 7", "number = 8", "bound"]


@pytest.mark.parametrize(
    ("payload", "options", "message"),
    [
        ("", "entry-point=marks", "did you mean 'mark'"),
        ("", "entry-point=mark debug-payload-root-tag=here", "could not find the operation with"),
        (TAGGED.replace("second", "third") + f"module {{ {TAGGED} }}", "debug-payload-root-tag=here", "repeated op"),
        ("", "entry-point=mark debug-bind-trailing-args=#one", "couldn't parse integer pass argument #one"),
        ("", "entry-point=mark debug-bind-trailing-args=#1", "expects 0 extra value bindings, but 1 were provided"),
        ("transform.named_sequence private @__transform_main(!op {transform.readonly})", "", "unresolved external"),
    ],
)
def test_wrong_options(payload, options, message):
    with pytest.raises(CompileError, match=message):
        run(module_with(payload + MARKING), options)


# Libraries.

DECLARATION = "transform.named_sequence private @mark(!op {transform.readonly})\n"


def including(name):
    return f"transform.include {name} failures(propagate) (%root) : (!op) -> ()\n"


def helper(key):
    return sequence("private @helper", f'transform.annotate %root "by.{key}" : !op')


@pytest.fixture
def run_with_library(tmp_path):
    def run_with(sequences, *files):
        for number, text in enumerate(files):
            (tmp_path / f"{number}.mlir").write_text(module_with(text), "utf-8")
        return run(module_with(sequences), before=f"transform-preload-library{{transform-library-paths={tmp_path}}},")

    return run_with


def test_a_library_defines_what_is_declared_and_keeps_its_private_names(run_with_library):
    main = sequence("@__transform_main", including("@mark") + including("@helper"))
    library = helper("theirs") + sequence("@mark", including("@helper"))
    text = run_with_library(DECLARATION + helper("ours") + main, DECLARATION, library)
    assert text.startswith("module attributes {by.ours, by.theirs,")


@pytest.mark.parametrize(
    ("ours", "message"),
    [
        (MARKING, "doubly defined symbol @mark"),
        (DECLARATION.replace("!op", "!int"), "has a mismatching signature"),
        (DECLARATION.replace("readonly", "consumed"), "mismatching consumption annotations for argument #0"),
    ],
)
def test_a_library_that_does_not_fit(run_with_library, ours, message):
    with pytest.raises(CompileError, match=message):
        run_with_library(ours + sequence("@__transform_main"), MARKING)


def test_a_library_that_is_not_there(tmp_path):
    with pytest.raises(CompileError, match="is neither a file nor a directory"):
        run(module_with(MARKING), before=f"transform-preload-library{{transform-library-paths={tmp_path}/none}},")
