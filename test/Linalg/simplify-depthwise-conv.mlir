// RUN: gpuopt %s -simplify-depthwise-conv | FileCheck %s

// CHECK: linalg.depthwise_conv_2d_nhwc_hwc {
// CHECK: into tensor<1x3x3x2x1xf32>
func.func @f(%x: tensor<1x4x4x2xf32>, %w: tensor<2x2x2x1xf32>, %y: tensor<1x3x3x2x1xf32>) -> tensor<1x3x3x2x1xf32> {
  %0 = linalg.depthwise_conv_2d_nhwc_hwcm {dilations = dense<1> : tensor<2xi64>, strides = dense<1> : tensor<2xi64>}
    ins(%x, %w : tensor<1x4x4x2xf32>, tensor<2x2x2x1xf32>) outs(%y : tensor<1x3x3x2x1xf32>) -> tensor<1x3x3x2x1xf32>
  return %0 : tensor<1x3x3x2x1xf32>
}
