// RUN: gpuopt %s -spirv-attach-target=caps=Kernel,Addresses,Int8 -test-spirv-entry-point-abi -convert-gpu-to-spirv | FileCheck %s

gpu.module @m {
  // CHECK: spirv.func @k(%{{.*}}: !spirv.ptr<!spirv.array<4 x vector<2xf32>>, CrossWorkgroup>, %{{.*}}: !spirv.ptr<i8, CrossWorkgroup>, %{{.*}}: !spirv.ptr<!spirv.array<2 x i32>, CrossWorkgroup>
  gpu.func @k(%pairs: memref<4xcomplex<f32>>, %bytes: memref<?xf8E5M2>, %nibbles: memref<9xi4>, %i: index) kernel {
    // CHECK: spirv.Constant dense<[1, 2, 3, 4]> : tensor<4xi32> : !spirv.array<4 x i32>
    %table = arith.constant dense<[[1, 2], [3, 4]]> : tensor<2x2xindex>
    // CHECK: spirv.Load "CrossWorkgroup" %{{.*}} : vector<2xf32>
    %pair = memref.load %pairs[%i] : memref<4xcomplex<f32>>
    // CHECK: %[[ONE:.*]] = spirv.Constant 60 : i8
    // CHECK: spirv.Store "CrossWorkgroup" %{{.*}}, %[[ONE]] : i8
    %one = arith.constant 1.0 : f8E5M2
    memref.store %one, %bytes[%i] : memref<?xf8E5M2>
    gpu.return
  }
}
