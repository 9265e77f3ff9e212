// RUN: gpuopt %s -linalg-block-pack-matmul=block-factors=32,16,64 -canonicalize | FileCheck %s
// RUN: gpuopt %s -linalg-block-pack-matmul='block-factors=32,16,64 allow-padding=false' | FileCheck %s --check-prefix=WHOLE

// CHECK-LABEL: @plain
// CHECK: linalg.pack {{.*}} -> tensor<2x2x32x64xf32>
// CHECK: linalg.pack {{.*}} outer_dims_perm = [1, 0] {{.*}} -> tensor<4x2x16x64xf32>
// CHECK: linalg.generic
// CHECK: linalg.unpack
// WHOLE-LABEL: @plain
// WHOLE: linalg.pack
func.func @plain(%a: tensor<64x128xf32>, %b: tensor<128x64xf32>, %c: tensor<64x64xf32>) -> tensor<64x64xf32> {
  %0 = linalg.matmul ins(%a, %b : tensor<64x128xf32>, tensor<128x64xf32>) outs(%c : tensor<64x64xf32>) -> tensor<64x64xf32>
  return %0 : tensor<64x64xf32>
}

// CHECK-LABEL: @ragged
// CHECK: padding_value
// WHOLE-LABEL: @ragged
// WHOLE-NEXT: linalg.batch_matmul
func.func @ragged(%a: tensor<2x33x70xf32>, %b: tensor<2x70x20xf32>, %c: tensor<2x33x20xf32>) -> tensor<2x33x20xf32> {
  %0 = linalg.batch_matmul ins(%a, %b : tensor<2x33x70xf32>, tensor<2x70x20xf32>) outs(%c : tensor<2x33x20xf32>) -> tensor<2x33x20xf32>
  return %0 : tensor<2x33x20xf32>
}
