// RUN: gpuopt %s --split-input-file --verify-diagnostics=only-expected

// Each case is an op that is valid but for one thing.

func.func @softmax(%arg0: tensor<2xf32>, %arg1: tensor<2xi64>) {
  // expected-error@+1 {{failed to verify that input and output have same element type}}
  %0 = linalg.softmax dimension(0) ins(%arg0 : tensor<2xf32>) outs(%arg1 : tensor<2xi64>) -> tensor<2xf32>
  return
}

// -----

func.func @softmax(%arg0: tensor<3x3xf32>, %arg1: tensor<3x4xf32>) {
  // expected-error@+1 {{incompatible output shape}}
  %0 = linalg.softmax dimension(1) ins(%arg0 : tensor<3x3xf32>) outs(%arg1 : tensor<3x4xf32>) -> tensor<3x4xf32>
  return
}

// -----

func.func @winograd_filter_transform(%arg0: tensor<2x3x3x5xi1>, %arg1: tensor<6x6x5x2xf32>) {
  // expected-error@+1 {{failed to verify that all of}}
  %0 = linalg.winograd_filter_transform fmr(F_4_3) ins(%arg0 : tensor<2x3x3x5xi1>) outs(%arg1 : tensor<6x6x5x2xf32>) -> tensor<6x6x5x2xf32>
  return
}

// -----

func.func @winograd_filter_transform(%arg0: tensor<3x3x3x5xf32>, %arg1: tensor<6x6x5x2xf32>) {
  // expected-error@+1 {{the output shape is not expected}}
  %0 = linalg.winograd_filter_transform fmr(F_4_3) ins(%arg0 : tensor<3x3x3x5xf32>) outs(%arg1 : tensor<6x6x5x2xf32>) -> tensor<6x6x5x2xf32>
  return
}

// -----

func.func @winograd_filter_transform(%arg0: tensor<2x3x?x5xf32>, %arg1: tensor<6x6x5x2xf32>) {
  // expected-error@+1 {{expect filter width either equals to r or 1}}
  %0 = linalg.winograd_filter_transform fmr(F_4_3) ins(%arg0 : tensor<2x3x?x5xf32>) outs(%arg1 : tensor<6x6x5x2xf32>) -> tensor<6x6x5x2xf32>
  return
}

// -----

func.func @winograd_output_transform(%arg0: tensor<6x3x2x1x1x5xf32>, %arg1: tensor<1x8x4x5xf32>) {
  // expected-error@+1 {{expect input width equals to input tile size}}
  %0 = linalg.winograd_output_transform fmr(F_4_3) ins(%arg0 : tensor<6x3x2x1x1x5xf32>) outs(%arg1 : tensor<1x8x4x5xf32>) -> tensor<1x8x4x5xf32>
  return
}

// -----

func.func @generic(%arg0: tensor<6xindex>) {
  // expected-error@+1 {{expected "iterator_types" array attribute}}
  %0 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>], return = ["parallel"]} outs(%arg0 : tensor<6xindex>) {
  ^bb0(%out: index):
    %1 = linalg.index 0 : index
    linalg.yield %1 : index
  } -> tensor<6xindex>
  return
}

// -----

func.func @batch_reduce_matmul(%arg0: memref<2x4x4xf32>, %arg1: memref<4x4xf32>) {
  // expected-error@+1 {{Unexpected result dim expression (outside the set of default result dims).}}
  "linalg.batch_reduce_matmul"(%arg0, %arg0, %arg1) <{indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d0, d1, d3)>, affine_map<(d0, d1, d2, d3) -> (d0 + 1, d3, d2)>, affine_map<(d0, d1, d2, d3) -> (d1, d2)>], operandSegmentSizes = array<i32: 2, 1>}> ({
  ^bb0(%arg2: f32, %arg3: f32, %arg4: f32):
    %0 = "arith.mulf"(%arg2, %arg3) <{fastmath = #arith.fastmath<none>}> : (f32, f32) -> f32
    %1 = "arith.addf"(%arg4, %0) <{fastmath = #arith.fastmath<none>}> : (f32, f32) -> f32
    "linalg.yield"(%1) : (f32) -> ()
  }) : (memref<2x4x4xf32>, memref<2x4x4xf32>, memref<4x4xf32>) -> ()
  return
}

// -----

func.func @batch_matmul(%arg0: tensor<2x5x6xf32>, %arg1: tensor<2x6x7xf32>, %arg2: tensor<2x5x7xf32>) {
  // expected-error@+1 {{no. of result dim expressions exceeds 3.}}
  %0 = "linalg.batch_matmul"(%arg0, %arg1, %arg2) <{indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d0, d1, d1, d3)>, affine_map<(d0, d1, d2, d3) -> (d0, d3, d2)>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2)>], operandSegmentSizes = array<i32: 2, 1>}> ({
  ^bb0(%arg3: f32, %arg4: f32, %arg5: f32):
    %1 = "arith.mulf"(%arg3, %arg4) <{fastmath = #arith.fastmath<none>}> : (f32, f32) -> f32
    %2 = "arith.addf"(%arg5, %1) <{fastmath = #arith.fastmath<none>}> : (f32, f32) -> f32
    "linalg.yield"(%2) : (f32) -> ()
  }) : (tensor<2x5x6xf32>, tensor<2x6x7xf32>, tensor<2x5x7xf32>) -> tensor<2x5x7xf32>
  return
}

// -----

func.func @batch_reduce_matmul(%arg0: memref<2x4x4xf32>, %arg1: memref<4x4xf32>) {
  // expected-error@+1 {{Invalid broadcast requested.}}
  "linalg.batch_reduce_matmul"(%arg0, %arg0, %arg1) <{indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d0, d1, d3)>, affine_map<(d0, d1, d2, d3) -> (d0, d2)>, affine_map<(d0, d1, d2, d3) -> (d1, d2)>], operandSegmentSizes = array<i32: 2, 1>}> ({
  ^bb0(%arg2: f32, %arg3: f32, %arg4: f32):
    %0 = "arith.mulf"(%arg2, %arg3) <{fastmath = #arith.fastmath<none>}> : (f32, f32) -> f32
    %1 = "arith.addf"(%arg4, %0) <{fastmath = #arith.fastmath<none>}> : (f32, f32) -> f32
    "linalg.yield"(%1) : (f32) -> ()
  }) : (memref<2x4x4xf32>, memref<2x4x4xf32>, memref<4x4xf32>) -> ()
  return
}

// -----

func.func @batch_matmul(%arg0: memref<2x4x4xf32>) {
  // expected-error@+1 {{Invalid output map result dimension.}}
  "linalg.batch_matmul"(%arg0, %arg0, %arg0) <{indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d0, d1, d3)>, affine_map<(d0, d1, d2, d3) -> (d0, d3, d2)>, affine_map<(d0, d1, d2, d3) -> (d3, d1, d2)>], operandSegmentSizes = array<i32: 2, 1>}> ({
  ^bb0(%arg1: f32, %arg2: f32, %arg3: f32):
    %0 = "arith.mulf"(%arg1, %arg2) <{fastmath = #arith.fastmath<none>}> : (f32, f32) -> f32
    %1 = "arith.addf"(%arg3, %0) <{fastmath = #arith.fastmath<none>}> : (f32, f32) -> f32
    "linalg.yield"(%1) : (f32) -> ()
  }) : (memref<2x4x4xf32>, memref<2x4x4xf32>, memref<2x4x4xf32>) -> ()
  return
}

// -----

func.func @contract(%arg0: memref<4x4xf32>) {
  // expected-error@+1 {{expected 'indexing_maps' attribute}}
  linalg.contract d1 = [affine_map<(d0, d1, d2) -> (d2, d0)>, affine_map<(d0, d1, d2) -> (d2, d1)>, affine_map<(d0, d1, d2) -> (d0, d1)>] ins(%arg0, %arg0 : memref<4x4xf32>, memref<4x4xf32>) outs(%arg0 : memref<4x4xf32>)
  return
}

// -----

func.func @contract(%arg0: memref<4x4xf32>) {
  // expected-error@+1 {{provided affine_map is not a projected permutation}}
  linalg.contract indexing_maps = [affine_map<(d0, d1, d2) -> (d2, d0)>, affine_map<(d0, d1, d2) -> (d2, 0)>, affine_map<(d0, d1, d2) -> (d0, d1)>] ins(%arg0, %arg0 : memref<4x4xf32>, memref<4x4xf32>) outs(%arg0 : memref<4x4xf32>)
  return
}

// -----

func.func @contract(%arg0: memref<4xf32>) {
  // expected-error@+1 {{ranks of shaped operand and results of corresponding affine_map differ}}
  linalg.contract indexing_maps = [affine_map<(d0, d1, d2) -> (d2, d0)>, affine_map<(d0, d1, d2) -> (d2, d1)>, affine_map<(d0, d1, d2) -> (d0, d1)>] ins(%arg0, %arg0 : memref<4xf32>, memref<4xf32>) outs(%arg0 : memref<4xf32>)
  return
}

// -----

func.func @contract(%arg0: memref<4x4xf32>) {
  // expected-error@+1 {{iteration spaces of provided affine_maps differ}}
  linalg.contract indexing_maps = [affine_map<(d0, d2) -> (d2, d0)>, affine_map<(d0, d1, d2) -> (d2, d1)>, affine_map<(d0, d1, d2) -> (d0, d1)>] ins(%arg0, %arg0 : memref<4x4xf32>, memref<4x4xf32>) outs(%arg0 : memref<4x4xf32>)
  return
}

// -----

func.func @fill(%arg0: f32) {
  // expected-error@+1 {{expected op with 1 input and 1 output}}
  "linalg.fill"(%arg0) <{operandSegmentSizes = array<i32: 1, 0>}> ({
  ^bb0(%arg2: f32, %arg3: f32):
    "linalg.yield"(%arg2) : (f32) -> ()
  }) : (f32) -> ()
  return
}

// -----

func.func @unpack(%arg0: tensor<?x2x4x?xf32>, %arg1: tensor<7x9xf32>, %arg2: index) {
  // expected-error@+1 {{outer_dims_perm must be a permutation or empty}}
  %unpack = linalg.unpack %arg0 outer_dims_perm = [1] inner_dims_pos = [0, 1] inner_tiles = [4, %arg2] into %arg1 : tensor<?x2x4x?xf32> -> tensor<7x9xf32>
  return
}

// -----

func.func @unpack(%arg0: tensor<?x?x?x2xf32>, %arg1: tensor<?x?xf32>, %arg2: index) {
  // expected-error@+1 {{tiling factors must be less than or equal to the input rank for pack or output rank for unpack}}
  %unpack = linalg.unpack %arg0 inner_dims_pos = [1, 0] inner_tiles = [%arg2, 2, 2] into %arg1 : tensor<?x?x?x2xf32> -> tensor<?x?xf32>
  return
}

// -----

func.func @pack(%arg0: tensor<3x1x4xf32>, %arg1: tensor<3x1x1x4xf32>) {
  // expected-error@+1 {{tiling factors must equal the number of dimensions to tile}}
  %pack = linalg.pack %arg0 inner_dims_pos = [2] inner_tiles = [4, 4] into %arg1 : tensor<3x1x4xf32> -> tensor<3x1x1x4xf32>
  return
}

// -----

func.func @pack(%arg0: tensor<8xi8>, %arg1: tensor<2xi8>) {
  // expected-error@+1 {{packed rank != (unpacked rank + num tiling factors), got 1 != 2}}
  %pack = linalg.pack %arg0 inner_dims_pos = [0] inner_tiles = [4] into %arg1 : tensor<8xi8> -> tensor<2xi8>
  return
}

// -----

func.func @pack(%arg0: tensor<8xi8>, %arg1: tensor<2x4xi8>, %arg2: f64) {
  // expected-error@+1 {{expected padding_value has 'i8' but got: 'f64'}}
  %pack = linalg.pack %arg0 padding_value(%arg2 : f64) inner_dims_pos = [0] inner_tiles = [4] into %arg1 : tensor<8xi8> -> tensor<2x4xi8>
  return
}

// -----

func.func @map(%arg0: tensor<4x8xf32>) {
  // expected-error@+1 {{expects number of operands to match the arity of mapper, but got: 2 and 3}}
  %0 = "linalg.map"(%arg0, %arg0) ({
  ^bb0(%arg1: f32, %arg2: f32, %arg3: f32):
    %1 = "arith.subf"(%arg2, %arg1) <{fastmath = #arith.fastmath<none>}> : (f32, f32) -> f32
    "linalg.yield"(%1) : (f32) -> ()
  }) : (tensor<4x8xf32>, tensor<4x8xf32>) -> tensor<4x8xf32>
  return
}

// -----

func.func @map(%arg0: tensor<4x8xf32>) {
  // expected-error@+1 {{expected element type of input 'f32' to match bbArg type 'i64'}}
  %mapped = linalg.map ins(%arg0, %arg0 : tensor<4x8xf32>, tensor<4x8xf32>) outs(%arg0 : tensor<4x8xf32>)
    (%in: i64, %in_0: i64, %init: i64) {
      %0 = arith.subf %in_0, %in : i64
      linalg.yield %0 : i64
    }
  return
}

// -----

func.func @reduce(%arg0: tensor<3x10xi32>, %arg1: tensor<i32>) {
  // expected-error@+1 {{number of dimensions after reduction 1 doesn't match the init rank 0}}
  %reduced = linalg.reduce { arith.maxsi } ins(%arg0 : tensor<3x10xi32>) outs(%arg1 : tensor<i32>) dimensions = [1] 
  return
}

// -----

func.func @reduce(%arg0: tensor<3x10xi32>, %arg1: tensor<3xi32>) {
  // expected-error@+1 {{input element type 'i32' does not match corresponding block argument type 'i1'}}
  %0 = "linalg.reduce"(%arg0, %arg1) <{dimensions = array<i64: 1>}> ({
  ^bb0(%arg2: i1, %arg3: i1):
    %1 = "arith.maxsi"(%arg3, %arg2) : (i1, i1) -> i1
    "linalg.yield"(%1) : (i1) -> ()
  }) : (tensor<3x10xi32>, tensor<3xi32>) -> tensor<3xi32>
  return
}

// -----

func.func @transpose(%arg0: tensor<2xf32>, %arg1: tensor<4x2xf32>) {
  // expected-error@+1 {{input rank 1 does not match init rank 2}}
  %transposed = linalg.transpose ins(%arg0 : tensor<2xf32>) outs(%arg1 : tensor<4x2xf32>) permutation = [1, 0] 
  return
}

// -----

func.func @transpose(%arg0: tensor<5x6x8xf32>, %arg1: tensor<6x8x5xf32>) {
  // expected-error@+1 {{size of permutation 2 does not match the argument rank 3}}
  %transposed = linalg.transpose ins(%arg0 : tensor<5x6x8xf32>) outs(%arg1 : tensor<6x8x5xf32>) permutation = [1, 0] 
  return
}

// -----

func.func @broadcast(%arg0: tensor<2x4xf32>, %arg1: tensor<4x8xf32>) {
  // expected-error@+1 {{input rank plus added dimensions does not match init rank. input rank: 2, dimensions size: 1, init rank: 2}}
  %broadcasted = linalg.broadcast ins(%arg0 : tensor<2x4xf32>) outs(%arg1 : tensor<4x8xf32>) dimensions = [1] 
  return
}

// -----

func.func @broadcast(%arg0: tensor<4xf32>, %arg1: tensor<4x8xf32>) {
  // expected-error@+1 {{dimension 0 is out of range. expected range: [0, 1], got: 2}}
  %broadcasted = linalg.broadcast ins(%arg0 : tensor<4xf32>) outs(%arg1 : tensor<4x8xf32>) dimensions = [2] 
  return
}

// -----

func.func @elementwise(%arg0: memref<4x4xi64>) {
  "linalg.elementwise"(%arg0, %arg0) <{indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0, d1)>], kind = #linalg.elementwise_kind<erf>, operandSegmentSizes = array<i32: 1, 1>}> ({
  ^bb0(%arg1: f32, %arg2: f32):
    %0 = "math.erf"(%arg1) <{fastmath = #arith.fastmath<none>}> : (f32) -> f32
    // expected-error@+1 {{type of yield operand 1 ('f32') doesn't match the element type of the enclosing linalg.generic op ('i64')}}
    "linalg.yield"(%0) : (f32) -> ()
  }) : (memref<4x4xi64>, memref<4x4xi64>) -> ()
  return
}

// -----

func.func @dot(%arg0: tensor<5xf32>, %arg1: tensor<5xf32>, %arg2: tensor<f32>) {
  // expected-error@+1 {{expected indexing maps to be projected permutations}}
  %0 = "linalg.dot"(%arg0, %arg1, %arg2) <{operandSegmentSizes = array<i32: 2, 1>}> ({
  ^bb0(%arg3: f32, %arg4: f32, %arg5: f32):
    %1 = "arith.mulf"(%arg3, %arg4) <{fastmath = #arith.fastmath<none>}> : (f32, f32) -> f32
    %2 = "arith.addf"(%arg5, %1) <{fastmath = #arith.fastmath<none>}> : (f32, f32) -> f32
    "linalg.yield"(%2) : (f32) -> ()
  }) {linalg.memoized_indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> (0)>, affine_map<(d0) -> ()>]} : (tensor<5xf32>, tensor<5xf32>, tensor<f32>) -> tensor<f32>
  return
}

// -----

func.func @conv_1d_ncw_fcw(%arg0: memref<1x2x7xf32>, %arg1: memref<3x2x2xf32>, %arg2: memref<1x3x3xf32>) {
  // expected-error@+1 {{unexpected input index map for convolutions}}
  linalg.conv_1d_ncw_fcw {dilations = dense<2> : tensor<1xi64>, strides = dense<0> : tensor<1xi64>} ins(%arg0, %arg1 : memref<1x2x7xf32>, memref<3x2x2xf32>) outs(%arg2 : memref<1x3x3xf32>)
  return
}

// -----

func.func @conv_1d_ncw_fcw(%arg0: memref<1x2x7xf32>, %arg1: memref<3x2x2xf32>, %arg2: memref<1x3x3xf32>) {
  // expected-error@+1 {{'linalg.conv_1d_ncw_fcw' op attribute 'strides' failed to satisfy constraint: 64-bit signless int elements attribute of shape [1]}}
  linalg.conv_1d_ncw_fcw {dilations = dense<2> : tensor<1xi64>, strides = dense<2> : tensor<1xi8>} ins(%arg0, %arg1 : memref<1x2x7xf32>, memref<3x2x2xf32>) outs(%arg2 : memref<1x3x3xf32>)
  return
}
