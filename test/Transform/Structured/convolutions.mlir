// RUN: gpuopt %s -split-input-file -transform-interpreter -test-transform-dialect-erase-schedule | FileCheck %s

// Channels last, as a product over patches.
// CHECK-LABEL: func.func @channels_last_product(
// CHECK: tensor.empty() : tensor<2x9x12xf32>
// CHECK: arith.mulf
// CHECK: tensor.expand_shape
func.func @channels_last_product(%a: tensor<2x7x7x2xf32>, %b: tensor<3x2x2x4xf32>, %c: tensor<2x3x3x4xf32>) -> tensor<2x3x3x4xf32> {
  %r = linalg.conv_2d_nhwc_hwcf {strides = dense<2> : tensor<2xi64>, dilations = dense<1> : tensor<2xi64>} ins(%a, %b : tensor<2x7x7x2xf32>, tensor<3x2x2x4xf32>) outs(%c : tensor<2x3x3x4xf32>) -> tensor<2x3x3x4xf32>
  return %r : tensor<2x3x3x4xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    %new:2 = transform.structured.convert_conv2d_to_img2col %op : (!op) -> (!op, !op)
    transform.yield
  }
}

// -----

// Filters first, as a product over patches.
// CHECK-LABEL: func.func @filters_first_product(
// CHECK: tensor.empty() : tensor<1x12x8xf32>
// CHECK: arith.mulf
func.func @filters_first_product(%a: tensor<1x4x5x2xf32>, %b: tensor<3x2x2x2xf32>, %c: tensor<1x3x4x3xf32>) -> tensor<1x3x4x3xf32> {
  %r = linalg.conv_2d_nhwc_fhwc {strides = dense<1> : tensor<2xi64>, dilations = dense<1> : tensor<2xi64>} ins(%a, %b : tensor<1x4x5x2xf32>, tensor<3x2x2x2xf32>) outs(%c : tensor<1x3x4x3xf32>) -> tensor<1x3x4x3xf32>
  return %r : tensor<1x3x4x3xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    %new:2 = transform.structured.convert_conv2d_to_img2col %op : (!op) -> (!op, !op)
    transform.yield
  }
}

// -----

// Channels first, as a product over patches.
// CHECK-LABEL: func.func @channels_first_product(
// CHECK: tensor.empty() : tensor<2x8x12xi8>
// CHECK: arith.extsi
// CHECK: arith.muli
func.func @channels_first_product(%a: tensor<2x2x4x5xi8>, %b: tensor<3x2x2x2xi8>, %c: tensor<2x3x3x4xi32>) -> tensor<2x3x3x4xi32> {
  %r = linalg.conv_2d_nchw_fchw {strides = dense<1> : tensor<2xi64>, dilations = dense<1> : tensor<2xi64>} ins(%a, %b : tensor<2x2x4x5xi8>, tensor<3x2x2x2xi8>) outs(%c : tensor<2x3x3x4xi32>) -> tensor<2x3x3x4xi32>
  return %r : tensor<2x3x3x4xi32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    %new:2 = transform.structured.convert_conv2d_to_img2col %op : (!op) -> (!op, !op)
    transform.yield
  }
}

// -----

// A depthwise convolution is a batch of products.
// CHECK-LABEL: func.func @depthwise_convolution_batch(
// CHECK: linalg.batch_matvec
func.func @depthwise_convolution_batch(%a: tensor<1x5x5x2xf32>, %b: tensor<2x2x2xf32>, %c: tensor<1x2x2x2xf32>) -> tensor<1x2x2x2xf32> {
  %r = linalg.depthwise_conv_2d_nhwc_hwc {strides = dense<2> : tensor<2xi64>, dilations = dense<1> : tensor<2xi64>} ins(%a, %b : tensor<1x5x5x2xf32>, tensor<2x2x2xf32>) outs(%c : tensor<1x2x2x2xf32>) -> tensor<1x2x2x2xf32>
  return %r : tensor<1x2x2x2xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    %new:2 = transform.structured.convert_conv2d_to_img2col %op : (!op) -> (!op, !op)
    transform.yield
  }
}

// -----

// Winograd's F(2, 3).
// CHECK-LABEL: func.func @winograd_f_2(
// CHECK: scf.for
// CHECK: linalg.matmul
// CHECK: linalg.batch_matmul
// CHECK: scf.for
// CHECK: linalg.matmul
func.func @winograd_f_2(%a: tensor<1x6x6x2xf32>, %b: tensor<2x3x3x2xf32>, %c: tensor<1x4x4x2xf32>) -> tensor<1x4x4x2xf32> {
  %r = linalg.conv_2d_nhwc_fhwc {strides = dense<1> : tensor<2xi64>, dilations = dense<1> : tensor<2xi64>} ins(%a, %b : tensor<1x6x6x2xf32>, tensor<2x3x3x2xf32>) outs(%c : tensor<1x4x4x2xf32>) -> tensor<1x4x4x2xf32>
  return %r : tensor<1x4x4x2xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    %new = transform.structured.winograd_conv2d %op {fmr = 0 : i32} : (!op) -> !op
    %steps = transform.structured.match ops{["linalg.winograd_filter_transform", "linalg.winograd_input_transform",
        "linalg.winograd_output_transform"]} in %root : (!op) -> !op
    %loops = transform.structured.decompose_winograd_op %steps : (!op) -> !op
    transform.yield
  }
}

// -----

// Winograd's F(4, 3), on an image that needs padding.
// CHECK-LABEL: func.func @winograd_f_4(
// CHECK: scf.for
// CHECK: linalg.matmul
// CHECK: linalg.batch_matmul
// CHECK: scf.for
// CHECK: linalg.matmul
func.func @winograd_f_4(%a: tensor<1x7x7x1xf32>, %b: tensor<2x3x3x1xf32>, %c: tensor<1x5x5x2xf32>) -> tensor<1x5x5x2xf32> {
  %r = linalg.conv_2d_nhwc_fhwc {strides = dense<1> : tensor<2xi64>, dilations = dense<1> : tensor<2xi64>} ins(%a, %b : tensor<1x7x7x1xf32>, tensor<2x3x3x1xf32>) outs(%c : tensor<1x5x5x2xf32>) -> tensor<1x5x5x2xf32>
  return %r : tensor<1x5x5x2xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    %new = transform.structured.winograd_conv2d %op {fmr = 1 : i32} : (!op) -> !op
    %steps = transform.structured.match ops{["linalg.winograd_filter_transform", "linalg.winograd_input_transform",
        "linalg.winograd_output_transform"]} in %root : (!op) -> !op
    %loops = transform.structured.decompose_winograd_op %steps : (!op) -> !op
    transform.yield
  }
}

// -----

// Winograd's F(2, 5), along the rows only.
// CHECK-LABEL: func.func @winograd_f_2_5(
// CHECK: scf.for
// CHECK: linalg.matmul
// CHECK: linalg.batch_matmul
// CHECK: scf.for
// CHECK: linalg.matmul
func.func @winograd_f_2_5(%a: tensor<1x8x2x2xf32>, %b: tensor<1x5x1x2xf32>, %c: tensor<1x4x2x1xf32>) -> tensor<1x4x2x1xf32> {
  %r = linalg.conv_2d_nhwc_fhwc {strides = dense<1> : tensor<2xi64>, dilations = dense<1> : tensor<2xi64>} ins(%a, %b : tensor<1x8x2x2xf32>, tensor<1x5x1x2xf32>) outs(%c : tensor<1x4x2x1xf32>) -> tensor<1x4x2x1xf32>
  return %r : tensor<1x4x2x1xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    %new = transform.structured.winograd_conv2d %op {fmr = 2 : i32} : (!op) -> !op
    %steps = transform.structured.match ops{["linalg.winograd_filter_transform", "linalg.winograd_input_transform",
        "linalg.winograd_output_transform"]} in %root : (!op) -> !op
    %loops = transform.structured.decompose_winograd_op %steps : (!op) -> !op
    transform.yield
  }
}
