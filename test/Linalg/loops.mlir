// RUN: gpuopt %s -convert-linalg-to-parallel-loops | FileCheck %s --check-prefixes=CHECK,PARALLEL
// RUN: gpuopt %s -convert-linalg-to-loops 2>%t | FileCheck %s --check-prefixes=CHECK,FOR
// RUN: FileCheck %s --check-prefix=HINT < %t
// RUN: gpuopt %s -convert-linalg-to-affine-loops | FileCheck %s --check-prefixes=CHECK,AFFINE

// CHECK-LABEL: @convolution
// CHECK: [[N:%.*]] = memref.dim %arg2
// PARALLEL-NEXT: scf.parallel ([[W:%.*]]) = (%c0) to ([[N]])
// PARALLEL-NEXT: scf.for [[X:%.*]] = %c0 to %c3
// FOR-NEXT: scf.for [[W:%.*]] = %c0 to [[N]]
// FOR-NEXT: scf.for [[X:%.*]] = %c0 to %c3
// AFFINE-NEXT: affine.for [[W:%.*]] = 0 to [[N]]
// AFFINE-NEXT: affine.for [[X:%.*]] = 0 to 3
// CHECK-NEXT: [[AT:%.*]] = affine.apply #map([[W]], [[X]])
// CHECK-NEXT: load %arg0{{\[}}[[AT]]]
// CHECK: [[SUM:%.*]] = arith.addf
// CHECK-NEXT: store [[SUM]], %arg2{{\[}}[[W]]]
func.func @convolution(%image: memref<?xf32>, %filter: memref<3xf32>, %out: memref<?xf32>) {
  linalg.conv_1d ins(%image, %filter : memref<?xf32>, memref<3xf32>) outs(%out : memref<?xf32>)
  return
}

// CHECK-LABEL: @no_loops_and_no_needless_load
// CHECK-NEXT: store %arg0, %arg1[]
func.func @no_loops_and_no_needless_load(%x: f32, %out: memref<f32>) {
  linalg.fill ins(%x : f32) outs(%out : memref<f32>)
  return
}

// CHECK-LABEL: @tensors_stay
// CHECK-NEXT: linalg.exp
// HINT: 'linalg.exp' works on tensors, so it gets no loops; run -one-shot-bufferize first
func.func @tensors_stay(%a: tensor<4xf32>) -> tensor<4xf32> {
  %0 = linalg.exp ins(%a : tensor<4xf32>) outs(%a : tensor<4xf32>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}
