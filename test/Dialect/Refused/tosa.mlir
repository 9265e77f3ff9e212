// RUN: gpuopt %s --split-input-file --verify-diagnostics=only-expected

// Each case is an op that is valid but for one thing.

func.func @concat(%arg0: tensor<1x3xf64>) {
  // expected-error@+1 {{expect input and output to have same element type, got 'f64' and 'f32'}}
  %0 = tosa.concat %arg0 {axis = 0 : i32} : (tensor<1x3xf64>) -> tensor<1x3xf32>
  return
}

// -----

func.func @gather(%arg0: tensor<2x4x1xf32>, %arg1: tensor<2x5xi32>) {
  // expected-error@+1 {{requires output dimension 2 to have size 1, got 3}}
  %0 = tosa.gather %arg0, %arg1 : (tensor<2x4x1xf32>, tensor<2x5xi32>) -> tensor<2x5x3xf32>
  return
}

// -----

func.func @resize(%arg0: tensor<1x3x3x2xi8>, %arg1: !tosa.shape<4>, %arg2: !tosa.shape<2>) {
  // expected-error@+1 {{invalid resize mode value: tensor}}
  %0 = tosa.resize %arg0, %arg1, %arg2, %arg2 {mode = tensor} : (tensor<1x3x3x2xi8>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x5x5x2xi8>
  return
}

// -----

func.func @const() {
  // expected-error@+1 {{failed to verify that all of}}
  %0 = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<i8>
  return
}

// -----

func.func @const() {
  // expected-error@+1 {{expected same attr/result element types}}
  %0 = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xf64>
  return
}

// -----

func.func @cond_if(%arg0: tensor<i1>, %arg1: tensor<2xf32>) {
  // expected-error@+1 {{require same number of values in 'then_graph' arguments (0) and 'input_list' (1)}}
  %0 = "tosa.cond_if"(%arg0, %arg0) ({
    "tosa.yield"(%arg1) : (tensor<2xf32>) -> ()
  }, {
    "tosa.yield"(%arg1) : (tensor<2xf32>) -> ()
  }) {x.y} : (tensor<i1>, tensor<i1>) -> tensor<2xf32>
  return
}

// -----

func.func @cond_if(%arg0: tensor<i1>, %arg1: tensor<2xf32>) {
  // expected-error@+1 {{require same shapes for 'then_graph' results ('tensor<2xf32>') and 'output_list' ('tensor<f32>')}}
  %0 = tosa.cond_if %arg0 : tensor<i1> -> tensor<f32> {
    tosa.yield %arg1 : tensor<2xf32>
  } else {
    tosa.yield %arg1 : tensor<2xf32>
  } {x.y}
  return
}

// -----

func.func @cond_if(%arg0: tensor<2xi1>, %arg1: tensor<2xf32>) {
  // expected-error@+1 {{'condition' must be a size 1 tensor, got 'tensor<2xi1>'}}
  %0 = tosa.cond_if %arg0 : tensor<2xi1> -> tensor<2xf32> {
    tosa.yield %arg1 : tensor<2xf32>
  } else {
    tosa.yield %arg1 : tensor<2xf32>
  } {x.y}
  return
}

// -----

func.func @sub(%arg0: tensor<2xf32>, %arg1: tensor<f32>) {
  // expected-error@+1 {{operands don't have matching ranks}}
  %0 = tosa.sub %arg0, %arg1 : (tensor<2xf32>, tensor<f32>) -> tensor<2xf32>
  return
}

// -----

func.func @intdiv(%arg0: tensor<2xi32>, %arg1: tensor<3xi32>) {
  // expected-error@+1 {{operands don't have broadcast-compatible shapes}}
  %0 = tosa.intdiv %arg0, %arg1 : (tensor<2xi32>, tensor<3xi32>) -> tensor<2xi32>
  return
}

// -----

func.func @equal(%arg0: tensor<i32>) {
  // expected-error@+1 {{result type has different rank than operands}}
  %0 = tosa.equal %arg0, %arg0 : (tensor<i32>, tensor<i32>) -> tensor<2xi1>
  return
}

// -----

func.func @equal(%arg0: tensor<2xi32>) {
  // expected-error@+1 {{result type '3' not broadcast compatible with broadcasted operands's shapes '2'}}
  %0 = tosa.equal %arg0, %arg0 : (tensor<2xi32>, tensor<2xi32>) -> tensor<3xi1>
  return
}

// -----

func.func @greater(%arg0: tensor<i32>, %arg1: tensor<*xf32>) {
  // expected-error@+1 {{requires the same element type for all operands}}
  %0 = tosa.greater %arg0, %arg1 : (tensor<i32>, tensor<*xf32>) -> tensor<i1>
  return
}

// -----

func.func @mul(%arg0: tensor<2xi64>, %arg1: tensor<1xi8>) {
  // expected-error@+1 {{invalid data type size for operands or result}}
  %0 = tosa.mul %arg0, %arg0, %arg1 : (tensor<2xi64>, tensor<2xi64>, tensor<1xi8>) -> tensor<2xi32>
  return
}

// -----

func.func @mul(%arg0: tensor<2xi8>, %arg1: tensor<1xi8>) {
  // expected-error@+1 {{requires the same element type for all operands and results}}
  %0 = tosa.mul %arg0, %arg0, %arg1 : (tensor<2xi8>, tensor<2xi8>, tensor<1xi8>) -> tensor<2xf32>
  return
}

// -----

func.func @clamp(%arg0: tensor<2xi8>) {
  // expected-error@+1 {{min/max attributes types are incompatible with input/output element types.}}
  %0 = tosa.clamp %arg0 {max_val = 9 : i8, min_val = -3 : i16} : (tensor<2xi8>) -> tensor<2xi8>
  return
}

// -----

func.func @clamp(%arg0: tensor<2xui8>) {
  // expected-error@+1 {{expected min_val <= max_val, got min_val=3 : ui8, max_val=1 : ui8}}
  %0 = "tosa.clamp"(%arg0) <{max_val = 1 : ui8, min_val = 3 : ui8, nan_mode = #tosa.nan_mode<PROPAGATE>}> : (tensor<2xui8>) -> tensor<2xui8>
  return
}

// -----

func.func @max_pool2d(%arg0: tensor<1x4x4x2xi8>) {
  // expected-error@+1 {{expect all kernel values to be >= 1, got 2, 0}}
  %0 = tosa.max_pool2d %arg0 {kernel = array<i64: 2, 0>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>} : (tensor<1x4x4x2xi8>) -> tensor<1x3x3x2xi8>
  return
}

// -----

func.func @max_pool2d(%arg0: tensor<1x4x4x2xui8>) {
  // expected-error@+1 {{calculated output width did not match expected: calculated=4, expected=3}}
  %0 = tosa.max_pool2d %arg0 {kernel = array<i64: 2, 2>, pad = array<i64: 0, 0, 1, 0>, stride = array<i64: 1, 1>} : (tensor<1x4x4x2xui8>) -> tensor<1x3x3x2xui8>
  return
}

// -----

func.func @conv2d(%arg0: tensor<1x5x5x2xi8>, %arg1: tensor<4x3x3x2xf64>, %arg2: tensor<4xi32>, %arg3: tensor<1xi8>) {
  // expected-error@+1 {{expect both input and weight to be float or not together, got 'i8' and 'f64'}}
  %0 = tosa.conv2d %arg0, %arg1, %arg2, %arg3, %arg3 {acc_type = i32, dilation = array<i64: 1, 1>, pad = array<i64: 1, 1, 0, 0>, stride = array<i64: 1, 1>} : (tensor<1x5x5x2xi8>, tensor<4x3x3x2xf64>, tensor<4xi32>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x5x3x4xi32>
  return
}

// -----

func.func @conv2d(%arg0: tensor<1x5x5x2xi8>, %arg1: tensor<4x3x3x2xi8>, %arg2: tensor<2xi32>, %arg3: tensor<1xi8>) {
  // expected-error@+1 {{bias channels expected to be equal to output channels (4) or 1, got 2}}
  %0 = tosa.conv2d %arg0, %arg1, %arg2, %arg3, %arg3 {acc_type = i32, dilation = array<i64: 1, 1>, pad = array<i64: 1, 1, 0, 0>, stride = array<i64: 1, 1>} : (tensor<1x5x5x2xi8>, tensor<4x3x3x2xi8>, tensor<2xi32>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x5x3x4xi32>
  return
}

// -----

func.func @avg_pool2d(%arg0: tensor<1x4x4x2xi8>, %arg1: tensor<1xi8>) {
  // expected-error@+1 {{accumulator type for integer tensor is not i32}}
  %0 = "tosa.avg_pool2d"(%arg0, %arg1, %arg1) <{acc_type = f32, kernel = array<i64: 2, 2>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>}> : (tensor<1x4x4x2xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x3x3x2xi8>
  return
}

// -----

func.func @fft2d(%arg0: tensor<1x2x32xi1>) {
  // expected-error@+1 {{requires a floating point type}}
  %output_real, %output_imag = tosa.fft2d %arg0, %arg0 {inverse = true} : (tensor<1x2x32xi1>, tensor<1x2x32xi1>) -> (tensor<1x2x32xi1>, tensor<1x2x32xi1>)
  return
}

// -----

func.func @rfft2d(%arg0: tensor<1x2x3xf32>) {
  // expected-error@+1 {{expected width to be a power of two, got 3}}
  %0:2 = "tosa.rfft2d"(%arg0) : (tensor<1x2x3xf32>) -> (tensor<1x2x17xf32>, tensor<1x2x17xf32>)
  return
}

// -----

func.func @concat() {
  // expected-error@+1 {{expect at least one input}}
  %0 = "tosa.concat"() <{axis = 0 : i32}> : () -> tensor<1x3xf32>
  return
}

// -----

func.func @concat(%arg0: tensor<1x3xf32>) {
  // expected-error@+1 {{expect axis to be within range 0 < axis < rank(input1[firstRankedTensorIdx]), got 2}}
  %0 = tosa.concat %arg0 {axis = 2 : i32} : (tensor<1x3xf32>) -> tensor<1x3xf32>
  return
}

// -----

func.func @concat(%arg0: tensor<3x3xf32>, %arg1: tensor<3xf32>) {
  // expected-error@+1 {{expect all operands to have the same rank, but got 2 vs 1 on operands 0 and 1}}
  %0 = tosa.concat %arg0, %arg1 {axis = 0 : i32} : (tensor<3x3xf32>, tensor<3xf32>) -> tensor<4x3xf32>
  return
}

// -----

func.func @reverse(%arg0: tensor<?x3xf32>) {
  // expected-error@+1 {{expected non-negative reverse axis}}
  %0 = tosa.reverse %arg0 {axis = -1 : i32} : (tensor<?x3xf32>) -> tensor<?x3xf32>
  return
}

// -----

func.func @reverse(%arg0: tensor<2xf32>) {
  // expected-error@+1 {{expect input tensor rank (1) to be larger than reverse axis (1)}}
  %0 = tosa.reverse %arg0 {axis = 1 : i32} : (tensor<2xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @transpose(%arg0: tensor<3xf32>) {
  // expected-error@+1 {{expected perms attribute to have size 1 (input rank) but got size 2}}
  %0 = tosa.transpose %arg0 {perms = array<i32: 1, 0>} : (tensor<3xf32>) -> tensor<3x2xf32>
  return
}

// -----

func.func @transpose(%arg0: tensor<1x3xf32>) {
  // expected-error@+1 {{expected valid permutation indices}}
  %0 = tosa.transpose %arg0 {perms = array<i32: 2, 0>} : (tensor<1x3xf32>) -> tensor<3x1xf32>
  return
}

// -----

func.func @reduce_all(%arg0: tensor<2x3xi1>) {
  // expected-error@+1 {{reduce axis must not be negative}}
  %0 = tosa.reduce_all %arg0 {axis = -1 : i32} : (tensor<2x3xi1>) -> tensor<1x3xi1>
  return
}

// -----

func.func @reduce_max(%arg0: tensor<2xf32>) {
  // expected-error@+1 {{expect input tensor rank (1) to be larger than reduce axis (1)}}
  %0 = tosa.reduce_max %arg0 {axis = 1 : i32} : (tensor<2xf32>) -> tensor<2x1xf32>
  return
}

// -----

func.func @reduce_all(%arg0: tensor<3xi1>) {
  // expected-error@+1 {{expect output tensor rank to be equal to input tensor rank}}
  %0 = tosa.reduce_all %arg0 {axis = 0 : i32} : (tensor<3xi1>) -> tensor<1x3xi1>
  return
}

// -----

func.func @reduce_all(%arg0: tensor<2x3xi1>) {
  // expected-error@+1 {{expect reduced dimension size to be 1, got 3}}
  %0 = tosa.reduce_all %arg0 {axis = 1 : i32} : (tensor<2x3xi1>) -> tensor<1x3xi1>
  return
}

// -----

func.func @argmax(%arg0: tensor<3xf32>) {
  // expected-error@+1 {{specified axis is outside the rank of the tensor}}
  %0 = tosa.argmax %arg0 {axis = 1 : i32} : (tensor<3xf32>) -> tensor<2xi32>
  return
}

// -----

func.func @argmax(%arg0: tensor<3xf32>) {
  // expected-error@+1 {{expected output shape '', got '3'}}
  %0 = tosa.argmax %arg0 {axis = 0 : i32} : (tensor<3xf32>) -> tensor<3xi32>
  return
}

// -----

func.func @rescale(%arg0: tensor<2xbf16>, %arg1: tensor<1xi32>, %arg2: tensor<1xi8>, %arg3: tensor<1xi8>, %arg4: tensor<1xui8>) {
  // expected-error@+1 {{expect input to have integer element type, got 'bf16'}}
  %0 = tosa.rescale %arg0, %arg1, %arg2, %arg3, %arg4 {input_unsigned = false, output_unsigned = true, per_channel = false, rounding_mode = SINGLE_ROUND, scale32 = true} : (tensor<2xbf16>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>, tensor<1xui8>) -> tensor<2xui8>
  return
}

// -----

func.func @rescale(%arg0: tensor<2xui8>, %arg1: tensor<1xi32>, %arg2: tensor<1xi8>, %arg3: tensor<1xui8>, %arg4: tensor<1xi8>) {
  // expected-error@+1 {{expect i16 element type for multiplier for scale32=false, got 'i32'}}
  %0 = tosa.rescale %arg0, %arg1, %arg2, %arg3, %arg4 {input_unsigned = true, output_unsigned = false, per_channel = false, rounding_mode = SINGLE_ROUND, scale32 = false} : (tensor<2xui8>, tensor<1xi32>, tensor<1xi8>, tensor<1xui8>, tensor<1xi8>) -> tensor<2xi8>
  return
}

// -----

func.func @rescale(%arg0: tensor<3xi8>, %arg1: tensor<2xi32>, %arg2: tensor<3xi8>, %arg3: tensor<1xi8>) {
  // expected-error@+1 {{expect shape of}}
  %0 = tosa.rescale %arg0, %arg1, %arg2, %arg3, %arg3 {input_unsigned = true, output_unsigned = true, per_channel = true, rounding_mode = DOUBLE_ROUND, scale32 = true} : (tensor<3xi8>, tensor<2xi32>, tensor<3xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<3xi8>
  return
}

// -----

func.func @const_shape() {
  // expected-error@+1 {{expect elements in attribute values with rank 1}}
  %0 = tosa.const_shape  {values = dense<> : tensor<2x0xindex>} : () -> !tosa.shape<0>
  return
}

// -----

func.func @const_shape() {
  // expected-error@+1 {{expect number of elements in attribute values (0) to be equal to the rank (3) for the result shape type}}
  %0 = tosa.const_shape  {values = dense<> : tensor<0xindex>} : () -> !tosa.shape<3>
  return
}

// -----

func.func @exp2_shape(%arg0: !tosa.shape<1>) {
  // expected-error@+1 {{result shape has different rank than operands}}
  %0 = tosa.exp2_shape %arg0 : (!tosa.shape<1>) -> !tosa.shape<0>
  return
}

// -----

func.func @dim(%arg0: tensor<?x2xf32>) {
  // expected-error@+1 {{expect output shape type to contain one element, got '!tosa.shape<2>'}}
  %0 = tosa.dim %arg0 {axis = 0 : i32} : (tensor<?x2xf32>) -> !tosa.shape<2>
  return
}

// -----

func.func @dim(%arg0: tensor<?x2xf32>) {
  // expected-error@+1 {{expect axis to be in the range [0, 2), got 2}}
  %0 = tosa.dim %arg0 {axis = 2 : i32} : (tensor<?x2xf32>) -> !tosa.shape<1>
  return
}
