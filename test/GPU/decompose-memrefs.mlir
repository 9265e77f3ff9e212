// RUN: gpuopt %s -gpu-decompose-memrefs | FileCheck %s

// CHECK: #[[MAP:.*]] = affine_map<()[s0, s1, s2] -> (s0 * s1 + s2)>
// CHECK: %[[BASE:.*]], %{{.*}}, %{{.*}}:2, %[[STRIDES:.*]]:2 = memref.extract_strided_metadata
// CHECK: gpu.launch
// CHECK: %[[OFFSET:.*]] = affine.apply #[[MAP]]()[%{{.*}}, %[[STRIDES]]#0, %{{.*}}]
// CHECK: %[[CELL:.*]] = memref.reinterpret_cast %[[BASE]] to offset: [%[[OFFSET]]], sizes: [], strides: []
// CHECK: memref.store %{{.*}}, %[[CELL]][]
// CHECK: memref.store %{{.*}} : memref<?x?xf32>
func.func @only_in_launches(%n: index, %x: f32, %m: memref<?x?xf32>) {
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n)
             threads(%tx, %ty, %tz) in (%sx = %n, %sy = %n, %sz = %n) {
    memref.store %x, %m[%tx, %ty] : memref<?x?xf32>
    gpu.terminator
  }
  memref.store %x, %m[%n, %n] : memref<?x?xf32>
  return
}

// CHECK-LABEL: @zero_index_needs_no_stride(
// CHECK-SAME: %[[J:[a-z0-9]+]]: index
// CHECK: affine.apply #{{.*}}()[%{{[a-z_0-9]+}}, %[[J]]]
func.func @zero_index_needs_no_stride(%a: memref<?x?xf32, strided<[?, 1], offset: ?>>, %j: index, %x: f32) {
  %zero = arith.constant 0 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %j, %gy = %j, %gz = %j)
             threads(%tx, %ty, %tz) in (%sx = %j, %sy = %j, %sz = %j) {
    memref.store %x, %a[%zero, %j] : memref<?x?xf32, strided<[?, 1], offset: ?>>
    gpu.terminator
  }
  return
}
