// RUN: gpuopt %s --split-input-file --verify-diagnostics=only-expected

// Each case is an op that is valid but for one thing.

"pdl.pattern"() <{benefit = 0 : i16}> ({
  %0 = "pdl.operation"() <{attributeValueNames = [], operandSegmentSizes = array<i32: 0, 0, 0>}> : () -> !pdl.operation
  // expected-error@+1 {{expected rewrite region to be non-empty if external name is not specified}}
  "pdl.rewrite"(%0) <{other = "host", operandSegmentSizes = array<i32: 0, 1>}> ({
  }) : (!pdl.operation) -> ()
}) : () -> ()

// -----

func.func @operation(%arg0: !pdl.range<value>, %arg1: !pdl.attribute, %arg3: !pdl.range<type>) {
  // expected-error@+1 {{expected the same number of attribute values and attribute names, got 2 names and 1 values}}
  %0 = "pdl.operation"(%arg0, %arg1, %arg3) <{attributeValueNames = ["mode", "found"], opName = "user.sum", operandSegmentSizes = array<i32: 1, 1, 1>}> : (!pdl.range<value>, !pdl.attribute, !pdl.range<type>) -> !pdl.operation
  return
}

// -----

func.func @results(%arg0: !pdl.operation) {
  // expected-error@+1 {{expected `pdl.range<value>` result type when no index is specified, but got: '!pdl.value'}}
  %0 = "pdl.results"(%arg0) <{}> : (!pdl.operation) -> !pdl.value
  return
}

// -----

func.func @get_value_type(%arg0: !pdl.range<value>) {
  // expected-error@+1 {{invalid 'pdl' type: `of'}}
  %0 = pdl_interp.get_value_type of %arg0 : !pdl.range<of>
  return
}

// -----

// expected-error@+1 {{dimension size of a grid is expected to be non-negative or dynamic}}
"shard.grid"() <{shape = array<i64: -1, 2>, sym_name = "g"}> : () -> ()

// -----

func.func @bv_constant() {
  // expected-error@+1 {{explicit bit-vector type required}}
  %c-1_bv8 = smt.bv.constant #smt.bv<-1> : i16
  return
}

// -----

func.func @eq(%arg1: !smt.bv<8>) {
  // expected-error@+1 {{'inputs' must have at least size 2, but got 1}}
  %0 = "smt.eq"(%arg1) : (!smt.bv<8>) -> !smt.bool
  return
}

// -----

func.func @bv_repeat(%arg0: !smt.bv<8>) {
  // expected-error@+1 {{result bit-vector width must be a multiple of the input bit-vector width}}
  %0 = "smt.bv.repeat"(%arg0) : (!smt.bv<8>) -> !smt.bv<3>
  return
}

// -----

"pdl.pattern"() <{benefit = 2 : i16, sym_name = "swap"}> ({
  %0 = "pdl.type"() <{constantType = i32}> : () -> !pdl.type
  %1 = "pdl.types"() : () -> !pdl.range<type>
  %2 = "pdl.operand"(%0) : (!pdl.type) -> !pdl.value
  %3 = "pdl.operands"() : () -> !pdl.range<value>
  %4 = "pdl.attribute"(%0) : (!pdl.type) -> !pdl.attribute
  %5 = "pdl.operation"(%2, %3, %4, %0, %1) <{attributeValueNames = ["mode"], opName = "user.add", operandSegmentSizes = array<i32: 2, 1, 2>}> : (!pdl.value, !pdl.range<value>, !pdl.attribute, !pdl.type, !pdl.range<type>) -> !pdl.operation
  "pdl.rewrite"(%5) <{operandSegmentSizes = array<i32: 1, 0>}> ({
    // expected-error@+1 {{expected constant value when specified within a `pdl.rewrite`}}
    %11 = "pdl.attribute"() <{}> {user.note} : () -> !pdl.attribute
  }) : (!pdl.operation) -> ()
}) {user.note} : () -> ()

// -----

func.func @backward(%arg0: tensor<4x6xf32>, %arg1: tensor<6x8xf32>) -> tensor<4x8xf32> {
  %cst = arith.constant dense<0.000000e+00> : tensor<4x8xf32>
  %0 = linalg.matmul ins(%arg0, %arg1 : tensor<4x6xf32>, tensor<6x8xf32>) outs(%cst : tensor<4x8xf32>) -> tensor<4x8xf32>
  // expected-error@+1 {{grid axis duplicated}}
  %sharding = shard.sharding @g split_axes = [[], [1, 1]] : !shard.sharding
  %sharding_annotated = shard.shard %0 to %sharding : tensor<4x8xf32>
  return %sharding_annotated : tensor<4x8xf32>
}

// -----

// expected-error@+1 {{immutable global must have an initial value}}
ml_program.global private @state : tensor<2xi32>

// -----

// expected-error@+1 {{expected 'public', 'private', or 'nested'}}
ml_program.global @state : tensor<2xi32>

// -----

func.func @access() {
  // expected-error@+1 {{undefined global: @state}}
  %0 = ml_program.global_load @state : tensor<2xi32>
  return
}

// -----

ml_program.global private mutable @state : tensor<2xi32>
func.func @access() {
  // expected-error@+1 {{cannot load from global typed 'tensor<2xi32>' as 'tensor<3xi32>'}}
  %0 = ml_program.global_load @state : tensor<3xi32>
  return
}

// -----

ml_program.global private mutable @state : tensor<2xi32>
func.func @access() {
  // expected-error@+1 {{cannot load as const from mutable global @state}}
  %0 = ml_program.global_load_const @state : tensor<2xi32>
  return
}

// -----

ml_program.global private @state(dense<1> : tensor<2xi32>) : tensor<2xi32>
func.func @access(%t: tensor<2xi32>) {
  // expected-error@+1 {{cannot store to an immutable global @state}}
  ml_program.global_store @state = %t : tensor<2xi32>
  return
}

// -----

ml_program.global private mutable @state(dense<1> : tensor<2xi32>) : tensor<2xi32>
func.func @access(%t: tensor<3xi32>) {
  // expected-error@+1 {{cannot store to a global typed 'tensor<2xi32>' from 'tensor<3xi32>'}}
  ml_program.global_store @state = %t : tensor<3xi32>
  return
}

// -----

// expected-error@+1 {{empty string as DLTI key is not allowed}}
module attributes {dlti.dl_spec = #dlti.dl_spec<"" = 1>} {}

// -----

// expected-error@+1 {{attribute 'dlti.other' not supported by dialect}}
module attributes {dlti.other = 1} {}

// -----

// expected-error@+1 {{'dlti.dl_spec' is expected to be a #dlti.dl_spec attribute}}
module attributes {dlti.dl_spec = 1} {}

// -----

// expected-error@+1 {{value associated with key "gpu" is not a DLTI device spec}}
module attributes {dlti.target_system_spec = #dlti.target_system_spec<"gpu" = 1>} {}

// -----

// expected-error@+1 {{expected 1 or 2 elements in the data layout entry #dlti.dl_entry<i32, dense<32> : vector<3xi64>>}}
module attributes {dlti.dl_spec = #dlti.dl_spec<i32 = dense<32> : vector<3xi64>>} {}

// -----

// expected-error@+1 {{'dlti.endianness' data layout entry is expected to be either 'big' or 'little'}}
module attributes {dlti.dl_spec = #dlti.dl_spec<"dlti.endianness" = "middle">} {}

// -----

// expected-error@+1 {{unexpected data layout for a built-in type}}
module attributes {dlti.dl_spec = #dlti.dl_spec<tensor<f32> = 1>} {}

// -----

// expected-error@+1 {{expected layout attribute for '!llvm.ptr' to be a dense integer elements attribute with 3 or 4 elements}}
module attributes {dlti.dl_spec = #dlti.dl_spec<!llvm.ptr = 64>} {}

// -----

pdl.pattern : benefit(1) {
  %root = pdl.operation "user.op"
  // expected-error@+1 {{expected rewrite region to be non-empty if external name is not specified}}
  pdl.rewrite %root {}
}

// -----

func.func private @callee()
// expected-error@+1 {{can be present at the same time for device_type `nvidia`}}
acc.routine @routine func(@callee) worker([#acc.device_type<nvidia>]) seq
